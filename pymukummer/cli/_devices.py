"""The options that choose a route to a device. Each is passed by its name in `routes`."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..errors import InputError
from ..targets import routes
from ..targets.cpus import CPUS
from ..targets.devices.harness import uart
from ..targets.devices.harness.commands import DEFAULT_TIMEOUT
from ..targets.devices.software.program import words_of
from ..targets.devices.verilog.simulators import SIMULATORS as VERILOG_SIMULATORS
from ..targets.sim.serve import SIMULATORS
from ._builds import build_options
from ._help import options_under, together
from ._paths import note_input
from ._shared import FILE, OUTPUT
from ._starter import offer_starter
from ._verilog import offer_verilog_starter

_any = options_under("Any device")
_fpga = options_under("Our FPGA core, as the target fpga")
_board = options_under("A board, by its UART or a debug probe")
_elf = options_under("The functions of an ELF, in an emulator")
_program = options_under("A program on this computer")
_verilog = options_under("Verilog modules, with --map")


def _note_files(_: click.Context, __: click.Parameter, command: str | None) -> str | None:
    for word in words_of(command) if command is not None else ():
        note_input(Path(word))
    return command


port_options = together(
    _board(
        "--port",
        metavar="PORT",
        help="A serial port, or a pyserial URL such as socket://host:port.",
    ),
    _board(
        "--baud",
        type=click.IntRange(300, 100_000_000),
        metavar="N",
        help=f"The port's speed.  [default: {uart.DEFAULT_BAUD}]",
    ),
)
_OPTIONS = together(
    click.argument("target", type=click.Choice(routes.OWN_TARGETS), required=False),
    _any(
        "--timeout",
        type=click.FloatRange(0.1, 86_400),
        metavar="SECONDS",
        help=f"The longest that one operation may take.  [default: {DEFAULT_TIMEOUT:g}]",
    ),
    _any(
        "--simulator",
        type=click.Choice([*SIMULATORS, *VERILOG_SIMULATORS]),
        help="The simulator that runs our firmware, or your Verilog.",
    ),
    build_options,
    _fpga("--jtag", is_flag=True, default=None, help="Reach it by its JTAG port, not its UART."),
    _fpga("--bus", is_flag=True, default=None, help="Run our C library, with it as the ladder."),
    port_options,
    _board("--openocd", type=FILE, metavar="CFG", help="An OpenOCD configuration for the probe."),
    _board("--gdb", metavar="HOST:PORT", help="A GDB server, such as pyOCD's or J-Link's."),
    _elf(
        "--elf",
        type=FILE,
        metavar="FILE",
        help=f"A program, object or archive for {', '.join(cpu.title for cpu in CPUS.values())}."
        " With --openocd or --gdb, it is the firmware that the board runs.",
    ),
    _elf(
        "--map",
        "map_file",
        type=FILE,
        metavar="TOML",
        help="How to call each function, or drive each module. Without it, a starter is written.",
    ),
)

# Only `validate` takes these routes. They go below `route_options`.
software_options = together(
    _program(
        "--exec",
        "command",
        callback=_note_files,
        metavar="COMMAND",
        help="It reads a line for each case, and writes a line.",
    ),
    _program("--lazy", is_flag=True, default=None, help="Its inner field values may be q or more."),
    _program(
        "--hedged", is_flag=True, default=None, help="It mixes randomness into a signature's nonce."
    ),
    _verilog(
        "--verilog",
        type=FILE,
        multiple=True,
        callback=lambda _, __, files: files or None,
        metavar="FILE",
        help="A source file, to run in Icarus or Verilator. The option repeats.",
    ),
    _verilog("--waveform", type=OUTPUT, metavar="VCD", help="Record the first wrong answer."),
)


def chosen_route(target: str | None, **options: Any) -> routes.Route:
    try:
        return routes.choose(target, **options)
    except InputError as error:
        raise click.UsageError(str(error)) from None


def route_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Pass the command `route`."""

    @functools.wraps(command)
    def with_route(target: str | None, **options: Any) -> Any:
        its_own = {name: options.pop(name) for name in routes.OPTIONS & options.keys()}
        return command(route=chosen_route(target, **its_own), **options)

    return _OPTIONS(with_route)


def require_map(route: routes.Route) -> None:
    """An ELF or Verilog with no map gets a starter, which ends the command."""
    match route:
        case routes.Elf(map_file=None):
            offer_starter(route.elf)
        case routes.Verilog(map_file=None):
            offer_verilog_starter(route.verilog, route.simulator)
