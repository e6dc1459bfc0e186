"""The ways of storing values that are worth trying, each as the keys of a map's table."""

from collections.abc import Iterator
from itertools import pairwise

from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.operations import Form, Layer, Operation

from ...maps.tables import Table

STORAGE_KEYS = ("coordinates", "montgomery")  # Either may be a convention, or else a bug.

_BITS = 127
_MOST_LIMBS = 16


def variations(operation: Operation, limbs: Table) -> Iterator[Table]:
    """The plain way comes first. `limbs` is one of `limb_layouts`, or is empty."""
    parts = (*operation.inputs, *operation.outputs)
    if operation.layer is Layer.PROTOCOL or not any(part.holds_elements for part in parts):
        yield from [] if limbs else [{}]
        return
    yield limbs
    if limbs and (wire := [part.name for part in parts if part.form is Form.WIRE]):
        yield {**limbs, "plain": wire}
    points = [part.name for part in operation.inputs if part.size == 4 * ELEMENT_SIZE]
    for negated in range(1, 5) if points and operation.layer <= Layer.KUMMER else ():
        order = [-n if n == negated else n for n in range(1, 5)]
        yield {**limbs, "coordinates": dict.fromkeys(points, order)}
    if any(part.holds_elements for part in operation.inputs):
        yield {**limbs, "montgomery": f"2^{sum(limbs.get('limbs', [128]))}"}


def limb_layouts(element_size: int) -> Iterator[Table]:
    """The usual radices for an element of this many bytes, as signed and as unsigned limbs."""
    for size in 4, 8, 2:
        count, rest = divmod(element_size, size)
        if rest or not 1 < count <= _MOST_LIMBS:
            continue
        for widths in _radices(count, 8 * size):
            for sign in ("", "u") if max(widths) < 8 * size else ("u",):
                yield {"limbs": list(widths), "limb_type": f"{sign}int{8 * size}"}


def _radices(count: int, most: int) -> Iterator[tuple[int, ...]]:
    """Limbs of one width, and then those of two widths that add up to exactly 127 bits."""
    narrow, wider = divmod(_BITS, count)
    uniform = [(width,) * count for width in range(narrow + 1, most + 1)]
    rounded_up = [-(-_BITS * i // count) for i in range(count + 1)]
    mixed = [
        tuple(b - a for a, b in pairwise(rounded_up)),
        tuple(narrow + (i < wider) for i in range(count)),
    ]
    for widths in dict.fromkeys([*uniform, *mixed, *(each[::-1] for each in mixed)]):
        if max(widths) <= most and sum(widths[:-1]) <= _BITS:
            yield widths
