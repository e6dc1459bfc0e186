"""A run of machine code, as equations between bounded integers.

A word is a linear form in the circuit's variables, with an interval. Adding words makes no
variable. Cutting one in two does, and so does multiplying two. The rest of this file avoids new
variables where it can, since each is something that a proof may have to explain.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations
from math import gcd
from operator import and_, xor
from typing import cast

from .polynomials import Key, Monomial, Polynomial, add, key, multiply, scaled, variables
from .words import Bitwise, Unknown, Word, bits, bitwise, select, split

_WRAPS_UNDONE = 6


class Kind(Enum):
    INPUT = auto()
    SUM = auto()  # The variable equals its polynomial.
    HIGH = auto()  # The polynomial is 2^shift·HIGH + LOW.
    LOW = auto()  # This is always the variable after its HIGH.
    OPAQUE = auto()  # This is a function of its operands, of which a proof knows only the interval.


@dataclass(frozen=True, slots=True)
class Definition:
    kind: Kind
    place: int  # The instruction at this address made the variable.
    polynomial: Polynomial
    shift: int = 0
    function: Callable[..., int] | None = None
    operands: tuple[Word, ...] = ()


class Circuit:
    # A variable is forgotten once so many others have been made since its last use. Otherwise two
    # multiplications by one element would share their first steps, and could not be told apart.
    RECENT = 500

    def __init__(self) -> None:
        self.place = 0
        # These lists are indexed by variable, from 1, so that a sign can mark a variable.
        self.definitions = [Definition(Kind.INPUT, 0, {})]
        self.low, self.high = [0], [0]
        self.bits: set[int] = set()  # These variables are 0 or 1. Each is listed with both signs.
        # For two bits that never have some pair of values, their product as a linear form.
        self.bit_products: dict[Monomial, Polynomial] = {}
        self._last_use: dict[int, int] = {}
        self._sums: dict[Key, int] = {}
        self._signs: dict[Key, int] = {}
        self._cuts: dict[Key, int] = {}  # For each form that has been cut, its HIGH variable.
        self._cut_terms: dict[tuple[Key, int], int] = {}  # This is the same, but for constants.
        self._choices: dict[Key, tuple[Word, Word, Word]] = {}

    def input(self, most: int, least: int = 0) -> Word:
        return self.word({(self._new(Definition(Kind.INPUT, self.place, {}), least, most),): 1})

    def _new(self, definition: Definition, low: int, high: int) -> int:
        v = len(self.definitions)
        self.definitions.append(definition)
        self.low.append(low)
        self.high.append(high)
        if (low, high) == (0, 1):
            self.bits |= {v, -v}
        return v

    def span(self, monomial: Monomial) -> tuple[int, int]:
        low = high = 1
        for v in monomial:
            ends = [a * b for a in (low, high) for b in (self.low[v], self.high[v])]
            low, high = min(ends), max(ends)
        return low, high

    def is_linear(self, v: int) -> bool:
        """Whether a sum is linear once its bits are given."""
        return all(sum(u not in self.bits for u in m) < 2 for m in self.definitions[v].polynomial)

    def derived(self, p: Polynomial) -> list[int]:
        """The variables of p that are not inputs, in program order."""
        return sorted(v for v in variables(p) if self.definitions[v].kind is not Kind.INPUT)

    def with_bit_products(
        self, terms: Iterable[tuple[Monomial, int]]
    ) -> Iterator[tuple[Monomial, int]]:
        """The same terms, with each known product of two bits replaced."""
        for m, c in terms:
            pairs = combinations(m, 2) if self.bit_products else ()
            if pair := next((pair for pair in pairs if pair in self.bit_products), None):
                rest = {tuple(v for v in m if v not in pair): c}
                yield from self.with_bit_products(
                    multiply(rest, self.bit_products[pair], self.bits).items()
                )
            else:
                yield m, c

    def cone(self, start: Iterable[int]) -> list[int]:
        """These variables and all that they are computed from, in program order."""
        waiting = list(found := set(start))
        while waiting:
            definition = self.definitions[waiting.pop()]
            forms = definition.polynomial, *map(form_of, definition.operands)
            waiting += (sources := set().union(*map(variables, forms))) - found
            found |= sources
        return sorted(found)

    def with_one_bit(self, monomial: Monomial) -> Monomial:
        """A product of bits as a bit of its own, and any other monomial as it is."""
        is_product = len(monomial) > 1 and self.bits.issuperset(monomial)
        return (self.sum({monomial: 1}, 0, 1),) if is_product else monomial

    def word(self, form: Polynomial, *known: tuple[int, int]) -> Word:
        """A linear form, which is also known to lie in these intervals."""
        low = high = 0
        for monomial, c in form.items():
            least, most = (self.low[monomial[0]], self.high[monomial[0]]) if monomial else (1, 1)
            low += c * (least if c > 0 else most)
            high += c * (most if c > 0 else least)
        for least, most in known:
            low, high = max(low, least), min(high, most)
        return low if low == high else Linear(self, form, low, high)

    def narrowed(self, x: Word, low: int, high: int) -> Word:
        return self.word(form_of(x), span_of(x), (low, high))

    def sum(self, p: Polynomial, low: int, high: int) -> int:
        """A variable that equals p, which lies in this interval."""
        if not self._is_recent(self._sums.get(key(p))):
            self._sums[key(p)] = self._new(Definition(Kind.SUM, self.place, p), low, high)
        return self._sums[key(p)]

    def _divided(self, x: Word, factor: int) -> Word:
        """x divided by a factor of all its coefficients."""
        low, high = span_of(x)
        form = {m: c // factor for m, c in form_of(x).items()}
        return self.word(form, (-(-low // factor), high // factor))

    def _variable(self, x: "Linear") -> int:
        (monomial, c), *others = x.form.items()
        return self.sum(x.form, x.low, x.high) if others or c != 1 else monomial[0]

    def _as_two_values(self, x: "Linear") -> tuple[Word, int, int] | None:
        """If x has just two values, as a mask has: a bit, and x for either value of it."""
        step, constant = gcd(*(c for m, c in x.form.items() if m)), x.form.get((), 0)
        least, most = -((constant - x.low) // step), (x.high - constant) // step
        if most != least + 1:
            return None
        steps = {m: c // step for m, c in x.form.items() if m}
        bit = self.word(add(steps, {(): -least}), (0, 1))
        return bit, constant + least * step, constant + most * step

    # --- Products and choices ---

    def multiply(self, x: "Linear", y: "Linear") -> Word:
        for mask, other in ((x, y), (y, x)):
            if two := self._as_two_values(mask):
                return select(two[0], other * two[1], other * two[2])
        for a, b in ((x, y), (y, x)):
            if (factor := gcd(*a.form.values())) > 1:
                return self._divided(a, factor) * b * factor
        ends = [a * b for a in span_of(x) for b in span_of(y)]
        p = multiply({(self._variable(x),): 1}, {(self._variable(y),): 1}, self.bits)
        return self.word({(self.sum(p, min(ends), max(ends)),): 1})

    def select(self, bit: "Linear", if_zero: Word, if_one: Word) -> Word:
        """if_zero + b·(if_one - if_zero). Since b² = b, signs that undo each other cancel."""
        if [c for m, c in bit.form.items() if m] == [-1]:
            return select(1 - bit, if_one, if_zero)
        b = self._variable(bit)
        if_zero, if_one = self._given(bit, 0, if_zero), self._given(bit, 1, if_one)
        low, high = min(span_of(if_zero) + span_of(if_one)), max(span_of(if_zero) + span_of(if_one))
        p = form_of(if_zero)
        for monomial, c in multiply({(b,): 1}, form_of(if_one - if_zero), self.bits).items():
            p = add(p, {self.with_one_bit(monomial): c})
        if any(len(monomial) > 1 for monomial in p):
            step = gcd(*p.values())
            v = self.sum({m: c // step for m, c in p.items()}, -(-low // step), high // step)
            p = {(v,): step}
        self._choices[key(p)] = bit, if_zero, if_one
        return self.word(p, (low, high))

    def _given(self, bit: "Linear", value: int, x: Word) -> Word:
        """x, for this value of the bit, if x was chosen by the same bit."""
        choice = self._choices.get(key(form_of(x)))
        return choice[1 + value] if choice and form_of(choice[0]) == bit.form else x

    # --- Logic ---

    def opaque(self, function: Callable[..., int], most: int, *operands: Word) -> Word:
        definition = Definition(Kind.OPAQUE, self.place, {}, 0, function, operands)
        return self.word({(self._new(definition, 0, most),): 1})

    def bitwise(self, operator: Bitwise, x: "Linear", y: Word) -> Word:
        most = (1 << max(x.high, span_of(y)[1]).bit_length()) - 1
        if x.form == form_of(y):
            return 0 if operator is xor else x
        for a, b in ((x, y), (y, x)):
            if span_of(a)[1] < _lowest_bit(gcd(*form_of(b).values())):  # They share no bit.
                return 0 if operator is and_ else a + b
        for a, b in ((y, x), (x, y)):
            if operator is xor and (other := self._undone_xor(a, b)) is not None:
                return other
            if isinstance(a, Linear) and (two := self._as_two_values(a)):
                return select(two[0], bitwise(operator, b, two[1]), bitwise(operator, b, two[2]))
        if isinstance(y, int):
            both = _masked(x, y)
            either = x + y - both * (2 if operator is xor else 1)
            return both if operator is and_ else self.narrowed(either, 0, most)
        for a, b in ((y, x), (x, y)):
            choice = self._choices.get(key(form_of(a)))
            if choice and all(span_of(arm)[0] >= 0 for arm in choice[1:]):
                return select(choice[0], *(bitwise(operator, b, arm) for arm in choice[1:]))
        return self.opaque(operator, most, x, y)

    def _undone_xor(self, x: Word, y: Word) -> Word | None:
        """z, if x is y ^ z."""
        if isinstance(x, Linear) and list(x.form.values()) == [1]:
            definition = self.definitions[max(x.form)[0]]
            if definition.function is xor:
                a, b = definition.operands
                return b if form_of(a) == form_of(y) else a if form_of(b) == form_of(y) else None
        return None

    # --- Cutting in two ---

    def split(self, x: "Linear", k: int) -> tuple[Word, Word]:
        least, most = x.low >> k, x.high >> k
        if least == most:
            return least, x - (least << k)
        if k == 0:
            return x, 0
        for rule in (
            self._split_two_values,
            self._split_complement,
            self._split_multiples_off,
            self._split_concatenation,
            self._split_unwrapped,
            self._split_sign,
            self._split_again,
        ):
            if parts := rule(x, k):
                break
        else:
            parts = self.split_afresh(x, k)
        high, low = self.narrowed(parts[0], least, most), self.narrowed(parts[1], 0, 2**k - 1)
        return high, self.simplified(low)

    def simplified(self, x: Word) -> Word:
        """The same value. A proof may know a simpler form of it."""
        return x

    def _split_two_values(self, x: "Linear", k: int) -> tuple[Word, Word] | None:
        if not (two := self._as_two_values(x)):
            return None
        (high0, low0), (high1, low1) = split(two[1], k), split(two[2], k)
        return select(two[0], high0, high1), select(two[0], low0, low1)

    def _split_complement(self, x: "Linear", k: int) -> tuple[Word, Word] | None:
        """The complement of a word that has been cut already has the complements of its parts."""
        ones, terms = (1 << x.high.bit_length()) - 1, {m: c for m, c in x.form.items() if m}
        if ones < 2**k or (key(terms), k) in self._cut_terms:
            return None
        if not self._is_recent(self._cut_terms.get((key(scaled(terms, -1)), k))):
            return None
        high, low = split(ones - x, k)
        return (ones >> k) - high, (1 << k) - 1 - low

    def _split_multiples_off(self, x: "Linear", k: int) -> tuple[Word, Word] | None:
        """Multiples of 2^k go straight to the high part. So a mask 255·b becomes -b."""
        multiples = {
            m: n
            for m, c in x.form.items()
            if not m or m[0] in self.bits or (c + 1) % 2**k <= 2
            if (n := (c + 2 ** (k - 1) - (c > 0)) >> k)
        }
        if not multiples:
            return None
        above = self.word(multiples)
        high, low = split(x - above * 2**k, k)
        return high + above, low

    def _split_concatenation(self, x: "Linear", k: int) -> tuple[Word, Word] | None:
        """If x is 2^j·above + below, with below < 2^j, then only `above` needs cutting."""
        for unit in sorted({_lowest_bit(c) for m, c in x.form.items() if m}, reverse=True):
            if 1 < unit < 2**k:
                below = self.word({m: c if m else c % unit for m, c in x.form.items() if c % unit})
                least, most = (end // unit for end in span_of(below))
                if least == most:
                    below -= least * unit
                    above = self.narrowed(
                        self._divided(x - below, unit), x.low // unit, x.high // unit
                    )
                    high, low = split(above, k + 1 - unit.bit_length())
                    return high, low * unit + below
        return None

    def _split_unwrapped(self, x: "Linear", k: int) -> tuple[Word, Word] | None:
        """Put back what earlier words lost when they wrapped, in case their terms then cancel."""
        form, lost, has_cancelled = x.form, Polynomial(), False
        for _ in range(_WRAPS_UNDONE):
            lows = [m for m in form if m and self._is_low_part(m[0], k)]
            if not lows:
                break
            (v,), c = max(lows), form[max(lows)]
            whole, lost[(v - 1,)] = self.definitions[v].polynomial, c
            has_cancelled |= any(m and m in form for m in whole)
            form = add(add(form, {(v,): -c}), whole, c)
            if has_cancelled:
                least, most = span_of(unwrapped := self.word(form))
                if most - least < 2 ** (k - 1) or least >> k == most >> k:
                    high, low = split(unwrapped, k)
                    return high - self.word(lost), low
        return None

    def _is_low_part(self, v: int, k: int) -> bool:
        return self.definitions[v].kind is Kind.LOW and self.definitions[v].shift == k

    def _split_sign(self, x: "Linear", k: int) -> tuple[Word, Word] | None:
        """Where a narrow x passes a multiple of 2^k, the cut only compares. That is one variable
        for each comparison, whatever k is, and none for the low part."""
        least = x.low >> k
        if x.high - x.low > max(2**k // 4, 2) or x.high >> k != least + 1:
            return None
        comparison = key(add(x.form, {(): -(least + 1 << k)}))
        if not self._is_recent(self._signs.get(comparison)):
            high, low = self.split_afresh(x, k)
            self._signs[comparison] = self._cuts[key(x.form)]
            if x.high - x.low > 2**k // 4:
                return high, low
        high = self.word({(self._signs[comparison],): 1}) + least
        return high, x - high * 2**k

    def _split_again(self, x: "Linear", k: int) -> tuple[Word, Word] | None:
        """Refine an earlier cut of the same value."""
        if not self._is_recent(self._cuts.get(key(x.form))):
            return None
        j, high, low = self._parts(x, self._cuts[key(x.form)])
        if j <= k:
            top, middle = split(high, k - j)
            return top, middle * 2**j + low
        middle, bottom = split(low, k)
        return high * 2 ** (j - k) + middle, bottom

    def split_afresh(self, x: "Linear", k: int) -> tuple[Word, Word]:
        """Cut x with two new variables, whatever simpler way there may be."""
        least = x.low >> k
        p = add(x.form, {(): -(least << k)})
        v = self._new(Definition(Kind.HIGH, self.place, p, k), 0, (x.high >> k) - least)
        self._new(Definition(Kind.LOW, self.place, p, k), 0, self._most_low_part(p, k))
        self._cuts[key(x.form)] = v
        self._cut_terms[key({m: c for m, c in p.items() if m}), k] = v
        return self._parts(x, v)[1:]

    def _is_recent(self, v: int | None) -> bool:
        """Whether v may be reused. If so, that counts as a use."""
        if v is None or len(self.definitions) - self._last_use.get(v, v) > self.RECENT:
            return False
        self._last_use[v] = len(self.definitions)
        return True

    def _parts(self, x: "Linear", v: int) -> tuple[int, Word, Word]:
        """Where the variables v and v + 1 cut x, and the two parts."""
        definition = self.definitions[v]
        offset = x.form.get((), 0) - definition.polynomial.get((), 0) >> definition.shift
        return definition.shift, self.word({(v,): 1}) + offset, self.word({(v + 1,): 1})

    def _most_low_part(self, p: Polynomial, k: int) -> int:
        """The square of a byte does not end in every value: try them all."""
        if list(p.values()) == [1] and (definition := self.definitions[max(p)[0]]).kind is Kind.SUM:
            match list(definition.polynomial.items()):
                case [((u, v), 1)] if u == v and self.high[v] - self.low[v] < 256:
                    return max(n * n % (1 << k) for n in range(self.low[v], self.high[v] + 1))
        return (1 << k) - 1


@dataclass(frozen=True, eq=False, slots=True)
class Linear(Unknown):
    circuit: Circuit
    form: Polynomial
    low: int
    high: int

    def __add__(self, other: Word) -> Word:
        low, high = span_of(other)
        if other == 0:
            return self
        return self.circuit.word(add(self.form, form_of(other)), (self.low + low, self.high + high))

    def __mul__(self, other: Word) -> Word:
        if not isinstance(other, int):
            return self.circuit.multiply(self, cast(Linear, other))
        if other in (0, 1):
            return self if other else 0
        low, high = sorted((self.low * other, self.high * other))
        return Linear(self.circuit, scaled(self.form, other), low, high)

    def split(self, k: int) -> tuple[Word, Word]:
        return self.circuit.split(self, k)

    def select(self, if_zero: Word, if_one: Word) -> Word:
        return self.circuit.select(self, if_zero, if_one)

    def bitwise(self, operator: Bitwise, other: Word) -> Word:
        return self.circuit.bitwise(operator, self, other)

    def is_zero(self) -> Word:
        width = max(-self.low, self.high).bit_length()
        signs = split(self, width)[0] + split(self * -1, width)[0]  # This is -1 unless it is 0.
        return self.circuit.narrowed(1 + signs, 0, 1)

    def opaque(self, function: Callable[..., int], width: int, *operands: Word) -> Word:
        return self.circuit.opaque(function, 2**width - 1, *operands)


def form_of(x: Word) -> Polynomial:
    return x.form if isinstance(x, Linear) else {(): cast(int, x)} if x else {}


def span_of(x: Word) -> tuple[int, int]:
    return (x.low, x.high) if isinstance(x, Linear) else (cast(int, x), cast(int, x))


def _lowest_bit(n: int) -> int:
    return n & -n


def _masked(x: Word, mask: int) -> Word:
    """x & mask, a run of ones at a time."""
    result: Word = 0
    while mask:
        start = _lowest_bit(mask).bit_length() - 1
        stop = _lowest_bit(mask + (1 << start)).bit_length() - 1
        result += bits(x, start, stop - start) * 2**start
        mask = mask >> stop << stop
    return result
