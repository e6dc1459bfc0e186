"""Files of answers as a device: one that chose its own cases, and has answered already."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from pymukummer.kat.answers import MAX_FILE_SIZE, AnswerFile
from pymukummer.kat.formats import READERS, SUFFIXES
from pymukummer.kat.formats.wycheproof import SCHEMA_NAMES
from pymukummer.plumbing.text import listed

from ..device import Identity, Reply
from ..diagnosis.failure import Source
from ..diagnosis.tally import Tally
from .grading import judge
from .plan import Plan
from .result import Validation

_HEAD_SIZE = 8192
_NAMED = 6
_MOST_LOOKED_AT = 2000  # of the files under a folder, which may be someone's whole home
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


def validate_files(
    path: Path, plan: Plan, lazy: bool = False, progress: Callable[[Tally], object] = bool
) -> Validation:
    """Judge a file of answers, or a folder of them. Of the plan, the seed and count go unused."""
    files, tallies, due, unnamed, doubts = answer_files(path), dict[str, Tally](), set[str](), 0, []
    for file in files:
        answers = AnswerFile(file)
        name = answers.operation.name
        due |= answers.set_names
        unnamed += not answers.set_names
        if plan.names is None or name in plan.names:
            tally = tallies.setdefault(name, Tally(answers.operation, offered=True, note=""))
            _grade(answers, tally, plan.tc_id, lazy, progress)
            doubts += answers.doubts
        del answers  # which holds the whole text

    identity = Identity(str(path), "files of answers", frozenset(tallies), MAX_FILE_SIZE, lazy=lazy)
    ordered = sorted(tallies.values(), key=lambda t: (t.operation.layer, t.operation.opcode))
    validation = Validation(identity, plan, ordered, from_files=True, doubts=doubts)
    if plan.names is not None or not path.is_dir():
        due = set(plan.names or ())
    elif unnamed:
        validation.remarks.append("Files of format 1 name no set, so a missing one goes unnoticed.")
    if missing := sorted(due - tallies.keys()):
        remedy = " To check only some operations, give --ops." if plan.names is None else ""
        doubts.append(f"No file answers {listed(missing, _NAMED)}.{remedy}")
    if path.is_dir():
        _note_ignored(path, set(files), validation)
    return validation


def _grade(
    answers: AnswerFile,
    tally: Tally,
    tc_id: int | None,
    lazy: bool,
    progress: Callable[[Tally], object],
) -> None:
    tally.cases += answers.questions if tc_id is None else 1
    for case, outputs, line in answers.read(tc_id):
        progress(tally)
        reply = Reply(outputs)
        failure = judge(case, reply, lazy)
        tally.expect(case)
        tally.add(case, reply, failure and replace(failure, source=Source(answers.path, line)))
    if tally.skipped:
        tally.doubt = "cases are unanswered"


def _note_ignored(folder: Path, graded: set[Path], validation: Validation) -> None:
    """Name them all. One that looks like answers may hold the real ones, so it rules out a pass."""
    names, ignored, suspect = validation.plan.names, list[str](), list[str]()
    for file in islice(_everything_in(folder), _MOST_LOOKED_AT):
        if file not in graded:
            name = _operation_answered(file)
            is_due = name is not None and (names is None or name in names)
            (suspect if is_due else ignored).append(str(file.relative_to(folder)))
    if suspect:
        validation.doubts.append(
            f"Not graded, though they look like answers: {listed(suspect, _NAMED)}."
            " Only .json and .rsp files directly in the folder are."
        )
    if ignored:
        validation.remarks.append(f"Ignored: {listed(ignored, _NAMED)}.")


def _everything_in(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from filter(_is_of_interest, (Path(root, name) for name in sorted(files)))
        yield from filter(Path.is_symlink, (Path(root, name) for name in folders))


def _is_of_interest(file: Path) -> bool:
    return file.name not in SCHEMA_NAMES and not file.name.startswith(".")


def _operation_answered(file: Path) -> str | None:
    """By its first lines, if it is a file of vectors in a format that can be graded."""
    if file.suffix in (SUFFIXES["c"], SUFFIXES["mem"]):
        return None
    head = _head(file)
    match = _OPERATION.search(head)
    is_ours = re.search(rb'formatversion"?\s*[:=]\s*"?\d', head, re.IGNORECASE)
    return match[1].decode().lower() if match and is_ours else None


def _head(file: Path) -> bytes:
    """Nothing, for a pipe or a file that cannot be read."""
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                return stream.read(_HEAD_SIZE)
    return b""
