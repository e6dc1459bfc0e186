"""Words for code whose limbs have spare bits, and whose sums may wrap on the way to a result.

`circuit` gives every wrap a variable, which a proof must then explain. Here a word is known in two
ways: exactly, and modulo 2^32 by the form that it would have if nothing had wrapped. Where
intervals show that this second form fits a word, it is the word. Nothing else is ever deduced.

A form is linear, with rational coefficients, in atoms that each have an interval. An atom is an
input, the product of two forms, the fractional part of a form, or the sign of a form.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor
from operator import and_, xor
from typing import TypeAlias

from pymukummer.params import Q

from ..algebra.expressions import Expression, Expressions
from ..algebra.polynomials import Polynomial
from ..algebra.words import Bitwise, Unknown, Word, bits
from ..isa import World

Form: TypeAlias = dict[int, Fraction]  # Each atom has a coefficient. The atom 0 is the number 1.
_Key: TypeAlias = frozenset[tuple[int, Fraction]]
_Span: TypeAlias = tuple[Fraction, Fraction]

_WIDTH = 32
_ONES = (1 << _WIDTH) - 1


def _sum(x: Form, y: Form, factor: Fraction | int = 1) -> Form:
    """x + factor·y."""
    total = x | {atom: x.get(atom, 0) + factor * c for atom, c in y.items()}
    return {atom: c for atom, c in total.items() if c}


def _constant(n: int) -> Form:
    return {0: Fraction(n)} if n else {}


def _least_residue(n: int) -> int:
    return n - ((n + (1 << _WIDTH - 1)) >> _WIDTH << _WIDTH)


def _trailing_zeros(n: int) -> int:
    return (n & -n).bit_length() - 1


def _in_field(c: Fraction) -> int:
    return c.numerator * pow(c.denominator, -1, Q) % Q


class Residues(World):
    """The atoms of one run, and what its words are in the field."""

    def __init__(self) -> None:
        self.field = Expressions(Q)
        self._spans: list[_Span] = [(Fraction(1), Fraction(1))]
        self._integers: set[int] = set()  # These atoms are known to be whole numbers.
        self._known: dict[object, int] = {}  # This finds a derived atom by its definition.
        self._factors: dict[int, tuple[_Key, _Key]] = {}  # Each product has two factors.

    def unknown(self, width: int) -> "Residue":
        return self.number(0, 2**width - 1)

    def decide(self, x: Unknown) -> None:
        """A word whose interval has one value is already a number, and no other is decided."""

    def number(self, least: int, most: int) -> "Residue":
        """Any whole number in this interval."""
        form = self._atom(object(), (Fraction(least), Fraction(most)), is_whole=True)
        return Residue(self, form, least, most, form)

    def exact(self, form: Form, low: int, high: int, zeros: int = 0) -> Word:
        """A whole number that is also known to lie in this interval."""
        least, most = self.span(form)
        low, high = max(low, ceil(least)), min(high, floor(most))
        return low if low == high else Residue(self, form, low, high, form, zeros=zeros)

    def span(self, form: Form) -> _Span:
        ends = [sorted(c * end for end in self._spans[atom]) for atom, c in form.items()]
        return Fraction(sum(low for low, _ in ends)), Fraction(sum(high for _, high in ends))

    def _atom(self, definition: object, span: _Span, *, is_whole: bool = False) -> Form:
        atom = self._known.setdefault(definition, len(self._spans))
        if atom == len(self._spans):
            self._spans.append(span)
        if is_whole:
            self._integers.add(atom)
        return {atom: Fraction(1)}

    def product(self, x: Form, y: Form) -> Form:
        """Factors that differ only in scale, as a limb and its shifted copy do, share one atom."""
        if not x or not y:
            return {}
        factors = [_sum({}, form, 1 / form[max(form)]) for form in (x, y)]
        ends = [a * b for a in self.span(factors[0]) for b in self.span(factors[1])]
        first, second = (frozenset(form.items()) for form in factors)
        form = self._atom(frozenset([first, second]), (min(ends), max(ends)))
        self._factors[max(form)] = first, second
        return _sum({}, form, x[max(x)] * y[max(y)])

    def remainder(self, form: Form, k: int) -> Form:
        """The remainder of a whole number modulo 2^k."""
        form = {a: c for a, c in form.items() if a not in self._integers or c % 2**k}
        low, high = self.span(form)
        least, most = ceil(low) >> k, floor(high) >> k
        if least == most:
            return _sum(form, _constant(least << k), -1)
        if (least, most) == (-1, 0):
            definition = "is negative", frozenset(_sum({}, form, 1 / abs(form[max(form)])).items())
            sign = self._atom(definition, (Fraction(0), Fraction(1)), is_whole=True)
            return _sum(form, sign, 2**k)
        definition = "fraction", frozenset(_sum({}, form, Fraction(1, 2**k)).items())
        return _sum({}, self._atom(definition, (Fraction(0), 1 - Fraction(1, 2**k))), 2**k)

    def in_field(self, x: Word) -> Expression:
        form = x.form if isinstance(x, Residue) else _constant(int(x))  # type: ignore[arg-type]
        return self._expression({atom: _in_field(c) for atom, c in form.items()})

    def _expression(self, terms: dict[int, int]) -> Expression:
        """Products of limbs are gathered into products of elements. Whatever is gathered is also
        subtracted, so a poor guess can only make a proof fail."""
        linear: Polynomial = {
            (atom,) if atom else (): c for atom, c in terms.items() if atom not in self._factors
        }
        parts = [(1, self.field.of(linear))]
        products = {frozenset(self._factors[a]): c for a, c in terms.items() if a in self._factors}
        while products := {pair: c % Q for pair, c in products.items() if c % Q}:
            x, y = _largest_product(products)
            for f, c in x.items():
                for g, d in y.items():
                    products[frozenset([f, g])] = products.get(frozenset([f, g]), 0) - c * d
            parts.append((1, self.field.multiply(self._element(x), self._element(y))))
        return self.field.combine(*parts)

    def _element(self, factors: dict[_Key, int]) -> Expression:
        terms: dict[int, int] = {}
        for factor, weight in factors.items():
            for atom, c in factor:
                terms[atom] = (terms.get(atom, 0) + weight * _in_field(c)) % Q
        return self._expression(terms)


def _largest_product(
    products: dict[frozenset[_Key], int],
) -> tuple[dict[_Key, int], dict[_Key, int]]:
    """Two sums of factors whose product has every term of one factor, or of two, in `products`."""

    def partners(f: _Key) -> dict[_Key, int]:
        return {min(pair - {f}, default=f): c for pair, c in products.items() if f in pair}

    pivot = min(products, key=len)  # This is a square, if there is one.
    first, second = (*pivot, *pivot)[:2]
    inverse = pow(products[pivot], -1, Q)
    if first == second:
        half = pow(2, -1, Q)
        x = {f: c if f == first else c * half % Q for f, c in partners(first).items()}
        return x, {f: c * inverse % Q for f, c in x.items()}
    return partners(second), {f: c * inverse % Q for f, c in partners(first).items()}


@dataclass(frozen=True, eq=False, slots=True)
class Residue(Unknown):
    world: Residues
    form: Form
    low: int
    high: int
    unwrapped: Form  # This whole number is congruent to the word modulo 2^agreed.
    agreed: int = _WIDTH
    zeros: int = 0  # So many of the word's lowest bits are zero.
    xored: tuple[Word, ...] = ()  # The word is the exclusive or of these two.

    def _congruent(self, k: int = _WIDTH) -> Form:
        return self.unwrapped if self.agreed >= k else self.form

    def __add__(self, other: Word) -> Word:
        if isinstance(other, int):
            if not other:
                return self
            congruent, zeros = _constant(_least_residue(other)), _trailing_zeros(other)
            other = Residue(self.world, _constant(other), other, other, congruent, zeros=zeros)
        assert isinstance(other, Residue)
        form, zeros = _sum(self.form, other.form), min(self.zeros, other.zeros)
        total = self.world.exact(form, self.low + other.low, self.high + other.high, zeros)
        return _with(total, _sum(self._congruent(), other._congruent()))

    def __mul__(self, other: Word) -> Word:
        if isinstance(other, int):
            if other in (0, 1):
                return self if other else 0
            zeros, (low, high) = (
                _trailing_zeros(other),
                sorted((self.low * other, self.high * other)),
            )
            unwrapped = _sum({}, self._congruent(_WIDTH - zeros), _least_residue(other))
            form = _sum({}, self.form, other)
            return Residue(self.world, form, low, high, unwrapped, zeros=self.zeros + zeros)
        assert isinstance(other, Residue)
        world = self.world
        ends = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        product = world.exact(world.product(self.form, other.form), min(ends), max(ends))
        return _with(product, world.product(self._congruent(), other._congruent()))

    def split(self, k: int) -> tuple[Word, Word]:
        least, most = self.low >> k, self.high >> k
        if least == most:
            return least, self - (least << k)
        if k == 0:
            return self, 0
        congruent = self._congruent(k)
        low = {} if self.zeros >= k else self.world.remainder(congruent, k)
        high = _sum({}, _sum(self.form, low, -1), Fraction(1, 2**k))
        return (
            self.world.exact(high, least, most, max(self.zeros - k, 0)),
            _with(self.world.exact(low, 0, 2**k - 1, min(self.zeros, k)), congruent, k),
        )

    def bitwise(self, operator: Bitwise, other: Word) -> Word:
        if isinstance(other, int):
            if not other:
                return 0 if operator is and_ else self
            start = _trailing_zeros(other)
            count = other.bit_length() - start
            if operator is and_ and other == 2**count - 1 << start:
                return bits(self, start, count) * (1 << start)
            if operator is xor and other == _ONES and self.high <= _ONES:
                return _ONES - self
        elif isinstance(other, Residue):
            for x, y in ((self, other), (other, self)):
                if x.high < 2**y.zeros:  # They share no bit.
                    return 0 if operator is and_ else x + y
                for n, operand in enumerate(y.xored):
                    if operator is xor and isinstance(operand, Residue) and operand.form == x.form:
                        return y.xored[1 - n]
        result = self.world.unknown(_WIDTH)
        return replace(result, xored=(self, other)) if operator is xor else result

    def select(self, if_zero: Word, if_one: Word) -> Word:
        return if_zero + self * (if_one - if_zero)

    def is_zero(self) -> Word:
        return self.world.unknown(1)

    def opaque(self, function: Callable[..., int], width: int, *operands: Word) -> Word:
        return self.world.unknown(width)


def _with(x: Word, unwrapped: Form, agreed: int = _WIDTH) -> Word:
    if isinstance(x, Residue):
        return replace(x, unwrapped=unwrapped, agreed=min(agreed, _WIDTH))
    return x
