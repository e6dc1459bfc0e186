"""Inputs on which the prover refuted a dropped carry that every other case had missed.

tools/campaigns/carries.py finds them.
Those here overflow a sum of unreduced elements, or carry through
a whole half of a result, which any fused code must survive. They follow an operation's released
cases, so add new ones at the end.
"""

from ...encoding import elements
from ...operations import Draw
from ...params import Q
from ..case import Flag
from .making import TOP, Questions, ask

_COMMENT = "edge values that bring out a rare carry"

_STEPS = (
    (1, 2**126, 0x1FFFFFE00FFFF78FFFEE080FFC90199, 1, TOP, TOP, Q - 1, 2, 0, 1, 0),
    (Q, Q + 1, Q, 1, Q - 1, 2, 1, 0, 1, 2**64, 2**126),
    (1, Q, 1, 2, 0, TOP, Q + 1, 2**126, 1, Q, 1),
    (0, Q + 1, 1, Q, 0xFFFFFFFEFFFFFFFF00000001FFFFFFFF, 1, Q, 2**64, 1, 2**64, 2**126),
    (2**126, 2**126, 0, Q - 1, Q - 1, 1, TOP, Q - 1, 2**126, TOP, Q + 1),
)  # fmt: skip
_ADDITIONS = (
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


def xdbladd(draw: Draw) -> Questions:
    for V in _STEPS:
        inputs = elements(*V[:4]), elements(*V[4:8]), elements(*V[8:])
        yield ask(f"{_COMMENT}, off the surface", Flag.CARRY, *inputs)


def comb_add(draw: Draw) -> Questions:
    for V in _ADDITIONS:
        yield ask(_COMMENT, Flag.CARRY, elements(*V[:10]), elements(*V[10:]))
