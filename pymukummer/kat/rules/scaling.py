"""Projective points as they come out of a division, with a coordinate of 1."""

from ...encoding import elements, integers
from ...operations import Form, Operation
from ...params import Q
from ..case import Flag, Questions
from .changes import altered, everyday_inputs


def normalised(operation: Operation) -> Questions:
    """Code may take a shortcut for such a point, which a random scale never reaches."""
    if not any(part.form is Form.PROJECTIVE for part in operation.inputs):
        return
    for place, name in (0, "first"), (-1, "last"):
        inputs = tuple(
            _divided(value, place) if part.form is Form.PROJECTIVE else value
            for part, value in zip(operation.inputs, everyday_inputs(operation), strict=True)
        )
        yield from altered(operation, f"each point's {name} coordinate is 1", inputs, Flag.BOUNDARY)


def _divided(point: bytes, place: int) -> bytes:
    scale = pow(integers(point)[place], -1, Q)
    return elements(*(x * scale % Q for x in integers(point)))
