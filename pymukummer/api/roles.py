"""Telling what 32 bytes are for, so that a key is never used in the wrong role.

A secret that is taken for a public key gets published. A secret that signs one message in both
schemes is given away, since both derive the same nonce. So each signing secret that we generate
begins with its scheme's label.
"""

import re
from hmac import compare_digest
from pathlib import Path

from ..errors import InputError
from ..plumbing.files import read_bytes
from ..schemes import SCHEMES, Scheme
from ..sig import SECRET_SIZE

MAX_FILE_SIZE = 2**16

_LABEL_SIZE = 8
_LABELS = [scheme.secret_label for scheme in SCHEMES]
_SPELLED_SECRET = (
    rf"(?i:(0x)?[0-9a-f]{{2}}([\s:,-]*(0x)?[0-9a-f]{{2}}){{{SECRET_SIZE - 1},}})"
    r"|[\w+/-]{43}="  # This is base64.
)
_SECRET_IN_TEXT = "|".join([_SPELLED_SECRET, *(rf"(?s:{label.decode()}.+)" for label in _LABELS)])


def refuse_label(
    value: bytes, role: str, signs_for: Scheme | None = None, error: type[Exception] = InputError
) -> None:
    """Raise if the value is labelled as a signing secret of any scheme but `signs_for`."""
    start = value[:_LABEL_SIZE]
    for scheme in SCHEMES:
        if scheme is not signs_for and compare_digest(start, scheme.secret_label):
            if signs_for:
                raise error(
                    f"this is a signing secret for {scheme.title}, and using it for"
                    f" {signs_for.title} too would give it away: make a key for each scheme"
                )
            raise error(f"this is a signing secret for {scheme.title}, but {role} is needed")


def is_named_public(path: Path) -> bool:
    """Whether the file's name says that it is public, as key.pub and public.key do."""
    return bool(re.search(r"(?<![a-z])pub(lic)?(key)?(?![a-z])", path.name.lower()))


def is_named_secret(path: Path) -> bool:
    """Whether the file's name says that it is secret, as device.key and private.hex do."""
    return bool(re.search(r"\.key$|secret|priv", path.name.lower())) and not is_named_public(path)


def holds_secret_key(path: Path) -> bool:
    """Whether the file may hold a secret key. 32 bytes with no label count if the name says so."""
    try:
        content = read_bytes(path, MAX_FILE_SIZE) if path.is_file() else b""
    except (OSError, InputError):
        return False
    # Dropping the zeros lets this recognise a key that was saved as UTF-16.
    text = content.replace(b"\0", b"").decode("ascii", "ignore").lower()
    if re.search(r"^[ \t]*pymukummer [\w ]+ secret key|_secret_key\[", text, re.M):
        return True
    digits = re.sub(r"#.*|0x|[\s:,]", "", text)
    is_hex = re.fullmatch(f"[0-9a-f]{{{2 * SECRET_SIZE}}}", digits)
    value = bytes.fromhex(digits) if is_hex else content
    return len(value) == SECRET_SIZE and (
        value[:_LABEL_SIZE] in _LABELS or path.suffix == ".key" or is_named_secret(path)
    )


def spells_secret(name: str) -> bool:
    """Whether a file's name is nothing but a key in hex or base64."""
    return bool(re.fullmatch(_SPELLED_SECRET, name))


def without_secrets(name: str) -> str:
    """A file's name or an argument, for an error message. Someone may have typed a key there."""
    return re.sub(_SECRET_IN_TEXT, "<not shown, since it may be a secret key>", name)
