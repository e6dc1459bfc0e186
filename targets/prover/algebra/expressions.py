"""Expressions in the field, which both the code's results and the model's are brought to.

A product is never multiplied out. Each factor that is a sum gets a name, the same for any multiple
of it, so two programs that multiply the same things give the same polynomial in those names.
"""

import random
from collections.abc import Sequence
from math import prod
from typing import TypeAlias

from .polynomials import Polynomial

Powers: TypeAlias = frozenset[tuple[int, int]]  # pairs of a variable and its exponent
Expression: TypeAlias = dict[Powers, int]

_FIRST_NAME = 2**40  # above every variable of a circuit
_MOST_TERMS = 20_000


class Expressions:
    def __init__(self, modulus: int) -> None:
        self._modulus = modulus  # a prime
        self._sums: dict[int, Expression] = {}  # by name
        self._names: dict[int, int] = {}
        self._values: dict[tuple[int, int], int] = {}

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
            return frozenset((v, a.get(v, 0) + b.get(v, 0)) for v in a | b)

        terms = ((c * d, {merge(dict(a), dict(b)): 1}) for a, c in x.items() for b, d in y.items())
        return self.combine(*terms)

    def _named(self, x: Expression) -> Expression:
        if len(x) < 2:
            return x
        likeness = self._divide(self._at(0, x), self._at(1, x))  # the same for all multiples of x
        if name := self._names.get(likeness):
            scale = self.ratio(x, self._sums[name])
            if self.is_zero(self.combine((1, x), (-scale, self._sums[name]))):
                return {frozenset([(name, 1)]): scale}
        name = self._names[likeness] = _FIRST_NAME + len(self._sums)
        self._sums[name] = x
        return {frozenset([(name, 1)]): 1}

    def is_zero(self, x: Expression) -> bool:
        """True if x is zero for all inputs. Names are written out, the newest first, as needed."""
        if self._at(0, x):
            return False
        while (name := max((v for powers in x for v, _ in powers), default=0)) in self._sums:
            terms = []
            for powers, c in x.items():
                term = {frozenset(pair for pair in powers if pair[0] != name): 1}
                for _ in range(dict(powers).get(name, 0)):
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

    def ratio(self, x: Expression, y: Expression) -> int:
        """x/y, if that is a constant."""
        return self._divide(self._at(0, x), self._at(0, y))

    def _divide(self, a: int, b: int) -> int:
        return b and a * pow(b, -1, self._modulus) % self._modulus

    def _at(self, point: int, x: Expression) -> int:
        def power(v: int, exponent: int) -> int:
            if (v, point) not in self._values:
                drawn = random.Random(2 * v + point).randrange(self._modulus)
                self._values[v, point] = (
                    self._at(point, self._sums[v]) if v in self._sums else drawn
                )
            return pow(self._values[v, point], exponent, self._modulus)

        return sum(c * prod(power(*pair) for pair in a) for a, c in x.items()) % self._modulus
