"""One operation's failures, sorted into as few causes as the evidence allows."""

from dataclasses import dataclass
from functools import cached_property

from pymukummer.operations import Operation, Result

from .catalogue import Severity, Wording, wording
from .causes import Cause, diagnose
from .failure import Failure
from .symptoms import FORGERIES, PLACEMENTS, Circumstance, Kind, Symptom
from .tally import KEPT, Group, Tally

_WRONG_VALUES = Kind.WRONG, Kind.UNREDUCED, Kind.UNREDUCED_SCALAR, Kind.LAZY


@dataclass(eq=False)
class Cluster:
    """Failures of one operation that we take to have one cause."""

    tally: Tally
    symptom: Symptom
    groups: list[Group]

    @property
    def operation(self) -> Operation:
        return self.tally.operation

    @property
    def count(self) -> int:
        return sum(group.count for group in self.groups)

    @property
    def failures(self) -> list[Failure]:
        return [failure for group in self.groups for failure in group.failures]

    @cached_property
    def wording(self) -> Wording:
        words = wording(self.symptom)
        words = words._replace(id=words.id.format(self.operation.name))
        if self.symptom.kind in FORGERIES:
            return words
        if not any(failure.reply.promised for failure in self.failures):
            return words._replace(severity=Severity.LOW)
        is_honest = any(
            failure.fails_below_q or failure.case.expected.result is Result.VALID
            for failure in self.failures
        )
        if words.severity is Severity.HIGH and self.symptom.kind is Kind.CRASH and not is_honest:
            return words._replace(severity=Severity.MEDIUM)  # a check would have prevented it
        return words

    @property
    def is_common(self) -> bool:
        """Whether it takes most of the cases that the operation has to answer."""
        return self.count > 1 and 2 * self.count > self.tally.judged - self.tally.refused

    @property
    def is_frequent(self) -> bool:
        """Whether ordinary values bring it, so that everything built on it fails too."""
        return self.is_common or any(group.on_random for group in self.groups)

    @cached_property
    def cause(self) -> Cause | None:
        if (
            self.symptom.kind is not Kind.WRONG
            or self.symptom.circumstance is Circumstance.EXCEPTIONAL
        ):
            return None
        answers = [answer for group in self.groups for answer in group.answers]
        cause = diagnose(answers, self.tally.right_cases)
        # The failures that were not kept were tried against their own group's cause as they came.
        running = (group.running_cause for group in self.groups if group.count > KEPT)
        return cause if cause and all(c and c.text == cause.text for c in running) else None


def clusters(tally: Tally) -> list[Cluster]:
    wrong = tally.groups.get(Symptom(Kind.WRONG))
    cause = wrong and Cluster(tally, wrong.symptom, [wrong]).cause
    law = cause if cause and cause.is_law else None
    found: dict[Symptom, Cluster] = {}
    for group in tally.groups.values():
        symptom = group.symptom
        # Where a law explains the ordinary failures, it decides which others are the same fault.
        if law and symptom.kind in _WRONG_VALUES and symptom.circumstance not in PLACEMENTS:
            if all(law.explains(*answer) for answer in group.answers):
                symptom = Symptom(Kind.WRONG)
        elif _is_incidental(group, tally):
            symptom = Symptom(symptom.kind)
        found.setdefault(symptom, Cluster(tally, symptom, [])).groups.append(group)
    return list(found.values())


def _is_incidental(group: Group, tally: Tally) -> bool:
    """Whether its circumstance is not to blame, because the symptom shows without it too."""
    kind, circumstance = group.symptom
    if circumstance in PLACEMENTS:
        return False
    if Symptom(kind) in tally.groups:
        return True
    if circumstance is Circumstance.LONG_MESSAGE and kind not in FORGERIES:
        return tally.longest_right > group.longest
    return any(failure.fails_below_q for failure in group.failures)
