"""Which code each Cortex-M gets from a build of every source, and that it is right there."""

import re

import pytest

from pymukummer.operations import OPERATIONS
from pymukummer.targets import tools
from pymukummer.targets.bench.measure import run_checked, typical_case
from pymukummer.targets.devices.elf.emulated import OUR_MAP, ElfDevice
from tools.builds.host_library import FIRMWARE, LIBRARY

from support import need

SOURCES = [
    *LIBRARY.glob("*.c"),
    *LIBRARY.glob("backend/*/*.[cS]"),
    FIRMWARE / "boards/m0/runtime.c",
]
LONG_PRODUCTS = re.compile(r"\b(umaal|umull|umlal|smull|smlal)\b")


def linked(flags):
    need("arm-none-eabi-gcc")
    roots = [f"-Wl,-u,mk_{name}" for name in ("keygen", "sign", "verify", "dh_exchange")]
    command = ["arm-none-eabi-gcc", "-mthumb", "-Os", "-ffreestanding", "-DMK_FAST", f"-I{LIBRARY}"]
    command += [*flags.split(), "-nostdlib", "-Wl,-e,0,--gc-sections", *roots, *sorted(SOURCES)]
    headers = sorted([*LIBRARY.rglob("*.h"), *LIBRARY.rglob("*.inc")])
    folder = tools.cached(
        "cortex-m-test",
        [*command, *headers],
        lambda work: tools.run([*command, "-lgcc", "-o", work / "library.elf"], 300),
    )
    return folder / "library.elf"


def long_products(elf):
    return set(LONG_PRODUCTS.findall(tools.run(["arm-none-eabi-objdump", "-d", elf], 60)))


def check_answers(elf):
    """`run_checked` raises on a wrong answer, or on a broken calling convention."""
    device = ElfDevice(elf, OUR_MAP, timeout=20, skip_absent=True)
    for name in "dh_exchange", "sign", "verify":
        assert run_checked(device, typical_case(OPERATIONS[name], "0"))[0].outputs is not None


@pytest.mark.parametrize(
    "flags", ["-mcpu=cortex-m7 -mfloat-abi=hard -mfpu=fpv5-d16", "-mcpu=cortex-m33"]
)
def test_later_cores_take_the_m4s_code(flags):
    assert "umaal" in long_products(linked(flags))
    check_answers(linked(flags))


def test_the_m3_gets_no_long_multiplication():
    """Its time would depend on its operands."""
    assert long_products(linked("-mcpu=cortex-m3")) == set()
    check_answers(linked("-mcpu=cortex-m3"))


def test_nor_does_an_m33_without_dsp_get_the_m4s_code():
    command = ["arm-none-eabi-gcc", "-mcpu=cortex-m33+nodsp", "-E", "-P"]
    need(command[0])
    assert "mk_fe_mul" not in tools.run([*command, LIBRARY / "backend/m4/field.S"], 60)
    assert "mk_fe_mul" in tools.run([*command, LIBRARY / "backend/m0/field.S"], 60)
