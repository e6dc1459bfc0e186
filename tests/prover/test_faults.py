"""Wrong code that passes every vector is never proved, and the verdict says where to look."""

import pytest
from prover.programs import HERE

from pymukummer.targets.prover.algebra import facts
from pymukummer.targets.prover.claims import deciding
from pymukummer.targets.prover.verdicts import Outcome

RARE = (0x5EC2E7A1).to_bytes(4, "little")


def line_of(text, source="faults.c"):
    lines = (HERE / source).read_text().splitlines()
    return f"{source}:{next(n for n, line in enumerate(lines, 1) if text in line)}"


@pytest.fixture(autouse=True)
def _few_samples(monkeypatch):
    monkeypatch.setattr(deciding, "_MORE_SAMPLES", 20)


@pytest.fixture
def addition(compiled, claim):
    return lambda *table, **keys: claim(compiled("faults.c"), "field_add", *table, **keys)


def test_the_addition_itself_is_proved(addition):
    assert addition("add", aliased=True).decide().outcome is Outcome.PROVED


def test_a_fault_at_one_value_of_a_word_is_refuted(addition):
    wrong = addition("wrong_once")
    assert wrong.test() is None
    verdict = wrong.decide()
    assert verdict.outcome is Outcome.REFUTED
    assert bytes.fromhex(verdict.inputs[0]["a"])[4:8] == RARE


@pytest.mark.parametrize(
    ("symbol", "reason", "has_line"),
    [
        ("overruns", "outside its buffers", True),
        ("spoils_its_input", "writes to an input", True),
        ("reads_past_its_input", "could not be explained", False),
        ("reads_its_output", "could not be explained", False),
        ("wears_out", "changes a variable that it has read", True),
        ("waits", "a branch depends on the data", True),
        ("branches", "a branch depends on the data", True),
        ("fences", "does not know the instruction dmb", True),
        ("clobbers", "r11 is not shown to be left", False),
    ],
)
def test_what_no_test_shows_is_undecided(addition, symbol, reason, has_line):
    verdict = addition(symbol).decide()
    assert verdict.outcome is Outcome.UNDECIDED
    assert reason in verdict.detail
    if has_line:
        assert verdict.instruction.startswith(f"{symbol}+")
        assert verdict.source == line_of(f"({symbol},")


@pytest.mark.parametrize(
    ("symbol", "keys", "reason"),
    [
        ("gives_up", {"returns": "int", "ok": 0}, "its status depends on the data"),
        ("spoils_a_copy", {"arguments": ["a || b -> r || b"]}, "is not shown to be left"),
        ("minds_twins", {"aliased": True}, "could not be explained"),
    ],
)
def test_every_promise_of_the_map_is_in_the_proof(addition, symbol, keys, reason):
    verdict = addition(symbol, **keys).decide()
    assert verdict.outcome is Outcome.UNDECIDED
    assert reason in verdict.detail


def test_a_proof_that_runs_out_of_time_is_undecided(addition, monkeypatch):
    monkeypatch.setattr(facts, "MOST_SECONDS", -1)
    verdict = addition("add").decide()
    assert verdict.outcome is Outcome.UNDECIDED
    assert "given up" in verdict.detail


@pytest.mark.parametrize("cpu", ["avr", "m0", "m4", "rv32"])
@pytest.mark.parametrize(
    ("symbol", "outcome", "reason"),
    [
        ("steady", Outcome.PROVED, "the same branches and addresses for all inputs"),
        ("looks_up", Outcome.UNDECIDED, "an address depends on the data"),
        ("branches", Outcome.REFUTED, "different branches for two secrets"),
        ("seldom_branches", Outcome.UNDECIDED, "a branch depends on the data"),
    ],
)
def test_secrets_are_followed_through_any_elf(compiled, claim, cpu, symbol, outcome, reason):
    elf = compiled("leaks.c", cpu, "-O1")
    verdict = claim(elf, "dh_keygen", symbol, ["point", "secret"]).decide()
    assert (verdict.claim, verdict.outcome) == ("constant time", outcome)
    assert reason in verdict.detail
    assert verdict.source == (None if symbol == "steady" else line_of(f"({symbol},", "leaks.c"))
