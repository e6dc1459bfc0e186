"""A linked program gives the same manifest as an ELF, a HEX and a binary, as objcopy makes them."""

import io
from contextlib import suppress

import pytest
from elftools.elf.elffile import ELFFile

from pymukummer import InputError, InvalidSignature, SigningKey, image
from pymukummer.targets import tools

from support import need

KEY = SigningKey(bytes(range(32)))

# Its initial values are stored apart from where they run, and alignment leaves a gap in a segment.
ARM_PROGRAM = """
int counter = 7, zeros[99];
const char table[5] __attribute__((aligned(256))) = "table";
const char room[112] __attribute__((section(".room"))) = {0};
int main(void) { return table[counter] + zeros[counter]; }
"""
ARM_LAYOUT = """
SECTIONS {
    .text 0x08004100 : { *(.text*) }
    .rodata : { *(.rodata*) }
    .data 0x20000000 : AT(0x08004400) { *(.data*) }
    .bss : { *(.bss*) }
    ROOM
}
"""
AVR_PROGRAM = """
#include <avr/eeprom.h>
FUSES = {0xff, 0xd8, 0xfd};
uint8_t EEMEM setting = 7;
volatile uint8_t extra = 1;
int main(void) { return eeprom_read_byte(&setting) + extra; }
"""


def linked(folder, compiler, source, *flags):
    need(compiler)
    (folder / "app.c").write_text(source)
    tools.run([compiler, "-g", *flags, "app.c", "-o", "app.elf"], 60, cwd=folder)
    return folder / "app.elf"


def arm_program(folder, *flags, room="/DISCARD/ : { *(.room) }"):
    (folder / "app.ld").write_text(ARM_LAYOUT.replace("ROOM", room))
    return linked(folder, "arm-none-eabi-gcc", ARM_PROGRAM, "-nostdlib", "-Tapp.ld", *flags)


def converted(elf, prefix, suffix, *options):
    """Without --gap-fill a binary's gaps are zeros, so that the result shows who filled them."""
    kind = {".hex": "ihex", ".bin": "binary"}[suffix]
    command = [f"{prefix}objcopy", "-O", kind, *options, elf, elf.with_suffix(suffix)]
    assert tools.run(command, 60) == ""
    return elf.with_suffix(suffix)


@pytest.mark.parametrize("flags", [(), ("-mbig-endian",)])
def test_one_manifest_for_all_three(tmp_path, flags):
    elf = arm_program(tmp_path, *flags)
    text = converted(elf, "arm-none-eabi-", ".hex")
    binary = converted(elf, "arm-none-eabi-", ".bin", "--gap-fill", "0xff")
    signed = [image.sign(f, KEY, version=3, address=0x0800_4100) for f in (elf, text, binary)]
    assert signed[0] == signed[1] == signed[2]
    assert signed[0].data == binary.read_bytes()

    # Programmers write an ELF by its sections or by its segments, and both must give the image.
    signed[0].save(out := tmp_path / "signed.elf")
    whole = signed[2].export()
    assert image.verify(out, KEY.public_key()) == signed[0]
    assert converted(out, "arm-none-eabi-", ".bin").read_bytes() == whole
    flash = bytearray(0x5000)
    for segment in ELFFile(io.BytesIO(out.read_bytes())).iter_segments("PT_LOAD"):
        start, data = segment["p_paddr"] - 0x0800_0000, segment.data()
        flash[start : start + len(data)] = data
    assert flash[0x4100:].startswith(whole)
    symbols = [tools.run(["arm-none-eabi-nm", file], 60) for file in (elf, out)]
    assert symbols[0] == symbols[1]


def test_segments_that_differ_from_the_sections_are_refused(tmp_path):
    content = image.sign(arm_program(tmp_path), KEY, version=1).export()
    elf = ELFFile(io.BytesIO(content))
    first = elf.get_segment(0)
    moved, place = bytearray(content + bytes(first["p_filesz"])), elf["e_phoff"] + 4
    moved[place : place + 4] = len(content).to_bytes(4, "little")  # its p_offset
    with pytest.raises(InvalidSignature, match="segments"):
        image.verify(moved, KEY.public_key())


def test_a_section_that_objcopy_added_gets_a_segment(tmp_path):
    elf = arm_program(tmp_path)
    (tmp_path / "crc").write_bytes(b"1234")
    options = "--add-section .crc=crc --set-section-flags .crc=alloc,load"
    options += " --change-section-address .crc=0x08004800 app.elf"
    tools.run(["arm-none-eabi-objcopy", *options.split()], 60, cwd=tmp_path)
    signed = image.sign(elf, KEY, version=1).export()
    assert image.verify(signed, KEY.public_key()).data.endswith(b"1234")


def test_a_linker_script_may_reserve_the_manifests_room(tmp_path):
    elf = arm_program(tmp_path, room=".room 0x08004000 : AT(0x08004000) { *(.room) }")
    signed = image.sign(elf, KEY, version=1, manifest_address=0x0800_4000)
    room = ELFFile(io.BytesIO(signed.export())).get_section_by_name(".room")
    assert (room.data(), signed.manifest.address) == (bytes(signed.manifest), 0x0800_4100)
    assert image.verify(signed.export(), KEY.public_key()) == signed


def test_an_avrs_eeprom_and_fuses_are_left_unsigned(tmp_path):
    elf = linked(tmp_path, "avr-gcc", AVR_PROGRAM, "-mmcu=atmega2560")
    signed, text = image.sign(elf, KEY, version=1), converted(elf, "avr-", ".hex")
    assert signed.unsigned == (range(0x810000, 0x810001), range(0x820000, 0x820003))
    assert image.verify(signed.export(), KEY.public_key()).unsigned == signed.unsigned
    assert image.sign(text, KEY, version=1, within=range(0x40000)) == signed
    with pytest.raises(InputError, match="far apart"):
        image.sign(text, KEY, version=1)


def test_an_object_file_or_a_damaged_one_is_an_input_error(tmp_path, rng):
    with pytest.raises(InputError, match="link it first"):
        image.sign(arm_program(tmp_path, "-c"), KEY, version=1)
    content = arm_program(tmp_path, "-Wl,-n,-s").read_bytes()
    with pytest.raises(InputError, match="not a readable ELF"):
        image.sign(content[:-50], KEY, version=1)
    for _ in range(100):
        damaged = bytearray(content)
        damaged[rng.choice([*range(4, 150), *range(-300, 0)])] = rng.randrange(256)
        with suppress(InputError, InvalidSignature):
            image.verify(image.sign(damaged, KEY, version=1).export(), KEY.public_key())
