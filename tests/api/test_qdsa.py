"""qDSA's public functions, on each back end."""

import pytest

import pymukummer
from pymukummer import InputError, RefusedError, qdsa, sig
from pymukummer.api import engine
from pymukummer.encoding import integer, le
from pymukummer.operations import Result
from pymukummer.params import COFACTOR, N
from pymukummer.schemes.qdsa import protocol as qdsa_protocol

from support import qdsa_cases

CALLS = {
    "qdsa_keygen": lambda secret: qdsa.keygen(secret)[1],
    "qdsa_sign": qdsa.sign,
    "qdsa_dh_keygen": lambda secret: qdsa.dh_keygen(secret)[1],
    "qdsa_dh_exchange": qdsa.dh_exchange,
}


@pytest.fixture(autouse=True, params=["python", "native"])
def each_backend(request, monkeypatch):
    monkeypatch.setattr(engine, "_chosen", None)
    pymukummer.set_backend(request.param)


def test_the_recorded_answers():
    for case in qdsa_cases():
        is_valid = case.expected.result is Result.VALID
        if case.operation.name == "qdsa_verify":
            public, signature, message = case.inputs
            assert qdsa.verify(public, message, signature) is is_valid
        elif is_valid:
            assert (CALLS[case.operation.name](*case.inputs),) == case.expected.outputs
        else:
            with pytest.raises(RefusedError):
                CALLS[case.operation.name](*case.inputs)


def test_fresh_keys_work_and_differ():
    (a, A), (b, B), (secret, public) = qdsa.dh_keygen(), qdsa.dh_keygen(), qdsa.keygen()
    assert qdsa.dh_exchange(a, B) == qdsa.dh_exchange(bytearray(b), memoryview(A))
    assert A != B and a[0] % 2 == 0 and secret != qdsa.keygen()[0]
    assert qdsa.verify(public, b"", qdsa.sign(secret, b""))


def test_bad_arguments_are_named():
    secret, public = qdsa.keygen()
    signature = qdsa.sign(secret, b"")
    assert not qdsa.verify(public, b"", signature[:48])
    assert not qdsa.verify(public + b"\0", b"", signature)
    with pytest.raises(InputError, match="secret must have 32 bytes"):
        qdsa.sign(secret[1:], b"")
    with pytest.raises(TypeError, match="encode"):
        qdsa.sign(secret, "text")
    for m, peer, cause in [
        (1, bytes(48), "peer must have 32 bytes"),
        (1, bytes(32), "the peer's point has order 1 or 2"),
        (1, b"\xff" * 32, "not the compression of any point"),
        (N, public, "multiple of N"),
    ]:
        with pytest.raises(RefusedError, match=cause):
            qdsa.dh_exchange(le(m, 32), peer)


def test_an_unlabelled_secret_in_both_schemes_is_given_away_as_the_manual_warns():
    secret, public = qdsa.keygen(bytes(range(32)))
    ours, theirs = pymukummer.sign(secret, b"m"), qdsa.sign(secret, b"m")
    h = qdsa_protocol.challenge(theirs[:32], public, b"m") - COFACTOR * integer(ours[32:])
    d = (integer(ours[:32]) - integer(theirs[32:])) * pow(h, -1, N) % N
    assert d == integer(sig.H(secret)[32:]) % N


def test_key_objects_give_the_models_bytes():
    key, (a, b) = qdsa.SigningKey.generate(), (qdsa.ExchangeKey.generate() for _ in "ab")
    expanded, signature = qdsa_protocol.keygen(key.private_bytes_raw()), key.sign(b"abc")
    assert signature == qdsa_protocol.sign(expanded, b"abc")
    qdsa.VerifyingKey.from_public_bytes(expanded.public).verify(signature, b"abc")
    with pytest.raises(pymukummer.InvalidSignature):
        key.public_key().verify(signature, b"abd")
    peer = b.public_key().public_bytes_raw()
    assert a.exchange(b.public_key()) == qdsa_protocol.dh_exchange(a.private_bytes_raw(), peer)
    assert a.derive_key(b.public_key(), info=b"x") == b.derive_key(a.public_key(), info=b"x")
    with pytest.raises(TypeError, match="ExchangePublicKey of qDSA"):
        a.exchange(pymukummer.ExchangeKey.generate().public_key())
