"""Cargo and PlatformIO build the library's copy, and each gets the assembly."""

import json
import os
import shutil
import sys

import pytest
from platformio.dependencies import get_core_dependencies

from pymukummer.targets import tools
from pymukummer.targets.sim.machine import Machine
from tools.builds.user_builds import package

from support import need

pytestmark = pytest.mark.slow


def test_the_rust_example(tmp_path):
    need("cargo")
    example = shutil.copytree(package(), tmp_path / "muKummer") / "examples/rust"
    printed = tools.run(["cargo", "test"], 600, cwd=example)
    assert "1 passed" in printed and "warning" not in printed


# As PlatformIO's own platforms do, this one gives the CPU's flags to the assembler separately.
BUILDER = """
from SCons.Script import Default, DefaultEnvironment

env = DefaultEnvironment()
prefix, cpu = env.GetProjectOption("custom_tools"), env.GetProjectOption("custom_cpu").split()
env.Replace(AR=prefix + "ar", AS=prefix + "as", CC=prefix + "gcc", RANLIB=prefix + "ranlib")
env.Append(
    CCFLAGS=[*cpu, "-Os", "-Wall", "-Wextra", "-Werror", "-ffunction-sections", "-fdata-sections"],
    ASPPFLAGS=[*cpu, "-x", "assembler-with-cpp"],
    LINKFLAGS=[*cpu, "-Wl,--gc-sections", *env.GetProjectOption("custom_link").split()],
)
Default(env.BuildProgram())
"""
PROJECT = """
[env]
platform = system

[env:avr]
custom_tools = avr-
custom_cpu = -mmcu=atmega2560
custom_link =

[env:m4]
custom_tools = arm-none-eabi-
custom_cpu = -mcpu=cortex-m4 -mthumb
custom_link = -nostartfiles -Wl,-e,main
build_flags = -DMK_FAST
"""


def offline_core(folder):
    """PlatformIO's home, with the system's compilers and SCons in place of any download."""

    def install(kind, name, version, files):
        spec = {"owner": "platformio", "id": 0, "name": name, "requirements": None, "uri": None}
        record = {"type": kind, "name": name, "version": version}
        manifest = "platform.json" if kind == "platform" else "package.json"
        files |= {manifest: json.dumps(record | {"title": name})}
        for file, text in (files | {".piopm": json.dumps(record | {"spec": spec})}).items():
            path = folder / ("platforms" if kind == "platform" else "packages") / name / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

    install("platform", "system", "1.0.0", {"builder/main.py": BUILDER})
    scons = {"scons.py": "import SCons.Script\nSCons.Script.main()\n"}
    install("tool", "tool-scons", get_core_dependencies()["tool-scons"].lstrip("~"), scons)
    return os.environ | {
        "PLATFORMIO_CORE_DIR": str(folder),
        "PLATFORMIO_SETTING_ENABLE_TELEMETRY": "no",
        "PLATFORMIO_DISABLE_UPGRADE_CHECK": "true",
    }


def test_platformio(tmp_path):
    need("avr-gcc", "arm-none-eabi-gcc")
    project = tmp_path / "project"
    shutil.copytree(package(), project / "lib/muKummer")
    (project / "src").mkdir()
    shutil.copy(package() / "examples/cmake/example.c", project / "src")
    (project / "platformio.ini").write_text(PROJECT)
    command = [sys.executable, "-m", "platformio", "run", "--jobs", "1"]
    tools.run(command, 600, cwd=project, env=offline_core(tmp_path / "core"))
    for name, assembly in ("avr", "mk_avr_product"), ("m4", "mk_arithmetic_steps"):
        machine = Machine(project / ".pio/build" / name / "program")
        assert assembly in machine.executable.symbols
        assert machine.call("main").check().value == 0
