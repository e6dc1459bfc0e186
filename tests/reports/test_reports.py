import io
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from devices.harness.rig import Model
from reports.pages import NAME, Page
from rich.console import Console

from pymukummer.errors import Exit
from pymukummer.targets.device import Problem, ProblemKind, Reply
from pymukummer.targets.judge import Plan, Stop, Validation, validate
from pymukummer.targets.reports import data, html, terminal

COMMAND = ["pymukummer", "validate", "--port", "my port"]


@pytest.fixture(scope="module")
def validation():
    def alter(operation, inputs, placement, reply):
        if operation.name == "field_mul" and inputs[0][0] & 1:
            return replace(
                reply, outputs=(b"\xee" * 16,), problems=(Problem(ProblemKind.BROKEN_RULE, NAME),)
            )
        return operation.name == "keygen" and replace(reply, cycles=9_000_000 + inputs[0][0])

    identity = {"name": NAME, "simulator": "simavr", "cpu": "avr"}
    device = Model(["field_add", "field_mul", "keygen"], alter, **identity)
    return validate(device, Plan(["field_add", "field_mul", "field_sqr", "keygen"], seed="s33d"))


def test_terminal(validation):
    console = Console(file=io.StringIO(), width=80)
    terminal.show(console, validation, COMMAND)
    text = console.file.getvalue()
    assert "FAILED in simulation (simavr)" in text and "s33d" in text
    assert "not on this device" in text and "--port 'my port' --case field_mul:" in text
    assert r"[red]\x1b[2J\x00\nPASSED" in text and "\x1b" not in text


def test_a_narrow_terminal_cuts_no_name_or_number():
    validation = validate(Model(["field_neg"]), Plan(["field_neg", "field_sqr"]))
    console = Console(file=io.StringIO(), width=30)
    terminal.show(console, validation, COMMAND)
    row = rf"field_sqr +field +{validation.skipped} +not on this device"
    assert validation.skipped > 99 and re.search(row, console.file.getvalue())


def test_json(validation):
    report = json.loads(json.dumps(data.as_json(validation, COMMAND)))
    assert (report["version"], report["verdict"], report["seed"]) == (1, "failed", "s33d")
    assert report["device"]["name"] == NAME and report["device"]["simulated"] is True
    for count in ("passed", "failed", "skipped"):
        assert report[count] == sum(entry[count] for entry in report["operations"].values()) > 0
    assert report["faults"] == {"wrong arithmetic": len(report["failures"])}
    failure = report["failures"][0]
    a, b, r = (
        int.from_bytes(bytes.fromhex(value), "little")
        for value in (*failure["inputs"].values(), failure["expected"]["r"])
    )
    assert a * b % (2**127 - 1) == r and failure["actual"] == {"r": "ee" * 16}


def test_junit(validation):
    (suite,) = ElementTree.fromstring(data.as_junit(validation, COMMAND))
    totals = [suite.get(name) for name in ("tests", "failures", "skipped", "errors")]
    assert totals == ["7", "3", "1", "1"]
    assert "--case field_mul:" in suite.find("testcase[@name='field_mul']/failure").text
    assert suite.find(".//property[@name='Simulated']").get("value") == "yes (simavr)"


def test_a_dead_link_is_no_pass_in_any_form():
    dead = Validation(None, Plan(), stop=Stop("silence <b>", Exit.LINK))
    assert data.as_json(dead, COMMAND)["verdict"] == "link failure"
    assert ElementTree.fromstring(data.as_junit(dead, COMMAND))[0].get("errors") == "1"
    assert "silence <b>" in Page(html.validation_page(dead, COMMAND)).text


def test_the_page_is_self_contained_and_keeps_text_as_text(validation):
    page = Page(html.validation_page(validation, COMMAND))
    assert "script" not in page.tags and not page.attributes & {"src", "href"}
    assert '<script>alert("&")</script>' in page.text and "in simulation" in page.text
    assert "10,206,181" in page.text and "2,774,087" not in page.text
    assert "keygen: varies by" in page.text and "circle" in page.tags


def test_a_failed_operation_is_not_charted_against_the_paper():
    accepts_all = Model(["verify"], lambda *_: Reply((), cycles=4), max_message=3)
    assert "published" not in html.validation_page(validate(accepts_all, Plan(["verify"])), COMMAND)
