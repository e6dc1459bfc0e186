"""`vectors generate`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from ..errors import InputError
from ..kat import LONGEST_MESSAGE, formats, iterated, parallel
from ..kat.formats import memh
from ..kat.suite import DEFAULT_COUNT, DEFAULT_SEED, MAX_COUNT, Suite, curve_suites, select
from ._progress import progress
from ._shared import FOLDER, ops_option, printable, refuse_options

_Report = Callable[[str, int, int], None]


def _watch(report: _Report, name: str, numbers: range) -> Iterator[int]:
    for done, number in enumerate(numbers):
        report(name, done, len(numbers))
        yield number


def _watched(report: _Report, original: Suite) -> Suite:
    operation = original.operation
    if operation is iterated.ITERATED:
        model = partial(iterated.model, watch=partial(_watch, report, "rounds"))
        operation = replace(operation, model=model)
    return replace(original, operation=operation, watch=partial(_watch, report, operation.name))


def _with_rounds(original: Suite, rounds: int | None) -> Suite:
    if rounds is None or original.operation is not iterated.ITERATED:
        return original
    return replace(original, fixed=(*original.fixed, iterated.question(rounds)))


@click.command("generate")
@click.option("--out", "folder", type=FOLDER, required=True, metavar="DIR", help="Where to write.")
@click.option("--seed", default=DEFAULT_SEED, show_default=True, help="For the random cases.")
@click.option(
    "--count",
    type=click.IntRange(0, MAX_COUNT),
    default=DEFAULT_COUNT,
    show_default=True,
    help="Random cases for each operation, after the fixed ones.",
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(formats.SUFFIXES),
    default="json",
    show_default=True,
)
@ops_option
@click.option(
    "--curve",
    metavar="NAME|FILE",
    help="Vectors for this curve of genus 1, 2 or 3 in place of μKummer's: p256, gaudry-schost "
    "or a curve file.",
)
@click.option("--questions", is_flag=True, help="Leave the answers blank, for `vectors check`.")
@click.option("--force", is_flag=True, help="Replace files that may hold your answers.")
@click.option(
    "--word-bits", type=click.Choice(memh.WORD_BITS), default=32, show_default=True, help="For mem."
)
@click.option(
    "--word-order",
    type=click.Choice(memh.WORD_ORDERS),
    default="low-first",
    show_default=True,
    help="For mem.",
)
@click.option(
    "--rounds",
    type=click.IntRange(1, iterated.MAX_ROUNDS),
    help="Add an iterated test of this many rounds.",
)
@click.option(
    "--max-message",
    type=click.IntRange(min(formats.MAX_MESSAGES.values()), LONGEST_MESSAGE),
    help="The longest message, in bytes. By default 1,025, or 512 for c and mem.",
)
def generate(
    folder: Path,
    seed: str,
    count: int,
    format_name: str,
    ops: list[str] | None,
    curve: str | None,
    questions: bool,
    force: bool,
    word_bits: int,
    word_order: str,
    rounds: int | None,
    max_message: int | None,
) -> None:
    """Write one file of vectors for each operation. The same options give the same bytes."""
    style = formats.Style(format_name, not questions, word_bits, word_order)
    if format_name != "mem":
        refuse_options("needs --format mem", "word_bits", "word_order")
    if curve is not None:
        suites = curve_suites(curve, ops, seed, count)
    else:
        longest = max_message or formats.MAX_MESSAGES[format_name]
        made = parallel.suites(select(ops), seed, count, longest)
        suites = [_with_rounds(each, rounds) for each in made]
    if not suites:
        raise InputError("--ops names no operation")
    if all(each.operation is not iterated.ITERATED for each in suites):
        refuse_options(f"needs the operation {iterated.ITERATED.name}", "rounds")
    if not any(each.operation.takes_message for each in suites):
        refuse_options("needs an operation that takes a message", "max_message")
    with progress() as report:
        formats.write_folder(folder, [_watched(report, each) for each in suites], style, force)
    total = sum(map(len, suites))
    subject = suites[0].operation.name if len(suites) == 1 else f"{len(suites)} operations"
    click.echo(f"Wrote {total:,} cases of {subject} to {printable(str(folder))}")
