"""The engine in C. The library only says that it refuses, so the causes are found here."""

from typing import NoReturn

from .. import _native, dh, sig
from ..encoding import le
from ..errors import RefusedError
from ..schemes.qdsa import protocol as qdsa_protocol
from .model import Engine

_ZERO, _ONE = (le(m, dh.SECRET_SIZE) for m in (0, 1))


def _has_sizes(public: bytes, signature: bytes) -> bool:
    return len(public) == sig.PUBLIC_SIZE and len(signature) == sig.SIGNATURE_SIZE


def _refuse_scalar() -> NoReturn:
    raise RefusedError("a hash gave the scalar 0, 1 or N - 1, which the formulas do not cover")


def _refuse_exchange(secret: bytes, peer: bytes) -> NoReturn:
    """Raise the error that the model would, without showing it the secret: it is not constant-time.

    The model runs on the scalar 0 if the secret is a multiple of N, and on 1 otherwise. That brings
    out every cause but one, which is therefore the cause if the model answers.
    """
    dh.dh_exchange(_ONE if _native.dh_public(secret) else _ZERO, peer)
    raise RefusedError("the shared point has a zero coordinate")


NATIVE = Engine(
    expand=lambda secret: _native.expand(secret) or _refuse_scalar(),
    sign=lambda key, message: _native.sign(key, message) or _refuse_scalar(),
    verify=lambda public, message, signature: (
        _has_sizes(public, signature) and _native.verify(public, message, signature) is not None
    ),
    commit=lambda nonce: _native.commit(nonce) or _refuse_scalar(),
    respond=_native.respond,
    commitment=lambda public, signature: (
        _native.commitment(public, signature) if _has_sizes(public, signature) else None
    ),
    prepare=_native.prepare,
    verify_prepared=lambda table, message, signature: (
        len(signature) == sig.SIGNATURE_SIZE
        and _native.verify_prepared(table, message, signature) is not None
    ),
    dh_secret=_native.dh_secret,
    dh_public=lambda secret: _native.dh_public(secret) or _refuse_exchange(secret, dh.BASE_POINT),
    dh_exchange=lambda m, peer: _native.dh_exchange(m, peer) or _refuse_exchange(m, peer),
    # Only a bad point is refused. The model says what is bad, and needs no secret for that.
    scalarmult=lambda m, point: _native.scalarmult(m, point) or dh.scalarmult(_ZERO, point),
    qdsa_expand=lambda secret: _native.qdsa_expand(secret) or _refuse_scalar(),
    qdsa_sign=lambda key, message: _native.qdsa_sign(key, message) or _refuse_scalar(),
    qdsa_verify=lambda public, message, signature: (
        (len(public), len(signature)) == (sig.PUBLIC_SIZE, qdsa_protocol.SIGNATURE_SIZE)
        and _native.qdsa_verify(public, message, signature) is not None
    ),
    # With the scalar 0 the model refuses too: for the peer if that is bad, or else for the result.
    qdsa_dh_public=lambda m: _native.qdsa_dh_public(m) or qdsa_protocol.dh_keygen(_ZERO),
    qdsa_dh_exchange=lambda m, peer: (
        _native.qdsa_dh_exchange(m, peer) or qdsa_protocol.dh_exchange(_ZERO, peer)
    ),
)
