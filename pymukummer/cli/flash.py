"""`flash`: put the firmware on a board."""

from pathlib import Path
from typing import Any

import click

from ..targets.toolchain.boards import CPUS
from ..targets.toolchain.flash import flash
from ._builds import build_of, build_options
from ._help import HeadedCommand
from ._shared import FILE


@click.command("flash", cls=HeadedCommand)
@click.argument("target", type=click.Choice(CPUS))
@build_options
@click.option("--port", metavar="PORT", help="The serial port of an AVR's bootloader.")
@click.option(
    "--openocd",
    type=FILE,
    metavar="CFG",
    help="A configuration for a probe other than the board's.",
)
def flash_command(target: str, port: str | None, openocd: Path | None, **options: Any) -> None:
    """Build the firmware and program a board with it, replacing what is there."""
    image = build_of(target, options).compile()
    flash(image, port=port, openocd=openocd)
    click.echo(f"Flashed and verified the {image.board.title}: {image.description}.")
