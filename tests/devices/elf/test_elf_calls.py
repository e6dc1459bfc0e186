"""Sound functions pass however they are called, and each kind of fault is reported."""

import re
import signal
import time

import pytest

from pymukummer.errors import InputError
from pymukummer.kat import FailureKind, Placement
from pymukummer.targets.judge import Plan, validate
from pymukummer.targets.sim.machine import MisbehavedError

ADDRESS = r"\+0x\w+ \(0x\w+\)"
CROWD = [
    "uint8 200",
    "uint64 0x1122334455667788",
    "r",
    "int8 -3",
    "int64 -0x100000000",
    "uint32_t 0xC0FFEE11",
    "a",
    "uint64 c",
    "int16 -300",
    "uint64 0xFFFFFFFFFFFFFFFF",
]
REPORTING = ["r", "a", "b", "uint32 64 -> uint32 16", "int8 status", "hex AB cd"]


def tally(device):
    (result,) = validate(device, Plan(list(device.identity.operations))).tallies
    assert result.skipped == 0
    return result


def passes(device):
    result = tally(device)
    return result.passed == result.cases


@pytest.mark.parametrize(
    ("symbol", "keys"),
    [
        ("fe_add", {"aliased": True, "misaligned": True}),
        ("hidden", {}),
        ("uses_memory", {}),
        ("needs_setup", {"top": 'lazy = true\nsetup = ["prepare"]'}),
        ("fe_mulconst", {"operation": "field_mul_small", "arguments": ["r", "a", "uint16 c"]}),
        ("in_place", {"arguments": ["a -> r", "b"], "aliased": True}),
        ("joined", {"arguments": ["r || a || b"], "aliased": True}),
        ("in_halves", {"arguments": ["r[8:16]", "r[0:8]", "a", "b", "scratch[16]"]}),
        ("reports", {"arguments": REPORTING, "ok": 1}),
        ("reports", {"arguments": REPORTING, "ok": "nonnegative"}),
        ("calls_back", {"arguments": ["r", "a", "b", "&fe_add", "&in_data"]}),
        ("scribbles", {"arguments": ["r", "a", "b ->"]}),
        ("overruns", {"arguments": ["r || scratch[1]", "a", "b"]}),
        ("by_words", {}),
        ("rounds_its_pointer", {"misaligned": ["r", "b"]}),
        ("accumulates", {"aliased": ["a"]}),
    ],
)
def test_a_function_that_keeps_its_promises_passes(compiled, device, cpu, symbol, keys):
    assert passes(device(compiled(cpu), symbol, **keys))


@pytest.mark.parametrize(
    ("returns", "ok", "accepted"),
    [
        ("int64", -0x500000000, True),
        ("int64", "nonzero", True),
        ("int64", "nonnegative", False),
        ("int64", 0, False),
    ],
)
def test_integers_of_every_width_go_in_and_come_out(compiled, device, cpu, returns, ok, accepted):
    subject = device(compiled(cpu), "crowded", CROWD, "field_mul_small", returns=returns, ok=ok)
    assert set(tally(subject).failure_kinds) == (set() if accepted else {FailureKind.REFUSES})


@pytest.mark.parametrize(
    "build",
    [
        "avr -mmcu=atmega328p -O0",
        "avr -Os -mcall-prologues -Wl,-Tdata=0x801000",
        "m0 -O2 -Wl,-Ttext=0x08004000 -Wl,-Tdata=0x20000000",
        "m0 -Os -Wl,-Ttext=0 -Wl,-Tdata=0x1FFFF800",
        "clang",
    ],
)
def test_any_compiler_chip_and_link_address_will_do(compiled, device, build):
    elf = compiled(*build.split())
    assert passes(device(elf, "uses_memory"))
    assert passes(device(elf, "indirect"))


def test_an_avr_program_in_high_flash_calls_through_pointers(compiled, device):
    assert passes(device(compiled("avr", "-Wl,-Ttext=0x3C000"), "indirect"))


