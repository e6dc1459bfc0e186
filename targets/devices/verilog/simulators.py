"""What differs between Icarus and Verilator: listing a module's ports, and compiling."""

import re
import shutil
from abc import ABC, abstractmethod
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pymukummer.errors import InputError, ToolError

from ... import tools

_SECONDS = 900

Command = list[str | Path]


class Port(NamedTuple):
    name: str
    way: str  # "input", "output" or "inout"
    width: int


class Simulator(ABC):
    title: str

    def __init__(self, sources: Sequence[Path], work: Path) -> None:
        self._sources, self.work = [source.absolute() for source in sources], work
        self._includes = sorted({f"-I{source.parent}" for source in self._sources})
        for i, source in enumerate(self._sources):
            if (text := source.read_bytes()).startswith(BOM_UTF8):  # which Icarus cannot read
                self._sources[i] = work / f"{i}-{source.name}"
                self._sources[i].write_bytes(text.removeprefix(BOM_UTF8))

    @abstractmethod
    def ports(self, module: str, parameters: Mapping[str, int]) -> list[Port]: ...

    @abstractmethod
    def compiled(self, bench: Path, waveform: bool) -> list[Command]:
        """Programs that each run the testbench. A bit on which they differ is undefined."""

    def _run(self, *command: str | Path) -> None:
        try:
            tools.run(command, _SECONDS, name=self.title)
        except ToolError as error:
            others = " or ".join(
                name for name, kind in SIMULATORS.items() if kind is not type(self)
            )
            raise InputError(
                f"{error}\nIf the Verilog is right, try --simulator {others}."
            ) from None


class Icarus(Simulator):
    title = "Icarus Verilog"

    def ports(self, module: str, parameters: Mapping[str, int]) -> list[Port]:
        settings = (f"-P{module}.{name}={value}" for name, value in parameters.items())
        program = self._compile(module, *settings).read_text("utf-8", "replace")
        # The first scope is the module's own, and the next may be that of one inside it.
        scope = program.split(" .scope module, ")
        own = next(text for text in scope if text.startswith(f'"{module}" "{module}" '))
        found = re.findall(r'\.port_info \d+ /(\w+) (\d+) "(.*)";', own)
        return [Port(name, way.lower(), int(width)) for way, width, name in found]

    def compiled(self, bench: Path, waveform: bool) -> list[Command]:
        return [[tools.find("vvp", "iverilog"), "-n", self._compile(bench.stem, bench)]]

    def _compile(self, top: str, *more: str | Path) -> Path:
        out = self.work / f"{top}.vvp"
        command: Command = [tools.find("iverilog", "iverilog"), "-s", top, "-o", out]
        command += self._includes
        try:
            self._run(*command, "-g2012", *more, *self._sources)
        except InputError:
            if any(source.suffix == ".sv" for source in self._sources):
                raise
            # Older Verilog may use words that SystemVerilog reserves, such as `bit`.
            self._run(*command, "-g2005", *more, *self._sources)
        return out


class Verilator(Simulator):
    title = "Verilator"

    def ports(self, module: str, parameters: Mapping[str, int]) -> list[Port]:
        settings = (f"-G{name}={value}" for name, value in parameters.items())
        header = (self._compile(module, "--cc", *settings) / "Vtop.h").read_text("utf-8")
        pattern = r"VL_(INOUT|IN|OUT)\w*\(\(?&(?:__SYM__)?(\w+)\)?,(\d+),(\d+)"
        ways = {"IN": "input", "OUT": "output", "INOUT": "inout"}
        return [
            Port(name.replace("__05F", "_"), ways[way], int(high) - int(low) + 1)
            for way, name, high, low in re.findall(pattern, header)
        ]

    def compiled(self, bench: Path, waveform: bool) -> list[Command]:
        """Verilator has no X, so one run takes each X for 0, and a second takes it for 1."""
        for program in ("g++", "make"):
            tools.find(program, program)
        options = "--binary --x-assign unique --x-initial unique -o model"
        quick = "-MAKEFLAGS OPT_FAST=-O1 -MAKEFLAGS OPT_GLOBAL=-O0 -MAKEFLAGS VM_PARALLEL_BUILDS=0"
        trace = ["--trace"] if waveform else []
        folder = self._compile(bench.stem, *options.split(), *quick.split(), *trace, bench)
        return [[folder / "model", f"+verilator+rand+reset+{bit}"] for bit in (0, 1)]

    def _compile(self, top: str, *more: str | Path) -> Path:
        folder = self.work / f"{top}.verilated"
        options = "--prefix Vtop --timing --no-MMD -Wno-fatal -Wno-lint -Wno-style"
        command = tools.find("verilator", "verilator"), *options.split(), *self._includes
        self._run(*command, "--top-module", top, "--Mdir", folder, *more, *self._sources)
        return folder


SIMULATORS: dict[str, type[Simulator]] = {"icarus": Icarus, "verilator": Verilator}


def chosen(name: str | None, sources: Sequence[Path], work: Path) -> Simulator:
    """Unless one is named, Icarus if it is installed: it starts at once, and knows X and Z."""
    if name not in (None, *SIMULATORS):
        raise InputError(f"Verilog runs on {' or '.join(SIMULATORS)}, not {name}")
    has_only_verilator = shutil.which("verilator") and not shutil.which("iverilog")
    return SIMULATORS[name or ("verilator" if has_only_verilator else "icarus")](sources, work)
