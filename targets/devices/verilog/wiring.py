"""How an operation's inputs and outputs lie on a module's ports."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.operations import Part
from pymukummer.params import Q

from ..maps.representation import Limbs, Representation
from ..maps.tables import Table, require
from .design import Port


class Bits(NamedTuple):
    """A port, or some of its bits."""

    text: str  # as the map names them
    port: Port
    low: int
    width: int

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1 << self.low

    def of(self, outputs: Mapping[str, str]) -> str:
        """Their binary digits, from those of each port."""
        end = self.port.width - self.low
        return outputs[self.port.name][end - self.width : end]


def read_bits(key: str, text: Any, ports: Mapping[str, Port], way: str) -> Bits:
    """From `name`, `name[high:low]`, or `name[index]` for a bit or an unpacked array's element."""
    fitting = {name: port for name, port in ports.items() if port.way == way}
    match = re.fullmatch(r"(.+?)(?: ?\[ ?(\d{1,6}) ?(?:: ?(\d{1,6}) ?)?\])?", str(text))
    remedy = f"give an {way}, or some bits of one, from {', '.join(fitting) or 'none'}"
    require(type(text) is str and match and match[1] in fitting, key, remedy)
    assert match
    port = fitting[match[1]]
    if match[2] is None:
        return Bits(text, port, 0, port.width)
    indices = port.indices or range(port.width)
    low, high = sorted((int(match[2]), int(match[3] or match[2])))
    remedy = f"the indices of {port.name} are from {indices[0]} to {indices[-1]}"
    require(low in indices and high in indices, key, remedy)
    size = port.width // len(indices)
    return Bits(text, port, indices.index(low) * size, (high - low + 1) * size)


@dataclass(frozen=True)
class Wiring:
    """A field's numbers, such as a point's coordinates, in equal shares of its ports' bits."""

    bits: tuple[Bits, ...]  # the lowest first
    count: int
    size: int  # of each number, in bytes
    signed: bool
    is_element: bool
    big_endian: bool  # the field's first byte is on the highest bits

    @property
    def share(self) -> int:
        return sum(each.width for each in self.bits) // self.count

    def encode(self, data: bytes) -> list[tuple[str, int]] | None:
        """Each port with the bits to set in it, or None if a number is too large for its share."""
        data, bits = data[:: -1 if self.big_endian else 1], 0
        for i in reversed(range(self.count)):
            number = int.from_bytes(data[i * self.size :][: self.size], "little")
            if number >> self.share:
                return None
            bits = bits << self.share | number
        values = []
        for each in self.bits:
            bits, value = divmod(bits, 1 << each.width)
            values.append((each.port.name, value << each.low))
        return values

    def decode(self, outputs: Mapping[str, str]) -> bytes:
        bits, data = int("".join(each.of(outputs) for each in reversed(self.bits)), 2), b""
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
        for part in parts:
            chosen = given.get(part.name, part.name)
            texts = chosen if type(chosen) is list and chosen else [chosen]
            own = tuple(read_bits(f"ports.{part.name}", text, ports, way) for text in texts)
            elements = representation.elements.get(part.name)
            wirings[part.name] = _wiring(
                part, own, elements.limbs if elements else None, big_endian
            )
    return wirings


def _wiring(part: Part, ports: tuple[Bits, ...], limbs: Limbs | None, big_endian: bool) -> Wiring:
    size, width = part.size or 0, sum(port.width for port in ports)
    if limbs is None:
        wiring = Wiring(ports, 1, size, False, False, big_endian)
        least = 1
    else:
        is_whole = limbs.size == ELEMENT_SIZE
        wiring = Wiring(ports, size // limbs.size, limbs.size, limbs.signed, is_whole, big_endian)
        least = Q.bit_length() if is_whole else max(limbs.widths)
    least = 8 * wiring.size if big_endian else least
    is_roomy = ports[0].port.way == "input" or wiring.is_element or wiring.share <= 8 * wiring.size
    require(is_roomy, f"ports.{part.name}", f"it has {width} bits, and can have {8 * size} at most")
    require(
        width % wiring.count == 0 and wiring.share >= least,
        f"ports.{part.name}",
        f"{width} bits do not divide into {wiring.count} of {least} or more"
        if wiring.count > 1
        else f"it has {width} bits, and needs {least} or more",
    )
    return wiring
