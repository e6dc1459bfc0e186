"""Key exchange on the Kummer surface (μKummer §2.2)."""

from .encoding import decode, encode, integer, integers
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
