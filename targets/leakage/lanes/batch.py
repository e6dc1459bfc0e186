"""One call, ready to run, and the batches of lanes that run it."""

import ctypes
import weakref
from collections.abc import Sequence
from ctypes import c_int, c_size_t, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pymukummer.errors import Error, Exit, ToolError

from ... import tools
from ...sim.machine import Machine, Sized
from ...toolchain.compilers import SECONDS, host_compiler
from .avr import Avr
from .riscv import RiscV
from .steps import REGISTERS, ZERO, Kind, Translator, UnknownInstructionError
from .thumb import Thumb

MODELS = "weight", "distance"

_TRANSLATORS: dict[str, type[Translator]] = {"EM_AVR": Avr, "EM_ARM": Thumb, "EM_RISCV": RiscV}
_LANES = {8: 256, 32: 128}  # by the bits in a word, so that the registers stay in the nearest cache
_PAGE = 256  # as in lanes.c
_ENTRY = 0xFFFF_FFFC  # The steps that start a call are given this address, which has no code.
_MOST_RANDOM_BYTES = 1 << 16

_Ending = IntEnum("_Ending", "COUNTED UNTRANSLATED PAUSED DIVERGED BAD_ACCESS NO_MEMORY", start=0)


class UntraceableError(Error):
    exit_code = Exit.INCOMPLETE


class DivergedError(UntraceableError):
    """The lanes did not all run the same instruction after the one at this index of the path."""

    def __init__(self, index: int) -> None:
        super().__init__("the traces run different instructions, so they cannot be aligned")
        self.index = index


class _Head(ctypes.Structure):
    """The start of `struct batch`."""

    _fields_ = (("pc", c_uint32), ("bad_address", c_uint32), ("count", c_uint64))


@cache
def _library(bits: int) -> ctypes.CDLL:
    source, cc = Path(__file__).with_name("lanes.c"), host_compiler()
    command = [
        *cc.command,
        "-std=gnu11",
        "-O3",
        "-march=native",
        "-fopenmp-simd",
        "-Wall",
        "-Wextra",
    ]
    command += [
        f"-DWORD=uint{bits}_t",
        f"-DDOUBLE_WORD=uint{2 * bits}_t",
        f"-DLANES={_LANES[bits]}",
    ]
    # Computers may share a cache, so its key has the macros that say what this CPU can do.
    features = tools.run([*command, "-dM", "-E", source], SECONDS)

    def make(work: Path) -> None:
        tools.run([*command, "-shared", "-fPIC", source, "-o", work / "lanes.dll"], SECONDS)

    library = ctypes.CDLL(
        str(tools.cached("lanes", [*command, features, source], make) / "lanes.dll")
    )
    pointer = c_void_p
    for name, result, *arguments in (
        ("program_open", pointer),
        ("program_close", None, pointer),
        ("program_map", c_int, pointer, c_uint32, c_uint32, ctypes.c_char_p, c_int),
        ("program_define", None, pointer, c_uint32, ctypes.c_char_p),
        ("batch_size", c_size_t, pointer),
        ("batch_open", pointer, pointer, pointer),
        ("batch_close", None, pointer, c_uint32),
        ("batch_transfer", c_int, pointer, c_uint32, pointer, c_uint32, c_int),
        ("batch_run", c_int, pointer, c_uint64, c_uint64, pointer, c_int, pointer, pointer),
    ):
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


class Program:
    """A call of one function, from the machine's memory as it is now.

    `random` is the address of a function that takes a buffer and a length. It is not run: each lane
    gets fresh bytes of its own, and the result 0.
    """

    def __init__(
        self,
        machine: Machine,
        function: int,
        arguments: Sequence[int | Sized],
        random: int | None = None,
    ) -> None:
        self.machine, self.function, self.random = machine, function, random
        self.translator = translator = _TRANSLATORS[machine.cpu.elf.machine](machine)
        self.lanes, self.word = _LANES[translator.BITS], np.dtype(f"uint{translator.BITS}")
        self.library = library = _library(translator.BITS)
        self.start = machine.call(function, *arguments, limit=0)  # which runs nothing
        self.handle, self.pages = library.program_open(), 0
        weakref.finalize(self, library.program_close, self.handle)
        self._kept: dict[object, bytes] = {}  # The C holds pointers into these.

        changing = [a for a, section in machine.core.statics if section.writable]
        changing.append(machine.scratch.start)
        for start, memory in machine.core.memories.items():
            self._map(start, bytes(memory), any(0 <= a - start < len(memory) for a in changing))
        if translator.FLASH is not None:
            self._map(translator.FLASH, machine.executable.flash_image(0), False)

        translator.begin(_ENTRY)
        translator.following = function
        for number, value in enumerate(self.start.registers):
            translator.constant(value, to=translator.number_of(number))
        translator.enter(self.start.stack_pointer)
        self._entry = translator.end()

    def _map(self, start: int, content: bytes, is_writable: bool) -> None:
        self._kept["memory", start] = padded = content + bytes(-len(content) % _PAGE)
        self.pages += is_writable * len(padded) // _PAGE
        if self.library.program_map(self.handle, start, len(content), padded, is_writable):
            raise UntraceableError("the program's memory lies in too many places to be traced")

    def translate(self, pc: int) -> None:
        if pc not in self._kept:
            self._kept[pc] = self._entry if pc == _ENTRY else self._steps(pc)
        self.library.program_define(self.handle, pc, self._kept[pc])

    def _steps(self, pc: int) -> bytes:
        translator = self.translator
        translator.begin(pc)
        try:
            if pc == self.random:
                translator.add(Kind.PAUSE, to=ZERO)
                for register in self.argument_registers(0):  # Each CPU returns an int in these.
                    translator.constant(0, to=register)
                translator.leave()
            else:
                translator.instruction()
        except UnknownInstructionError as error:
            place = self.machine.executable.locate(pc)
            raise UntraceableError(f"no power is simulated for {error}, at {place}") from None
        return translator.end()

    def argument_registers(self, position: int) -> list[int]:
        """Where an argument is passed, from its low end, if it and those before are words."""
        convention, blank = self.machine.cpu.convention, bytes(self.machine.word)
        passed, _ = convention.pass_arguments([*[blank] * position, b"\xff" * len(blank)])
        return [self.translator.number_of(n) for n, value in sorted(passed.items()) if value]


