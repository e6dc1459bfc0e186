import json
import subprocess
from random import Random

import pytest
from Crypto.PublicKey import ECC

from pymukummer.generic import Curve
from pymukummer.generic.recoding import RECODINGS

from support import need


def gp(*expressions):
    need("gp")
    script = "".join(f"print({expression})\n" for expression in expressions)
    command = ["gp", "-q", "-f", "-s", "256M"]
    done = subprocess.run(command, input=script, capture_output=True, text=True, timeout=120)
    assert not done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def with_every_term(genus, bits, seed):
    short = Curve.random(genus, bits, Random(seed))
    return Curve(short.p, (*short.f[:-2], 1, 1))


def pari_order(curve):
    return f"subst(hyperellcharpoly(Polrev({list(curve.f)}) * Mod(1, {curve.p})), x, 1)"


def ellinit(curve):
    a6, a4, a2, _ = curve.f
    return f"ellinit([0, {a2}, 0, {a4}, {a6}], {curve.p})"


def every_multiple(P, k):
    systems = P.curve.coordinate_systems
    return {P.multiply(k, coordinates=s, recoding=r) for s in systems for r in RECODINGS}


@pytest.mark.parametrize(("genus", "bits"), [(1, 5), (1, 12), (2, 4), (2, 6), (3, 4)])
def test_counted_orders_agree_with_pari(genus, bits):
    curves = [with_every_term(genus, bits, seed) for seed in range(3)]
    assert [curve.order() for curve in curves] == gp(*map(pari_order, curves))


@pytest.mark.parametrize(("genus", "bits"), [(1, 48), (2, 10), (3, 8)])
def test_the_order_from_pari_kills_every_point(genus, bits):
    curve = with_every_term(genus, bits, 0)
    (order,) = gp(f"ellcard({ellinit(curve)})" if genus == 1 else pari_order(curve))
    for seed in range(5):
        P = curve.random_point(Random(seed))
        assert every_multiple(P, order) == {curve.identity}
        assert every_multiple(P, order + 1) == {P} != {curve.identity}


@pytest.mark.parametrize("bits", [12, 32, 96, 256])
def test_multiples_agree_with_ellmul(bits):
    curve, rng = with_every_term(1, bits, 0), Random(1)
    P, k = curve.random_point(rng), rng.getrandbits(bits)
    (expected,) = gp(f"lift(ellmul({ellinit(curve)}, {list(P.xy)}, {k}))")
    assert every_multiple(P, k) == {curve.point(*expected)}


def test_p256_agrees_with_pycryptodome():
    curve, rng = Curve.named("p256"), Random(2)
    G = ECC.construct(curve="p256", d=1).pointQ
    P = curve.point(*map(int, G.xy))
    for k in 2, curve.order() - 1, rng.getrandbits(256):
        expected = tuple(map(int, (G * k).xy))
        assert {R.xy for R in every_multiple(P, k)} == {expected}
    assert (7 * P + 9 * P).xy == tuple(map(int, (G * 7 + G * 9).xy))
