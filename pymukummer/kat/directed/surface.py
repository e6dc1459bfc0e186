"""Directed cases for the Kummer surface."""

from collections.abc import Iterator
from itertools import product

from ... import dh
from ...encoding import elements, le
from ...operations.draw import Draw, J, kummer, mumford, wrapped_point, xadd_inputs
from ...oracle import flynn
from ...oracle.cantor import IDENTITY, Divisor
from ...params import N, Q
from ..case import Flag, Questions, ask, slow
from . import points
from .values import EDGES, SATURATED_RADIXES, extreme_elements

_NONZERO_EDGES = {name: value for name, value in EDGES.items() if value % Q}


def pairs(draw: Draw) -> Iterator[tuple[str, Flag, Divisor, Divisor]]:
    """Pairs whose difference can be wrapped."""
    A = draw.point()
    yield "P = Q", Flag.EXCEPTIONAL, A, A
    yield "P = -Q", Flag.EXCEPTIONAL, A, J.negate(A)
    yield "Q is the identity", Flag.EXCEPTIONAL, A, IDENTITY
    yield "P has degree 1", Flag.EXCEPTIONAL, points.curve_point(draw), A
    yield "P has a zero coordinate", Flag.EXCEPTIONAL, points.zero_coordinate_divisor(draw, 1), A
    for i, T in enumerate(points.TORSION):
        yield f"P is point {i} of the 16 of order 1 or 2", Flag.SMALL_ORDER, T, A


def unwrap(draw: Draw) -> Questions:
    yield ask("the base point", Flag.BOUNDARY, dh.BASE_POINT)
    yield ask("the identity", Flag.SMALL_ORDER, wrapped_point(IDENTITY))
    for name, value in _NONZERO_EDGES.items():
        yield ask(f"every coordinate is {name}", Flag.BOUNDARY, le(value) * 3)


def wrap(draw: Draw) -> Questions:
    for i, T in enumerate(points.TORSION):
        yield ask(f"point {i} of the 16 of order 1 or 2", Flag.SMALL_ORDER, kummer(draw, T))
    for place, zero in product(range(4), ("0", "q")):
        point = [EDGES[zero] if i == place else draw.element() for i in range(4)]
        yield ask(f"{'xyzt'[place]} = {zero}, so all are 0", Flag.EXCEPTIONAL, elements(*point))
    x = draw.element()
    for name, value in (("1", 1), ("2", 2), ("q - 1", Q - 1), ("2^64", 2**64)):
        yield ask(f"every output is {name}", Flag.BOUNDARY, elements(x * value % Q, x, x, x))


def project(draw: Draw) -> Questions:
    yield ask("the generator", Flag.BOUNDARY, mumford(points.P))
    for name, D in points.exceptional(draw).items():
        if D.u[0]:
            yield ask(name, Flag.EXCEPTIONAL, mumford(D))
    for T in points.TORSION:
        if T.degree == 2 and T.u[0]:
            yield ask("a point of order 2", Flag.SMALL_ORDER, mumford(T))


def xadd(draw: Draw) -> Questions:
    for comment, flag, A, B in pairs(draw):
        yield ask(comment, flag, *xadd_inputs(draw, A, B))
    for radix in SATURATED_RADIXES:
        vectors = (extreme_elements(draw, radix, 4) for _ in range(3))
        yield ask(f"extreme {radix}-bit limbs, off the surface", Flag.CARRY, *vectors)


def ladder(draw: Draw) -> Questions:
    def base(m: int, bits: int) -> tuple[bytes, ...]:
        return le(m, 32), dh.BASE_POINT, le(bits, 1)

    for bits in (1, 2):
        for m in range(2**bits):
            yield ask(f"the {bits}-bit scalar {m}", Flag.BOUNDARY, *base(m, bits))
    for bits in (7, 8, 9, 17, 33):
        yield ask(f"only the lowest {bits} bits count", Flag.BOUNDARY, *base(2**256 - 1, bits))
    yield ask("leading zeros", Flag.BOUNDARY, *base(5, 16))
    yield ask("a swap at every step", Flag.BOUNDARY, *base(0xAAAA, 16))
    twist = flynn.twist(Q)
    on_twist = wrapped_point(draw.point(twist), twist)
    yield ask("a point of the twist", Flag.TWIST, draw.bytes(32), on_twist, le(12, 1))
    yield slow(ask("N - 1: the second output is the identity", Flag.EXCEPTIONAL, *base(N - 1, 250)))
    yield slow(ask("255 bits, the most", Flag.BOUNDARY, *base(2**255 - 1, 255)))
