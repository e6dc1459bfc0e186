"""What each failure shows, and in which circumstance."""

from collections.abc import Iterator
from typing import TypeAlias

from pymukummer.encoding import elements, integer, integers, le
from pymukummer.kat import Case, FailureKind, Flag, grade
from pymukummer.operations import Form, Layer, Operation, Part, Result, Role
from pymukummer.params import N, Q

from ..device import ProblemKind
from .catalogue import PLACEMENTS, Circumstance, Symptom
from .failure import Failure

LONG_MESSAGE = 256  # This is the first length that a byte cannot count.

Shown: TypeAlias = tuple[Symptom, Circumstance | None]

SYMPTOM_OF_PROBLEM = {
    ProblemKind.CRASH: Symptom.CRASH,
    ProblemKind.CYCLE_LIMIT: Symptom.CRASH,
    ProblemKind.UNDEFINED: Symptom.UNDEFINED,
    ProblemKind.UNINITIALISED: Symptom.UNINITIALISED,
    ProblemKind.STRAY_WRITE: Symptom.STRAY_WRITE,
    ProblemKind.STRAY_READ: Symptom.STRAY_READ,
    ProblemKind.WRITES_INPUT: Symptom.WRITES_INPUT,
    ProblemKind.CLOBBER: Symptom.CLOBBERS,
    ProblemKind.WEAK_NONCE: Symptom.WEAK_NONCE,
    ProblemKind.BROKEN_RULE: Symptom.MISBEHAVES,
}


def symptoms(failure: Failure) -> Iterator[Shown]:
    """A wrong answer that also clobbers a register shows two symptoms, and counts for both."""
    if failure.kind is FailureKind.CRASHES:
        yield Symptom.CRASH, _circumstance(failure)
        return
    if failure.kind not in (FailureKind.MISBEHAVES, FailureKind.UNDEFINED):
        yield _of_answer(failure)
    for symptom in dict.fromkeys(SYMPTOM_OF_PROBLEM[p.kind] for p in failure.reply.problems):
        yield symptom, None


def largest_element(parts: tuple[Part, ...], values: tuple[bytes, ...]) -> int:
    pairs = zip(parts, values, strict=False)
    return max((x for part, v in pairs if part.holds_elements for x in integers(v)), default=0)


def _of_answer(failure: Failure) -> Shown:
    case, outputs, circumstance = failure.case, failure.reply.outputs, _circumstance(failure)
    if outputs is None:
        return Symptom.REFUSES, circumstance
    if case.expected.result is Result.INVALID:
        symptom = _forgery(case) if case.operation.is_verifier else Symptom.UNCHECKED
        is_telling = symptom is Symptom.FORGERY or circumstance in PLACEMENTS
        return symptom, circumstance if is_telling else None
    return _unreduced(case, outputs) or (Symptom.WRONG, circumstance)


def _forgery(case: Case) -> Symptom:
    if Flag.NO_SECRET in case.flags:
        return Symptom.NO_SECRET
    if Flag.POLICY in case.flags and Flag.BOUNDARY in case.flags:
        return Symptom.MALLEABLE
    return Symptom.UNCHECKED if Flag.OWNER_ONLY in case.flags else Symptom.FORGERY


def _circumstance(failure: Failure) -> Circumstance | None:
    case, operation = failure.case, failure.case.operation
    if failure.blamed.alias is not None:
        return Circumstance.ALIASED
    if failure.blamed.misaligned:
        return Circumstance.MISALIGNED
    if operation.takes_message and not case.message_size:
        return Circumstance.EMPTY_MESSAGE
    if case.message_size >= LONG_MESSAGE:
        return Circumstance.LONG_MESSAGE
    if case.expected.result is not Result.ACCEPTABLE or operation.is_reduction:
        return None
    is_reduced = largest_element(operation.inputs, case.inputs) < Q
    return Circumstance.EXCEPTIONAL if is_reduced else Circumstance.UNREDUCED_INPUT


def _unreduced(case: Case, outputs: tuple[bytes, ...]) -> Shown | None:
    """The symptom of an answer that a final reduction would make right."""
    operation = case.operation
    if list(map(len, outputs)) != list(map(len, case.expected.outputs)):
        return None
    if grade(case, outputs, lazy=True) is None:
        return Symptom.LAZY, None
    pairs = zip(operation.outputs, outputs, strict=True)
    reduced = tuple(_reduce(operation, part, value) for part, value in pairs)
    if grade(case, reduced):
        return None
    before, after = integers(b"".join(outputs)), integers(b"".join(reduced))
    only_zeros = not any(y % 2**127 for x, y in zip(before, after, strict=True) if x != y)
    is_scalar = operation.layer is Layer.SCALAR or operation.role is Role.SIGN
    symptom = Symptom.UNREDUCED_SCALAR if is_scalar else Symptom.UNREDUCED
    return symptom, Circumstance.ZERO if only_zeros else None


def _reduce(operation: Operation, part: Part, value: bytes) -> bytes:
    if part.holds_elements:
        return elements(*(x % Q for x in integers(value)))
    if part.sign_bits:
        return elements(*(x & 2**127 | (x & Q) % Q for x in integers(value)))
    if operation.role is Role.SIGN:
        return operation.scheme.with_s(value, operation.scheme.s(value) % N)
    if operation.layer is Layer.SCALAR and part.form is Form.INTEGER:
        return le(integer(value) % N, len(value))
    return value
