"""Imports point one way, and each heavy dependency has one home."""

import ast
from importlib.util import resolve_name

import pytest

from support import ROOT

# Each may import only those before it.
ORDER = """errors _text _files _toml params field cantor kummer jacobian recover flynn comb dh sig
_native _native_engine _engine _api _stream keyfile keys generic tape _answers operations costs
predict trace comparison proofs kat targets cli __main__""".split()  # noqa: SIM905
HOMES = {"sympy": "proofs", "click": "cli", "unicorn": "targets", "amaranth": "targets"}


def imports(source, package):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def violations(source, parts):
    """`parts` is the module's path beneath pymukummer."""
    layer = parts[0]
    for name in imports(source, ".".join(("pymukummer", *parts[:-1]))):
        top, below, *_ = *name.split("."), None
        points_down = top == "pymukummer" and below in ORDER[ORDER.index(layer) + 1 :]
        if points_down or top == "targets" or HOMES.get(top, layer) != layer:
            yield name


def modules():
    for folder, base in (("pymukummer", ROOT / "pymukummer"), ("targets", ROOT)):
        for path in sorted((ROOT / folder).rglob("*.py")):
            if path != ROOT / "pymukummer" / "__init__.py":
                yield path, path.relative_to(base).with_suffix("").parts


def test_imports_point_up_the_list():
    found = {parts: list(violations(path.read_text(), parts)) for path, parts in modules()}
    assert len(found) > 100
    assert {parts: names for parts, names in found.items() if names} == {}


def test_the_oracle_imports_nothing_of_ours():
    names = imports((ROOT / "pymukummer" / "cantor.py").read_text(), "pymukummer")
    assert not [name for name in names if name.startswith("pymukummer")]


@pytest.mark.parametrize(
    "line", ["from . import kat", "from .generic import Curve", "import sympy"]
)
def test_a_wrong_import_is_seen(line):
    assert list(violations(line, ("sig",)))
