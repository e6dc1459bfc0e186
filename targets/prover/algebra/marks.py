"""Values of which a run keeps only the origin: a secret, a public input, or a buffer's address.

A run on these stands for every input at once, and for every alignment of the buffers at once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from operator import add, mul

from .words import Bitwise, Unknown, Word

ALIGNMENT = 8  # A buffer is tried at each address modulo this.


@dataclass(frozen=True, eq=False, slots=True)
class Mark(Unknown):
    """Whatever is computed from a secret is a secret.

    A mark with a width stands for what one register held on entry. It stays itself while it is
    only moved, so a run can tell that the register was restored.
    """

    is_secret: bool
    width: int | None = None

    def _with(self, *others: Word) -> "Mark":
        is_secret = self.is_secret
        for other in others:
            if isinstance(other, Mark):
                is_secret |= other.is_secret
            elif isinstance(other, Varied):
                other.observed.add(other)
        return SECRET if is_secret else PUBLIC

    def __add__(self, other: Word) -> Word:
        return self if other == 0 else self._with(other)

    def __mul__(self, other: Word) -> Word:
        return 0 if other == 0 else self if other == 1 else self._with(other)

    def split(self, k: int) -> tuple[Word, Word]:
        if k == 0:
            return self, 0
        return (0, self) if self.width and k >= self.width else (self._with(), self._with())

    def select(self, if_zero: Word, if_one: Word) -> Word:
        return self._with(if_zero, if_one)

    def bitwise(self, operator: Bitwise, other: Word) -> Word:
        return 0 if other == 0 and operator(1, 0) == 0 else self._with(other)

    def is_zero(self) -> Word:
        return self._with()

    def opaque(self, function: Callable[..., int], width: int, *operands: Word) -> Word:
        return self._with(*operands)


SECRET, PUBLIC = Mark(is_secret=True), Mark(is_secret=False)


@dataclass(frozen=True, slots=True)
class Varied(Unknown):
    """A number that depends only on the offsets of some buffers, as a table of its values."""

    buffers: tuple[int, ...]  # These are their numbers, in order.
    values: tuple[int, ...]  # There is one for each combination of their offsets.
    # A value is added to this set, which all share, when it affects anything but an address.
    observed: set["Varied"] = field(compare=False)

    def over(self, buffers: tuple[int, ...]) -> Sequence[int]:
        """The table for these buffers, which include its own."""
        if buffers == self.buffers:
            return self.values
        return [self.values[row] for row in _rows(self.buffers, buffers)]

    def apply(self, function: Callable[..., int], *operands: Word) -> Word:
        """A function of these operands, among which is this value."""
        for x in operands:
            if isinstance(x, Mark):
                return x.opaque(function, 0, *operands)
        buffers = tuple(sorted({n for x in operands if isinstance(x, Varied) for n in x.buffers}))
        size = ALIGNMENT ** len(buffers)
        columns = (x.over(buffers) if isinstance(x, Varied) else [x] * size for x in operands)
        values = tuple(map(function, *columns))
        return Varied(buffers, values, self.observed) if len(set(values)) > 1 else values[0]

    def __add__(self, other: Word) -> Word:
        return self if other == 0 else self.apply(add, self, other)

    def __mul__(self, other: Word) -> Word:
        return self if other == 1 else self.apply(mul, self, other)

    def split(self, k: int) -> tuple[Word, Word]:
        return self.apply(lambda x: x >> k, self), self.apply(lambda x: x % 2**k, self)

    def select(self, if_zero: Word, if_one: Word) -> Word:
        return self.apply(lambda bit, x, y: y if bit else x, self, if_zero, if_one)

    def bitwise(self, operator: Bitwise, other: Word) -> Word:
        return self.apply(operator, self, other)

    def is_zero(self) -> Word:
        return self.apply(lambda x: int(x == 0), self)

    def opaque(self, function: Callable[..., int], width: int, *operands: Word) -> Word:
        return self.apply(function, *operands)


def offsets(count: int) -> list[tuple[int, ...]]:
    """Each combination of the offsets of this many buffers, in the order of a table's rows."""
    return list(product(range(ALIGNMENT), repeat=count))


@cache
def _rows(some: tuple[int, ...], every: tuple[int, ...]) -> list[int]:
    """For each row of a table over `every`, the matching row of a table over `some`."""
    row_of = {combination: row for row, combination in enumerate(offsets(len(some)))}
    return [row_of[tuple(each[every.index(n)] for n in some)] for each in offsets(len(every))]
