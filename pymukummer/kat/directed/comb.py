"""Directed cases for the comb's addition.

A fused addition reduces each result in its own place, with carries that the field's cases cannot
reach. So each step of the formula gets inputs that make its result end in a long run of zeros or
ones: one input is left unknown, which makes the result a polynomial, and that is solved.
"""

from collections.abc import Callable, Sequence
from itertools import cycle, product
from operator import add
from typing import TypeVar

from ... import comb
from ...analysis.tape import Tape, Value
from ...encoding import elements
from ...operations import Draw
from ...params import Q
from ..case import Flag, Questions, ask
from . import points
from .additions import added_to
from .values import EDGES, SATURATED_RADIXES, TOP, ending_in_zeros, extreme_elements

_T = TypeVar("_T")
_Operator = Callable[[_T, _T], _T]

_INPUTS = 14
_TRIES = 8
_RUN = 121  # bits: into the last byte


def _replay(
    steps: Sequence[Value], inputs: Sequence[_T], *operators: _Operator[_T]
) -> dict[int, _T]:
    """The value of each step, where `operators` stand for +, - and ·."""
    plus, minus, times = operators
    meanings = {"add": plus, "sub": minus, "mul": times, "sqr": times}
    values = {step.index: x for step, x in zip(steps, inputs, strict=False)}
    for step in steps[len(inputs) :]:
        operands = values[step.operands[0].index], values[step.operands[-1].index]
        values[step.index] = meanings[step.kind](*operands)
    return values


def _needs_reducing(kind: str, a: int, b: int) -> bool:
    """Whether the plain result is outside [0, q), even after the first fold of a product."""
    return {"add": a + b > Q, "sub": a < b}.get(kind, sum(divmod(a * b, 2**127)) > Q)


def _steered(draw: Draw, steps: Sequence[Value], ending: int) -> list[int]:
    """Inputs for which the last step's result ends in zeros, if `ending` is 0, or ones, if -1."""
    R, last = points.RING, steps[-1]
    degrees = [
        _replay(steps, [int(i == j) for j in range(_INPUTS)], max, max, add)[last.index]
        for i in range(_INPUTS)
    ]
    # The lowest degree is the quickest to solve, but its polynomial may be of no use.
    unknowns = sorted((i for i in range(_INPUTS) if degrees[i]), key=degrees.__getitem__)
    for unknown in cycle(i for i in unknowns for _ in range(_TRIES)):
        inputs = [draw.element() for _ in range(_INPUTS)]
        terms = [R.of((0, 1) if i == unknown else (x,)) for i, x in enumerate(inputs)]
        result = _replay(steps, terms, R.add, R.sub, R.mul)[last.index]
        root = points.root(R.sub(result, R.of([ending_in_zeros(draw, _RUN) + ending])))
        if root is not None:
            inputs[unknown] = root
            values = _replay(steps, [R.of([x]) for x in inputs], R.add, R.sub, R.mul)
            a, b = (sum(values[last.operands[i].index]) for i in (0, -1))
            # A difference ends in zeros only after a carry that its own operand left pending.
            # Twice a value is even, so its reduction can carry nowhere.
            if (last.kind, a) == ("add", b) or _needs_reducing(last.kind, a, b) != (
                last.kind == "sub" and ending == 0
            ):
                break
    return inputs


def comb_add(draw: Draw) -> Questions:
    F = Tape()
    start = len(F.steps)
    comb.add_mixed(F, F.vector("weighted", 10), F.vector("p", 4))
    steps = F.steps[start:]
    for count in range(_INPUTS + 1, len(steps) + 1):
        kind = steps[count - 1].kind
        for ending, bits in [(0, "zeros"), (-1, "ones")][: 2 if kind == "sub" else 1]:
            inputs = _steered(draw, steps[:count], ending)
            comment = f"step {count - _INPUTS} ({kind}) ends in {_RUN} {bits}"
            yield ask(comment, Flag.CARRY, elements(*inputs[:10]), elements(*inputs[10:]))
    for left, right in product(("0", "q - 1", "2^128 - 1"), repeat=2):
        comment = f"the sum's elements are {left}, and p's are {right}"
        yield ask(comment, Flag.BOUNDARY, elements(EDGES[left]) * 10, elements(EDGES[right]) * 4)
    for radix, _ in product(SATURATED_RADIXES, range(3)):
        vectors = (extreme_elements(draw, radix, count) for count in (10, 4))
        yield ask(f"extreme {radix}-bit limbs", Flag.CARRY, *vectors)


# The prover found these as it found those of the ladder step, in step.py.
_RARE_CARRIES = (
    (TOP, 2**126, TOP, 1, TOP, 1, Q - 1, TOP, 1, 1, TOP, 0, 1, Q + 1),
    (Q, 2**64, 2, 0x7FFFFFFF000080008000FFFEF773, TOP - 2, Q, TOP, 2**126, Q - 1, Q - 1, 1, 2**126,
     1, 0x1FFFFFFFFFFFFFFFFFFFFFFFFFFFF01),
    (2**64 + 2, 0xFFFFFFFFFFFFFFFF2F914AF5D2C1D26B, TOP, 0x1FFFFFFFFFFFFFFFFFFFFFFFFFFFF,
     0xFFFFFFFFFFFFFFFFFFFF8000FFFFFFFF, 0x54271488122594275AA2795069A0B955,
     0xFFFFFFFF09D1887EFFFFFFFFFFFFFFFF, 0, 2**126, 1, 0x209AE9D11744BED8CC2FCE640B31EC7E, 2**126,
     1, 0x67C6E2B264FE79C20A77E6A1DDA6D272),
    (1, 1, Q, 2**64, 1, 1, 1, 1, Q + 1, Q, 0xFFFFFFFE000000000000000082E2F424, TOP, TOP, Q),
    (0, 2**64, Q - 1, 1, Q + 1, Q, 2**64, Q + 1, TOP, TOP, 2, 2, TOP, 0),
    (3, 1, Q - 1, 2, Q, 0, 0, 1, 0xEC125C84329454291367DE8B5DFA2AF3, Q + 1, 1, 1, 0, 2**64),
)  # fmt: skip


@added_to("comb_add", release=2)
def _rare_carries(draw: Draw) -> Questions:
    for V in _RARE_CARRIES:
        inputs = elements(*V[:10]), elements(*V[10:])
        yield ask("edge values that bring out a rare carry", Flag.CARRY, *inputs)
