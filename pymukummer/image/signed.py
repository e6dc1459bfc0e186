"""An image with its manifest, and the files that can be written from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from .. import manifest as manifests
from ..errors import InputError
from ..flash import intel_hex
from ..flash.contents import ERASED, MAX_SIZE, Region
from ..flash.formats import Firmware, format_of_name
from ..manifest import Manifest
from ..plumbing.files import atomic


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
        return contents.without(manifest_span(self.manifest_address)).regions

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


def manifest_span(manifest_address: int) -> range:
    return range(manifest_address, manifest_address + manifests.SIZE)
