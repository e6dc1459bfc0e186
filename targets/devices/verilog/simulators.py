"""What differs between Icarus and Verilator: describing a design, and compiling a testbench."""

import re
import shutil
from abc import ABC, abstractmethod
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from pymukummer.errors import InputError, ToolError
from pymukummer.plumbing.files import read_bytes, refuse_utf16

from ... import tools
from . import design
from .design import Module, Port

_SECONDS = 900
_MAX_BYTES = 64 << 20
_TIMESCALE = "1ns/1ps"  # for a file that has none, or that resets it

Command = list[str | Path]


class Simulator(ABC):
    title: str

    def __init__(self, sources: Sequence[Path], work: Path) -> None:
        self._names = ", ".join(map(str, sources))
        self._sources, self.work = [source.absolute() for source in sources], work
        self.folders = list(dict.fromkeys(source.parent for source in self._sources))
        # The testbench's shortest wait, as a power of ten of seconds. It must be far longer than a
        # delay such as #1 in any module.
        self.tick = -6
        for i, source in enumerate(sources):
            refuse_utf16(text := read_bytes(source, _MAX_BYTES), source)
            if text.startswith(BOM_UTF8):  # Icarus cannot read one.
                self._sources[i] = work / f"{i}-{source.name}"
                self._sources[i].write_bytes(text.removeprefix(BOM_UTF8))

    @abstractmethod
    def _elaborated(self, top: str | None, parameters: Mapping[str, int]) -> dict[str, Module]:
        """The modules under this one, or under all that nothing has an instance of."""

    @abstractmethod
    def compiled(self, bench: Path, waveform: bool) -> list[Command]:
        """Programs that each run the testbench. A bit on which they differ is undefined."""

    @cached_property
    def modules(self) -> dict[str, Module]:
        """All of them. The widths of an inner one are those of some instance."""
        if not (modules := self._elaborated(None, {})):
            raise InputError(f"no Verilog module is defined in {self._names}")
        return modules

    def ports(self, module: str, parameters: Mapping[str, int]) -> list[Port]:
        """Other modules in the files need not be complete, unless this one fails."""
        try:
            return self._elaborated(module, parameters)[module].ports
        except (InputError, KeyError):
            if module in self.modules:
                raise
        raise InputError(f"module: give one of {', '.join(list(self.modules)[:40])}")

    def _run(self, *command: str | Path) -> None:
        includes = (f"-I{folder}" for folder in self.folders)
        try:
            tools.run([command[0], *includes, *command[1:]], _SECONDS, name=self.title)
        except ToolError as error:
            others = " or ".join(
                name for name, kind in SIMULATORS.items() if kind is not type(self)
            )
            raise InputError(
                f"{error}\nIf the Verilog is right, try --simulator {others}."
            ) from None


class Icarus(Simulator):
    title = "Icarus Verilog"
    _EMPTY = "pymukummer_empty"

    def _elaborated(self, top: str | None, parameters: Mapping[str, int]) -> dict[str, Module]:
        settings = [f"-P{top}.{name}={value}" for name, value in parameters.items()]
        # Icarus takes files with no module for an error, so it gets one of ours as well.
        (empty := self.work / "empty.v").write_text(f"module {self._EMPTY}; endmodule\n", "utf-8")
        program = self._compile(top, *settings, empty).read_text("utf-8", "replace")
        units = re.findall(r"\.scope module, .*\n \.timescale (-?\d+)", program)
        self.tick = max(self.tick, *(int(unit) + 2 for unit in units))
        return {k: v for k, v in design.from_vvp(program).items() if k != self._EMPTY}

    def compiled(self, bench: Path, waveform: bool) -> list[Command]:
        return [[tools.find("vvp", "iverilog"), "-n", self._compile(bench.stem, bench)]]

    def _compile(self, top: str | None, *more: str | Path) -> Path:
        out, options = self.work / "design.vvp", self.work / "options"
        options.write_text(f"+timescale+{_TIMESCALE}\n", "utf-8")
        command: Command = [tools.find("iverilog", "iverilog"), "-c", options, "-o", out]
        command += ["-s", top] if top else []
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

    def _elaborated(self, top: str | None, parameters: Mapping[str, int]) -> dict[str, Module]:
        settings = [f"-G{name}={value}" for name, value in parameters.items()]
        version = tools.run([tools.find("verilator", "verilator"), "--version"], _SECONDS).split()[
            1
        ]
        if tuple(map(int, re.findall(r"\d+", version))) >= (5, 22):
            tree = self._compile(top, "--json-only", *settings) / "Vtop.tree.json"
            return design.from_json(tree.read_text("utf-8"))
        tree = self._compile(top, "--xml-only", *settings) / "Vtop.xml"
        return design.from_xml(tree.read_text("utf-8"))

    def compiled(self, bench: Path, waveform: bool) -> list[Command]:
        """Verilator has no X, so one run takes each X for 0, and a second takes it for 1."""
        for program in ("g++", "make"):
            tools.find(program, program)
        options = "--binary --x-assign unique --x-initial unique -o model"
        quick = "-MAKEFLAGS OPT_FAST=-O1 -MAKEFLAGS OPT_GLOBAL=-O0 -MAKEFLAGS VM_PARALLEL_BUILDS=0"
        trace = ["--trace"] if waveform else []
        folder = self._compile(bench.stem, *options.split(), *quick.split(), *trace, bench)
        return [[folder / "model", f"+verilator+rand+reset+{bit}"] for bit in (0, 1)]

    def _compile(self, top: str | None, *more: str | Path) -> Path:
        folder = self.work / "verilated"
        options = "--prefix Vtop --timing --no-MMD -Wno-fatal -Wno-lint -Wno-style"
        command: Command = [tools.find("verilator", "verilator"), *options.split()]
        command += ["--timescale-override", _TIMESCALE, *(["--top-module", top] if top else [])]
        self._run(*command, "--Mdir", folder, *more, *self._sources)
        return folder


SIMULATORS: dict[str, type[Simulator]] = {"icarus": Icarus, "verilator": Verilator}


def chosen(name: str | None, sources: Sequence[Path], work: Path) -> Simulator:
    """Unless one is named, Icarus if it is installed: it starts at once, and knows X and Z."""
    if name not in (None, *SIMULATORS):
        raise InputError(f"Verilog runs on {' or '.join(SIMULATORS)}, not {name}")
    has_only_verilator = shutil.which("verilator") and not shutil.which("iverilog")
    return SIMULATORS[name or ("verilator" if has_only_verilator else "icarus")](sources, work)
