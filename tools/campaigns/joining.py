"""Change the code that joins our proved routines, by rule, and give each mutant to the proof alone.

    python -m tools.campaigns.joining [OPERATION ...] [--sample N] [--seed S] [--unchecked]

The code is the Cortex-M0's, in the small profile. A mutant has one instruction removed, inverted or
given another constant, or else one bit changed in a formula's table or in its constants. Each one
that is still proved is then run on the operation's vectors, and must give no wrong answer.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from pymukummer.targets.decoders.thumb import decode
from pymukummer.targets.device import ORDINARY
from pymukummer.targets.devices.elf.frame import Frame
from pymukummer.targets.prover.claims.deciding import Arithmetic
from pymukummer.targets.prover.claims.routine import Routine
from pymukummer.targets.prover.claims.survey import typical_inputs
from pymukummer.targets.prover.firmware import firmware_subjects
from pymukummer.targets.prover.verdicts import UndecidedError
from pymukummer.targets.toolchain.build import Build

from .mutants import changes

_TABLES = {
    "dh_exchange": ("check_peer", "ladder_start", "check_shared", "wrap"),
    "keygen": ("generator", "recover_wrapped", "compress"),
    "sign": ("generator", "recover_wrapped", "compress"),
    "verify": ("decompress", "project", "wrap", "add"),
}


@dataclass(frozen=True)
class Mutant:
    original: Routine
    address: int
    rule: str
    code: bytes  # This stands in place of the bytes at that address.

    def __str__(self) -> str:
        place = self.original.machine.executable.locate(self.address)
        return f"{self.original.operation.name}: {place}, {self.rule}"

    def routine(self) -> Routine:
        """It keeps the original's contracts, since none of their code has changed."""
        code = self.original.machine.executable.patched(self.address, self.code)
        return replace(self.original, device=self.original.device.with_code(code))


@cache
def whole_functions(unchecked: bool) -> dict[str, Routine]:
    (subject,) = firmware_subjects(Build("m0", profile="small", unchecked=unchecked), list(_TABLES))
    return {routine.operation.name: routine for routine in subject.routines}


def _instructions(routine: Routine, offset: int) -> set[int]:
    """The addresses of those that run on an ordinary input, with the buffers at this offset."""
    function = routine.function
    stored = function.encode(typical_inputs(function))
    frame = Frame(
        routine.machine, function, stored, ORDINARY, dict.fromkeys(function.misaligned, offset)
    )
    return set(frame.call(30_000_000, trace=True).trace)


def mutants(routine: Routine) -> Iterator[Mutant]:
    machine, executable = routine.machine, routine.machine.executable

    def function_at(address: int) -> str:
        return executable.locate(address).partition("+")[0]

    by_contract = {
        function_at(address)
        for callee in routine.callees.values()
        if callee.method
        for offset in (0, 1)
        for address in _instructions(callee, offset)
    }
    for address in sorted(_instructions(routine, 0) | _instructions(routine, 1)):
        if function_at(address) not in by_contract:
            size = decode(machine.read(address, 4), address).size
            for rule, code in changes(machine.read(address, size)):
                yield Mutant(routine, address, rule, code)
    for name in _TABLES[routine.operation.name]:
        table = machine.symbol(f"mk_formula_{name}")
        for address in range(table.address, table.address + table.size):
            changed = bytes([machine.read(address, 1)[0] ^ 1])
            yield Mutant(routine, address, f"a bit of the formula {name}", changed)


def outcome(mutant: Mutant) -> str:
    claim = Arithmetic(mutant.routine())
    with suppress(UndecidedError):
        claim.routine.theorem()
        failure = claim.test() or claim.refute(claim.trials.further())
        assert not failure, f"{mutant} is wrong, and proved: {failure.detail}"
        return "proved, and right on the vectors"
    return "not proved"


def survey(names: list[str], sample: int, seed: str, *, unchecked: bool) -> Counter[str]:
    tally = Counter[str]()
    for name in names:
        routine = whole_functions(unchecked)[name]
        routine.theorem()
        for mutant in random.Random(seed).sample(list(mutants(routine)), sample):
            tally[found := outcome(mutant)] += 1
            if found != "not proved":
                print(f"{found}: {mutant}", flush=True)
    return tally


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(_TABLES), metavar="OPERATION")
    parser.add_argument("--sample", type=int, default=25, metavar="N", help="for each operation")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--unchecked", action="store_true")
    options = parser.parse_args()
    print(dict(survey(options.names, options.sample, options.seed, unchecked=options.unchecked)))
    print(f"({time.process_time():.0f} s of CPU)")
