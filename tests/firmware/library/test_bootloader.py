"""The example bootloader starts a signed application, and refuses an old or altered one."""

import re

import pytest
from manual.walking import shell

from pymukummer import sig
from pymukummer.errors import ToolError
from pymukummer.flash import intel_hex
from pymukummer.flash.contents import Region
from tools.builds.boot_glitches import Bootloader
from tools.builds.bootloader import KEY, SECRET, SLOTS, Example

from support import ROOT

slow = pytest.mark.slow
CHIPS = [pytest.param("atmega2560", marks=slow), "microbit"]

# It has variables with and without initial values, and a constructor, and it uses the C library.
ORDINARY = r"""
#include <stdio.h>
#include "chip.h"
#ifdef __AVR__
#include <avr/eeprom.h>
static uint8_t EEMEM setting = 7;
#define SETTING (eeprom_read_byte(&setting) & 0)
#else
#define SETTING 0
#endif
volatile int initialised = 40, zeroed;
__attribute__((constructor)) static void count(void) { zeroed += 2; }
int main(void)
{
    static char line[20];
    snprintf(line, sizeof line, "%d\n", initialised + zeroed + SETTING);
    chip_print(line);
}
"""
RESETS_ITSELF = r"""
#include <avr/wdt.h>
#include "chip.h"
int main(void)
{
    chip_print(GPIOR0 & 1 << WDRF ? "after the watchdog\n" : "first\n");
    wdt_enable(WDTO_15MS);
    for (;;) {}
}
"""
HANDLES_AN_INTERRUPT = r"""
#include <avr/interrupt.h>
#include "chip.h"
ISR(TIMER1_OVF_vect) { chip_print("handled\n"); }
int main(void) { TIMSK1 = 1 << TOIE1; TCCR1B = 1 << CS10; sei(); for (;;) {} }
"""
HANDLES_AN_EXCEPTION = r"""
#include "chip.h"
void exception(void) { chip_print("handled\n"); }
int main(void) { __asm__ volatile("svc 0"); }
"""


@pytest.mark.parametrize("chip", CHIPS)
def test_an_update_starts_and_an_old_or_altered_image_does_not(tmp_path, chip):
    example = Example(tmp_path, chip)
    example.make("VERSION=1")
    first = example.contents("signed.hex").regions
    assert example.reset() == ["started"]

    example.make("signed", "VERSION=0x100", application=ORDINARY)
    image, manifest = example.contents("signed.hex").regions
    assert (image.address, manifest.address) == (SLOTS[chip].start, SLOTS[chip].stop)
    example.install([image._replace(data=image.data[:-1] + b"?"), manifest])
    assert example.reset() == ["refused"]
    # An image that was refused has not raised the least version.
    example.install(first)
    assert example.reset() == ["started"]

    example.install([image, manifest])
    assert example.reset() == ["42"]
    example.install(first)
    assert example.reset() == ["refused"]


@slow
@pytest.mark.parametrize("chip", SLOTS)
def test_the_least_version_survives_a_power_cut_and_the_product_counts(tmp_path, chip):
    example = Example(tmp_path, chip)
    example.make("bootloader", "PRODUCT=7")

    def reset(version, product=7):
        example.make("signed", f"VERSION={version}", f"PRODUCT={product}")
        return example.reset()[0]

    assert [reset(3), reset(5), reset(6, product=8)] == ["started", "started", "refused"]
    # The newer record is left half written.
    stored = example.folder / ("eeprom" if chip == "atmega2560" else "microbit/least-version.bin")
    whole, torn = bytes.fromhex("05000000faffffff"), bytes.fromhex("05000000ffffffff")
    assert whole in stored.read_bytes()
    stored.write_bytes(stored.read_bytes().replace(whole, torn))
    assert [reset(2), reset(4), reset(3)] == ["refused", "started", "refused"]


