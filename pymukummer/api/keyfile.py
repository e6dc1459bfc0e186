"""The files that hold keys and signatures. docs/reference/keys.md has the format."""

import re
import secrets
import textwrap
import unicodedata
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import TypeAlias

from Crypto.Cipher import ChaCha20_Poly1305
from Crypto.Protocol.KDF import scrypt

from ..errors import InputError
from ..plumbing.files import read_bytes

# A function is called only if the file turns out to be encrypted.
Passphrase: TypeAlias = str | bytes | Callable[[], str | bytes] | None

VERSION = 1
FORMATS = ("text", "hex", "raw", "c")
MAX_FILE_SIZE = 2**16

_ENCRYPTION = "scrypt-chacha20-poly1305"
# scrypt makes four passes over 32 MB. That costs a guesser as much time as one pass over 128 MB,
# the usual advice, and lets `sign` run in well under 100 MB.
_LOG2_COST, _PASSES = 15, 4
_MAX_LOG2_COST = 20
_SALT_SIZE = _TAG_SIZE = 16
# ASCII with a zero after or before each byte. One key in 2^140 looks like that.
_UTF_16 = rb"(\xff\xfe)?([\t-~]\0){8,}|(\xfe\xff)?(\0[\t-~]){8,}"
# As OpenSSL and debuggers print bytes.
_SEPARATED_HEX = r"[0-9a-f]{2}([:,-](0x)?[0-9a-f]{2})+[:,]?"


class Kind(Enum):
    """What a file holds: its title, its size in bytes, and the name of the line with its value."""

    SIGNING_SECRET = "signing secret key", 32, "secret"
    SIGNING_PUBLIC = "signing public key", 32, "public"
    EXCHANGE_SECRET = "exchange secret key", 32, "secret"
    EXCHANGE_PUBLIC = "exchange public key", 48, "public"
    SIGNATURE = "signature", 48, "signature"

    def __init__(self, title: str, size: int, field: str) -> None:
        self.title, self.size, self.field = title, size, field

    @property
    def heading(self) -> str:
        return f"pymukummer {self.title}, version {VERSION}"


def _cipher(
    kind: Kind, passphrase: str | bytes, salt: bytes, log2_cost: int
) -> "ChaCha20_Poly1305.ChaCha20Poly1305Cipher":
    if not isinstance(passphrase, str):  # so that text and its UTF-8 open the same file
        passphrase = bytes(memoryview(passphrase)).decode(errors="surrogateescape")
    # One keyboard types é as one character and another as two. Both must open the file.
    password = unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
    key = scrypt(password, salt, 32, 2**log2_cost, 8, _PASSES)
    # Each salt gives a new key, so the nonce can be fixed.
    cipher = ChaCha20_Poly1305.new(key=key, nonce=bytes(12))
    cipher.update(kind.heading.encode())
    return cipher


def _sealed(kind: Kind, secret: bytes, passphrase: str | bytes) -> dict[str, str]:
    if not passphrase:
        raise InputError("the passphrase is empty")
    salt = secrets.token_bytes(_SALT_SIZE)
    sealed = b"".join(_cipher(kind, passphrase, salt, _LOG2_COST).encrypt_and_digest(secret))
    cost = str(_LOG2_COST)
    return {"encryption": _ENCRYPTION, "cost": cost, "salt": salt.hex(), "sealed": sealed.hex()}


def c_array(name: str, value: bytes) -> str:
    rows = textwrap.wrap(" ".join(f"0x{byte:02x}," for byte in value), 8 * 6)
    body = "".join(f"    {row}\n" for row in rows)
    return f"#include <stdint.h>\n\nstatic const uint8_t {name}[{len(value)}] = {{\n{body}}};\n"


def plain(name: str, value: bytes, format: str) -> bytes:
    """The value alone: as hex, as raw bytes, or as a C array of this name."""
    if format not in FORMATS[1:]:
        raise InputError(f"no format is named {format!r}; there are {', '.join(FORMATS)}")
    text = c_array(name, value) if format == "c" else value.hex() + "\n"
    return value if format == "raw" else text.encode()


def encode(
    kind: Kind,
    value: bytes,
    format: str,
    public: bytes = b"",
    passphrase: str | bytes | None = None,
) -> bytes:
    if format != "text":
        if passphrase is not None:
            raise InputError(f"only the text format can be encrypted, not {format}")
        return plain("mk_" + kind.title.replace(" ", "_"), value, format)
    fields = {"public": public.hex()} if public else {}
    fields |= {kind.field: value.hex()} if passphrase is None else _sealed(kind, value, passphrase)
    lines = kind.heading, *(f"{name}: {text}" for name, text in fields.items())
    return "".join(f"{line}\n" for line in lines).encode()


def from_hex(text: str, what: str, size: int) -> bytes:
    digits = "".join(text.split()).lower().removeprefix("0x")
    if re.fullmatch(_SEPARATED_HEX, digits):
        raise InputError(
            f"the {what} has {digits[2]!r} between its bytes; give the hex digits alone"
        )
    if not re.fullmatch("[0-9a-f]*", digits):
        raise InputError(f"the {what} has a character that is not a hex digit")
    if len(digits) != 2 * size:
        raise InputError(f"the {what} must have {2 * size} hex digits, not {len(digits)}")
    return bytes.fromhex(digits)


