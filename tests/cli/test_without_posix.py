"""Windows lacks these modules and functions. All but a simulated board works without them."""

import os
import shlex

import click
import pytest
from devices.harness.rig import Cable

from pymukummer.cli import main
from pymukummer.targets.sim import serve
from pymukummer.targets.toolchain import flash
from pymukummer.targets.toolchain.build import build

from support import ROOT, cli, need

# pyserial has a module for each system. This one's needs termios, so it loads first if asked to.
WITHOUT_POSIX = """
import os, signal, sys
if os.environ.get("KEEP_PYSERIAL"):
    import serial.tools.list_ports
for name in "termios", "tty", "pty", "fcntl", "resource", "pwd", "grp":
    sys.modules[name] = None
for name in "killpg", "ctermid", "openpty", "ttyname", "fchmod", "mkfifo":
    delattr(os, name)
del signal.SIGKILL, signal.SIGHUP
if os.environ.get("LOAD_EVERY_COMMAND"):
    from pymukummer.cli import main
    for name in main.list_commands(None):
        main.get_command(None, name)
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(WITHOUT_POSIX)

    def run(*arguments, **variables):
        # Windows reads and writes text in a legacy code page unless told otherwise.
        legacy = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
        environment = os.environ | legacy | {"PYTHONPATH": str(tmp_path / "site")} | variables
        return cli(*arguments, cwd=tmp_path, env=environment, start_new_session=True)

    return run


def test_every_command_loads(run):
    done = run("--help", LOAD_EVERY_COMMAND="1")
    assert done.returncode == 0 and not done.stderr, done.stderr
    assert all(name in done.stdout for name in main.list_commands(click.Context(main)))


def test_keys_vectors_and_analysis(run):
    for line in (
        "keygen",
        "sign mukummer.pub",
        "verify mukummer.pub",
        "vectors generate --out v --ops sign",
        "vectors check v --html r.html --junit r.xml",
        "costs",
        "prove --list",
        "harness kit",
    ):
        assert run(*line.split()).returncode == 0, line
    done = run("keygen", "-s", "other", "--encrypt")
    assert done.returncode == 2 and "no terminal" in done.stderr


def test_a_program_and_an_elf(run):
    need("node", "arm-none-eabi-gcc")
    program = shlex.join(["node", str(ROOT / "examples/field.js")])
    assert run("validate", "--exec", program).returncode == 0
    elf = "--elf", build("m0", profile="fast").elf, "--map", ROOT / "examples/mukummer.toml"
    assert run("validate", *elf, "--ops", "field_add").returncode == 0
    assert run("build", "m0", "--out", "firmware").returncode == 0


def test_a_board_on_a_port(run):
    need("cc")
    with serve(build("host")) as board, Cable().plugged(board.port, tcp=True) as url:
        done = run("validate", "--port", url, "--ops", "field_add", KEEP_PYSERIAL="1")
    assert done.returncode == 0, done.stderr


def test_a_simulated_board_says_why_not(run):
    need("cc")
    done = run("validate", "host")
    assert done.returncode == 2 and "pseudo-terminal" in done.stderr


def test_a_com_port_keeps_its_name(monkeypatch):
    need("avr-gcc", "avrdude")
    image, commands = build("avr"), []
    monkeypatch.setattr(flash.ports, "opened", lambda *_: open(os.devnull))  # noqa: PTH123, SIM115
    monkeypatch.setattr(flash.tools, "run", lambda command, *_, **__: commands.append(command))
    flash.flash(image, port="COM3")
    assert "COM3" in commands[0]
