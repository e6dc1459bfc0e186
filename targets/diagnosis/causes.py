"""The cause of a set of wrong answers. It must explain them all: silence beats a coincidence."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from pymukummer.encoding import ELEMENT_SIZE, integer, integers
from pymukummer.kat import Case, grade
from pymukummer.operations import OPERATIONS, Form, Layer, Role
from pymukummer.params import N, Q

from . import conventions
from .conventions import Cause, Outputs, is_misshapen

__all__ = ["Cause", "diagnose"]

Answer = tuple[Case, Outputs]

_DISTINCT_BYTES = 12  # Of the 16 bytes of a uniform value, fewer are distinct once in 4,000 times.
_MOST_MULTIPLES = 3  # A reduction that stops early leaves at most this many multiples of N.


def diagnose(wrong: Sequence[Answer], right: Collection[Case]) -> Cause | None:
    """The cause of one operation's wrong answers, given some of the cases that it got right."""

    def holds(cause: Cause) -> bool:
        return all(cause.explains(*answer) for answer in wrong)

    if cause := next(filter(holds, _PLAIN_FACTS), None):
        return cause
    operation = wrong[0][0].operation
    # The rest knows our field only, and compares values of the right size.
    if OPERATIONS.get(operation.name) != operation or any(is_misshapen(*a) for a in wrong):
        return None
    telling = {case.expected.outputs for case, _ in wrong if _looks_random(case)}
    for law in conventions.laws(*max(wrong, key=lambda answer: _variety(answer[0]))):
        if holds(law) and all(law.explains(case, case.expected.outputs) for case in right):
            if len(telling) >= law.cases_needed:
                return law
            if law.cases_needed == 1:
                return None  # On such small values the law fits as well as a lost carry would.
    return next(filter(holds, _patterns(wrong)), None)


_PLAIN_FACTS = (
    Cause("an output is missing, or has the wrong size", is_misshapen),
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


def _patterns(wrong: Sequence[Answer]) -> Iterator[Cause]:
    """What wrong answers may have in common, where no law predicts which cases fail."""
    first, first_outputs = wrong[0]
    if len({case.expected.outputs for case, _ in wrong}) > 2:
        text = "the output is always the same, as if it were never written"
        yield Cause(text, lambda _, outputs: outputs == first_outputs)
    carries = {carry for answer in wrong for carry in _carries(*answer)}
    if carries and 0 not in carries:
        yield _carry_cause(carries)
    operation = first.operation
    if conventions.sign_bits(operation):
        text = "only the sign bits differ, so look at how they are found"
        yield Cause(text, partial(_differs_only_in, sum(conventions.sign_bits(operation).values())))
    if operation.with_scalar and operation.role:
        text = "the secret is not fully reduced mod N, which shows on a peer that is not of order N"
        yield Cause(text, _has_spare_multiple)
    if operation.role is Role.SIGN:
        s_at = operation.scheme.s_at
        yield Cause("the challenge has the wrong sign in each wrong s", conventions.adds_challenge)
        bits = 256**s_at.stop - 256**s_at.start
        yield Cause("only s is wrong, so the nonce is right", partial(_differs_only_in, bits))
        text = "the signatures are valid, with another nonce: if it is random, declare it as hedged"
        yield Cause(text, lambda case, outputs: not grade(case, outputs, hedged=True))


def _has_spare_multiple(case: Case, outputs: Outputs) -> bool:
    secret, *peer = case.inputs
    assert case.operation.with_scalar
    scalars = integer(secret), *(integer(secret) % N + k * N for k in range(1, _MOST_MULTIPLES + 1))
    return any(case.operation.with_scalar(m, *peer) == outputs for m in scalars)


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
