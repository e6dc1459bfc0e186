"""The C library's check of an image in pieces. The vectors of verify_image test the rules."""

import ctypes

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pymukummer.operations import Draw
from pymukummer.operations.firmware_answers import signed_image
from tools.builds.host_library import load
from tools.builds.images import image_costs
from tools.builds.user_builds import M0

DRAW = Draw("0", "images")
PUBLIC, POLICY, MANIFEST, IMAGE = signed_image(DRAW, DRAW.bytes(700))
OK, REFUSED = 0, 1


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


@pytest.mark.slow
def test_a_tiny_checker_stays_small():
    flash, stack, _ = image_costs(f"{M0} -Os -ffreestanding -DMK_TINY", 1024)
    assert flash <= 8_704 and stack <= 1_100
