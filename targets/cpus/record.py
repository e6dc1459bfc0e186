"""What is known about a CPU: how to compile for it, read its ELF, call its code and run it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

# What an ELF says about the CPU that it was built for: the tags of its attributes section, and also
# the header's "flags", its "debug_strings", and whether it "has_thumb_code".
Attributes = Mapping[str, Any]


@dataclass(frozen=True)
class Toolchain:
    gcc: tuple[str, str]  # the program, and the Debian packages that have it
    select: tuple[str, ...]  # the flags that name the CPU; {chip} stands for a board's
    flags: tuple[str, ...]  # those that our firmware is built with
    backends: tuple[str, ...] = ()  # its folders in firmware/library/backend; a later one wins
    clang: str | None = None  # clang's target, if clang can build for it
    zig: tuple[str, ...] = ()  # zig's flags, likewise
    # If it has no C library: the folder in firmware/ with runtime.c, startup.c and sections.ld.
    runtime: str | None = None


@dataclass(frozen=True)
class ElfRules:
    machine: str  # the header's e_machine
    link_flags: Callable[[Attributes], tuple[str, ...]]  # for gcc, to link such an object file
    accepts: Callable[[Attributes], bool] = lambda _: True  # of the ELFs for that machine
    data_offset: int = 0  # where RAM is listed, if it has an address space of its own
    end: int = 1 << 32  # sections from here on are neither flash nor RAM
    nowhere: int = 0xF0_0000  # in reach of a call, but neither code nor data once gcc has linked


@dataclass(frozen=True)
class Convention:
    """How C calls a function. Registers go by number."""

    word: int  # bytes in a pointer, a size_t and an int
    narrowest_argument: int  # shorter ones are widened to this many bytes
    stack_alignment: int
    registers: tuple[str, ...]  # their names
    saved: tuple[int, ...]  # the registers that a function must leave as it found them
    # From each argument's bytes to the registers' values, and what goes on the stack.
    pass_arguments: Callable[[Sequence[bytes]], tuple[dict[int, int], bytes]]
    result: Callable[[Sequence[int], int], int]  # from the registers, and its size in bytes
    function_pointer: Callable[[int], int]  # from an address in bytes
    register_bytes: int = 4
    preset: tuple[tuple[int, str], ...] = ()  # registers that start-up code points at a symbol


@dataclass(frozen=True)
class Emulator:
    name: Literal["simavr", "Unicorn"]
    sources: str  # how the names of its files in sim/native start
    cycles: Literal["measured", "modelled"] | None  # None if it can only count instructions
    defines: tuple[str, ...] = ()  # the macros that those files are compiled with


@dataclass(frozen=True)
class Cpu:
    name: str  # on the command line, and in reports
    title: str
    toolchain: Toolchain
    elf: ElfRules
    convention: Convention
    emulator: Emulator
    has_debug_port: bool = False  # through which a probe can reach the harness's mailbox
    # The instructions whose time depends on their operands, apart from divisions.
    variable_time: tuple[str, ...] = ()
