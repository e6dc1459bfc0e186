"""The host's end of the mailbox in a device's RAM, over any debug probe.

See docs/reference/protocol.md.
"""

import secrets
import struct
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

from pymukummer.errors import InputError, LinkError

from ...toolchain.executable import Executable, read_executable
from .commands import Code, HaltedError, HarnessDevice, Status, StoppedError

_MAGIC, _VERSION = b"MKM", 1
_SLOT_SIZE = 144
_REQUEST, _REPLY, _SIZE = 4, 4 + _SLOT_SIZE, 4 + 2 * _SLOT_SIZE
_SLOT_HEAD = struct.Struct("<IIB")  # sequence, check, length
_INVERTED = 0xFFFF_FFFF

_FIRST_HELLO_SECONDS = 1.0
_READS = 4  # of one reply, before the probe is given up
_CHUNK = 1024
_LPC_CHECKSUM = range(0x1C, 0x20)  # a word of the vector table that NXP's flash tools fill in
_CPUID, _SIMULATED_CPUID = 0xE000_ED00, 0x41FC_C20F  # a Cortex-M0 r15p15, which was never made
_REMEDY = "Check the probe's cable and the board's power, or lower the adapter's speed"


class Probe(Protocol):
    """A Cortex-M's memory, in whole aligned words. Any call may raise LinkError."""

    @property
    def description(self) -> str: ...

    @property
    def simulator(self) -> str | None: ...

    def read(self, address: int, size: int) -> bytes: ...

    def write(self, address: int, data: bytes) -> None: ...

    def run(self, waited: float, remaining: float) -> bool:
        """Let the core work until it may have replied. False if it has halted for another cause."""

    def program_counter(self) -> int | None: ...

    def reset(self) -> None: ...


@dataclass(frozen=True)
class Firmware:
    path: Path
    executable: Executable
    mailbox: int
    replied: int  # the function that it calls after each reply

    @classmethod
    def read(cls, path: Path) -> Self:
        executable = read_executable(path)
        if not executable.cpu.has_debug_port:
            raise InputError(f"{path}: an {executable.cpu.title} has no debug port for a probe")
        if not executable.symbols:
            raise InputError(f"{path}: it has no symbols. Give the ELF as it was before `strip`")
        try:
            mailbox = executable.symbols["harness_mailbox"]
            replied = executable.symbols["harness_mailbox_replied"]
        except KeyError as missing:
            raise InputError(
                f"{path}: it has no mailbox (no symbol {missing}). Build our firmware with"
                " --mailbox, or the porting kit with -DHARNESS_MAILBOX"
            ) from None
        if mailbox.size != _SIZE or mailbox.address % 4:
            raise InputError(f"{path}: its harness_mailbox is not that of version {_VERSION}")
        return cls(path, executable, mailbox.address, replied.address)


