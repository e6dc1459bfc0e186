"""Verifying and signing in pieces give the model's answers, and cannot be misused."""

import ctypes
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pymukummer import kat, sig
from pymukummer.operations import OPERATIONS
from pymukummer.schemes import MUKUMMER
from tools.builds.host_library import load
from tools.builds.simulated import STATE_SIZE, Chip, image, sign_in_pieces

SECRET = bytes(range(32))
KEY = MUKUMMER.stored_key(SECRET)


def cut(message, places):
    places = sorted(place % (len(message) + 1) for place in places)
    return [message[a:b] for a, b in pairwise([0, *places, len(message)])]


class State:
    def __init__(self, kind, *switches):
        self.kind, self.library = kind, load(*switches)
        self.memory = (ctypes.c_uint64 * (STATE_SIZE // 8))()

    def __call__(self, step, *arguments):
        return getattr(self.library, f"mk_{self.kind}_{step}")(self.memory, *arguments)

    def read(self, *pieces):
        return [self("update", piece, ctypes.c_size_t(len(piece))) for piece in pieces]

    def signature(self):
        """None for a refusal. Either way the state is cleared."""
        out = ctypes.create_string_buffer(b"\xaa" * 48, 48)
        refused = self("final", out)
        assert not any(self.memory)
        assert not (refused and any(out.raw))
        return None if refused else out.raw


def accepts(public, signature, pieces, *switches, kind="verify"):
    state = State(kind, *switches)
    state("init", public, signature)
    state.read(*pieces)
    return state("final") == 0


def signed(first, second, key=bytes(KEY)):
    state = State("sign")
    state("init", key)
    state.read(*first)
    state("rewind")
    state.read(*second)
    return state.signature()


@pytest.mark.parametrize("switches", [(), ("-DMK_FAST",)], ids=["small", "fast"])
def test_every_verify_vector_gets_the_models_verdict(switches, rng):
    cases = list(kat.cases(OPERATIONS["verify"]))
    assert {"valid", "invalid"} <= {case.expected.result.value for case in cases}
    for case in cases:
        public, signature, message = case.inputs
        pieces = cut(message, rng.choices(range(1000), k=3))
        verdict = accepts(public, signature, pieces, *switches)
        assert verdict == sig.verify(public, message, signature), case.comment


CUTS = st.lists(st.integers(0, 600), max_size=6)


@given(st.integers(0, 600), CUTS, CUTS)
def test_the_cuts_make_no_difference(size, first, second):
    message = bytes(i % 251 for i in range(size))
    signature = sig.sign(KEY, message)
    assert signed(cut(message, first), cut(message, second)) == signature
    assert accepts(KEY.public, signature, cut(message, first))
    assert not accepts(KEY.public, signature, [*cut(message, first), b"\0"])


def test_a_verifier_that_is_blank_finished_or_refused_accepts_nothing():
    state, signature = State("verify"), sig.sign(KEY, b"")
    assert (state.read(b""), state("final")) == ([1], 1)
    assert (state("init", KEY.public, signature), state("final")) == (0, 0)
    assert (state("final"), state.read(b""), state("final")) == (1, [1], 1)
    # A refused start must not leave an earlier, good one in place.
    assert (state("init", KEY.public, signature), state("init", bytes(32), signature)) == (0, 1)
    assert (state.read(b""), state("final")) == ([1], 1)


@pytest.mark.parametrize("second", [b"", b"pay 1", b"pay 11", b"pay 100"])
def test_one_nonce_never_signs_another_message(second):
    assert signed([b"pay 10"], [second]) is None


def test_a_copied_state_signs_only_the_first_message():
    state = State("sign")
    state("init", bytes(KEY))
    state.read(b"pay 10")
    state("rewind")
    copy = bytes(state.memory)
    for message, expected in (b"pay 10", sig.sign(KEY, b"pay 10")), (b"pay 99", None):
        ctypes.memmove(state.memory, copy, STATE_SIZE)
        state.read(message)
        assert state.signature() == expected


def test_only_the_right_order_of_calls_signs():
    for steps in (s for n in range(6) for s in product(("init", "read", "rewind"), repeat=n)):
        state = State("sign")
        for step in steps:
            state.read(b"x") if step == "read" else state(step, bytes(KEY))
        first, *others = " ".join(steps).rpartition("init")[2].split("rewind")
        reads = first.count("read")
        is_right = "init" in steps and [part.count("read") for part in others] == [reads]
        assert state.signature() == (sig.sign(KEY, b"x" * reads) if is_right else None), steps


def test_a_refused_key_signs_nothing():
    assert signed([b"x"], [b"x"], key=bytes(100)) is None


@pytest.mark.parametrize("target", ["avr", "m0"])
def test_signing_in_pieces_has_one_trace_and_leaves_nothing(target):
    machine = Chip(image(target, profile="fast")).machine
    assert sign_in_pieces(machine, SECRET) == sign_in_pieces(machine, bytes(32))
