"""Directed cases for the Jacobian, and for recovery to it."""

from collections.abc import Iterator
from itertools import count

from ...comb import close_scalars, covering_scalars
from ...encoding import elements, integer, le
from ...field import FQ
from ...jacobian import pack, to_mumford
from ...operations.draw import (
    Draw,
    J,
    kummer,
    mumford,
    recover_general_inputs,
    recover_inputs,
    wrapped_point,
)
from ...oracle.cantor import IDENTITY, Divisor
from ...oracle.curve import points_above
from ...params import N, Q
from ..case import Flag, Questions, ask, slow
from . import points
from .additions import added_to
from .values import TOP

_REFUSAL = Flag.EXCEPTIONAL, Flag.POLICY
_W_BIT, _V1_BIT = 1 << 127, 1 << 255


def encoding(D: Divisor) -> bytes:
    """The bytes of Algorithm 1, even where they do not decode to D."""
    return pack(FQ, to_mumford(FQ, D))


def _minus(A: Divisor, B: Divisor) -> Divisor:
    return J.add(A, J.negate(B))


def _pairs(draw: Draw) -> Iterator[tuple[str, Divisor, Divisor]]:
    """Pairs of degree 2 in every position that addition or recovery treats specially."""
    A = draw.point()
    x, y, z = (points.curve_point(draw) for _ in range(3))
    yield "P = Q", A, A
    yield "P = -Q", A, J.negate(A)
    yield "P and Q share a point of the curve", J.add(x, y), J.add(x, z)
    yield "P and -Q share a point of the curve", J.add(x, y), _minus(z, x)
    yield "P and Q have the same u, but P ≠ ±Q", J.add(x, y), _minus(x, y)
    yield "P + Q has degree 1", A, _minus(x, A)
    yield "P - Q has degree 1", A, _minus(A, x)
    yield "P and Q have the same u1", A, points.with_u(draw, u1=A.u[1])
    yield "P and Q have the same u0", A, points.with_u(draw, u0=A.u[0])
    yield "P has order 2", points.TORSION[-1], A
    yield "Q has order 2", A, points.TORSION[-1]
    for name, D in points.exceptional(draw).items():
        yield f"Q has {name}", A, D
        yield f"P + Q has {name}", A, _minus(D, A)


def _recoveries(draw: Draw) -> Iterator[tuple[str, tuple[Flag, ...], Divisor, Divisor]]:
    for comment, A, B in _pairs(draw):
        yield comment, _REFUSAL if A in points.TORSION else (Flag.EXCEPTIONAL,), A, B
    yield "Q is the identity", _REFUSAL, draw.point(), IDENTITY
    yield "Q has degree 1", _REFUSAL, draw.point(), points.curve_point(draw)


def _encodable(draw: Draw) -> Iterator[tuple[str, Flag, Divisor]]:
    while len(four := points_above(J, draw.element(), draw.element())) < 4:
        pass
    yield "the generator", Flag.BOUNDARY, points.P
    for D in four:
        bits = encoding(D)
        yield (
            f"one u, with lsb(w) = {bits[15] >> 7} and lsb(v1) = {bits[31] >> 7}",
            Flag.BOUNDARY,
            D,
        )
    for name, value in (("0", 0), ("1", 1), ("q - 1", Q - 1)):
        yield f"u1 = {name}", Flag.BOUNDARY, points.with_u(draw, u1=value)
        if value:
            yield f"u0 = {name}", Flag.BOUNDARY, points.with_u(draw, u0=value)
    for name, D in points.exceptional(draw).items():
        yield name, Flag.EXCEPTIONAL, D
    for T in points.TORSION:
        if T.degree == 2:
            yield "a point of order 2", Flag.SMALL_ORDER, T


def jacobian_add(draw: Draw) -> Questions:
    for comment, A, B in _pairs(draw):
        flags = _REFUSAL if J.add(A, B).degree < 2 else Flag.EXCEPTIONAL
        yield ask(comment, flags, mumford(A), mumford(B))


def compress(draw: Draw) -> Questions:
    for comment, flag, D in _encodable(draw):
        yield ask(comment, flag, mumford(D))
    for i, name in enumerate(("u1", "u0", "v1", "v0")):
        point = [FQ.value(x) + Q * (i == j) for j, x in enumerate(to_mumford(FQ, draw.point()))]
        yield ask(f"{name} is held as {name} + q", Flag.BOUNDARY, elements(*point))
    _, *others = to_mumford(FQ, points.with_u(draw, u1=0))
    yield ask("u1 = 0 is held as q, and packs as 0", Flag.BOUNDARY, elements(Q, *others))


