"""The tiling and the programs, which need no simulator."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pymukummer.targets.fpga.hardware import tiling
from pymukummer.targets.fpga.hardware.tiling import FAMILIES, Dsp, Tile
from pymukummer.targets.fpga.microcode import dataflow, isa
from pymukummer.targets.fpga.microcode.isa import File, Instruction
from pymukummer.targets.fpga.microcode.programs import programs
from tools.generate import schedule

from support import ROOT

SCALARMULT = programs()["scalarmult"]


@given(st.integers(2, 40), st.integers(2, 9), st.integers(0, 6))
def test_tiles_cover_any_product_exactly_once(width, short, more):
    dsp = Dsp(short + more, short)
    tiling.check(tiling.square(width, dsp), width, width, dsp)


@pytest.mark.parametrize(("family", "blocks"), [("xc7", 41), ("ecp5", 49)])
def test_the_multiplier_takes_few_blocks(family, blocks):
    assert sum(tile.needs_dsp for tile in tiling.square(127, FAMILIES[family])) == blocks


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda tiles: tiles[1:], "too seldom"),
        (lambda tiles: [*tiles, Tile(range(5, 6), range(9, 10))], r"a\[5\]·b\[9\].*too often"),
        (lambda tiles: [*tiles, Tile(range(127, 128), range(1))], "too often"),
        (lambda _: [Tile(range(127), range(127))], "does not fit"),
    ],
)
def test_a_bad_tiling_is_refused(spoil, complaint):
    dsp = FAMILIES["xc7"]
    with pytest.raises(ValueError, match=complaint):
        tiling.check(spoil(tiling.square(127, dsp)), 127, 127, dsp)


def test_every_program_computes_its_formula():
    dataflow.check_programs()


def test_the_multiplier_idles_twice_in_a_ladder_step():
    step = [SCALARMULT.instructions[i] for i in SCALARMULT.loop]
    assert len(step) == 40 and sum(x.target.file is not File.NONE for x in step) == 38


def altered(cycle, **changes):
    code, at = list(SCALARMULT.instructions), SCALARMULT.loop[cycle]
    code[at] = replace(code[at], **changes)
    return replace(SCALARMULT, instructions=tuple(code))


@pytest.mark.parametrize(
    ("program", "slot"),
    [
        (altered(0, factor=833), 0),
        (altered(15, a=isa.Register(File.POINT, 1)), 1),  # no conditional swap
        (altered(17, shift=False), 1),
    ],
)
def test_wrong_data_flow_is_found(program, slot):
    with pytest.raises(ValueError, match=f"slot {slot} is not the formula's"):
        dataflow.check("scalarmult", program)


@pytest.mark.parametrize(
    ("name", "file"), [("scalarmult", File.POINT), ("field_invert", File.PRODUCT)]
)
def test_a_pipeline_one_cycle_slower_breaks_the_schedule(monkeypatch, name, file):
    monkeypatch.setitem(isa.LATENCY, file, isa.LATENCY[file] + 1)
    with pytest.raises(ValueError, match="not the formula's"):
        dataflow.check(name, programs()[name])


def test_a_gap_in_a_transform_is_refused():
    code = programs()["hadamard"].instructions
    gap = 2 + next(i for i, x in enumerate(code) if x.target.file is File.POINT)
    with pytest.raises(ValueError, match="lanes must follow"):
        dataflow.check("hadamard", isa.Program((*code[:gap], Instruction(), *code[gap:])))


def test_the_picture_is_current():
    assert (ROOT / "docs/reference/fpga-schedule.svg").read_text("utf-8") == schedule.svg()
