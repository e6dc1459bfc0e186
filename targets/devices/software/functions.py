"""Python functions as a device."""

import inspect
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path

from pymukummer.errors import InputError
from pymukummer.kat import Placement
from pymukummer.operations import Operation, select

from ...device import ORDINARY, Identity, Reply
from . import MAX_MESSAGE


def reply_from(operation: Operation, answer: object) -> Reply:
    """What a function returned, or InputError if no answer to this operation has that type."""
    if answer is None:
        return Reply(None)
    if not operation.outputs:
        # A C function's 0 may mean yes or no, and a guess could pass an inverted verifier.
        if not isinstance(answer, bool):
            raise InputError(
                f"{operation.name} must answer True or False, not {type(answer).__name__}"
            )
        return Reply(() if answer else None)
    parts = answer if isinstance(answer, tuple | list) else (answer,)
    try:
        outputs = tuple(bytes(memoryview(part)) for part in parts)
    except TypeError:
        outputs = ()
    if len(outputs) == 1 and len(outputs[0]) == operation.output_size:
        outputs = operation.split_outputs(outputs[0])
    if len(outputs) != len(operation.outputs):
        wanted = " and ".join(f"{part.name} as {part.size} bytes" for part in operation.outputs)
        given = ", ".join(type(part).__name__ for part in parts)
        raise InputError(f"{operation.name} must answer with {wanted}, or None; it gave {given}")
    return Reply(outputs)


class Functions:
    retries = 0

    def __init__(
        self, functions: Mapping[str, Callable[..., object]], lazy: bool, hedged: bool = False
    ) -> None:
        self._calls = {row.name: _caller(row, functions[row.name]) for row in select(functions)}
        self.identity = Identity(
            "Python functions",
            "calls in this process",
            frozenset(functions),
            MAX_MESSAGE,
            lazy=lazy,
            hedged=hedged,
            is_slow=False,
        )

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ORDINARY
    ) -> Reply:
        try:
            answer = self._calls[operation.name](*inputs)
        except (Exception, SystemExit) as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            problem = f"it raised {error!r} at {Path(where.filename).name}:{where.lineno}"
            return Reply.crash(problem)
        return reply_from(operation, answer)


def _caller(operation: Operation, function: Callable[..., object]) -> Callable[..., object]:
    """A wrapper that passes the inputs by the protocol's names if it can, or else in order."""
    names = [part.name for part in operation.inputs]
    if not callable(function):
        raise InputError(f"{operation.name} needs a function, not {type(function).__name__}")
    if _accepts(function, **dict.fromkeys(names)):
        return lambda *inputs: function(**dict(zip(names, inputs, strict=True)))
    if _accepts(function, *names):
        return function
    raise InputError(f"the function for {operation.name} must take {', '.join(names)}")


def _accepts(function: Callable[..., object], /, *arguments: object, **keywords: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError:
        return False
    except ValueError:  # A function that is written in C may have no signature.
        return not keywords
    return True
