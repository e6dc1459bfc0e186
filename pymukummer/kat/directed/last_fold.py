"""Results next to 0 from unreduced operands of full size, on which the last fold itself overflows.

Folding a wide value once leaves the result plus some multiple of q, and a carry. Adding that carry
back overflows again only if the result is tiny, so each tiny result is met with each multiple.
"""

from collections.abc import Iterator
from itertools import product

from ... import kummer
from ...encoding import elements, le
from ...operations import Draw
from ...oracle.curve import square_roots
from ...params import Q
from ..case import Flag, Question, Questions, ask
from .additions import added_to

_RESULTS = range(-2, 7)
_LIFTS = 0, Q
_TRIES = 96  # This many pairs meet all but the rarest multiples of q.


def _carry(comment: str, *inputs: bytes) -> Question:
    return ask(f"from operands of full size, {comment}", Flag.CARRY, *inputs)


def _factors(draw: Draw) -> Iterator[tuple[str, int, int]]:
    for result in filter(None, _RESULTS):
        seen: set[tuple[int, int]] = set()
        for _ in range(_TRIES):
            a = 1 + draw.below(Q - 1)
            b = result * pow(a, -1, Q) % Q
            for x, y in (a + Q, b + Q), (a + Q, b), (a, b):
                folds = {(k, (x * y % 2**k + (x * y >> k << k - 127)) // Q) for k in (127, 128)}
                if folds - seen:
                    seen |= folds
                    yield f"the product is {result}", x, y


@added_to("field_mul", release=3)
def _products(draw: Draw) -> Questions:
    return (_carry(comment, le(a), le(b)) for comment, a, b in _factors(draw))


@added_to("bigint_red", release=3)
def _wide_products(draw: Draw) -> Questions:
    for comment, a, b in _factors(draw):
        yield _carry(comment, le(a * b, 32)).flagged(Flag.UNREDUCED, a * b > (Q - 1) ** 2)


@added_to("field_sqr", release=3)
def _squares(draw: Draw) -> Questions:
    for result, lift in product(range(-8, 9), _LIFTS):
        for root in sorted(square_roots(Q, result)):
            yield _carry(f"the square is {result}", le(root + lift))


@added_to("field_mul_small", release=3)
def _small_products(draw: Draw) -> Questions:
    for c, lift in product((3, 2499, 0xFFFF), _LIFTS):
        for result in -1, 1, 2, 3, c - 1, c + 1, 2 * c - 3:
            a = result * pow(c, -1, Q) % Q + lift
            yield _carry(f"the product by {c} is {result}", le(a), le(c, 2))


def _terms(draw: Draw, sign: int) -> Questions:
    for result, left, right in product(range(-2, 4), _LIFTS, _LIFTS):
        a = draw.element()
        yield _carry(f"the result is {result}", le(a + left), le(sign * (result - a) % Q + right))


@added_to("field_add", release=3)
def _sums(draw: Draw) -> Questions:
    return _terms(draw, 1)


@added_to("field_sub", release=3)
def _differences(draw: Draw) -> Questions:
    return _terms(draw, -1)


@added_to("field_neg", release=3)
def _negations(draw: Draw) -> Questions:
    for a in Q - 2, Q + 2, Q + 3, 2 * Q - 2, 2 * Q - 1:
        yield _carry(f"the result is {Q // 2 - (a + Q // 2) % Q}", le(a))


def _lifted(values: list[int], lift: int) -> bytes:
    return elements(*(x % Q + lift for x in values))


def _before_transform(outputs: list[int], lift: int) -> bytes:
    return _lifted([x * pow(4, -1, Q) for x in kummer.hadamard(tuple(outputs))], lift)


@added_to("hadamard", release=3)
def _transforms(draw: Draw) -> Questions:
    for result, lift in product(_RESULTS, _LIFTS):
        for place in range(4):
            outputs = [result if i == place else draw.element() for i in range(4)]
            yield _carry(f"output {place} is {result}", _before_transform(outputs, lift))


@added_to("field_mul_sums", release=3)
def _products_of_sums(draw: Draw) -> Questions:
    for result, lift in product(filter(None, _RESULTS), _LIFTS):
        left = [1 + draw.below(Q - 1) for _ in range(2)]
        pairs = left, [result * pow(x, -1, Q) for x in left]
        terms = [(a + sign * b) * pow(2, -1, Q) for a, b in pairs for sign in (1, -1)]
        yield _carry(f"both products are {result}", _lifted(terms, lift))


def _transformed_factors(draw: Draw) -> Iterator[tuple[str, bytes, bytes]]:
    """Two points whose transforms have tiny products, as in the first line of a ladder's step."""
    for result, lift in product(filter(None, _RESULTS), _LIFTS):
        U = [1 + draw.below(Q - 1) for _ in range(4)]
        V = [result * pow(x, -1, Q) for x in U]
        comment = f"the transforms' products are {result}"
        yield comment, _before_transform(U, lift), _before_transform(V, lift)


@added_to("hadamard_mul", release=3)
def _products_of_transforms(draw: Draw) -> Questions:
    return (_carry(*case) for case in _transformed_factors(draw))


@added_to("xdbladd", release=3)
def _steps(draw: Draw) -> Questions:
    for comment, p, q in _transformed_factors(draw):
        wrapped = elements(*(1 + draw.below(Q - 1) for _ in range(3)))
        yield _carry(f"{comment}, off the surface", p, q, wrapped)
