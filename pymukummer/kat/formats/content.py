"""What every format says, whatever its syntax."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, BinaryIO, TypeAlias

from ...encoding import le
from ...operations import Form
from ..case import Case
from ..suite import Suite

VERSION = 2
VERSIONS = 1, VERSION  # These can be read.
# Each file has one of these near its top.
ANSWERED_NOTE = "valid: give the outputs. invalid: refuse. acceptable: give the outputs, or refuse."
BLANK_NOTE = "Fill in the outputs, and set result to valid. To refuse, set only result, to invalid."
_CHECKSUM_NOTE = "Checksum, which keeps generate from replacing an edited file: "
_BLANK = "0" * 16
_FILLED_IN = rb"(inputsDigest\W+|%s)[0-9a-f]{16}" % re.escape(_CHECKSUM_NOTE.encode())
_LONGEST_HEADER = 2**16  # A curve of the user's choice is spelled out there.

Writer: TypeAlias = Callable[[Suite, Iterable[Case]], Iterator[str]]


@dataclass(frozen=True)
class Entry:
    """The header or one case, as read from a file. Keys are in lower case."""

    fields: dict[str, Any]
    line_of: Callable[[str], int]  # the line of this key, or of the entry if it lacks the key


class InputsDigest:
    """A digest of the cases' numbers and inputs, in any order. It shows accidents, not cheating."""

    def __init__(self) -> None:
        self._total = 0

    def add(self, tc_id: int, inputs: tuple[bytes, ...]) -> None:
        hashed = hashlib.sha256(b"".join((le(tc_id, 4), *inputs)))
        self._total ^= int.from_bytes(hashed.digest()[:8])

    def __str__(self) -> str:
        return f"{self._total:016x}"


def is_unedited(content: bytes) -> bool:
    """Whether a file is as we wrote it, apart from its line endings."""
    content = content.replace(b"\r\n", b"\n")
    stated = re.search(re.escape(_CHECKSUM_NOTE.encode()) + rb"(\w{16})", content)
    blanked = re.sub(_FILLED_IN, rb"\g<1>" + _BLANK.encode(), content, count=2)
    return stated is not None and stated[1].decode() == hashlib.sha256(blanked).hexdigest()[:16]


def write_sealed(file: BinaryIO, suite: Suite, writer: Writer) -> None:
    """Stream the cases, and then fill in the two digests that the header has left blank."""
    inputs, checksum, head = InputsDigest(), hashlib.sha256(), b""

    def cases() -> Iterator[Case]:
        for case in suite.cases():
            inputs.add(case.tc_id, case.inputs)
            yield case

    for text in writer(suite, cases()):
        file.write(chunk := text.encode())
        checksum.update(chunk)
        head += chunk if len(head) < _LONGEST_HEADER else b""
    for blank in islice(re.finditer(_FILLED_IN, head), 2):
        is_checksum = blank[1] == _CHECKSUM_NOTE.encode()
        file.seek(blank.end(1))
        file.write((checksum.hexdigest()[:16] if is_checksum else str(inputs)).encode())


def facts(suite: Suite) -> dict[str, str | int]:
    return {
        "algorithm": "muKummer",
        "formatVersion": VERSION,
        "operation": suite.operation.name,
        **({"curve": suite.curve} if suite.curve else {}),
        "set": " ".join(suite.set_names or [suite.operation.name]),
        "byteOrder": "little-endian",
        "seed": suite.seed,
        "numberOfTests": len(suite),
        **({"maxMessage": suite.longest} if suite.operation.takes_message else {}),
        "inputsDigest": _BLANK,
    }


def description(suite: Suite, answers: bool = True) -> Iterator[str]:
    operation = suite.operation
    yield f"{operation.name}: {operation.summary}"
    for side, parts in (("input", operation.inputs), ("output", operation.outputs)):
        for part in parts:
            size = "any number of" if part.size is None else part.size
            form = "" if part.form is Form.BYTES else f", {part.form.value}"
            yield f"{side} {part.name}: {size} bytes{form}"
    yield ANSWERED_NOTE if answers else BLANK_NOTE
    yield _CHECKSUM_NOTE + _BLANK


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
    """The outputs for a format with fixed records, with zeros for a refusal."""
    return case.expected.outputs or tuple(bytes(part.size or 0) for part in case.operation.outputs)


def length_size(suite: Suite) -> int:
    """How many bytes hold a message's length, in a format with fixed records."""
    return 2 if suite.longest < 2**16 else 4
