"""The instructions of RV32IMC. Capstone gives each as text, and short forms are made long."""

import re
from typing import NamedTuple

import capstone

from ..cpus.riscv import RV32

NUMBERS = {name: n for n, name in enumerate(RV32.convention.registers)}

# Short forms, by their name and number of operands. An address offset(base) counts as two.
_LONG_FORMS = {
    ("nop", 0): "add zero zero 0",
    ("li", 2): "add {0} zero {1}",
    ("mv", 2): "add {0} {1} 0",
    ("not", 2): "xor {0} {1} -1",
    ("neg", 2): "sub {0} zero {1}",
    ("seqz", 2): "sltu {0} {1} 1",
    ("snez", 2): "sltu {0} zero {1}",
    ("sltz", 2): "slt {0} {1} zero",
    ("sgtz", 2): "slt {0} zero {1}",
    ("sltiu", 3): "sltu {0} {1} {2}",
    ("addi16sp", 2): "add {0} {0} {1}",
    ("addi4spn", 3): "add {0} {1} {2}",
    ("lwsp", 3): "lw {0} {1} {2}",
    ("swsp", 3): "sw {0} {1} {2}",
    ("beqz", 2): "beq {0} zero {1}",
    ("bnez", 2): "bne {0} zero {1}",
    ("bltz", 2): "blt {0} zero {1}",
    ("bgez", 2): "bge {0} zero {1}",
    ("bgtz", 2): "blt zero {0} {1}",
    ("blez", 2): "bge zero {0} {1}",
    ("j", 1): "jal zero {0}",
    ("jal", 1): "jal ra {0}",
    ("jr", 1): "jalr zero {0} 0",
    ("jalr", 1): "jalr ra {0} 0",
    ("ret", 0): "jalr zero ra 0",
}


class Decoded(NamedTuple):
    size: int
    name: str  # "" for an instruction that only RV64 has
    operands: list[str]
    text: str


def decode(code: bytes, address: int) -> Decoded | None:
    """The instruction that starts these bytes."""
    decoder = capstone.Cs(
        capstone.CS_ARCH_RISCV, capstone.CS_MODE_RISCV32 | capstone.CS_MODE_RISCVC
    )
    for _, size, mnemonic, text in decoder.disasm_lite(code, address, 1):
        name, operands = mnemonic.removeprefix("c."), re.findall(r"[\w-]+", text)
        if form := _LONG_FORMS.get((name, len(operands))):
            name, *operands = form.format(*operands).split()
        is_for_rv64 = name in ("slli", "srli", "srai") and int(operands[-1], 0) > 31
        return Decoded(size, "" if is_for_rv64 else name, operands, f"{mnemonic} {text}")
    return None
