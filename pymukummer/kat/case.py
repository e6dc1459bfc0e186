"""One test vector, before and after the model has answered it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ..encoding import is_canonical
from ..operations import Draw, Expected, Operation


class Flag(StrEnum):
    RANDOM = "Random"
    CARRY = "Carry"
    BOUNDARY = "Boundary"
    UNREDUCED = "Unreduced"
    HASH_BLOCK = "HashBlock"
    LENGTH = "Length"
    EXCEPTIONAL = "Exceptional"
    SMALL_ORDER = "SmallOrder"
    TWIST = "Twist"
    FORGERY = "Forgery"
    NO_SECRET = "NoSecret"
    OWNER_ONLY = "OwnerOnly"
    POLICY = "Policy"
    PLACEMENT = "Placement"
    PADDING = "Padding"
    SEQUENCE = "Sequence"
    SLOW = "Slow"


FLAG_NOTES = {
    Flag.RANDOM: "Inputs drawn from the seed.",
    Flag.CARRY: "Drives a carry, a borrow or a Karatsuba sign that random inputs rarely reach.",
    Flag.BOUNDARY: "A value at or near a modulus, a group order or a power of two.",
    Flag.UNREDUCED: "An input field element is q or more.",
    Flag.HASH_BLOCK: "The hash input is empty, or ends at or near a 168-byte block boundary.",
    Flag.LENGTH: "The length of the message is at or next to a power of two.",
    Flag.EXCEPTIONAL: "An input that the general formulas miss, or nearly miss.",
    Flag.SMALL_ORDER: "Involves a point of order 1, 2, 2N or 2N'.",
    Flag.TWIST: "Involves a point of the quadratic twist.",
    Flag.FORGERY: "An altered signature, key or message, which any verifier refuses.",
    Flag.NO_SECRET: "A signature that anyone can make, under a key that must be refused.",
    Flag.OWNER_ONLY: "A signature to refuse, though only the key's owner could have made it.",
    Flag.POLICY: "Only an input check decides it. Correct arithmetic alone may still accept it.",
    Flag.PLACEMENT: "Meant to run with the output on top of an input, or with misaligned buffers.",
    Flag.PADDING: "Holds what memory and files do: zeros, erased flash, padding or white space.",
    Flag.SEQUENCE: "Run it directly after the cases before it, with no reset in between.",
    Flag.SLOW: "A default validation leaves it out if the device would take too long.",
}


@dataclass(frozen=True)
class Placement:
    """Where a device that can choose should put the buffers. The answer does not depend on it."""

    alias: int | None = None  # The first output shares the address of the input with this index.
    misaligned: bool = False  # Every buffer starts at an odd address.


class WrongBit(NamedTuple):
    """The only bit in which a signature differs from what its verifier compares it with."""

    place: int  # It counts from the lowest bit of the compared part.
    given: int  # The signature has this value there.


@dataclass(frozen=True)
class Case:
    operation: Operation
    tc_id: int  # It counts from 1 within the operation, and does not depend on what else is run.
    comment: str
    flags: tuple[Flag, ...]
    inputs: tuple[bytes, ...]
    expected: Expected
    placement: Placement = Placement()
    follows: int = 0  # This many cases directly before it belong to its sequence.
    wrong_bit: WrongBit | None = None

    @property
    def message_size(self) -> int:
        return len(self.inputs[-1]) if self.operation.takes_message else 0


@dataclass(frozen=True)
class Question:
    """A case before the model has answered it. `Case` explains the fields."""

    comment: str
    flags: tuple[Flag, ...]
    inputs: tuple[bytes, ...]
    placement: Placement = Placement()
    follows: int = 0
    wrong_bit: WrongBit | None = None

    def flagged(self, flag: Flag, when: bool = True) -> "Question":
        return replace(self, flags=(*self.flags, flag)) if when and flag not in self.flags else self

    def answered(self, operation: Operation, tc_id: int, expected: Expected) -> Case:
        return Case(operation, tc_id, expected=expected, **vars(self))


Questions: TypeAlias = Iterator[Question]


@dataclass(frozen=True)
class Row:
    """An operation that is made for one curve, and so has no opcode, with its directed cases."""

    operation: Operation
    directed: Callable[[Draw], Iterable[Question]]

    def questions(self) -> tuple[Question, ...]:
        return tuple(self.directed(Draw("directed", self.operation.name)))


def ask(comment: str, flags: Flag | tuple[Flag, ...], *inputs: bytes) -> Question:
    return Question(comment, (flags,) if isinstance(flags, Flag) else flags, inputs)


def slow(question: Question, when: bool = True) -> Question:
    """No input that must be refused is ever slow, since no check against forgery is optional."""
    return question.flagged(Flag.SLOW, when)


def in_sequence(questions: Iterable[Question]) -> Questions:
    for place, question in enumerate(questions):
        yield replace(question, follows=place).flagged(Flag.SEQUENCE, place > 0)


def flag_unreduced(operation: Operation, question: Question) -> Question:
    parts = zip(operation.inputs, question.inputs, strict=True)
    is_unreduced = any(part.holds_elements and not is_canonical(value) for part, value in parts)
    return question.flagged(Flag.UNREDUCED, is_unreduced)


@lru_cache(maxsize=8192)
def remembered_answer(operation: Operation, inputs: tuple[bytes, ...]) -> Expected:
    """The model's answer, for the cases that need it while they are made, or that repeat."""
    return operation.expect(*inputs)
