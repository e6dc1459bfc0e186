"""The complete group law: a system's formulas, and Cantor's algorithm wherever they fail."""

from collections.abc import Sequence
from typing import TypeAlias

from ..errors import InputError
from ..field import Vector
from ..oracle.cantor import IDENTITY, Divisor, Jacobian
from . import genus1, genus2, genus3
from .formula import AFFINE, ConcreteWideField, System

# For each genus, affine coordinates come first and the fastest last.
SYSTEMS: dict[int, tuple[System, ...]] = {1: genus1.SYSTEMS, 2: genus2.SYSTEMS, 3: genus3.SYSTEMS}

# A point is held as coordinates, or as a Divisor if its degree is below the genus, since it then
# has none.
Held: TypeAlias = Vector | Divisor


def find_system(genus: int, name: str | None) -> System:
    systems = {system.name: system for system in SYSTEMS[genus]}
    if name is None:
        return SYSTEMS[genus][-1]
    if name not in systems:
        raise InputError(f"genus {genus} has no {name!r} coordinates; it has {', '.join(systems)}")
    return systems[name]


def to_coordinates(J: Jacobian, D: Divisor) -> tuple[int, ...]:
    """The affine coordinates, with zeros above D's degree."""
    u, v = ((*low, 0, 0, 0)[: J.genus][::-1] for low in (D.u[:-1], D.v))
    return (-u[0] % J.ring.p, *v) if J.genus == 1 else (*u, *v)


def from_coordinates(J: Jacobian, coordinates: Sequence[int], degree: int) -> Divisor:
    u, v = coordinates[: J.genus][::-1], coordinates[J.genus :][::-1]
    if J.genus == 1:
        u = [-u[0]]
    return Divisor(J.ring.of((*u[:degree], 1)), J.ring.of(v))


class Group:
    """A Jacobian whose f has no term in x^2g, in one coordinate system, over one field."""

    def __init__(self, J: Jacobian, F: ConcreteWideField, system: System) -> None:
        self._J, self._F, self._system = J, F, system

    def hold(self, D: Divisor) -> Held:
        if D.degree < self._J.genus:
            return D
        return self._from_affine(tuple(map(self._F.element, to_coordinates(self._J, D))))

    def divisor(self, P: Held) -> Divisor:
        """The divisor of a point that is in this system or affine."""
        if isinstance(P, Divisor):
            return P
        if len(P) > 2 * self._J.genus:
            P = self._system.to_affine(self._F, P)
        return from_coordinates(self._J, [self._F.value(x) for x in P], self._J.genus)

    def double(self, P: Held) -> Held:
        if not isinstance(P, Divisor):
            R, ok = self._system.double(self._F, P)
            if ok:
                return R
        return self._by_cantor(P, P)

    def add(self, P: Held, Q: Held) -> Held:
        """P + Q, where P may be affine."""
        if not isinstance(P, Divisor) and not isinstance(Q, Divisor):
            R, ok = self._system.add(self._F, P, Q)
            if ok:
                return R
        return self._by_cantor(P, Q)

    def multiply(self, digits: Sequence[int], D: Divisor) -> Divisor:
        """D times a recoded scalar. Its odd multiples are kept affine."""
        if not digits:
            return IDENTITY
        table = Group(self._J, self._F, SYSTEMS[self._J.genus][0])._odd_multiples(digits, D)
        P = self._from_affine(table[digits[0]])
        for digit in digits[1:]:
            P = self.double(P)
            if digit:
                P = self.add(table[digit] if digit > 0 else self._negated(table[-digit]), P)
        return self.divisor(P)

    def _odd_multiples(self, digits: Sequence[int], D: Divisor) -> dict[int, Held]:
        table = {1: self.hold(D)}
        if larger := range(3, max(map(abs, digits)) + 1, 2):
            twice = self.double(table[1])
            for digit in larger:
                table[digit] = self.add(table[digit - 2], twice)
        return table

    def _from_affine(self, P: Held) -> Held:
        if isinstance(P, Divisor):
            return P
        return self._system.from_affine(self._F, P, *[AFFINE] * self._system.scales)

    def _negated(self, P: Held) -> Held:
        if isinstance(P, Divisor):
            return self._J.negate(P)
        return P[: self._J.genus] + tuple(-v for v in P[self._J.genus :])

    def _by_cantor(self, P: Held, Q: Held) -> Held:
        return self.hold(self._J.add(self.divisor(P), self.divisor(Q)))
