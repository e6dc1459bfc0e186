"""What each Cortex-M routine costs, and that neither secrets nor interrupts can disturb it."""

import random

import pytest
import unicorn
from unicorn import arm_const

from pymukummer.targets import tools
from pymukummer.targets.toolchain.build import build
from pymukummer.targets.toolchain.executable import read_executable

from support import need

FLASH_SIZE, RAM, RAM_SIZE, BUFFER = 1 << 18, 0x2000_0000, 4096, 256

# R, A and B stand for buffers of secrets, and "index" for a secret below 32. Any part of the
# flash will do as a table.
ARGUMENTS = {
    "mk_fe_mul": ("R", "A", "B"),
    "mk_fe_sqr": ("R", "A"),
    "mk_fe_add": ("R", "A", "B"),
    "mk_fe_sub": ("R", "A", "B"),
    "mk_fe_neg": ("R", "A"),
    "mk_fe_mul_small": ("R", "A", 2499),
    "mk_fe_freeze": ("R", "A"),
    "mk_hadamard": ("R", "A"),
    "mk_fe_sqr_times": ("R", "A", 40),
    "mk_comb_add": ("R",),
    "mk_ladder_steps": ("R", "A", "B", 3),
    "mk_keccak_permute": ("R", 0, 24),
    "mk_lookup": ("R", "table", 32, "index"),
}


@pytest.fixture(scope="module", params=["m0", "m4"])
def cpu(request):
    need("arm-none-eabi-gcc")
    return request.param


def flash_start(executable):
    return executable.functions[0].address & -FLASH_SIZE


def resolved(executable, arguments, buffers, index):
    names = {"R": buffers, "A": buffers + BUFFER, "B": buffers + 2 * BUFFER, "index": index}
    names["table"] = flash_start(executable) + 256
    return [names.get(argument, argument) for argument in arguments]


def watch(executable, routine, arguments, secrets):
    """The accesses to memory, and whether an interrupt at any moment would have been harmless."""
    core = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
    flash = flash_start(executable)
    caller = flash + FLASH_SIZE - 4
    core.mem_map(flash, FLASH_SIZE)
    core.mem_map(RAM, RAM_SIZE)
    core.mem_write(flash, executable.flash_image(flash))
    core.mem_write(RAM, secrets)
    for n, value in enumerate(resolved(executable, arguments, RAM, secrets[0] % 32)):
        core.reg_write(arm_const.UC_ARM_REG_R0 + n, value)
    core.reg_write(arm_const.UC_ARM_REG_SP, RAM + RAM_SIZE)
    core.reg_write(arm_const.UC_ARM_REG_LR, caller | 1)

    stack = range(RAM + len(secrets), RAM + RAM_SIZE + 1)
    accesses, pending, harmless = [], [], True

    def on_access(core, kind, address, size, value, _):
        accesses.append((kind, address, size))
        pending.append(address)

    def on_instruction(core, address, size, _):
        """An interrupt stacks its frame below sp. Only PUSH may write there, as it lowers sp."""
        nonlocal harmless, last_sp
        sp = core.reg_read(arm_const.UC_ARM_REG_SP)
        harmless &= sp in stack and not any(stack.start <= a < min(sp, last_sp) for a in pending)
        pending.clear()
        last_sp = sp

    last_sp = RAM + RAM_SIZE
    core.hook_add(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, on_access)
    core.hook_add(unicorn.UC_HOOK_CODE, on_instruction)
    core.emu_start(executable.symbols[routine].address | 1, caller, count=100_000)
    assert core.reg_read(arm_const.UC_ARM_REG_PC) == caller
    return tuple(accesses), harmless


def faults(elf, routine, arguments):
    executable, rng, size = read_executable(elf), random.Random(routine), 3 * BUFFER
    all_secrets = bytes(size), b"\xff" * size, rng.randbytes(size), rng.randbytes(size)
    accesses, harmless = zip(
        *(watch(executable, routine, arguments, secrets) for secrets in all_secrets), strict=True
    )
    found = {"addresses": len(set(accesses)) > 1, "interrupts": not all(harmless)}
    return {fault for fault, seen in found.items() if seen}


@pytest.mark.parametrize("routine", ARGUMENTS)
def test_addresses_are_public_and_interrupts_harmless(cpu, routine):
    assert not faults(build(cpu, profile="fast").elf, routine, ARGUMENTS[routine])


def test_the_same_in_the_small_profiles_ladder(cpu):
    assert not faults(build(cpu).elf, "mk_ladder_steps", ARGUMENTS["mk_ladder_steps"])


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("addresses", "ldrb r1, [r0]; ldrb r1, [r0, r1]"),
        ("interrupts", "mov r1, sp; subs r1, #4; str r0, [r1]"),
        ("interrupts", "mov r1, sp; mov sp, r0; mov sp, r1"),
    ],
)
def test_planted_faults_are_found(tmp_path, fault, code):
    need("arm-none-eabi-gcc")
    source, elf = tmp_path / "planted.S", tmp_path / "planted.elf"
    source.write_text(f".syntax unified; .thumb; .global planted; planted: {code}; bx lr\n")
    options = ["-mcpu=cortex-m0", "-nostdlib", "-Wl,-e,planted"]
    tools.run(["arm-none-eabi-gcc", *options, source, "-o", elf], 60)
    assert faults(elf, "planted", ["R"]) == {fault}
