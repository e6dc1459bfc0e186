"""Directed cases for an exchange's secret, and for the key that both parties derive."""

from ... import dh
from ...encoding import le
from ...operations.draw import Draw, wrapped_point
from ...params import N, Q
from ..case import Flag, Questions, ask

# HMAC's inner hash takes a block of key, two points, the info and a counter. With these sizes of
# info, SHA-256's padding just fits its block, just does not, or has the next block to itself.
_INFO_SIZES = 0, 22, 23, 30, 31, 32, 86, 87, 95


def dh_secret(draw: Draw) -> Questions:
    for comment, value in {
        "2, the least that gives a secret": 2,
        "3, which is rounded down": 3,
        "N - 1, the greatest secret": N - 1,
        "N + 2": N + 2,
        "2^256": 2**256,
        "2^512 - 1": 2**512 - 1,
        "an odd remainder": draw.below(2**261) * N + (draw.below(N - 1) | 1),
    }.items():
        yield ask(comment, Flag.BOUNDARY, le(value, 64))
    for comment, value in {"0": 0, "1": 1, "a multiple of N": draw.below(2**261) * N}.items():
        yield ask(f"{comment}, which would give the secret 0", Flag.POLICY, le(value, 64))


def dh_derive_key(draw: Draw) -> Questions:
    secrets = [dh.secret_from_entropy(draw.bytes(64)) for _ in range(2)]
    points = [dh.dh_exchange(secret, dh.BASE_POINT) for secret in secrets]
    secret, (own, peer) = secrets[0], points
    yield ask("one party", Flag.BOUNDARY, secret, own, peer, b"telemetry")
    yield ask(
        "the other party, with the same key", Flag.BOUNDARY, secrets[1], peer, own, b"telemetry"
    )
    yield ask("the peer has our own point", Flag.BOUNDARY, secret, own, own, b"")
    # Nothing ties `own` to the secret, so it can lie anywhere beside the peer's point.
    for place, byte in (0, 0x00), (0, 0xFF), (47, 0x00), (47, 0xFF):
        near = peer[:place] + bytes([byte]) + peer[place + 1 :]
        comment = f"the points differ only in byte {place}, where ours has {byte:#04x}"
        yield ask(comment, Flag.BOUNDARY, secret, near, peer, b"")
    for size in _INFO_SIZES:
        yield ask(f"{size} bytes of info", Flag.HASH_BLOCK, secret, own, peer, draw.bytes(size))

    unreduced = le(int.from_bytes(peer[:16], "little") + Q, 16) + peer[16:]
    mixed = wrapped_point(draw.point())[:16] + peer[16:]
    for comment, point in {
        "is not on the surface": mixed,
        "is not canonical": unreduced,
        "has a zero coordinate": bytes(16) + peer[16:],
    }.items():
        yield ask(f"the peer's point {comment}", Flag.POLICY, secret, own, point, b"")
    yield ask("the secret is N", Flag.POLICY, le(N, 32), own, peer, b"")
