"""`flash`, with the real programmers."""

import subprocess
from pathlib import Path

import pytest

from pymukummer.operations import OPERATIONS
from pymukummer.targets.devices.harness.uart import connect
from pymukummer.targets.sim.serve import serve_flash
from pymukummer.targets.toolchain.boards import BOARDS
from pymukummer.targets.toolchain.build import build

from support import cli, need

# From Debian's arduino-core-avr.
BOOTLOADER = Path(
    "/usr/share/arduino/hardware/arduino/avr/bootloaders/stk500v2/stk500boot_v2_mega2560.hex"
)


def test_avrdude_flashes_a_blank_board_through_its_bootloader(tmp_path):
    need("avrdude", "avr-objcopy")
    board, binary = BOARDS["mega2560"], tmp_path / "bootloader.bin"
    subprocess.run(["avr-objcopy", "-Iihex", "-Obinary", BOOTLOADER, binary], check=True)
    blank = b"\xff" * board.flash.size + binary.read_bytes()
    with serve_flash(board, blank, reset_address=board.flash.end) as served:
        done = cli("flash", "avr", "--port", served.port)
        assert done.returncode == 0, done.stderr
        with connect(served.port) as device:
            product = device.run(OPERATIONS["field_mul"], (b"\6" + bytes(15), b"\7" + bytes(15)))
    assert int.from_bytes(product.outputs[0], "little") % (2**127 - 1) == 42


def test_a_missing_port_is_a_link_failure(tmp_path):
    need("avrdude", "avr-gcc")
    done = cli("flash", "avr", "--port", tmp_path / "unplugged")
    assert done.returncode == 3
    assert "unplugged" in done.stderr


def test_openocd_is_asked_to_program_verify_and_reset(tmp_path):
    """No probe can be simulated, so this configuration replaces OpenOCD's `program`."""
    need("openocd")
    config = tmp_path / "my probe.cfg"
    config.write_text(
        "proc program {hex args} {\n"
        f"  file rename $hex {{{tmp_path}/got.hex}}\n"
        f"  set log [open {{{tmp_path}/steps}} w]; puts $log $args; close $log\n"
        "  shutdown\n"
        "}\n"
    )
    done = cli("flash", "m0", "--openocd", config.name, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "got.hex").read_text() == build("m0").hex()
    assert (tmp_path / "steps").read_text() == "verify reset exit\n"


def test_openocd_looks_a_name_up_among_its_own_scripts(tmp_path):
    """This one defines no probe, so OpenOCD reads it and stops."""
    need("openocd")
    done = cli("flash", "m0", "--openocd", "mem_helper.tcl", cwd=tmp_path)
    assert done.returncode == 3 and "Can't find" not in done.stderr


@pytest.mark.parametrize("board", ["microbit", "stm32f051"])
def test_openocd_knows_the_board(board):
    need("openocd")
    # Without `init`, it reads the files and looks for no probe.
    command = [*BOARDS[board].programmer, "-c", "echo [flash list]; shutdown"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    assert f"base {BOARDS[board].flash.start} " in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["avr"], "give --port"),
        (["m0", "--port", "x"], "debug probe"),
        (["m0", "--openocd", "absent.cfg"], "absent.cfg: No such file"),
    ],
)
def test_the_wrong_route_is_refused(arguments, cause):
    need("avr-gcc")
    done = cli("flash", *arguments)
    assert done.returncode == 2 and cause in done.stderr


def test_a_programmer_that_fails_is_a_link_failure(tmp_path):
    need("openocd")
    config = tmp_path / "failing.cfg"
    config.write_text('error "no probe today"\n')
    done = cli("flash", "m0", "--openocd", config)
    assert done.returncode == 3
    assert "was not flashed" in done.stderr and "no probe today" in done.stderr


def test_a_board_that_is_only_emulated_is_not_flashed():
    need("riscv64-unknown-elf-gcc")
    done = cli("flash", "rv32")
    assert done.returncode == 2 and "exists only in the emulator" in done.stderr
