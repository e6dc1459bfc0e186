"""Reading and writing Intel HEX, and reading the micro:bit's Universal Hex, which extends it."""

import re
from binascii import a2b_hex
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, NamedTuple

from ..errors import InputError
from ..plumbing.files import chunks, refuse_utf16
from .contents import MAX_SIZE, Contents, Region, size

MAX_TEXT_SIZE = 4 * MAX_SIZE
MAX_RUNS = 2**18  # of records at consecutive addresses

_DATA, _END, _SEGMENT, _SEGMENT_ENTRY, _LINEAR, _LINEAR_ENTRY = range(6)
_BOARD, _BOARD_END, _PADDING, _BOARD_DATA, _PROJECT_SOURCE = range(0x0A, 0x0F)
_WINDOW = 0x10000  # the addresses that one record can name
_RECORD_SIZE = 16
_LONGEST_LINE = 2**16
# Up to this size, `read_intel_hex` fills any gap, since stored signatures cover such images.
_ANY_GAP_WITHIN = 8 * 2**20

_BLANK = b" \t\r\n\0\x1a"  # DOS tools end a file with Ctrl-Z, and some pad it with zeros
_COMMENTS = b";", b"#", b"//"
_START = re.compile(rb"(\s|(;|#|//)[^\r\n]*[\r\n])*:[0-9A-Fa-f]{6}0[0-5A-Ea-e][0-9A-Fa-f]{2}")


class HexFile(NamedTuple):
    contents: Contents
    entry: bytes = b""  # the line that says where execution starts, if there is one


def looks_like_intel_hex(start: bytes) -> bool:
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        start = start[2:].replace(b"\0", b"")
    return bool(_START.match(start.removeprefix(BOM_UTF8), 0, _LONGEST_LINE))


def read_intel_hex(file: IO[bytes]) -> Region:
    """The image that an open binary file describes: its `address`, and its `data`.

    The data run from the lowest address to the highest. Gaps are 0xFF, as in erased flash.
    """
    contents = parse(chunks(file, 2**20)).contents
    if size(contents.span) > _ANY_GAP_WITHIN:
        contents.require_one_memory("`pymukummer image sign --range {}` signs one of them")
    return Region(contents.span.start, contents.read(contents.span))


def parse(text: Iterable[bytes], board: int | None = None) -> HexFile:
    """Read a file that comes in chunks. A Universal Hex may need the number of one `board`."""
    reader, lines = _Reader(board), _lines(text)
    reader.read(lines)
    for number, line in lines:
        # MakeCode keeps the project's source after the end.
        if line.strip(_BLANK) and not line.startswith(_COMMENTS) and line[7:9].upper() != b"0E":
            raise InputError(
                f"the Intel HEX goes on after its end, on line {number}. If two files were joined,"
                " remove the first one's end record"
            )
    return reader.result()


