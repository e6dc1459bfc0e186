"""Our C library on this computer, with its ladders run by the simulated core over its bus."""

import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pymukummer.kat import Placement
from pymukummer.operations import OPERATIONS, Operation, Role, operation_of

from ...device import ORDINARY, Device, Identity, Reply
from ...devices.harness import uart
from ...sim.serve import on_pty
from ...toolchain.build import build
from ..interface import NAME
from ..tools import verilator, verilog

_TOTALS = struct.Struct("2Q")  # as native/bus.cpp keeps them
_LADDER = OPERATIONS["ladder"]


class Cycles(NamedTuple):
    in_core: int  # while it is busy
    on_bus: int  # in transfers while it is idle. The CPU's own work is not counted


def design() -> str:
    return verilog.axi(1) + verilog.core("xc7")


def _runs_a_ladder(operation: Operation) -> bool:
    called = [OPERATIONS[name] for name in operation.calls]
    return _LADDER in called or any(map(_runs_a_ladder, called))


class OverBus:
    """A `Device` with those of the library's operations that use the core."""

    def __init__(self, library: Device, totals: Path) -> None:
        self._library, self._totals = library, totals
        self.cycles = Cycles(0, 0)  # of the last operation

    @property
    def identity(self) -> Identity:
        identity = self._library.identity
        names = frozenset(x for x in identity.operations if _runs_a_ladder(OPERATIONS[x]))
        name = f"our C library on this computer, with the {NAME}"
        return replace(identity, name=name, link="AXI4-Lite", operations=names)

    @property
    def retries(self) -> int:
        return self._library.retries

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ORDINARY
    ) -> Reply:
        before = _TOTALS.unpack(self._totals.read_bytes())
        reply = self._library.run(operation, inputs, placement)
        after = _TOTALS.unpack(self._totals.read_bytes())
        total, in_core = after[0] - before[0], after[1] - before[1]
        self.cycles = Cycles(in_core, total - in_core)
        if not total:  # it was refused before any ladder
            return replace(reply, cycles=None)
        name = operation.name
        if operation.role is Role.SIGN:  # The harness is given a secret, and not an expanded key.
            name += f", with the {operation_of(operation.scheme, Role.KEYGEN).name} before it,"
        remark = f"{name} takes {in_core:,} cycles in the core, and {total - in_core:,} on the bus."
        return replace(reply, cycles=total, remarks=(*reply.remarks, remark))


@contextmanager
def simulated(design: str, timeout: float) -> Iterator[OverBus]:
    probed = design.replace("output reg irq", "output wire core_is_busy,\noutput reg irq")
    probed = probed.replace("endmodule", "assign core_is_busy = window0_core_busy;\nendmodule", 1)
    model = verilator.library({"design.v": probed}, "bus.cpp")
    image = build("host", flags=["-DMK_FPGA", "-Xlinker", "--no-as-needed", "-Xlinker", str(model)])
    with tempfile.TemporaryDirectory(prefix="pymukummer-") as folder:
        totals = Path(folder, "cycles")
        totals.write_bytes(bytes(_TOTALS.size))
        command: list[str | Path] = ["env", f"MUKUMMER_CYCLES={totals}", image.elf]
        with uart.connect_simulated(
            lambda: on_pty(command, verilator.NAME), timeout=timeout, stack=False
        ) as library:
            yield OverBus(library, totals)
