"""From an address in an ELF to its line of source, by DWARF's table of lines."""

import io
from bisect import bisect_right
from contextlib import suppress
from itertools import pairwise
from pathlib import PurePosixPath

from elftools.elf.elffile import ELFFile


class SourceLines:
    def __init__(self, elf: bytes) -> None:
        self._spans: list[tuple[int, int, str]] = []
        with suppress(Exception):  # pyelftools raises all kinds of errors on unreadable DWARF.
            dwarf = ELFFile(io.BytesIO(elf)).get_dwarf_info()
            for program in filter(None, map(dwarf.line_program_for_CU, dwarf.iter_CUs())):
                files = [PurePosixPath(file.name.decode()).name for file in program["file_entry"]]
                start = None  # of a function's lines. The linker moves those that it drops to 0.
                for row, after in pairwise(e.state for e in program.get_entries() if e.state):
                    start = None if row.end_sequence else row.address if start is None else start
                    if start and row.address < after.address:
                        file = files[row.file - (program["version"] < 5)]
                        self._spans.append((row.address, after.address, f"{file}:{row.line}"))
        self._spans.sort()

    def at(self, address: int) -> str | None:
        """Such as `field.S:42`, or None if the ELF does not say."""
        index = bisect_right(self._spans, address, key=lambda span: span[0]) - 1
        return self._spans[index][2] if index >= 0 and address < self._spans[index][1] else None
