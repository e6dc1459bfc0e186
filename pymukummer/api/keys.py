"""Key objects for any scheme, with the methods of pyca/cryptography's Ed25519 and X25519 classes.

`api.mukummer` and `qdsa` publish a subclass of each.
"""

from enum import Enum
from os import PathLike
from pathlib import Path
from typing import ClassVar, Generic, NoReturn, Self, TypeVar

from ..errors import InputError, InvalidSignature
from ..plumbing.files import OWNER_ONLY, write
from ..sig import PUBLIC_SIZE
from . import keyfile
from .bare_files import refuse_wrong_role
from .encryption import Sealed
from .engine import current
from .functions import (
    BytesLike,
    as_bytes,
    checked_secret,
    new_exchange_secret,
    new_signing_secret,
    sized,
)
from .keyfile import Kind, Passphrase, Stored
from .model import MAX_DERIVED_SIZE
from .roles import refuse_label


class Keep(Enum):
    """The default passphrase for writing a key, which keeps the encryption that its file had."""

    AS_LOADED = "as loaded"


def _require_raw(*choices: object) -> None:
    """Accept cryptography's Encoding.Raw, its Raw formats and NoEncryption(), by their names."""
    for choice in choices:
        if not str(choice).endswith("Raw") and type(choice).__name__ != "NoEncryption":
            raise InputError("these keys have no PEM or DER form: use Raw, or the save method")


class PublicKey:
    __slots__ = "__weakref__", "_public"
    _KIND: ClassVar[Kind]

    def __init__(self, data: BytesLike) -> None:
        self._public = sized("the public key", data, self._KIND.size)
        refuse_label(self._public, "a public key")

    @classmethod
    def from_public_bytes(cls, data: BytesLike) -> Self:
        """The key with these bytes. A wrong size, or a labelled secret, is an InputError."""
        return cls(data)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """The key in a file of the text, hex or raw format.

        A file that evidently holds something else, such as a secret key, is an InputError.
        """
        return cls._from_stored(Stored(Path(path)))

    @classmethod
    def _from_stored(cls, stored: Stored) -> Self:
        value = stored.value(cls._KIND)
        with stored.named_in_errors():
            key = cls(value)
            if stored.kind is None:
                refuse_wrong_role(stored.path, value, cls._KIND)
        return key

    def public_bytes_raw(self) -> bytes:
        """The key's bytes, as they are sent."""
        return self._public

    def public_bytes(self, encoding: object, format: object) -> bytes:
        """The key's bytes. Only cryptography's Encoding.Raw and PublicFormat.Raw are accepted."""
        _require_raw(encoding, format)
        return self._public

    def export(self, format: str = "text") -> bytes:
        """The contents of a file in the format "text", "hex", "raw" or "c"."""
        return keyfile.encode(self._KIND, self._public, format)

    def save(
        self, path: str | PathLike[str], *, format: str = "text", overwrite: bool = False
    ) -> None:
        """Write what `export` gives. Without `overwrite`, an existing file is a FileExistsError."""
        write(Path(path), self.export(format), replace=overwrite)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._public == other._public

    def __hash__(self) -> int:
        return hash(self._public)

    def __reduce__(self) -> tuple[type[Self], tuple[bytes]]:
        return type(self), (self._public,)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._public.hex()}>"


_Public = TypeVar("_Public", bound=PublicKey)


