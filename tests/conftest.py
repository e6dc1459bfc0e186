import gc
import random
import re
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from pymukummer.targets.toolchain.build import FIRMWARE

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

# Proofs and traces make millions of objects that live long, so frequent collections only cost time.
gc.set_threshold(50_000)


# The quick tier must run on a machine that has none of these.
NOT_QUICK = re.compile(r"avr-|arm-none-|riscv64-|qemu-|ziglang|verilator|iverilog|openocd|yosys")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="refuse cross-compilers and simulators")


def pytest_configure(config):
    if config.getoption("--quick"):
        sys.modules["unicorn"] = None
        sys.addaudithook(refuse_slow_programs)


def refuse_slow_programs(event, arguments):
    if event == "subprocess.Popen" and NOT_QUICK.search(str(arguments[1])):
        pytest.fail(f"the quick tier started {arguments[1]}")


@pytest.fixture
def rng(request):
    return random.Random(request.node.name)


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
    bare = Path(__file__).parent / "toolchain" / "bare_firmware"
    return copier(tmp_path / "firmware", (".", bare), ("boards", FIRMWARE / "boards"))