@slow
@pytest.mark.parametrize(
    ("chip", "application", "printed"),
    [
        ("atmega2560", RESETS_ITSELF, ["first", "after the watchdog"]),
        ("atmega2560", HANDLES_AN_INTERRUPT, ["handled"]),
        ("microbit", HANDLES_AN_EXCEPTION, ["handled"]),
    ],
    ids=["watchdog", "interrupt", "exception"],
)
def test_the_chips_own_ways(tmp_path, chip, application, printed):
    example = Example(tmp_path, chip)
    example.make(application=application)
    assert example.reset(len(printed)) == printed


@slow
@pytest.mark.parametrize("chip", SLOTS)
def test_the_smallest_application_is_signed_and_one_too_large_is_not(tmp_path, chip):
    example = Example(tmp_path, chip)
    example.make("signed", application="int main(void) { return 0; }")
    assert len(example.contents("signed.hex").regions[0].data) < 1024
    with pytest.raises(ToolError, match=r"too large|cannot lie"):
        example.make("signed", "APPLICATION_SIZE=1024", application=ORDINARY)
    assert not (example.built / "signed.hex").exists()


@slow
def test_the_changelogs_step_converts_an_image_for_the_earlier_example(tmp_path):
    example = Example(tmp_path, "atmega2560")
    example.make("APPLICATION_START=0")
    slot = example.contents("application.hex").read(range(102_400))
    old = intel_hex.encode([Region(0, slot + sig.sign(KEY, slot))])
    (example.built / "old.hex").write_bytes(b"".join(old))
    (example.built / "signed.hex").unlink()
    for name, key in ("mukummer.key", SECRET), ("mukummer.pub", KEY.public):
        (example.built / name).write_text(key.hex())
    (step,) = re.findall(r"```sh\n([^`]*old\.hex[^`]*)```", (ROOT / "CHANGELOG.md").read_text())
    assert shell(step, example.built).returncode == 0
    assert example.reset() == ["started"]


def test_a_named_key_is_the_one_used_and_is_never_invented(tmp_path):
    example, release = Example(tmp_path, "microbit"), sig.keygen(bytes(32))
    (example.folder / "my release.key").write_text(bytes(32).hex())
    # The compiler is left out, since only the choice of key matters here.
    header, quick = example.built / "key.h", ("bootloader", "TOOLS=true ")
    for arguments, key in ((), KEY), (("KEY=my release.key",), release):
        example.make(*quick, *arguments)
        assert ", ".join(f"0x{byte:02x}" for byte in key.public[:4]) in header.read_text()
    for name in "relaese.key", "":
        with pytest.raises(ToolError):
            example.make(*quick, f"KEY={name}")
    makefile = example.folder / "Makefile"
    makefile.write_text(makefile.read_text().replace("KEY ?= mukummer.key", "KEY = relaese.key"))
    with pytest.raises(ToolError):
        example.make(*quick)
    assert not (example.folder / "relaese.key").exists() and not header.exists()


@slow
@pytest.mark.parametrize(
    ("chip", "attacks"),
    [("microbit", None), ("atmega2560", ["an old version", "a changed last byte"])],
)
def test_no_skipped_instruction_starts_a_bad_image(tmp_path, chip, attacks):
    """tools/campaigns/bootloader.py tries every visit to each instruction."""
    example = Example(tmp_path, chip)
    example.make("bootloader")
    bootloader = Bootloader(example.built / "bootloader.elf", chip)
    for attack in attacks or bootloader.attacks:
        tried, escapes = bootloader.escapes(attack, visits=1)
        assert (tried > 300, escapes) == (True, []), attack


@slow
def test_without_its_checks_the_library_lets_an_image_through(tmp_path):
    example = Example(tmp_path, "microbit")
    example.make("bootloader", "SWITCHES=-DMK_UNCHECKED")
    bootloader = Bootloader(example.built / "bootloader.elf", "microbit")
    assert bootloader.escapes("a changed last byte", visits=1)[1]
