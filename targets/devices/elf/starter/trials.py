"""Trying a guess about one function against the model."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from pymukummer import kat
from pymukummer.encoding import ELEMENT_SIZE, integer, integers
from pymukummer.errors import InputError
from pymukummer.kat import Case
from pymukummer.operations import OPERATIONS, Draw, Layer, Operation, Result, Role
from pymukummer.params import Q

from ....sim.machine import Call, Machine
from ....toolchain.executable import Symbol
from ....toolchain.prototypes import Prototype
from ...maps.representation import Representation
from ...maps.tables import Table
from ..arguments import field_values
from ..calling import Invocation, outputs_of
from ..mapfile import Function, read_function
from .arrangements import Arrangement, Number, find_output, integer_argument, written_pieces
from .footprints import LIMIT, Kinds, observe
from .naming import Naming, naming

_MESSAGE_SIZE = 200  # longer than any fixed field, so that a footprint tells them apart
_QUICK = 20_000  # A function with fewer instructions can be put through all its cases.


class Candidate(NamedTuple):
    """A function to try."""

    machine: Machine
    symbol: Symbol
    declared: Prototype | None


class Answer(NamedTuple):
    case: Case
    outputs: tuple[bytes, ...] | None
    call: Call

    @property
    def is_right(self) -> bool:
        return not (self.call.crash or kat.grade(self.case, self.outputs, lazy=True))

    @property
    def is_right_modulo_q(self) -> bool:
        """Whether it is right but for a final reduction, even where that is the whole job."""
        operation, expected = self.case.operation, self.case.expected.outputs
        if not (
            self.outputs and expected and all(part.holds_elements for part in operation.outputs)
        ):
            return False
        pairs = zip(integers(b"".join(self.outputs)), integers(b"".join(expected)), strict=True)
        return all((x - y) % Q == 0 for x, y in pairs)


@dataclass(frozen=True, eq=False)
class Guess:
    candidate: Candidate
    operation: Operation  # as this ELF has it: see `sealed`
    table: Table  # as in a map, but for its symbol
    failure: str = ""  # why it will fail, unless it gave the model's answers
    fits: bool = True  # False if it does not even use its arguments as the operation would
    is_hedged: bool = False
    refusal: int | None = None  # the lowest byte of the status with which it refuses
    instructions: int = 0

    @property
    def symbol(self) -> Symbol:
        return self.candidate.symbol

    @property
    def is_confirmed(self) -> bool:
        return not self.failure

    @property
    def naming(self) -> Naming | None:
        """What its name says, if that is this operation."""
        named = naming(self.symbol.name)
        return named if named and named.fits(self.operation) else None

    @cached_property
    def function(self) -> Function:
        return _read(self.candidate, self.operation, self.table)

    @cached_property
    def callees(self) -> frozenset[str]:
        """The names of the other functions that run when it is called."""
        call = _ask(
            self.candidate, self.function, _cases(self.operation.name)[0], profile=True
        ).call
        return frozenset(call.profile) - {self.symbol.name}

    @cached_property
    def answers(self) -> list[Answer]:
        """Its answers to enough cases to show what it takes and gives, in place or not."""
        if self.operation.layer is Layer.PROTOCOL or self.failure:
            return []
        name = self.operation.name
        is_quick = self.operation.layer is Layer.FIELD and self.instructions < _QUICK
        function = _read(self.candidate, self.operation, {**self.table, "aliased": True})
        cases = _all_cases(name) if is_quick else _cases(name)[:2]
        limit = 20 * self.instructions + _QUICK
        return [
            _ask(self.candidate, function, case, limit)
            for case in cases
            if function.encode(case.inputs) is not None
        ]


def complete(
    candidate: Candidate, representation: Representation, kinds: Kinds, arrangement: Arrangement
) -> Table | None:
    """Pass real inputs in this arrangement. If the outputs turn up anywhere, give the arguments.

    A quick function gets a second chance, in case it has a bug that spoils half of its answers.
    """
    operation = representation.operation
    for case in _cases(operation.name)[: 2 if operation.layer is Layer.FIELD else 1]:
        values = field_values(representation.stored, representation.encode(case.inputs) or ())
        given = [
            held.offset + integer(values.get(held.name, b""))
            if isinstance(held, Number)
            else b"".join(values[name] for name in held)
            for held in arrangement
        ]
        seen = observe(candidate.machine, candidate.symbol, kinds, given)
        places = {
            part.name: find_output(part, value, representation, seen.uses)
            for part, value in zip(operation.outputs, case.expected.outputs, strict=True)
        }
        found = {name: place for name, place in places.items() if place}
        if not seen.call.crash and len(found) == len(places):
            break
    else:
        return None

    arguments = []
    for i, (kind, held, use) in enumerate(zip(kinds, arrangement, seen.uses, strict=True)):
        if isinstance(held, Number):
            arguments.append(integer_argument(operation, str(kind), held))
        else:
            here = {place.offset: name for name, place in found.items() if place.argument == i}
            after = written_pieces(use, here, values, operation.output_size)
            arguments.append(buffer_argument(held, after, list(found)))
    reordered = {name: place.coordinates for name, place in found.items() if place.coordinates}
    return {"arguments": arguments, **({"coordinates": reordered} if reordered else {})}


def buffer_argument(before: Sequence[str], after: Sequence[str], outputs: Sequence[str]) -> str:
    """A pointer in a map's notation, or an empty string if it was never used."""
    left, right = " || ".join(before), " || ".join(after)
    is_plain = not before and all(
        piece in outputs or piece.startswith("scratch") for piece in after
    )
    return right if is_plain else f"{left} -> {right}".strip() if after else left


