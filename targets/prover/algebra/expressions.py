"""Expressions in the field, which both the code's results and the model's are brought to.

A product is never multiplied out. Each factor that is a sum gets a name, the same for any multiple
of it, so two programs that multiply the same things give the same polynomial in those names.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import TypeAlias

from gmpy2 import powmod

from .polynomials import Polynomial

Powers: TypeAlias = frozenset[tuple[int, int]]  # Each pair is a variable and its exponent.
Expression: TypeAlias = dict[Powers, int]

_FIRST_NAME = 2**40  # This is above every variable of a circuit.
_MOST_TERMS = 20_000
_MOST_EXPONENT = 64


class Expressions:
    def __init__(self, modulus: int) -> None:
        self._modulus = modulus  # It must be a prime.
        self.units: set[int] = set()  # These variables are never zero, as a point's scale is not.
        self._sums: dict[int, Expression] = {}  # This has the sum that each name stands for.
        self._names: dict[int, int] = {}
        self._values: dict[tuple[int, int, int], int] = {}

    def of(self, p: Polynomial) -> Expression:
        return self.combine(
            *((c, {frozenset((v, m.count(v)) for v in m): 1}) for m, c in p.items())
        )

    def combine(self, *terms: tuple[int, Expression]) -> Expression:
        """The sum of these multiples."""
        total: Expression = {}
        for factor, x in terms:
            for powers, c in x.items():
                total[powers] = (total.get(powers, 0) + factor * c) % self._modulus
        return {powers: c for powers, c in total.items() if c}

    def multiply(self, x: Expression, y: Expression) -> Expression:
        return self._multiplied_out(self._named(x), self._named(y))

    def _multiplied_out(self, x: Expression, y: Expression) -> Expression:
        def merge(a: dict[int, int], b: dict[int, int]) -> Powers:
            powers = {v: a.get(v, 0) + b.get(v, 0) for v in a | b}
            for v in self.units & powers.keys():  # This is Fermat's little theorem.
                powers[v] %= self._modulus - 1
            return frozenset(pair for pair in powers.items() if pair[1])

        terms = ((c * d, {merge(dict(a), dict(b)): 1}) for a, c in x.items() for b, d in y.items())
        return self.combine(*terms)

    def _named(self, x: Expression) -> Expression:
        if len(x) < 2:
            return x
        if scale_powers := self.scale_of(x):
            unscaled = self._named({powers - scale_powers: c for powers, c in x.items()})
            return {powers | scale_powers: c for powers, c in unscaled.items()}
        likeness = self._divide(self._at(0, x), self._at(1, x))  # All multiples of x share this.
        if name := self._names.get(likeness):
            scale = self.ratio(x, self._sums[name])
            if self.is_zero(self.combine((1, x), (-scale, self._sums[name]))):
                return {frozenset([(name, 1)]): scale}
        name = self._names[likeness] = _FIRST_NAME + len(self._sums)
        self._sums[name] = x
        return {frozenset([(name, 1)]): 1}

    def scale_of(self, x: Expression) -> Powers:
        """The powers of units that all terms of x have in common."""
        common = frozenset.intersection(*x) if x and self.units else frozenset()
        return frozenset(pair for pair in common if pair[0] in self.units)

    def is_zero(self, x: Expression) -> bool:
        """True if x is zero for all inputs. Names are written out, the newest first, as needed."""
        if self._at(0, x):
            return False
        while (name := max((v for powers in x for v, _ in powers), default=0)) in self._sums:
            terms = []
            for powers, c in x.items():
                term = {frozenset(pair for pair in powers if pair[0] != name): 1}
                if (exponent := dict(powers).get(name, 0)) > _MOST_EXPONENT:
                    return False
                for _ in range(exponent):
                    term = self._multiplied_out(term, self._sums[name])
                    if len(x) * len(term) > _MOST_TERMS:
                        return False
                terms.append((c, term))
            x = self.combine(*terms)
        return not x

    def are_equal(
        self, found: Sequence[Expression], wanted: Sequence[Expression], up_to_scale: bool
    ) -> bool:
        """True if they are for all inputs. A scale is one nonzero constant for all of them."""
        scale = self.ratio(found[-1], wanted[-1]) if up_to_scale else 1
        pairs = zip(found, wanted, strict=True)
        return scale != 0 and all(self.is_zero(self.combine((1, x), (-scale, y))) for x, y in pairs)

    # --- Guesses, from values at a few fixed, random points ---

    def fingerprint(self, x: Expression) -> int:
        """A number that is the same for equal expressions."""
        return self._at(0, x)

    def ratio(self, x: Expression, y: Expression) -> int:
        """x/y, if that is a constant."""
        return self._divide(self._at(0, x), self._at(0, y))

    def _divide(self, a: int, b: int) -> int:
        return b and a * int(powmod(b, -1, self._modulus)) % self._modulus

    def _at(self, point: int, x: Expression) -> int:
        terms = (c * prod(self._power(point, *pair) for pair in powers) for powers, c in x.items())
        return sum(terms) % self._modulus

    def _power(self, point: int, v: int, exponent: int) -> int:
        if (key := (point, v, exponent)) not in self._values:
            if exponent > 1:
                self._values[key] = int(powmod(self._power(point, v, 1), exponent, self._modulus))
            elif v in self._sums:
                self._values[key] = self._at(point, self._sums[v])
            else:
                self._values[key] = random.Random(2 * v + point).randrange(self._modulus)
        return self._values[key]


@dataclass(frozen=True, eq=False)
class Element:
    """An expression with Python's operators, so that the model's formulas can compute on it."""

    field: Expressions
    terms: Expression

    def _plus(self, factor: int, other: "Element | int") -> "Element":
        terms = other.terms if isinstance(other, Element) else {frozenset(): int(other)}
        return Element(self.field, self.field.combine((1, self.terms), (factor, terms)))

    def __add__(self, other: "Element | int") -> "Element":
        return self._plus(1, other)

    def __sub__(self, other: "Element | int") -> "Element":
        return self._plus(-1, other)

    def __mul__(self, other: "Element | int") -> "Element":
        # A constant factor is multiplied through, so that it gives the other factor no name.
        x, y = (
            (other, self)
            if isinstance(other, Element) and self.constant is not None
            else (self, other)
        )
        if isinstance(y, Element) and y.constant is None:
            return Element(self.field, self.field.multiply(x.terms, y.terms))
        factor = y.constant if isinstance(y, Element) else y
        return Element(self.field, self.field.combine((int(factor or 0), x.terms)))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Element":
        return self * -1

    def __pow__(self, exponent: int) -> "Element":
        if exponent != 2:
            raise ValueError("a formula may only square")
        return self * self

    @property
    def constant(self) -> int | None:
        """Its value, if it has no variable."""
        return None if any(self.terms) else self.terms.get(frozenset(), 0)

    @property
    def fingerprint(self) -> int:
        return self.field.fingerprint(self.terms)

    def is_zero(self) -> bool:
        return self.field.is_zero(self.terms)

    def unscaled(self) -> "Element":
        """It without its factor of units, which is zero exactly when it is."""
        scale = self.field.scale_of(self.terms)
        return Element(self.field, {powers - scale: c for powers, c in self.terms.items()})
