"""What the default build refuses with no glitch at all. tests/glitches skips instructions."""

import ctypes
import itertools
import json
from pathlib import Path

import pytest

from pymukummer import comb, dh, kat
from pymukummer.params import Q
from pymukummer.schemes import MUKUMMER, SCHEMES
from tools import checkout
from tools.builds.host_library import SOURCES, compiled, load, mistakes
from tools.builds.simulated import STATE_SIZE

SECRET, MESSAGE = bytes(range(32)), b"abc"
KEY_SIZE, OLD_KEY_SIZE = MUKUMMER.STORED_KEY_SIZE, 96
each_scheme = pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
each_build = pytest.mark.parametrize("switches", [(), ("-DMK_UNCHECKED",)], ids=str)


def call(library, scheme, name, size, *arguments):
    """The output, or None after a refusal, which must leave zeros."""
    output = ctypes.create_string_buffer(b"\xaa" * size, size)
    status = getattr(library, f"{scheme.c_prefix}{name}")(output, *arguments)
    assert status == 0 or (status, output.raw) == (1, bytes(size))
    return None if status else output.raw


def sign(library, scheme, key, message=MESSAGE):
    length = ctypes.c_size_t(len(message))
    return call(library, scheme, "sign", scheme.signature_size, key, message, length)


def flipped(data, *bits):
    return (int.from_bytes(data) ^ sum(1 << bit for bit in bits)).to_bytes(len(data))


def test_the_unchecked_build_gives_the_models_answers():
    names = [s.operation_prefix + name for s in SCHEMES for name in ("keygen", "sign", "verify")]
    cases = [case for o in kat.select(names) for case in kat.cases(o, full=False, longest=0)]
    assert mistakes(load("-DMK_UNCHECKED"), cases) == []


@each_scheme
@each_build
def test_a_damaged_key_is_refused_and_left_as_it_was(scheme, switches):
    library, key = load(*switches), scheme.stored_key(SECRET)
    assert call(library, scheme, "keygen", KEY_SIZE, SECRET) == key
    assert sign(library, scheme, key) == scheme.sign(key, MESSAGE)
    others = [other.stored_key(SECRET) for other in SCHEMES if other is not scheme]
    others += [bytes(KEY_SIZE), b"\xff" * KEY_SIZE, scheme.keygen(SECRET) + bytes(4)]
    for damaged in (*(flipped(key, bit) for bit in range(8 * KEY_SIZE)), *others):
        stored = ctypes.create_string_buffer(damaged, KEY_SIZE)
        assert sign(library, scheme, stored) is None and stored.raw == damaged


def test_the_check_notices_any_two_bits():
    """It is linear, so two bits go unnoticed only if each alone has the same effect on it."""
    library, key = load(), MUKUMMER.stored_key(SECRET)

    library.mk_key_sum.restype, part = ctypes.c_uint32, (ctypes.c_uint32 * 8)()

    def effect(bit):
        damaged = ctypes.create_string_buffer(flipped(key, bit))
        hidden = ctypes.c_size_t(~ctypes.addressof(damaged))
        return library.mk_key_sum(part, hidden, 0, MUKUMMER.number)

    effects = {effect(bit) for bit in range(8 * KEY_SIZE)}
    assert len(effects) == 8 * KEY_SIZE and 0 not in effects


def test_a_damaged_key_does_not_sign_in_pieces():
    library, state = load(), (ctypes.c_uint64 * (STATE_SIZE // 8))()
    assert library.mk_sign_init(state, flipped(MUKUMMER.stored_key(SECRET), 3)) == 1
    assert library.mk_sign_rewind(state) == 1
    signature = ctypes.create_string_buffer(b"\xaa" * 48, 48)
    assert (library.mk_sign_final(state, signature), signature.raw) == (1, bytes(48))


@each_scheme
def test_a_message_that_changes_between_any_readings_never_shares_a_nonce(scheme):
    """The two messages have one checksum. Each hash that starts may exchange them."""
    sources = [*SOURCES, Path(__file__).with_name("changing_message.c")]
    library = ctypes.CDLL(compiled(sources, "-shared", "-fPIC", "-Wl,--wrap=mk_shake_start"))
    key, answers = scheme.stored_key(SECRET), set()
    message = (ctypes.c_char * 2).in_dll(library, "message")
    for switches in map(bytes, itertools.product((0, 1), repeat=4)):
        message.raw = b"ab"
        library.switch_at(switches)
        answers.add(sign(library, scheme, key, message))
    assert answers == {None, scheme.sign(key, b"ab"), scheme.sign(key, b"ba")}


@each_scheme
@each_build
def test_a_secret_is_refused_outside_the_role_of_its_label(scheme, switches):
    library, size = load(*switches), scheme.exchange_point_size
    peer = scheme.dh_keygen(SECRET)
    for owner in SCHEMES:
        secret = owner.secret_label + SECRET[8:]
        key = call(library, scheme, "keygen", KEY_SIZE, secret)
        assert key == (scheme.stored_key(secret) if owner is scheme else None)
        assert call(library, scheme, "dh_keygen", size, secret) is None
        assert call(library, scheme, "dh_exchange", size, secret, peer) is None
        assert call(library, MUKUMMER, "scalarmult", 48, secret, dh.BASE_POINT)
        for bit in range(8 * 24, 8 * 32, 7):
            unlabelled = flipped(secret, bit)
            assert call(library, scheme, "keygen", KEY_SIZE, unlabelled)
            assert call(library, scheme, "dh_keygen", size, unlabelled)


@each_scheme
@pytest.mark.parametrize("build", ["plain", "hardened"])
def test_a_key_that_a_release_stored_comes_back(scheme, build):
    stored = json.loads((checkout.ROOT / "tests/data/stored-c-keys.json").read_text())
    old, secret = bytes.fromhex(stored[build][scheme.name]), bytes.fromhex(stored["secret"])
    upgrade = getattr(load(), f"{scheme.c_prefix}key_upgrade")
    in_place = ctypes.create_string_buffer(old, KEY_SIZE)
    assert (upgrade(in_place, in_place), in_place.raw) == (0, scheme.stored_key(secret))

    other = next(bytes.fromhex(key) for name, key in stored[build].items() if name != scheme.name)
    # The nonce prefix of a plain key is free: with another one, the key signs just as well.
    bits = range(0, 8 * (OLD_KEY_SIZE if build == "hardened" else 64), 5)
    for damaged in (*(flipped(old, bit) for bit in bits), other, bytes(96), b"\xff" * 96):
        in_place = ctypes.create_string_buffer(damaged, KEY_SIZE)
        assert (upgrade(in_place, in_place), in_place.raw[:OLD_KEY_SIZE]) == (1, damaged)


@each_scheme
def test_a_stored_key_of_this_format_still_signs(scheme):
    stored = json.loads((checkout.ROOT / "tests/data/version-3/c-keys.json").read_text())
    expected = scheme.sign(scheme.keygen(bytes.fromhex(stored["secret"])), MESSAGE)
    assert sign(load(), scheme, bytes.fromhex(stored[scheme.name])) == expected


def test_adding_q_changes_the_echoed_word_of_no_entry():
    for *_, v0 in itertools.chain(*comb.tables()):
        for trace in (int(v0) % Q, -int(v0) % Q):
            assert (trace ^ trace + Q) >> 32 & 0xFFFF_FFFF == 0


def test_a_build_that_still_passes_mk_hardened_gets_the_default():
    built = (compiled(SOURCES, "-shared", "-fPIC", *flags) for flags in ([], ["-DMK_HARDENED"]))
    assert len({library.read_bytes() for library in built}) == 1
