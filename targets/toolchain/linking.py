"""Linking an object file or an archive, so that its functions can be called."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import Symbol, SymbolTableSection

from pymukummer.errors import InputError, ToolError
from pymukummer.plumbing.files import read_bytes

from .. import tools
from ..cpus import CPUS, Cpu
from .compilers import SECONDS
from .executable import ARCHIVE, BITCODE, ELF, MAX_BYTES, attributes, cpu_of, parsed

_MEMBER_HEADER = 60
_MEMBER_SIZE = slice(48, 58)  # within that header
_BSD_NAME = re.compile(rb"#1/([0-9]+)")  # BSD's ar puts a name of this length before the member.
_ONLY_LTO = "__gnu_lto_slim"  # gcc defines this in an object that holds no machine code.
_STAND_INS = Path(__file__).with_name("stand_ins.c")


class Linked(NamedTuple):
    elf: Path
    missing: tuple[str, ...] = ()  # what it uses and does not define; each is at `cpu.elf.nowhere`
    was_compiled: bool = False  # It held gcc's intermediate code, from -flto, so we compiled it.


def linked(path: Path, cpu: Cpu | None = None) -> Linked:
    """The file itself if it is a program already, and otherwise one made of all that is in it."""
    content = read_bytes(path, MAX_BYTES)
    is_archive, found, is_intermediate = content.startswith(ARCHIVE), [], False
    for member in _members(content, path) if is_archive else [content]:
        with parsed(member, path) as elf:
            if elf["e_type"] != "ET_REL":
                return Linked(path)
            found.append((cpu_of(elf, path, cpu), attributes(elf)))
            is_intermediate |= any(symbol.name == _ONLY_LTO for symbol in _symbols(elf))
    if not found:
        raise InputError(f"{path}: the archive holds no ELF objects")
    # Assembly often names a plainer core than the C beside it.
    cpu, tags = max(found, key=lambda pair: list(CPUS.values()).index(pair[0]))
    gcc = [tools.find(*cpu.toolchain.gcc), *cpu.elf.link_flags(tags)]
    name = "given.a" if is_archive else "given.o"

    def make(work: Path) -> None:
        (work / name).write_bytes(content)
        given = _compiled(work, name, gcc, path) if is_intermediate else name
        try:
            (work / "missing.json").write_text(json.dumps(_link(work, given, gcc, cpu)))
        except ToolError as error:
            raise InputError(f"{path} could not be linked: {error}") from None

    # The key has the very bytes that are linked, even if the file is rebuilt meanwhile.
    digest = hashlib.sha256(content).hexdigest()
    folder = tools.cached("linked", [Path(__file__), _STAND_INS, digest, *gcc], make)
    missing = json.loads((folder / "missing.json").read_text())
    return Linked(folder / "linked.elf", tuple(missing), is_intermediate)


def _members(archive: bytes, path: Path) -> Iterator[bytes]:
    """The members that hold code. The others are indexes and notes."""
    start = len(ARCHIVE)
    while start < len(archive):
        header = archive[start : start + _MEMBER_HEADER]
        if not header[_MEMBER_SIZE].strip().isdigit():
            raise InputError(f"{path}: the archive is damaged at byte {start:,}")
        start, size, name = (
            start + _MEMBER_HEADER,
            int(header[_MEMBER_SIZE]),
            _BSD_NAME.match(header),
        )
        member = archive[start + (int(name[1]) if name else 0) : start + size]
        if member.startswith((ELF, BITCODE)):
            yield member
        start += size + size % 2


def _symbols(elf: ELFFile) -> Iterator[Symbol]:
    for table in elf.iter_sections():
        if isinstance(table, SymbolTableSection):
            yield from table.iter_symbols()


def _whole(name: str) -> list[str]:
    return ["-Wl,--whole-archive", name, "-Wl,--no-whole-archive"]


def _compiled(work: Path, name: str, gcc: list[str], path: Path) -> str:
    """Compile gcc's intermediate code into an object that keeps every global function."""
    version = int(tools.run([*gcc, "-dumpversion"], SECONDS).partition(".")[0])
    # Before version 9, gcc has no such option, and always gives machine code.
    flags = ["-flto", "-r", "-nostdlib", *(["-flinker-output=nolto-rel"] if version >= 9 else [])]
    try:
        tools.run([*gcc, *flags, *_whole(name), "-o", "compiled.o"], SECONDS, cwd=work)
    except ToolError as error:
        raise InputError(
            f"{path}: it was built with -flto, so it holds no machine code, and this gcc cannot"
            f" compile it. Link it yourself, or add -ffat-lto-objects. {error}"
        ) from None
    return "compiled.o"


def _link(work: Path, name: str, gcc: list[str], cpu: Cpu) -> list[str]:
    """Make linked.elf, and return the symbols that nothing defined."""
    has_libc = Path(tools.run([*gcc, "-print-file-name=libc.a"], SECONDS).strip()).is_absolute()
    # With -fno-lto, an object that has both machine code and intermediate code gives the former.
    command = [*gcc, "-fno-lto", "-nostdlib", "-Wl,-e,0", *_whole(name), "-o", "linked.elf"]
    # Keeping the relocations keeps the undefined symbols that they name.
    command.append("-Wl,--unresolved-symbols=ignore-all,--emit-relocs")

    def link(*extras: str) -> list[str]:
        tools.run([*command, *extras], SECONDS, cwd=work)
        with (work / "linked.elf").open("rb") as file:
            return sorted(
                symbol.name
                for symbol in _symbols(ELFFile(file))
                if (symbol["st_shndx"], symbol["st_info"]["bind"]) == ("SHN_UNDEF", "STB_GLOBAL")
                and re.fullmatch(r"[\w.$]+", symbol.name, re.ASCII)
            )

    extras, missing = ["-lgcc"], link("-lgcc")
    # The C library has better copies of most stand-ins, but its own way to stop needs a system.
    needed = set(missing) & set(re.findall(r"NEEDS_(\w+)", _STAND_INS.read_text()))
    needed = {name for name in needed if not (has_libc and "mem" in name)}
    if needed:
        extras[:0] = ["-Os", "-ffreestanding", *(f"-DNEEDS_{s}" for s in needed), str(_STAND_INS)]
    if missing:
        extras += ["-lc", "-lgcc"] if has_libc else []
        missing = link(*extras)
    if missing:
        (work / "missing.ld").write_text("".join(f'"{s}" = {cpu.elf.nowhere};\n' for s in missing))
        link(*extras, "missing.ld")
    return missing
