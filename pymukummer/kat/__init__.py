"""Known-answer tests: the cases, how answers are graded, and the file formats."""

from .case import Case, Flag, Placement
from .grading import FailureKind, grade, matches
from .lengths import LONGEST_MESSAGE
from .suite import DEFAULT_COUNT, DEFAULT_SEED, cases, fresh_seed, select

__all__ = [
    "DEFAULT_COUNT",
    "DEFAULT_SEED",
    "LONGEST_MESSAGE",
    "Case",
    "FailureKind",
    "Flag",
    "Placement",
    "cases",
    "fresh_seed",
    "grade",
    "matches",
    "select",
]
