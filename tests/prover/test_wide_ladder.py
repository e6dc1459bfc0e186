"""The proof of the portable ladder, and the words that it runs on."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prover.programs import link

from pymukummer.targets.prover.algebra.words import bits, signed
from pymukummer.targets.prover.claims.residues import Residue, Residues
from pymukummer.targets.prover.claims.wide_ladder import prove_wide_ladder
from pymukummer.targets.prover.verdicts import UndecidedError
from pymukummer.targets.sim.machine import Machine
from tools.builds.host_library import LIBRARY


def proved(folder, old="", new=""):
    text = (LIBRARY / "backend/portable/ladder_wide.c").read_text("utf-8")
    assert old in text
    (folder / "ladder.c").write_text(text.replace(old, new), "utf-8")
    elf = link(folder / "ladder.elf", "rv32", folder / "ladder.c", f"-I{LIBRARY}")
    return prove_wide_ladder(Machine(elf))


@pytest.mark.slow
def test_the_ladder_is_proved(tmp_path):
    assert proved(tmp_path).startswith("for all inputs below 2^128")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        # With the first two, only rare limbs overflow a word.
        pytest.param(" - 2 * LIMB_OF_Q(i);", " - LIMB_OF_Q(i);", marks=pytest.mark.slow),
        pytest.param(" & mask)) + LIMB_OF_Q(i);", " & mask));", marks=pytest.mark.slow),
        pytest.param("2 * LOW(3, 3)", "LOW(3, 3)", marks=pytest.mark.slow),
        (" + (w[3] >> 31)", ""),
    ],
)
def test_a_planted_bug_gives_no_proof(tmp_path, old, new):
    with pytest.raises(UndecidedError):
        proved(tmp_path, old, new)


def _quotient_and_remainder(a, b, c, k):
    """A small part of the ladder, on numbers or on symbols."""
    a, b = bits(a, 0, 32), bits(b, 0, 32)
    high = bits(signed(bits(a * 2**3, 0, 32), 32) * signed(b, 32), 32, 32)
    rest = bits(bits(a * b, 0, 32) - bits(high, 0, 3) * 2**29 + c, 0, 32)
    return high, rest, signed(rest, 32), bits(rest, k, 32 - k), bits(rest * 2**k, 0, 32)


@given(st.lists(st.integers(-(2**31), 2**31), min_size=7, max_size=7), st.integers(0, 31))
def test_intervals_hold_the_true_values(numbers, k):
    first, second = (sorted(n >> k for n in numbers[i : i + 3]) for i in (0, 3))
    world, c = Residues(), numbers[6] % 2**32
    a, b = (world.number(least, most + 1) for least, _, most in (first, second))
    concrete = _quotient_and_remainder(first[1], second[1], c, k)
    for x, value in zip(_quotient_and_remainder(a, b, c, k), concrete, strict=True):
        assert x.low <= value <= x.high if isinstance(x, Residue) else x == value
