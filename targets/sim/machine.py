"""Calling the functions of an ELF by name, with no board, and no start-up code but constructors.

    machine = Machine(image.library)
    r, a = machine.allocate(16), machine.allocate(bytes(range(16)))
    call = machine.call("mk_fe_sqr", r, a)
    call.check()
    print(machine.read(r, 16).hex(), call.cycles, call.stack)

The CPU's record says whether cycles are measured or modelled. If neither, they are instructions.
"""

import ctypes
import mmap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import IntFlag
from itertools import compress, count
from operator import ne
from pathlib import Path
from typing import NamedTuple

from pymukummer.errors import Error, Exit, InputError

from ..cpus import Cpu
from ..toolchain.boards import Region
from ..toolchain.executable import Executable, Symbol, read_executable
from .cores import AWAITED, Account, Simavr, Unicorn
from .coverage import Coverage

CYCLE_LIMIT = 300_000_000
PAINT = 0xA5  # Unused memory holds this.
INTERRUPTS_ON = 0x80  # This bit of a call's flags enables interrupts.
INTERRUPT_FRAME = 64  # An imitated interrupt overwrites this many bytes below the stack pointer.
STOP_AWAITING = 1  # An `Observer` gives this to stop the call.

_CORES: dict[str, type[Simavr | Unicorn]] = {"simavr": Simavr, "Unicorn": Unicorn}
_LEAST_STACK = 64
_CONSTRUCTOR_LIMIT = 20_000_000  # cycles
_UNSET_SECTION = ".noinit"  # Start-up code leaves this one as it finds it.

Variables = Sequence[tuple[int, bytes]]  # Each writable section's address, and its content.


class MisbehavedError(Error):
    """A function crashed, or broke the calling convention."""

    exit_code = Exit.WRONG


class MissingSymbolError(InputError):
    pass


class Touch(IntFlag):
    """What a call did with one byte, and what it may do. Its caller sets the last three."""

    READ_FIRST = 1  # It was read before any write.
    WRITTEN = 2
    FORBIDDEN = 4  # An access stops the call.
    OUTSIDE = 8  # An access is noted as a stray.
    READ_ONLY = 16  # A write is noted as a stray.


class Stray(NamedTuple):
    """The first access of its kind that the touches did not allow."""

    address: int
    instruction: int


class Observer(NamedTuple):
    """A way to look at a call in progress."""

    address: int
    # This runs when the call reaches that address. It gets the registers, the stack pointer and the
    # return address as a function that starts there does, and gives the next address to await.
    on_reach: Callable[[Sequence[int], int, int], int]


class Sized(NamedTuple):
    """An integer argument that is not as wide as a pointer."""

    value: int
    size: int  # 1, 2, 4 or 8 bytes


@dataclass(frozen=True)
class Share:
    """One function's part in a call, without the functions that it calls."""

    cycles: int
    calls: int  # how often its first instruction ran


@dataclass(frozen=True)
class Call:
    function: str
    value: int  # the result as an unsigned int
    values: dict[int, int]  # the result as an unsigned integer of 1, 2, 4 or 8 bytes
    cycles: int  # from the first instruction to the return, inclusive
    instructions: int
    stack: int  # bytes used below `stack_pointer`, with the return address on AVR
    stack_pointer: int
    registers: tuple[int, ...]
    clobbered: tuple[str, ...]  # registers that it should have preserved
    crash: str | None  # why it never returned, and where
    bad_address: int | None  # the address outside memory that stopped it, if the emulator tells
    last_instruction: int  # its address
    digest: int  # a hash of the addresses of all the instructions that ran
    trace: memoryview | None  # those addresses
    profile: dict[str, Share]  # the costliest first
    stray_read: Stray | None = None
    stray_write: Stray | None = None
    new_ways: int = 0  # how many ways out of branches it took first in the coverage's epoch
    last_intact: int = 0  # the last instruction that began with the watched register unchanged

    @property
    def problems(self) -> tuple[str, ...]:
        if self.crash:
            return (self.crash,)
        return (f"did not preserve {', '.join(self.clobbered)}",) if self.clobbered else ()

    def check(self) -> "Call":
        if self.problems:
            raise MisbehavedError(f"{self.function}: {self.problems[0]}")
        return self