@pytest.mark.parametrize(
    ("symbol", "note"),
    [
        (
            "overruns",
            rf'outside the buffer of argument 1 "r", to offset 16 of its 16 .*poke{ADDRESS}',
        ),
        (
            "underruns",
            rf'outside the buffer of argument 1 "r", to offset -1 of its 16 .*poke{ADDRESS}',
        ),
        (
            "scribbles",
            rf'into the input of .*argument 3 "b", to offset 5 of its 16 .*at poke{ADDRESS}',
        ),
        ("strays", rf"outside its buffers and its stack, to 0x\w+, at poke{ADDRESS}"),
        ("clobbers", rf"did not preserve r[79]: it overwrote r[79] at clobbers{ADDRESS}$"),
    ],
)
def test_misconduct_fails_a_right_answer(compiled, device, cpu, symbol, note):
    result = tally(device(compiled(cpu), symbol))
    assert result.failure_kinds == {FailureKind.MISBEHAVES: result.cases}
    assert re.match(f"{symbol} .*{note}", result.failures[0].notes[0])


@pytest.mark.parametrize(
    ("symbol", "fault", "note"),
    [
        ("wrong", FailureKind.ARITHMETIC, ""),
        (
            "spins",
            FailureKind.CRASHES,
            f"no return within the cycle limit at spins{ADDRESS} .*800,000 cycles",
        ),
        ("crashes", FailureKind.CRASHES, f"crashes stopped: a .* outside .* at poke{ADDRESS}"),
    ],
)
def test_the_run_carries_on_after_a_rare_failure(compiled, device, cpu, symbol, fault, note):
    result = tally(device(compiled(cpu), symbol))
    assert set(result.failure_kinds) == {fault}
    assert result.passed > 10 * result.failed
    assert re.search(note, " ".join(result.failures[0].notes))


@pytest.mark.parametrize(
    ("symbol", "keys", "placement"),
    [
        ("accumulates", {"aliased": True}, Placement(alias=1)),
        ("rounds_its_pointer", {"misaligned": True}, Placement(misaligned=True)),
    ],
)
def test_a_broken_promise_fails_that_case_alone(compiled, device, cpu, symbol, keys, placement):
    (failure,) = tally(device(compiled(cpu), symbol, **keys)).failures
    assert failure.case.placement == placement
    assert "passes with separate, aligned buffers" in failure.notes[-1]


def test_a_placement_that_the_map_does_not_promise_is_not_blamed(compiled, device):
    result = tally(device(compiled("m0"), "overruns"))
    assert {failure.case.placement for failure in result.failures} == {Placement()}


def test_ctrl_c_ends_an_endless_loop(compiled, device, cpu):
    machine = device(compiled(cpu), "spins").machine
    zero, start = machine.allocate(bytes(16)), time.process_time()
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
            machine.call("spins", zero, zero, zero, limit=2_000_000_000)
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    assert time.process_time() < start + 5


def test_a_misaligned_word_faults_on_the_m0(compiled, device):
    (failure,) = tally(device(compiled("m0"), "by_words", misaligned=["a"])).failures
    assert re.search(f"unaligned access at by_words{ADDRESS}", failure.notes[0])


def test_an_instruction_of_another_core_is_named(compiled, device):
    failure = (
        validate(device(compiled("m0"), "too_modern"), Plan(["field_add"])).findings[0].example
    )
    assert re.search(f"Cortex-M0 lacks at too_modern{ADDRESS}", failure.notes[0])


def test_code_that_is_not_thumb_is_refused(compiled, device):
    with pytest.raises(InputError, match=r"built for ARM \('4T'\), not ATmega, Cortex-M0"):
        device(compiled("m0", "-mcpu=arm7tdmi", "-marm"), "fe_add")


def test_a_wrong_length_in_a_buffer_is_reported(compiled, device, cpu):
    arguments = [text.replace("64", "65") for text in REPORTING]
    failure = tally(device(compiled(cpu), "reports", arguments, ok=1)).failures[0]
    assert re.match("reports left 11000000 in argument 4 .* 10000000 belongs", failure.notes[0])


def test_reduction_is_held_to_what_the_map_says(compiled, device):
    elf = compiled("m0")
    assert tally(device(elf, "fe_add", top="")).failed
    assert tally(device(elf, "drops_top_bit")).failed
    bounded = tally(device(elf, "drops_top_bit", elements_below="2^127"))
    assert not bounded.failed
    assert 0 < bounded.declined < bounded.passed


def test_setup_is_needed_and_is_watched_too(compiled, device):
    assert not tally(device(compiled("m0"), "needs_setup")).passed
    with pytest.raises(MisbehavedError, match="in the simulated setup, poke stopped"):
        device(compiled("m0"), "fe_add", top='setup = ["poke"]')
