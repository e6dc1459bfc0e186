"""Trying a guess about one function against the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

from pymukummer import kat
from pymukummer.encoding import ELEMENT_SIZE, integer
from pymukummer.kat import Case
from pymukummer.operations import OPERATIONS, Draw, Layer, Operation, Result

from ....sim.machine import Call, Machine
from ....toolchain.executable import Symbol
from ....toolchain.prototypes import Prototype
from ...maps.representation import read_representation
from ...maps.tables import Table
from ..arguments import field_values
from ..emulated import answer
from ..mapfile import Function, read_function
from .arrangements import Arrangement, Number, find_output, written_pieces
from .footprints import Kinds, observe

_SECONDS = 30  # of simulated time, for one call
_MESSAGE_SIZE = 200  # longer than any fixed field, so that a footprint tells them apart
_QUICK = 20_000  # a function with fewer instructions can be put through all its cases
_REFUSALS = 3


@dataclass(frozen=True)
class Guess:
    operation: Operation
    symbol: Symbol
    table: Table  # as in a map, but for its symbol
    is_confirmed: bool = False
    # The rest is known only of a confirmed one.
    misbehaves: bool = False
    is_lazy: bool = False
    failures: int = 0  # among the cases that it was put through
    instructions: int = 0


def variations(operation: Operation) -> Iterator[Table]:
    """The ways of storing values that are worth trying, the plain one first."""
    yield {}
    if operation.layer is Layer.PROTOCOL or not any(p.holds_elements for p in operation.inputs):
        return
    points = [part.name for part in operation.inputs if part.size == 4 * ELEMENT_SIZE]
    for negated in range(1, 5) if points and operation.layer <= Layer.KUMMER else ():
        order = [-n if n == negated else n for n in range(1, 5)]
        yield {"coordinates": dict.fromkeys(points, order)}
    yield {"montgomery": "2^128"}


def complete(
    machine: Machine,
    symbol: Symbol,
    operation: Operation,
    kinds: Kinds,
    arrangement: Arrangement,
    variation: Table,
) -> Table | None:
    """Pass real inputs in this arrangement. If the outputs turn up anywhere, the map's table."""
    case, representation = _cases(operation.name)[0], read_representation(operation, {}, variation)
    values = field_values(operation, representation.encode(case.inputs) or ())
    given = [
        held.offset + integer(values.get(held.name, b""))
        if isinstance(held, Number)
        else b"".join(values[name] for name in held)
        for held in arrangement
    ]
    seen = observe(machine, symbol, kinds, given)
    outputs = dict(zip(operation.outputs, case.expected.outputs, strict=True))
    places = {
        p.name: find_output(p, value, representation, seen.uses) for p, value in outputs.items()
    }
    found = {name: place for name, place in places.items() if place}
    if seen.call.crash or len(found) < len(outputs):
        return None

    arguments = []
    for i, (kind, held, use) in enumerate(zip(kinds, arrangement, seen.uses, strict=True)):
        if isinstance(held, Number):
            is_short = kind == "size_t" and held.name in (part.name for part in operation.inputs)
            arguments.append(f"{'uint16' if is_short else kind} {held}")
        else:
            here = {place.offset: name for name, place in found.items() if place.argument == i}
            arguments.append(_buffer(held, written_pieces(use, here, values), list(found)))
    while arguments and not arguments[-1]:
        arguments.pop()
    table = {"arguments": arguments, **variation}
    if reordered := {name: place.coordinates for name, place in found.items() if place.coordinates}:
        table["coordinates"] = {**variation.get("coordinates", {}), **reordered}
    return table


def _buffer(before: Sequence[str], after: Sequence[str], outputs: Sequence[str]) -> str:
    """Empty for an argument that was never used."""
    left, right = " || ".join(before), " || ".join(after)
    is_plain = not before and all(
        piece in outputs or piece.startswith("scratch") for piece in after
    )
    return right if is_plain else f"{left} -> {right}".strip() if after else left


