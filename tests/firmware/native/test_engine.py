"""The choice of a back end, and what both promise."""

import json
import re
import sys
import threading
from collections import Counter
from types import SimpleNamespace

import pytest
from firmware.library.test_prepared import exceptional

import pymukummer
from pymukummer import _native, dh, kat, manifest, sig
from pymukummer.api import engine
from pymukummer.encoding import le
from pymukummer.operations import OPERATIONS
from pymukummer.params import N
from pymukummer.schemes import MUKUMMER
from pymukummer.targets.bench import host

import support

SECRET = bytes(range(32))
# Each engine's functions for μKummer, side by side.
NATIVE, MODEL = (
    SimpleNamespace(**each._asdict(), **each.schemes[MUKUMMER]._asdict())
    for each in (engine.native_engine(), engine.MODEL)
)


@pytest.fixture(autouse=True)
def native_by_default(monkeypatch):
    monkeypatch.delenv(engine.VARIABLE, raising=False)
    monkeypatch.setattr(engine, "_chosen", None)


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except pymukummer.RefusedError as error:
        return str(error).removesuffix(", or order 1 or 2")


def test_a_user_can_insist(monkeypatch):
    monkeypatch.setenv(engine.VARIABLE, "python")
    assert pymukummer.backend() == "python"
    signature = pymukummer.sign(SECRET, b"")
    pymukummer.set_backend("native")
    assert pymukummer.backend() == "native"
    monkeypatch.setattr(sig, "sign_in_steps", None)  # so that the model cannot sign
    assert pymukummer.sign(SECRET, b"") == signature


def test_an_unknown_name_is_refused(monkeypatch):
    with pytest.raises(pymukummer.InputError, match="'native' or 'python', not 'fast'"):
        pymukummer.set_backend("fast")
    monkeypatch.setenv(engine.VARIABLE, "c")
    with pytest.raises(pymukummer.InputError, match="PYMUKUMMER_BACKEND must be"):
        pymukummer.keygen()


def test_vectors_never_come_from_an_engine(monkeypatch):
    monkeypatch.setenv(engine.VARIABLE, "which is an error if it is ever read")
    for name in ("keygen", "sign", "verify", "dh_exchange", "scalarmult"):
        assert next(kat.cases(OPERATIONS[name])).expected


@pytest.mark.parametrize("name", ["dh_exchange", "scalarmult"])
def test_refusals_name_the_same_cause(name):
    causes = set()
    for inputs in [(SECRET, b"\xff" * 48), *(case.inputs for case in kat.cases(OPERATIONS[name]))]:
        expected = outcome(getattr(MODEL, name), *inputs)
        assert outcome(getattr(NATIVE, name), *inputs) == expected, inputs
        causes |= {expected} if isinstance(expected, str) else set()
    assert len(causes) >= (4 if name == "dh_exchange" else 1)


def test_the_model_never_sees_a_refused_secret(monkeypatch):
    seen = []
    watched = lambda m, peer: seen.append(m) or dh.dh_exchange(m, peer)  # noqa: E731
    monkeypatch.setitem(vars(MUKUMMER), "dh_exchange", watched)
    assert "zero coordinate" in outcome(NATIVE.dh_exchange, SECRET, bytes(48))
    assert "multiple of N" in outcome(NATIVE.dh_exchange, le(3 * N, 32), dh.BASE_POINT)
    assert seen == [le(1, 32), le(0, 32)]


@pytest.mark.parametrize("m", [0, 1, 2, N - 2, N - 1, N, N + 1, 2**256 - 1])
def test_public_points_at_the_limits(m):
    assert outcome(NATIVE.dh_public, le(m, 32)) == outcome(MODEL.dh_public, le(m, 32))


