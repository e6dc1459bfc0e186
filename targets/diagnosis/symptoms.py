"""What each failure shows, and in which circumstance: the first step towards findings."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from pymukummer.encoding import elements, integer, integers, is_canonical, le
from pymukummer.kat import Case, Fault, Flag, grade
from pymukummer.operations import Form, Layer, Operation, Part, Result, Role
from pymukummer.params import N, Q

from ..device import ProblemKind
from .conventions import gives_encoding, with_s
from .failure import Failure

LONG_MESSAGE = 256  # the first length that a byte cannot count


class Kind(Enum):
    """From the worst down."""

    NO_SECRET = auto()  # a verifier accepts what anyone can make for a degenerate key
    FORGERY = auto()  # it accepts an altered message, key or signature
    MALLEABLE = auto()  # it accepts s + N
    WRONG = auto()
    CRASH = auto()
    UNDEFINED = auto()
    REFUSES = auto()
    UNREDUCED = auto()  # the right field element, but q or more, where every bit counts
    UNREDUCED_SCALAR = auto()
    STRAY_WRITE = auto()
    UNINITIALISED = auto()
    STRAY_READ = auto()
    UNCHECKED = auto()  # it answers what it should refuse
    CLOBBERS = auto()
    WRITES_INPUT = auto()
    MISBEHAVES = auto()
    LAZY = auto()  # as UNREDUCED, but declaring lazy reduction would excuse it


FORGERIES = Kind.NO_SECRET, Kind.FORGERY, Kind.MALLEABLE


class Circumstance(Enum):
    # Asking again with ordinary buffers has proved that these two are to blame.
    ALIASED = auto()
    MISALIGNED = auto()
    # These are to blame only if the operation shows the same symptom nowhere else.
    EMPTY_MESSAGE = auto()
    LONG_MESSAGE = auto()
    UNREDUCED_INPUT = auto()
    EXCEPTIONAL = auto()  # an input that the general formulas miss
    ZERO = auto()  # the right answer is 0, and it gives the modulus


PLACEMENTS = Circumstance.ALIASED, Circumstance.MISALIGNED

_CONDUCT = {
    ProblemKind.CLOBBER: Kind.CLOBBERS,
    ProblemKind.WRITES_INPUT: Kind.WRITES_INPUT,
    ProblemKind.STRAY_WRITE: Kind.STRAY_WRITE,
    ProblemKind.STRAY_READ: Kind.STRAY_READ,
    ProblemKind.UNINITIALISED: Kind.UNINITIALISED,
    ProblemKind.BROKEN_RULE: Kind.MISBEHAVES,
}


class Symptom(NamedTuple):
    kind: Kind
    circumstance: Circumstance | None = None


def symptoms(failure: Failure) -> Iterator[Symptom]:
    """A wrong answer that also clobbers a register shows two faults, and counts for both."""
    if failure.fault is Fault.CRASHES:
        yield Symptom(Kind.CRASH, _circumstance(failure))
        return
    if failure.fault is Fault.UNDEFINED:
        yield Symptom(Kind.UNDEFINED)
        return
    if failure.fault is not Fault.MISBEHAVES:
        yield _of_answer(failure)
    yield from map(
        Symptom, dict.fromkeys(_CONDUCT[problem.kind] for problem in failure.reply.problems)
    )


def exists_to_reduce(operation: Operation) -> bool:
    """For this one, an input of q or more is no oddity: it is the whole job."""
    return operation.name == "field_reduce"


def _of_answer(failure: Failure) -> Symptom:
    case, outputs, circumstance = failure.case, failure.reply.outputs, _circumstance(failure)
    if outputs is None:
        return Symptom(Kind.REFUSES, circumstance)
    if case.expected.result is Result.INVALID:
        is_verifier = case.operation.takes_message and not case.operation.outputs
        kind = _forgery(case) if is_verifier else Kind.UNCHECKED
        is_telling = kind is Kind.FORGERY or circumstance in PLACEMENTS
        return Symptom(kind, circumstance if is_telling else None)
    return _unreduced(case, outputs) or Symptom(Kind.WRONG, circumstance)


def _forgery(case: Case) -> Kind:
    if Flag.NO_SECRET in case.flags or "no secret" in case.comment:  # as format 1 says it
        return Kind.NO_SECRET
    if Flag.POLICY in case.flags and Flag.BOUNDARY in case.flags:
        return Kind.MALLEABLE
    # Only the key's owner can sign with a nonce of 0. Anyone can make the rest, such as s = h = 0.
    needs_the_key = "is the identity" in case.comment and Flag.FORGERY not in case.flags
    return Kind.UNCHECKED if needs_the_key else Kind.FORGERY


def _circumstance(failure: Failure) -> Circumstance | None:
    case = failure.case
    if failure.blamed.alias is not None:
        return Circumstance.ALIASED
    if failure.blamed.misaligned:
        return Circumstance.MISALIGNED
    if case.operation.takes_message and not 0 < case.message_size < LONG_MESSAGE:
        return Circumstance.LONG_MESSAGE if case.message_size else Circumstance.EMPTY_MESSAGE
    if case.expected.result is not Result.ACCEPTABLE or exists_to_reduce(case.operation):
        return None
    inputs = zip(case.operation.inputs, case.inputs, strict=True)
    is_reduced = all(is_canonical(value) for part, value in inputs if part.holds_elements)
    return Circumstance.EXCEPTIONAL if is_reduced else Circumstance.UNREDUCED_INPUT


def _unreduced(case: Case, outputs: tuple[bytes, ...]) -> Symptom | None:
    """The symptom of an answer that a final reduction would make right."""
    operation = case.operation
    if list(map(len, outputs)) != list(map(len, case.expected.outputs)):
        return None
    if grade(case, outputs, lazy=True) is None:
        return Symptom(Kind.LAZY)
    pairs = zip(operation.outputs, outputs, strict=True)
    reduced = tuple(_reduce(operation, part, value) for part, value in pairs)
    if grade(case, reduced):
        return None
    is_scalar = operation.layer is Layer.SCALAR or operation.role is Role.SIGN
    before, after = integers(b"".join(outputs)), integers(b"".join(reduced))
    only_zeros = not any(y % 2**127 for x, y in zip(before, after, strict=True) if x != y)
    kind = Kind.UNREDUCED_SCALAR if is_scalar else Kind.UNREDUCED
    return Symptom(kind, Circumstance.ZERO if only_zeros else None)


def _reduce(operation: Operation, part: Part, value: bytes) -> bytes:
    if part.holds_elements:
        return elements(*(x % Q for x in integers(value)))
    if gives_encoding(operation):  # each element has a sign bit above it
        return elements(*(x & 2**127 | (x & Q) % Q for x in integers(value)))
    if operation.role is Role.SIGN:
        return with_s(operation.scheme, lambda s: s % N, value)
    if operation.layer is Layer.SCALAR and part.form is Form.INTEGER:
        return le(integer(value) % N, len(value))
    return value
