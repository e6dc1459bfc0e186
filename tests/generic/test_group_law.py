import re
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pymukummer import params
from pymukummer.errors import InputError
from pymukummer.generic import Curve, Point
from pymukummer.generic.formula import IntegerField
from pymukummer.generic.group import SYSTEMS, Group, to_coordinates
from pymukummer.generic.recoding import RECODINGS, recode
from pymukummer.oracle.cantor import Divisor, Jacobian

from support import manual

ALL_SYSTEMS = [system for systems in SYSTEMS.values() for system in systems]
each_system = pytest.mark.parametrize("system", ALL_SYSTEMS, ids=lambda s: f"{s.genus}-{s.name}")

# Each f has a root, so that there are points of order 2.
TOYS = {1: (23, (0, 1, 0, 1)), 2: (7, (0, 3, 1, 2, 0, 1)), 3: (5, (0, 1, 2, 0, 1, 3, 0, 1))}


def every_divisor(J):
    p = J.ring.p
    candidates = (
        Divisor((*c[:degree], 1), J.ring.of(c[degree:]))
        for degree in range(J.genus + 1)
        for c in product(range(p), repeat=2 * degree)
    )
    return [D for D in candidates if D in J]


@pytest.mark.slow
@each_system
def test_every_pair_on_a_toy_curve_adds_as_cantor_does(system):
    p, f = TOYS[system.genus]
    J, F, rng = Jacobian(p, f), IntegerField(p, f), Random(1)
    G, divisors = Group(J, F, system), every_divisor(J)
    assert len(divisors) == Curve(p, f).order()

    def held(D, affine=False):
        if D.degree < J.genus:
            return D
        P, scales = to_coordinates(J, D), [rng.randrange(1, p) for _ in range(system.scales)]
        return P if affine else system.from_affine(F, P, *scales)

    for D in divisors:
        assert G.divisor(G.double(held(D))) == J.add(D, D)
    for D, E in product(divisors, repeat=2):
        for affine in {False, bool(system.scales)}:
            assert G.divisor(G.add(held(D, affine), held(E))) == J.add(D, E)
    full = [held(D) for D in divisors if D.degree == J.genus]
    assert {system.double(F, P)[1] for P in full} == {0, 1}
    assert {system.add(F, full[-1], P)[1] for P in full} == {0, 1}


@each_system
@pytest.mark.parametrize("bits", [4, 32, 48, 127, 256])
def test_multiples_agree_with_cantor_on_a_curve_with_every_term(system, bits):
    rng = Random(bits)
    short = Curve.random(system.genus, bits, rng)
    curve = Curve(short.p, (*short.f[:-2], 3, 1))
    P = curve.random_point(rng)
    for k in 0, 1, -1, 2, 15, rng.getrandbits(80), -rng.getrandbits(80):
        expected = Jacobian(curve.p, curve.f).multiply(k, Divisor(P.u, P.v))
        for recoding in RECODINGS:
            R = P.multiply(k, coordinates=system.name, recoding=recoding, window=rng.randint(1, 8))
            assert (R.u, R.v) == expected


@given(st.integers(1, 3), st.integers(4, 256), st.integers(), st.integers(), st.integers())
def test_the_operators_make_a_module(genus, bits, seed, a, b):
    rng = Random(seed)
    curve = Curve.random(genus, bits, rng)
    P, Q = curve.random_point(rng), curve.random_point(rng)
    assert (curve.genus, curve.p.bit_length()) == (genus, bits)
    assert (a + b) * P == a * P + P * b
    assert a * (P - Q) == a * P + -(a * Q)
    assert P.multiply(2) == (P + P)
    assert curve.identity == P - P
    assert len({P + curve.identity, P}) == 1


@given(st.integers(0, 2**300), st.sampled_from(RECODINGS), st.integers(1, 8))
def test_digits_sum_to_the_scalar_and_are_sparse(k, recoding, window):
    digits = recode(k, recoding, window)
    assert sum(d << i for i, d in enumerate(reversed(digits))) == k
    w = {"binary": 0, "naf": 1, "wnaf": window}[recoding]
    assert all(d % 2 and abs(d) <= 2**w for d in digits if d)
    assert all(sum(map(bool, digits[i : i + w + 1])) <= 1 for i in range(len(digits)))


@pytest.mark.parametrize("coordinates", ["affine", "projective", "new"])
def test_the_generator_of_mukummer_has_order_n(coordinates):
    curve = Curve.named("gaudry-schost")
    u1, u0, v1, v0 = params.GENERATOR
    P = Point(curve, (u0, u1, 1), (v0, v1))
    assert curve.f[4] != 0
    assert P.multiply(params.N + 1, coordinates=coordinates) == P


@pytest.mark.parametrize("name", ["p256", "gaudry-schost"])
def test_a_named_curve_knows_its_order(name):
    curve = Curve.named(name)
    P = curve.random_point(Random(0))
    assert curve.order() * P == curve.identity != P


def test_drawing_ends_on_a_curve_with_no_finite_point():
    curve = Curve(3, (2, 2, 0, 1))
    assert curve.order() == 1
    assert curve.random_point() == curve.identity


E97 = Curve(97, (3, 2, 0, 1))
P97 = E97.point(3, 6)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Curve(2**32 + 1, (1, 1, 0, 1)), "composite"),
        (lambda: Curve(3215031751, (1, 1, 0, 1)), "composite"),  # a strong pseudoprime
        (lambda: Curve(2, (1, 1, 0, 1)), "odd prime"),
        (lambda: Curve(2**607 - 1, (1, 1, 0, 1)), "limit is 521"),
        (lambda: Curve(97, (2, -3, 0, 1)), "singular"),
        (lambda: Curve(97, (1, 1, 2, 2, 1, 1)), "singular"),  # (x² + 1)²(x + 1)
        (lambda: Curve(5, (1, 0, 0, 0, 0, 1)), "singular"),  # f' = 0
        (lambda: Curve(97, (1, 0, 2, 3)), "monic"),
        (lambda: Curve(97, (1, 0, 2, 3, 1)), "4, 6 or 8"),
        (lambda: Curve(3, (1, 0, 2, 1)), "no term in x\\^2"),
        (lambda: Curve.named("p257"), "there are p256"),
        (lambda: Curve.random(4, 64), "genus"),
        (lambda: Curve.random(2, 1), "bits"),
        (lambda: Curve.random(2, 64).order(), "PARI"),
        (lambda: E97.point(3, 7), "not on the curve"),
        (lambda: Point(E97, (-3, 1), (7,)), "not on the curve"),
        (lambda: Point(E97, (-6, 2), (6,)), "monic"),
        (lambda: Point(E97, (0, 0, 1), (6,)), "at most the genus"),
        (lambda: P97 + Curve.named("p256").identity, "different curves"),
        (lambda: P97.multiply(0, coordinates="new"), "it has affine"),
        (lambda: P97.multiply(0, recoding="comb"), "there are binary"),
        (lambda: P97.multiply(5, window=40), "window"),
        (lambda: E97.identity.xy, "degree 1"),
    ],
)
def test_a_bad_input_is_named(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()


def test_only_integers_multiply_and_only_points_add():
    for attempt in lambda: 1.5 * P97, lambda: P97 * P97, lambda: P97 + 1, lambda: P97 - 1:
        with pytest.raises(TypeError):
            attempt()


def test_the_examples_in_the_manual_run():
    examples = re.findall(
        r"```python\n(.*?)```",
        manual("reference/mathematics.md", "Any curve of genus 1, 2 or 3"),
        re.S,
    )
    assert len(examples) == 2
    for example in examples:
        exec(example, {})
