import json
import re

import pytest
from click.testing import CliRunner

from pymukummer import dh, jacobian, kat
from pymukummer.analysis.tape import ChainTape
from pymukummer.analysis.trace import trace
from pymukummer.cli import main
from pymukummer.encoding import encode
from pymukummer.field import FQ
from pymukummer.operations import OPERATIONS
from pymukummer.operations.draw import Draw
from pymukummer.oracle import flynn
from pymukummer.oracle.curve import group
from pymukummer.params import GENERATOR, Q

from support import cli, interop_cases, manual

LADDER = ["ladder", "scalar=" + "0B" + "00" * 31, "wrapped=" + dh.BASE_POINT.hex(" "), "bits=04"]


def run(*arguments):
    return CliRunner().invoke(main, ["trace", *arguments])


def number(text):
    return int.from_bytes(bytes.fromhex(text), "little")


@pytest.mark.parametrize("options", [[], ["--formulas"]])
def test_every_ladder_step_is_the_multiple_that_cantor_gives(options, tmp_path):
    done = cli("trace", *LADDER, *options, "--json", tmp_path / "trace.json")
    lines = json.loads((tmp_path / "trace.json").read_text())["lines"]
    J, P = group(Q), jacobian.to_divisor(FQ, GENERATOR)
    for step, m in enumerate((0b1, 0b10, 0b101, 0b1011), 1):
        values = [x["values"] for x in lines if x["path"] == ["ladder", f"step {step}"]]
        assert {"bit": str(m & 1)} in values
        last = values[-1]
        for name, k in (("V1", m), ("V2", m + 1)):
            expected = flynn.to_surface(J, J.multiply(k, P))
            assert flynn.same_point(Q, list(map(number, last[name])), expected)
        assert f"ladder/step {step}\n" in done.stdout
        assert f"  V1[3] = {last['V1'][3]}\n" in done.stdout
    assert "step 5" not in done.stdout and "/xdbladd" not in done.stdout


def test_steps_open_on_request():
    assert "ladder/step 4/xdbladd\n" in run(*LADDER, "--inside-steps").output


def test_each_assignment_to_a_name_shows_with_its_own_value():
    u1, u0, _, v0 = GENERATOR
    output = run(
        "project", "p=" + encode(FQ, GENERATOR).hex(), "--formulas", "--format", "json"
    ).output
    values = [line["values"] for line in json.loads(output)["lines"]]
    assert [number(x["T1"]) for x in values if "T1" in x] == [(FQ.curve.mu - u0) % Q, v0**2 % Q]
    assert next(number(x["T5"]) for x in values if "T5" in x) == (FQ.curve.lam + u1) % Q


def test_recovery_shows_the_lines_of_algorithms_9_and_12():
    lines = trace(OPERATIONS["keygen"], (bytes(32),), formulas=True).lines
    names = {name for line in lines if "jacobian_scalarmult" in line.path for name in line.values}
    assert names >= {"xD", "gD", "Z1", "X1", "X9", "X10", "Gi"}


def test_the_recorder_gives_every_recorded_answer():
    cases = {(case.operation.name, case.expected.result): case for case in interop_cases()}
    for case in cases.values():
        if case.expected.result == "invalid":
            assert "refused" in trace(case.operation, case.inputs).lines[-1].values
        else:
            answer = case.operation.model_on(ChainTape(), *case.inputs)
            assert answer.outputs == case.expected.outputs


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_every_operation_traces_to_the_models_answer(operation):
    inputs = operation.typical_inputs(Draw("0", operation.name))
    parts = (f"{part.name}={x.hex()}" for part, x in zip(operation.inputs, inputs, strict=True))
    done = run(operation.name, *parts, "--formulas")
    assert done.exit_code == 0
    expected = operation.expect(*inputs)
    _, ending = re.split(rf"(?m)^{expected.result}: a device m.*\n", done.output)
    outputs = [bytes.fromhex(line.split(" = ")[1]) for line in ending.splitlines()]
    assert tuple(outputs) == expected.outputs


def test_a_case_of_the_vectors_is_traced_with_its_seed_and_count():
    *_, case = kat.cases(OPERATIONS["xadd"], "seven", 5)
    options = "--case", str(case.tc_id), "--seed", "seven", "--count", "5", "--format", "json"
    printed = json.loads(run("xadd", *options).output)
    assert tuple(map(bytes.fromhex, printed["inputs"].values())) == case.inputs
    assert tuple(map(bytes.fromhex, printed["outputs"].values())) == case.expected.outputs


def test_the_example_in_the_manual():
    (transcript,) = re.findall(
        r"```console\n(.*?)```", manual("reference/mathematics.md", "Costs and traces"), re.S
    )
    command, *shown = transcript.splitlines()
    assert set(shown) - set(run(*command.split()[3:]).output.splitlines()) == {"..."}


def test_a_refusal_shows_its_reason():
    output = run("verify", "public=" + "00" * 32, "signature=" + "ff" * 48, "message=").output
    assert "  # require(s < N)\n  holds = 0\n" in output
    assert "refused = s is not below N" in output
    assert output.endswith("invalid: a device must refuse\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing"], "no operation is named 'nothing'"),
        (["field_add", "a=" + "00" * 16], "b is missing: field_add takes a=HEX b=HEX"),
        (["field_neg", "a=00"], "must have 16 bytes, not 1"),
        (["base_scalarmult", "scalar=" + "ff" * 32], "the scalar is not below N"),
        (["field_neg", "a=00", "--case", "1"], "not both"),
        (["field_neg", "--case", "100000"], "100000"),
        (["field_neg", "a=0x01"], "memory order"),
        (["field_neg", "a=00", "a=00"], "given twice"),
        (["field_neg", "\x1b[2J=00"], "\\x1b[2J"),
    ],
)
def test_bad_arguments(arguments, message):
    done = run(*arguments)
    assert done.exit_code == 2
    assert message in done.output
