"""Noticing a hex or raw key file in the wrong role. Such a file does not say what it holds.

Every stored key must still open, so a file is refused only on evidence: its name, the public key
beside it, or a value that cannot be a public key.
"""

import os
from contextlib import suppress
from pathlib import Path

from ..errors import Error, InputError
from ..schemes import SCHEMES
from ..sig import PUBLIC_SIZE, SECRET_SIZE
from .engine import current
from .keyfile import Kind, Role, Stored
from .roles import is_named_public


def _secret_kind(path: Path, value: bytes) -> Kind | None:
    """The kind of secret that this value is, if the .pub file beside it holds its public key."""
    beside = path.with_suffix(".pub")
    if beside == path or not os.path.isfile(beside):  # noqa: PTH113 (its name may be too long)
        return None
    for scheme in SCHEMES:
        engine = current().schemes[scheme]
        for secret_role, public_role, derive in (
            (Role.SIGNING_SECRET, Role.SIGNING_PUBLIC, engine.expand),
            (Role.EXCHANGE_SECRET, Role.EXCHANGE_PUBLIC, engine.dh_public),
        ):
            with suppress(Error, OSError):
                public = Stored(beside).value(Kind(scheme, public_role))
                if derive(value).endswith(public):  # An expanded key ends with its public key.
                    return Kind(scheme, secret_role)
    return None


def refuse_wrong_role(path: Path, value: bytes, kind: Kind) -> None:
    """Raise InputError if the value in this hex or raw file is evidently not of this kind."""
    if len(value) != SECRET_SIZE:
        return
    if (found := _secret_kind(path, value)) and found != kind:
        raise InputError(
            f"this is the {found.title} that goes with {path.with_suffix('.pub').name}, but the"
            f" {kind.title} is needed"
        )
    has_public_suffix = path.suffix.lower() == ".pub"
    # The test of a public key is not constant-time, so a secret meets it only in a doubtful file.
    if kind.role.field == "secret":
        if has_public_suffix or (is_named_public(path) and kind.scheme.is_public_key(value)):
            raise InputError(
                f"by its name this is a public key, but the {kind.title} is needed. If it is a"
                " secret key, give it a name such as secret.key"
            )
    elif not has_public_suffix and not kind.scheme.is_public_key(value):
        raise InputError(
            f"no secret key has these {PUBLIC_SIZE} bytes as its {kind.title}, so they may be a"
            " secret key themselves. If they are not, give the file a name that ends in .pub"
        )
