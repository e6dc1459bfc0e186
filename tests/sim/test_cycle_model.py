"""A cycle model decodes opcodes. This charges the same run again from objdump's mnemonics."""

import re
import subprocess
from collections import Counter
from itertools import pairwise

import pytest

from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.toolchain.build import build

from support import need

CONDITIONAL = re.compile("b(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)")
REGISTER = r"\b(?:r\d+|sl|fp|ip|sp|lr)\b"


def m0_cycles(mnemonic, operands, jumped, before):
    if mnemonic in ("push", "pop", "ldmia", "stmia"):
        listed = operands.partition("{")[2].split(",")
        return (4 if "pc" in listed[-1] else 1) + len(listed)
    if mnemonic.startswith(("ldr", "str")):
        return 2
    if mnemonic == "bl":
        return 4
    if mnemonic in ("b", "bx", "blx") or operands.startswith("pc"):
        return 3
    return 3 if CONDITIONAL.fullmatch(mnemonic) and jumped else 1


def address_registers(mnemonic, operands):
    if mnemonic.startswith(("push", "pop")):
        return {"sp"}
    if mnemonic.startswith(("ldm", "stm")):
        return {re.match(r"\w+", operands)[0]}
    return set(re.findall(REGISTER, operands.partition("[")[2].partition("]")[0]))


def computed_registers(mnemonic, operands):
    if re.match("ld|st|push|pop|cm|tst|teq|tb|it|cb|b(?!ic|f)", mnemonic):
        return set()
    return set(operands.split(", ")[: 2 if re.match("[us]m(ull|lal|aal)", mnemonic) else 1])


def m4_cycles(mnemonic, operands, jumped, before):
    refill, address = 3 * jumped, address_registers(mnemonic, operands)
    wait = bool(address & computed_registers(*before))
    if mnemonic.startswith(("push", "pop", "ldm", "stm")):
        return 1 + len(operands.partition("{")[2].split(",")) + refill + wait
    if mnemonic.startswith(("ldrd", "strd")):
        return 3 + wait
    if mnemonic.startswith("str") and not re.search(rf"\[\w+, {REGISTER}", operands):
        return 1 + wait
    if mnemonic.startswith(("ldr", "str")):
        loaded = before[1].partition(",")[0] if re.match("ldr(?!d)", before[0]) else "pc"
        overlaps = not jumped and loaded not in {"pc", *address}
        return 2 + ("[pc" in operands) + refill + wait - overlaps
    if mnemonic in ("b", "bl", "bx", "blx"):
        return 4
    return {"mla": 2, "mls": 2, "tbb": 5, "tbh": 5}.get(mnemonic, 1 + refill) + wait


# The first six are the examples of section 3.3.2 of the Cortex-M4's technical reference manual.
# r1 points at a word that holds its own address, r3 is a copy of r1, and r2 is zero.
@pytest.mark.parametrize(
    ("code", "cycles"),
    [
        ("str r0, [r1, #4]", 1),
        ("ldr r0, [r1]; ldr r1, [r3]", 3),
        ("ldr r0, [r1, r2]; str r0, [r3, #20]", 3),
        ("ldr r0, [r1, r2]; str r1, [r3, r2]", 3),
        ("ldr r0, [r1, r2]; ldr r1, [r3]; ldr r2, [r3, #4]", 4),
        ("ldr r0, [r1]; ldrd r2, r3, [r1]; ldr r0, [r1]", 7),
        ("ldr r0, [r1]; ldr r0, [r0]", 4),
        ("ldr.w r12, [r1]; ldrb.w r0, [r3, r2]; ldr.w r0, [r12, #4]; ldr.w r0, [r3, #-4]", 5),
        ("ldr.w r12, [r1]; ldr.w r0, [r2, r12]", 4),
        ("str r0, [r1, r2]; ldr r0, [r1]", 4),
        ("str.w r0, [r1], #4; strb.w r0, [r1, #-1]", 2),
        ("adds r1, #4; ldr r0, [r1]", 4),
        ("adds r3, #4; ldr r0, [r1]", 3),
        ("cmp r1, #4; ldr r0, [r1]", 3),
        ("add.w r12, r1, #4; stm r12, {r0, r2}", 5),
    ],
)
def test_the_m4_overlaps_loads_and_stores_as_its_manual_says(tmp_path, code, cycles):
    need("arm-none-eabi-gcc")
    source, elf = tmp_path / "f.s", tmp_path / "f.elf"
    source.write_text(f".syntax unified; .thumb; .global f; .thumb_func; f: {code}; bx lr\n")
    command = ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-nostdlib", "-Wl,-e,f", source, "-o", elf]
    subprocess.run(command, check=True)
    machine = Machine(elf)
    word = machine.allocate(64) + 8
    machine.write(word, word.to_bytes(4, "little"))
    assert machine.call("f", 0, word, 0, word).check().cycles == cycles + 4


@pytest.mark.parametrize(("cpu", "cycles"), [("m0", m0_cycles), ("m4", m4_cycles)])
def test_a_whole_keygen_costs_what_its_disassembly_says(cpu, cycles):
    need("arm-none-eabi-objdump")
    library = build(cpu, profile="fast").library
    command = ["arm-none-eabi-objdump", "-d", "--no-show-raw-insn", library]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    lines = re.findall(r"^ *([0-9a-f]+):\t([a-z0-9]+)\S*\t?([^\t\n]*)", listing, re.M)
    code = {int(address, 16): instruction for address, *instruction in lines}
    after = dict(pairwise([*code, 0]))

    machine = Machine(library)
    call = machine.call(
        "mk_keygen", machine.allocate(256), machine.allocate(32), trace=True
    ).check()
    code[None] = "it", ""  # stands before the first instruction, and computes nothing
    steps = Counter(zip([None, *call.trace], call.trace, [*call.trace[1:], None], strict=False))
    assert call.cycles == sum(
        count * cycles(*code[address], following != after[address], code[before])
        for (before, address, following), count in steps.items()
    )
