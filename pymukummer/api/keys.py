"""Key objects, with the methods of pyca/cryptography's Ed25519 and X25519 classes."""

import secrets
from io import TextIOBase
from os import PathLike
from pathlib import Path
from typing import IO, ClassVar, Self

from Crypto.Hash import SHA256
from Crypto.Protocol.KDF import HKDF

from ..comb import prepared
from ..errors import InputError, InvalidSignature
from ..plumbing.files import write
from . import keyfile, prepared_file, stream
from .engine import current
from .functions import BytesLike, as_bytes, sized
from .keyfile import Kind, Passphrase, Stored

MAX_DERIVED_SIZE = 255 * SHA256.digest_size
# Making a table costs about what it would have saved on this many signatures.
PREPARE_AFTER = 200
_DERIVATION_LABEL = b"pymukummer exchange v1"


def _require_raw(*choices: object) -> None:
    """Accepts cryptography's Encoding.Raw, its Raw formats and NoEncryption(), by their names."""
    for choice in choices:
        if not str(choice).endswith("Raw") and type(choice).__name__ != "NoEncryption":
            raise InputError("μKummer keys have no PEM or DER form: use Raw, or the save method")


def _open_binary(file: IO[bytes]) -> IO[bytes]:
    if isinstance(file, TextIOBase) or not hasattr(file, "read"):
        raise TypeError("file must be an open binary file, as from open(path, 'rb')")
    return file


class _PublicKey:
    _KIND: ClassVar[Kind]

    def __init__(self, data: BytesLike) -> None:
        self._public = sized("the public key", data, self._KIND.size)

    @classmethod
    def from_public_bytes(cls, data: BytesLike) -> Self:
        return cls(data)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """From a file in the text, hex or raw format."""
        return cls(Stored(Path(path)).value(cls._KIND))

    def public_bytes_raw(self) -> bytes:
        return self._public

    def public_bytes(self, encoding: object, format: object) -> bytes:
        _require_raw(encoding, format)
        return self._public

    def export(self, format: str = "text") -> bytes:
        """The contents of a file in the format "text", "hex", "raw" or "c"."""
        return keyfile.encode(self._KIND, self._public, format)

    def save(
        self, path: str | PathLike[str], *, format: str = "text", overwrite: bool = False
    ) -> None:
        write(Path(path), self.export(format), replace=overwrite)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._public == other._public

    def __hash__(self) -> int:
        return hash(self._public)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._public.hex()}>"


