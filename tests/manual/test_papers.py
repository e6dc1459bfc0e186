"""Each command on the papers' page reproduces the algorithm or table that it is listed for."""

import re
from operator import attrgetter
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import pymukummer
from pymukummer import formulas, generic, kat, points
from pymukummer.analysis import published
from pymukummer.cli import main
from pymukummer.operations import OPERATIONS
from pymukummer.targets.fpga.host import figures
from pymukummer.targets.fpga.tools import synthesis

from support import manual

PAPERS = manual("evidence/papers.md", "The papers, row by row")
# How many algorithms and tables each paper has.
CONTENTS = {"μKummer": (13, 6), "The FPGA paper": (4, 7), "Avanzi": (2, 9)}


@pytest.mark.parametrize("paper", CONTENTS)
def test_every_algorithm_and_table_has_a_way_or_a_reason(paper):
    section = PAPERS.partition(f"\n### {paper}\n")[2].partition("\n### ")[0]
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


def commands(name):
    """The arguments of each use of this command on the page."""
    return sorted(set(re.findall(rf"`pymukummer {name} ?([^`]*)`", PAPERS)))


def rows_printed(name, arguments):
    """The output's lines, each with single spaces."""
    done = CliRunner().invoke(main, [name, *arguments.split()], env={"COLUMNS": "200"})
    assert done.exit_code == 0, done.output
    return [" ".join(line.split()) for line in done.output.splitlines()]


def row_of(rows, start):
    return next(row for row in rows if row.startswith(start))


def numbers(row):
    return [int(n.replace(",", "")) for n in re.findall(r"(?<!\S)\d[\d,]*(?!\S)", row)]


def test_the_page_uses_no_command_that_goes_unchecked():
    used = set(re.findall(r"`pymukummer (\w+)", PAPERS))
    assert used == {"trace", "prove", "costs", "compare", "bench"}


@pytest.mark.parametrize("arguments", commands("trace"))
def test_a_trace_runs_the_algorithm_to_the_vectors_answer(arguments):
    name, _, number, _ = arguments.split()
    operation, rows = OPERATIONS[name], rows_printed("trace", arguments)
    case = next(case for case in kat.cases(operation) if case.tc_id == int(number))
    outputs = zip(operation.outputs, case.expected.outputs, strict=True)
    answer = [f"{part.name} = {value.hex()}" for part, value in outputs]
    assert rows[0] == f"{name}, by the formulas"
    assert rows[-len(answer) - 1 :] == ["valid: a device must succeed", *answer]
    assert any(row.startswith("# ") for row in rows), "no statement of the formula is shown"


@pytest.mark.parametrize("word", commands("prove"))
def test_a_proof_names_the_claim_that_holds(word):
    rows = rows_printed("prove", word)
    assert rows[0].startswith(f"holds {word}") and rows[-1].startswith("1 of 1 claims hold")


def test_costs_sets_our_counts_beside_both_papers():
    assert commands("costs") == [""]
    rows = rows_printed("costs", "")
    assert "xdbladd 7M + 12S + 12mc + 16a + 16s the same" in rows
    assert row_of(rows, "recover_general ").endswith(" 77M + 8S + 19a + 10s + 3neg + 1I")
    assert "genus1_jacobian_add 12m + 4s + 16R the same" in rows
    assert row_of(rows, "genus2_affine_double ").endswith(" 1I + 22m + 5s + 22R")
    assert [name for name in published.PAPER_COUNTS if not row_of(rows, f"{name} ")] == []


@pytest.mark.parametrize("arguments", commands("compare"))
def test_a_comparison_shows_the_table_that_it_redoes(arguments):
    table = 8 if "gmp" in arguments else 9 if "lazy" in arguments else 7
    rows = rows_printed("compare", arguments)
    assert f"Rows marked 'paper' are the times in µs that Table {table} publishes." in rows
    times = published.avanzi_times(table, 1, "affine")["binary"]
    assert numbers(row_of(rows, "paper ")) == list(times.values())


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [words for words in commands("bench") if words != "fpga"])
def test_a_benchmark_shows_our_cycles_beside_the_papers(arguments):
    cpu, rows = arguments.split()[0], rows_printed("bench", arguments)
    if "--ops" in arguments:
        for name in arguments.split()[-1].split(","):
            assert 0 < numbers(row_of(rows, f"{name} "))[0] < 2 * published.PAPER_CYCLES[name][1]
        return
    theirs = [published.PAPER_CYCLES[x][published.PAPER_CPUS.index(cpu)] for x in published.SCHEME]
    assert numbers(row_of(rows, "μKummer paper, published")) == theirs
    ours = numbers(row_of(rows, "small, "))[: len(theirs)]  # An image's check follows.
    assert all(0 < mine < papers for mine, papers in zip(ours, theirs, strict=True))
    assert row_of(rows, "Curve25519, published")


@pytest.mark.slow
def test_the_fpga_benchmark_shows_our_cycles_beside_the_papers(monkeypatch):
    # Synthesis and a campaign of bit flips take minutes, so `bench fpga` runs without them.
    monkeypatch.setattr(figures, "FLIPS", 1)
    monkeypatch.setattr(synthesis, "xilinx", lambda cores: [synthesis.Resources(1, 1, 1, 1)] * 2)
    rows = rows_printed("bench", "fpga")
    for name, papers in published.FPGA_CYCLES.items():
        ours, shown = numbers(row_of(rows, f"{name} "))
        assert 0 < ours <= shown == papers
    assert numbers(row_of(rows, "DSP48E1 "))[1] == published.FPGA_RESOURCES["core"][0]
