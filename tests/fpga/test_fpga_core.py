"""The exported core and cluster at their pins, in Verilator."""

import json
import random
from collections import Counter

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from pymukummer import dh
from pymukummer.cli import main
from pymukummer.encoding import integers, le
from pymukummer.operations import OPERATIONS
from pymukummer.params import Q
from pymukummer.targets.fpga.host import figures, pins, upsets
from pymukummer.targets.fpga.host.upsets import Effect
from pymukummer.targets.fpga.microcode.programs import PROTOCOL_OPERATIONS, programs
from pymukummer.targets.fpga.tools import synthesis, verilog

from support import interop_cases, need

SCALARMULT, MUL, HADAMARD = (OPERATIONS[name] for name in ("scalarmult", "field_mul", "hadamard"))
ADD, SUB, LADDER = (OPERATIONS[name] for name in ("field_add", "field_sub", "ladder"))
SCALAR = bytes(range(100, 132))


@pytest.fixture
def core():
    need("verilator", "g++", "make")
    with pins.simulated(verilog.core("xc7"), expose_registers=True) as simulated:
        yield simulated


def register(core, name):
    [found] = [x for x in core.registers if x.name.endswith(f".{name}")]
    return found


@pytest.mark.parametrize("name", PROTOCOL_OPERATIONS)
def test_every_vector_is_right_in_both_slots_and_takes_the_same_cycles(core, name):
    cycles = figures.pair_cycles(core, OPERATIONS[name])
    assert cycles == core["cycles"] == programs()[name].busy_cycles <= 11_122


def test_it_agrees_with_supercop(core):
    first, second, *_ = [case for case in interop_cases() if case.operation is SCALARMULT]
    *outputs, _ = core.pair(SCALARMULT, b"".join(first.inputs), b"".join(second.inputs))
    assert outputs == [*first.expected.outputs, *second.expected.outputs]


def test_results_beside_zero_and_q_fold_rightly(core):
    """The second carry of a fold comes only when the result is within a few units of the edge."""

    @given(st.lists(st.integers(0, Q), min_size=3, max_size=3), st.integers(-40, 40))
    def check(others, near):
        a, b, c = others
        for operation, values in (
            (MUL, [a, near * pow(a, Q - 2, Q)]),
            (HADAMARD, [a, b, c, near - a - b - c]),
            (HADAMARD, [a, b, c, near - a + b + c]),
        ):
            data = b"".join((x % Q).to_bytes(16, "little") for x in values)
            inputs = (data,) if operation is HADAMARD else (data[:16], data[16:])
            assert core.pair(operation, data, data)[:2] == operation.expect(*inputs).outputs * 2

    check()


def test_a_carry_passes_through_any_run_of_limbs(core):
    """Sums and products that are one away from a long run of ones, wherever it lies."""
    for low in range(127):
        for length in (13, 37, 64, 126):
            ones = (2**length - 1 << low) % Q
            for operation, a, b in (
                (ADD, ones, 1 << low),
                (MUL, ones, Q - 1),
                (SUB, 1 << low, ones),
            ):
                data = le(a) + le(b)
                assert (
                    core.pair(operation, data, data)[:2]
                    == operation.expect(le(a), le(b)).outputs * 2
                )


def test_the_ladder_returns_both_points(core):
    inputs = [(scalar, dh.BASE_POINT) for scalar in (SCALAR, bytes(range(1, 33)))]
    *outputs, _ = core.pair(LADDER, *map(b"".join, inputs))
    for given_inputs, output in zip(inputs, outputs, strict=True):
        expected = b"".join(LADDER.expect(*given_inputs, bytes([251])).outputs)
        ours, theirs = integers(output), integers(expected)
        for x in (0, 4):
            assert ours[x] and all(
                (ours[x] * theirs[i] - theirs[x] * ours[i]) % Q == 0 for i in range(x, x + 4)
            )


def test_nothing_shows_or_changes_while_it_is_busy(core):
    core.pair(MUL, bytes([1] * 32), bytes([2] * 32))
    core.write(0b11, SCALAR + dh.BASE_POINT)
    core.start(SCALARMULT, check=True)
    core.write(0b11, bytes(80))
    core.start(MUL, check=False)
    assert not any(core.read(SCALARMULT, 0)) and core["busy"] and not core["valid"]
    core.wait()
    assert core.read(SCALARMULT, 1) == dh.scalarmult(SCALAR, dh.BASE_POINT) and core["valid"]


