"""The C library's check of an image in pieces. The vectors of verify_image test the rules."""

import ctypes
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pymukummer.operations import Draw
from pymukummer.operations.firmware_answers import signed_image
from pymukummer.targets.bench.run import Plan, bench_library
from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.sim.skips import UNSKIPPABLE, Ending, Skipper
from tools.builds.host_library import load
from tools.builds.images import image_costs
from tools.builds.simulated import image as firmware
from tools.builds.user_builds import M0

from support import cli

DRAW = Draw("0", "images")
PUBLIC, POLICY, MANIFEST, IMAGE = signed_image(DRAW, DRAW.bytes(700))
OK, REFUSED = 0, 1
RATE = 168
PERMUTES = re.compile("keccak|permute")


class Checker:
    def __init__(self):
        self.library, self.state = load(), (ctypes.c_uint64 * 32)()

    def init(self, manifest=MANIFEST):
        return self.library.mk_image_init(self.state, PUBLIC, POLICY, manifest)

    def update(self, piece):
        return self.library.mk_image_update(self.state, piece, ctypes.c_size_t(len(piece)))

    def final(self):
        return self.library.mk_image_final(self.state)


@given(st.lists(st.integers(0, len(IMAGE))), st.none() | st.integers(0, 8 * len(IMAGE) - 1))
def test_the_pieces_may_be_cut_anywhere(cuts, flip):
    checker, image, cuts = Checker(), bytearray(IMAGE), sorted(cuts)
    if flip is not None:
        image[flip // 8] ^= 1 << flip % 8
    assert checker.init() == OK
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        assert checker.update(bytes(image[start:end])) == OK
    assert checker.final() == (OK if flip is None else REFUSED)


def test_a_state_that_is_blank_finished_or_refused_refuses():
    checker = Checker()
    assert (checker.update(b""), checker.final()) == (REFUSED, REFUSED)
    assert [checker.init(), checker.update(IMAGE), checker.final()] == [OK] * 3
    assert (checker.final(), checker.update(b"")) == (REFUSED, REFUSED)
    # A refused manifest ends the check that was under way.
    assert [checker.init(), checker.update(IMAGE)] == [OK] * 2
    assert (checker.init(MANIFEST[:-1] + b"?"), checker.final()) == (REFUSED, REFUSED)


def test_a_byte_too_many_is_refused_at_once():
    checker = Checker()
    assert [checker.init(), checker.update(IMAGE), checker.update(b"\xff")] == [OK, OK, REFUSED]
    assert checker.final() == REFUSED


def test_the_fields_can_be_read():
    version = int.from_bytes(MANIFEST[16:20], "little")
    assert load().mk_image_length(MANIFEST) == len(IMAGE)
    assert load().mk_image_version(MANIFEST) % 2**32 == version


def useful_skips(build, piece):
    """Skips after which the hash goes on from a state that a forger could steer back.

    A skip inside the permutation may change the state unnoticed, if the capacity changes too. Only
    a piece of one block shows the state straight after that, so a longer one tries the other code.
    """
    machine = Machine(build.whole_library)
    state, given = machine.allocate(256), map(machine.allocate, (PUBLIC, POLICY, MANIFEST))
    assert machine.call("mk_image_init", state, *given).check().value == OK
    arguments = state, machine.allocate(IMAGE), 2 * RATE
    machine.call("mk_image_update", *arguments).check()
    scratch, before = machine.allocate(200), machine.read(state, 200)
    skipper = Skipper(machine, "mk_image_update", (state, machine.allocate(piece), len(piece)))
    clean = machine.read(state, 244)
    places = {address: machine.executable.locate(address) for address in set(skipper.trace)}
    steps = [
        step
        for step, address in enumerate(skipper.trace)
        if not address & UNSKIPPABLE and (len(piece) == RATE or "keccak" not in places[address])
    ]
    survivors = set()
    for step, ending, _ in skipper.tries(steps, 2 * len(skipper.trace)):
        after = machine.read(state, len(clean))
        if ending is Ending.RETURNED and after != clean and after[200:] == clean[200:]:
            survivors.add((after[RATE:200], places[skipper.trace[step]]))

    # A forger can use the right capacity, or one with a block of zeros more or less.
    useful = set()
    for start in before, clean[:200]:
        machine.write(scratch, start)
        for _ in range(3):
            useful.add(machine.read(scratch + RATE, 200 - RATE))
            machine.call("mk_keccak_permute", scratch, 12, 12).check()
    return sorted(
        {place for capacity, place in survivors if capacity in useful or not PERMUTES.search(place)}
    )


@pytest.mark.parametrize(
    "target", ["m4", *(pytest.param(x, marks=pytest.mark.slow) for x in ("m0", "avr", "rv32"))]
)
@pytest.mark.parametrize("piece", [IMAGE[:RATE], bytes(2 * RATE)], ids=["one block", "two"])
def test_no_skip_gives_a_state_that_a_forger_can_use(target, piece):
    assert useful_skips(firmware(target), piece) == []


@pytest.mark.slow
def test_without_the_checks_some_do():
    assert useful_skips(firmware("m4", unchecked=True), IMAGE[:RATE])


@pytest.mark.parametrize(
    ("target", "most"),
    [
        pytest.param("avr", 50_000_000, marks=pytest.mark.slow),
        pytest.param("m0", 11_000_000, marks=pytest.mark.slow),
        ("m4", 5_500_000),
    ],
)
def test_the_cycles_that_bench_gives_for_100_kilobytes(target, most):
    (run,) = bench_library(firmware(target, profile="small").build, Plan(["verify_image"]))
    costs = run.benchmark.figures.operations
    assert 3 * costs["verify"].cycles < costs["verify_image"].cycles <= most


@pytest.mark.slow
@pytest.mark.parametrize(("switches", "code"), [((), 0), (("--unchecked",), 1)])
def test_bench_tries_glitches_on_the_check_in_one_call(switches, code):
    options = "--profile small --faults --ops verify_image --skips 500"
    assert cli("bench", "m4", *options.split(), *switches).returncode == code


@pytest.mark.slow
def test_a_tiny_checker_stays_small():
    flash, stack, _ = image_costs(f"{M0} -Os -ffreestanding -DMK_TINY", 1024)
    assert flash <= 8_704 and stack <= 1_100
