"""`bench`: cycles, stack and flash beside the published figures, leaks, and glitches."""

from pathlib import Path
from typing import Any

import click

from ..kat import DEFAULT_SEED
from ..plumbing.files import write
from ..targets import glitches
from ..targets.bench import Plan, bench, symbols
from ..targets.routes import Route
from ._devices import require_map, route_options
from ._help import HeadedCommand
from ._leakage import leakage_options, leakage_summary
from ._progress import progress
from ._shared import OUTPUT, console, json_option, ops_option, refuse_options, write_json


@click.command("bench", cls=HeadedCommand)
@route_options
@ops_option
@click.option("--seed", default=DEFAULT_SEED, show_default=True, help="For the inputs.")
@click.option("--functions", is_flag=True, help="Divide each operation's cycles among functions.")
@click.option(
    "--symbol",
    "calls",
    multiple=True,
    metavar="CALL",
    help="With --elf: count any function, as NAME or 'NAME(out[64], key[32], uint64 32)'.",
)
@click.option("--timing", is_flag=True, help="Look for timing leaks; exit 1 if there is one.")
@click.option(
    "--faults",
    is_flag=True,
    help="Skip one instruction at a time; exit 1 if anything wrong gets out.",
)
@click.option(
    "--skips",
    type=click.IntRange(0, 10_000_000),
    default=glitches.DEFAULT_SKIPS,
    show_default=True,
    metavar="N",
    help="For --faults: how many to sample from loops, for each operation.",
)
@leakage_options
@json_option
@click.option("--html", "html_path", type=OUTPUT, metavar="FILE", help="Also write an HTML page.")
@click.pass_context
def bench_command(
    context: click.Context,
    /,
    route: Route,
    ops: list[str] | None,
    seed: str,
    functions: bool,
    calls: tuple[str, ...],
    timing: bool,
    faults: bool,
    skips: int,
    json_path: Path | None,
    html_path: Path | None,
    leakage: bool,
    **for_leakage: Any,
) -> None:
    """Measure cycles, stack and flash: of our library in a simulator, or of your device.

    With no --profile, a microcontroller shows both. With --simulator, it is measured as a real
    board is: through the harness, by the chip's own timers. For host, the Python functions are
    timed beside PyNaCl's X25519 and Ed25519.
    """
    if not calls:
        require_map(route)
    plan = Plan(ops, seed, functions, timing)
    if not leakage:
        refuse_options("needs --leakage", *for_leakage)
    if calls:
        refuse_options("cannot go with --symbol", "ops", "timing", "faults", "skips", "leakage")
        summary = symbols.summary(route, calls, plan)
    elif leakage:
        refuse_options("cannot go with --leakage", "functions", "timing", "faults", "skips")
        summary = leakage_summary(route, plan, **for_leakage)
    elif faults:
        refuse_options("cannot go with --faults", "functions", "timing")
        with progress() as report:
            summary = glitches.summary(route, plan, skips, report)
    else:
        refuse_options("needs --faults", "skips")
        summary = bench(route, plan)
    try:  # The files come first, in case nothing is reading our output any more.
        write_json(json_path, summary.json)
        if html_path:
            write(html_path, summary.html)
    finally:
        for name, fact in summary.facts.items():
            click.echo(f"{name + ':':<12}{fact}")
        for part in summary.body:
            if isinstance(part, str):
                click.echo(part)
            else:
                click.echo()
                part.show(console())
    context.exit(summary.exit_code)
