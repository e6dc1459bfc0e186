"""The verdict on one answer."""

from dataclasses import dataclass
from enum import StrEnum

from ..operations import Result
from .case import Case, Flag
from .compare import matches
from .diagnose import likely_cause


class Fault(StrEnum):
    ARITHMETIC = "wrong arithmetic"
    ACCEPTS = "accepts what it should refuse"
    REFUSES = "refuses what it should accept"


@dataclass(frozen=True)
class Mistake:
    fault: Fault
    cause: str = ""  # the likely cause, where it can be recognised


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
    return Mistake(Fault.ARITHMETIC, likely_cause(case, outputs, lazy))
