"""What the prover says about a function."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from pymukummer.errors import Exit


class Outcome(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class UndecidedError(Exception):
    """A proof cannot go on. This does not show that the code is wrong."""

    def __init__(self, reason: str, place: int | None = None) -> None:
        super().__init__(reason)
        self.place = place  # the address of the instruction
        self.suspects: Iterable[tuple[bytes, ...]] = ()  # inputs on which the code may go wrong


@dataclass(frozen=True)
class Verdict:
    operation: str
    claim: str  # "arithmetic" or "constant time"
    function: str
    outcome: Outcome
    detail: str  # what is proved, what is wrong, or why neither is known
    instruction: str | None = None
    source: str | None = None  # the instruction's file and line
    inputs: tuple[dict[str, str], ...] = ()  # that refute it, in hex; two, if the time differs


def exit_code(verdicts: list[Verdict]) -> Exit:
    outcomes = {verdict.outcome for verdict in verdicts}
    if Outcome.REFUTED in outcomes:
        return Exit.WRONG
    return Exit.PASSED if outcomes == {Outcome.PROVED} else Exit.INCOMPLETE
