"""Directed cases for qDSA's compression, and for its check."""

from collections.abc import Iterator
from itertools import combinations, permutations

from ...encoding import elements
from ...field import FQ
from ...kummer import hadamard
from ...operations.draw import Draw, J, check_inputs, kummer
from ...oracle import flynn
from ...oracle.cantor import IDENTITY
from ...oracle.flynn import Coordinates
from ...params import Q
from ...schemes.qdsa.formulas import decompress, k2_and_k3, pack, unpack
from ..case import Flag, Questions, ask
from . import points
from .surface import pairs
from .values import TOP

_BIT = 2**127


def _encoding(a: int, b: int, tau: int, sigma: int) -> bytes:
    return elements(a + tau * _BIT, b + sigma * _BIT)


def _search(
    draw: Draw, a: int | None, b: int | None, tau: int, decodes: int = 1
) -> tuple[int, int, int]:
    """(a, b, τ), with random values for those not given."""
    while True:
        found = [draw.element() if x is None else x for x in (a, b)]
        if decompress(FQ, found[0], found[1], tau, 0)[1] == decodes:
            return found[0], found[1], tau


def _linear(draw: Draw) -> tuple[int, int, int, int]:
    """(a, b, τ, σ) with K2 = 0, where the surface's equation has only one root d."""
    while True:
        a = draw.element()
        K2 = points.interpolate([FQ.value(k2_and_k3(FQ, a, b, 1)[0]) for b in range(3)])
        if (b := points.root(K2)) is not None:
            return a, b, 1, FQ.lsb(-k2_and_k3(FQ, a, b, 1)[1])


def branches(draw: Draw) -> Iterator[tuple[str, Flag, bytes]]:
    """Encodings that take each path through compression and decompression."""
    shapes = {
        "a general point": (None, None, 1),
        "τ = 0, so b = 1": (None, 1, 0),
        "a = 0": (0, None, 1),
        "b = 0": (None, 0, 1),
        "a = q - 1": (Q - 1, None, 1),
        "b = q - 1": (None, Q - 1, 1),
    }
    for name, shape in shapes.items():
        a, b, tau = _search(draw, *shape)
        for sigma in (0, 1):
            flag = Flag.BOUNDARY if tau else Flag.EXCEPTIONAL
            yield f"{name}, and σ = {sigma}", flag, _encoding(a, b, tau, sigma)
    by_sigma: dict[int, bytes] = {}
    while len(by_sigma) < 2:
        found = _linear(draw)
        by_sigma[found[3]] = _encoding(*found)
    for sigma in (0, 1):
        yield f"K2 = 0, and σ = {sigma}", Flag.EXCEPTIONAL, by_sigma[sigma]


def _special(draw: Draw) -> Iterator[tuple[str, Flag, Coordinates]]:
    for comment, flag, encoded in branches(draw):
        yield comment, flag, tuple(map(FQ.value, unpack(FQ, encoded)))
    # They include the identity, and each way for a, b and τ to be 0 or 1 with a double root.
    for i, T in enumerate(points.TORSION):
        yield f"point {i} of the 16 of order 1 or 2", Flag.SMALL_ORDER, flynn.to_surface(J, T)
    for place, name in enumerate("xyzt"):
        yield f"{name} = 0", Flag.EXCEPTIONAL, points.with_zero_coordinate(draw, place)
    twist = flynn.twist(Q)
    yield "a point of the twist", Flag.TWIST, flynn.to_surface(twist, draw.point(twist))


