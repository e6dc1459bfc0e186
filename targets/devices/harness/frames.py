"""SimpleSerial v2.1 frames, with a sequence number and a CRC-32 inside.

See docs/reference/protocol.md.
"""

import zlib
from dataclasses import dataclass

LONGEST = 254  # encoded, without the zero that ends it
_REPLY, _ACK = b"re"


@dataclass(frozen=True)
class ReplyFrame:
    sequence: int
    code: int
    answer: bytes  # the status, then the body


@dataclass(frozen=True)
class Ack:
    error: int


def _crc8_of_byte(value: int) -> int:
    for _ in range(8):
        value = (value << 1) ^ (0x14D if value & 0x80 else 0)
    return value


_CRC8 = bytes(map(_crc8_of_byte, range(256)))


def crc8(data: bytes) -> int:
    value = 0
    for byte in data:
        value = _CRC8[value ^ byte]
    return value


def _check(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little")


def stuff(frame: bytes) -> bytes:
    """COBS, for a frame shorter than 254 bytes."""
    return b"".join(bytes([len(run) + 1]) + run for run in frame.split(b"\0"))


def unstuff(encoded: bytes) -> bytes | None:
    runs, start = [], 0
    while start < len(encoded) and encoded[start]:
        runs.append(encoded[start + 1 : start + encoded[start]])
        start += encoded[start]
    return b"\0".join(runs) if start == len(encoded) else None


def request(sequence: int, code: int, options: int, body: bytes) -> bytes:
    """The bytes to send."""
    frame = bytes([code, options, len(body) + 5, sequence]) + body
    frame += _check(frame)
    return stuff(frame + bytes([crc8(frame)])) + b"\0"


def parse(encoded: bytes) -> ReplyFrame | Ack | None:
    """What a device sent between two zero bytes, or None if it is no frame."""
    frame = unstuff(encoded) if len(encoded) <= LONGEST else None
    if frame is None or len(frame) < 4 or frame[1] != len(frame) - 3 or crc8(frame):
        return None
    kind, data = frame[0], frame[2:-1]
    if kind == _ACK and len(data) == 1:
        return Ack(data[0])
    if kind == _REPLY and len(data) >= 7 and data[-4:] == _check(frame[:-5]):
        return ReplyFrame(data[0], data[1], data[2:-4])
    return None


def find(received: bytes) -> tuple[bytes, ReplyFrame | Ack | None]:
    """Whatever came first, such as a line of a log, and the frame that ends these bytes."""
    for start in range(max(len(received) - LONGEST, 0), len(received) - 1):
        if received[start + 1] in (_REPLY, _ACK) and (frame := parse(received[start:])):
            return received[:start], frame
    return received, None
