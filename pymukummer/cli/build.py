"""`build`, and the options by which every command chooses a build of the firmware."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..targets import own_builds
from ..targets.connect import Choice
from ..targets.fpga.interface import MAX_CORES
from ..targets.toolchain.boards import SIMULATED_BOARDS, TARGETS
from ..targets.toolchain.build import PROFILES
from ..targets.toolchain.compilers import COMPILERS
from ._shared import FOLDER, console, printable

_OPTIONS = {
    "board": click.option(
        "--board", type=click.Choice(list(SIMULATED_BOARDS)), help="[default: mega2560 or microbit]"
    ),
    "profile": click.option(
        "--profile", type=click.Choice(PROFILES), help="No tables (small), or fixed-base tables."
    ),
    "compiler": click.option(
        "--compiler", type=click.Choice(COMPILERS), help="[default: gcc, or else zig]"
    ),
    "assembly": click.option(
        "--portable", "assembly", flag_value=False, default=None, help="Use no assembly."
    ),
    "countermeasures": click.option(
        "--countermeasures", is_flag=True, default=None, help="Randomise scalars and points."
    ),
    "randomise_steps": click.option(
        "--randomise-steps",
        is_flag=True,
        default=None,
        help="Those, and again at each ladder step.",
    ),
    "hardened": click.option(
        "--hardened", is_flag=True, default=None, help="Compute twice, against a glitch."
    ),
    "mailbox": click.option(
        "--mailbox", is_flag=True, default=None, help="m0, m4: use a debug probe, not the UART."
    ),
}


def build_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Pass the command `variant`: the keyword arguments of `build` that the user gave."""

    @functools.wraps(command)
    def with_variant(*arguments: Any, **options: Any) -> Any:
        given = {name: value for name in _OPTIONS if (value := options.pop(name)) is not None}
        return command(*arguments, variant=given, **options)

    for option in reversed(_OPTIONS.values()):
        option(with_variant)
    return with_variant


@click.command("build")
@click.argument("target", type=click.Choice([*TARGETS, "fpga"]))
@click.option("--out", type=FOLDER, required=True, metavar="DIR", help="Where to write.")
@build_options
@click.option(
    "--cores",
    type=click.IntRange(1, MAX_CORES),
    metavar="N",
    help="fpga: how many cores.  [default: 1 on the bus, and 4 in the cluster]",
)
def build_command(target: str, out: Path, cores: int | None, variant: dict[str, Any]) -> None:
    """Cross-compile the firmware to ELF and HEX, and report its size. For fpga, export Verilog."""
    saved = own_builds.save(Choice(target, variant=variant), out, cores)
    click.echo(printable(saved.warnings), err=True, nl=False)
    list_written(saved.paths)
    click.echo(saved.remark)
    if saved.sizes:
        saved.sizes.show(console())


def list_written(paths: list[Path]) -> None:
    for path in paths:
        click.echo(printable(f"Wrote {path}"))
