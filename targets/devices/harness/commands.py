"""The commands of the device protocol, whatever link carries them.

See docs/reference/protocol.md.
"""

import math
import struct
import time
from contextlib import suppress
from dataclasses import replace
from enum import IntEnum, IntFlag
from typing import Protocol

from pymukummer.errors import LinkError
from pymukummer.kat import Placement
from pymukummer.operations import OPERATIONS, Operation

from ...device import ORDINARY, Identity, Problem, ProblemKind, Reply
from ...toolchain.boards import BOARDS

VERSION = 1
MAX_BODY = 128
KNOWN_STACK_BYTES = 256
DEFAULT_TIMEOUT = 30.0

_IDENTITY = struct.Struct("<BBHI16s")
_FIGURES = struct.Struct("<IH")
# Our own firmware gives its board's title as its name.
_CPUS = {board.title: board.target for board in BOARDS.values()}
_START_SECONDS = 8.0  # a board may reboot when it is opened
_PING_SECONDS = 0.25  # a device that is idle answers sooner than this
_GRACE_SECONDS = 5.0  # how long after the timeout a late answer still shows a slow device
_WATCHDOG_SLACK_SECONDS = 10.0  # a watchdog may count in coarse ticks, on a poor clock


class Code(IntEnum):
    HELLO = 0x01
    APPEND = 0x02
    NOTHING = 0x03
    KNOWN_STACK = 0x04
    WATCHDOG = 0x05


class Status(IntEnum):
    DONE = 0x00
    REFUSED = 0x10
    UNKNOWN = 0x11
    WRONG_LENGTH = 0x12
    RESTARTED = 0x13


class _Option(IntFlag):
    ALIASED = 0x10
    MISALIGNED = 0x20
    MEASURE_STACK = 0x40


class _Trait(IntFlag):
    LAZY = 1
    SIMULATED = 2
    ALIASED = 4
    MISALIGNED = 8
    LONG_MESSAGES = 16  # bit 16 of the longest message's length
    HEDGED = 32


class StoppedError(LinkError):
    """The device went silent, vanished or restarted. Either it or the link may be to blame."""


class HaltedError(StoppedError):
    """The device is known not to be computing any more, so waiting would not help."""


class _RestartedError(StoppedError):
    pass


class Transport(Protocol):
    """Carries commands to a device, each of which it runs at most once."""

    @property
    def description(self) -> str: ...

    @property
    def retries(self) -> int: ...

    @property
    def remarks(self) -> tuple[str, ...]:
        """The oddities of the link that it has worked around, in sentences for the user."""

    def exchange(self, code: int, options: int, body: bytes, seconds: float) -> bytes:
        """The status and the answer's body, or a LinkError: StoppedError if nothing came."""

    def reset(self) -> None:
        """Do whatever the link can to restart a device that has stopped."""


