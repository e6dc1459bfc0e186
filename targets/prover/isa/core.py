"""What the three instruction sets share: registers, flags, memory, and running one instruction."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeAlias, cast

from ...sim.machine import Machine
from ...toolchain.executable import Section
from ..algebra.words import Unknown, Word, bits
from ..verdicts import UndecidedError

Cell: TypeAlias = int | tuple[Unknown, int]  # A byte of memory is a number, or byte n of a word.
Flag: TypeAlias = Word | Callable[[], Word]  # Most flags are never read, so they are computed late.
Instruction: TypeAlias = tuple[int, Callable[[], None]]  # This is its size, and what it does.

RETURNED = 2**32 - 2  # The function under proof returns to this address.


class World(ABC):
    """The kind of unknown value that a run computes with."""

    place = 0  # This is the address of the instruction that is running.

    @abstractmethod
    def unknown(self, width: int, /) -> Word:
        """Any value of this many bits."""

    def decide(self, x: Unknown, /) -> int | None:
        """The value of x, if it is the same for all inputs."""
        return None

    def address(self, x: Word, size: int, /) -> int | None:
        """Where an access of this size goes, if that is the same for all inputs."""
        return x if isinstance(x, int) else self.decide(x)

    def note_timing(self, what: str, *operands: Word) -> None:  # noqa: B027
        """Called when an instruction's time depends on these operands."""


class BranchError(UndecidedError):
    """The next instruction depends on an unknown bit. The core is as it was before it."""

    def __init__(self, bit: Word, place: int, is_condition: bool = True) -> None:
        super().__init__("a branch depends on the data", place)
        self.bit = bit
        self.is_condition = is_condition  # If not, the bit only chooses among addresses.


@dataclass
class State:
    """A copy of all that decides how a run goes on."""

    registers: list[Word]
    flags: dict[str, Flag]
    memory: dict[int, Cell | None]
    pc: int
    returns: tuple[int, ...]
    chosen: int | None


def cells_of(x: Word, size: int) -> Sequence[Cell]:
    if isinstance(x, int):
        return (x % (1 << 8 * size)).to_bytes(size, "little")
    return [(x, n) for n in range(size)]


def join(cells: Sequence[Cell]) -> Word:
    """The little-endian value. Neighbouring bytes of one word are taken out of it together."""
    if tuple not in map(type, cells):
        return int.from_bytes(bytes(cast(Sequence[int], cells)), "little")
    value: Word = 0
    start = 0
    while start < len(cells):
        cell, stop = cells[start], start + 1
        if isinstance(cell, int):
            value += cell * 256**start
        else:
            word, first = cell
            while stop < len(cells) and cells[stop] == (word, first + stop - start):
                stop += 1
            value += bits(word, 8 * first, 8 * (stop - start)) * 256**start
        start = stop
    return value


def force(flag: Flag) -> Word:
    return flag() if callable(flag) else flag


