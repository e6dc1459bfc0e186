"""Evidence that a fault in one operation is the cause of a failure in another."""

import time
from functools import cache, partial

from pymukummer.errors import Error
from pymukummer.kat import Case, FailureKind, grade, iterated, matches
from pymukummer.operations import Operation
from pymukummer.operations.substitution import answer_with

from ..device import Device, InnerCall, Reply, Transparent
from .catalogue import PLACEMENTS
from .failure import Failure
from .groups import Group
from .symptoms import symptoms

# A ladder makes thousands of calls, which a serial link takes a minute to carry. Once this much
# time is spent, no more evidence is sought, and failures stay in findings of their own.
_SECONDS, _DECISIVE_SECONDS = 10, 120


class _NoAnswerError(Error):
    """The search ran out of time, or the device gave no usable answer to one of its steps."""


class Inquiry:
    """It asks a device more questions, once the run is over."""

    def __init__(self, device: Device, is_decisive: bool = False) -> None:
        """It gets more time if the verdict depends on it, as when a finding is accepted."""
        self._device, self.ran_out_of_time = device, False
        self._deadline = time.monotonic() + (_DECISIVE_SECONDS if is_decisive else _SECONDS)
        self._ask = cache(self._answer)

    def shows(self, failure: Failure, suspect: Group) -> bool:
        """Whether the suspect's fault can be seen at work in this failure of its caller."""
        case = failure.case
        operation = iterated.ROUND if case.operation is iterated.ITERATED else case.operation
        inputs = case.inputs[: len(operation.inputs)]
        try:
            self._check_time()
            if isinstance(self._device, Transparent):
                calls = self._device.inner_calls(operation, inputs, suspect.operation)
                if any(self._is_instance(call, suspect) for call in calls):
                    return True
            return self._is_reproduced(failure, operation, inputs, suspect)
        except Error:
            return False

    def _is_reproduced(
        self, failure: Failure, operation: Operation, inputs: tuple[bytes, ...], suspect: Group
    ) -> bool:
        """Whether the model gives the same wrong answer, with the device's callee inside it."""
        calls = []

        def substitute(given: tuple[bytes, ...]) -> tuple[bytes, ...] | None:
            calls.append(InnerCall(given, self._ask(suspect.operation, given)))
            return calls[-1].outputs

        if failure.kind is FailureKind.CRASHES:
            return False
        outputs = answer_with(suspect.operation, substitute, operation, inputs)
        actual = failure.reply.outputs
        if outputs is None or actual is None:
            is_same = outputs is actual
        else:
            is_same = all(map(partial(matches, lazy=True), operation.outputs, outputs, actual))
        return is_same and any(self._is_instance(call, suspect) for call in calls)

    def _is_instance(self, call: InnerCall, suspect: Group) -> bool:
        """Whether this inner call went wrong in the way that the suspect's own cases did."""
        self._check_time()
        operation = suspect.operation
        try:
            case = Case(operation, 0, "", (), call.inputs, operation.expect(*call.inputs))
        except Error:
            return False
        if not (kind := grade(case, call.outputs, self._device.identity.lazy)):
            return False
        if suspect.circumstance in PLACEMENTS:  # The same inputs are right in ordinary buffers.
            return not grade(case, self._ask(operation, call.inputs), lazy=True)
        symptom, circumstance = next(symptoms(Failure(case, Reply(call.outputs), kind)))
        return symptom is suspect.symptom and suspect.circumstance in (None, circumstance)

    def _answer(self, operation: Operation, inputs: tuple[bytes, ...]) -> tuple[bytes, ...] | None:
        self._check_time()
        if operation.takes_message and len(inputs[-1]) > self._device.identity.max_message:
            raise _NoAnswerError
        reply = self._device.run(operation, inputs)
        sizes = [part.size for part in operation.outputs]
        is_misshapen = reply.outputs is not None and list(map(len, reply.outputs)) != sizes
        if reply.crashed or reply.undecided or is_misshapen:
            raise _NoAnswerError
        return reply.outputs

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            self.ran_out_of_time = True
            raise _NoAnswerError
