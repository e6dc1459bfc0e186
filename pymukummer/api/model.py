"""What an engine is, and the one that runs the Python model. It is not constant-time."""

from collections.abc import Callable
from typing import NamedTuple

from .. import dh, sig
from ..encoding import integer, le
from ..errors import RefusedError
from ..params import N
from ..schemes.qdsa import protocol as qdsa_protocol


class Engine(NamedTuple):
    """Functions on bytes, as in the schemes. The caller checks sizes, except to verify."""

    expand: Callable[[bytes], bytes]
    sign: Callable[[bytes, bytes], bytes]
    verify: Callable[[bytes, bytes, bytes], bool]
    commit: Callable[[bytes], bytes]
    respond: Callable[[bytes, bytes, bytes], bytes]
    commitment: Callable[[bytes, bytes], bytes | None]
    # A public key's table, if that would make verifying faster, and `verify` with that table.
    prepare: Callable[[bytes], bytes | None]
    verify_prepared: Callable[[bytes, bytes, bytes], bool]
    dh_secret: Callable[[bytes], bytes]
    dh_public: Callable[[bytes], bytes]
    dh_exchange: Callable[[bytes, bytes], bytes]
    scalarmult: Callable[[bytes, bytes], bytes]
    qdsa_expand: Callable[[bytes], bytes]
    qdsa_sign: Callable[[bytes, bytes], bytes]
    qdsa_verify: Callable[[bytes, bytes, bytes], bool]
    qdsa_dh_public: Callable[[bytes], bytes]
    qdsa_dh_exchange: Callable[[bytes, bytes], bytes]


def _commitment(public: bytes, signature: bytes) -> bytes | None:
    """None if no message can make the signature valid."""
    try:
        return sig.commitment(public, signature)
    except RefusedError:
        return None


MODEL = Engine(
    expand=sig.keygen,
    sign=sig.sign,
    verify=sig.verify,
    commit=sig.commit,
    respond=sig.respond,
    commitment=_commitment,
    prepare=lambda public: None,
    verify_prepared=lambda table, message, signature: sig.verify(
        table[: sig.PUBLIC_SIZE], message, signature
    ),
    # A peer who sends a point of order 2N learns whether the secret is even, so it always is.
    dh_secret=lambda entropy: le(integer(entropy) % N & ~1, dh.SECRET_SIZE),
    dh_public=lambda secret: dh.dh_exchange(secret, dh.BASE_POINT),
    dh_exchange=dh.dh_exchange,
    scalarmult=dh.scalarmult,
    qdsa_expand=qdsa_protocol.keygen,
    qdsa_sign=qdsa_protocol.sign,
    qdsa_verify=qdsa_protocol.verify,
    qdsa_dh_public=qdsa_protocol.dh_keygen,
    qdsa_dh_exchange=qdsa_protocol.dh_exchange,
)
