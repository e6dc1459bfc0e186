"""How an operation's inputs and outputs lie on a module's ports."""

from collections.abc import Mapping
from dataclasses import dataclass

from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.operations import Part
from pymukummer.params import Q

from ..maps.representation import Limbs, Representation
from ..maps.tables import Table, require
from .simulators import Port


@dataclass(frozen=True)
class Wiring:
    """A field's numbers, such as a point's coordinates, in equal shares of its ports' bits."""

    ports: tuple[Port, ...]  # the lowest first
    count: int
    size: int  # of each number, in bytes
    signed: bool
    is_element: bool
    big_endian: bool  # the field's first byte is on the highest bits

    @property
    def share(self) -> int:
        return sum(port.width for port in self.ports) // self.count

    def encode(self, data: bytes) -> dict[str, int] | None:
        """By port, or None if a number is too large for its share."""
        data, bits = data[:: -1 if self.big_endian else 1], 0
        for i in reversed(range(self.count)):
            number = int.from_bytes(data[i * self.size :][: self.size], "little")
            if number >> self.share:
                return None
            bits = bits << self.share | number
        values = {}
        for port in self.ports:
            bits, values[port.name] = divmod(bits, 1 << port.width)
        return values

    def decode(self, values: Mapping[str, int]) -> bytes:
        bits, data = 0, b""
        for port in reversed(self.ports):
            bits = bits << port.width | values[port.name]
        for _ in range(self.count):
            bits, number = divmod(bits, 1 << self.share)
            if self.signed and number >> self.share - 1:
                number -= 1 << self.share
            if self.is_element and number >> 8 * self.size:
                number = number % Q + Q  # the same residue, and still not reduced
            data += number.to_bytes(self.size, "little", signed=self.signed)
        return data[:: -1 if self.big_endian else 1]


def read_wiring(
    representation: Representation, table: Table, ports: Mapping[str, Port]
) -> dict[str, Wiring]:
    """A field that the table leaves out is on the port of its own name."""
    stored, given = representation.stored, table.get("ports", {})
    names = [part.name for part in (*stored.inputs, *stored.outputs)]
    is_valid = type(given) is dict and given.keys() <= set(names)
    require(
        is_valid, "ports", f'name the ports of {", ".join(names)}, as in {{ {names[0]} = "x" }}'
    )
    big_endian = table.get("big_endian", False)
    require(type(big_endian) is bool, "big_endian", "give true or false")
    wirings = {}
    for way, parts in (("input", stored.inputs), ("output", stored.outputs)):
        fitting = {name: port for name, port in ports.items() if port.way == way}
        for part in parts:
            chosen = given.get(part.name, part.name)
            chosen = chosen if type(chosen) is list else [chosen]
            require(
                chosen and all(type(name) is str and name in fitting for name in chosen),
                f"ports.{part.name}",
                f"give an {way}, or a list of them, from {', '.join(fitting) or 'none'}",
            )
            elements = representation.elements.get(part.name)
            own = tuple(fitting[name] for name in chosen)
            wirings[part.name] = _wiring(
                part, own, elements.limbs if elements else None, big_endian
            )
    return wirings


def _wiring(part: Part, ports: tuple[Port, ...], limbs: Limbs | None, big_endian: bool) -> Wiring:
    size, width = part.size or 0, sum(port.width for port in ports)
    if limbs is None:
        wiring = Wiring(ports, 1, size, False, False, big_endian)
        least = 1
    else:
        is_whole = limbs.size == ELEMENT_SIZE
        wiring = Wiring(ports, size // limbs.size, limbs.size, limbs.signed, is_whole, big_endian)
        least = Q.bit_length() if is_whole else max(limbs.widths)
    least = 8 * wiring.size if big_endian else least
    is_roomy = ports[0].way == "input" or wiring.is_element or wiring.share <= 8 * wiring.size
    require(is_roomy, f"ports.{part.name}", f"it has {width} bits, and can have {8 * size} at most")
    require(
        width % wiring.count == 0 and wiring.share >= least,
        f"ports.{part.name}",
        f"{width} bits do not divide into {wiring.count} of {least} or more"
        if wiring.count > 1
        else f"it has {width} bits, and needs {least} or more",
    )
    return wiring