class Batch:
    """`program.lanes` copies of the call, each at its first instruction."""

    def __init__(self, program: Program, randomness: np.random.Generator) -> None:
        self.program, self._randomness, library = program, randomness, program.library
        self.draws = 0  # how often it has been given random bytes
        memory = np.zeros(library.batch_size(program.handle) + 64, np.uint8)
        self._handle = memory.ctypes.data + -memory.ctypes.data % 64
        self._head = _Head.from_address(self._handle)
        first = library.batch_open(self._handle, program.handle) - memory.ctypes.data
        size = REGISTERS * program.lanes * program.word.itemsize
        self.registers = memory[first : first + size].view(program.word).reshape(REGISTERS, -1)
        weakref.finalize(self, _close, library, self._handle, program.pages, memory)
        self._head.pc = _ENTRY
        self.run(np.zeros(1, np.uint32), is_pilot=True)
        self._head.count = 0

    @property
    def count(self) -> int:
        """How many instructions it has run."""
        return int(self._head.count)

    @property
    def has_returned(self) -> bool:
        return bool(self._head.pc == self.program.translator.RETURNED)

    def run(
        self,
        path: NDArray[np.uint32],
        *,
        is_pilot: bool = False,
        sums: NDArray[np.float64] | None = None,
        samples: NDArray[Any] | None = None,
    ) -> None:
        """Run the instructions at these addresses, or as a pilot record as many as it can.

        `sums` has the shape (instruction, model, power 1 or 2), and is added to. `samples` has the
        shape (instruction, model, lane), and must start as zeros.
        """
        program, start = self.program, self.count
        outputs = [None if array is None else array.ctypes.data for array in (sums, samples)]
        arguments = self._handle, start, start + len(path), path.ctypes.data, is_pilot, *outputs
        while (ending := program.library.batch_run(*arguments)) and not self.has_returned:
            if ending == _Ending.UNTRANSLATED:
                program.translate(self._head.pc)
            elif ending == _Ending.PAUSED:
                self.draw(self.argument(0), self.argument(1))
            else:
                raise self._error(ending)
        if ending and not is_pilot:
            raise DivergedError(self.count - (ending != _Ending.DIVERGED))

    def samples(self, path: NDArray[np.uint32]) -> NDArray[Any]:
        """Run these instructions, and give their samples by instruction, model and lane."""
        samples = np.zeros((len(path), len(MODELS), self.program.lanes), self.program.word)
        self.run(path, samples=samples)
        return samples

    def argument(self, position: int) -> int:
        """At the entry of a function, one of its arguments, which all the lanes must share."""
        parts = self.registers[self.program.argument_registers(position)]
        if (parts != parts[:, :1]).any():
            raise DivergedError(self.count)
        return int.from_bytes(parts[:, 0].tobytes(), "little")

    def read(self, address: int, size: int) -> NDArray[np.uint8]:
        """A row of bytes for each lane."""
        return self._transfer(address, np.zeros((self.program.lanes, size), np.uint8), False)

    def write(self, address: int, rows: NDArray[np.uint8]) -> None:
        self._transfer(address, np.ascontiguousarray(rows), True)

    def _transfer(self, address: int, rows: NDArray[np.uint8], is_write: bool) -> NDArray[np.uint8]:
        transfer = self.program.library.batch_transfer
        if not transfer(self._handle, address, rows.ctypes.data, rows.shape[1], is_write):
            raise self._error(_Ending.BAD_ACCESS)
        return rows

    def draw(self, address: int, size: int) -> None:
        """Fill a buffer with random bytes, which differ from lane to lane."""
        self.draws += 1
        if size > _MOST_RANDOM_BYTES:
            raise UntraceableError("the random function must take a buffer, and then its length")
        self.write(address, self._randomness.integers(0, 256, (self.program.lanes, size), np.uint8))

    def _error(self, ending: int) -> Exception:
        if ending == _Ending.DIVERGED:
            return DivergedError(self.count)
        if ending == _Ending.NO_MEMORY:
            return ToolError("this computer ran out of memory: give fewer --traces")
        place = self.program.machine.executable.locate(self._head.pc)
        return UntraceableError(
            f"{place} reaches outside memory, to {self._head.bad_address:#x}. If that is a random"
            " source, name its function with --random"
        )


def _close(library: ctypes.CDLL, handle: int, pages: int, memory: object) -> None:
    """The memory is an argument so that it outlives this call."""
    library.batch_close(handle, pages)