def callable_as(candidate: Candidate, operation: Operation, table: Table) -> Function | None:
    """None if no map may have such a table, as with `uint8 c`, or if it cannot be tried."""
    stand_in = {} if operation.outputs else {"returns": "uint8", "ok": 0}
    with suppress(InputError):
        function = _read(candidate, operation, {**table, **stand_in})
        return function if function.longest_length >= _MESSAGE_SIZE else None
    return None


def confirm(candidate: Candidate, operation: Operation, table: Table) -> Guess | None:
    """The guess, if this table gives the model's answer to any of a few everyday inputs."""
    if not (function := callable_as(candidate, operation, table)):
        return None
    answers: list[Answer] = []
    for case in _cases(operation.name):
        answers.append(_ask(candidate, function, case))
        if len(answers) > 1 and answers[-1].call.instructions > _QUICK:
            break
    instructions = answers[0].call.instructions
    is_hedged = not any(a.is_right for a in answers) and all(map(_is_valid_signature, answers))
    # A function that only copies its input is right whenever the input is its own answer.
    right = [
        answer
        for answer in answers
        if (answer.is_right or is_hedged or not (operation.outputs or answer.call.crash))
        and answer.outputs != answer.case.inputs
    ]
    if not right:
        return None
    status, refusal = _status(candidate, function, [answer.call for answer in right])
    if not (status or operation.outputs):
        return None
    is_wrong = any(not a.is_right for a in answers) and bool(operation.outputs) and not is_hedged
    failure = "it gave the model's answers to only some inputs" if is_wrong else ""
    table = {**table, **status}
    return Guess(candidate, operation, table, failure, True, is_hedged, refusal, instructions)


def _is_valid_signature(answer: Answer) -> bool:
    operation = answer.case.operation
    if operation.role is not Role.SIGN or not answer.outputs:
        return False
    (secret, message), scheme = answer.case.inputs, operation.scheme
    return scheme.verify(scheme.keygen(secret).public, message, answer.outputs[0])


