"""One call's buffers in the emulator's memory: placing them, and seeing what became of them."""

from collections.abc import Iterator, Sequence

from pymukummer.kat import Placement

from ...sim.machine import PAINT, Call, Machine, Sized
from .arguments import Buffer, Piece, Slice, Status, field_values, is_written
from .mapfile import Function

_GUARD = 32  # bytes between buffers, so that an overrun lands in no other


class Frame:
    def __init__(
        self, machine: Machine, function: Function, inputs: tuple[bytes, ...], placement: Placement
    ) -> None:
        """`inputs` are as the function stores them. The machine is reset, so any case replays."""
        self._machine, self._function = machine, function
        self._stored = function.representation.stored
        self._values = field_values(self._stored, inputs)
        self.places: dict[Buffer, range] = {}
        buffers = [argument for argument in function.arguments if isinstance(argument, Buffer)]
        machine.reset(len(self._values.get("message", b"")) * sum(b.grows for b in buffers))
        shared = _sharing(function, buffers, placement.alias)
        for buffer in buffers:
            if buffer not in self.places:
                odd = placement.misaligned and buffer in function.misaligned
                self._place(shared if buffer in shared else [buffer], odd)
        self.placement = Placement(
            placement.alias if shared else None,
            any(place.start % 2 for place in self.places.values()),
        )
        machine.allocate(_GUARD)
        self._initial = machine.read(machine.scratch.start, machine.scratch.size)
        self.arguments = [
            self.places[argument].start
            if isinstance(argument, Buffer)
            else Sized(argument.value(self._values), argument.type.size)
            for argument in function.arguments
        ]

    def status(self) -> int | None:
        """The status, if it is in a buffer."""
        found = (p.type.decode(data) for _, p, data in self._results() if isinstance(p, Status))
        return next(found, None)

    def outputs(self) -> tuple[bytes, ...]:
        """As the function stores them."""
        parts = {p.name: bytearray(p.size or 0) for p in self._stored.outputs}
        for _, piece, data in self._results():
            if isinstance(piece, Slice) and piece.is_output:
                parts[piece.name][piece.span] = data
        return tuple(map(bytes, parts.values()))

    def wrong_extras(self) -> Iterator[str]:
        """What is wrong in the results that are no outputs, such as a length or a copy."""
        for buffer, piece, data in self._results():
            expected = piece.content(self._values)
            if buffer.overwritten and not is_written(piece) and data != expected:
                yield f"left {data.hex()} in {self._name(buffer)}, where {expected.hex()} belongs"

    def stray_write(self, call: Call) -> int | None:
        """The lowest address that has changed, of those that the function may not write."""
        start = self._machine.scratch.start
        size = max(call.stack_pointer - call.stack - start, 0)
        now, allowed = self._machine.read(start, size), bytearray(self._initial[:size])
        for place in self._writable():
            span = slice(place.start - start, place.stop - start)
            allowed[span] = now[span]
        if now == allowed:
            return None
        return next(start + i for i in range(size) if now[i] != allowed[i])

    def describe(self, address: int) -> str:
        """A stray write's address, by the buffer that is nearest."""

        def distance(buffer: Buffer) -> int:
            place = self.places[buffer]
            return max(place.start - address, address - place.stop + 1, 0)

        buffer = min(self.places, key=distance)
        if distance(buffer) > _GUARD:
            return f"outside its buffers and its stack, to {address:#x}"
        place, name = self.places[buffer], self._name(buffer)
        where = "into the input" if address in place else "outside the buffer"
        return f"{where} of {name}, to offset {address - place.start} of its {len(place)} bytes"

    def _place(self, buffers: Sequence[Buffer], misaligned: bool) -> None:
        """Put these buffers at one address."""
        sizes = {b: max(len(self._join(b.before)), len(self._join(b.after))) for b in buffers}
        self._machine.allocate(_GUARD)
        content = self._join(buffers[0].before).ljust(max(sizes.values()), bytes([PAINT]))
        address = self._machine.allocate(content, misaligned=misaligned)
        self.places |= {buffer: range(address, address + size) for buffer, size in sizes.items()}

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

    def _writable(self) -> Iterator[range]:
        yield from (place for buffer, place in self.places.items() if buffer.overwritten)
        yield from (place for _, piece, place in self.layout() if is_written(piece))

    def _name(self, buffer: Buffer) -> str:
        return f'argument {self._function.arguments.index(buffer) + 1} "{buffer.text}"'


def _sharing(function: Function, buffers: list[Buffer], alias: int | None) -> list[Buffer]:
    """The input's buffer and then the output's, if the map lets them be the same."""
    operation = function.operation
    if alias is None or operation.inputs[alias].name not in function.aliased:
        return []
    source = next(b for b in buffers if operation.inputs[alias].name in b.fields)
    target = next(b for b in buffers if operation.outputs[0].name in b.fields)
    is_free = all(map(is_written, target.before))
    return [source, target] if is_free and source is not target and not source.overwritten else []
