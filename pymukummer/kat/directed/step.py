"""Directed cases for the ladder step.

A fused step has carries of its own, which the field's cases cannot reach.
"""

from collections.abc import Sequence
from itertools import product
from typing import TypeAlias

from ... import kummer
from ...encoding import elements, le
from ...operations.draw import Draw, xdbladd_inputs
from ...oracle.curve import square_roots
from ...params import INVERSE_DUAL_THETA, INVERSE_THETA, Q
from ..case import Flag, Questions, ask
from .additions import added_to
from .surface import pairs
from .values import EDGES, SATURATED_RADIXES, TOP, ending_in_zeros, extreme_elements

_Values: TypeAlias = Sequence[int]  # four on the way to 2P, then four on the way to P + Q

_HEADROOM = 4  # so that a port which scales by a small factor still meets the zeros


def _over(V: _Values, divisors: _Values) -> _Values:
    return [x * pow(y, -1, Q) % Q for x, y in zip(V, divisors, strict=True)]


def _roots(V: _Values) -> _Values:
    """A square root of each value that has one."""
    return [min(roots) for x in V if (roots := square_roots(Q, x))]


def _before_transforms(V: _Values) -> _Values:
    return _over([*kummer.hadamard(tuple(V[:4])), *kummer.hadamard(tuple(V[4:]))], [4] * 8)


def _before_products(V: _Values) -> _Values:
    """The result is empty if one of the first four values is no square."""
    HP = _roots(V[:4])
    return _before_transforms([*HP, *_over(V[4:], HP)]) if len(HP) == 4 else []


def _before_second_transforms(V: _Values) -> _Values:
    return _before_products(_over(_before_transforms(V), INVERSE_DUAL_THETA * 2))


def _before_squares(V: _Values) -> _Values:
    return _before_second_transforms(_roots(V))


def _square_with_ending(draw: Draw, factor: int, k: int, sign: int) -> int:
    """A square whose product by the factor ends in k zeros, or is the negative of such a value."""
    while True:
        target = sign * (1 + draw.below(Q >> k + _HEADROOM) << k)
        if _roots(square := _over([target], [factor])):
            return square[0]


def _steered(draw: Draw) -> Questions:
    """Inputs worked backwards from each line's results, whose reduction then carries far."""
    wrapped, ones = [1 + draw.below(Q - 1) for _ in range(3)], [1] * 8
    lines = (
        ("first transforms", _before_transforms, ones),
        ("first products", _before_products, ones),
        ("products by constants", _before_products, INVERSE_DUAL_THETA * 2),
        ("second transforms", _before_second_transforms, ones),
        ("squares", _before_squares, ones),
        ("last products", _before_squares, [*INVERSE_THETA, 1, *wrapped]),
    )
    for (name, before, factors), k, sign in product(lines, (40, 72, 104, 118), (1, -1)):
        while not (V := before([_square_with_ending(draw, f, k, sign) for f in factors])):
            pass
        comment = f"the {name} end in {k} {'zeros' if sign > 0 else 'ones'}, off the surface"
        yield ask(comment, Flag.CARRY, elements(*V[:4]), elements(*V[4:]), elements(*wrapped))


def xdbladd(draw: Draw) -> Questions:
    for comment, flag, A, B in pairs(draw):
        yield ask(comment, flag, *xdbladd_inputs(draw, A, B))
    for name in ("q - 1", "2^128 - 1"):
        for names in list(product(("0", name), repeat=4))[1:]:
            point = elements(*(EDGES[n] for n in names))
            comment = f"P = Q = ({', '.join(names)}), off the surface"
            yield ask(comment, Flag.BOUNDARY, point, point, le(EDGES[name]) * 3)
    for radix, bits, _ in product(SATURATED_RADIXES, (127, 128), range(4)):
        vectors = (extreme_elements(draw, radix, count, bits) for count in (4, 4, 3))
        yield ask(f"extreme {radix}-bit limbs, off the surface", Flag.CARRY, *vectors)
    for k in range(8, 127, 8):
        # With y = z = t = 0, every output of the first Hadamard transform is x.
        x = ending_in_zeros(draw, k)
        quotient = ending_in_zeros(draw, k) * pow(x, -1, Q) % Q
        inputs = elements(x, 0, 0, 0), elements(quotient, 0, 0, 0), le(TOP) * 3
        yield ask(f"the products of x alone end in {k} zeros, off the surface", Flag.CARRY, *inputs)
    yield from _steered(draw)


# The prover refuted a dropped carry on each of these, which every other case had missed. They
# overflow a sum of unreduced elements, or carry through half a result, as any fused code may.
# tools/campaigns/carries.py finds such inputs.
_RARE_CARRIES = (
    (1, 2**126, 0x1FFFFFE00FFFF78FFFEE080FFC90199, 1, TOP, TOP, Q - 1, 2, 0, 1, 0),
    (Q, Q + 1, Q, 1, Q - 1, 2, 1, 0, 1, 2**64, 2**126),
    (1, Q, 1, 2, 0, TOP, Q + 1, 2**126, 1, Q, 1),
    (0, Q + 1, 1, Q, 0xFFFFFFFEFFFFFFFF00000001FFFFFFFF, 1, Q, 2**64, 1, 2**64, 2**126),
    (2**126, 2**126, 0, Q - 1, Q - 1, 1, TOP, Q - 1, 2**126, TOP, Q + 1),
)  # fmt: skip


@added_to("xdbladd", release=2)
def _rare_carries(draw: Draw) -> Questions:
    for V in _RARE_CARRIES:
        inputs = elements(*V[:4]), elements(*V[4:8]), elements(*V[8:])
        yield ask("edge values that bring out a rare carry, off the surface", Flag.CARRY, *inputs)
