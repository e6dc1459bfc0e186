"""The manual's examples and links. Pages on one component have their examples run beside it."""

import os
import re
import shlex
import sys
from pathlib import Path

import click
import pytest

from pymukummer import _native, dh
from pymukummer.cli import main
from pymukummer.errors import InputError
from pymukummer.targets import remote, tools

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def shell(script, folder):
    return tools.run(["sh", "-ec", script], 500, cwd=folder, env=os.environ | {"PATH": PATH})


@pytest.mark.parametrize("name", ["README.md", "docs/reference/keys.md"])
def test_python_examples_run(name, tmp_path):
    examples = blocks(ROOT / name, "python")
    assert examples
    for example in examples:
        tools.run([sys.executable, "-c", example], 120, cwd=tmp_path)


@pytest.mark.parametrize("name", ["docs/reference/keys.md", "docs/reference/formats.md"])
def test_shell_examples_run(name, tmp_path):
    shell("".join(blocks(ROOT / name, "sh")), tmp_path)
    assert list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["README.md", "docs/reference/keys.md"])
def test_transcripts_show_what_is_printed(name):
    (transcript,) = blocks(ROOT / name, "console")
    command, *shown = transcript.splitlines()
    printed = [line.split() for line in shell(command.removeprefix("$ "), ROOT).splitlines()]
    assert [line for line in shown if line.strip() != "..." and line.split() not in printed] == []


def parse(words):
    command, context = main, click.Context(main)
    while isinstance(command, click.Group):
        command, words = command.get_command(context, words[0]), words[1:]
        assert command
    command.make_parser(context).parse_args(words)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_links_exist(page):
    script = "".join(blocks(page, "(?:sh|console)")).replace("\\\n", "")
    for line in re.findall(r"^(?:\$ )?pymukummer ([^#<>|&\n]*)", script, re.M):
        parse(shlex.split(line))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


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
        with pytest.raises(InputError, match="at most 512 bytes"):
            device.call("shake128", message=bytes(513))