@pytest.mark.parametrize("m", [2, 3, N - 1, N + 5, 2**512 - 1])
def test_generated_secrets_are_even_and_reduced(m):
    assert NATIVE.dh_secret(le(m, 64)) == MODEL.dh_secret(le(m, 64)) == le(m % N // 2 * 2, 32)


@pytest.mark.parametrize("engine", [NATIVE, MODEL], ids=["native", "python"])
def test_the_steps_make_the_same_signature(engine):
    key, message = engine.expand(SECRET), b"in pieces"
    public, nonce = key[-32:], sig.H(key[:32], message)
    R = engine.commit(nonce)
    signature = engine.respond(key, nonce, sig.H(R, public, message)[:16])
    assert signature == engine.sign(key, message)
    assert engine.commitment(public, signature) == R
    for wrong in ((public[1:], signature), (public, signature + b"\0"), (public, b"\xff" * 48)):
        assert engine.commitment(*wrong) is None
        assert engine.verify(wrong[0], message, wrong[1]) is False


def verdict(key, message, signature):
    try:
        key.verify(signature, message)
    except pymukummer.InvalidSignature:
        return False
    return True


def test_a_prepared_key_gives_the_models_verdicts():
    cases = [case.inputs for case in kat.cases(OPERATIONS["verify"], full=False)]
    cases += [
        (public, signature, message) for public, message, signature in exceptional("large").values()
    ]
    verdicts = Counter()
    for public, signature, message in cases:
        key = pymukummer.VerifyingKey(public)
        key._verifier.table = NATIVE.prepare(public)
        assert verdict(key, message, signature) == sig.verify(public, message, signature)
        verdicts[verdict(key, message, signature), bool(key._verifier.table)] += 1
    assert verdicts[True, False] == 0 and min(verdicts[True, True], verdicts[False, True]) > 5


def test_the_wide_reduction_carries_between_64_bit_digits(rng):
    near_the_order = [N * 64 >> shift & 2**64 - 1 for shift in (0, 64, 128, 192)]
    digits = [0, 1, 2**63, 2**64 - 2, 2**64 - 1, *near_the_order]
    for _ in range(20_000):
        wide = b"".join(le(digit, 8) for digit in rng.choices(digits, k=8))
        even = int.from_bytes(wide, "little") % N & ~1
        assert _native.dh_secret(wide) == (le(even, 32) if even else None)


def test_an_uncovered_nonce_is_an_error():
    with pytest.raises(pymukummer.RefusedError, match="scalar 0, 1 or N - 1"):
        NATIVE.commit(bytes(64))


@pytest.mark.parametrize("size", [0, 1, 167, 168, 169, 336, 2**16 + 1])
def test_an_images_digest_is_the_models(size, rng):
    image = rng.randbytes(size)
    assert _native.image_digest(image) == manifest.digest(image)


def test_the_extension_checks_its_own_arguments():
    key = NATIVE.expand(SECRET)
    for arguments in ([key], [key, b"", b""], [key, bytearray(1)], [key, memoryview(b"")]):
        with pytest.raises(TypeError):
            _native.sign(*arguments)
    with pytest.raises(ValueError, match="expected 100 bytes, not 99"):
        _native.sign(key[1:], b"")
    for length, error in (-1, ValueError), (2**70, OverflowError), (b"", TypeError):
        with pytest.raises(error):
            _native.dh_derive_key(SECRET, dh.BASE_POINT, dh.BASE_POINT, b"", length)
    peer = _native.qdsa_dh_public(SECRET)
    derived = [_native.qdsa_dh_derive_key(SECRET, peer, peer, b"", n) for n in (0, 8160, 8161)]
    assert [key and len(key) for key in derived] == [None, 8160, None]
    with pytest.raises(ValueError, match="no path"):
        _native.use_path("neon")


def test_other_threads_run_and_cannot_change_the_message():
    key, message = pymukummer.SigningKey(SECRET), bytearray(20_000_000)
    expected, signatures = key.sign(message), []
    signer = threading.Thread(target=lambda: signatures.append(key.sign(message)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # so that we run again only when the signer gives up the GIL
    try:
        signer.start()
        message[-1] = 1
        was_signing = not signatures
    finally:
        sys.setswitchinterval(interval)
    signer.join(60)
    assert was_signing
    assert signatures == [expected]


def test_bench_host(tmp_path):
    done = support.cli("bench", "host", "--json", tmp_path / "json", "--html", tmp_path / "html")
    assert done.returncode == 0
    figures = json.loads((tmp_path / "json").read_text())
    assert (figures["version"], figures["backend"]) == (1, "native")
    assert list(figures["paths"]) == list(reversed(_native.paths()))
    assert list(figures["operations"]) == [
        *figures["model"]["ladders"],
        "verify_prepared",
        "derive_key",
        "qdsa_sign",
    ]
    assert not re.search("MISSED|target|limit", done.stdout)
    for speed in figures["operations"].values():
        assert speed["ratio"] == speed["pynacl_microseconds"] / speed["microseconds"]
        assert f"{speed['ratio']:.2f}" in done.stdout
        assert f"{speed['ratio']:.2f}" in (tmp_path / "html").read_text()


def test_bench_host_on_the_model(monkeypatch):
    monkeypatch.setattr(host, "ROUNDS", 2)
    pymukummer.set_backend("python")
    run = host.bench_host(["sign"], "0")
    assert (run.facts["Back end"], list(run.paths["python"])) == ("python", ["sign"])
    with pytest.raises(pymukummer.InputError, match="no operation is named 'wrap'"):
        host.bench_host(["wrap"], "0")
