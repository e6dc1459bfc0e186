"""The record of qDSA."""

from collections.abc import Iterator

from ...encoding import le
from ...errors import RefusedError
from ...params import N
from ..record import Forgery, Scheme
from . import formulas, protocol


def _keyless_forgeries(public: bytes, message: bytes, unwritten: bytes) -> Iterator[Forgery]:
    own = protocol.keygen(message[:32])  # Any key of the attacker's is a pair of [s]P and s.
    yield Forgery("made for R = [s]P", own.public + le(own.d % N, 32))
    # With s = 0, this is what a verifier accepts if Q stands in for [h]Q.
    yield Forgery("made for R = Q", public + bytes(32))


def _is_public_key(encoded: bytes) -> bool:
    try:
        return protocol.dh_exchange(le(N - 1, 32), encoded) == encoded
    except RefusedError:
        return False


def _challenge(public: bytes, message: bytes, signature: bytes) -> int:
    return protocol.challenge(signature[:32], public, message)


QDSA = Scheme(
    name="qdsa",
    title="qDSA",
    operation_prefix="qdsa_",
    c_prefix="mk_qdsa_",
    c_header="qdsa/mukummer_qdsa.h",
    number=2,
    secret_label=b"mk-qdsa1",
    signature_size=protocol.SIGNATURE_SIZE,
    s_at=slice(32, 64),
    sign_bits=("τ", "σ"),
    negation_bit=None,
    exchange_point_size=formulas.ENCODED_SIZE,
    cofactor=1,
    keygen=protocol.keygen,
    sign=protocol.sign,
    verify=protocol.verify,
    is_public_key=_is_public_key,
    dh_keygen=protocol.dh_keygen,
    dh_exchange=protocol.dh_exchange,
    challenge=_challenge,
    keyless_forgeries=_keyless_forgeries,
)
