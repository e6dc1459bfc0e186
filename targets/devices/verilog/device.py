"""The modules of a map, as a `Device`."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from pymukummer import kat
from pymukummer.errors import InputError
from pymukummer.kat import Placement
from pymukummer.operations import Layer, Operation, Result
from pymukummer.plumbing.files import write
from pymukummer.plumbing.text import counted

from ...device import ORDINARY, Identity, Problem, ProblemKind, Reply, typical_inputs
from ..maps.bounds import are_below
from . import simulators
from .bench import (
    Bench,
    MissingFileError,
    Sample,
    StoppedError,
    running,
    waveform_file,
    write_bench,
)
from .disturbances import Job, disturb
from .handshake import BrokenHandshakeError, Driver
from .mapfile import Map, Unit, read_map
from .simulators import Command

_LATENCY_SEARCH = 300  # cycles beyond the map's
_DISTURBED = 1 / 8  # The share of the cases that are disturbed, besides each module's first.

_Inputs = tuple[bytes, ...]


@contextmanager
def opened(
    files: Sequence[Path],
    map_file: Path,
    simulator: str | None,
    timeout: float,
    waveform: Path | None = None,
) -> Iterator["VerilogDevice"]:
    """The first wrong answer is run again, to write `waveform`."""
    with tempfile.TemporaryDirectory(prefix="pymukummer-") as work, ExitStack() as stack:
        tool = simulators.chosen(simulator, files, Path(work))
        yield VerilogDevice(read_map(map_file, tool), tool, stack, timeout, waveform)


class VerilogDevice:
    retries = 0

    def __init__(
        self,
        map: Map,
        simulator: simulators.Simulator,
        stack: ExitStack,
        timeout: float,
        waveform: Path | None,
    ) -> None:
        self._map, self._units, self._work = map, list(map.units.values()), simulator.work
        self._stack, self._timeout, self._waveform = stack, timeout, waveform
        self._commands = simulator.compiled(write_bench(self._units, simulator), bool(waveform))
        self._drivers: dict[str, Driver] = {}
        self._last: dict[str, _Inputs] = {}  # each module's, since a failure may depend on them
        self._cycles: dict[str, int] = {}  # of each module's first answer
        name = ", ".join(dict.fromkeys(unit.module for unit in self._units))
        self.identity = Identity(
            name, "a testbench", frozenset(map.units), 0, simulator.title, lazy=map.lazy
        )
        self._find_folder([Path.cwd(), *simulator.folders])
        for unit in self._units:
            if unit.latency:
                self._check_latency(unit)

    def run(self, operation: Operation, inputs: _Inputs, placement: Placement = ORDINARY) -> Reply:
        unit, name = self._map.units[operation.name], operation.name
        if _on_ports(unit, inputs) is None:
            return _not_passed(unit, inputs)
        is_first = name not in self._last
        try:
            if name not in self._drivers:
                self._drivers[name] = Driver(self._bench, unit)
            reply = self._reply(self._drivers[name], inputs, is_first)
        except (StoppedError, BrokenHandshakeError) as error:
            reply = Reply.crash(str(error), getattr(error, "waited", None))
        remarks = [f"The simulator said: {warning}" for warning in self._bench.warnings]
        if reply.crashed or reply.has(ProblemKind.BROKEN_RULE):
            self._start()
        if reply.cycles and reply.outputs is not None:
            usual = self._cycles.setdefault(name, reply.cycles)
            remarks.append(
                f"{name} took {counted(usual, 'cycle')} on its first case."
                if reply.cycles == usual
                else f"The cycles of {name} depend on its input. --json gives their range."
            )
        if self._waveform and not self._grader(unit, inputs)(reply):
            self._record(unit, inputs, is_first, self._waveform)
            remarks.append(
                f"{self._waveform} shows the first wrong answer, after the case before it."
            )
            self._waveform = None
        self._last[name] = inputs
        return replace(reply, remarks=tuple(remarks))

    def restart(self) -> None:
        self._last.clear()
        self._start()

    def _start(self) -> None:
        self._stack.close()
        self._drivers.clear()
        self._bench = self._stack.enter_context(self._running(self._commands))

    def _running(self, commands: Sequence[Command]) -> AbstractContextManager[Bench]:
        return running(self._units, commands, self._work, self._timeout, self._folder)

    def _find_folder(self, folders: Sequence[Path]) -> None:
        """Start in the first of these from which the modules can read their files."""
        for self._folder in folders:
            self.restart()
            try:
                with suppress(StoppedError):  # The first case will report that.
                    Driver(self._bench, self._units[0])
            except MissingFileError as error:
                missing = error
            else:
                return self.restart()
        raise missing

    def _reply(self, driver: Driver, inputs: _Inputs, is_first: bool) -> Reply:
        """Any disturbance is chosen by the inputs alone, so that a replay repeats it."""
        unit, random = driver.unit, Random(b"".join(inputs))
        reply, job = self._job(driver, inputs)
        if (random.random() < _DISTURBED or is_first) and job and "clock" in unit.controls:
            _, other = self._job(driver, typical_inputs(unit.operation, 0))
            try:
                problem = other and disturb(driver, job, other, random)
            except BrokenHandshakeError as error:
                problem = f"after a reset in mid-operation, {error}"
            if problem:
                return replace(reply, problems=(Problem(ProblemKind.BROKEN_RULE, problem),))
        return reply

    def _job(self, driver: Driver, inputs: _Inputs) -> tuple[Reply, Job | None]:
        """Run one case undisturbed. There is a job only if the answer is right."""
        unit = driver.unit
        if (values := _on_ports(unit, inputs)) is None:
            return _not_passed(unit, inputs), None
        sample, is_right = driver.run(values), self._grader(unit, inputs)
        job = Job(values, sample.cycles, lambda other: is_right(_from_ports(unit, other)))
        reply = _from_ports(unit, sample)
        return reply, job if reply.outputs is not None and is_right(reply) else None

    def _grader(self, unit: Unit, inputs: _Inputs) -> Callable[[Reply], bool]:
        case = kat.Case(unit.operation, 0, "", (), inputs, unit.operation.expect(*inputs))
        return lambda reply: (
            not reply.problems and not kat.grade(case, reply.outputs, self._map.lazy)
        )

    def _check_latency(self, unit: Unit) -> None:
        """A wrong latency would make every answer wrong, and is the map's fault."""
        inputs = typical_inputs(unit.operation, 0)
        if values := _on_ports(unit, inputs):
            with suppress(StoppedError, BrokenHandshakeError):
                driver = Driver(self._bench, replace(unit, latency=1))
                samples = [driver.run(values)]
                samples += (
                    driver.step(1) for _ in range(min(unit.latency, 10_000) + _LATENCY_SEARCH)
                )
                grader = self._grader(unit, inputs)
                is_right = [grader(_from_ports(unit, sample)) for sample in samples]
                if any(is_right) and not all(is_right[unit.latency - 1 : unit.latency]):
                    raise InputError(
                        f"{unit.operation.name}.latency: the right answer comes after"
                        f" {1 + is_right.index(True)} cycles, and not {unit.latency}"
                    )
        self.restart()

    def _record(self, unit: Unit, inputs: _Inputs, is_first: bool, path: Path) -> None:
        with self._running([[*self._commands[0], "+waveform"]]) as bench:
            with suppress(StoppedError, BrokenHandshakeError):
                driver = Driver(bench, unit)
                if last := self._last.get(unit.operation.name):
                    self._job(driver, last)
                self._reply(driver, inputs, is_first)
                driver.step(1)
            bench.finish()
        write(path, waveform_file(self._work).read_bytes())


