"""Curves and their points, as a user handles them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import index
from random import Random, SystemRandom

from gmpy2 import next_prime

from .. import params
from ..errors import InputError
from ..oracle.cantor import IDENTITY, Divisor, Jacobian, Polynomial, Polynomials
from ._prime import MAX_BITS, checked_prime, square_root
from .formula import IntegerField
from .group import SYSTEMS, Group, find_system
from .order import group_order, resultant
from .recoding import recode


def _named_curves() -> dict[str, tuple[int, tuple[int, ...], int]]:
    C = params.derive_curve(params.Q)
    return {
        "p256": (
            2**256 - 2**224 + 2**192 + 2**96 - 1,
            (0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B, -3, 0, 1),
            0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
        ),
        "gaudry-schost": (params.Q, (0, C.f1, C.f2, C.f3, C.f4, 1), params.COFACTOR * params.N),
    }


NAMED = _named_curves()  # p, f, and the order of the group


def _translated(ring: Polynomials, a: Polynomial, c: int) -> Polynomial:
    """The polynomial a(x + c)."""
    result: Polynomial = ()
    for coefficient in reversed(a):
        result = ring.add(ring.mul(result, (c, 1)), (coefficient,))
    return result


def _is_squarefree(ring: Polynomials, f: Polynomial) -> bool:
    return resultant(ring, f, ring.of(i * c for i, c in enumerate(f))[1:]) != 0


class ShortModel:
    """A curve moved along x so that f has no term in x^2g, which the formulas need."""

    def __init__(self, J: Jacobian) -> None:
        self._ring, p, degree = J.ring, J.ring.p, len(J.f) - 1
        if J.f[-2] and p == degree:
            raise InputError(f"modulo {p}, f must have no term in x^{degree - 1}")
        self._shift = J.f[-2] and J.f[-2] * pow(degree, -1, p) % p
        self.jacobian = Jacobian(p, _translated(J.ring, J.f, -self._shift))
        self.field = IntegerField(p, self.jacobian.f)

    def inward(self, D: Divisor) -> Divisor:
        return Divisor(*(_translated(self._ring, a, -self._shift) for a in D))

    def outward(self, D: Divisor) -> Divisor:
        return Divisor(*(_translated(self._ring, a, self._shift) for a in D))

    def group(self, coordinates: str | None) -> Group:
        return Group(self.jacobian, self.field, find_system(self.jacobian.genus, coordinates))


def draw_divisor(J: Jacobian, below: Callable[[int], int], points: int) -> Divisor:
    """A sum of `points` random points of the curve. A tiny curve may have none to give."""
    ring, D = J.ring, IDENTITY
    for _ in range(200):
        u = ring.of((-below(ring.p), 1))
        y = square_root(sum(ring.mod(J.f, u)), ring.p)
        if y is not None:
            D = J.add(D, Divisor(u, ring.of((-y if below(2) else y,))))
            if not (points := points - 1):
                break
    return D


class Curve:
    """The curve y² = f(x) modulo an odd prime p, and the group of its Jacobian.

    `f` lists the coefficients, the constant one first. It is monic, and of degree 3, 5 or 7 for
    genus 1, 2 or 3. Nothing here is constant-time.
    """

    def __init__(self, p: int, f: Iterable[int]) -> None:
        p, f = checked_prime(p), [int(index(c)) for c in f]
        if len(f) not in (4, 6, 8):
            raise InputError(f"f must have 4, 6 or 8 coefficients (genus 1, 2 or 3), not {len(f)}")
        if f[-1] % p != 1:
            raise InputError("f must be monic: list the constant first, and end with the leading 1")
        self._jacobian = Jacobian(p, f)
        if not _is_squarefree(self._jacobian.ring, self.f):
            raise InputError(f"the curve is singular: f has a repeated root modulo {p}")
        self._short = ShortModel(self._jacobian)

    @classmethod
    def named(cls, name: str) -> "Curve":
        """NIST's "p256", or "gaudry-schost", the curve of μKummer."""
        if name not in NAMED:
            raise InputError(f"no curve is named {name!r}; there are {', '.join(NAMED)}")
        return cls(*NAMED[name][:2])

    @classmethod
    def random(cls, genus: int, bits: int, rng: Random | None = None) -> "Curve":
        """A curve over a random prime of `bits` bits. Its order is unknown: not for real keys."""
        if genus not in SYSTEMS:
            raise InputError(f"the genus must be 1, 2 or 3, not {genus!r}")
        if not 2 <= index(bits) <= MAX_BITS:
            raise InputError(f"the prime must have 2 to {MAX_BITS} bits, not {bits}")
        rng = rng or SystemRandom()
        while True:
            p = int(next_prime(rng.randrange(1 << bits - 1, 1 << bits)))
            f = (*(rng.randrange(p) for _ in range(2 * genus)), 0, 1)
            if p.bit_length() == bits and _is_squarefree(Polynomials(p), f):
                return cls(p, f)

    @property
    def p(self) -> int:
        """The prime modulus."""
        return self._jacobian.ring.p

    @property
    def f(self) -> tuple[int, ...]:
        """The coefficients of f, the constant one first."""
        return self._jacobian.f

    @property
    def genus(self) -> int:
        """The genus: 1, 2 or 3."""
        return self._jacobian.genus

    @property
    def coordinate_systems(self) -> tuple[str, ...]:
        """The names that `Point.multiply` takes."""
        return tuple(system.name for system in SYSTEMS[self.genus])

    @property
    def identity(self) -> "Point":
        """The zero of the group."""
        return Point(self, *IDENTITY)

    def point(self, x: int, y: int) -> "Point":
        """The point (x, y) of the curve, as an element of the group."""
        try:
            return Point(self, (-index(x), 1), (y,))
        except InputError:
            raise InputError(f"({x}, {y}) is not on the curve") from None

    def random_point(self, rng: Random | None = None) -> "Point":
        # A sum of only g points would always have a u that splits into linear factors.
        """A sum of 2g - 1 random points of the curve."""
        below = (rng or SystemRandom()).randrange
        return Point(self, *draw_divisor(self._jacobian, below, 2 * self.genus - 1))

    def order(self) -> int:
        """The size of the group, for a named curve or one with p^genus at most 2^18."""
        for p, f, order in NAMED.values():
            if (self.p, self.f) == (p, Polynomials(p).of(f)):
                return order
        return group_order(self._jacobian)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and (self.p, self.f) == (other.p, other.f)

    def __hash__(self) -> int:
        return hash((self.p, self.f))

    def __repr__(self) -> str:
        return f"Curve({self.p}, {self.f})"


