"""`image`: sign and check firmware images."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from .. import image
from ..api.mukummer import SigningKey
from ..errors import InputError
from ..flash.contents import spelled
from ..plumbing.files import is_stream
from ..plumbing.text import counted, listed, printable
from ._key_options import (
    force_option,
    passphrase,
    passphrase_option,
    public_hex_option,
    public_option,
    refuse_existing,
    secret_option,
    verifying_key,
)
from ._paths import FILE, Named


def _parse_number(text: str | int) -> int:
    with suppress(ValueError):
        if 0 <= (number := int(str(text), 0)) < 2**32:
            return number
    raise ValueError(f"{text!r} is not a whole number of 32 bits, such as 7 or 0x8000")


def _parse_range(_: click.Context, __: click.Parameter, text: str | None) -> range | None:
    if text is None:
        return None
    with suppress(ValueError):
        start, end = (int(part, 0) for part in text.split(":"))
        if 0 <= start < end <= 2**32:
            return range(start, end)
    raise click.BadParameter(f"{text!r} is not START:END, such as 0x18000:0x3c000")


_number_option = partial(click.option, type=_parse_number, metavar="N")
_which_manifest_option = _number_option(
    "--manifest-address", help="Which manifest to read, if the file has several."
)


def _describe(signed: image.SignedImage) -> str:
    manifest = signed.manifest
    rows = {
        "Image": f"{spelled(manifest.span)} ({counted(manifest.length, 'byte')})",
        "Version": manifest.version,
        "Product": manifest.product,
        "Key": f"{manifest.key_id.hex()}...",
        "Digest": manifest.digest.hex(),
        "Manifest": f"{signed.manifest_address:#x}",
    }
    if signed.unsigned:
        spans = [f"{spelled(span)} ({counted(len(span), 'byte')})" for span in signed.unsigned]
        rows["Unsigned"] = listed(spans, 16)
    return "\n".join(f"{name + ':':10}{value}" for name, value in rows.items())


def _holds_image_signed_by(key: SigningKey, path: Path) -> bool:
    public = key.public_key().public_bytes_raw()
    with suppress(OSError, InputError):
        return path.is_file() and public.startswith(image.info(path).manifest.key_id)
    return False


@click.group("image")
def image_command() -> None:
    """Sign and check firmware images, in .bin, .hex and .elf files.

    The signature covers the bytes in flash, their address, a version and a product number.
    """


@image_command.command("sign")
@click.argument("file", type=FILE)
@secret_option
@passphrase_option
@_number_option("--version", required=True, help="A bootloader refuses versions below its least.")
@_number_option("--product", default=0, help="So that one key can serve several.")
@_number_option("--address", help="Where a .bin goes in flash.  [default: 0]")
@click.option(
    "--range",
    "within",
    callback=_parse_range,
    metavar="START:END",
    help="Sign only the bytes from START to just before END, and list the others.",
)
@_number_option("--manifest-address", help="Where the manifest goes.  [default: after the image]")
@_number_option("--board", help="Which part of a micro:bit Universal Hex: 0x9900 or 0x9903.")
@click.option(
    "-o",
    "--out",
    type=Named(dir_okay=False, path_type=Path),
    required=True,
    help="The signed file. The suffix .bin, .hex or .elf chooses its format.",
)
@force_option
def sign_command(
    file: Path,
    secret_key: Path,
    passphrase_file: Path | None,
    version: int,
    product: int,
    address: int | None,
    within: range | None,
    manifest_address: int | None,
    board: int | None,
    out: Path,
    force: bool,
) -> None:
    """Write a copy of FILE with a signed manifest.

    Without --force, the only file that this replaces is an image signed by the same key.
    """
    key = SigningKey.load(secret_key, lambda: passphrase(passphrase_file))
    force = force or _holds_image_signed_by(key, out)
    refuse_existing(out, force)
    signed = image.sign(
        file,
        key,
        version=version,
        product=product,
        address=address,
        within=within,
        manifest_address=manifest_address,
        board=board,
    )
    signed.save(out, overwrite=force)
    is_partial = signed.unsigned and signed.format_for(out) == "bin"
    remark = ", without the unsigned bytes" if is_partial else ""
    click.echo(f"{_describe(signed)}\n{printable(f'Wrote {out}{remark}')}", err=is_stream(out))


@image_command.command("verify")
@click.argument("file", type=FILE)
@public_option
@public_hex_option
@_number_option("--min-version", default=0, help="Refuse an older version.")
@_number_option("--product", help="Refuse an image for another product.")
@_number_option("--address", help="Refuse an image for another address.")
@_which_manifest_option
def verify_command(
    file: Path,
    public_key: Path | None,
    public_hex: str | None,
    min_version: int,
    product: int | None,
    address: int | None,
    manifest_address: int | None,
) -> None:
    """Check a signed FILE as a bootloader would. Exit 1 if it is refused."""
    signed = image.verify(
        file,
        verifying_key(public_key, public_hex),
        min_version=min_version,
        product=product,
        address=address,
        manifest_address=manifest_address,
    )
    click.echo(f"{_describe(signed)}\nThe image is valid.")


@image_command.command("info")
@click.argument("file", type=FILE)
@_which_manifest_option
def info_command(file: Path, manifest_address: int | None) -> None:
    """Show the manifest of a signed FILE, without checking it."""
    signed = image.info(file, manifest_address=manifest_address)
    click.echo(f"{_describe(signed)}\nNothing was checked: `image verify` does that.")
