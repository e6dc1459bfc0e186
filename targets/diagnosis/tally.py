"""How one operation fared, in memory that does not grow with the number of cases."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from pymukummer.kat import Case, FailureKind
from pymukummer.operations import Operation, Result
from pymukummer.params import Q

from ..device import ORDINARY, Reply
from .failure import Failure
from .groups import KEPT, Group
from .symptoms import Shown, largest_element, symptoms
from .timing import Sample

# A cause has to agree with the right answers too, and is tried on a few with each set of flags.
_RIGHT_KEPT = 3
_REMEMBERED = 4096  # This many right answers is more than any operation has fixed cases.


@dataclass(eq=False)
class Tally:
    operation: Operation
    offered: bool
    cases: int = 0  # This stays 0 if the run never reaches the operation.
    passed: int = 0
    declined: int = 0  # It refused these, as it may. They are no failure, and no evidence either.
    refused: int = 0  # It refused these, as it must.
    aliased: int = 0  # These cases really ran with the output on an input.
    misaligned: int = 0
    longest: int = 0  # The size of the longest message that it answered.
    longest_right: int = 0
    largest: int = Q - 1  # The largest element that it gave, from inputs that were no larger.
    failure_kinds: Counter[FailureKind] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)  # The first KEPT of each kind.
    # The number, the kind and the file of each recorded answer that failed after those.
    later_failures: list[tuple[int, FailureKind, Path]] = field(default_factory=list)
    groups: dict[Shown, Group] = field(default_factory=dict)
    right_cases: dict[object, Case] = field(default_factory=dict)
    # The outputs of the first cases that it answered rightly, by the hash of their inputs.
    right_answers: dict[int, tuple[bytes, ...] | None] = field(default_factory=dict)
    samples: list[Sample] = field(default_factory=list)  # The cycles of valid, ordinary cases.
    due: set[str] = field(default_factory=set)  # The sorts of case that the plan has for it.
    shown: set[str] = field(default_factory=set)  # The sorts of case that it answered.
    note: str = "not reached"  # It says why cases were skipped.
    doubt: str = ""  # It says why the verdict cannot be a pass, however many cases passed.

    def expect(self, case: Case) -> None:
        """Note a case of the plan, whether or not the device can take it."""
        self.due.add(_sort(case))

    def add(self, case: Case, reply: Reply, failure: Failure | None) -> None:
        self.aliased += case.placement.alias is not None
        self.misaligned += case.placement.misaligned
        may_refuse = reply.declined or case.expected.result is Result.ACCEPTABLE
        if not failure and reply.outputs is None and may_refuse:
            self.declined += 1
            return
        if not reply.crashed:
            self.shown.add(_sort(case))
        self.longest = max(self.longest, case.message_size)
        if failure:
            self._add_failure(failure)
        else:
            self.passed += 1
            if len(self.right_answers) < _REMEMBERED:
                self.right_answers[hash(case.inputs)] = reply.outputs
        if not failure or failure.kind is FailureKind.MISBEHAVES:
            self._add_right_answer(case, reply)

    def has_passed(self, inputs: tuple[bytes, ...]) -> bool:
        return hash(inputs) in self.right_answers

    def _add_failure(self, failure: Failure) -> None:
        self.failure_kinds[failure.kind] += 1
        if self.failure_kinds[failure.kind] <= KEPT:
            self.failures.append(failure)
        elif source := failure.reply.source:
            self.later_failures.append((failure.case.tc_id, failure.kind, source[0]))
        for shown in symptoms(failure):
            empty = Group(self.operation, *shown, self.right_cases.values())
            self.groups.setdefault(shown, empty).add(failure)

    def _add_right_answer(self, case: Case, reply: Reply) -> None:
        operation = self.operation
        self.refused += reply.outputs is None
        largest = largest_element(operation.outputs, reply.outputs or ())
        if largest > self.largest >= largest_element(operation.inputs, case.inputs):
            self.largest = largest
        if case.expected.result is Result.VALID:
            self.right_cases[case.flags, case.tc_id % _RIGHT_KEPT] = case
            self.longest_right = max(self.longest_right, case.message_size)
            if reply.cycles and case.placement == ORDINARY and len(self.samples) < KEPT:
                self.samples.append(Sample(f"case {case.tc_id}, {case.comment}", reply.cycles))

    @property
    def failed(self) -> int:
        return self.failure_kinds.total()

    @property
    def judged(self) -> int:
        return self.passed + self.failed

    @property
    def skipped(self) -> int:
        return self.cases - self.judged - self.declined

    @property
    def gap(self) -> str:
        """Why the operation does not count as checked, or "" if it does."""
        if self.doubt:
            return self.doubt
        if not self.judged:
            return "it only refused cases that it may refuse" if self.declined else self.note
        missing = " or ".join(sorted(self.due - self.shown))
        has_crashed = FailureKind.CRASHES in self.failure_kinds
        lack = "gave no answer to" if has_crashed else "was not tried on"
        return missing and f"it {lack} {missing}"

    @property
    def verdict(self) -> str:
        if self.failed:
            return "failed"
        return "skipped" if not self.judged else "incomplete" if self.gap else "passed"


def _sort(case: Case) -> str:
    """A device that does nothing could pass all the cases of one sort, so each has to be seen."""
    if case.expected.result is Result.INVALID:
        return "an input that it must refuse"
    if case.expected.result is Result.ACCEPTABLE and case.operation.is_reduction:
        return "an input of q or more"
    return "an input that it must accept"
