"""Reaching the core, simulated or on a board, by its UART or its JTAG port."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from ...device import Device
from ...devices.harness.commands import HarnessDevice
from ...devices.harness.uart import DEFAULT_BAUD, Uart
from ...sim.serve import Served, on_jtag_port, on_pty
from ..tools import verilator, verilog
from . import jtag as fpga_jtag
from .slots import BothSlots, pair_over

# A real bit time would only slow the simulation.
_DIVISOR = 4


def device_verilog() -> str:
    """The design that is routed, with a faster UART."""
    return verilog.device("ecp5", _DIVISOR, clock_hz=None)


def _model(design: str) -> Path:
    return verilator.compiled(
        {"design.v": design}, "device.cpp", ["-CFLAGS", f"-DDIVISOR={_DIVISOR}"]
    )


def serve(design: str) -> AbstractContextManager[Served]:
    """The simulated device, with its UART on a pseudo-terminal."""
    return on_pty([_model(design), "uart"], verilator.NAME)


def serve_jtag(design: str) -> AbstractContextManager[Served]:
    """The simulated device, with its TAP behind an OpenOCD configuration."""
    return on_jtag_port([_model(design), "jtag"], verilator.NAME)


@contextmanager
def simulated(design: str, jtag: bool, timeout: float) -> Iterator[Device]:
    @contextmanager
    def port() -> Iterator[str]:
        with serve(design) as served:
            yield served.port

    if jtag:
        with (
            serve_jtag(design) as served,
            over_jtag([Path(served.port)], timeout, served.simulator) as device,
        ):
            yield device
    else:
        with _over_uart(port, DEFAULT_BAUD, timeout, verilator.NAME) as device:
            yield device


def over_uart(port: str, baud: int, timeout: float) -> AbstractContextManager[Device]:
    return _over_uart(lambda: nullcontext(port), baud, timeout, None)


@contextmanager
def over_jtag(
    adapter: list[Path], timeout: float, simulator: str | None = None
) -> Iterator[Device]:
    with fpga_jtag.connect(adapter, timeout, simulator) as core:
        yield BothSlots(core, core.pair)


@contextmanager
def _over_uart(
    port: Callable[[], AbstractContextManager[str]],
    baud: int,
    timeout: float,
    simulator: str | None,
) -> Iterator[Device]:
    with Uart(port, baud) as uart:
        device = HarnessDevice(uart, timeout=timeout, simulator=simulator, stack=False)
        yield BothSlots(device, pair_over(uart, timeout))
