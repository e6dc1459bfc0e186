"""Watching what one mapped function gets and gives while another one runs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pymukummer.errors import InputError

from ...device import InnerCall
from ...sim.machine import STOP_AWAITING, Machine, Observer
from .arguments import LENGTH, Buffer, Integer, Piece, Slice, Status, field_values
from .calling import Invocation
from .mapfile import Function

_FIRST_BATCH = 64  # Most questions are settled by a few calls, and a signature makes thousands.


def inner_calls(outer: Invocation, callee: Function) -> Iterator[InnerCall]:
    """Each batch comes from a whole run of its own, so other calls may come between batches."""
    start, stop = 0, _FIRST_BATCH
    while True:
        recorder = _Recorder(outer.machine, callee, range(start, stop))
        outer.run(quick=True, observer=Observer(callee.entry.address, recorder.on_reach))
        yield from recorder.calls
        if recorder.count < stop:
            return
        start, stop = stop, 16 * stop


class _Recorder:
    def __init__(self, machine: Machine, callee: Function, wanted: range) -> None:
        self._machine, self._callee, self._wanted = machine, callee, wanted
        self.calls: list[InnerCall] = []
        self.count = 0
        self._is_inside = False
        self._entered: tuple[list[int], tuple[bytes, ...]] | None = None
        self._stored = stored = callee.representation.stored
        self._values = dict(field_values(stored, tuple(bytes(p.size or 0) for p in stored.inputs)))

    def on_reach(self, registers: Sequence[int], sp: int, link: int) -> int:
        self._is_inside = not self._is_inside
        # A call whose pointers lead outside memory shows nothing.
        with suppress(InputError):
            if self._is_inside:
                self._entered = None
                if self.count in self._wanted:
                    arguments = self._arguments(registers, sp)
                    if (inputs := self._inputs(arguments)) is not None:
                        self._entered = arguments, inputs
            elif self._entered:
                arguments, inputs = self._entered
                self.calls.append(InnerCall(inputs, self._outputs(arguments, registers)))
        if self._is_inside:
            return link
        self.count += 1
        return STOP_AWAITING if self.count == self._wanted.stop else self._callee.entry.address

    def _arguments(self, registers: Sequence[int], sp: int) -> list[int]:
        """The convention is given numbered bytes to pass, which shows where each one goes."""
        machine, convention = self._machine, self._machine.cpu.convention
        sizes = [
            a.type.size if isinstance(a, Integer) else machine.word for a in self._callee.arguments
        ]
        labels = iter(range(1, 256))
        labelled = [
            bytes(next(labels) for _ in range(max(size, convention.narrowest_argument)))
            for size in sizes
        ]
        in_registers, on_stack = convention.pass_arguments(labelled)
        found = dict(zip(on_stack, machine.read(sp, len(on_stack)), strict=True))
        for number, label in in_registers.items():
            pair = (
                x.to_bytes(convention.register_bytes, "little") for x in (label, registers[number])
            )
            found.update(zip(*pair, strict=True))
        return [
            int.from_bytes(bytes(found[label] for label in argument[:size]), "little")
            for argument, size in zip(labelled, sizes, strict=True)
        ]

    def _inputs(self, arguments: list[int]) -> tuple[bytes, ...] | None:
        """None if the call does not show them all, or is not one that the map describes."""
        parts, seen = {p.name: bytearray(p.size or 0) for p in self._stored.inputs}, set()
        for argument, value in zip(self._callee.arguments, arguments, strict=True):
            if not isinstance(argument, Integer):
                continue
            number = value - argument.offset
            if argument.name == LENGTH and 0 <= number <= self._machine.scratch.size:
                parts["message"] = bytearray(number)
                self._values |= {"message": bytes(number), LENGTH: number.to_bytes(8, "little")}
            elif argument.name in parts and 0 <= number < 256 ** len(parts[argument.name]):
                parts[argument.name][:] = number.to_bytes(len(parts[argument.name]), "little")
                seen.add(argument.name)
            elif number % 256**argument.type.size:
                return None
        for piece, data in self._pieces(arguments, at_return=False):
            if isinstance(piece, Slice) and piece.name in parts:
                parts[piece.name][piece.span] = data
                seen.add(piece.name)
        if seen != parts.keys():
            return None
        representation = self._callee.representation
        stored = map(bytes, parts.values())
        return tuple(map(representation.decode_part, representation.operation.inputs, stored))

    def _outputs(self, arguments: list[int], registers: Sequence[int]) -> tuple[bytes, ...] | None:
        callee, status = self._callee, None
        parts = {part.name: bytearray(part.size or 0) for part in self._stored.outputs}
        for piece, data in self._pieces(arguments, at_return=True):
            if isinstance(piece, Status):
                status = piece.type.decode(data)
            elif isinstance(piece, Slice) and piece.is_output:
                parts[piece.name][piece.span] = data
        if kind := callee.returns:
            status = kind.narrowed(self._machine.cpu.convention.result(registers, kind.size))
        if status is not None and not callee.is_ok(status):
            return None
        return callee.representation.decode([bytes(part) for part in parts.values()])

    def _pieces(self, arguments: list[int], *, at_return: bool) -> Iterator[tuple[Piece, bytes]]:
        for argument, address in zip(self._callee.arguments, arguments, strict=True):
            if isinstance(argument, Buffer):
                for piece in argument.after if at_return else argument.before:
                    size = len(piece.content(self._values))
                    yield piece, self._machine.read(address, size)
                    address += size
