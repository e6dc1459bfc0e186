"""Compiling small programs for any CPU, and running them on the prover's cores with numbers."""

from functools import cache
from pathlib import Path

from pymukummer.targets import tools
from pymukummer.targets.cpus import CPUS
from pymukummer.targets.prover.firmware import firmware_subjects
from pymukummer.targets.prover.isa import World
from pymukummer.targets.sim.machine import PAINT
from pymukummer.targets.toolchain.build import FIRMWARE, Build
from pymukummer.targets.toolchain.compilers import find_compiler

from support import need

HERE = Path(__file__).parent
LIBRARY = FIRMWARE / "library"


def link(elf, cpu, *sources_and_flags, compiler="gcc"):
    chain = CPUS[cpu].toolchain
    need(chain.gcc[0], compiler)
    cc = find_compiler(CPUS[cpu], compiler, "atmega2560")
    runtime = [FIRMWARE / chain.runtime / "runtime.c"] if chain.runtime else []
    command = [
        *cc.command,
        *chain.flags,
        "-gdwarf-2",
        "-nostartfiles",
        *sources_and_flags,
        *runtime,
    ]
    tools.run([*command, *cc.libraries, "-Wl,-e,0", "-o", elf], 120)
    return elf


class Numbers(World):
    """A world in which what is unknown is the emulator's paint."""

    def unknown(self, width):
        return PAINT % 2**width


def line_of(text, source):
    lines = (HERE / source).read_text().splitlines()
    return f"{source}:{next(n for n, line in enumerate(lines, 1) if text in line)}"


@cache
def our_routines(target, profile="small", **switches):
    """The tests share these, and so whatever has been proved of them."""
    need(CPUS[target].toolchain.gcc[0])
    (subject,) = firmware_subjects(Build(target, profile=profile, **switches))
    return {routine.operation.name: routine for routine in subject.routines}
