"""qDSA, μKummer's successor: signatures of 64 bytes, and exchange keys of 32.

The functions are shaped like the top-level ones, and run on the same back end.

Never use one secret for both μKummer and qDSA. They derive the same nonce, so one message signed
under each gives the secret away.
"""

import secrets

from .api.engine import current
from .api.functions import BytesLike, as_bytes, sized
from .errors import RefusedError
from .schemes.qdsa.formulas import ENCODED_SIZE
from .sig import SECRET_SIZE

__all__ = ["dh_exchange", "dh_keygen", "keygen", "sign", "verify"]


def keygen(secret: BytesLike | None = None) -> tuple[bytes, bytes]:
    """A signing key pair (secret, public) of 32 bytes each, from `secret` or at random."""
    secret = secrets.token_bytes(SECRET_SIZE) if secret is None else secret
    secret = sized("secret", secret, SECRET_SIZE)
    return secret, current().qdsa_expand(secret)[-ENCODED_SIZE:]


def sign(secret: BytesLike, message: BytesLike) -> bytes:
    """The 64-byte signature. The same secret and message always give the same one."""
    key = current().qdsa_expand(sized("secret", secret, SECRET_SIZE))
    return current().qdsa_sign(key, as_bytes("message", message))


def verify(public: BytesLike, message: BytesLike, signature: BytesLike) -> bool:
    """Whether the signature is valid. Anyone can turn a valid (R, s) into another, (R, N - s)."""
    return current().qdsa_verify(
        as_bytes("public", public), as_bytes("message", message), as_bytes("signature", signature)
    )


def dh_keygen(secret: BytesLike | None = None) -> tuple[bytes, bytes]:
    """A key-exchange pair (secret, public) of 32 bytes each, from `secret` or at random."""
    secret = current().dh_secret(secrets.token_bytes(64)) if secret is None else secret
    secret = sized("secret", secret, SECRET_SIZE)
    return secret, current().qdsa_dh_public(secret)


def dh_exchange(secret: BytesLike, peer: BytesLike) -> bytes:
    """The 32-byte shared point, or RefusedError. Hash it before using it as a key."""
    return current().qdsa_dh_exchange(
        sized("secret", secret, SECRET_SIZE), sized("peer", peer, ENCODED_SIZE, RefusedError)
    )
