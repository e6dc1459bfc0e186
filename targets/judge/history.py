"""Finding which earlier calls a failure needs, so that its replay makes them."""

from dataclasses import replace

from ..device import Device, ProblemKind, Restartable, ask, can_answer
from ..diagnosis.findings import Finding
from .grading import Judge
from .plan import Plan

_MOST_REPLAYED = 2048  # A failure that needs more earlier cases is replayed by the whole run.


def with_replay(device: Device, plan: Plan, finding: Finding) -> Finding:
    """Where the device can be restarted, the replay is tried, and is made longer until it fails."""
    case, reply = finding.example.case, finding.example.reply
    is_hang = reply.waited is not None or reply.has(ProblemKind.CYCLE_LIMIT)
    if not isinstance(device, Restartable) or is_hang:
        is_in_sequence = case.follows and finding.example.outputs
        is_unknown = finding.needs_earlier_calls and not is_in_sequence
        return replace(finding, replayed=None) if is_unknown else finding
    earlier = 0
    while earlier <= _MOST_REPLAYED:
        numbers = range(max(case.tc_id - earlier, 1), case.tc_id + 1)
        device.restart()
        if _fails_again(device, plan, finding, numbers):
            return replace(finding, replayed=numbers, needs_earlier_calls=earlier > 0)
        if numbers.start == 1:
            break
        earlier = 2 * earlier or 1
    return replace(finding, replayed=None, needs_earlier_calls=True)


def _fails_again(device: Device, plan: Plan, finding: Finding, numbers: range) -> bool:
    judge, failure = Judge(device.identity.lazy, device.identity.hedged), None
    for case in map(plan.suite(finding.example.case.operation).case, numbers):
        if can_answer(device, case) and not plan.skips(case):
            reply = ask(device, case)
            failure = None if reply.undecided else judge(case, reply)
    return failure is not None and failure.kind is finding.example.kind
