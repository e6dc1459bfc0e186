"""An exchange's secret and derived key have Python's bytes, and take constant time."""

import ctypes
import shutil
import sys

import pytest
from Crypto.Hash import SHA256
from Crypto.Protocol.KDF import HKDF
from hypothesis import example, given
from hypothesis import strategies as st

from pymukummer import dh
from pymukummer.encoding import le
from pymukummer.params import N
from pymukummer.targets import tools
from pymukummer.targets.sim.machine import Machine
from tools.builds.host_library import load
from tools.builds.simulated import PEER, SECRETS, image
from tools.builds.user_builds import package

from support import need

SECRET = SECRETS[-1]
OWN, SHARED = (dh.dh_exchange(SECRET, point) for point in (dh.BASE_POINT, PEER))


def expected(length, info):
    context = b"".join(sorted((OWN, PEER))) + info
    return HKDF(SHARED, length, b"pymukummer exchange v1", SHA256, context=context)


def derived(key, length, info=b"", secret=SECRET, own=OWN, peer=PEER):
    sizes = ctypes.c_size_t(length), ctypes.c_size_t(len(info))
    status = load().mk_dh_derive_key(key, sizes[0], secret, own, peer, info, sizes[1])
    return status, key.raw[:length]


def buffer(content):
    return ctypes.create_string_buffer(content, len(content))


@given(st.integers(1, 100), st.binary(max_size=200))
@example(8160, b"")
def test_any_length_agrees_with_another_hkdf(length, info):
    key = buffer(b"\xaa" * (length + 1))
    assert derived(key, length, info) == (0, expected(length, info))
    assert key.raw[length:] == b"\xaa"


@pytest.mark.parametrize("name", ["secret", "own", "peer"])
def test_the_key_may_replace_an_input(name):
    key = buffer({"secret": SECRET, "own": OWN, "peer": PEER}[name].ljust(80))
    assert derived(key, 80, **{name: key}) == (0, expected(80, b""))


@pytest.mark.parametrize(("length", "peer"), [(0, PEER), (8161, PEER), (40, bytes(48))])
def test_a_refusal_leaves_zeros(length, peer):
    assert derived(buffer(b"\xaa" * 8200), length, peer=peer) == (1, bytes(length))


@pytest.mark.parametrize(
    ("target", "compiler"),
    [
        ("m0", "gcc"),
        *(pytest.param(target, "gcc", marks=pytest.mark.slow) for target in ("avr", "m4", "rv32")),
        pytest.param("m0", "clang", marks=pytest.mark.slow),
    ],
)
def test_one_trace_and_a_clean_stack(target, compiler):
    machine = Machine(image(target, compiler).whole_library)

    def seen(function, *inputs):
        machine.reset()
        out = machine.allocate(40, misaligned=True)
        given = (x if isinstance(x, int) else machine.allocate(x, misaligned=True) for x in inputs)
        call = machine.call(function, out, *given).check()
        stack = machine.read(call.stack_pointer - call.stack, call.stack)
        return machine.read(out, 40), (call.digest, call.cycles), (stack, call.registers)

    values = [3**300, 2**512 - 1, N]
    made = [seen("mk_dh_secret", le(value, 64)) for value in values]
    assert [out[:32] for out, _, _ in made] == [le(value % N & ~1, 32) for value in values]
    secrets = SECRET, SECRETS[1], le(N, 32)
    keys = [seen("mk_dh_derive_key", 40, secret, OWN, PEER, b"info", 4) for secret in secrets]
    assert (keys[0][0], keys[2][0]) == (expected(40, b"info"), bytes(40))
    for first, second, refused in made, keys:
        assert first[1] == second[1] == refused[1]
        assert first[2] == second[2]


def test_the_example_of_a_device_and_its_gateway(tmp_path):
    need("arm-none-eabi-gcc", "qemu-system-arm")
    folder = shutil.copytree(package(), tmp_path / "muKummer") / "examples/key_agreement"
    printed = tools.run([sys.executable, "gateway.py"], 300, cwd=folder)
    assert printed == "The device and the gateway agree on a key of 32 bytes.\n"
