"""docs/guide/mathematics.md and docs/evidence/papers.md, run as they stand."""

import re
from operator import attrgetter
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import pymukummer
from pymukummer import formulas, generic, points
from pymukummer.cli import main
from pymukummer.targets.fpga.host import figures
from pymukummer.targets.fpga.tools import synthesis

from support import manual

PAPERS = manual("evidence/papers.md", "The papers, row by row")
# How many algorithms and tables each paper has.
CONTENTS = {"μKummer": (13, 6), "The FPGA paper": (4, 7), "Avanzi": (2, 9)}


def test_the_examples_of_points_run():
    examples = re.findall(r"```python\n(.*?)```", manual("guide/mathematics.md"), re.S)
    assert len(examples) == 2
    for example in examples:
        exec(example, {})


@pytest.mark.parametrize("paper", CONTENTS)
def test_every_algorithm_and_table_has_a_way_or_a_reason(paper):
    section = PAPERS.partition(f"\n## {paper}\n")[2].partition("\n## ")[0]
    rows = dict(re.findall(r"^\| (\w+ \d+) \| .+? \| (.+) \|$", section, re.M))
    kinds = zip(("Algorithm", "Table"), CONTENTS[paper], strict=True)
    assert list(rows) == [f"{kind} {i + 1}" for kind, count in kinds for i in range(count)]
    assert [name for name, way in rows.items() if not re.match("`|None[: ]", way)] == []


def test_every_function_on_the_page_exists():
    names = SimpleNamespace(
        pymukummer=pymukummer, formulas=formulas, generic=generic, **vars(points)
    )
    functions = re.findall(r"`(\w+(?:\.\w+)+)`", PAPERS)
    assert len(functions) > 15
    assert all(attrgetter(*functions)(names))


@pytest.mark.parametrize("command", sorted(set(re.findall(r"`pymukummer ([^`]+)`", PAPERS))))
def test_every_command_on_the_page_runs(command, monkeypatch):
    # Synthesis and a campaign of bit flips take minutes, so `bench fpga` runs without them.
    monkeypatch.setattr(figures, "FLIPS", 1)
    monkeypatch.setattr(synthesis, "xilinx", lambda cores: [synthesis.Resources(1, 1, 1, 1)] * 2)
    done = CliRunner().invoke(main, command.split())
    assert done.exit_code == 0, done.output
    if command.startswith("trace"):
        assert "by the formulas" in done.output and "\nvalid: " in done.output
