"""The field of q = 2^127 - 1 elements, and its exponent chains (μKummer §3.1).

A formula is a straight-line function of a field `F` and some elements. It applies + - * and **2
to the elements, and asks `F` for everything else. So one function serves as the model, as the
subject of the proofs, and as the source of costs and generated C. It cannot branch on a value:
where it may fail, it also returns a bit that is 1 if the result is good.
"""

import hashlib
from functools import reduce
from operator import or_
from typing import Any, Protocol, TypeAlias, TypeVar, cast

from gmpy2 import mpz

from .params import THETA, Curve, Element, Q, Theta, derive_curve

HOLDS_FORMULAS = True  # Traces show the statements of this module's functions.

# A bit is 0 or 1, and is combined with & | and ^, because a recorded bit has no truth value.
Bit: TypeAlias = Any
Vector: TypeAlias = tuple[Element, ...]

_T = TypeVar("_T")


class _Coordinate:
    """An element, for the type checker alone. Its subclasses tell the kinds of point apart."""

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __pow__ = cast(
        Any, None
    )


class _OnJacobian(_Coordinate): ...


class _OnKummer(_Coordinate): ...


class _OfWrapped(_Coordinate): ...


# Points are plain tuples. A Vector passes for any of these, but none passes for another.
# (u1, u0, v1, v0), for Mumford's u = X² + u1·X + u0 and v = v1·X + v0.
Jacobian: TypeAlias = tuple[_OnJacobian | int, ...]
# (x : y : z : t) on the fast surface. It stands for a point of the Jacobian, up to sign.
Kummer: TypeAlias = tuple[_OnKummer | int, ...]
# (x/y, x/z, x/t) of a Kummer point.
Wrapped: TypeAlias = tuple[_OfWrapped | int, ...]


class Field(Protocol):
    curve: Curve

    def constant(self, value: int) -> Element:
        """A fixed integer as an element."""

    def reduce(self, x: Element) -> Element:
        """The same element, reduced. The model's integers would grow without this step.

        No count of operations includes it.
        """

    def inv(self, x: Element) -> Element:
        """1/x, with 1/0 = 0."""

    def powminhalf(self, x: Element) -> Element:
        """x^((3q - 5)/4), which is ±1/√x if x is a square."""

    def lsb(self, x: Element) -> Bit:
        """The lowest bit of x in [0, q)."""

    def is_zero(self, x: Element) -> Bit:
        """1 if x is 0 modulo q."""

    def select(self, bit: Bit, if_zero: Element, if_one: Element) -> Element:
        """One of two elements, as the bit says."""

    def cswap(self, bit: Bit, V1: Vector, V2: Vector) -> tuple[Vector, Vector]:
        """(V2, V1) if the bit is 1, and otherwise (V1, V2)."""


class ConcreteField(Field, Protocol):
    """A field whose values can be read. Wrappers and schemes need one; formulas never do."""

    q: int

    def element(self, value: int) -> Element:
        """An input as an element."""

    def value(self, x: Element | Bit) -> int:
        """An element in [0, q), or a bit."""

    def hash(self, *parts: bytes) -> bytes:
        """The schemes' H: 64 bytes of SHAKE128. It is here so that a recorder sees each call."""


class Residues:
    """Arithmetic on bare `mpz` modulo a prime q. It is not constant-time."""

    def __init__(self, q: int) -> None:
        self.q, self._modulus = q, mpz(q)

    def element(self, value: int) -> Element:
        return mpz(value)

    def value(self, x: Element | Bit) -> int:
        return int(x % self._modulus)

    def reduce(self, x: Element) -> Element:
        return x % self._modulus

    def inv(self, x: Element) -> Element:
        return pow(x, -1, self._modulus) if self.value(x) else mpz(0)


class PrimeField(Residues):
    """The model's field, for any prime and theta constants that give a curve."""

    def __init__(self, q: int, theta: Theta = THETA) -> None:
        super().__init__(q)
        self.curve = derive_curve(q, theta).lift(lambda _, value: mpz(value))

    constant = Residues.element

    def powminhalf(self, x: Element) -> Element:
        return pow(x, (3 * self.q - 5) // 4, self._modulus)

    def lsb(self, x: Element) -> Bit:
        return self.value(x) & 1

    def is_zero(self, x: Element) -> Bit:
        return int(x % self._modulus == 0)

    def select(self, bit: Bit, if_zero: _T, if_one: _T) -> _T:
        return if_one if bit else if_zero

    def cswap(self, bit: Bit, V1: Vector, V2: Vector) -> tuple[Vector, Vector]:
        return (V2, V1) if bit else (V1, V2)

    def hash(self, *parts: bytes) -> bytes:
        return hashlib.shake_128(b"".join(parts)).digest(64)


FQ = PrimeField(Q)


def double(x: Element) -> Element:
    """2x, at the cost of one addition."""
    return x + x


def all_nonzero(F: Field, *elements: Element) -> Bit:
    return reduce(or_, map(F.is_zero, elements)) ^ 1


def _squared(F: Field, x: Element, times: int) -> Element:
    for _ in range(times):
        x = F.reduce(x**2)
    return x


def chain_start(F: Field, x: Element) -> tuple[Element, Element, Element]:
    """x², x^(2^5 - 1) and x^(2^120 - 1), which both chains need. `ones_n` is x^(2^n - 1)."""
    x2 = _squared(F, x, 1)
    ones_2 = x2 * x
    ones_4 = _squared(F, ones_2, 2) * ones_2
    ones_5 = _squared(F, ones_4, 1) * x
    ones_10 = _squared(F, ones_5, 5) * ones_5
    ones_20 = _squared(F, ones_10, 10) * ones_10
    ones_40 = _squared(F, ones_20, 20) * ones_20
    ones_80 = _squared(F, ones_40, 40) * ones_40
    ones_120 = _squared(F, ones_80, 40) * ones_40
    return x2, ones_5, ones_120


def invert(F: Field, x: Element) -> Element:
    """gfe_invert: x^(q - 2) = x^(2^127 - 3)."""
    _, ones_5, ones_120 = chain_start(F, x)
    ones_125 = _squared(F, ones_120, 5) * ones_5
    return F.reduce(_squared(F, ones_125, 2) * x)


def powminhalf(F: Field, x: Element) -> Element:
    """gfe_powminhalf: x^((3q - 5)/4) = x^(3·2^125 - 2)."""
    x2, ones_5, ones_120 = chain_start(F, x)
    t = _squared(F, ones_120, 1) * ones_120  # exponent 3·2^120 - 3
    t = _squared(F, t, 1) * x2  # 3·2^121 - 4
    t = _squared(F, t, 3) * ones_5  # 3·2^124 - 1
    return _squared(F, t, 1)


def sqrtinv(F: Field, x: Element, y: Element, b: Bit) -> tuple[Element, Element]:
    """gfe_sqrtinv: (√x with lowest bit b, 1/y), for a nonzero square x and a nonzero y."""
    z = F.powminhalf(F.reduce(x * y**2))
    root = F.reduce(x * y * z)
    inverse = F.reduce(root * z)
    return F.reduce(F.select(F.lsb(root) ^ b, root, -root)), inverse
