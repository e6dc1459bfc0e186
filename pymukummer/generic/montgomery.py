"""A prime field word by word, as in Avanzi's §2.1 and §2.2. It also counts what is done on it.

With n words of b bits, w = n·b and an element x is kept as x·2^w mod p. A product stays wide, in
2n words, until REDC reduces it (lazy reduction). A sum of wide values is only brought below
p·2^w, by subtracting p from its upper half (incomplete reduction).
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import index
from typing import ClassVar, NoReturn, Self

from ..errors import InputError
from ._prime import checked_prime


@dataclass(frozen=True, eq=False)
class _Value:
    field: "MontgomeryField"
    raw: int  # the integer that the words hold
    halves: ClassVar[int]

    def __post_init__(self) -> None:
        bound = self.bound(self.field)
        if not 0 <= self.raw < bound:
            raise InputError(f"a {self._kind} value must be in [0, {bound:#x}), not {self.raw:#x}")

    @classmethod
    def bound(cls, field: "MontgomeryField") -> int:
        return field.p << field.width * (cls.halves - 1)

    @property
    def _kind(self) -> str:
        return type(self).__name__.lower()

    @property
    def words(self) -> list[int]:
        """The value's words, the lowest first."""
        bits = self.field.word_bits
        starts = range(0, self.halves * self.field.width, bits)
        return [self.raw >> start & (1 << bits) - 1 for start in starts]

    def __repr__(self) -> str:
        return f"<{self._kind} {self.raw:#x}>"

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula cannot branch on a value")

    def _sum(self, raw: int) -> Self:
        """A sum, corrected at most once by the bound, which is all that an addition may cost."""
        self.field.counts["a"] += self.field._WIDE_ADDITION if self.halves == 2 else 1
        bound = self.bound(self.field)
        if raw < 0:
            raw += bound
        elif raw >= bound:
            raw -= bound
        return type(self)(self.field, raw)

    def __add__(self, other: Self) -> Self:
        return self._sum(self.raw + self.field._checked(other, type(self), "this sum").raw)

    def __sub__(self, other: Self) -> Self:
        return self._sum(self.raw - self.field._checked(other, type(self), "this difference").raw)

    def __neg__(self) -> Self:
        return self._sum(-self.raw)

    def __rmul__(self, factor: int) -> Self:
        """A small positive multiple, by additions."""
        if index(factor) < 1:
            raise InputError(f"a multiple must be positive, not {factor}")
        result = self
        for bit in f"{factor:b}"[1:]:
            result = result + result + self if bit == "1" else result + result
        return result


class Wide(_Value):
    """A product or a sum of products, below p·2^w."""

    halves = 2


class Reduced(_Value):
    """An element in Montgomery's form, below p."""

    halves = 1

    def __mul__(self, other: "Reduced") -> Wide:
        self.field.counts["m"] += 1
        return self.field._product(self, self.field._checked(other, Reduced, "a product"))

    def __pow__(self, exponent: int) -> Wide:
        if exponent != 2:
            raise InputError("a formula may only square")
        self.field.counts["s"] += 1
        return self.field._product(self, self)


class MontgomeryField:
    """The integers modulo an odd prime p, in words of `word_bits` bits.

    `element` gives reduced values. Their products (`x * y`, `x**2`) are wide, and `reduce` makes
    a wide value reduced. Values of one kind add and subtract; mixing kinds is a TypeError.
    `counts` holds the inversions "I", products "m", squares "s", reductions "R" and additions "a"
    so far, where a wide addition counts as two.
    """

    _WIDE_ADDITION = 2

    def __init__(self, p: int, word_bits: int = 32) -> None:
        self.p = checked_prime(p)
        if not 1 <= index(word_bits) <= 64:
            raise InputError(f"a word has 1 to 64 bits, not {word_bits}")
        self.word_bits = word_bits
        self._size = -(-self.p.bit_length() // word_bits)
        self.width = self._size * word_bits
        self.counts: Counter[str] = Counter()
        self._base = 1 << word_bits
        self._p_words = Wide(self, self.p).words[: self._size]
        self._minus_inverse = -pow(self.p, -1, self._base) % self._base

    def element(self, value: int) -> Reduced:
        """The integer as a reduced value, in Montgomery's form."""
        return Reduced(self, (index(value) << self.width) % self.p)

    def value(self, x: Reduced) -> int:
        """The integer in [0, p) that x stands for."""
        return self._redc(Wide(self, self._checked(x, Reduced, "value").raw)).raw

    def reduce(self, x: Wide) -> Reduced:
        """Montgomery's REDC: x/2^w mod p."""
        self.counts["R"] += 1
        return self._redc(self._checked(x, Wide, "reduce"))

    def inv(self, x: Reduced) -> Reduced:
        """1/x, with 1/0 = 0: Kaliski's almost inverse, then one product to remove its 2^k."""
        self.counts["I"] += 1
        if not self._checked(x, Reduced, "inv").raw:
            return x
        u, v, r, s, k = self.p, x.raw, 0, 1, 0
        while v:  # u·s + v·r = p throughout, so r and s stay below 2p: w + 1 bits
            if u % 2 == 0:
                u, s = u >> 1, s << 1
            elif v % 2 == 0:
                v, r = v >> 1, r << 1
            elif u > v:
                u, r, s = u - v >> 1, r + s, s << 1
            else:
                v, s, r = v - u >> 1, r + s, r << 1
            k += 1
        almost = Reduced(self, (2 * self.p if r > self.p else self.p) - r)
        # An implementation reads this power of two from a table.
        correction = Reduced(self, pow(2, 3 * self.width - k, self.p))
        return self._redc(self._product(almost, correction))

    def _checked(self, x: object, kind: type[_Value], use: str) -> _Value:
        if not isinstance(x, kind):
            raise TypeError(f"{use} needs a {kind.__name__.lower()} value, not {x!r}")
        if x.field is not self:
            raise TypeError(f"{use} was given a value of another field")
        return x

    def _accumulate(self, total: list[int], start: int, factor: int, words: list[int]) -> None:
        """Add factor·words to `total` from word `start` up. No step exceeds two words."""
        carry = 0
        for i, word in enumerate(words, start):
            carry, total[i] = divmod(total[i] + factor * word + carry, self._base)
        i = start + len(words)
        while carry:
            carry, total[i] = divmod(total[i] + carry, self._base)
            i += 1

    def _joined(self, words: Sequence[int]) -> int:
        return sum(word << i * self.word_bits for i, word in enumerate(words))

    def _product(self, x: _Value, y: _Value) -> Wide:
        total, y_words = [0] * (2 * self._size), y.words
        for i, word in enumerate(x.words):
            self._accumulate(total, i, word, y_words)
        return Wide(self, self._joined(total))

    def _redc(self, x: _Value) -> Reduced:
        total = [*x.words, 0]
        for i in range(self._size):  # each multiple of p clears one word
            self._accumulate(total, i, total[i] * self._minus_inverse % self._base, self._p_words)
        upper = self._joined(total[self._size :])  # below 2p, because x is below p·2^w
        return Reduced(self, upper - self.p if upper >= self.p else upper)


class MontgomeryCurveField(MontgomeryField):
    """The same field with a curve's constants, so that formulas run on it."""

    def __init__(self, p: int, f: Sequence[int], word_bits: int = 32) -> None:
        super().__init__(p, word_bits)
        self.one = self.element(1)
        self.f = tuple(map(self.element, f))

    def is_nonzero(self, x: Reduced) -> int:
        return int(self._checked(x, Reduced, "a test for zero").raw != 0)
