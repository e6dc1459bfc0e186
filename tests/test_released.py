"""What users rely on: the interface only grows, and files of every released format still open.

Never regenerate a tests/data/version-* folder. A new format or name gets a folder of its own.
"""

import importlib
import inspect
import json
import re

import click
import pytest

from pymukummer.cli import main
from pymukummer.operations import OPERATIONS
from pymukummer.targets.diagnosis.catalogue import Circumstance, Symptom, wording

from support import ROOT, cli

FIRST, SECOND, THIRD = (ROOT / "tests" / "data" / f"version-{n}" for n in (1, 2, 3))
MODULES = "", ".generic", ".targets.remote", ".formulas", ".points", ".qdsa", ".testing", ".image"
HEADERS = "mukummer.h", "mukummer_image.h", "qdsa/mukummer_qdsa.h"

# The command that writes each kind of report.
REPORTS = {
    "check": ["vectors", "check", SECOND / "wrong-answer.rsp"],
    "validate": ["validate", "m0", "--ops", "field_neg"],
    "bench": ["bench", "m0", "--profile", "small", "--ops", "field_mul"],
    "prove": ["prove", "--target", "m4", "--profile", "small", "--ops", "field_neg"],
    "faults": ["bench", "m4", "--profile", "fast", "--faults", "--ops", "keygen",
        "--skips", "10"],
}  # fmt: skip


def options(command, name):
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in parameter.opts if flag.startswith("-"))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from options(command.get_command(context, child), f"{name} {child}")


def member(name, value):
    """Its name and, since callers may pass them by either, its arguments' names and places."""
    yield name
    if inspect.isfunction(value) or inspect.ismethod(value):
        for place, argument in enumerate(inspect.signature(value).parameters.values()):
            if argument.kind is argument.VAR_KEYWORD:  # No caller can tell what its place is.
                yield from (f"{name}({earlier}: {argument.name})" for earlier in range(place))
            is_named_only = argument.kind is argument.KEYWORD_ONLY
            yield f"{name}({'' if is_named_only else f'{place}: '}{argument.name})"


def names(module):
    for name in module.__all__:
        value = getattr(module, name)
        yield from member(f"{module.__name__}.{name}", value)
        if isinstance(value, type) and not issubclass(value, Exception):
            for m in {*dir(value), *getattr(value, "__dataclass_fields__", ())}:
                if not m.startswith("_"):
                    yield from member(f"{module.__name__}.{name}.{m}", getattr(value, m, None))


def c_names(header):
    text = (ROOT / "targets" / "firmware" / "library" / header).read_text()
    declared = re.findall(r"^int (mk_\w+)\(|^#define (MK_\w+)|^}.* (mk_\w+);", text, re.M)
    return (f"{header} {''.join(groups)}" for groups in declared)


def interface():
    yield from options(main, "pymukummer")
    for module in MODULES:
        yield from names(importlib.import_module(f"pymukummer{module}"))
    for header in HEADERS:
        yield from c_names(header)
    for operation in OPERATIONS.values():
        sides = operation.inputs, operation.outputs
        layout = (" ".join(f"{part.name}:{part.size}" for part in parts) for parts in sides)
        yield f"operation {operation.opcode:#x} {operation.name} {' -> '.join(layout)}".strip()
    for shown in (*zip(Symptom), *((Symptom.WRONG, c) for c in Circumstance)):
        yield f"finding {wording(*shown).id.format('OP')}"


@pytest.mark.parametrize("release", [FIRST, SECOND, THIRD], ids=lambda folder: folder.name)
def test_no_public_name_or_option_has_gone(release):
    """But for --hardened, whose upgrade step is in the changelog."""
    gone = set((release / "interface.txt").read_text().splitlines()) - set(interface())
    assert {name for name in gone if not name.endswith(" --hardened")} == set()


@pytest.mark.parametrize("name", ["keygen.json", "keygen.rsp", "genus1_affine_double.json"])
def test_stored_vectors_are_still_graded(name):
    done = cli("vectors", "check", FIRST / name)
    assert done.returncode == 0 and "0 failed, 0 unanswered" in done.stdout


@pytest.mark.parametrize("name", ["dh_keygen.json", "dh_keygen.rsp"])
def test_stored_vectors_of_version_2_are_still_graded(name):
    assert cli("vectors", "check", SECOND / name).returncode == 0


def test_stored_vectors_with_a_checksum_are_still_graded():
    assert cli("vectors", "check", THIRD / "dh_keygen.rsp").returncode == 0


def keys(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (f"{path}/{key}", *keys(inner, f"{path}/{key}"))
    elif isinstance(value, list):
        for inner in value:
            yield from keys(inner, path)


@pytest.mark.parametrize("kind", REPORTS)
def test_a_report_has_every_key_that_it_had(kind, tmp_path):
    cli(*REPORTS[kind], "--json", tmp_path / "now.json")
    then, now = SECOND / f"{kind}-report.json", tmp_path / "now.json"
    dropped = {"limit", "hardened"}  # The changelog has the upgrade step for each.
    kept = {key for key in keys(json.loads(then.read_text())) if not dropped & {*key.split("/")}}
    assert kept <= set(keys(json.loads(now.read_text())))
