"""The benchmark of tools/speed leaves nothing public out."""

import importlib
import inspect

import click
import pytest

from pymukummer.cli import main
from tools.speed import commands, keys, models, timing

from support import manual

MODULES = "", "formulas", "generic", "image", "points", "qdsa", "targets.remote", "testing"
# These only read or record a choice, and do no work that could be slow.
INSTANT = {"backend", "set_backend", "targets.remote.on_port"} | {
    f"testing.{route}" for route in ("elf", "functions", "port", "program", "simulated", "verilog")
}


def public_functions():
    for name in MODULES:
        module = importlib.import_module(f"pymukummer.{name}".rstrip("."))
        for member in module.__all__:
            if inspect.isfunction(getattr(module, member)):
                yield f"{name}.{member}".lstrip(".")


def leaves(command, name=""):
    if not isinstance(command, click.Group):
        return [name.strip()]
    children = command.list_commands(None)
    return [x for c in children for x in leaves(command.get_command(None, c), f"{name} {c}")]


def test_every_public_function_and_command_is_timed(tmp_path):
    timed = {subject.name for subject in (*keys.subjects(tmp_path), *models.subjects())}
    assert set(public_functions()) - timed == INSTANT
    assert set(leaves(main)) - set(commands.TRIALS) == set(commands.NOT_TIMED)
    tables = manual("evidence/benchmarks.md", "Python and the commands")
    assert [name for name in (*timed, *commands.TRIALS) if f"| `{name}` |" not in tables] == []


def test_a_cell_compares_us_with_the_peer(monkeypatch):
    monkeypatch.setattr(timing, "least_microseconds", lambda *_: {"ours": 1234, "peers": 3085})
    assert timing.cell(timing.Trial("1 MB", print, print)) == "1 MB: 1.23 ms, **2.5**"


@pytest.mark.slow
def test_each_call_on_keys_runs(tmp_path):
    for subject in keys.subjects(tmp_path):
        assert timing.cell(subject.small).split(", **")[0].endswith("s")
