"""The modules and ports of a design, read from what each simulator writes of it."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from xml.etree import ElementTree

from pymukummer.errors import InputError

Node = Mapping[str, Any]


class Port(NamedTuple):
    name: str
    way: str  # "input", "output" or "inout"
    width: int  # For an unpacked array, that of all its elements, with the lowest index lowest.
    bounds: tuple[int, int] | None = None  # of an unpacked array, left and right

    @property
    def indices(self) -> range:
        """Those of an unpacked array's elements. Any other port has none."""
        return range(min(self.bounds), max(self.bounds) + 1) if self.bounds else range(0)


class Module(NamedTuple):
    ports: list[Port]  # in the order of their declaration
    is_top: bool  # No other module has an instance of it.


def from_vvp(program: str) -> dict[str, Module]:
    """From the program that Icarus compiles, in which each instance has a scope."""
    modules: dict[str, Module] = {}
    for scope in program.split(" .scope ")[1:]:
        if head := re.match(r'module, ".*" "(.*)" \d+ \d+(, \d+ \d+ \d+, \w+)?;', scope):
            arrays = re.findall(r'\.array\S* "(.*)", (-?\d+) (-?\d+)', scope)
            bounds = {name: (int(left), int(right)) for name, right, left in arrays}
            found = re.findall(r'\.port_info \d+ /(\w+) (\d+) "(.*)";', scope)
            ports = [Port(name, way.lower(), int(n), bounds.get(name)) for way, n, name in found]
            if not head[2] or head[1] not in modules:
                modules[head[1]] = Module(ports, is_top=not head[2])
    return modules


def from_json(text: str) -> dict[str, Module]:
    """From the tree that Verilator writes since its version 5.022."""
    tree = json.loads(text)
    types = {node["addr"]: node for node in _nodes(tree) if node["type"].endswith("DTYPE")}
    modules = [node for node in tree["modulesp"] if node["type"] == "MODULE"]
    top = min((module["level"] for module in modules), default=0)
    return {
        module["origName"]: Module(
            [
                _port(
                    node.get("verilogName", node["name"]), node["direction"], node["dtypep"], types
                )
                for node in module["stmtsp"]
                if node["type"] == "VAR" and node.get("direction", "NONE") != "NONE"
            ],
            module["level"] == top,
        )
        for module in modules
    }


def from_xml(text: str) -> dict[str, Module]:
    """From the tree that earlier versions of Verilator write. Its types become like the JSON's."""
    tree = ElementTree.fromstring(text)

    def converted(element: ElementTree.Element) -> Node:
        digits = (
            re.sub(r".*h", "", bound.attrib["name"]) for bound in element.findall("range/const")
        )
        return {
            "type": element.tag.upper(),
            "range": f"{element.get('left', 0)}:{element.get('right', 0)}",
            "declRange": ":".join(str((int(n, 16) ^ 2**31) - 2**31) for n in digits),
            "refDTypep": element.get("sub_dtype_id"),
            "membersp": list(map(converted, element.findall("memberdtype"))),
        }

    types = {each.attrib["id"]: converted(each) for each in tree.iterfind(".//typetable/*[@id]")}
    inner = {instance.get("defName") for instance in tree.iter("instance")}
    return {
        module.attrib["origName"]: Module(
            [
                _port(var.attrib["name"], var.attrib["dir"], var.attrib["dtype_id"], types)
                for var in module.findall("var[@dir]")
            ],
            module.get("name") not in inner,
        )
        for module in tree.iterfind("netlist/module")
    }


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for children in node.values():
        for child in children if isinstance(children, list) else ():
            yield from _nodes(child)


def _port(name: str, way: str, key: str, types: Mapping[str, Node]) -> Port:
    def inner(node: Node) -> Node:
        return types[node.get("refDTypep") or node["dtypep"]]

    def bounds(text: str) -> tuple[int, int]:
        left, right = map(int, text.strip("[]").split(":"))
        return left, right

    def count(text: str) -> int:
        left, right = bounds(text)
        return abs(left - right) + 1

    def width(node: Node) -> int:
        match node["type"]:
            case "BASICDTYPE":
                return count(node.get("range", "0:0"))
            case "PACKARRAYDTYPE":
                return count(node["declRange"]) * width(inner(node))
            case "STRUCTDTYPE" | "UNIONDTYPE":
                widths = [width(inner(member)) for member in node["membersp"]]
                return sum(widths) if node["type"] == "STRUCTDTYPE" else max(widths)
            case "REFDTYPE" | "ENUMDTYPE":
                return width(inner(node))
        raise InputError(
            f"the port {name} is neither a vector nor an unpacked array of one dimension."
            " Wrap its module in one whose ports are"
        )

    node = types[key]
    while node["type"] == "REFDTYPE":
        node = inner(node)
    if node["type"] != "UNPACKARRAYDTYPE":
        return Port(name, way.lower(), width(node))
    size = count(node["declRange"]) * width(inner(node))
    return Port(name, way.lower(), size, bounds(node["declRange"]))
