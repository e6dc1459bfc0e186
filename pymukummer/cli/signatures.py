"""The commands on detached signatures: `sign` and `verify`."""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

import click

from ..api import keyfile
from ..api.keyfile import Kind, Role, Stored
from ..api.mukummer import SigningKey
from ..errors import InputError, InvalidSignature
from ..flash.formats import format_of_content
from ..flash.intel_hex import read_intel_hex
from ..plumbing.files import is_same_file, is_stream
from ..schemes import MUKUMMER
from ._key_options import (
    FILE_OR_OUTPUT,
    STANDARD,
    emit,
    force_option,
    format_option,
    passphrase,
    passphrase_option,
    public_hex_option,
    public_option,
    refuse_existing,
    secret_option,
    verifying_key,
)
from ._paths import FILE, Input

_SIGNATURE, _SUFFIX = Kind(MUKUMMER, Role.SIGNATURE), ".mksig"

_message_argument = click.argument(
    "message", metavar="FILE", type=Input(dir_okay=False, allow_dash=True)
)
_intel_hex_option = click.option(
    "--intel-hex", is_flag=True, help="Cover the bytes that FILE puts in flash, and not its text."
)


def _open(message: str, *other_inputs: Path | None) -> IO[bytes]:
    if message == STANDARD and sys.stdin is None:
        raise InputError("standard input is closed")
    # Reading a key from the same pipe would empty it, and the empty message would be signed.
    for path in filter(is_stream, filter(None, other_inputs)):
        if is_same_file(path, 0 if message == STANDARD else Path(message)):
            raise InputError(f"{path} is already the source of the message")
    return click.open_file(message, "rb")


def _covered(file: IO[bytes], intel_hex: bool) -> IO[bytes]:
    """The bytes that the signature is to cover."""
    other = f"`pymukummer image {click.get_current_context().info_name}`"
    if intel_hex:
        address, data = read_intel_hex(file)
        click.echo(
            f"The image has {len(data):,} bytes, from {address:#x} to {address + len(data) - 1:#x}."
            f" A signature does not cover that address, or a version: for those, use {other}.",
            err=True,
        )
        return io.BytesIO(data)
    if hasattr(file, "peek") and (format := format_of_content(file.peek(1024))):
        title = "an ELF file" if format == "elf" else "Intel HEX"
        click.echo(
            f"Note: this looks like {title}, and the signature is of the file. For the bytes that"
            f" it puts in flash, use {other}{', or add --intel-hex' if format == 'hex' else ''}.",
            err=True,
        )
    return file


def _earlier_signature(name: str) -> Stored | None:
    """The signature in the text format that this file holds, if it holds one."""
    with suppress(OSError, InputError):
        if name != STANDARD and os.path.isfile(name):  # noqa: PTH113 (Path's raises on a long name)
            stored = Stored(Path(name))
            return stored if stored.kind == _SIGNATURE else None
    return None


def _refuse_other_signer(earlier: Stored, public: bytes, signature: bytes) -> None:
    is_ours = earlier.names_public_key(public)
    if not is_ours and earlier.value(_SIGNATURE) != signature:
        whose = "does not name its key" if is_ours is None else "was made by another key"
        raise InputError(
            f"{earlier.path} holds a signature that {whose}. Choose another name with -x, or"
            " replace it with --force"
        )


@click.command("sign")
@_message_argument
@secret_option
@click.option(
    "-x",
    "--signature",
    type=FILE_OR_OUTPUT,
    help="Write the signature to this file, or print it for -.  [default: FILE.mksig]",
)
@passphrase_option
@format_option("The format of the signature.", *keyfile.FORMATS)
@_intel_hex_option
@force_option
def sign_command(
    message: str,
    secret_key: Path,
    signature: str | None,
    passphrase_file: Path | None,
    format: str,
    intel_hex: bool,
    force: bool,
) -> None:
    """Write a detached signature of FILE. For -, sign standard input and print the signature.

    FILE may have any size. Without --force, the only file that this replaces is an earlier
    signature in the text format by the same key.
    """
    out = signature or (STANDARD if message == STANDARD else message + _SUFFIX)
    earlier = None if force else _earlier_signature(out)
    may_replace = force or earlier is not None
    refuse_existing(out, may_replace)
    with _open(message, secret_key, passphrase_file) as file:
        key = SigningKey.load(secret_key, lambda: passphrase(passphrase_file))
        signed = key.sign_file(_covered(file, intel_hex))
    public = key.public_key().public_bytes_raw()
    if earlier:
        _refuse_other_signer(earlier, public, signed)
    emit(keyfile.encode(_SIGNATURE, signed, format, public), out, may_replace)


@click.command("verify")
@_message_argument
@public_option
@public_hex_option
@click.option(
    "-x", "--signature", type=FILE, help="The file of the signature.  [default: FILE.mksig]"
)
@_intel_hex_option
def verify_command(
    message: str,
    public_key: Path | None,
    public_hex: str | None,
    signature: Path | None,
    intel_hex: bool,
) -> None:
    """Check a detached signature of FILE, or of standard input for -. Exit 1 if it is bad.

    The key and the signature may each be in the text, hex or raw format.
    """
    if message == STANDARD and not signature:
        raise InputError("name the signature of standard input with -x")
    signature = signature or Path(message + _SUFFIX)
    key = verifying_key(public_key, public_hex)
    with _open(message, public_key, signature) as file:
        stored = Stored(signature)
        try:
            key.verify_file(stored.value(_SIGNATURE), _covered(file, intel_hex))
        except InvalidSignature as error:
            if stored.names_public_key(key.public_bytes_raw()) is False:
                raise InvalidSignature(f"{error}: {signature} names another key") from None
            raise
    click.echo(f"The signature is valid, by the key {key.public_bytes_raw().hex()}")
