"""The engine that runs the C library. The library refuses without a cause, so this finds one."""

from typing import NoReturn

from .. import _native, dh, sig
from ..encoding import le
from ..errors import RefusedError
from ..schemes import MUKUMMER, SCHEMES, Scheme
from .model import Engine, SchemeEngine

_ZERO, _ONE = (le(m, dh.SECRET_SIZE) for m in (0, 1))


def _refuse_signing() -> NoReturn:
    raise RefusedError(
        "the C library refused to use this key: its memory was damaged, or a hash gave the scalar"
        " 0, 1 or N - 1, which the formulas do not cover"
    )


def _scheme_engine(scheme: Scheme) -> SchemeEngine:
    expand, sign, verify, dh_public, dh_exchange, dh_derive_key = (
        getattr(_native, scheme.operation_prefix + name)
        for name in ("expand", "sign", "verify", "dh_public", "dh_exchange", "dh_derive_key")
    )
    signature_size = scheme.signature_size

    def refuse_exchange(secret: bytes, peer: bytes) -> NoReturn:
        """Raise the model's error. The model is not constant-time, so it never gets the secret.

        It runs on the scalar 0 if the secret is a multiple of N, and on 1 otherwise. If it then
        answers, the peer's point and the secret are each sound, so the result is at fault.
        """
        scheme.dh_exchange(_ONE if dh_public(secret) else _ZERO, peer)
        raise RefusedError("the shared point has a zero coordinate, or order 1 or 2")

    def exchange(secret: bytes, peer: bytes) -> bytes:
        shared: bytes | None = dh_exchange(secret, peer)
        return shared or refuse_exchange(secret, peer)

    def derive_key(secret: bytes, own: bytes, peer: bytes, info: bytes, length: int) -> bytes:
        key: bytes | None = dh_derive_key(secret, own, peer, info, length)
        return key or refuse_exchange(secret, peer)

    return SchemeEngine(
        expand=lambda secret: expand(secret) or _refuse_signing(),
        sign=lambda key, message: sign(key, message) or _refuse_signing(),
        verify=lambda public, message, signature: (
            len(public) == sig.PUBLIC_SIZE
            and len(signature) == signature_size
            and verify(public, message, signature) is not None
        ),
        # Only a multiple of N is refused, and the model words that for the scalar 0.
        dh_public=lambda secret: dh_public(secret) or scheme.dh_keygen(_ZERO),
        dh_exchange=exchange,
        dh_derive_key=derive_key,
    )


NATIVE = Engine(
    backend="native",
    schemes={scheme: _scheme_engine(scheme) for scheme in SCHEMES},
    dh_secret=_native.dh_secret,
    # Only a bad point is refused. The model says what is bad, and needs no secret for that.
    scalarmult=lambda m, point: _native.scalarmult(m, point) or dh.scalarmult(_ZERO, point),
    commit=lambda nonce: _native.commit(nonce) or _refuse_signing(),
    respond=lambda key, nonce, h: _native.respond(key, nonce, h) or _refuse_signing(),
    commitment=lambda public, signature: (
        _native.commitment(public, signature)
        if (len(public), len(signature)) == (sig.PUBLIC_SIZE, MUKUMMER.signature_size)
        else None
    ),
    image_digest=_native.image_digest,
    prepare=_native.prepare,
    verify_prepared=lambda table, message, signature: (
        len(signature) == MUKUMMER.signature_size
        and _native.verify_prepared(table, message, signature) is not None
    ),
)
