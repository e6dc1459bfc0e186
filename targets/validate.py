"""Checking any device against the model, from the lowest layer up."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from pymukummer import kat
from pymukummer.errors import Error, Exit, InputError, LinkError
from pymukummer.kat import Case, Placement
from pymukummer.operations import Layer, Operation, Result

from .device import Device, Identity, Reply, ask, can_answer, supports
from .results import Sample

CRASHES = "crashes or hangs"
MISBEHAVES = "misbehaves"

# Each hang costs two timeouts, so an operation is given up after this many crashes in a row.
_CRASH_LIMIT = 3


@dataclass(frozen=True)
class Plan:
    """Which cases to run."""

    names: Sequence[str] | None = None  # None for whatever the device has
    seed: str = kat.DEFAULT_SEED
    count: int = kat.DEFAULT_COUNT
    full: bool = False
    tc_id: int | None = None  # this case alone

    def __post_init__(self) -> None:
        chosen = kat.select(self.names)
        if not chosen:
            raise InputError("no operation was named")
        next(iter(kat.cases(chosen[0], self.seed, self.count)), None)  # refuses a bad seed or count
        for operation in chosen:
            if self.tc_id is not None and not self.cases(operation):
                raise InputError(
                    f"{operation.name} has no case {self.tc_id} with --count {self.count}"
                )

    def cases(self, operation: Operation) -> list[Case]:
        found = kat.cases(operation, self.seed, self.count, self.full or self.tc_id is not None)
        return [case for case in found if self.tc_id in (None, case.tc_id)]


@dataclass(frozen=True)
class Outcome:
    case: Case
    reply: Reply
    fault: str | None = None  # a kat.Fault, CRASHES or MISBEHAVES; None if the case passed
    notes: tuple[str, ...] = ()  # what happened, and the likely cause

    @property
    def declined(self) -> bool:
        """It refused, as it may: no fault, but no evidence either."""
        acceptable = self.case.expected.result is Result.ACCEPTABLE
        return acceptable and self.reply.outputs is None and self.fault is None


@dataclass
class Tally:
    """How one operation fared."""

    operation: Operation
    offered: bool
    cases: int = 0  # 0 if the run never reached it
    outcomes: list[Outcome] = field(default_factory=list)
    note: str = "not reached"  # why cases were skipped

    @property
    def checked(self) -> bool:
        return not all(outcome.declined for outcome in self.outcomes)

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.fault]

    @property
    def passed(self) -> int:
        return len(self.outcomes) - self.failed if self.checked else 0

    @property
    def failed(self) -> int:
        return len(self.failures)

    @property
    def skipped(self) -> int:
        return self.cases - self.passed - self.failed

    @property
    def samples(self) -> tuple[Sample, ...]:
        """The cycles of each valid case that it answered rightly, from ordinary buffers."""
        return tuple(
            Sample(f"case {o.case.tc_id}, {o.case.comment}", o.reply.cycles)
            for o in self.outcomes
            if o.reply.cycles and not o.fault
            if o.case.expected.result is Result.VALID and o.case.placement == Placement()
        )

    @property
    def verdict(self) -> str:
        return "failed" if self.failed else "passed" if self.checked else "skipped"


@dataclass(frozen=True)
class Stop:
    """Why a run ended early."""

    reason: str
    exit_code: Exit
    case: Case | None = None  # the one in progress


@dataclass
class Validation:
    identity: Identity | None  # None if the device was never reached
    plan: Plan
    tallies: list[Tally] = field(default_factory=list)
    stop: Stop | None = None
    retries: int = 0
    firmware: str | None = None  # how it was built, if we built it
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0.0

    @property
    def passed(self) -> int:
        return sum(tally.passed for tally in self.tallies)

    @property
    def failed(self) -> int:
        return sum(tally.failed for tally in self.tallies)

    @property
    def skipped(self) -> int:
        return sum(tally.skipped for tally in self.tallies)

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for tally in self.tallies for outcome in tally.failures]

    @property
    def examples(self) -> list[Outcome]:
        """The first failure of each kind in each operation."""
        first: dict[tuple[str, str | None], Outcome] = {}
        for outcome in self.failures:
            first.setdefault((outcome.case.operation.name, outcome.fault), outcome)
        return list(first.values())

    @property
    def lowest_failing_layer(self) -> Layer | None:
        return min((outcome.case.operation.layer for outcome in self.failures), default=None)

    @property
    def unchecked(self) -> list[str]:
        """The operations that were offered or asked for by name, and yet not checked."""
        named = self.plan.names is not None
        return [t.operation.name for t in self.tallies if (t.offered or named) and not t.checked]

    @property
    def complete(self) -> bool:
        return not (self.stop or self.unchecked) and self.passed + self.failed > 0

    @property
    def exit_code(self) -> Exit:
        if self.failed:
            return Exit.WRONG
        if self.stop:
            return self.stop.exit_code
        return Exit.PASSED if self.complete else Exit.INCOMPLETE


Progress = Callable[[Operation, Sequence[Case]], Iterable[Case]]


def validate(device: Device, plan: Plan, progress: Progress = lambda _, cases: cases) -> Validation:
    """Run the plan. A link failure or Ctrl-C ends it early, and the result says so."""
    identity, start = device.identity, time.monotonic()
    tallies = [Tally(o, supports(device, o)) for o in kat.select(plan.names)]
    validation, case = Validation(identity, plan, tallies), None
    try:
        for tally in tallies:
            cases = plan.cases(tally.operation)
            answerable = [case for case in cases if can_answer(device, case)]
            tally.cases, tally.note = len(cases), "stopped early"
            for case in progress(tally.operation, answerable):
                _check(device, case, tally.outcomes)
                if _keeps_crashing(tally):
                    break
            tally.note = _skip_note(tally, identity)
    except Error as error:
        code = Exit.LINK if isinstance(error, LinkError) else Exit.INCOMPLETE
        validation.stop = Stop(str(error), code, case)
    except KeyboardInterrupt:
        validation.stop = Stop("interrupted", Exit.INCOMPLETE)
    validation.retries, validation.seconds = device.retries, time.monotonic() - start
    return validation


def _judge(device: Device, case: Case) -> Outcome:
    reply = ask(device, case)
    if reply.crashed:
        return Outcome(case, reply, CRASHES, reply.problems)
    if mistake := kat.grade(case, reply.outputs, device.identity.lazy):
        return Outcome(
            case, reply, mistake.fault, (*filter(None, [mistake.cause]), *reply.problems)
        )
    return Outcome(case, reply, MISBEHAVES if reply.problems else None, reply.problems)


def _check(device: Device, case: Case, outcomes: list[Outcome]) -> None:
    outcome = _judge(device, case)
    outcomes.append(outcome)
    # The failure stands whatever comes next: asking again only looks for its cause.
    if outcome.fault and case.placement != Placement():
        plain = _judge(device, replace(case, placement=Placement()))
        if plain.fault is None:
            note = "the same input passes with separate, aligned buffers"
            outcomes[-1] = replace(outcome, notes=(*outcome.notes, note))


def _keeps_crashing(tally: Tally) -> bool:
    return sum(o.reply.crashed for o in tally.outcomes[-_CRASH_LIMIT:]) == _CRASH_LIMIT


def _skip_note(tally: Tally, identity: Identity) -> str:
    if not tally.offered:
        return "not on this device"
    if not tally.skipped:
        return ""
    if _keeps_crashing(tally):
        return f"given up after {_CRASH_LIMIT} crashes in a row"
    if tally.outcomes and not tally.checked:
        return "it only refused cases that it may refuse"
    return f"messages over {identity.max_message} bytes"