class _SecretKey:
    _KIND: ClassVar[Kind]
    _secret: bytes
    _public: bytes

    def __init__(self, data: BytesLike) -> None:
        self._secret = sized("the secret key", data, self._KIND.size)

    @classmethod
    def from_private_bytes(cls, data: BytesLike) -> Self:
        return cls(data)

    @classmethod
    def load(cls, path: str | PathLike[str], passphrase: Passphrase = None) -> Self:
        """From a file in the text, hex or raw format. A passphrase may be a function that asks."""
        return cls._from_stored(Stored(Path(path)), passphrase)

    @classmethod
    def _from_stored(cls, stored: Stored, passphrase: Passphrase) -> Self:
        key = cls(stored.value(cls._KIND, passphrase))
        stored.confirm(key._public)
        return key

    def private_bytes_raw(self) -> bytes:
        return self._secret

    def private_bytes(
        self, encoding: object, format: object, encryption_algorithm: object
    ) -> bytes:
        _require_raw(encoding, format, encryption_algorithm)
        return self._secret

    def export(self, format: str = "text", *, passphrase: str | bytes | None = None) -> bytes:
        """The contents of a file in the format "text", "hex", "raw" or "c"."""
        return keyfile.encode(self._KIND, self._secret, format, self._public, passphrase)

    def save(
        self,
        path: str | PathLike[str],
        *,
        format: str = "text",
        passphrase: str | bytes | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write a file of mode 0600. Without `overwrite`, an existing one is a FileExistsError."""
        content = self.export(format, passphrase=passphrase)
        write(Path(path), content, mode=0o600, replace=overwrite)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} for {self._public.hex()}>"


class VerifyingKey(_PublicKey):
    """In place of Ed25519PublicKey.

    A key that has verified many signatures makes itself a table of 25 KB, and is faster from then
    on. The verdicts are the same.
    """

    _KIND = Kind.SIGNING_PUBLIC
    _uses = 0
    _table: bytes | None = None

    def verify(self, signature: BytesLike, data: BytesLike) -> None:
        """Raise InvalidSignature unless the signature is valid."""
        engine, signed = current(), (as_bytes("data", data), as_bytes("signature", signature))
        if self._table:
            is_valid = engine.verify_prepared(self._table, *signed)
        else:
            is_valid = engine.verify(self._public, *signed)
            self._uses += is_valid
            if is_valid and self._uses % PREPARE_AFTER == 0:
                self._table = engine.prepare(self._public)
        if not is_valid:
            raise InvalidSignature

    def verify_file(self, signature: BytesLike, file: IO[bytes]) -> None:
        """The same for the rest of an open binary file, of any size."""
        if not stream.verify(self._public, _open_binary(file), as_bytes("signature", signature)):
            raise InvalidSignature

    def export_prepared(self, size: str = "large", format: str = "c") -> bytes:
        """A table with which the C library verifies faster under this key.

        The size is "large" or "small", and the format "c" or "raw". RefusedError is raised for a
        degenerate key, for which nobody can sign.
        """
        if format not in ("c", "raw"):
            raise InputError(f"a prepared key is written as c or raw, not {format}")
        table = prepared.table(self._public, size)
        return table if format == "raw" else prepared_file.as_c(self._public, table)


class SigningKey(_SecretKey):
    """In place of Ed25519PrivateKey."""

    _KIND = Kind.SIGNING_SECRET

    def __init__(self, data: BytesLike) -> None:
        super().__init__(data)
        self._expanded = current().expand(self._secret)
        self._public = self._expanded[-Kind.SIGNING_PUBLIC.size :]

    @classmethod
    def generate(cls) -> Self:
        return cls(secrets.token_bytes(cls._KIND.size))

    def public_key(self) -> VerifyingKey:
        return VerifyingKey(self._public)

    def sign(self, data: BytesLike) -> bytes:
        return current().sign(self._expanded, as_bytes("data", data))

    def sign_file(self, file: IO[bytes]) -> bytes:
        """The signature of the rest of an open binary file, of any size.

        It is read twice, and InputError is raised if it changes in between. A pipe is first
        copied to a temporary file.
        """
        return stream.sign(self._expanded, _open_binary(file))


class ExchangePublicKey(_PublicKey):
    """In place of X25519PublicKey."""

    _KIND = Kind.EXCHANGE_PUBLIC


class ExchangeKey(_SecretKey):
    """In place of X25519PrivateKey."""

    _KIND = Kind.EXCHANGE_SECRET

    def __init__(self, data: BytesLike) -> None:
        super().__init__(data)
        self._public = current().dh_public(self._secret)

    @classmethod
    def generate(cls) -> Self:
        return cls(current().dh_secret(secrets.token_bytes(64)))

    def public_key(self) -> ExchangePublicKey:
        return ExchangePublicKey(self._public)

    def exchange(self, peer_public_key: ExchangePublicKey) -> bytes:
        """The 48-byte shared point, or RefusedError. It is not a key: see `derive_key`."""
        if not isinstance(peer_public_key, ExchangePublicKey):
            raise TypeError("the peer must be an ExchangePublicKey: use its from_public_bytes")
        return current().dh_exchange(self._secret, peer_public_key.public_bytes_raw())

    def derive_key(
        self, peer_public_key: ExchangePublicKey, *, length: int = 32, info: BytesLike = b""
    ) -> bytes:
        """A symmetric key that both parties get, bound to both public keys and to `info`."""
        if not 1 <= length <= MAX_DERIVED_SIZE:
            raise InputError(f"a derived key has 1 to {MAX_DERIVED_SIZE} bytes")
        shared = self.exchange(peer_public_key)
        parties = sorted((self._public, peer_public_key.public_bytes_raw()))
        context = b"".join((*parties, as_bytes("info", info)))
        return HKDF(shared, length, _DERIVATION_LABEL, SHA256, context=context)


def load_secret(path: Path, passphrase: Passphrase, is_exchange: bool) -> SigningKey | ExchangeKey:
    """An exchange key if the file or the caller says so, and otherwise a signing key."""
    stored = Stored(path)
    is_exchange |= stored.kind is Kind.EXCHANGE_SECRET
    return (ExchangeKey if is_exchange else SigningKey)._from_stored(stored, passphrase)


def load_public(path: Path, is_exchange: bool) -> VerifyingKey | ExchangePublicKey:
    """As `load_secret`, for a public key."""
    stored = Stored(path)
    is_exchange |= stored.kind is Kind.EXCHANGE_PUBLIC
    key_class = ExchangePublicKey if is_exchange else VerifyingKey
    return key_class(stored.value(key_class._KIND))