def _lines(text: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each line with its number."""
    total, count, rest = 0, 0, b""
    for chunk in text:
        if not total:
            refuse_utf16(chunk, "the Intel HEX")
            chunk = chunk.removeprefix(BOM_UTF8)
        total += len(chunk)
        if total > MAX_TEXT_SIZE:
            raise InputError(f"an Intel HEX file may have at most {MAX_TEXT_SIZE:,} bytes")
        *lines, rest = (rest + chunk).splitlines(keepends=True) or [b""]
        yield from enumerate(lines, count + 1)
        count += len(lines)
        if len(rest) > _LONGEST_LINE:
            raise InputError(f"this is not Intel HEX: line {count + 1} is far too long")
    yield count + 1, rest


class _Reader:
    def __init__(self, board: int | None) -> None:
        self._wanted_board = board
        self._boards: list[int] = []
        self._is_other_board = False
        self._segment = self._linear = self._base = 0
        self._is_segmented = False
        self._runs: list[tuple[int, bytearray]] = []
        self._doubts: dict[range, str] = {}
        self._entry = b""

    def read(self, lines: Iterator[tuple[int, bytes]]) -> None:
        """Take the lines up to the end record."""
        run, next_offset, has_records = bytearray(), -1, False
        for number, line in lines:
            line = line.strip(_BLANK)
            try:
                record = a2b_hex(line[1:])
                is_record = line[0] == ord(":") and record[0] == len(record) - 5
            except (ValueError, IndexError):
                is_record = False
            if not is_record:
                if not line or line.startswith(_COMMENTS):
                    continue
                raise InputError(_complaint(line, number, has_records))
            if sum(record) % 256:
                raise InputError(f"bad Intel HEX: line {number} has the wrong checksum")
            has_records, kind, offset = True, record[3], record[1] << 8 | record[2]
            if kind in (_DATA, _BOARD_DATA):
                # Nearly every record continues the one before it, and needs no more checks.
                if offset != next_offset or offset + record[0] > _WINDOW:
                    run = self._start_run(offset, record[0], number)
                run += record[4:-1]
                next_offset = offset + record[0]
            elif kind == _END:
                return
            else:
                self._obey(kind, record[4:-1], number)
                next_offset = -1
        if not has_records:
            raise InputError("this is not Intel HEX: it holds no record")
        raise InputError("the Intel HEX has no end record, so it may be cut short")

    def _start_run(self, offset: int, length: int, number: int) -> bytearray:
        if self._is_other_board:
            return bytearray()
        if self._segment and self._linear:
            self._doubt(
                (self._base, self._segment + self._linear),
                f"line {number} of the Intel HEX follows both a segment and a linear address. Some"
                f" tools put it at {self._base + offset:#x}, and objcopy at"
                f" {self._segment + self._linear + offset:#x}. Use only linear addresses",
            )
        if self._is_segmented and offset + length > _WINDOW:
            self._doubt(
                (self._base, self._base + _WINDOW),
                f"line {number} of the Intel HEX runs past the end of its segment, and tools differ"
                " on where the rest goes. Use only linear addresses",
            )
        if len(self._runs) == MAX_RUNS:
            raise InputError(f"an Intel HEX file may have at most {MAX_RUNS:,} separate regions")
        self._runs.append((self._base + offset, bytearray()))
        return self._runs[-1][1]

    def _doubt(self, bases: Iterable[int], explanation: str) -> None:
        for base in bases:
            self._doubts.setdefault(range(base, base + _WINDOW), explanation)

    def _obey(self, kind: int, data: bytes, number: int) -> None:
        """Act on a record that holds no bytes of the image."""
        value = int.from_bytes(data[:2], "big")
        if kind == _SEGMENT and len(data) == 2:
            self._is_segmented, self._base = True, value << 4
            self._segment = self._base
        elif kind == _LINEAR and len(data) == 2:
            self._is_segmented, self._base = False, value << 16
            self._linear = self._base
        elif kind in (_SEGMENT_ENTRY, _LINEAR_ENTRY) and len(data) == 4:
            self._entry = self._entry if self._is_other_board else _line(kind, 0, data)
        elif kind == _BOARD and len(data) >= 2:
            self._boards += [value] if value not in self._boards else []
            self._is_other_board = value != (self._wanted_board or self._boards[0])
            if not self._is_segmented:
                self._segment = 0  # each board's part was a file of its own
        elif kind not in (_BOARD_END, _PADDING, _PROJECT_SOURCE):
            raise InputError(
                f"bad Intel HEX: line {number} has the record type {kind:#04x} with {len(data)}"
                " bytes, which is unknown"
            )

    def result(self) -> HexFile:
        boards, wanted = " and ".join(f"{board:#x}" for board in self._boards), self._wanted_board
        if wanted is None and len(self._boards) > 1:
            raise InputError(
                f"this Universal Hex holds a program for each of the boards {boards}. Choose one"
                " with the --board of `pymukummer image`: 0x9900 is the micro:bit v1, 0x9903 the v2"
            )
        if wanted is not None and wanted not in self._boards:
            held = f"only those for {boards}" if boards else "since it is no Universal Hex"
            raise InputError(f"the file holds no program for the board {wanted:#x}, {held}")
        contents = Contents.of(self._runs)
        if not contents.regions:
            raise InputError("the Intel HEX describes no bytes")
        return HexFile(replace(contents, doubts=tuple(self._doubts.items())), self._entry)


def _complaint(line: bytes, number: int, has_records: bool) -> str:
    if not line.startswith(b":"):
        verdict = "bad Intel HEX" if has_records else "this is not Intel HEX"
        return f"{verdict}: line {number} does not begin with a colon"
    if not re.fullmatch(rb":[0-9A-Fa-f]*", line):
        return f"bad Intel HEX: line {number} has a character that is no hex digit"
    return f"bad Intel HEX: the length of line {number} is not the one that it states"


def _line(kind: int, offset: int, data: bytes) -> bytes:
    record = bytes((len(data), offset >> 8, offset & 0xFF, kind)) + data
    return f":{record.hex().upper()}{-sum(record) & 0xFF:02X}\n".encode()


def encode(regions: Iterable[Region], entry: bytes = b"") -> Iterator[bytes]:
    """The text of a file with linear addresses, in chunks."""
    for region in regions:
        for base in range(region.address & -_WINDOW, region.span.stop, _WINDOW):
            address, data = region.within(range(base, base + _WINDOW))
            yield _line(_LINEAR, 0, (base >> 16).to_bytes(2, "big")) + b"".join(
                _line(_DATA, address - base + start, data[start : start + _RECORD_SIZE])
                for start in range(0, len(data), _RECORD_SIZE)
            )
    yield entry + _line(_END, 0, b"")
