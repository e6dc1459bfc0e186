"""The testbench around a map's modules, and running it.

The testbench knows no handshake. For each line that it reads, it sets one module's inputs, runs
the clock, and prints that module's outputs. The line's numbers are the module, the cycles to run
at least and at most, the controls that end the run early and their levels, and then the inputs.
"""

import re
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from pymukummer.errors import InputError

from ... import tools
from ..software.lines import Lines
from .design import Port
from .mapfile import Control, Unit
from .simulators import Command, Simulator

_MARK = "pymukummer:"
_LOG_TAIL = 300
_MOST_LOG = 1 << 16  # bytes that are read of what one step printed
_MOST_WARNINGS = 3
# How both simulators start a message of their own, and how they say that a file is missing.
_WARNING = re.compile(r"^(?:%Warning|%Error|WARNING|ERROR)\b.*", re.M)
_NO_FILE = re.compile(r"\$readmem.*(?:Unable to open|not found)")

# It answers on standard error, so that a module's own $display cannot get in the way.
_BENCH = """\
`timescale {unit} / {unit}
module pymukummer_bench;
    localparam [31:0] IN = 32'h8000_0000, OUT = 32'h8000_0002, TICK = {tick};
    reg [31:0] unit, least, most, watched, levels, cycles;
    integer count;
{instances}
    initial begin
        if ($test$plusargs("waveform")) begin
            $dumpfile("{waveform}");
            $dumpvars;
        end
        forever begin
            count = $fscanf(IN, "%h %h %h %h %h", unit, least, most, watched, levels);
            if (count != 5) $finish;
{runs}
            $fflush(OUT);
        end
    end
endmodule
"""
_RUN = """\
            if (unit == {number}) begin
{reads}
                #(TICK) cycles = 0;
                while (cycles < least ||
                       cycles < most && (({watch} ^ ~levels) & watched) === 0) begin
                    #(4 * TICK) {clock} = !{clock};
                    #(5 * TICK) {clock} = !{clock};
                    #(TICK) cycles = cycles + 1;
                end
                $fflush;
                $fdisplay(OUT, "{mark} %h{formats}", cycles{outputs});
            end"""


class Sample(NamedTuple):
    cycles: int  # that the step took
    outputs: dict[str, str]  # by port, in binary, with x or z for a bit that is not defined


class StoppedError(Exception):
    """The simulation has ended, or hangs."""

    def __init__(self, problem: str, waited: float | None = None) -> None:
        super().__init__(problem)
        self.waited = waited


class MissingFileError(InputError):
    """A module reads a file that the simulator cannot find."""


def _ports(unit: Unit, way: str) -> list[Port]:
    clock = unit.controls.get("clock")
    return [p for p in unit.ports.values() if p.way == way and not (clock and p.name == clock.port)]


def _watchable(unit: Unit) -> list[str]:
    """The outputs that are controls."""
    return [x.port for x in unit.controls.values() if unit.ports[x.port].way == "output"]


def _declared(port: Port, net: str) -> Iterator[str]:
    """The port's bits are in `net`. An unpacked array's elements are in `net`_array as well."""
    is_input = port.way == "input"
    yield f"{'reg' if is_input else 'wire'} [{port.width - 1}:0] {net}{' = 0' if is_input else ''};"
    if is_input:
        yield f"reg [{port.width - 1}:0] {net}_read;"
    if port.bounds:
        width = port.width // len(port.indices)
        yield f"wire [{width - 1}:0] {net}_array [{port.bounds[0]}:{port.bounds[1]}];"
        for n, index in enumerate(port.indices):
            sides = f"{net}_array[{index}]", f"{net}[{n * width} +: {width}]"
            yield "assign {} = {};".format(*sides[:: 1 if is_input else -1])


def write_bench(units: Sequence[Unit], simulator: Simulator) -> Path:
    instances, runs = [], []
    for number, unit in enumerate(units):
        name, clock = unit.operation.name, unit.controls.get("clock")
        inputs, outputs = _ports(unit, "input"), _ports(unit, "output")
        nets = {port.name: f"{name}_port{i}" for i, port in enumerate(inputs + outputs)}
        watch = ", ".join(["1'b0", *(nets[port] for port in reversed(_watchable(unit)))])
        pins = {k: f"{net}_array" if unit.ports[k].bounds else net for k, net in nets.items()}
        pins |= {clock.port: f"{name}_clock"} if clock else {}
        parameters = ", ".join(f".{key}({value})" for key, value in unit.parameters.items())
        instances += [
            f"reg {name}_clock = {int(bool(clock and not clock.active))};",
            *(line for port in inputs + outputs for line in _declared(port, nets[port.name])),
            f"wire [31:0] {name}_watch = {{{watch}}};",
            f"\\{unit.module} {f'#({parameters})' if parameters else ''} {name} (",
            ", ".join(f".\\{port} ({net})" for port, net in pins.items()) + ");",
        ]
        # Verilator does not notice a change that $fscanf makes, but only an assignment.
        reads = (
            f'count = $fscanf(IN, "%h", {net}_read); {net} = {net}_read;'
            for net in (nets[port.name] for port in inputs)
        )
        runs.append(
            _RUN.format(
                number=number,
                reads="\n".join(reads),
                watch=f"{name}_watch",
                clock=f"{name}_clock",
                mark=_MARK,
                formats=" %b" * len(outputs),
                outputs="".join(f", {nets[port.name]}" for port in outputs),
            )
        )
    # A source with no time scale takes the testbench's, so that is kept far below the tick.
    exponent = simulator.tick - 3
    path = simulator.work / "pymukummer_bench.v"
    text = _BENCH.format(
        unit=f"{10 ** (exponent % 3)}{('ns', 'us', 'ms', 's')[exponent // 3 + 3]}",
        tick=1000,
        instances="\n".join(instances),
        runs="\n".join(runs),
        waveform=waveform_file(simulator.work).as_posix(),
    )
    path.write_text(text, "utf-8")
    return path


