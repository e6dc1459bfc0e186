"""How far the prover gets with our arithmetic modulo N, which `prove --target` does not claim.

python -m tools.campaigns.scalars [avr m0 m4] [--seconds N]
"""

import argparse

from pymukummer.params import COFACTOR, N
from pymukummer.targets.prover.algebra import facts
from pymukummer.targets.prover.claims.proof import Proof
from pymukummer.targets.prover.isa import cells_of
from pymukummer.targets.prover.verdicts import UndecidedError
from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.toolchain.build import build

# What each input is below, and the result modulo N.
FUNCTIONS = {
    "mk_scalar_subtract": ((N, N), lambda a, b: a - b),
    "mk_scalar_reduce": ((2**256,), lambda x: x),
    "mk_scalar_times_cofactor": ((2**256,), lambda d: d * COFACTOR),
    "mk_scalar_reduce_wide": ((2**512,), lambda x: x),
}


def attempt(machine: Machine, name: str) -> str:
    (bounds, meaning), proof = FUNCTIONS[name], Proof(machine, N)
    inputs = [proof.number(below) for below in bounds]
    result, *places = addresses = [machine.scratch.start + 64 * n for n in range(len(inputs) + 1)]
    for x, below, address in zip(inputs, bounds, places, strict=True):
        proof.core.memory.update(enumerate(proof.cells(x, 64 if below > 2**256 else 32), address))
    proof.core.call(machine.symbol(name).address, [cells_of(x, machine.word) for x in addresses])
    try:
        proof.run()
        r = proof.core.load(result, 32)
        proof.require_equal("the result", [r], proof.in_field(meaning(*inputs)))
        proof.require_between("the result", r, 0, N)
    except UndecidedError as error:
        place = f", at {machine.executable.locate(error.place)}" if error.place else ""
        return f"undecided: {error}{place}"
    return "proved"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=["avr", "m0", "m4"])
    parser.add_argument("--seconds", type=int, default=20, metavar="N", help="for each proof")
    options = parser.parse_args()
    facts.MOST_SECONDS = options.seconds
    for target in options.targets:
        machine = Machine(build(target, profile="fast").elf)
        for name in FUNCTIONS:
            print(f"{target}, {name}: {attempt(machine, name)}", flush=True)
