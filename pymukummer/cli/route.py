"""`route`: the FPGA core's timing on an ECP5, and a bitstream."""

from pathlib import Path

import click

from ..errors import Exit
from ..targets.fpga.tools import route
from ._shared import FOLDER, console, json_option, list_written, write_json


@click.command("route")
@click.option("--out", type=FOLDER, required=True, metavar="DIR", help="Where to write.")
@click.option(
    "--seed",
    type=click.IntRange(1, 2**31 - 1),
    default=route.DEFAULT_SEED,
    show_default=True,
    help="For the placer.",
)
@json_option
@click.pass_context
def route_command(context: click.Context, out: Path, seed: int, json_path: Path | None) -> None:
    """Place and route the FPGA core for an ECP5-85F, and write a bitstream for the ULX3S.

    It takes about ten minutes. Exit 1 means that timing was not met.
    """
    out.mkdir(parents=True, exist_ok=True)
    click.echo(
        f"This takes about ten minutes. If it stops after {route.MINUTES}, try another --seed.",
        err=True,
    )
    routed = route.route(seed)
    list_written(routed.save(out))
    write_json(json_path, routed.as_json(seed))
    click.echo(routed.describe() + "\n")
    routed.speeds().show(console())
    click.echo("The Zynq is faster silicon, and its multipliers take 24×17 bits to our 18×18.\n")
    if not routed.meets_timing:
        click.echo("That is too slow, so no bitstream was written. Try another --seed.")
        context.exit(Exit.WRONG)
    click.echo(f"The bitstream runs at {route.BOARD_MHZ:.2f} MHz. It is untried on a board.")
