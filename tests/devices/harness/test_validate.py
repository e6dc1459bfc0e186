"""The command `validate`, end to end over a serial link."""

import json
import re
import shlex

import pytest
from click.testing import CliRunner

from pymukummer.cli import main
from pymukummer.operations import OPERATIONS
from pymukummer.targets.devices.harness import uart

from support import cli, need


@pytest.mark.slow
@pytest.mark.parametrize(("target", "compiler"), [("host", "gcc"), ("m0", "arm-none-eabi-gcc")])
def test_our_firmware_passes(target, compiler, tmp_path):
    """test_duration.py does this for the AVR."""
    need(compiler)
    done = cli("validate", target, "--json", tmp_path / "r.json")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "PASSED in simulation" in done.stdout
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["failed"] == report["skipped"] == 0 and report["device"]["simulated"]
    assert {entry["verdict"] for entry in report["operations"].values()} == {"passed"}


def test_a_planted_fault_is_named_and_can_be_replayed(faulty):
    done = cli("validate", "--port", faulty, "--ops", "field_add,field_mul,xadd", "--seed", "s33d")
    assert done.returncode == 1
    assert "The lowest failing layer is field: field_mul." in done.stdout
    evidence = re.search(r"  input a .*\n  input b .*\n  expected r .*\n  actual r .*", done.stdout)
    command = shlex.split(re.search(r"replay +pymukummer (.*)", done.stdout)[1])
    again = cli(*command)
    assert "--seed=s33d" in command and again.returncode == 1
    assert evidence[0] in again.stdout and "0 passed, 1 failed" in again.stdout


def test_an_output_that_was_never_written_is_wrong(faulty):
    with uart.connect(faulty) as device:
        # The sum is left in the output buffer, and is also the right answer to what follows.
        five = b"\5" + bytes(15)
        assert device.run(OPERATIONS["field_add"], (five, bytes(16))).outputs == (five,)
        assert device.run(OPERATIONS["field_reduce"], (five,)).outputs != (five,)


def test_a_hang_on_a_board_that_cannot_be_reset_names_the_case(faulty):
    done = cli("validate", "--port", faulty, "--ops", "field_add,shake128", "--timeout", 1)
    assert done.returncode == 3
    assert re.search(r"Stopped at shake128 case \d+ .*hangs on this input.*\nReplay: ", done.stdout)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("", "Choose one device"),
        ("host --port loop://", "Choose one device"),
        ("--port loop:// --profile fast", "--profile does not go with --port"),
        ("--port nonsense://x", "cannot use"),
        ("host --ops field_mull", "no operation is named"),
        ("host --ops ,", "no operation was named"),
        ("host --case field_mul:99999", "has no case"),
        ("host --case 3", "such as field_mul:12"),
        ("host --count -1", "count"),
        ("host --json no/such/folder.json", "folder is missing"),
    ],
)
def test_mistakes_of_usage(arguments, error, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(main, ["validate", *arguments.split()], catch_exceptions=False)
    assert done.exit_code == 2 and error in done.stderr
