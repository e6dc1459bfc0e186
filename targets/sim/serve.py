"""Serving firmware on a pseudo-terminal or a debug port, so that it is reached like a board."""

import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from pymukummer.errors import InputError, ToolError

from .. import tools
from ..cpus import cpu_named
from ..toolchain.boards import Board
from ..toolchain.build import Image
from .programs import compiled

SIMULATORS = ("host", "simavr", "unicorn", "qemu")

_QEMU_OPTIONS = "-display none -monitor none -chardev stdio,id=uart,signal=off -serial chardev:uart"
_QEMU_GDB_OPTIONS = (
    "-display none -monitor none -serial none -gdb chardev:gdb"
    " -chardev socket,id=gdb,fd={},server=on,wait=off,nodelay=on"
)
_OPENOCD_ADAPTER = """\
adapter driver remote_bitbang
remote_bitbang host {}
remote_bitbang port {}
"""
_OPENOCD_CORTEX_M = """\
transport select jtag
jtag newtap simulated cpu -irlen 4 -expected-id 0x0ba00477
dap create simulated.dap -chain-position simulated.cpu
target create simulated.core cortex_m -dap simulated.dap -ap-num 0
"""


@dataclass(frozen=True)
class Served:
    port: str  # for a mailbox: an OpenOCD configuration, or on QEMU a GDB server's HOST:PORT
    simulator: str
    process: "subprocess.Popen[bytes]"
    speaks_gdb: bool = False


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
        command: list[str | Path] = [qemu, "-M", board.name, "-kernel", image.elf]
        if image.build.mailbox:
            return _on_gdb_port(command)
        return on_pty([*command, *_QEMU_OPTIONS.split()], "QEMU")
    return serve_flash(board, image.flash_image(), mailbox=image.build.mailbox)


@contextmanager
def serve_flash(
    board: Board, flash: bytes, reset_address: int = 0, *, mailbox: bool = False
) -> Iterator[Served]:
    """Serve a board with this flash. An AVR's fuses can move its reset address to a bootloader."""
    cpu = cpu_named(board.target)
    numbers = [*astuple(board.flash), *astuple(board.ram), board.clock_hz, reset_address]
    with tempfile.NamedTemporaryFile(prefix="pymukummer-", suffix=".bin", buffering=0) as file:
        file.write(flash)
        program = compiled(cpu, "jtag" if mailbox else "board")
        command: list[str | Path] = [program, board.chip, file.name, *map(str, numbers)]
        with (
            on_jtag_port(command, cpu.emulator.name, _OPENOCD_CORTEX_M)
            if mailbox
            else on_pty(command, cpu.emulator.name) as served
        ):
            yield served


@contextmanager
def on_jtag_port(
    command: Sequence[str | Path], simulator: str, chain: str = ""
) -> Iterator[Served]:
    """A program built on native/remote_bitbang.h, and an OpenOCD configuration that reaches it.

    `chain` is the rest of that configuration, which tells OpenOCD what is behind the adapter.
    """
    with (
        tempfile.NamedTemporaryFile("w", prefix="pymukummer-", suffix=".cfg") as config,
        _listener() as listener,
        tools.started(command, stdin=listener) as process,
    ):
        config.write(_OPENOCD_ADAPTER.format(*listener.getsockname()) + chain)
        config.flush()
        listener.close()  # Otherwise a simulator that has died would seem to be listening.
        yield Served(config.name, simulator, process)


@contextmanager
def _on_gdb_port(qemu: Sequence[str | Path]) -> Iterator[Served]:
    with _listener() as listener:
        address, descriptor = "{}:{}".format(*listener.getsockname()), listener.fileno()
        options = _QEMU_GDB_OPTIONS.format(descriptor).split()
        with tools.started([*qemu, *options], pass_fds=[descriptor]) as process:
            listener.close()
            yield Served(address, "QEMU", process, speaks_gdb=True)


def _listener() -> socket.socket:
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def on_pty(command: Sequence[str | Path], simulator: str) -> Iterator[Served]:
    """A program whose standard input and output are the far end of a serial port."""
    try:
        import termios
        import tty
    except ImportError:
        raise ToolError(
            "a simulated board needs a pseudo-terminal, which this system lacks; WSL has them"
        ) from None
    with ExitStack() as stack:
        far, near = os.openpty()
        # The near end stays open, or the far end would fail between clients.
        stack.callback(os.close, near)
        with os.fdopen(far, "rb", buffering=0) as uart:
            port = os.ttyname(near)
            tty.setraw(near)
            settings = termios.tcgetattr(near)
            settings[tty.OFLAG] = 0  # QEMU turns output processing back on
            termios.tcsetattr(near, termios.TCSANOW, settings)
            process = stack.enter_context(tools.started(command, stdin=uart, stdout=uart))
        yield Served(port, simulator, process)
