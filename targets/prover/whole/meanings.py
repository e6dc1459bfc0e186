"""What vectors of bits stand for: residues, the results of ladders, and states of the sponge.

The code and the model both run on one `Meanings`. It gives the same bits for the same value, which
is how the two runs come to be comparable. Bits are otherwise left free, but for the few facts that
are assumed here, and each of those is true of the real values.
"""

from collections.abc import Sequence
from typing import Generic, TypeVar

from pymukummer.params import N, Q

from ..algebra.expressions import Element, Expressions
from ..algebra.logic import Logic, Vector, constant, trimmed, value_of

_T = TypeVar("_T")
_ELEMENT_BITS = 128


class _Table(Generic[_T]):
    """A dictionary whose keys are lists of elements. Keys that are proved equal are one."""

    def __init__(self) -> None:
        self._entries: dict[tuple[int, ...], list[tuple[Sequence[Element], list[_T]]]] = {}

    def slot(self, key: Sequence[Element]) -> list[_T]:
        """The list that belongs to this key. It is empty at first."""
        alike = self._entries.setdefault(tuple(x.fingerprint for x in key), [])
        for other, slot in alike:
            if all((x - y).is_zero() for x, y in zip(key, other, strict=True)):
                return slot
        alike.append((key, []))
        return alike[-1][1]


class Residues:
    """The integers modulo a prime, and the vectors that stand for them."""

    def __init__(self, logic: Logic, modulus: int) -> None:
        self._logic, self._modulus = logic, modulus
        self._field = Expressions(modulus)
        self._meanings: dict[Vector, Element] = {}
        self._unexplained: list[Vector] = []
        self._canonical = _Table[Vector]()
        self._choices: dict[int, Element] = {}  # For each bit that has chosen, its value.

    def constant(self, n: int) -> Element:
        return Element(self._field, self._field.of({(): int(n)}))

    def variable(self, *, is_nonzero: bool = False) -> Element:
        (name,) = self._logic.inputs(1)
        if is_nonzero:
            self._field.units.add(name)
        return Element(self._field, self._field.of({(name,): 1}))

    def of(self, bits: Sequence[int]) -> Element:
        """The residue of the number that has these bits."""
        if (value := value_of(bits)) is not None:
            return self.constant(value)
        if (key := trimmed(bits)) not in self._meanings:
            self._meanings[key] = self._as_choice(key) or self._as_input(key)
        return self._meanings[key]

    def _as_choice(self, bits: Vector) -> Element | None:
        """Code chooses between two values with a mask. The latest mask is the outermost choice."""
        for mask in reversed(list(self._logic.masks.values())):
            if (if_zero := self._logic.given(bits, mask, 0)) != bits:
                if_one = self._logic.given(bits, mask, 1)
                return self.select(mask, self.of(if_zero), self.of(if_one))
        return None

    def _as_input(self, bits: Vector) -> Element:
        x = self.variable()
        if len(bits) <= _ELEMENT_BITS:
            self._relate_to_canonical(bits, x)
        return x

    def _relate_to_canonical(self, bits: Vector, x: Element) -> None:
        """A number below the modulus is the canonical form of its residue."""
        logic = self._logic
        is_reduced = logic.less(bits, constant(self._modulus))
        logic.assume(logic.either(is_reduced ^ 1, logic.equal(bits, self.canonical(x))))

    def explain_tested_bits(self) -> None:
        """Tell the solver what it needs of each result of `any_bits` that the code has tested."""
        for bits in [bits for bits in self._unexplained if self._logic.is_in_question(bits[0])]:
            self._unexplained.remove(bits)
            self._relate_to_canonical(bits, self._meanings[bits])

    def any_bits(self, x: Element) -> Vector:
        """Some number below 2^128 that has this residue, as a field routine may give."""
        self._meanings[bits := self._logic.inputs(_ELEMENT_BITS)] = x
        self._unexplained.append(bits)
        return bits

    def canonical(self, x: Element) -> Vector:
        """The bits of the one number below the modulus that has this residue."""
        if (value := x.constant) is not None:
            return constant(value)
        if not (slot := self._canonical.slot([x])):
            logic = self._logic
            slot.append(bits := logic.inputs(self._modulus.bit_length()))
            self._meanings[bits] = x
            logic.assume(logic.less(bits, constant(self._modulus)))
            if (unscaled := x.unscaled()).terms != x.terms:  # A scale does not make a value zero.
                logic.assume(logic.differ(logic.any(bits), logic.any(self.canonical(unscaled))) ^ 1)
        return slot[0]

    def select(self, bit: int, if_zero: Element, if_one: Element) -> Element:
        if bit < 2:
            return if_one if bit else if_zero
        logic = self._logic
        for other, value in self._choices.items():
            for is_negated, (x, y) in enumerate([(if_zero, if_one), (if_one, if_zero)]):
                if bit == other ^ is_negated or not logic.is_possible(
                    logic.differ(bit, other ^ is_negated)
                ):
                    return x + value * (y - x)
        self._choices[bit] = self.variable()
        return self.select(bit, if_zero, if_one)


class Meanings:
    def __init__(self) -> None:
        self.logic = Logic()
        self.field, self.scalars = Residues(self.logic, Q), Residues(self.logic, N)
        self._ladders: dict[Vector, _Table[Element]] = {}
        self._rounds: dict[tuple[int, Vector], Vector] = {}

    def ladder(self, scalar: Sequence[int], elements: Sequence[Element]) -> list[Element]:
        """The two points that the model's loop gives, from two points and their wrapped difference.

        Nothing is used of them but that equal arguments give equal results.
        """
        slot = self._ladders.setdefault(tuple(scalar), _Table()).slot(elements)
        slot += [] if slot else [self.field.variable() for _ in range(8)]
        return slot

    def keccak_round(self, state: Vector, number: int) -> Vector:
        """One round of Keccak-f[1600]. Likewise, nothing is used but that it is a function."""
        if (key := (number, state)) not in self._rounds:
            self._rounds[key] = self.logic.inputs(len(state))
        return self._rounds[key]
