"""JSON in Wycheproof's layout."""

import json
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import groupby
from typing import Any

from ..case import FLAG_NOTES, Case, Flag
from ..suite import Suite
from .content import VERSION, VERSIONS, description, facts, record

SCHEMA_NAMES = [f"mukummer_test_schema_v{version}.json" for version in VERSIONS]
SCHEMA_NAME = SCHEMA_NAMES[-1]

# Wycheproof's kind of bug for each flag, where it is not EDGE_CASE.
_BUG_TYPES = {
    Flag.RANDOM: "BASIC",
    Flag.FORGERY: "AUTH_BYPASS",
    Flag.NO_SECRET: "AUTH_BYPASS",
    Flag.POLICY: "MISSING_STEP",
    Flag.PLACEMENT: "FUNCTIONALITY",
    Flag.SEQUENCE: "FUNCTIONALITY",
    Flag.SLOW: "FUNCTIONALITY",
}


def schema() -> bytes:
    return files(__package__).joinpath(SCHEMA_NAME).read_bytes()


def _members(fields: dict[str, Any], indent: int) -> str:
    return ",\n".join(f'{" " * indent}"{key}": {json.dumps(x)}' for key, x in fields.items())


def write(suite: Suite, cases: Iterable[Case], answers: bool) -> Iterator[str]:
    head = facts(suite) | {
        "schema": SCHEMA_NAME,
        "header": list(description(suite, answers)),
        "notes": {
            flag: {"bugType": _BUG_TYPES.get(flag, "EDGE_CASE"), "description": FLAG_NOTES[flag]}
            for flag in sorted(suite.flags)
        },
    }
    yield json.dumps(head, indent=1).removesuffix("\n}") + ',\n "testGroups": ['
    groups = groupby(cases, lambda case: Flag.RANDOM in case.flags)
    for i, (is_random, members) in enumerate(groups):
        name = f"pymukummer/{'random' if is_random else 'directed'}"
        group = {"type": suite.operation.name, "source": {"name": name, "version": str(VERSION)}}
        yield f'{"," if i else ""}\n  {{\n{_members(group, 3)},\n   "tests": ['
        for j, case in enumerate(members):
            yield f"{',' if j else ''}\n    {{\n{_members(record(case, answers), 5)}\n    }}"
        yield "\n   ]\n  }"
    yield "\n ]\n}\n"
