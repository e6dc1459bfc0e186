"""The key `elements_below`, by which a map says that an implementation needs reduced inputs."""

from collections.abc import Sequence

from pymukummer.encoding import ELEMENT_SIZE, integer, integers
from pymukummer.operations import Form, Layer, Operation, Part
from pymukummer.params import Q

from .tables import Table, require

BOUNDS = {"q": Q, "2^127": 2**127, "2^128": 2**128}


def read_bound(operation: Operation, table: Table) -> int:
    bound = str(table.get("elements_below", "2^128"))
    key = f"{operation.name}.elements_below"
    require(bound in BOUNDS, key, f"give one of {', '.join(BOUNDS)}")
    return BOUNDS[bound]


def largest(bound: int, operation: Operation, part: Part) -> int | None:
    """The most that each number in this input may be, or None if the bound does not apply to it.

    It never applies to bytes from the wire, because checking those is the implementation's job.
    """
    if part.form in (Form.ELEMENTS, Form.PROJECTIVE):
        return bound - 1
    if operation.layer is not Layer.FIELD or part.form is not Form.INTEGER:
        return None
    # Such an integer is an element, or the product of two.
    factors = (part.size or 0) // ELEMENT_SIZE
    return (bound - 1) ** factors if factors and bound < 2**128 else None


def are_below(bound: int, operation: Operation, inputs: Sequence[bytes]) -> bool:
    return all(
        (max(integers(value)) if part.holds_elements else integer(value)) <= most
        for part, value in zip(operation.inputs, inputs, strict=True)
        if (most := largest(bound, operation, part)) is not None
    )
