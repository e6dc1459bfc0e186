"""What `expanded_secret` means in an ELF of our own library, whose keys carry a check."""

from collections.abc import Collection
from dataclasses import replace

from pymukummer.operations import Operation
from pymukummer.sig import PUBLIC_SIZE

_CHECKER = "mk_key_sum"  # A compiler may add a suffix after a dot.
_OLD_SEAL = 0x5A  # as in firmware/library/key.c
_HEDGER = "mk_next_swap"  # Only a build with countermeasures has this, and it hedges its nonces.


def is_hedged(symbols: Collection[str]) -> bool:
    return _HEDGER in symbols


def as_built(operation: Operation, symbols: Collection[str]) -> Operation:
    """The operation, with `expanded_secret` as all that an mk_key holds before its public key."""
    if not operation.derived:
        return operation
    scheme, ((expanded, _), (public, public_of)) = operation.scheme, operation.derived

    def checked(secret: bytes) -> bytes:
        return scheme.stored_key(secret, public_of(secret))[:-PUBLIC_SIZE]

    def sealed(secret: bytes) -> bytes:
        pairs = zip(secret, public_of(secret), strict=True)
        return secret + bytes(a ^ b ^ _OLD_SEAL for a, b in pairs)

    if any(name.partition(".")[0] == _CHECKER for name in symbols):
        first = replace(expanded, size=scheme.STORED_KEY_SIZE - PUBLIC_SIZE), checked
    elif f"{operation.symbol}_once" in symbols:  # The release 0.1.0 was built with MK_HARDENED.
        first = expanded, sealed
    else:
        return operation
    return replace(operation, derived=(first, (public, public_of)))