@dataclass(frozen=True, init=False)
class Point:
    """An element of a curve's group in Mumford's form, with + and -, and * by an integer.

    `u` and `v` list coefficients, the constant one first: u is monic, its degree is at most the
    genus and above v's, and it divides v² - f.
    """

    curve: Curve
    u: tuple[int, ...]
    v: tuple[int, ...]

    def __init__(self, curve: Curve, u: Iterable[int], v: Iterable[int]) -> None:
        J = curve._jacobian
        D = Divisor(*(J.ring.of(int(index(c)) for c in a) for a in (u, v)))
        if D.u[-1:] != (1,):
            raise InputError("u must be monic: list the constant first, and end with the leading 1")
        if not len(D.v) <= D.degree <= J.genus:
            raise InputError(f"u must have a degree above v's, and at most the genus, {J.genus}")
        if D not in J:
            raise InputError("the point is not on the curve: u does not divide v² - f")
        vars(self).update(curve=curve, u=D.u, v=D.v)

    @property
    def xy(self) -> tuple[int, int]:
        """The coordinates (x, y) of a point of the curve: the inverse of `Curve.point`."""
        if len(self.u) != 2:
            raise InputError(f"only a point of degree 1 has x and y; this has {len(self.u) - 1}")
        return -self.u[0] % self.curve.p, sum(self.v)

    def multiply(
        self, k: int, *, coordinates: str | None = None, recoding: str = "wnaf", window: int = 4
    ) -> "Point":
        """k times this point, in a chosen system, by the "binary", "naf" or "wnaf" digits of k."""
        k, short = int(index(k)), self.curve._short
        D = short.inward((-self if k < 0 else self)._divisor)
        return self._result(short.group(coordinates).multiply(recode(abs(k), recoding, window), D))

    def __add__(self, other: "Point") -> "Point":
        if not isinstance(other, Point):
            return NotImplemented
        if other.curve != self.curve:
            raise InputError("the points are on different curves")
        short = self.curve._short
        G = short.group("affine")
        P, Q = (G.hold(short.inward(point._divisor)) for point in (self, other))
        return self._result(G.divisor(G.double(P) if self == other else G.add(P, Q)))

    def __neg__(self) -> "Point":
        return Point(self.curve, self.u, (-c for c in self.v))

    def __sub__(self, other: "Point") -> "Point":
        return self + -other if isinstance(other, Point) else NotImplemented

    def __mul__(self, k: int) -> "Point":
        return self.multiply(k) if hasattr(k, "__index__") else NotImplemented

    __rmul__ = __mul__

    @property
    def _divisor(self) -> Divisor:
        return Divisor(self.u, self.v)

    def _result(self, D: Divisor) -> "Point":
        return Point(self.curve, *self.curve._short.outward(D))
