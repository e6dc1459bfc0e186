"""Response files in the style of NIST's."""

import re
from collections.abc import Iterable, Iterator

from ...errors import InputError
from ..case import Case
from ..suite import Suite
from .content import Entry, description, facts, record

_NIST_LAYOUT = (
    "cases here start at tcId, not at Count as NIST's do: fill in a file from"
    " `vectors generate --questions`, and keep its header and its tcId lines"
)


def write(suite: Suite, cases: Iterable[Case], answers: bool) -> Iterator[str]:
    yield from (f"# {line}\n" for line in description(suite, answers))
    yield "\n"
    yield from (f"[{key} = {value}]\n" for key, value in facts(suite).items())
    for case in cases:
        fields = record(case, answers) | {"flags": " ".join(case.flags)}
        yield f"\n# {fields.pop('comment')}\n"
        yield from (f"{key} = {value}".rstrip() + "\n" for key, value in fields.items())


def _entry(fields: dict[str, str], lines: dict[str, int]) -> Entry:
    return Entry(fields, lambda key: lines.get(key, min(lines.values(), default=1)))


def read(text: str) -> Iterator[Entry]:
    """The header, then each case. Errors start with a line number."""
    fields: dict[str, str] = {}
    lines: dict[str, int] = {}
    for number, match in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text), 1):
        line = match[1].strip()
        if not line or line.startswith("#"):
            continue
        name, equals, value = line.removeprefix("[").removesuffix("]").partition("=")
        key = name.strip().lower()
        if not equals:
            raise InputError(f"{number}: expected NAME = VALUE, but found {line[:40]!r}")
        if key == "count" and "tcid" not in fields:
            raise InputError(f"{number}: {_NIST_LAYOUT}")
        if key == "tcid":
            yield _entry(fields, lines)
            fields, lines = {}, {}
        # A program may print its answer after the blank one that it copied.
        if fields.get(key):
            raise InputError(f"{number}: {name.strip()[:40]} is given twice")
        fields[key], lines[key] = value.strip(), number
    yield _entry(fields, lines)
