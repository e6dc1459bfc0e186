"""Comparing an answer with the model's."""

from dataclasses import dataclass
from enum import StrEnum

from .._answers import integers, is_canonical
from ..flynn import same_point
from ..operations import Form, Part, Result
from ..params import Q
from .case import Case, Flag


class Fault(StrEnum):
    ARITHMETIC = "wrong arithmetic"
    ACCEPTS = "accepts what it should refuse"
    REFUSES = "refuses what it should accept"


@dataclass(frozen=True)
class Mistake:
    fault: Fault
    cause: str = ""  # the likely cause, where it can be recognised


def matches(part: Part, expected: bytes, actual: bytes, lazy: bool) -> bool:
    if part.form not in (Form.ELEMENTS, Form.PROJECTIVE) or len(actual) != len(expected):
        return actual == expected
    if not (lazy or is_canonical(actual)):
        return False
    if part.form is Form.PROJECTIVE:
        return same_point(Q, integers(expected), integers(actual))
    return integers(expected) == tuple(x % Q for x in integers(actual))


def grade(case: Case, outputs: tuple[bytes, ...] | None, lazy: bool = False) -> Mistake | None:
    """What is wrong with an answer, if anything. `outputs` is None for a refusal."""
    expected = case.expected
    if outputs is None:
        return Mistake(Fault.REFUSES) if expected.result is Result.VALID else None
    if expected.result is Result.INVALID:
        return Mistake(Fault.ACCEPTS if Flag.POLICY in case.flags else Fault.ARITHMETIC)
    parts = zip(case.operation.outputs, expected.outputs, outputs, strict=True)
    if all(matches(part, wanted, actual, lazy) for part, wanted, actual in parts):
        return None
    return Mistake(Fault.ARITHMETIC)
