"""One operation of an ELF, set up to be traced with a fixed secret or with random ones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pymukummer import kat
from pymukummer.encoding import ELEMENT_SIZE, integer, le
from pymukummer.errors import InputError
from pymukummer.operations import OPERATIONS, Draw, Operation

from ..device import ORDINARY
from ..devices.elf import ElfDevice
from ..devices.elf.arguments import Random, Slice, field_values
from ..devices.elf.calling import outputs_of
from ..devices.elf.frame import Frame
from ..devices.elf.sealed import as_built
from ..sim.machine import MisbehavedError
from .lanes import Batch, DivergedError, Program, UntraceableError
from .path import Path

Inputs = tuple[bytes, ...]

WINDOW = 1 << 14  # Instructions are run this many at a time, so that their sums stay in the cache.
_MOST_INSTRUCTIONS = 100_000_000
_EXAMPLES = 16  # Random secrets are drawn up to the largest of this many typical ones.


class Traces(NamedTuple):
    batch: Batch
    inputs: Sequence[Inputs]  # of each lane


class Subject:
    def __init__(self, device: ElfDevice, name: str, seed: str, random: int | None) -> None:
        self._device, self._seed = device, seed
        self._function = function = device.map.functions[name]
        self.operation, self.machine = function.operation, device.machine
        self.fixed = _fixed_inputs(self.operation, Draw(seed, f"leakage of {name}"))
        self._frame = Frame(self.machine, function, self._stored(self.fixed), ORDINARY)
        self.program = Program(self.machine, function.entry.address, self._frame.arguments, random)
        self._fields = self._with_one_public_key()
        self.is_randomised = False
        self.path = self._pilot()
        # A signer may check that its public key is its own. It then gets the true one.
        self.varies_public_key = self._takes_public_key() and not self._runs_random_secrets()
        if self.varies_public_key:
            self._fields = function.representation.stored

    def traces(self, label: str, is_fixed: bool) -> Traces:
        """A batch whose secrets and randomness follow from the seed and the label."""
        draw, lanes = Draw(self._seed, label), self.program.lanes
        batch = Batch(self.program, np.random.default_rng(integer(draw.bytes(32))))
        for _, piece, place in self._frame.layout(at_return=False):
            if isinstance(piece, Random):
                batch.draw(place.start, len(place))
        if is_fixed:
            return Traces(batch, [self.fixed] * lanes)
        inputs = [self._with_random_secrets(draw) for _ in range(lanes)]
        values = [field_values(self._fields, self._stored(each)) for each in inputs]
        for _, piece, place in self._frame.layout(at_return=False):
            if isinstance(piece, Slice) and not piece.is_output and place:
                rows = b"".join(piece.content(each) for each in values)
                batch.write(place.start, np.frombuffer(rows, np.uint8).reshape(lanes, -1))
        return Traces(batch, inputs)

    def _pilot(self) -> Path:
        """The instructions that the fixed secret runs, in a batch whose answers are checked."""
        batch, windows = self.traces("pilot", is_fixed=True).batch, []
        while not batch.has_returned:
            if batch.count >= _MOST_INSTRUCTIONS:
                raise UntraceableError(
                    f"{self.operation.name} ran for over {_MOST_INSTRUCTIONS:,} instructions"
                )
            windows.append(np.zeros(WINDOW, np.uint32))
            try:
                batch.run(windows[-1], is_pilot=True)
            except DivergedError as error:
                raise self.unaligned(windows[-1][error.index % WINDOW]) from None
        self.is_randomised = batch.draws > 0
        for lane in (0, -1):
            self._check(self.outputs(batch, lane))
        addresses = np.concatenate(windows)[: batch.count]
        return Path(addresses, self.machine.executable)

    def _takes_public_key(self) -> bool:
        pieces = (piece for _, piece, _ in self._frame.layout(at_return=False))
        return any(isinstance(x, Slice) and x.name == "public" and not x.is_output for x in pieces)

    def _runs_random_secrets(self) -> bool:
        """Whether they take the fixed secret's path, and are not refused."""
        batch = self.traces("trial", is_fixed=False).batch
        with suppress(DivergedError):
            self.advance(batch, len(self.path))
            return self.outputs(batch, 0) is not None
        return False

    def advance(self, batch: Batch, index: int) -> None:
        """Run a batch up to this instruction of the path."""
        batch.run(self.path.addresses[batch.count : index])

    def samples(self, batch: Batch, span: range) -> NDArray[Any]:
        """A batch's samples for these instructions of the path, by instruction, model and lane."""
        self.advance(batch, span.start)
        return batch.samples(self.path.addresses[span.start : span.stop])

    def secrets_of(self, inputs: Inputs) -> bytes:
        return b"".join(inputs[n] for n in self._limits)

    def unaligned(self, address: int) -> UntraceableError:
        """The error for a branch that goes both ways with one secret."""
        return UntraceableError(
            f"the instructions that run after {self.machine.executable.locate(int(address))} depend"
            f" on random bytes, so the traces of {self.operation.name} cannot be aligned"
        )

    def outputs(self, batch: Batch, lane: int) -> Inputs | None:
        """What one lane of a batch that has returned gave, or None for a refusal."""
        for place in self._frame.places.values():
            self.machine.write(place.start, batch.read(place.start, len(place))[lane].tobytes())
        start, translator = self.program.start, self.program.translator
        numbers = [translator.number_of(n) for n in range(len(start.registers))]
        registers = batch.registers[numbers, lane].tolist()
        values = {
            size: self.machine.cpu.convention.result(registers, size) for size in start.values
        }
        return outputs_of(self._function, self._frame, replace(start, values=values))

    def _check(self, outputs: Inputs | None) -> None:
        """A signature may be hedged, whatever the map says."""
        operation = self.operation
        case = kat.Case(operation, 0, "", (), self.fixed, operation.expect(*self.fixed))
        if outputs is not None and not kat.grade(case, outputs, self._device.identity.lazy, True):
            return
        raise MisbehavedError(
            f"{operation.name} {'refused' if outputs is None else 'gave a wrong answer'} in the"
            " simulation of its power. Check it with `validate` first"
        )

    def _stored(self, inputs: Inputs) -> Inputs:
        if (stored := self._function.encode(inputs)) is None:
            raise InputError(f"the map has no way to pass everyday inputs to {self.operation.name}")
        return stored

    @cached_property
    def _limits(self) -> dict[int, list[int]]:
        """For each secret input, by its position: the largest typical value of each number."""
        draw = Draw(self._seed, "examples")
        examples = [self.operation.typical_inputs(draw) for _ in range(_EXAMPLES)]
        limits = {}
        for n, part in enumerate(self.operation.inputs):
            if part.name in self.operation.secrets:
                size = len(self.fixed[n])
                step = ELEMENT_SIZE if part.holds_elements else size
                limits[n] = [
                    max(integer(each[n][at : at + step]) for each in examples)
                    for at in range(0, size, step)
                ]
        return limits

    def _with_random_secrets(self, draw: Draw) -> Inputs:
        inputs = list(self.fixed)
        for n, limits in self._limits.items():
            size = len(inputs[n]) // len(limits)
            inputs[n] = b"".join(le(draw.below(limit + 1), size) for limit in limits)
        return tuple(inputs)

    def _with_one_public_key(self) -> Operation:
        """Every secret goes with the fixed one's public key, or that key would show as a leak."""
        stored, plain = self._function.representation.stored, OPERATIONS[self.operation.name]
        values = field_values(stored, self._stored(self.fixed))
        derived = tuple(
            (part, (lambda _: values["public"]) if part.name == "public" else derive)
            for part, derive in plain.derived
        )
        built = as_built(replace(plain, derived=derived), self.machine.executable.symbols)
        return replace(stored, derived=built.derived)


def _fixed_inputs(operation: Operation, draw: Draw) -> Inputs:
    """No byte of a secret has over three ones. One of average weight could leak and not be seen."""

    def lightened(byte: int) -> int:
        while byte.bit_count() > 3:
            byte &= ~(1 << draw.below(8))
        return byte

    return tuple(
        bytes(map(lightened, value)) if part.name in operation.secrets else value
        for part, value in zip(operation.inputs, operation.typical_inputs(draw), strict=True)
    )
