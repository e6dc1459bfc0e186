"""Reading users' files within a size limit, and writing files atomically."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .errors import InputError


def read_bytes(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes")
    return data


def read_text(path: Path, limit: int) -> str:
    """UTF-8 text, less any byte-order mark."""
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None


@contextmanager
def atomic(path: Path, *, mode: int = 0o666, replace: bool = True) -> Iterator[BinaryIO]:
    """A file that appears at `path` whole, when the block ends without an error, or not at all."""
    partial = path.parent / f".{secrets.token_hex(8)}.partial"
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        # Unlike a rename, a link fails if the name is taken.
        (os.replace if replace else os.link)(partial, path)
    except OSError as error:
        if error.filename is not None and Path(error.filename) == partial:
            raise type(error)(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        partial.unlink(missing_ok=True)


def write(path: Path, content: bytes | str, *, mode: int = 0o666, replace: bool = True) -> None:
    with atomic(path, mode=mode, replace=replace) as file:
        file.write(content.encode() if isinstance(content, str) else content)
