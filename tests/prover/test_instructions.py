"""The prover's meaning of each instruction, against simavr's and Unicorn's, on random operands.

The instructions are random bits, so they include forms that we never thought of. The prover may
refuse one, but if it gives an answer, every register, flag and byte of memory must be right.
"""

import random
import re
from collections import Counter

import capstone
import pytest
from prover.programs import Numbers, link

from pymukummer.targets.decoders.avr import OPCODES
from pymukummer.targets.decoders.thumb import COMPARISONS, CONDITIONS
from pymukummer.targets.prover.isa import core_for, riscv, thumb
from pymukummer.targets.prover.verdicts import UndecidedError
from pymukummer.targets.sim.machine import PAINT, Machine

BUFFER = 512
TRIALS = 8


def of_each_form(draw, decoder, encodings, skipped):
    """For each mnemonic, up to a dozen instructions whose operands differ in shape."""
    seen = Counter()
    for code in encodings:
        for _, size, mnemonic, text in decoder.disasm_lite(code, 0x4000, 1):
            shape = re.sub(
                r"\{.*\}", "{}", re.sub(r"(0x\w+|\d+)|\b([rsdat]\d+|sb|sl|fp|ip|[gt]p)", r"_", text)
            )
            if (
                not re.search(skipped, f"{mnemonic} {text}")
                and not seen[mnemonic, size, shape]
                and seen[mnemonic] < 12
            ):
                seen.update([mnemonic, (mnemonic, size, shape)])
                yield mnemonic, ".byte " + ",".join(map(str, code[:size]))


def nibbles(draw, count):
    return sum(
        draw.choice([0, 15, draw.randrange(16), draw.randrange(16)]) << 4 * n for n in range(count)
    )


def thumb_functions(draw):
    decoder = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
    firsts = [range(0xE800), range(0xE800, 0xFC00), range(0xFA00, 0xFC00), range(0xEC00, 0xEF00)]
    encodings = (
        draw.choice(draw.choice(firsts)).to_bytes(2, "little")
        + nibbles(draw, 4).to_bytes(2, "little")
        for _ in range(100_000)
    )
    # The two differ in where they return to. The manual leaves most other uses of pc unpredictable.
    skipped = r"\blr\b|^it|^mrs|"
    skipped += r"^(?!adr|ldr\w*(\.w)? \w+, \[pc, #[^!]*$|add \w+, pc$|mov \w+, pc$).*\bpc\b"
    flags_to_r12 = "; ".join(
        f"it {c}; eor{c} r12, #{1 << n}" for n, c in enumerate(["mi", "eq", "cs", "vs"])
    )
    for mnemonic, line in of_each_form(draw, decoder, encodings, skipped):
        yield mnemonic, f"cmn r10, r11; {line}; nop; {flags_to_r12}; bx lr"
        if draw.random() < 0.3 and not re.match(r"b|cb", mnemonic):
            first = 0xBF08 | draw.randrange(14) << 4
            yield "it", f"cmp r10, r11; .short {first}; {line}; {flags_to_r12}; bx lr"
    for line in (  # random bits seldom give these
        "rrxs r0, r1",
        "ubfx r0, r1, #3, #17",
        "bfc r0, #5, #9",
        "clz r0, r1",
        "and r0, #1; tbb [pc, r0]; .byte 1, 2; adds r1, #1",
        "and r0, #1; tbh [pc, r0, lsl #1]; .short 2, 3; adds r1, #1",
        "rev r8, r1",
        "mrs r0, apsr; lsr r0, #28",
        "msr apsr_nzcvq, r1",
        "push {r2, r3}; pop {r0, r1}",
        "vpush {s2, s3}; vpop {d4}",
    ):
        yield line.split()[0], f"cmn r10, r11; {line}; {flags_to_r12}; bx lr"
    four_adds = "0x3001, 0x3101, 0x3201, 0x3301"
    for number, condition in enumerate(CONDITIONS):
        block = 0xBF00 | number << 4 | draw.randrange(1, 16)
        yield "it", f"cmp r10, r11; .short {block}, {four_adds}; bx lr"
        yield f"b{condition}", f"cmp r10, r11; b{condition} 1f; adds r0, #1; 1: bx lr"
    for branch in ("cbz r0,", "cbnz r0,", "b"):
        yield branch.split()[0], f"{branch} 1f; adds r1, #1; nop; 1: bx lr"


def riscv_functions(draw):
    decoder = capstone.Cs(
        capstone.CS_ARCH_RISCV, capstone.CS_MODE_RISCV32 | capstone.CS_MODE_RISCVC
    )
    opcodes = [0x03, 0x13, 0x17, 0x23, 0x33, 0x33, 0x37, 0x63]

    def encoding():
        top = draw.choice([0, 1, 32, 127, draw.getrandbits(7)])
        wide = top << 25 | nibbles(draw, 5) % 2**18 << 7 | draw.choice(opcodes)
        return draw.choice([draw.getrandbits(16), wide]).to_bytes(4, "little")

    encodings = (encoding() for _ in range(20_000))
    for mnemonic, line in of_each_form(draw, decoder, encodings, r"\bra\b|jal"):
        yield mnemonic, f"{line}; nop; ret"
    for branch in riscv._BRANCHES:
        yield branch, f"{branch} a0, a1, 1f; addi a2, a2, 1; 1: ret"
    for branch in ("beqz", "bnez", "bltz", "bgez", "bgtz", "blez"):
        yield branch, f"{branch} a0, 1f; addi a2, a2, 1; 1: ret"


