"""How one operation fared, in memory that does not grow with the number of cases."""

from collections import Counter, deque
from dataclasses import dataclass, field

from pymukummer.kat import Case, Fault, Flag
from pymukummer.operations import Operation, Result

from ..device import ORDINARY, Reply
from .causes import Answer, Cause, diagnose
from .failure import Failure, Source
from .symptoms import Kind, Symptom, exists_to_reduce, symptoms
from .timing import Sample

# A run may have millions of cases, so only this many failures and timings of a kind are kept.
KEPT = 500
# A cause has to agree with the right answers too, and is tried on the latest few.
_RIGHT_KEPT = 16


@dataclass(eq=False)
class Group:
    """The failures of one operation that show one symptom."""

    symptom: Symptom
    failures: list[Failure] = field(default_factory=list)  # the first KEPT
    count: int = 0
    on_random: bool = False  # whether a uniformly random case is among them
    longest: int = 0  # of their messages
    # Past KEPT failures: the cause of the kept ones, for as long as it explains the later ones.
    running_cause: Cause | None = None

    def add(self, failure: Failure, right: deque[Case]) -> None:
        case, outputs = failure.case, failure.reply.outputs or ()
        self.count += 1
        self.on_random |= case.flags == (Flag.RANDOM,)
        self.longest = max(self.longest, case.message_size)
        if self.count <= KEPT:
            self.failures.append(failure)
        if self.count == KEPT and self.symptom.kind is Kind.WRONG:
            self.running_cause = diagnose(self.answers, right)
        elif self.running_cause and not self.running_cause.explains(case, outputs):
            self.running_cause = None

    @property
    def answers(self) -> list[Answer]:
        return [(failure.case, failure.reply.outputs or ()) for failure in self.failures]


@dataclass(eq=False)
class Tally:
    operation: Operation
    offered: bool
    cases: int = 0  # 0 if the run never reached it
    passed: int = 0
    declined: int = 0  # refused, as they may be: no fault, but no evidence either
    refused: int = 0  # rightly
    aliased: int = 0  # cases that really ran with the output on an input
    misaligned: int = 0
    longest: int = 0  # of the messages that it answered
    longest_right: int = 0
    faults: Counter[Fault] = field(default_factory=Counter)
    failures: list[Failure] = field(default_factory=list)  # the first KEPT of each fault
    later_failures: list[tuple[int, Fault, Source]] = field(default_factory=list)  # from files
    groups: dict[Symptom, Group] = field(default_factory=dict)
    right_cases: deque[Case] = field(default_factory=lambda: deque(maxlen=_RIGHT_KEPT))
    samples: list[Sample] = field(default_factory=list)  # valid cases, from ordinary buffers
    due: set[str] = field(default_factory=set)  # the sorts of case that the plan has for it
    shown: set[str] = field(default_factory=set)  # and those that it was judged on
    note: str = "not reached"  # why cases were skipped
    doubt: str = ""  # why its verdict cannot be a pass, however many cases passed

    def expect(self, case: Case) -> None:
        """Note a case of the plan, whether or not the device can take it."""
        self.due.add(_sort(case))

    def add(self, case: Case, reply: Reply, failure: Failure | None) -> None:
        self.aliased += case.placement.alias is not None
        self.misaligned += case.placement.misaligned
        if not failure and reply.outputs is None and case.expected.result is Result.ACCEPTABLE:
            self.declined += 1
            return
        self.shown.add(_sort(case))
        self.longest = max(self.longest, case.message_size)
        if failure:
            self._add_failure(failure)
        else:
            self.passed += 1
        if not failure or failure.fault is Fault.MISBEHAVES:
            self._add_right_answer(case, reply)

    def _add_failure(self, failure: Failure) -> None:
        self.faults[failure.fault] += 1
        if self.faults[failure.fault] <= KEPT:
            self.failures.append(failure)
        elif failure.source:
            self.later_failures.append((failure.case.tc_id, failure.fault, failure.source))
        for symptom in symptoms(failure):
            self.groups.setdefault(symptom, Group(symptom)).add(failure, self.right_cases)

    def _add_right_answer(self, case: Case, reply: Reply) -> None:
        self.refused += reply.outputs is None
        if case.expected.result is Result.VALID:
            self.right_cases.append(case)
            self.longest_right = max(self.longest_right, case.message_size)
            if reply.cycles and case.placement == ORDINARY and len(self.samples) < KEPT:
                self.samples.append(Sample(f"case {case.tc_id}, {case.comment}", reply.cycles))

    @property
    def failed(self) -> int:
        return self.faults.total()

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
        return missing and f"it was not tried on {missing}"

    @property
    def verdict(self) -> str:
        if self.failed:
            return "failed"
        return "skipped" if not self.judged else "incomplete" if self.gap else "passed"


def _sort(case: Case) -> str:
    """A lazy device could pass any number of cases of one sort, so each sort has to be seen."""
    if case.expected.result is Result.INVALID:
        return "an input that it must refuse"
    if case.expected.result is Result.ACCEPTABLE and exists_to_reduce(case.operation):
        return "an input of q or more"
    return "an input that it must accept"
