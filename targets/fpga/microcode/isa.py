"""The core's instructions. One issues in every cycle, for one of the two slots.

Each is a product. It goes either to a product register, or through the constant multiplier and
the Hadamard unit to a point register. Nothing interlocks: a program must respect the latencies.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from pymukummer.dh import RAW_SCALAR_BITS

SLOTS = (0, 1)
WIDTH = 127
WORD_BITS = 128
FACTOR_BITS = 16

# A slot's product registers. The input words 0 and 1 also fill its scalar register.
REGISTERS = 16
INPUTS, TEMPORARIES, OUTPUTS = range(5), range(5, 8), range(8, REGISTERS)
# A slot's point registers hold two points: 0 to 3, and 4 to 7.
POINT_SIZE = 4


class File(IntEnum):
    NONE = 0  # as a source it gives 1
    PRODUCT = 1
    POINT = 2
    SWAPPED = 3  # a point register, of the other point if the scalar's top two bits differ


# Cycles from an instruction to the first one that may read its target.
LATENCY = {File.PRODUCT: 7, File.POINT: 14}
FETCH_CYCLES = 2  # from `busy` to the first instruction
COMPARE_CYCLES = 3  # from a comparison to its verdict
# Cycles from an instruction until its product enters these units.
SCALER_DELAY, HADAMARD_DELAY = 5, 7


class Register(NamedTuple):
    file: File
    number: int = 0


ONE = NOWHERE = Register(File.NONE)


@dataclass(frozen=True)
class Instruction:
    """target ← a·b.

    Four in a row with the targets 0 to 3 of one point form a transform: with v_j the product
    a·b·factor of the j-th, target k gets the sum of the v_j, negated where j & k has odd weight.
    """

    target: Register = NOWHERE
    a: Register = ONE
    b: Register = ONE
    factor: int | None = 1  # None stands for the low 16 bits of input word 1
    slot: int = 0
    shift: bool = False  # afterwards, move on to the next bit of the scalar
    compare: bool = False  # take b from the other slot, and require that it equals a
    label: str = ""  # for the diagram of the schedule


@dataclass(frozen=True)
class Program:
    instructions: tuple[Instruction, ...]
    loop: range = range(0)  # these run once for each bit of the scalar

    @property
    def busy_cycles(self) -> int:
        """The program's cycles, with those of the wipe that follows it."""
        return FETCH_CYCLES + len(self.unrolled()) + REGISTERS

    def unrolled(self) -> tuple[Instruction, ...]:
        """The instruction of each cycle."""
        code, start, stop = self.instructions, self.loop.start, self.loop.stop
        return code[:start] + code[start:stop] * RAW_SCALAR_BITS + code[stop:]
