"""Boolean functions of many inputs, as one shared graph of AND and XOR gates.

A bit is a number: twice its gate, plus 1 if it is negated. So 0 and 1 stand for themselves, and
`bit ^ 1` is a negation. Equal gates are made only once, so two computations of the same thing
mostly give the same number. Z3 decides the questions that remain.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import TypeAlias

import z3

from ..verdicts import UndecidedError
from .solver import MILLISECONDS

Vector: TypeAlias = tuple[int, ...]  # These are the bits of a number, from the lowest up.

_EFFORT = 30_000_000
_LONG_SUM = 8


def constant(n: int, width: int = 0) -> Vector:
    return tuple(n >> i & 1 for i in range(width or n.bit_length()))


def trimmed(bits: Sequence[int]) -> Vector:
    """The same number, with no leading zeros."""
    width = len(bits)
    while width and not bits[width - 1]:
        width -= 1
    return tuple(bits[:width])


def padded(bits: Sequence[int], width: int) -> Vector:
    return (*bits, *(0,) * (width - len(bits)))


def value_of(bits: Sequence[int]) -> int | None:
    """The number, if all its bits are constant."""
    return sum(bit << i for i, bit in enumerate(bits)) if max(bits, default=0) < 2 else None


class Logic:
    def __init__(self, longest_sum: int = 10_000) -> None:
        self._count, self._longest_sum = 1, longest_sum
        self._ands: dict[int, tuple[int, int]] = {}  # For each such gate, its two bits.
        self._xors: dict[int, frozenset[int]] = {}  # For each such gate, gates that are no XORs.
        self._summands: dict[int, tuple[int, int]] = {}  # The solver gets each XOR as it was made.
        self._aliases: dict[int, int] = {}  # For each such gate, the bit that it repeats.
        self._named: dict[int, int] = {}  # For each alias from `named`, its XOR gate.
        self._made: dict[tuple[int, int] | frozenset[int], int] = {}
        self.masks: dict[int, int] = {}  # The alias of each bit that has been used as a mask.

        self._context = z3.Context()
        self._solver = z3.SolverFor("QF_FD", ctx=self._context)
        self._solver.set(rlimit=_EFFORT, timeout=MILLISECONDS)
        self._declared: set[int] = set()
        self._facts: list[int] = []  # These are yet to be given to the solver.

    # --- Making bits ---

    def inputs(self, count: int) -> Vector:
        self._count += count
        return tuple(range(2 * (self._count - count), 2 * self._count, 2))

    def both(self, a: int, b: int) -> int:
        if self._named:
            a = self._where(b, a)
            b = self._where(a, b)
        if a > b:
            a, b = b, a
        if a == 0 or a == b ^ 1:
            return 0
        if a in (1, b):
            return b
        if (a, b) not in self._made:
            (self._made[a, b],) = self.inputs(1)
            self._ands[self._made[a, b] >> 1] = a, b
        return self._made[a, b]

    def _where(self, condition: int, bit: int) -> int:
        """A named sum without its terms that are 0 where the condition is 1, if it has any."""
        for gate in self._xors[self._named[bit >> 1]] if bit >> 1 in self._named else ():
            if condition ^ 1 in self._ands.get(gate, ()):
                return self.differ(2 * self._named[bit >> 1], 2 * gate) ^ bit & 1
        return bit

    def either(self, a: int, b: int) -> int:
        return self.both(a ^ 1, b ^ 1) ^ 1

    def differ(self, a: int, b: int) -> int:
        if a < 2 or b < 2 or a >> 1 == b >> 1:
            return a ^ b
        x, y = (self._xors.get(bit >> 1) or frozenset([bit >> 1]) for bit in (a, b))
        if len(gates := x ^ y) == 1:
            return 2 * min(gates) ^ (a ^ b) & 1
        if len(gates) > self._longest_sum:
            raise UndecidedError("it adds up more bits than the definition ever does")
        if gates not in self._made:
            (self._made[gates],) = self.inputs(1)
            self._xors[self._made[gates] >> 1] = gates
            # A solver is slow on long sums, such as a key's check, so it is told nothing of them.
            if min(len(x), len(y)) == 1 or len(gates) <= _LONG_SUM:
                self._summands[self._made[gates] >> 1] = a & ~1, b & ~1
        return self._made[gates] ^ (a ^ b) & 1

    def all(self, bits: Iterable[int]) -> int:
        return reduce(self.both, bits, 1)

    def any(self, bits: Iterable[int]) -> int:
        return reduce(self.either, bits, 0)

    def equal(self, x: Sequence[int], y: Sequence[int]) -> int:
        width = max(len(x), len(y))
        return self.any(map(self.differ, padded(x, width), padded(y, width))) ^ 1

    def less(self, x: Sequence[int], y: Sequence[int]) -> int:
        width, is_less = max(len(x), len(y)), 0
        for a, b in zip(padded(x, width), padded(y, width), strict=True):
            is_less = self.either(self.both(a ^ 1, b), self.both(self.either(a ^ 1, b), is_less))
        return is_less

    def _alias(self, bit: int) -> int:
        """The same value, as a gate that no later gate takes apart."""
        (alias,) = self.inputs(1)
        self._aliases[alias >> 1] = bit
        return alias

    def as_mask(self, bit: int) -> int:
        """An alias for a bit that chooses between two values, so that `given` can find it."""
        if bit not in self.masks:
            self.masks[bit] = self._alias(bit)
        return self.masks[bit]

    def named(self, bit: int) -> int:
        """An alias that `differ` gives for this sum from now on, which keeps later sums short."""
        if (gates := self._xors.get(bit >> 1)) is None:
            return bit
        self._made[gates] = self._alias(bit & ~1)
        self._named[self._made[gates] >> 1] = bit >> 1
        return self._made[gates] ^ bit & 1

    def given(self, bits: Sequence[int], mask: int, value: int) -> Vector:
        """The bits as they are when this alias of a mask has this value."""
        done = {mask >> 1: value}

        def rebuilt(bit: int) -> int:
            if (gate := bit >> 1) > mask >> 1 and gate not in done:
                if gate in self._ands:
                    done[gate] = self.both(*map(rebuilt, self._ands[gate]))
                elif gate in self._xors:
                    done[gate] = reduce(self.differ, (rebuilt(2 * g) for g in self._xors[gate]))
            return done.get(gate, 2 * gate) ^ bit & 1

        return tuple(map(rebuilt, bits))

    # --- Questions ---

    def assume(self, fact: int) -> None:
        """Take it that this bit is 1 for all inputs."""
        self._facts.append(fact)

    def is_in_question(self, bit: int) -> bool:
        """Whether some question so far has depended on this bit."""
        return bit >> 1 in self._declared

    def is_possible(self, *bits: int) -> bool:
        """Whether these can all be 1. False is a proof that they cannot."""
        if (bit := self.all(bits)) == 0:
            return False
        facts, self._facts = self._facts, []
        lines = self._definitions([bit, *facts]) + [f"(assert {_text(fact)})" for fact in facts]
        self._solver.from_string("\n".join(lines))
        gate = z3.Bool(f"g{bit >> 1}", self._context)
        outcome = self._solver.check(z3.Not(gate) if bit & 1 else gate)
        if outcome == z3.unknown:
            raise UndecidedError("the solver gave up on a question about bits")
        return bool(outcome == z3.sat)

    def _definitions(self, bits: Iterable[int]) -> list[str]:
        """The gates that these depend on, and that the solver does not yet have."""
        waiting, declarations, equations = [bit >> 1 for bit in bits], [], []
        while waiting:
            if (gate := waiting.pop()) in self._declared:
                continue
            self._declared.add(gate)
            declarations.append(f"(declare-const g{gate} Bool)")
            if gate in self._summands:
                name, operands = "xor", list(self._summands[gate])
            elif gate in self._ands:
                name, operands = "and", list(self._ands[gate])
            elif gate in self._aliases:
                name, operands = "and", [self._aliases[gate]]
            else:
                equations += [] if gate else ["(assert (not g0))"]
                continue
            equations.append(f"(assert (= g{gate} ({name} {' '.join(map(_text, operands))})))")
            waiting += (bit >> 1 for bit in operands)
        return declarations + equations


def _text(bit: int) -> str:
    return f"(not g{bit >> 1})" if bit & 1 else f"g{bit >> 1}"
