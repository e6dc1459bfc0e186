"""Options, prompts and output that the commands on keys share."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..api import keyfile
from ..api.mukummer import VerifyingKey
from ..api.roles import MAX_FILE_SIZE
from ..errors import InputError
from ..plumbing.files import read_text, write
from ..sig import PUBLIC_SIZE
from ._paths import FILE, Named, refuse_replacing

SECRET_FILE, PUBLIC_FILE = Path("mukummer.key"), Path("mukummer.pub")
STANDARD = "-"  # This name stands for standard input or standard output.
# Its value stays a string, because a Path cannot tell ./- from -.
FILE_OR_OUTPUT = Named(dir_okay=False, allow_dash=True)

secret_option = click.option(
    "-s",
    "--secret-key",
    type=FILE,
    default=SECRET_FILE,
    show_default=True,
    help="The file of the secret key.",
)
passphrase_option = click.option(
    "--passphrase-file",
    type=FILE,
    help="Take an encrypted key's passphrase from this file's first line, and do not ask for it.",
)
public_option = click.option(
    "-p", "--public-key", type=FILE, help=f"The file of the public key.  [default: {PUBLIC_FILE}]"
)
public_hex_option = click.option(
    "-P", "--public-hex", metavar="HEX", help="The public key itself, as 64 hex digits."
)
force_option = click.option("-f", "--force", is_flag=True, help="Replace existing files.")


def format_option(help: str, *formats: str) -> Callable[[Callable[..., None]], Any]:
    choice = click.Choice(formats)
    return click.option("--format", type=choice, default=formats[0], show_default=True, help=help)


def ask_passphrase(prompt: str, **options: Any) -> str:
    # With no terminal the prompt would read standard input, which may be the message.
    try:
        os.close(os.open("CON" if sys.platform == "win32" else "/dev/tty", os.O_RDONLY))
    except OSError:
        raise InputError(
            "there is no terminal to ask for a passphrase: use a passphrase file"
        ) from None
    try:
        return str(click.prompt(prompt, hide_input=True, err=True, **options))
    except UnicodeDecodeError:
        raise InputError("the passphrase is not text in this locale's encoding") from None


def passphrase(path: Path | None) -> str:
    """The first line of this file or, if there is no file, what the user types."""
    if path is None:
        return ask_passphrase("Passphrase")
    try:
        return read_text(path, MAX_FILE_SIZE).partition("\n")[0].removesuffix("\r")
    except OSError as error:  # The name is left out, because it may be the passphrase itself.
        raise InputError(
            f"the passphrase file cannot be read: {error.strerror}. The option takes the name of a"
            " file, and not the passphrase"
        ) from None


def verifying_key(path: Path | None, digits: str | None) -> VerifyingKey:
    """The key that `public_option` or `public_hex_option` gives."""
    if digits is None:
        return VerifyingKey.load(path or PUBLIC_FILE)
    if path:
        raise InputError("give the public key once, with -p or with -P")
    return VerifyingKey(keyfile.from_hex(digits, "public key", PUBLIC_SIZE))


def refuse_existing(path: Path | str, force: bool) -> None:
    """Raise unless the name is free, or --force allows its file to be replaced."""
    if path != STANDARD and os.path.lexists(path):
        refuse_replacing(Path(path))
        if not force:
            raise InputError(f"{path} exists; --force replaces it")


def emit(content: bytes, path: str, force: bool, mode: int = 0o666) -> None:
    """Write to a file, or to standard output if the name is -."""
    if path == STANDARD:
        click.echo(content, nl=False)
    else:
        refuse_existing(path, force)
        write(Path(path), content, mode=mode, replace=force)
