"""Points of the Jacobian and of its Kummer surface, as objects. **Nothing here is constant-time.**

It is for study and for tests: never give it a real secret. Each method runs the proved formula
where that holds, and Cantor's algorithm on the exceptional inputs.

>>> P = JacobianPoint.generator()
>>> (5 * P - P).project() == 4 * P.project()
True
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from operator import index
from random import Random, SystemRandom
from typing import Any

from . import dh, encoding, jacobian, kummer, recover
from .errors import InputError, NoEncodingError, RefusedError
from .field import PrimeField, Vector
from .generic.curve import draw_divisor
from .oracle import cantor, flynn
from .oracle.curve import group
from .params import GENERATOR, THETA, Q

__all__ = ["GAUDRY_SCHOST", "JacobianPoint", "KummerPoint", "Surface"]

_MAX_BITS = 1024
_ENCODED_BITS = 127


@dataclass(frozen=True, init=False)
class Surface:
    """The fast Kummer surface modulo the prime q whose identity is `theta`, with its curve.

    If there is no such surface, InputError names the condition that fails. `field` is the F that
    formulas take, and `field.curve` has the constants that follow from `theta`.
    """

    q: int
    theta: tuple[int, ...]
    field: PrimeField = field(compare=False, repr=False)

    def __init__(self, q: int, theta: Iterable[int]) -> None:
        q, theta = int(index(q)), tuple(int(index(x)) for x in theta)
        if q.bit_length() > _MAX_BITS:
            raise InputError(f"the modulus has {q.bit_length():,} bits; the limit is {_MAX_BITS:,}")
        vars(self).update(q=q, theta=theta, field=PrimeField(q, theta))

    @property
    def _group(self) -> cantor.Jacobian:
        return group(self.q, self.theta)

    def _values(self, V: Iterable[Any]) -> tuple[int, ...]:
        return tuple(self.field.value(index(x)) for x in V)

    def _require_encoding(self) -> None:
        if self.q.bit_length() > _ENCODED_BITS:
            raise InputError(f"the encodings hold elements of at most {_ENCODED_BITS} bits")


GAUDRY_SCHOST = Surface(Q, THETA)


def _require_one_surface(*points: "JacobianPoint | KummerPoint") -> None:
    if len({point.surface for point in points}) > 1:
        raise InputError("the points are on different surfaces")


def _call(function: str, surface: Surface, *arguments: str) -> str:
    """The Python expression that constructs this point again."""
    own = [] if surface == GAUDRY_SCHOST else [f"surface={surface}"]
    return f"{function}({', '.join([*arguments, *own])})"


@dataclass(frozen=True, init=False, repr=False)
class JacobianPoint:
    """A point of the Jacobian, with + and -, and * by an integer. It is not constant-time.

    `u` and `v` are Mumford's polynomials, each from its constant term up: u is monic of degree at
    most 2, and divides v² - f.
    """

    u: tuple[int, ...]
    v: tuple[int, ...]
    surface: Surface

    def __init__(
        self, u: Iterable[int], v: Iterable[int], surface: Surface = GAUDRY_SCHOST
    ) -> None:
        J = surface._group
        D = cantor.Divisor(*(J.ring.of(surface._values(a)) for a in (u, v)))
        if D.u[-1:] != (1,) or not len(D.v) <= D.degree <= 2:
            raise InputError("u must end with a leading 1, and have a degree above v's, up to 2")
        if D not in J:
            raise InputError("the point is not on the Jacobian: u does not divide v² - f")
        vars(self).update(u=D.u, v=D.v, surface=surface)

    @classmethod
    def identity(cls, surface: Surface = GAUDRY_SCHOST) -> "JacobianPoint":
        """The zero of the group."""
        return cls(*cantor.IDENTITY, surface)

    @classmethod
    def generator(cls) -> "JacobianPoint":
        """The P of the schemes, whose order is the prime N."""
        return cls.from_coordinates(*GENERATOR)

    @classmethod
    def random(cls, surface: Surface = GAUDRY_SCHOST, rng: Random | None = None) -> "JacobianPoint":
        """A sum of three random points of the curve. It may lie outside the subgroup of order N."""
        return cls(*draw_divisor(surface._group, (rng or SystemRandom()).randrange, 3), surface)

    @classmethod
    def from_coordinates(
        cls, u1: int, u0: int, v1: int, v0: int, surface: Surface = GAUDRY_SCHOST
    ) -> "JacobianPoint":
        """The point of degree 2 with u = X² + u1·X + u0 and v = v1·X + v0."""
        return cls((u0, u1, 1), (v0, v1), surface)

    @classmethod
    def from_bytes(cls, data: bytes, surface: Surface = GAUDRY_SCHOST) -> "JacobianPoint":
        """Algorithm 2: the one point with this encoding, such as a public key, or RefusedError."""
        surface._require_encoding()
        return cls(*jacobian.decompress(surface.field, bytes(memoryview(data))), surface)

    def to_bytes(self) -> bytes:
        """Algorithm 1: 32 bytes, or RefusedError for the rare points that have no encoding."""
        self.surface._require_encoding()
        return jacobian.compress(self.surface.field, self._divisor)

    @property
    def degree(self) -> int:
        """The degree of u: 2 for nearly every point, and 0 for the identity."""
        return self._divisor.degree

    @property
    def coordinates(self) -> tuple[int, ...]:
        """(u1, u0, v1, v0), as the formulas take them. A degree below 2 gives RefusedError."""
        return self.surface._values(jacobian.to_mumford(self.surface.field, self._divisor))

    def project(self) -> "KummerPoint":
        """Algorithm 3: this point up to sign."""
        if self.degree == 2 and self.u[0]:
            return KummerPoint._of(
                self.surface, kummer.project(self.surface.field, self.coordinates)
            )
        return KummerPoint._below(self.surface, self.surface._group, self._divisor)

    def recover(self, other: "KummerPoint", total: "KummerPoint") -> "JacobianPoint":
        """Algorithm 9: Q, from this point P, from other = ±Q and from total = ±(P + Q).

        RefusedError means that no Q fits, or that both signs do, as when P has order 1 or 2.
        """
        _require_one_surface(self, other, total)
        F = self.surface.field
        if self.degree == 2:
            known = (X.coordinates for X in (self.project(), other, total))
            R, ok = recover.recover(F, self.coordinates, *known)
            if ok and (D := jacobian.to_divisor(F, R)) in self.surface._group:
                found = self._with(D)
                if (found.project(), (self + found).project()) == (other, total):
                    return found
        fitting = [point for point in other.lift() if (self + point).project() == total]
        if not fitting:
            raise RefusedError("no point Q has these ±Q and ±(P + Q)")
        if len(fitting) > 1:
            raise RefusedError("P has order 1 or 2, so ±(P + Q) does not tell Q from -Q")
        return fitting[0]

    def __add__(self, other: "JacobianPoint") -> "JacobianPoint":
        if not isinstance(other, JacobianPoint):
            return NotImplemented
        _require_one_surface(self, other)
        return self._with(jacobian.add(self.surface.field, self._divisor, other._divisor))

    def __neg__(self) -> "JacobianPoint":
        return self._with(self.surface._group.negate(self._divisor))

    def __sub__(self, other: "JacobianPoint") -> "JacobianPoint":
        return self + -other if isinstance(other, JacobianPoint) else NotImplemented

    def __mul__(self, m: int) -> "JacobianPoint":
        """Algorithm 13: the multiple [m]P."""
        if not hasattr(m, "__index__"):
            return NotImplemented
        base = -self if m < 0 else self
        return self._with(recover.multiply(self.surface.field, abs(index(m)), base._divisor))

    __rmul__ = __mul__

    def __repr__(self) -> str:
        if self.degree == 0:
            return _call("JacobianPoint.identity", self.surface)
        if self.degree == 1:
            return _call("JacobianPoint", self.surface, f"u={self.u}", f"v={self.v}")
        named = zip(("u1", "u0", "v1", "v0"), self.coordinates, strict=True)
        arguments = (f"{name}={x:#x}" for name, x in named)
        return _call("JacobianPoint.from_coordinates", self.surface, *arguments)

    @property
    def _divisor(self) -> cantor.Divisor:
        return cantor.Divisor(self.u, self.v)

    def _with(self, D: cantor.Divisor) -> "JacobianPoint":
        return JacobianPoint(*D, self.surface)


@dataclass(frozen=True, init=False, repr=False)
class KummerPoint:
    """A point (x : y : z : t) of the surface, with * by an integer. It is not constant-time.

    It stands for ±P, where P is on the Jacobian or on its quadratic twist. So it is its own
    negative, and a sum needs the difference: see `add`. Equality ignores the scale.
    """

    coordinates: tuple[int, ...] = field(compare=False)  # The scale is the formulas' own.
    surface: Surface
    _normalised: tuple[int, ...]

    def __init__(self, x: int, y: int, z: int, t: int, surface: Surface = GAUDRY_SCHOST) -> None:
        F, V = surface.field, surface._values((x, y, z, t))
        if not any(V) or not kummer.is_on_surface(F, V):
            raise InputError("the point is not on the Kummer surface")
        scale = F.inv(next(filter(None, V)))
        normalised = surface._values(c * scale for c in V)
        vars(self).update(coordinates=V, surface=surface, _normalised=normalised)

    @classmethod
    def identity(cls, surface: Surface = GAUDRY_SCHOST) -> "KummerPoint":
        """The image of the group's zero, whose coordinates are the theta constants."""
        return cls._of(surface, surface.theta)

    @classmethod
    def generator(cls) -> "KummerPoint":
        """The base point of the key exchange."""
        return JacobianPoint.generator().project()

    @classmethod
    def from_bytes(cls, data: bytes, surface: Surface = GAUDRY_SCHOST) -> "KummerPoint":
        """Algorithm 8, on the 48 bytes of an exchange key or a shared point, or RefusedError."""
        surface._require_encoding()
        data = bytes(memoryview(data))
        if len(data) != dh.POINT_SIZE:
            raise RefusedError(f"a wrapped point has {dh.POINT_SIZE} bytes, not {len(data)}")
        return cls._of(surface, kummer.unwrap(surface.field, dh.checked_point(data, surface.field)))

    def to_bytes(self) -> bytes:
        """The 48 bytes of `wrapped`."""
        self.surface._require_encoding()
        return encoding.elements(*self.wrapped)

    @property
    def wrapped(self) -> tuple[int, ...]:
        """Algorithm 5: (x/y, x/z, x/t). A zero coordinate gives RefusedError."""
        if not all(self.coordinates):
            raise NoEncodingError("a point with a zero coordinate cannot be wrapped")
        return self.surface._values(kummer.wrap(self.surface.field, self.coordinates))

    def lift(self) -> tuple[JacobianPoint, ...]:
        """P and -P, or P alone if they are equal, or nothing if the point is on the twist."""
        J = self.surface._group
        return tuple(JacobianPoint(*D, self.surface) for G, D in self._above() if G is J)

    def double(self) -> "KummerPoint":
        """±2P, from this ±P."""
        return self._of(self.surface, kummer.xdbl(self.surface.field, self.coordinates))

    def add(self, other: "KummerPoint", difference: "KummerPoint") -> "KummerPoint":
        """Algorithm 4: ±(P + Q), from this ±P, from other = ±Q and from difference = ±(P - Q)."""
        total = self._checked_sum(other, difference)
        if all(difference.coordinates):
            known = (X.coordinates for X in (self, other, difference))
            return self._of(self.surface, kummer.xadd(self.surface.field, *known))
        return total

    def step(
        self, other: "KummerPoint", difference: "KummerPoint"
    ) -> tuple["KummerPoint", "KummerPoint"]:
        """Algorithm 6, the ladder's step: ±2P, and ±(P + Q) as for `add`."""
        total = self._checked_sum(other, difference)
        if all(difference.coordinates):
            known = self.coordinates, other.coordinates, difference.wrapped
            return self._pair(*kummer.xdbladd(self.surface.field, *known))
        return self.double(), total

    def ladder(self, m: int) -> tuple["KummerPoint", "KummerPoint"]:
        """Algorithm 7: ±[m]P and ±[m + 1]P."""
        if (m := int(index(m))) < 0:
            return self.ladder(-m - 1)[::-1]
        if all(self.coordinates):
            bits = kummer.scalar_bits(m, m.bit_length())
            return self._pair(*kummer.ladder(self.surface.field, bits, self.wrapped))
        (J, D), *_ = self._above()
        first, second = (self._below(self.surface, J, J.multiply(k, D)) for k in (m, m + 1))
        return first, second

    def __mul__(self, m: int) -> "KummerPoint":
        return self.ladder(m)[0] if hasattr(m, "__index__") else NotImplemented

    __rmul__ = __mul__

    def __neg__(self) -> "KummerPoint":
        return self

    def __repr__(self) -> str:
        named = zip("xyzt", self.coordinates, strict=True)
        return _call("KummerPoint", self.surface, *(f"{name}={c:#x}" for name, c in named))

    @classmethod
    def _of(cls, surface: Surface, V: Vector) -> "KummerPoint":
        x, y, z, t = V
        return cls(x, y, z, t, surface)

    def _pair(self, V1: Vector, V2: Vector) -> tuple["KummerPoint", "KummerPoint"]:
        return self._of(self.surface, V1), self._of(self.surface, V2)

    @classmethod
    def _below(cls, surface: Surface, J: cantor.Jacobian, D: cantor.Divisor) -> "KummerPoint":
        return cls._of(surface, flynn.to_surface(J, D, surface.theta))

    def _above(self) -> list[tuple[cantor.Jacobian, cantor.Divisor]]:
        return flynn.above(self.surface.q, self.coordinates, self.surface.theta)

    def _checked_sum(self, other: "KummerPoint", difference: "KummerPoint") -> "KummerPoint":
        """The sum by Cantor's algorithm, which also checks the difference.

        The formulas would take any point as the difference, and give a meaningless result.
        """
        _require_one_surface(self, other, difference)
        for (J, P), (G, R) in product(self._above(), other._above()):
            if G is J and self._below(self.surface, J, J.add(P, J.negate(R))) == difference:
                return self._below(self.surface, J, J.add(P, R))
        raise InputError("the third point is not the difference of the first two")
