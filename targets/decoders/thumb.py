"""The Cortex-M's instructions. Capstone gives each as text, such as `adcs.w r0, r1, r2, lsl #3`."""

import re
from typing import NamedTuple

import capstone

SP, LR, PC = 13, 14, 15
NUMBERS = {
    **{f"r{n}": n for n in range(13)},
    **{f"s{n}": 16 + n for n in range(32)},  # the FPU's registers, which serve as storage
    "sb": 9,
    "sl": 10,
    "fp": 11,
    "ip": 12,
    "sp": SP,
    "lr": LR,
    "pc": PC,
}
CONDITIONS = ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"]
SHIFTS = ("lsl", "lsr", "asr", "ror", "rrx")
COMPARISONS = {"cmp": "sub", "cmn": "add", "tst": "and", "teq": "eor"}

# It never sees an IT, so it carries no state from one instruction to the next.
_CAPSTONE = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)


class Decoded(NamedTuple):
    size: int
    name: str  # "" for a form that has no meaning that we can rely on
    operands: list[str]  # registers, numbers, shifts, "]" and "!"
    text: str


def decode(code: bytes, address: int) -> Decoded | None:
    """The instruction that starts these bytes, as if it were outside any IT block.

    An IT has one operand: the block's state, which is its low byte.
    """
    if code[1:2] == b"\xbf" and code[0] & 15:
        return Decoded(2, "it", [str(code[0])], "it")
    for _, size, mnemonic, text in _CAPSTONE.disasm_lite(code, address, 1):
        operands = re.findall(r"[\w-]+|[\]!]", re.sub(r"\bd(\d+)", _as_singles, text))
        name = mnemonic.split(".")[0]
        if match := re.fullmatch(r"mrs (\w+), apsr|msr apsr_nzcvq, (\w+)", f"{name} {text}"):
            name, operands = f"{name} flags", [match[1] or match[2]]
        # These name their source twice, and are unpredictable if the two differ.
        is_torn = size == 4 and mnemonic.startswith(("clz", "rev")) and (code[0] ^ code[2]) & 15
        is_sound = all(map(_is_operand, operands)) and not is_torn
        return Decoded(size, name if is_sound else "", operands, f"{mnemonic} {text}")
    return None


def next_it_state(state: int) -> int:
    """The state for the following instruction. Its top four bits are that one's condition."""
    return state & 0xE0 | state << 1 & 0x1F if state & 7 else 0


def is_rotated_constant(operands: list[str]) -> bool:
    """A constant is encoded as one byte, either repeated or rotated. A rotation sets the carry."""
    if operands[-1] in NUMBERS or any(word in SHIFTS for word in operands):
        return False
    k = int(operands[-1], 0) % 2**32
    low, second = k & 0xFF, k & 0xFF00
    return k not in (low, low * 0x0001_0001, second * 0x0001_0001, low * 0x0101_0101)


def _is_operand(word: str) -> bool:
    return word in (*NUMBERS, *SHIFTS, "]", "!") or bool(re.fullmatch(r"-?(0x[\da-f]+|\d+)", word))


def _as_singles(double: re.Match[str]) -> str:
    n = 2 * int(double[1])
    return f"s{n}, s{n + 1}"
