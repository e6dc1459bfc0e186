"""Reading users' files within a size limit, and writing files atomically."""

import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, BinaryIO

from ..errors import InputError

OWNER_ONLY = 0o600  # A file of this mode is private on Windows too.

# This is ASCII with a zero after or before each byte. One raw key in 2^70 begins like that.
_UTF_16 = rb"(\xff\xfe)?([\t-~]\0){8}|(\xfe\xff)?(\0[\t-~]){8}"
_PAUSE_SECONDS = 0.005

_guard: ContextVar[Callable[[Path], None]] = ContextVar("guard", default=lambda path: None)


def read_bytes(path: Path, limit: int) -> bytes:
    data = bytearray()
    with path.open("rb") as file:
        for chunk in chunks(file, min(limit + 1, 2**20)):
            data += chunk
            if len(data) > limit:
                raise InputError(f"{path}: larger than the limit of {limit:,} bytes")
    return bytes(data)


def refuse_utf16(data: bytes, name: str | Path) -> None:
    """Raise if this is UTF-16 text. Any other error would hide that cause."""
    if re.match(_UTF_16, data):
        raise InputError(f"{name} is UTF-16 text, as PowerShell writes; save it as UTF-8")


def read_text(path: Path, limit: int) -> str:
    """The file's UTF-8 text, without any byte-order mark."""
    data = read_bytes(path, limit)
    refuse_utf16(data, path)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def chunks(file: IO[bytes], size: int) -> Iterator[bytes]:
    """The rest of a file. A pipe that does not block reads as None while its writer pauses."""
    while (chunk := file.read(size)) != b"":
        if chunk is None:
            time.sleep(_PAUSE_SECONDS)
        else:
            yield chunk


def can_reread(file: IO[bytes]) -> bool:
    """Whether seeking back works. On Windows a pipe says that it can seek, but it cannot."""
    with suppress(OSError, AttributeError):  # A file in memory has no descriptor.
        mode = os.fstat(file.fileno()).st_mode
        if stat.S_ISFIFO(mode) or stat.S_ISCHR(mode):
            return False
    return file.seekable()


def is_same_file(a: Path, b: Path | int) -> bool:
    """Whether a path names the same file as another, or as a descriptor. It need not exist."""
    with suppress(OSError):
        found = a.stat()
        if found.st_ino:  # On Windows, every pipe and device has the number zero.
            return os.path.samestat(found, os.fstat(b) if isinstance(b, int) else b.stat())
    return isinstance(b, Path) and os.path.realpath(a) == os.path.realpath(b)


def _descriptor(path: Path) -> int | None:
    """The open descriptor that this path stands for, such as 1 for /dev/stdout."""
    if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
        return int(path.name)
    return next((descriptor for descriptor in (1, 2) if is_same_file(path, descriptor)), None)


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a device or the shell's open log, which a rename would destroy."""
    return path.exists() and (not path.is_file() or _descriptor(path) is not None)


@contextmanager
def guarded(check: Callable[[Path], None]) -> Iterator[None]:
    """Within the block, `check` sees each file before it is replaced, and may raise."""
    token = _guard.set(check)
    try:
        yield
    finally:
        _guard.reset(token)


def _create(path: Path, mode: int) -> BinaryIO:
    if sys.platform == "win32" and mode == OWNER_ONLY:
        from .windows import create_private

        return os.fdopen(create_private(str(path)), "wb")
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))


@contextmanager
def atomic(path: Path, *, mode: int = 0o666, replace: bool = True) -> Iterator[BinaryIO]:
    """A file that appears at `path` whole, when the block ends without an error, or not at all."""
    if replace and path.is_file():
        _guard.get()(path)
    if replace and is_stream(path):
        descriptor = _descriptor(path)
        # Opening a log by name would empty it, and lose our place in it.
        with (
            path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream
        ):
            yield stream
        return
    target = Path(os.path.realpath(path)) if replace else path
    partial = target.parent / f".{os.urandom(8).hex()}.partial"
    try:
        with _create(partial, mode) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if not replace:
            # This fails if the name is taken. A hard link would too, but FAT has no links.
            target.touch(mode, exist_ok=False)
        partial.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, partial, str(partial)):
            raise type(error)(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with suppress(OSError):
            partial.unlink()


def write(path: Path, content: bytes | str, *, mode: int = 0o666, replace: bool = True) -> None:
    with atomic(path, mode=mode, replace=replace) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def write_all(files: dict[Path, bytes]) -> None:
    """Write these files, or none at all if that would replace one with a different one."""
    present = [path for path in files if os.path.lexists(path)]
    if different := [p for p in present if not p.is_file() or p.read_bytes() != files[p]]:
        raise InputError(
            f"nothing was written, because that would replace {', '.join(map(str, different))}."
            " Choose a new folder"
        )
    for folder in {path.parent for path in files}:
        folder.mkdir(parents=True, exist_ok=True)
    for path in files.keys() - present:
        write(path, files[path], replace=False)
