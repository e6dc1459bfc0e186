"""Directed cases for checking a firmware image: each rule of a manifest, on both of its sides.

Most of the refused manifests are properly signed, so that only the rule in question refuses them.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from Crypto.Hash import SHAKE128, TurboSHAKE128

from ... import manifest as manifests
from ... import sig
from ...encoding import integer, le
from ...manifest import Manifest, Policy
from ...operations.draw import Draw
from ...schemes import MUKUMMER
from ..case import Flag, Question, Questions, ask

_RATE = 168
_TOP = 2**32 - 1
_SIGNED = Flag.POLICY, Flag.OWNER_ONLY
_POLICY = Policy(address=0x0801_4000, max_length=0x1_0100, product=0x0102_0304, min_version=0x20100)


def _flipped(value: bytes, bit: int) -> bytes:
    return le(integer(value) ^ 1 << bit, len(value))


class _Signer:
    def __init__(self, draw: Draw) -> None:
        self.key, self.image = sig.keygen(draw.bytes(32)), draw.bytes(200)

    def manifest(self, image: bytes | None = None) -> Manifest:
        """One that the usual policy accepts, but with no signature yet."""
        return manifests.describe(
            self.image if image is None else image,
            self.key.public,
            address=_POLICY.address or 0,
            version=_POLICY.min_version,
            product=_POLICY.product or 0,
        )

    def sign(self, manifest: Manifest) -> Manifest:
        return manifests.signed(manifest, partial(sig.sign, self.key))

    def ask(
        self,
        comment: str,
        flag: Flag | tuple[Flag, ...],
        manifest: Manifest | bytes,
        policy: Policy = _POLICY,
        image: bytes | None = None,
    ) -> Question:
        image = self.image if image is None else image
        return ask(comment, flag, self.key.public, bytes(policy), bytes(manifest), image)


def verify_image(draw: Draw) -> Questions:
    signer = _Signer(draw)
    yield from _accepted(signer, draw)
    yield from _against_the_policy(signer)
    yield from _malformed(signer)
    yield from _changed_after_signing(signer)
    for comment, manifest in _wrongly_signed(signer, draw):
        yield signer.ask(comment, Flag.FORGERY, manifest)


def _accepted(signer: _Signer, draw: Draw) -> Questions:
    usual = signer.manifest()
    for comment, version, least in (
        ("the version is the least", _POLICY.min_version, _POLICY.min_version),
        ("the version is greater, but not in its low bytes", 0x30000, 0x2FFFF),
        ("the version is 2^31, which is not negative", 2**31, 1),
        ("the version and the least are both 0", 0, 0),
        ("the version and the least are both 2^32 - 1", _TOP, _TOP),
    ):
        manifest = signer.sign(replace(usual, version=version))
        yield signer.ask(comment, Flag.BOUNDARY, manifest, replace(_POLICY, min_version=least))
    for comment, room in (
        ("the image fills its slot", usual.length),
        ("a slot of 2^31 bytes", 2**31),
    ):
        policy = replace(_POLICY, max_length=room)
        yield signer.ask(comment, Flag.BOUNDARY, signer.sign(usual), policy)
    zeros = signer.sign(replace(usual, address=0, product=0))
    yield signer.ask("address 0, product 0", Flag.BOUNDARY, zeros, Policy(0, usual.length, 0))
    for size in 1, _RATE - 1, _RATE, _RATE + 1, 2 * _RATE - 1, 2 * _RATE:
        image = draw.bytes(size)
        manifest = signer.sign(signer.manifest(image))
        yield signer.ask(f"the image's length is {size}", Flag.HASH_BLOCK, manifest, image=image)


def _against_the_policy(signer: _Signer) -> Questions:
    usual = signer.manifest()
    for comment, version, least in (
        ("the version is one too old", _POLICY.min_version - 1, _POLICY.min_version),
        ("the version is too old, but not in its low bytes", 0x1FFFF, 0x20000),
        ("the version is too old only in its top byte", 0x00FF_FFFF, 0x01FF_FFFF),
        ("the least version is 2^31, which is not negative", 1, 2**31),
        ("the version is 0", 0, 1),
        ("the version is 0, and the least is 2^32 - 1", 0, _TOP),
    ):
        manifest = signer.sign(replace(usual, version=version))
        yield signer.ask(comment, _SIGNED, manifest, replace(_POLICY, min_version=least))
    for name in "address", "product":
        wanted = getattr(usual, name)
        others = {f"differs in byte {byte}": wanted ^ 1 << 8 * byte for byte in range(4)}
        for how, value in (others | {"is 0": 0, "is 2^32 - 1": _TOP}).items():
            change: dict[str, Any] = {name: value}
            manifest = signer.sign(replace(usual, **change))
            yield signer.ask(f"the {name} {how}", _SIGNED, manifest)
        policy = replace(_POLICY, **{name: 0})
        yield signer.ask(f"the policy's {name} is 0", _SIGNED, signer.sign(usual), policy)
    for comment, room in (
        ("one byte too large for its slot", usual.length - 1),
        ("given no room", 0),
    ):
        policy = replace(_POLICY, max_length=room)
        yield signer.ask(f"the image is {comment}", _SIGNED, signer.sign(usual), policy)


def _malformed(signer: _Signer) -> Questions:
    usual, image = signer.manifest(), signer.image
    empty = signer.sign(signer.manifest(b""))
    yield signer.ask("the image is empty", _SIGNED, empty, image=b"")
    head = manifests.signed_part(usual)
    for comment, start in (
        ("a signed message that is no manifest", b"Mkimage\1"),
        ("a signed manifest of format 0", b"mkimage\0"),
        ("a signed manifest of format 2", b"mkimage\2"),
    ):
        other = start + head[len(start) :]
        yield signer.ask(comment, _SIGNED, other + sig.sign(signer.key, other))
    for comment, manifest in {
        "names another key": replace(usual, key_id=_flipped(usual.key_id, 63)),
        "states a length that is one too great": replace(usual, length=usual.length + 1),
        "states a length that is one too small": replace(usual, length=usual.length - 1),
        "states a length that is 2^16 too great": replace(usual, length=usual.length + 2**16),
        "has SHAKE128 for its digest": replace(usual, digest=SHAKE128.new(image).read(32)),
        "has a digest with another domain byte": replace(
            usual, digest=TurboSHAKE128.new(data=image, domain=0x06).read(32)
        ),
        "has zeros for its digest": replace(usual, digest=bytes(32)),
    }.items():
        yield signer.ask(f"the manifest {comment}", _SIGNED, signer.sign(manifest))
    for byte in range(manifests.DIGEST_SIZE):
        manifest = signer.sign(replace(usual, digest=_flipped(usual.digest, 8 * byte + byte % 8)))
        yield signer.ask(f"the digest is wrong only in byte {byte}", Flag.FORGERY, manifest)


def _changed_after_signing(signer: _Signer) -> Questions:
    good, image = signer.sign(signer.manifest()), signer.image
    for name in "address", "product", "version":
        old = signer.sign(replace(good, **{name: getattr(good, name) - 1}))
        manifest = replace(good, signature=old.signature)
        yield signer.ask(f"the {name} was put right after signing", Flag.FORGERY, manifest)
    for byte in 0, _RATE - 1, _RATE, len(image) - 1:
        changed = _flipped(image, 8 * byte)
        comment = f"byte {byte} of the image has changed"
        yield signer.ask(comment, Flag.FORGERY, good, image=changed)
    manifest = replace(signer.manifest(changed), signature=good.signature)
    yield signer.ask("the image and its digest have changed", Flag.FORGERY, manifest, image=changed)


def _wrongly_signed(signer: _Signer, draw: Draw) -> Iterator[tuple[str, Manifest]]:
    usual, other = signer.manifest(), sig.keygen(draw.bytes(32))
    head, public = manifests.signed_part(usual), signer.key.public
    signatures = {
        "is by another key": sig.sign(other, head),
        "covers only the first 32 bytes": sig.sign(signer.key, head[:32]),
        "covers only the digest": sig.sign(signer.key, usual.digest),
        "is of the image itself": sig.sign(signer.key, signer.image),
    }
    for comment, forged in MUKUMMER.forgeries(public, sig.sign(signer.key, head), head):
        signatures[f"is a forgery: {comment}"] = forged
    for comment, signature in signatures.items():
        yield f"the signature {comment}", replace(usual, signature=signature)
    theirs = replace(usual, key_id=other.public[: manifests.KEY_ID_SIZE])
    yield "another key's own manifest", manifests.signed(theirs, partial(sig.sign, other))
