"""A firmware image's manifest, and the rules by which a bootloader accepts one.

The manifest says where the image lies, how long it is, and which version of which product it is.
It holds a digest of the image, and ends with an ordinary signature of all that.
"""

import struct
from collections.abc import Callable
from dataclasses import astuple, dataclass
from typing import Self

from . import sig
from .errors import RefusedError

MAGIC = b"mkimage"
FORMAT_VERSION = 1
KEY_ID_SIZE = 8
DIGEST_SIZE = 32

_LAYOUT = struct.Struct(f"<7sB4I{KEY_ID_SIZE}s{DIGEST_SIZE}s{sig.SIGNATURE_SIZE}s")
_POLICY_LAYOUT = struct.Struct("<4I")
SIZE, POLICY_SIZE = _LAYOUT.size, _POLICY_LAYOUT.size


@dataclass(frozen=True)
class Manifest:
    """What a signer says of an image. `bytes(manifest)` gives its 112 bytes."""

    address: int  # of the image's first byte
    length: int
    version: int
    product: int
    key_id: bytes  # the first 8 bytes of the public key
    digest: bytes  # TurboSHAKE128 of the image
    signature: bytes = bytes(sig.SIGNATURE_SIZE)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The manifest in these 112 bytes, or RefusedError. Nothing is verified."""
        if len(data) != SIZE or not data.startswith(MAGIC):
            raise RefusedError("these bytes are no manifest")
        _, format_version, *fields = _LAYOUT.unpack(data)
        if format_version != FORMAT_VERSION:
            raise RefusedError(
                f"the manifest has format {format_version}, and only {FORMAT_VERSION} is known"
            )
        return cls(*fields)

    def __bytes__(self) -> bytes:
        return _LAYOUT.pack(MAGIC, FORMAT_VERSION, *vars(self).values())

    @property
    def span(self) -> range:
        """The addresses of the image."""
        return range(self.address, self.address + self.length)


@dataclass(frozen=True)
class Policy:
    """What a bootloader accepts. None accepts any value."""

    address: int | None = None
    max_length: int | None = None
    product: int | None = None
    min_version: int = 0

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(*_POLICY_LAYOUT.unpack(data))

    def __bytes__(self) -> bytes:
        """The C library's mk_image_policy, in which every field has a value."""
        return _POLICY_LAYOUT.pack(*astuple(self))


def digest(image: bytes) -> bytes:
    from Crypto.Hash import TurboSHAKE128  # It is slow to load, and the native engine has its own.

    return TurboSHAKE128.new(data=image, domain=0x1F).read(DIGEST_SIZE)


def describe(
    image: bytes,
    public: bytes,
    *,
    address: int,
    version: int,
    product: int,
    digest: Callable[[bytes], bytes] = digest,
) -> Manifest:
    """The manifest of an image, with no signature yet."""
    return Manifest(address, len(image), version, product, public[:KEY_ID_SIZE], digest(image))


def signed_part(manifest: Manifest) -> bytes:
    return bytes(manifest)[: -sig.SIGNATURE_SIZE]


def signed(manifest: Manifest, sign: Callable[[bytes], bytes]) -> Manifest:
    part = signed_part(manifest)
    return Manifest.from_bytes(part + sign(part))


def check(
    manifest: Manifest,
    image: bytes,
    public: bytes,
    policy: Policy,
    verify: Callable[[bytes, bytes, bytes], bool] = sig.verify,
    digest: Callable[[bytes], bytes] = digest,
) -> None:
    """Raise RefusedError, with the cause, unless a bootloader may start this image."""
    if manifest.key_id != public[:KEY_ID_SIZE]:
        raise RefusedError(
            f"the image is signed by another key, which begins {manifest.key_id.hex()}."
            f" This one begins {public[:KEY_ID_SIZE].hex()}"
        )
    if not verify(public, signed_part(manifest), manifest.signature):
        raise RefusedError("the manifest's signature is not valid")
    if policy.address not in (None, manifest.address):
        raise RefusedError(
            f"the image is for the address {manifest.address:#x}, not {policy.address:#x}"
        )
    if manifest.length == 0:
        raise RefusedError("the image is empty")
    if policy.max_length is not None and manifest.length > policy.max_length:
        raise RefusedError(
            f"the image has {manifest.length:,} bytes, and its slot only {policy.max_length:,}"
        )
    if policy.product not in (None, manifest.product):
        raise RefusedError(f"the image is for product {manifest.product}, not {policy.product}")
    if manifest.version < policy.min_version:
        raise RefusedError(
            f"the image is too old: its version is {manifest.version}, and the least accepted is"
            f" {policy.min_version}"
        )
    if len(image) != manifest.length:
        raise RefusedError(
            f"the image has {len(image):,} bytes, but {manifest.length:,} were signed"
        )
    if digest(image) != manifest.digest:
        raise RefusedError("the image has changed since it was signed")
