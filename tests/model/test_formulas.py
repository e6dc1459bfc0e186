"""Each formula against Cantor's algorithm, on the real curve."""

import os

import mypy.api
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pymukummer import field, jacobian, kummer, recover
from pymukummer.field import FQ
from pymukummer.operations.draw import Draw, J
from pymukummer.oracle import flynn
from pymukummer.oracle.cantor import IDENTITY
from pymukummer.oracle.curve import points_above
from pymukummer.params import N_TWIST, N, Q

from support import ROOT

TWIST = flynn.twist(Q)
elements = st.integers(0, 2**128 - 1)
nonzero = st.integers(1, Q - 1)
seeds = st.integers(0, 2**32).map(str)
points = seeds.map(lambda seed: Draw(seed, "first").point())
others = seeds.map(lambda seed: Draw(seed, "second").point())
groups = st.sampled_from([J, TWIST])
few = settings(max_examples=6)


def mumford(D):
    return jacobian.to_mumford(FQ, D)


def surface(D, group=J):
    return flynn.to_surface(group, D)


def same(A, B):
    return flynn.same_point(Q, A, B)


@given(elements)
def test_exponent_chains(x):
    assert field.invert(FQ, x) == pow(x, Q - 2, Q)
    assert field.powminhalf(FQ, x) == pow(x, (3 * Q - 5) // 4, Q)


@given(nonzero, nonzero, st.integers(0, 1))
def test_sqrtinv(root, y, bit):
    wanted = root if root & 1 == bit else Q - root
    assert field.sqrtinv(FQ, root**2 % Q, y, bit) == (wanted, pow(y, -1, Q))


@given(points, others, points)
def test_the_oracle_is_a_group(A, B, C):
    assert J.add(A, B) in J
    assert J.add(J.add(A, B), C) == J.add(A, J.add(C, B))
    assert J.add(A, J.negate(A)) == IDENTITY


@pytest.mark.parametrize(("group", "order"), [(J, N), (TWIST, N_TWIST)])
def test_the_oracle_has_the_published_orders(group, order):
    D = Draw("order", "").point(group)
    assert group.multiply(2, D) != IDENTITY
    assert group.multiply(2 * order, D) == IDENTITY


@given(points)
def test_project(D):
    point = kummer.project(FQ, mumford(D))
    assert same(point, surface(D))
    assert kummer.is_on_surface(FQ, point)
    assert not kummer.is_on_surface(FQ, (point[0] + 1, *point[1:]))


@given(points)
def test_wrap_and_unwrap(D):
    x, *rest = point = surface(D)
    wrapped = kummer.wrap(FQ, point)
    assert [w * y % Q for w, y in zip(wrapped, rest, strict=True)] == [x] * 3
    assert same(kummer.unwrap(FQ, wrapped), point)


@given(seeds, groups)
def test_differential_additions(seed, G):
    draw = Draw(seed, "")
    A, B = draw.point(G), draw.point(G)
    xA, xB, total, twice, difference = (
        surface(D, G) for D in (A, B, G.add(A, B), G.add(A, A), G.add(A, G.negate(B)))
    )
    assert same(kummer.xadd(FQ, xA, xB, difference), total)
    assert same(kummer.xdbl(FQ, xA), twice)
    V1, V2 = kummer.xdbladd(FQ, xA, xB, kummer.wrap(FQ, difference))
    assert same(V1, twice) and same(V2, total)
    assert not same(V2, difference)


@few
@given(seeds, groups, st.integers(0, 2**251 - 1))
def test_ladder(seed, G, m):
    D = Draw(seed, "").point(G)
    V1, V2 = kummer.ladder(FQ, kummer.scalar_bits(m, 251), kummer.wrap(FQ, surface(D, G)))
    multiple = G.multiply(m, D)
    assert same(V1, surface(multiple, G))
    assert same(V2, surface(G.add(multiple, D), G))


@given(points, others)
def test_add(A, B):
    assert jacobian.add_general(FQ, mumford(A), mumford(B)) == (mumford(J.add(A, B)), 1)


@given(points)
def test_decompress_inverts_compress(D):
    arguments = jacobian.unpack(FQ, jacobian.compress(FQ, D))
    assert jacobian.decompress_general(FQ, *arguments) == (mumford(D), 1)


@given(seeds)
def test_decompress_succeeds_exactly_where_there_is_a_point(seed):
    draw = Draw(seed, "")
    u1, u0 = draw.element(), draw.element()
    attempts = (jacobian.decompress_general(FQ, u1, u0, w, v) for w in (0, 1) for v in (0, 1))
    found = sorted(jacobian.to_divisor(FQ, P) for P, ok in attempts if ok)
    assert found == points_above(J, u1, u0)


@given(points)
def test_maps_to_the_general_surface(D):
    point, general = kummer.project(FQ, mumford(D)), flynn.general_coordinates(J, D)
    assert same(recover.fast2gen_full(FQ, point), general)
    assert same(recover.fast2gen_partial(FQ, point), general[:3])


@given(points, others)
def test_recover(A, B):
    images = surface(A), surface(B), surface(J.add(A, B))
    assert recover.recover(FQ, mumford(A), *images) == (mumford(B), 1)


@few
@given(points, st.integers(2, N - 2))
def test_scalar_multiplication(D, m):
    result = recover.multiply_general(FQ, kummer.scalar_bits(m, 250), mumford(D))
    assert result == (mumford(J.multiply(m, D)), 1)


@pytest.mark.slow
def test_the_types_tell_the_kinds_of_point_apart(monkeypatch):
    program = """
from pymukummer.field import FQ, Jacobian
from pymukummer.kummer import project, wrap, xdbl
def use(P: Jacobian) -> None:
    wrap(FQ, xdbl(FQ, project(FQ, P)))
    xdbl(FQ, P)
    project(FQ, project(FQ, P))
    xdbl(FQ, wrap(FQ, project(FQ, P)))
"""
    monkeypatch.chdir(ROOT)
    options = "--config-file=", f"--cache-dir={os.devnull}", "--follow-imports=silent"
    printed, *_ = mypy.api.run([*options, "-c", program])
    assert [line.split(":")[1] for line in printed.splitlines() if "[arg-type]" in line] == [*"678"]
