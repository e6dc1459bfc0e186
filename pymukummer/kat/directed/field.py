"""Directed cases for the field."""

from collections.abc import Iterator
from itertools import product
from math import isqrt, prod

from ... import kummer
from ...encoding import elements, le
from ...operations import Draw
from ...oracle.curve import square_roots
from ...params import INVERSE_DUAL_THETA, INVERSE_THETA, THETA, Q
from ..case import Flag, Question, Questions, ask
from .additions import added_to
from .values import (
    BOUNDARIES,
    EDGES,
    ORDERS,
    SATURATED_RADIXES,
    TOP,
    ending_in_zeros,
    extreme_limbs,
    with_halves,
)

_SMALL_CONSTANTS = sorted({abs(c) for c in THETA + INVERSE_THETA + INVERSE_DUAL_THETA})


def _carry(comment: str, *values: int) -> Question:
    return ask(comment, Flag.CARRY, *map(le, values))


def _edges(pattern: str) -> Questions:
    for names in product(EDGES, repeat=pattern.count("{}")):
        yield ask(pattern.format(*names), Flag.BOUNDARY, *(le(EDGES[name]) for name in names))


def _patterns(draw: Draw, arity: int, each: int) -> Iterator[tuple[str, list[int]]]:
    for radix, bits, _ in product(SATURATED_RADIXES, (127, 128), range(each)):
        yield f"extreme {radix}-bit limbs", [extreme_limbs(draw, radix, bits) for _ in range(arity)]


def _pattern_questions(draw: Draw, arity: int, each: int) -> Questions:
    return (_carry(comment, *values) for comment, values in _patterns(draw, arity, each))


def _folds(wide: int) -> bool:
    """Whether folding `wide` once overflows, whether it is split at bit 127 or at bit 128."""
    return (wide & Q) + (wide >> 127) > Q and (wide & TOP) + 2 * (wide >> 128) > TOP


def _factors(draw: Draw, target: int) -> tuple[int, int]:
    """Two full-size elements with this product: if there are any, two that need a second fold."""
    for _ in range(64):
        a = 1 + draw.below(Q - 1)
        b = target * pow(a, -1, Q) % Q
        if _folds(a * b):
            break
    return a, b


def field_reduce(draw: Draw) -> Questions:
    yield from _edges("{}, reduced")
    for k in BOUNDARIES:
        yield _carry(f"folding bit 127 carries into bit {k}", 2**127 + 2**k - 1)
        yield _carry(f"differs from q in bit {k} alone", Q - 2**k)
        yield _carry(f"differs from q in bits 127 and {k - 1}", TOP - 2 ** (k - 1))


def field_add(draw: Draw) -> Questions:
    yield from _edges("{} plus {}")
    for k in BOUNDARIES:
        ones = 2**k - 1
        yield _carry(f"a carry runs from bit 0 into bit {k}", ones, 1)
        yield _carry(f"a carry runs from bit {k} to the top", 2**127 - 2 ** (k - 1), 2 ** (k - 1))
        yield _carry(f"folding bit 127 carries into bit {k}", 2**126 + ones, 2**126)
        yield _carry(f"folding bit 128 carries into bit {k}", 2**127 + ones, 2**127)
        yield _carry(f"a carry enters bit {k} above two full limbs", ones, ones)
    yield from _pattern_questions(draw, 2, 3)


def field_sub(draw: Draw) -> Questions:
    yield from _edges("{} minus {}")
    for k in BOUNDARIES:
        same = draw.below(Q >> k) << k
        yield _carry(f"a borrow runs from bit 0 into bit {k}", 2**k, 1)
        yield _carry(f"a borrow runs from bit {k} to the top", same, same + 2 ** (k - 1))
        yield _carry(f"correcting a negative difference borrows from bit {k}", 0, 2**k)
        yield _carry(f"adding q to a negative difference carries into bit {k}", 0, Q - 2**k)
        yield _carry(f"a borrow enters bit {k} through full limbs", Q - 1, Q - 2**k)
    yield from _pattern_questions(draw, 2, 3)


def field_neg(draw: Draw) -> Questions:
    yield from _edges("minus {}")
    for k in BOUNDARIES:
        yield _carry(f"the first borrow is at bit {k}", 2**k)
        yield _carry(f"the result is 2^{k}", Q - 2**k)
        yield _carry(f"the result is 2^{k} - 1, from above q", TOP - 2**k)