class HarnessDevice:
    """A `Device` that speaks the protocol over any transport.

    The cost of measuring is subtracted from each reply's cycles. Each reply's stack use is off by
    the same few bytes, which `known_stack` reveals.
    """

    def __init__(
        self,
        transport: Transport,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        simulator: str | None = None,
        stack: bool = True,
    ) -> None:
        self._transport, self._timeout = transport, timeout
        self._measuring = _Option.MEASURE_STACK if stack else 0
        self._hello = self._greet(_START_SECONDS)
        _, traits, max_message, clock_hz, bitmap = _IDENTITY.unpack_from(self._hello)
        self._traits = _Trait(traits)
        bits = int.from_bytes(bitmap, "little")
        self._codes = {code for code in range(128) if bits >> code & 1}
        if simulator is None and _Trait.SIMULATED in self._traits:
            simulator = "a simulator, by its own account"
        name = self._hello[_IDENTITY.size :].decode("ascii", "backslashreplace")
        self.identity = Identity(
            name=name,
            link=transport.description,
            operations=frozenset(o.name for o in OPERATIONS.values() if o.opcode in self._codes),
            max_message=max_message + (2**16 if _Trait.LONG_MESSAGES in self._traits else 0),
            simulator=simulator,
            clock_hz=clock_hz,
            lazy=_Trait.LAZY in self._traits,
            cpu=_CPUS.get(name),
            longer_messages="" if name in _CPUS else "raise HARNESS_MAX_MESSAGE, if there is RAM",
            hedged=_Trait.HEDGED in self._traits,
        )
        self._arm_watchdog()
        self.overhead_cycles = self._measure(Code.NOTHING)[0]

    @property
    def retries(self) -> int:
        return self._transport.retries

    def known_stack(self) -> int | None:
        """The stack use reported for a function with KNOWN_STACK_BYTES of local variables."""
        return self._measure(Code.KNOWN_STACK)[1] or None

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ORDINARY
    ) -> Reply:
        operation.check_sizes(inputs)
        can_alias = _Trait.ALIASED in self._traits and operation.outputs
        placement = Placement(
            placement.alias if can_alias else None,
            placement.misaligned and _Trait.MISALIGNED in self._traits,
        )
        options: int = self._measuring
        if placement.misaligned:
            options |= _Option.MISALIGNED
        if placement.alias is not None:
            options |= _Option.ALIASED | sum(map(len, inputs[: placement.alias])) // 16
        reply = self._attempt(operation, b"".join(inputs), options)
        return replace(reply, placement=placement, remarks=self._transport.remarks)

    def _attempt(self, operation: Operation, inputs: bytes, options: int) -> Reply:
        # A stop is blamed on the device only if the same input repeats it over a working link.
        first = self._outcome(operation, inputs, options)
        if not first.crashed:
            return first
        second = self._outcome(operation, inputs, options)
        if not second.crashed:
            raise LinkError(
                f"{first.problems[0]}, but not on the same input again."
                " Check its power, watchdog and cable"
            )
        both = "both times that it got this input; the link worked before and after"
        return replace(
            second, problems=(Problem(ProblemKind.CRASH, f"{second.problems[0]}, {both}"),)
        )

    def _outcome(self, operation: Operation, inputs: bytes, options: int) -> Reply:
        """One try, after which the device is ready for the next however this one ended."""
        try:
            return self._compute(operation, inputs, options)
        except (HaltedError, _RestartedError) as stop:
            self._revive(stop, reset=isinstance(stop, HaltedError))
            return Reply.crash(str(stop))
        except StoppedError as stop:
            return self._after_silence(stop)

    def _after_silence(self, stop: StoppedError) -> Reply:
        """Wait a little longer, since a reset would hide that the device was only slow."""
        slack = _WATCHDOG_SLACK_SECONDS if Code.WATCHDOG in self._codes else 0
        start, status = time.monotonic(), None
        with suppress(LinkError):
            status = self._transport.exchange(Code.NOTHING, 0, b"", _GRACE_SECONDS + slack)[0]
        late = time.monotonic() - start
        if status in (None, Status.RESTARTED):
            self._revive(stop, reset=status is None)
            waited = self._timeout + min(late, _GRACE_SECONDS)
            return Reply.crash(str(stop), waited)
        if late < _PING_SECONDS:
            raise LinkError(
                f"{stop}, yet it answers other requests: the link loses this one or its reply,"
                " or the device needs a longer --timeout"
            )
        return Reply(None, undecided=f"it took about {self._timeout + late:.1f} s: raise --timeout")

    def _compute(self, operation: Operation, inputs: bytes, options: int) -> Reply:
        *appends, last = [inputs[i : i + MAX_BODY] for i in range(0, len(inputs) or 1, MAX_BODY)]
        for chunk in appends:
            self._command(Code.APPEND, 0, chunk, {Status.DONE: 0})
        sizes = {Status.DONE: _FIGURES.size + operation.output_size, Status.REFUSED: _FIGURES.size}
        status, body = self._command(operation.opcode, options, last, sizes)
        cycles, stack = _FIGURES.unpack_from(body)
        cycles = max(cycles - self.overhead_cycles, 0) if cycles else None
        reply = Reply(None, cycles=cycles, stack=stack or None)
        if status == Status.REFUSED:
            return reply
        return replace(reply, outputs=operation.split_outputs(body[_FIGURES.size :]))

    def _measure(self, code: Code) -> tuple[int, int]:
        if code not in self._codes:
            return 0, 0
        _, body = self._command(code, self._measuring, b"", {Status.DONE: _FIGURES.size})
        cycles, stack = _FIGURES.unpack(body)
        return cycles, stack

    def _command(
        self, code: int, options: int, body: bytes, sizes: dict[Status, int]
    ) -> tuple[Status, bytes]:
        """The answer, which must have one of these statuses and the body's size to match."""
        answer = self._transport.exchange(code, options, body, self._timeout)
        for status, size in sizes.items():
            if answer[0] == status and len(answer) == 1 + size:
                return status, answer[1:]
        if answer[0] == Status.RESTARTED:
            raise _RestartedError("the device restarted")
        raise LinkError(
            f"the device breaks the protocol: it answered command {code:02x} with status"
            f" {answer[0]:02x} and {len(answer) - 1} bytes"
        )

    def _greet(self, seconds: float) -> bytes:
        answer = self._transport.exchange(Code.HELLO, 0, b"", seconds)
        if answer[0] == Status.DONE and len(answer) > 1 and answer[1] != VERSION:
            raise LinkError(
                f"the device speaks version {answer[1]} of the protocol, and this program"
                f" version {VERSION}"
            )
        if answer[0] != Status.DONE or len(answer) <= _IDENTITY.size:
            raise LinkError(f"the device breaks the protocol: its hello was {answer.hex()}")
        return answer[1:]

    def _arm_watchdog(self) -> None:
        if Code.WATCHDOG in self._codes:
            seconds = min(math.ceil(self._timeout + _GRACE_SECONDS), 0xFFFF)
            self._command(Code.WATCHDOG, 0, struct.pack("<H", seconds), {Status.DONE: 0})

    def _revive(self, stop: StoppedError, reset: bool) -> None:
        try:
            if reset:
                self._transport.reset()
            hello = self._greet(_START_SECONDS)
        except LinkError:
            raise LinkError(
                f"{stop}, and it could not be reached again. Either the link has died, or it hangs"
                " on this input, or it needs a longer --timeout. Reset it, and replay the case or"
                " leave it out with --skip"
            ) from None
        if hello != self._hello:
            raise LinkError(f"{stop}, and a different device answers now")
        self._arm_watchdog()
