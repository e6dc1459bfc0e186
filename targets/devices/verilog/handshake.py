"""Driving one module through one case, by whichever handshake its table names."""

from collections.abc import Mapping

from .bench import Bench, Sample
from .mapfile import Unit

_RESET_CYCLES = 16
_REST_CYCLES = 2  # between cases, for a module to return to its idle state
_STALL_CYCLES = 3  # for which a valid result is left waiting


class BrokenHandshakeError(Exception):
    pass


class Driver:
    def __init__(self, bench: Bench, unit: Unit) -> None:
        """It resets the module."""
        self._bench, self._unit = bench, unit
        self._inputs = dict.fromkeys(unit.ports, 0) | dict(unit.constants)
        self._set(start=False, in_valid=False, out_ready=False, reset=True)
        self.step(_RESET_CYCLES)
        self._set(reset=False)

    def step(self, cycles: int = 0) -> Sample:
        return self._bench.step(self._unit, self._inputs, cycles)

    def run(self, inputs: Mapping[str, int]) -> Sample:
        """The outputs once they are ready, and the cycles from the edge that took the inputs."""
        unit, controls = self._unit, self._unit.controls
        if "clock" not in controls:
            self._inputs |= inputs
            return self.step()
        self.step(_REST_CYCLES)
        self._inputs |= inputs
        self._set(start=True, in_valid=True)
        # Some modules take their inputs only while their result could be taken too.
        self._set(out_ready=True)
        offered = self._await("in_ready") if "in_ready" in controls else self.step()
        self.step(1)
        self._set(start=False, in_valid=False, out_ready=False)
        if "out_ready" in controls and self._is(offered, "out_valid"):
            return offered  # the result was taken on the same edge as the inputs
        if not unit.holds_inputs:  # so a module that reads them late gets them wrong
            self._inputs |= {k: ~v % 2 ** unit.ports[k].width for k, v in inputs.items()}
        if unit.latency:
            return self.step(unit.latency - 1)._replace(cycles=unit.latency)
        result = self._await("done" if "done" in controls else "out_valid")
        if "out_ready" in controls:
            self._take(result)
        return result._replace(cycles=1 + result.cycles)

    def _take(self, result: Sample) -> None:
        """A result must wait, unchanged, until it is taken."""
        later = self.step(_STALL_CYCLES)
        self._set(out_ready=True)
        self.step(1)
        self._set(out_ready=False)
        if not self._is(later, "out_valid") or self._answer(later) != self._answer(result):
            ready = self._unit.controls["out_ready"].port
            raise BrokenHandshakeError(f"the result did not wait for {ready}")

    def _answer(self, sample: Sample) -> list[str]:
        wirings = (self._unit.wirings[part.name] for part in self._unit.operation.outputs)
        return [sample.outputs[port.name] for wiring in wirings for port in wiring.ports]

    def _await(self, key: str) -> Sample:
        unit, control = self._unit, self._unit.controls[key]
        sample = self._bench.step(unit, self._inputs, 0, control, unit.max_cycles)
        if (level := sample.outputs[control.port]) not in "01":
            raise BrokenHandshakeError(f"{control.port} is {level.upper()}: is it reset?")
        if not self._is(sample, key):
            raise BrokenHandshakeError(
                f"the module never finished: {control.port} was still {level} after"
                f" {unit.max_cycles:,} cycles, which is max_cycles"
            )
        return sample

    def _is(self, sample: Sample, key: str) -> bool:
        control = self._unit.controls[key]
        return sample.outputs[control.port] == str(control.active)

    def _set(self, **states: bool) -> None:
        """Those of these controls that the module has."""
        for key, is_active in states.items():
            if control := self._unit.controls.get(key):
                self._inputs[control.port] = control.active if is_active else 1 - control.active
