"""A tiny field that runs a formula on thousands of inputs at once, one in each byte of a string.

That makes it affordable to try every pair of points of a toy curve.
"""

from collections.abc import Callable, Iterable
from functools import cache

from ..field import Bit, PrimeField, Vector

TOY = PrimeField(43)

_q = TOY.q
# A product is an addition of logarithms, so that it too needs only byte-wise tables.
_GENERATOR = 3
_LOG_OF_ZERO = 2 * _q  # so large that any sum with it shows that a factor was zero


def _table(function: Callable[[int], int]) -> bytes:
    return bytes(int(function(x)) % _q for x in range(256))


_REDUCE, _NEGATE, _SQUARE = _table(int), _table(lambda x: -x), _table(lambda x: x**2)
_EXP = _table(lambda n: _GENERATOR**n if n < _LOG_OF_ZERO else 0)
_LOG = bytes(_EXP.index(x) for x in range(_q)).ljust(256)
_INV, _POWMINHALF = _table(TOY.inv), _table(TOY.powminhalf)
_LSB, _IS_ZERO = _table(TOY.lsb), _table(TOY.is_zero)


class Lanes:
    """One element, or one bit, for each input."""

    def __init__(self, values: Iterable[int]) -> None:
        self.values = bytes(values)

    def __bool__(self) -> bool:
        raise TypeError("a formula cannot branch on a value: use F.select, or return a bit")

    def through(self, table: bytes) -> "Lanes":
        """Each lane x becomes table[x]."""
        return Lanes(self.values.translate(table))

    def _combine(self, other: "Lanes | int", apply: Callable[[int, int], int]) -> "Lanes":
        """Combine two vectors of lanes as two large integers. No lane may carry into the next."""
        size = len(self.values)
        others = other.values if isinstance(other, Lanes) else bytes([other % _q]) * size
        return Lanes(apply(int.from_bytes(self.values), int.from_bytes(others)).to_bytes(size))

    def __add__(self, other: "Lanes | int") -> "Lanes":
        return self._combine(other, int.__add__).through(_REDUCE)

    def __neg__(self) -> "Lanes":
        return self.through(_NEGATE)

    def __sub__(self, other: "Lanes | int") -> "Lanes":
        return self + -other

    def __rsub__(self, other: int) -> "Lanes":
        return -self + other

    def __mul__(self, other: "Lanes | int") -> "Lanes":
        if not isinstance(other, Lanes):
            return self.through(_multiples(other % _q))
        return self.through(_LOG)._combine(other.through(_LOG), int.__add__).through(_EXP)

    def __pow__(self, exponent: int) -> "Lanes":
        if exponent != 2:
            raise ValueError("a formula may only square")
        return self.through(_SQUARE)

    def __and__(self, other: Bit) -> "Lanes":
        return self._combine(other, int.__and__)

    def __or__(self, other: Bit) -> "Lanes":
        return self._combine(other, int.__or__)

    def __xor__(self, other: Bit) -> "Lanes":
        return self._combine(other, int.__xor__)

    __radd__ = __add__
    __rmul__ = __mul__
    __rand__ = __and__


@cache
def _multiples(factor: int) -> bytes:
    return _table(lambda x: x * factor)


def columns(rows: Iterable[Iterable[int]]) -> Vector:
    """A list of vectors as a vector of lanes."""
    return tuple(map(Lanes, zip(*rows, strict=True)))


class LaneField:
    """The `Field` of `size` lanes."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.curve = TOY.curve.lift(lambda _, value: int(value))

    def constant(self, value: int) -> Lanes:
        return Lanes(bytes([value % _q]) * self._size)

    def reduce(self, x: Lanes) -> Lanes:
        return x

    def inv(self, x: Lanes) -> Lanes:
        return x.through(_INV)

    def powminhalf(self, x: Lanes) -> Lanes:
        return x.through(_POWMINHALF)

    def lsb(self, x: Lanes) -> Bit:
        return x.through(_LSB)

    def is_zero(self, x: Lanes) -> Bit:
        return x.through(_IS_ZERO)

    def select(self, bit: Lanes | int, if_zero: Lanes, if_one: Lanes) -> Lanes:
        return if_zero + (if_one - if_zero) * bit

    def cswap(self, bit: int, V1: Vector, V2: Vector) -> tuple[Vector, Vector]:
        return TOY.cswap(bit, V1, V2)
