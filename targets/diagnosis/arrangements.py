"""Recognising coordinates that are negated or out of order, in inputs, outputs or both."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import permutations, product

from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.errors import Error
from pymukummer.kat import Case
from pymukummer.kat.permutation import SignedPermutation, permutation_between
from pymukummer.operations import Form, Layer, Operation, Part

_Changes = dict[Part, SignedPermutation]  # of the inputs alone, or of the outputs alone
_NEGATIVE = SignedPermutation((0, 1, 2, 3), (1, 1, -1, -1))


def proposals(
    case: Case, outputs: tuple[bytes, ...]
) -> Iterator[tuple[str, Callable[[Case], tuple[bytes, ...]]]]:
    """The arrangements that turn the right answer into these outputs, the simplest first."""
    operation = case.operation
    if not all(part.holds_elements for part in operation.outputs):
        return
    found = []
    for before in _input_changes(operation):
        with suppress(Error):
            wanted = _answer(before, {}, case)
            pairs = zip(operation.outputs, wanted, outputs, strict=False)
            after = {part: a for part, *both in pairs if (a := permutation_between(part, *both))}
            if len(after) == len(outputs):
                found.append((before, {part: a for part, a in after.items() if a.changes}))
    found.sort(key=lambda pair: sum(a.changes for side in pair for a in side.values()))
    for before, after in found:
        yield _in_words(operation, before, after), partial(_answer, before, after)


def _input_changes(operation: Operation) -> Iterator[_Changes]:
    """No change, then each arrangement of one point and of all the points."""
    yield {}
    if not all(part.holds_elements for part in operation.inputs):
        return  # it has a scalar, so hundreds of trials would each run a ladder
    points = [part for part in operation.inputs if part.size == 4 * ELEMENT_SIZE]
    choices = [[part] for part in points] + ([points] if len(points) > 1 else [])
    for parts, order, signs in product(choices, permutations(range(4)), product((1, -1), repeat=4)):
        yield dict.fromkeys(parts, SignedPermutation(order, signs))


def _answer(before: _Changes, after: _Changes, case: Case) -> tuple[bytes, ...]:
    def changed(changes: _Changes, parts: Sequence[Part], values: Sequence[bytes]) -> list[bytes]:
        pairs = zip(parts, values, strict=False)
        return [changes[part].of(value) if part in changes else value for part, value in pairs]

    operation = case.operation
    expected = operation.expect(*changed(before, operation.inputs, case.inputs))
    return tuple(changed(after, operation.outputs, expected.outputs))


def _in_words(operation: Operation, before: _Changes, after: _Changes) -> str:
    def is_mumford(part: Part) -> bool:
        return operation.layer >= Layer.KUMMER and part.form is Form.ELEMENTS and part.size == 64

    def phrases(verb: str, changes: _Changes) -> Iterator[str]:
        for part, arrangement in changes.items():
            names = ("u1", "u0", "v1", "v0") if is_mumford(part) else "xyzt"
            remark = ", so this is -P" if is_mumford(part) and arrangement == _NEGATIVE else ""
            yield f"it {verb} {part.name} as {arrangement.spelled(names)}{remark}"

    return "; ".join([*phrases("reads", before), *phrases("gives", after)])
