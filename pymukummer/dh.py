"""Key exchange on the Kummer surface (μKummer §2.2)."""

import hmac
from collections.abc import Callable

from .encoding import decode, encode, integer, integers, le
from .errors import RefusedError
from .field import FQ, ConcreteField, Wrapped
from .kummer import (
    has_small_order,
    is_on_surface,
    is_wrappable,
    ladder,
    project,
    scalar_bits,
    unwrap,
    wrap,
)
from .params import GENERATOR, SCALAR_BITS, N

HOLDS_FORMULAS = True  # Traces show the statements of this module's functions.

SECRET_SIZE = 32
POINT_SIZE = 48
RAW_SCALAR_BITS = 251

_DERIVATION_SALT = b"pymukummer exchange v1"


def _canonical(F: ConcreteField, point: bytes) -> Wrapped:
    if max(integers(point)) >= F.q:
        raise RefusedError("a coordinate of the point is not below q")
    return decode(F, point)


WRAPPED_GENERATOR = tuple(map(FQ.value, wrap(FQ, project(FQ, GENERATOR))))
BASE_POINT = encode(FQ, WRAPPED_GENERATOR)


def scalarmult(scalar: bytes, point: bytes, F: ConcreteField = FQ) -> bytes:
    """The raw ladder on bits 0 to 250 of the scalar, for any canonical point."""
    bits = scalar_bits(integer(scalar), RAW_SCALAR_BITS)
    V1, _ = ladder(F, bits, _canonical(F, point))
    return encode(F, wrap(F, V1))


def checked_point(peer: bytes, F: ConcreteField = FQ) -> Wrapped:
    """The wrapped point in these 48 bytes, or RefusedError if they hold none."""
    wrapped = _canonical(F, peer)
    if not F.value(is_wrappable(F, wrapped)):
        raise RefusedError("the peer's point has a zero coordinate")
    if not F.value(is_on_surface(F, unwrap(F, wrapped))):
        raise RefusedError("the peer's point is not on the Kummer surface")
    return wrapped


def dh_exchange(secret: bytes, peer: bytes, F: ConcreteField = FQ) -> bytes:
    """±[secret mod N]A for the peer's wrapped point ±A, or RefusedError if either is unsafe.

    With BASE_POINT for the peer, it gives the secret's public key. It is not constant-time.
    """
    wrapped = checked_point(peer, F)
    bits = scalar_bits(integer(secret) % N, SCALAR_BITS)
    V1, _ = ladder(F, bits, wrapped)
    # If the peer's point has order 1 or 2, so has the result: one test covers both.
    if F.value(has_small_order(F, V1)):
        raise RefusedError("the peer's point has order 1 or 2, or the secret is a multiple of N")
    if not F.value(is_wrappable(F, V1)):
        raise RefusedError("the shared point has a zero coordinate")
    return encode(F, wrap(F, V1))


def secret_from_entropy(entropy: bytes) -> bytes:
    """An exchange secret, from 64 random bytes.

    A peer who sends a point of order 2N learns whether the secret is even, so it always is.
    """
    if not (secret := integer(entropy) % N & ~1):
        raise RefusedError("this entropy gives the secret 0")
    return le(secret, SECRET_SIZE)


def derive_key(
    exchange: Callable[[bytes, bytes], bytes],
    secret: bytes,
    own: bytes,
    peer: bytes,
    info: bytes,
    length: int,
) -> bytes:
    """HKDF-SHA256 (RFC 5869) of the shared point, bound to both public points and to `info`."""
    extracted = hmac.digest(_DERIVATION_SALT, exchange(secret, peer), "sha256")
    context, key = min(own + peer, peer + own) + info, b""
    while len(key) < length:
        key += hmac.digest(extracted, key[-32:] + context + le(len(key) // 32 + 1, 1), "sha256")
    return key[:length]