def bad_encodings(draw: Draw) -> Iterator[tuple[str, bytes]]:
    """Bytes that encode no point."""

    def altered(D: Divisor, mask: int) -> bytes:
        return le(integer(encoding(D)) ^ mask, 32)

    special = points.exceptional(draw)
    yield "all zeros", bytes(32)
    yield "all ones", le(TOP) * 2
    yield "u1 = q, in place of 0", altered(points.with_u(draw, u1=0), Q)
    yield "u0 = q, in place of 0", altered(special["u0 = 0"], Q << 128)
    yield "w = 0, but its bit is set", altered(special["w = 0"], _W_BIT)
    yield "v1 = 0, but its bit is set", altered(points.TORSION[-1], _V1_BIT)
    yield "u1² = 4u0, and the other w", altered(special["u1² = 4u0"], _W_BIT)
    while len(two := points_above(J, draw.element(), draw.element())) != 2:
        pass
    yield "only the other w has a point", altered(two[0], _W_BIT)
    u1 = draw.element()
    barren = (u0 for u0 in count(draw.below(Q // 2)) if not points_above(J, u1, u0))
    for _ in range(4):
        yield "no point has this u", elements(u1, next(barren))


def decompress(draw: Draw) -> Questions:
    for comment, flag, D in _encodable(draw):
        yield ask(comment, (flag, Flag.POLICY) if len(D.v) == 1 else flag, encoding(D))
    for comment, encoded in bad_encodings(draw):
        yield ask(comment, _REFUSAL, encoded)


def fast2gen_full(draw: Draw) -> Questions:
    yield ask("a point of degree 1", Flag.EXCEPTIONAL, kummer(draw, points.curve_point(draw)))
    # Those of degree 0, or with u = X, map to a single coordinate, which any value matches.
    for T in points.TORSION[2:]:
        yield ask("a point of order 2", Flag.SMALL_ORDER, kummer(draw, T))
    for i in range(4):
        unit = elements(*(int(i == j) for j in range(4)))
        yield ask(f"row {i + 1} of L, by a point off the surface", Flag.BOUNDARY, unit)


def fast2gen_partial(draw: Draw) -> Questions:
    return fast2gen_full(draw)


def recover_general(draw: Draw) -> Questions:
    for comment, flags, A, B in _recoveries(draw):
        yield ask(comment, flags, *recover_general_inputs(draw, A, B))


def recover(draw: Draw) -> Questions:
    for comment, flags, A, B in _recoveries(draw):
        yield ask(comment, flags, *recover_inputs(draw, A, B))


def jacobian_scalarmult(draw: Draw) -> Questions:
    def inputs(m: int, D: Divisor) -> tuple[bytes, ...]:
        return le(m, 32), mumford(D), wrapped_point(D)

    P, mixed = points.P, J.add(points.P, points.TORSION[-1])
    yield ask("2, the least that the general formulas cover", Flag.EXCEPTIONAL, *inputs(2, P))
    yield ask("N gives the identity", _REFUSAL, *inputs(N, P))
    yield ask("all ones: bits 0 to 250 count", Flag.BOUNDARY, *inputs(2**256 - 1, mixed))
    yield ask("0 gives the identity", _REFUSAL, *inputs(0, P))
    for name, m in (("1", 1), ("N - 2", N - 2), ("N - 1", N - 1), ("N + 1", N + 1)):
        yield slow(ask(f"{name}, next to an exception", Flag.EXCEPTIONAL, *inputs(m, P)))
    yield slow(ask("N times a point of order 2N", Flag.SMALL_ORDER, *inputs(N, mixed)))


def base_scalarmult(draw: Draw) -> Questions:
    yield ask("0 gives the identity", _REFUSAL, le(0, 32))
    for name, m in (("2", 2), ("N - 2", N - 2)):
        yield ask(f"{name}, next to an exception", Flag.EXCEPTIONAL, le(m, 32))
    edges = {"1": 1, "3": 3, "N - 1": N - 1, "(N - 1)/2": N // 2, "(N + 1)/2": N // 2 + 1}
    edges |= {"2^128": 2**128, "2^249": 2**249, "2^249 - 1": 2**249 - 1}
    for name, m in edges.items():
        yield slow(ask(f"{name}: extreme digits in any recoding", Flag.BOUNDARY, le(m, 32)))
    for m, comment in close_scalars().items():
        yield slow(ask(comment, Flag.EXCEPTIONAL, le(m, 32)))


@added_to("base_scalarmult", release=2)
def _whole_comb(draw: Draw) -> Questions:
    for m in covering_scalars():
        yield ask("one of the scalars that read every entry of the comb", Flag.BOUNDARY, le(m, 32))