def avr_functions(draw):
    patterns = [pattern for pattern, *_ in OPCODES]
    yield "100100sddddd1111", "push r4\npush r5\npop r4\npop r6\nret"
    for pattern in patterns * 8 + ["x" * 16] * 300:
        digits = "".join(p if p in "01" else draw.choice("01") for p in pattern)
        words = [int(digits[:16], 2)]
        if len(digits) > 16:
            words = [
                words[0] & ~0x1F1 if "k" in pattern else words[0],
                0x280 + 2 * draw.randrange(60),
            ]
        elif "kkkkkkk" in pattern:  # a jump: over one instruction
            words = [words[0] & 0xF000 | 1 if "s" not in pattern else words[0] & 0xFC07 | 8]
        yield pattern, f"out 0x3f, r0\n.word {str(words)[1:-1]}\nswap r3\nin r2, 0x3f\nret"


INDIRECT_JUMPS = ("1001010c00001001", "1001010c00011001")  # the firmware's proofs run these
# The functions, what the assembler must know first, and the instructions that must be compared.
FAMILIES = {
    "avr": (avr_functions, "", {pattern for pattern, *_ in OPCODES} - {*INDIRECT_JUMPS}),
    "m4": (
        thumb_functions,
        ".syntax unified; .thumb; .fpu fpv4-sp-d16",
        {*thumb._DATA, *thumb._PLAIN, *thumb._LONG, *COMPARISONS}
        | {"it", "ldrd", "strd", "ldrsb", "ldmdb", "push", "vmov", "vldr", "vpush", "adr", "cbz"},
    ),
    "rv32": (
        riscv_functions,
        "",
        {*riscv._ARITHMETIC, *riscv._BRANCHES}
        | {"lb", "lhu", "sh", "lui", "auipc", "c.lui", "c.addi4spn", "sltiu"},
    ),
}


def operands(draw, machine, buffer):
    """Registers by number: edge values, small numbers, and addresses in the buffer."""
    width, names = 8 * machine.cpu.convention.register_bytes, machine.cpu.convention.registers
    ones, share = 2**width - 1, draw.choice([0, 0, 0.6])

    def value():
        if draw.random() < share and width > 8:
            return buffer + BUFFER // 2 + 4 * draw.randrange(16)
        edges = [0, 1, ones, ones // 2, ones // 2 + 1, 31, 32, 33, 4 * draw.randrange(8)]
        return draw.choice(edges) if draw.random() < 0.5 else draw.getrandbits(width)

    registers = {n: value() for n, name in enumerate(names) if name not in ("zero", "ra", "sp")}
    # The emulator keeps to the convention for these, whatever it is given.
    convention, symbols = machine.cpu.convention, machine.executable.symbols
    registers |= convention.pass_arguments([])[0]
    registers |= {n: symbols[name].address for n, name in convention.preset if name in symbols}
    if width == 8 and draw.random() < 0.6:
        for pointer in (26, 28, 30):
            registers[pointer + 1], registers[pointer] = divmod(
                buffer + 245 + draw.randrange(20), 256
            )
    return registers


def disagreements(cpu, folder, draw):
    functions, preamble, _ = FAMILIES[cpu]
    cases = list(functions(draw))
    bodies = (
        f".balign 4\n.global f{n}\n.type f{n}, %function\nf{n}: {body}"
        for n, (_, body) in enumerate(cases)
    )
    (folder / "random.s").write_text("\n".join([preamble, *bodies, ""]))
    machine = Machine(link(folder / "random.elf", cpu, folder / "random.s"))
    wrong, compared, core = [], set(), core_for(machine, Numbers())
    machine.write(machine.scratch.start - machine.spare, bytes([PAINT]) * machine.spare)
    buffer, paint = machine.allocate(BUFFER), bytes([PAINT]) * machine.scratch.size
    for n, (name, body) in enumerate(cases):
        for _ in range(TRIALS):
            machine.write(machine.scratch.start, paint)  # over what earlier instructions stored
            machine.write(buffer, content := draw.randbytes(BUFFER))
            registers = operands(draw, machine, buffer)
            places = {
                n: n + 3 if cpu == "m4" and n > 12 else n for n in registers
            }  # past sp, lr, pc
            core.memory = dict(enumerate(content, buffer))
            core.call(machine.symbol(f"f{n}").address, [])
            core.flags = dict.fromkeys(core.FLAGS, 0)
            for number, x in registers.items():
                core.r[places[number]] = x
            if cpu == "avr":
                core.r[33] = 0  # RAMPZ
            try:
                core.run(40)
            except UndecidedError:
                continue
            call = machine.call(f"f{n}", registers=registers, limit=200)
            if not call.crash:
                ours = (
                    [core.r[places[n]] for n in registers],
                    bytes(map(core.cell, range(buffer, buffer + BUFFER))),
                )
                theirs = [call.registers[n] for n in registers], machine.read(buffer, BUFFER)
                compared.add(name.removesuffix(".w"))
                if ours != theirs:
                    wrong.append((name, body))
    return sorted(set(wrong)), compared


@pytest.mark.parametrize("cpu", FAMILIES)
def test_random_instructions_agree_with_the_emulator(cpu, tmp_path):
    wrong, compared = disagreements(cpu, tmp_path, random.Random(0))
    assert wrong == []
    assert {name for name in FAMILIES[cpu][2] if not {name, f"{name}s"} & compared} == set()


def test_a_wrong_meaning_would_show(tmp_path, monkeypatch):
    monkeypatch.setitem(riscv._ARITHMETIC, "mulhsu", riscv._ARITHMETIC["mulhu"])
    assert {name for name, _ in disagreements("rv32", tmp_path, random.Random(0))[0]} == {"mulhsu"}
