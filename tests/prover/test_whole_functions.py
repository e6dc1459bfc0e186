"""A whole function is proved equal to the model, and is not once its joining code is spoiled."""

import hashlib
from dataclasses import replace
from operator import and_, or_, xor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prover.programs import our_routines
from prover.test_circuit import instructions

from pymukummer.encoding import integer, le
from pymukummer.operations import OPERATIONS
from pymukummer.targets.devices.elf.emulated import OUR_MAP, ElfDevice
from pymukummer.targets.prover.algebra import logic as logic_module
from pymukummer.targets.prover.algebra.bit_words import bits_of, word_of
from pymukummer.targets.prover.algebra.logic import Logic, constant, value_of
from pymukummer.targets.prover.claims.routine import Theorem
from pymukummer.targets.prover.firmware import firmware_routines
from pymukummer.targets.prover.verdicts import UndecidedError
from pymukummer.targets.prover.whole import keccak, model
from pymukummer.targets.prover.whole.meanings import Meanings
from pymukummer.targets.toolchain.build import Build
from tools.campaigns import joining

from support import need


@pytest.mark.parametrize("seed", range(6))
def test_words_of_bits_mean_the_same_as_numbers(seed, rng, monkeypatch):
    """The solver must find that each word, on the given inputs, can only be the number."""
    monkeypatch.setattr(logic_module, "_LONG_SUM", 1000)
    logic, width = Logic(), 8
    inputs = [(logic.inputs(width), rng.choice([0, 255, rng.randrange(256)])) for _ in range(3)]
    chosen = logic.all(logic.equal(bits, constant(n)) for bits, n in inputs)
    words = [(word_of(logic, bits), n) for bits, n in inputs]
    for _ in range(10):
        instruction, k = rng.choice(instructions(width)), rng.randrange(width)
        symbols, numbers = zip(*rng.choices(words[-6:], k=3), strict=True)
        words += zip(instruction(*symbols, k), instruction(*numbers, k), strict=True)
    is_right = logic.all(logic.equal(bits_of(x), constant(n)) for x, n in words)
    assert logic.is_possible(chosen, is_right)
    assert not logic.is_possible(chosen, is_right ^ 1)


@given(st.integers(0, 300), st.integers(0, 300))
def test_comparisons_of_bits_agree_with_python(a, b):
    logic = Logic()
    assert (logic.less(constant(a), constant(b)), logic.equal(constant(a), constant(b))) == (
        a < b,
        a == b,
    )


@pytest.mark.parametrize("operator", [and_, or_, xor])
def test_the_models_integers_agree_with_python(operator):
    run = model._Run(Meanings(), {}, [])
    x = model._Integer(run, constant(0xABC5))
    assert value_of((operator(x >> 3, 0x1F3) << 2).bits) == operator(0xABC5 >> 3, 0x1F3) << 2


@pytest.mark.parametrize("length", [0, 1, 167, 168, 169, 340])
def test_the_definition_of_shake128_agrees_with_hashlib(length, rng):
    def permuted(state):
        lanes = keccak.permutation([value_of(state[n : n + 64]) for n in range(0, 1600, 64)])
        return tuple(bit for lane in lanes for bit in constant(lane, 64))

    message = rng.randbytes(length)
    digest = keccak.shake128(constant(integer(message), 8 * length), xor, permuted)
    assert le(value_of(digest), 64) == hashlib.shake_128(message).digest(64)


def test_the_model_is_left_as_it_was():
    meanings, row = Meanings(), OPERATIONS["dh_keygen"]
    before = row.expect(bytes(range(32)))
    found = model.outcomes(meanings, row, [meanings.logic.inputs(256)])
    assert len(found.answers) == 1 and meanings.logic.is_possible(found.refuses)
    assert row.expect(bytes(range(32))) == before


def test_the_key_exchange_is_proved_on_the_strength_of_its_contracts():
    """The slow tier proves the ladder too, which takes most of the time."""
    exchange = our_routines("m4")["dh_exchange"]
    ladder = exchange.callees["mk_ladder_steps"]

    def with_ladder(method):
        callees = {**exchange.callees, "mk_ladder_steps": replace(ladder, method=method)}
        return replace(exchange, callees=callees)

    def fails(routine):
        raise UndecidedError("no reason")

    assert "refuses exactly when" in with_ladder(lambda _: Theorem("")).theorem().statement
    with pytest.raises(UndecidedError, match="calls mk_ladder_steps, which is not proved"):
        with_ladder(fails).theorem()


# No random input shows any of these.
RARE_FAULTS = [
    (
        "dh_exchange",
        ("library/group.c", "mk_equal(&frozen, a, sizeof frozen)", "mk_equal(&frozen, a, 15)"),
        "may succeed where the model refuses",
    ),
    (
        "dh_exchange",
        (
            "library/dh.c",
            "mk_clear(shared, MK_POINT_BYTES)",
            "mk_clear(shared, MK_POINT_BYTES - 1)",
        ),
        "may not be zeros after a refusal",
    ),
    (
        "dh_exchange",
        (
            "library/interpreter.c",
            "mk_is_zero(slot + a, sizeof(mk_fe))",
            "mk_is_zero(slot + a, 15)",
        ),
        "may (refuse|succeed) where the model",
    ),
    (
        "verify",
        (
            "library/verify.c",
            "mk_equal(digest, state->h, MK_CHALLENGE_BYTES)",
            "mk_equal(digest, state->h, 15)",
        ),
        "may succeed where the model refuses",
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "edit", "reason"), RARE_FAULTS)
def test_the_proof_alone_notices_a_rare_fault_in_the_joining_code(firmware, name, edit, reason):
    need("arm-none-eabi-gcc")
    build = Build("m4", profile="small")
    device = ElfDevice(build.compile(firmware(edit)).elf, OUR_MAP, 30, skip_absent=True)
    routine = firmware_routines(device, build)[name]
    # The routines have not changed, so their proofs are taken from the sound build.
    sound = our_routines("m4")[name].callees
    with pytest.raises(UndecidedError, match=reason):
        replace(routine, callees=sound).theorem()


@pytest.mark.slow
def test_no_mutant_that_changes_an_answer_is_proved():
    need("arm-none-eabi-gcc")
    tally = joining.survey(["dh_exchange", "keygen"], 6, "0", unchecked=True)
    assert tally["not proved"] >= 8
