"""The files that a command names, and the rule that none of its outputs costs the user a file.

Each option's type says whether it is read or written, so the rule holds for every command.
"""

import os
from pathlib import Path
from typing import Any

import click

from ..api.roles import holds_secret_key
from ..errors import InputError
from ..plumbing.files import is_same_file, is_stream
from ._reports import ARGUMENTS, is_report, remove_earlier_reports


def _named(role: str) -> list[Any]:
    paths: list[Any] = click.get_current_context().meta.setdefault(f"pymukummer.{role}", [])
    return paths


def note_input(path: Path | int) -> None:
    """Record that the command reads this file or descriptor, so that nothing replaces it."""
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        _named("inputs").append(path)
        for output in _named("outputs"):
            refuse_replacing(output)


def allow_replacing(path: Path) -> None:
    """Record that the user has asked for this very key to be replaced."""
    _named("replaceable").append(path)


def refuse_replacing(path: Path) -> None:
    """Raise if the file is an input or a secret key. Not even --force replaces those."""
    if any(is_same_file(path, asked) for asked in _named("replaceable")):
        return
    if any(is_same_file(path, source) for source in _named("inputs")):
        raise InputError(f"{path} is one of this command's inputs: choose another name to write to")
    if holds_secret_key(path):
        raise InputError(f"{path} may hold a secret key: choose another name, or remove it first")


class Named(click.Path):
    """A path that is not empty, which would mean ".", nor a "-" that would name a file."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            self.fail("the name is empty", param, ctx)
        if value == "-" and not self.allow_dash:
            self.fail("give a name in place of -, such as /dev/stdin or /dev/stdout", param, ctx)
        return super().convert(value, param, ctx)


class Input(Named):
    """A file that the command reads."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = super().convert(value, param, ctx)
        note_input(0 if value == "-" else Path(path))
        return path


class _Report(Named):
    """A file that the command writes with no --force, so it may replace only an earlier report.

    A bad name is refused here, before the work is done.
    """

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = super().convert(value, param, ctx)
        refuse_replacing(path)
        if not is_stream(path):
            if not os.access(path.parent, os.W_OK):
                self.fail("its folder is missing, or cannot be written to", param, ctx)
            if any(is_same_file(path, other) for other in _named("outputs")):
                self.fail("another output has the same name", param, ctx)
            if path.exists() and path.stat().st_size and not is_report(path):
                raise InputError(
                    f"{path} exists, and is not a report of pymukummer: choose another name, or"
                    " remove it first"
                )
        if param and ctx:
            remove_earlier_reports(ctx.meta.get(ARGUMENTS, ()), param.opts)
        _named("outputs").append(path)
        return path


FILE = Input(dir_okay=False, path_type=Path)
FOLDER = Named(file_okay=False, path_type=Path)
OUTPUT = _Report(dir_okay=False, readable=False, path_type=Path)
