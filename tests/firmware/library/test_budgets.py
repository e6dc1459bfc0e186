"""The most that each build may take, for a 32-byte message and with every check on."""

import pytest

from pymukummer.analysis.published import SCHEME
from tools.builds.limits import LIMITS
from tools.builds.simulated import BUILDS, Chip, image

# The limits are 2,560 bytes over GCC's last release. This one is as much over clang's own 49,152.
CLANG_FLASH = {("m0", "fast", "clang"): 51_712}


@pytest.mark.parametrize(("target", "profile", "compiler"), BUILDS)
def test_budgets(target, profile, compiler):
    chip, limit = Chip(image(target, profile=profile, compiler=compiler)), LIMITS[target, profile]
    assert chip.machine.executable.flash_bytes <= CLANG_FLASH.get(
        (target, profile, compiler), limit.flash
    )
    assert chip.machine.executable.ram_bytes == 0
    for function in SCHEME:
        call = chip.run(function, bytes(range(32)))
        assert call.cycles <= limit.cost(function).cycles, function
        assert call.stack <= limit.cost(function).stack, function


# The cycles of dh_exchange, keygen, sign and verify in the first release, with GCC.
RELEASED = {
    ("avr", "small"): (6_199_871, 6_511_459, 6_699_554, 10_595_407),
    ("avr", "fast"): (6_199_981, 2_757_146, 2_945_260, 6_171_293),
    ("m0", "small"): (1_471_216, 1_551_035, 1_596_373, 2_529_548),
    ("m0", "fast"): (1_471_216, 679_989, 725_346, 1_519_338),
}


@pytest.mark.parametrize(("target", "profile"), RELEASED)
def test_nothing_unchecked_is_over_1_percent_slower_than_it_was_released(target, profile):
    chip = Chip(image(target, profile=profile, unchecked=True))
    for function, cycles in zip(SCHEME, RELEASED[target, profile], strict=True):
        assert chip.run(function, bytes(range(32))).cycles <= 1.01 * cycles, function
