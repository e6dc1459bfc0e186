"""The emulators under `Machine`: the memory that each gives a program, and the calls into its C."""

import ctypes
import weakref
from ctypes import c_char_p, c_uint32, c_uint64, c_void_p

from pymukummer.errors import InputError, ToolError

from ..cpus import Cpu
from ..toolchain.boards import Region
from ..toolchain.executable import Executable
from .programs import compiled

_CHECK_SIGNALS = ctypes.cast(ctypes.pythonapi.PyErr_CheckSignals, c_void_p)
AWAITED = ctypes.CFUNCTYPE(c_uint32)


class _Stray(ctypes.Structure):
    """`struct stray` of native/call.h."""

    _fields_ = (("address", c_uint32), ("pc", c_uint32))


class Account(ctypes.Structure):
    """`struct call` of native/call.h."""

    _fields_ = (
        ("cycle_limit", c_uint64),
        ("stack_floor", c_uint32),
        ("function_count", c_uint32),
        ("function_starts", ctypes.POINTER(c_uint32)),
        ("function_cycles", ctypes.POINTER(c_uint64)),
        ("function_calls", ctypes.POINTER(c_uint64)),
        ("trace", ctypes.POINTER(c_uint32)),
        ("pc", c_uint32),
        ("sp", c_uint32),
        ("registers", c_uint32 * 45),
        ("flags", c_uint32),
        ("lowest_sp", c_uint32),
        ("function", c_uint32),
        ("cycles", c_uint64),
        ("instructions", c_uint64),
        ("digest", c_uint64),
        ("fault", c_char_p),
        ("bad_address", ctypes.c_int64),
        ("watched", ctypes.POINTER(ctypes.c_uint8)),
        ("watched_value", ctypes.c_uint8),
        ("watched_register", ctypes.c_int32),
        ("last_intact", c_uint32),
        ("touches", ctypes.POINTER(ctypes.c_uint8)),
        ("touches_start", c_uint32),
        ("touches_size", c_uint32),
        ("scratch_floor", c_uint32),
        ("strays", _Stray * 2),
        ("branches", ctypes.POINTER(c_uint32)),
        ("epoch", c_uint32),
        ("new_ways", c_uint32),
        ("stack", ctypes.POINTER(ctypes.c_uint8)),
        ("awaited", c_uint32),
        ("link", c_uint32),
        ("on_awaited", AWAITED),
        ("is_quick", c_uint32),
        ("is_interrupted", c_void_p),
    )

    def __init__(self, **fields: int) -> None:
        super().__init__(
            is_interrupted=_CHECK_SIGNALS, bad_address=-1, watched_register=-1, **fields
        )


def _open(owner: object, cpu: Cpu, *arguments: bytes) -> tuple[ctypes.CDLL, c_void_p]:
    # PyErr_CheckSignals needs the GIL. A PyDLL keeps it, and raises what a handler raised.
    library = ctypes.PyDLL(str(compiled(cpu, "call", "-shared", "-fPIC")))
    library.core_open.restype = c_void_p
    if not (handle := c_void_p(library.core_open(*arguments))):
        raise ToolError(f"the {cpu.title} simulator did not start")
    weakref.finalize(owner, library.core_close, handle)
    return library, handle


def _view(address: int, size: int) -> memoryview:
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


class Simavr:
    """The largest ATmega of the ELF's architecture."""

    _MEGA1284 = ("ATmega1284P", 128 << 10, Region(0x100, 16 << 10))
    _MEGA2560 = ("ATmega2560", 256 << 10, Region(0x200, 8 << 10))
    _EIND = 0x5C

    spare = 0

    def __init__(self, executable: Executable) -> None:
        cpu, architecture = executable.cpu, executable.flags & 0x7F
        if architecture not in (4, 5, 51, 6):
            raise InputError(f"built for avr{architecture}; only ATmega chips are simulated")
        self.chip, flash_size, ram = self._MEGA2560 if architecture == 6 else self._MEGA1284
        sections, offset = executable.sections, cpu.elf.data_offset
        self.statics = [(s.address - offset, s) for s in sections if s.address >= offset]
        # This is the end of the code, beyond which no call may run.
        self.end = max((s.stored_at + s.size for s in sections if s.data), default=0)
        free = max([ram.start, *(address + section.size for address, section in self.statics)])
        if self.end > flash_size - 2 or free >= ram.end:
            raise InputError(f"the program does not fit an {self.chip}")

        self.library, self.handle = _open(self, cpu, self.chip.lower().encode())
        self.library.core_flash.restype = self.library.core_data.restype = c_void_p
        flash = _view(self.library.core_flash(self.handle), flash_size)
        flash[: self.end] = executable.flash_image(0)
        data = _view(self.library.core_data(self.handle), ram.end)
        if vectors := executable.symbols.get("__vectors"):
            data[self._EIND] = vectors.address >> 17  # as the start-up code would, for EICALL
        self.memories = {ram.start: data[ram.start :]}
        self.scratch = Region(free, ram.end - free)

    def call(self, account: Account) -> None:
        self.library.core_call(self.handle, ctypes.byref(account), self.end)


class Unicorn:
    """Memory wherever the ELF has a section, and more for buffers and stack."""

    scratch = Region(0x3F00_0000, 128 << 10)
    spare = 2 << 20  # below `scratch`, for long messages
    end = 0x3FFF_0000  # where a call returns to

    _PAGE = 4096
    # Buffers are watched in all of `spare`, and in this many bytes at the start of `scratch`.
    _WATCHED = 32 << 10
    _READ, _WRITE, _EXECUTE = 1, 2, 4

    def __init__(self, executable: Executable) -> None:
        self.library, self.handle = _open(self, executable.cpu)
        self.chip = executable.cpu.title
        self.memories: dict[int, memoryview] = {}
        self.statics = [(section.address, section) for section in executable.sections]
        # Sections that share a page share a mapping.
        spans: list[tuple[int, int, int]] = []
        for section in sorted(executable.sections, key=lambda section: section.address):
            start, end = section.address & -self._PAGE, section.address + section.size
            permissions = self._WRITE * section.writable | self._EXECUTE * section.executable
            if spans and start < spans[-1][1]:
                start, earlier_end, earlier_permissions = spans.pop()
                end, permissions = max(end, earlier_end), permissions | earlier_permissions
            spans.append((start, end + -end % self._PAGE, permissions))
        spans.append((self.end, self.end + self._PAGE, self._EXECUTE))
        for start, end, permissions in spans:
            self.memories[start] = memoryview(bytearray(end - start))
            self._map(start, self.memories[start], permissions)

        start, watched = self.scratch.start - self.spare, self.spare + self._WATCHED
        memory = self.memories[start] = memoryview(bytearray(self.scratch.end - start))
        self._map(start + watched, memory[watched:], self._WRITE)
        self._map(start, memory[:watched], self._WRITE)
        self.library.core_mark_buffers(self.handle)

    def call(self, account: Account) -> None:
        self.library.core_call(self.handle, ctypes.byref(account), self.end)

    def _map(self, start: int, memory: memoryview, permissions: int) -> None:
        numbers = map(c_uint32, (start, len(memory), self._READ | permissions))
        first_byte = ctypes.byref(ctypes.c_char.from_buffer(memory))
        if self.library.core_map(self.handle, *numbers, first_byte):
            raise InputError(f"cannot put the program's memory at {start:#x}")
