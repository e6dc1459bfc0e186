"""A debug probe that OpenOCD drives. The core keeps running while its memory is read."""

import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pymukummer.errors import LinkError

from ...toolchain import openocd

_SECONDS = 10.0
_RESET_SECONDS = 1.0  # how long a chip that is resetting may refuse to be read
_LONGEST_PAUSE = 0.05
_SYSTEM_RESET = 0xE000_ED0C, struct.pack("<I", 0x05FA_0004)  # AIRCR
_SIMULATING_ADAPTERS = ("jtag_vpi", "jtag_dpi", "vdebug")


class OpenOcdProbe:
    """A `Probe` on the current target: a core, or a `mem_ap`, which is only its memory."""

    def __init__(self, client: openocd.OpenOcd) -> None:
        self._client = client
        self._target, adapter = client.batch([("target", "current"), ("adapter", "name")])
        self._has_core = client.call(self._target, "cget", "-type") != "mem_ap"
        self.description = f"OpenOCD ({adapter})"
        self.simulator = f"OpenOCD's {adapter}" if adapter in _SIMULATING_ADAPTERS else None
        self._may_resume = True

    def read(self, address: int, size: int) -> bytes:
        command = "read_memory", address, 32, size // 4
        try:
            text = self._client.call(*command)
        except openocd.RefusedCommandError:
            time.sleep(_RESET_SECONDS)
            text = self._client.call(*command)
        try:
            return struct.pack(f"<{size // 4}I", *(int(word, 16) for word in text.split()))
        except (ValueError, struct.error):
            raise LinkError(f"OpenOCD read memory as {text[:80]!r}") from None

    def write(self, address: int, data: bytes) -> None:
        words = " ".join(str(word) for (word,) in struct.iter_unpack("<I", data))
        self._client.call("write_memory", address, 32, words)

    def run(self, waited: float, remaining: float) -> bool:
        if self._may_resume and self._is_halted():
            self._client.call("resume")
        self._may_resume = False
        # Each poll takes the bus from the core, so a long operation is polled seldom.
        time.sleep(min(waited / 4, _LONGEST_PAUSE, remaining))
        return waited < _LONGEST_PAUSE or not self._is_halted()

    def program_counter(self) -> int | None:
        if not self._has_core:
            return None
        with suppress(openocd.RefusedCommandError, ValueError):
            steps = [("halt",), ("get_reg", "pc"), ("resume",)]
            return int(self._client.batch(steps)[1].removeprefix("pc "), 16)
        return None

    def reset(self) -> None:
        if self._has_core:
            self._client.call("reset", "run")
        else:
            with suppress(openocd.RefusedCommandError):  # The chip may reset before it replies.
                self.write(*_SYSTEM_RESET)

    def _is_halted(self) -> bool:
        return self._has_core and self._client.call(self._target, "curstate") == "halted"


@contextmanager
def connect(config: Path) -> Iterator[OpenOcdProbe]:
    with openocd.started([config], _SECONDS) as client:
        if not client.call("target", "names"):
            raise LinkError(f"{config} names no target: add your chip's, such as target/nrf51.cfg")
        yield OpenOcdProbe(client)
