"""A mapped function's call, on the prover's core: the emulator's frame, with unknowns in it."""

from collections.abc import Callable, Mapping, Sequence

from ...devices.elf.arguments import (
    Buffer,
    Integer,
    Piece,
    Random,
    Slice,
    Status,
    field_values,
    is_written,
)
from ..algebra.words import Word, signed
from ..isa import Cell, Core, cells_of, join
from ..verdicts import UndecidedError
from .arrangements import Arrangement

_MARGIN = 32  # An access this close to a buffer is an overrun, and no use of the stack.

Fields = Mapping[str, Sequence[Cell]]


class Call:
    """It leaves the core at the function's start, with the unknown fields in place of the stored.

    If `pointer_to` is given, it makes the address of each buffer that may be misaligned.
    """

    def __init__(
        self,
        core: Core,
        arrangement: Arrangement,
        stored: tuple[bytes, ...],
        unknown: Fields,
        pointer_to: Callable[[range], Word] | None = None,
    ) -> None:
        self._core, self._unknown = core, unknown
        self._function = function = arrangement.function
        self._frame = frame = arrangement.frame(core.machine, stored)
        self._values = field_values(function.representation.stored, stored)
        for _, piece, place in frame.layout(at_return=False):
            # What the caller draws at random is left unknown, as scratch and outputs are.
            if not is_written(piece) and not isinstance(piece, Random):
                core.memory.update(zip(place, self._cells(piece), strict=True))
        pointers: dict[Buffer, Word] = {b: place.start for b, place in frame.places.items()}
        if pointer_to:
            for buffers in arrangement.movable:
                longest = max((frame.places[buffer] for buffer in buffers), key=len)
                pointers |= dict.fromkeys(buffers, pointer_to(longest))
        word, convention = core.machine.word, core.machine.cpu.convention
        arguments = [
            cells_of(pointers[a], word)
            if isinstance(a, Buffer)
            else cells_of(self._number(a), max(a.type.size, convention.narrowest_argument))
            for a in function.arguments
        ]
        ends = (place.stop + _MARGIN for place in frame.places.values())
        core.stack_floor = max(ends, default=core.stack_floor)
        core.call(function.entry.address, arguments)
        self._on_entry = Entry(core)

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

    def results(self) -> Fields:
        """The outputs, and any other field that the function leaves in a buffer that it fills."""
        fields: dict[str, list[Cell]] = {}
        for buffer, piece, place in self._frame.layout():
            if isinstance(piece, Slice) and (piece.is_output or buffer.overwritten):
                cells = fields.setdefault(piece.name, list(self._values[piece.name]))
                cells[piece.span] = map(self._core.cell, place)
        return fields

    def status(self) -> Word:
        """What it reports, as its result or in a buffer. If it reports nothing, 0."""
        core, kind = self._core, self._function.returns
        found = core.result(kind.size) if kind else 0
        for _, piece, place in self._frame.layout():
            if isinstance(piece, Status):
                kind, found = piece.type, join([core.cell(address) for address in place])
        return signed(found, 8 * kind.size) if kind and kind.signed else found

    def require_success(self) -> None:
        """For all inputs it reports success, and leaves the lengths and copies of its map."""
        core = self._core
        if not self._function.is_ok(core.known(self.status(), "its status")):
            raise UndecidedError("it reports a failure")
        for buffer, piece, place in self._frame.layout():
            if buffer.overwritten and not is_written(piece):
                found = join([core.cell(address) for address in place])
                _require_same(core, f'"{buffer.text}"', found, join(self._cells(piece)))

    def require_good_conduct(self) -> None:
        """For all inputs it changes nothing that is not its own."""
        self._on_entry.require_good_conduct(list(self._frame.writable()))

    def kept_registers(self) -> frozenset[int]:
        return self._on_entry.kept_registers()


class Entry:
    """The registers at a function's first instruction, to compare with those at its return."""

    def __init__(self, core: Core) -> None:
        self._core, self._registers = core, core.r[: core.REGISTERS]

    def require_good_conduct(self, writable: Sequence[range]) -> None:
        core, convention = self._core, self._core.machine.cpu.convention
        if core.lapses:
            raise core.lapses[0]
        core.require_writes_within(writable)
        for number in convention.saved:
            n = core.index(number)
            _require_same(core, convention.registers[number], core.r[n], self._registers[n])
        # On the AVR a call pushes the return address, which the return takes off.
        sp = self._registers[core.SP] + core.link_size
        _require_same(core, "the stack pointer", core.r[core.SP], sp)

    def kept_registers(self) -> frozenset[int]:
        """The indices of those that are unchanged. A compiler that sees a function relies on it."""
        return frozenset(n for n, x in enumerate(self._registers) if self._core.r[n] == x)


def _require_same(core: Core, what: str, x: Word, y: Word) -> None:
    if x != y and core.value(x - y) != 0:
        raise UndecidedError(f"{what} is not shown to be left as it should be")
