"""The commands that make, convert and exchange keys: `keygen`, `pubkey` and `dh`."""

import os
import sys
from pathlib import Path

import click

from ..api import keyfile
from ..api.keyfile import Stored
from ..api.keys import Keep
from ..api.model import MAX_DERIVED_SIZE
from ..api.mukummer import (
    ExchangeKey,
    ExchangePublicKey,
    SigningKey,
    VerifyingKey,
    load_public,
    load_secret,
)
from ..api.roles import is_named_secret, spells_secret
from ..comb import prepared
from ..errors import InputError, RefusedError
from ..plumbing.files import OWNER_ONLY, atomic
from ..plumbing.text import printable
from ._key_options import (
    FILE_OR_OUTPUT,
    SECRET_FILE,
    STANDARD,
    ask_passphrase,
    emit,
    force_option,
    format_option,
    passphrase,
    passphrase_option,
    refuse_existing,
    secret_option,
)
from ._paths import FILE, Named, allow_replacing
from ._shared import refuse_options

_NEW_KEY = Named(dir_okay=False, path_type=Path)

_out_option = click.option(
    "-o", "--out", type=FILE_OR_OUTPUT, default=STANDARD, help="Write to this file; do not print."
)


def _offer_passphrase() -> str | None:
    """A new passphrase, if someone is at a terminal and wants one."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        return None
    prompt = "Passphrase (empty for none)"
    return ask_passphrase(prompt, confirmation_prompt=True, default="", show_default=False) or None


@click.command("keygen")
@click.option(
    "-s",
    "--secret-key",
    type=_NEW_KEY,
    default=SECRET_FILE,
    show_default=True,
    help="Write the secret key to this file, which other users cannot read.",
)
@click.option(
    "-p",
    "--public-key",
    type=_NEW_KEY,
    help="Write the public key to this file.  [default: the secret key's name, with .pub]",
)
@click.option(
    "--dh",
    "is_exchange",
    is_flag=True,
    help="Make a key for key exchange, and not for signatures. With --from, only a hex or raw file"
    " needs this.",
)
@click.option(
    "--encrypt/--no-encrypt",
    default=None,
    help="Ask for a passphrase to encrypt the secret key, or write it in the clear without asking.",
)
@click.option(
    "--passphrase-file", type=FILE, help="Encrypt the secret key under this file's first line."
)
@click.option(
    "--from",
    "source",
    type=FILE,
    help="Write the secret key in this file again, and do not make a new one.",
)
@click.option(
    "--from-passphrase-file",
    type=FILE,
    help="Take the passphrase of the --from key from this file's first line.",
)
@format_option("The format of both files. Only text can be encrypted.", *keyfile.FORMATS)
@force_option
def keygen_command(
    secret_key: Path,
    public_key: Path | None,
    is_exchange: bool,
    encrypt: bool | None,
    passphrase_file: Path | None,
    source: Path | None,
    from_passphrase_file: Path | None,
    format: str,
    force: bool,
) -> None:
    """Make a key pair, or rewrite one in another format or under another passphrase.

    On a terminal, it offers to encrypt the secret key. With --from, an encrypted key keeps its
    passphrase unless you give a new one or --no-encrypt. A hex or raw key that --from rewrites as
    text says from then on what it is for.
    """
    if not source:
        refuse_options("needs --from", "from_passphrase_file")
    if encrypt is False:
        refuse_options("does not go with --no-encrypt", "passphrase_file")
    if format != "text" and (encrypt or passphrase_file):
        raise click.UsageError("an encrypted key needs --format text")
    if spells_secret(str(secret_key)):  # It would be printed, and stored as the file's name.
        raise InputError(
            "-s takes the name of the file to write, and this may be a secret key. To import a"
            " secret, put it in a file and give that to --from. If it is a name, add .key to it"
        )
    public_key = public_key or secret_key.with_suffix(".pub")
    if os.path.realpath(secret_key) == os.path.realpath(public_key):
        raise InputError("the secret key and the public key need different files")
    passphrase_files = passphrase_file, from_passphrase_file
    if os.path.realpath(secret_key) not in [os.path.realpath(f) for f in passphrase_files if f]:
        allow_replacing(secret_key)
    for path in (secret_key, public_key):
        refuse_existing(path, force)

    stored = Stored(source) if source else None
    stays_encrypted = stored is not None and stored.is_encrypted and encrypt is not False
    if stays_encrypted and format != "text":
        raise InputError(f"{source} is encrypted, and {format} cannot be: add --no-encrypt")
    if stored:
        key = load_secret(stored, lambda: passphrase(from_passphrase_file), is_exchange)
    else:
        key = ExchangeKey.generate() if is_exchange else SigningKey.generate()

    new_passphrase: str | Keep | None = None
    if passphrase_file:
        new_passphrase = passphrase(passphrase_file)
    elif encrypt:
        new_passphrase = ask_passphrase("New passphrase", confirmation_prompt=True)
    elif stays_encrypted:
        new_passphrase = Keep.AS_LOADED
    elif encrypt is None and format == "text":
        new_passphrase = _offer_passphrase()

    # Both are written before either appears, so a bad path or a full disk costs no existing key.
    with (
        atomic(public_key, replace=force) as public_file,
        atomic(secret_key, mode=OWNER_ONLY, replace=force) as secret_file,
    ):
        secret_file.write(key.export(format, passphrase=new_passphrase))
        public_file.write(key.public_key().export(format))
        public_file.flush()
    protection = "not encrypted" if new_passphrase is None else "encrypted"
    click.echo(printable(f"Secret key: {secret_key} ({protection})\nPublic key: {public_key}"))


def _public_key_to_publish(path: Path, is_exchange: bool) -> VerifyingKey | ExchangePublicKey:
    """One secret in 64 is also a sound public key, so here even a doubtful name is refused."""
    stored = Stored(path)
    key = load_public(stored, is_exchange)
    if stored.kind is None and isinstance(key, VerifyingKey) and is_named_secret(path):
        raise InputError(
            f"{path}: by its name this is a secret key, whose option is -s. If it is a public key,"
            " give it a name that ends in .pub"
        )
    return key


def _prepared_table(public: VerifyingKey | ExchangePublicKey, size: str, format: str) -> bytes:
    if not isinstance(public, VerifyingKey):
        raise InputError("--prepared is for signatures, and this key is for key exchange")
    try:
        return public.export_prepared(size, "c" if format == "text" else format)
    except RefusedError as error:  # Its exit code would mean a bad signature.
        raise InputError(str(error)) from None


@click.command("pubkey")
@secret_option
@click.option(
    "-p", "--public-key", type=FILE, help="Convert the public key in this file, and read no secret."
)
@click.option(
    "--dh",
    "is_exchange",
    is_flag=True,
    help="The key is for key exchange. Only a hex or raw file needs this.",
)
@passphrase_option
@format_option("The format to write. c is an array for firmware.", *keyfile.FORMATS)
@click.option(
    "--prepared",
    "table_size",
    type=click.Choice(list(prepared.TEETH)),
    is_flag=False,
    flag_value="large",
    help="Write a table for mk_verify_prepared, as C or raw.  [default size: large]",
)
@_out_option
@force_option
def pubkey_command(
    secret_key: Path,
    public_key: Path | None,
    is_exchange: bool,
    passphrase_file: Path | None,
    format: str,
    table_size: str | None,
    out: str,
    force: bool,
) -> None:
    """Write the public key of a secret key, or convert a public key to another format."""
    if is_exchange:
        refuse_options("is for signatures, and does not go with --dh", "table_size")
    if public_key:
        refuse_options("does not go with --public-key", "secret_key", "passphrase_file")
        public = _public_key_to_publish(public_key, is_exchange)
    else:
        secret = load_secret(Stored(secret_key), lambda: passphrase(passphrase_file), is_exchange)
        public = secret.public_key()
    content = _prepared_table(public, table_size, format) if table_size else public.export(format)
    emit(content, out, force)


@click.command("dh")
@secret_option
@click.option(
    "-p", "--peer", type=FILE, required=True, help="The file of the other party's public key."
)
@click.option("--info", default="", help="What the key is for. Both parties must give the same.")
@click.option(
    "--length",
    type=click.IntRange(1, MAX_DERIVED_SIZE),
    default=32,
    show_default=True,
    help="The size of the derived key, in bytes.",
)
@click.option("--point", is_flag=True, help="Give the shared point itself, which is not a key.")
@passphrase_option
@format_option("The format of the derived key.", *keyfile.FORMATS[1:])
@_out_option
@force_option
def dh_command(
    secret_key: Path,
    peer: Path,
    info: str,
    length: int,
    point: bool,
    passphrase_file: Path | None,
    format: str,
    out: str,
    force: bool,
) -> None:
    """Derive the symmetric key that you share with a peer. Exit 1 if their key is refused.

    Both parties need a key from `keygen --dh`. The result is what ExchangeKey.derive_key gives in
    Python. Other users cannot read a file that --out writes.
    """
    if point:
        refuse_options("does not go with --point", "info", "length")
    public = ExchangePublicKey.load(peer)
    key = ExchangeKey.load(secret_key, lambda: passphrase(passphrase_file))
    if point:
        shared = key.exchange(public)
    else:
        shared = key.derive_key(public, length=length, info=os.fsencode(info))
    emit(keyfile.plain("mk_shared", shared, format), out, force, OWNER_ONLY)
