"""The steps that lanes.c runs, and the part of translating an instruction that all CPUs share."""

import struct
from abc import ABC, abstractmethod
from enum import IntEnum
from typing import ClassVar

from ...sim.machine import Machine

Kind = IntEnum(
    "Kind",
    "END PAUSE ONLY_IF JUMP BRANCH SIGNS STORE LOAD CONSTANT MOVE AND OR XOR ADD SUBTRACT"
    " ADD_TO_PAIR MULTIPLY PRODUCT DIVIDE BELOW LEADING_ZEROS LEFT RIGHT SIGNED_RIGHT",
    start=0,
)

# The CPU's own registers come first. CARRY is 0 or 1, and the zero flag is set if NONZERO is 0.
# NEGATIVE and OVERFLOW are their top bits, and HALF_CARRY is its bit 4. HIGH is the upper word of
# the last product or pair. A CPU may keep other state from OWN_STATE on.
ZERO, CARRY, NONZERO, NEGATIVE, OVERFLOW, HALF_CARRY, HIGH, BUS, OWN_STATE = range(48, 57)
REGISTERS = 128
_FIRST_TEMPORARY = 64
_STEP = struct.Struct("=6B2xI")


class UnknownInstructionError(Exception):
    """The argument says which instruction it is."""


class Translator(ABC):
    """A subclass gives each instruction of one family of CPUs its steps.

    A value is the number of the register that holds it.
    """

    BITS: ClassVar[int]
    RETURNED: ClassVar[int]  # The outermost call returns to this address, which has no code.
    FLASH: ClassVar[int | None] = None  # where loads find flash, if it has its own address space

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.pc = self.following = 0
        self._steps: list[bytes] = []
        self._temporary = _FIRST_TEMPORARY

    @abstractmethod
    def instruction(self) -> None:
        """Set `following` to the address after the instruction at `pc`, and add its steps."""

    @abstractmethod
    def enter(self, stack_pointer: int) -> None:
        """Add the steps that set the stack pointer, and make a return go to RETURNED."""

    @abstractmethod
    def leave(self) -> None:
        """Add the steps of a return."""

    def number_of(self, register: int) -> int:
        """Our number for a register of the calling convention."""
        return register

    def begin(self, pc: int) -> None:
        self.pc, self._steps, self._temporary = pc, [], _FIRST_TEMPORARY

    def end(self) -> bytes:
        self.add(Kind.END, k=self.following, to=ZERO)
        return b"".join(self._steps)

    def code(self, address: int) -> bytes:
        for section in self.machine.executable.sections:
            offset = address - section.address
            if section.executable and 0 <= offset < len(section.data):
                return section.data[offset : offset + 4].ljust(4, b"\0")
        raise UnknownInstructionError("a jump outside the code")

    def add(
        self,
        kind: Kind,
        a: int = ZERO,
        b: int = ZERO,
        c: int = ZERO,
        *,
        k: int = 0,
        mode: int = 0,
        to: int | None = None,
    ) -> int:
        """Add a step. Its value goes to the register `to`, or else to a new temporary."""
        if to is None:
            to, self._temporary = self._temporary, self._temporary + 1
            assert to < REGISTERS
        self._steps.append(_STEP.pack(kind, to, a, b, c, mode, k % 2**32))
        return to

    def constant(self, k: int, to: int | None = None) -> int:
        return self.add(Kind.CONSTANT, k=k, to=to) if k or to is not None else ZERO

    def move(self, x: int, to: int | None = None) -> int:
        return self.add(Kind.MOVE, x, to=to)

    def flip(self, x: int, mask: int = -1, to: int | None = None) -> int:
        return self.add(Kind.XOR, x, self.constant(mask), to=to)

    def bits(self, x: int, low: int, count: int = 1, to: int | None = None) -> int:
        shifted = self.add(Kind.RIGHT, x, k=low) if low else x
        return self.add(Kind.AND, shifted, self.constant(2**count - 1), to=to)

    def sign_extended(self, x: int, width: int, to: int | None = None) -> int:
        spare = self.BITS - width
        return self.add(Kind.SIGNED_RIGHT, self.add(Kind.LEFT, x, k=spare), k=spare, to=to)

    def is_zero(self, x: int) -> int:
        return self.add(Kind.BELOW, x, self.constant(1))

    def select(self, condition: int, x: int, y: int, to: int | None = None) -> int:
        """x if the condition is 1, and y if it is 0."""
        mask = self.add(Kind.SUBTRACT, ZERO, condition)
        return self.add(Kind.XOR, y, self.add(Kind.AND, self.add(Kind.XOR, x, y), mask), to=to)

    def product(self, x: int, y: int, signs: tuple[bool, bool]) -> tuple[int, int]:
        """The low and the high word. `signs` says which of the factors are signed."""
        low, high = self.add(Kind.PRODUCT, x, y, k=ZERO), HIGH
        for is_signed, factor, other in zip(signs, (x, y), (y, x), strict=True):
            if is_signed:
                sign = self.add(Kind.SIGNED_RIGHT, factor, k=self.BITS - 1)
                high = self.add(Kind.SUBTRACT, high, self.add(Kind.AND, sign, other))
        return low, high

    def flag(self, name: str) -> int:
        """The flag C, Z, N or V, as 0 or 1."""
        if name in "CZ":
            return CARRY if name == "C" else self.is_zero(NONZERO)
        return self.add(Kind.RIGHT, NEGATIVE if name == "N" else OVERFLOW, k=self.BITS - 1)

    def set_flag(self, name: str, bit: int) -> None:
        if name in "CZ":
            self.flip(bit, int(name == "Z"), to=CARRY if name == "C" else NONZERO)
        else:
            self.add(Kind.LEFT, bit, k=self.BITS - 1, to=NEGATIVE if name == "N" else OVERFLOW)

    def branch(self, condition: int, truth: bool, target: int) -> None:
        self.add(Kind.BRANCH, condition, mode=truth, k=target, to=ZERO)

    def jump(self, *registers: int, k: int = 0, unit: int = 1) -> None:
        """To `unit` times the value of the registers, plus k."""
        self.add(Kind.JUMP, *registers, k=k, mode=unit, to=ZERO)