class Stored:
    """A file in the text, hex or raw format. Its errors never quote it: it may hold a secret."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._data = read_bytes(path, MAX_FILE_SIZE)
        self._text = self._data.decode("utf-8-sig", errors="replace").lower()
        self._fields: dict[str, str] = {}
        self.kind: Kind | None = None  # only the text format says
        lines = [(n, line.strip()) for n, line in enumerate(self._text.splitlines(), 1)]
        lines = [(n, line) for n, line in lines if line and not line.startswith("#")]
        if lines and lines[0][1].startswith("pymukummer"):
            self._parse(lines)

    def _parse(self, lines: list[tuple[int, str]]) -> None:
        number, heading = lines[0]
        self.kind = {kind.heading: kind for kind in Kind}.get(" ".join(heading.split()))
        if self.kind is None:
            raise InputError(
                f"{self._path}:{number}: not a key or signature of format version {VERSION};"
                " if a later release wrote it, upgrade pymukummer"
            )
        for number, line in lines[1:]:
            name, colon, value = map(str.strip, line.partition(":"))
            if not colon or name in self._fields:
                raise InputError(f"{self._path}:{number}: expected a new NAME: VALUE")
            self._fields[name] = value

    def _hex_field(self, name: str, size: int) -> bytes:
        if name not in self._fields:
            raise InputError(f"the line '{name}: ...' is missing")
        return from_hex(self._fields[name], name, size)

    def _opened(self, kind: Kind, passphrase: Passphrase) -> bytes:
        cost = self._fields.get("cost", "")
        if self._fields["encryption"] != _ENCRYPTION:
            raise InputError(f"the encryption is not {_ENCRYPTION}")
        if cost not in map(str, range(1, _MAX_LOG2_COST + 1)):
            raise InputError(f"the cost must be from 1 to {_MAX_LOG2_COST}")
        salt = self._hex_field("salt", _SALT_SIZE)
        sealed = self._hex_field("sealed", kind.size + _TAG_SIZE)
        if passphrase is None:
            raise InputError("the key is encrypted, and no passphrase was given")
        cipher = _cipher(
            kind, passphrase() if callable(passphrase) else passphrase, salt, int(cost)
        )
        try:
            return cipher.decrypt_and_verify(sealed[: kind.size], sealed[kind.size :])
        except ValueError:
            raise InputError("the passphrase is wrong, or the file is damaged") from None

    def _value(self, kind: Kind, passphrase: Passphrase) -> bytes:
        if self.kind is None:
            # Hex comes first: 32 hex digits are a key cut in half, not 32 raw bytes.
            if re.fullmatch(r"(0x|[0-9a-f\s:,-])+", self._text):
                return from_hex(self._text, kind.title, kind.size)
            if re.fullmatch(_UTF_16, self._data):
                raise InputError("the file is UTF-16 text, as PowerShell writes; save it as UTF-8")
            if len(self._data) != kind.size:
                raise InputError(
                    f"expected the {kind.title} as pymukummer's text, {2 * kind.size} hex digits"
                    f" or {kind.size} raw bytes,"
                    f" but found {len(self._data):,} other bytes"
                )
            return self._data
        if self.kind is not kind:
            raise InputError(f"this is the {self.kind.title}, but the {kind.title} is needed")
        if "encryption" in self._fields:
            return self._opened(kind, passphrase)
        return self._hex_field(kind.field, kind.size)

    def value(self, kind: Kind, passphrase: Passphrase = None) -> bytes:
        try:
            return self._value(kind, passphrase)
        except InputError as error:
            raise InputError(f"{self._path}: {error}") from None

    def confirm(self, public: bytes) -> None:
        """Raise unless the file states this public key. Any 32 bytes make a secret key, so the
        public key beside it is the only way to notice that it was damaged."""
        stated = "".join(self._fields.get("public", "").split()).removeprefix("0x")
        if self.kind and stated != public.hex():
            raise InputError(f"{self._path}: damaged: the secret does not give the public key")


def holds_secret_key(path: Path, unlabelled: bool = False) -> bool:
    """Hex and raw files do not say what they hold: they count if named *.key, or `unlabelled`."""
    try:
        content = read_bytes(path, MAX_FILE_SIZE) if path.is_file() else b""
    except (OSError, InputError):
        return False
    size = Kind.SIGNING_SECRET.size
    text = content.replace(b"\0", b"").decode("ascii", "ignore").lower()  # even if saved as UTF-16
    if re.search(r"\A\s*pymukummer \w+ secret key|_secret_key\[", text):
        return True
    digits = re.sub(r"0x|[\s:,]", "", text)
    is_bare = len(content) == size or re.fullmatch(f"[0-9a-f]{{{2 * size}}}", digits)
    return bool(is_bare) and (unlabelled or path.suffix == ".key")
