"""Calls that follow one another closely, for a device that remembers what it should not.

A cache whose key leaves out part of an input answers a near copy as it did the original. A flag
that is never cleared carries one call's verdict into the next.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import islice
from operator import xor
from typing import TypeAlias

from ...encoding import integer, le
from ...operations import Draw, Operation, Result, Role
from ...operations.draw import Inputs
from ...schemes import Scheme
from ..case import Flag, Question, Questions, in_sequence, slow
from .changes import altered, everyday_inputs, everyday_secret, result_of, with_input

_SMALLEST_WITH_A_MIDDLE = 16
# CRC-32, CRC-32C, the two usual CRC-16s and CRC-8.
_CRC_POLYNOMIALS = 0x104C11DB7, 0x11EDC6F41, 0x11021, 0x18005, 0x107
_Change: TypeAlias = Callable[[Inputs], Inputs]


def original(operation: Operation) -> Question:
    return Question("everyday inputs, for near copies to follow", (), everyday_inputs(operation))


def twins(operation: Operation) -> Questions:
    return in_sequence(_twins(operation))


def _twins(operation: Operation) -> Questions:
    """Each twin differs in one place from the call before it, which was accepted."""
    assert operation.random
    first = original(operation)
    yield first
    accepted, other = first.inputs, operation.random(Draw("twins", operation.name))
    for i in operation.free_inputs:
        for comment, change in _changes(operation, i, other[i]):
            for twin in altered(operation, comment, change(accepted)):
                yield twin
                if result_of(operation, twin.inputs) is Result.INVALID:
                    yield Question("the last accepted inputs again", (), accepted)
                else:
                    accepted = twin.inputs
    if not operation.is_verifier:
        if len(operation.free_inputs) < len(operation.inputs):
            yield Question("other inputs", (), other)
        yield replace(first, comment="the everyday inputs again")
        yield slow(replace(first, comment="the same inputs twice in a row"))


def _flipped(value: bytes, bit: int) -> bytes:
    return le(integer(value) ^ 1 << bit, len(value))


def _exchanged(value: bytes) -> bytes:
    """No sum and no xor of its bytes or words changes, so a checksum takes it for the original."""
    changed, i = bytearray(value), len(value) // 2
    changed[i - 4], changed[i] = changed[i], changed[i - 4]
    return bytes(changed)


def _with_same_crcs(message: bytes) -> bytes:
    """The change is a multiple of each polynomial in x^8, so the order of bits does not matter."""
    change = 1
    for polynomial in _CRC_POLYNOMIALS:
        terms = (k for k in range(polynomial.bit_length()) if polynomial >> k & 1)
        change = reduce(xor, (change << 8 * k for k in terms))
    return (int.from_bytes(message) ^ change << 8 * 16).to_bytes(len(message))


def _changes(operation: Operation, i: int, other: bytes) -> Iterator[tuple[str, _Change]]:
    part = operation.inputs[i]

    def of_input(comment: str, change: Callable[[bytes], bytes]) -> tuple[str, _Change]:
        return f"as before, but {comment}", lambda x: with_input(x, i, change(x[i]))

    ends: dict[str, Callable[[bytes], bytes]] = {
        "first": lambda value: _flipped(value, 0),
        "last": lambda value: _flipped(value, 8 * len(value) - (1 if part.sign_bits else 8)),
    }
    for end, flip in ends.items():
        yield of_input(f"the {end} byte of {part.name} differs", flip)
    if (part.size or _SMALLEST_WITH_A_MIDDLE) >= _SMALLEST_WITH_A_MIDDLE:
        yield of_input(f"two bytes in the middle of {part.name} are exchanged", _exchanged)
    if part.size is None:
        yield of_input("the message differs, with the same CRCs", _with_same_crcs)
        yield of_input("the message is one byte shorter", lambda message: message[:-1])
    elif operation.has_status and (part.sign_bits or part.holds_elements):
        yield of_input(f"{part.name} is another good one", lambda _: other)
    if part.sign_bits and operation.role is Role.VERIFY:
        for end, flip in ends.items():
            comment = f"the {end} byte of the key differs, and the first key's owner signed for it"
            yield comment, partial(_signed_for_another_key, operation.scheme, flip)
        comment = "the key does not decode, and the first key's owner signed for it"
        yield comment, partial(_signed_for_another_key, operation.scheme, lambda _: b"\xff" * 32)


def _signed_for_another_key(
    scheme: Scheme, change: Callable[[bytes], bytes], inputs: Inputs
) -> Inputs:
    """A verifier accepts this if it hashes the new key, and computes with the one that it kept."""
    public, _, message = inputs
    key = scheme.test_key(everyday_secret())[: -len(public)] + change(public)
    return change(public), scheme.sign(key, message), message


def refusals(operation: Operation, directed: Sequence[Question]) -> Questions:
    """Each kind of refusal comes twice in a row, and then an input that must be accepted."""
    kinds: dict[tuple[Flag, ...], Question] = {}
    for question in directed:
        # The last of a kind is kept, since the first is often so bad that any check stops it.
        if {Flag.POLICY, Flag.FORGERY} & {*question.flags}:
            kinds[question.flags] = question
    good = replace(original(operation), comment="good inputs, straight after a refusal")
    for refused in kinds.values():
        if result_of(operation, refused.inputs) is Result.INVALID:
            again = replace(refused, comment=f"a second time: {refused.comment}")
            yield from in_sequence([refused, again, good])


def first_again(operation: Operation, directed: Sequence[Question]) -> Questions:
    """A cache with several entries has given the place of the first inputs to others by now."""
    valid = (q for q in directed if result_of(operation, q.inputs) is Result.VALID)
    for first in islice(valid, 1):
        yield Question("the first valid inputs again, after all the others", (), first.inputs)


def random_twin(operation: Operation, question: Question, turn: int, draw: Draw) -> Question:
    """A random case with one bit changed, which a table of our published refusals would accept."""
    i = operation.free_inputs[::-1][turn % len(operation.free_inputs)]
    value = _flipped(question.inputs[i], draw.below(8 * len(question.inputs[i])))
    comment = f"as before, but one random bit of {operation.inputs[i].name} differs"
    inputs = with_input(question.inputs, i, value)
    twin = next(altered(operation, comment, inputs, Flag.RANDOM), question)
    return replace(twin, follows=1).flagged(Flag.SEQUENCE)
