"""The example bootloader, built by its own Makefile and run on emulated chips."""

import os
import shutil
import sys
from pathlib import Path

from pymukummer import sig
from pymukummer.flash import intel_hex
from pymukummer.flash.contents import Contents
from pymukummer.targets import tools
from tools.builds.user_builds import package
from tools.checkout import need

SECRET = bytes(range(32))
KEY = sig.keygen(SECRET)
FLASH = range(256 * 1024)
# For each chip: where the application begins, and where its manifest lies.
SLOTS = {"atmega2560": range(0x100, 0x37F00), "microbit": range(0x6000, 0x3FF00)}


class Example:
    """A copy of the example, and one chip that keeps its least version between resets."""

    def __init__(self, folder, chip):
        need("make", "avr-gcc", "arm-none-eabi-gcc")
        self.chip = chip
        self.folder = shutil.copytree(package() / "examples/bootloader", folder / "bootloader")
        self.built = self.folder / chip
        (self.folder / "mukummer.key").write_text(SECRET.hex())
        (self.folder / "eeprom").write_bytes(b"\xff" * 4096)

    def make(self, *arguments, application=None):
        if application:
            (self.folder / "application.c").write_text(application)
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        command = ["make", "-s", f"CHIP={self.chip}", f"LIBRARY={package() / 'src'}", *arguments]
        log = tools.run(command, 600, cwd=self.folder, env=os.environ | {"PATH": path})
        assert "warning" not in log, log
        return log

    def contents(self, name):
        return intel_hex.parse([(self.built / name).read_bytes()]).contents

    def install(self, regions):
        """Replace the signed application with these regions."""
        (self.built / "signed.hex").write_bytes(b"".join(intel_hex.encode(regions)))

    def reset(self, lines=1):
        """The first lines that the chip prints."""
        if self.chip == "microbit":
            need("qemu-system-arm")
            return self.make("run").splitlines()
        both = (self.contents(name).regions for name in ("bootloader.hex", "signed.hex"))
        (self.folder / "flash").write_bytes(Contents.of(sum(both, ())).read(FLASH))
        command = [_avr_boot(), "flash", "eeprom", str(lines)]
        return tools.run(command, 300, cwd=self.folder).splitlines()


def _avr_boot():
    source = Path(__file__).with_name("avr_boot.c")
    command = [
        "cc",
        "-O2",
        "-Wall",
        "-Wextra",
        "-Werror",
        source,
        "-lsimavr",
        "-lelf",
        "-o",
        "boot",
    ]
    return tools.cached("avr-boot", command, lambda work: tools.run(command, 60, cwd=work)) / "boot"
