"""A copy of the C library, laid out so that each build system finds it."""

from pathlib import Path

from pymukummer import __version__
from pymukummer.plumbing.files import write_all

from .amalgamation import amalgamate, read_sources

_FIRMWARE = Path(__file__).parents[1] / "firmware"


def write_library(folder: Path) -> list[Path]:
    """Write the copy, or nothing at all if that would replace a file with a different one."""
    package = _FIRMWARE / "package"
    # pip compiles the examples that are in Python, when it installs them.
    paths = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc")
    files = {
        folder / path.relative_to(package): path.read_bytes().replace(
            b"@VERSION@", __version__.encode()
        )
        for path in sorted(paths)
    }
    for name, text in amalgamate(read_sources(_FIRMWARE / "library")).items():
        files[folder / "src" / name] = text.encode()
    write_all(files)
    return list(files)
