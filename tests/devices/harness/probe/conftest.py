import functools
import re
from pathlib import Path

import pytest

from pymukummer.targets import tools
from pymukummer.targets.toolchain.boards import BOARDS
from pymukummer.targets.toolchain.build import FIRMWARE, Build, Image
from pymukummer.targets.toolchain.kit import write_kit

from support import need

MEMORY = "MEMORY { FLASH : ORIGIN = 0, LENGTH = 256K  RAM : ORIGIN = 0x20000000, LENGTH = 16K }\n"


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """Builds project.c with the porting kit, as its guide says. Only field_mul is right."""
    need("arm-none-eabi-gcc", "openocd", "qemu-system-arm")
    kit = tmp_path_factory.mktemp("kit")
    write_kit(kit)
    guide = (kit / "README.md").read_text()
    assert "but `framing.c`" in guide and "`-DHARNESS_MAILBOX`" in guide
    with (kit / "operations.c").open("a") as file:
        file.write(re.search(r"```c\n(.*?)```", guide, re.S)[1])
    (kit / "board.ld").write_text(MEMORY + (FIRMWARE / "boards/m0/sections.ld").read_text())
    sources = [path for path in (kit / "harness").glob("*.c") if path.name != "framing.c"]
    sources += ["operations.c", Path(__file__).with_name("project.c")]

    @functools.cache
    def built(resets=False, never_starts=False):
        elf = kit / f"project-{resets:d}{never_starts:d}.elf"
        flags = (
            "-mcpu=cortex-m0 -std=c99 -Os -Wall -Wextra -Werror -ffreestanding -nostdlib -Iharness"
            f" -DHARNESS_MAILBOX -DRESETS_ON_FAULT={resets:d} -DNEVER_STARTS={never_starts:d}"
            " -Tboard.ld -Wl,-e,reset_handler"
        )
        sources_and_runtime = [*sources, FIRMWARE / "boards/m0/runtime.c", "-lgcc"]
        tools.run(
            ["arm-none-eabi-gcc", *flags.split(), *sources_and_runtime, "-o", elf], 120, cwd=kit
        )
        return Image(Build("m0", mailbox=True), BOARDS["microbit"], elf, "gcc")

    return built
