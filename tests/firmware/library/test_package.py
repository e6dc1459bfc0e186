"""`pymukummer library DIR`, and the build systems that it serves."""

import json
import os
import re

import pytest

import pymukummer
from pymukummer.errors import ToolError
from pymukummer.targets import tools
from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.toolchain.amalgamation import amalgamate
from pymukummer.targets.toolchain.executable import read_executable
from tools.builds.host_library import FIRMWARE
from tools.builds.serial_output import printed
from tools.builds.user_builds import M0, M4, built

from support import ROOT, cli, need


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sketch book") / "muKummer"
    assert cli("library", folder).returncode == 0
    return folder


def test_the_copy_is_whole_and_has_its_licence_and_version(package):
    assert (package / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()
    assert json.loads((package / "library.json").read_text())["version"] == pymukummer.__version__
    assert f"\nversion={pymukummer.__version__}\n" in (package / "library.properties").read_text()


def test_the_sources_are_two_files_and_only_public_headers(package):
    names = [path.name for path in (package / "src").rglob("*.*")]
    assert sorted(n for n in names if not n.endswith(".h")) == ["mukummer.c", "mukummer_asm.S"]
    assert [name for name in names if not name.startswith(("mukummer", "mk_"))] == []


def test_a_files_macros_end_with_it_and_a_header_appears_once():
    sources = {
        "a.c": '#include "shared.h"\n#define SIZE 1\n#define OWN 2\n#include "template.h"\n',
        "b.c": '#include "shared.h"\nenum { SIZE };\n#include "template.h"\n',
        "shared.h": '#ifndef SHARED_H\n#define SHARED_H\n#include "mk_public.h"\nonce\n#endif\n',
        "template.h": "twice\n",
        "mk_public.h": "apart\n",
    }
    files = amalgamate(sources)
    assert [
        line
        for line in files["mukummer.c"].splitlines()
        if re.match(r"\w|#(define|undef|include)", line)
    ] == [
        *('#include "mk_public.h"', "once"),
        *("#define SIZE 1", "#define OWN 2", "twice", "#undef SIZE"),
        *("enum { SIZE };", "twice"),
    ]
    assert files.keys() == {"mukummer.c", "mukummer_asm.S", "mk_public.h"}


def test_a_program_that_only_verifies_links_only_that():
    symbols = read_executable(built(f"{M0} -Os", keep=["mk_verify"]).library).symbols
    assert "mk_ladder_steps" in symbols
    assert [name for name in symbols if re.search("sign|key|qdsa|_dh|image|sha256", name)] == []


@pytest.mark.parametrize(
    ("cpu", "for_assembler", "has_umaal"),
    [("m0plus", "", False), ("m4", "-mfloat-abi=hard -mfpu=fpv4-sp-d16", True)],
)
def test_an_arduino_core_that_gives_the_assembler_no_cpu(cpu, for_assembler, has_umaal):
    command = f"arm-none-eabi-gcc -Os -DARDUINO {for_assembler} CFLAGS -mthumb -mcpu=cortex-{cpu}"
    listing = tools.run(
        ["arm-none-eabi-objdump", "-d", built(command, keep=["mk_verify"]).library], 60
    )
    assert ("umaal" in listing) == has_umaal


def test_an_archive_keeps_the_assembly_and_its_absence_is_named(package, tmp_path):
    need("arm-none-eabi-gcc")

    def run(command):
        return tools.run(["sh", "-c", command], 300, cwd=tmp_path, env=os.environ | {"P": package})

    compiler = f"{M4} -Os -ffunction-sections -fdata-sections"
    link = f"{compiler} -nostartfiles -Wl,--gc-sections,-e,mk_verify,-u,mk_verify lib.a"
    run(f'{compiler} -c "$P"/src/*.[cS] && arm-none-eabi-ar rcs lib.a mukummer.o')
    with pytest.raises(ToolError, match=r"muKummer: build mukummer_asm\.S too"):
        run(link)
    assert "umaal" in run(
        f"arm-none-eabi-ar rcs lib.a mukummer_asm.o && {link} && arm-none-eabi-objdump -d a.out"
    )


def test_every_build_system_offers_every_switch(package):
    switches = re.findall(r"#define MK_(\w+)", (package / "src/mukummer_config.h").read_text())
    assert "FAST" in switches
    for name in ("CMakeLists.txt", "zephyr/CMakeLists.txt"):
        assert f"foreach(switch {' '.join(switches)})" in (package / name).read_text()
    assert (
        re.findall(r"config MUKUMMER_(\w+)\n\tbool", (package / "zephyr/Kconfig").read_text())
        == switches
    )


def test_an_edited_file_is_never_replaced(tmp_path):
    assert [cli("library", tmp_path).returncode for _ in range(2)] == [0, 0]
    config = tmp_path / "src" / "mukummer_config.h"
    config.write_text("#define MK_FAST\n")
    (tmp_path / "LICENSE").unlink()
    done = cli("library", tmp_path)
    assert (done.returncode, config.read_text()) == (2, "#define MK_FAST\n")
    assert "mukummer_config.h" in done.stderr
    assert not (tmp_path / "LICENSE").exists()


def cmake(source, build, *definitions):
    need("cmake", "make")
    tools.run(["cmake", "-S", source, "-B", build, *(f"-D{x}" for x in definitions)], 300)
    assert "warning" not in tools.run(["cmake", "--build", build], 600)
    return build / "example"


USES_QDSA = """
#include "qdsa/mukummer_qdsa.h"
int main(void)
{
    uint8_t secret[MK_SECRET_BYTES] = {1}, signature[MK_QDSA_SIGNATURE_BYTES];
    mk_qdsa_key key;
    return mk_qdsa_keygen(&key, secret) || mk_qdsa_sign(signature, &key, secret, 2) ||
           mk_qdsa_verify(key.public_key, secret, 2, signature) ||
           !mk_qdsa_verify(key.public_key, secret, 1, signature);
}
"""


def test_cmake_on_the_host(package, tmp_path):
    example = cmake(package / "examples/cmake", tmp_path, "MUKUMMER_FAST=ON")
    assert tools.run([example], 60) == ""
    symbols = tools.run(["nm", example], 60)
    assert "mk_comb_tables" in symbols and "qdsa" not in symbols
    (tmp_path / "qdsa.c").write_text(USES_QDSA)
    command = ["cc", f"-I{package / 'src'}", "qdsa.c", "mukummer/libmukummer.a", "-o", "qdsa"]
    tools.run(command, 60, cwd=tmp_path)
    assert tools.run([tmp_path / "qdsa"], 60) == ""


def cross(compiler, flags):
    """What a toolchain file says. Like many, it names the CPU only for C."""
    need(compiler)
    return (
        *("CMAKE_SYSTEM_NAME=Generic", "CMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"),
        *(f"CMAKE_C_COMPILER={compiler}", f"CMAKE_C_FLAGS=-Os -Wall -Wextra {flags}"),
    )


def runs_on_assembly(example, most_cycles):
    call = Machine(example).call("main").check()
    return call.value == 0 and call.cycles < most_cycles


@pytest.mark.slow
def test_cmake_for_the_m0(package, tmp_path):
    no_libc = (
        f"CMAKE_EXE_LINKER_FLAGS=-nostdlib -ffreestanding -emain {FIRMWARE}/boards/m0/runtime.c"
    )
    toolchain = cross("arm-none-eabi-gcc", "-mcpu=cortex-m0 -mthumb")
    libgcc = "CMAKE_C_STANDARD_LIBRARIES=-lgcc"
    example = cmake(package / "examples/cmake", tmp_path, *toolchain, no_libc, libgcc)
    assert runs_on_assembly(example, 13_000_000)


ZEPHYR_STAND_IN = """
cmake_minimum_required(VERSION 3.20)
project(stand_in C ASM)
macro(zephyr_library_named name)
    add_library(${name} STATIC)
    set(library ${name})
endmacro()
macro(zephyr_library_sources)
    target_sources(${library} PRIVATE ${ARGN})
endmacro()
macro(zephyr_library_compile_definitions)
    target_compile_definitions(${library} PRIVATE ${ARGN})
endmacro()
macro(zephyr_include_directories)
    target_include_directories(${library} PUBLIC ${ARGN})
endmacro()
macro(zephyr_compile_definitions_ifdef switch)
    if(${switch})
        target_compile_definitions(${library} PUBLIC ${ARGN})
    endif()
endmacro()
add_subdirectory("${PACKAGE}/zephyr" module)
add_executable(example "${PACKAGE}/examples/cmake/example.c")
target_link_libraries(example mukummer)
"""


@pytest.mark.slow
def test_the_zephyr_module_under_a_stand_in_for_zephyr(package, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(ZEPHYR_STAND_IN)
    switches = "CONFIG_MUKUMMER=y", "CONFIG_MUKUMMER_FAST=y", f"PACKAGE={package}"
    example = cmake(tmp_path, tmp_path / "build", *switches)
    assert tools.run([example], 60) == ""
    assert "mk_comb_tables" in tools.run(["nm", example], 60)


def test_arduino(package, tmp_path):
    need("arduino-builder", "avr-gcc")
    options = {
        "-hardware": "/usr/share/arduino/hardware",
        "-tools": "/usr/bin",
        "-libraries": package.parent,
        "-fqbn": "arduino:avr:mega:cpu=atmega2560",
        "-build-path": tmp_path,
        # Debian's own core does not compile without this.
        "-prefs": "compiler.cpp.extra_flags=-DDECIMAL_DIG=9",
    }
    words = [word for option in options.items() for word in option]
    sketch = package / "examples/SignAndVerify/SignAndVerify.ino"
    ctags = "-hardware", "/usr/share/arduino-builder"
    tools.run(["arduino-builder", "-compile", *words, *ctags, sketch], 600)
    executable = read_executable(tmp_path / "SignAndVerify.ino.elf")
    assert "mk_avr_product" in executable.symbols
    assert [name for name in executable.symbols if "qdsa" in name or "add_product" in name] == []
    assert printed("mega2560", executable.flash_image(0), 2) == ["open: valid", "shut: refused"]
