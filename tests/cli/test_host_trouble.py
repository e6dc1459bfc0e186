"""Trouble on this computer gives one line and exit 2, or 4 for Ctrl-C. Exit 1 is a wrong answer."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from pymukummer.targets import tools

from support import cli

SCRIPT = Path(sys.executable).with_name("pymukummer")


def with_module(folder, name, source, *arguments):
    """The installed program, with this source in place of one of its dependencies."""
    (folder / f"{name}.py").write_text(source)
    environment = os.environ | {"PYTHONPATH": str(folder), "PYMUKUMMER_TRACEBACK": ""}
    command = [SCRIPT, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("name", ["gmpy2", "click", "rich", "sympy"])
@pytest.mark.parametrize("source", ["import a_missing_library", "raise RuntimeError('bad')", "def"])
def test_a_broken_dependency(tmp_path, name, source):
    done = with_module(
        tmp_path, name, source, *(["prove", "--list"] if name == "sympy" else ["costs"])
    )
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1
    assert "does not load" in done.stderr and "Reinstall" in done.stderr


@pytest.mark.parametrize("name", ["gmpy2", "click"])
def test_ctrl_c_while_it_starts(tmp_path, name):
    done = with_module(tmp_path, name, "raise KeyboardInterrupt", "costs")
    assert (done.returncode, done.stderr) == (4, "Error: interrupted\n")


def test_running_out_of_memory(tmp_path):
    done = with_module(tmp_path, "sympy", "bytearray(2**60)", "prove", "--list")
    assert (done.returncode, done.stderr) == (2, "Error: this computer ran out of memory\n")


@pytest.mark.parametrize("line", ["validate", "no-such-command", "verify absent"])
def test_a_full_stderr(tmp_path, line):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([SCRIPT, *line.split()], cwd=tmp_path, stderr=full, timeout=60)
    assert done.returncode == 2


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda path: path.write_text(""),
        lambda path: path.write_text("wrong"),
        lambda path: path.chmod(0o644),
        lambda path: (path.parent / ".checksum").write_text("[0"),
    ],
    ids=["deleted", "emptied", "changed", "not executable", "no checksum"],
)
def test_a_damaged_cache_entry_is_rebuilt(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    made = []

    def make(work):
        made.append(work)
        (work / "program").write_text("right")
        (work / "program").chmod(0o755)

    path = tools.cached("test", ["key"], make) / "program"
    assert tools.cached("test", ["key"], make) == path.parent and len(made) == 1
    damage(path)
    assert tools.cached("test", ["key"], make) == path.parent and len(made) == 2
    assert path.read_text() == "right" and os.access(path, os.X_OK)


def test_the_helper_sees_an_internal_error(tmp_path):
    """Or a bug would hide behind the message that replaces its traceback."""
    (tmp_path / "sitecustomize.py").write_text("import json; json.dumps = None")
    with pytest.raises(AssertionError, match="internal error"):
        cli("compare", "--json", tmp_path / "r", env=os.environ | {"PYTHONPATH": str(tmp_path)})