def confirm(
    machine: Machine, symbol: Symbol, operation: Operation, table: Table, declared: Prototype | None
) -> Guess | None:
    """The guess, if it answers fresh inputs rightly, with what else trying it has shown."""
    stand_in = {} if operation.outputs else {"returns": "uint8", "ok": 0}
    function = _read(machine, symbol, operation, {**table, **stand_in, "aliased": True})
    calls: list[Call] = []
    for case in _cases(operation.name):
        reply, call = answer(machine, function, function.encode(case.inputs) or (), _SECONDS)
        if call.crash or (operation.outputs and kat.grade(case, reply.outputs, lazy=True)):
            return None
        calls.append(call)
        if len(calls) > 1 and call.instructions > _QUICK:
            break
    status = _status(machine, function, calls, declared)
    if not (status or operation.outputs):
        return None

    is_quick = operation.layer is Layer.FIELD and call.instructions < _QUICK
    tried = _all_cases(operation.name) if is_quick else _cases(operation.name)[:2]
    wrong, is_lazy = [], False
    for case in tried if operation.layer is not Layer.PROTOCOL else ():
        stored = function.encode(case.inputs) or ()
        outputs = answer(machine, function, stored, _SECONDS, case.placement)[0].outputs
        if kat.grade(case, outputs, lazy=True):
            wrong.append(case)
        elif kat.grade(case, outputs):
            is_lazy = True
    aliased = [case for case in tried if case.placement.alias is not None]
    promise = {"aliased": True} if aliased and not any(case in wrong for case in aliased) else {}
    table = {**table, **status, **promise}
    return Guess(
        operation, symbol, table, True, bool(reply.problems), is_lazy, len(wrong), call.instructions
    )


def _status(
    machine: Machine, function: Function, accepted: list[Call], declared: Prototype | None
) -> dict[str, Any]:
    """The keys for its return value, if that tells what it accepts from what it refuses."""
    # Any type that a status may have shows in its lowest byte.
    ok, *others = {call.values[1] for call in accepted}
    if others or ok > 1 or (declared and not declared.returns):
        return {}
    for case in _refusals(function.operation.name):
        call = answer(machine, function, function.encode(case.inputs) or (), _SECONDS)[1]
        if not call.crash and call.values[1] != ok:
            return {"returns": declared.returns if declared else "uint8", "ok": ok}
    return {}


def _read(machine: Machine, symbol: Symbol, operation: Operation, table: Table) -> Function:
    return read_function(operation, {operation.name: {**table, "symbol": symbol.address}}, machine)


@cache
def _cases(name: str) -> list[Case]:
    """Everyday inputs, which no device may refuse."""
    operation, draw, cases = OPERATIONS[name], Draw("starter", name), list[Case]()
    while len(cases) < (8 if operation.layer is Layer.FIELD else 2):
        if operation.takes_message:
            inputs = operation.with_message(draw, draw.bytes(_MESSAGE_SIZE))
        else:
            inputs = operation.typical_inputs(draw)
        if (expected := operation.expect(*inputs)).result is not Result.INVALID:
            cases.append(Case(operation, len(cases) + 1, "random", (), inputs, expected))
    return cases


@cache
def _all_cases(name: str) -> list[Case]:
    return list(kat.cases(OPERATIONS[name], full=False))


@cache
def _refusals(name: str) -> list[Case]:
    """A few inputs that must be refused."""
    operation = OPERATIONS[name]
    if not operation.outputs:
        # A verifier's differ from a valid case in one bit, so that no other function, such as one
        # that returns what is left of a length, can tell them apart by chance.
        valid = _cases(name)[0]
        spoiled = (_with_a_bit_flipped(valid.inputs, i) for i in range(len(valid.inputs)))
        return [replace(valid, inputs=x, expected=operation.expect(*x)) for x in spoiled][::-1]
    if operation.layer < Layer.KUMMER or operation.takes_message:
        return []
    invalid = (c for c in kat.cases(operation, full=False) if c.expected.result is Result.INVALID)
    return list(islice(invalid, _REFUSALS))


def _with_a_bit_flipped(inputs: tuple[bytes, ...], place: int) -> tuple[bytes, ...]:
    return tuple(bytes([x[0] ^ (i == place)]) + x[1:] for i, x in enumerate(inputs))
