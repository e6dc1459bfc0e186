"""Constant time is proved only of a run that used the secret, and for every arrangement."""

import pytest
from prover.programs import line_of

from pymukummer.targets.prover.claims.deciding import ConstantTime
from pymukummer.targets.prover.verdicts import Outcome

STATUS = {"returns": "int", "ok": 0}


@pytest.fixture
def timing(compiled, routine):
    def decide(symbol, cpu="m4", **keys):
        elf = compiled("leaks.c", cpu, "-O1")
        return ConstantTime(routine(elf, "field_add", symbol, **keys)).decide()

    return decide


@pytest.mark.parametrize("cpu", ["avr", "m0", "m4", "rv32"])
@pytest.mark.parametrize(
    ("symbol", "keys", "outcome", "reason"),
    [
        ("steady", {}, Outcome.PROVED, "the same branches and addresses for all inputs"),
        ("looks_up", {}, Outcome.UNDECIDED, "an address depends on a secret"),
        ("branches", {}, Outcome.REFUTED, "different branches for two secrets"),
        ("seldom_branches", {}, Outcome.UNDECIDED, "a branch depends on a secret"),
        ("branches_in_place", {"aliased": True}, Outcome.REFUTED, "with the output on a"),
        ("branches_if_misaligned", {"misaligned": True}, Outcome.REFUTED, "of 2 modulo 8"),
    ],
)
def test_secrets_are_followed_through_any_elf(timing, cpu, symbol, keys, outcome, reason):
    verdict = timing(symbol, cpu, **keys)
    assert (verdict.claim, verdict.outcome) == ("constant time", outcome)
    assert reason in verdict.detail
    assert verdict.source == (None if symbol == "steady" else line_of(f"({symbol},", "leaks.c"))


@pytest.mark.parametrize("symbol", ["branches_in_place", "branches_if_misaligned"])
def test_an_arrangement_that_the_map_rules_out_is_no_leak(timing, symbol):
    assert timing(symbol).outcome is Outcome.PROVED


def test_an_instruction_whose_time_varies_on_that_core_is_undecided(timing):
    assert timing("multiplies").outcome is Outcome.PROVED
    assert "the time of UMULL on the Cortex-M3" in timing("multiplies", "m3").detail
    assert "the time of a division depends on a secret" in timing("divides").detail


def test_a_refutation_names_the_branch_at_which_its_secrets_part(timing):
    verdict = timing("parts_late")
    assert verdict.outcome is Outcome.REFUTED
    assert verdict.source == line_of("Two ordinary secrets part here", "leaks.c")


def test_a_run_that_gives_a_wrong_answer_proves_nothing(compiled, routine):
    table = "dh_exchange", "fails_early", ["shared", "secret", "point"]
    verdict = ConstantTime(routine(compiled("leaks.c", "m4", "-O1"), *table, **STATUS)).decide()
    assert verdict.outcome is Outcome.UNDECIDED
    assert "may not use the secret" in verdict.detail


@pytest.mark.parametrize("cpu", ["avr", "m4"])
@pytest.mark.parametrize(
    ("symbol", "keys", "public", "is_harmless"),
    [
        ("refuses_zero", STATUS, "status", True),
        ("refuses_for_two_reasons", STATUS, "status", False),
        ("branches_on_a_result", {}, "is_odd", True),
        ("branches", {}, "is_odd", False),
    ],
)
def test_a_public_value_excuses_only_its_own_branch(timing, cpu, symbol, keys, public, is_harmless):
    assert timing(symbol, cpu, **keys).outcome is not Outcome.PROVED
    verdict = timing(symbol, cpu, **keys, public=[public])
    assert (verdict.outcome is Outcome.PROVED) == is_harmless
    assert not is_harmless or f"{public} can affect its time" in verdict.detail


def test_a_selection_by_a_secret_makes_a_public_value_secret(timing):
    assert timing("launders", public=["is_odd"]).outcome is Outcome.REFUTED
