"""What holds for every page of the manual. A page's examples are run beside what they describe."""

import configparser
import re
import shlex
import sys

import click
import pytest
from manual import walking

from pymukummer import _native, dh
from pymukummer.cli import main
from pymukummer.targets import tools

from support import ROOT, manual

README = (ROOT / "README.md").read_text()
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
each_page = pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *MANUAL], ids=lambda page: str(page.relative_to(ROOT))
)


def prose(page):
    return walking.BLOCK.sub("", page.read_text())


def test_the_readme_can_be_followed(tmp_path):
    walking.walk(README.partition("```sh\nmake demo")[0], tmp_path)
    assert (tmp_path / "my-vectors" / "sign.json").exists()


@pytest.mark.slow
def test_the_examples_of_the_file_formats_run(tmp_path):
    done = walking.shell("".join(walking.blocks(manual("reference/formats.md"), "sh")), tmp_path)
    assert done.returncode == 0, done.stdout
    assert list(tmp_path.iterdir())


def command_for(words):
    """The command that these words begin with, and the words that are left for it."""
    command, context = main, click.Context(main)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        command, words = command.get_command(context, words[0]), words[1:]
        assert command
    return command, words


def parse(words):
    command, words = command_for(words)
    command.make_parser(click.Context(main)).parse_args(words)


@each_page
def test_every_command_in_a_block_parses(page):
    text = page.read_text()
    script = "".join(walking.blocks(text, "sh") + walking.blocks(text, "console"))
    for line in re.findall(
        r"^(?:\$ )?pymukummer (\w[^#<>|&\n]*)", script.replace("\\\n", ""), re.M
    ):
        parse(shlex.split(line))


@each_page
def test_every_command_in_a_sentence_has_its_options(page):
    names = "|".join(main.list_commands(click.Context(main)))
    for quoted in re.findall(rf"`(?:pymukummer )?((?:{names}) [^`]*--[^`]*)`", prose(page)):
        command, words = command_for(quoted.split())
        known = {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known | {"--help"}, quoted


def test_a_wrong_option_in_a_page_is_seen():
    with pytest.raises(click.NoSuchOption):
        parse(["vectors", "generate", "--outt", "x"])


@each_page
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(linked).lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], target


@each_page
def test_every_file_of_ours_that_a_page_names_exists(page):
    paths = re.findall(r"`((?:pymukummer|targets|tests|tools|docs)/[\w./-]*)`", prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []
    pages = {path.name for path in (*MANUAL, *ROOT.glob("*.md"))}
    assert set(re.findall(r"[\w-]+\.md\b", page.read_text())) <= pages


def test_every_page_that_the_source_names_exists():
    named = tools.run(["git", "grep", "-ohE", r"docs/[a-z/-]+\.md", ":!tests/data"], 60, cwd=ROOT)
    assert [path for path in set(named.split()) if not (ROOT / path).exists()] == []


def test_the_generated_references_are_current():
    """They are made in a new process, since click keeps the help option of the first context."""
    program = "from tools.generate.reference import files\n"
    program += "print([path.name for path, text in files().items() if path.read_text() != text])"
    stale = tools.run([sys.executable, "-c", program], 120, cwd=ROOT)
    assert stale == "[]\n", "run make generate-reference"


def test_the_readme_lists_every_page():
    assert [page.name for page in MANUAL if f"({page.relative_to(ROOT)})" not in README] == []


def test_the_readme_has_no_figure_that_is_not_generated():
    """tests/bench compares the generated table with a fresh benchmark."""
    by_hand, tables = re.subn(r"<!-- make generate.*?<!-- end -->", "", README, flags=re.S)
    assert tables == 1
    assert re.findall(r"\d{1,3}(?:,\d{3})+|[\d.]+ (?:times|cycles|µs|MHz|KB)", by_hand) == []


@pytest.mark.parametrize(
    ("folder", "contract"), [("pymukummer", "package"), ("targets", "targets")]
)
def test_the_architecture_lists_the_modules_in_their_enforced_order(folder, contract):
    table = manual("architecture.md").partition(f"| In `{folder}/` |")[2].partition("\n\n")[0]
    listed = re.findall(r"`(\w+)/?`", " ".join(re.findall(r"^\| (.*?) \|", table, re.M)))
    settings = configparser.ConfigParser()
    settings.read(ROOT / ".importlinter")
    layers = settings[f"importlinter:contract:{contract}"]["layers"].strip().splitlines()
    assert listed == [name.strip() for layer in reversed(layers) for name in layer.split("|")]


@pytest.mark.slow
def test_the_c_library_reaches_the_models_value_for_100000_rounds():
    point = dh.BASE_POINT
    for _ in range(100_000):
        point = _native.scalarmult(point[:32], point)
    assert point.hex() + "\n" in walking.blocks(manual("reference/formats.md"), "text")
