"""The manual's examples and links. Pages on one component have their examples run beside it."""

import re
import shlex
import sys

import click
import pytest
from manual import walking

from pymukummer import _native, dh
from pymukummer.cli import main
from pymukummer.errors import InputError
from pymukummer.targets import remote, tools
from tools.generate import reference

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return walking.blocks(page.read_text(), language)


@pytest.mark.parametrize("name", ["README.md"])
def test_python_examples_run(name, tmp_path):
    examples = blocks(ROOT / name, "python")
    assert examples
    for example in examples:
        tools.run([sys.executable, "-c", example], 120, cwd=tmp_path)


@pytest.mark.parametrize("name", ["docs/reference/formats.md"])
def test_shell_examples_run(name, tmp_path):
    done = walking.shell("".join(blocks(ROOT / name, "sh")), tmp_path)
    assert done.returncode == 0, done.stdout
    assert list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["README.md"])
def test_transcripts_show_what_is_printed(name):
    (transcript,) = blocks(ROOT / name, "console")
    walking.follow_transcript(transcript, ROOT)


def parse(words):
    command, context = main, click.Context(main)
    while isinstance(command, click.Group):
        command, words = command.get_command(context, words[0]), words[1:]
        assert command
    command.make_parser(context).parse_args(words)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_links_exist(page):
    script = "".join(blocks(page, "sh") + blocks(page, "console")).replace("\\\n", "")
    for line in re.findall(r"^(?:\$ )?pymukummer ([^#<>|&\n]*)", script, re.M):
        parse(shlex.split(line))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_generated_references_are_current():
    stale = [path.name for path, text in reference.files().items() if path.read_text() != text]
    assert stale == [], "run make generate-reference"


def test_a_wrong_option_in_a_page_is_seen():
    with pytest.raises(click.NoSuchOption):
        parse(["vectors", "generate", "--outt", "x"])


def test_the_readme_lists_every_page_and_repeats_only_current_figures():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)}" not in readme] == []
    manual = "".join(page.read_text() for page in PAGES[1:])
    assert [n for n in re.findall(r"\d{1,3}(?:,\d{3})+", readme) if n not in manual] == []


def test_the_c_library_reaches_the_models_value_for_100000_rounds():
    point = dh.BASE_POINT
    for _ in range(100_000):
        point = _native.scalarmult(point[:32], point)
    assert blocks(ROOT / "docs/reference/formats.md", "text") == [point.hex() + "\n"]


def test_a_remote_device_answers_by_name():
    with remote.simulated("host") as device:
        two, three = (n.to_bytes(16, "little") for n in (2, 3))
        assert device.call("field_mul", b=two, a=three) == {"r": (6).to_bytes(16, "little")}
        assert device.call("dh_exchange", secret=bytes(32), point=bytes(48)) is None
        with pytest.raises(InputError, match="takes a, b"):
            device.call("field_mul", a=two)
        with pytest.raises(InputError, match="at most 65537 bytes"):
            device.call("shake128", message=bytes(65538))
