"""Secrets steer nothing, and do not stay on the stack or in registers."""

import shutil
from pathlib import Path

import pytest

from pymukummer.errors import ToolError
from pymukummer.targets import tools
from tools.builds.host_library import FIRMWARE, SOURCES, compiled
from tools.builds.simulated import BUILDS, SECRETS, image, leaks

import support


@pytest.mark.parametrize(("target", "profile", "compiler"), [*BUILDS, ("m4", "fast", "clang")])
def test_one_trace_and_a_clean_stack(target, profile, compiler):
    assert not leaks(image(target, profile=profile, compiler=compiler))


@pytest.mark.parametrize(("target", "profile", "compiler"), BUILDS)
def test_with_countermeasures(target, profile, compiler):
    firmware = image(target, profile=profile, compiler=compiler, countermeasures=True)
    assert not leaks(firmware, secrets=SECRETS[-2:])


@pytest.mark.parametrize(
    ("target", "compiler"), [("avr", "gcc"), ("m0", "gcc"), ("m0", "clang"), ("m4", "gcc")]
)
def test_without_assembly(target, compiler):
    firmware = image(target, profile="fast", compiler=compiler, portable=True)
    assert not leaks(firmware, ["sign", "dh_exchange"], SECRETS[-2:])


def test_planted_leaks_are_found(tmp_path):
    sources = shutil.copytree(FIRMWARE, tmp_path / "firmware")
    for name, old, new in [
        ("dh.c", "mk_wipe_stack(SLOTS", "(void)(SLOTS"),  # no wipe but the ladder's
        ("sign_calls.h", "mk_wipe_stack(MK_SIGN_STACK(MK_VIEWS))", "mk_wipe_stack(0)"),  # too short
        ("sign_calls.h", "mk_nonce(", "if (key->expanded[0] & 1) mk_note_input(first);\nmk_nonce("),
    ]:
        path = sources / "library" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
    found = leaks(image("m0", sources=sources), ["sign", "dh_exchange"])
    assert found == {"sign: trace", "sign: stack", "dh_exchange: stack"}


@pytest.mark.parametrize(
    ("compiler", "switches"),
    [("gcc", ()), ("clang", ("-DMK_LIMB64", "-DMK_PORTABLE", "-DMK_FAST", "-DMK_COUNTERMEASURES"))],
)
def test_no_branch_or_address_is_tainted_on_the_host(compiler, switches):
    support.need("valgrind")
    sources = [*SOURCES, Path(__file__).with_name("tainted.c")]
    program = compiled(sources, "-O2", *switches, compiler=compiler)
    command = ["valgrind", "-q", "--error-exitcode=9", program]
    assert tools.run(command, 300) == ""
    with pytest.raises(ToolError, match="status 9"):
        tools.run([*command, "verify"], 300)
