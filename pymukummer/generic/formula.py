"""What a formula for a general curve may ask of its field, and what a coordinate system is.

Formulas follow the convention of `pymukummer.field`, with one more rule, Avanzi's (§2.2): a
product is *wide* until `F.reduce` makes it *reduced*. Only reduced values may be multiplied, and
the two kinds are never added to each other. So every reduction is in sight, and can be counted.

The curve is y² = f(x), where f is monic of degree 2g + 1 and has no term in x^2g.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from gmpy2 import mpz

from ..field import Bit, Residues, Vector
from ..params import Element

# A point, and a bit that is 0 if the formula does not cover its input.
Outcome: TypeAlias = tuple[Vector, Bit]

# The denominator of an affine point. A product with it is not computed, so an addition that is
# given an affine point becomes the mixed addition.
AFFINE: Element = None


class WideField(Protocol):
    one: Element
    f: Vector  # the curve's coefficients, the constant one first

    def reduce(self, x: Element) -> Element:
        """A wide value as a reduced one."""

    def inv(self, x: Element) -> Element:
        """1/x, with 1/0 = 0."""

    def is_nonzero(self, x: Element) -> Bit: ...


class ConcreteWideField(WideField, Protocol):
    def element(self, value: int) -> Element: ...

    def value(self, x: Element) -> int: ...


class IntegerField(Residues):
    """The field on plain integers, which is the fast way to run a formula."""

    def __init__(self, p: int, f: Sequence[int]) -> None:
        super().__init__(p)
        self.one, self.f = mpz(1), tuple(map(mpz, f))

    def is_nonzero(self, x: Element) -> Bit:
        return int(self.value(x) != 0)


@dataclass(frozen=True)
class System:
    """A coordinate system. An affine point is (x, y), or u and then v from the top down."""

    genus: int
    name: str
    symbol: str  # This is the system's symbol in Avanzi's paper.
    double: Callable[[WideField, Vector], Outcome]
    add: Callable[[WideField, Vector, Vector], Outcome]  # its first point may be affine
    to_affine: Callable[[WideField, Vector], Vector]
    # The coordinates of an affine point, given `scales` nonzero denominators, or AFFINE for each.
    from_affine: Callable[..., Vector]
    scales: int


def affine_system(
    genus: int,
    double: Callable[[WideField, Vector], Outcome],
    add: Callable[[WideField, Vector, Vector], Outcome],
) -> System:
    return System(genus, "affine", "A", double, add, lambda _, P: P, lambda _, P: P, 0)


def times(F: WideField, x: Element, y: Element) -> Element:
    """The reduced product, where either factor may be AFFINE."""
    if x is AFFINE or y is AFFINE:
        return y if x is AFFINE else x
    return F.reduce(x * y)


def squared(F: WideField, x: Element) -> Element:
    return AFFINE if x is AFFINE else F.reduce(x**2)


def stored(F: WideField, *coordinates: Element) -> Vector:
    """The coordinates, with 1 in place of AFFINE."""
    return tuple(F.one if x is AFFINE else x for x in coordinates)


def padded(P: Vector, size: int) -> Vector:
    """A point that may be affine, with AFFINE for the coordinates that it lacks."""
    return P + (AFFINE,) * (size - len(P))


def projective_from_affine(F: WideField, P: Vector, Z: Element) -> Vector:
    return stored(F, *(times(F, x, Z) for x in P), Z)


def projective_to_affine(F: WideField, P: Vector) -> Vector:
    inverse = F.inv(P[-1])
    return tuple(F.reduce(X * inverse) for X in P[:-1])


def make_monic(
    F: WideField, r: Element, s: Vector
) -> tuple[Vector, Element, Element, Element, Bit]:
    """Step 4 of Tables 3 and 5: s/r as w3 times a monic polynomial, with one inversion.

    It returns that polynomial's lower coefficients, w3, w4 = 1/w3, w5 = w4², and the bit.
    """
    denominator = F.reduce(r * s[0])
    w1 = F.inv(denominator)
    w2 = F.reduce(r * w1)
    w3 = F.reduce(F.reduce(s[0] ** 2) * w1)
    w4 = F.reduce(r * w2)
    monic = tuple(F.reduce(c * w2) for c in s[1:])
    return monic, w3, w4, F.reduce(w4**2), F.is_nonzero(denominator)
