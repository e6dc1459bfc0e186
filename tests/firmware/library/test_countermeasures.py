"""The randomised build gives right answers whatever its random source does, and hedges nonces."""

import ctypes
import random
from contextlib import contextmanager
from functools import cache
from itertools import count, islice
from pathlib import Path

import pytest

from pymukummer import dh, sig
from pymukummer.encoding import le
from pymukummer.operations.draw import Draw, J, wrapped
from pymukummer.oracle import flynn
from pymukummer.oracle.cantor import Divisor
from pymukummer.oracle.curve import points_above, square_roots
from pymukummer.params import N_TWIST, N, Q
from pymukummer.schemes import MUKUMMER, SCHEMES
from tools.builds.host_library import SOURCES, compiled
from tools.builds.simulated import SECRETS, Chip, image, leaks

HOOK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)
SECRET, MESSAGE = bytes(range(1, 33)), b"message"
KEY = MUKUMMER.stored_key(SECRET)
POINT = dh.dh_exchange(SECRET, dh.BASE_POINT)
# The arguments after the output, and the output.
CALLS = {
    "mk_keygen": ((SECRET,), KEY),
    "mk_sign": ((KEY, MESSAGE, ctypes.c_size_t(7)), sig.sign(sig.keygen(SECRET), MESSAGE)),
    "mk_dh_keygen": ((SECRET,), POINT),
    "mk_dh_exchange": ((SECRET, dh.BASE_POINT), POINT),
    "mk_scalarmult": ((SECRET, dh.BASE_POINT), dh.scalarmult(SECRET, dh.BASE_POINT)),
}
STUCK = [bytes, lambda size: b"\xff" * size, lambda size: (le(Q) * 3)[:size]]
each_profile = pytest.mark.parametrize("profile", ["small", "fast"])


@cache
def load(profile):
    flags = ["-O1", "-shared", "-fPIC", "-DMK_LIMB64", "-DMK_PORTABLE", "-DMK_COUNTERMEASURES"]
    if profile == "fast":
        flags.append("-DMK_FAST")
    sources = [*SOURCES, Path(__file__).with_name("random_hook.c")]
    return ctypes.CDLL(compiled(sources, *flags))


@contextmanager
def randomised(profile, source, failing=None):
    """The library, and the sizes that it asks for. Request number `failing` reports a failure."""
    requests = []

    @HOOK
    def hook(address, size):
        ctypes.memmove(address, source(size), size)
        requests.append(size)
        return -(len(requests) - 1 == failing)

    slot = ctypes.c_void_p.in_dll(load(profile), "random_hook")
    slot.value = ctypes.cast(hook, ctypes.c_void_p).value
    yield load(profile), requests


def call(library, function, arguments, size):
    output = ctypes.create_string_buffer(b"\xaa" * size, size)
    return getattr(library, function)(output, *arguments), output.raw


@each_profile
@pytest.mark.parametrize("function", sorted(CALLS.keys() - {"mk_sign"}))
def test_any_random_bytes_give_the_same_answer(profile, function):
    arguments, expected = CALLS[function]
    for source in [*STUCK, *[random.Random(0).randbytes] * 5]:
        with randomised(profile, source) as (library, _):
            assert call(library, function, arguments, len(expected)) == (0, expected)


@each_profile
@pytest.mark.parametrize("function", CALLS)
def test_each_failure_of_the_source_is_a_refusal(profile, function):
    arguments, expected = CALLS[function]
    with randomised(profile, bytes) as (library, requests):
        call(library, function, arguments, len(expected))
    assert requests
    for failing in range(len(requests)):
        with randomised(profile, bytes, failing) as (library, _):
            assert call(library, function, arguments, len(expected)) == (1, bytes(len(expected)))


