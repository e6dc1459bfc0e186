"""Telling the formats of firmware files apart, and reading any of them."""

import re
from dataclasses import dataclass
from itertools import chain
from pathlib import PurePath
from typing import IO, TYPE_CHECKING, Literal, TypeAlias

from ..errors import InputError
from ..plumbing.files import chunks
from . import intel_hex
from .contents import ADDRESS_SPACE, MAX_SIZE, Contents

if TYPE_CHECKING:
    from .elf import ElfFile

Format: TypeAlias = Literal["bin", "hex", "elf"]

MAX_ELF_SIZE = 8 * MAX_SIZE  # most of such a file is for the debugger

_SUFFIXES: dict[str, Format] = {
    ".bin": "bin",
    **dict.fromkeys((".hex", ".ihex", ".ihx"), "hex"),
    **dict.fromkeys((".elf", ".axf"), "elf"),
}
# To sign one of these as if it were raw bytes would give an image that no chip can run.
_UNSUPPORTED = {
    re.compile(rb"S[0-3][0-9A-Fa-f]{8}"): "an S-record file",
    re.compile(rb"UF2\nWQ"): "a UF2 file",
    re.compile(rb"DfuSe\x01"): "a DfuSe file",
    re.compile(rb"@[0-9A-Fa-f]{4,8}\s"): "a TI-TXT file",
}


@dataclass(frozen=True)
class Firmware:
    format: Format
    contents: Contents  # those of a raw binary begin at 0
    flash: range = ADDRESS_SPACE  # the addresses that may be program flash
    entry: bytes = b""  # a HEX file's start record
    elf: "ElfFile | None" = None


def format_of_content(start: bytes) -> Format | None:
    if start.startswith(b"\x7fELF"):
        return "elf"
    return "hex" if intel_hex.looks_like_intel_hex(start) else None


def format_of_name(name: str) -> Format | None:
    return _SUFFIXES.get(PurePath(name).suffix.lower()) if name else None


def read_firmware(file: IO[bytes], name: str = "", board: int | None = None) -> Firmware:
    """The content decides the format. Failing that the name does, so that a damaged HEX or ELF
    file is an error, and is never taken for raw bytes."""
    pieces = chunks(file, 2**20)
    start = next(pieces, b"")
    if not start:
        raise InputError("the file is empty")
    for pattern, title in _UNSUPPORTED.items():
        if pattern.match(start):
            raise InputError(f"it is {title}: give the program as .bin, .hex or .elf")
    format = format_of_content(start) or format_of_name(name) or "bin"
    if format == "hex":
        contents, entry = intel_hex.parse(chain([start], pieces), board)
        return Firmware(format, contents, entry=entry)
    if board is not None:
        raise InputError("only a Universal Hex has boards to choose from")

    parts, size = [], 0
    limit = MAX_ELF_SIZE if format == "elf" else MAX_SIZE + 2**10  # with room for a manifest
    for piece in chain([start], pieces):
        parts.append(piece)
        if (size := size + len(piece)) > limit:
            raise InputError(f"a .{format} file may have at most {limit >> 20} MB")
    if format == "bin":
        return Firmware(format, Contents.of([(0, b"".join(parts))]))
    from .elf import ElfFile  # pyelftools takes longer to load than a small image takes to sign

    elf = ElfFile(b"".join(parts))
    return Firmware(format, elf.contents, elf.flash, elf=elf)
