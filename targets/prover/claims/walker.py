"""Running code on marks, to see what its branches and addresses depend on.

The code runs with numbers for what is fixed, and marks for all that is not. Where a branch depends
on a mark or on a buffer's alignment, both sides are followed.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache

from ...sim.machine import Machine
from ..algebra.marks import ALIGNMENT, PUBLIC, SECRET, Mark, Varied, offsets
from ..algebra.words import Unknown, Word, is_zero
from ..isa import RETURNED, Brancher, BranchError, Cell, Flag, World, core_for, force

MOST_BLOCKS = 20_000_000
_MOST_BRANCHES = 20_000  # Both sides of at most this many are followed.
_MOST_BLOCKS_APART = 2_000_000  # They may run this far in all while sides have not yet met.
_MOST_REMEMBERED = 50_000


@cache
def entry_mark(index: int, width: int) -> Mark:
    """What the register with this index held on entry. It may be a secret of the caller's."""
    return Mark(is_secret=True, width=width)


class _Journal(dict[int, Cell | None]):
    """Memory that notes what a block of code read before writing it, and what it wrote."""

    def begin(self) -> None:
        self.read: dict[int, Cell | None] = {}
        self.written: dict[int, Cell | None] = {}

    def get(self, address: int) -> Cell | None:  # type: ignore[override]
        cell = super().get(address)
        if address not in self.written:
            self.read[address] = cell
        return cell

    def __setitem__(self, address: int, cell: Cell | None) -> None:
        self.written[address] = cell
        super().__setitem__(address, cell)


@dataclass(frozen=True, slots=True)
class _Effect:
    """What a block of code did, when it read these cells at these addresses."""

    addresses: tuple[int, ...]
    cells: tuple[Cell | None, ...]
    written: dict[int, Cell | None]
    registers: tuple[Word, ...]
    flags: dict[str, Flag]
    pc: int
    returns: tuple[int, ...]


@dataclass(frozen=True)
class Leak:
    """An instruction whose time depends on a secret, and offsets of the buffers that reach it."""

    reason: str
    place: int
    offsets: tuple[int, ...]


