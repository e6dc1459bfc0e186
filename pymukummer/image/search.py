"""Finding the manifest in a firmware file."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from .. import manifest as manifests
from ..api.engine import current
from ..errors import InputError, RefusedError
from ..flash.contents import ADDRESS_SPACE, ERASED, MAX_SIZE, Contents, Region
from ..flash.formats import Firmware
from ..manifest import Manifest
from .signed import SignedImage, manifest_span

_MOST_MANIFESTS = 32


def refuse_if_signed(firmware: Firmware, within: range) -> None:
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
    return current().image_digest(image.data) == image.manifest.digest


def find(firmware: Firmware, manifest_address: int | None) -> SignedImage:
    """The signed image in a file, or RefusedError if it has none."""
    if firmware.format == "bin":
        image = _find_in_binary(firmware)
        if manifest_address not in (None, image.manifest_address):
            raise RefusedError(f"the manifest is at {image.manifest_address:#x}")
        return image
    places = [manifest_address] if manifest_address is not None else _marks(firmware.contents)
    if len(places) > _MOST_MANIFESTS:
        raise InputError("it seems to hold many manifests: give the address of one")
    found = [(i.manifest_address, i.manifest, _is_intact(i)) for i in _images_at(firmware, places)]
    if not found:
        where = "" if manifest_address is None else f" at {manifest_address:#x}"
        raise RefusedError(f"the file has no manifest{where} that describes an image in it")
    # A damaged image counts too, if its key shows that it is no stray mark.
    keys = {manifest.key_id for _, manifest, is_intact in found if is_intact}
    spans = {place: manifest.span for place, manifest, _ in found if manifest.key_id in keys}
    # An image may carry another, signed for a second chip.
    outermost = [place for place in spans if not any(place in span for span in spans.values())]
    if spans and len(outermost) != 1:
        addresses = ", ".join(f"{place:#x}" for place in outermost or spans)
        raise InputError(f"it holds several images: choose the manifest's address from {addresses}")
    image = next(_images_at(firmware, outermost or [found[0][0]]))
    manifest = Region(image.manifest_address, bytes(image.manifest))
    regions = Region(image.manifest.address, image.data), manifest
    if firmware.elf and not all(map(firmware.elf.has_in_segments, regions)):
        raise RefusedError("the ELF's segments, which programmers write, differ from its sections")
    return image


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
            manifest = Manifest.from_bytes(contents.read(manifest_span(place)))
            span = manifest.span
            if (
                manifest.length <= MAX_SIZE
                and place not in span
                and contents.within(span[:1]).regions
            ):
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
