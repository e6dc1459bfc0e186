"""Directed cases for the two halves of a field product: the integer product, and its reduction."""

from itertools import product
from math import isqrt

from ...encoding import le
from ...operations import Draw
from ...params import Q
from ..case import Flag, Question, Questions, ask
from .values import ORDERS, SATURATED_RADIXES, TOP, extreme_limbs, with_halves

_EDGES = {"0": 0, "1": 1, "2^64 - 1": 2**64 - 1, "2^127": 2**127, "2^128 - 1": TOP}
_BYTE_EDGES = range(8, 128, 8)


def _carry(comment: str, *factors: int) -> Question:
    return ask(comment, Flag.CARRY, *map(le, factors))


def bigint_mul(draw: Draw) -> Questions:
    for left, right in product(_EDGES, repeat=2):
        yield ask(f"{left} times {right}", Flag.BOUNDARY, le(_EDGES[left]), le(_EDGES[right]))
    for k in _BYTE_EDGES:
        yield _carry(f"full limbs below bit {k}", 2**k - 1, TOP)
        yield _carry(f"full limbs from bit {k}", 2**128 - 2**k, 2**128 - 2**k)
        a = 2**127 + draw.below(2**127)
        yield _carry(f"a carry runs up to bit {128 + k}", a, 2 ** (128 + k) // a + 1)
    for split, left, right in product((64, 32, 16), ORDERS, ORDERS):
        comment = f"Karatsuba on {split} bits: a's low half is {left} its high half, b's {right}"
        yield _carry(comment, *(with_halves(draw, split, ORDERS[side]) for side in (left, right)))
    for radix, _ in product(SATURATED_RADIXES, range(16)):
        yield _carry(f"extreme {radix}-bit limbs", *(extreme_limbs(draw, radix, 128) for _ in "ab"))


def bigint_sqr(draw: Draw) -> Questions:
    for name, a in _EDGES.items():
        yield ask(f"{name} squared", Flag.BOUNDARY, le(a))
    for k in _BYTE_EDGES:
        yield _carry(f"full limbs below bit {k}", 2**k - 1)
        yield _carry(f"full limbs from bit {k}", 2**128 - 2**k)
        yield _carry(f"a carry runs up to bit {128 + k}", isqrt(3 << 128 + k) + 1)
    for split, order in product((64, 32, 16), ORDERS):
        comment = f"Karatsuba on {split} bits: the low half is {order} the high half"
        yield _carry(comment, with_halves(draw, split, ORDERS[order]))
    for radix, _ in product(SATURATED_RADIXES, range(16)):
        yield _carry(f"extreme {radix}-bit limbs", extreme_limbs(draw, radix, 128))


def _wide(comment: str, flag: Flag, wide: int) -> Question:
    flags = (flag, Flag.UNREDUCED) if wide > (Q - 1) ** 2 else (flag,)
    return ask(comment, flags, le(wide, 32))


def bigint_red(draw: Draw) -> Questions:
    centres = {"q": Q, "2q": 2 * Q, "(q - 1)²": (Q - 1) ** 2, "q²": Q**2, "(2^128 - 1)²": TOP**2}
    for (name, centre), offset in product(centres.items(), (-1, 0, 1, 2)):
        yield _wide(f"{name} {offset:+}", Flag.BOUNDARY, centre + offset)
    yield _wide("0", Flag.BOUNDARY, 0)
    for k in _BYTE_EDGES:
        high = 2**125 + draw.below(2**125)
        # Since 2^128 = 2, the first fold gives low + 2·high.
        for name, folded in (("first", 2**127 + 2**k), ("second", 2**128 + 2**k - 2)):
            wide = high << 128 | folded - 2 * high
            yield _wide(f"the {name} fold carries into bit {k}", Flag.CARRY, wide)
        yield _wide(f"folding bit 127 carries into bit {k}", Flag.CARRY, 2**127 + 2**k - 1)
    for radix, bits, _ in product(SATURATED_RADIXES, (253, 255), range(6)):
        yield _wide(f"extreme {radix}-bit limbs", Flag.CARRY, extreme_limbs(draw, radix, bits))
