"""The one judge of replies, wherever they come from."""

from dataclasses import replace

from pymukummer import kat
from pymukummer.encoding import elements, integers
from pymukummer.kat import Case, FailureKind, Flag
from pymukummer.operations import Role
from pymukummer.params import Q

from ..device import ORDINARY, Device, ProblemKind, Reply, ask
from ..diagnosis.failure import Failure
from .nonces import Nonces


class Judge:
    """It has a memory, because a hedged signer's nonces are judged against one another."""

    def __init__(self, lazy: bool, hedged: bool = False) -> None:
        self._lazy, self._hedged, self.nonces = lazy, hedged, Nonces()

    def __call__(self, case: Case, reply: Reply) -> Failure | None:
        """What is wrong with this reply, if anything."""
        if reply.declined:
            return None
        if reply.crashed:
            return Failure(case, reply, FailureKind.CRASHES)
        if reply.has(ProblemKind.UNDEFINED):
            return Failure(case, reply, FailureKind.UNDEFINED)
        if kind := kat.grade(case, reply.outputs, self._lazy, self._hedged):
            return Failure(case, reply, kind)
        if self._hedged and case.operation.role is Role.SIGN and reply.outputs:
            problems = self.nonces.problems(case, *reply.outputs)
            reply = replace(reply, problems=(*reply.problems, *problems))
        return Failure(case, reply, FailureKind.MISBEHAVES) if reply.problems else None


def examined(device: Device, failure: Failure) -> Failure:
    """The failure, with what we learn by asking again without the oddities of its case."""
    case = failure.case
    plain = replace(case, placement=ORDINARY)
    if failure.kind is FailureKind.MISBEHAVES:
        return failure
    # A device with a memory may be right the second time whatever its buffers are, so the
    # placement is to blame only if the failure then comes back with it.
    is_placed = case.placement != ORDINARY
    if is_placed and _is_right(device, plain) and not _is_right(device, case):
        return replace(failure, blamed=case.placement)
    if Flag.UNREDUCED in case.flags and case.operation.takes_any_bytes:
        inputs = tuple(
            elements(*(x if x < Q else x % 2**126 for x in integers(value)))
            if part.holds_elements
            else value
            for part, value in zip(case.operation.inputs, case.inputs, strict=True)
        )
        nearby = replace(plain, inputs=inputs, expected=case.operation.expect(*inputs))
        reply = ask(device, nearby)
        is_wrong = not (reply.undecided or _is_answer(device, nearby, reply))
        return replace(failure, fails_below_q=is_wrong)
    return failure


def _is_right(device: Device, case: Case) -> bool:
    return _is_answer(device, case, ask(device, case))


def _is_answer(device: Device, case: Case, reply: Reply) -> bool:
    """Whether the reply holds the right answer, whatever rule the device broke on the way."""
    failure = Judge(device.identity.lazy, device.identity.hedged)(case, reply)
    return not (reply.undecided or (failure and failure.kind is not FailureKind.MISBEHAVES))
