"""The ATmega's instructions, as Microchip's AVR Instruction Set Manual encodes them."""

from functools import lru_cache
from operator import and_, or_
from typing import Any, NamedTuple

X, Y, Z = 26, 28, 30

# Each row has the bits of an instruction, its name, and any fields that those bits do not give.
# Each letter's bits become the field of that name.
_TABLE: tuple[tuple[str, str, dict[str, Any]], ...] = (
    ("000c 11rd dddd rrrr", "add_adc", {}),
    ("000n 10rd dddd rrrr", "sbc_sub", {}),
    ("000n 01rd dddd rrrr", "cpc_cp", {}),
    ("010n kkkk dddd kkkk", "sbci_subi", {}),
    ("0011 kkkk dddd kkkk", "cpi", {}),
    ("1001 010d dddd 0001", "neg", {}),
    ("1001 010d dddd 0011", "inc_dec", {"sign": 1}),
    ("1001 010d dddd 1010", "inc_dec", {"sign": -1}),
    ("1001 0110 kkdd kkkk", "adiw_sbiw", {"sign": 1}),
    ("1001 0111 kkdd kkkk", "adiw_sbiw", {"sign": -1}),
    ("1001 11rd dddd rrrr", "mul", {}),
    ("0000 0010 dddd rrrr", "muls", {}),
    ("0000 0011 0ddd 0rrr", "mulsu", {}),
    ("0010 00rd dddd rrrr", "and_or", {"operator": and_}),
    ("0010 10rd dddd rrrr", "and_or", {"operator": or_}),
    ("0010 01rd dddd rrrr", "eor", {}),
    ("0111 kkkk dddd kkkk", "andi_ori", {"operator": and_}),
    ("0110 kkkk dddd kkkk", "andi_ori", {"operator": or_}),
    ("1001 010d dddd 0000", "com", {}),
    ("1001 010d dddd 0101", "asr_lsr_ror", {"fill": "sign"}),
    ("1001 010d dddd 0110", "asr_lsr_ror", {"fill": "zero"}),
    ("1001 010d dddd 0111", "asr_lsr_ror", {"fill": "carry"}),
    ("1001 010d dddd 0010", "swap", {}),
    ("1111 101d dddd 0bbb", "bst", {}),
    ("1111 100d dddd 0bbb", "bld", {}),
    ("1001 0100 nsss 1000", "bset_bclr", {}),
    ("0000 0000 0000 0000", "nop", {}),
    ("0010 11rd dddd rrrr", "mov", {}),
    ("0000 0001 dddd rrrr", "movw", {}),
    ("1110 kkkk dddd kkkk", "ldi", {}),
    ("1001 00sd dddd 0000 aaaa aaaa aaaa aaaa", "lds_sts", {}),
    ("10q0 qqsd dddd 1qqq", "ldd_std", {"pointer": Y}),
    ("10q0 qqsd dddd 0qqq", "ldd_std", {"pointer": Z}),
    ("1001 00sd dddd 1100", "ldd_std", {"pointer": X, "q": 0}),
    ("1001 00sd dddd 1101", "ld_st", {"pointer": X, "by": 1}),
    ("1001 00sd dddd 1001", "ld_st", {"pointer": Y, "by": 1}),
    ("1001 00sd dddd 0001", "ld_st", {"pointer": Z, "by": 1}),
    ("1001 00sd dddd 1110", "ld_st", {"pointer": X, "by": -1}),
    ("1001 00sd dddd 1010", "ld_st", {"pointer": Y, "by": -1}),
    ("1001 00sd dddd 0010", "ld_st", {"pointer": Z, "by": -1}),
    ("1001 000d dddd 01ei", "lpm_elpm", {}),
    ("1001 0101 110e 1000", "lpm_elpm", {"d": 0, "i": 0}),
    ("1001 00sd dddd 1111", "pop_push", {}),
    ("1011 s11d dddd 1011", "in_out_rampz", {}),
    ("1011 s11d dddd 1101", "in_out_sp", {"byte": 0}),
    ("1011 s11d dddd 1110", "in_out_sp", {"byte": 1}),
    ("1011 s11d dddd 1111", "in_out_sreg", {}),
    ("1111 0nkk kkkk ksss", "brbs_brbc", {}),
    ("1111 11nr rrrr 0bbb", "sbrc_sbrs", {}),
    ("0001 00rd dddd rrrr", "cpse", {}),
    ("1001 010k kkkk 11ck kkkk kkkk kkkk kkkk", "jmp_call", {}),
    ("110c kkkk kkkk kkkk", "rjmp_rcall", {}),
    ("1001 010c 0000 1001", "ijmp_icall", {}),
    ("1001 010c 0001 1001", "ijmp_icall", {}),  # EIND extends these two, and C keeps it at zero
    ("1001 0101 0000 1000", "ret", {}),
)
OPCODES = [(pattern.replace(" ", ""), name, fixed) for pattern, name, fixed in _TABLE]


class Decoded(NamedTuple):
    size: int
    name: str
    fields: dict[str, Any]


@lru_cache(maxsize=2**16)  # Each claim on a program decodes much the same instructions.
def decode(code: bytes) -> Decoded | None:
    """The instruction that starts these four bytes."""
    digits = "".join(f"{code[i]:08b}" for i in (1, 0, 3, 2))
    for pattern, name, fixed in OPCODES:
        if all(p == digit for p, digit in zip(pattern, digits, strict=False) if p in "01"):
            fields = {
                letter: int("".join(digits[i] for i, p in enumerate(pattern) if p == letter), 2)
                for letter in set(pattern) - set("01")
            }
            return Decoded(len(pattern) // 8, name, fields | fixed)
    return None
