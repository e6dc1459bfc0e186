"""What differs between the schemes. Other code reads these fields, and never tests a name."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NamedTuple

from ..encoding import integer, le
from ..field import FQ, ConcreteField
from ..params import N
from ..sig import ExpandedKey, H

_CHECK_START = 0x6D6B_0100  # "mk", the version of the format, and room for the scheme
_WORD = 2**32 - 1


class Forgery(NamedTuple):
    """A signature that is not valid, and that a verifier accepts if it leaves out one step."""

    comment: str
    signature: bytes


@dataclass(frozen=True, eq=False)
class Scheme:
    """A signature scheme and its key exchange, as the Python model computes them.

    In every scheme a signature says that s = r - h·x mod N, for a nonce r, a challenge h and the
    secret scalar x. The functions take bytes, and optionally a field as their last argument.
    """

    name: str  # The scheme's name in options and files.
    title: str  # The scheme's name in prose.
    operation_prefix: str  # The names of its operations begin with this.
    c_prefix: str  # The names of its C functions begin with this.
    c_header: str  # The path of its public header, within the library's folder.
    number: int  # The check of a stored key covers this.
    secret_label: bytes  # The signing secrets that we generate for it begin with this.

    signature_size: int
    s_at: slice  # The bytes of a signature that hold the scalar s.
    sign_bits: tuple[str, str]  # The names of bits 127 and 255 of a public key.
    negation_bit: str | None  # Flipping this one negates the point, if the scheme has signs.
    exchange_point_size: int
    cofactor: int  # The secret scalar is this multiple of the second half of H(secret).

    keygen: Callable[..., ExpandedKey]  # It takes the secret.
    sign: Callable[..., bytes]  # It takes the expanded key and the message.
    verify: Callable[..., bool]  # It takes the public key, the message and the signature.
    # Whether 32 bytes encode a point of order N, as the public key of every secret does.
    is_public_key: Callable[[bytes], bool]
    dh_keygen: Callable[..., bytes]  # It takes the secret.
    dh_exchange: Callable[..., bytes]  # It takes the secret and the peer's point.
    # The challenge h of a signature, from the public key, the message and the signature.
    challenge: Callable[[bytes, bytes, bytes], int]
    # The forgeries that need no signature to start from, for a public key and a message, and
    # for the 32 bytes that the verifier's memory holds before it is written.
    keyless_forgeries: Callable[[bytes, bytes, bytes], Iterator[Forgery]]

    STORED_KEY_SIZE: ClassVar = 100

    def stored_key(self, secret: bytes, public: bytes | None = None) -> ExpandedKey:
        """The C library's mk_key: H(secret), a check of 4 bytes, and the public key.

        The public key is derived unless it is given.
        """
        key = ExpandedKey(H(secret) + public) if public else self.keygen(secret)
        check = _CHECK_START + self.number
        for (word,) in struct.iter_unpack("<I", key):
            check ^= word
            check ^= check << 1 & _WORD
            check ^= check >> 5
            check ^= check << 16 & _WORD
        return ExpandedKey(H(secret) + le(check, 4) + key.public)

    def test_key(self, secret: bytes, F: ConcreteField = FQ) -> ExpandedKey:
        """As `keygen`, but the key stays in a cache, so this is for the secrets of tests alone."""
        return _cached_key(self, secret) if F is FQ else self.keygen(secret, F)

    def key_scalar(self, secret: bytes) -> int:
        """x, the multiple of the generator that is this secret's public key."""
        return self.cofactor * integer(H(secret)[32:]) % N

    def nonce(self, secret: bytes, message: bytes) -> int:
        """r, which both schemes derive in the same way."""
        return integer(H(H(secret)[:32], message)) % N

    def s(self, signature: bytes) -> int:
        return integer(signature[self.s_at])

    def with_s(self, signature: bytes, s: int) -> bytes:
        """The signature with its scalar replaced."""
        return signature[: self.s_at.start] + le(s, 32) + signature[self.s_at.stop :]

    def signed(self, secret: bytes, message: bytes) -> tuple[bytes, bytes, bytes]:
        """The public key, an honest signature and the message: the inputs of a verification."""
        key = self.test_key(secret)
        return key.public, self.sign(key, message), message

    def forgeries(
        self, public: bytes, signature: bytes, message: bytes, unwritten: bytes = bytes(32)
    ) -> Iterator[Forgery]:
        """What an attacker who has seen this valid signature would send."""
        yield Forgery("s + N in place of s", self.with_s(signature, self.s(signature) + N))
        yield from self.keyless_forgeries(public, message, unwritten)


@lru_cache(maxsize=256)
def _cached_key(scheme: Scheme, secret: bytes) -> ExpandedKey:
    return scheme.keygen(secret)
