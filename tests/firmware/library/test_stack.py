"""The stack that a call takes, and what it leaves there, on 32-bit microcontrollers of any kind."""

import pytest

from pymukummer import sig
from tools.builds.simulated import SECRETS, Chip, leaks
from tools.builds.stack_residue import SECRETS as TWO_SECRETS
from tools.builds.stack_residue import residues
from tools.builds.user_builds import M4, RV32, built
from tools.generate import zephyr

slow = pytest.mark.slow
MOST_TO_SIGN = 1500


@pytest.mark.parametrize(
    ("cpu", "flags"),
    [
        ("ESP8266", "-Os"),
        *(pytest.param("ESP8266", flags, marks=slow) for flags in ("-Og", "-O2 -DMK_FAST")),
        pytest.param("Cortex-A7", "-O3", marks=slow),
    ],
)
def test_signing_is_small_and_leaves_nothing_on_other_cpus(cpu, flags, tmp_path):
    found = residues(cpu, flags, tmp_path)
    signatures = [sig.sign(sig.keygen(secret), b"abc") for secret in TWO_SECRETS]
    assert [output[:48] for output in found["sign"].outputs] == signatures
    assert [name for name, residue in found.items() if residue.secret_bytes] == []
    assert found["sign"].stack < MOST_TO_SIGN


@slow
def test_too_short_a_wipe_is_seen_there(tmp_path):
    assert residues("ESP8266", "-Os -DMK_STACK_MARGIN=0", tmp_path)["sign"].secret_bytes


@slow
@pytest.mark.parametrize("command", [f"{RV32} -Og", f"{RV32} -O2", f"{M4} -O2"])
def test_nor_does_a_build_for_speed_take_much_more(command):
    firmware = built(command)
    assert Chip(firmware).run("sign", SECRETS[-1]).stack < MOST_TO_SIGN
    assert not leaks(firmware, ["keygen", "sign", "dh_exchange"], SECRETS[-2:])


@slow
def test_the_stack_that_zephyr_states_is_current():
    assert zephyr.files() == {zephyr.KCONFIG: zephyr.KCONFIG.read_text()}
