"""The file formats of vectors. Every writer streams, so memory does not grow with the count."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import InputError
from ...plumbing.files import atomic, write
from ..case import Case
from ..suite import Suite
from . import c_header, json_reader, memh, rsp, wycheproof
from .content import ANSWERED_NOTE, is_unedited, write_sealed

SUFFIXES = {"json": ".json", "rsp": ".rsp", "c": ".h", "mem": ".mem"}
# The longest message unless more is asked for. Firmware and test benches have the least room.
MAX_MESSAGES = {"json": 1025, "rsp": 1025, "c": 512, "mem": 512}
READERS = {".json": json_reader.read, ".rsp": rsp.read}


@dataclass(frozen=True)
class Style:
    format: str = "json"
    answers: bool = True
    word_bits: int = 32
    word_order: str = "low-first"

    def __post_init__(self) -> None:
        if not self.answers and SUFFIXES[self.format] not in READERS:
            raise InputError("questions are written as json or rsp, which can be graded")

    def path(self, folder: Path, suite: Suite) -> Path:
        return folder / (suite.operation.name + SUFFIXES[self.format])

    def text(self, suite: Suite, cases: Iterable[Case]) -> Iterator[str]:
        if self.format == "c":
            return c_header.write(suite, cases)
        if self.format == "mem":
            return memh.write(suite, cases, self.word_bits, self.word_order)
        if self.format == "rsp":
            return rsp.write(suite, cases, self.answers)
        return wycheproof.write(suite, cases, self.answers)


def _holds_our_answers(path: Path) -> bool:
    content = path.read_bytes()
    return ANSWERED_NOTE.encode() in content and is_unedited(content)


def write_folder(folder: Path, suites: list[Suite], style: Style, force: bool = False) -> None:
    """Write one file for each suite."""
    paths = [style.path(folder, suite) for suite in suites]
    # Someone's own answers would be lost, and the model's would then pass in their place.
    for path in filter(Path.is_file, paths):
        if not (force or (style.answers and _holds_our_answers(path))):
            raise InputError(f"{path} exists, and may hold answers of yours; --force replaces it")
    folder.mkdir(parents=True, exist_ok=True)
    if style.format == "json":
        write(folder / wycheproof.SCHEMA_NAME, wycheproof.schema())
    names = tuple(suite.operation.name for suite in suites)
    for path, suite in zip(paths, suites, strict=True):
        with atomic(path) as file:
            write_sealed(file, replace(suite, set_names=names), style.text)
