"""The extension's machine code on emulators of CPUs that we lack. Run this folder with Python.

On Debian it needs bochs, bochs-term, bochsbios, vgabios and qemu-user.
"""

import os
import sys
import tempfile
from pathlib import Path

from pymukummer import dh, sig
from pymukummer.targets import tools

LINKS = 300
SCALAR, AVX2, IFMA = range(3)
HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[3]
PROGRAM = [
    *("-O3", "-fPIC", "-fvisibility=hidden", f"-DLINKS={LINKS}", f"-I{ROOT}/extension"),
    *(f"-I{ROOT}/targets/firmware/library", ROOT / "extension/engine.c", HERE / "chain.c"),
]
LAYOUT = """SECTIONS {
    .boot 0x7c00 : { *(.boot) }
    .program 0x100000 : {
        *(.text* .rodata* .data* .got* .bss* COMMON)
        . = ALIGN(8); constructors = .; KEEP(*(.init_array*)) constructors_end = .;
    }
}"""
MACHINE = """floppya: 1_44=boot, status=inserted
boot: floppy
optramimage1: file=program, address=0x100000
cpu: model={model}, reset_on_triple_fault=0
port_e9_hack: enabled=1
display_library: term
sound: driver=dummy
log: log
"""


def end_of_chain():
    secret = bytes(32)
    for _ in range(LINKS):
        key = sig.keygen(secret)
        point = dh.dh_exchange(key[:32], dh.BASE_POINT)
        shared, raw = dh.dh_exchange(key[32:64], point), dh.scalarmult(secret, point)
        secret = sig.H(sig.sign(key, secret), point, shared, raw)[:32]
    return secret.hex()


def on_bochs(work, compiler, model):
    (work / "layout").write_text(LAYOUT)
    (work / "machine").write_text(MACHINE.format(model=model))
    (work / "debugger").write_text("continue\n")
    bare = "-nostdlib", "-static", "-T", "layout", HERE / "bare.S", "-lgcc"
    tools.run([compiler, *PROGRAM, *bare, "-o", "elf"], 300, cwd=work)
    for part in ("boot", "program"):
        tools.run(["objcopy", "-O", "binary", "-j", f".{part}", "elf", part], 60, cwd=work)
    os.truncate(work / "boot", 1440 * 1024)
    tools.find("bochs", "bochs bochs-term bochsbios vgabios")
    # Bochs gives status 1 for a shutdown too.
    return tools.run(["sh", "-c", "TERM=xterm bochs -q -f machine -rc debugger; :"], 600, cwd=work)


def on_arm(work):
    zig = sys.executable, "-m", "ziglang", "cc", "-target", "aarch64-linux-musl"
    tools.run([*zig, *PROGRAM, "-o", work / "elf"], 600)
    return tools.run([tools.find("qemu-aarch64", "qemu-user"), work / "elf"], 600)


expected = end_of_chain()
for title, path, run, *options in [
    ("Ice Lake on Bochs, GCC, ifma", IFMA, on_bochs, "gcc", "corei7_icelake_u"),
    ("Ice Lake on Bochs, Clang, ifma", IFMA, on_bochs, "clang", "corei7_icelake_u"),
    ("Skylake-X on Bochs, GCC, avx2", AVX2, on_bochs, "gcc", "corei7_skylake_x"),
    ("Sandy Bridge on Bochs, GCC, scalar", SCALAR, on_bochs, "gcc", "corei7_sandy_bridge_2600k"),
    ("64-bit ARM on QEMU, Clang, scalar", SCALAR, on_arm),
]:
    with tempfile.TemporaryDirectory() as folder:
        printed = run(Path(folder), *options)
    if f"{path}:{expected}" not in printed:
        sys.exit(f"{title}: expected {path}:{expected}, but it printed {printed[-1000:]!r}")
    print(f"{title}: agrees with the model")
