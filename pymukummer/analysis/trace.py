"""The named intermediate values of an operation, in the specification or in the model."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias

from ..encoding import le
from ..errors import InputError, RefusedError
from ..field import FQ
from ..operations import Expected, Operation
from . import specification
from .follow import Follower, Line
from .tape import ChainTape, Value

# A trace shows bytes and elements as little-endian hex, integers as 0x..., and bits as 0 or 1.
Shown: TypeAlias = str | list["Shown"]


class Trace(NamedTuple):
    of: Literal["specification", "formulas"]
    lines: list[Line]
    answer: Expected  # This is the model's answer, as in the test vectors.


def _show(value: object) -> Shown | None:
    """A value as a trace shows it, or None for what is not data, such as the field object."""
    if isinstance(value, Value) and value.is_bit:
        return str(value.result)
    if isinstance(value, Value | specification.Element):
        return le(value.result).hex()
    if isinstance(value, int):
        return str(int(value)) if value in (0, 1) else hex(value)
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, list) and all(isinstance(x, int) for x in value):  # a scalar's bits
        return "".join(map(str, value))
    return [_show(x) or "" for x in value] if isinstance(value, tuple | list) else None


def _cause(operation: Operation, inputs: tuple[bytes, ...]) -> list[Line]:
    """Why the model refuses, if it does."""
    try:
        operation.model(*inputs)
    except RefusedError as error:
        return [Line((operation.name,), "raise", {"refused": str(error)})]
    return []


def trace(
    operation: Operation,
    inputs: tuple[bytes, ...],
    *,
    formulas: bool = False,
    inside_steps: bool = False,
) -> Trace:
    """Every line that runs in the specification's listings. If they do not define the operation,
    or with `formulas`, it is the model's lines. A ladder step is opened only if asked."""
    answer, follower = operation.expect(*inputs), Follower()
    listing = None if formulas else specification.operations(follower).get(operation.name)
    with suppress(RefusedError):
        if listing:
            result = listing(*inputs)
            follower.look()
            follower.lines.append(Line((operation.name,), "return", {"result": result}))
        elif operation.model_on:
            operation.model_on(ChainTape(FQ, follower), *inputs)
    follower.look()
    lines = [
        Line(path, source, shown)
        for path, source, values in follower.lines
        if inside_steps or not any(part.startswith("step ") for part in path[:-1])
        if (shown := {name: x for name in values if (x := _show(values[name])) is not None})
    ]
    lines += _cause(operation, inputs)
    return Trace("specification" if listing else "formulas", lines, answer)


def parse_inputs(operation: Operation, assignments: Iterable[str]) -> tuple[bytes, ...]:
    """The inputs, from one NAME=HEX for each part."""
    names = [part.name for part in operation.inputs]
    usage = f"{operation.name} takes {' '.join(f'{name}=HEX' for name in names)}"
    given: dict[str, bytes] = {}
    for assignment in assignments:
        name, has_value, text = assignment.partition("=")
        if not has_value or name not in names:
            raise InputError(f"cannot use {assignment[:40]!r}: {usage}")
        if name in given:
            raise InputError(f"{name} is given twice")
        try:
            given[name] = bytes.fromhex(text)
        except ValueError:
            raise InputError(
                f"{name} must be bytes in memory order: two hex digits each, with no 0x"
            ) from None
    if missing := [name for name in names if name not in given]:
        raise InputError(f"{missing[0]} is missing: {usage}")
    return tuple(given[name] for name in names)
