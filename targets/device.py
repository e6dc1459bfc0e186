"""A device is anything that answers operations: over a UART, a debug probe, or in an emulator."""

from dataclasses import dataclass, replace
from typing import Literal, Protocol

from pymukummer.kat import Case, Placement, iterated
from pymukummer.operations import Operation

ORDINARY = Placement()  # separate, aligned buffers


@dataclass(frozen=True)
class Identity:
    name: str  # the device's own words: escape it wherever it is shown
    link: str  # how it was reached
    operations: frozenset[str]
    max_message: int
    simulator: str | None = None  # None if we know of none, which does not prove hardware
    clock_hz: int = 0  # 0 if unknown
    lazy: bool = False  # its inner field values may be q or more
    cpu: str | None = None  # "avr" or "m0", if we know

    @property
    def basis(self) -> Literal["measured", "modelled"]:
        """Of its cycles. Of the simulators, only these two keep the hardware's exact timings."""
        return "measured" if self.simulator in (None, "simavr", "Verilator") else "modelled"


@dataclass(frozen=True)
class Reply:
    outputs: tuple[bytes, ...] | None  # None for a refusal, or after a crash
    crashed: bool = False  # it never returned; `problems` says why
    problems: tuple[str, ...] = ()  # what else it did wrong; any one fails the case
    cycles: int | None = None
    stack: int | None = None
    placement: Placement = ORDINARY  # as much of the one asked for as was arranged


class Device(Protocol):
    @property
    def identity(self) -> Identity: ...

    @property
    def retries(self) -> int:
        """How many requests the link has had to repeat."""

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ...
    ) -> Reply:
        """Compute once, or raise LinkError. It need not be able to arrange the placement."""


def supports(device: Device, operation: Operation) -> bool:
    served = iterated.ROUND if operation is iterated.ITERATED else operation
    return served.name in device.identity.operations


def can_answer(device: Device, case: Case) -> bool:
    message_size = sum(map(len, case.inputs)) - case.operation.input_size
    return supports(device, case.operation) and message_size <= device.identity.max_message


def ask(device: Device, case: Case) -> Reply:
    if case.operation is not iterated.ITERATED:
        return device.run(case.operation, case.inputs, case.placement)
    scalar, point, rounds = case.inputs
    for _ in iterated.each_round(rounds):
        reply = device.run(iterated.ROUND, (scalar, point))
        if reply.outputs is None or reply.problems:
            break
        scalar, point = iterated.next_inputs(*reply.outputs)
    return replace(reply, cycles=None)
