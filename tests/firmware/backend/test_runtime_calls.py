"""The C hands no secret to the compiler's runtime, whose routines branch on their operands."""

import pytest
from elftools.elf.elffile import ELFFile

from pymukummer.targets import tools
from tools.builds.simulated import SECRETS, image, leaks
from tools.builds.user_builds import AVR, CLANG_M0, M0, package

from support import need

RV32I = "riscv64-unknown-elf-gcc -march=rv32ic -mabi=ilp32"
ESP8266 = "xtensa-lx106-elf-gcc"
# The program supplies the first. The others are a `switch` on a formula's step, which is public.
HARMLESS = {"mk_random", "__gnu_thumb1_case_uqi", "__tablejump2__"}
HARMLESS |= {"__bswapsi2"}  # AVR's is six XORs, with no branch.
# On an AVR with no multiplier, these two functions scale a public index into an array.
PUBLIC_CALLS = {(".text.read_verifier", "__mulhi3"), (".text.extract_and_expand", "__mulhi3")}
FAST = "-DMK_FAST -DMK_PORTABLE"


def undefined_symbols(folder, command, source):
    """The symbols that any section uses and none defines, apart from the public calls."""
    compiler, *flags = command.split()
    flags.append("-ffunction-sections")
    need(compiler)
    tools.run([compiler, *flags, "-ffreestanding", "-c", source, "-o", folder / "unit.o"], 120)
    with (folder / "unit.o").open("rb") as file:
        elf = ELFFile(file)
        symbols = list(elf.get_section_by_name(".symtab").iter_symbols())
        uses = {
            (elf.get_section(section["sh_info"]).name, symbol.name)
            for section in elf.iter_sections()
            if section["sh_type"] in ("SHT_REL", "SHT_RELA")
            for symbol in (symbols[entry["r_info_sym"]] for entry in section.iter_relocations())
            if symbol["st_shndx"] == "SHN_UNDEF" and symbol.name
        }
        return {name for _, name in uses - PUBLIC_CALLS}


@pytest.mark.parametrize(
    "command",
    [
        f"{RV32I} -Os",
        f"{ESP8266} -Os {FAST}",
        *(
            pytest.param(command, marks=pytest.mark.slow)
            for command in (
                f"{RV32I} -O0 -DMK_TINY",
                "riscv64-unknown-elf-gcc -march=rv32ec -mabi=ilp32e -O2",
                f"riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -Os {FAST}",
                f"{ESP8266} -O0",
                f"{M0} -Os {FAST}",
                f"{M0} -Os -DMK_TINY -DMK_PORTABLE",
                f"{CLANG_M0} -Oz {FAST}",
                f"{AVR} -Os {FAST}",
                "avr-gcc -mmcu=attiny1634 -Os",
            )
        ),
    ],
)
def test_no_arithmetic_is_left_to_the_runtime(tmp_path, command):
    source = package() / "src/mukummer.c"
    assert undefined_symbols(tmp_path, f"{command} -DMK_COUNTERMEASURES", source) <= HARMLESS


def test_a_plain_product_would_be_found(tmp_path):
    source = tmp_path / "product.c"
    source.write_text("long long f(long long a, int b) { return a * b; }")
    assert undefined_symbols(tmp_path, f"{RV32I} -Os", source) == {"__muldi3"}


@pytest.mark.slow
def test_rv32_with_no_multiplier_runs_one_trace():
    """The comb multiplies public indices, for which this CPU does call the runtime."""
    firmware = image("rv32", profile="fast", flags=["-march=rv32ic"])
    assert not leaks(firmware, ["sign"], SECRETS[-2:])
