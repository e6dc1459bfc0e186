import re
import shutil
from pathlib import Path

import pytest

from pymukummer.targets.sim import serve
from pymukummer.targets.toolchain.build import FIRMWARE, build

from support import need


@pytest.fixture(scope="session")
def good_image():
    need("gcc")
    return build("host", compiler="gcc")


@pytest.fixture(scope="session")
def faulty_image(tmp_path_factory):
    need("gcc")
    sources = shutil.copytree(FIRMWARE, tmp_path_factory.mktemp("faulty") / "firmware")
    faults = Path(shutil.copy(Path(__file__).with_name("faults.c"), sources / "harness"))
    flags = [f"-Wl,--wrap={name}" for name in re.findall(r"__wrap_(\w+)", faults.read_text())]
    return build("host", compiler="gcc", sources=sources, flags=flags)


@pytest.fixture
def good(good_image):
    """The port of a correct device."""
    with serve(good_image) as board:
        yield board.port


@pytest.fixture
def faulty(faulty_image):
    """The port of a device with the faults of faults.c."""
    with serve(faulty_image) as board:
        yield board.port
