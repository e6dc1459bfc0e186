"""Everyday use on files: `keygen`, `pubkey`, `sign`, `verify` and `dh`."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import click

from ..api import keyfile, keys
from ..api.engine import backend, set_backend
from ..api.flash_image import looks_like_intel_hex, read_intel_hex
from ..api.keyfile import Kind, Stored
from ..comb import prepared
from ..errors import InputError, RefusedError
from ..plumbing.files import atomic, is_stream, read_text, write
from ._paths import Input, Named, allow_replacing, refuse_replacing
from ._shared import FILE, printable, refuse_options

_SECRET_FILE, _PUBLIC_FILE, _SIGNATURE_SUFFIX = Path("mukummer.key"), Path("mukummer.pub"), ".mksig"
_STANDARD = "-"
# These stay strings, because a Path cannot tell ./- from -.
_MESSAGE = Input(dir_okay=False, allow_dash=True)
_OUT = Named(dir_okay=False, allow_dash=True)
_NEW_KEY = Named(dir_okay=False, path_type=Path)
_OWNER_ONLY = 0o600

_secret_option = click.option(
    "-s", "--secret-key", type=FILE, default=_SECRET_FILE, show_default=True, help="Its file."
)
_passphrase_option = click.option(
    "--passphrase-file", type=FILE, help="Take the passphrase from its first line; do not ask."
)
_exchange_option = click.option(
    "--dh", "is_exchange", is_flag=True, help="A key for key exchange, not for signatures."
)
_force_option = click.option("-f", "--force", is_flag=True, help="Replace existing files.")
_intel_hex_option = click.option(
    "--intel-hex", is_flag=True, help="Cover the bytes that FILE puts in flash, not its text."
)
_out_option = click.option(
    "-o", "--out", type=_OUT, default=_STANDARD, help="Write here; do not print."
)


def _format_option(*formats: str) -> Callable[[Callable[..., None]], Any]:
    choice = click.Choice(formats)
    return click.option(
        "--format", type=choice, default=formats[0], show_default=True, help="Of what is written."
    )


def _passphrase(path: Path | None, prompt: str = "Passphrase", confirm: bool = False) -> str:
    if path:
        return read_text(path, keyfile.MAX_FILE_SIZE).partition("\n")[0].removesuffix("\r")
    # With no terminal the prompt would read standard input, which may be the message.
    try:
        os.close(os.open("CON" if sys.platform == "win32" else "/dev/tty", os.O_RDONLY))
    except OSError:
        raise InputError(
            "there is no terminal to ask for a passphrase: use a passphrase file"
        ) from None
    try:
        return str(click.prompt(prompt, hide_input=True, confirmation_prompt=confirm, err=True))
    except UnicodeDecodeError:
        raise InputError("the passphrase is not text in this locale's encoding") from None


def _warn_if_variable_time() -> None:
    if backend() == "python":
        click.echo("Warning: the Python back end is in use; it is not constant-time.", err=True)
        set_backend("python")  # so that the library does not warn again


def _refuse_existing(path: Path | str, force: bool) -> None:
    if path != _STANDARD and os.path.lexists(path):
        refuse_replacing(Path(path))
        if not force:
            raise InputError(f"{path} exists; --force replaces it")


def _emit(content: bytes, path: str, force: bool, mode: int = 0o666) -> None:
    if path == _STANDARD:
        click.echo(content, nl=False)
    else:
        _refuse_existing(path, force)
        write(Path(path), content, mode=mode, replace=force)


def _open(message: str, *other_inputs: Path | None) -> IO[bytes]:
    if message == _STANDARD and sys.stdin is None:
        raise InputError("standard input is closed")
    # Reading a key from the same pipe would empty it, and the empty message would be signed.
    for path in filter(is_stream, filter(None, other_inputs)):
        if path.samefile("/dev/stdin" if message == _STANDARD else message):
            raise InputError(f"{path} is already the source of the message")
    return click.open_file(message, "rb")


def _covered(file: IO[bytes], intel_hex: bool) -> IO[bytes]:
    """What the signature is to cover."""
    if intel_hex:
        address, data = read_intel_hex(file)
        last = address + len(data) - 1
        click.echo(f"The image has {len(data):,} bytes, from {address:#x} to {last:#x}.", err=True)
        return io.BytesIO(data)
    if hasattr(file, "peek") and looks_like_intel_hex(file.peek(1024)):
        click.echo(
            "Note: this looks like Intel HEX, and the signature is of its text. For the bytes that"
            " it puts in flash, add --intel-hex.",
            err=True,
        )
    return file


@click.command("keygen")
@click.option(
    "-s", "--secret-key", type=_NEW_KEY, default=_SECRET_FILE, show_default=True, help="Its file."
)
@click.option(
    "-p", "--public-key", type=_NEW_KEY, help="Its file.  [default: the secret's, as .pub]"
)
@_exchange_option
@click.option("--encrypt", is_flag=True, help="Ask for a passphrase to encrypt the secret key.")
@click.option("--passphrase-file", type=FILE, help="Encrypt it under this file's first line.")
@click.option("--from", "source", type=FILE, help="Rewrite this secret key; do not make one.")
@click.option("--from-passphrase-file", type=FILE, help="The passphrase of the --from key.")
@_format_option(*keyfile.FORMATS)
@_force_option
def keygen_command(
    secret_key: Path,
    public_key: Path | None,
    is_exchange: bool,
    encrypt: bool,
    passphrase_file: Path | None,
    source: Path | None,
    from_passphrase_file: Path | None,
    format: str,
    force: bool,
) -> None:
    """Make a key pair, or rewrite one in another format or under another passphrase."""
    if not source:
        refuse_options("needs --from", "from_passphrase_file")
    if format != "text":
        refuse_options("needs --format text", "encrypt", "passphrase_file")
    public_key = public_key or secret_key.with_suffix(".pub")
    if os.path.realpath(secret_key) == os.path.realpath(public_key):
        raise InputError("the secret key and the public key need different files")
    passphrase_files = passphrase_file, from_passphrase_file
    if os.path.realpath(secret_key) not in [os.path.realpath(f) for f in passphrase_files if f]:
        allow_replacing(secret_key)
    for path in (secret_key, public_key):
        _refuse_existing(path, force)
    _warn_if_variable_time()
    if source:
        key = keys.load_secret(source, lambda: _passphrase(from_passphrase_file), is_exchange)
    else:
        key = keys.ExchangeKey.generate() if is_exchange else keys.SigningKey.generate()
    is_encrypted = encrypt or passphrase_file
    passphrase = _passphrase(passphrase_file, "New passphrase", True) if is_encrypted else None
    # Both are written before either appears, so a bad path or a full disk costs no existing key.
    with (
        atomic(public_key, replace=force) as public_file,
        atomic(secret_key, mode=_OWNER_ONLY, replace=force) as secret_file,
    ):
        secret_file.write(key.export(format, passphrase=passphrase))
        public_file.write(key.public_key().export(format))
        public_file.flush()
    protection = "encrypted" if is_encrypted else "not encrypted"
    click.echo(printable(f"Secret key: {secret_key} ({protection})\nPublic key: {public_key}"))


@click.command("pubkey")
@_secret_option
@click.option("-p", "--public-key", type=FILE, help="Convert this public key instead.")
@_exchange_option
@_passphrase_option
@_format_option(*keyfile.FORMATS)
@click.option(
    "--prepared",
    "table_size",
    type=click.Choice(list(prepared.TEETH)),
    is_flag=False,
    flag_value="large",
    help="Write a table for mk_verify_prepared, as C or raw.  [default size: large]",
)
@_out_option
@_force_option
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
    """Write the public key of a secret key, or convert a public key."""
    if is_exchange:
        refuse_options("is for signatures, and does not go with --dh", "table_size")
    if public_key:
        refuse_options("does not go with --public-key", "secret_key", "passphrase_file")
        public = keys.load_public(public_key, is_exchange)
    else:
        _warn_if_variable_time()
        secret = keys.load_secret(secret_key, lambda: _passphrase(passphrase_file), is_exchange)
        public = secret.public_key()
    _emit(_table(public, table_size, format) if table_size else public.export(format), out, force)


def _table(public: object, size: str, format: str) -> bytes:
    if not isinstance(public, keys.VerifyingKey):
        raise InputError("--prepared is for signatures, and this key is for key exchange")
    try:
        return public.export_prepared(size, "c" if format == "text" else format)
    except RefusedError as error:  # whose exit code is for a bad signature
        raise InputError(str(error)) from None


def _holds_signature(path: Path) -> bool:
    with suppress(OSError, InputError):
        return path.is_file() and Stored(path).kind is Kind.SIGNATURE
    return False


@click.command("sign")
@click.argument("message", metavar="FILE", type=_MESSAGE)
@_secret_option
@click.option(
    "-x",
    "--signature",
    type=_OUT,
    help="Its file, or - to print it.  [default: FILE.mksig]",
)
@_passphrase_option
@_format_option(*keyfile.FORMATS)
@_intel_hex_option
@_force_option
def sign_command(
    message: str,
    secret_key: Path,
    signature: str | None,
    passphrase_file: Path | None,
    format: str,
    intel_hex: bool,
    force: bool,
) -> None:
    """Write a detached signature of FILE. For -, sign standard input and print the signature."""
    out = signature or (_STANDARD if message == _STANDARD else message + _SIGNATURE_SUFFIX)
    # An older signature may be replaced unasked. Anything else might be a key.
    force = force or _holds_signature(Path(out))
    _refuse_existing(out, force)
    _warn_if_variable_time()
    with _open(message, secret_key, passphrase_file) as file:
        key = keys.SigningKey.load(secret_key, lambda: _passphrase(passphrase_file))
        content = keyfile.encode(Kind.SIGNATURE, key.sign_file(_covered(file, intel_hex)), format)
    _emit(content, out, force)


@click.command("verify")
@click.argument("message", metavar="FILE", type=_MESSAGE)
@click.option("-p", "--public-key", type=FILE, help=f"Its file.  [default: {_PUBLIC_FILE}]")
@click.option("-P", "--public-hex", metavar="HEX", help="The public key itself.")
@click.option("-x", "--signature", type=FILE, help="Its file.  [default: FILE.mksig]")
@_intel_hex_option
def verify_command(
    message: str,
    public_key: Path | None,
    public_hex: str | None,
    signature: Path | None,
    intel_hex: bool,
) -> None:
    """Check a detached signature of FILE, or of standard input for -. Exit 1 if it is bad."""
    if message == _STANDARD and not signature:
        raise InputError("name the signature of standard input with -x")
    signature = signature or Path(message + _SIGNATURE_SUFFIX)
    if public_hex is None:
        key = keys.VerifyingKey.load(public_key or _PUBLIC_FILE)
    elif public_key:
        raise InputError("give the public key once, with -p or with -P")
    else:
        key = keys.VerifyingKey(
            keyfile.from_hex(public_hex, "public key", Kind.SIGNING_PUBLIC.size)
        )
    with _open(message, public_key, signature) as file:
        key.verify_file(Stored(signature).value(Kind.SIGNATURE), _covered(file, intel_hex))
    click.echo(f"The signature is valid, by the key {key.public_bytes_raw().hex()}")


@click.command("dh")
@_secret_option
@click.option("-p", "--peer", type=FILE, required=True, help="The other party's public key.")
@click.option("--info", default="", help="What the key is for. Both parties must give the same.")
@click.option(
    "--length",
    type=click.IntRange(1, keys.MAX_DERIVED_SIZE),
    default=32,
    show_default=True,
    help="Of the key, in bytes.",
)
@click.option("--point", is_flag=True, help="Give the shared point itself, which is not a key.")
@_passphrase_option
@_format_option(*keyfile.FORMATS[1:])
@_out_option
@_force_option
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
    """Derive the symmetric key that you share with a peer. Exit 1 if their key is refused."""
    if point:
        refuse_options("does not go with --point", "info", "length")
    _warn_if_variable_time()
    public = keys.ExchangePublicKey.load(peer)
    key = keys.ExchangeKey.load(secret_key, lambda: _passphrase(passphrase_file))
    if point:
        shared = key.exchange(public)
    else:
        shared = key.derive_key(public, length=length, info=os.fsencode(info))
    _emit(keyfile.plain("mk_shared", shared, format), out, force, _OWNER_ONLY)
