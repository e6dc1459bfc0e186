"""The stack that the portable C takes and leaves, on 32-bit CPUs that have no simulator of ours."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from pymukummer.targets import tools
from tools.builds.host_library import FIRMWARE
from tools.builds.user_builds import package
from tools.checkout import need

# The compiler and the emulator for each. The ESP8266's own core has no system call.
CPUS = {
    "ESP8266": ("xtensa-lx106-elf-gcc -mlongcalls", "qemu-xtensa -xtensa-abi-call0"),
    "Cortex-A7": ("arm-none-eabi-gcc -mcpu=cortex-a7", "qemu-arm"),
}
FUNCTIONS = "keygen", "sign", "qdsa_keygen", "qdsa_sign", "dh_exchange"
SECRETS = [bytes((i * 77 * turn + turn) % 256 for i in range(32)) for turn in (1, 2)]
_OUTPUT_SIZE, _PAINT = 64, b"\xa5"


class Residue(NamedTuple):
    stack: int  # the bytes that the call used
    secret_bytes: int  # how many of them depend on the secret afterwards
    outputs: tuple[bytes, ...]  # for each secret


def residues(cpu, flags, folder):
    compiler, emulator = (words.split() for words in CPUS[cpu])
    need(compiler[0], emulator[0])
    sources = [*(package() / "src").glob("*.[cS]"), Path(__file__).with_suffix(".c")]
    options = "-Wall -Wextra -Werror -ffreestanding -ffunction-sections -nostdlib -Wl,--gc-sections"
    command = [*compiler, *flags.split(), *options.split(), f"-I{package() / 'src'}", *sources]
    tools.run([*command, FIRMWARE / "boards/m0/runtime.c", "-lgcc", "-o", folder / "a"], 300)
    written = subprocess.run([*emulator, folder / "a"], capture_output=True, check=True, timeout=60)
    size = len(written.stdout) // len(FUNCTIONS) // len(SECRETS)
    reports = [written.stdout[start:][:size] for start in range(0, len(written.stdout), size)]
    found = {}
    for index, name in enumerate(FUNCTIONS):
        pair = reports[index :: len(FUNCTIONS)]
        first, second = (report[_OUTPUT_SIZE:] for report in pair)
        differing = sum(a != b for a, b in zip(first, second, strict=True))
        outputs = tuple(report[:_OUTPUT_SIZE] for report in pair)
        found[name] = Residue(len(first.lstrip(_PAINT)), differing, outputs)
    return found
