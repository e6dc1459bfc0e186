"""μKummer's public functions and key objects, which the package exports by these names."""

from io import TextIOBase
from typing import IO

from .. import dh
from ..comb import prepared
from ..errors import InputError, InvalidSignature
from ..schemes import MUKUMMER
from . import functions, prepared_file, stream
from .engine import current
from .functions import BytesLike, as_bytes, sized
from .keyfile import Kind, Passphrase, Role, Stored
from .keys import BaseExchangeKey, BaseSigningKey, BaseVerifyingKey, PublicKey
from .verifier import Verifier


def _open_binary(file: IO[bytes]) -> IO[bytes]:
    if isinstance(file, TextIOBase) or not hasattr(file, "read"):
        raise TypeError("file must be an open binary file, as from open(path, 'rb')")
    return file


class VerifyingKey(BaseVerifyingKey):
    """A public key of 32 bytes that checks signatures, in place of Ed25519PublicKey.

    After 200 valid signatures a key makes itself a table of 25 KB, and is faster from then on, with
    the same verdicts. At most 256 keys in a process have a table at any one time.
    """

    __slots__ = ("_verifier",)
    _KIND = Kind(MUKUMMER, Role.SIGNING_PUBLIC)

    def __init__(self, data: BytesLike) -> None:
        super().__init__(data)
        self._verifier = Verifier(self._public)

    def _is_valid(self, data: bytes, signature: bytes) -> bool:
        return self._verifier.verify(data, signature)

    def verify_file(self, signature: BytesLike, file: IO[bytes]) -> None:
        """Raise InvalidSignature unless this signs the rest of an open binary file, of any size."""
        if not stream.verify(self._public, _open_binary(file), as_bytes("signature", signature)):
            raise InvalidSignature

    def export_prepared(self, size: str = "large", format: str = "c") -> bytes:
        """A table with which the C library verifies faster under this key.

        The size is "large" or "small", and the format "c" or "raw". RefusedError is raised for a
        degenerate key, for which nobody can sign.
        """
        if format not in ("c", "raw"):
            raise InputError(f"a prepared key is written as c or raw, not {format}")
        table = current().prepare(self._public) if size == "large" else None
        table = table or prepared.table(self._public, size)
        return table if format == "raw" else prepared_file.as_c(self._public, table)


class SigningKey(BaseSigningKey[VerifyingKey]):
    """A secret key that makes signatures of 48 bytes, in place of Ed25519PrivateKey.

    Its repr shows only the public key, and it cannot be pickled.
    """

    __slots__ = ()
    _KIND = Kind(MUKUMMER, Role.SIGNING_SECRET)
    _PUBLIC_CLASS = VerifyingKey

    def sign_file(self, file: IO[bytes]) -> bytes:
        """The signature of the rest of an open binary file, of any size, in constant memory.

        A large file is read twice, and InputError is raised if it changes in between. A large
        stream, such as a pipe, is first copied to a temporary file.
        """
        return stream.sign(self._expanded, _open_binary(file))


class ExchangePublicKey(PublicKey):
    """The 48 bytes that a party to a key exchange sends, in place of X25519PublicKey."""

    __slots__ = ()
    _KIND = Kind(MUKUMMER, Role.EXCHANGE_PUBLIC)


class ExchangeKey(BaseExchangeKey[ExchangePublicKey]):
    """A secret key that agrees on symmetric keys with peers, in place of X25519PrivateKey.

    Its repr shows only the public key, and it cannot be pickled.
    """

    __slots__ = ()
    _KIND = Kind(MUKUMMER, Role.EXCHANGE_SECRET)
    _PUBLIC_CLASS = ExchangePublicKey


def load_secret(
    stored: Stored, passphrase: Passphrase, is_exchange: bool
) -> SigningKey | ExchangeKey:
    """An exchange key if the file or the caller says so, and otherwise a signing key."""
    is_exchange |= stored.kind == ExchangeKey._KIND
    return (ExchangeKey if is_exchange else SigningKey)._from_stored(stored, passphrase)


def load_public(stored: Stored, is_exchange: bool) -> VerifyingKey | ExchangePublicKey:
    """An exchange key if the file or the caller says so, and otherwise a verifying key."""
    is_exchange |= stored.kind == ExchangePublicKey._KIND
    return (ExchangePublicKey if is_exchange else VerifyingKey)._from_stored(stored)


def keygen(secret: BytesLike | None = None) -> tuple[bytes, bytes]:
    """A signing key pair (secret, public) of 32 bytes each, from `secret` or at random.

    A new secret is 8 bytes that name the scheme, and then 24 random ones. A secret that is
    labelled for qDSA is an InputError, here and in `sign`.
    """
    return functions.keygen(MUKUMMER, secret)


def sign(secret: BytesLike, message: BytesLike) -> bytes:
    """The 48-byte signature. The same secret and message always give the same signature.

    This derives the key from the secret on every call, so a SigningKey is twice as fast.
    """
    return functions.sign(MUKUMMER, secret, message)


def verify(public: BytesLike, message: BytesLike, signature: BytesLike) -> bool:
    """Whether the signature is valid. A malformed key or signature gives False."""
    return functions.verify(MUKUMMER, public, message, signature)


def dh_keygen(secret: BytesLike | None = None) -> tuple[bytes, bytes]:
    """A key-exchange pair (secret, public) of 32 and 48 bytes, from `secret` or at random.

    A labelled signing secret is an InputError, here and in `dh_exchange`.
    """
    return functions.dh_keygen(MUKUMMER, secret)


def dh_exchange(secret: BytesLike, peer: BytesLike) -> bytes:
    """The 48-byte shared point, or RefusedError if the peer's point is malformed or unsafe.

    The point is not a key: hash it first, or use ExchangeKey.derive_key.
    """
    return functions.dh_exchange(MUKUMMER, secret, peer)


def scalarmult(scalar: BytesLike, point: BytesLike) -> bytes:
    """The bare ladder on bits 0 to 250 of a 32-byte scalar, from a 48-byte point to another.

    It makes none of dh_exchange's checks. RefusedError is raised only if a coordinate of the point
    is 2^127 - 1 or more.
    """
    return current().scalarmult(
        sized("scalar", scalar, dh.SECRET_SIZE), sized("point", point, dh.POINT_SIZE)
    )
