"""A debug probe behind a GDB server. The core runs undisturbed from a request to a breakpoint."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pymukummer.errors import LinkError

from . import gdb

_STEP_SECONDS = 1.0
_PACKET_OVERHEAD = 24  # of "$Maddress,size:#cc"
_LONGEST_TRANSFER = 1024
_PC = slice(15 * 8, 16 * 8)  # among the registers' hex digits


class GdbProbe:
    """A `Probe`. `replied` is the address that the firmware passes after each reply."""

    def __init__(self, client: gdb.Gdb, replied: int) -> None:
        self._client, self._replied = client, replied
        self._transfer = min((client.packet_size - _PACKET_OVERHEAD) // 8 * 4, _LONGEST_TRANSFER)
        self._armed = False
        self._pc: int | None = None  # the program counter, if it is known
        self.description = client.name
        self.simulator = "QEMU" if client.ask("qqemu.sstepbits").startswith("ENABLE") else None

    def read(self, address: int, size: int) -> bytes:
        data = b""
        while missing := size - len(data):  # a server may send fewer bytes than were asked for
            start, most = address + len(data), min(missing, self._transfer)
            reply = self._client.ask(f"m{start:x},{most:x}")
            if not 0 < len(part := _from_hex(reply)) <= most:
                raise self._refusal(f"read address {start:#x}", reply)
            data += part
        return data

    def write(self, address: int, data: bytes) -> None:
        for offset in range(0, len(data), self._transfer):
            start, part = address + offset, data[offset : offset + self._transfer]
            self._require(f"M{start:x},{len(part):x}:{part.hex()}", f"write address {start:#x}")

    def run(self, waited: float, remaining: float) -> bool:
        if self.program_counter() == self._replied:  # or it would halt again at once
            self._arm(False)
            self._client.resume("s", _STEP_SECONDS)
        self._arm(True)
        self._pc = None
        return not self._client.resume("c", remaining) or self.program_counter() == self._replied

    def program_counter(self) -> int:
        if self._pc is None:
            reply = self._client.ask("g")
            if len(value := _from_hex(reply[_PC])) != 4:
                raise self._refusal("read the registers", reply)
            self._pc = int.from_bytes(value, "little") & ~1
        return self._pc

    def reset(self) -> None:
        self._arm(False)  # some servers forget breakpoints in a reset
        # J-Link has no `reset halt`. The replies vary, and the next hello shows whether it worked.
        for command in ["system_reset"] if self.simulator else ["reset", "halt"]:
            self._client.ask(f"qRcmd,{command.encode().hex()}")
        self._pc = None

    def detach(self) -> None:
        """Leave no breakpoint behind, which would halt the firmware with nobody to resume it."""
        self._client.halt()
        self._arm(False)
        self._client.ask("D")

    def _arm(self, armed: bool) -> None:
        if armed != self._armed:
            request = f"{'Z' if armed else 'z'}1,{self._replied:x},2"
            self._require(request, f"{'set' if armed else 'remove'} a hardware breakpoint")
            self._armed = armed

    def _require(self, request: str, purpose: str) -> None:
        if (reply := self._client.ask(request)) != "OK":
            raise self._refusal(purpose, reply)

    def _refusal(self, purpose: str, reply: str) -> LinkError:
        return LinkError(f"{self._client.name} could not {purpose}: it said {reply[:80]!r}")


def _from_hex(text: str) -> bytes:
    """The bytes of a reply in hex, or none for another reply, such as the error `E01`."""
    try:
        return bytes.fromhex(text)
    except ValueError:
        return b""


@contextmanager
def connect(server: str, replied: int) -> Iterator[GdbProbe]:
    with gdb.connect(server) as client:
        probe = GdbProbe(client, replied)
        try:
            yield probe
        finally:
            with suppress(LinkError):
                probe.detach()
