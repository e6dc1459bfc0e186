"""Whether one answer is right."""

from enum import StrEnum

from ..encoding import integers, is_canonical
from ..operations import Form, Part, Result, Role
from ..oracle.flynn import same_point
from ..params import Q
from .case import Case, Flag


class FailureKind(StrEnum):
    """The broad kinds of failure. JSON reports give these values under the key `fault`."""

    ARITHMETIC = "wrong arithmetic"
    ACCEPTS = "accepts what it should refuse"
    REFUSES = "refuses what it should accept"
    CRASHES = "crashes or hangs"
    UNDEFINED = "undefined bits"  # A Verilog module gave an X or a Z.
    MISBEHAVES = "misbehaves"  # The answer is right, but a rule such as a calling convention broke.


def matches(part: Part, expected: bytes, actual: bytes, lazy: bool) -> bool:
    """Whether two values of this part count as the same."""
    if part.form not in (Form.ELEMENTS, Form.PROJECTIVE) or len(actual) != len(expected):
        return actual == expected
    if not (lazy or is_canonical(actual)):
        return False
    if part.form is Form.PROJECTIVE:
        return same_point(Q, integers(expected), integers(actual))
    return all((x - y) % Q == 0 for x, y in zip(integers(expected), integers(actual), strict=True))


def grade(
    case: Case, outputs: tuple[bytes, ...] | None, lazy: bool = False, hedged: bool = False
) -> FailureKind | None:
    """What is wrong with an answer, if anything. `outputs` is None for a refusal.

    A signer that hedges its nonce is right with any signature that the model verifies.
    """
    operation, expected = case.operation, case.expected
    if outputs is None:
        return FailureKind.REFUSES if expected.result is Result.VALID else None
    if expected.result is Result.INVALID:
        return FailureKind.ACCEPTS if Flag.POLICY in case.flags else FailureKind.ARITHMETIC
    if hedged and operation.role is Role.SIGN:
        (secret, message), scheme = case.inputs, operation.scheme
        is_right = scheme.verify(scheme.test_key(secret).public, message, *outputs)
    else:
        parts = zip(operation.outputs, expected.outputs, outputs, strict=True)
        is_right = all(matches(part, wanted, actual, lazy) for part, wanted, actual in parts)
    return None if is_right else FailureKind.ARITHMETIC
