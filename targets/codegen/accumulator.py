"""From a program on slots to one that keeps a running value in the CPU's registers.

backend.h defines the instructions. A sum or difference that follows its operand needs no load, and
a value that nothing else reads is neither reduced nor stored.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .slots import Step

LONGEST_SUM = 8


class Instruction(NamedTuple):
    name: str
    slots: tuple[int, ...]


def _translated(steps: Sequence[Step]) -> Iterator[Instruction]:
    held = None
    for op, r, a, b in steps:
        if op == "mul":
            yield Instruction("PRODUCT", (a, b))
        elif op == "sqr" and b == 1:
            yield Instruction("SQUARE", (a,))
        elif op in ("add", "sub") and b == held:
            yield Instruction("PLUS" if op == "add" else "TAKE_FROM", (a,))
        elif op in ("add", "sub", "copy"):
            if a != held:
                yield Instruction("GET", (a,))
            if op != "copy":
                yield Instruction("PLUS" if op == "add" else "MINUS", (b,))
        else:
            raise ValueError(f"an accumulator cannot {op}")
        yield Instruction("PUT", (r,))
        held = r


def accumulate(steps: Sequence[Step], outputs: int) -> list[Instruction]:
    """Steps without their "end", as instructions that leave the first `outputs` slots the same."""
    kept, wanted, terms = [], set(range(outputs)), 0
    for instruction in reversed([*_translated(steps)]):
        if instruction.name != "PUT":
            wanted.update(instruction.slots)
            terms += instruction.name in ("PLUS", "MINUS", "TAKE_FROM")
        elif wanted.issuperset(instruction.slots) or terms == LONGEST_SUM:
            wanted.difference_update(instruction.slots)
            terms = 0
        else:
            continue
        kept.append(instruction)
    return kept[::-1]
