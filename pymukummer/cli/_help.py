"""Headings for the options in `--help`."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class _HeadedOption(click.Option):
    def __init__(self, *arguments: Any, heading: str, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.heading = heading


def options_under(heading: str) -> Callable[..., Decorator]:
    """Like `click.option`, for options that a `HeadedCommand` lists under this heading."""
    return partial(click.option, cls=_HeadedOption, heading=heading)


def together(*decorators: Decorator) -> Decorator:
    """One decorator that adds all of these options, in this order."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


class HeadedCommand(click.Command):
    """A command whose help lists the options of each heading apart, after those with none."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = defaultdict(list, Options=[])
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                sections[getattr(parameter, "heading", "Options")].append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)
