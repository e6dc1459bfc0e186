"""Our library through the map that we ship, and behind other people's prototypes."""

import json

import pytest

from pymukummer import kat
from pymukummer.errors import Exit
from pymukummer.operations import OPERATIONS, Draw, Result
from pymukummer.targets.device import ask
from pymukummer.targets.devices.elf import ElfDevice
from pymukummer.targets.judge import Plan, Severity, validate
from pymukummer.targets.toolchain.build import build

from support import ROOT, need

SIGN = ["signature", "public", "message", "uint64 length", "expanded_secret"]
VERIFY = ["public", "message", "uint64 length", "signature"]


def image(cpu):
    need({"avr": "avr-gcc", "m0": "arm-none-eabi-gcc"}[cpu])
    return build(cpu, profile="fast")


@pytest.fixture
def wrapped(with_library, cpu):
    return with_library(cpu, "scheme.c")


def assert_sound(device, name):
    """On the empty message, a long and misaligned one, and a forgery."""
    cases = list(kat.cases(OPERATIONS[name], full=False))
    chosen = [
        next(case for case in cases if not case.inputs[-1]),
        next(case for case in cases if case.placement.misaligned),
        *[case for case in cases if case.expected.result is Result.INVALID][:1],
    ]
    for case in chosen:
        reply = ask(device, case)
        assert (kat.grade(case, reply.outputs), reply.problems) == (None, ())


GLITCH = "Only a glitch can make its two views differ, or its check fail."
# For each function of our library with a branch that no case takes: why none can.
UNTAKEN = {
    "mk_copy": "It is never asked to copy nothing.",
    "mk_dh_derive_key": "The operation always asks for 32 bytes, and so never for too few or many.",
    "mk_read_key": "Its loop that pushes zeros needs only one turn.",
    "extract_and_expand": "A key of 32 bytes takes one block.",
    **dict.fromkeys(
        [
            "absorb_or_close",
            "absorb_with_twin",
            "absorb_whole_blocks",
            "agree_on_output",
            "begin_piece",
            "mk_shake_permute_views",
            "check_var",
            "find_h",
            "mk_checked_ladder_var",
            "mk_combine_var",
            "mk_confirm",
            "mk_open_challenge",
            "mk_recommit_var",
            "mk_release",
            "mk_verify_start",
            "multiply_key_var",
            "open_image",
            "take_h",
            "verify_manifest",
        ],
        GLITCH,
    ),
}


def validated(elf):
    device = ElfDevice(elf, ROOT / "examples" / "mukummer.toml", timeout=30)
    validation = validate(device, Plan())
    assert (validation.exit_code, validation.remarks) == (Exit.PASSED, [])
    assert not any(tally.skipped or tally.declined for tally in validation.tallies if tally.offered)
    assert {"field_mul", "dh_exchange", "keygen", "sign", "verify"} <= device.identity.operations
    return validation


def test_our_library_passes_and_each_branch_that_no_case_takes_has_a_reason():
    need("arm-none-eabi-gcc")
    assert {branch.function for branch in validated(build("m0").elf).untaken} <= UNTAKEN.keys()


@pytest.mark.slow
def test_our_fast_library_passes_on_the_avr():
    validated(image("avr").elf)


@pytest.mark.parametrize("cpu", ["m0"])
def test_a_hedged_map_still_judges_each_of_its_signers(wrapped, tmp_path):
    table = f'[[sign]]\nsymbol = "{{}}"\narguments = {json.dumps(SIGN)}\n'
    text = "version = 1\nhedged = true\n" + table.format("sign") + table.format("main")
    (tmp_path / "map.toml").write_text(text)
    reply = ElfDevice(wrapped, tmp_path / "map.toml", 30).run(OPERATIONS["sign"], (bytes(32), b""))
    assert reply.remarks == ("Of the functions for sign, main fails.",)


def test_64_bit_lengths_and_derived_keys(wrapped, device):
    assert_sound(device(wrapped, "sign", SIGN, "sign"), "sign")
    assert_sound(device(wrapped, "verify", VERIFY, "verify", returns="uint8", ok=1), "verify")


@pytest.mark.parametrize("cpu", ["m0"])
def test_a_message_is_tried_misaligned_unless_the_map_says_no(wrapped, device):
    arguments = ["signature", "expanded_secret || public", "message", "uint8 length"]
    inputs, odd = (bytes(32), b"four"), kat.Placement(misaligned=True)
    for keys, crashes in ({}, True), ({"misaligned": False}, False):
        subject = device(wrapped, "sign_by_words", arguments, "sign", **keys)
        assert subject.run(OPERATIONS["sign"], inputs, odd).crashed == crashes
    assert subject.identity.max_message == 255


@pytest.mark.parametrize("cpu", ["m0"])
def test_a_bound_on_elements_never_does_a_check_for_the_function(cpu, device):
    arguments = ["shared", "secret", "point"]
    unchecked = device(
        image(cpu).elf, "mk_dh_exchange", arguments, "dh_exchange", elements_below="q"
    )
    assert unchecked.run(OPERATIONS["dh_exchange"], (bytes(32), b"\xff" * 48)).outputs


def test_the_map_of_riots_qdsa(with_library, cpu):
    device = ElfDevice(with_library(cpu, "riot.c"), ROOT / "examples" / "riot-qdsa.toml", 30)
    assert_sound(device, "qdsa_sign")
    assert_sound(device, "qdsa_verify")


@pytest.mark.parametrize("cpu", ["m4"])
def test_a_message_may_be_past_64_kb(wrapped, device):
    longest = kat.LONGEST_MESSAGE
    for symbol, is_right in ("verify", False), ("mk_verify", True):
        arguments = VERIFY if symbol == "verify" else OPERATIONS["verify"].prototype
        subject = device(
            wrapped, symbol, arguments, "verify", returns="uint8", ok=int(not is_right)
        )
        inputs = OPERATIONS["verify"].with_message(Draw("long", "message"), bytes(longest))
        assert subject.identity.max_message >= longest
        assert subject.run(OPERATIONS["verify"], inputs).outputs == (() if is_right else None)


@pytest.mark.parametrize("cpu", ["m4"])
def test_aliasing_that_the_map_does_not_mention_is_tried_at_a_low_severity(wrapped, device):
    def severities(**keys):
        subject = device(wrapped, "clears_first", ["public", "secret"], "keygen", **keys)
        return [finding.severity for finding in validate(subject, Plan(["keygen"])).findings]

    assert severities() == [Severity.LOW]
    assert severities(aliased=False) == []
    assert severities(aliased=True) not in ([], [Severity.LOW])
