"""Showing that no branch or address depends on a secret, for every secret at once.

The code runs with numbers for what is public, and one mark for all that is not. Whatever is
computed from the mark is the mark. If the run ends, it never needed a secret's value.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from ...sim.machine import Machine
from ..algebra.words import Bitwise, Unknown, Word
from ..isa import RETURNED, Cell, Flag, core_for, force

MOST_BLOCKS = 20_000_000
_MOST_REMEMBERED = 50_000


class Secret(Unknown):
    def __add__(self, other: Word) -> Word:
        return self

    def __mul__(self, other: Word) -> Word:
        return 0 if other == 0 else self

    def split(self, k: int) -> tuple[Word, Word]:
        return self, self

    def select(self, if_zero: Word, if_one: Word) -> Word:
        return self

    def bitwise(self, operator: Bitwise, other: Word) -> Word:
        return 0 if other == 0 and operator(1, 0) == 0 else self

    def is_zero(self) -> Word:
        return self

    def opaque(self, function: Callable[..., int], width: int, *operands: Word) -> Word:
        return self


SECRET = Secret()


class _Journal(dict[int, Cell]):
    """Memory that notes what a block of code read before writing it, and what it wrote."""

    def begin(self) -> None:
        self.read: dict[int, Cell] = {}
        self.written: dict[int, Cell] = {}

    def __getitem__(self, address: int) -> Cell:
        cell = super().__getitem__(address)
        if address not in self.written:
            self.read[address] = cell
        return cell

    def __setitem__(self, address: int, cell: Cell) -> None:
        self.written[address] = cell
        super().__setitem__(address, cell)


@dataclass(frozen=True, slots=True)
class _Effect:
    addresses: tuple[int, ...]  # that the block read
    cells: tuple[Cell, ...]  # and what it found there
    written: dict[int, Cell]
    registers: tuple[Word, ...]
    flags: dict[str, Flag]
    pc: int


class Taint:
    """A run on marks. Secrets all look alike, so most blocks of code soon meet a state that they
    have met before, and their effect is then repeated without running them."""

    def __init__(self, machine: Machine) -> None:
        self.place = 0
        self.core = core_for(machine, self)
        self.core.memory = self._journal = _Journal()
        self._journal.begin()
        self._effects: dict[tuple[object, ...], list[_Effect]] = {}

    def unknown(self, width: int) -> Word:
        return SECRET

    def decide(self, x: Unknown) -> int | None:
        return None

    def run(self, stops: Collection[int] = ()) -> int:
        core, memory = self.core, self._journal
        for _ in range(MOST_BLOCKS):
            known = self._effects.setdefault((core.pc, *core.r, *core.flags.values()), [])
            for effect in known:
                if tuple(map(memory.get, effect.addresses)) == effect.cells:
                    memory.update(effect.written)
                    core.r[:], core.flags, core.pc = effect.registers, dict(effect.flags), effect.pc
                    break
            else:
                known[:] = self._run_block(stops), *known[:7]
            if len(self._effects) > _MOST_REMEMBERED:
                self._effects.clear()
            if core.pc == RETURNED or core.pc in stops:
                return core.pc
        raise core.stop(f"it has not returned after {MOST_BLOCKS:,} jumps")

    def _run_block(self, stops: Collection[int]) -> _Effect:
        """Up to the next jump."""
        core, memory = self.core, self._journal
        memory.begin()
        while not core.step() and core.pc not in stops:
            pass
        core.flags = {name: force(flag) for name, flag in core.flags.items()}
        read = tuple(memory.read), tuple(memory.read.values())
        return _Effect(*read, memory.written, tuple(core.r), dict(core.flags), core.pc)
