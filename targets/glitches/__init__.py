"""`bench --faults`: skipping one instruction at a time, and counting what gets out."""

from .campaign import DEFAULT_SKIPS, Campaign, Outcome
from .report import summary
from .subjects import Subject, subjects

__all__ = ["DEFAULT_SKIPS", "Campaign", "Outcome", "Subject", "subjects", "summary"]
