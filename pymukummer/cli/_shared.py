"""Options and output that several commands share."""

import json
from pathlib import Path

import click
from rich.console import Console

from .._files import write
from .._text import printable

__all__ = ["FILE", "FOLDER", "console", "json_option", "ops_option", "printable", "write_json"]

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def console(stderr: bool = False) -> Console:
    """A console that never reads markup, so that outside text stays text."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def write_json(path: Path | None, content: object) -> None:
    if path is not None:
        write(path, json.dumps(content, indent=1) + "\n")


def _split_names(_: click.Context, __: click.Parameter, text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]


json_option = click.option(
    "--json", "json_path", type=FILE, metavar="FILE", help="Also write the results as JSON."
)
ops_option = click.option(
    "--ops", callback=_split_names, metavar="A,B", help="Only these operations."
)
