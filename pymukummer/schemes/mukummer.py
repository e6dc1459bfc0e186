"""The record of μKummer, whose model is in `sig` and `dh`."""

from collections.abc import Iterator

from .. import dh, jacobian, recover, sig
from ..encoding import integer, le
from ..errors import RefusedError
from ..field import FQ, ConcreteField
from ..oracle.curve import group
from ..params import COFACTOR, N
from .record import Forgery, Scheme


def forged_for(T: bytes, s: int, public: bytes, message: bytes) -> bytes:
    """The signature that a verifier accepts if it arrives at T in place of [s]P + [h]Q."""
    return le(s, 32) + sig.challenge(T, public, lambda prefix: sig.H(prefix, message))


def _keyless_forgeries(public: bytes, message: bytes, unwritten: bytes) -> Iterator[Forgery]:
    s = integer(sig.H(message)) % N
    yield Forgery("made for T = [s]P", forged_for(sig.encoded_multiple(s), s, public, message))
    yield Forgery("made for T = Q", forged_for(public, s, public, message))
    J, sP = group(FQ.q), jacobian.decompress(FQ, sig.encoded_multiple(s))
    total = jacobian.compress(FQ, J.add(jacobian.decompress(FQ, public), sP))
    yield Forgery("made for T = Q + [s]P", forged_for(total, s, public, message))
    yield Forgery("made for a T that is never written", forged_for(unwritten, s, public, message))


def _is_public_key(encoded: bytes) -> bool:
    try:
        Q = jacobian.decompress(FQ, encoded)
    except RefusedError:
        return False
    return recover.multiply(FQ, N - 2, Q) == group(FQ.q).multiply(-2, Q)


def _dh_keygen(secret: bytes, F: ConcreteField = FQ) -> bytes:
    return dh.dh_exchange(secret, dh.BASE_POINT, F)


MUKUMMER = Scheme(
    name="mukummer",
    title="μKummer",
    operation_prefix="",
    c_prefix="mk_",
    c_header="mukummer.h",
    number=1,
    secret_label=b"mk-sign1",
    signature_size=sig.SIGNATURE_SIZE,
    s_at=slice(0, 32),
    sign_bits=("w", "v1"),
    negation_bit="v1",
    exchange_point_size=dh.POINT_SIZE,
    cofactor=COFACTOR,
    keygen=sig.keygen,
    sign=sig.sign,
    verify=sig.verify,
    is_public_key=_is_public_key,
    dh_keygen=_dh_keygen,
    dh_exchange=dh.dh_exchange,
    challenge=lambda public, message, signature: integer(signature[32:]),
    keyless_forgeries=_keyless_forgeries,
)
