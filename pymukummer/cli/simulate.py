"""`simulate`: a simulated board on a serial port.

With --mailbox it is the value for --openocd, or on qemu for --gdb. The second is for --elf.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from ..errors import ToolError
from ..targets import own_builds
from ..targets.connect import Choice
from ..targets.sim.serve import SIMULATORS
from ..targets.toolchain.boards import TARGETS
from ..targets.toolchain.build import Image
from ._shared import FILE
from .build import build_options


@click.command("simulate")
@click.argument("target", type=click.Choice([*TARGETS, "fpga"]), required=False)
@click.option("--elf", type=FILE, help="Your own firmware with the harness, in place of TARGET.")
@build_options
@click.option("--simulator", type=click.Choice(SIMULATORS), help="qemu runs the micro:bit too.")
def simulate_command(
    target: str | None, elf: Path | None, variant: dict[str, Any], simulator: str | None
) -> None:
    """Serve a simulated board until Ctrl-C. The first line printed is its serial port."""
    if (target is None) == (elf is None):
        raise click.UsageError("Give either a TARGET, for our firmware, or --elf, for yours.")
    if elf and variant.keys() - {"board"}:
        raise click.UsageError("--elf is built already. Of the build options, it takes --board.")
    if elf:
        image: Image | None = own_builds.users_image(elf, variant.get("board"))
    else:
        image = Choice(target, simulator=simulator, variant=variant).image
    title, serving = own_builds.served(image, simulator)
    with serving as served, suppress(KeyboardInterrupt):
        click.echo(served.port)
        if image and image.mailbox:
            click.echo(image.elf)
        click.echo(f"Simulating {title} ({served.simulator}). Ctrl-C stops.", err=True)
        status = served.process.wait()
        raise ToolError(f"the simulator stopped by itself, with status {status}")
