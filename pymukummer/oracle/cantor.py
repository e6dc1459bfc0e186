"""Cantor's algorithm on Y² = f(X), for any genus and any odd prime: the oracle.

It is slow and complete, and shares no code with the formulas that it checks.
"""

from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from gmpy2 import invert

# Coefficients in [0, p), the constant one first, with no trailing zero.
Polynomial: TypeAlias = tuple[int, ...]


class Polynomials:
    """The ring F_p[X]."""

    def __init__(self, p: int) -> None:
        self.p = p

    def of(self, coefficients: Iterable[int]) -> Polynomial:
        reduced = [c % self.p for c in coefficients]
        while reduced and not reduced[-1]:
            reduced.pop()
        return tuple(reduced)

    def add(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return self.of(x + y for x, y in zip_longest(a, b, fillvalue=0))

    def sub(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return self.of(x - y for x, y in zip_longest(a, b, fillvalue=0))

    def mul(self, a: Polynomial, b: Polynomial) -> Polynomial:
        product = [0] * (len(a) + len(b))
        for i, x in enumerate(a):
            for j, y in enumerate(b):
                product[i + j] += x * y
        return self.of(product)

    def divmod(self, a: Polynomial, b: Polynomial) -> tuple[Polynomial, Polynomial]:
        scale = int(invert(b[-1], self.p))
        remainder = list(a)
        quotient = [0] * (len(a) - len(b) + 1)
        for shift in reversed(range(len(quotient))):
            quotient[shift] = remainder.pop() * scale % self.p
            for i, y in enumerate(b[:-1]):
                remainder[shift + i] -= quotient[shift] * y
        return self.of(quotient), self.of(remainder)

    def div(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return self.divmod(a, b)[0]

    def mod(self, a: Polynomial, b: Polynomial) -> Polynomial:
        return self.divmod(a, b)[1]

    def monic(self, a: Polynomial) -> Polynomial:
        return self.div(a, a[-1:])

    def xgcd(self, a: Polynomial, b: Polynomial) -> tuple[Polynomial, Polynomial, Polynomial]:
        """(d, s, t) with d = s·a + t·b a greatest common divisor, not always monic."""
        s: Polynomial = (1,)
        t: Polynomial = ()
        next_s, next_t = t, s
        while b:
            quotient, remainder = self.divmod(a, b)
            a, b = b, remainder
            s, next_s = next_s, self.sub(s, self.mul(quotient, next_s))
            t, next_t = next_t, self.sub(t, self.mul(quotient, next_t))
        return a, s, t


class Divisor(NamedTuple):
    """A point of the Jacobian in Mumford form: u is monic, deg v < deg u, and u divides v² - f."""

    u: Polynomial
    v: Polynomial

    @property
    def degree(self) -> int:
        return len(self.u) - 1


IDENTITY = Divisor((1,), ())


class Jacobian:
    """The group of Y² = f(X) modulo p, for a squarefree f of degree 2g + 1."""

    def __init__(self, p: int, f: Iterable[int]) -> None:
        self.ring = Polynomials(p)
        self.f = self.ring.of(f)
        self.genus = len(self.f) // 2 - 1

    def __contains__(self, D: Divisor) -> bool:
        R = self.ring
        is_reduced = D.u[-1:] == (1,) and len(D.v) <= D.degree <= self.genus
        return is_reduced and not R.mod(R.sub(R.mul(D.v, D.v), self.f), D.u)

    def negate(self, D: Divisor) -> Divisor:
        return Divisor(D.u, self.ring.sub((), D.v))

    def add(self, D1: Divisor, D2: Divisor) -> Divisor:
        R = self.ring
        (u1, v1), (u2, v2) = D1, D2
        d1, e1, e2 = R.xgcd(u1, u2)
        d, c1, c2 = R.xgcd(d1, R.add(v1, v2))
        u = R.div(R.mul(u1, u2), R.mul(d, d))
        crossed = R.add(R.mul(R.mul(e1, u1), v2), R.mul(R.mul(e2, u2), v1))
        v = R.add(R.mul(c1, crossed), R.mul(c2, R.add(R.mul(v1, v2), self.f)))
        v = R.mod(R.div(v, d), u)
        while len(u) - 1 > self.genus:
            u = R.div(R.sub(self.f, R.mul(v, v)), u)
            v = R.mod(R.sub((), v), u)
        return Divisor(R.monic(u), v)

    def multiply(self, m: int, D: Divisor) -> Divisor:
        if m < 0:
            m, D = -m, self.negate(D)
        result = IDENTITY
        for bit in f"{m:b}":
            result = self.add(result, result)
            if bit == "1":
                result = self.add(result, D)
        return result
