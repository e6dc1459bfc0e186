"""What `bench fpga` measures."""

import operator
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from pymukummer import kat
from pymukummer.analysis.published import SCHEME
from pymukummer.errors import Error, Exit, InputError
from pymukummer.operations import Draw, Operation

from ...devices.harness.commands import DEFAULT_TIMEOUT
from ..microcode.programs import PROTOCOL_OPERATIONS, programs
from ..tools import synthesis, verilog
from ..tools.export import CLUSTER_CORES
from ..tools.synthesis import Resources
from . import bus, pins, upsets

FLIPS = 250  # in each group of registers

ZYNQ_7020 = Resources(dsp=220, luts=53_200, registers=106_400, block_rams=140)


class WrongCoreError(Error):
    exit_code = Exit.WRONG


@dataclass(frozen=True)
class Measured:
    cycles: dict[str, int]  # for a pair, by operation
    step_cycles: int
    library: dict[str, bus.Cycles]  # of the C library's operations, with the core on its bus
    core: Resources
    cluster: Resources
    upsets: dict[str, Counter[upsets.Effect]]
    yosys: str

    @property
    def fits(self) -> bool:
        return all(map(operator.le, astuple(self.cluster), astuple(ZYNQ_7020)))


def measure(names: Sequence[str] | None, seed: str) -> Measured:
    operations = kat.select(PROTOCOL_OPERATIONS if names is None else names)
    if not operations:
        raise InputError("no operation was named")
    if missing := [o.name for o in operations if o.name not in PROTOCOL_OPERATIONS]:
        raise InputError(f"the core has no {missing[0]}; it has {', '.join(PROTOCOL_OPERATIONS)}")
    yosys = synthesis.yosys_version()
    with pins.simulated(verilog.core("xc7"), expose_registers=True) as core:
        cycles = {operation.name: pair_cycles(core, operation, seed) for operation in operations}
        effects = upsets.campaign(core, FLIPS)
    step_cycles = len(programs()["scalarmult"].loop)
    return Measured(
        cycles, step_cycles, library_cycles(seed), *synthesis.xilinx(CLUSTER_CORES), effects, yosys
    )


def library_cycles(seed: str) -> dict[str, bus.Cycles]:
    """The library's cycles in the core and on the bus. Signing starts from an expanded key."""
    cycles = {}
    with bus.simulated(bus.design(), DEFAULT_TIMEOUT) as device:
        for operation in kat.select(SCHEME):
            inputs = operation.typical_inputs(Draw(seed, operation.name))
            if device.run(operation, inputs).outputs != operation.expect(*inputs).outputs:
                raise WrongCoreError(f"over the bus, the library gets {operation.name} wrong")
            cycles[operation.name] = device.cycles
    cycles["sign"] = bus.Cycles(*map(operator.sub, cycles["sign"], cycles["keygen"]))
    return cycles


def pair_cycles(core: pins.Pins, operation: Operation, seed: str = kat.DEFAULT_SEED) -> int:
    """The one cycle count of all the operation's vectors, each run rightly in each slot."""
    cases, counts = list(kat.cases(operation, seed)), set()
    for both in zip(cases, cases[1:] + cases[:1], strict=True):
        *outputs, cycles = core.pair(operation, *(b"".join(case.inputs) for case in both))
        counts.add(cycles)
        for case, output in zip(both, outputs, strict=True):
            if output != b"".join(case.expected.outputs):
                raise WrongCoreError(f"the core gets {operation.name} case {case.tc_id} wrong")
    if len(counts) != 1:
        raise WrongCoreError(f"{operation.name} takes from {min(counts)} to {max(counts)} cycles")
    return counts.pop()
