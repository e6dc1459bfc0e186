"""The key `elements_below`, by which a map says that an implementation needs reduced inputs."""

from collections.abc import Sequence

from pymukummer.encoding import integers
from pymukummer.operations import Form, Operation
from pymukummer.params import Q

from .tables import Table, require

_BOUNDS = {"q": Q, "2^127": 2**127, "2^128": 2**128}


def read_bound(operation: Operation, table: Table) -> int:
    bound = str(table.get("elements_below", "2^128"))
    key = f"{operation.name}.elements_below"
    require(bound in _BOUNDS, key, f"give one of {', '.join(_BOUNDS)}")
    return _BOUNDS[bound]


def are_below(bound: int, operation: Operation, inputs: Sequence[bytes]) -> bool:
    """Bytes from the wire always count as in range: checking them is the implementation's job."""
    return all(
        max(integers(value)) < bound
        for part, value in zip(operation.inputs, inputs, strict=True)
        if part.form in (Form.ELEMENTS, Form.PROJECTIVE)
    )
