"""Putting a plan's cases to a device, from the lowest layer up."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from itertools import chain
from statistics import median
from typing import TypeAlias

from pymukummer import kat
from pymukummer.errors import Error, Exit, LinkError
from pymukummer.kat import Case, Flag, rules
from pymukummer.operations import Layer, Operation, Result

from ..device import Batch, Concluding, Device, Recorded, Reply, ask, can_answer, supports
from ..diagnosis.evidence import Inquiry
from ..diagnosis.findings import find
from ..diagnosis.tally import Tally
from .grading import Judge, examined
from .history import with_replay
from .plan import Plan
from .result import Stop, Validation

Progress: TypeAlias = Callable[[Tally], object]

# A hang costs two timeouts, and a crash may cost a reset. So once this many cases of one kind have
# had no answer in a row, and have taken this long, the rest of that kind are left out.
_SILENCES, _SILENT_SECONDS = 3, 3.0
# Once a device has taken this long for each case of an operation, as an ATmega does for a ladder,
# it gets no more of the cases that are flagged Slow.
_SLOW_SECONDS = 0.25
# A device that answers within this time gets this many calls of each operation, so that a counter
# in one byte overflows.
_QUICK_SECONDS, _ENDURANCE = 0.02, 300


def open_and_validate(
    opening: AbstractContextManager[Device], plan: Plan, progress: Progress = bool
) -> Validation:
    """A device that cannot be reached gives a result that says so. A usage error is raised."""
    plan.check()
    try:
        with opening as device:
            return validate(device, plan, progress)
    except Error as error:
        if error.exit_code not in (Exit.LINK, Exit.INCOMPLETE):
            raise
        return Validation(None, plan, stop=Stop(str(error), error.exit_code))
    except KeyboardInterrupt:
        return Validation(None, plan, stop=Stop("interrupted", Exit.INCOMPLETE))


def validate(device: Device, plan: Plan, progress: Progress = bool) -> Validation:
    """Run the plan. A link failure or Ctrl-C ends it early, and the result says so."""
    start, session = time.monotonic(), _Session(device, plan, progress)
    validation = session.validation
    try:
        session.run()
    except Error as error:
        if validation.from_files:
            raise  # A broken file is a usage error.
        code = Exit.LINK if isinstance(error, LinkError) else Exit.INCOMPLETE
        validation.stop = Stop(str(error), code, session.case)
    except KeyboardInterrupt:
        validation.stop = Stop("interrupted", Exit.INCOMPLETE)
    session.diagnose()
    validation.retries, validation.seconds = device.retries, time.monotonic() - start
    return validation


class _Session:
    def __init__(self, device: Device, plan: Plan, progress: Progress) -> None:
        identity, is_recorded = device.identity, isinstance(device, Recorded)
        if not is_recorded:
            plan.check()
        self._device, self._progress = device, progress
        self._plan, self._judge = plan.suited_to(identity), Judge(identity.lazy, identity.hedged)
        chosen = () if is_recorded else kat.select(plan.names)
        self._tallies = {o.name: Tally(o, supports(device, o)) for o in chosen}
        self.validation = Validation(identity, self._plan, from_files=is_recorded)
        self._enduring: list[Tally] = []
        self.case: Case | None = None  # The case that the device is working on.

    def run(self) -> None:
        device, validation = self._device, self.validation
        for batch in device.batches() if isinstance(device, Recorded) else self._planned():
            operation = batch.operation
            tally = self._tallies.setdefault(operation.name, Tally(operation, offered=True))
            start = time.monotonic()
            self._run_batch(batch, tally)
            self._pace(tally, (time.monotonic() - start) / max(tally.judged, 1))
        if not validation.from_files and self._plan.tc_id is None:
            self._revisit()
        self.case = None
        if (is_ours := self._judge.nonces.repeated_the_model) is not None:
            seen = "It is declared as hedged, but it gave one signature twice for one input"
            if is_ours:
                validation.remarks.append(f"{seen}: that of a signer that does not hedge.")
            else:
                validation.doubts.append(f"{seen}, so nothing shows that its nonces are secret.")
        if isinstance(device, Concluding):
            conclusion = device.conclude()
            validation.doubts += conclusion.doubts
            validation.remarks += conclusion.remarks
            validation.untaken += conclusion.untaken if self._plan.tc_id is None else ()

    def diagnose(self) -> None:
        """Gather the failures into findings. A device that is still there is asked for evidence."""
        device, plan, validation = self._device, self._plan, self.validation
        validation.identity, validation.tallies = device.identity, list(self._tallies.values())
        if validation.from_files:
            validation.tallies.sort(key=lambda t: (t.operation.layer, t.operation.opcode))
        elif not validation.stop:
            # The failures stand whatever happens now, since this only looks for their causes.
            with suppress(Error, KeyboardInterrupt):
                inquiry = Inquiry(device, is_decisive=bool(plan.accepted))
                found = find(validation.tallies, plan.accepted, inquiry)
                if inquiry.ran_out_of_time:
                    remark = "The search for evidence ran out of time, so findings may overlap."
                    validation.remarks.append(remark)
                validation.findings = found
                validation.findings = [with_replay(device, plan, finding) for finding in found]
        if not validation.findings:
            validation.findings = find(validation.tallies, plan.accepted)

    def _pace(self, tally: Tally, seconds: float) -> None:
        """Suit the rest of the run to the time that each case of this operation has taken."""
        identity, plan = self._device.identity, self._plan
        if tally.samples and identity.clock_hz:  # A simulated board's own time is what counts.
            seconds = median(sample.cycles for sample in tally.samples) / identity.clock_hz
        if identity.is_slow and seconds > _SLOW_SECONDS and not (plan.full or tally.failed):
            self._plan = self.validation.plan = replace(plan, hurried=True)
        is_quick = seconds < _QUICK_SECONDS and tally.operation.layer is Layer.PROTOCOL
        if not identity.is_slow or (is_quick and not plan.hurried):
            self._enduring.append(tally)

    def _planned(self) -> Iterator[Batch]:
        for tally in self._tallies.values():
            operation = tally.operation
            if tally.offered:
                yield Batch(operation, self._plan.size(operation), self._in_order(operation))
            else:
                tally.note = "not on this device"
                tally.cases = 0 if self._plan.names is None else self._plan.size(operation)

    def _in_order(self, operation: Operation) -> Iterator[Case]:
        """Blank inputs come first, since a cache that was never filled takes them for its own."""
        cases = self._plan.cases(operation)
        blank = self._blank(operation) if self._plan.tc_id is None else None
        if blank is None or Flag.SLOW in blank.flags:
            return iter(cases)
        return chain([blank], (case for case in cases if case.tc_id != blank.tc_id))

    def _blank(self, operation: Operation) -> Case | None:
        if not (operation.random and operation.free_inputs):
            return None
        return self._plan.suite(operation).case_with(rules.blank(operation))

    def _run_batch(self, batch: Batch, tally: Tally) -> None:
        tally.cases, tally.note, taken = tally.cases + batch.size, "stopped early", 0
        reasons: dict[str, None] = {}
        silences: dict[object, list[float]] = defaultdict(list)
        for case in batch.cases:
            taken += 1
            tally.expect(case)
            waits = silences[case.expected.result, frozenset(case.flags) - {Flag.SLOW}]
            if len(waits) >= _SILENCES and sum(waits) > _SILENT_SECONDS:
                tally.doubt = tally.doubt or "cases were given up after others like them crashed"
            elif reason := self._reason_to_skip(case):
                reasons[reason] = None
            else:
                self._progress(tally)
                start, reply = time.monotonic(), self._check(case, tally)
                is_silent = reply.crashed or reply.undecided
                waits[:] = [*waits, time.monotonic() - start] if is_silent else []
                # A device that has had nothing judged may be too slow for any case at all.
                waited = [wait for waits in silences.values() for wait in waits if not tally.judged]
                if len(waited) >= _SILENCES and sum(waited) > _SILENT_SECONDS:
                    taken = batch.size
                    break
        if taken < batch.size:
            tally.doubt = "cases are unanswered"
        tally.note = "; ".join(reasons)

    def _reason_to_skip(self, case: Case) -> str:
        if self._plan.skips(case):
            return "left out by --skip"
        is_taken = self.validation.from_files or can_answer(self._device, case)
        return "" if is_taken else f"messages over {self._device.identity.max_message} bytes"

    def _check(self, case: Case, tally: Tally, is_repeat: bool = False) -> Reply:
        """A repeat is counted only if it fails, since its case has been counted already."""
        self.case, remarks = case, self.validation.remarks
        reply = ask(self._device, case)
        remarks += [remark for remark in reply.remarks if remark not in remarks]
        if reply.undecided:
            tally.doubt = tally.doubt or f"case {case.tc_id}: {reply.undecided}"
            return reply
        case = replace(case, placement=reply.placement)
        if not (failure := self._judge(case, reply)) and is_repeat:
            return reply
        tally.cases += is_repeat
        try:
            failure = failure and examined(self._device, failure)
        finally:  # The failure stands whatever happens while its cause is sought.
            tally.add(case, reply, failure)
        return reply

    def _revisit(self) -> None:
        """Ask again what each operation got right, now that all the others have run.

        The everyday inputs of all operations have one secret and one message in common. They are
        asked from the top layer down and then up again, so each operation follows two others.
        """
        tallies = [t for t in self._tallies.values() if t.passed and t.operation.random]
        everyday, refused = [], []
        for tally in tallies:
            operation = tally.operation
            inputs = rules.original(operation).inputs
            everyday.append((tally, self._plan.suite(operation).case_with(inputs)))
            if (blank := self._blank(operation)) and blank.expected.result is Result.INVALID:
                refused.append((tally, blank))
        long_run = [
            (tally, case)
            for tally, case in everyday
            if tally in self._enduring and not tally.failed
            for _ in range(_ENDURANCE - tally.judged)
        ]
        upwards = everyday if len(tallies) > 1 else []
        stopped = set()
        for tally, case in *everyday[::-1], *refused, *upwards, *long_run:
            if case and tally.has_passed(case.inputs) and tally not in stopped:
                failed = tally.failed
                if self._check(case, tally, is_repeat=True).undecided or tally.failed > failed:
                    stopped.add(tally)
