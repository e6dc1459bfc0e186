"""A map to start from, guessed from the names and widths of the modules' ports."""

import re
import tempfile
import textwrap
from collections.abc import Sequence
from pathlib import Path

from pymukummer.operations import OPERATIONS, Operation, Part

from ..maps.tables import VERSION
from . import simulators
from .design import Port
from .mapfile import CONTROLS, is_mappable

_MOST_MODULES = 50
# What the name of a one-bit port contains, for each key. The first that fits takes the port.
_HINTS = {
    "clock": r"cl(oc)?k",
    "reset": r"rst|reset",
    "in_valid": r"valid|vld",
    "out_ready": r"ready|rdy",
    "start": r"start|go|begin|run|req|^(i_)?en(able)?(_i)?$",
    "out_valid": r"valid|vld",
    "done": r"done|finish|complete|ack",
    "in_ready": r"ready|rdy|busy",
    "ok": r"ok|good|err|fail",
}
_ACTIVE_LOW = r"(rst|reset)_?(n|b|ni)$|_n(_i)?$|^n_?(rst|reset)|busy|err|fail"


def starter(files: Sequence[Path], simulator: str | None) -> tuple[str, int]:
    """The map's text, and how many operations it has."""
    tables: dict[str, str] = {}
    unused = []
    with tempfile.TemporaryDirectory(prefix="pymukummer-") as work:
        tool = simulators.chosen(simulator, files, Path(work))
        tops = [name for name, module in tool.modules.items() if module.is_top]
        for module in [*tops, *(x for x in tool.modules if x not in tops)][:_MOST_MODULES]:
            ports = tool.modules[module].ports if module in tops else tool.ports(module, {})
            controls = _controls(ports)
            data = [p for p in ports if p.name not in {x.lstrip("!") for x in controls.values()}]
            operation = _operation(module, data, is_top=module in tops)
            if operation and operation.name not in tables:
                tables[operation.name] = _table(operation, module, controls, data)
            elif operation:
                table = textwrap.indent(_table(operation, module, controls, data), "# ")
                unused.append(f"# Or, in place of the table above:\n{table}")
            elif ports:
                listed = ", ".join(f"{p.way} {p.name}[{p.width}]" for p in ports)
                unused.append(f"# No guess for {module}: {listed}\n")
    head = (
        "# Guessed from names and widths: check every line. See docs/reference/devices.md.\n"
        f"version = {VERSION}\n"
        "lazy = false  # true if a result may be q or more, and right modulo q\n"
    )
    return "\n".join([head, *tables.values(), *unused]), len(tables)


def _controls(ports: Sequence[Port]) -> dict[str, str]:
    found: dict[str, str] = {}
    free = [port for port in ports if port.width == 1]
    for key, hint in _HINTS.items():
        for port in free:
            if port.way == CONTROLS[key] and re.search(hint, name := port.name.lower()):
                found[key] = f"!{port.name}" if re.search(_ACTIVE_LOW, name) else port.name
                free.remove(port)
                break
    if "in_valid" in found:
        found.pop("start", None)
    elif "in_ready" in found:  # with no valid beside it, a ready says that the result is
        found.setdefault("done", found.pop("in_ready"))
    if "done" in found:
        found.pop("out_valid", None)
    return found if "clock" in found else {}


def _shares(parts: Sequence[Part], ports: Sequence[Port]) -> dict[str, list[Port]] | None:
    """Each field takes the port of its name, or else the next ones until they are wide enough."""
    named = {port.name: port for port in ports if port.name in {part.name for part in parts}}
    free, shares = [port for port in ports if port.name not in named], {}
    for part in parts:
        bits, own = 8 * (part.size or 0), [named[part.name]] if part.name in named else []
        least = bits - bits // 32 if bits > 16 else 1
        while (width := sum(port.width for port in own)) < least and free:
            port = free.pop(0)
            if port.width > 8 or bits <= 8:  # or it is some setting
                own.append(port)
        if not least <= width <= bits + bits // 16:
            return None
        shares[part.name] = own
    return None if any(port.width > 16 for port in free) else shares


def _halves(parts: Sequence[Part], ports: Sequence[Port]) -> dict[str, list[Port]] | None:
    """Two operands of one size may share a port, with the first in its low half."""
    wide = [port for port in ports if port.width > 16]
    if len(wide) != 1 or wide[0].bounds or len(parts) != 2 or parts[0].size != parts[1].size:
        return None
    name, half = wide[0].name, wide[0].width // 2
    return _shares(parts, [Port(f"{name}[{n + half - 1}:{n}]", "input", half) for n in (0, half)])


def _fields(operation: Operation, ports: Sequence[Port]) -> dict[str, list[Port]] | None:
    given = [port for port in ports if port.way == "input"]
    inputs = _shares(operation.inputs, given) or _halves(operation.inputs, given)
    outputs = _shares(operation.outputs, [port for port in ports if port.way == "output"])
    return inputs | outputs if inputs and outputs else None


def _operation(module: str, ports: Sequence[Port], is_top: bool) -> Operation | None:
    """Of those that fit the ports, the one that the name suggests, or else a likely one."""

    def likelihood(operation: Operation) -> tuple[bool, bool]:
        word = operation.name.rpartition("_")[2][:3]
        is_named = re.search(f"{word}|{operation.known_as or word}", module.lower())
        return bool(is_named), word in ("mul", "sqr")

    fitting = [x for x in OPERATIONS.values() if is_mappable(x) and _fields(x, ports)]
    best = max(fitting, key=likelihood, default=None)
    return best if best and (is_top or likelihood(best)[0]) else None


def _table(operation: Operation, module: str, controls: dict[str, str], ports: list[Port]) -> str:
    fields = _fields(operation, ports) or {}
    lines = [f"[{operation.name}]", f'module = "{module}"']
    lines += [f'{key} = "{port}"' for key, port in controls.items()]
    if controls and not controls.keys() & {"done", "out_valid"}:
        lines.append("latency = 1  # if this is wrong, validate gives the right number")
    chosen = {name: [f'"{port.name}"' for port in own] for name, own in fields.items()}
    values = (
        f"{k} = {v[0] if len(v) == 1 else '[' + ', '.join(v) + ']'}" for k, v in chosen.items()
    )
    lines.append(f"ports = {{ {', '.join(values)} }}")
    mapped = {port.name.partition("[")[0] for own in fields.values() for port in own}
    if others := [x.name for x in ports if x.way == "input" and x.name not in mapped]:
        lines.append(f"constants = {{ {', '.join(f'{name} = 0' for name in others)} }}")
    return "\n".join(lines) + "\n"
