"""Directed cases that every scheme gets, made from its record."""

from collections.abc import Iterator
from itertools import product

from ...encoding import le
from ...operations import Draw, Role, operation_of
from ...schemes import MUKUMMER, QDSA, SCHEMES, Scheme
from ...sig import H
from ..case import Flag, Questions, ask, slow
from .additions import added_to
from .values import PADDING_BYTES

# For each padding byte there are two pairs of a secret and a message, given as counters. With the
# first, the key begins with that byte, and the signature ends with it, or with 0 if it ends in s.
# With the second, the key ends with that byte, and the signature begins with it.
_SEEM_PADDED = {
    MUKUMMER: (61, 670, 364, 843, 14, 1279, 456, 304, 240, 88, 61, 96, 340, 448, 239, 90),
    QDSA: (107, 4, 4, 126, 305, 3, 417, 606, 28, 10, 404, 236, 56, 1, 26, 223),
}


# Each list has the first counters that give a derived value a 16-bit limb of zeros, and one of
# ones, at its low end, in its middle and near its top. Hashed values almost never have such limbs.
# For the key's scalar the counter is the secret. For the others it is the message.
RARE_SECRET = bytes(range(64, 96))
_NONCES = 1443, 40255, 63108, 25776, 44635, 6800
RARE_LIMBS = {
    MUKUMMER: {
        "the key's scalar": (20958, 233492, 92062, 121991, 24220, 44235),
        "the nonce": _NONCES,
        "the challenge": (72719, 67195, 25461, 93024, 47570, 111908),
        "s": (33281, 52404, 204860, 9478, 12523, 15710),
    },
    QDSA: {
        "the key's scalar": (10512, 34763, 16846, 39806, 34353, 273480),
        "the nonce": _NONCES,
        "the challenge": (21448, 57041, 57461, 8528, 14950, 147222),
        "s": (23226, 61994, 25894, 65140, 114785, 35714),
    },
}


def _rare_limbs(scheme: Scheme, size: int, *values: str) -> Iterator[tuple[str, bytes]]:
    for value in values:
        kinds = product(("low", "middle", "high"), ("zeros", "ones"))
        for (place, bits), counter in zip(kinds, RARE_LIMBS[scheme][value], strict=True):
            yield f"{value} has a {place} limb of {bits}", le(counter, size)


def _seeming_padded(scheme: Scheme) -> Iterator[tuple[str, bytes, bytes]]:
    counters = iter(_SEEM_PADDED[scheme])
    for fill in PADDING_BYTES:
        for end in "begins", "ends":
            secret, message = le(next(counters), 32), le(next(counters), 4)
            yield f"the key {end} with the byte 0x{fill:02x}", secret, message


def _forgeries(scheme: Scheme, draw: Draw) -> Iterator[tuple[str, bytes, bytes, bytes]]:
    """A lenient verifier takes these for an older format, and a careless one leaves out a step."""
    key, message = scheme.keygen(draw.bytes(32)), draw.bytes(32)
    forged = {
        **dict(scheme.keyless_forgeries(key.public, message, bytes(32))),
        "made with no key in the hash": scheme.sign(key[: -len(key.public)], message),
        "made for the hash of the message": scheme.sign(key, H(message)),
        "a good one with its bytes reversed": scheme.sign(key, message)[::-1],
    }
    for comment, signature in forged.items():
        yield f"the signature is {comment}", key.public, signature, message


def _register(scheme: Scheme) -> None:
    @added_to(operation_of(scheme, Role.KEYGEN).name, release=3)
    def keygen(draw: Draw) -> Questions:
        for comment, secret, _ in _seeming_padded(scheme):
            yield slow(ask(comment, Flag.PADDING, secret))
        for comment, secret in _rare_limbs(scheme, 32, "the key's scalar"):
            yield slow(ask(comment, Flag.CARRY, secret))

    @added_to(operation_of(scheme, Role.SIGN).name, release=3)
    def sign(draw: Draw) -> Questions:
        for comment, *inputs in _seeming_padded(scheme):
            yield slow(ask(f"{comment}, and the signature seems padded", Flag.PADDING, *inputs))
        for comment, message in _rare_limbs(scheme, 4, "the nonce", "the challenge", "s"):
            yield slow(ask(comment, Flag.CARRY, RARE_SECRET, message))
        for name, message in ("secret", RARE_SECRET), ("key", scheme.test_key(RARE_SECRET).public):
            yield slow(
                ask(f"the message is the {name} itself", Flag.BOUNDARY, RARE_SECRET, message)
            )

    @added_to(operation_of(scheme, Role.VERIFY).name, release=3)
    def verify(draw: Draw) -> Questions:
        for comment, *inputs in _forgeries(scheme, draw):
            yield ask(comment, Flag.FORGERY, *inputs)
        for comment, secret, message in _seeming_padded(scheme):
            signed = scheme.signed(secret, message)
            yield slow(ask(f"{comment}, and the signature seems padded", Flag.PADDING, *signed))
        for comment, message in _rare_limbs(scheme, 4, "the challenge", "s"):
            yield slow(ask(comment, Flag.CARRY, *scheme.signed(RARE_SECRET, message)))

    @added_to(operation_of(scheme, Role.DH_EXCHANGE).name, release=3)
    def dh_exchange(draw: Draw) -> Questions:
        secret = draw.bytes(32)
        comment = "the peer is the secret's own public key"
        yield slow(ask(comment, Flag.BOUNDARY, secret, scheme.dh_keygen(secret)))


for _scheme in SCHEMES:
    _register(_scheme)
