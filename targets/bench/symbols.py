"""Counting any function of an ELF by its symbol, so that other schemes can be set beside ours."""

import re
from collections.abc import Sequence
from pathlib import Path

from pymukummer import __version__
from pymukummer.errors import InputError
from pymukummer.operations import Draw
from pymukummer.plumbing.tables import Table
from pymukummer.plumbing.text import one_line

from ..devices.elf.arguments import IntegerType
from ..devices.elf.calling import CYCLES_PER_SECOND
from ..devices.elf.mapfile import entry_of
from ..devices.maps.tables import about
from ..reports import page
from ..routes import Elf, Route
from ..sim.machine import Call, Machine, Sized
from ..toolchain.linking import linked
from ..toolchain.prototypes import read_prototypes
from .measure import UnmeasurableError
from .report import JSON_VERSION, Summary
from .run import Plan
from .tables import profile_table

# A function whose arguments are not given gets buffers of this size, and integers of this value.
_BUFFER, _INTEGER = 256, 32
_POINTERS = 4  # With no prototype either, it gets this many buffers.
_EXAMPLE = "f(out[64], key[32], uint64 32)"


def summary(route: Route, calls: Sequence[str], plan: Plan) -> Summary:
    """Make each call in turn, with the same variables and named buffers. No answer is checked."""
    if not isinstance(route, Elf):
        raise InputError("--symbol needs --elf.")
    program = linked(route.elf)
    if route.map_file:  # It may name the CPU, and functions to set the program up.
        with route.open() as device:
            machine = device.machine
    else:
        machine = Machine(program.elf)
    caller = _Caller(machine, program.elf, Draw(plan.seed, "bench symbols"))
    limit, results = int(route.timeout * CYCLES_PER_SECOND), []
    for text in calls:
        with about(f"--symbol {text[:80]!r}"):
            name, call = caller.call(text, limit, plan.functions)
        if call.crash:
            lacking = f" The file lacks {', '.join(program.missing)}." if program.missing else ""
            raise UnmeasurableError(
                f"{name} stopped: {call.crash}.{lacking} Check its arguments, as in {_EXAMPLE!r}"
            )
        results.append((name, call))
    return _summary(route.elf, machine, results, plan)


class _Caller:
    def __init__(self, machine: Machine, elf: Path, draw: Draw) -> None:
        self._machine, self._elf, self._draw = machine, elf, draw
        self._buffers: dict[str, int] = {}

    def call(self, text: str, limit: int, profile: bool) -> tuple[str, Call]:
        if not (match := re.fullmatch(r"\s*([^()]+?)\s*(?:\((.*)\)\s*)?", text)):
            raise InputError(f"give a name, or a call such as {_EXAMPLE}")
        name = match[1]
        is_address = re.fullmatch(r"0x[0-9a-fA-F]+", name)
        entry = entry_of(int(name, 0) if is_address else name, self._machine)
        if match[2] is not None:
            texts = [each.strip() for each in match[2].split(",")] if match[2].strip() else []
        else:
            declared = read_prototypes(self._elf, [entry.address]).get(entry.address)
            kinds = declared.kinds if declared else (None,) * _POINTERS
            texts = [f"{k} {_INTEGER}" if k else f"_{i}[{_BUFFER}]" for i, k in enumerate(kinds)]
        arguments = list(map(self._argument, texts))
        return name, self._machine.call(entry.address, *arguments, limit=limit, profile=profile)

    def _argument(self, text: str) -> int | Sized:
        machine = self._machine
        if match := re.fullmatch(r"hex ((?:[0-9a-fA-F]{2} ?)+)", text):
            return machine.allocate(bytes.fromhex(match[1]))
        if match := re.fullmatch(r"(?:(\w+) )?(0x[0-9a-fA-F]{1,16}|0|-?[1-9][0-9]{0,19})", text):
            return Sized(int(match[2], 0), IntegerType.named(match[1] or "int", machine.word).size)
        if match := re.fullmatch(r"(\w+) ?\[([0-9]{1,6})\]", text):
            self._buffers[match[1]] = machine.allocate(self._draw.bytes(int(match[2])))
            return self._buffers[match[1]]
        if text in self._buffers:
            return self._buffers[text]
        raise InputError(
            f"{text[:40]!r} is not a number, a new buffer such as key[32], the name of an earlier"
            " buffer, or hex bytes"
        )


def _summary(
    elf: Path, machine: Machine, results: Sequence[tuple[str, Call]], plan: Plan
) -> Summary:
    emulator, status = machine.cpu.emulator, IntegerType(machine.word, signed=True)
    unit = "cycles" if emulator.cycles else "instructions"
    facts = {
        "Device": one_line(f"{elf.name}, on an emulated {machine.chip}"),
        "Simulated": f"yes ({emulator.name}); {unit} are {emulator.cycles or 'counted'}",
        "Flash": f"{machine.executable.flash_bytes:,} bytes",
        "Seed": one_line(plan.seed),
    }
    rows = [(one_line(name), c.cycles, c.stack, status.narrowed(c.value)) for name, c in results]
    tables = [Table(("Function", unit, "stack", "returned, as an int"), rows)]
    tables += [profile_table(one_line(name), c.profile, unit) for name, c in results if c.profile]
    notes = [one_line(f"{name} {problem}.") for name, call in results for problem in call.problems]
    notes.append("No answer was checked. A function that refuses its inputs may return early.")
    data = {
        "version": JSON_VERSION,
        "pymukummer": __version__,
        "seed": plan.seed,
        "cpu": machine.cpu.name,
        "simulated": True,
        "unit": unit,
        "basis": emulator.cycles or "measured",
        "flash": machine.executable.flash_bytes,
        "symbols": [dict(zip(("symbol", unit, "stack", "returned"), r, strict=True)) for r in rows],
        "notes": notes,
    }
    counts = page.section(unit.capitalize(), " ".join(notes), "".join(t.html() for t in tables))
    html = page.document("μKummer benchmark", page.facts(facts), counts)
    return Summary(facts, [*tables, "", *notes], data, html)