class Core(ABC):
    """One run of a function. It stops at a branch or an address that depends on an unknown."""

    WIDTH: ClassVar[int]  # A register has this many bits.
    REGISTERS: ClassVar[int]
    SP: ClassVar[int]  # This is the stack pointer's index in `r`.
    FLAGS: ClassVar[str]
    CONTROL: ClassVar[tuple[int, ...]] = ()  # These entries of `r` are no registers of a program.

    def __init__(self, machine: Machine, world: World) -> None:
        self.machine, self.world = machine, world
        usual = machine.core.scratch  # The machine widens this for a long message.
        self._scratch = range(usual.start - machine.spare, usual.end)
        # One more entry holds the stack pointer as it was when an interrupt could last come.
        self.r = [*(world.unknown(self.WIDTH) for _ in range(self.REGISTERS)), machine.scratch.end]
        self.flags: dict[str, Flag] = {name: world.unknown(1) for name in self.FLAGS}
        self.memory: dict[int, Cell | None] = {}  # None marks a byte whose value is lost.
        self.pc = 0  # While an instruction runs, this is already the address of the next.
        self.returns: tuple[int, ...] = ()  # The calls that are under way will return here.
        self.chosen: int | None = None  # The next instruction takes its condition to be this.
        # The stack may grow down to this address, and the buffers lie below it.
        self.stack_floor = machine.scratch.start + machine.scratch.size // 2
        # An array's entry at an unknown index: its address, and the byte that is there.
        self.indexed: tuple[Word, Word] | None = None

        # These three record what has happened on any path, with the instruction that did it.
        self.written: dict[int, int] = {}
        self.variables_read: dict[int, int] = {}  # The run relies on their initial values.
        self.lapses: list[UndecidedError] = []  # These are faults of conduct that change no value.
        self._lowest_sp = machine.scratch.end
        self._written_below_sp: list[int] = []
        self._decoded: dict[int, Instruction] = {}

    # --- What differs between the instruction sets ---

    @property
    def link_size(self) -> int:
        """The bytes of stack that a return address takes."""
        return 0

    @abstractmethod
    def decode(self, address: int) -> Instruction: ...

    @abstractmethod
    def link(self, address: int) -> None:
        """Leave a return address where a call leaves it."""

    @abstractmethod
    def jump_to_link(self) -> None:
        """Return, from the first instruction of a function."""

    def index(self, number: int) -> int:
        """The index in `r` of a register, from its number in the calling convention."""
        return number

    def are_interrupts_masked(self) -> bool:
        return False

    # --- Calls ---

    def call(self, entry: int, arguments: Sequence[Sequence[Cell]]) -> None:
        """Stand at the start of a function, as C would call it."""
        convention = self.machine.cpu.convention
        cells = [0, *(cell for argument in arguments for cell in argument)]
        registers, stack = self._passing([len(argument) for argument in arguments])
        for number, name in convention.preset:
            if symbol := self.machine.executable.symbols.get(name):
                self.r[number] = symbol.address
        for number, indices in registers.items():
            self.r[number] = join([cells[i] for i in indices])
        self.r[self.SP] = sp = (self.machine.scratch.end - len(stack)) & -convention.stack_alignment
        self.memory.update(enumerate((cells[i] for i in stack), sp))
        self.returns = ()
        self.enter(RETURNED)
        self.r[-1], self.pc = self.r[self.SP], entry

    def _passing(self, sizes: Sequence[int]) -> tuple[dict[int, bytes], bytes]:
        """Which byte of the arguments goes where, counting from 1. Index 0 stands for a zero."""
        indices = iter(range(1, 256))
        arguments = [bytes(next(indices) for _ in range(size)) for size in sizes]
        registers, stack = self.machine.cpu.convention.pass_arguments(arguments)
        return {n: x.to_bytes(self.WIDTH // 8, "little") for n, x in registers.items()}, stack

    def arguments(self, sizes: Sequence[int]) -> list[Word]:
        """At a function's first instruction: its arguments, which have these sizes in bytes."""
        registers, stack = self._passing(sizes)
        first = self.known(self.r[self.SP]) + self.link_size
        cells = {index: self.cell(first + n) for n, index in enumerate(stack)}
        for number, indices in registers.items():
            cells.update(zip(indices, cells_of(self.r[number], len(indices)), strict=True))
        ordered = (cells[index] for index in range(1, sum(sizes) + 1))
        return [join([next(ordered) for _ in range(size)]) for size in sizes]

    def result_registers(self, size: int) -> list[int]:
        """The indices in `r` of a result of this size, from its lowest part up."""
        # The convention picks among values, so each register is given its own index as its value.
        indices = self.machine.cpu.convention.result(range(self.REGISTERS), size)
        return list(indices.to_bytes(size, "little")[:: self.WIDTH // 8])

    def result(self, size: int) -> Word:
        words = (self.r[n] for n in self.result_registers(size))
        return join([cell for x in words for cell in cells_of(x, self.WIDTH // 8)][:size])

    def enter(self, return_address: int) -> None:
        """What a call does, apart from its jump."""
        self.link(return_address)
        self.returns += (return_address,)

    def skip_function(self, kept: Collection[int] = ()) -> None:
        """At a function's first instruction: return as if it had run, and kept the convention.

        All registers become unknown but the saved ones, and those whose indices are given.
        """
        self.jump_to_link()
        saved = map(self.index, self.machine.cpu.convention.saved)
        for n in set(range(self.REGISTERS)) - {self.SP, *self.CONTROL, *saved, *kept}:
            self.r[n] = self.world.unknown(self.WIDTH)
        self.flags = {name: self.world.unknown(1) for name in self.FLAGS}
        self._note_return()
        self._lose_what_is_below_sp()

    def _note_return(self) -> None:
        if self.pc in self.returns:
            self.returns = self.returns[: -1 - self.returns[::-1].index(self.pc)]

    # --- Running ---

    def step(self) -> bool:
        """Run one instruction, and say whether it jumped."""
        address = self.world.place = self.pc
        if address not in self._decoded:
            self._decoded[address] = self.decode(address)
        size, execute = self._decoded[address]
        was_masked = self.are_interrupts_masked()
        self.pc += size
        try:
            execute()
        except BranchError:
            self.pc = address
            raise
        self.chosen = None
        sp = self.known(self.r[self.SP], "the stack pointer")
        self._lowest_sp = min(self._lowest_sp, sp)
        if (sp != self.r[-1] or self._written_below_sp) and not was_masked:
            self._lose_what_is_below_sp()
        self._note_return()
        return self.pc != address + size

    def run(self, limit: int, stops: Collection[int] = ()) -> int:
        """Run one path until the function returns or comes to one of the stops, and say which."""
        for _ in range(limit):
            if self.pc == RETURNED or self.pc in stops:
                return self.pc
            self.step()
        raise self.stop(f"it has not returned after {limit:,} instructions")

    def _lose_what_is_below_sp(self) -> None:
        """An interrupt may overwrite whatever lies below the stack pointer."""
        sp = self.known(self.r[self.SP])
        if not self._scratch.start <= sp <= self._scratch.stop:
            raise self.stop("the stack pointer leaves the stack")
        for address in (*range(self.known(self.r[-1]), sp), *self._written_below_sp):
            if address < sp:
                self.memory[address] = None
        self.r[-1], self._written_below_sp = sp, []

    def save(self) -> State:
        copies = list(self.r), dict(self.flags), dict.copy(self.memory)
        return State(*copies, self.pc, self.returns, self.chosen)

    def restore(self, state: State) -> None:
        self.r[:], self.flags = state.registers, dict(state.flags)
        self.memory.clear()
        self.memory.update(state.memory)
        self.pc, self.returns, self.chosen = state.pc, state.returns, state.chosen

    def stop(self, reason: str) -> UndecidedError:
        return UndecidedError(reason, self.world.place)

    def value(self, x: Word) -> int | None:
        """The value of x, if it is the same for all inputs."""
        return x if isinstance(x, int) else self.world.decide(x)

    def known(self, x: Word, what: str = "a jump") -> int:
        if (value := self.value(x)) is None:
            raise self.stop(f"{what} depends on the data")
        return value

    def holds(self, condition: Word) -> bool:
        """The condition of a branch. An instruction must ask for it before it changes anything."""
        if isinstance(condition, int):
            return bool(condition)
        if (value := self.value(condition) if self.chosen is None else self.chosen) is None:
            raise BranchError(condition, self.world.place)
        return bool(value)

    def run_if(
        self, condition: Unknown, meaning: Callable[[], None], targets: Callable[[], Sequence[int]]
    ) -> None:
        """Run an instruction that changes only flags and these registers, if a bit is 1."""
        registers, flags = list(self.r), dict(self.flags)
        meaning()
        # Two marks can look alike though the value has changed, so nothing is compared here.
        for n in targets():
            self.r[n] = condition.select(registers[n], self.r[n])
        if self.flags["Z"] is not flags["Z"]:  # An instruction that sets any flag renews Z.
            self.flags = {f: condition.select(force(old), self.flag(f)) for f, old in flags.items()}

    def flag(self, name: str) -> Word:
        self.flags[name] = value = force(self.flags[name])
        return value

    # --- Memory ---

    def code(self, address: int, size: int) -> bytes:
        """Up to `size` bytes of the program."""
        for section in self.machine.executable.sections:
            offset = address - section.stored_at
            if 0 <= offset < len(section.data):
                return section.data[offset : offset + size]
        raise self.stop(f"the ELF has nothing at {address:#x}")

    def cell(self, address: int) -> Cell:
        """Memory starts unknown, but for the program's own constants and variables."""
        if (cell := self.memory.get(address)) is not None:
            return cell
        if self.is_scratch(address):
            (cell,) = cells_of(self.world.unknown(8), 1)
        else:
            if self._section(address).writable:
                self.variables_read[address] = self.world.place
            (cell,) = self.machine.read(address, 1)
        self.memory[address] = cell
        return cell

    def put(self, address: int, cell: Cell) -> None:
        if not self.is_scratch(address):
            if not self._section(address).writable:
                raise self.stop("it writes to a constant")
            if address in self.variables_read:
                raise self.stop("it changes a variable that it has read, so two calls may differ")
        elif self._is_below_sp(address):
            self._written_below_sp.append(address)
        self.memory[address], self.written[address] = cell, self.world.place

    def read(self, address: Word, size: int) -> list[Cell]:
        start = self._resolved(address, size)
        if self._is_below_sp(start):
            raise self.stop("it reads below the stack pointer, where an interrupt may have written")
        return [self.cell(a) for a in range(start, start + size)]

    def write(self, address: Word, cells: Sequence[Cell]) -> None:
        for a, cell in enumerate(cells, self._resolved(address, len(cells))):
            self.put(a, cell)

    def load(self, address: Word, size: int) -> Word:
        if self.indexed and size == 1 and self.value(address - self.indexed[0]) == 0:
            return self.indexed[1]
        return join(self.read(address, size))

    def store(self, address: Word, x: Word, size: int) -> None:
        self.write(address, cells_of(x, size))

    def require_writes_within(self, places: Collection[range]) -> None:
        """The run has written only to these places, to its stack and to variables."""
        stack = range(max(self._lowest_sp, self.stack_floor), self.machine.scratch.end)
        for address, instruction in self.written.items():
            if self.is_scratch(address) and not any(address in p for p in (stack, *places)):
                raise UndecidedError("it writes to an input, or outside its buffers", instruction)

    def require_no_variables(self) -> None:
        if self.variables_read or not all(map(self.is_scratch, self.written)):
            raise UndecidedError("it uses a variable, so one call says nothing of the next")

    def is_scratch(self, address: int) -> bool:
        """Whether the address is in the memory that holds the buffers and the stack."""
        return address in self._scratch

    def _is_below_sp(self, address: int) -> bool:
        return self.stack_floor <= address < self.known(self.r[self.SP], "the stack pointer")

    def _resolved(self, x: Word, size: int) -> int:
        if (address := self.world.address(x, size)) is None:
            raise self.stop("an address depends on the data")
        return address

    def _section(self, address: int) -> Section:
        for section in self.machine.executable.sections:
            if 0 <= address + self.machine.cpu.elf.data_offset - section.address < section.size:
                return section
        raise self.stop(f"it uses {address:#x}, which is no buffer, variable or constant")
