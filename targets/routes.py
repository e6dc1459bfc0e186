"""The routes to a device. Each is a small record that knows how to open its device.

A route's fields are named for the command-line options that it takes.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import MISSING, dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from pymukummer.errors import InputError

from .device import Device
from .devices.elf import ElfDevice
from .devices.harness import gdb_probe, mailbox, openocd_probe, uart
from .devices.harness.commands import DEFAULT_TIMEOUT
from .devices.software import functions, program
from .devices.verilog import device as verilog
from .fpga.host import bus as fpga_bus
from .fpga.host import connect as fpga
from .sim.serve import serve
from .toolchain.boards import TARGETS
from .toolchain.build import BUILD_OPTIONS, Build, Image

Names = Sequence[str] | None
Opening = AbstractContextManager[Device]


@dataclass(frozen=True)
class Route(ABC):
    # Any one of these options chooses the route. A route with none is its target's default.
    chosen_by: ClassVar[tuple[str, ...]] = ()

    timeout: float = field(default=DEFAULT_TIMEOUT, kw_only=True)  # seconds, for one operation

    def __post_init__(self) -> None:
        if not self.timeout > 0:
            raise InputError("--timeout must be a number above 0.")

    @abstractmethod
    def open(self, *, stack: bool = False, names: Names = None) -> Opening:
        """The device. With `stack`, its replies give their stack use, which takes it longer.

        If `names` is given, the caller will ask for no other operations.
        """

    @property
    def firmware(self) -> Image | None:
        """Our own firmware, if that is what the device runs."""
        return None

    @classmethod
    def options(cls) -> set[str]:
        """The names of all the options that go with this route."""
        return {*cls.chosen_by, *(each.name for each in fields(cls))}

    @classmethod
    def from_options(cls, target: str | None, options: Mapping[str, Any]) -> Self:
        return cls(**{f.name: options[f.name] for f in fields(cls) if f.name in options})


@dataclass(frozen=True)
class Simulated(Route):
    """Our firmware in a simulator, reached as a real board would be."""

    build: Build
    simulator: str | None = None

    @cached_property
    def firmware(self) -> Image:
        return self.build.compile()

    @property
    def allows_direct_calls(self) -> bool:
        """Whether the library may be called in an emulator, since no option asks for a board."""
        return bool(self.build.cpu) and not (self.simulator or self.build.mailbox)

    def open(self, *, stack: bool = False, names: Names = None) -> Opening:
        return simulated(self.firmware, self.simulator, self.timeout, stack)

    @classmethod
    def options(cls) -> set[str]:
        return super().options() | set(BUILD_OPTIONS)

    @classmethod
    def from_options(cls, target: str | None, options: Mapping[str, Any]) -> Self:
        build = Build(str(target), **{k: v for k, v in options.items() if k in BUILD_OPTIONS})
        return super().from_options(target, {**options, "build": build})


@dataclass(frozen=True)
class SerialPort(Route):
    """A board that runs the harness, on a serial port or a pyserial URL."""

    chosen_by = ("port",)
    port: str
    baud: int = uart.DEFAULT_BAUD

    def open(self, *, stack: bool = False, names: Names = None) -> Opening:
        return uart.connect(self.port, self.baud, timeout=self.timeout, stack=stack)


@dataclass(frozen=True)
class OpenOcd(Route):
    """A board that runs `elf`, whose mailbox OpenOCD reaches with this configuration."""

    chosen_by = ("openocd",)
    openocd: Path
    elf: Path

    @contextmanager
    def open(self, *, stack: bool = False, names: Names = None) -> Iterator[Device]:
        firmware = mailbox.Firmware.read(self.elf)
        with openocd_probe.connect(self.openocd) as probe:
            yield mailbox.attach(probe, firmware, self.timeout, stack)


@dataclass(frozen=True)
class Gdb(Route):
    """A board that runs `elf`, whose mailbox the GDB server at HOST:PORT reaches."""

    chosen_by = ("gdb",)
    gdb: str
    elf: Path

    @contextmanager
    def open(self, *, stack: bool = False, names: Names = None) -> Iterator[Device]:
        firmware = mailbox.Firmware.read(self.elf)
        with gdb_probe.connect(self.gdb, firmware.replied) as probe:
            yield mailbox.attach(probe, firmware, self.timeout, stack)


@dataclass(frozen=True)
class Elf(Route):
    """The functions of an ELF, called in an emulator as its map says."""

    chosen_by = ("elf",)
    elf: Path
    map_file: Path | None = None  # without one, the commands write a starter

    def open(
        self, *, stack: bool = False, names: Names = None
    ) -> AbstractContextManager[ElfDevice]:
        if not self.map_file:
            raise InputError("--elf needs --map.")
        device = ElfDevice(
            self.elf, self.map_file, self.timeout, skip_absent=bool(names), needed=names or ()
        )
        return nullcontext(device)


@dataclass(frozen=True)
class Verilog(Route):
    """Verilog modules, driven in a simulator as their map says."""

    chosen_by = ("verilog",)
    verilog: Sequence[Path]
    map_file: Path | None = None  # without one, the commands write a starter
    simulator: str | None = None
    waveform: Path | None = None

    def open(self, *, stack: bool = False, names: Names = None) -> Opening:
        if not self.map_file:
            raise InputError("--verilog needs --map.")
        return verilog.opened(
            self.verilog, self.map_file, self.simulator, self.timeout, self.waveform
        )


@dataclass(frozen=True)
class Program(Route):
    """A program that reads a line for each case, and writes a line."""

    chosen_by = ("command",)
    command: str
    lazy: bool = False
    hedged: bool = False

    def open(self, *, stack: bool = False, names: Names = None) -> Opening:
        return program.started(self.command, names, self.timeout, self.lazy, self.hedged)


@dataclass(frozen=True)
class Functions(Route):
    """Python functions in this process, by the names of their operations."""

    operations: Mapping[str, Callable[..., object]]
    lazy: bool = False
    hedged: bool = False

    def __post_init__(self) -> None:
        self.open()  # This checks each function's parameters, where the caller's mistake is.

    def open(self, *, stack: bool = False, names: Names = None) -> Opening:
        return nullcontext(functions.Functions(self.operations, self.lazy, self.hedged))


@dataclass(frozen=True)
class SimulatedFpga(Route):
    """Our FPGA core in Verilator, reached by its UART or its JTAG port."""

    jtag: bool = False

    def open(self, *, stack: bool = False, names: Names = None) -> Opening:
        return fpga.simulated(fpga.device_verilog(), self.jtag, self.timeout)


@dataclass(frozen=True)
class FpgaBus(Route):
    """Our C library on this computer, whose ladders the simulated core runs over its bus."""

    chosen_by = ("bus",)

    def open(self, *, stack: bool = False, names: Names = None) -> Opening:
        return fpga_bus.simulated(fpga_bus.design(), self.timeout)


@dataclass(frozen=True)
class FpgaPort(SerialPort):
    """Our FPGA core on a board, reached by its UART."""

    def open(self, *, stack: bool = False, names: Names = None) -> Opening:
        return fpga.over_uart(self.port, self.baud, self.timeout)


@dataclass(frozen=True)
class FpgaOpenOcd(Route):
    """Our FPGA core on a board, whose JTAG port OpenOCD reaches with this configuration."""

    chosen_by = ("openocd",)
    openocd: Path

    def open(self, *, stack: bool = False, names: Names = None) -> Opening:
        return fpga.over_jtag([self.openocd], self.timeout)

    @classmethod
    def options(cls) -> set[str]:
        return super().options() | {"jtag"}  # which says nothing new, and is true


# The first of a target's routes that an option chooses is taken. A user's device has no target.
_ROUTES: dict[str | None, tuple[type[Route], ...]] = {
    **dict.fromkeys(TARGETS, (Simulated,)),
    "fpga": (FpgaBus, FpgaPort, FpgaOpenOcd, SimulatedFpga),
    None: (SerialPort, OpenOcd, Gdb, Elf, Program, Verilog),
}
OWN_TARGETS = tuple(target for target in _ROUTES if target)
OPTIONS = {name for kinds in _ROUTES.values() for kind in kinds for name in kind.options()}
_FLAGS = {"map_file": "--map", "command": "--exec"}
_ONE_DEVICE = (
    f"Choose one device: {', '.join(OWN_TARGETS)} for our own in a simulator, or else one of"
    " --port, --openocd, --gdb, --elf, --exec and --verilog for yours."
)


def choose(target: str | None, **options: Any) -> Route:
    """The route that a target and options name. An option that is None was not given."""
    if target not in _ROUTES:
        raise InputError(f"no target is named {target!r}; there are {', '.join(OWN_TARGETS)}")
    given = {name: value for name, value in options.items() if value is not None}
    kinds = (k for k in _ROUTES[target] if not k.chosen_by or given.keys() & k.chosen_by)
    if not (kind := next(kinds, None)):
        raise InputError(_ONE_DEVICE)
    title = " ".join(filter(None, [target, *map(_flag, kind.chosen_by)]))
    for name in sorted(given.keys() - kind.options()):
        raise InputError(f"{_flag(name)} does not go with {title}. {_where_it_goes(name)}")
    for each in fields(kind):
        if each.default is MISSING and each.name not in {*given, "build"}:
            raise InputError(f"{title} needs {_flag(each.name)}.")
    return kind.from_options(target, given)


def _flag(option: str) -> str:
    return _FLAGS.get(option, f"--{option.replace('_', '-')}")


def _where_it_goes(option: str) -> str:
    if any(option in kind.chosen_by for kind in _ROUTES[None]):
        return _ONE_DEVICE
    owners = (
        target or _flag(kind.chosen_by[0])
        for target, kinds in _ROUTES.items()
        for kind in kinds
        if option in kind.options()
    )
    return f"It goes with {' or '.join(dict.fromkeys(owners))}."


@contextmanager
def simulated(
    image: Image,
    simulator: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    stack: bool = False,
) -> Iterator[Device]:
    """Any image of the harness in a simulator, reached by its mailbox or else by its UART."""
    if image.build.mailbox:
        with serve(image, simulator) as board:
            route = (
                Gdb(board.port, image.elf, timeout=timeout)
                if board.speaks_gdb
                else OpenOcd(Path(board.port), image.elf, timeout=timeout)
            )
            with route.open(stack=stack) as device:
                yield device
    else:
        with uart.connect_simulated(
            lambda: serve(image, simulator), timeout=timeout, stack=stack
        ) as device:
            yield device
