"""The files that hold keys and signatures. docs/reference/formats.md has the format."""

import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ..errors import InputError
from ..plumbing.files import read_bytes, refuse_utf16
from ..schemes import SCHEMES, Scheme
from ..sig import SECRET_SIZE
from . import encryption
from .encryption import Sealed
from .roles import MAX_FILE_SIZE, without_secrets

# A function is called only if the file turns out to be encrypted.
Passphrase: TypeAlias = str | bytes | Callable[[], str | bytes] | None

VERSION = 1
FORMATS = ("text", "hex", "raw", "c")

# OpenSSL and debuggers print bytes like this.
_SEPARATED_HEX = r"[0-9a-f]{2}([:,-](0x)?[0-9a-f]{2})+[:,]?"


class Role(Enum):
    """What a value is for. Each has a title, and the name of the line that holds the value."""

    SIGNING_SECRET = "signing secret key", "secret"
    SIGNING_PUBLIC = "signing public key", "public"
    EXCHANGE_SECRET = "exchange secret key", "secret"
    EXCHANGE_PUBLIC = "exchange public key", "public"
    SIGNATURE = "signature", "signature"

    def __init__(self, title: str, field: str) -> None:
        self.title, self.field = title, field


class Kind(NamedTuple):
    """What a file holds."""

    scheme: Scheme
    role: Role

    @property
    def title(self) -> str:
        return self.scheme.operation_prefix.replace("_", " ") + self.role.title

    @property
    def heading(self) -> str:
        return f"pymukummer {self.title}, version {VERSION}"

    @property
    def size(self) -> int:
        if self.role is Role.SIGNATURE:
            return self.scheme.signature_size
        return self.scheme.exchange_point_size if self.role is Role.EXCHANGE_PUBLIC else SECRET_SIZE


_BY_HEADING = {Kind(s, role).heading: Kind(s, role) for s in SCHEMES for role in Role}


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


def encode(kind: Kind, value: bytes | Sealed, format: str, public: bytes = b"") -> bytes:
    """The contents of a file. The text format names the `public` key of a secret or a signature."""
    fields = {"public": public.hex()} if public else {}
    if isinstance(value, Sealed):
        if format != "text":
            raise InputError(
                f"only the text format can be encrypted, not {format}: to write this key in the"
                " clear, give passphrase=None"
            )
        fields |= {
            "encryption": encryption.METHOD,
            "cost": str(value.log2_cost),
            "salt": value.salt.hex(),
            "sealed": value.ciphertext.hex(),
        }
    elif format == "text":
        fields[kind.role.field] = value.hex()
    else:
        return plain(kind.scheme.c_prefix + kind.role.title.replace(" ", "_"), value, format)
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
        self.path = path
        try:
            self._data = read_bytes(path, MAX_FILE_SIZE)
        except OSError as error:
            error.filename = without_secrets(str(path))
            raise
        text = self._data.decode("utf-8-sig", errors="replace").lower()
        self._has_comment = "#" in text
        lines = [(n, line.partition("#")[0].strip()) for n, line in enumerate(text.splitlines(), 1)]
        self._lines = [(n, line) for n, line in lines if line]
        self._fields: dict[str, str] = {}
        self.kind: Kind | None = None  # Only the text format says what it holds.
        if self._lines and self._lines[0][1].startswith("pymukummer"):
            self._parse()

    def _parse(self) -> None:
        number, heading = self._lines[0]
        self.kind = _BY_HEADING.get(" ".join(heading.split()))
        if self.kind is None:
            raise InputError(
                f"{self.path}:{number}: not a key or signature of format version {VERSION};"
                " if a later release wrote it, upgrade pymukummer"
            )
        for number, line in self._lines[1:]:
            name, colon, value = map(str.strip, line.partition(":"))
            if not colon or name in self._fields:
                raise InputError(f"{self.path}:{number}: expected a new NAME: VALUE")
            self._fields[name] = value

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None

    def _hex_field(self, name: str, size: int) -> bytes:
        if name not in self._fields:
            raise InputError(f"the line '{name}: ...' is missing")
        return from_hex(self._fields[name], name, size)

    @property
    def is_encrypted(self) -> bool:
        return "encryption" in self._fields

    def sealed(self) -> Sealed | None:
        """The encrypted secret, if the file holds one."""
        if not self.is_encrypted:
            return None
        cost = self._fields.get("cost", "")
        if self._fields["encryption"] != encryption.METHOD:
            raise InputError(f"the encryption is not {encryption.METHOD}")
        if cost not in map(str, range(1, encryption.MAX_LOG2_COST + 1)):
            raise InputError(f"the cost must be from 1 to {encryption.MAX_LOG2_COST}")
        salt = self._hex_field("salt", encryption.SALT_SIZE)
        return Sealed(int(cost), salt, self._hex_field("sealed", SECRET_SIZE + encryption.TAG_SIZE))

    def _bare_value(self, kind: Kind) -> bytes:
        text, has_raw_size = "".join(line for _, line in self._lines), len(self._data) == kind.size
        # Hex comes first, because 32 hex digits are a key cut in half, and not 32 raw bytes. But
        # raw bytes can hold a #, and then what looks like a comment is part of the key.
        if re.fullmatch(r"(0x|[0-9a-f\s:,-])+", text) and not (has_raw_size and self._has_comment):
            return from_hex(text, kind.title, kind.size)
        refuse_utf16(self._data, "the file")
        if not has_raw_size:
            raise InputError(
                f"expected the {kind.title} as pymukummer's text, {2 * kind.size} hex digits"
                f" or {kind.size} raw bytes, but found {len(self._data):,} other bytes"
            )
        return self._data

    def value(self, kind: Kind, passphrase: Passphrase = None) -> bytes:
        with self.named_in_errors():
            if self.kind is None:
                return self._bare_value(kind)
            if self.kind != kind:
                raise InputError(f"this is the {self.kind.title}, but the {kind.title} is needed")
            if (sealed := self.sealed()) is None:
                return self._hex_field(kind.role.field, kind.size)
            if passphrase is None:
                raise InputError("the key is encrypted, and no passphrase was given")
            return sealed.opened(kind.heading, passphrase() if callable(passphrase) else passphrase)

    def names_public_key(self, public: bytes) -> bool | None:
        """Whether the file's `public` line has this key, or None if it has no such line."""
        if "public" not in self._fields:
            return None
        return "".join(self._fields["public"].split()).removeprefix("0x") == public.hex()
