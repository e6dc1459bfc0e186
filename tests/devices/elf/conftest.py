import json
import subprocess
import tomllib
from functools import cache
from pathlib import Path

import pytest

from pymukummer.targets.cpus import CPUS
from pymukummer.targets.devices.elf import ElfDevice
from pymukummer.targets.devices.elf.starter.questions import draft
from pymukummer.targets.devices.elf.starter.search import search
from pymukummer.targets.devices.elf.starter.text import starter
from pymukummer.targets.toolchain.build import FIRMWARE, build
from pymukummer.targets.toolchain.executable import read_executable

from support import need

HERE = Path(__file__).parent
COMPILERS = {
    "avr": "avr-gcc -mmcu=atmega2560",
    **{
        name: " ".join([cpu.toolchain.gcc[0], *cpu.toolchain.select, "-nostdlib", "-emain"])
        for name, cpu in CPUS.items()
        if cpu.toolchain.runtime
    },
    "clang": "clang --target=thumbv6m-none-eabi -fuse-ld=lld -nostdlib -Wl,-emain",
    "host": "cc",
}


# tests/sim reaches the AVR's emulator in every run, as do the tests here that name it.
@pytest.fixture(params=[pytest.param("avr", marks=pytest.mark.slow), "m0"])
def cpu(request):
    return request.param


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    @cache
    def compile_(compiler, *flags, source="field.c"):
        command = COMPILERS[compiler].split()
        if any(flag.startswith("-mmcu") for flag in map(str, flags)):
            command.pop()
        need(command[0])
        elf = tmp_path_factory.mktemp("elf") / "subject.elf"
        command += ["-std=c99", "-Wall", "-Wextra", "-Werror", "-O1", "-ffreestanding"]
        subprocess.run(
            [
                *command,
                HERE / source,
                *flags,
                *(["-lgcc"] if "gcc" in command[0] else []),
                "-o",
                elf,
            ],
            check=True,
            timeout=120,
        )
        return elf

    return compile_


@pytest.fixture(scope="session")
def with_library(compiled):
    """Links a source with the objects of our library's fast profile."""

    def link(cpu, source, *flags, unchecked=False):
        need(CPUS[cpu].toolchain.gcc[0])
        folder = build(cpu, profile="fast", unchecked=unchecked).elf.parent
        objects = [*sorted(folder.glob("library/**/*.o")), *folder.glob("boards/m0/runtime.c.o")]
        return compiled(cpu, f"-I{FIRMWARE / 'library'}", *objects, *flags, source=source)

    return link


@pytest.fixture
def mapped(tmp_path):
    """Writes a map of one function."""

    def write(symbol, arguments=("r", "a", "b"), operation="field_add", top="lazy = true", **keys):
        keys = {"symbol": symbol, "arguments": arguments, **keys}
        lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
        path = tmp_path / "map.toml"
        path.write_text("\n".join(["version = 1", top, f"[{operation}]", *lines, ""]))
        return path

    return write


@pytest.fixture
def started(tmp_path):
    """Writes an ELF's starter to map.toml, and returns its tables."""

    def start(elf, **options):
        choice = search(elf, **options)
        text = starter(read_executable(elf), choice, draft(choice))
        (tmp_path / "map.toml").write_text(text, "utf-8")
        return tomllib.loads(text)

    return start


@pytest.fixture
def device(mapped):
    return lambda elf, *arguments, **keys: ElfDevice(elf, mapped(*arguments, **keys), timeout=1)
