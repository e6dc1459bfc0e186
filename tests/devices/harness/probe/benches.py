"""Each way to a simulated board's mailbox, and a relay that can tamper with it."""

import re
import select
import socket
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pymukummer.targets import tools
from pymukummer.targets.devices.harness import gdb_probe, openocd_probe
from pymukummer.targets.devices.harness.mailbox import Firmware
from pymukummer.targets.routes import Gdb, OpenOcd
from pymukummer.targets.sim import serve

ROUTES = ("mem_ap", "cortex_m", "qemu", "openocd's gdb server")


@dataclass
class Bench:
    option: str
    value: str
    elf: Path
    simulator: subprocess.Popen

    @property
    def arguments(self):
        return self.option, self.value, "--elf", self.elf

    def device(self, timeout=10):
        if self.option == "--gdb":
            return Gdb(self.value, self.elf, timeout=timeout).open()
        return OpenOcd(Path(self.value), self.elf, timeout=timeout).open()

    def probe(self):
        if self.option == "--gdb":
            return gdb_probe.connect(self.value, Firmware.read(self.elf).replied)
        return openocd_probe.connect(Path(self.value))


@contextmanager
def bench(route, image, *, after_init="", tamper=None):
    """`tamper` gets the bytes to and from the simulator: see `relay`."""
    with ExitStack() as stack:
        board = stack.enter_context(serve(image, "qemu" if route == "qemu" else None))
        text = board.port if route == "qemu" else Path(board.port).read_text()
        if tamper:
            port = re.search(r"(?:port |:)(\d+)", text)[1]
            text = text.replace(port, str(stack.enter_context(relay(int(port), tamper))))
        if route == "qemu":
            yield Bench("--gdb", text, image.elf, board.process)
            return
        config = Path(stack.enter_context(TemporaryDirectory()), "my probe [1].cfg")
        if route == "mem_ap":
            text = text.replace("cortex_m", "mem_ap")
        config.write_text(text + (f"init\n{after_init}\n" if after_init else ""))
        if route in ("mem_ap", "cortex_m"):
            yield Bench("--openocd", str(config), image.elf, board.process)
        else:
            address = stack.enter_context(_gdb_server(config))
            yield Bench("--gdb", address, image.elf, board.process)


@contextmanager
def _gdb_server(config):
    ports = "bindto 127.0.0.1; gdb_port 0; tcl_port disabled; telnet_port disabled"
    command = ["openocd", "-c", ports, "-c", config.read_text()]
    with tools.started(command, stderr=subprocess.PIPE) as server:
        found = (re.search(rb"port (\d+) for gdb", line) for line in server.stderr)
        port = int(next(filter(None, found))[1])
        drain = threading.Thread(target=server.stderr.read, daemon=True)
        drain.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            server.kill()
            drain.join(10)


@contextmanager
def relay(port, tamper):
    """A port that leads to this one. `tamper(data, to_board)` returns what gets through."""
    done = threading.Event()

    def work():
        with (
            suppress(OSError),
            listener.accept()[0] as host,
            socket.create_connection(("127.0.0.1", port)) as board,
        ):
            for end in (host, board):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while not done.is_set():
                for source in select.select([host, board], [], [], 0.05)[0]:
                    if not (data := source.recv(1 << 16)):
                        return
                    (board if source is host else host).sendall(tamper(data, source is host))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            done.set()
            thread.join(10)
