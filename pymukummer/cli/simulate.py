"""`simulate`: a simulated board on a serial port, or behind a debug probe."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from ..errors import ToolError
from ..targets import own_builds, routes
from ..targets.sim.serve import SIMULATORS
from ._builds import build_options, given
from ._help import HeadedCommand
from ._shared import FILE


@click.command("simulate", cls=HeadedCommand)
@click.argument("target", type=click.Choice(routes.OWN_TARGETS), required=False)
@click.option("--elf", type=FILE, help="Your own firmware with the harness, in place of TARGET.")
@build_options
@click.option("--simulator", type=click.Choice(SIMULATORS), help="[default: the board's first]")
def simulate_command(
    target: str | None, elf: Path | None, simulator: str | None, **options: Any
) -> None:
    """Serve a simulated board until Ctrl-C. The first line printed is its serial port.

    For firmware with the mailbox, the first line is the value for --openocd, or on qemu for --gdb,
    and the second is the value for --elf.
    """
    if (target is None) == (elf is None):
        raise click.UsageError("Give either a TARGET, for our firmware, or --elf, for yours.")
    if elf and given(options).keys() - {"board"}:
        raise click.UsageError("--elf is built already. Of the build options, it takes --board.")
    image = (
        own_builds.users_image(elf, options["board"])
        if elf
        else routes.choose(target, simulator=simulator, **options).firmware
    )
    title, serving = own_builds.served(image, simulator)
    with serving as served, suppress(KeyboardInterrupt):
        click.echo(served.port)
        if image and image.build.mailbox:
            click.echo(image.elf)
        click.echo(f"Simulating {title} ({served.simulator}). Ctrl-C stops.", err=True)
        status = served.process.wait()
        raise ToolError(f"the simulator stopped by itself, with status {status}")
