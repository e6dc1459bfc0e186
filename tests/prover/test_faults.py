"""Wrong code that passes every vector is never proved, and the verdict says where to look."""

import pytest
from prover.programs import line_of

from pymukummer.targets.prover.algebra import facts
from pymukummer.targets.prover.claims import deciding, proof, trials
from pymukummer.targets.prover.verdicts import Aspect, Outcome, UndecidedError

RARE = (0x5EC2E7A1).to_bytes(4, "little")


@pytest.fixture(autouse=True)
def _little_effort(monkeypatch):
    monkeypatch.setattr(trials, "_MORE_SAMPLES", 20)
    monkeypatch.setattr(proof, "MOST_INSTRUCTIONS", 5000)
    monkeypatch.setattr(trials, "vector_inputs", lambda operation: [])


@pytest.fixture
def addition(compiled, claim):
    return lambda *table, **keys: claim(compiled("faults.c"), "field_add", *table, **keys)


def by_aspect(claim):
    return {verdict.claim: verdict for verdict in deciding.verdicts(claim.routine)}


def test_the_addition_itself_is_proved(addition):
    found = by_aspect(addition("add", aliased=True))
    assert {aspect: v.outcome for aspect, v in found.items()} == dict.fromkeys(Aspect, "proved")


def test_a_buffer_of_words_is_proved_at_every_multiple_of_4(addition):
    verdict = addition("needs_eight_bytes").decide()
    assert verdict.outcome is Outcome.REFUTED and '"b" at an address of 4' in verdict.detail
    assert addition("needs_eight_bytes", misaligned=False).decide().outcome is Outcome.PROVED


def test_a_fault_at_one_value_of_a_word_is_refuted(addition):
    wrong = addition("wrong_once")
    assert wrong.test() is None
    verdict = wrong.decide()
    assert verdict.outcome is Outcome.REFUTED
    assert bytes.fromhex(verdict.inputs[0]["a"])[4:8] == RARE


@pytest.mark.parametrize(
    ("symbol", "aspect", "reason", "has_line"),
    [
        ("overruns", Aspect.CONDUCT, "outside its buffers", True),
        ("spoils_its_input", Aspect.CONDUCT, "writes to an input", True),
        ("clobbers", Aspect.CONDUCT, "r11 is not shown to be left", False),
        ("reads_past_its_input", Aspect.ARITHMETIC, "could not be explained", False),
        ("reads_its_output", Aspect.ARITHMETIC, "could not be explained", False),
        ("wears_out", Aspect.ARITHMETIC, "changes a variable that it has read", True),
        ("fences", Aspect.ARITHMETIC, "does not know the instruction dmb", True),
        ("reads_below_sp", Aspect.ARITHMETIC, "reads below the stack pointer", True),
        ("reclaims_its_frame", Aspect.ARITHMETIC, "could not be explained", False),
        ("writes_below_sp", Aspect.ARITHMETIC, "could not be explained", False),
        ("errs_on_a_rare_branch", Aspect.ARITHMETIC, "could not be explained", False),
        ("needs_zero", Aspect.ARITHMETIC, "relies on the variable zero being zero", True),
    ],
)
def test_what_no_test_shows_is_undecided(addition, symbol, aspect, reason, has_line):
    kind = deciding.Conduct if aspect is Aspect.CONDUCT else deciding.Arithmetic
    with pytest.raises(UndecidedError, match=reason):
        (claim := kind(addition(symbol).routine)).prove()
    verdict = claim.decide()
    assert verdict.outcome is not Outcome.PROVED
    if has_line:
        assert verdict.instruction.startswith(f"{symbol}+")
        assert verdict.source == line_of(f"({symbol},", "faults.c")


def test_a_rare_hang_is_undecided(addition):
    verdict = addition("waits").decide()
    assert verdict.outcome is Outcome.UNDECIDED
    assert "has not returned" in verdict.detail


@pytest.mark.parametrize(
    ("symbol", "keys", "reason"),
    [
        ("gives_up", {"returns": "int", "ok": 0}, "its status depends on the data"),
        ("minds_its_mask", {"arguments": ["r", "a", "b", "random[16]"]}, "could not be explained"),
        ("spoils_a_copy", {"arguments": ["a || b -> r || b"]}, "is not shown to be left"),
    ],
)
def test_every_promise_of_the_map_is_in_the_proof(addition, symbol, keys, reason):
    verdict = addition(symbol, **keys).decide()
    assert verdict.outcome is Outcome.UNDECIDED
    assert reason in verdict.detail


@pytest.mark.parametrize(
    ("symbol", "keys", "where"),
    [
        ("minds_one_pointer", {}, "with one buffer for a and b"),
        ("minds_twins", {"aliased": True}, "with one buffer for a and b, with the output on a"),
        ("minds_itself", {"arguments": ["a -> r", "b"], "aliased": True}, "one buffer for a and b"),
        ("minds_alignment", {"misaligned": ["a", "b"]}, '"a" at an address of 2 modulo 8'),
    ],
)
def test_every_arrangement_that_the_map_allows_is_covered(addition, symbol, keys, where):
    claim = addition(symbol, **keys)
    with pytest.raises(UndecidedError, match=where):
        claim.prove()
    verdict = claim.decide()
    assert verdict.outcome is Outcome.REFUTED
    assert verdict.detail.endswith(where)


def test_an_arrangement_is_blamed_only_if_separate_buffers_pass(addition):
    claim = addition("clobbers_and_errs", aliased=True)
    in_place = claim.routine.survey.arrangements[1]
    verdict = claim.refute([trials.Trial((b"\1" * 16, bytes(16)), in_place)])
    assert in_place.alias is not None
    assert "with" not in verdict.detail


def test_a_variable_is_a_proviso_unless_the_map_has_a_function_that_changes_it(addition):
    proved = addition("needs_one").decide()
    assert proved.detail.endswith("provided that no other code changes the variable one")
    other = 'lazy = true\n[bigint_red]\nsymbol = "changes_one"\narguments = ["r", "wide", "wide"]'
    for verdict in by_aspect(addition("needs_one", top=other)).values():
        assert verdict.outcome is Outcome.UNDECIDED
        assert "which changes_one changes" in verdict.detail


@pytest.mark.parametrize(
    ("symbol", "outcomes"),
    [
        ("always_clobbers", ["proved", "refuted", "proved"]),
        ("clobbers_and_errs", ["refuted", "refuted"]),
        ("branches", ["proved", "proved", "refuted"]),
    ],
)
def test_each_aspect_has_its_own_verdict(addition, symbol, outcomes):
    found = by_aspect(addition(symbol))
    assert [verdict.outcome for verdict in found.values()][: len(outcomes)] == outcomes
    assert "r11" not in found[Aspect.ARITHMETIC].detail


def test_a_proof_that_runs_out_of_time_is_undecided(addition, monkeypatch):
    monkeypatch.setattr(facts, "MOST_SECONDS", -1)
    verdict = addition("add").decide()
    assert verdict.outcome is Outcome.UNDECIDED
    assert "given up" in verdict.detail
