"""Directed cases for products of sums.

Code with spare bits in its limbs adds without carrying, so its products meet larger limbs than any
that come from bytes. Only an operation that adds and then multiplies can reach those.
"""

from itertools import product

from ...encoding import elements
from ...operations import Draw
from ...params import Q
from ..case import Flag, Questions, ask
from .values import SATURATED_RADIXES, TOP, UNSATURATED_RADIXES, extreme_elements

# In any radix, these fill all their limbs, or all but for a bit.
_FULL = {"q - 1": Q - 1, "2^128 - 1": TOP}


def _vectors(draw: Draw) -> list[tuple[str, bytes]]:
    """A sum's limbs are largest where all terms are full, a difference's where some are empty."""
    corners = [
        (f"({', '.join(names)})", elements(*(_FULL.get(name, 0) for name in names)))
        for full in _FULL
        for names in list(product(("0", full), repeat=4))[1:]
    ]
    return corners + [
        (f"extreme {radix}-bit limbs", extreme_elements(draw, radix, 4, 127))
        for radix, _ in product(SATURATED_RADIXES + UNSATURATED_RADIXES, range(2))
    ]


def field_mul_sums(draw: Draw) -> Questions:
    for comment, v in _vectors(draw):
        yield ask(comment, Flag.CARRY, v)


def hadamard_mul(draw: Draw) -> Questions:
    for (comment, u), (_, v) in zip(_vectors(draw), _vectors(draw), strict=True):
        yield ask(f"both have {comment}", Flag.CARRY, u, v)
