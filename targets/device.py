"""A device is anything that answers operations: over a UART, a debug probe, or in an emulator."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, runtime_checkable

from pymukummer.kat import Case, Placement, iterated
from pymukummer.operations import Operation
from pymukummer.operations.draw import Draw

ORDINARY = Placement()  # separate, aligned buffers

# A silence is a hang only if it is this many times as long as a typical input takes.
_HANG_FACTOR = 20
# Each this many bytes of a message may add that time again.
_BYTES_PER_TYPICAL_TIME = 256


@dataclass(frozen=True)
class Identity:
    name: str  # The device gives its own name, so escape it wherever it is shown.
    link: str  # This says how the device was reached.
    operations: frozenset[str]
    max_message: int
    simulator: str | None = None  # None if we know of none, which does not prove hardware
    clock_hz: int = 0  # 0 if unknown
    lazy: bool = False  # Its inner field values may be q or more.
    cpu: str | None = None  # This names its record in `cpus`, if we know its CPU.
    # The unit of its times is "instructions" on a CPU whose cycles are not modelled.
    unit: str = "cycles"
    hedged: bool = False  # Its signatures have random nonces, so they differ from the model's.
    # How a user can let it take longer messages, such as "raise max_message in the map".
    longer_messages: str = ""
    is_slow: bool = True  # This is False for software that runs on this computer at full speed.

    @property
    def basis(self) -> Literal["measured", "modelled"]:
        """Whether its times are measured or modelled. Only some simulators keep exact timings."""
        exact = None, "simavr", "Verilator", "Icarus Verilog"
        return "measured" if self.simulator in exact or self.unit != "cycles" else "modelled"


class ProblemKind(Enum):
    """What a device can be seen to do wrong, apart from giving a wrong answer."""

    CRASH = auto()  # It never returned.
    CYCLE_LIMIT = auto()  # It was still running when the emulator's limit of cycles was reached.
    UNDEFINED = auto()  # Its result held an X or a Z.
    UNINITIALISED = auto()  # Its answer depends on memory or registers that it never set.
    STRAY_WRITE = auto()
    STRAY_READ = auto()
    WRITES_INPUT = auto()
    CLOBBER = auto()  # It did not preserve a register that belongs to its caller.
    WEAK_NONCE = auto()  # The judge finds this one itself, in the signatures of a hedged signer.
    BROKEN_RULE = auto()  # It broke some other rule of its interface.


@dataclass(frozen=True)
class Problem:
    kind: ProblemKind
    text: str  # This is for people to read. Code decides on the kind alone.

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Reply:
    outputs: tuple[bytes, ...] | None  # None for a refusal, or after a crash
    problems: tuple[Problem, ...] = ()  # Any one of these fails the case.
    cycles: int | None = None
    stack: int | None = None
    # The device may have arranged only a part of the placement that was asked for.
    placement: Placement = ORDINARY
    promised: bool = True  # False if that placement was tried, though nobody claimed it works
    # For a crash that was only a silence: its seconds. `ask` decides whether that was a hang.
    waited: float | None = None
    # Why there is no answer to grade, through no proven fault. The check is then incomplete.
    undecided: str | None = None
    remarks: tuple[str, ...] = ()  # Remarks tell the user about the link, and never fail a case.
    declined: bool = False  # The user declared such inputs out of range, so it was not asked.
    source: tuple[Path, int] | None = None  # The file and the line of an answer that was recorded.

    @classmethod
    def crash(cls, text: str, waited: float | None = None) -> "Reply":
        """The reply of a device that never returned. The text says what was seen."""
        return cls(None, (Problem(ProblemKind.CRASH, text),), waited=waited)

    def has(self, *kinds: ProblemKind) -> bool:
        return any(problem.kind in kinds for problem in self.problems)

    @property
    def crashed(self) -> bool:
        return self.has(ProblemKind.CRASH, ProblemKind.CYCLE_LIMIT)


class Device(Protocol):
    @property
    def identity(self) -> Identity: ...

    @property
    def retries(self) -> int:
        """How many requests the link has had to repeat."""

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ...
    ) -> Reply:
        """Compute once, or raise LinkError. The device may ignore the placement."""


@runtime_checkable
class Restartable(Protocol):
    """A device that can forget its calls, so that the judge can tell which ones a failure needs."""

    def restart(self) -> None:
        """Return to the state in which the device was opened, as a replay would find it."""


class Batch(NamedTuple):
    """Some cases of one operation, in the order in which they are asked."""

    operation: Operation
    size: int  # If `cases` gives fewer than this, the rest were left unanswered.
    cases: Iterable[Case]


@runtime_checkable
class Recorded(Protocol):
    """A device that chose its own cases, and has answered already. It can be asked nothing else."""

    def batches(self) -> Iterable[Batch]:
        """`run` gives the recorded answer to the case that was taken from these last."""


class InnerCall(NamedTuple):
    inputs: tuple[bytes, ...]
    outputs: tuple[bytes, ...] | None  # None for a refusal


@runtime_checkable
class Transparent(Protocol):
    """A device that shows its inner calls. They are evidence that one failure causes another."""

    def inner_calls(
        self, operation: Operation, inputs: tuple[bytes, ...], callee: Operation
    ) -> Iterable[InnerCall]:
        """What the callee's function got and gave, each time that this operation called it."""


