"""The library as other people build it: the files that `library` writes, under their own flags."""

import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from pymukummer.targets import tools
from pymukummer.targets.toolchain.package import write_library
from tools import checkout
from tools.builds.host_library import FIRMWARE, LIBRARY

AVR = "avr-gcc -mmcu=atmega2560"
M0, M4 = (f"arm-none-eabi-gcc -mthumb -mcpu=cortex-{core}" for core in ("m0", "m4"))
RV32 = "riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -ffreestanding"
CLANG_M0, CLANG_M4 = (f"clang --target=thumb-none-eabi -mcpu=cortex-{c}" for c in ("m0", "m4"))

_STRICT = ["-Wall", "-Wextra", "-Werror"]
_ELF_TYPE, _EXECUTABLE = 16, b"\2"
_DROP_UNUSED = ["-ffunction-sections", "-fdata-sections"]
_HEADERS = "".join(path.read_text() for path in sorted(LIBRARY.rglob("mukummer*.h")))
PUBLIC_FUNCTIONS = re.findall(r"^int (mk_\w+)\(", _HEADERS, re.M)


@cache
def package():
    """The folder that `pymukummer library` writes. Tests must not change it."""
    folders = LIBRARY, FIRMWARE / "package", FIRMWARE.parent / "toolchain"
    inputs = sorted(
        p for top in folders for p in top.rglob("*") if p.is_file() and p.suffix != ".pyc"
    )
    return tools.cached("package", inputs, write_library)


def built(command, *, extra=(), keep=PUBLIC_FUNCTIONS):
    """Firmware for `Chip`. `extra` is the text of more C files, and `keep` names functions.

    Flags after the word CFLAGS do not reach the assembly.
    """
    (compiler, *flags), _, for_c = (part.split() for part in command.partition("CFLAGS"))
    checkout.need(compiler)
    units = [*sorted(package().glob("src/*.[cS]")), FIRMWARE / "boards/bench_random.c"]
    for_linker = [flag for flag in flags if flag.startswith("-Wl,") or flag == "-pie"]
    flags = [flag for flag in flags if flag not in for_linker]
    roots = [f"-Wl,-e,{keep[0]}", *(f"-Wl,-u,{name}" for name in keep), "-Wl,--gc-sections"]

    def make(work):
        def run(*arguments):
            return tools.run(arguments, 600, cwd=work)

        def compiled(n, source, *more):
            own = for_c if source.suffix == ".c" else []
            options = [*flags, *own, *_STRICT, *_DROP_UNUSED, *more, f"-I{package() / 'src'}"]
            run(compiler, *options, "-c", source, "-o", f"{n}.o")
            return f"{n}.o"

        for n, text in enumerate(extra):
            (work / f"extra{n}.c").write_text(text)
        objects = [compiled(n, p) for n, p in enumerate([*work.glob("*.c"), *units])]
        if compiler != "avr-gcc":  # in place of a C library
            plain = ["-ffreestanding", "-fno-lto", "-fno-stack-protector", "-D__clang__"]
            plain = plain[:-1] if compiler == "clang" else plain
            objects.append(compiled("runtime", FIRMWARE / "boards/m0/runtime.c", *plain))
        if compiler == "clang":  # whose driver cannot link for these CPUs by itself
            cpu = next(flag for flag in flags if flag.startswith("-mcpu"))
            libgcc = run("arm-none-eabi-gcc", "-mthumb", cpu, "-print-libgcc-file-name").strip()
            words = [word for flag in roots + for_linker for word in flag.split(",")]
            run("ld.lld", *(w for w in words if w != "-Wl"), *objects, libgcc, "-o", "library.elf")
        else:
            bare = ["-nostartfiles"] if compiler == "avr-gcc" else ["-nostdlib", "-lgcc"]
            run(compiler, *flags, *for_c, *for_linker, *roots, *objects, *bare, "-o", "library.elf")
        if "-pie" in for_linker:  # the simulator loads it where it was linked, as a plain program
            with (work / "library.elf").open("r+b") as elf:
                elf.seek(_ELF_TYPE)
                elf.write(_EXECUTABLE)
        for name in objects:
            (work / name).unlink()

    inputs = sorted(p for top in (package() / "src", FIRMWARE / "boards") for p in top.rglob("*.*"))
    key = [Path(__file__), repr((command, extra, keep)), *inputs]
    elf = tools.cached("user-build", key, make) / "library.elf"
    return SimpleNamespace(library=elf, library_of=lambda scheme: elf)
