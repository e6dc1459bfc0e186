"""What the three instruction sets share: registers, flags, memory, and the loop that runs them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import ClassVar, Protocol, TypeAlias

from ...sim.machine import Machine
from ..algebra.words import Unknown, Word, bits
from ..verdicts import UndecidedError

Cell: TypeAlias = int | tuple[Unknown, int]  # a byte of memory: a number, or byte n of a word
Flag: TypeAlias = Word | Callable[[], Word]  # most flags are never read, so they wait until then
Instruction: TypeAlias = tuple[int, Callable[[], None]]  # its size, and what it does

RETURNED = 2**32 - 2  # the address that the function returns to


class World(Protocol):
    """Where unknown values come from."""

    place: int  # the address of the instruction that is running

    def unknown(self, width: int, /) -> Word:
        """Any value of this many bits."""

    def decide(self, x: Unknown, /) -> int | None:
        """The value of x, if it is the same for all inputs."""


def cells_of(x: Word, size: int) -> Sequence[Cell]:
    if isinstance(x, int):
        return (x % (1 << 8 * size)).to_bytes(size, "little")
    return [(x, n) for n in range(size)]


def join(cells: Sequence[Cell]) -> Word:
    """The little-endian value. Neighbouring bytes of one word are taken out of it together."""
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


class Core(ABC):
    """One run of a function. It stops at a branch or an address that depends on an unknown."""

    WIDTH: ClassVar[int]  # of a register, in bits
    REGISTERS: ClassVar[int]
    SP: ClassVar[int]  # the stack pointer's number
    FLAGS: ClassVar[str]

    def __init__(self, machine: Machine, world: World) -> None:
        self.machine, self.world = machine, world
        self.r = [world.unknown(self.WIDTH) for _ in range(self.REGISTERS)]
        self.flags: dict[str, Flag] = {name: world.unknown(1) for name in self.FLAGS}
        self.memory: dict[int, Cell] = {}
        self.pc = 0  # while an instruction runs, this is already the address of the next
        # A byte whose address is not a number, as an entry of an array is: that address, and it.
        self.indexed: tuple[Word, Word] | None = None
        self.written: dict[int, int] = {}  # for each address, the last instruction to write it
        self._lowest_sp = machine.scratch.end
        self._constants: set[int] = set()
        self._decoded: dict[int, Instruction] = {}

    @property
    def link_size(self) -> int:
        """The bytes of stack that a return address takes."""
        return 0

    @abstractmethod
    def decode(self, address: int) -> Instruction: ...

    @abstractmethod
    def link(self, address: int) -> None:
        """Leave a return address where a call leaves it."""

    def register(self, number: int) -> Word:
        """By its number in the calling convention."""
        return self.r[number]

    def call(self, entry: int, arguments: Sequence[Sequence[Cell]]) -> None:
        """Stand at the start of a function, as C would call it."""
        convention = self.machine.cpu.convention
        # The convention places numbers. So it gets each byte's index, and we put the byte there.
        cells, indices = list[Cell]([0]), []
        for argument in arguments:
            indices.append(bytes(range(len(cells), len(cells) + len(argument))))
            cells += argument
        registers, stack = convention.pass_arguments(indices)
        for number, name in convention.preset:
            if symbol := self.machine.executable.symbols.get(name):
                self.r[number] = symbol.address
        for number, value in registers.items():
            self.r[number] = join([cells[i] for i in value.to_bytes(self.WIDTH // 8, "little")])
        self.r[self.SP] = sp = (self.machine.scratch.end - len(stack)) & -convention.stack_alignment
        self.memory.update(enumerate((cells[i] for i in stack), sp))
        self.link(RETURNED)
        self.pc = entry

    def step(self) -> bool:
        """Run one instruction, and say whether it jumped."""
        address = self.world.place = self.pc
        if address not in self._decoded:
            self._decoded[address] = self.decode(address)
        size, execute = self._decoded[address]
        self.pc += size
        execute()
        return self.pc != address + size

    def run(self, limit: int, stops: Collection[int] = ()) -> int:
        """Run until the function returns or comes to one of the stops, and say which."""
        for _ in range(limit):
            if self.pc == RETURNED or self.pc in stops:
                return self.pc
            self.step()
            if isinstance(sp := self.r[self.SP], int):
                self._lowest_sp = min(self._lowest_sp, sp)
        raise self.stop(f"it has not returned after {limit:,} instructions")

    def require_writes_within(self, places: Collection[range], buffers_end: int) -> None:
        """`run` has written only to these places, to its stack and to variables."""
        stack = range(max(self._lowest_sp, buffers_end), self.machine.scratch.end)
        for address, instruction in self.written.items():
            if self.is_scratch(address) and not any(address in p for p in (stack, *places)):
                raise UndecidedError("it writes to an input, or outside its buffers", instruction)

    def stop(self, reason: str) -> UndecidedError:
        return UndecidedError(reason, self.world.place)

    def value(self, x: Word) -> int | None:
        """The value of x, if it is the same for all inputs."""
        return x if isinstance(x, int) else self.world.decide(x)

    def known(self, x: Word, what: str = "a branch") -> int:
        if (value := self.value(x)) is None:
            raise self.stop(f"{what} depends on the data")
        return value

    def flag(self, name: str) -> Word:
        self.flags[name] = value = force(self.flags[name])
        return value

    def code(self, address: int, size: int) -> bytes:
        """Up to `size` bytes of the program."""
        for section in self.machine.executable.sections:
            offset = address - section.stored_at
            if 0 <= offset < len(section.data):
                return section.data[offset : offset + size]
        raise self.stop(f"the ELF has nothing at {address:#x}")

    def cell(self, address: int) -> Cell:
        """Memory starts unknown, but for the program's own constants and variables."""
        if address not in self.memory:
            if self.is_scratch(address):
                self.memory.setdefault(address, *cells_of(self.world.unknown(8), 1))
            else:
                self.memory.setdefault(address, self._initial(address))
                self._constants.add(address)
        return self.memory[address]

    def put(self, address: int, cell: Cell) -> None:
        if not self.is_scratch(address):
            self._initial(address)
            if address in self._constants:
                raise self.stop("it changes a variable that it has read, so two calls may differ")
        self.memory[address], self.written[address] = cell, self.world.place

    def load(self, address: Word, size: int) -> Word:
        if self.indexed and size == 1 and self.value(address - self.indexed[0]) == 0:
            return self.indexed[1]
        start = self.known(address, "an address")
        return join([self.cell(a) for a in range(start, start + size)])

    def store(self, address: Word, x: Word, size: int) -> None:
        for a, cell in enumerate(cells_of(x, size), self.known(address, "an address")):
            self.put(a, cell)

    def is_scratch(self, address: int) -> bool:
        return self.machine.scratch.start <= address < self.machine.scratch.end

    def _initial(self, address: int) -> int:
        offset = self.machine.cpu.elf.data_offset
        if any(
            0 <= address + offset - s.address < s.size for s in self.machine.executable.sections
        ):
            return self.machine.read(address, 1)[0]
        raise self.stop(f"it uses {address:#x}, which is no buffer, variable or constant")


def force(flag: Flag) -> Word:
    return flag() if callable(flag) else flag