@dataclass(frozen=True)
class Branch:
    """A way out of a conditional branch that no case took."""

    function: str
    place: str  # The source file and line, or else the address.
    direction: str  # Such as "never taken" or "always taken".


@dataclass(frozen=True)
class Conclusion:
    """What a device has to say about the run as a whole. Each text is a whole sentence."""

    doubts: tuple[str, ...] = ()  # Any one of these makes the validation incomplete.
    remarks: tuple[str, ...] = ()
    untaken: tuple[Branch, ...] = ()


@runtime_checkable
class Concluding(Protocol):
    def conclude(self) -> Conclusion:
        """The judge calls this once, after the last case and before the device is closed."""


def supports(device: Device, operation: Operation) -> bool:
    served = iterated.ROUND if operation is iterated.ITERATED else operation
    return served.name in device.identity.operations


def _message_size(case: Case) -> int:
    return sum(map(len, case.inputs)) - case.operation.input_size


def can_answer(device: Device, case: Case) -> bool:
    return supports(device, case.operation) and _message_size(case) <= device.identity.max_message


def typical_inputs(operation: Operation, max_message: int) -> tuple[bytes, ...]:
    """An everyday input, for learning whether a device answers at all, and how soon."""
    inputs = operation.typical_inputs(Draw("typical", operation.name))
    return tuple(
        value if part.size else value[:max_message]
        for part, value in zip(operation.inputs, inputs, strict=True)
    )


def ask(device: Device, case: Case) -> Reply:
    """The device's reply to one case. A device that may be only slow is not said to hang."""
    is_iterated = case.operation is iterated.ITERATED and not isinstance(device, Recorded)
    operation = iterated.ROUND if is_iterated else case.operation
    if is_iterated:
        reply = _iterate(device, *case.inputs)
    else:
        reply = device.run(operation, case.inputs, case.placement)
    if reply.waited is None:
        return reply
    inputs, start = typical_inputs(operation, device.identity.max_message), time.perf_counter()
    typical = device.run(operation, inputs)
    seconds = (time.perf_counter() - start) * (1 + _message_size(case) / _BYTES_PER_TYPICAL_TIME)
    if not (typical.crashed or typical.undecided) and reply.waited > _HANG_FACTOR * seconds:
        evidence = "it answers a typical input many times sooner, so it is not just slow"
        return replace(reply, problems=(*reply.problems, Problem(ProblemKind.CRASH, evidence)))
    doubt = f"no answer within {reply.waited:.0f} s: it hangs, or it needs a longer --timeout"
    return Reply(None, placement=reply.placement, undecided=doubt, remarks=reply.remarks)


def _iterate(device: Device, scalar: bytes, point: bytes, rounds: bytes) -> Reply:
    for _ in iterated.each_round(rounds):
        reply = device.run(iterated.ROUND, (scalar, point))
        if reply.outputs is None or reply.problems:
            break
        scalar, point = iterated.next_inputs(*reply.outputs)
    return replace(reply, cycles=None)
