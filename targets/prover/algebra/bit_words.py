"""Words that are known bit by bit, for code that copies, masks, compares and hashes.

A word is a sum of bits with integer coefficients. It becomes a vector of bits again, through
adders, only when it is cut or used in logic. So a complement or a shift costs no gate.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import and_, or_, xor
from typing import cast

from ..verdicts import UndecidedError
from .logic import Logic, Vector, constant, padded, trimmed, value_of
from .words import Bitwise, Unknown, Word, bitwise

_Terms = dict[int, int]  # This has a coefficient for each bit that is not negated, and for 1.
_MOST_PRODUCTS = 256
_LEAST_MASK = 8  # A word of so many copies of one bit is taken for a mask.


def word_of(logic: Logic, bits: Sequence[int]) -> Word:
    value = value_of(bits)
    return BitWord(logic, bits=trimmed(bits)) if value is None else value


def bits_of(x: Word, width: int = 0) -> Vector:
    """The bits of a word that is not negative, padded to this width."""
    return padded(constant(x) if isinstance(x, int) else cast(BitWord, x).vector(), width)


def _terms_of(x: Word) -> _Terms:
    return {1: x} if isinstance(x, int) else cast(BitWord, x).terms()


class BitWord(Unknown):
    __slots__ = ("_bits", "_logic", "_terms")

    def __init__(
        self, logic: Logic, bits: Vector | None = None, terms: _Terms | None = None
    ) -> None:
        """Either its bits or its terms are given, and the other form is made when it is needed."""
        self._logic, self._bits, self._terms = logic, bits, terms

    def terms(self) -> _Terms:
        if self._terms is None:
            self._terms = terms = defaultdict[int, int](int)
            for i, bit in enumerate(self._bits or ()):
                if bit & 1:  # A negated bit is 1 minus the bit.
                    terms[1] += 1 << i
                if bit > 1:
                    terms[bit & ~1] += (-1 if bit & 1 else 1) << i
        return self._terms

    def _sum(self, terms: _Terms) -> Word:
        terms = {bit: c for bit, c in terms.items() if c}
        return BitWord(self._logic, terms=terms) if terms.keys() - {1} else terms.get(1, 0)

    def _added_up(self, k: int) -> tuple[Vector, int]:
        """A vector and a number, such that the word is the vector plus 2^k times the number."""
        logic, columns, offset = self._logic, defaultdict[int, list[int]](list), 0
        summands = []
        for bit, c in sorted(self.terms().items()):
            if bit == 1 or c < 0:
                offset += c
            if bit != 1:
                summands.append((bit ^ (c < 0), abs(c)))
        for bit, c in [(1, offset % 2**k), *summands]:
            while c:
                columns[(c & -c).bit_length() - 1].append(bit)
                c &= c - 1
        bits: list[int] = []
        while columns:
            column = columns.pop(len(bits), [0])
            while len(column) > 1:
                a, b, c = column.pop(), column.pop(), column.pop() if column else 0
                half = logic.differ(a, b)
                column.append(logic.differ(half, c))
                if carry := logic.either(logic.both(a, b), logic.both(half, c)):
                    columns[len(bits) + 1].append(carry)
            bits += column
        return tuple(bits), offset >> k

    def _width(self) -> int:
        """The word's magnitude is below 2 to this power."""
        return sum(map(abs, self.terms().values())).bit_length()

    def vector(self) -> Vector:
        if self._bits is None:
            self._bits = trimmed(self._added_up(width := self._width())[0][:width])
        return self._bits

    def __add__(self, other: Word) -> Word:
        if other == 0:
            return self
        terms = dict(self.terms())
        for bit, c in _terms_of(other).items():
            terms[bit] = terms.get(bit, 0) + c
        return self._sum(terms)

    def __mul__(self, other: Word) -> Word:
        if other == 1:
            return self
        x, y, terms = self.terms(), _terms_of(other), defaultdict[int, int](int)
        if len(y) > 1 and len(x) * len(y) > _MOST_PRODUCTS:
            raise UndecidedError("it multiplies two unknown words outside any proved routine")
        for a, c in x.items():
            for b, d in y.items():
                terms[self._logic.both(a, b)] += c * d
        return self._sum(terms)

    def split(self, k: int) -> tuple[Word, Word]:
        if k == 0:
            return self, 0
        if self._bits is not None and len(self._bits) <= k:
            return 0, self
        bits, above = self._added_up(k) if self._bits is None else (self._bits, 0)
        return word_of(self._logic, bits[k:]) + above, word_of(self._logic, bits[:k])

    def select(self, if_zero: Word, if_one: Word) -> Word:
        difference = bitwise(xor, if_zero, if_one)
        mask = word_of(self._logic, self.vector()[:1] * max(len(bits_of(difference)), _LEAST_MASK))
        return bitwise(xor, if_zero, bitwise(and_, difference, mask))

    def bitwise(self, operator: Bitwise, other: Word) -> Word:
        logic, x, y = self._logic, self.vector(), bits_of(other)
        if operator is and_:
            x, y = self._marked(x), self._marked(y)
        gate = {and_: logic.both, or_: logic.either, xor: logic.differ}[operator]
        width = max(len(x), len(y))
        return word_of(logic, tuple(map(gate, padded(x, width), padded(y, width))))

    def _marked(self, bits: Vector) -> Vector:
        is_mask = len(bits) >= _LEAST_MASK and bits[0] > 1 and bits.count(bits[0]) == len(bits)
        return (self._logic.as_mask(bits[0]),) * len(bits) if is_mask else bits

    def is_zero(self) -> Word:
        """A word of either sign is zero if its lowest bits are, as many as its magnitude has."""
        return word_of(self._logic, [self._logic.any(bits_of(self.split(self._width())[1])) ^ 1])

    def opaque(self, function: Callable[..., int], width: int, *operands: Word) -> Word:
        return word_of(self._logic, self._logic.inputs(width))
