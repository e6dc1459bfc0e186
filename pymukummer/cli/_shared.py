"""Options and output that several commands share."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from ..plumbing.files import write
from ..plumbing.text import printable
from ._paths import FILE, FOLDER, OUTPUT

if TYPE_CHECKING:
    from rich.console import Console

__all__ = [
    "FILE", "FOLDER", "OUTPUT", "console", "json_option", "list_written", "ops_option",
    "printable", "refuse_options", "write_json",
]  # fmt: skip


def console(stderr: bool = False) -> "Console":
    """A console that never reads markup, so that outside text stays text."""
    from rich.console import Console  # It is slow to load, and the commands on keys need none.

    class Plain(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # rich would exit 1, which means a wrong answer.

    return Plain(stderr=stderr, markup=False, emoji=False, highlight=False)


def list_written(paths: list[Path]) -> None:
    for path in paths:
        click.echo(printable(f"Wrote {path}"))


def write_json(path: Path | None, content: Mapping[str, object]) -> None:
    """Write a report. A later run recognises it by its first two keys, which `_reports` lists."""
    if path is not None:
        write(path, json.dumps({"version": content["version"], **content}, indent=1) + "\n")


def refuse_options(reason: str, *names: str) -> None:
    """Raise a usage error if one of these parameters was given, where it would have no effect."""
    context = click.get_current_context()
    for option in context.command.params:
        name = option.name or ""
        if name in names and context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{option.opts[-1]} {reason}")


def _split_names(_: click.Context, __: click.Parameter, text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]


json_option = click.option(
    "--json", "json_path", type=OUTPUT, metavar="FILE", help="Also write the results as JSON."
)
ops_option = click.option(
    "--ops", callback=_split_names, metavar="A,B", help="Only these operations."
)
