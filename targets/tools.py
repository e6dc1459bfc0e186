"""Outside programs: finding them, running them under a deadline, and caching what they build."""

import hashlib
import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from platformdirs import user_cache_path

from pymukummer.errors import ToolError

# This script kills its process group when we write a line, or when our death closes its input.
_GUARD = "read -r pid; kill -s KILL $pid 0"
_CHECKSUM = ".checksum"
_STOP_SECONDS = 5


def find(program: str, debian_packages: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise ToolError(f"{program} is not installed. On Debian: apt install {debian_packages}")
    return path


def optional_module(name: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        raise ToolError(f"{name} is not installed: pip install 'pymukummer[{extra}]'") from None


@contextmanager
def started(
    command: Sequence[str | Path] | str, **options: Any
) -> Iterator["subprocess.Popen[bytes]"]:
    """A process that ends, with all that it has started, when the block or this program does."""
    options.setdefault("stdin", subprocess.DEVNULL)
    with ExitStack() as stack:
        if sys.platform == "win32":
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(_end_on_windows, process)
        else:
            # In a group of its own, the process misses our Ctrl-C, and ends with its children.
            guard = subprocess.Popen(
                ["/bin/sh", "-c", _GUARD],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            stack.enter_context(guard)
            process = stack.enter_context(
                subprocess.Popen(command, process_group=guard.pid, **options)
            )
            stack.callback(_end_group, guard, process)
        yield process


def _end_group(guard: "subprocess.Popen[bytes]", process: "subprocess.Popen[bytes]") -> None:
    line = f"{process.pid}\n" if process.poll() is None else "\n"  # It may have left the group.
    guard.communicate(line.encode(), _STOP_SECONDS)


def _end_on_windows(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None:
        command = ["taskkill", "/T", "/F", "/PID", str(process.pid)]
        subprocess.run(command, capture_output=True, timeout=_STOP_SECONDS, check=False)


def run(command: Sequence[str | Path], seconds: float, name: str = "", **options: Any) -> str:
    """Everything that the command printed, or a ToolError if it fails or runs out of time."""
    name = name or Path(command[0]).name
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options) as process:
        try:
            output = process.communicate(timeout=seconds)[0].decode(errors="replace")
        except subprocess.TimeoutExpired:
            raise ToolError(f"{name} did not finish within {seconds:g} s") from None
    if process.returncode:
        raise ToolError(f"{name} failed with status {process.returncode}:\n{output[-4000:]}")
    return output


def cached(name: str, key: Iterable[str | Path], make: Callable[[Path], object]) -> Path:
    """The cache folder that `make` filled for this key. A Path in the key stands for its bytes."""
    root = user_cache_path("pymukummer", appauthor=False)
    folder = root / f"{name}-{_digest([_CHECKSUM, *key])[:20]}"
    if not _is_whole(folder):
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=root) as scratch:
            work = Path(scratch, "work")
            work.mkdir()
            make(work)
            names = [
                path.relative_to(work).as_posix() for path in work.rglob("*") if path.is_file()
            ]
            (work / _CHECKSUM).write_text(json.dumps([names, _checksum(work, names)]))
            if not _is_whole(folder):  # Another process may have just made the same folder.
                with suppress(FileNotFoundError):
                    folder.rename(Path(scratch, "damaged"))
                try:
                    work.rename(folder)
                except OSError:
                    if not _is_whole(folder):
                        raise
    return folder


def _digest(items: Iterable[str | Path]) -> str:
    digest = hashlib.sha256()
    for item in items:
        content = item.read_bytes() if isinstance(item, Path) else item.encode()
        digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()


def _checksum(folder: Path, names: list[str]) -> str:
    paths = [folder / name for name in names]
    return _digest([*paths, *(str(os.access(path, os.X_OK)) for path in paths)])


def _is_whole(folder: Path) -> bool:
    """Whether every file is as it was made. A full disk or a clean-up may spoil one."""
    try:
        names, checksum = json.loads((folder / _CHECKSUM).read_text())
        return bool(checksum == _checksum(folder, names))
    except (OSError, ValueError, TypeError):
        return False
