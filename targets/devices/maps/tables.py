"""Reading a map's TOML, with errors that name the key and the remedy."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pymukummer.errors import InputError
from pymukummer.plumbing.toml import read_table

VERSION = 1

_MAX_BYTES = 1 << 20

Table = Mapping[str, Any]


def read_map_table(path: Path) -> Table:
    table = read_table(path, _MAX_BYTES)
    require(
        type(table.get("version")) is int and table["version"] == VERSION,
        f"{path}: version",
        f"this release reads maps that start with version = {VERSION}",
    )
    return table


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Put the subject before the text of any InputError."""
    try:
        yield
    except InputError as error:
        error.args = (f"{subject}: {error}",)
        raise


def require(condition: object, key: str, remedy: str) -> None:
    if not condition:
        raise InputError(f"{key}: {remedy}")


def refuse_unknown(
    table: Table, known: Collection[str], elsewhere: Collection[str], heading: str = ""
) -> None:
    """Refuse a key that is not `known`. The keys in `elsewhere` belong at the map's other level.

    `heading` is the table's name, and is empty for the top of the map.
    """
    for key in table:
        if key in known:
            continue
        if key in elsewhere and heading:
            remedy = "move it to the top of the file, above the first table"
        elif key in elsewhere:
            remedy = "move it under an operation's heading, such as [sign]"
        elif close := get_close_matches(key[:40].lower(), known, 1):
            remedy = f"did you mean {close[0]}?"
        else:
            remedy = f"use one of {', '.join(known)}"
        raise InputError(f"{heading}{heading and '.'}{key[:40]}: unknown key; {remedy}")
