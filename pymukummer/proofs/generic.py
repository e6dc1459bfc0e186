"""Claims on every formula of `pymukummer.generic`, for all curves of a genus at once.

The points are free, and so is the polynomial l = v1 + s·u1 that passes through both. The curve
is then the one f that is l² modulo u1·u2. Every pair of points with coprime u arises this way.
"""

from collections.abc import Iterator
from functools import partial
from itertools import permutations, product
from math import prod

from ..field import Bit, Vector
from ..generic.formula import AFFINE, System
from ..generic.group import SYSTEMS
from ..params import Element
from .algebra import Algebra, Fraction, require
from .claim import Claim, Method, prove_identity
from .settings import reduced
from .univariate import Poly


class _Field:
    """The formulas' field. The `units` are values that the claim assumes nonzero. They are
    pulled out as factors, to show that the formula divides by nothing else."""

    def __init__(self, A: Algebra, f: Vector, units: Vector) -> None:
        self._A, self.one, self.f = A, A.constant(1), f
        self._units = [p for unit in units for p in unit.factors]
        self.tested: list[Fraction] = []

    def reduce(self, x: Fraction) -> Fraction:
        for unit, (p, exponent) in product(self._units, x.factors.items()):
            if p != unit and not p.rem(unit):
                return self.reduce(x * self._A.divided_out(p, unit) ** exponent)
        return x

    def inv(self, x: Fraction) -> Fraction:
        return self._A.inv(self.unit(x, "a denominator"))

    def is_nonzero(self, x: Fraction) -> Bit:
        self.tested.append(self.unit(x, "the value that is tested"))
        return 1

    def unit(self, x: Fraction, what: str) -> Fraction:
        """Return x, after checking that it is a product of the units and a power of two.

        Such a value is never zero.
        """
        require(x.scalar, f"{what} vanishes")
        x = self.reduce(x)
        if not self._A.is_sample:
            is_unit = x.factors.keys() <= set(self._units) and int(abs(x.scalar)).bit_count() == 1
            require(is_unit, f"{what} may vanish in a case that the claim does not exclude")
        return x


def _resultant(u: Poly, a: Poly) -> Element:
    """The determinant of multiplication by a, modulo the monic u."""
    degree = len(u.coefficients) - 1
    rows = [a * Poly(1, *[0] * i) % u for i in range(degree)]

    def term(order: tuple[int, ...]) -> Element:
        swaps = sum(i > j for n, i in enumerate(order) for j in order[n:])
        return prod((row[i] for row, i in zip(rows, order, strict=True)), start=(-1) ** swaps)

    return sum(map(term, permutations(range(degree))))


def _affine(u: Poly, v: Poly) -> Vector:
    lower, v = u.coefficients[1:], v % u
    return (-lower[0], v[0]) if len(lower) == 1 else lower + v.coefficients


def _check_law(system: System, operation: str, A: Algebra) -> None:
    g = system.genus
    u1, v1, s = Poly(1, *A.variables(g)), Poly(*A.variables(g)), Poly(*A.variables(g))
    u2 = u1 if operation == "double" else Poly(1, *A.variables(g))
    u, l, top = u1 * u2, v1 + s * u1, Poly(1, *[0] * (2 * g + 1))
    f = top + (l * l - top) % u
    P, Q = _affine(u1, l), _affine(u2, l)

    # Cantor's reduction. Only genus 3 takes it twice.
    while len(u.coefficients) - 1 > g:
        u, l = reduced(A, f, u, l)

    # What must not vanish: the resultant, and the top coefficient of s, without which the result
    # has too low a degree.
    conditions = _resultant(u1, v1 if operation == "double" else u2), *([s[g - 1]] if g > 1 else [])
    ZP, ZQ = A.variables(system.scales), A.variables(system.scales)
    F = _Field(A, f.coefficients[::-1], (*conditions, *ZP, *ZQ))
    if operation != "mixed_add":
        P = system.from_affine(F, P, *ZP)
    if operation == "double":
        R, ok = system.double(F, P)
    else:
        R, ok = system.add(F, P, system.from_affine(F, Q, *ZQ))

    needed = {p for condition in conditions for p in condition.factors}
    tested = {p for x in F.tested for p, exponent in x.factors.items() if exponent > 0}
    require(ok and needed <= tested, "the formula does not report every case that it misses")
    ZR = [F.unit(Z, "the result's denominator") for Z in R[2 * g :][: system.scales]]
    A.require_equal(R, system.from_affine(F, _affine(u, l), *ZR), "the result")


def _check_conversion(system: System, A: Algebra) -> None:
    g, Z = system.genus, A.variables(system.scales)
    P, F = A.variables(2 * g), _Field(A, A.variables(2 * g), Z)
    A.require_equal(system.to_affine(F, system.from_affine(F, P, *Z)), P, "the affine point")
    shortcut, in_full = (system.from_affine(F, P, *[x] * len(Z)) for x in (AFFINE, F.one))
    A.require_equal(shortcut, in_full, "the point with denominator 1")


def claims_on(system: System) -> Iterator[Claim]:
    g = system.genus
    laws = {
        "double": ("the doubling gives Cantor's 2P", "u and v"),
        "add": ("the addition gives Cantor's P + Q", "uP and uQ"),
        "mixed_add": ("adding an affine P to Q gives Cantor's P + Q", "uP and uQ"),
    }
    for operation, (statement, pair) in laws.items():
        if system.scales or operation != "mixed_add":
            yield Claim(
                f"genus{g}_{system.name}_{operation}",
                Method.SYMBOLIC,
                f"On any curve of genus {g}, in {system.name} coordinates, {statement}. "
                "It reports failure in the excluded cases and no others.",
                f"an input or result of degree below {g}, and a common root of {pair}",
                partial(prove_identity, partial(_check_law, system, operation)),
            )
    if system.scales:
        yield Claim(
            f"genus{g}_{system.name}_conversion",
            Method.SYMBOLIC,
            f"In genus {g}, to_affine inverts from_affine for {system.name} coordinates.",
            "a zero denominator",
            partial(prove_identity, partial(_check_conversion, system)),
        )


CLAIMS = [claim for systems in SYSTEMS.values() for S in systems for claim in claims_on(S)]
