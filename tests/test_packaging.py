"""The project as users install it: into a new environment, away from the checkout."""

import os
import re
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from pymukummer.targets import tools
from pymukummer.targets.devices.elf.emulated import OUR_MAP

from support import ROOT, need

PROGRAM = """
import pymukummer as m, sys
assert m.__file__.startswith(sys.prefix)
secret, public = m.keygen()
assert m.verify(public, b"abc", m.sign(secret, b"abc"))
(a, A), (b, B) = m.dh_keygen(), m.dh_keygen()
assert m.dh_exchange(a, B) == m.dh_exchange(b, A) == m.scalarmult(a, B)
print(m.backend())
"""


def wheel(folder):
    """By way of the sdist, so that both are known to be whole."""
    tools.run(["git", "clone", "-q", ROOT, folder / "source"], 60)
    tools.run([sys.executable, "-m", "build", "-o", folder / "dist", folder / "source"], 400)
    return next((folder / "dist").glob("*-cp311-abi3-*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_last_commit_works_once_installed(tmp_path, source):
    need("git", "cc")
    home = tmp_path / "environment"
    venv.create(home)
    python, program = home / "bin" / "python", home / "bin" / "pymukummer"
    pip = [sys.executable, "-m", "pip", "--python", python]
    tools.run([*pip, "install", "--no-deps", source(tmp_path)], 400)
    # Borrow the dependencies. A folder named in a .pth file does not have its own .pth files read,
    # so the checkout stays out of reach.
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def run(*command):
        environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
        return tools.run(command, 400, cwd=home, env=environment)

    def files(root):
        paths = (path for path in root.rglob("*") if path.is_file())
        return {str(path.relative_to(root)) for path in paths if path.suffix != ".pyc"}

    committed = tools.run(["git", "ls-tree", "-r", "--name-only", "HEAD:targets"], 60, cwd=ROOT)
    assert files(packages / "pymukummer" / "targets") == set(committed.split())
    assert run(python, "-c", PROGRAM) == "native\n"
    run(program, "vectors", "generate", "--out", "v", "--ops", "sign")
    for path in Path(home, "v").iterdir():
        # The list of the set's operations differs, and so does the checksum that covers it.
        given, committed = (
            re.sub(r'"set": .*|"Checksum, .*', "", p.read_text("utf-8"))
            for p in (path, ROOT / "vectors" / path.name)
        )
        assert given == committed
    assert "PASSED in simulation" in run(program, "validate", "m0", "--ops", "field_mul,sign")


def test_no_symbolic_link_is_committed():
    """In a checkout on Windows, a link is a small text file."""
    entries = tools.run(["git", "ls-files", "--stage"], 60, cwd=ROOT).splitlines()
    assert entries and [entry for entry in entries if entry.startswith("120000")] == []


def test_the_examples_map_is_the_one_that_we_use():
    assert (ROOT / "examples" / "mukummer.toml").read_text() == OUR_MAP.read_text()
