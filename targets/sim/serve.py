"""Serving firmware on a pseudo-terminal, so that it is reached like a board on a USB cable."""

import os
import subprocess
import tempfile
import termios
import tty
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from pymukummer.errors import InputError

from .. import tools
from ..boards import Board
from ..build import Image
from ._native import compiled

SIMULATORS = ("host", "simavr", "unicorn", "qemu")

_QEMU_OPTIONS = "-display none -monitor none -chardev stdio,id=uart,signal=off -serial chardev:uart"


@dataclass(frozen=True)
class Served:
    port: str
    simulator: str
    process: "subprocess.Popen[bytes]"


def serve(image: Image, simulator: str | None = None) -> AbstractContextManager[Served]:
    """Run the image until the block ends. The port may be opened any number of times."""
    board = image.board
    simulator = simulator or board.simulators[0]
    if simulator not in board.simulators:
        raise InputError(f"{board.name} runs on {' or '.join(board.simulators)}, not {simulator}")
    if simulator == "host":
        return on_pty([image.elf], "host process")
    if simulator == "qemu":
        qemu = tools.find("qemu-system-arm", "qemu-system-arm")
        options = ["-M", board.name, *_QEMU_OPTIONS.split()]
        return on_pty([qemu, *options, "-kernel", image.elf], "QEMU")
    return serve_flash(board, image.flash_image())


@contextmanager
def serve_flash(board: Board, flash: bytes, reset_address: int = 0) -> Iterator[Served]:
    """A board with this in its flash. An AVR's fuses can move its reset address to a bootloader."""
    if board.target == "avr":
        simulator, numbers = "simavr", [board.clock_hz, reset_address]
    else:
        simulator = "Unicorn"
        numbers = [board.flash.start, board.flash.size, board.ram.start, board.ram.size]
    program = compiled(board.target, "board")
    with tempfile.NamedTemporaryFile(prefix="pymukummer-", suffix=".bin") as file:
        file.write(flash)
        file.flush()
        with on_pty([program, board.chip, file.name, *map(str, numbers)], simulator) as served:
            yield served


@contextmanager
def on_pty(command: Sequence[str | Path], simulator: str) -> Iterator[Served]:
    """A program whose standard input and output are the far end of a serial port."""
    with ExitStack() as stack:
        far, near = os.openpty()
        stack.callback(os.close, near)  # held open, or the far end would fail between clients
        with os.fdopen(far, "rb", buffering=0) as uart:
            port = os.ttyname(near)
            tty.setraw(near)
            settings = termios.tcgetattr(near)
            settings[tty.OFLAG] = 0  # QEMU turns output processing back on
            termios.tcsetattr(near, termios.TCSANOW, settings)
            process = stack.enter_context(tools.started(command, stdin=uart, stdout=uart))
        yield Served(port, simulator, process)
