"""A linked ELF file for a microcontroller: its memory, its symbols and its size."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from elftools.common.exceptions import ELFError
from elftools.construct import ConstructError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import AttributesSection, SymbolTableSection

from pymukummer.errors import InputError
from pymukummer.plumbing.files import read_bytes

from ..cpus import CPUS, Cpu
from ..cpus.record import Attributes
from .names import demangled

MAX_BYTES = 64 << 20
ELF, ARCHIVE, BITCODE = b"\x7fELF", b"!<arch>\n", b"BC\xc0\xde"  # Each kind of file starts so.

# Each table of constructors, and the direction in which start-up code goes through it.
_CONSTRUCTOR_TABLES = {"preinit_array": 1, "init_array": 1, "ctors": -1}

_ONLY_FLASH = (
    "which holds the bytes of flash, and not where functions or variables are. Give the ELF that"
    " it was made from, which is usually beside it; in the Arduino IDE, use Sketch > Export"
    " Compiled Binary. Or flash it, and if it has the harness, use --port"
)
_OTHER_FILES = {
    rb"(\xef\xbb\xbf)?\s*:[0-9A-Fa-f]{10}": f"an Intel HEX file, {_ONLY_FLASH}",
    rb"S[0-3][0-9A-Fa-f]{8}": f"an S-record file, {_ONLY_FLASH}",
    rb"UF2\n": f"a UF2 file, {_ONLY_FLASH}",
    re.escape(BITCODE): "LLVM bitcode, not machine code. Link it, or compile it without -flto",
    rb"!<thin>\n": "a thin archive, which only names its members. Make it without ar's T",
    rb"[\xce\xcf]\xfa\xed\xfe|MZ|\x64\x86": "built for a PC or a Mac, not for a microcontroller",
    re.escape(ARCHIVE): "an archive, and this needs a linked program",
}


@dataclass(frozen=True)
class Section:
    name: str
    address: int  # while the program runs
    size: int
    data: bytes  # empty if it starts as zeros
    stored_at: int  # where `data` is in flash
    writable: bool
    executable: bool


@dataclass(frozen=True)
class Symbol:
    name: str
    address: int  # in bytes; without the Thumb bit, or the offset of AVR's data space
    size: int
    is_function: bool
    is_global: bool


@dataclass(frozen=True)
class Executable:
    cpu: Cpu
    flags: int  # from the header; on AVR, the low 7 bits are the architecture
    sections: tuple[Section, ...]
    symbols: dict[str, Symbol]  # of those that share a name, the global one
    functions: tuple[Symbol, ...]  # by address, one for each
    chip: str = ""  # if it names one, as avr-libc's start-up code does
    constructors: tuple[
        int, ...
    ] = ()  # their addresses, in the order that start-up code calls them

    @property
    def flash_bytes(self) -> int:
        return sum(len(section.data) for section in self.sections)

    @property
    def ram_bytes(self) -> int:
        """The size of its variables, without the stack."""
        return sum(section.size for section in self.sections if section.writable)

    @cached_property
    def function_starts(self) -> list[int]:
        return [function.address for function in self.functions]

    def locate(self, address: int) -> str:
        """A code address as people read it, such as `mk_sign+0x1c (0x4f2)`."""
        index = bisect_right(self.function_starts, address) - 1
        if index < 0 or not any(0 <= address - s.address < s.size for s in self.sections):
            return f"{address:#x}"
        function = self.functions[index]
        return f"{demangled(function.name)}+{address - function.address:#x} ({address:#x})"

    def patched(self, address: int, code: bytes) -> "Executable":
        """A copy with these bytes in place of those at this address in flash."""
        sections = []
        for section in self.sections:
            data, at = bytearray(section.data), address - section.stored_at
            if 0 <= at < len(data):
                data[at : at + len(code)] = code
            sections.append(replace(section, data=bytes(data)))
        return replace(self, sections=tuple(sections))

    def flash_image(self, start: int) -> bytes:
        """The contents of flash from `start`, with gaps erased."""
        image = bytearray()
        for section in sorted(self.sections, key=lambda section: section.stored_at):
            if section.data:
                if section.stored_at - start < len(image):
                    raise InputError(f"the ELF's section {section.name} overlaps another in flash")
                image = image.ljust(section.stored_at - start, b"\xff") + section.data
        return bytes(image)


def read_executable(path: Path, cpu: Cpu | None = None) -> Executable:
    """The program is for the CPU that the ELF names, unless another of that family is given."""
    with parsed(read_bytes(path, MAX_BYTES), path) as elf:
        cpu = cpu_of(elf, path, cpu)
        if elf["e_type"] == "ET_DYN":
            raise InputError(f"{path}: it needs a loader; link it without -pie and -shared")
        if elf["e_type"] != "ET_EXEC":
            raise InputError(f"{path}: not a linked program; link it first")
        sections, symbols = _sections(elf, cpu), _symbols(elf, cpu)
        chip = re.search(rb"at[a-z]+[0-9]\w*", _content(elf, ".note.gnu.avr.deviceinfo"))
    # Of symbols that share a name or an address, the last in this order is kept.
    symbols.sort(key=lambda symbol: (symbol.is_global, symbol.size > 0))
    functions = {symbol.address: symbol for symbol in symbols if symbol.is_function}
    by_name = {symbol.name: symbol for symbol in symbols}
    return Executable(
        cpu,
        elf["e_flags"],
        tuple(sections),
        by_name,
        tuple(functions[address] for address in sorted(functions)),
        chip[0].decode() if chip else "",
        tuple(_constructors(sections, by_name, cpu)),
    )


def _constructors(sections: list[Section], symbols: dict[str, Symbol], cpu: Cpu) -> Iterator[int]:
    """A linker script marks each table with symbols, or else leaves it a section of its own."""
    word, pointer_to = cpu.convention.word, cpu.convention.function_pointer
    scale = 2 // (pointer_to(2) & ~1 or 1)  # The AVR's pointers to code count words.
    for name, direction in _CONSTRUCTOR_TABLES.items():
        start, end = (symbols.get(f"__{name}_{edge}") for edge in ("start", "end"))
        for section in sections:
            if start and end and 0 <= start.address - section.address < section.size:
                table = section.data[
                    start.address - section.address : end.address - section.address
                ]
            else:
                table = section.data if section.name == f".{name}" and not start else b""
            for offset in range(0, len(table), word)[::direction]:
                pointer = int.from_bytes(table[offset : offset + word], "little")
                if 0 < pointer < 256**word - 1:  # The others mark the ends of a table.
                    yield pointer * scale & ~1


@contextmanager
def parsed(content: bytes, path: Path) -> Iterator[ELFFile]:
    """pyelftools reads lazily, so damage may show anywhere in the block."""
    for start, explanation in _OTHER_FILES.items():
        if re.match(start, content):
            raise InputError(f"{path}: it is {explanation}")
    try:
        yield ELFFile(io.BytesIO(content))
    except (ELFError, ConstructError, OverflowError) as error:
        raise InputError(f"{path}: not a readable ELF file ({error})") from None


def cpu_of(elf: ELFFile, path: Path, named: Cpu | None) -> Cpu:
    tags, candidates = attributes(elf), [named] if named else list(CPUS.values())
    for cpu in candidates if elf.elfclass == 32 and elf.little_endian else ():
        if elf["e_machine"] == cpu.elf.machine and (named or cpu.elf.accepts(tags)):
            return cpu
    model = tags.get("TAG_CPU_NAME") or tags.get("TAG_ARCH") or f"{elf.elfclass}-bit"
    order = "" if elf.little_endian else ", big-endian"
    raise InputError(
        f"{path}: built for {elf.get_machine_arch()} ({model!r:.80}{order}),"
        f" not {', '.join(cpu.title for cpu in candidates)}"
    )


def attributes(elf: ELFFile) -> Attributes:
    marks = _content(elf, ".strtab")  # $a starts 32-bit ARM code, and $t starts Thumb code
    tags: dict[str, Any] = {
        "flags": elf["e_flags"],
        "debug_strings": _content(elf, ".debug_str"),
        "has_thumb_code": b"\0$t" in marks or b"\0$a" not in marks,
    }
    # pyelftools stops at a tag that it does not know. Those that name the CPU come first.
    with suppress(ELFError, ConstructError, StopIteration, ValueError):
        section = next(s for s in elf.iter_sections() if isinstance(s, AttributesSection))
        whole_file = next(next(section.iter_subsections()).iter_subsubsections())
        for attribute in whole_file.iter_attributes():
            tags[attribute.tag] = attribute.value
    return tags


def _content(elf: ELFFile, name: str) -> bytes:
    section = elf.get_section_by_name(name)
    return bytes(section.data()) if section and section["sh_size"] <= MAX_BYTES else b""


def _sections(elf: ELFFile, cpu: Cpu) -> list[Section]:
    sections = []
    for section in elf.iter_sections():
        address, size, flags = section["sh_addr"], section["sh_size"], section["sh_flags"]
        if not (size and flags & SH_FLAGS.SHF_ALLOC) or address >= cpu.elf.end:
            continue
        if size > MAX_BYTES:
            raise ELFError(f"a section claims {size:,} bytes")
        data = b"" if section["sh_type"] == "SHT_NOBITS" else section.data()
        if len(data) not in (0, size):
            raise ELFError("it is cut short")
        homes = (s for s in elf.iter_segments("PT_LOAD") if s.section_in_segment(section))
        stored_at = address + next((home["p_paddr"] - home["p_vaddr"] for home in homes), 0)
        uses = bool(flags & SH_FLAGS.SHF_WRITE), bool(flags & SH_FLAGS.SHF_EXECINSTR)
        sections.append(Section(section.name, address, size, data, stored_at, *uses))
    return sections


def _symbols(elf: ELFFile, cpu: Cpu) -> list[Symbol]:
    table = elf.get_section_by_name(".symtab")
    if not isinstance(table, SymbolTableSection):
        return []
    code = {
        index: range(section["sh_addr"], section["sh_addr"] + section["sh_size"])
        for index, section in enumerate(elf.iter_sections())
        if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR
    }
    symbols = []
    for entry in table.iter_symbols():
        kind, address = entry["st_info"]["type"], entry["st_value"]
        is_named = entry.name[:1] not in ("", "$")  # ARM marks code and data with $t and $d
        if not is_named or kind in ("STT_FILE", "STT_SECTION") or entry["st_shndx"] == "SHN_UNDEF":
            continue
        is_global = entry["st_info"]["bind"] != "STB_LOCAL"
        # Assembly often leaves a function's type undeclared. A linker's marks lie past the code.
        is_function = address in code.get(entry["st_shndx"], ()) and (
            kind == "STT_FUNC" or (kind == "STT_NOTYPE" and is_global)
        )
        if is_function:
            address &= ~1
        elif address >= cpu.elf.data_offset:
            address -= cpu.elf.data_offset
        symbols.append(Symbol(entry.name, address, entry["st_size"], is_function, is_global))
    return symbols
