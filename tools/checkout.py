"""Where the checkout is, and whether the outside programs that a job needs are installed."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def need(*programs: str) -> None:
    """Skip a test whose programs are missing, except in CI, where that is a failure."""
    for program in programs:
        if shutil.which(program) is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
