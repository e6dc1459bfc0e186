"""The cause of a set of wrong answers. It must explain them all: silence beats a coincidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from pymukummer.encoding import ELEMENT_SIZE, integer, integers
from pymukummer.errors import Error
from pymukummer.kat import Case
from pymukummer.kat.compare import matches
from pymukummer.operations import OPERATIONS, Form, Layer, Role
from pymukummer.params import N, Q

from . import conventions
from .conventions import Law, Outputs

Answer = tuple[Case, Outputs]

_DISTINCT_BYTES = 12  # of 16: a uniform value has fewer once in 4,000 times


@dataclass(frozen=True)
class Cause:
    text: str
    explains: Callable[[Case, Outputs], bool]
    is_law: bool = False  # it predicts every answer, so it is no rare slip
    # If operations that share this much of it have one and the same fault: the words for that.
    shared: str = ""


def diagnose(wrong: Sequence[Answer], right: Sequence[Case]) -> Cause | None:
    """From one operation's wrong answers, and some of the cases that it got right."""

    def holds(cause: Cause) -> bool:
        return all(cause.explains(*answer) for answer in wrong)

    if cause := next(filter(holds, _PLAIN_FACTS), None):
        return cause
    operation = wrong[0][0].operation
    # The rest knows our field only, and compares values of the right size.
    if OPERATIONS.get(operation.name) != operation or any(_is_misshapen(*a) for a in wrong):
        return None
    telling = {case.expected.outputs for case, _ in wrong if _looks_random(case)}
    for law in conventions.proposals(*max(wrong, key=lambda answer: _variety(answer[0]))):
        cause = Cause(law.text, partial(_follows, law), is_law=True, shared=law.text)
        if holds(cause) and all(cause.explains(case, case.expected.outputs) for case in right):
            if len(telling) >= law.cases_needed:
                return cause
            if law.cases_needed == 1:
                return None  # on such small values it fits as well as a lost carry would
    return next(filter(holds, _patterns(wrong)), None)


def _is_misshapen(case: Case, outputs: Outputs) -> bool:
    return [len(value) for value in outputs] != [part.size for part in case.operation.outputs]


_PLAIN_FACTS = (
    Cause("an output is missing, or has the wrong size", _is_misshapen),
    Cause("the output is all zeros", lambda _, outputs: not any(b"".join(outputs))),
)


def _looks_random(case: Case) -> bool:
    data = b"".join(case.expected.outputs)
    pieces = {data[i : i + ELEMENT_SIZE] for i in range(0, len(data), ELEMENT_SIZE)}
    are_distinct = len(pieces) * ELEMENT_SIZE >= len(data)
    return are_distinct and all(len(set(piece)) >= _DISTINCT_BYTES for piece in pieces)


def _variety(case: Case) -> tuple[bool, int]:
    """The more varied a case's values are, the fewer laws fit it by accident."""
    return _looks_random(case), len(set(b"".join(case.inputs)))


def _follows(law: Law, case: Case, outputs: Outputs) -> bool:
    try:
        answer = law.answer(case)
    except Error:
        return False
    if _is_misshapen(case, answer) or _is_misshapen(case, outputs):
        return False
    return all(map(partial(matches, lazy=True), case.operation.outputs, answer, outputs))


def _patterns(wrong: Sequence[Answer]) -> Iterator[Cause]:
    """What wrong answers may have in common, where no law predicts which cases fail."""
    first, first_outputs = wrong[0]
    if len({case.expected.outputs for case, _ in wrong}) > 2:
        text = "the output is always the same, as if it were never written"
        yield Cause(text, lambda _, outputs: outputs == first_outputs)
    carries = {carry for answer in wrong for carry in _carries(*answer)}
    if carries and 0 not in carries:
        yield _carry_cause(carries)
    if conventions.gives_encoding(first.operation):
        text = "u is right and only the sign bits differ, so look at v and at how they are found"
        yield Cause(text, partial(_differs_only_in, conventions.W_BIT | conventions.V1_BIT))
    if first.operation.role is Role.SIGN:
        s_at = first.operation.scheme.s_at
        bits = 256**s_at.stop - 256**s_at.start
        yield Cause("only s is wrong, so the nonce is right", partial(_differs_only_in, bits))


def _differs_only_in(bits: int, case: Case, outputs: Outputs) -> bool:
    return not (integer(b"".join(case.expected.outputs)) ^ integer(b"".join(outputs))) & ~bits


def _carries(case: Case, outputs: Outputs) -> set[int]:
    """The error in each wrong value, if that is plus or minus a power of two, and otherwise 0."""
    errors = set()
    for part, expected, actual in zip(
        case.operation.outputs, case.expected.outputs, outputs, strict=False
    ):
        if part.holds_elements:
            modulus, size = Q, ELEMENT_SIZE
        elif part.form is Form.INTEGER:
            size = len(expected)
            modulus = N if case.operation.layer is Layer.SCALAR else 256**size
        else:
            return {0}
        for wanted, got in zip(integers(expected, size), integers(actual, size), strict=False):
            if excess := (got - wanted) % modulus:
                candidates = (x for x in (excess - modulus, excess) if x.bit_count() == 1)
                errors.add(next(candidates, 0))
    return errors


def _carry_cause(carries: set[int]) -> Cause:
    bits = sorted({abs(carry).bit_length() - 1 for carry in carries})
    # Modulo q, a carry out of bit 126 or 127 comes back in at bit 0 or 1.
    places = [f"{bit} (or {bit + 127})" if bit < 2 else str(bit) for bit in bits]
    where = f"bit {', '.join(places)}" if len(bits) <= 4 else f"bits from {bits[0]} to {bits[-1]}"
    verb = "lost" if max(carries) < 0 else "added" if min(carries) > 0 else "lost or added"
    fact = "each wrong value is off by a single carry"
    return Cause(
        f"{fact}, {verb} at {where}",
        lambda *answer: set() < _carries(*answer) <= carries,
        shared=f"{fact} at {where}",
    )