class Machine:
    def __init__(self, elf: Path | Executable, cpu: Cpu | None = None) -> None:
        """The CPU is the one that the ELF names, unless another is given."""
        self.executable = elf if isinstance(elf, Executable) else read_executable(elf, cpu)
        self.cpu = cpu = self.executable.cpu
        self.core = _CORES[cpu.emulator.name](self.executable)
        self.chip, self.word = self.core.chip, cpu.convention.word
        self.spare = self.core.spare  # how far `reset` can widen the scratch
        self.inset = 0  # `reset` moves the buffers up by so many bytes, and the stack down
        # What each register holds, unless it is an argument's.
        junk = range(0xC5A3_9E17, 1 << 33, 0x0123_456D)
        names, symbols = cpu.convention.registers, self.executable.symbols
        self._idle = {n: junk[n] % 256**cpu.convention.register_bytes for n in range(len(names))}
        self._preset = {n: symbols[s].address for n, s in cpu.convention.preset if s in symbols}
        for address, section in self.core.statics:
            blank = PAINT if section.name.startswith(_UNSET_SECTION) else 0
            self.write(address, section.data or bytes([blank]) * section.size)
        self.keep_variables()
        self.reset()
        self.stopped_constructors = self._construct()  # For each one, why it stopped, and where.

    def variables(self) -> Variables:
        return [(a, self.read(a, s.size)) for a, s in self.core.statics if s.writable]

    def set_variables(self, variables: Variables) -> None:
        for address, data in variables:
            self.write(address, data)

    def keep_variables(self) -> None:
        """Make the variables' present values their initial ones."""
        self._variables = self.variables()

    def reset(self, room: int = 0, inset: int = 0) -> None:
        """Free every buffer, paint the stack, and give variables their initial values.

        Buffers grow from the start of `scratch`, and the stack from its end. It is made larger by
        `room` bytes, as far as the CPU has them to spare. `inset` adds to `self.inset` this once.
        """
        usual, room, inset = (
            self.core.scratch,
            min(room + -room % 8, self.spare),
            self.inset + inset,
        )
        self.scratch = Region(usual.start - room + inset, usual.size + room - 2 * inset)
        self._free = self.scratch.start
        self.write(usual.start - room, bytes([PAINT]) * (usual.size + room))
        self.set_variables(self._variables)

    def allocate(self, content: bytes | int, *, misaligned: bool = False) -> int:
        """The address of a new buffer with this content, or of this size."""
        size = content if isinstance(content, int) else len(content)
        address = self._free + (self.inset - self._free) % 8 + misaligned
        if address + size + _LEAST_STACK > self.scratch.end:
            raise InputError(f"the simulated RAM has no room for {size:,} more bytes")
        self._free = address + size
        if not isinstance(content, int):
            self.write(address, content)
        return address

    def read(self, address: int, size: int) -> bytes:
        return bytes(self._memory(address, size))

    def write(self, address: int, data: bytes) -> None:
        self._memory(address, len(data))[:] = data

    def snapshot(self, stack: int) -> list[tuple[memoryview, bytes]]:
        """The variables, the buffers and this many bytes of stack: each place, and its content."""
        stack = min(stack, self.scratch.size)
        spans = [(address, len(data)) for address, data in self._variables if data]
        spans += [(self.scratch.start, self._free - self.scratch.start)]
        spans += [(self.scratch.end - stack, stack)]
        return [(self._memory(*span), self.read(*span)) for span in spans]

    def symbol(self, name: str) -> Symbol:
        if name not in self.executable.symbols:
            close = get_close_matches(name, self.executable.symbols, 1)
            hint = f"; did you mean {close[0]!r}?" if close else ""
            raise MissingSymbolError(f"the ELF has no symbol {name!r}{hint}")
        return self.executable.symbols[name]

    def call(
        self,
        function: str | int,
        *arguments: int | Sized,
        limit: int = CYCLE_LIMIT,
        profile: bool = False,
        trace: bool = False,
        registers: Mapping[int, int] | None = None,
        flags: int = 0,
        interrupted: bool = False,
        watch: int | None = None,
        watch_register: int | None = None,
        touches: bytearray | None = None,
        coverage: Coverage | None = None,
        observer: Observer | None = None,
        quick: bool = False,
    ) -> Call:
        """Run a function, by name or address, until it returns, crashes or takes `limit` cycles.

        registers       Values by number, for registers that hold no argument. The rest hold junk.
        flags           The CPU's arithmetic flags in the low bits, and INTERRUPTS_ON.
        interrupted     Keep overwriting the bytes below the stack pointer, as interrupts would.
        watch           An address. A change to the byte there stops the call.
        watch_register  A register's number, for `Call.last_intact`.
        touches         A `Touch` for each byte from the start of `scratch`. The call adds to them.
        quick           Run several times as fast, on a CPU that can. There is then no digest,
                        trace or profile, an instruction's address may be that of its block, and
                        `stack` may leave out a frame whose size is in a register.
        """
        convention = self.cpu.convention
        passed, on_stack = convention.pass_arguments([self._encode(value) for value in arguments])
        sp = (self.scratch.end - len(on_stack)) & -convention.stack_alignment
        self.write(sp, on_stack)
        before = self._idle | dict(registers or {}) | self._preset | passed

        account = Account(
            cycle_limit=limit,
            stack_floor=self._free,
            sp=sp,
            lowest_sp=sp,
            flags=flags,
            is_quick=quick,
        )
        account.pc = (function if isinstance(function, int) else self.symbol(function).address) & ~1
        account.registers[: len(before)] = list(before.values())
        if profile:
            starts = [0, *self.executable.function_starts, 0xFFFF_FFFF]
            account.function_count = len(starts)
            account.function_starts = (ctypes.c_uint32 * len(starts))(*starts)
            account.function_cycles = (ctypes.c_uint64 * len(starts))()
            account.function_calls = (ctypes.c_uint64 * len(starts))()
            account.function = len(starts) - 2
        if trace:
            addresses = mmap.mmap(-1, 4 * limit, mmap.MAP_PRIVATE)  # costs only what is touched
            account.trace = (ctypes.c_uint32 * limit).from_buffer(addresses)
        if interrupted:
            account.stack = _pointer(self._memory(self._free, sp - self._free))
        if watch is not None:
            account.watched = _pointer(self._memory(watch, 1))
            account.watched_value = account.watched[0]
        if watch_register is not None:
            account.watched_register = watch_register
        if touches is not None:
            account.touches = _pointer(touches)
            account.touches_start, account.touches_size = self.scratch.start, len(touches)
            account.scratch_floor = self.core.scratch.start - self.spare
        else:
            account.scratch_floor = sp
        if coverage:
            account.branches, account.epoch = coverage.table, coverage.epoch
        raised = _attach(observer, account) if observer else []

        self.core.call(account)

        if raised:
            raise raised[0]
        after = tuple(account.registers[: len(before)])
        clobbered = [convention.registers[n] for n in convention.saved if after[n] != before[n]]
        if account.sp != sp:
            clobbered.append("sp")
        if flags & ~account.flags & INTERRUPTS_ON:
            clobbered.append("the flag that enables interrupts")
        access = f" ({account.bad_address:#x})" if account.bad_address >= 0 else ""
        crash = account.fault and (
            f"{account.fault.decode()}{access} at {self.executable.locate(account.pc)}"
        )
        stray_read, stray_write = (
            Stray(each.address, each.pc) if each.address else None for each in account.strays
        )
        return Call(
            self.executable.locate(function) if isinstance(function, int) else function,
            value=convention.result(after, self.word),
            values={size: convention.result(after, size) for size in (1, 2, 4, 8)},
            cycles=account.cycles,
            instructions=account.instructions,
            stack=sp - account.lowest_sp,
            stack_pointer=sp,
            registers=after,
            clobbered=() if crash else tuple(clobbered),
            crash=crash,
            bad_address=account.bad_address if access else None,
            last_instruction=account.pc,
            digest=account.digest,
            trace=memoryview(addresses).cast("I")[: account.instructions] if trace else None,
            profile=self._shares(account) if profile else {},
            stray_read=stray_read,
            stray_write=stray_write,
            new_ways=account.new_ways,
            last_intact=account.last_intact,
        )

    def divergence(self, first: Call, second: Call) -> str | None:
        """The branch at which two traced calls of a function part, or None if they never do."""
        a, b = first.trace, second.trace
        if a is None or b is None:
            raise ValueError("both calls need trace=True")
        common = next(compress(count(), map(ne, a, b)), min(len(a), len(b)))
        return None if common == len(a) == len(b) else self.executable.locate(a[common - 1])

    def _construct(self) -> list[str]:
        """Run the constructors. One that stops, as on a peripheral, keeps what it has done."""
        calls = [self.call(at, limit=_CONSTRUCTOR_LIMIT) for at in self.executable.constructors]
        self.keep_variables()
        self.reset()
        return [call.crash for call in calls if call.crash]

    def _memory(self, address: int, size: int) -> memoryview:
        for start, memory in self.core.memories.items():
            if start <= address and address + size <= start + len(memory):
                return memory[address - start : address - start + size]
        raise InputError(f"the simulated chip has no {size} bytes of memory at {address:#x}")

    def _encode(self, argument: int | Sized) -> bytes:
        value, size = argument if isinstance(argument, Sized) else (argument, self.word)
        if not -(256**size) // 2 <= value < 256**size:
            raise InputError(f"{value} does not fit an argument of {8 * size} bits")
        return value.to_bytes(
            max(size, self.cpu.convention.narrowest_argument), "little", signed=value < 0
        )

    def _shares(self, account: Account) -> dict[str, Share]:
        shares: dict[str, Share] = {}
        for index, name in enumerate(["(no symbol)", *(f.name for f in self.executable.functions)]):
            if cycles := account.function_cycles[index]:
                namesake = shares.get(name, Share(0, 0))
                calls = namesake.calls + account.function_calls[index]
                shares[name] = Share(namesake.cycles + cycles, calls)
        return dict(sorted(shares.items(), key=lambda item: -item[1].cycles))


def _pointer(memory: memoryview | bytearray) -> "ctypes.Array[ctypes.c_uint8]":
    return (ctypes.c_uint8 * 1).from_buffer(memory)


def _attach(observer: Observer, account: Account) -> list[BaseException]:
    """The list that this returns gets what the observer raises, which ctypes would only print."""
    raised: list[BaseException] = []

    def on_awaited() -> int:
        try:
            return observer.on_reach(account.registers[:], account.sp, account.link)
        except BaseException as error:
            raised.append(error)
            return STOP_AWAITING

    account.awaited, account.on_awaited = observer.address, AWAITED(on_awaited)
    return raised
