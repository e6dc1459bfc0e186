"""A case that a device got wrong."""

from dataclasses import dataclass
from pathlib import Path

from pymukummer.kat import Case, Fault, Placement

from ..device import ORDINARY, Reply


@dataclass(frozen=True)
class Source:
    """Where an answer stands in a file."""

    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Failure:
    case: Case
    reply: Reply
    fault: Fault
    blamed: Placement = ORDINARY  # if the same input is answered rightly without this placement
    # For an input of q or more: whether it is still wrong with that input's top bits cleared.
    fails_below_q: bool = False
    source: Source | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        """What was seen besides the answer."""
        seen = tuple(problem.text for problem in self.reply.problems)
        if self.blamed == ORDINARY:
            return seen
        return *seen, "the same input passes with separate, aligned buffers"
