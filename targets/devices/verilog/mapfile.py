"""The map: a TOML file that says which module does each operation, and how to drive it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from pymukummer.operations import OPERATIONS, Layer, Operation

from ..maps.bounds import read_bound
from ..maps.representation import SHARED_KEYS, TABLE_KEYS, Representation, read_representation
from ..maps.tables import Table, about, read_map_table, refuse_unknown, require
from .design import Port
from .simulators import Simulator
from .wiring import Bits, Wiring, read_bits, read_wiring

# The keys that name a one-bit port, and the way that it must point.
CONTROLS = {
    **dict.fromkeys(("clock", "reset", "start", "in_valid", "out_ready"), "input"),
    **dict.fromkeys(("done", "in_ready", "out_valid", "ok"), "output"),
}
_NEEDS = {  # a key, and what must come with it
    **dict.fromkeys(("reset", "start", "done", "latency", "in_valid", "out_valid"), "clock"),
    "in_ready": "in_valid",
    "out_ready": "out_valid",
}
_TOP_KEYS = ("version", "lazy", *SHARED_KEYS)
_UNIT_KEYS = (
    *("module", "parameters", "ports", "constants", *CONTROLS),
    *("latency", "max_cycles", "hold", "big_endian", "elements_below", *TABLE_KEYS),
)
_MOST_CYCLES = 2**31 - 1


class Control(NamedTuple):
    port: str
    active: int  # its level: 0 if the map puts ! before the port's name


@dataclass(frozen=True)
class Unit:
    """One table of a map: an instance of a module."""

    module: str
    parameters: Mapping[str, int]
    ports: Mapping[str, Port]
    controls: Mapping[str, Control]  # by the keys of CONTROLS
    constants: Mapping[str, int]  # by port
    representation: Representation
    inputs: Sequence[Wiring]  # in the order of the operation's
    outputs: Sequence[Wiring]
    latency: int
    max_cycles: int
    holds_inputs: bool  # until the result; if not, only until they are taken
    elements_below: int

    @property
    def operation(self) -> Operation:
        return self.representation.operation


@dataclass(frozen=True)
class Map:
    units: dict[str, Unit]  # by operation
    lazy: bool


def is_mappable(operation: Operation) -> bool:
    return all(part.size for part in operation.inputs)


def read_map(path: Path, simulator: Simulator) -> Map:
    table = read_map_table(path)
    with about(str(path)):
        refuse_unknown(table, (*_TOP_KEYS, *OPERATIONS), _UNIT_KEYS)
        lazy = table.get("lazy", False)
        require(type(lazy) is bool, "lazy", "give true or false")
        names = [name for name in OPERATIONS if name in table]
        require(names, "it maps no operation", "add a table, such as [field_mul]")
        return Map({x: _read_unit(OPERATIONS[x], table, simulator) for x in names}, lazy)


def _read_unit(operation: Operation, top: Table, simulator: Simulator) -> Unit:
    name, table = operation.name, top[operation.name]
    require(type(table) is dict, name, f"write it as a table, under the heading [{name}]")
    require(is_mappable(operation), name, "no port holds a message: use --port or --exec")
    refuse_unknown(table, _UNIT_KEYS, _TOP_KEYS, name)
    representation = read_representation(operation, top, table)
    with about(name):
        module, parameters = table.get("module"), _numbers(table, "parameters")
        require(type(module) is str and module.isidentifier(), "module", "give a module's name")
        ports = {port.name: port for port in simulator.ports(module, parameters)}
        controls = {key: _control(key, table[key], ports) for key in CONTROLS if key in table}
        _check_handshake(table)
        wirings = read_wiring(representation, table, ports)
        inputs, outputs = (
            [wirings[p.name] for p in x] for x in (operation.inputs, operation.outputs)
        )
        used = [Bits(x.port, ports[x.port], 0, 1) for x in controls.values()]
        used += (bits for wiring in inputs for bits in wiring.bits)
        constants = _constants(table, ports, used)
        require(operation.outputs or "ok" in table, "ok", "name the port that gives the verdict")
        holds = table.get("hold", "in_valid" not in table)
        require(type(holds) is bool, "hold", "give true or false")
        # A bit-serial multiplier takes over a hundred cycles, and a ladder thousands of products.
        patience = 100_000 if operation.layer is Layer.FIELD else 10_000_000
        latency, max_cycles = _cycles(table, "latency", 0), _cycles(table, "max_cycles", patience)
    return Unit(
        *(module, parameters, ports, controls, constants, representation, inputs, outputs),
        latency=latency,
        max_cycles=max_cycles,
        holds_inputs=holds,
        elements_below=read_bound(operation, table),
    )


def _one_of(names: Collection[str]) -> str:
    return f"give one of {', '.join(list(names)[:40])}" if names else "the module has no such port"


def _numbers(table: Table, key: str, names: str = r"[A-Za-z_]\w*") -> dict[str, int]:
    given = table.get(key, {})
    is_valid = type(given) is dict and all(
        re.fullmatch(names, name, re.ASCII) and type(value) is int for name, value in given.items()
    )
    require(is_valid, key, "give whole numbers by name, as in { mode = 1 }")
    return dict(given)


def _cycles(table: Table, key: str, default: int) -> int:
    cycles = table.get(key, default)
    is_valid = key not in table or (type(cycles) is int and 0 < cycles <= _MOST_CYCLES)
    require(is_valid, key, f"give a number of cycles, from 1 to {_MOST_CYCLES:,}")
    return int(cycles)


def _control(key: str, given: Any, ports: Mapping[str, Port]) -> Control:
    fitting = [port.name for port in ports.values() if (port.way, port.width) == (CONTROLS[key], 1)]
    name = str(given).removeprefix("!")
    require(name in fitting, key, f"it takes an {CONTROLS[key]} of one bit: {_one_of(fitting)}")
    return Control(name, int(name == given))


def _check_handshake(table: Table) -> None:
    for key, needed in _NEEDS.items():
        require(key not in table or needed in table, key, f"it needs {needed} too")
    require(not {"start", "in_valid"} <= table.keys(), "start", "give it or in_valid, not both")
    ends = [key for key in ("latency", "done", "out_valid") if key in table]
    remedy = "say when the result is ready, by just one of latency, done and out_valid"
    require(len(ends) == ("clock" in table), "clock", remedy)
    is_begun = "start" in table or "in_valid" in table
    require(is_begun or ends in ([], ["latency"]), "".join(ends), "it needs start or in_valid too")


def _constants(table: Table, ports: Mapping[str, Port], used: list[Bits]) -> dict[str, int]:
    """The constant bits of each port. Each input must be driven, and no bit by two things."""
    constants: dict[str, int] = {}
    for text, value in _numbers(table, "constants", ".+").items():
        used.append(bits := read_bits(f"constants.{text}", text, ports, "input"))
        require(0 <= value < 1 << bits.width, f"constants.{text}", "it does not fit the port")
        constants[bits.port.name] = constants.get(bits.port.name, 0) | value << bits.low
    for name in (port.name for port in ports.values() if port.way == "input"):
        masks = [bits.mask for bits in used if bits.port.name == name]
        require(
            masks, name, f"nothing drives this input: map it, or add constants = {{ {name} = 0 }}"
        )
        require(
            not any(a & b for a, b in combinations(masks, 2)),
            name,
            f'the map uses this input twice. Give each value its own bits, as in "{name}[126:0]".'
            " If they come one after another, wrap the module in one that takes them at once",
        )
    return constants
