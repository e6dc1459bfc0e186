"""Compiling the firmware: the library, the harness and one board's support."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from pymukummer.errors import InputError
from pymukummer.flash import intel_hex
from pymukummer.flash.contents import Region
from pymukummer.plumbing.files import write
from pymukummer.schemes import MUKUMMER, SCHEMES, Scheme

from .. import tools
from ..cpus import Cpu, cpu_named
from . import amalgamation
from .amalgamation import ASSEMBLY_FILE, C_FILE, amalgamate, read_sources
from .boards import CPUS, Board, find_board
from .compilers import SECONDS, Compiler, find_compiler, host_compiler
from .executable import read_executable

FIRMWARE = Path(__file__).parents[1] / "firmware"
_PROFILE_FLAGS = {"small": (), "fast": ("-DMK_FAST",)}
PROFILES = tuple(_PROFILE_FLAGS)

_C_FLAGS = ("-std=c99", "-Wall", "-Wextra", "-g", "-ffunction-sections", "-fdata-sections")
_BENCH_RANDOM = "boards/bench_random.c"
_PUBLIC_FUNCTION = re.compile(r"^\w+ (mk_\w+)\(", re.M)
_WHOLE_LIBRARY = "library.elf"
# Only their callers link these, so they do not count towards the flash that a scheme takes.
_NOT_OF_A_SCHEME = "mk_dh_secret", "mk_dh_derive_key"


class Switch(NamedTuple):
    """An option of a build that is either on or off."""

    macro: str  # which the C is compiled with when it is on
    words: str  # for reports
    help: str
    name: str = ""  # of its field in `Build`

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"


def _switch(macro: str, words: str, help: str) -> bool:
    return field(default=False, metadata={"switch": Switch(macro, words, help)})


@dataclass(frozen=True)
class Build:
    """One way to build our firmware. Its options, macros, file names and words come from here."""

    target: str
    board: str | None = None  # None for the target's first
    profile: str | None = None  # None for the small one or, where a command can show both, each
    compiler: str | None = None  # None for gcc, or for zig if gcc is absent
    portable: bool = _switch("MK_PORTABLE", "no assembly", "Use no assembly.")
    countermeasures: bool = _switch(
        "MK_COUNTERMEASURES", "countermeasures on", "Randomise scalars and points."
    )
    randomise_steps: bool = _switch(
        "MK_RANDOMISE_STEPS",
        "randomised at every ladder step",
        "As --countermeasures, and randomise again at each ladder step.",
    )
    unchecked: bool = _switch(
        "MK_UNCHECKED", "unchecked", "Leave out the defence against glitches."
    )
    mailbox: bool = _switch(
        "HARNESS_MAILBOX", "with the mailbox", "Answer a Cortex-M's debug probe, not the UART."
    )

    def __post_init__(self) -> None:
        if self.profile not in (None, *PROFILES):
            raise InputError(
                f"no profile is named {self.profile!r}; there are {', '.join(PROFILES)}"
            )
        if self.randomise_steps:
            object.__setattr__(self, "countermeasures", True)

    @property
    def cpu(self) -> Cpu | None:
        """The target's CPU, or None for this computer."""
        return find_board(self.target).cpu

    @property
    def switches(self) -> list[Switch]:
        """The switches that are on."""
        return [switch for name, switch in SWITCHES.items() if getattr(self, name)]

    @property
    def arguments(self) -> list[str]:
        """The options that ask for this build on the command line, after its target."""
        values = {name: getattr(self, name) for name in BUILD_OPTIONS if name not in SWITCHES}
        chosen = (f"--{name}={value}" for name, value in values.items() if value)
        return [*chosen, *(switch.flag for switch in self.switches)]

    def in_each_profile(self, profiles: Sequence[str] = PROFILES) -> list["Build"]:
        """This build if it names its profile, or else one for each of `profiles`."""
        return [self] if self.profile else [replace(self, profile=name) for name in profiles]

    def compile(self, sources: Path = FIRMWARE, flags: Sequence[str] = ()) -> "Image":
        """The firmware, from the cache if these sources have been built this way before."""
        return _compiled(self.in_each_profile()[0], sources, flags)


BUILD_OPTIONS = tuple(each.name for each in fields(Build)[1:])
SWITCHES: dict[str, Switch] = {
    each.name: each.metadata["switch"]._replace(name=each.name)
    for each in fields(Build)
    if each.metadata
}


