"""The keys of our hardened library, which hold the secret and a check in place of H(secret)."""

from collections.abc import Container
from dataclasses import replace

from pymukummer.operations import Operation

_SEAL = 0x5A  # as in firmware/library/hardened.c


def as_built(operation: Operation, symbols: Container[str]) -> Operation:
    """If the ELF has this operation hardened, `expanded_secret` means what that keeps there."""
    if not operation.derived or f"{operation.symbol}_once" not in symbols:
        return operation
    (expanded, _), (public, public_of) = operation.derived

    def seal(secret: bytes) -> bytes:
        return secret + bytes(a ^ b ^ _SEAL for a, b in zip(secret, public_of(secret), strict=True))

    return replace(operation, derived=((expanded, seal), (public, public_of)))
