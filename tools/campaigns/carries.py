"""Drop each carry of our assembly in turn, and see what the prover says.

    python -m tools.campaigns.carries [avr m0 m4] [--sample N] [--blind N]

Each mutant that the default vectors miss is listed. With --blind, N of those that are refuted are
also given to the proof alone, which must fail.

A mutant that is proved has first passed 2,000 samples. Such a carry is mostly one that a fold has
ruled out already, as when a square is stored.
"""

import argparse
import random
import time
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

from pymukummer.targets.device import ORDINARY
from pymukummer.targets.devices.elf.frame import Frame
from pymukummer.targets.prover.claims.deciding import Arithmetic
from pymukummer.targets.prover.claims.routine import Routine
from pymukummer.targets.prover.firmware import firmware_subjects
from pymukummer.targets.prover.verdicts import Outcome, UndecidedError, Verdict
from pymukummer.targets.toolchain.build import Build


def without_carry(target: str, word: int) -> int | None:
    """The first 16 bits of ADC as ADD's, of SBC as SUB's, and on the AVR of ROR as LSR's."""
    if target == "avr":
        if word & 0xFC00 in (0x1C00, 0x0800) or word & 0xF000 == 0x4000:
            return word ^ 0x1000
        return word ^ 1 if word & 0xFE0F == 0x9407 else None
    if opcode := {0x4140: 0x1800, 0x4180: 0x1A00}.get(word & 0xFFC0):
        d, m = word & 7, word >> 3 & 7
        return opcode | m << 6 | d << 3 | d
    if word & 0xFE00 == 0xEA00 or word & 0xFA00 == 0xF000:  # 32 bits, with a register or a constant
        operation = {0b1010: 0b1000, 0b1011: 0b1101}.get(word >> 5 & 15)
        return operation and word & ~0x1E0 | operation << 5
    return None


@dataclass(frozen=True)
class Mutant:
    address: int
    word: int  # This stands in place of the 16 bits there.
    originals: list[Routine]  # These are the routines that run it.

    @property
    def place(self) -> str:
        return self.originals[0].machine.executable.locate(self.address)

    def routines(self) -> list[Routine]:
        sound = self.originals[0].device
        code = sound.machine.executable.patched(self.address, self.word.to_bytes(2, "little"))
        device = sound.with_code(code)
        return [replace(routine, device=device) for routine in self.originals]


@cache
def mutants(target: str) -> list[Mutant]:
    """The mutants of the fast profile, which has all the assembly."""
    (subject,), reaching = firmware_subjects(build := Build(target, profile="fast")), {}
    image = build.compile()
    flash, start = image.flash_image(), image.board.flash.start
    for routine in subject.routines:
        if routine.operation.inputs[0].holds_elements:
            ones = tuple((1).to_bytes(part.size, "little") for part in routine.operation.inputs)
            frame = Frame(routine.machine, routine.function, ones, ORDINARY)
            for address in set(frame.call(10**6, trace=True).trace):
                reaching.setdefault(address, []).append(routine)
    words = {at: int.from_bytes(flash[at - start : at - start + 2], "little") for at in reaching}
    changed = {at: without_carry(target, word) for at, word in sorted(words.items())}
    return [Mutant(at, word, reaching[at]) for at, word in changed.items() if word]


def judge(claims: list[Arithmetic]) -> tuple[Arithmetic, Verdict]:
    """The first claim that is not proved, or else the last. Quick refutations are tried first."""
    for claim in claims:
        try:
            if verdict := claim.test():
                return claim, verdict
        except UndecidedError:  # The mutant never returns.
            return claim, claim.decide()
    for claim in claims:
        if verdict := claim.refute(claim.trials.further()):
            return claim, verdict
    for claim in claims:
        if (verdict := claim.decide()).outcome is not Outcome.PROVED:
            break
    return claim, verdict


def is_proved_blind(claim: Arithmetic) -> bool:
    try:
        claim.prove()
    except UndecidedError:
        return False
    return True


def survey(chosen: list[Mutant], blind: int) -> Counter[str]:
    tally, refuted, vectors = Counter[str](), [], {}

    def reordered(routine: Routine) -> Arithmetic:
        """Neighbouring carries often fall to one vector, so the last to succeed goes first."""
        name = routine.operation.name
        if name not in vectors:
            vectors[name] = list(Arithmetic(routine).trials.vectors())
        return Arithmetic(replace(routine, vectors=vectors[name].copy))

    for mutant in chosen:
        claims = list(map(reordered, mutant.routines()))
        claim, verdict = judge(claims)
        inputs = tuple(bytes.fromhex(x) for one in verdict.inputs for x in one.values())
        if verdict.outcome is Outcome.PROVED:
            kind = "harmless"
        elif verdict.outcome is Outcome.UNDECIDED:
            kind = "undecided"
        elif "moved by" in verdict.detail:
            kind = "refuted at another address"
        else:
            kind, own = "refuted", vectors[verdict.operation]
            refuted.append((mutant, claims.index(claim)))
            if inputs in own:
                kind = "refuted by a vector"
                own.insert(0, own.pop(own.index(inputs)))
            elif claim.refute(claim.trials.everywhere(own)):  # An ordinary input is tried first.
                kind = "refuted by a vector"
        if kind != "refuted by a vector":
            print(f"{kind}: {mutant.place}, {verdict.operation}", *verdict.inputs, flush=True)
        tally[kind] += 1
    for mutant, n in random.Random(0).sample(refuted, min(blind, len(refuted))):
        assert not is_proved_blind(Arithmetic(mutant.routines()[n])), (
            f"{mutant.place} is wrong, and proved"
        )
    return tally


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=["avr", "m0", "m4"])
    parser.add_argument("--sample", type=int, metavar="N")
    parser.add_argument("--blind", type=int, default=0, metavar="N")
    options = parser.parse_args()
    for target in options.targets:
        every = mutants(target)
        chosen = random.Random(0).sample(every, options.sample) if options.sample else every
        tally = survey(chosen, options.blind)
        print(f"{target}: {tally.total():,} of {len(every):,} mutants: {dict(tally)}")
        print(f"({time.process_time():.0f} s of CPU so far)", flush=True)
