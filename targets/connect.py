"""Opening any device: the one place that knows every route to one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pymukummer.errors import InputError

from .device import Device
from .devices.elf import ElfDevice
from .devices.harness import gdb_probe, openocd_probe, uart
from .devices.harness.commands import DEFAULT_TIMEOUT
from .devices.harness.mailbox import Firmware, attach
from .devices.software import program
from .devices.verilog import device as verilog
from .devices.verilog.simulators import SIMULATORS as VERILOG_SIMULATORS
from .fpga.host import bus as fpga_bus
from .fpga.host import connect as fpga
from .sim.serve import serve
from .toolchain.boards import TARGETS
from .toolchain.build import Image, build


@dataclass(frozen=True)
class Choice:
    """Which device, and how to reach it. Each field but `variant` is a command-line option."""

    target: str | None = None
    port: str | None = None
    baud: int | None = None
    timeout: float = DEFAULT_TIMEOUT
    simulator: str | None = None
    jtag: bool = False
    bus: bool = False
    openocd: Path | None = None
    gdb: str | None = None
    elf: Path | None = None
    map_file: Path | None = None
    command: str | None = None
    lazy: bool = False
    verilog: Sequence[Path] = ()
    waveform: Path | None = None
    variant: Mapping[str, Any] = field(default_factory=dict)  # keyword arguments of `build`

    def __post_init__(self) -> None:
        own = self.emulated, self.command, self.verilog or None
        routes = self.target, self.port, self.openocd, self.gdb, *own
        if self.target == "fpga":  # simulated, or on a board that --port or --openocd reaches
            if (self.port is not None) + bool(self.jtag or self.openocd) + self.bus > 1:
                raise InputError("Choose one way in: give --port, --jtag or --bus.")
            if self.gdb is not None or self.elf or self.command is not None or self.verilog:
                raise InputError("--gdb, --elf, --exec and --verilog are not for the target fpga.")
        elif self.jtag or self.bus:
            raise InputError("--jtag and --bus need the target fpga.")
        elif sum(value is not None for value in routes) != 1:
            raise InputError(
                f"Choose one device: {', '.join(TARGETS)} or fpga for our own in a simulator,"
                " or else one of --port, --openocd, --gdb, --elf, --exec and --verilog for yours."
            )
        elif self._has_probe and not self.elf:
            raise InputError("--openocd and --gdb need --elf.")
        if self.map_file and not (self.emulated or self.verilog):
            raise InputError("--map needs --verilog, or --elf without --openocd or --gdb.")
        if self.waveform and not self.verilog:
            raise InputError("--waveform needs --verilog.")
        if self.simulator and (self.simulator in VERILOG_SIMULATORS) != bool(self.verilog):
            raise InputError(f"--simulator {' or '.join(VERILOG_SIMULATORS)} goes with --verilog.")
        if (self.variant or (self.simulator and not self.verilog)) and self.target not in TARGETS:
            raise InputError(f"Build and simulator options need one of {', '.join(TARGETS)}.")
        if self.baud and self.port is None:
            raise InputError("--baud needs --port.")
        if self.lazy and self.command is None:
            raise InputError("--lazy needs --exec. Any other device says so itself, or in its map.")
        if not self.timeout > 0:
            raise InputError("--timeout must be a number.")

    @property
    def _has_probe(self) -> bool:
        return self.openocd is not None or self.gdb is not None

    @property
    def emulated(self) -> Path | None:
        """The ELF, if it is itself the device."""
        return None if self._has_probe else self.elf

    @cached_property
    def image(self) -> Image | None:
        """Our firmware, if that is the device."""
        return build(self.target, **self.variant) if self.target in TARGETS else None

    def open(
        self, *, stack: bool = False, names: Sequence[str] | None = None
    ) -> AbstractContextManager[Device]:
        """With `stack`, replies carry their stack use, which takes the device longer.

        If only the operations in `names` are wanted, a program is asked about no others.
        """
        if self.command is not None:
            return program.started(self.command, names, self.timeout, self.lazy)
        if self.verilog:
            if not self.map_file:
                raise InputError("--verilog needs --map.")
            files, timeout = self.verilog, self.timeout
            return verilog.opened(files, self.map_file, self.simulator, timeout, self.waveform)
        baud = self.baud or uart.DEFAULT_BAUD
        if self.target == "fpga":
            return self._open_fpga(baud)
        if self.image:
            return simulated(self.image, self.simulator, self.timeout, stack)
        if self.elf and self._has_probe:
            return _over_probe(self.openocd or str(self.gdb), self.elf, self.timeout, stack)
        if self.elf and self.map_file:
            return nullcontext(ElfDevice(self.elf, self.map_file, self.timeout))
        if self.port is None:
            raise InputError("--elf needs --map.")
        return uart.connect(self.port, baud, timeout=self.timeout, stack=stack)

    def _open_fpga(self, baud: int) -> AbstractContextManager[Device]:
        if self.bus:
            return fpga_bus.simulated(fpga_bus.design(), self.timeout)
        if self.port is not None:
            return fpga.over_uart(self.port, baud, self.timeout)
        if self.openocd:
            return fpga.over_jtag([self.openocd], self.timeout)
        return fpga.simulated(fpga.device_verilog(), self.jtag, self.timeout)


@contextmanager
def simulated(
    image: Image,
    simulator: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    stack: bool = False,
) -> Iterator[Device]:
    """A build of the firmware in a simulator, reached as a real board would be."""
    if image.mailbox:
        with serve(image, simulator) as board:
            server = board.port if simulator == "qemu" else Path(board.port)
            with _over_probe(server, image.elf, timeout, stack) as device:
                yield device
    else:
        with uart.connect_simulated(
            lambda: serve(image, simulator), timeout=timeout, stack=stack
        ) as device:
            yield device


@contextmanager
def _over_probe(server: Path | str, elf: Path, timeout: float, stack: bool) -> Iterator[Device]:
    """`server` is an OpenOCD configuration, or the HOST:PORT of a GDB server."""
    firmware = Firmware.read(elf)
    with (
        openocd_probe.connect(server)
        if isinstance(server, Path)
        else gdb_probe.connect(server, firmware.replied) as probe
    ):
        yield attach(probe, firmware, timeout, stack)
