"""Finding the manifest in a firmware file."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from .. import manifest as manifests
from ..errors import InputError, RefusedError
from ..flash.contents import ADDRESS_SPACE, ERASED, MAX_SIZE, Contents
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
    return manifests.digest(image.data) == image.manifest.digest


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
            manifest = Manifest.from_bytes(contents.read(manifest_span(place)))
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