class Walker(World):
    """A run on marks. Secrets all look alike, so most blocks of code soon meet a state that they
    have met before, and their effect is then repeated without running them."""

    def __init__(self, machine: Machine) -> None:
        self.core = core = core_for(machine, self)
        core.memory = self._journal = _Journal()
        self._journal.begin()
        for n in map(core.index, machine.cpu.convention.saved):
            core.r[n] = entry_mark(n, core.WIDTH)
        self.public_functions: Collection[int] = ()  # The results of those at these addresses.
        self.public_status: Callable[[], Word] | None = None  # It reads the status, at the return.

        self.leaks: dict[int, Leak] = {}  # They are listed by their place.
        self.has_public_timing = False  # Whether some public value steers the time.
        self._observed: set[Varied] = set()
        self._buffers: list[tuple[range, Varied]] = []
        self._active: Word = 1  # This is 1 for the offsets that lead to the present side.
        self._data_branches = 0  # So many branches on the data have sides that have not yet met.
        self._brancher, self._branches, self._blocks = Brancher(core), 0, 0
        self._stops: Collection[int] = ()
        self._effects: dict[tuple[object, ...], list[_Effect]] = {}

    # --- Buffers at every alignment ---

    def pointer_to(self, place: range, elsewhere: int | None = None, step: int = 1) -> Varied:
        """The address of a buffer that is tried at each offset, or else at one other address.

        The offsets are multiples of `step`. Its bytes stay at `place`.
        """
        moved = (place.start + n - n % step for n in range(ALIGNMENT))
        values = tuple(elsewhere if n and elsewhere else at for n, at in enumerate(moved))
        pointer = Varied((len(self._buffers),), values, self._observed)
        self._buffers.append((range(place.start - ALIGNMENT, place.stop + 2 * ALIGNMENT), pointer))
        return pointer

    def observe(self, x: Word) -> None:
        """Note that x reaches the caller."""
        if isinstance(x, Varied):
            self._observed.add(x)

    def distinct_offsets(self) -> list[tuple[int, ...]]:
        """One combination of offsets from each class. Within a class, the code ran the same
        instructions on the same bytes of its buffers, and no address affected its results."""
        every = tuple(range(len(self._buffers)))
        columns = [x.over(every) for x in self._observed]
        classes: dict[tuple[int, ...], tuple[int, ...]] = {}
        for row, combination in enumerate(offsets(len(every))):
            classes.setdefault(tuple(column[row] for column in columns), combination)
        return list(classes.values())

    def _active_values(self, x: Word) -> list[int]:
        if not isinstance(x, Varied):
            return [x] if isinstance(x, int) else []
        if not isinstance(self._active, Varied):
            return list(x.values)
        buffers = tuple(sorted({*x.buffers, *self._active.buffers}))
        rows = zip(x.over(buffers), self._active.over(buffers), strict=True)
        return [value for value, is_active in rows if is_active]

    # --- What the core asks ---

    def unknown(self, width: int) -> Word:
        return SECRET

    def decide(self, x: Unknown) -> int | None:
        if not isinstance(x, Varied):
            return None
        first, *others = set(self._active_values(x))
        return None if others else first

    def address(self, x: Word, size: int) -> int | None:
        if isinstance(x, Mark):
            self._note_dependence("an address", x)
            return None
        if self._data_branches and any(value % size for value in self._active_values(x)):
            # The emulator shows whether the chip allows an access, but it may never come here.
            self.core.lapses.append(self.core.stop("an access is unaligned for some inputs"))
        is_near_buffer = isinstance(x, Varied) or any(x in reach for reach, _ in self._buffers)
        return self._canonical(x) if is_near_buffer else self.core.known(x)

    def _canonical(self, x: Word) -> int:
        """The address as it would be with every offset 0."""
        first = self._active_values(x)[0]
        for reach, pointer in self._buffers:
            if first in reach:
                x = x - pointer + pointer.values[0]
        first, *others = dict.fromkeys(self._active_values(x))
        if others:
            raise BranchError(is_zero(x - first), self.place, is_condition=False)
        return first

    def note_timing(self, what: str, *operands: Word) -> None:
        self._note_dependence(f"the time of {what}", *operands)

    def _note_dependence(self, what: str, *operands: Word) -> None:
        marks = [x for x in operands if isinstance(x, Mark)]
        if any(mark.is_secret for mark in marks):
            self._note_leak(f"{what} depends on a secret", self.place)
        elif marks:
            self.has_public_timing = True

    def _note_leak(self, reason: str, place: int) -> None:
        every = tuple(range(len(self._buffers)))
        row = self._active.over(every).index(1) if isinstance(self._active, Varied) else 0
        self.leaks.setdefault(place, Leak(reason, place, offsets(len(every))[row]))

    # --- Running ---

    def run(self, stops: Collection[int] = ()) -> int:
        """Run until the function returns or comes to one of the stops, and say which."""
        self._stops = stops
        self._advance()
        while self.core.pc != RETURNED and self.core.pc not in stops:
            self._advance()
        return self.core.pc

    def _advance(self) -> None:
        core = self.core
        if core.pc not in self.public_functions:
            self._run_to_next_jump()
            return
        depth = len(core.returns)
        while len(core.returns) >= depth:
            self._run_to_next_jump()
        for n in core.result_registers(core.machine.word):
            core.r[n] = PUBLIC if isinstance(core.r[n], Mark) else core.r[n]

    def _run_to_next_jump(self) -> None:
        self._blocks += 1
        if self._blocks > (_MOST_BLOCKS_APART if self._data_branches else MOST_BLOCKS):
            raise self.core.stop(f"it has not returned after {self._blocks - 1:,} jumps")
        try:
            self._run_or_repeat_block()
            return
        except BranchError as error:
            branch = error
        self._branches += 1
        if self._branches > _MOST_BRANCHES:
            raise self.core.stop("too many branches depend on the data")
        if isinstance(branch.bit, Varied):
            self._follow_alignment(branch, branch.bit)
        else:
            self._follow_data(branch)

    def _follow_alignment(self, branch: BranchError, bit: Varied) -> None:
        """The sides meet only after the function that branched, since their loops often differ."""
        self._observed.add(bit)
        before = self._active
        sides = before * (1 - bit), before * bit

        def advance(side: int) -> None:
            self._active = sides[side]
            self._advance()

        self._brancher.follow(branch, advance, len(self.core.returns) - 1)
        self._active = before

    def _follow_data(self, branch: BranchError) -> None:
        core, statuses = self.core, {}
        is_secret = isinstance(branch.bit, Mark) and branch.bit.is_secret
        # A branch on a secret reveals only the status if its sides end in two different ones.
        read_status = self.public_status if is_secret else None
        place = branch.place or 0
        if is_secret and not read_status:
            self._note_leak("a branch depends on a secret", place)
        else:
            self.has_public_timing = True

        def advance(side: int) -> None:
            self._advance()
            if read_status and core.pc == RETURNED:
                statuses[side] = core.value(read_status())

        self._data_branches += 1
        self._brancher.follow(branch, advance, 0 if read_status else None)
        self._data_branches -= 1
        if read_status and len(set(statuses.values()) - {None}) < 2:
            self._note_leak("a branch depends on more of a secret than the status shows", place)

    def _run_or_repeat_block(self) -> None:
        core, memory = self.core, self._journal
        context = core.pc, core.returns, core.chosen, self._active, self._data_branches > 0
        known = self._effects.setdefault((*context, *core.r, *core.flags.values()), [])
        for effect in known:
            if tuple([dict.get(memory, a) for a in effect.addresses]) == effect.cells:
                memory.update(effect.written)
                core.r[:], core.flags = effect.registers, dict(effect.flags)
                core.pc, core.returns, core.chosen = effect.pc, effect.returns, None
                return
        memory.begin()
        while not core.step() and core.pc not in self._stops:
            pass
        core.flags = {name: force(flag) for name, flag in core.flags.items()}
        touched = tuple(memory.read), tuple(memory.read.values()), memory.written
        effect = _Effect(*touched, tuple(core.r), dict(core.flags), core.pc, core.returns)
        known[:] = effect, *known[:7]
        memory.begin()
        if len(self._effects) > _MOST_REMEMBERED:
            self._effects.clear()
