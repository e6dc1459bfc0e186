"""The host's end of a UART link: it repeats a request until the reply arrives intact."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Protocol, Self

from pymukummer.errors import LinkError

from ... import ports
from . import frames
from .commands import DEFAULT_TIMEOUT, Code, HaltedError, HarnessDevice, StoppedError
from .diagnosis import Symptom, describe, is_text, quoted, symptom

DEFAULT_BAUD = 115_200

# How long the line must be quiet before a request is repeated, in seconds.
_AFTER_DAMAGE = 0.02
_IN_MID_FRAME = 0.5
_AFTER_HELLO = 0.5
_KEPT_BYTES = 4096

# Some USB bridges drop what does not fit their buffer, so a long request can be sent in pieces.
_PIECE = 32
_PIECE_SECONDS = 0.01  # the pause after each piece, beyond its time on the wire
_TRIES_BEFORE_PACING = 4  # Noise alone would not spoil so many tries in a row.


class UnintelligibleError(LinkError):
    """No good reply came, and `symptom` is what did."""

    def __init__(self, message: str, found: Symptom) -> None:
        super().__init__(message)
        self.symptom = found


class Simulated(Protocol):
    @property
    def port(self) -> str: ...

    @property
    def simulator(self) -> str: ...


class Uart:
    """A `Transport`. `start` yields a port's name, and is entered again to reset the device."""

    def __init__(self, start: Callable[[], AbstractContextManager[str]], baud: int) -> None:
        self._start, self._baud = start, baud
        self._resources = ExitStack()
        self._sequence = 0
        self._slowest: dict[int, float] = {}  # each command's longest time, in seconds
        self._unread = b""
        self._received = b""  # during this exchange, for a diagnosis
        self._last_heard = 0.0
        self._has_answered = False  # Until then the device may be starting, so repeats are free.
        self._last_damage = 0.0
        self._remarks: dict[str, str] = {}  # the first remark on each subject
        self.description = ""
        self.retries = 0

    @property
    def remarks(self) -> tuple[str, ...]:
        return tuple(self._remarks.values())

    def __enter__(self) -> Self:
        self.reset()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def reset(self) -> None:
        self.close()
        with ExitStack() as resources:
            name = resources.enter_context(self._start())
            self._port = resources.enter_context(ports.opened(name, self._baud))
            self._resources = resources.pop_all()
        self._unread, self._has_answered = b"", False
        self.description = f"{name} at {self._baud} baud"

    def exchange(self, code: int, options: int, body: bytes, seconds: float) -> bytes:
        self._sequence = (self._sequence + 1) % 256
        request = frames.request(self._sequence, code, options, body)
        try:
            return self._insist(code, request, seconds)
        except OSError:
            raise HaltedError("the port went away, or takes no more bytes") from None

    def _insist(self, code: int, request: bytes, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        self._received = b""
        repeated = False
        while (sent := time.monotonic()) < deadline:
            self.retries += repeated and self._has_answered
            self._send(request, repeated)
            patience = time.monotonic() + self._patience(code, seconds)
            if answer := self._reply(code, request, min(deadline, patience)):
                self._slowest[code] = max(self._slowest.get(code, 0), time.monotonic() - sent)
                self._settle(repeated)
                if repeated:
                    self._pace_if_needed(code, request)
                self._has_answered = True
                return answer
            repeated = True
        # A device may garble some last bytes before it hangs.
        if code != Code.HELLO and self._last_damage < deadline - seconds / 2:
            raise StoppedError(f"the device gave no answer within {seconds:g} s")
        found = symptom(self._received, request)
        raise UnintelligibleError(
            f"no answer on {self.description}: {describe(found, self._received)}", found
        )

    def _send(self, request: bytes, repeated: bool) -> None:
        if repeated or not self._has_answered:
            request = b"\0" + request  # The zero ends any fragment that the device holds.
        step = _PIECE if repeated or "pacing" in self._remarks else len(request)
        for start in range(0, len(request), step):
            if start:
                time.sleep(self._wire_seconds(step) + _PIECE_SECONDS)
            self._port.write(request[start : start + step])

    def _settle(self, repeated: bool) -> None:
        """Let the device finish: one with no receive buffer cannot listen while it sends."""
        limit = time.monotonic() + _IN_MID_FRAME
        while encoded := self._frame(limit):
            self._note_text(encoded)
            if isinstance(frames.find(encoded)[1], frames.Ack):
                break
        # Each repeat gets a reply of its own. One that met the next request would cause another.
        while repeated and self._frame(min(limit, time.monotonic() + self._quiet_seconds)):
            pass

    def _pace_if_needed(self, code: int, request: bytes) -> None:
        """A request got through only in pieces. Find out whether its length was the cause."""
        if len(request) <= 2 * _PIECE or "pacing" in self._remarks or not self._has_answered:
            return
        for _ in range(_TRIES_BEFORE_PACING):
            self._port.write(b"\0" + request)  # the device only repeats its stored reply
            if self._reply(code, request, time.monotonic() + self._patience(Code.HELLO, 0)):
                self._settle(repeated=True)
                return
        self._port.write(b"\0")
        self._settle(repeated=True)
        self._remarks["pacing"] = (
            f"Requests of {len(request)} bytes were lost unless paced, so they were sent"
            f" {_PIECE} bytes at a time. The usual cause is a USB bridge with a small buffer."
        )

    def _wire_seconds(self, size: int) -> float:
        return 10 * size / self._baud

    @property
    def _quiet_seconds(self) -> float:
        """After this long, the device has finished whatever it was sending."""
        return _AFTER_DAMAGE + self._wire_seconds(frames.LONGEST)

    def _patience(self, code: int, seconds: float) -> float:
        """How long a silence means that the request was lost, not that the device is computing."""
        if code == Code.HELLO:
            return _AFTER_HELLO + self._wire_seconds(frames.LONGEST)
        if code not in self._slowest:
            return seconds / 5
        return min(seconds / 15 + 3 * self._slowest[code], seconds / 3)

    def _reply(self, code: int, request: bytes, deadline: float) -> bytes | None:
        """The answer to the current request, or None when it is time to repeat that."""
        while encoded := self._frame(deadline):
            if encoded.endswith(request[:-1]):
                self._remarks["echo"] = "The link echoes what is sent, as an RS-485 adapter does."
                continue
            self._note_text(encoded)
            match frames.find(encoded):
                case _, frames.ReplyFrame(self._sequence, echoed, answer) if echoed == code:
                    return answer
                case before, frames.ReplyFrame() | frames.Ack(0) | None if not before or is_text(
                    before
                ):
                    pass  # only text, a late reply, or the second answer to a repeated request
                case _:
                    self._last_damage = time.monotonic()
                    deadline = min(deadline, self._last_damage + self._quiet_seconds)
        return None

    def _note_text(self, encoded: bytes) -> None:
        before, _ = frames.find(encoded)
        if self._has_answered and is_text(before):  # any board may print as it starts
            self._remarks.setdefault(
                "text", f"The device prints text between its replies, such as {quoted(before)}."
            )

    def _frame(self, deadline: float) -> bytes | None:
        """The bytes up to the next zero. None at the deadline, or if a frame breaks off."""
        started = time.monotonic()
        while True:
            encoded, ended, rest = self._unread.lstrip(b"\0").partition(b"\0")
            if ended:
                self._unread = rest
                return encoded
            now = time.monotonic()
            if now > deadline:
                return None
            is_stale = now > max(started, self._last_heard) + _IN_MID_FRAME
            if encoded and is_stale and not is_text(encoded):
                self._unread, self._last_damage = b"", now
                return None
            data = self._port.read(self._port.in_waiting or 1)
            self._unread = encoded[-_KEPT_BYTES:] + data
            if data:
                self._last_heard = time.monotonic()
                self._received = (self._received + data)[:_KEPT_BYTES]


@contextmanager
def connect(
    port: str,
    baud: int = DEFAULT_BAUD,
    *,
    timeout: float = DEFAULT_TIMEOUT,
    simulator: str | None = None,
    stack: bool = True,
) -> Iterator[HarnessDevice]:
    """The device on a serial port or a pyserial URL. It may take `timeout` seconds to answer."""
    with Uart(lambda: nullcontext(port), baud) as uart:
        yield HarnessDevice(uart, timeout=timeout, simulator=simulator, stack=stack)


@contextmanager
def connect_simulated(
    serve: Callable[[], AbstractContextManager[Simulated]],
    *,
    timeout: float = DEFAULT_TIMEOUT,
    stack: bool = True,
) -> Iterator[HarnessDevice]:
    """The device that `serve` simulates. If it hangs or crashes, it is served afresh."""
    simulator = ""

    @contextmanager
    def start() -> Iterator[str]:
        nonlocal simulator
        with serve() as board:
            simulator = board.simulator
            yield board.port

    with Uart(start, DEFAULT_BAUD) as uart:
        yield HarnessDevice(uart, timeout=timeout, simulator=simulator, stack=stack)
