"""From a program on slots to one that keeps a running value in the CPU's registers.

backend.h defines the instructions. A sum or difference that follows its operand needs no load, and
a value that nothing else reads is neither reduced nor stored.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .slots import Step

LONGEST_SUM = 8
_Code = list[tuple[str, tuple[int, ...]]]  # macros, each with its slots


class Instruction(NamedTuple):
    name: str
    slots: tuple[int, ...]
    step: Step  # The instruction is a part of this step.


def _translated(step: Step, held: int | None) -> _Code:
    """The instructions for one step, if the registers hold the value of slot `held`."""
    op, r, a, b, _ = step
    get: _Code = [] if a == held else [("GET", (a,))]
    ways: dict[str, _Code] = {
        "mul": [("PRODUCT", (a, b))],
        "sqr": [("SQUARE", (a,))],
        "add": [("PLUS", (a,))] if b == held else [*get, ("PLUS", (b,))],
        "sub": [("TAKE_FROM", (a,))] if b == held else [*get, ("MINUS", (b,))],
        "copy": get,
    }
    if op not in ways or (op == "sqr" and b > 1):
        raise ValueError(f"an accumulator cannot compute {step.formula}")
    return [*ways[op], ("PUT", (r,))]


def accumulate(steps: Sequence[Step], outputs: int) -> list[Instruction]:
    """Steps without their "end", as instructions that leave the first `outputs` slots the same."""
    instructions = [
        Instruction(name, slots, step)
        for step, held in zip(steps, [None, *(step.r for step in steps)], strict=False)
        for name, slots in _translated(step, held)
    ]
    # Going backwards, drop each store that nothing reads, unless its sum would grow too long.
    kept: list[Instruction] = []
    wanted, terms = set(range(outputs)), 0
    last_reads: set[int] = set()  # the slots that the next instruction is the last to read
    for name, slots, step in reversed(instructions):
        if name != "PUT":
            last_reads = set(slots) - wanted if name in ("PRODUCT", "SQUARE") else set()
            wanted.update(slots)
            terms += name in ("PLUS", "MINUS", "TAKE_FROM")
        elif wanted.issuperset(slots) or terms == LONGEST_SUM:
            name = "PASS" if last_reads.issuperset(slots) else name
            wanted.difference_update(slots)
            last_reads, terms = set(), 0
        else:
            continue
        kept.append(Instruction(name, slots, step))
    return kept[::-1]
