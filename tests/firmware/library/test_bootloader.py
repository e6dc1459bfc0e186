"""The example bootloader starts a signed 100 KB application, and no other."""

import pytest

from pymukummer import sig
from pymukummer.targets.sim.serve import on_pty
from tools.builds.bootloader import KEY, SIZE, accepted_flips, make, verifier_costs
from tools.builds.serial_output import lines_from, printed
from tools.builds.user_builds import M0

from support import need

BOOT_SECTION = 0x3E000
# Its handler prints, so the bootloader has passed the exception on.
CALLS_A_HANDLER = """
#include "chip.h"
void exception(void) { chip_print("started\\n"); }
int main(void) { __asm__ volatile("svc 0"); for (;;) {} }
"""


def flash_with(*images, flip=None):
    flash = bytearray(b"\xff" * 256 * 1024)
    for address, data in images:
        flash[address : address + len(data)] = data
    if flip is not None:
        flash[images[-1].address + flip] ^= 0x10
    return bytes(flash)


@pytest.mark.parametrize(
    ("chip", "board", "reset", "flips"),
    [
        ("atmega2560", "mega2560", BOOT_SECTION, [SIZE - 1]),
        ("microbit", "microbit", 0, [0, 0x10000, SIZE - 1, SIZE, SIZE + 47]),
    ],
)
def test_from_reset(tmp_path, chip, board, reset, flips):
    bootloader, signed = make(tmp_path, chip)
    assert bootloader.address == reset
    assert len(bootloader.data) <= (8 * 1024 if reset else signed.address)
    assert signed.data[SIZE:] == sig.sign(KEY, signed.data[:SIZE])

    def boot(flip):
        return printed(board, flash_with(bootloader, signed, flip=flip), reset_address=reset)

    assert boot(None) == ["started"]
    assert [flip for flip in flips if boot(flip) != ["refused"]] == []


def test_on_qemu_exceptions_reach_the_application(tmp_path):
    need("qemu-system-arm")
    (tmp_path / "flash.bin").write_bytes(flash_with(*make(tmp_path, "microbit", CALLS_A_HANDLER)))
    options = "-M microbit -display none -monitor none -serial stdio -kernel"
    with on_pty(["qemu-system-arm", *options.split(), tmp_path / "flash.bin"], "QEMU") as served:
        assert lines_from(served, 1) == ["started"]


def test_a_flipped_bit_anywhere_is_refused(tmp_path, rng):
    """Every bit of the signature, and one in every piece.

    tools/campaigns/bootloader.py flips all.
    """
    bits = [start + rng.randrange(512) for start in range(0, 8 * SIZE, 512)]
    assert accepted_flips(tmp_path, [*bits, *range(8 * SIZE, 8 * (SIZE + 48))]) == []


def test_a_tiny_verifier_stays_small():
    flash, stack, *_ = verifier_costs(f"{M0} -Os -DMK_TINY")
    assert flash <= 6_700 and stack <= 750
