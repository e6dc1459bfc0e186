"""The public functions and methods on keys and images, beside PyNaCl's thinnest layer."""

import hashlib
import io
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

import intelhex
from nacl import bindings as sodium

import pymukummer
from pymukummer import image, qdsa
from pymukummer.api.verifier import PREPARE_AFTER

from .timing import Subject, Trial

MESSAGES = {"59 B": os.urandom(59), "1 MB": os.urandom(10**6)}
IMAGES = {"4 KB": os.urandom(4_000), "2 MB": os.urandom(2 * 10**6)}

_ED_PUBLIC, _ED_KEY = sodium.crypto_sign_keypair()
_X_PEER, _X_SECRET = sodium.crypto_box_keypair()
_X25519 = partial(sodium.crypto_scalarmult, _X_SECRET, _X_PEER)


def intel_hex(data: bytes) -> bytes:
    memory, text = intelhex.IntelHex(), io.StringIO()
    memory.frombytes(data)
    memory.write_hex_file(text)
    return text.getvalue().encode()


def _signing(name: str, sign) -> Subject:
    trials = (
        Trial(size, partial(sign, m), partial(sodium.crypto_sign, m, _ED_KEY))
        for size, m in MESSAGES.items()
    )
    return Subject(name, *trials, "Ed25519")


def _verifying(name: str, key, verify) -> Subject:
    trials = (
        Trial(
            size,
            partial(verify, key.sign(m), m),
            partial(sodium.crypto_sign_open, sodium.crypto_sign(m, _ED_KEY), _ED_PUBLIC),
        )
        for size, m in MESSAGES.items()
    )
    return Subject(name, *trials, "Ed25519")


def _scheme(face: ModuleType, prefix: str) -> Iterator[Subject]:
    key, own = face.SigningKey.generate(), face.ExchangeKey.generate()
    public, peer = key.public_key(), face.ExchangeKey.generate().public_key()
    secret, public_bytes = key.private_bytes_raw(), public.public_bytes_raw()
    for _ in range(PREPARE_AFTER):
        public.verify(key.sign(b""), b"")

    yield _signing(f"{prefix}SigningKey.sign", key.sign)
    yield _signing(f"{prefix}sign", partial(face.sign, secret))
    yield _verifying(f"{prefix}VerifyingKey.verify", key, public.verify)
    yield _verifying(f"{prefix}verify", key, lambda s, m: face.verify(public_bytes, m, s))
    yield Subject(
        f"{prefix}ExchangeKey.derive_key",
        Trial(
            "32 B",
            lambda: own.derive_key(peer),
            lambda: sodium.crypto_box_beforenm(_X_PEER, _X_SECRET),
        ),
        Trial("8,160 B", lambda: own.derive_key(peer, length=8160)),
        "crypto_box_beforenm",
    )
    raw_pair = own.private_bytes_raw(), peer.public_bytes_raw()
    for name, ours, theirs, peer_name in (
        ("ExchangeKey.exchange", partial(own.exchange, peer), _X25519, "X25519"),
        ("dh_exchange", partial(face.dh_exchange, *raw_pair), _X25519, "X25519"),
        ("SigningKey.generate", face.SigningKey.generate, sodium.crypto_sign_keypair, "Ed25519"),
        ("keygen", face.keygen, sodium.crypto_sign_keypair, "Ed25519"),
        ("ExchangeKey.generate", face.ExchangeKey.generate, sodium.crypto_box_keypair, "X25519"),
        ("dh_keygen", face.dh_keygen, sodium.crypto_box_keypair, "X25519"),
    ):
        yield Subject(prefix + name, Trial("", ours, theirs), peer=peer_name)


def _files(folder: Path) -> Iterator[Subject]:
    key = pymukummer.SigningKey.generate()
    public = key.public_key()
    yield _signing("SigningKey.sign_file", lambda m: key.sign_file(io.BytesIO(m)))
    yield _verifying(
        "VerifyingKey.verify_file", key, lambda s, m: public.verify_file(s, io.BytesIO(m))
    )
    saves = {
        "plain": partial(key.save, folder / "plain.key", overwrite=True),
        "encrypted": partial(key.save, folder / "encrypted.key", passphrase="x", overwrite=True),
    }
    for save in saves.values():
        save()
    yield Subject("SigningKey.save", *(Trial(*pair) for pair in saves.items()))
    yield Subject(
        "SigningKey.load",
        *(Trial(name, partial(key.load, folder / f"{name}.key", "x")) for name in saves),
    )
    public.save(folder / "key.pub", overwrite=True)
    yield Subject("VerifyingKey.load", Trial("", partial(public.load, folder / "key.pub")))
    yield Subject(
        "VerifyingKey.export_prepared",
        *(Trial(size, partial(public.export_prepared, size)) for size in ("small", "large")),
    )


def _images() -> Iterator[Subject]:
    key = pymukummer.SigningKey.generate()
    signed = {size: image.sign(data, key, version=1).export() for size, data in IMAGES.items()}
    texts = {size: intel_hex(data) for size, data in IMAGES.items()}

    def peer_signs(data: bytes) -> bytes:
        return sodium.crypto_sign(hashlib.sha512(data).digest(), _ED_KEY)

    def peer_verifies(data: bytes, signature: bytes) -> bool:
        return sodium.crypto_sign_open(signature, _ED_PUBLIC) == hashlib.sha512(data).digest()

    yield Subject(
        "image.sign",
        *(
            Trial(size, partial(image.sign, data, key, version=1), partial(peer_signs, data))
            for size, data in IMAGES.items()
        ),
        "Ed25519 of SHA-512",
    )
    yield Subject(
        "image.verify",
        *(
            Trial(
                size,
                partial(image.verify, signed[size], key.public_key()),
                partial(peer_verifies, data, peer_signs(data)),
            )
            for size, data in IMAGES.items()
        ),
        "Ed25519 of SHA-512",
    )
    yield Subject(
        "image.info", *(Trial(size, partial(image.info, signed[size])) for size in IMAGES)
    )
    yield Subject(
        "read_intel_hex",
        *(
            Trial(
                size,
                lambda text=text: pymukummer.read_intel_hex(io.BytesIO(text)),
                lambda text=text: intelhex.IntelHex(io.StringIO(text.decode())).tobinstr(),
            )
            for size, text in texts.items()
        ),
        "intelhex",
    )


def subjects(folder: Path) -> Iterator[Subject]:
    yield from _scheme(pymukummer, "")
    ladder = partial(pymukummer.scalarmult, *pymukummer.dh_keygen())
    yield Subject("scalarmult", Trial("", ladder, _X25519), peer="X25519")
    yield from _files(folder)
    yield from _scheme(qdsa, "qdsa.")
    yield from _images()
