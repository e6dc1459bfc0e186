"""What every command shares: where its output goes, and how it ends."""

import json
import os
import re
import resource
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner

from pymukummer.cli import main
from pymukummer.plumbing.files import write

from support import ROOT, cli

NEGATIONS = ROOT / "vectors" / "field_neg.json"


def start(*arguments, **options):
    command = [sys.executable, "-m", "pymukummer", *map(str, arguments)]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=buffered, **options)


def ending(process):
    errors = process.communicate(timeout=60)[1]
    return process.returncode, errors


@pytest.mark.parametrize("arguments", [["--version"], ["vectors", "check", NEGATIONS]])
def test_a_closed_pipe_is_no_wrong_answer(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        assert ending(start(*arguments, stdout=pipe)) == (4, "")


def test_a_full_disk_costs_no_key(tmp_path):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    (tmp_path / "mukummer.key").write_text("old")
    code, errors = ending(start("keygen", "--force", cwd=tmp_path, preexec_fn=no_room))
    assert code == 2 and "mukummer." in errors
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    with (tmp_path / "out").open("w") as out:
        assert ending(start("--version", stdout=out, preexec_fn=no_room))[0] == 2


def test_termination_leaves_no_partial_file(tmp_path):
    options = "--ops", "field_neg", "--format", "rsp", "--count", 10**7
    process = start("vectors", "generate", "--out", tmp_path, *options)
    deadline = time.monotonic() + 60
    while not any(tmp_path.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.02)
    process.send_signal(signal.SIGTERM)
    assert ending(process) == (4, "Error: interrupted\n")
    assert not any(tmp_path.iterdir())


def test_a_locale_need_not_have_greek():
    done = cli("vectors", "generate", "-h", env=os.environ | {"PYTHONIOENCODING": "latin-1"})
    assert done.returncode == 0 and "Kummer" in done.stdout


def test_a_narrow_terminal_loses_no_digit():
    done = CliRunner().invoke(main, ["vectors", "check", str(NEGATIONS)], env={"COLUMNS": "30"})
    assert done.exit_code == 0 and "…" not in done.output


def test_a_bad_report_folder_is_refused_before_the_work(tmp_path):
    done = CliRunner().invoke(main, ["prove", "--json", str(tmp_path / "no" / "r.json")])
    assert done.exit_code == 2 and not done.stdout


def test_pipes_and_links_are_written_through(tmp_path):
    pipe, link, target = (tmp_path / name for name in ("pipe", "link", "target"))
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        CliRunner().invoke(main, ["vectors", "check", str(NEGATIONS), "--json", str(pipe)])
        assert json.load(reader)["failed"] == 0
    link.symlink_to(target)
    with pytest.raises(FileExistsError):
        write(link, "new", replace=False)
    write(link, "new")
    assert pipe.is_fifo() and link.is_symlink() and target.read_text() == "new"


@pytest.mark.parametrize("line", ["sign abc -s signing.key -x -", "pubkey -s signing.key", "-h"])
def test_a_closed_output_is_an_error(line):
    stored = ROOT / "tests/data/version-1"
    code, errors = ending(start(*line.split(), cwd=stored, preexec_fn=lambda: os.close(1)))
    assert (code, errors) == (2, "Error: Bad file descriptor\n")


def test_windows_expands_no_argument(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fw1.bin").touch()
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["pymukummer", "sign", "fw[1].bin"])
    seen = []
    monkeypatch.setattr(type(main), "invoke", lambda _, context: seen.extend(context.args))
    main(standalone_mode=False)
    assert seen == ["fw[1].bin"]


def test_help_loads_no_command():
    done = cli("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "click" in done.stderr and not re.search("sympy|gmpy2|rich|unicorn|Crypto", done.stderr)
