"""Examining a serial link before any arithmetic is judged over it."""

import time
from contextlib import nullcontext, suppress
from dataclasses import dataclass

from pymukummer.errors import LinkError

from ...device import Identity
from .commands import MAX_BODY, Code, HarnessDevice
from .diagnosis import Symptom
from .uart import Uart, UnintelligibleError

COMMON_BAUDS = (115_200, 9_600, 38_400, 57_600, 230_400, 19_200, 460_800, 921_600, 1_000_000)

_EXCHANGES = 64
_SECONDS = 3.0


@dataclass(frozen=True)
class Health:
    identity: Identity
    exchanges: int
    retries: int
    round_trip: float  # seconds


def probe(port: str, baud: int) -> Health:
    """Send requests of the greatest length, with every byte value, or say why that fails."""
    try:
        with Uart(lambda: nullcontext(port), baud) as uart:
            identity = HarnessDevice(uart, timeout=_SECONDS, stack=False).identity
            start, exchanges = time.monotonic(), 0
            while exchanges < _EXCHANGES and time.monotonic() < start + _SECONDS:
                body = bytes((exchanges * MAX_BODY + i) % 256 for i in range(MAX_BODY))
                uart.exchange(Code.HELLO, 0, body, _SECONDS)
                exchanges += 1
            seconds = time.monotonic() - start
            return Health(identity, exchanges, uart.retries, seconds / exchanges)
    except UnintelligibleError as error:
        if error.symptom is Symptom.GARBAGE and (right := _answering_baud(port, baud)):
            raise LinkError(f"{error}\nIt answers at {right} baud: use --baud {right}") from None
        raise


def _answering_baud(port: str, wrong: int) -> int | None:
    for baud in (baud for baud in COMMON_BAUDS if baud != wrong):
        with suppress(LinkError), Uart(lambda: nullcontext(port), baud) as uart:
            uart.exchange(Code.HELLO, 0, b"", 0.4)
            return baud
    return None
