"""Encrypting a secret key under a passphrase. docs/reference/formats.md has the format."""

import hashlib
import secrets
import unicodedata
from typing import TYPE_CHECKING, NamedTuple, Self

from ..errors import InputError, ToolError

if TYPE_CHECKING:
    from Crypto.Cipher.ChaCha20_Poly1305 import ChaCha20Poly1305Cipher

METHOD = "scrypt-chacha20-poly1305"
MAX_LOG2_COST = 20
SALT_SIZE = TAG_SIZE = 16
# scrypt makes four passes over 32 MB. That costs a guesser as much time as one pass over 128 MB,
# the usual advice, and lets `sign` run in well under 100 MB.
_LOG2_COST, _PASSES = 15, 4


def _cipher(
    heading: str, passphrase: str | bytes, salt: bytes, log2_cost: int
) -> "ChaCha20Poly1305Cipher":
    from Crypto.Cipher import ChaCha20_Poly1305  # It is slow to load, and most keys need none.

    if not isinstance(passphrase, str):  # Text and its UTF-8 must open the same file.
        passphrase = bytes(memoryview(passphrase)).decode(errors="surrogateescape")
    # One keyboard types é as one character and another as two. Both must open the file.
    password = unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
    try:
        key = hashlib.scrypt(
            password, salt=salt, n=2**log2_cost, r=8, p=_PASSES, maxmem=2**31 - 1, dklen=32
        )
    except (ValueError, MemoryError):
        raise ToolError(
            f"there is not enough memory for scrypt, which needs {2**log2_cost // 1024:,} MB to"
            " turn this key's passphrase into its encryption key"
        ) from None
    # Each salt gives a new key, so the nonce can be fixed.
    cipher = ChaCha20_Poly1305.new(key=key, nonce=bytes(12))
    cipher.update(heading.encode())
    return cipher


class Sealed(NamedTuple):
    """An encrypted secret. It is bound to the heading of its file."""

    log2_cost: int
    salt: bytes
    ciphertext: bytes  # The tag is at its end.

    @classmethod
    def of(cls, secret: bytes, heading: str, passphrase: str | bytes) -> Self:
        if not passphrase:
            raise InputError("the passphrase is empty")
        salt = secrets.token_bytes(SALT_SIZE)
        cipher = _cipher(heading, passphrase, salt, _LOG2_COST)
        return cls(_LOG2_COST, salt, b"".join(cipher.encrypt_and_digest(secret)))

    def opened(self, heading: str, passphrase: str | bytes) -> bytes:
        cipher = _cipher(heading, passphrase, self.salt, self.log2_cost)
        try:
            return cipher.decrypt_and_verify(
                self.ciphertext[:-TAG_SIZE], self.ciphertext[-TAG_SIZE:]
            )
        except ValueError:
            raise InputError("the passphrase is wrong, or the file is damaged") from None
