"""Files of answers as a device: one that chose its own cases, and has answered already."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from pymukummer.kat import Case, Placement
from pymukummer.kat.answers import MAX_FILE_SIZE, AnswerFile
from pymukummer.kat.formats import READERS, SUFFIXES
from pymukummer.kat.formats.wycheproof import SCHEMA_NAMES
from pymukummer.operations import Operation
from pymukummer.plumbing.text import listed

from ..device import ORDINARY, Batch, Conclusion, Identity, Reply

_UNRECORDED = Reply(None, undecided="a file cannot be asked another question")
_HEAD_SIZE = 8192
_NAMED = 6
_MOST_LOOKED_AT = 2000  # A folder may be someone's whole home, with any number of files.
_OUR_REPORT = re.compile(rb'\{\s*"version": \d+,\s*"(verdict|passed|pymukummer)":')
_OPERATION = re.compile(rb'operation"?\s*[:=]\s*"?(\w+)', re.IGNORECASE)


def answer_files(path: Path) -> list[Path]:
    """The files that are graded: `path`, or the .json and .rsp files directly in it."""
    if not path.is_dir():
        return [path]
    return [
        file
        for file in sorted(path.iterdir())
        if file.suffix.lower() in READERS and _is_of_interest(file) and not file.is_dir()
        if not _OUR_REPORT.match(_head(file))
    ]


class AnswerFolder:
    """A file of answers, or a folder of them. One file at a time is held in memory."""

    retries = 0

    def __init__(
        self,
        path: Path,
        names: Sequence[str] | None = None,
        numbers: range | None = None,
        *,
        lazy: bool = False,
        hedged: bool = False,
    ) -> None:
        """Only the named operations are graded, and only the cases with these numbers."""
        self._path, self._names, self._numbers = path, names, numbers
        self._lazy, self._hedged, self._files = lazy, hedged, answer_files(path)
        self._answered: set[str] = set()
        self._due: set[str] = set()
        self._doubts: list[str] = []
        self._remarks: list[str] = []
        self._outdated: list[str] = []
        self._next: Reply = _UNRECORDED

    @property
    def identity(self) -> Identity:
        return Identity(
            str(self._path),
            "files of answers",
            frozenset(self._answered),
            MAX_FILE_SIZE,
            lazy=self._lazy,
            hedged=self._hedged,
        )

    def batches(self) -> Iterator[Batch]:
        for file in self._files:
            answers = AnswerFile(file)
            name = answers.operation.name
            self._due |= answers.set_names
            if not answers.set_names and self._names is None and self._path.is_dir():
                self._remarks = ["Files of format 1 name no set, so a missing one goes unnoticed."]
            if self._names is None or name in self._names:
                self._answered.add(name)
                size = len(self._numbers) if self._numbers else answers.questions
                yield Batch(answers.operation, size, self._cases(answers))
                self._doubts += answers.doubts
                self._outdated += [name] if answers.lacks_cases else []
            del answers  # It holds the whole text.

    def _cases(self, answers: AnswerFile) -> Iterator[Case]:
        for case, outputs, line in answers.read(self._numbers):
            self._next = Reply(outputs, source=(answers.path, line))
            yield case

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ORDINARY
    ) -> Reply:
        reply, self._next = self._next, _UNRECORDED
        return reply

    def conclude(self) -> Conclusion:
        names, is_folder = self._names, self._path.is_dir()
        doubts, remarks = [*self._doubts], [*self._remarks]
        due = self._due if names is None and is_folder else set(names or ())
        if missing := sorted(due - self._answered):
            remedy = " To check only some operations, give --ops." if names is None else ""
            doubts.append(f"No file answers {listed(missing, _NAMED)}.{remedy}")
        if self._outdated:
            remarks.append(
                f"This release has more cases for {listed(self._outdated, _NAMED)} than the files"
                " ask. To be checked on them, run vectors generate again."
            )
        ignored, suspect = self._ungraded() if is_folder else ([], [])
        if suspect:  # One of these may hold the real answers.
            doubts.append(
                f"Not graded, though they look like answers: {listed(suspect, _NAMED)}."
                " Only .json and .rsp files directly in the folder are."
            )
        if ignored:
            remarks.append(f"Ignored: {listed(ignored, _NAMED)}.")
        return Conclusion(tuple(doubts), tuple(remarks))

    def _ungraded(self) -> tuple[list[str], list[str]]:
        """The other files under the folder: those that do not look like answers, and the rest."""
        graded, ignored, suspect = set(self._files), list[str](), list[str]()
        for file in islice(_everything_in(self._path), _MOST_LOOKED_AT):
            if file not in graded:
                name = _operation_answered(file)
                is_due = name is not None and (self._names is None or name in self._names)
                (suspect if is_due else ignored).append(str(file.relative_to(self._path)))
        return ignored, suspect


def _everything_in(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from filter(_is_of_interest, (Path(root, name) for name in sorted(files)))
        yield from filter(Path.is_symlink, (Path(root, name) for name in folders))


def _is_of_interest(file: Path) -> bool:
    return file.name not in SCHEMA_NAMES and not file.name.startswith(".")


def _operation_answered(file: Path) -> str | None:
    """The operation that a file's first lines name, if it holds vectors that could be graded."""
    if file.suffix in (SUFFIXES["c"], SUFFIXES["mem"]):
        return None
    head = _head(file)
    match = _OPERATION.search(head)
    is_ours = re.search(rb'formatversion"?\s*[:=]\s*"?\d', head, re.IGNORECASE)
    return match[1].decode().lower() if match and is_ours else None


def _head(file: Path) -> bytes:
    """The start of the file. It is empty for a pipe, or for a file that cannot be read."""
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                return stream.read(_HEAD_SIZE)
    return b""
