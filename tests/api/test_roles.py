"""A key in the wrong role is refused, and no secret is shown or stored in the clear unasked."""

import base64
import copy
import hashlib
import os
import pickle
import sys
from pathlib import Path

import pytest
from api.commands import run, snapshot

import pymukummer
from pymukummer import ExchangeKey, InputError, SigningKey, VerifyingKey, qdsa, sig
from pymukummer.api import encryption
from pymukummer.schemes import MUKUMMER, QDSA, SCHEMES

from support import ROOT

pytestmark = pytest.mark.usefixtures("stored_keys")

FACES = {MUKUMMER: pymukummer, QDSA: qdsa}
SECRET = bytes(range(32))
# As one secret in 64 is, this one is also a sound public key.
AMBIGUOUS = sig.keygen(SECRET).public


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
def test_a_generated_signing_secret_has_no_other_use(scheme):
    own = FACES[scheme]
    for secret in own.keygen()[0], own.SigningKey.generate().private_bytes_raw():
        assert secret.startswith(scheme.secret_label)
        assert own.sign(secret, b"m") == scheme.sign(scheme.keygen(secret), b"m")
        for face in FACES.values():
            peer = face.dh_keygen()[1]
            uses = [face.VerifyingKey, face.ExchangeKey, face.dh_keygen]
            uses.append(lambda secret, face=face, peer=peer: face.dh_exchange(secret, peer))
            if face is not own:
                uses += face.keygen, face.SigningKey, lambda s, face=face: face.sign(s, b"m")
            for use in uses:
                with pytest.raises(InputError, match=f"signing secret for {scheme.title}"):
                    use(bytes.fromhex(secret.hex()))
        with pytest.raises(InputError, match="public key is needed"):
            qdsa.ExchangePublicKey(secret)
        with pytest.raises(pymukummer.RefusedError, match="signing secret"):
            qdsa.dh_exchange(SECRET, secret)


def test_an_exchange_secret_has_no_fixed_bytes():
    assert len({pymukummer.dh_keygen()[0][:8] for _ in range(5)}) == 5


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
def test_a_public_key_can_be_told_from_most_other_bytes(scheme, rng):
    assert all(scheme.is_public_key(scheme.keygen(rng.randbytes(32)).public) for _ in range(3))
    assert not scheme.is_public_key(bytes(32))
    assert sum(scheme.is_public_key(rng.randbytes(32)) for _ in range(30)) <= 3


@pytest.mark.parametrize("format", ["text", "hex", "raw"])
def test_a_file_keeps_its_scheme(format):
    for own, other in (pymukummer, qdsa), (qdsa, pymukummer):
        key = own.SigningKey.generate()
        key.save("k", format=format, overwrite=True)
        assert own.SigningKey.load("k").public_key() == key.public_key()
        with pytest.raises(InputError, match=r"^k: this is"):
            other.SigningKey.load("k")


@pytest.mark.parametrize("format", ["hex", "raw"])
@pytest.mark.parametrize(
    "command",
    [
        "pubkey -p new",
        "pubkey -p new --format c",
        "pubkey -p new --prepared",
        "pubkey -p old",
        "pubkey -p agree",
        "pubkey -p lone",
        "pubkey -p lone.key",
        "verify abc -p new",
        "sign abc -x s -s new.pub",
        "sign abc -x s -s public-key.bin",
        "sign abc -x s -s agree",
        "dh -s new -p agree.pub",
        "dh -s old -p agree.pub",
        "keygen --from old.pub",
        "keygen --from new --dh",
        "pubkey -s signing.key -o new --force",
    ],
)
def test_a_bare_file_in_the_wrong_role_is_refused(format, command):
    run(f"keygen -s new --format {format}")
    run(f"keygen -s agree --dh --format {format}")
    old = SigningKey(AMBIGUOUS)
    for key, name in [
        (old, "old"),
        (old.public_key(), "old.pub"),
        (old.public_key(), "public-key.bin"),
        (SigningKey(SECRET), "lone"),
    ]:
        key.save(name, format=format)
    old.save("lone.key", format=format)
    before = snapshot()
    assert not run(command, code=2).stdout
    assert snapshot() == before


@pytest.mark.parametrize("secret", [SECRET, AMBIGUOUS, b"#" + SECRET[1:-2] + b"\nf"])
@pytest.mark.parametrize("format", ["hex", "raw"])
@pytest.mark.parametrize("name", ["k", "device.key", "republic.hex"])
def test_an_unlabelled_key_still_opens_and_can_be_imported(secret, format, name):
    key = SigningKey(secret)
    key.save(name, format=format)
    key.public_key().save("verify.key", format=format)
    assert SigningKey.load(name).private_bytes_raw() == secret
    assert ExchangeKey.load(name).private_bytes_raw() == secret
    assert VerifyingKey.load("verify.key") == key.public_key()
    run(f"keygen --from {name}")
    assert Path("mukummer.key").read_bytes() == key.export()


@pytest.mark.parametrize("format", ["hex", "raw"])
def test_a_key_opens_though_its_name_leaves_no_room_for_a_suffix(format):
    SigningKey(SECRET).save(name := "k" * 255, format=format)
    assert SigningKey.load(name).private_bytes_raw() == SECRET


@pytest.fixture
def encrypted():
    Path("pw").write_text("open sesame\n")
    run("keygen --from signing.key -s a.key --passphrase-file pw")


@pytest.mark.parametrize("name", ["b.key", "a.key"])
def test_a_rewritten_key_stays_encrypted(encrypted, name):
    assert (
        "(encrypted)" in run(f"keygen --from a.key --from-passphrase-file pw -s {name} -f").stdout
    )
    assert SECRET.hex() not in Path(name).read_text()
    assert SigningKey.load(name, "open sesame").private_bytes_raw() == SECRET


