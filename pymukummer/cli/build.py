"""`build`: compile our firmware, or export the FPGA core."""

from pathlib import Path
from typing import Any

import click

from ..targets import own_builds, routes
from ..targets.fpga.interface import MAX_CORES
from ._builds import build_options
from ._help import HeadedCommand
from ._shared import FOLDER, console, list_written, printable


@click.command("build", cls=HeadedCommand)
@click.argument("target", type=click.Choice(routes.OWN_TARGETS))
@click.option("--out", type=FOLDER, required=True, metavar="DIR", help="Where to write.")
@build_options
@click.option(
    "--cores",
    type=click.IntRange(1, MAX_CORES),
    metavar="N",
    help="fpga: how many cores.  [default: 1 on the bus, and 4 in the cluster]",
)
def build_command(target: str, out: Path, cores: int | None, **options: Any) -> None:
    """Cross-compile the firmware to ELF and HEX, and report its size. For fpga, export Verilog."""
    saved = own_builds.save(routes.choose(target, **options), out, cores)
    click.echo(printable(saved.warnings), err=True, nl=False)
    list_written(saved.paths)
    click.echo(saved.remark)
    if saved.sizes:
        saved.sizes.show(console())
