"""The testbench around a map's modules, and running it.

The testbench knows no handshake. For each line that it reads, it sets one module's inputs, runs
the clock, and prints that module's outputs. The line's numbers are the module, the cycles to run
at least and at most, an output that ends the run early and its level, and then the inputs.
"""

import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ... import tools
from ..software.lines import Lines
from .mapfile import Control, Unit
from .simulators import Command, Port

_MARK = "pymukummer:"
_LOG_TAIL = 300

# It answers on standard error, so that a module's own $display cannot get in the way.
_BENCH = """\
`timescale 1ns / 1ps
module pymukummer_bench;
    localparam [31:0] IN = 32'h8000_0000, OUT = 32'h8000_0002;
    reg [31:0] unit, least, most, watched, level, cycles;
    integer count;
{instances}
    initial begin
        if ($test$plusargs("waveform")) begin
            $dumpfile("{waveform}");
            $dumpvars;
        end
        forever begin
            count = $fscanf(IN, "%h %h %h %h %h", unit, least, most, watched, level);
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
                #10 cycles = 0;
                while (cycles < least || cycles < most && {watch}[watched] === !level[0]) begin
                    #40 {clock} = !{clock};
                    #50 {clock} = !{clock};
                    #10 cycles = cycles + 1;
                end
                $fdisplay(OUT, "{mark} %h{formats}", cycles{outputs});
            end"""


class Sample(NamedTuple):
    cycles: int  # that the step took
    outputs: dict[str, str]  # by port, in hex, with x or z for a digit that is not defined


class StoppedError(Exception):
    """The simulation has ended, or hangs."""

    def __init__(self, problem: str, waited: float | None = None) -> None:
        super().__init__(problem)
        self.waited = waited


def _ports(unit: Unit, way: str) -> list[Port]:
    clock = unit.controls.get("clock")
    return [p for p in unit.ports.values() if p.way == way and not (clock and p.name == clock.port)]


def write_bench(units: Sequence[Unit], work: Path) -> Path:
    instances, runs = [], []
    for number, unit in enumerate(units):
        name, clock = unit.operation.name, unit.controls.get("clock")
        inputs, outputs = _ports(unit, "input"), _ports(unit, "output")
        nets = {port.name: f"{name}_port{i}" for i, port in enumerate(inputs + outputs)}
        watch = ", ".join(f"{nets[port.name]}[0]" for port in reversed(outputs))
        pins = nets | ({clock.port: f"{name}_clock"} if clock else {})
        parameters = ", ".join(f".{key}({value})" for key, value in unit.parameters.items())
        instances += [
            f"reg {name}_clock = {int(bool(clock and not clock.active))};",
            *(f"reg [{p.width - 1}:0] {nets[p.name]} = 0, {nets[p.name]}_read;" for p in inputs),
            *(f"wire [{port.width - 1}:0] {nets[port.name]};" for port in outputs),
            f"wire [{len(outputs) - 1}:0] {name}_watch = {{{watch}}};",
            f"{unit.module} {f'#({parameters})' if parameters else ''} {name} (",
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
                formats=" %h" * len(outputs),
                outputs="".join(f", {nets[port.name]}" for port in outputs),
            )
        )
    path, waveform = work / "pymukummer_bench.v", waveform_file(work).as_posix()
    text = _BENCH.format(instances="\n".join(instances), runs="\n".join(runs), waveform=waveform)
    path.write_text(text, "utf-8")
    return path


def waveform_file(work: Path) -> Path:
    return work / "waveform.vcd"


class Bench:
    """A running testbench. With several programs, a digit on which they differ is an x."""

    def __init__(self, units: Sequence[Unit], runs: list[Lines], log: Path, timeout: float) -> None:
        self._numbers = {unit.operation.name: i for i, unit in enumerate(units)}
        self._runs, self._log, self._timeout = runs, log, timeout

    def step(
        self,
        unit: Unit,
        inputs: Mapping[str, int],
        cycles: int = 0,
        until: Control | None = None,
        most: int = 0,
    ) -> Sample:
        """Run that many cycles, and then on until a control is active, up to `most` in all."""
        names = [port.name for port in _ports(unit, "output")]
        watch = (names.index(until.port), until.active) if until else (0, 0)
        numbers = self._numbers[unit.operation.name], cycles, most, *watch
        values = (inputs[port.name] for port in _ports(unit, "input"))
        self._log.write_bytes(b"")  # it is read only after a stop, and may grow without end
        line = " ".join(f"{number:x}" for number in (*numbers, *values))
        for run in self._runs:
            run.send(line + " ")
        first, *others = (self._answer(run) for run in self._runs)
        for other in others:
            is_in_step = first[0] == other[0]
            first[1:] = (
                "".join(a if a == b and is_in_step else "x" for a, b in zip(*pair, strict=True))
                for pair in zip(first[1:], other[1:], strict=True)
            )
        return Sample(int(first[0], 16), dict(zip(names, first[1:], strict=True)))

    def _answer(self, run: Lines) -> list[str]:
        deadline = time.monotonic() + self._timeout
        while line := run.receive(max(deadline - time.monotonic(), 0)):
            if line.startswith(_MARK):
                return line.lower().split()[1:]
        if line is None:
            problem = f"the simulation gave no answer within {self._timeout:g} s"
            raise StoppedError(problem, self._timeout)
        said = " ".join(self._log.read_text("utf-8", "replace")[-_LOG_TAIL:].split())
        raise StoppedError(f"the module ended the simulation{': ' if said else ''}{said}")

    def finish(self) -> None:
        """End in good order, which completes a waveform."""
        for run in self._runs:
            run.end_input()
            with suppress(subprocess.TimeoutExpired):
                run.process.wait(self._timeout)


@contextmanager
def running(
    units: Sequence[Unit], commands: Sequence[Command], work: Path, timeout: float
) -> Iterator[Bench]:
    log, runs = work / "log", []
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
        output = stack.enter_context(log.open("ab"))
        for command in commands:
            process = stack.enter_context(tools.started(command, stdout=output, **pipes))
            process.stdout, process.stderr = process.stderr, None  # where the answers come
            runs.append(Lines(process))
            stack.callback(runs[-1].end_input)
        yield Bench(units, runs, log, timeout)
