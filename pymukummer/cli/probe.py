"""`probe`: diagnose a serial link."""

import click

from ..operations import OPERATIONS
from ..targets.devices.harness.probe import probe
from ..targets.devices.harness.uart import DEFAULT_BAUD
from ..targets.ports import known_ports
from ..targets.reports import phrases, terminal
from ._devices import port_options
from ._shared import console, printable


@click.command("probe")
@port_options
def probe_command(port: str | None, baud: int | None) -> None:
    """Say what is on a serial port and how good the link is, or why nothing answers."""
    if port is None:
        ports = printable(", ".join(known_ports())) or "none"
        raise click.UsageError(f"Give --port. This computer has: {ports}.")
    health = probe(port, baud or DEFAULT_BAUD)
    identity = health.identity
    offered = [name for name in OPERATIONS if name in identity.operations]
    facts = {
        **phrases.device_facts(identity),
        "Operations": ", ".join(offered) or "none",
        "Messages": f"up to {identity.max_message:,} bytes",
        "Round trip": f"{1000 * health.round_trip:.1f} ms for the longest request",
        "Link retries": f"{health.retries} in {health.exchanges} requests",
    }
    terminal.show_facts(console(), facts)
    if health.retries:
        click.echo("The link damages bytes. That slows a validation, but cannot change a verdict.")
    click.echo("The link works. This checked no arithmetic: `validate` does.")
