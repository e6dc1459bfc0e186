"""The table of operations, and the model's answer to each."""

from .answers import Answer
from .draw import Draw
from .operation import Expected, Form, Layer, Operation, Part, Result, Role
from .table import OPERATIONS, operation_of, pick, select

__all__ = [
    "OPERATIONS",
    "Answer",
    "Draw",
    "Expected",
    "Form",
    "Layer",
    "Operation",
    "Part",
    "Result",
    "Role",
    "operation_of",
    "pick",
    "select",
]