class Mailbox:
    """A `Transport` that passes requests and replies through the device's RAM."""

    remarks = ()

    def __init__(self, probe: Probe, firmware: Firmware) -> None:
        self._probe, self._firmware = probe, firmware
        self._sequence = secrets.randbits(31)  # so that no earlier run's reply is taken for ours
        self._distrust: LinkError | None = None
        self._halted = False  # A halt usually means a hard fault, which resuming would hide.
        self.description = f"the mailbox of {firmware.path.name}, through {probe.description}"
        self.retries = 0

    def exchange(self, code: int, options: int, body: bytes, seconds: float) -> bytes:
        if self._distrust:
            raise self._distrust
        if self._halted:
            raise StoppedError("the device is halted")
        self._sequence += 1
        try:
            return self._exchange(bytes([code, options]) + body, seconds)
        except StoppedError:
            raise
        except LinkError as error:
            # Otherwise a probe that failed twice by chance would look like a device that hangs.
            self._distrust = error
            raise

    def reset(self) -> None:
        if self._distrust:
            raise self._distrust
        self._write(0, bytes(4))  # the signature comes back when the firmware has started
        self._probe.reset()
        self._halted = False

    def _exchange(self, request: bytes, seconds: float) -> bytes:
        is_hello = request[0] == Code.HELLO
        if not is_hello:
            self._post(request)
        started = time.monotonic()
        while True:
            # Starting up empties the mailbox, and only a hello may be sent again.
            if is_hello and self._awaits_request():
                self._post(request)
            waited = time.monotonic() - started
            running = self._probe.run(waited, max(seconds - waited, 0))
            sequence = int.from_bytes(self._read(_REPLY, 4), "little")
            if sequence == self._sequence:
                return self._collect()
            if sequence == 0 and not is_hello and self._reply(0) is not None:
                return bytes([Status.RESTARTED])
            if not running:
                self._halted = True
                raise HaltedError(f"the device halted{self._where()}")
            if waited >= seconds:
                raise StoppedError(f"the device gave no answer within {seconds:g} s{self._where()}")

    def _awaits_request(self) -> bool:
        magic, version, sequence = struct.unpack("<3sBI", self._read(0, 8))
        if magic == _MAGIC and version != _VERSION:
            raise LinkError(
                f"the device has version {version} of the mailbox, and this program version"
                f" {_VERSION}"
            )
        return bool(magic == _MAGIC and sequence != self._sequence)

    def _post(self, request: bytes) -> None:
        check = _check(self._sequence, request)
        slot = _SLOT_HEAD.pack(self._sequence, check, len(request)) + request
        self._write_surely(_REQUEST + 4, slot[4:] + bytes(-len(slot) % 4))
        # An operation may crash and clear the mailbox before the sequence could be read back.
        (self._write_surely if request[0] == Code.HELLO else self._write)(_REQUEST, slot[:4])

    def _write_surely(self, offset: int, data: bytes) -> None:
        """A write that went astray may have changed anything, so it is never just repeated."""
        self._write(offset, data)
        if self._read(offset, len(data)) != data:
            raise LinkError(
                "what was written to the mailbox reads back differently: the probe garbles data,"
                f" or the board has lost its RAM. {_REMEDY}"
            )

    def _reply(self, sequence: int) -> bytes | None:
        """The answer in the reply slot, if that is whole and has this sequence."""
        slot = self._read(_REPLY, _SLOT_SIZE)
        found, check, length = _SLOT_HEAD.unpack_from(slot)
        answer = slot[_SLOT_HEAD.size :][:length]
        whole = len(answer) == length and check ^ _INVERTED == _check(sequence, answer)
        return answer if whole and found == sequence else None

    def _collect(self) -> bytes:
        for failures in range(_READS):
            if answer := self._reply(self._sequence):
                self.retries += failures
                return answer
        raise LinkError(f"the reply failed its checksum in {_READS} readings. {_REMEDY}")

    def _where(self) -> str:
        address = self._probe.program_counter()
        return "" if address is None else f", at {self._firmware.executable.locate(address)}"

    def _read(self, offset: int, size: int) -> bytes:
        return self._probe.read(self._firmware.mailbox + offset, size)

    def _write(self, offset: int, data: bytes) -> None:
        self._probe.write(self._firmware.mailbox + offset, data)


def _check(sequence: int, data: bytes) -> int:
    return zlib.crc32(bytes([len(data)]) + data, sequence)


def attach(probe: Probe, firmware: Firmware, timeout: float, stack: bool) -> HarnessDevice:
    """The device behind a probe. Nothing is written until it is known to hold this firmware."""
    _compare(probe, firmware)
    mailbox = Mailbox(probe, firmware)
    try:
        mailbox.exchange(Code.HELLO, 0, b"", _FIRST_HELLO_SECONDS)
    except StoppedError:  # as after flashing with no reset, or after an earlier run's hang
        mailbox.reset()
    try:
        return HarnessDevice(mailbox, timeout=timeout, simulator=_simulator(probe), stack=stack)
    except StoppedError as stop:
        raise LinkError(
            f"{stop}. It holds {firmware.path}, but does not serve its mailbox even after a reset:"
            " see that it reaches harness_mailbox_open, and then keeps calling harness_mailbox_poll"
        ) from None


def _compare(probe: Probe, firmware: Firmware) -> None:
    for section in firmware.executable.sections:
        if section.writable and section.stored_at == section.address:
            continue
        for offset in range(0, len(section.data), _CHUNK):
            start, expected = section.stored_at + offset, section.data[offset : offset + _CHUNK]
            try:
                found = _read_bytes(probe, start, len(expected))
            except LinkError as error:
                raise LinkError(
                    f"address {start:#x} of {firmware.path} cannot be read: either the file is for"
                    f" another chip, or the link has failed.\n{error}"
                ) from None
            pairs = enumerate(zip(found, expected, strict=True), start)
            wrong = next((at for at, (a, b) in pairs if a != b and at not in _LPC_CHECKSUM), None)
            if wrong is None:
                continue
            if _read_bytes(probe, start, len(expected)) != found:
                raise LinkError(f"the probe garbles data: two readings of flash differ. {_REMEDY}")
            raise LinkError(
                f"the device does not hold {firmware.path}: they differ from address {wrong:#x}."
                " Flash that file, or give the one that was flashed. If you have, the chip is"
                " read-protected or the probe misreads it"
            )


def _read_bytes(probe: Probe, address: int, size: int) -> bytes:
    before, after = address % 4, -(address + size) % 4
    return probe.read(address - before, before + size + after)[before : before + size]


def _simulator(probe: Probe) -> str | None:
    """The simulator that the probe reveals, since firmware need not say that it is simulated."""
    with suppress(LinkError):  # not every server lets this be read
        if int.from_bytes(probe.read(_CPUID, 4), "little") == _SIMULATED_CPUID:
            return "Unicorn"
    return probe.simulator
