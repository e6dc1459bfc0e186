"""Choosing a route to a device, and naming a build."""

import itertools
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pymukummer.cli import main
from pymukummer.errors import InputError
from pymukummer.targets import routes
from pymukummer.targets.toolchain.boards import BOARDS
from pymukummer.targets.toolchain.build import PROFILES, SWITCHES, Build, Image

FILE = Path("file")


@pytest.mark.parametrize(
    ("target", "options", "route"),
    [
        ("m0", {"portable": True}, routes.Simulated(Build("m0", portable=True))),
        ("m4", {"simulator": "qemu", "port": None}, routes.Simulated(Build("m4"), "qemu")),
        ("fpga", {"jtag": True}, routes.SimulatedFpga(jtag=True)),
        ("fpga", {"bus": True}, routes.FpgaBus()),
        ("fpga", {"port": "p", "baud": 9600}, routes.FpgaPort("p", 9600)),
        ("fpga", {"openocd": FILE, "jtag": True}, routes.FpgaOpenOcd(FILE)),
        (None, {"port": "p", "timeout": 2}, routes.SerialPort("p", timeout=2)),
        (None, {"elf": FILE, "gdb": ":1"}, routes.Gdb(":1", FILE)),
        (None, {"elf": FILE, "openocd": FILE}, routes.OpenOcd(FILE, FILE)),
        (None, {"elf": FILE, "map_file": FILE}, routes.Elf(FILE, FILE)),
        (None, {"command": "x", "hedged": True}, routes.Program("x", hedged=True)),
        (None, {"verilog": [FILE], "simulator": "icarus"}, routes.Verilog([FILE], None, "icarus")),
    ],
)
def test_the_options_choose_the_route(target, options, route):
    assert routes.choose(target, **options) == route


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        (None, {}, "Choose one device"),
        ("z80", {}, "no target is named"),
        (None, {"port": "p", "command": "x"}, "Choose one device"),
        (None, {"gdb": ":1"}, "--gdb needs --elf"),
        (None, {"gdb": ":1", "elf": FILE, "map_file": FILE}, "goes with --elf or --verilog"),
        ("m0", {"lazy": True}, "--lazy does not go with m0. It goes with --exec"),
        ("m0", {"jtag": True}, "It goes with fpga"),
        ("fpga", {"bus": True, "jtag": True}, "--jtag does not go with fpga --bus"),
        ("fpga", {"profile": "fast"}, "It goes with host or avr"),
        ("m0", {"timeout": float("nan")}, "must be a number"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(target, options, cause):
    with pytest.raises(InputError, match=cause):
        routes.choose(target, **options)


def test_no_two_builds_share_a_file_name_or_a_description():
    settings = itertools.product(PROFILES, (None, "clang"), *[(False, True)] * len(SWITCHES))
    builds = {Build("m0", None, *each) for each in settings}
    images = [Image(build, BOARDS["microbit"], FILE, str(build.compiler)) for build in builds]
    assert len({i.stem for i in images}) == len({i.description for i in images}) == len(builds) > 50
    assert "mukummer-microbit-small" in {image.stem for image in images}


def test_validate_names_the_build_that_it_checked():
    arguments = "validate host --portable --ops field_add --count 1"
    done = CliRunner().invoke(main, arguments.split())
    assert done.exit_code == 0 and "no assembly" in done.output


def test_help_groups_the_options_by_route():
    sections = CliRunner().invoke(main, ["validate", "--help"]).output.split("\n\n")
    (board,) = [text for text in sections if text.startswith("A board")]
    assert "--baud" in board and "--gdb" in board and "--waveform" not in board


@pytest.mark.parametrize("command", ["prove", "flash"])
def test_a_command_that_opens_no_device_imports_none(command):
    code = f"import sys, pymukummer.cli.{command}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60)
    assert "targets.toolchain" in loaded and "targets.devices" not in loaded
