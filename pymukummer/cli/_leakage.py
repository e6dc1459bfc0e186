"""The options of `bench --leakage`."""

from pathlib import Path

import click

from ..targets.bench import Plan
from ..targets.bench.report import Summary
from ..targets.routes import Route
from ._help import options_under, together
from ._progress import progress
from ._shared import FOLDER, refuse_options

_option = options_under("Simulated power")

leakage_options = together(
    _option(
        "--leakage", is_flag=True, help="Look for leaks in power traces; exit 1 if one is seen."
    ),
    _option(
        "--traces",
        type=click.IntRange(1, 200_000),
        default=10_000,
        show_default=True,
        metavar="N",
        help="How many to test, at least, for each operation.",
    ),
    _option(
        "--accept",
        multiple=True,
        metavar="FUNCTION",
        help="List the leaks of a function and of all that it calls, and let them pass. The option"
        " repeats.",
    ),
    _option(
        "--random",
        metavar="FUNCTION",
        help="The function that takes a buffer and a length, and gives random bytes."
        "  [default: mk_random or randombytes]",
    ),
    _option("--export", type=FOLDER, metavar="DIR", help="Also write traces, as .npy files."),
    _option(
        "--export-traces",
        type=click.IntRange(2, 200_000),
        default=20,
        show_default=True,
        metavar="N",
        help="How many to write.",
    ),
    _option("--export-function", metavar="FUNCTION", help="Write only the first call of this."),
)


def leakage_summary(
    route: Route,
    plan: Plan,
    traces: int,
    accept: tuple[str, ...],
    random: str | None,
    export: Path | None,
    export_traces: int,
    export_function: str | None,
) -> Summary:
    # These need numpy, which is an extra.
    from ..targets.leakage.export import Export
    from ..targets.leakage.report import summary
    from ..targets.leakage.run import Settings

    if not export:
        refuse_options("needs --export", "export_traces", "export_function")
    files = Export(export, export_traces, export_function) if export else None
    with progress() as report:
        return summary(route, plan, Settings(traces, plan.seed, accept, random, files), report)