def _on_ports(unit: Unit, inputs: _Inputs) -> Mapping[str, int] | None:
    """The value of each port that holds an input, or None if the module does not take these."""
    stored = unit.representation.encode(inputs)
    if stored is None or not are_below(unit.elements_below, unit.operation, inputs):
        return None
    values: dict[str, int] = {}
    for wiring, data in zip(unit.inputs, stored, strict=True):
        if (encoded := wiring.encode(data)) is None:
            return None
        for name, value in encoded:
            values[name] = values.get(name, unit.constants.get(name, 0)) | value
    return values


def _not_passed(unit: Unit, inputs: _Inputs) -> Reply:
    """The module never sees such inputs, so it gets no credit for refusing them."""
    operation, result = unit.operation, unit.operation.expect(*inputs).result
    is_inner = operation.layer is not Layer.PROTOCOL
    is_optional = result is Result.ACCEPTABLE or (result is Result.INVALID and is_inner)
    if is_optional or not are_below(unit.elements_below, operation, inputs):
        return Reply(None, declined=True)
    if result is Result.VALID:
        return Reply(None, undecided="its inputs do not fit the ports")
    return Reply(
        None,
        undecided="its inputs must be refused, and do not fit the ports. Include the logic that"
        " checks the bits which the ports lack",
    )


def _from_ports(unit: Unit, sample: Sample) -> Reply:
    ok, cycles = unit.controls.get("ok"), sample.cycles or None
    if ok and sample.outputs[ok.port] == str(1 - ok.active):
        return Reply(None, cycles=cycles)
    parts = {ok.port: sample.outputs[ok.port]} if ok else {}
    parts |= {x.text: x.of(sample.outputs) for wiring in unit.outputs for x in wiring.bits}
    for name, digits in parts.items():
        if undefined := sorted(set(digits) & set("xz")):
            text = f"{name} holds {' and '.join(undefined).upper()}: {_in_hex(digits)}"
            return Reply(None, (Problem(ProblemKind.UNDEFINED, text),))
    stored = [wiring.decode(sample.outputs) for wiring in unit.outputs]
    return Reply(unit.representation.decode(stored), cycles=cycles)


def _in_hex(digits: str) -> str:
    """With x or z for each hex digit that has such a bit."""
    padded = "0" * (-len(digits) % 4) + digits
    groups = (padded[i : i + 4] for i in range(0, len(padded), 4))
    return "".join(f"{int(group, 2):x}" if group.isdigit() else max(group) for group in groups)
