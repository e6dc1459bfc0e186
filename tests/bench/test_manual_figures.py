"""The manual's and the README's tables of cycles, stack and flash are those of the present code."""

import pytest

from pymukummer.targets.toolchain.boards import CPUS
from tools.builds.simulated import COMPILERS
from tools.generate.benchmarks import BLOCK, BLOCKS, PAGES, built_with

from support import need

TEXT = "".join(page.read_text("utf-8") for page in PAGES)


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[] if n == "routines" else pytest.mark.slow) for n in BLOCKS]
)
def test_each_table_stands_once_and_is_current(name):
    need(*COMPILERS.values())
    if any(built_with(cpu) not in TEXT for cpu in CPUS):
        pytest.skip("the manual's figures are for another compiler")
    found = [text for block, text in BLOCK.findall(TEXT) if block == name]
    assert found == [BLOCKS[name]() + "\n"], "run make generate-benchmarks"
