"""Signed firmware images, in `.bin`, `.hex` and `.elf` files.

    signed = image.sign("app.hex", SigningKey.load("release.key"), version=7)
    signed.save("signed.hex")
    image.verify("signed.hex", VerifyingKey.load("release.pub"), min_version=7)

A signature covers the bytes that the file puts in flash, with their address, a version and a
product number. The C library's `mk_image_init` checks the same manifest on a device.
"""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, TypeAlias

from . import manifest as manifests
from .api import mukummer
from .api.mukummer import SigningKey, VerifyingKey
from .errors import InputError, InvalidSignature, RefusedError
from .flash import intel_hex
from .flash.contents import ADDRESS_SPACE, ERASED, MAX_SIZE, Contents, Region, overlap, spelled
from .flash.formats import Firmware, format_of_name, read_firmware
from .manifest import Manifest, Policy
from .plumbing.files import atomic

__all__ = ["Manifest", "SignedImage", "info", "sign", "verify"]

# A path, the content of a file, or an open binary file.
Source: TypeAlias = str | PathLike[str] | bytes | bytearray | memoryview | IO[bytes]

_MOST_MANIFESTS = 32


@dataclass(frozen=True)
class SignedImage:
    """An image with its manifest, and whatever else their file holds."""

    manifest: Manifest
    manifest_address: int
    data: bytes = field(repr=False)  # the image, with 0xFF in its gaps
    _firmware: Firmware = field(repr=False, compare=False)

    @property
    def unsigned(self) -> tuple[range, ...]:
        """The addresses of the file's other bytes, which the signature does not cover."""
        return tuple(region.span for region in self._rest())

    def format_for(self, path: str | PathLike[str]) -> str:
        """The format in which `save` writes this file: that of its suffix, or else the source's."""
        return format_of_name(str(path)) or self._firmware.format

    def export(self, format: str | None = None) -> bytes:
        """The content of a file in the format "bin", "hex" or "elf"; by default the source's.

        A .bin holds the image and then its manifest, and nothing unsigned.
        """
        return b"".join(self._encode(format or self._firmware.format))

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write a file. Without `overwrite`, an existing one is a FileExistsError."""
        chunks = self._encode(self.format_for(path))
        with atomic(Path(path), replace=overwrite) as file:
            file.writelines(chunks)

    def _rest(self) -> tuple[Region, ...]:
        contents = self._firmware.contents.without(self.manifest.span)
        return contents.without(_place(self.manifest_address)).regions

    def _encode(self, format: str) -> Iterable[bytes]:
        image = Region(self.manifest.address, self.data)
        manifest = Region(self.manifest_address, bytes(self.manifest))
        if format == "hex":
            return intel_hex.encode(sorted([image, manifest, *self._rest()]), self._firmware.entry)
        if format == "elf":
            if self._firmware.elf is None:
                raise InputError("an ELF can be written only from an ELF: choose .hex or .bin")
            return [self._firmware.elf.with_regions({".mk_fill": image, ".mk_manifest": manifest})]
        if format != "bin":
            raise InputError(f"an image is written as bin, hex or elf, not {format}")
        if not image.span.stop <= manifest.address <= image.address + MAX_SIZE:
            raise InputError(
                f"a .bin has its manifest after the image, which {manifest.address:#x} is not, or"
                f" not within {MAX_SIZE >> 20} MB: choose .hex"
            )
        return image.data, ERASED * (manifest.address - image.span.stop), manifest.data


def sign(
    file: Source,
    key: SigningKey,
    *,
    version: int,
    product: int = 0,
    address: int | None = None,
    within: range | None = None,
    manifest_address: int | None = None,
    board: int | None = None,
) -> SignedImage:
    """Sign the program in a .bin, .hex or .elf file.

    The image runs from the program's first byte to its last. `within` names the addresses to
    consider, for a file that also holds EEPROM, fuses or another program. `address` is where a
    .bin goes in flash, and is 0 by default; the other formats know their own. The manifest follows
    the image, unless it is given an address. `board` chooses a part of a micro:bit Universal Hex.
    """
    if not isinstance(key, SigningKey):
        raise TypeError("key must be a SigningKey")
    _require_words(
        version=version, product=product, address=address, manifest_address=manifest_address
    )
    with _opened(file, board) as firmware:
        _refuse_if_signed(firmware, firmware.flash if within is None else within)
        if firmware.format == "bin":
            firmware = _moved(firmware, address or 0)
        span = _span_to_sign(firmware, within, manifest_address)
        if address not in (None, span.start) and firmware.format != "bin":
            raise InputError(
                f"the program begins at {span.start:#x}, not at {address:#x}. Only a .bin can be"
                " given another address; to sign a part of this file, name its range"
            )
        if manifest_address is None:
            manifest_address = span.stop
            if firmware.contents.within(_place(span.stop)).regions:
                raise InputError("other bytes follow the image, so give the manifest an address")
        if overlap(span, _place(manifest_address)):
            raise InputError(
                f"the program takes {spelled(span)}, so the manifest cannot lie at"
                f" {manifest_address:#x}"
            )
        if _place(manifest_address).stop > ADDRESS_SPACE.stop:
            raise InputError(f"the manifest does not fit at {manifest_address:#x}")
        data = firmware.contents.read(span)
    public = key.public_key().public_bytes_raw()
    unsigned = manifests.describe(
        data, public, address=span.start, version=version, product=product
    )
    return SignedImage(manifests.signed(unsigned, key.sign), manifest_address, data, firmware)


def verify(
    file: Source,
    key: VerifyingKey,
    *,
    min_version: int = 0,
    product: int | None = None,
    address: int | None = None,
    manifest_address: int | None = None,
) -> SignedImage:
    """Check a signed file as a bootloader would, and raise InvalidSignature with the cause.

    The product and the address are compared only if they are given. `manifest_address` chooses
    among several images in one .hex or .elf. The result's `unsigned` lists what is not covered.
    """
    if not isinstance(key, VerifyingKey):
        raise TypeError("key must be a VerifyingKey")
    _require_words(
        min_version=min_version, product=product, address=address, manifest_address=manifest_address
    )
    policy = Policy(address=address, product=product, min_version=min_version)
    try:
        with _opened(file) as firmware:
            image = _find(firmware, manifest_address)
        public = key.public_bytes_raw()
        manifests.check(image.manifest, image.data, public, policy, mukummer.verify)
    except RefusedError as error:
        raise InvalidSignature(str(error)) from None
    return image


def info(file: Source, *, manifest_address: int | None = None) -> SignedImage:
    """Read a signed file without checking it. Nothing in the result can be trusted."""
    _require_words(manifest_address=manifest_address)
    with _opened(file) as firmware:
        try:
            return _find(firmware, manifest_address)
        except RefusedError as error:
            raise InputError(str(error)) from None


def _require_words(**values: int | None) -> None:
    for name, value in values.items():
        if value is not None and not isinstance(value, int):
            raise TypeError(f"{name} must be an int")
        if value is not None and value not in ADDRESS_SPACE:
            raise InputError(f"the {name.replace('_', ' ')} must be from 0 to 0xffffffff")


@contextmanager
def _opened(file: Source, board: int | None = None) -> Iterator[Firmware]:
    """Within the block, an InputError names the file."""
    if isinstance(file, str | PathLike):
        try:
            with Path(file).open("rb") as stream:
                yield read_firmware(stream, str(file), board)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
    elif isinstance(file, bytes | bytearray | memoryview):
        yield read_firmware(io.BytesIO(file), board=board)
    elif isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise TypeError("file must be a path, bytes or an open binary file")
    else:
        yield read_firmware(file, board=board)


def _place(manifest_address: int) -> range:
    return range(manifest_address, manifest_address + manifests.SIZE)


def _moved(binary: Firmware, address: int) -> Firmware:
    return replace(binary, contents=Contents.of([(address, binary.contents.regions[0].data)]))


def _span_to_sign(firmware: Firmware, within: range | None, manifest_address: int | None) -> range:
    contents = firmware.contents
    if manifest_address is not None:
        # A linker script may have reserved the manifest's room, with blank bytes.
        place = _place(manifest_address)
        taken = b"".join(region.data for region in contents.within(place).regions)
        if taken not in (b"", bytes(len(place)), ERASED * len(place)):
            raise InputError(
                f"the manifest needs {spelled(place)}, but the file has other bytes there:"
                " the program may be too large"
            )
        contents = contents.without(place)
    program = contents.within(firmware.flash if within is None else within)
    if not program.regions:
        where = "in flash" if within is None else f"in {spelled(within)}"
        raise InputError(f"it has no bytes {where}; they lie in {spelled(firmware.contents.span)}")
    if within is None:
        program.require_one_memory("Name the one to sign, as in --range {}")
    return program.span


def _refuse_if_signed(firmware: Firmware, within: range) -> None:
    """Signing twice would make the first manifest part of the image, which is never meant."""
    with suppress(RefusedError):
        if firmware.format == "bin":
            is_signed = _is_intact(_find_in_binary(firmware))
        else:
            images = _images_at(firmware, _marks(firmware.contents))
            is_signed = any(i.manifest.address in within and _is_intact(i) for i in images)
        if is_signed:
            raise InputError("it is already signed: sign the file that it was made from")


def _is_intact(image: SignedImage) -> bool:
    return manifests.digest(image.data) == image.manifest.digest


def _find(firmware: Firmware, manifest_address: int | None) -> SignedImage:
    """The signed image in a file, or RefusedError if it has none."""
    if firmware.format == "bin":
        image = _find_in_binary(firmware)
        if manifest_address not in (None, image.manifest_address):
            raise RefusedError(f"the manifest is at {image.manifest_address:#x}")
        return image
    places = [manifest_address] if manifest_address is not None else _marks(firmware.contents)
    if len(places) > _MOST_MANIFESTS:
        raise InputError("it seems to hold many manifests: give the address of one")
    first, intact = None, []
    for image in _images_at(firmware, places):
        first = first or image
        intact += [(image.manifest_address, image.manifest.span)] if _is_intact(image) else []
    if first is None:
        where = "" if manifest_address is None else f" at {manifest_address:#x}"
        raise RefusedError(f"the file has no manifest{where} that describes an image in it")
    # An image may carry another, signed for a second chip.
    outermost = [place for place, _ in intact if not any(place in span for _, span in intact)]
    if len(outermost) > 1:
        addresses = ", ".join(f"{place:#x}" for place in outermost)
        raise InputError(f"it holds several images: choose the manifest's address from {addresses}")
    if outermost and outermost != [first.manifest_address]:
        return next(_images_at(firmware, outermost))
    return first


def _marks(contents: Contents) -> list[int]:
    """The addresses at which a manifest may begin, highest first."""
    marks = (
        region.address + match.start()
        for region in contents.regions
        for match in re.finditer(manifests.MAGIC, region.data)
    )
    return list(islice(marks, _MOST_MANIFESTS + 1))[::-1]


def _images_at(firmware: Firmware, places: Iterable[int]) -> Iterator[SignedImage]:
    """Code that checks images holds the magic bytes too, so not every mark is a manifest."""
    contents = firmware.contents
    for place in places:
        with suppress(RefusedError):
            manifest = Manifest.from_bytes(contents.read(_place(place)))
            span = manifest.span
            if len(span) <= MAX_SIZE and place not in span and contents.within(span[:1]).regions:
                yield SignedImage(manifest, place, contents.read(span), firmware)


def _find_in_binary(firmware: Firmware) -> SignedImage:
    content = firmware.contents.regions[0].data
    end = len(content) - manifests.SIZE
    if end < 0 or not content.startswith(manifests.MAGIC, end):
        raise RefusedError("the file does not end with a manifest")
    manifest = Manifest.from_bytes(content[end:])
    if manifest.address + len(content) > ADDRESS_SPACE.stop:
        raise RefusedError(f"the image does not fit at its address, {manifest.address:#x}")
    # Only erased bytes may lie between the image and a manifest that has an address of its own.
    is_padded = content.count(ERASED, manifest.length, end) == end - manifest.length
    data = content[: manifest.length if is_padded else end]
    contents = Contents.of([(manifest.address, data)])
    return SignedImage(manifest, manifest.address + end, data, replace(firmware, contents=contents))
