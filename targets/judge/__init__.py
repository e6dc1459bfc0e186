"""Checking any device against the model, and saying what is wrong with it.

judge.py grades each reply. symptoms.py says what a failure shows, and tally.py counts those for
one operation. findings.py groups them by cause across operations, and reports/ prints the result.
"""

from ..diagnosis.catalogue import Severity
from ..diagnosis.findings import Finding
from ..diagnosis.tally import Tally
from .grading import validate
from .plan import Plan
from .result import Stop, Validation

__all__ = ["Finding", "Plan", "Severity", "Stop", "Tally", "Validation", "validate"]
