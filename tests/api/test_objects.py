import hashlib
import hmac
import io
import os
import stat

import cryptography.exceptions
import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, x25519
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

import pymukummer
from pymukummer import (
    ExchangeKey,
    ExchangePublicKey,
    InputError,
    InvalidSignature,
    SigningKey,
    VerifyingKey,
)
from pymukummer.api import encryption, stream

from support import ROOT, interop

RAW = serialization.Encoding.Raw
STORED = ROOT / "tests" / "data" / "version-1"


@pytest.fixture(params=["python", "native"], autouse=True)
def backend(request):
    before = pymukummer.backend()
    pymukummer.set_backend(request.param)
    yield
    pymukummer.set_backend(before)


@pytest.mark.parametrize(
    ("private", "public"),
    [(ed25519.Ed25519PrivateKey, ed25519.Ed25519PublicKey), (SigningKey, VerifyingKey)],
)
def test_one_signing_program_runs_on_either_import(private, public):
    key = private.generate()
    stored = key.private_bytes(RAW, serialization.PrivateFormat.Raw, serialization.NoEncryption())
    signature = private.from_private_bytes(stored).sign(data=b"abc")
    sent = key.public_key().public_bytes(RAW, serialization.PublicFormat.Raw)
    assert (stored, sent) == (key.private_bytes_raw(), key.public_key().public_bytes_raw())
    assert public.from_public_bytes(sent) == key.public_key() != private.generate().public_key()
    assert public.from_public_bytes(sent).verify(signature=signature, data=b"abc") is None
    for wrong in ((signature, b"abd"), (signature[:-1], b"abc")):
        with pytest.raises(Exception) as raised:
            key.public_key().verify(*wrong)
        assert raised.typename == "InvalidSignature"


@pytest.mark.parametrize(
    ("private", "public"),
    [(x25519.X25519PrivateKey, x25519.X25519PublicKey), (ExchangeKey, ExchangePublicKey)],
)
def test_one_exchange_program_runs_on_either_import(private, public):
    ours, theirs = private.generate(), private.generate()
    sent = theirs.public_key().public_bytes_raw()
    assert ours.exchange(public.from_public_bytes(sent)) == theirs.exchange(ours.public_key())
    with pytest.raises(ValueError):
        ours.exchange(public.from_public_bytes(bytes(len(sent))))
    with pytest.raises(TypeError):
        ours.exchange(sent)


def test_pem_is_refused_not_imitated():
    with pytest.raises(InputError, match="no PEM"):
        SigningKey.generate().private_bytes(
            RAW, serialization.PrivateFormat.Raw, serialization.BestAvailableEncryption(b"x")
        )


def test_objects_and_files_give_the_interop_signatures():
    for case in interop("mukummer")["sign"][::6]:
        secret, public, message, signature = map(bytes.fromhex, case.values())
        key = SigningKey.from_private_bytes(secret)
        assert key.public_key().public_bytes_raw() == public
        assert key.sign(message) == key.sign_file(io.BytesIO(message)) == signature
        key.public_key().verify_file(signature, io.BytesIO(message))
        with pytest.raises(InvalidSignature):
            key.public_key().verify_file(signature, io.BytesIO(message + b"x"))


@pytest.fixture
def small_memory(monkeypatch):
    """A file of more than 30 bytes is too large to sign from memory."""
    monkeypatch.setattr(stream, "_CHUNK_SIZE", 10)
    monkeypatch.setattr(stream, "_MOST_IN_MEMORY", 31)


@pytest.mark.parametrize("size", [0, 30, 31, 40, 345])
def test_a_file_is_signed_from_where_it_stands(size, small_memory):
    key, message = SigningKey.generate(), os.urandom(size)
    file = io.BytesIO(b"skip" + message)
    file.seek(4)
    assert key.sign_file(file) == key.sign(message)


def test_a_file_that_changes_between_the_passes_gets_no_signature(small_memory):
    class Changing(io.BytesIO):
        def seek(self, position):
            self.getbuffer()[-1] ^= 1
            return super().seek(position)

    with pytest.raises(InputError, match="changed while it was being signed"):
        SigningKey.generate().sign_file(Changing(b"firmware" * 9))


@pytest.mark.parametrize("claims_to_seek", [False, True], ids=["posix", "windows"])
def test_a_pipe_is_signed_whole(claims_to_seek, small_memory):
    class Pipe(io.FileIO):
        def seekable(self):
            return claims_to_seek

        def seek(self, *_):
            return 0

    key, message, (reading, writing) = SigningKey.generate(), os.urandom(345), os.pipe()
    os.write(writing, message)
    os.close(writing)
    with io.BufferedReader(Pipe(reading)) as pipe:
        pipe.peek(1)
        assert key.sign_file(pipe) == key.sign(message)


