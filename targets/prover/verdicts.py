"""What the prover says about a function."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from pymukummer.errors import Exit


class Aspect(StrEnum):
    """What a claim about a function is about. Each gets a verdict of its own."""

    ARITHMETIC = "arithmetic"
    CONDUCT = "conduct"
    TIME = "constant time"


class Outcome(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class UndecidedError(Exception):
    """A proof cannot go on. This does not show that the code is wrong."""

    def __init__(self, reason: str, place: int | None = None) -> None:
        super().__init__(reason)
        self.place = place  # This is the address of the instruction.
        self.suspects: Iterable[tuple[bytes, ...]] = ()  # The code may go wrong on these inputs.


@dataclass(frozen=True)
class Verdict:
    operation: str
    claim: Aspect
    function: str
    outcome: Outcome
    detail: str  # This says what is proved, what is wrong, or why neither is known.
    instruction: str | None = None
    source: str | None = None  # This is the instruction's file and line.
    inputs: tuple[dict[str, str], ...] = ()  # These refute the claim. A leak takes two sets.


def exit_code(verdicts: list[Verdict], *, has_doubts: bool) -> Exit:
    outcomes = {verdict.outcome for verdict in verdicts}
    if Outcome.REFUTED in outcomes:
        return Exit.WRONG
    return Exit.PASSED if outcomes == {Outcome.PROVED} and not has_doubts else Exit.INCOMPLETE
