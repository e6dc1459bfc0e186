"""Polynomials with integer coefficients, in variables that are numbered in order of creation."""

from collections.abc import Container, Iterable, Iterator
from heapq import heappop, heappush
from typing import TypeAlias

Monomial: TypeAlias = tuple[int, ...]  # Its variables come newest first, and () is the number 1.
Polynomial: TypeAlias = dict[Monomial, int]  # No coefficient is zero.
Key: TypeAlias = frozenset[tuple[Monomial, int]]


def key(p: Polynomial) -> Key:
    return frozenset(p.items())


def variables(p: Polynomial) -> set[int]:
    return {v for monomial in p for v in monomial}


def collect(terms: Iterable[tuple[Monomial, int]], modulus: int = 0) -> Polynomial:
    p: Polynomial = {}
    for monomial, c in terms:
        p[monomial] = p.get(monomial, 0) + c
    if modulus:
        return {monomial: c % modulus for monomial, c in p.items() if c % modulus}
    return {monomial: c for monomial, c in p.items() if c}


def scaled(p: Polynomial, factor: int) -> Polynomial:
    return {monomial: c * factor for monomial, c in p.items()} if factor else {}


def add(p: Polynomial, q: Polynomial, factor: int = 1) -> Polynomial:
    """p + factor·q."""
    result = dict(p)
    for monomial, c in q.items():
        if total := result.get(monomial, 0) + factor * c:
            result[monomial] = total
        else:
            result.pop(monomial, None)
    return result


def multiply(p: Polynomial, q: Polynomial, bits: Container[int]) -> Polynomial:
    """p·q, where the square of a variable in `bits` is the variable itself."""

    def merge(m: Monomial, n: Monomial) -> Monomial:
        return tuple(sorted(m + tuple(v for v in n if v not in m or v not in bits), reverse=True))

    return collect((merge(m, n), c * d) for m, c in p.items() for n, d in q.items())


def substitute(
    p: Polynomial, v: int, value: Polynomial, bits: Container[int]
) -> Iterator[tuple[Monomial, int]]:
    """The terms of p, with `value` in place of v."""
    for monomial, c in p.items():
        term = {tuple(u for u in monomial if u != v): c}
        for _ in range(monomial.count(v)):
            term = scaled(value, c) if len(monomial) == 1 else multiply(term, value, bits)
        yield from term.items()


class Worklist:
    """A polynomial that is taken apart from its newest variable back to its oldest."""

    def __init__(self, modulus: int = 0) -> None:
        self._modulus = modulus
        self.groups: dict[int, Polynomial] = {}  # Terms are grouped by their newest variable, or 0.
        self._heap: list[int] = []

    def add(self, terms: Iterable[tuple[Monomial, int]]) -> None:
        for monomial, c in terms:
            v = monomial[0] if monomial else 0
            if v not in self.groups:
                self.groups[v] = {}
                heappush(self._heap, -v)
            group = self.groups[v]
            c += group.pop(monomial, 0)
            if c := c % self._modulus if self._modulus else c:
                group[monomial] = c

    def newest(self) -> int:
        """The newest variable that is left, or 0 if there is none above 0."""
        while self._heap and not self.groups[-self._heap[0]]:
            del self.groups[-heappop(self._heap)]
        return max(-self._heap[0], 0) if self._heap else 0

    def take(self, v: int) -> Polynomial:
        """Remove the terms whose newest variable is v."""
        group, self.groups[v] = self.groups[v], {}
        return group

    def coefficient(self, monomial: Monomial) -> int:
        return self.groups.get(monomial[0], {}).get(monomial, 0)

    def terms(self) -> Polynomial:
        return {monomial: c for group in self.groups.values() for monomial, c in group.items()}
