"""Programming a board, with avrdude or OpenOCD. Both read the flash back to verify it."""

import tempfile
from pathlib import Path

from pymukummer.errors import InputError, LinkError, ToolError

from .. import ports, tools
from .build import Image
from .openocd import script

_SECONDS = 90
_BOOTLOADER_BAUD = 115_200
_NO_SERVERS = "gdb_port disabled; telnet_port disabled; tcl_port disabled"


def flash(image: Image, *, port: str | None = None, openocd: Path | None = None) -> None:
    """`port` is an AVR bootloader's. `openocd` replaces the configuration for the board's probe."""
    board = image.board
    if not board.programmer:
        raise InputError(f"the {board.title} exists only in the emulator, and cannot be flashed")
    program, *options = board.programmer
    if program == "avrdude":
        if port is None or openocd:
            raise InputError(f"the {board.title} is flashed through its serial port: give --port")
        if Path(port).name != port or Path(port).is_symlink():  # and not a name, such as COM3
            port = str(Path(port).absolute())
        # Given a port that it cannot open, avrdude may never return.
        with ports.opened(port, _BOOTLOADER_BAUD):
            options += ["-b", str(_BOOTLOADER_BAUD), "-P", port, "-U", "flash:w:firmware.hex:i"]
    else:
        if port:
            raise InputError(f"the {board.title} is flashed through its debug probe, not --port")
        if openocd:
            # Any other name is for OpenOCD to look up among its own scripts.
            config = openocd.absolute() if openocd.exists() else openocd
            options = ["-c", script(("script", config))]
        options += ["-c", _NO_SERVERS, "-c", "program firmware.hex verify reset exit"]
    command = [tools.find(program, program), *options]
    # The file gets a fixed name, because a path could break either program's syntax.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "firmware.hex").write_text(image.hex())
        try:
            tools.run(command, _SECONDS, cwd=folder)
        except ToolError as error:
            if f"Can't find {openocd}" in str(error):
                raise InputError(f"{openocd}: No such file, here or among OpenOCD's") from None
            raise LinkError(f"the {board.title} was not flashed: {error}") from None