def test_an_unknown_opcode_gives_no_result(core):
    core.pair(MUL, bytes([1] * 32), bytes([2] * 32))
    core.start(OPERATIONS["sign"], check=False)
    core.wait()
    assert not any(core.read(MUL, 0)) and not core["valid"]


def test_a_mismatch_withholds_every_word(core):
    """Only the last of the four outputs differs between the slots."""
    core.write(0b11, bytes([1] * 64))
    core.start(HADAMARD, check=True)
    core.tick(len(programs()["hadamard"].instructions) - 3)
    register(core, "files_products1_bank0").flip(11 * 31)
    core.wait()
    assert not core["valid"] and not any(core.read(HADAMARD, 0) + core.read(HADAMARD, 1))


def test_a_flip_after_the_comparison_is_caught_on_reading(core):
    core.write(0b11, bytes([1] * 32))
    core.start(MUL, check=True)
    core.wait()
    register(core, "files_products0_bank0").flip(8 * 31 + 5)
    assert not any(core.read(MUL, 0)) and not core["valid"]


@pytest.mark.parametrize("name", ["steps_left", "running", "pc", "wiping", "word_pause"])
def test_a_fault_that_both_slots_share_is_caught(core, name):
    flipped = register(core, f"sequencer_{name}")
    effects = {upsets.trial(core, SCALAR, 5000, flipped, bit, True) for bit in range(flipped.bits)}
    assert effects == {Effect.CAUGHT}


@pytest.mark.slow
def test_random_flips_get_through_only_without_the_check(core):
    checked, unchecked = (upsets.campaign(core, 20, check) for check in (True, False))
    assert all(tally[Effect.CAUGHT] and not tally[Effect.MISSED] for tally in checked.values())
    assert sum(unchecked.values(), Counter())[Effect.MISSED] > 10


@pytest.mark.slow
def test_four_cores_run_independently():
    need("verilator", "g++", "make")
    draw = random.Random(1)
    jobs = [[(draw.randbytes(32), dh.BASE_POINT) for _ in range(2)] for _ in range(3)]
    with pins.simulated(verilog.cluster(4) + verilog.core("xc7")) as cluster:
        for core, slots in enumerate(jobs):
            cluster.set(core=core)
            cluster.write(0b01, b"".join(slots[0]))
            cluster.write(0b10, b"".join(slots[1]))
            cluster.start(SCALARMULT, check=False)
            cluster.tick(1001)
        # The fourth fails its check, then starts again, while the others work.
        cluster.set(core=3)
        cluster.write(0b01, bytes([1] * 32))
        cluster.start(MUL, check=True)
        cluster.tick(60)
        assert (cluster["busy"], cluster["valid"]) == (0b0111, 0)
        jobs.append([(SCALAR, dh.BASE_POINT)] * 2)
        cluster.write(0b11, SCALAR + dh.BASE_POINT)
        cluster.start(SCALARMULT, check=True)
        cluster.wait()
        assert cluster["valid"] == 0b1111
        for core, slots in enumerate(jobs):
            cluster.set(core=core)
            for slot, inputs in enumerate(slots):
                assert cluster.read(SCALARMULT, slot) == dh.scalarmult(*inputs)


@pytest.mark.slow
def test_bench_reports_cycles_resources_and_flips(monkeypatch, tmp_path):
    """A whole synthesis is too slow for a test, so here it finds a cluster that is too large."""
    need("verilator", "g++", "make", "yosys")
    sizes = synthesis.Resources(3, 2, 1, 0), synthesis.Resources(221, 2, 1, 0)
    monkeypatch.setattr(synthesis, "xilinx", lambda cores: sizes)
    monkeypatch.setattr(figures, "FLIPS", 2)
    report, page = tmp_path / "bench.json", tmp_path / "bench.html"
    done = CliRunner().invoke(main, ["bench", "fpga", "--json", str(report), "--html", str(page)])
    assert done.exit_code == 0 and "11,330" in done.output and "do not fit" in done.output
    found = json.loads(report.read_text())
    cycles = found["operations"]["scalarmult"]["cycles"]
    assert 251 * 38 < cycles <= 11_122 and found["dsp"] == 3 and f"{cycles:,}" in page.read_text()
    sign, verify = (found["library"][name] for name in ("sign", "verify"))
    assert 0 < sign["in_core"] <= verify["in_core"] < 3 * 11_330
    assert 0 < sign["on_bus"] < verify["on_bus"]
    assert [sum(tally.values()) for tally in found["upsets"].values()] == [2] * 4