def test_encryption_is_dropped_or_changed_only_on_request(encrypted):
    rewrite = "keygen --from a.key --from-passphrase-file pw"
    assert "--no-encrypt" in run(f"{rewrite} -s b --format hex", code=2).stderr
    run(f"{rewrite} -s b --no-encrypt --passphrase-file pw", code=2)
    run(f"{rewrite} -s b --format hex --no-encrypt")
    run(f"{rewrite} -s c --no-encrypt")
    run(f"{rewrite} -s d --passphrase-file abc")
    for name, passphrase in ("b", None), ("c", None), ("d", "abc"):
        assert SigningKey.load(name, passphrase).private_bytes_raw() == SECRET


def test_a_loaded_key_is_saved_as_it_was_protected(encrypted):
    key = SigningKey.load("a.key", "open sesame")
    key.save("b.key")
    assert Path("b.key").read_bytes() == Path("a.key").read_bytes() == key.export()
    with pytest.raises(InputError, match="passphrase=None"):
        key.save("c.key", format="raw")
    assert key.export("raw", passphrase=None) == SECRET


@pytest.mark.parametrize("typed", ["open sesame", ""])
def test_keygen_offers_a_passphrase_on_a_terminal(typed):
    import pty
    import select

    pid, terminal = pty.fork()
    if pid == 0:
        os.execv(sys.executable, [sys.executable, "-m", "pymukummer", "keygen"])
    with os.fdopen(terminal, "r+b", buffering=0) as screen:
        for prompt in b"(empty for none)", b"Repeat":
            shown = b""
            while not (prompt in shown and shown.endswith(b" ")):
                assert select.select([screen], [], [], 60)[0], shown
                shown += screen.read(1000)
            screen.write(typed.encode() + b"\n")
        assert os.waitpid(pid, 0)[1] == 0
    assert ("sealed" in Path("mukummer.key").read_text()) == bool(typed)
    SigningKey.load("mukummer.key", typed)


def test_scrypt_without_memory_says_so(encrypted, monkeypatch):
    scrypt = hashlib.scrypt
    monkeypatch.setattr(
        encryption.hashlib, "scrypt", lambda *a, **k: scrypt(*a, **k | {"maxmem": 1024})
    )
    assert "not enough memory" in run("pubkey -s a.key --passphrase-file pw", code=2).stderr


@pytest.mark.parametrize(
    "typed",
    [
        SECRET.hex(),
        "0x" + SECRET.hex().upper(),
        SECRET.hex(":"),
        base64.b64encode(SECRET).decode(),
        "mk-sign1 and 24 raw bytes, as is",
        (ROOT / "tests/data/version-1/signing.key").read_text(),
    ],
    ids=["hex", "upper", "colons", "base64", "raw", "text"],
)
def test_a_secret_in_place_of_a_name_is_not_echoed(typed):
    piece = typed[-20:-4]
    for line in "sign abc -x s -s", "sign abc", "sign -s signing.key", "keygen --from", "pubkey -p":
        error = run([*line.split(), typed], code=2).stderr
        assert piece not in error and "may be a secret key" in error
    with pytest.raises(OSError) as raised:
        SigningKey.load(typed)
    assert piece not in f"{raised.value} {raised.value!r}"


@pytest.mark.parametrize("typed", [SECRET.hex(), base64.urlsafe_b64encode(SECRET).decode()])
def test_keygen_does_not_name_a_file_after_a_secret(typed):
    before = set(Path().iterdir())
    output = run(["keygen", "-s", typed], code=2).output
    assert typed not in output and "--from" in output
    assert set(Path().iterdir()) == before
    run(["keygen", "-s", f"{typed}.key"])


def test_a_passphrase_in_place_of_a_name_is_not_echoed():
    error = run("pubkey -s encrypted.key --passphrase-file hunter2", code=2).stderr
    assert "hunter2" not in error and "passphrase file cannot be read" in error
    assert "missing.key" in run("pubkey -s missing.key", code=2).stderr


@pytest.mark.parametrize("kind", [SigningKey, ExchangeKey, qdsa.SigningKey, qdsa.ExchangeKey])
def test_a_key_object_does_not_spill_its_secret(kind):
    key = kind.generate()
    with pytest.raises(TypeError):
        vars(key)
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        with pytest.raises(TypeError, match="cannot be pickled"):
            pickle.dumps(key, protocol)
    assert copy.copy(key) is copy.deepcopy(key) is key
    assert pickle.loads(pickle.dumps(key.public_key())) == key.public_key()


def test_a_signature_replaces_only_one_by_the_same_key():
    run("keygen")
    assert "does not name its key" in run("sign abc", code=2).stderr
    run("sign abc -s signing.key")  # The first release's file has this very signature.
    Path("abc").write_text("a later version")
    run("sign abc -s signing.key")
    assert "another key" in run("sign abc", code=2).stderr
    assert "names another key" in run("verify abc", code=1).stderr
    run("verify abc -p signing.pub")
    run("sign abc --force")
    run("verify abc")


def test_files_of_the_third_release_still_open():
    stored = ROOT / "tests/data/version-3"
    assert SigningKey.load(stored / "labelled.hex").private_bytes_raw() == b"mk-sign1" + SECRET[:24]
    run(["verify", "abc", "-p", str(stored / "labelled.pub"), "-x", str(stored / "abc.mksig")])
    for name, secret, public in (
        ("qdsa-signing", qdsa.SigningKey, qdsa.VerifyingKey),
        ("qdsa-exchange", qdsa.ExchangeKey, qdsa.ExchangePublicKey),
    ):
        key = secret.load(stored / f"{name}.key")
        assert key.public_key() == public.load(stored / f"{name}.pub")
