"""One call's buffers in the emulator's memory: placing them, and seeing what became of them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, compress, count
from operator import ne
from typing import Any

from pymukummer.kat import Placement

from ...sim.machine import INTERRUPT_FRAME, Call, Machine, Sized, Touch
from .arguments import ENTROPY, Buffer, Piece, Slice, Status, field_values, is_written
from .mapfile import Function
from .surroundings import CLEAN, Surroundings, tiled

_GUARD = 32  # bytes between buffers, so that an overrun lands in no other


class Frame:
    def __init__(
        self,
        machine: Machine,
        function: Function,
        inputs: tuple[bytes, ...],
        placement: Placement,
        offsets: Mapping[Buffer, int] = {},
        surroundings: Surroundings = CLEAN,
    ) -> None:
        """This resets the machine, and then puts the surroundings and the buffers in it.

        `inputs` are as the function stores them. A buffer in `offsets` starts so many bytes past a
        multiple of 8.
        """
        self._machine, self._function, self._surroundings = machine, function, surroundings
        self._stored = function.representation.stored
        self._values = dict(field_values(self._stored, inputs))
        if surroundings.entropy:
            self._values[ENTROPY] = surroundings.entropy
        self.places: dict[Buffer, range] = {}
        buffers = [argument for argument in function.arguments if isinstance(argument, Buffer)]
        room = len(self._values.get("message", b"")) * sum(buffer.grows for buffer in buffers)
        machine.reset(room, surroundings.inset)
        shared = function.sharing(placement.alias)
        is_plain = not (shared or placement.misaligned)
        together = (
            self._equal_inputs(buffers) if surroundings.shares_inputs and is_plain else shared
        )
        for place, buffer in enumerate(buffers):
            if buffer not in self.places:
                offset = surroundings.offset(
                    place,
                    is_misaligned=placement.misaligned and buffer in function.misaligned,
                    needs_eight=function.needs_eight,
                )
                self._place(
                    together if buffer in together else [buffer], offsets.get(buffer, offset)
                )
        self.placement = Placement(
            placement.alias if shared else None,
            any(place.start % 2 for place in self.places.values()),
        )
        self._end = machine.allocate(_GUARD) + _GUARD
        surroundings.fill(machine, self._end)
        self._fill_buffers()
        self._floor = machine.scratch.start
        self._initial = machine.read(self._floor, machine.core.scratch.end - self._floor)
        self.arguments = [
            self.places[argument].start
            if isinstance(argument, Buffer)
            else Sized(argument.value(self._values), argument.type.size)
            for argument in function.arguments
        ]

    def call(self, limit: int, **options: Any) -> Call:
        """Call the function in these surroundings. The options are those of `Machine.call`."""
        surroundings = self._surroundings
        return self._machine.call(
            self._function.entry.address,
            *self.arguments,
            limit=limit,
            registers=surroundings.idle_registers(self._machine),
            flags=surroundings.flags,
            interrupted=surroundings.interrupted,
            **options,
        )

    def touches(self) -> bytearray:
        """What the function may do with each byte, for the emulator to watch."""
        start = self._floor
        touches = bytearray([Touch.OUTSIDE]) * (self._end - start)
        for places, flag in (self.places.values(), Touch.READ_ONLY), (self.writable(), 0):
            for place in places:
                touches[place.start - start : place.stop - start] = bytes([flag]) * len(place)
        return touches

    def status(self) -> int | None:
        """The status, if it is in a buffer."""
        found = (p.type.decode(data) for _, p, data in self._results() if isinstance(p, Status))
        return next(found, None)

    def outputs(self) -> tuple[bytes, ...]:
        """The outputs, as the function stores them."""
        parts = {p.name: bytearray(p.size or 0) for p in self._stored.outputs}
        for _, piece, data in self._results():
            if isinstance(piece, Slice) and piece.is_output:
                parts[piece.name][piece.span] = data
        return tuple(map(bytes, parts.values()))

    def wrong_extras(self) -> Iterator[str]:
        """What is wrong in the results other than the outputs, such as a length or a copy."""
        for buffer, piece, data in self._results():
            expected = piece.content(self._values)
            if buffer.overwritten and not is_written(piece) and data != expected:
                yield f"left {data.hex()} in {self._name(buffer)}, where {expected.hex()} belongs"

    def stray_write(self, call: Call) -> int | None:
        """The lowest address that has changed, of those that the function may not write."""
        start, initial = self._floor, self._initial
        now = bytearray(self._machine.read(start, len(initial)))
        depth = call.stack + INTERRUPT_FRAME * self._surroundings.interrupted
        stack = range(max(call.stack_pointer - depth, start), self._machine.scratch.end)
        for place in (*self.writable(), stack):
            span = slice(place.start - start, place.stop - start)
            now[span] = initial[span]
        if now == initial:
            return None
        return next(compress(count(start), map(ne, now, initial)))

    def describe(self, address: int, preposition: str = "to") -> str:
        """The address of a stray access, by the buffer that is nearest to it."""

        def distance(buffer: Buffer) -> int:
            place = self.places[buffer]
            return max(place.start - address, address - place.stop + 1, 0)

        buffer = min(self.places, key=distance)
        if distance(buffer) > _GUARD:
            return f"outside its buffers and its stack, {preposition} {address:#x}"
        place = self.places[buffer]
        name = " or ".join(self._name(each) for each, at in self.places.items() if at == place)
        where = "into the input" if address in place else "outside the buffer"
        offset = address - place.start
        return f"{where} of {name}, {preposition} offset {offset} of its {len(place)} bytes"

    def _equal_inputs(self, buffers: Sequence[Buffer]) -> list[Buffer]:
        """Two buffers that hold the same bytes, and that the function may not write, if any do."""
        inputs = [b for b in buffers if not (b.overwritten or any(map(is_written, b.before)))]
        pairs = combinations(inputs, 2)
        return next(([a, b] for a, b in pairs if self._join(a.before) == self._join(b.before)), [])

    def _place(self, buffers: Sequence[Buffer], offset: int) -> None:
        """Put these buffers at one address."""
        sizes = {b: max(len(self._join(b.before)), len(self._join(b.after))) for b in buffers}
        self._machine.allocate(_GUARD)
        address = self._machine.allocate(offset + max(sizes.values())) + offset
        self.places |= {buffer: range(address, address + size) for buffer, size in sizes.items()}

    def _fill_buffers(self) -> None:
        for place in self.places.values():
            self._machine.write(place.start, tiled(self._surroundings.outputs, len(place)))
        for _, piece, place in self.layout(at_return=False):
            if not is_written(piece):
                self._machine.write(place.start, piece.content(self._values))

    def _join(self, pieces: Sequence[Piece]) -> bytes:
        return b"".join(piece.content(self._values) for piece in pieces)

    def layout(self, *, at_return: bool = True) -> Iterator[tuple[Buffer, Piece, range]]:
        """Where each piece lies, at the return or at the call."""
        for buffer, place in self.places.items():
            start = place.start
            for piece in buffer.after if at_return else buffer.before:
                size = len(piece.content(self._values))
                yield buffer, piece, range(start, start + size)
                start += size

    def _results(self) -> Iterator[tuple[Buffer, Piece, bytes]]:
        return ((b, p, self._machine.read(at.start, len(at))) for b, p, at in self.layout())

    def writable(self) -> Iterator[range]:
        """The parts of the buffers that the function may write."""
        yield from (place for buffer, place in self.places.items() if buffer.overwritten)
        yield from (place for _, piece, place in self.layout() if is_written(piece))

    def _name(self, buffer: Buffer) -> str:
        return f'argument {self._function.arguments.index(buffer) + 1} "{buffer.text}"'
