"""What people have in hand: object files, archives, HEX files, and firmware for some board."""

import io

import pytest
from click.testing import CliRunner
from elftools.elf.elffile import ELFFile

from pymukummer.cli import main
from pymukummer.errors import Exit, InputError
from pymukummer.targets import tools
from pymukummer.targets.devices.elf import ElfDevice
from pymukummer.targets.judge import Plan, validate
from pymukummer.targets.own_builds import users_image
from pymukummer.targets.toolchain.build import build

from support import need

FAMILIES = [
    "avr",
    "avr -mmcu=atmega328p",
    "m0",
    "m4 -mfloat-abi=hard",
    "rv32",
    "clang -Qunused-arguments",
]

CALLER = """
#include <stdint.h>
typedef uint8_t u8;
void fe_add(u8 *r, const u8 *a, const u8 *b), randombytes(u8 *r);
extern const volatile u8 table[];

void copies(u8 *r, const u8 *a, const u8 *b)
{
    volatile unsigned size = 16;
    u8 t[16];
    fe_add(r, __builtin_memcpy(t, a, size), b);
}
void blinds(u8 *r, const u8 *a, const u8 *b) { randombytes(r), fe_add(r, a, b); }
void looks_up(u8 *r, const u8 *a, const u8 *b) { fe_add(r, a, b), r[0] ^= table[9]; }
"""


def run(elf, map_file):
    return validate(ElfDevice(elf, map_file, timeout=30), Plan(["field_add"]))


@pytest.mark.parametrize("family", FAMILIES)
def test_an_archive_is_linked_and_what_it_lacks_is_no_wrong_answer(
    compiled, mapped, tmp_path, family
):
    need("ar")
    (tmp_path / "caller.c").write_text(CALLER)
    for name, source in ("a.o", "field.c"), ("b.o", tmp_path / "caller.c"):
        (tmp_path / name).write_bytes(compiled(*family.split(), "-c", source=source).read_bytes())
    tools.run(["ar", "rc", "lib.a", "a.o", "b.o"], 30, cwd=tmp_path)

    assert run(tmp_path / "a.o", mapped("uses_memory")).ok
    assert run(tmp_path / "lib.a", mapped("copies")).ok
    assert run(tmp_path / "lib.a", mapped("wrong")).exit_code is Exit.WRONG
    for symbol in "blinds", "looks_up":
        lacking = run(tmp_path / "lib.a", mapped(symbol))
        assert lacking.exit_code is Exit.INCOMPLETE
        assert "does not define: randombytes, table" in lacking.unchecked["field_add"]


@pytest.mark.parametrize(
    "build",
    [
        "m4 -flto",
        "m4 -flto -ffat-lto-objects",
        "avr -flto",
        "rv32 -flto",
        "m0 -fPIC",
        "m0 -fstack-protector-all",
        "rv32 -fstack-protector-all -fcommon -g -gz",
    ],
)
def test_an_object_links_whatever_its_options(compiled, mapped, build):
    validation = run(compiled(*build.split(), "-c"), mapped("uses_memory"))
    assert validation.ok
    assert ("compiled here" in " ".join(validation.remarks)) == build.endswith("-flto")


def test_intermediate_code_of_another_gcc_is_refused_with_the_cause(compiled, mapped, tmp_path):
    content = bytearray(compiled("m4", "-flto", "-c").read_bytes())
    sections = ELFFile(io.BytesIO(content)).iter_sections()
    content[next(s["sh_offset"] for s in sections if s.name.startswith(".gnu.lto_.lto"))] += 1
    (tmp_path / "other.o").write_bytes(content)
    with pytest.raises(InputError, match=r"built with -flto, .* add -ffat-lto-objects"):
        run(tmp_path / "other.o", mapped("fe_add"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b":020000040000FA\r\n:00000001FF\r\n", "Intel HEX file, .* Give the ELF"),
        (b"\xef\xbb\xbf\n:100000000c94", "Intel HEX file"),
        (b"S00F000068656C6C6F\n", "S-record"),
        (b"UF2\nWQ]\x9e", "UF2"),
        (b"BC\xc0\xde", "without -flto"),
        (b"!<arch>\n" + b"a.o/".ljust(48) + b"4".ljust(10) + b"`\nBC\xc0\xde", "LLVM bitcode"),
        (b"\xcf\xfa\xed\xfe", "for a PC or a Mac"),
        (b"!<thin>\n", "thin archive"),
        (b"!<arch>\n", "no ELF objects"),
        (b"!<arch>\n" + b"?" * 70, "damaged at byte 8"),
        (b"", "not a readable ELF"),
    ],
)
def test_any_other_file_gets_an_explanation(mapped, tmp_path, content, cause):
    (tmp_path / "given").write_bytes(content)
    with pytest.raises(InputError, match=f"given: .*{cause}"):
        run(tmp_path / "given", mapped("fe_add"))


def test_a_map_may_name_the_cpu(compiled, device):
    elf = compiled("m4")
    assert device(elf, "fe_add", top='cpu = "m7"').identity.cpu == "m7"
    for name, cause in ("avr", "built for ARM .*not ATmega$"), ("z80", "cpu: no CPU is named"):
        with pytest.raises(InputError, match=cause):
            device(elf, "fe_add", top=f'cpu = "{name}"')


@pytest.mark.parametrize(
    ("target", "options"),
    [("avr", {}), ("m0", {"board": "stm32f051"}), ("m0", {"mailbox": True}), ("m4", {})],
)
def test_firmware_gets_the_board_that_it_was_built_for(target, options):
    need("avr-gcc", "arm-none-eabi-gcc")
    ours = build(target, **options)
    theirs = users_image(ours.elf)
    assert (theirs.board, theirs.build.mailbox) == (ours.board, ours.build.mailbox)


def test_firmware_that_fits_no_board_is_refused(compiled):
    for arguments, cause in [
        ([compiled("avr", "-mmcu=atmega32u4")], "for atmega32u4 with"),
        ([compiled("avr"), "--board", "uno"], "does not fit uno (atmega328p"),
        ([compiled("m0")], "at 0x8000 and"),
        ([compiled("rv32")], "for RV32IMC"),
        ([compiled("avr"), "--profile", "fast"], "is built already"),
        ([compiled("avr"), "avr"], "either a TARGET"),
    ]:
        done = CliRunner().invoke(main, ["simulate", "--elf", *map(str, arguments)])
        assert done.exit_code == 2 and cause in " ".join(done.stderr.split())
