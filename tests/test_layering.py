"""`make lint` enforces the order in .importlinter. This shows that it can fail."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tools import installed_tree

from support import ROOT


def lint_imports(folder):
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120
    )


@pytest.mark.parametrize(
    ("file", "line", "contract"),
    [
        ("sig.py", "from . import kat", "The package"),
        ("sig.py", "import sympy", "Only the proofs import sympy"),
        ("oracle/cantor.py", "from .. import field", "The oracle imports no formula"),
        ("kat/suite.py", "from ..api import engine", "never come from the C library"),
        ("targets/devices/harness/frames.py", "from ... import bench", "The targets"),
        ("targets/fpga/microcode/isa.py", "from ..hardware import core", "The FPGA core"),
        ("generic/formula.py", "from . import group", "a cycle of imports"),
    ],
)
def test_a_planted_import_breaks_its_contract(tmp_path, file, line, contract):
    package = installed_tree.copy_to(tmp_path)
    shutil.copy(ROOT / ".importlinter", tmp_path)
    with (package / file).open("a") as source:
        source.write(f"\n{line}\n")
    done = lint_imports(tmp_path)
    assert done.returncode == 1
    assert f"{contract} BROKEN" in done.stdout