def bad_encodings(draw: Draw) -> Iterator[tuple[str, bytes]]:
    """Bytes that no point is compressed to, though a lax decoder takes many of them for one."""
    yield "no square root", _encoding(*_search(draw, None, None, 1, decodes=0), 0)
    yield "τ = 0, and no square root", _encoding(*_search(draw, None, 1, 0, decodes=0), 0)
    yield "a = q, in place of 0", _encoding(Q, _search(draw, 0, None, 1)[1], 1, 0)
    yield "b = q, in place of 0", _encoding(_search(draw, None, 0, 1)[0], Q, 1, 0)
    yield "τ = 0, and b = 2", _encoding(2 * _search(draw, None, 1, 0)[0] % Q, 2, 0, 0)
    yield "τ = b = 0, and a = 2", _encoding(2, 0, 0, 0)
    yield "the identity, with σ = 1", _encoding(0, 0, 0, 1)
    yield "the identity, with a = q", _encoding(Q, 0, 0, 0)
    yield "a double root, with σ = 1", _encoding(1, 0, 0, 1)
    a, b, tau, sigma = _linear(draw)
    yield "K2 = 0, and the wrong σ", _encoding(a, b, tau, sigma ^ 1)
    yield "all ones", elements(TOP, TOP)


def qdsa_compress(draw: Draw) -> Questions:
    for comment, flag, point in _special(draw):
        yield ask(comment, flag, elements(*draw.scaled(point)))
    for comment, _, encoded in list(branches(draw))[::2]:
        lifted = (FQ.value(x) + Q for x in unpack(FQ, encoded))
        yield ask(f"{comment}; each coordinate is held plus q", Flag.BOUNDARY, elements(*lifted))


def qdsa_decompress(draw: Draw) -> Questions:
    for comment, flag, point in _special(draw):
        yield ask(comment, flag, pack(FQ, point))
    for comment, encoded in bad_encodings(draw):
        yield ask(comment, (Flag.EXCEPTIONAL, Flag.POLICY), encoded)


def qdsa_check(draw: Draw) -> Questions:
    for comment, flag, A, B in pairs(draw):
        yield ask(f"the sum, where {comment}", flag, *check_inputs(draw, A, B))
    A, B = draw.point(), draw.point()
    p, q = kummer(draw, A), kummer(draw, B)
    total, difference = J.add(A, B), J.add(A, J.negate(B))
    yield ask("the difference", Flag.BOUNDARY, p, q, kummer(draw, difference))
    wrong = {"unrelated": draw.point(), "P": A, "the identity": IDENTITY}
    wrong["the sum plus a point of order 2"] = J.add(total, points.TORSION[-1])
    for name, D in wrong.items():
        yield ask(f"s is {name}", Flag.FORGERY, p, q, kummer(draw, D))
    # The equation for i and j says that Sj/Si is that of the sum, or that of the difference.
    S, other = (hadamard(flynn.to_surface(J, D)) for D in (total, difference))
    for i, j in permutations(range(4), 2):
        mixed = [S[i] * other[j] if n == j else S[n] * other[i] for n in range(4)]
        comment = f"s is off the surface, and fails only the equations for {j} but not {i}"
        yield ask(comment, Flag.FORGERY, p, q, _transformed(mixed))
    for i, j in combinations(range(4), 2):
        comment = f"s is off the surface, and fails only the equation for {i} and {j}"
        yield ask(comment, Flag.FORGERY, *_failing_one_equation(draw, i, j))


def _transformed(V: list[int]) -> bytes:
    return elements(*(x % Q for x in hadamard(tuple(V))))


def _failing_one_equation(draw: Draw, i: int, j: int) -> tuple[bytes, bytes, bytes]:
    """Five equations usually imply the sixth, but not if the transformed sum has a zero."""
    zero, last = sorted({0, 1, 2, 3} - {i, j})

    def shape(k: int, x: int) -> Coordinates:
        by_place = {zero: 0, last: 1, i: k, j: x}
        return hadamard(tuple(by_place[n] for n in range(4)))

    total, A = flynn.from_surface(Q, points.on_surface(draw, shape))[1], draw.point()
    B = J.add(total, J.negate(A))
    S, other = (hadamard(flynn.to_surface(J, D)) for D in (total, J.add(A, J.negate(B))))
    mixed = [S[last] * other[j] if n == j else S[n] * other[last] for n in range(4)]
    return kummer(draw, A), kummer(draw, B), _transformed(mixed)
