"""Change our unchecked library's machine code by rule, and see whether the default check notices.

    python -m tools.campaigns.mutants [--sample N] [--seed S] [--every-case]

The code is the Cortex-M0's, in the small profile, and only the public operations are offered.
A mutant gets one case with each set of flags, or with --every-case all that could catch it.
Each mutant that survives is compared with the original, and is listed with the reason found.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy
from capstone import CS_ARCH_ARM, CS_MODE_MCLASS, CS_MODE_THUMB, Cs

from pymukummer.kat import Case, cases
from pymukummer.operations import OPERATIONS, Layer, Operation, Result
from pymukummer.targets.device import ask
from pymukummer.targets.devices.elf.emulated import OUR_MAP, ElfDevice
from pymukummer.targets.judge import Plan
from pymukummer.targets.judge.grading import Judge
from pymukummer.targets.toolchain.build import build
from pymukummer.targets.toolchain.source_lines import SourceLines

_NOP = (0xBF00).to_bytes(2, "little")
_SIMULATED_SECONDS = 0.5  # A mutant that runs for longer than this hangs.
_LONGEST = 513  # Longer messages could only catch more, and would take most of the time.
# For each Thumb instruction with a constant: a mask, its value, and the constant's lowest bit.
_CONSTANTS = (
    (0xF000, 0x0000, 6),  # LSLS, LSRS
    (0xF800, 0x1000, 6),  # ASRS
    (0xFC00, 0x1C00, 6),  # ADDS and SUBS of three bits
    (0xE000, 0x2000, 0),  # MOVS, CMP, ADDS and SUBS of eight bits
    (0xF800, 0x4800, 0),  # a load from the pool of literals
    (0xE000, 0x6000, 6),  # loads and stores of words and bytes
    (0xF000, 0x8000, 6),  # loads and stores of halfwords
    (0xF000, 0x9000, 0),  # loads and stores on the stack
    (0xF000, 0xA000, 0),  # addresses relative to PC and SP
    (0xFF00, 0xB000, 0),  # changes to SP
)


class Outcome(StrEnum):
    CAUGHT = "caught"
    INNER = "a rare value in the arithmetic: caught once the inner operations are offered too"
    RESIDUE = "it changes only what is left behind in memory, as in a wipe"
    TIME = "it changes only the time, as when a slower path does the same work"
    NO_EFFECT = "it changes no answer, no memory and no time"


@dataclass(frozen=True)
class Mutant:
    address: int
    rule: str
    code: bytes  # This stands in place of the instruction.
    function: str
    instruction: str

    def __str__(self) -> str:
        return f"{self.function} at {self.address:#x}, {self.rule}: {self.instruction}"


def changes(code: bytes) -> Iterator[tuple[str, bytes]]:
    yield "removed", _NOP * (len(code) // 2)
    if len(code) == 2:
        word = int.from_bytes(code, "little")
        if 0xD000 <= word < 0xDE00:
            yield "inverted", (word ^ 0x100).to_bytes(2, "little")
        for mask, value, bit in _CONSTANTS:
            if word & mask == value:
                yield "another constant", (word ^ 1 << bit).to_bytes(2, "little")


class Survey:
    def __init__(self, every_case: bool = False) -> None:
        self._every_case = every_case
        self.elf = build("m0", profile="small", unchecked=True).elf
        self._sound = ElfDevice(self.elf, OUR_MAP, _SIMULATED_SECONDS, skip_absent=True)
        self.lines = SourceLines(self.elf.read_bytes())
        offered = [o for o in OPERATIONS.values() if o.name in self._sound.identity.operations]
        public = [operation for operation in offered if operation.layer is Layer.PROTOCOL]
        plan = Plan([operation.name for operation in public]).suited_to(self._sound.identity)
        self._cases = [case for o in public for case in replace(plan, longest=_LONGEST).cases(o)]
        self._inner = [case for o in offered if o not in public for case in cases(o, longest=0)]
        # The cases are tried in the order that ends most mutants soonest: one of each shape, then
        # one with each set of flags, and then all.
        self._shapes = _one_each(self._cases, lambda case: case.message_size > 255)
        self._kinds = _one_each(self._cases, lambda case: case.flags)

    @cached_property
    def _reached_by(self) -> dict[int, set[Operation]]:
        """The operations that run each instruction."""
        operations = defaultdict(set)
        for case in self._shapes:
            _, call = self._sound.watch(case.operation, case.inputs, profile=False, trace=True)
            for address in numpy.flatnonzero(numpy.bincount(call.trace)).tolist():
                operations[address].add(case.operation)
        return operations

    def mutants(self) -> Iterator[Mutant]:
        disassembler = Cs(CS_ARCH_ARM, CS_MODE_THUMB | CS_MODE_MCLASS)
        for address in sorted(self._reached_by):
            (one,) = disassembler.disasm(self._sound.machine.read(address, 4), address, 1)
            operands = self._name(int(one.op_str[1:], 0)) if one.mnemonic == "bl" else one.op_str
            for rule, code in changes(bytes(one.bytes)):
                yield Mutant(address, rule, code, self._name(address), f"{one.mnemonic} {operands}")

    def outcome(self, mutant: Mutant) -> Outcome:
        device, operations = self._with(mutant), self._reached_by[mutant.address]
        # The comparison's hundreds of cases are for code that only a verifier runs.
        only_verifies = all(operation.is_verifier for operation in operations)

        def relevant(*lists: list[Case]) -> Iterator[Case]:
            chosen = (case for case in chain(*lists) if case.operation in operations)
            return (case for case in chosen if only_verifies or not case.wrong_bit)

        if _fails(
            device, relevant(self._shapes, self._kinds, self._cases if self._every_case else [])
        ):
            return Outcome.CAUGHT
        is_assembly = ".S:" in (self.lines.at(mutant.address) or "")
        if is_assembly and _fails(device, self._inner):
            return Outcome.INNER
        pairs = [(_left(device, c), _left(self._sound, c)) for c in relevant(self._shapes)]
        if any(ours.memory != theirs.memory for ours, theirs in pairs):
            return Outcome.RESIDUE
        # A removed instruction may take fewer cycles, so it is the instructions that are counted.
        is_slower = any(abs(a.instructions - b.instructions) > 1 for a, b in pairs)
        return Outcome.TIME if is_slower else Outcome.NO_EFFECT

    def _name(self, address: int) -> str:
        return self._sound.machine.executable.locate(address).partition("+")[0]

    def _with(self, mutant: Mutant) -> ElfDevice:
        code = self._sound.machine.executable.patched(mutant.address, mutant.code)
        return self._sound.with_code(code)


def _one_each(every: list[Case], key: Callable[[Case], object]) -> list[Case]:
    """For each operation and result, the last case with each key. Valid cases come first."""
    chosen = {(case.operation, case.expected.result, key(case)): case for case in every}
    return sorted(chosen.values(), key=lambda case: case.expected.result is Result.INVALID)


def _fails(device: ElfDevice, chosen: Iterable[Case]) -> bool:
    judge = Judge(device.identity.lazy)
    return any(judge(case, ask(device, case)) for case in chosen)


class _Left(NamedTuple):
    memory: bytes
    instructions: int


def _left(device: ElfDevice, case: Case) -> _Left:
    _, call = device.watch(case.operation, case.inputs, profile=False, trace=False)
    scratch = device.machine.scratch
    return _Left(device.machine.read(scratch.start, scratch.size), call.instructions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=1000, metavar="N")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--every-case", action="store_true")
    options = parser.parse_args()
    survey, outcomes = Survey(options.every_case), Counter[Outcome]()
    every = list(survey.mutants())
    for mutant in random.Random(options.seed).sample(every, options.sample):
        outcomes[outcome := survey.outcome(mutant)] += 1
        if outcome is not Outcome.CAUGHT:
            print(f"{outcome.name}: {mutant} ({survey.lines.at(mutant.address)})", flush=True)
    print(f"{options.sample:,} of {len(every):,} mutants, in {time.process_time():.0f} s of CPU:")
    for outcome in Outcome:
        print(f"{outcomes[outcome]:5}  {outcome}")


if __name__ == "__main__":
    main()
