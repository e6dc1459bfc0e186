"""Putting cases to any device, and deciding whether each answer is right.

`plan` chooses the cases, `session` asks them, `grading` judges each reply, and `result` holds the
verdict. `diagnosis` then says why a device failed, and `reports` shows it.
"""

from ..diagnosis.catalogue import Severity
from ..diagnosis.findings import Finding
from ..diagnosis.tally import Tally
from .plan import Plan
from .result import Stop, Validation
from .session import open_and_validate, validate

__all__ = [
    "Finding",
    "Plan",
    "Severity",
    "Stop",
    "Tally",
    "Validation",
    "open_and_validate",
    "validate",
]