def waveform_file(work: Path) -> Path:
    return work / "waveform.vcd"


class Bench:
    """A running testbench. With several programs, a bit on which they differ is an x."""

    def __init__(self, units: Sequence[Unit], runs: list[Lines], log: Path, timeout: float) -> None:
        self._numbers = {unit.operation.name: i for i, unit in enumerate(units)}
        self._runs, self._log, self._timeout = runs, log, timeout
        self.warnings: list[str] = []  # the simulator's first few

    def step(
        self,
        unit: Unit,
        inputs: Mapping[str, int],
        cycles: int = 0,
        until: Sequence[Control] = (),
        most: int = 0,
    ) -> Sample:
        """Run that many cycles, and then on until one of the controls is active, up to `most`."""
        places = [(_watchable(unit).index(control.port), control.active) for control in until]
        watch = sum(1 << n for n, _ in places), sum(level << n for n, level in places)
        numbers = self._numbers[unit.operation.name], cycles, most, *watch
        values = (inputs[port.name] for port in _ports(unit, "input"))
        line = " ".join(f"{number:x}" for number in (*numbers, *values))
        for run in self._runs:
            run.send(line + " ")
        first, *others = (self._answer(run) for run in self._runs)
        self._printed()
        for other in (other for other in others if other != first):
            is_in_step = first[0] == other[0]
            first[1:] = (
                "".join(a if a == b and is_in_step else "x" for a, b in zip(*pair, strict=True))
                for pair in zip(first[1:], other[1:], strict=True)
            )
        names = (port.name for port in _ports(unit, "output"))
        return Sample(int(first[0], 16), dict(zip(names, first[1:], strict=True)))

    def _answer(self, run: Lines) -> list[str]:
        deadline = time.monotonic() + self._timeout
        while line := run.receive(max(deadline - time.monotonic(), 0)):
            if line.startswith(_MARK):
                return line.lower().split()[1:]
        said = " ".join(self._printed()[-_LOG_TAIL:].split())
        if line is None:
            problem = f"the simulation gave no answer within {self._timeout:g} s"
            raise StoppedError(problem, self._timeout)
        raise StoppedError(f"the module ended the simulation{': ' if said else ''}{said}")

    def _printed(self) -> str:
        """What the simulator has printed. The log is emptied, since it may grow without end."""
        if not (size := self._log.stat().st_size):
            return ""
        with self._log.open("r+b") as log:
            log.seek(max(size - _MOST_LOG, 0))
            text = log.read(_MOST_LOG).decode("utf-8", "replace")
            log.truncate(0)
        for warning in (line.strip()[:_LOG_TAIL] for line in _WARNING.findall(text)):
            if _NO_FILE.search(warning):
                raise MissingFileError(
                    f"a module reads a file that is not here or beside any source. {warning}"
                )
            if warning not in self.warnings and len(self.warnings) < _MOST_WARNINGS:
                self.warnings.append(warning)
        return text

    def finish(self) -> None:
        """End in good order, which completes a waveform."""
        for run in self._runs:
            run.end_input()
            with suppress(subprocess.TimeoutExpired):
                run.process.wait(self._timeout)


@contextmanager
def running(
    units: Sequence[Unit], commands: Sequence[Command], work: Path, timeout: float, folder: Path
) -> Iterator[Bench]:
    """The modules find their files from `folder`."""
    runs = []
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
        (log := work / "log").write_bytes(b"")
        output = stack.enter_context(log.open("ab"))
        for command in commands:
            started = tools.started(command, stdout=output, cwd=folder, **pipes)
            process = stack.enter_context(started)
            process.stdout, process.stderr = process.stderr, None  # The answers come there.
            runs.append(Lines(process))
            stack.callback(runs[-1].end_input)
        yield Bench(units, runs, log, timeout)
