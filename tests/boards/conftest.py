import shutil
from pathlib import Path

import pytest

from pymukummer.targets.build import FIRMWARE


def copier(folder, *overlays):
    """A function that gives a copy of the firmware with text replaced in some of its files."""

    def copy(*edits):
        for name, source in overlays:
            shutil.copytree(source, folder / name, dirs_exist_ok=True)
        shutil.copy(FIRMWARE / "harness" / "board.h", folder / "harness")
        for name, old, new in edits:
            text = (folder / name).read_text()
            assert old in text
            (folder / name).write_text(text.replace(old, new, 1))
        return folder

    return copy


@pytest.fixture
def firmware(tmp_path):
    return copier(tmp_path / "firmware", (".", FIRMWARE))


@pytest.fixture
def bare_firmware(tmp_path):
    """The boards, under a tiny program in place of the library and the harness."""
    bare = Path(__file__).parent / "bare_firmware"
    return copier(tmp_path / "firmware", (".", bare), ("boards", FIRMWARE / "boards"))
