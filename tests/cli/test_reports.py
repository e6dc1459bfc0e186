"""A report replaces only an earlier report, and an earlier report never outlives a failed run."""

import json
import shutil
from pathlib import Path

import click
import pytest
from api.commands import run, snapshot

from pymukummer.cli import _paths, _reports, main

from support import ROOT

REPORTS = "--json r.json --junit r.xml --html=r.html"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "vectors/field_neg.json", "answers.json")


def test_each_kind_of_report_replaces_itself():
    Path("r.json").touch()  # This is what mktemp leaves.
    for _ in range(2):
        run(f"vectors check answers.json {REPORTS}")
        run("compare --plot r.svg --json c.json")
        run("costs --bits 1 --json c.json")
    assert json.loads(Path("r.json").read_text())["verdict"] == "passed"


def test_the_released_reports_are_known():
    reports = list((ROOT / "tests/data").glob("version-*/*-report.json"))
    assert reports and all(map(_reports.is_report, reports))


@pytest.mark.parametrize("option", _reports.VERDICT_OPTIONS)
@pytest.mark.parametrize(
    "content",
    [
        "int main(void) {}",
        json.dumps({"version": 1, "verdict": "passed"}, indent=2),
        json.dumps({"version": 3, "devices": ["mine"]}, indent=1),
        "<?xml version='1.0'?>\n<testsuites><testsuite name=\"pytest\">",
        "<!DOCTYPE html>\n<title>My notes on μKummer</title>",
        (ROOT / "vectors/field_add.json").read_text("utf-8"),
    ],
    ids=["c", "json", "json-like-ours", "junit", "html", "vectors"],
)
def test_no_other_file_is_replaced(option, content):
    Path("mine").write_text(content, "utf-8")
    before = snapshot()
    assert "not a report" in run(f"vectors check answers.json {option} mine", code=2).stderr
    assert snapshot() == before


@pytest.mark.parametrize(
    "line",
    [
        "vectors check broken.json",
        "vectors check absent.json",
        "vectors check answers.json --case nothing",
        "vectors check answers.json --no-such-option",
        "vectors chek answers.json",
    ],
)
def test_a_failed_run_leaves_no_earlier_report(line):
    Path("broken.json").write_text("{")
    before = snapshot()
    run(f"vectors check answers.json {REPORTS}")
    run(f"{line} {REPORTS}", code=2)
    assert snapshot() == before


def test_any_new_command_gets_the_rules(monkeypatch):
    @click.command()
    @click.option("--chart", type=_paths.OUTPUT)
    def interrupted(chart):
        assert not chart.exists()  # So not even a signal that kills at once can leave it.
        raise KeyboardInterrupt

    run("vectors check answers.json --json r.json")
    monkeypatch.setattr(type(main), "get_command", lambda *_: interrupted)
    run("new --chart answers.json", code=2)
    run("new --chart r.json", code=4)


def test_help_and_a_report_that_is_also_an_input_remove_nothing():
    shutil.copy(ROOT / "tests/data/version-2/bench-report.json", "r.json")
    before = snapshot()
    run("vectors check answers.json --json r.json --help")
    assert "inputs" in run("costs --json r.json --cycles ./r.json", code=2).stderr
    assert snapshot() == before


def test_a_link_to_a_report_is_kept():
    Path("link").symlink_to("r.json")
    for _ in range(2):
        run("vectors check answers.json --json link")
    assert Path("link").is_symlink() and _reports.is_report(Path("r.json"))
