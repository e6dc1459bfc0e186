"""Signed firmware images, in `.bin`, `.hex` and `.elf` files.

    signed = image.sign("app.hex", SigningKey.load("release.key"), version=7)
    signed.save("signed.hex")
    image.verify("signed.hex", VerifyingKey.load("release.pub"), min_version=7)

A signature covers the bytes that the file puts in flash, with their address, a version and a
product number. The C library's `mk_image_init` checks the same manifest on a device.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, TypeAlias

from .. import manifest as manifests
from ..api import mukummer
from ..api.engine import current
from ..api.mukummer import SigningKey, VerifyingKey
from ..errors import InputError, InvalidSignature, RefusedError
from ..flash.contents import ADDRESS_SPACE, ERASED, Contents, overlap, spelled
from ..flash.formats import Firmware, read_firmware
from ..manifest import Manifest, Policy
from .search import find, refuse_if_signed
from .signed import SignedImage, manifest_span

__all__ = ["Manifest", "SignedImage", "info", "sign", "verify"]

# A path, the content of a file, or an open binary file.
Source: TypeAlias = str | PathLike[str] | bytes | bytearray | memoryview | IO[bytes]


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
        refuse_if_signed(firmware, firmware.flash if within is None else within)
        if firmware.format == "bin" and address:
            firmware = _moved(firmware, address)
        span = _span_to_sign(firmware, within, manifest_address)
        if address not in (None, span.start) and firmware.format != "bin":
            raise InputError(
                f"the program begins at {span.start:#x}, not at {address:#x}. Only a .bin can be"
                " given another address; to sign a part of this file, name its range"
            )
        if manifest_address is None:
            manifest_address = span.stop
            if firmware.contents.within(manifest_span(span.stop)).regions:
                raise InputError("other bytes follow the image, so give the manifest an address")
        if overlap(span, manifest_span(manifest_address)):
            raise InputError(
                f"the program takes {spelled(span)}, so the manifest cannot lie at"
                f" {manifest_address:#x}"
            )
        if manifest_span(manifest_address).stop > ADDRESS_SPACE.stop:
            raise InputError(f"the manifest does not fit at {manifest_address:#x}")
        data = firmware.contents.read(span)
    public = key.public_key().public_bytes_raw()
    unsigned = manifests.describe(
        data,
        public,
        address=span.start,
        version=version,
        product=product,
        digest=current().image_digest,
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
            image = find(firmware, manifest_address)
        public, digest = key.public_bytes_raw(), current().image_digest
        manifests.check(image.manifest, image.data, public, policy, mukummer.verify, digest)
    except RefusedError as error:
        raise InvalidSignature(str(error)) from None
    return image


def info(file: Source, *, manifest_address: int | None = None) -> SignedImage:
    """Read a signed file without checking it. Nothing in the result can be trusted."""
    _require_words(manifest_address=manifest_address)
    with _opened(file) as firmware:
        try:
            return find(firmware, manifest_address)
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


def _moved(binary: Firmware, address: int) -> Firmware:
    return replace(binary, contents=Contents.of([(address, binary.contents.regions[0].data)]))


def _span_to_sign(firmware: Firmware, within: range | None, manifest_address: int | None) -> range:
    contents = firmware.contents
    if manifest_address is not None:
        # A linker script may have reserved the manifest's room, with blank bytes.
        place = manifest_span(manifest_address)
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
