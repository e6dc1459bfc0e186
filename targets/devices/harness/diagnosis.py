"""What the bytes on a failing serial link say about the cause."""

from enum import Enum

from . import frames

_SHOWN = 48


class Symptom(Enum):
    """Each value is the finding and its remedy."""

    SILENCE = (
        "silence. Check that the board is powered and running the harness, that this is its port,"
        " that TX goes to RX and RX to TX, and that the grounds are joined"
    )
    ECHO = (
        "our own bytes, echoed. TX is joined to RX, or a console is running instead of the harness"
    )
    TEXT = (
        "text, not frames. The baud rate is right, but another program is running, or the harness"
        " never starts"
    )
    REJECTED = (
        "SimpleSerial frames, but no good reply. Either the firmware is not the harness, or bytes"
        " are lost or changed: check that the device's UART keeps up and passes all 256 values,"
        " and try a lower --baud"
    )
    GARBAGE = (
        "garbage. The usual cause is the baud rate: check --baud and the device's clock. Otherwise"
        " look for a loose wire or a missing ground"
    )


def is_text(received: bytes) -> bool:
    readable = sum(32 <= byte < 127 or byte in b"\t\r\n\x1b" for byte in received)
    return readable >= 0.9 * len(received) > 1


def quoted(text: bytes) -> str:
    return ascii(text[:_SHOWN].decode("latin-1"))


def symptom(received: bytes, request: bytes) -> Symptom:
    if not received:
        return Symptom.SILENCE
    if request in received:
        return Symptom.ECHO
    if any(map(frames.parse, received.split(b"\0"))):
        return Symptom.REJECTED
    return Symptom.TEXT if is_text(received) else Symptom.GARBAGE


def describe(found: Symptom, received: bytes) -> str:
    if found is Symptom.SILENCE:
        return f"{found.value}."
    shown = quoted(received) if found is Symptom.TEXT else received[:_SHOWN].hex(" ")
    return f"{found.value}.\nReceived: {shown}{' ...' if len(received) > _SHOWN else ''}"
