"""The functions of any scheme: checks of their arguments, around the engine in use.

`api.mukummer` and `qdsa` publish them, and document them.
"""

import secrets
from typing import TypeAlias

from ..errors import InputError, RefusedError
from ..schemes import Scheme
from ..sig import PUBLIC_SIZE, SECRET_SIZE
from .engine import current
from .roles import refuse_label

BytesLike: TypeAlias = bytes | bytearray | memoryview


def as_bytes(name: str, value: BytesLike) -> bytes:
    if type(value) is bytes:
        return value
    if isinstance(value, str):
        raise TypeError(
            f"{name} must be bytes, not str: use .encode() for text, or bytes.fromhex() for hex"
        )
    try:
        return bytes(memoryview(value))
    except TypeError:
        raise TypeError(f"{name} must be bytes-like, not {type(value).__name__}") from None


def sized(name: str, value: BytesLike, size: int, error: type[Exception] = InputError) -> bytes:
    data = value if type(value) is bytes else as_bytes(name, value)  # This saves a call.
    if len(data) != size:
        raise error(f"{name} must have {size} bytes, not {len(data)}")
    return data


def new_signing_secret(scheme: Scheme) -> bytes:
    """The scheme's label, and then random bytes. A signing secret is only ever hashed."""
    return scheme.secret_label + secrets.token_bytes(SECRET_SIZE - len(scheme.secret_label))


def new_exchange_secret() -> bytes:
    """A random scalar. It has no label, because fixed bits would weaken it."""
    return current().dh_secret(secrets.token_bytes(64))


def checked_secret(secret: BytesLike, signs_for: Scheme | None = None) -> bytes:
    """The bytes of a signing secret for this scheme, or of an exchange secret if there is none."""
    secret = sized("secret", secret, SECRET_SIZE)
    refuse_label(secret, "an exchange secret", signs_for)
    return secret


def keygen(scheme: Scheme, secret: BytesLike | None) -> tuple[bytes, bytes]:
    secret = new_signing_secret(scheme) if secret is None else checked_secret(secret, scheme)
    return secret, current().schemes[scheme].expand(secret)[-PUBLIC_SIZE:]


def sign(scheme: Scheme, secret: BytesLike, message: BytesLike) -> bytes:
    engine = current().schemes[scheme]
    return engine.sign(engine.expand(checked_secret(secret, scheme)), as_bytes("message", message))


def verify(scheme: Scheme, public: BytesLike, message: BytesLike, signature: BytesLike) -> bool:
    engine = current().schemes[scheme]
    return engine.verify(
        as_bytes("public", public), as_bytes("message", message), as_bytes("signature", signature)
    )


def dh_keygen(scheme: Scheme, secret: BytesLike | None) -> tuple[bytes, bytes]:
    secret = new_exchange_secret() if secret is None else checked_secret(secret)
    return secret, current().schemes[scheme].dh_public(secret)


def dh_exchange(scheme: Scheme, secret: BytesLike, peer: BytesLike) -> bytes:
    peer = sized("peer", peer, scheme.exchange_point_size, RefusedError)
    if len(peer) == SECRET_SIZE:
        refuse_label(peer, "the peer's point", error=RefusedError)
    return current().schemes[scheme].dh_exchange(checked_secret(secret), peer)