def test_the_derived_key_is_the_documented_hkdf():
    a, b = ExchangeKey.generate(), ExchangeKey.generate()
    parties = sorted(key.public_key().public_bytes_raw() for key in (a, b))
    extracted = hmac.digest(b"pymukummer exchange v1", a.exchange(b.public_key()), hashlib.sha256)
    expected = hmac.digest(extracted, b"".join(parties) + b"use" + b"\1", hashlib.sha256)
    assert a.derive_key(b.public_key(), info=b"use") == expected
    assert b.derive_key(a.public_key(), info=b"use", length=16) == expected[:16]
    for length, info in (1, b""), (33, bytes(200)), (8160, b"use"):
        hkdf = HKDF(hashes.SHA256(), length, b"pymukummer exchange v1", b"".join(parties) + info)
        derived = a.derive_key(b.public_key(), length=length, info=info)
        assert derived == hkdf.derive(a.exchange(b.public_key()))
    with pytest.raises(InputError, match="1 to 8160 bytes"):
        a.derive_key(b.public_key(), length=8161)
    with pytest.raises(pymukummer.RefusedError, match="zero coordinate"):
        a.derive_key(ExchangePublicKey(bytes(48)))


def test_a_key_outlives_a_change_of_back_end():
    key = SigningKey.generate()
    signature = key.sign(b"abc")
    for name in "native", "python":
        pymukummer.set_backend(name)
        assert key.sign(b"abc") == key.sign_file(io.BytesIO(b"abc")) == signature


@pytest.mark.parametrize("kind", [SigningKey, ExchangeKey])
def test_a_repr_shows_the_public_key_alone(kind):
    key = kind.generate()
    public = key.public_key().public_bytes_raw().hex()
    assert repr(key) == str(key) == f"<{kind.__name__} for {public}>"


@pytest.mark.parametrize("format", ["text", "hex", "raw"])
@pytest.mark.parametrize("kind", [SigningKey, ExchangeKey])
def test_saved_keys_load_and_are_not_overwritten(tmp_path, kind, format):
    key, path = kind.generate(), tmp_path / "key"
    key.save(path, format=format)
    key.public_key().save(tmp_path / "pub", format=format)
    with pytest.raises(FileExistsError):
        kind.generate().save(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert kind.load(path).private_bytes_raw() == key.private_bytes_raw()
    assert type(key.public_key()).load(tmp_path / "pub") == key.public_key()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["key", "pub"]


def test_files_of_format_version_1_still_open():
    secret = bytes(range(32))
    assert SigningKey.load(STORED / "signing.key").private_bytes_raw() == secret
    assert SigningKey.load(STORED / "encrypted.key", "cafe\u0301").private_bytes_raw() == secret
    assert ExchangeKey.load(STORED / "exchange.key").public_key() == ExchangePublicKey.load(
        STORED / "exchange.pub"
    )
    assert VerifyingKey.load(STORED / "signing.pub") == SigningKey(secret).public_key()


@pytest.mark.parametrize("file", ["image.bin", io.StringIO("text")])
def test_a_name_or_a_text_file_is_a_type_error(file):
    key = SigningKey.generate()
    with pytest.raises(TypeError, match="open binary file"):
        key.sign_file(file)
    with pytest.raises(TypeError, match="open binary file"):
        key.public_key().verify_file(b"", file)


def test_code_that_catches_cryptographys_exception_catches_ours():
    with pytest.raises(cryptography.exceptions.InvalidSignature):
        SigningKey.generate().public_key().verify(bytes(48), b"")


@pytest.mark.parametrize(
    ("saved", "given"),
    [("café", "cafe\u0301".encode()), ("café".encode(), "café"), (b"\xff\0", bytearray(b"\xff\0"))],
)
def test_a_passphrase_may_be_bytes(saved, given, tmp_path, monkeypatch):
    monkeypatch.setattr(encryption, "_LOG2_COST", 4)
    key = SigningKey.generate()
    key.save(tmp_path / "key", passphrase=saved)
    assert SigningKey.load(tmp_path / "key", given).public_key() == key.public_key()
    with pytest.raises(InputError, match="passphrase is wrong"):
        SigningKey.load(tmp_path / "key", b"\xfe\0")
