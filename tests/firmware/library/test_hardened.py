"""MK_HARDENED and MK_RANDOMISE_STEPS give the model's bytes.

tests/glitches/test_glitches.py skips.
"""

import ctypes
from pathlib import Path

import pytest

from pymukummer import kat, sig
from pymukummer.operations import OPERATIONS
from pymukummer.schemes.qdsa import protocol as qdsa_protocol
from tools.builds.host_library import SOURCES, compiled, load, mistakes
from tools.builds.simulated import SECRETS, STATE_SIZE, Chip, image, leaks

SECRET, MESSAGE = bytes(range(32)), b"abc"
SCHEMES = pytest.mark.parametrize(("prefix", "model"), [("mk", sig), ("mk_qdsa", qdsa_protocol)])
LENGTH = ctypes.c_size_t(len(MESSAGE))


def sign(library, prefix, key, message=MESSAGE):
    size = OPERATIONS[f"{prefix}_sign".removeprefix("mk_")].output_size
    signature = ctypes.create_string_buffer(b"\xaa" * size, size)
    return getattr(library, f"{prefix}_sign")(signature, key, message, LENGTH), signature.raw


def is_refusal(status, signature):
    return status == 1 and not any(signature)


def test_the_answers_are_the_models():
    names = [f"{prefix}{name}" for prefix in ("", "qdsa_") for name in ("keygen", "sign", "verify")]
    cases = [case for o in kat.select(names) for case in kat.cases(o, full=False, longest=0)]
    assert mistakes(load("-DMK_HARDENED"), cases) == []


@SCHEMES
def test_a_key_with_any_one_bit_changed_is_refused(prefix, model):
    library, key = load("-DMK_HARDENED"), ctypes.create_string_buffer(96)
    assert getattr(library, f"{prefix}_keygen")(key, SECRET) == 0
    assert sign(library, prefix, key) == (0, model.sign(model.keygen(SECRET), MESSAGE))
    number = int.from_bytes(key.raw)
    damaged = [(number ^ 1 << bit).to_bytes(96) for bit in range(8 * 96)]
    for other in (*damaged, bytes(96), b"\xff" * 96, bytes(model.keygen(SECRET))):
        assert is_refusal(*sign(library, prefix, other))


@pytest.mark.parametrize("prefix", ["mk", "mk_qdsa"])
def test_a_refused_key_does_not_sign_in_a_plain_build(prefix):
    assert is_refusal(*sign(load(), prefix, bytes(96)))


def test_two_runs_that_agree_on_a_spoilt_input_are_refused():
    wrapped = [
        f"-Wl,--wrap=mk_{name}_once" for name in ("keygen", "sign", "verify", "verify_update")
    ]
    sources = [*SOURCES, Path(__file__).with_name("stray_write.c")]
    library = ctypes.CDLL(compiled(sources, "-shared", "-fPIC", "-DMK_HARDENED", *wrapped))
    key, state = ctypes.create_string_buffer(96), ctypes.create_string_buffer(STATE_SIZE)
    model = sig.keygen(SECRET)
    signature = sig.sign(model, MESSAGE)

    def spoilt(value):
        """A buffer that the next run turns into this value."""
        ctypes.c_uint8.in_dll(library, "stray_bits").value = 1
        return ctypes.create_string_buffer(bytes([value[0] ^ 1]) + value[1:])

    assert is_refusal(library.mk_keygen(key, spoilt(SECRET)), key.raw)
    assert library.mk_keygen(key, SECRET) == 0
    assert is_refusal(*sign(library, "mk", key, spoilt(MESSAGE)))
    assert library.mk_verify(model.public, spoilt(MESSAGE), LENGTH, signature) == 1
    assert library.mk_verify(model.public, MESSAGE, LENGTH, signature) == 0
    assert library.mk_verify_init(state, model.public, signature) == 0
    library.mk_verify_update(state, spoilt(MESSAGE), LENGTH)
    assert library.mk_verify_final(state) == 1


@pytest.mark.parametrize("target", ["avr", "m0", "m4"])
def test_it_costs_at_most_2_3_times_the_cycles_and_leaves_no_secret(target):
    """In the fast profile, where the fixed costs weigh most."""
    plain, hardened = (image(target, profile="fast", hardened=on) for on in (False, True))
    assert hardened.warnings == ""
    for function in ("keygen", "sign", "verify", "qdsa_sign", "qdsa_verify"):
        chips = (Chip(each, qdsa="qdsa" in function) for each in (plain, hardened))
        before, after = (chip.run(function, SECRET).cycles for chip in chips)
        assert 2 * before < after < 2.3 * before
    assert leaks(hardened, ("keygen", "sign"), SECRETS[:2]) == set()


def test_randomising_every_step_keeps_the_answer_and_the_trace():
    firmware = image("m0", randomise_steps=True)
    assert leaks(firmware, ["scalarmult"], SECRETS[2:]) == set()
    machine = Chip(firmware).machine
    arguments = [machine.allocate(b"\1" * 48) for _ in range(3)]
    assert machine.call("mk_scalarmult", *arguments, profile=True).profile["mk_random"].calls == 252
