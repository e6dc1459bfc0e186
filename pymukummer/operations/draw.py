"""Seeded random values, and the inputs that the table of operations makes from them."""

from typing import TypeAlias

from Crypto.Hash import SHAKE128

from .. import jacobian
from ..encoding import elements, encode, integer, le
from ..field import FQ
from ..oracle import flynn
from ..oracle.cantor import Divisor, Jacobian
from ..oracle.curve import group, points_above
from ..params import N, Q
from ..schemes.qdsa import formulas as qdsa_formulas

J = group(Q)
TYPICAL_MESSAGE_SIZE = 32
_READ_AHEAD = 1024

Inputs: TypeAlias = tuple[bytes, ...]


def mumford(D: Divisor) -> bytes:
    return encode(FQ, jacobian.to_mumford(FQ, D))


def wrapped(point: flynn.Coordinates) -> bytes:
    x, *others = point
    return elements(*(x * pow(y, -1, Q) % Q for y in others))


class Draw:
    """A stream of values from SHAKE128, so that a seed means the same on every Python."""

    def __init__(self, seed: str, label: str) -> None:
        self._stream = SHAKE128.new(f"{label}:{seed}".encode())
        self._unread = b""

    def bytes(self, size: int) -> bytes:
        if len(self._unread) < size:  # Each read is slow to start, so it takes more than is needed.
            self._unread += self._stream.read(size + _READ_AHEAD)
        value, self._unread = self._unread[:size], self._unread[size:]
        return value

    def below(self, limit: int) -> int:
        return integer(self.bytes(limit.bit_length() // 8 + 8)) % limit

    def element(self) -> int:
        return self.below(Q)

    def point(self, group: Jacobian = J) -> Divisor:
        """A point of any order: almost always 2N or N."""
        while not (points := points_above(group, self.element(), self.element())):
            pass
        return points[self.below(len(points))]

    def scaled(self, point: flynn.Coordinates) -> list[int]:
        scale = 1 + self.below(Q - 1)
        return [x * scale % Q for x in point]


def kummer(draw: Draw, D: Divisor) -> bytes:
    return elements(*draw.scaled(flynn.to_surface(J, D)))


def wrapped_point(D: Divisor, group: Jacobian = J) -> bytes:
    return wrapped(flynn.to_surface(group, D))


def xadd_inputs(draw: Draw, P: Divisor, R: Divisor) -> Inputs:
    return kummer(draw, P), kummer(draw, R), kummer(draw, J.add(P, J.negate(R)))


def xdbladd_inputs(draw: Draw, P: Divisor, R: Divisor) -> Inputs:
    return kummer(draw, P), kummer(draw, R), wrapped_point(J.add(P, J.negate(R)))


def recover_inputs(draw: Draw, P: Divisor, R: Divisor) -> Inputs:
    return mumford(P), kummer(draw, P), kummer(draw, R), kummer(draw, J.add(P, R))


def recover_general_inputs(draw: Draw, P: Divisor, R: Divisor) -> Inputs:
    points = P, R, J.add(P, R), J.add(P, J.negate(R))
    gP, gQ, gS, gD = (elements(*draw.scaled(flynn.general_coordinates(J, D))) for D in points)
    return mumford(P), gP[:48], gQ, gS[:48], gD[:48]


def compressed(D: Divisor, group: Jacobian = J) -> bytes:
    """±D in qDSA's 32 bytes."""
    return qdsa_formulas.pack(FQ, flynn.to_surface(group, D))


def check_inputs(draw: Draw, P: Divisor, R: Divisor) -> Inputs:
    return kummer(draw, P), kummer(draw, R), kummer(draw, J.add(P, R))


def message(draw: Draw) -> bytes:
    return draw.bytes(1 + draw.below(100))


def field_inputs(draw: Draw, count: int) -> Inputs:
    return tuple(le(draw.element()) for _ in range(count))


def multiple_inputs(draw: Draw) -> Inputs:
    P = draw.point()
    return le(draw.below(N), 32), mumford(P), wrapped_point(P)
