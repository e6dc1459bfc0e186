"""The example builds from the library's folder alone, as docs/reference/c-library.md says, and
runs.
"""

import shutil

import pytest

from pymukummer.targets import tools
from pymukummer.targets.sim.machine import Machine
from tools.builds.host_library import FIRMWARE
from tools.builds.user_builds import package

import support

MANUAL = support.manual("reference/c-library.md", "Building the C library")
# In place of a vendor's start-up code and C library.
BARE = f"-nostdlib {FIRMWARE}/boards/m0/runtime.c -lgcc -emain"


def documented_build(compiler, tmp_path, extra=""):
    support.need(compiler.split()[0])
    [command] = [line for line in MANUAL.splitlines() if line.startswith(f"{compiler} ")]
    folder = shutil.copytree(package(), tmp_path / "library")
    assert tools.run(["sh", "-c", f"{command} {extra}"], 300, cwd=folder) == ""
    return folder / "example.elf"


def test_on_the_host(tmp_path):
    assert tools.run([documented_build("cc", tmp_path)], 60) == ""


@pytest.mark.parametrize(
    ("compiler", "extra"),
    [("avr-gcc", ""), *((f"arm-none-eabi-gcc -mcpu=cortex-{core}", BARE) for core in ("m0", "m4"))],
    ids=["avr", "m0", "m4"],
)
def test_on_a_microcontroller(compiler, extra, tmp_path):
    assert Machine(documented_build(compiler, tmp_path, extra)).call("main").check().value == 0
