"""The options and reports that `validate` and `vectors check` share."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import click

from ..plumbing.files import write
from ..targets.judge import Plan, Tally, Validation
from ..targets.reports import data, html, terminal
from ._progress import progress
from ._shared import OUTPUT, console, json_option, ops_option, write_json


class CaseName(click.ParamType[tuple[str, int]]):
    name = "OP:N"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[str, int]:
        if not (match := re.fullmatch(r"(\w+):([0-9]{1,9})", value)):
            self.fail("give an operation and a number, such as field_mul:12", param, ctx)
        return match[1], int(match[2])


class CaseRange(click.ParamType[tuple[str, int | None, int]]):
    name = "OP:N"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[str, int | None, int]:
        match = re.fullmatch(r"(\w+):(?:([1-9][0-9]{0,8})-)?([0-9]{1,9})", value)
        if not match or int(match[2] or 0) > int(match[3]):
            example = "field_mul:12, or a rising range, such as verify:40-42"
            self.fail(f"give an operation and a number, such as {example}", param, ctx)
        return match[1], int(match[2]) if match[2] else None, int(match[3])


_OPTIONS = (
    ops_option,
    click.option(
        "--case", type=CaseRange(), help="Replay one case, or with OP:M-N several in order."
    ),
    click.option(
        "--accept",
        multiple=True,
        metavar="ID",
        help="Let a known finding pass, and list it. The option repeats.",
    ),
    json_option,
    click.option(
        "--junit", "junit_path", type=OUTPUT, metavar="FILE", help="Also write JUnit XML."
    ),
    click.option(
        "--html", "html_path", type=OUTPUT, metavar="FILE", help="Also write an HTML page."
    ),
)
PARAMETERS = "ops", "case", "accept", "json_path", "junit_path", "html_path"


@dataclass(frozen=True)
class Request:
    """What the user asked for with _OPTIONS."""

    ops: list[str] | None
    case: tuple[str, int | None, int] | None
    accept: tuple[str, ...]
    json_path: Path | None
    junit_path: Path | None
    html_path: Path | None

    def plan(self, **choices: Any) -> Plan:
        if self.case and self.ops is not None:
            raise click.UsageError("Give --case or --ops, not both.")
        name, first, last = self.case or (None, None, None)
        names = [name] if name else self.ops
        accepted = frozenset(re.findall(r"[^,\s]+", ",".join(self.accept)))
        return Plan(names, tc_id=last, first_tc_id=first, accepted=accepted, **choices)

    def conclude(self, validation: Validation, command: Sequence[str]) -> NoReturn:
        """Write every report, and exit with the verdict. `command` replays it, given a --case."""
        try:  # The files come first, in case nothing is reading our output any more.
            if self.json_path:
                write_json(self.json_path, data.as_json(validation, command))
            if self.junit_path:
                write(self.junit_path, data.as_junit(validation, command))
            if self.html_path:
                write(self.html_path, html.validation_page(validation, command))
        finally:
            terminal.show(console(), validation, command)
        raise click.exceptions.Exit(validation.exit_code)


def verdict_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the shared options to a command, and pass it their values as `request`."""

    @functools.wraps(command)
    def with_request(**options: Any) -> Any:
        return command(request=Request(*map(options.pop, PARAMETERS)), **options)

    for option in reversed(_OPTIONS):
        option(with_request)
    return with_request


@contextmanager
def tally_progress() -> Iterator[Callable[[Tally], None]]:
    with progress() as report:
        yield lambda t: report(t.operation.name, t.judged + t.declined, t.cases)
