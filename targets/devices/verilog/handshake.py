"""Driving one module through one case, by whichever handshake its table names."""

from collections.abc import Mapping, Sequence

from .bench import Bench, Sample
from .mapfile import Control, Unit

_RESET_CYCLES = 16
_REST_CYCLES = 2  # between cases, for a module to return to its idle state
_STALL_CYCLES = 3  # for which a valid result is left waiting


class BrokenHandshakeError(Exception):
    pass


class Driver:
    def __init__(self, bench: Bench, unit: Unit) -> None:
        """This resets the module."""
        self._bench, self.unit = bench, unit
        self._inputs = dict.fromkeys(unit.ports, 0) | dict(unit.constants)
        self.end = unit.controls.get("done") or unit.controls.get("out_valid")
        self.reset()

    def reset(self, is_held: bool = False) -> Sample:
        """The outputs at the end of the reset."""
        self.set(start=False, in_valid=False, out_ready=False, reset=True)
        sample = self.step(_RESET_CYCLES)
        self.set(reset=is_held)
        return sample

    def step(self, cycles: int = 0) -> Sample:
        return self._bench.step(self.unit, self._inputs, cycles)

    def wait(self, controls: Sequence[Control], most: int) -> Sample:
        """Run until one of the controls is active, or for `most` cycles."""
        return self._bench.step(self.unit, self._inputs, 0, controls, most)

    def offer(self, inputs: Mapping[str, int]) -> None:
        self._inputs |= inputs
        self.set(start=True, in_valid=True)

    def begin(self, inputs: Mapping[str, int]) -> Sample:
        """Run until the inputs have been taken. The result is the outputs just before that edge."""
        self.step(_REST_CYCLES)
        self.offer(inputs)
        # Some modules take their inputs only while their result could be taken too.
        self.set(out_ready=True)
        ready = self.unit.controls.get("in_ready")
        offered = self._await(ready) if ready else self.step()
        self.step(1)
        self.set(start=False, in_valid=False, out_ready=False)
        return offered

    def run(self, inputs: Mapping[str, int]) -> Sample:
        """The outputs once they are ready, and the cycles from the edge that took the inputs."""
        unit, controls = self.unit, self.unit.controls
        if "clock" not in controls:
            self._inputs |= inputs
            return self.step()
        offered = self.begin(inputs)
        if "out_ready" in controls and self.shows(offered, controls["out_valid"]):
            return offered  # The result was taken on the same edge as the inputs.
        if not unit.holds_inputs:  # A module that reads them late then gets them wrong.
            for wiring in unit.inputs:
                for bits in wiring.bits:
                    self._inputs[bits.port.name] ^= bits.mask
        if not self.end:
            return self.step(unit.latency - 1)._replace(cycles=unit.latency)
        result = self._await(self.end)
        if "out_ready" in controls:
            self._take(result)
        return result._replace(cycles=1 + result.cycles)

    def _take(self, result: Sample) -> None:
        """A result must wait, unchanged, until it is taken."""
        later, controls = self.step(_STALL_CYCLES), self.unit.controls
        self.set(out_ready=True)
        self.step(1)
        self.set(out_ready=False)
        is_kept = self._answer(later) == self._answer(result)
        if not (is_kept and self.shows(later, controls["out_valid"])):
            raise BrokenHandshakeError(f"the result did not wait for {controls['out_ready'].port}")

    def _answer(self, sample: Sample) -> list[str]:
        return [bits.of(sample.outputs) for wiring in self.unit.outputs for bits in wiring.bits]

    def _await(self, control: Control) -> Sample:
        sample = self.wait([control], self.unit.max_cycles)
        if (level := sample.outputs[control.port]) not in "01":
            raise BrokenHandshakeError(f"{control.port} is {level.upper()}: is it reset?")
        if not self.shows(sample, control):
            raise BrokenHandshakeError(
                f"the module never finished: {control.port} was still {level} after"
                f" {self.unit.max_cycles:,} cycles, which is max_cycles"
            )
        return sample

    @staticmethod
    def shows(sample: Sample, control: Control) -> bool:
        """Whether the control is active."""
        return sample.outputs[control.port] == str(control.active)

    def set(self, **states: bool) -> None:
        """Set those of these controls that the module has."""
        for key, is_active in states.items():
            if control := self.unit.controls.get(key):
                self._inputs[control.port] = control.active if is_active else 1 - control.active