@dataclass(frozen=True)
class Image:
    """Firmware that has been compiled."""

    build: Build
    board: Board
    elf: Path
    compiler: str  # with its version
    warnings: str = ""  # whatever the compiler printed

    @property
    def profile(self) -> str:
        return self.build.profile or PROFILES[0]

    @property
    def settings(self) -> str:
        """The compiler and the switches, in words."""
        return ", ".join([f"built with {self.compiler}", *(s.words for s in self.build.switches)])

    @property
    def description(self) -> str:
        return f"profile {self.profile}, {self.settings}"

    @property
    def stem(self) -> str:
        """A name for its files that no other build has."""
        switches = (switch.flag.removeprefix("--") for switch in self.build.switches)
        parts = "mukummer", self.board.name, self.profile, self.build.compiler, *switches
        return "-".join(filter(None, parts))

    def library_of(self, scheme: Scheme) -> Path:
        """An ELF of all that the scheme's header declares and needs, with no harness."""
        return self.elf.with_name(f"library-{scheme.name}.elf")

    @property
    def library(self) -> Path:
        return self.library_of(MUKUMMER)

    @property
    def whole_library(self) -> Path:
        """An ELF of every public function, with the derived key and the check of an image."""
        return self.elf.with_name(_WHOLE_LIBRARY)

    def flash_image(self) -> bytes:
        return read_executable(self.elf).flash_image(self.board.flash.start)

    def hex(self) -> str:
        return b"".join(
            intel_hex.encode([Region(self.board.flash.start, self.flash_image())])
        ).decode()

    def save(self, folder: Path) -> list[Path]:
        """Write the ELF and, for a microcontroller, the HEX."""
        folder.mkdir(parents=True, exist_ok=True)
        elf = folder / f"{self.stem}.elf"
        write(elf, self.elf.read_bytes(), mode=0o666 if self.board.cpu else 0o777)
        if self.board.cpu is None:
            return [elf]
        write(elf.with_suffix(".hex"), self.hex())
        return [elf, elf.with_suffix(".hex")]


def build(
    target: str, *, sources: Path = FIRMWARE, flags: Sequence[str] = (), **options: Any
) -> Image:
    """Compile the `Build` that has these options."""
    return Build(target, **options).compile(sources, flags)


def _compiled(recipe: Build, sources: Path, flags: Sequence[str]) -> Image:
    target, chosen, cpu = recipe.target, find_board(recipe.target, recipe.board), recipe.cpu
    if recipe.mailbox and not (cpu and cpu.has_debug_port):
        able = " or ".join(name for name in CPUS if cpu_named(name).has_debug_port)
        raise InputError(f"the mailbox is for a debug probe: it needs {able}, not {target}")
    cc = find_compiler(cpu, recipe.compiler, chosen.chip) if cpu else host_compiler(recipe.compiler)
    # Beside the tables, 64 KB holds the inner operations only from gcc, with no countermeasures.
    is_bulky = recipe.countermeasures or "gcc" not in cc.name
    is_large = is_bulky and bool(_PROFILE_FLAGS[str(recipe.profile)])
    is_cramped = is_large and 0 < chosen.flash.size <= 64 << 10
    options = [
        *_C_FLAGS,
        *(cpu.toolchain.flags if cpu else ["-O2"]),
        *("-Ilibrary", "-Iharness"),
        *(f'-DBOARD_NAME="{chosen.title}"', f"-DBOARD_CLOCK_HZ={chosen.clock_hz}UL"),
        *([f"-DHARNESS_RAM={chosen.ram.size}UL"] if cpu else []),
        *(["-DHARNESS_PUBLIC_ONLY=1"] if is_cramped else []),
        *_PROFILE_FLAGS[str(recipe.profile)],
        *(f"-D{switch.macro}" for switch in recipe.switches),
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
        (work / "warnings").write_text(
            _compile(work, chosen, cc, options, library, harness), "utf-8"
        )

    key = [repr((chosen, cc, options, library, harness, files, parts))]
    folder = tools.cached(
        f"firmware-{chosen.name}", [Path(__file__), Path(amalgamation.__file__), *key], make
    )
    elf, warnings = folder / "firmware.elf", (folder / "warnings").read_text("utf-8")
    return Image(recipe, chosen, elf, cc.name, warnings)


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
    declared = {
        path.relative_to(work / "library").as_posix(): _PUBLIC_FUNCTION.findall(
            path.read_text("utf-8")
        )
        for path in (work / "library").rglob("mukummer*.h")
    }
    outputs = {_WHOLE_LIBRARY: sorted(name for names in declared.values() for name in names)}
    for scheme in SCHEMES:
        names = declared.get(scheme.c_header, [])
        outputs[f"library-{scheme.name}.elf"] = [x for x in names if x not in _NOT_OF_A_SCHEME]
    for output, public in outputs.items():
        if public:
            roots = [f"-Wl,-e,{public[0]}", *(f"-Wl,-u,{name}" for name in public)]
            printed += link(output, [*library, _BENCH_RANDOM], *layout, *roots, *no_start_up)
    return printed
