"""32-bit RISC-V, with multiplication and compressed instructions."""

import re
from collections.abc import Sequence

from .record import Attributes, Convention, Cpu, ElfRules, Emulator, Toolchain

_SELECT = "-march=rv32imc", "-mabi=ilp32"
_A0, _ARGUMENT_BYTES = 10, 8 * 4
_EXTENSIONS = {"i", "m", "a", "c", "zicsr", "zifencei", "zmmul", "zaamo", "zalrsc", "zca"}
_OTHER_CONVENTIONS = 0b1110  # in the header's flags: floats in registers, or only 16 registers


def _pass_arguments(arguments: Sequence[bytes]) -> tuple[dict[int, int], bytes]:
    """The first eight words go in a0 to a7. Only on the stack is a 64-bit argument aligned."""
    words = b""
    for argument in arguments:
        if len(words) >= _ARGUMENT_BYTES:
            words += bytes(-len(words) % len(argument))
        words += argument
    in_registers = memoryview(words[:_ARGUMENT_BYTES]).cast("I")
    return dict(enumerate(in_registers, _A0)), words[_ARGUMENT_BYTES:]


def _is_rv32imac(tags: Attributes) -> bool:
    """Or a subset of it. The attribute reads like rv32i2p1_m2p0_c2p0."""
    listed = str(tags.get("TAG_ARCH", "i")).removeprefix("rv32").split("_")
    extensions = {re.sub(r"\d+p\d+$", "", name) for name in listed}
    return extensions <= _EXTENSIONS and not tags["flags"] & _OTHER_CONVENTIONS


RV32 = Cpu(
    "rv32",
    "RV32IMC",
    Toolchain(
        gcc=("riscv64-unknown-elf-gcc", "gcc-riscv64-unknown-elf"),
        select=_SELECT,
        flags=("-Os", "-ffreestanding", "-msmall-data-limit=0"),
        backends=("portable",),
        clang="riscv32-none-elf",
        zig=("-target", "riscv32-freestanding-none", "-mcpu=generic_rv32+m+c"),
        runtime="boards/m0",
    ),
    ElfRules("EM_RISCV", lambda _: _SELECT, _is_rv32imac),
    Convention(
        word=4,
        narrowest_argument=4,
        stack_alignment=16,
        registers=(
            *("zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1"),
            *(f"a{n}" for n in range(8)),
            *(f"s{n}" for n in range(2, 12)),
            *(f"t{n}" for n in range(3, 7)),
        ),
        saved=(3, 4, 8, 9, *range(18, 28)),
        pass_arguments=_pass_arguments,
        result=lambda r, size: (r[_A0 + 1] << 32 | r[_A0]) % 256**size,
        function_pointer=lambda address: address,
        preset=((3, "__global_pointer$"),),
    ),
    Emulator("Unicorn", "rv32", cycles=None),
)
