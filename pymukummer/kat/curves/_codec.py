"""The bytes of an element or a point, on any curve."""

from collections.abc import Iterable

from ...encoding import integer, integers, le
from ...errors import RefusedError
from ...generic.group import from_coordinates, to_coordinates
from ...operations import Form, Part
from ...oracle.cantor import Divisor, Jacobian

WORD_BITS = 32


def element_size(p: int) -> int:
    """The size of an element in bytes, which is a whole number of words."""
    return -(-p.bit_length() // WORD_BITS) * WORD_BITS // 8


class Codec:
    """A point is two parts: its degree, and its affine coordinates."""

    def __init__(self, J: Jacobian) -> None:
        self.J, self.size = J, element_size(J.ring.p)

    def parts(self, name: str) -> tuple[Part, Part]:
        coordinates = Part(name, 2 * self.J.genus * self.size, Form.BYTES)
        return Part(f"{name}_degree", 1, Form.INTEGER), coordinates

    def pack(self, values: Iterable[int]) -> bytes:
        return b"".join(le(x % self.J.ring.p, self.size) for x in values)

    def unpack(self, data: bytes) -> tuple[int, ...]:
        return integers(data, self.size)

    def encode(self, *divisors: Divisor) -> tuple[bytes, ...]:
        parts = ((le(D.degree, 1), self.pack(to_coordinates(self.J, D))) for D in divisors)
        return sum(parts, ())

    def decode(self, degree: bytes, data: bytes) -> Divisor:
        D = from_coordinates(self.J, self.unpack(data), integer(degree))
        if D not in self.J or self.encode(D) != (degree, data):
            raise RefusedError("this is not the encoding of a point on the curve")
        return D
