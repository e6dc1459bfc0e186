"""qDSA's signatures and key exchange, on the Kummer surface alone (Renes and Smith, Algorithm 1).

P is the generator, Q = ±[d]P the public key, and M the message. A signature is (R, s), where

    r = H(prefix ‖ M),    R = ±[r]P,    h = ±H(R ‖ Q ‖ M), even,    s = r - h·d mod N.

Nothing here is constant-time.
"""

from ...dh import WRAPPED_GENERATOR
from ...encoding import integer, le
from ...errors import RefusedError
from ...field import FQ, ConcreteField, Kummer, Wrapped
from ...kummer import has_small_order, is_wrappable, ladder, project, scalar_bits, wrap
from ...multiples import from_table
from ...params import SCALAR_BITS, N
from ...sig import ExpandedKey
from .formulas import check, pack, unpack

HOLDS_FORMULAS = True  # Traces show the statements of this module's functions.

SIGNATURE_SIZE = 64


def _multiply(F: ConcreteField, m: int, wrapped: Wrapped) -> Kummer:
    return ladder(F, scalar_bits(m % N, SCALAR_BITS), wrapped)[0]


def _multiply_generator(F: ConcreteField, m: int) -> Kummer:
    # The projection is all zeros if u0 = 0, and then the ladder runs after all.
    if (R := from_table(F, m % N)) and R[1]:
        return project(F, R)
    return _multiply(F, m, tuple(map(F.constant, WRAPPED_GENERATOR)))


def _open_key(F: ConcreteField, encoded: bytes, name: str) -> Wrapped:
    """Under a key that this refuses, anyone could sign."""
    Q = unpack(F, encoded, name)
    if F.value(has_small_order(F, Q)):
        raise RefusedError(f"{name} has order 1 or 2")
    if not F.value(is_wrappable(F, Q)):
        raise RefusedError(f"{name} has a zero coordinate")
    return wrap(F, Q)


def keygen(secret: bytes, F: ConcreteField = FQ) -> ExpandedKey:
    """All that signing needs, from a secret of 32 bytes. There is no cofactor."""
    digest = F.hash(secret)
    Q = pack(F, _multiply_generator(F, integer(digest[32:])))
    return ExpandedKey(digest + Q)


def challenge(R: bytes, public: bytes, message: bytes, F: ConcreteField = FQ) -> int:
    """h. The check cannot tell h from N - h, so only the even one of the two counts."""
    h = integer(F.hash(R, public, message)) % N
    return N - h if h % 2 else h


def sign(key: bytes, message: bytes, F: ConcreteField = FQ) -> bytes:
    """The 64-byte signature under an expanded key. It takes no randomness."""
    key = ExpandedKey(key)
    r = integer(F.hash(key.prefix, message)) % N
    R = pack(F, _multiply_generator(F, r))
    h = challenge(R, key.public, message, F)
    s = (r - h * key.d) % N
    return R + le(s, 32)


def check_signature(public: bytes, message: bytes, signature: bytes, F: ConcreteField = FQ) -> None:
    """Raise RefusedError, with the cause, unless R is ±([s]P + [h]Q) or ±([s]P - [h]Q)."""
    if len(signature) != SIGNATURE_SIZE:
        raise RefusedError(f"a signature has {SIGNATURE_SIZE} bytes, not {len(signature)}")
    s = integer(signature[32:])
    if s >= N:
        raise RefusedError("s is not below N")
    Q = _open_key(F, public, "the public key")
    R = unpack(F, signature[:32], "R")
    h = challenge(signature[:32], public, message, F)
    if not F.value(check(F, _multiply_generator(F, s), _multiply(F, h, Q), R)):
        raise RefusedError("the signature is not valid")


def verify(public: bytes, message: bytes, signature: bytes, F: ConcreteField = FQ) -> bool:
    """Whether the signature is valid. A malformed key or signature gives False."""
    try:
        check_signature(public, message, signature, F)
    except RefusedError:
        return False
    return True


def _shared(F: ConcreteField, S: Kummer) -> bytes:
    if F.value(has_small_order(F, S)):
        raise RefusedError("the result has order 1 or 2, as when the secret is a multiple of N")
    return pack(F, S)


def dh_keygen(secret: bytes, F: ConcreteField = FQ) -> bytes:
    """±[secret mod N]P, compressed."""
    return _shared(F, _multiply_generator(F, integer(secret)))


def dh_exchange(secret: bytes, peer: bytes, F: ConcreteField = FQ) -> bytes:
    """±[secret mod N]A for the peer's compressed point ±A, or RefusedError if either is unsafe."""
    return _shared(F, _multiply(F, integer(secret), _open_key(F, peer, "the peer's point")))
