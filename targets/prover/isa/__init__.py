"""The meaning of each instruction, for every instruction set that the prover knows."""

from ...sim.machine import Machine
from .avr import Avr
from .branches import Brancher
from .core import RETURNED, BranchError, Cell, Core, Flag, World, cells_of, force, join
from .riscv import RiscV
from .thumb import Thumb

__all__ = [
    "RETURNED",
    "BranchError",
    "Brancher",
    "Cell",
    "Core",
    "Flag",
    "World",
    "cells_of",
    "core_for",
    "force",
    "join",
]

_CORES: dict[str, type[Core]] = {"EM_AVR": Avr, "EM_ARM": Thumb, "EM_RISCV": RiscV}


def core_for(machine: Machine, world: World) -> Core:
    return _CORES[machine.cpu.elf.machine](machine, world)
