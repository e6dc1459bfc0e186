"""Reading the files in which someone has answered our questions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..errors import InputError
from ..operations import Operation, Part, Result
from ..plumbing.files import read_text
from . import curves
from .case import Case, Question
from .directed import first_release
from .formats import READERS
from .formats.content import BLANK_NOTE, VERSION, VERSIONS, Entry, InputsDigest
from .suite import MAX_COUNT, curve_rows, select, suite

MAX_FILE_SIZE = 256 * 2**20

Values = tuple[bytes, ...]


class _Fields:
    """The typed values of an entry. Errors start with a line number."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry

    def error(self, key: str, problem: str) -> InputError:
        return InputError(f"{self._entry.line_of(key.lower())}: {problem}")

    def text(self, key: str, required: bool = False) -> str:
        value = self._entry.fields.get(key.lower())
        if value is None and required:
            raise self.error(key, f"{key} is missing")
        if not isinstance(value, str | None):  # the readers give whole numbers as text too
            raise self.error(key, f"{key} must be a string or a whole number")
        return (value or "").strip()

    def number(self, key: str) -> int:
        text = self.text(key, required=True)
        if not re.fullmatch(r"[0-9]{1,9}", text):
            raise self.error(key, f"{key} must be a whole number of at most 9 digits")
        return int(text)

    def hex(self, part: Part, required: bool) -> bytes:
        text = self.text(part.name, required).lower().removeprefix("0x")
        try:
            value = bytes.fromhex(text)
        except ValueError:
            raise self.error(part.name, f"{part.name} {_not_hex(text)}") from None
        if part.size not in (None, len(value)) and (value or required):
            problem = f"{part.name} must have {part.size} bytes, not {len(value)}"
            raise self.error(part.name, problem)
        return value

    def result(self) -> Result | None:
        text = self.text("result").lower()
        if text and text not in list(Result):
            raise self.error("result", f"result must be valid or invalid, not {text[:20]!r}")
        return Result(text) if text else None


def _not_hex(text: str) -> str:
    if separator := re.search(r"[0-9a-f]{2}([:,-]) ?(0x)?[0-9a-f]{2}", text):
        return f"has {separator[1]!r} between its bytes: give the hex digits alone"
    if stray := re.search(r"[^0-9a-f\s]", text):
        return f"must be hex digits, but has {stray[0]!r}"
    return "is not an even number of hex digits"


