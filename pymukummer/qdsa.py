"""qDSA, μKummer's successor: signatures of 64 bytes, and exchange keys of 32.

The key objects and functions are shaped like the top-level ones, and run on the same back end.

Each scheme needs its own secret: both derive the same nonce, so one message signed under each
would give the secret away. A secret that either scheme generates is labelled, and the other refuses
it. Anyone can turn a valid signature (R, s) into another, (R, N - s), so never use a signature as
an identifier.
"""

from .api import functions
from .api.functions import BytesLike
from .api.keyfile import Kind, Role
from .api.keys import BaseExchangeKey, BaseSigningKey, BaseVerifyingKey, PublicKey
from .schemes import QDSA

__all__ = [
    "ExchangeKey",
    "ExchangePublicKey",
    "SigningKey",
    "VerifyingKey",
    "dh_exchange",
    "dh_keygen",
    "keygen",
    "sign",
    "verify",
]


class VerifyingKey(BaseVerifyingKey):
    """A public key of 32 bytes that checks qDSA signatures."""

    __slots__ = ()
    _KIND = Kind(QDSA, Role.SIGNING_PUBLIC)


class SigningKey(BaseSigningKey[VerifyingKey]):
    """A secret key that makes qDSA signatures of 64 bytes."""

    __slots__ = ()
    _KIND = Kind(QDSA, Role.SIGNING_SECRET)
    _PUBLIC_CLASS = VerifyingKey


class ExchangePublicKey(PublicKey):
    """The 32 bytes that a party to qDSA's key exchange sends."""

    __slots__ = ()
    _KIND = Kind(QDSA, Role.EXCHANGE_PUBLIC)


class ExchangeKey(BaseExchangeKey[ExchangePublicKey]):
    """A secret key that agrees on symmetric keys with peers, by qDSA's key exchange."""

    __slots__ = ()
    _KIND = Kind(QDSA, Role.EXCHANGE_SECRET)
    _PUBLIC_CLASS = ExchangePublicKey


def keygen(secret: BytesLike | None = None) -> tuple[bytes, bytes]:
    """A signing key pair (secret, public) of 32 bytes each, from `secret` or at random.

    A new secret is 8 bytes that name the scheme, and then 24 random ones. A secret that is
    labelled for μKummer is an InputError, here and in `sign`.
    """
    return functions.keygen(QDSA, secret)


def sign(secret: BytesLike, message: BytesLike) -> bytes:
    """The 64-byte signature. The same secret and message always give the same signature.

    This derives the key from the secret on every call, so a SigningKey is twice as fast.
    """
    return functions.sign(QDSA, secret, message)


def verify(public: BytesLike, message: BytesLike, signature: BytesLike) -> bool:
    """Whether the signature is valid. A malformed key or signature gives False."""
    return functions.verify(QDSA, public, message, signature)


def dh_keygen(secret: BytesLike | None = None) -> tuple[bytes, bytes]:
    """A key-exchange pair (secret, public) of 32 bytes each, from `secret` or at random.

    A labelled signing secret is an InputError, here and in `dh_exchange`.
    """
    return functions.dh_keygen(QDSA, secret)


def dh_exchange(secret: BytesLike, peer: BytesLike) -> bytes:
    """The 32-byte shared point, or RefusedError if the peer's point is malformed or unsafe.

    The point is not a key: hash it first, or use ExchangeKey.derive_key.
    """
    return functions.dh_exchange(QDSA, secret, peer)