class SecretKey(Generic[_Public]):
    """It has slots and no dictionary, so that vars() and whatever uses it cannot log the secret."""

    __slots__ = "__weakref__", "_public", "_sealed", "_secret"
    _KIND: ClassVar[Kind]
    _PUBLIC_CLASS: type[_Public]
    _secret: bytes
    _public: bytes
    _sealed: Sealed | None  # This is the secret as its file held it, if that was encrypted.

    def __init__(self, data: BytesLike) -> None:
        self._sealed = None

    @classmethod
    def from_private_bytes(cls, data: BytesLike) -> Self:
        """The key with this secret of 32 bytes. One labelled for another use is an InputError."""
        return cls(data)

    @classmethod
    def load(cls, path: str | PathLike[str], passphrase: Passphrase = None) -> Self:
        """The key in a file of the text, hex or raw format.

        The passphrase is a str, bytes, or a function that is called only if the file is
        encrypted. A wrong passphrase, a damaged file, or a file that evidently holds another kind
        of key is an InputError.
        """
        return cls._from_stored(Stored(Path(path)), passphrase)

    @classmethod
    def _from_stored(cls, stored: Stored, passphrase: Passphrase) -> Self:
        value = stored.value(cls._KIND, passphrase)
        with stored.named_in_errors():
            key = cls(value)
            if stored.kind is None:
                refuse_wrong_role(stored.path, value, cls._KIND)
            # Any 32 bytes make a secret key, so only the public key beside it can reveal damage.
            elif not stored.names_public_key(key._public):
                raise InputError("damaged: the secret does not give the public key")
        key._sealed = stored.sealed()
        return key

    def public_key(self) -> _Public:
        """The public key that goes with this secret key."""
        return self._PUBLIC_CLASS(self._public)

    def private_bytes_raw(self) -> bytes:
        """The secret's 32 bytes, in the clear."""
        return self._secret

    def private_bytes(
        self, encoding: object, format: object, encryption_algorithm: object
    ) -> bytes:
        """The secret's 32 bytes. Only cryptography's Raw forms and NoEncryption() are accepted."""
        _require_raw(encoding, format, encryption_algorithm)
        return self._secret

    def export(
        self, format: str = "text", *, passphrase: str | bytes | Keep | None = Keep.AS_LOADED
    ) -> bytes:
        """The contents of a file in the format "text", "hex", "raw" or "c".

        A passphrase encrypts the key, which only the text format allows. By default a key that
        was loaded from an encrypted file keeps that encryption, and any other is in the clear.
        With `passphrase=None`, every key is in the clear.
        """
        value: bytes | Sealed = self._secret
        if passphrase is Keep.AS_LOADED:
            value = self._sealed or value
        elif passphrase is not None:
            value = Sealed.of(self._secret, self._KIND.heading, passphrase)
        return keyfile.encode(self._KIND, value, format, self._public)

    def save(
        self,
        path: str | PathLike[str],
        *,
        format: str = "text",
        passphrase: str | bytes | Keep | None = Keep.AS_LOADED,
        overwrite: bool = False,
    ) -> None:
        """Write what `export` gives, to a file that other users cannot read.

        Without `overwrite`, an existing file is a FileExistsError.
        """
        content = self.export(format, passphrase=passphrase)
        write(Path(path), content, mode=OWNER_ONLY, replace=overwrite)

    def __getstate__(self) -> NoReturn:
        raise TypeError(
            f"a {type(self).__name__} cannot be pickled, because that would store its secret in the"
            " clear: use its save method, or pass its private_bytes_raw()"
        )

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<{type(self).__name__} for {self._public.hex()}>"


class BaseVerifyingKey(PublicKey):
    __slots__ = ()

    def verify(self, signature: BytesLike, data: BytesLike) -> None:
        """Return None if this is a valid signature of `data`, or else raise InvalidSignature."""
        if not self._is_valid(as_bytes("data", data), as_bytes("signature", signature)):
            raise InvalidSignature

    def _is_valid(self, data: bytes, signature: bytes) -> bool:
        return current().schemes[self._KIND.scheme].verify(self._public, data, signature)


class BaseSigningKey(SecretKey[_Public]):
    __slots__ = "_expanded", "_scheme"

    def __init__(self, data: BytesLike) -> None:
        super().__init__(data)
        self._scheme = self._KIND.scheme
        self._secret = checked_secret(data, self._scheme)
        self._expanded = current().schemes[self._scheme].expand(self._secret)
        self._public = self._expanded[-PUBLIC_SIZE:]

    @classmethod
    def generate(cls) -> Self:
        """A new key. Its secret is 8 bytes that name the scheme, and then 24 random ones."""
        return cls(new_signing_secret(cls._KIND.scheme))

    def sign(self, data: BytesLike) -> bytes:
        """The signature of `data`. The same key and data always give the same signature."""
        message = data if type(data) is bytes else as_bytes("data", data)  # This saves a call.
        return current().schemes[self._scheme].sign(self._expanded, message)


class BaseExchangeKey(SecretKey[_Public]):
    __slots__ = ()

    def __init__(self, data: BytesLike) -> None:
        super().__init__(data)
        self._secret = checked_secret(data)
        self._public = current().schemes[self._KIND.scheme].dh_public(self._secret)

    @classmethod
    def generate(cls) -> Self:
        """A new key. Its secret is even, because a peer could learn the parity of any other."""
        return cls(new_exchange_secret())

    def _peer_point(self, peer: _Public) -> bytes:
        if not isinstance(peer, self._PUBLIC_CLASS):
            raise TypeError(
                f"the peer must be an ExchangePublicKey of {self._KIND.scheme.title}: use its"
                " from_public_bytes"
            )
        return peer._public

    def exchange(self, peer_public_key: _Public) -> bytes:
        """The shared point. It is a group element and not a key, so prefer `derive_key`.

        RefusedError is raised if the peer's point is malformed or unsafe.
        """
        engine = current().schemes[self._KIND.scheme]
        return engine.dh_exchange(self._secret, self._peer_point(peer_public_key))

    def derive_key(
        self, peer_public_key: _Public, *, length: int = 32, info: BytesLike = b""
    ) -> bytes:
        """A symmetric key of 1 to 8,160 bytes, which the peer derives too.

        The key is bound to both public keys and to `info`, which says what it is for. It is
        HKDF-SHA256 of the shared point, with the salt "pymukummer exchange v1". HKDF's info is
        both public keys in ascending byte order, and then `info`. RefusedError is raised if the
        peer's point is malformed or unsafe.
        """
        if not 1 <= length <= MAX_DERIVED_SIZE:
            raise InputError(f"a derived key has 1 to {MAX_DERIVED_SIZE} bytes")
        peer, engine = self._peer_point(peer_public_key), current().schemes[self._KIND.scheme]
        return engine.dh_derive_key(
            self._secret, self._public, peer, as_bytes("info", info), length
        )
