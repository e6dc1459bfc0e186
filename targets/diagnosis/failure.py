"""A case that a device got wrong."""

from dataclasses import dataclass

from pymukummer.kat import Case, FailureKind, Placement

from ..device import ORDINARY, Reply


@dataclass(frozen=True)
class Failure:
    case: Case
    reply: Reply
    kind: FailureKind
    blamed: Placement = ORDINARY  # The same input is answered rightly without this placement.
    # This is set for an input of q or more that is still wrong once its top bits are cleared.
    fails_below_q: bool = False

    @property
    def outputs(self) -> tuple[bytes, ...]:
        return self.reply.outputs or ()

    @property
    def notes(self) -> tuple[str, ...]:
        """What was seen besides the answer."""
        seen = tuple(problem.text for problem in self.reply.problems)
        if self.blamed == ORDINARY:
            return seen
        return *seen, "the same input passes with separate, aligned buffers"
