"""The modules of a map, as a `Device`."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from pymukummer import kat
from pymukummer.errors import InputError
from pymukummer.kat import Placement
from pymukummer.operations import Operation, Result
from pymukummer.plumbing.files import write

from ...device import ORDINARY, Identity, Problem, ProblemKind, Reply, typical_inputs
from ..maps.bounds import are_below
from . import simulators, sources
from .bench import Sample, StoppedError, running, waveform_file, write_bench
from .handshake import BrokenHandshakeError, Driver
from .mapfile import Map, Unit, read_map

_LATENCY_SEARCH = 300  # cycles beyond the map's

_Inputs = Mapping[str, int]  # by port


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
        modules = sources.modules(files)
        tool = simulators.chosen(simulator, files, Path(work))
        yield VerilogDevice(read_map(map_file, modules, tool), tool, stack, timeout, waveform)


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
        self._units, self._work = list(map.units.values()), simulator.work
        self._stack, self._timeout, self._waveform = stack, timeout, waveform
        self._commands = simulator.compiled(write_bench(self._units, self._work), bool(waveform))
        self._drivers: dict[str, Driver] = {}
        self._last: dict[str, _Inputs] = {}  # each unit's, since a fault may depend on them
        self._cycles: dict[str, int] = {}  # of each unit's first answer
        self._map = map
        name = ", ".join(dict.fromkeys(unit.module for unit in self._units))
        self.identity = Identity(
            name, "a testbench", frozenset(map.units), 0, simulator.title, lazy=map.lazy
        )
        self._restart()
        for unit in self._units:
            if unit.latency:
                self._check_latency(unit)

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ORDINARY
    ) -> Reply:
        unit, name = self._map.units[operation.name], operation.name
        if (values := _on_ports(unit, inputs)) is None:
            if operation.expect(*inputs).result is Result.VALID:
                return Reply(None, undecided="some of its inputs do not fit the ports")
            return Reply(None)
        reply, remarks = self._reply(unit, values), []
        if reply.cycles and reply.outputs is not None:
            usual = self._cycles.setdefault(name, reply.cycles)
            remarks.append(
                f"{name} took {usual:,} cycle{'s' if usual > 1 else ''} on its first case."
                if reply.cycles == usual
                else f"The cycles of {name} depend on its input. --json gives their range."
            )
        if self._waveform and not self._is_right(operation, inputs, reply):
            self._record(unit, [*filter(None, [self._last.get(name)]), values], self._waveform)
            remarks.append(
                f"{self._waveform} shows the first wrong answer, after the case before it."
            )
            self._waveform = None
        self._last[name] = values
        return replace(reply, remarks=tuple(remarks))

    def _restart(self) -> None:
        self._stack.close()
        self._drivers.clear()
        bench = running(self._units, self._commands, self._work, self._timeout)
        self._bench = self._stack.enter_context(bench)

    def _reply(self, unit: Unit, values: _Inputs) -> Reply:
        name = unit.operation.name
        try:
            if name not in self._drivers:
                self._drivers[name] = Driver(self._bench, unit)
            return _from_ports(unit, self._drivers[name].run(values))
        except (StoppedError, BrokenHandshakeError) as error:
            self._restart()
            waited = getattr(error, "waited", None)
            return Reply.crash(str(error), waited)

    def _is_right(self, operation: Operation, inputs: tuple[bytes, ...], reply: Reply) -> bool:
        case = kat.Case(operation, 0, "", (), inputs, operation.expect(*inputs))
        return not reply.problems and kat.grade(case, reply.outputs, self._map.lazy) is None

    def _check_latency(self, unit: Unit) -> None:
        """A wrong latency would make every answer wrong, and is the map's fault."""
        operation = unit.operation
        inputs = typical_inputs(operation, 0)
        if values := _on_ports(unit, inputs):
            with suppress(StoppedError, BrokenHandshakeError):
                driver = Driver(self._bench, replace(unit, latency=1))
                samples = [driver.run(values)]
                samples += (
                    driver.step(1) for _ in range(min(unit.latency, 10_000) + _LATENCY_SEARCH)
                )
                is_right = [
                    self._is_right(operation, inputs, _from_ports(unit, x)) for x in samples
                ]
                if any(is_right) and not all(is_right[unit.latency - 1 : unit.latency]):
                    raise InputError(
                        f"{operation.name}.latency: the right answer comes after"
                        f" {1 + is_right.index(True)} cycles, and not {unit.latency}"
                    )
        self._restart()

    def _record(self, unit: Unit, cases: list[_Inputs], path: Path) -> None:
        command = [*self._commands[0], "+waveform"]
        with running(self._units, [command], self._work, self._timeout) as bench:
            with suppress(StoppedError, BrokenHandshakeError):
                driver = Driver(bench, unit)
                for values in cases:
                    driver.run(values)
                driver.step(1)
            bench.finish()
        write(path, waveform_file(self._work).read_bytes())


def _on_ports(unit: Unit, inputs: tuple[bytes, ...]) -> _Inputs | None:
    """None if the module does not take these inputs."""
    stored = unit.representation.encode(inputs)
    if stored is None or not are_below(unit.elements_below, unit.operation, inputs):
        return None
    values: dict[str, int] = {}
    for part, data in zip(unit.operation.inputs, stored, strict=True):
        if (encoded := unit.wirings[part.name].encode(data)) is None:
            return None
        values |= encoded
    return values


def _from_ports(unit: Unit, sample: Sample) -> Reply:
    wirings = [unit.wirings[part.name] for part in unit.operation.outputs]
    ok, cycles = unit.controls.get("ok"), sample.cycles or None
    if ok and sample.outputs[ok.port] == str(1 - ok.active):
        return Reply(None, cycles=cycles)
    names = [*([ok.port] if ok else []), *(port.name for x in wirings for port in x.ports)]
    for name in names:
        if undefined := sorted(set(digits := sample.outputs[name]) & set("xz")):
            what = " and ".join(undefined).upper()
            return Reply(None, (Problem(ProblemKind.UNDEFINED, f"{name} holds {what}: {digits}"),))
    values = {name: int(sample.outputs[name], 16) for name in names}
    stored = [wiring.decode(values) for wiring in wirings]
    return Reply(unit.representation.decode(stored), cycles=cycles)
