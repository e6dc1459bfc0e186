"""Copies the Python source into the shape that it has once installed, for mypy and import-linter.

Those programs take a package to be one folder, and in the checkout `targets` lies beside
`pymukummer`. The copies keep their times, so that mypy's cache stays valid.
"""

import shutil
import sys
from pathlib import Path

from .checkout import ROOT


def copy_to(folder: Path) -> Path:
    """The package's folder, which replaces any earlier copy."""
    package = folder / "pymukummer"
    shutil.rmtree(package, ignore_errors=True)
    ignored = shutil.ignore_patterns("__pycache__", "*.so")
    shutil.copytree(ROOT / "pymukummer", package, ignore=ignored)
    (package / "targets.py").unlink()
    shutil.copytree(ROOT / "targets", package / "targets", ignore=ignored)
    return package


if __name__ == "__main__":
    copy_to(Path(sys.argv[1]))
