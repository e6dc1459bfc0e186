"""`validate`: check a device against the model."""

import click
from click.core import ParameterSource

from .. import kat
from ..targets.judge import Plan, Stop, Validation, open_and_validate
from ..targets.routes import Route
from ._devices import require_map, route_options, software_options
from ._help import HeadedCommand
from ._starter import NoMapError
from ._verdict import PARAMETERS, CaseName, Request, tally_progress, verdict_options

_NOT_REPLAYED = (*PARAMETERS, "seed", "full", "skip", "waveform")


@click.command("validate", cls=HeadedCommand)
@route_options
@software_options
@click.option("--seed", help="For the random cases. By default each run draws a new one.")
@click.option(
    "--count",
    type=int,
    default=kat.DEFAULT_COUNT,
    show_default=True,
    help="Random cases for each operation.",
)
@click.option("--full", is_flag=True, help="Run every slow case, and the long iterated test.")
@click.option(
    "--skip",
    type=CaseName(),
    multiple=True,
    help="Leave out a case, such as one that hangs the board. The option repeats.",
)
@verdict_options
def validate_command(
    route: Route,
    request: Request,
    seed: str | None,
    count: int,
    full: bool,
    skip: tuple[tuple[str, int], ...],
) -> None:
    """Check a device against the model: our firmware for a target, simulated, or your own."""
    if seed is None:  # A replay with no seed means the case of that number in the vector files.
        seed = kat.DEFAULT_SEED if request.case else kat.fresh_seed()
    plan = request.plan(seed=seed, count=count, full=full, skipped=frozenset(skip))
    command = [*_replay_command(click.get_current_context()), f"--seed={seed}"]
    request.conclude(_run(route, plan), command)


def _run(route: Route, plan: Plan) -> Validation:
    try:
        require_map(route)  # before the progress bar, which would take over its output
    except NoMapError as error:
        return Validation(None, plan, stop=Stop(str(error), error.exit_code))
    with tally_progress() as progress:
        validation = open_and_validate(route.open(names=plan.names), plan, progress)
    if image := route.firmware:
        validation.firmware = image.description
    return validation


def _replay_command(context: click.Context) -> list[str]:
    """This command as the user gave it, less its choice of cases and its reports."""
    words = ["pymukummer", "validate"]
    for parameter in context.command.params:
        name = str(parameter.name)
        if name in _NOT_REPLAYED or context.get_parameter_source(name) is ParameterSource.DEFAULT:
            continue
        value = context.params[name]
        for item in value if parameter.multiple else [value]:
            if isinstance(parameter, click.Option):
                words += (
                    [parameter.opts[0]] if parameter.is_flag else [parameter.opts[0], str(item)]
                )
            else:
                words.append(str(item))
    return words
