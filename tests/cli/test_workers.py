"""`vectors generate` works on several cores, and no trouble there changes its result."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from pymukummer.plumbing import workers

NAMES = list("abcdefg")
OPERATIONS = "field_neg,verify,scalarmult_iterated"
# The program sees two cores, however many this machine has.
PROGRAM = """
import multiprocessing, os, sys
os.cpu_count = lambda: 2
multiprocessing.set_start_method(sys.argv.pop(1))
from pymukummer.__main__ import run
run()
"""


def with_process(name):
    return name, os.getpid()


def lost_in_a_worker(name):
    if multiprocessing.parent_process() and name == "c":
        os.kill(os.getpid(), signal.SIGKILL)
    return name


def stuck_in_a_worker(name):
    if multiprocessing.parent_process() and name == "c":
        time.sleep(60)
    return name


def test_results_keep_their_order_and_come_from_other_processes():
    names, processes = zip(*workers.spread(with_process, NAMES, 2), strict=True)
    assert list(names) == NAMES and len(set(processes)) == 2 and os.getpid() not in processes


@pytest.mark.parametrize("work", [lost_in_a_worker, stuck_in_a_worker])
def test_the_parent_does_what_a_worker_did_not(work, monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS", 0.5)
    assert workers.spread(work, NAMES, 2) == NAMES
    assert not multiprocessing.active_children()


def test_an_error_is_raised_once_and_by_the_parent(capfd):
    with pytest.raises(ValueError, match="invalid literal"):
        workers.spread(int, ["1", "x", "3"], 2)
    assert capfd.readouterr().err == ""


def start(folder, method="fork", operations=OPERATIONS):
    arguments = method, "vectors", "generate", "--out", folder, "--ops", operations
    return subprocess.Popen(
        [sys.executable, "-c", PROGRAM, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def await_workers(process):
    listing = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    deadline = time.monotonic() + 60
    while len(listing.read_text().split()) < 2:
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)
    time.sleep(0.1)


def test_workers_that_start_afresh_give_the_same_files(tmp_path):
    for method in "fork", "spawn":
        process = start(tmp_path / method, method, "field_neg,wrap")
        assert process.communicate(timeout=60)[1] == "" and process.returncode == 0
    forked, spawned = ({p.name: p.read_bytes() for p in f.iterdir()} for f in tmp_path.iterdir())
    assert forked == spawned and "wrap.json" in forked


@pytest.mark.parametrize(
    ("send", "ending", "expected"),
    [
        (os.killpg, signal.SIGINT, (4, "Error: interrupted\n")),
        (os.killpg, signal.SIGTERM, (4, "Error: interrupted\n")),
        (os.kill, signal.SIGTERM, (4, "Error: interrupted\n")),
        (os.kill, signal.SIGKILL, (-signal.SIGKILL, "")),
    ],
)
def test_workers_end_with_the_command(tmp_path, send, ending, expected):
    process = start(tmp_path)
    try:
        await_workers(process)
        send(process.pid, ending)
        # The workers share the pipe, so this returns only when all of them have ended.
        errors = process.communicate(timeout=60)[1]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert (process.returncode, errors) == expected
    assert not any(tmp_path.iterdir())