def field_mul(draw: Draw) -> Questions:
    yield from _edges("{} times {}")
    for target in (1, 2, 3, 4):
        yield ask(f"the product is {target}", Flag.BOUNDARY, *map(le, _factors(draw, target)))
        yield ask(
            f"the product is q - {target}", Flag.BOUNDARY, *map(le, _factors(draw, Q - target))
        )
    for k in BOUNDARIES:
        yield _carry(f"full limbs below bit {k}", 2**k - 1, Q - 1)
        yield _carry(f"full limbs from bit {k}", 2**127 - 2**k, 2**127 - 2**k)
        while not _folds(prod(pair := _factors(draw, ending_in_zeros(draw, k)))):
            pass
        yield _carry(f"the last fold carries into bit {k}", *pair)
        a = 2**126 + draw.below(2**126)
        yield _carry(f"a carry runs up to bit {127 + k} of the product", a, 2 ** (127 + k) // a + 1)
    for split, left, right in product((64, 32, 16), ORDERS, ORDERS):
        comment = f"Karatsuba on {split} bits: a's low half is {left} its high half, b's {right}"
        yield _carry(comment, *(with_halves(draw, split, ORDERS[side]) for side in (left, right)))
    yield from _pattern_questions(draw, 2, 10)


def field_sqr(draw: Draw) -> Questions:
    yield from _edges("{} squared")
    for k in BOUNDARIES:
        yield _carry(f"full limbs below bit {k}", 2**k - 1)
        yield _carry(f"full limbs from bit {k}", 2**127 - 2**k)
        yield _carry(f"a carry runs up to bit {127 + k} of the square", isqrt(3 << 127 + k) + 1)
        # Near the top there are few such squares, and perhaps none that folds.
        roots = (r for _ in range(40) for r in sorted(square_roots(Q, ending_in_zeros(draw, k))))
        if root := next((r for r in roots if _folds(r * r)), None):
            yield _carry(f"the last fold carries into bit {k}", root)
    for target in (1, 2, 9, Q - 3):
        for root in sorted(square_roots(Q, target)):
            yield ask("the square is next to 0", Flag.BOUNDARY, le(root))
    for split, order in product((64, 32, 16), ORDERS):
        comment = f"Karatsuba on {split} bits: the low half is {order} the high half"
        yield _carry(comment, with_halves(draw, split, ORDERS[order]))
    yield from _pattern_questions(draw, 1, 10)
    comment = "found by search: products of 16-bit limbs carry through a full 32-bit word"
    yield _carry(comment, 0x8000_FFFF_0000_FFFF_0000_0001_0001_FFFE)


def field_mul_small(draw: Draw) -> Questions:
    for (name, a), c in product(EDGES.items(), (0, 1, 2, 0xFF, 0x100, 0x8000, 0xFFFF)):
        yield ask(f"{name} times {c}", Flag.BOUNDARY, le(a), le(c, 2))
    for c in _SMALL_CONSTANTS:
        for name in ("q - 1", "2^128 - 1"):
            yield ask(f"{name} times the constant {c}", Flag.BOUNDARY, le(EDGES[name]), le(c, 2))
        yield ask(f"the product by {c} is 1", Flag.BOUNDARY, le(pow(c, -1, Q)), le(c, 2))
        a = ((c - 1 << 128) - 1) // c
        yield ask(f"the fold by {c} overflows bit 128", Flag.CARRY, le(a), le(c, 2))
    for k, c in product(BOUNDARIES, (2499, 0xFFFF)):
        a = ending_in_zeros(draw, k) * pow(c, -1, Q) % Q
        yield ask(f"the fold carries into bit {k}", Flag.CARRY, le(a), le(c, 2))
    for comment, (a,) in _patterns(draw, 1, 3):
        yield ask(comment, Flag.CARRY, le(a), le(0xFFFF - draw.below(2), 2))


def hadamard(draw: Draw) -> Questions:
    for name in ("1", "q - 1", "q", "2^128 - 1"):
        for names in list(product(("0", name), repeat=4))[1:]:
            vector = elements(*(EDGES[n] for n in names))
            yield ask(f"({', '.join(names)})", Flag.BOUNDARY, vector)
    quarter = pow(4, -1, Q)
    for k in BOUNDARIES:
        for ending, less in (("zeros", 0), ("ones", 1)):
            outputs = tuple(ending_in_zeros(draw, k) - less for _ in range(4))
            vector = elements(*(x * quarter % Q for x in kummer.hadamard(outputs)))
            yield ask(f"every output ends in {k} {ending}", Flag.CARRY, vector)
    for comment, values in _patterns(draw, 4, 4):
        yield ask(comment, Flag.CARRY, elements(*values))


def field_invert(draw: Draw) -> Questions:
    yield from _edges("the inverse of {}")
    for name, inverse in (("3", 3), ("q - 3", Q - 3), ("2^64 - 1", 2**64 - 1)):
        yield ask(f"the inverse is {name}", Flag.BOUNDARY, le(pow(inverse, -1, Q)))


def field_powminhalf(draw: Draw) -> Questions:
    yield from _edges("the power of {}")
    square = draw.element() ** 2 % Q
    yield ask("a square", Flag.BOUNDARY, le(square))
    yield ask("a non-square", Flag.BOUNDARY, le(Q - square))


def field_sqrtinv(draw: Draw) -> Questions:
    roots = {"1": 1, "2": 2, "2^64": 2**64, "large": draw.element()}
    divisors = {"1": 1, "q - 1": Q - 1}
    for root, divisor, sign in product(roots, divisors, (0, 1)):
        comment = f"the root is ±{root} with lowest bit {sign}, and b is {divisor}"
        inputs = le(roots[root] ** 2 % Q), le(divisors[divisor]), le(sign, 1)
        yield ask(comment, Flag.BOUNDARY, *inputs)
    for sign in (0, 1):
        comment = f"both are 2^128 - 1: the sign {sign} is that of the reduced root"
        yield ask(comment, Flag.BOUNDARY, le(TOP), le(TOP), le(sign, 1))


@added_to("field_invert", release=3)
def _long_divisions(draw: Draw) -> Questions:
    """An inversion by Euclid's algorithm, or by a binary one, takes the most steps on these."""
    golden = (isqrt(5 * Q * Q) - Q) // 2
    for name, a in {"q over the golden ratio": golden, "q less that": Q - golden}.items():
        yield ask(name, Flag.BOUNDARY, le(a))
    for k in 32, 64, 96, 125:
        for name, a in {f"2^{k}": 2**k, f"2^{k} + 1": 2**k + 1, f"q - 2^{k}": Q - 2**k}.items():
            yield ask(f"the inverse of {name}", Flag.BOUNDARY, le(a))
