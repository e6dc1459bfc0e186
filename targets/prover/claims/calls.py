"""A mapped function's call, on the prover's core: the emulator's frame, with unknowns in it."""

from collections.abc import Mapping, Sequence

from ...devices.elf.arguments import (
    Buffer,
    Integer,
    IntegerType,
    Piece,
    Slice,
    Status,
    field_values,
    is_written,
)
from ...devices.elf.frame import Frame
from ...devices.elf.mapfile import Function
from ..algebra.words import Word, signed
from ..isa import Cell, Core, cells_of, join
from ..verdicts import UndecidedError

Fields = Mapping[str, Sequence[Cell]]


class Call:
    """The core stands at the function's start, with these fields in place of the frame's.

    A buffer that is `moved` lies on another.
    """

    def __init__(
        self,
        core: Core,
        function: Function,
        frame: Frame,
        stored: tuple[bytes, ...],
        unknown: Fields,
        moved: Mapping[Buffer, Buffer] = {},
    ) -> None:
        self._core, self._function, self._frame, self._unknown = core, function, frame, unknown
        self._values = field_values(function.representation.stored, stored)
        for buffer, piece, place in frame.layout(at_return=False):
            if not is_written(piece) and buffer not in moved:
                core.memory.update(zip(place, self._cells(piece), strict=True))
        word, convention = core.machine.word, core.machine.cpu.convention
        arguments = [
            cells_of(frame.places[moved.get(a, a)].start, word)
            if isinstance(a, Buffer)
            else cells_of(self._number(a), max(a.type.size, convention.narrowest_argument))
            for a in function.arguments
        ]
        core.call(function.entry.address, arguments)
        self._saved = {n: core.register(n) for n in convention.saved}
        # The AVR's call pushes the return address, which the return takes off.
        self._sp = core.r[core.SP] + core.link_size

    def _number(self, integer: Integer) -> Word:
        if integer.name and integer.name in self._unknown:
            return join(self._unknown[integer.name]) + integer.offset
        return integer.value(self._values)

    def _cells(self, piece: Piece) -> Sequence[Cell]:
        if isinstance(piece, Integer):
            return cells_of(self._number(piece), piece.type.size)
        if isinstance(piece, Slice) and piece.name in self._unknown:
            return self._unknown[piece.name][piece.span]
        return piece.content(self._values)

    # --- After the return ---

    def outputs(self) -> Fields:
        parts = self._function.representation.stored.outputs
        fields = {part.name: list[Cell](bytes(part.size or 0)) for part in parts}
        for _, piece, place in self._frame.layout():
            if isinstance(piece, Slice) and piece.is_output:
                fields[piece.name][piece.span] = map(self._core.cell, place)
        return fields

    def require_good_conduct(self) -> None:
        """For all inputs it reports success, and changes nothing that is not its own."""
        core, frame = self._core, self._frame
        if not self._function.is_ok(core.known(self._status(), "its status")):
            raise UndecidedError("it reports a failure")
        writable = [place for buffer, place in frame.places.items() if buffer.overwritten]
        for buffer, piece, place in frame.layout():
            if is_written(piece):
                writable.append(place)
            elif buffer.overwritten:
                found = join([core.cell(address) for address in place])
                self._require_same(f'"{buffer.text}"', found, join(self._cells(piece)))
        core.require_writes_within(writable, max(place.stop for place in frame.places.values()))
        for n, x in self._saved.items():
            self._require_same(core.machine.cpu.convention.registers[n], core.register(n), x)
        self._require_same("the stack pointer", core.r[core.SP], self._sp)

    def _require_same(self, what: str, x: Word, y: Word) -> None:
        if self._core.value(x - y) != 0:
            raise UndecidedError(f"{what} is not shown to be left as it should be")

    def _status(self) -> Word:
        """What it reports, as its result or in a buffer. If it reports nothing, 0."""
        core = self._core
        if kind := self._function.returns:
            # Give the convention registers that hold their own numbers, to see which it takes.
            numbers = core.machine.cpu.convention.result(range(core.REGISTERS), kind.size)
            step = core.WIDTH // 8
            registers = [core.r[n] for n in numbers.to_bytes(kind.size, "little")[::step]]
            cells = [cell for x in registers for cell in cells_of(x, step)][: kind.size]
            return _as(kind, cells)
        for _, piece, place in self._frame.layout():
            if isinstance(piece, Status):
                return _as(piece.type, [core.cell(address) for address in place])
        return 0


def _as(kind: IntegerType, cells: Sequence[Cell]) -> Word:
    return signed(join(cells), 8 * kind.size) if kind.signed else join(cells)
