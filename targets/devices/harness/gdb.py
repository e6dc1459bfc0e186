"""A client of GDB's remote serial protocol: packets to and from a server such as pyOCD's."""

import re
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from pymukummer.errors import InputError, LinkError

_SECONDS = 10.0
_LONGEST = 1 << 16
_SMALLEST_PACKET = 64
_PACKET = re.compile(rb"\$([^#]*)#(..)", re.S)
_RUN = re.compile(r"(.)((?:\*.)+)", re.S)
_STOP = re.compile(r"[STWX][0-9a-fA-F]{2}")
_CONSOLE = re.compile(r"O(?:[0-9a-fA-F]{2})*")


def frame(text: str) -> bytes:
    return b"$%s#%02x" % (text.encode(), sum(text.encode()) % 256)


def expand(text: str) -> str:
    """Undo run-length encoding: `*` and a character c repeat the one before ord(c) - 29 times."""
    return _RUN.sub(lambda run: run[1] * (1 + sum(ord(c) - 29 for c in run[2][1::2])), text)


class Gdb:
    """A connection to the server. The core is always halted, except during `resume`."""

    def __init__(self, connection: socket.socket, name: str) -> None:
        self._connection, self.name = connection, name
        self._unread = b""
        self._acknowledging = True
        self._running = False
        self._send(b"+")  # Some servers wait for a first acknowledgement.
        features = self.ask("qSupported:hwbreak+")  # pyOCD fails if we name no feature
        size = re.search(r"PacketSize=([0-9a-fA-F]+)", features)
        self.packet_size = max(int(size[1], 16), _SMALLEST_PACKET) if size else 256
        if "QStartNoAckMode+" in features and self.ask("QStartNoAckMode") == "OK":
            self._acknowledging = False
        self._send(frame("?"))  # This makes the server halt the core.
        self._running = True
        self._await_stop(_SECONDS)
        self.halt()

    def ask(self, request: str) -> str:
        """The reply, which is empty if the server does not know the request."""
        self._send(frame(request))
        deadline = time.monotonic() + _SECONDS
        while (reply := self._receive(deadline)) is not None:
            if not _STOP.match(reply):  # Some servers announce a halt unasked.
                return reply
        raise self._broken(f"gave no answer within {_SECONDS:g} s. Is another debugger attached?")

    def resume(self, how: str, seconds: float) -> bool:
        """Step or continue, until the core halts by itself (True) or the time is up."""
        self._running = True
        self._send(frame(how))
        stopped = self._await_stop(seconds)
        self.halt()
        return stopped

    def halt(self) -> None:
        if self._running:
            self._send(b"\x03")
            if not self._await_stop(_SECONDS):
                raise self._broken(f"did not halt the core within {_SECONDS:g} s")

    def _await_stop(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while (reply := self._receive(deadline)) is not None:
            if reply[:1] in ("S", "T"):
                self._running = False
                return True
            if reply != "OK":
                raise self._broken(f"has lost the core: it said {reply[:80]!r}")
        return False

    def _receive(self, deadline: float) -> str | None:
        """The next packet that is not text for a console, or None at the deadline."""
        while True:
            if b"-" in self._unread.partition(b"$")[0].lstrip(b"+")[:1]:
                raise self._broken("received a damaged packet")
            if packet := _PACKET.search(self._unread):
                self._unread = self._unread[packet.end() :]
                # TCP delivers bytes intact, so asking again would not cure this damage.
                if packet[2].lower() != b"%02x" % (sum(packet[1]) % 256):
                    raise self._broken("sent a damaged packet")
                if self._acknowledging:
                    self._send(b"+")
                if not _CONSOLE.fullmatch(text := expand(packet[1].decode("latin-1"))):
                    return text
            elif len(self._unread) > _LONGEST:
                raise self._broken("does not speak GDB's protocol")
            elif not self._fill(deadline):
                return None

    def _fill(self, deadline: float) -> bool:
        if (seconds := deadline - time.monotonic()) <= 0:
            return False
        try:
            self._connection.settimeout(seconds)
            data = self._connection.recv(_LONGEST)
        except TimeoutError:
            return False
        except OSError:
            data = b""
        if not data:
            raise self._broken("has closed the connection")
        self._unread += data
        return True

    def _send(self, data: bytes) -> None:
        try:
            self._connection.settimeout(_SECONDS)
            self._connection.sendall(data)
        except OSError:
            raise self._broken("has closed the connection") from None

    def _broken(self, what: str) -> LinkError:
        self._connection.close()  # a late reply must not answer the next request
        return LinkError(f"{self.name} {what}")


@contextmanager
def connect(server: str) -> Iterator[Gdb]:
    """`server` is HOST:PORT, or :PORT on this computer."""
    try:
        parts = urlsplit(f"//{server}")
        if not parts.port or parts.netloc != server:
            raise ValueError
        connection = socket.create_connection((parts.hostname or "127.0.0.1", parts.port), _SECONDS)
    except ValueError:
        raise InputError(f"{server!r} is not HOST:PORT, such as localhost:3333") from None
    except OSError as error:
        raise LinkError(
            f"no GDB server answers at {server} ({error.strerror or error}). Start one: pyOCD and"
            " OpenOCD listen on port 3333, and J-Link on 2331"
        ) from None
    with connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield Gdb(connection, f"the GDB server at {server}")
