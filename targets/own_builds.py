"""Saving our firmware or the FPGA core to files, and serving either in a simulator."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from pymukummer.errors import InputError
from pymukummer.plumbing.tables import Table

from .fpga.host import connect as fpga
from .fpga.tools import export
from .routes import Route, SimulatedFpga
from .sim.serve import Served, serve
from .toolchain.boards import board_for
from .toolchain.build import Build, Image
from .toolchain.executable import read_executable


class Saved(NamedTuple):
    paths: list[Path]
    remark: str
    warnings: str = ""  # what the compiler printed
    sizes: Table | None = None


def save(route: Route, out: Path, cores: int | None = None) -> Saved:
    if cores and not isinstance(route, SimulatedFpga):
        raise InputError("--cores needs the target fpga.")
    if not (image := route.firmware):
        remark = "The Vivado script and constraints are untried, and nothing has run on a board."
        return Saved(export.save(export.all_files(cores), out), remark)
    remark = f"{image.board.title}, {image.description}"
    sizes = _sizes(image) if image.board.cpu else None
    return Saved(image.save(out), remark, image.warnings, sizes)


def _sizes(image: Image) -> Table:
    alone, whole = map(read_executable, (image.library, image.elf))
    return Table(
        ("Bytes", "Flash", "Static RAM"),
        [
            ("library alone", alone.flash_bytes, alone.ram_bytes),
            ("with the harness", whole.flash_bytes, whole.ram_bytes),
            ("the board has", image.board.flash.size, image.board.ram.size),
        ],
    )


def served(
    image: Image | None, simulator: str | None
) -> tuple[str, AbstractContextManager[Served]]:
    """The name of what is simulated, and its server. With no firmware, that is the FPGA core."""
    if image:
        return image.board.title, serve(image, simulator)
    return "the FPGA core", fpga.serve(fpga.device_verilog())


def users_image(elf: Path, board: str | None = None) -> Image:
    """A user's own build of the harness, on the simulated board that it fits."""
    firmware = read_executable(elf)
    try:
        chosen = board_for(firmware, board)
    except InputError as error:
        raise InputError(f"{elf}: {error}") from None
    has_mailbox = firmware.cpu.has_debug_port and "harness_mailbox" in firmware.symbols
    known = Build(chosen.target, mailbox=has_mailbox)
    return Image(known, chosen, elf.absolute(), "the user's compiler")
