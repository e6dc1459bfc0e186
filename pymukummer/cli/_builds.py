"""The options that choose a build of our firmware. Each is passed by its name in `Build`."""

from collections.abc import Mapping
from typing import Any

import click

from ..targets.toolchain.boards import SIMULATED_BOARDS, TARGETS, find_board
from ..targets.toolchain.build import PROFILES, SWITCHES, Build
from ..targets.toolchain.compilers import COMPILERS
from ._help import options_under, together

_option = options_under("A build of our firmware")
_DEFAULT_BOARDS = ", ".join(board.name for board in map(find_board, TARGETS) if board.cpu)

build_options = together(
    _option(
        "--board",
        type=click.Choice(list(SIMULATED_BOARDS)),
        help=f"[default, by target: {_DEFAULT_BOARDS}]",
    ),
    _option(
        "--profile",
        type=click.Choice(PROFILES),
        help="small has no tables, and fast has fixed-base tables.",
    ),
    _option("--compiler", type=click.Choice(COMPILERS), help="[default: gcc, or else zig]"),
    *(
        _option(switch.flag, is_flag=True, default=None, help=switch.help)
        for switch in SWITCHES.values()
    ),
)


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def build_of(target: str, options: Mapping[str, Any]) -> Build:
    return Build(target, **given(options))
