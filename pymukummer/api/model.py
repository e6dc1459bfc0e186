"""The `Engine` record, and the engine that runs the Python model, which is not constant-time."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from .. import dh, manifest, sig
from ..errors import RefusedError
from ..schemes import SCHEMES, Scheme

Backend: TypeAlias = Literal["native", "python"]

MAX_DERIVED_SIZE = 255 * 32  # This is HKDF's own limit with SHA-256.


class SchemeEngine(NamedTuple):
    """The functions that every scheme has. They take the arguments that `Scheme` describes."""

    # An expanded key is the C library's mk_key. It begins with the nonce's prefix, and
    # ends with the public key.
    expand: Callable[[bytes], bytes]
    sign: Callable[[bytes, bytes], bytes]
    verify: Callable[[bytes, bytes, bytes], bool]
    dh_public: Callable[[bytes], bytes]
    dh_exchange: Callable[[bytes, bytes], bytes]
    # It takes the secret, its public point, the peer's point, the info and the key's length.
    dh_derive_key: Callable[[bytes, bytes, bytes, bytes, int], bytes]


class Engine(NamedTuple):
    """Functions on bytes. The caller checks each argument's size, except when it verifies."""

    backend: Backend
    schemes: Mapping[Scheme, SchemeEngine]
    dh_secret: Callable[[bytes], bytes]  # It turns 64 random bytes into an exchange secret.
    scalarmult: Callable[[bytes, bytes], bytes]
    # These steps of μKummer let the caller hash a message that does not fit in memory.
    commit: Callable[[bytes], bytes]
    respond: Callable[[bytes, bytes, bytes], bytes]
    commitment: Callable[[bytes, bytes], bytes | None]
    image_digest: Callable[[bytes], bytes]
    # `prepare` gives a μKummer public key's table, or None if a table would not be faster.
    prepare: Callable[[bytes], bytes | None]
    verify_prepared: Callable[[bytes, bytes, bytes], bool]


def _commitment(public: bytes, signature: bytes) -> bytes | None:
    """The signer's R, or None if no message can make the signature valid."""
    try:
        return sig.commitment(public, signature)
    except RefusedError:
        return None


def _scheme_engine(scheme: Scheme) -> SchemeEngine:
    return SchemeEngine(
        expand=scheme.stored_key,
        sign=scheme.sign,
        verify=scheme.verify,
        dh_public=scheme.dh_keygen,
        dh_exchange=scheme.dh_exchange,
        dh_derive_key=partial(dh.derive_key, scheme.dh_exchange),
    )


MODEL = Engine(
    backend="python",
    schemes={scheme: _scheme_engine(scheme) for scheme in SCHEMES},
    dh_secret=dh.secret_from_entropy,
    scalarmult=dh.scalarmult,
    commit=sig.commit,
    respond=sig.respond,
    commitment=_commitment,
    image_digest=manifest.digest,
    prepare=lambda public: None,
    verify_prepared=lambda table, message, signature: sig.verify(
        table[: sig.PUBLIC_SIZE], message, signature
    ),
)
