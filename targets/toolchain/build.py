"""Compiling the firmware: the library, the harness and one board's support."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pymukummer.errors import InputError
from pymukummer.plumbing.files import write
from pymukummer.schemes import MUKUMMER, SCHEMES, Scheme

from .. import tools
from . import amalgamation
from .amalgamation import ASSEMBLY_FILE, C_FILE, amalgamate, read_sources
from .boards import Board, find_board
from .compilers import SECONDS, Compiler, find_compiler, host_compiler
from .executable import intel_hex, read_executable

FIRMWARE = Path(__file__).parents[1] / "firmware"
PROFILES = ("small", "fast")

_C_FLAGS = ("-std=c99", "-Wall", "-Wextra", "-g", "-ffunction-sections", "-fdata-sections")
_BENCH_RANDOM = "boards/bench_random.c"


@dataclass(frozen=True)
class Image:
    board: Board
    elf: Path
    compiler: str
    profile: str = "small"
    assembly: bool = True
    countermeasures: bool = False
    warnings: str = ""  # whatever the compiler printed
    mailbox: bool = False  # it answers through a debug probe, not its UART
    hardened: bool = False
    randomise_steps: bool = False

    def library_of(self, scheme: Scheme) -> Path:
        """An ELF of all that the scheme's header declares and needs, with no harness."""
        return self.elf.with_name(f"library-{scheme.name}.elf")

    @property
    def library(self) -> Path:
        return self.library_of(MUKUMMER)

    def flash_image(self) -> bytes:
        return read_executable(self.elf).flash_image(self.board.flash.start)

    def hex(self) -> str:
        return intel_hex(self.flash_image(), self.board.flash.start)

    def save(self, folder: Path) -> list[Path]:
        """Write the ELF and, for a microcontroller, the HEX."""
        folder.mkdir(parents=True, exist_ok=True)
        elf = (
            folder
            / f"mukummer-{self.board.name}-{self.profile}{'-mailbox' if self.mailbox else ''}.elf"
        )
        write(elf, self.elf.read_bytes(), mode=0o666 if self.board.cpu else 0o777)
        if self.board.cpu is None:
            return [elf]
        write(elf.with_suffix(".hex"), self.hex())
        return [elf, elf.with_suffix(".hex")]


def build(
    target: str,
    *,
    board: str | None = None,
    profile: str = "small",
    compiler: str | None = None,
    assembly: bool = True,
    countermeasures: bool = False,
    randomise_steps: bool = False,
    hardened: bool = False,
    mailbox: bool = False,
    sources: Path = FIRMWARE,
    flags: Sequence[str] = (),
) -> Image:
    """The firmware, from the cache if these sources have been built this way before."""
    chosen = find_board(target, board)
    if profile not in PROFILES:
        raise InputError(f"no profile is named {profile!r}; there are {', '.join(PROFILES)}")
    cpu = chosen.cpu
    if mailbox and not (cpu and cpu.has_debug_port):
        raise InputError(f"the mailbox is for a debug probe: it needs m0 or m4, not {target}")
    cc = find_compiler(cpu, compiler, chosen.chip) if cpu else host_compiler(compiler)
    countermeasures |= randomise_steps
    switches = {
        "-DMK_FAST": profile == "fast",
        "-DMK_COUNTERMEASURES": countermeasures,
        "-DMK_RANDOMISE_STEPS": randomise_steps,
        "-DMK_HARDENED": hardened,
        "-DMK_PORTABLE": not assembly,
        "-DHARNESS_MAILBOX": mailbox,
    }
    options = [
        *_C_FLAGS,
        *(cpu.toolchain.flags if cpu else ["-O2"]),
        *("-Ilibrary", "-Iharness"),
        *(f'-DBOARD_NAME="{chosen.title}"', f"-DBOARD_CLOCK_HZ={chosen.clock_hz}UL"),
        *(switch for switch, is_on in switches.items() if is_on),
        *flags,
    ]

    library = [f"library/{name}" for name in ((C_FILE, ASSEMBLY_FILE) if cpu else (C_FILE,))]
    harness = [*_units(sources, ["harness"]), f"boards/{target}/{chosen.name}.c"]
    if runtime := cpu and cpu.toolchain.runtime:
        library.append(f"{runtime}/runtime.c")
        harness.append(f"{runtime}/startup.c")
    board_folders = f"boards/{target}", runtime or "boards"
    # The compiler gets the very bytes that make the key, even if a file is edited meanwhile.
    files = {
        path.relative_to(sources).as_posix(): path.read_bytes()
        for folder in ["harness", "boards", *board_folders]
        for path in sorted((sources / folder).glob("[!.]*"))
        if path.is_file()
    }
    parts = read_sources(sources / "library")

    def make(work: Path) -> None:
        # The library is built as users get it. The harness also needs its private headers.
        joined = {f"library/{n}": text.encode() for n, text in (parts | amalgamate(parts)).items()}
        for name, content in (files | joined).items():
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_bytes(content)
        (work / "warnings").write_text(_compile(work, chosen, cc, options, library, harness))

    key = [repr((chosen, cc, options, library, harness, files, parts))]
    folder = tools.cached(
        f"firmware-{chosen.name}", [Path(__file__), Path(amalgamation.__file__), *key], make
    )
    elf, warnings = folder / "firmware.elf", (folder / "warnings").read_text()
    return Image(
        chosen,
        elf,
        cc.name,
        profile,
        assembly,
        countermeasures,
        warnings,
        mailbox,
        hardened,
        randomise_steps,
    )


def _units(sources: Path, folders: list[str]) -> list[str]:
    return [
        f"{folder}/{path.name}"
        for folder in folders
        for path in sorted((sources / folder).glob("*.[cS]"))
    ]


def _compile(
    work: Path,
    board: Board,
    cc: Compiler,
    options: list[str],
    library: list[str],
    harness: list[str],
) -> str:
    def run(*arguments: str) -> str:
        return tools.run([*cc.command, *options, *arguments], SECONDS, cwd=work)

    def link(output: str, units: list[str], *flags: str) -> str:
        return run(*flags, *(f"{unit}.o" for unit in units), *cc.libraries, "-o", output)

    printed = "".join(run("-c", unit, "-o", f"{unit}.o") for unit in library + harness)
    if board.cpu is None:
        return printed + link("firmware.elf", library + harness)

    # With a C library, its start-up code and linker script serve.
    layout, entry, no_start_up = ["-Wl,--gc-sections"], [], ["-nostartfiles"]
    if runtime := board.cpu.toolchain.runtime:
        (work / "board.ld").write_text(
            f"MEMORY {{ FLASH (rx) : ORIGIN = {board.flash.start}, LENGTH = {board.flash.size}\n"
            f"         RAM (rw) : ORIGIN = {board.ram.start}, LENGTH = {board.ram.size} }}\n"
            + (work / runtime / "sections.ld").read_text()
        )
        layout, entry, no_start_up = [*layout, "-T", "board.ld"], ["-Wl,-e,reset_handler"], []
    printed += link("firmware.elf", library + harness, *layout, *entry)

    printed += run("-c", _BENCH_RANDOM, "-o", f"{_BENCH_RANDOM}.o")
    for scheme in SCHEMES:
        output, header = f"library-{scheme.name}.elf", f"library/{scheme.c_header}"
        if (work / header).exists():
            public = re.findall(r"^\w+ (mk_\w+)\(", (work / header).read_text(), re.M)
            roots = [f"-Wl,-e,{public[0]}", *(f"-Wl,-u,{name}" for name in public)]
            printed += link(output, [*library, _BENCH_RANDOM], *layout, *roots, *no_start_up)
    return printed
