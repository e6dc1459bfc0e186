"""The failures of one operation that show one symptom, and merging those that have one cause."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

from pymukummer.kat import Case, Flag
from pymukummer.operations import Layer, Operation, Result
from pymukummer.params import Q

from .catalogue import FORGERIES, PLACEMENTS, Circumstance, Severity, Symptom, Wording, wording
from .causes import Cause, diagnose
from .failure import Failure
from .symptoms import Shown, largest_element

# A run may have millions of cases, so only this many failures and timings of a kind are kept.
KEPT = 500

_WRONG_VALUES = Symptom.WRONG, Symptom.UNREDUCED, Symptom.UNREDUCED_SCALAR, Symptom.LAZY


@dataclass(eq=False)
class Group:
    operation: Operation
    symptom: Symptom
    circumstance: Circumstance | None
    right: Collection[Case]  # A cause has to agree with these right answers too.
    failures: list[Failure] = field(default_factory=list)  # Only the first KEPT are here.
    count: int = 0
    # The cause of the kept failures stands here, for as long as it explains the later ones too.
    later_causes: list[Cause | None] = field(default_factory=list)

    def add(self, failure: Failure) -> None:
        self.count += 1
        if self.count <= KEPT:
            self.failures.append(failure)
            return
        if not self.later_causes:
            self.later_causes.append(self._diagnose())
        if (cause := self.later_causes[0]) and not cause.explains(failure.case, failure.outputs):
            self.later_causes[0] = None

    def joined(self, other: "Group") -> "Group":
        return replace(
            self,
            failures=self.failures + other.failures,
            count=self.count + other.count,
            later_causes=self.later_causes + other.later_causes,
        )

    @property
    def shown(self) -> Shown:
        return self.symptom, self.circumstance

    @cached_property
    def wording(self) -> Wording:
        words = wording(*self.shown)
        words = words._replace(id=words.id.format(self.operation.name))
        if self.symptom in FORGERIES:
            return words
        if not any(failure.reply.promised for failure in self.failures):
            return words._replace(severity=Severity.LOW)
        if words.severity is Severity.HIGH and self.symptom is Symptom.CRASH and not self.is_honest:
            return words._replace(severity=Severity.MEDIUM)  # A check would have prevented it.
        return words

    @property
    def is_honest(self) -> bool:
        """Whether one of its inputs is one that the device has to answer."""
        return any(f.fails_below_q or f.case.expected.result is Result.VALID for f in self.failures)

    @cached_property
    def cause(self) -> Cause | None:
        cause = self._diagnose()
        holds = cause and all(later and later.text == cause.text for later in self.later_causes)
        return cause if holds else None

    def _diagnose(self) -> Cause | None:
        if self.symptom is not Symptom.WRONG or self.circumstance is Circumstance.EXCEPTIONAL:
            return None
        return diagnose([(failure.case, failure.outputs) for failure in self.failures], self.right)


def merged(groups: Collection[Group], longest_right: int, largest: int) -> list[Group]:
    """One operation's groups, with no circumstance left that is not to blame.

    `longest_right` is the size of the longest message that it answered rightly. `largest` is the
    largest field element that the device's own arithmetic can be taken to produce.
    """
    shown = {group.shown: group for group in groups}
    wrong = shown.get((Symptom.WRONG, None))
    law = wrong.cause if wrong and wrong.cause and wrong.cause.is_law else None
    result: dict[Shown, Group] = {}
    for group in groups:
        key = group.shown
        if group.circumstance in PLACEMENTS:
            pass
        elif law and group.symptom in _WRONG_VALUES:
            # Where a law explains the ordinary failures, it decides which others are the same.
            if all(law.explains(failure.case, failure.outputs) for failure in group.failures):
                key = Symptom.WRONG, None
        elif (group.symptom, None) in shown or _is_incidental(group, longest_right, largest):
            key = group.symptom, None
        if key != group.shown:
            group = replace(group, symptom=key[0], circumstance=None)
        result[key] = result[key].joined(group) if key in result else group
    return list(result.values())


def _is_incidental(group: Group, longest_right: int, largest: int) -> bool:
    cases = [failure.case for failure in group.failures]
    if group.circumstance is Circumstance.LONG_MESSAGE:
        if all(Flag.PADDING in case.flags for case in cases):
            return True  # Only a long message has room for an erased page.
        longest = max(case.message_size for case in cases)
        return group.symptom not in FORGERIES and longest_right > longest
    if group.circumstance is not Circumstance.UNREDUCED_INPUT:
        return False
    # A fused formula that takes the plain extreme values has lost a carry, whatever its range is.
    if group.operation.layer > Layer.FIELD and all(Flag.CARRY in case.flags for case in cases):
        return True
    # No arithmetic comes upon the last two values below 2^128 except by design.
    reachable = min(largest, 2 * Q - 1)
    return any(failure.fails_below_q for failure in group.failures) or any(
        largest_element(case.operation.inputs, case.inputs) <= reachable for case in cases
    )