def _status(
    candidate: Candidate, function: Function, accepted: list[Call]
) -> tuple[Table, int | None]:
    """The keys for its return value, if that is a status, and the status of a refusal."""
    # Any type that a status may have shows in its lowest byte.
    (ok, *others), declared = {call.values[1] for call in accepted}, candidate.declared
    is_named = bool(naming(candidate.symbol.name))
    if others or (ok > 1 and not is_named) or (declared and not declared.returns):
        return {}, None
    # A 32-bit CPU widens a narrow result, so there the whole register counts.
    is_wide = candidate.machine.word > 2 and all(call.value == ok for call in accepted)
    kind = declared.returns if declared else "int" if is_wide else "uint8"
    size = int(str(kind).rpartition("t")[2] or 8 * candidate.machine.word) // 8
    value = accepted[0].values[size]
    if kind and kind.startswith("int") and value >> 8 * size - 1:
        value -= 256**size
    for case in _refusals(function.operation.name):
        call = _ask(candidate, function, case).call
        if not call.crash and call.values[1] != ok:
            return {"returns": kind, "ok": value}, call.values[1]
    # One that never refuses still has a status if it is declared to, and may give it wrongly.
    operation = function.operation
    if declared and operation.outputs and operation.layer is Layer.PROTOCOL and value <= 0:
        return {"returns": kind, "ok": 0}, None
    return {}, None


def _ask(
    candidate: Candidate,
    function: Function,
    case: Case,
    limit: int = LIMIT,
    *,
    profile: bool = False,
) -> Answer:
    stored = function.encode(case.inputs) or ()
    invocation = Invocation(candidate.machine, function, stored, limit, case.placement)
    frame, call = invocation.run(quick=not profile, profile=profile)
    outputs = None if call.crash else outputs_of(function, frame, call)
    return Answer(replace(case, placement=frame.placement), outputs, call)


def _read(candidate: Candidate, operation: Operation, table: Table) -> Function:
    top = {operation.name: {**table, "symbol": candidate.symbol.address}}
    return read_function(operation, top, candidate.machine)


@cache
def _cases(name: str) -> list[Case]:
    """Everyday inputs, which no device may refuse."""
    operation, draw, cases = OPERATIONS[name], Draw("starter", name), list[Case]()
    while len(cases) < (8 if operation.layer is Layer.FIELD else 2):
        if operation.takes_message:
            inputs = operation.with_message(draw, draw.bytes(_MESSAGE_SIZE))
        else:
            inputs = operation.typical_inputs(draw)
        # The first inputs must tell the operation from a copy.
        is_trivial = (expected := operation.expect(*inputs)).outputs == inputs and len(cases) < 2
        if expected.result is not Result.INVALID and not is_trivial:
            cases.append(Case(operation, len(cases) + 1, "random", (), inputs, expected))
    return cases


@cache
def _all_cases(name: str) -> list[Case]:
    return list(kat.cases(OPERATIONS[name], full=False))


@cache
def _refusals(name: str) -> list[Case]:
    """A few inputs that must be refused."""
    operation, valid = OPERATIONS[name], _cases(name)[0]
    if operation.layer < Layer.KUMMER or (operation.outputs and operation.takes_message):
        return []
    cases = []
    for inputs in _spoiled(valid):
        with suppress(InputError):  # The model has no answer at all to some inner inputs.
            if (expected := operation.expect(*inputs)).result is Result.INVALID:
                cases.append(replace(valid, inputs=inputs, expected=expected))
    return cases[:4]


def _spoiled(valid: Case) -> Iterator[tuple[bytes, ...]]:
    """A verifier's inputs differ from valid ones in one bit, so that no other function, such as
    one that returns what is left of a length, can tell them apart by chance."""
    inputs = valid.inputs
    for place in reversed(range(len(inputs))):
        if len(value := inputs[place]) < ELEMENT_SIZE:
            continue
        changes = [bytes([value[0] ^ 1]) + value[1:]]
        if valid.operation.outputs:
            changes += [bytes(len(value)), b"\xff" * len(value)]
        yield from ((*inputs[:place], change, *inputs[place + 1 :]) for change in changes)
