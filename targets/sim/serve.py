"""Serving firmware on a pseudo-terminal, so that it is reached like a board on a USB cable."""

import os
import subprocess
import tempfile
import termios
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from pymukummer.errors import InputError

from .. import tools
from ..boards import Board
from ..build import Image
from ._native import compiled

_NAMES = {"host": "host process", "simavr": "simavr", "unicorn": "Unicorn", "qemu": "QEMU"}
SIMULATORS = tuple(_NAMES)


@dataclass(frozen=True)
class Served:
    port: str
    simulator: str
    process: "subprocess.Popen[bytes]"


@contextmanager
def serve(image: Image, simulator: str | None = None) -> Iterator[Served]:
    """Run the image until the block ends. The port may be opened any number of times."""
    board = image.board
    simulator = simulator or board.simulators[0]
    if simulator not in board.simulators:
        raise InputError(f"{board.name} runs on {' or '.join(board.simulators)}, not {simulator}")
    if simulator == "host":
        running = _on_pty([image.elf], simulator)
    elif simulator == "qemu":
        qemu = tools.find("qemu-system-arm", "qemu-system-arm")
        options = (
            "-display none -monitor none -chardev stdio,id=uart,signal=off -serial chardev:uart"
        )
        running = _on_pty(
            [qemu, "-M", board.name, *options.split(), "-kernel", image.elf], simulator
        )
    else:
        running = serve_flash(board, image.flash_image())
    with running as served:
        yield served


@contextmanager
def serve_flash(board: Board, flash: bytes, reset_address: int = 0) -> Iterator[Served]:
    """A board with this in its flash. An AVR's fuses can move its reset address to a bootloader."""
    if board.target == "avr":
        numbers = [board.clock_hz, reset_address]
    else:
        numbers = [board.flash.start, board.flash.size, board.ram.start, board.ram.size]
    program = compiled(board.target, "board")
    with tempfile.NamedTemporaryFile(prefix="pymukummer-", suffix=".bin") as file:
        file.write(flash)
        file.flush()
        command = [str(word) for word in (program, board.chip, file.name, *numbers)]
        with _on_pty([*command], board.simulators[0]) as served:
            yield served


@contextmanager
def _on_pty(command: list[str | Path], simulator: str) -> Iterator[Served]:
    """A program whose standard input and output are the far end of a serial port."""
    with ExitStack() as stack:
        far, near = os.openpty()
        stack.callback(os.close, near)  # held open, or the far end would fail between clients
        with os.fdopen(far, "rb", buffering=0) as uart:
            tty.setraw(near)
            settings = termios.tcgetattr(near)
            settings[tty.OFLAG] = 0  # QEMU turns output processing back on
            termios.tcsetattr(near, termios.TCSANOW, settings)
            process = stack.enter_context(tools.started(command, stdin=uart, stdout=uart))
        yield Served(os.ttyname(near), _NAMES[simulator], process)
