import sys

import pytest

from pymukummer import InputError, formulas, kummer
from pymukummer.formulas import add_general, count, predict, prove, xadd, xdbl, xdbladd
from pymukummer.params import INVERSE_DUAL_THETA, INVERSE_THETA
from pymukummer.points import GAUDRY_SCHOST, Surface
from pymukummer.proofs.equivalence import CONTRACTS
from pymukummer.targets import tools

from support import ROOT

LARGE = Surface(2**255 - 765, (2**200 + 1, 5, 9, 2**100))


@pytest.mark.slow
def test_the_manuals_example():
    printed = tools.run([sys.executable, ROOT / "examples" / "own_formula.py"], 300)
    assert "step: 11M + 8S + 8mc + 16a + 16s\n" in printed
    assert "\nproved: " in printed and "careless_step is refuted" in printed
    assert "xdbladd: 7M + 12S + 12mc + 16a + 16s\n" in printed


@pytest.mark.parametrize("ours", CONTRACTS, ids=lambda formula: formula.__name__)
def test_each_of_ours_is_proved_and_refuted_with_one_sign_changed(ours):
    def negated(F, first, *others):
        return ours(F, (*first[:-1], -first[-1] - 1), *others)

    assert getattr(formulas, ours.__name__) is ours
    assert prove(lambda F, *arguments: ours(F, *arguments), ours)
    proof = prove(negated, ours)
    assert not proof and proof.verdict == "refuted"
    assert proof.counterexample.expected != proof.counterexample.given


def test_a_counterexample_is_made_of_real_points_and_can_be_replayed():
    def wrong(F, P, Q, difference):
        return xadd(F, P, Q, difference[::-1])

    found, F = prove(wrong, xadd).counterexample, GAUDRY_SCHOST.field
    P, Q = found.points
    assert type(P.project())(*found.expected[0]) == (P + Q).project()
    assert wrong(F, *found.inputs) == found.given[0]


def test_the_scale_of_a_kummer_point_is_free_but_zero_is_no_point():
    assert prove(lambda F, P: tuple(3 * x for x in xdbl(F, P)), xdbl)
    assert prove(lambda F, P: tuple(0 * x for x in P), xdbl).verdict == "refuted"
    assert not prove(lambda F, P: tuple(3 * x for x in formulas.wrap(F, P)), formulas.wrap)


def test_a_formula_that_vanishes_at_the_identity_is_refuted():
    def scaled(F, P):
        return tuple(x * (2 * P[0] + P[1]) for x in xdbl(F, P))  # 2a + b = 0

    assert prove(scaled, xdbl).counterexample.points[0].degree == 0


def test_a_formula_may_rely_on_the_equation_of_the_surface():
    def on_surface_only(F, P):
        left, right = kummer.quartic(F, P)
        x, *others = xdbl(F, P)
        return x + left - right, *others

    assert str(prove(on_surface_only, xdbl)).endswith("for all general points")


@pytest.mark.slow
def test_what_is_not_proved_is_not_called_proved():
    def relies_on_the_difference(F, P, Q, difference):
        left, right = kummer.quartic(F, xadd(F, P, Q, difference))
        x, *others = xadd(F, P, Q, difference)
        return x + left - right, *others

    assert prove(relies_on_the_difference, xadd, seconds=0.2).verdict == "undecided"
    assert "needs over 0 seconds" in prove(xdbladd, xdbladd, seconds=0).reason


def test_a_formula_that_branches_or_has_another_shape_is_an_error():
    with pytest.raises(TypeError, match="cannot compare"):
        prove(lambda F, P: P if P[0] == 5 else xdbl(F, P), xdbl)
    with pytest.raises(InputError, match=r"\[4\] elements, and ours have \[4, 1\]"):
        prove(lambda F, P, Q: add_general(F, P, Q)[0], add_general)
    with pytest.raises(InputError, match="`like` must be one of"):
        count(lambda F, P: P)


def test_another_surface_has_its_own_costs_and_proofs():
    def with_our_constants(F, P):
        V = [x**2 * c for x, c in zip(formulas.hadamard(P), INVERSE_DUAL_THETA, strict=True)]
        return [x**2 * c for x, c in zip(formulas.hadamard(V), INVERSE_THETA, strict=True)]

    assert str(count(xdbladd, surface=LARGE)) == "19M + 12S + 16a + 16s"
    assert prove(xdbladd, xdbladd, surface=LARGE)
    assert prove(with_our_constants, xdbl)
    assert prove(with_our_constants, xdbl, surface=LARGE).verdict == "refuted"


def test_any_shape_can_be_counted_and_priced():
    def formula(F, x, V):
        return (1 - x * V[0]) ** 2 + 3 * V[1]

    assert str(count(formula, (1, 2))) == "1M + 1S + 1mc + 1a + 1s"
    cycles = {"M": 10_000, "S": 1000, "mc": 100, "a": 10, "s": 1}
    assert predict(formula, (1, 2), cycles=cycles) == {"own": 11_111}
    with pytest.raises(InputError, match="field_sqr"):
        predict(formula, (1, 2), cycles={"M": 1})
