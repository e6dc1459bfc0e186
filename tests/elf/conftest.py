import json
import subprocess
from functools import cache
from pathlib import Path

import pytest

from pymukummer.targets.elf import ElfDevice

from support import need

HERE = Path(__file__).parent
COMPILERS = {
    "avr": "avr-gcc -mmcu=atmega2560",
    "m0": "arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -nostdlib -emain",
    "clang": "clang --target=thumbv6m-none-eabi -fuse-ld=lld -nostdlib -Wl,-emain",
    "host": "cc",
}


@pytest.fixture(params=["avr", "m0"])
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
        subprocess.run([*command, HERE / source, *flags, "-o", elf], check=True, timeout=120)
        return elf

    return compile_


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
def device(mapped):
    return lambda elf, *arguments, **keys: ElfDevice(elf, mapped(*arguments, **keys), timeout=1)
