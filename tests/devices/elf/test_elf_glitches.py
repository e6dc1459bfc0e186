"""`bench --faults` on other people's functions. tests/glitches/test_glitches.py has our own."""

import re

import pytest

from pymukummer import sig
from pymukummer.operations import OPERATIONS
from pymukummer.targets.devices.elf import ElfDevice
from pymukummer.targets.glitches import Campaign, attacks, subjects

from support import ROOT

NONCE = r"mk_(\w+_)?nonce|mk_read_message"  # the functions that derive the nonce


def escapes(device, name, place):
    (subject,) = subjects(device, [name], None)
    return Campaign(subject, 0, is_exhaustive=lambda at: re.match(place, at)).run().escapes


@pytest.mark.slow
def test_verifying_afterwards_still_lets_the_key_out(with_library, mapped):
    arguments = "signature", "expanded_secret || public", "message", "size_t length"
    map_ = mapped("checked_sign", arguments, "sign", top="", returns="int", ok=0)
    device = ElfDevice(with_library("m0", "checked_sign.c", unchecked=True), map_, 64)
    secret, message = attacks.honest(OPERATIONS["sign"], "0")
    found = [e.outputs[0] for e in escapes(device, "sign", NONCE) if e.reveals_key]
    assert found and all(sig.verify(sig.keygen(secret).public, message, x) for x in found)


@pytest.mark.slow
def test_the_calls_of_riots_qdsa(with_library):
    device = ElfDevice(
        with_library("m0", "riot.c", unchecked=True), ROOT / "examples" / "riot-qdsa.toml", 64
    )
    assert any(escape.reveals_key for escape in escapes(device, "qdsa_sign", NONCE))
    assert escapes(device, "qdsa_verify", r"verify\+")
