import json
from functools import cache

import pytest
from prover.programs import HERE, link

from pymukummer.targets.prover.claims.deciding import Arithmetic
from pymukummer.targets.prover.claims.subjects import subject_of


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    @cache
    def compile_(source, cpu="m4", level="-O2", compiler="gcc"):
        elf = tmp_path_factory.mktemp("prover") / "subject.elf"
        return link(elf, cpu, HERE / source, level, "-fno-strict-aliasing", compiler=compiler)

    return compile_


@pytest.fixture
def mapped(tmp_path):
    """Writes a map of one function."""

    def write(operation, symbol, arguments=("r", "a", "b"), top="lazy = true", **keys):
        keys = {"symbol": symbol, "arguments": arguments, **keys}
        lines = [f"{key} = {json.dumps(value).replace(': ', ' = ')}" for key, value in keys.items()]
        path = tmp_path / "map.toml"
        path.write_text("\n".join(["version = 1", top, f"[{operation}]", *lines, ""]))
        return path

    return write


@pytest.fixture
def routine(mapped):
    return lambda elf, *table, **keys: subject_of(elf, mapped(*table, **keys)).routines[-1]


@pytest.fixture
def claim(routine):
    return lambda *table, **keys: Arithmetic(routine(*table, **keys))