def nonce_of(scheme, source, message, secret=SECRET):
    key = scheme.stored_key(secret)
    with randomised("small", source) as (library, _):
        arguments = key, message, ctypes.c_size_t(len(message))
        status, signature = call(
            library, f"{scheme.c_prefix}sign", arguments, scheme.signature_size
        )
    assert status == 0 and scheme.verify(key.public, message, signature)
    h = scheme.challenge(key.public, message, signature)
    return (scheme.s(signature) + h * scheme.key_scalar(secret)) % N


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
def test_each_signature_has_a_fresh_nonce(scheme):
    source = random.Random(0).randbytes
    assert len({nonce_of(scheme, source, MESSAGE) for _ in range(8)}) == 8


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)
@pytest.mark.parametrize("source", STUCK, ids=["zeros", "ones", "q"])
def test_with_a_stuck_source_the_nonce_still_depends_on_the_key_and_the_message(scheme, source):
    nonce = nonce_of(scheme, source, MESSAGE)
    assert nonce == nonce_of(scheme, source, MESSAGE)
    # A build without countermeasures would hash this message into the very same blocks.
    imitation = source(32).ljust(168 - 32, b"\0") + MESSAGE
    assert nonce not in (
        nonce_of(scheme, source, MESSAGE + b"!"),
        nonce_of(scheme, source, MESSAGE, bytes(32)),
        scheme.nonce(SECRET, MESSAGE),
        scheme.nonce(SECRET, imitation),
    )


@each_profile
def test_verify_needs_no_randomness(profile):
    with randomised(profile, bytes) as (library, requests):
        assert library.mk_verify(KEY.public, MESSAGE, ctypes.c_size_t(7), CALLS["mk_sign"][1]) == 0
    assert requests == []


def ladder_coordinates(source):
    slots = ctypes.create_string_buffer(dh.BASE_POINT, 16 * 16)
    with randomised("small", source) as (library, _):
        assert library.mk_secret_ladder(slots, le(12345, 32)) & 0xFF == 1
    return [int.from_bytes(slots.raw[i : i + 16], "little") % Q for i in range(48, 112, 16)]


@pytest.mark.parametrize("size", [9, 32], ids=["scalar", "coordinates"])
def test_each_random_input_changes_the_ladder(size):
    plain = ladder_coordinates(bytes)
    changed = ladder_coordinates(lambda n: b"\x5a" * n if n == size else bytes(n))
    assert changed != plain
    assert flynn.same_point(Q, changed, plain)


def awkward_points(group):
    """Those of degree 1 and those with v1 = 0 do not show at once which group they are in."""
    R = group.ring
    singles = (
        Divisor((Q - x, 1), (y,))
        for x in count(2)
        for y in square_roots(Q, sum(R.mod(group.f, (Q - x, 1))))
    )
    yield from islice(singles, 2)
    yield from islice(flat_points(group), 2)
    draw = Draw("0", "peers")
    yield from (draw.point(group) for _ in range(2))


def flat_points(group):
    """v1 = 0 means that f mod u is constant, and that is a quadratic equation in u0."""
    _, f1, f2, f3, f4, _ = group.f
    for u1 in count(1):
        b, c = 2 * f4 * u1 - 3 * u1**2 - f3, u1**4 - f4 * u1**3 + f3 * u1**2 - f2 * u1 + f1
        for root in square_roots(Q, (b**2 - 4 * c) % Q):
            u0 = (root - b) * pow(2, -1, Q) % Q
            yield from (D for D in points_above(group, u1, u0) if len(D.v) == 1)


@pytest.mark.parametrize(
    ("group", "order"), [(J, N), (flynn.twist(Q), N_TWIST)], ids=["J", "twist"]
)
def test_the_scalar_is_blinded_with_the_order_of_the_peer(group, order):
    points = list(awkward_points(group))
    assert any(group.multiply(order, D).degree for D in points), "none has an even order"
    with randomised("small", random.Random(1).randbytes) as (library, _):
        for peer in [wrapped(flynn.to_surface(group, D)) for D in points] * 3:
            expected = dh.dh_exchange(SECRET, peer)
            assert call(library, "mk_dh_exchange", (SECRET, peer), 48) == (0, expected)


def test_randomising_every_step_keeps_the_answer_and_the_trace():
    firmware = image("m0", randomise_steps=True)
    assert leaks(firmware, ["scalarmult"], SECRETS[2:]) == set()
    machine = Chip(firmware).machine
    arguments = [machine.allocate(b"\1" * 48) for _ in range(3)]
    assert machine.call("mk_scalarmult", *arguments, profile=True).profile["mk_random"].calls == 254


@pytest.mark.parametrize(
    "target", ["m4", *(pytest.param(cpu, marks=pytest.mark.slow) for cpu in ("avr", "m0", "rv32"))]
)
def test_it_costs_at_most_1_6_times_the_small_profile(target):
    default, defended = (Chip(image(target, countermeasures=on)) for on in (False, True))
    for function in ("keygen", "sign", "dh_keygen", "dh_exchange"):
        assert defended.run(function, SECRET).cycles <= 1.6 * default.run(function, SECRET).cycles
