"""What a register holds: a number, or a value that depends on the inputs.

The meaning of each instruction is written once, with the arithmetic operators and the functions
here. On numbers it can be compared with an emulator. On `circuit.Linear` it builds the equations
of a proof, and on `marks.Mark` it follows where secrets go.

The arithmetic is that of the integers, and never wraps. Only `split` cuts a value to size.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeAlias

Bitwise: TypeAlias = Callable[[int, int], int]  # This is and_, or_ or xor, from `operator`.


class Unknown(ABC):
    """A value that is not a number. Each method serves the function of the same name below."""

    __slots__ = ()

    @abstractmethod
    def __add__(self, other: Word) -> Word: ...

    @abstractmethod
    def __mul__(self, other: Word) -> Word: ...

    @abstractmethod
    def split(self, k: int) -> tuple[Word, Word]: ...

    @abstractmethod
    def select(self, if_zero: Word, if_one: Word) -> Word: ...

    @abstractmethod
    def bitwise(self, operator: Bitwise, other: Word) -> Word: ...

    @abstractmethod
    def is_zero(self) -> Word: ...

    @abstractmethod
    def opaque(self, function: Callable[..., int], width: int, *operands: Word) -> Word: ...

    def __radd__(self, other: Word) -> Word:
        return self + other

    def __rmul__(self, other: Word) -> Word:
        return self * other

    def __sub__(self, other: Word) -> Word:
        return self + other * -1

    def __rsub__(self, other: Word) -> Word:
        return self * -1 + other

    def __bool__(self) -> bool:
        raise TypeError("an instruction cannot branch on a word: use Core.known")


Word: TypeAlias = int | Unknown


def split(x: Word, k: int) -> tuple[Word, Word]:
    """(high, low), such that x = 2^k·high + low and 0 ≤ low < 2^k."""
    return (x >> k, x & (1 << k) - 1) if isinstance(x, int) else x.split(k)


def bits(x: Word, start: int, count: int = 1) -> Word:
    """`count` bits of x, from bit `start` up."""
    return split(split(x, start + count)[1], start)[0]


def signed(x: Word, width: int) -> Word:
    """The value of an unsigned x in two's complement."""
    return x - split(x, width - 1)[0] * (1 << width)


def sign_extended(x: Word, width: int) -> Word:
    """x, of `width` bits, as a word of 32."""
    return x + split(x, width - 1)[0] * (2**32 - (1 << width))


def select(bit: Word, if_zero: Word, if_one: Word) -> Word:
    if isinstance(bit, int):
        return if_one if bit else if_zero
    return if_zero if if_zero is if_one else bit.select(if_zero, if_one)


def bitwise(operator: Bitwise, x: Word, y: Word) -> Word:
    """Neither operand may be negative."""
    if not isinstance(x, int):
        return x.bitwise(operator, y)
    return operator(x, y) if isinstance(y, int) else y.bitwise(operator, x)


def is_zero(x: Word) -> Word:
    return int(x == 0) if isinstance(x, int) else x.is_zero()


def opaque(function: Callable[..., int], width: int, *operands: Word) -> Word:
    """A function that proofs know nothing about, but that its result has `width` bits."""
    for x in operands:
        if not isinstance(x, int):
            return x.opaque(function, width, *operands)
    return function(*operands)
