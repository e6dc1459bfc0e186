"""The signature scheme: Schnorr's, on the Jacobian (μKummer §2.1).

P is the generator, Q = [16d]P the public key, and M the message. A signature is (s, h), where

    r = H(prefix ‖ M),    R = [r]P,    h = H(R ‖ Q ‖ M),    s = r - 16·h·d mod N.

Nothing here is constant-time.
"""

from collections.abc import Callable
from typing import TypeAlias

from .dh import WRAPPED_GENERATOR
from .encoding import integer, le
from .errors import RefusedError
from .field import FQ, Bit, ConcreteField, Jacobian
from .jacobian import add_general, compress, decompress_general, pack, to_divisor, unpack
from .kummer import scalar_bits
from .multiples import from_table
from .oracle.curve import group
from .params import COFACTOR, GENERATOR, SCALAR_BITS, N
from .recover import jacobian_scalarmult, multiply_general

HOLDS_FORMULAS = True  # Traces show the statements of this module's functions.

SECRET_SIZE = 32
PUBLIC_SIZE = 32
SIGNATURE_SIZE = 48
CHALLENGE_SIZE = 16

H = FQ.hash

# From a prefix to H(prefix ‖ M). The message behind it may be a file that does not fit in memory.
MessageHash: TypeAlias = Callable[[bytes], bytes]


class ExpandedKey(bytes):
    """H(secret) first and the public key last. The C library has a check between the two.

    The public key travels inside it, because signing one message under two public keys would
    give the secret away.
    """

    @property
    def prefix(self) -> bytes:
        return self[:32]

    @property
    def d(self) -> int:
        """The paper's d'."""
        return integer(self[32:64])

    @property
    def public(self) -> bytes:
        return self[-PUBLIC_SIZE:]

    def __repr__(self) -> str:
        return f"<ExpandedKey for {self.public.hex()}>"


def _multiply_generator(F: ConcreteField, m: int) -> tuple[Jacobian, Bit]:
    if R := from_table(F, m):
        return R, 1
    P, wrapped = (tuple(map(F.constant, V)) for V in (GENERATOR, WRAPPED_GENERATOR))
    return jacobian_scalarmult(F, scalar_bits(m, SCALAR_BITS), P, wrapped)


def encoded_multiple(m: int, F: ConcreteField = FQ) -> bytes:
    """[m]P, encoded. Cantor's algorithm takes the few scalars that the formulas miss."""
    R, ok = _multiply_generator(F, m % N)
    if F.value(ok):
        return pack(F, R)
    return compress(FQ, group(FQ.q).multiply(m % N, to_divisor(FQ, GENERATOR)))


def keygen(secret: bytes, F: ConcreteField = FQ) -> ExpandedKey:
    """All that signing needs, from a secret of 32 bytes."""
    digest = F.hash(secret)
    return ExpandedKey(digest + encoded_multiple(COFACTOR * integer(digest[32:]), F))


def commit(nonce: bytes, F: ConcreteField = FQ) -> bytes:
    """R = [r]P, encoded. The nonce is r before it is reduced."""
    return encoded_multiple(integer(nonce), F)


def challenge(R: bytes, public: bytes, hash_message: MessageHash) -> bytes:
    """h, the first 16 bytes of H(R ‖ Q ‖ M)."""
    return hash_message(R + public)[:CHALLENGE_SIZE]


def response(r: int, h: int, d: int) -> int:
    """s, which makes [s]P + [h]Q equal to R."""
    return (r - COFACTOR * h * d) % N


def respond(key: bytes, nonce: bytes, h: bytes) -> bytes:
    """The signature: s, then h."""
    return le(response(integer(nonce), integer(h), ExpandedKey(key).d), 32) + h


def sign_in_steps(
    key: ExpandedKey,
    hash_message: MessageHash,
    commit: Callable[[bytes], bytes],
    respond: Callable[[bytes, bytes, bytes], bytes],
) -> bytes:
    """Signing, with the two steps that compute on secrets left to this module or to the C."""
    nonce = hash_message(key.prefix)
    R = commit(nonce)
    h = challenge(R, key.public, hash_message)
    return respond(key, nonce, h)


def sign(key: bytes, message: bytes, F: ConcreteField = FQ) -> bytes:
    """The 48-byte signature under an expanded key. It takes no randomness."""
    return sign_in_steps(
        ExpandedKey(key), lambda prefix: F.hash(prefix, message), lambda r: commit(r, F), respond
    )


def commitment(public: bytes, signature: bytes, F: ConcreteField = FQ) -> bytes:
    """T = [s]P + [h]Q, encoded, which is the signer's R if the signature is valid.

    Like a device, it refuses what the general formulas miss.
    """
    if len(signature) != SIGNATURE_SIZE:
        raise RefusedError(f"a signature has {SIGNATURE_SIZE} bytes, not {len(signature)}")
    s, h = integer(signature[:32]), integer(signature[32:])
    if s >= N:
        raise RefusedError("s is not below N")
    Q, ok = decompress_general(F, *unpack(F, public))
    if not F.value(ok):
        raise RefusedError("the public key is not a general point of the Jacobian")
    hQ, has_hQ = multiply_general(F, scalar_bits(h, 8 * CHALLENGE_SIZE), Q)
    sP, has_sP = _multiply_generator(F, s)
    T, has_T = add_general(F, hQ, sP)
    if not F.value(has_hQ & has_sP & has_T):
        raise RefusedError("the general formulas do not cover this key and signature")
    return pack(F, T)


def check(public: bytes, message: bytes, signature: bytes, F: ConcreteField = FQ) -> None:
    """Raise RefusedError, with the cause, unless the signature is valid."""
    T = commitment(public, signature, F)
    if challenge(T, public, lambda prefix: F.hash(prefix, message)) != signature[32:]:
        raise RefusedError("the signature is not valid")


def verify(public: bytes, message: bytes, signature: bytes, F: ConcreteField = FQ) -> bool:
    """Whether the signature is valid. A malformed key or signature gives False."""
    try:
        check(public, message, signature, F)
    except RefusedError:
        return False
    return True
