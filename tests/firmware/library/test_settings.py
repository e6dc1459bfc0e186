"""Ordinary build settings work, or stop the build with one message."""

import re

import pytest

from pymukummer.targets import tools
from tools.builds import settings
from tools.builds.simulated import Chip
from tools.builds.user_builds import AVR, M0, built

SECRET = bytes(range(32))
slow = pytest.mark.slow


@pytest.mark.parametrize(
    "command",
    [settings.WORK_SAMPLE[0], *(pytest.param(x, marks=slow) for x in settings.WORK_SAMPLE[1:])],
)
def test_it_works_and_leaves_no_secret(command):
    settings.check_works(command, ["sign", "dh_exchange", "qdsa_sign", "verify"])


@pytest.mark.parametrize("command", settings.STOP_SAMPLE)
def test_it_stops_with_one_message(command):
    settings.check_stops(command)


def with_progmem(kilobytes, flags):
    """An application with its own constants, in arrays of the most that C allows there."""
    names = [f"data{n}" for n in range(kilobytes // 8)]
    arrays = "".join(f"const char {n}[8192] __attribute__((progmem)) = {{1}};\n" for n in names)
    keep = ["mk_keygen", "mk_sign", "mk_verify", *names]
    return Chip(built(f"{AVR} -Os -mrelax {flags}", extra=[arrays], keep=keep)), names


@slow
@pytest.mark.parametrize(
    ("kilobytes", "flags"), [(72, ""), (40, "-DMK_FAST"), (0, f"{settings.FAR}0x38000")]
)
def test_constants_may_lie_anywhere_in_an_avrs_flash(kilobytes, flags):
    chip, names = with_progmem(kilobytes, flags)
    for function in ("keygen", "sign", "verify"):
        chip.run(function, SECRET)
    # The application reads its own with 16-bit addresses, so ours must not push them up.
    ends = [chip.machine.symbol(name).address + 8192 for name in names]
    assert max(ends, default=0) <= kilobytes * 1024 + 256
    if "FAST" in flags:
        tables = chip.machine.symbol("mk_comb_tables")
        assert tables.address < 0x10000 < tables.address + tables.size


def disassembly(command):
    firmware = settings.firmware_of(command)
    for function in ("keygen", "sign", "verify", "dh_exchange"):
        Chip(firmware).run(function, SECRET)
    return tools.run(["arm-none-eabi-objdump", "-d", firmware.library], 60)


@slow
def test_a_reserved_r9_is_never_written_and_no_data_lies_among_the_code():
    writes_r9, data = r"\t(mov|add)\s+(r9|sb),", r"\t\.(word|short|byte)"
    careful = disassembly(f"{M0} -Os -DMK_FAST -ffixed-r9 -DMK_RESERVE_R9 -mpure-code")
    plain = disassembly(f"{M0} -Os -flto")
    for pattern in writes_r9, data:
        assert re.search(pattern, plain)
        assert not re.search(pattern, careful)
