"""What every format says, whatever its syntax."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ...operations import Form
from ..case import Case
from ..suite import Suite

VERSION = 1


@dataclass(frozen=True)
class Entry:
    """The header or one case, as read from a file. Keys are in lower case."""

    fields: dict[str, Any]
    line_of: Callable[[str], int]  # the line of this key, or of the entry if it lacks the key


def facts(suite: Suite) -> dict[str, str | int]:
    return {
        "algorithm": "muKummer",
        "formatVersion": VERSION,
        "operation": suite.operation.name,
        **({"curve": suite.curve} if suite.curve else {}),
        "byteOrder": "little-endian",
        "seed": suite.seed,
        "numberOfTests": len(suite),
    }


def description(suite: Suite) -> Iterator[str]:
    operation = suite.operation
    yield f"{operation.name}: {operation.summary}"
    for side, parts in (("input", operation.inputs), ("output", operation.outputs)):
        for part in parts:
            size = "any number of" if part.size is None else part.size
            form = "" if part.form is Form.BYTES else f", {part.form.value}"
            yield f"{side} {part.name}: {size} bytes{form}"
    yield "valid: give the outputs. invalid: refuse. acceptable: give the outputs, or refuse."


def record(case: Case, answers: bool) -> dict[str, Any]:
    operation, placement = case.operation, case.placement
    fields: dict[str, Any] = {"tcId": case.tc_id, "comment": case.comment, "flags": case.flags}
    if placement.alias is not None:
        fields["alias"] = operation.inputs[placement.alias].name
    if placement.misaligned:
        fields["misaligned"] = True
    outputs = (answers and case.expected.outputs) or (b"",) * len(operation.outputs)
    parts = zip(operation.inputs + operation.outputs, case.inputs + outputs, strict=True)
    fields |= {part.name: value.hex() for part, value in parts}
    return fields | {"result": case.expected.result if answers else ""}


def padded_outputs(case: Case) -> tuple[bytes, ...]:
    """For formats with fixed records: zeros where the answer is a refusal."""
    return case.expected.outputs or tuple(bytes(part.size or 0) for part in case.operation.outputs)
