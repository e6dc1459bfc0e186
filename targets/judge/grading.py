"""The one judge of replies, and putting a plan's cases to a device, from the lowest layer up."""

import time
from collections.abc import Callable
from dataclasses import replace

from pymukummer import kat
from pymukummer.encoding import elements, integers
from pymukummer.errors import Error, Exit, LinkError
from pymukummer.kat import Case, Fault, Flag
from pymukummer.operations import Layer
from pymukummer.params import Q

from ..device import ORDINARY, Concluding, Device, ProblemKind, Reply, ask, can_answer, supports
from ..diagnosis.failure import Failure
from ..diagnosis.tally import Tally
from .plan import Plan
from .result import Stop, Validation

# Each hang costs two timeouts, so an operation is given up after this many in a row.
_SILENCE_LIMIT = 3


def judge(case: Case, reply: Reply, lazy: bool) -> Failure | None:
    """What is wrong with one reply, if anything, wherever it came from."""
    if reply.crashed:
        return Failure(case, reply, Fault.CRASHES)
    if reply.has(ProblemKind.UNDEFINED):
        return Failure(case, reply, Fault.UNDEFINED)
    if fault := kat.grade(case, reply.outputs, lazy):
        return Failure(case, reply, fault)
    return Failure(case, reply, Fault.MISBEHAVES) if reply.problems else None


def validate(
    device: Device, plan: Plan, progress: Callable[[Tally], object] = lambda tally: None
) -> Validation:
    """Run the plan. A link failure or Ctrl-C ends it early, and the result says so."""
    plan.check()
    start = time.monotonic()
    has_field = any(o.layer is Layer.FIELD and supports(device, o) for o in kat.select(None))
    plan = replace(plan, no_field=not has_field, longest=device.identity.max_message)
    tallies = [Tally(o, supports(device, o)) for o in kat.select(plan.names)]
    validation, case = Validation(device.identity, plan, tallies), None
    try:
        for tally in tallies:
            tally.cases, tally.note, silences = plan.size(tally.operation), "stopped early", 0
            reasons: dict[str, None] = {} if tally.offered else {"not on this device": None}
            for case in plan.cases(tally.operation) if tally.offered else ():
                tally.expect(case)
                if reason := _reason_to_skip(device, plan, case):
                    reasons[reason] = None
                    continue
                progress(tally)
                reply = _check(device, case, tally)
                validation.remarks += [r for r in reply.remarks if r not in validation.remarks]
                silences = silences + 1 if reply.crashed or reply.undecided else 0
                if silences == _SILENCE_LIMIT:
                    tally.doubt = tally.doubt or f"given up after {silences} crashes in a row"
                    break
            tally.note = "; ".join(reasons)
        if isinstance(device, Concluding):
            conclusion = device.conclude()
            validation.doubts += conclusion.doubts
            validation.remarks += conclusion.remarks
            validation.untaken += conclusion.untaken
    except Error as error:
        code = Exit.LINK if isinstance(error, LinkError) else Exit.INCOMPLETE
        validation.stop = Stop(str(error), code, case)
    except KeyboardInterrupt:
        validation.stop = Stop("interrupted", Exit.INCOMPLETE)
    validation.retries, validation.seconds = device.retries, time.monotonic() - start
    return validation


def _reason_to_skip(device: Device, plan: Plan, case: Case) -> str:
    if (case.operation.name, case.tc_id) in plan.skipped:
        return "left out by --skip"
    return "" if can_answer(device, case) else f"messages over {device.identity.max_message} bytes"


def _check(device: Device, case: Case, tally: Tally) -> Reply:
    reply = ask(device, case)
    if reply.undecided:
        tally.doubt = tally.doubt or f"case {case.tc_id}: {reply.undecided}"
        return reply
    case = replace(case, placement=reply.placement)
    failure = judge(case, reply, device.identity.lazy)
    try:
        # The failure stands whatever comes next: asking again only looks for its cause.
        failure = failure and _examined(device, failure)
    finally:
        tally.add(case, reply, failure)
    return reply


def _examined(device: Device, failure: Failure) -> Failure:
    """With what we learn by asking again, without the oddities of its case."""
    case = failure.case
    plain = replace(case, placement=ORDINARY)
    if failure.fault is Fault.MISBEHAVES:
        return failure
    if case.placement != ORDINARY and _is_answered_rightly(device, plain):
        return replace(failure, blamed=case.placement)
    if Flag.UNREDUCED in case.flags and case.operation.takes_any_bytes:
        inputs = tuple(
            elements(*(x if x < Q else x % 2**126 for x in integers(value)))
            if part.holds_elements
            else value
            for part, value in zip(case.operation.inputs, case.inputs, strict=True)
        )
        nearby = replace(plain, inputs=inputs, expected=case.operation.expect(*inputs))
        return replace(failure, fails_below_q=not _is_answered_rightly(device, nearby))
    return failure


def _is_answered_rightly(device: Device, case: Case) -> bool:
    reply = ask(device, case)
    is_answered = not (reply.crashed or reply.has(ProblemKind.UNDEFINED) or reply.undecided)
    return is_answered and kat.grade(case, reply.outputs, device.identity.lazy) is None