class AnswerFile:
    """A file whose header is read at once, and whose cases are read as they are asked for."""

    def __init__(self, path: Path) -> None:
        self.path, text = path, read_text(path, MAX_FILE_SIZE)
        if path.suffix.lower() not in READERS:
            raise InputError(f"{path}: only .json and .rsp files can be graded")
        self.doubts: list[str] = []  # These say why right answers would not be enough.
        with self._naming_the_file():
            self._entries = READERS[path.suffix.lower()](text)
            self._header = header = _Fields(next(self._entries))
            self._version = self._read_version()
            self.operation = self._read_operation()
            self.questions = header.number("numberOfTests")
            if self.questions > 2 * MAX_COUNT:
                raise header.error("numberOfTests", "numberOfTests is more than we ever write")
            self.set_names = set(re.findall(r"\w+", header.text("set").lower()))
            self._digest = header.text("inputsDigest", required=self._version > 1).lower()
            # Format 1 has a digest in files of questions only.
            self._was_blank = BLANK_NOTE in text if self._version > 1 else bool(self._digest)

    def read(self, only: range | None = None) -> Iterator[tuple[Case, Values | None, int]]:
        """Each answered case, with its outputs or None for a refusal, and their line."""
        with self._naming_the_file():
            for entry, tc_id, inputs in self._questions():
                is_wanted = only is None or tc_id in only
                if is_wanted and (answer := self._answer(entry, tc_id, inputs)):
                    yield answer

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.path}:{error}") from None

    def _read_version(self) -> int:
        header = self._header
        if not header.text("formatVersion"):
            raise header.error("", "not a file of muKummer vectors: formatVersion is missing")
        if (version := header.number("formatVersion")) not in VERSIONS:
            problem = f"this release reads format versions up to {VERSION}: upgrade pymukummer"
            raise header.error("formatVersion", problem)
        return version

    def _read_operation(self) -> Operation:
        name = self._header.text("operation", required=True).lower()
        line, self._row = self._header.text("curve").lower(), None
        try:
            if not line:
                return select([name])[0]
            self._row = curve_rows(curves.from_line(line), [name])[0]
        except InputError as error:
            raise self._header.error("operation", str(error)) from None
        return self._row.operation

    @cached_property
    def _fixed(self) -> tuple[Question, ...]:
        return self._row.questions() if self._row else suite(self.operation).fixed

    @cached_property
    def _by_inputs(self) -> dict[Values, Question]:
        return {question.inputs: question for question in reversed(self._fixed)}

    @property
    def lacks_cases(self) -> bool:
        """Whether an earlier release wrote it, before some of our cases were added."""
        return self.questions < len(self._fixed)

    def _question(self, tc_id: int, inputs: Values) -> Question:
        """What we know about these inputs. A file's own comments and flags are never read."""
        numbered = self._fixed[tc_id - 1 : tc_id]
        if numbered and numbered[0].inputs == inputs:
            return numbered[0]
        unknown = Question("a random case, or a long message", (), inputs)
        return replace(self._by_inputs.get(inputs, unknown), follows=0)

    @cached_property
    def _ours(self) -> dict[int, Values]:
        """The directed inputs by number. A file with no digest is held to these."""
        if self._digest:
            return {}
        questions = self._fixed if self._row else first_release(self.operation)
        return {tc_id: question.inputs for tc_id, question in enumerate(questions, 1)}

    def _questions(self) -> Iterator[tuple[Entry, int, Values]]:
        """The cases' numbers and inputs, which have to be the ones that we asked."""
        seen, digest = bytearray(self.questions + 1), InputsDigest()
        is_ours = self.questions >= len(self._ours)
        for entry in self._entries:
            fields = _Fields(entry)
            tc_id = fields.number("tcId")
            if not 1 <= tc_id <= self.questions:
                raise fields.error("tcId", f"tcId {tc_id} is not from 1 to numberOfTests")
            if seen[tc_id]:
                raise fields.error("tcId", f"tcId {tc_id} is given twice")
            seen[tc_id] = 1
            inputs = tuple(fields.hex(part, required=True) for part in self.operation.inputs)
            digest.add(tc_id, inputs)
            is_ours &= self._ours.get(tc_id, inputs) == inputs
            yield entry, tc_id, inputs
        is_whole = seen.count(1) == self.questions
        if is_whole and self._digest.removeprefix("0x") not in ("", str(digest)):
            problem = "the questions were changed: copy every case and its inputs as they were"
            raise self._header.error("inputsDigest", problem)
        if not is_ours:
            self.doubts.append(
                f"{self.path} has no inputsDigest, and its questions are not ours, so right"
                " answers prove little."
            )

    def _answer(
        self, entry: Entry, tc_id: int, inputs: Values
    ) -> tuple[Case, Values | None, int] | None:
        operation, fields = self.operation, _Fields(entry)
        given = tuple(fields.hex(part, required=False) for part in operation.outputs)
        result = fields.result()
        is_answered = all(given) if operation.outputs else result is Result.VALID
        if result is not Result.INVALID and not is_answered:
            return None
        try:
            expected = operation.expect(*inputs)
        except InputError as error:
            raise fields.error("tcId", f"tcId {tc_id} has no answer: {error}") from None
        # Outside a file of questions, this `invalid` may be ours, left beside someone's outputs.
        if (
            not self._was_blank
            and result is expected.result is Result.INVALID
            and any(map(any, given))
        ):
            raise fields.error("result", "result is invalid, so the outputs must be blank or zero")
        case = self._question(tc_id, inputs).answered(operation, tc_id, expected)
        if result is Result.INVALID:
            return case, None, entry.line_of("result")
        return case, given, entry.line_of(operation.outputs[0].name if given else "result")
