"""Making a validator exercise both slots of the core, which it sees as one device."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace

from pymukummer.encoding import ELEMENT_SIZE, integer, le
from pymukummer.errors import LinkError
from pymukummer.kat import Placement
from pymukummer.operations import OPERATIONS, Operation

from ...device import ORDINARY, Device, Identity, Problem, ProblemKind, Reply
from ...devices.harness.commands import Status, Transport
from ..interface import FIGURES_SIZE, SECOND_SLOT, SECOND_SLOT_CHECKED
from ..microcode.isa import WIDTH

# From an operation, each slot's inputs and `check` to both slots' outputs, or None if they are
# withheld.
Pair = Callable[[Operation, bytes, bytes, bool], bytes | None]

# Its output is its input, so a sweep of the input tries each bit of the core's comparison.
_IDENTITY = OPERATIONS["field_reduce"]


class BothSlots:
    """A `Device` that runs each case three times, of which the validator judges the first.

    That is in both slots, checked. Then it runs beside a different input, and both answers must be
    right. Last it runs checked beside a slightly different input, and must be withheld.
    """

    def __init__(self, device: Device, pair: Pair) -> None:
        self._device, self._pair = device, pair

    @property
    def identity(self) -> Identity:
        return self._device.identity

    @property
    def retries(self) -> int:
        return self._device.retries

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ORDINARY
    ) -> Reply:
        reply = self._device.run(operation, inputs, placement)
        if reply.crashed:
            return reply
        # What runs beside the case comes from the case alone, so that a replay repeats it.
        noise = hashlib.shake_128(b"".join(inputs)).digest(2 + operation.input_size)
        problems = list(self._beside_another(operation, inputs, noise[0], noise[2:]))
        if reply.outputs is None:
            problems.append("the core withheld its result: its slots disagree on one input")
        problems += self._beside_a_near_miss(operation, inputs, noise[1])
        broken = (Problem(ProblemKind.BROKEN_RULE, text) for text in problems)
        return replace(reply, problems=(*reply.problems, *broken))

    def _beside_another(
        self, operation: Operation, inputs: tuple[bytes, ...], coin: int, noise: bytes
    ) -> Iterator[str]:
        both = [inputs, _canonical_inputs(operation, noise)][:: 1 if coin & 1 else -1]
        outputs = self._pair(operation, b"".join(both[0]), b"".join(both[1]), False)
        if outputs is None:
            yield "the core withheld its results for two different inputs"
            return
        for slot, given in enumerate(both):
            actual = outputs[slot * operation.output_size :][: operation.output_size]
            if actual != b"".join(operation.expect(*given).outputs):
                yield (
                    f"beside a different input, slot {slot} wrongly answered"
                    f" {b''.join(given).hex()} with {actual.hex()}"
                )

    def _beside_a_near_miss(
        self, operation: Operation, inputs: tuple[bytes, ...], choice: int
    ) -> Iterator[str]:
        """The slots' inputs differ in one bit. For the identity at 0, every bit takes a turn."""
        first, *others = inputs
        is_sweep = operation is _IDENTITY and not any(first)
        for bit in range(WIDTH) if is_sweep else [choice % WIDTH]:
            near = le(integer(first) ^ 1 << bit, len(first)), *others
            differs = operation.expect(*near).outputs != operation.expect(*inputs).outputs
            if differs and self._pair(operation, b"".join(inputs), b"".join(near), True):
                yield f"the fault check let a result out, though the slots differed in bit {bit}"
                return


def _canonical_inputs(operation: Operation, noise: bytes) -> tuple[bytes, ...]:
    inputs = []
    for part in operation.inputs:
        value, noise = bytearray(noise[: part.size]), noise[part.size :]
        if part.holds_elements:
            for top in range(ELEMENT_SIZE - 1, len(value), ELEMENT_SIZE):
                value[top] &= 0x7F
        inputs.append(bytes(value))
    return tuple(inputs)


def pair_over(transport: Transport, timeout: float) -> Pair:
    def pair(operation: Operation, first: bytes, second: bytes, check: bool) -> bytes | None:
        command = SECOND_SLOT_CHECKED if check else SECOND_SLOT
        staged = transport.exchange(command, 0, second, timeout)
        if staged != bytes([Status.DONE]):
            raise LinkError(
                f"the device has no command {command:02x}, so it is not the core that"
                " `pymukummer build fpga` exports. Load that one"
            )
        answer = transport.exchange(operation.opcode, 0, first, timeout)
        status, outputs = answer[0], answer[1 + FIGURES_SIZE :]
        if status == Status.REFUSED:
            return None
        if status != Status.DONE or len(outputs) != 2 * operation.output_size:
            raise LinkError(
                f"the device breaks the protocol: it answered a pair with {answer.hex()}"
            )
        return outputs

    return pair
