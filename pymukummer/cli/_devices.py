"""The options that choose a device."""

import functools
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from ..errors import InputError
from ..targets.connect import Choice
from ..targets.devices.harness import uart
from ..targets.devices.harness.commands import DEFAULT_TIMEOUT
from ..targets.devices.software.program import words_of
from ..targets.devices.verilog.simulators import SIMULATORS as VERILOG_SIMULATORS
from ..targets.sim.serve import SIMULATORS
from ..targets.toolchain.boards import TARGETS
from ._paths import note_input
from ._shared import FILE
from ._starter import offer_starter
from ._verilog import offer_verilog_starter
from .build import build_options

port_option = click.option(
    "--port", metavar="PORT", help="A serial port, or a pyserial URL such as socket://host:port."
)
baud_option = click.option(
    "--baud",
    type=click.IntRange(300, 100_000_000),
    metavar="N",
    help=f"The port's speed.  [default: {uart.DEFAULT_BAUD}]",
)
_OPTIONS = (
    click.argument("target", type=click.Choice([*TARGETS, "fpga"]), required=False),
    port_option,
    baud_option,
    click.option(
        "--timeout",
        type=click.FloatRange(0.1, 86_400),
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help=f"The longest that one operation may take.  [default: {DEFAULT_TIMEOUT:g}]",
    ),
    click.option(
        "--simulator",
        type=click.Choice([*SIMULATORS, *VERILOG_SIMULATORS]),
        help="What runs TARGET, or --verilog.",
    ),
    click.option("--jtag", is_flag=True, help="Reach the fpga through OpenOCD, not its UART."),
    click.option("--bus", is_flag=True, help="Run our C library, with the fpga as its ladder."),
    click.option("--openocd", type=FILE, metavar="CFG", help="An OpenOCD configuration."),
    click.option("--gdb", metavar="HOST:PORT", help="A GDB server, such as pyOCD's or J-Link's."),
    click.option(
        "--elf",
        type=FILE,
        metavar="FILE",
        help="An AVR or Cortex-M0 program, whose functions are called in an emulator. "
        "With --openocd or --gdb, the firmware that the device runs.",
    ),
    click.option(
        "--map",
        "map_file",
        type=FILE,
        metavar="TOML",
        help="How to call --elf, or drive --verilog. Without it, a starter is written.",
    ),
)


def _note_files(_: click.Context, __: click.Parameter, command: str | None) -> str | None:
    for word in words_of(command) if command is not None else ():
        note_input(Path(word))
    return command


# Only for `validate`, since a program counts no cycles.
exec_option = click.option(
    "--exec",
    "command",
    callback=_note_files,
    metavar="COMMAND",
    help="A program that reads a line for each case, and writes a line.",
)
lazy_option = click.option(
    "--lazy", is_flag=True, help="With --exec: its inner field values may be q or more."
)


def require_map(choice: Choice) -> None:
    """An ELF or Verilog with no map gets a starter, which ends the command."""
    if choice.emulated and not choice.map_file:
        offer_starter(choice.emulated)
    if choice.verilog and not choice.map_file:
        offer_verilog_starter(choice.verilog, choice.simulator)


def device_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Pass the command `choice`."""

    @functools.wraps(command)
    def with_choice(**options: Any) -> Any:
        given = {f.name: options.pop(f.name) for f in fields(Choice) if f.name in options}
        try:
            choice = Choice(**given)
        except InputError as error:
            raise click.UsageError(str(error)) from None
        return command(choice=choice, **options)

    decorated = build_options(with_choice)
    for option in reversed(_OPTIONS):
        option(decorated)
    return decorated
