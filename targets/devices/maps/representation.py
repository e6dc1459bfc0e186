"""How an implementation stores an operation's values, where that is not the protocol's way.

    representation = read_representation(operation, top_of_the_map, its_table)
    stored_outputs = their_code(representation.encode(inputs))
    outputs = representation.decode(stored_outputs)

In between, `representation.stored` is the operation with the sizes that their code has.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate
from typing import Any

from pymukummer.encoding import ELEMENT_SIZE, elements, integer, integers, le
from pymukummer.operations import Draw, Form, Layer, Operation, Part
from pymukummer.params import Q

from .tables import Table, require

SHARED_KEYS = ("montgomery", "limbs", "limb_type")  # at the top of a map, or in one table
TABLE_KEYS = (*SHARED_KEYS, "plain", "coordinates", "offset")

_LIMB_TYPE = re.compile(r"(u?)int(8|16|32|64)(?:_t)?")
_DEGREES = (1, 2, -1)


@dataclass(frozen=True)
class Limbs:
    """One element as an array of integers, the lowest first. The last takes all that remains."""

    widths: tuple[int, ...] = (128,)  # in bits
    size: int = ELEMENT_SIZE  # the bytes in each limb
    signed: bool = False

    @property
    def shifts(self) -> tuple[int, ...]:
        """The element is the sum of each limb times 2 to this power."""
        return (0, *accumulate(self.widths[:-1]))

    @property
    def element_size(self) -> int:
        return self.size * len(self.widths)

    def encode(self, value: int) -> bytes:
        """The value as limbs. This raises OverflowError if the last cannot hold its share."""
        *lower, top = (value >> shift for shift in self.shifts)
        limbs = [*(limb % 2**width for limb, width in zip(lower, self.widths, strict=False)), top]
        return b"".join(limb.to_bytes(self.size, "little", signed=self.signed) for limb in limbs)

    def decode(self, data: bytes) -> int:
        return sum(
            int.from_bytes(data[i * self.size :][: self.size], "little", signed=self.signed)
            << shift
            for i, shift in enumerate(self.shifts)
        )


@dataclass(frozen=True)
class Elements:
    """A field's elements as stored: the i-th is factors[i] times element order[i], modulo q."""

    order: tuple[int, ...]
    factors: tuple[int, ...]
    limbs: Limbs

    def encode(self, data: bytes) -> bytes:
        values = integers(data)
        pairs = zip(self.order, self.factors, strict=True)
        return b"".join(self.limbs.encode(_times(values[i], factor)) for i, factor in pairs)

    def decode(self, data: bytes) -> bytes:
        size, values = self.limbs.element_size, {}
        for place, (i, factor) in enumerate(zip(self.order, self.factors, strict=True)):
            values[i] = _times(self.limbs.decode(data[place * size :][:size]), pow(factor, -1, Q))
        return elements(*(values[i] for i in sorted(values)))


def _times(value: int, factor: int) -> int:
    """The product modulo q, in 128 bits. It is fully reduced only if the value was."""
    if factor == 1 and 0 <= value < 2**128:
        return value
    return value * factor % Q + (0 if 0 <= value < Q else Q)


@dataclass(frozen=True)
class Representation:
    operation: Operation
    elements: Mapping[str, Elements]  # for every input and output that holds field elements
    offsets: Mapping[str, int]  # added to inputs that are numbers

    @cached_property
    def stored(self) -> Operation:
        """The operation, with the sizes that its fields have when stored."""

        def resized(parts: tuple[Part, ...]) -> tuple[Part, ...]:
            return tuple(
                replace(part, size=len(how.order) * how.limbs.element_size)
                if (how := self.elements.get(part.name))
                else part
                for part in parts
            )

        operation = self.operation
        return replace(
            operation, inputs=resized(operation.inputs), outputs=resized(operation.outputs)
        )

    def encode(self, inputs: Sequence[bytes]) -> tuple[bytes, ...] | None:
        """The inputs as they are stored, or None if one of them cannot be."""
        stored = []
        for part, value in zip(self.operation.inputs, inputs, strict=True):
            try:
                if part.name in self.offsets:
                    value = le(integer(value) + self.offsets[part.name], len(value))
                stored.append(
                    self.elements[part.name].encode(value) if part.holds_elements else value
                )
            except OverflowError:
                return None
        return tuple(stored)

    def decode(self, outputs: Sequence[bytes]) -> tuple[bytes, ...]:
        return tuple(map(self.decode_part, self.operation.outputs, outputs))

    def decode_part(self, part: Part, value: bytes) -> bytes:
        """One input or output, from the way that it is stored to the protocol's."""
        if part.name in self.offsets:
            return le((integer(value) - self.offsets[part.name]) % 256 ** len(value), len(value))
        return self.elements[part.name].decode(value) if part.holds_elements else value


def read_representation(operation: Operation, top: Table, table: Table) -> Representation:
    """Read the keys of an operation's table, and those at the top of its map."""

    def setting(key: str) -> tuple[str, Any]:
        return (f"{operation.name}.{key}", table[key]) if key in table else (key, top.get(key))

    parts = {p.name: p for p in (*operation.inputs, *operation.outputs) if p.holds_elements}
    numbers = [part.name for part in operation.inputs if part.form is Form.INTEGER]
    coordinates = _by_field(*setting("coordinates"), list(parts), "[1, 2, 3, -4]")
    offsets = _by_field(*setting("offset"), numbers, "-1")
    require(
        all(type(n) is int for n in offsets.values()), f"{operation.name}.offset", "give numbers"
    )

    plain = plain_fields(operation, table)
    require(
        type(plain) is list and all(type(name) is str and name in parts for name in plain),
        f"{operation.name}.plain",
        f"give a list from {', '.join(parts) or 'nothing: it has no field elements'}",
    )
    limbs, R = _limbs(setting("limbs"), setting("limb_type")), _factor(*setting("montgomery"))
    factors = {name: 1 if name in plain else R for name in parts}
    if R != 1 and not plain and (degree := _degree(operation)):
        # The inputs' bits were chosen to steer carries, so they go in unchanged, and the outputs
        # account for R.
        factors = {name: pow(R, 1 - degree, Q) for name in parts}
        factors |= {part.name: 1 for part in operation.inputs}

    stored = {}
    for name, part in parts.items():
        usual = list(range(1, (part.size or 0) // ELEMENT_SIZE + 1))
        given = coordinates.get(name, usual)
        require(
            type(given) is list and sorted(abs(n) if type(n) is int else 0 for n in given) == usual,
            f"{operation.name}.coordinates.{name}",
            f"give each of {usual} once, in the order stored, with a minus if it is negated",
        )
        stored[name] = Elements(
            tuple(abs(n) - 1 for n in given),
            tuple(factors[name] if n > 0 else Q - factors[name] for n in given),
            Limbs() if name in plain else limbs,
        )
    return Representation(operation, stored, offsets)


def plain_fields(operation: Operation, table: Table) -> Any:
    """By default, what the protocol's own functions take and give is plain, as on the wire."""
    on_wire = [part.name for part in (*operation.inputs, *operation.outputs) if part.holds_elements]
    return table.get("plain", on_wire if operation.layer is Layer.PROTOCOL else [])


def _by_field(key: str, given: Any, names: list[str], example: str) -> Table:
    require(given is None or names, key, "this operation has no field that it applies to")
    require(
        given is None or (type(given) is dict and given.keys() <= set(names)),
        key,
        f"give it by field, for {' or '.join(names)}, as in {{ {''.join(names[:1])} = {example} }}",
    )
    return given or {}


def _factor(key: str, given: Any) -> int:
    if power := re.fullmatch(r"2\^(-?[0-9]{1,4})", str(given)):
        return pow(2, int(power[1]), Q)
    is_number = type(given) is int and given % Q
    require(given is None or is_number, key, 'give R, if x is stored as x·R: "2^128", or a number')
    return int(given or 1) % Q


def _limbs(widths_setting: tuple[str, Any], type_setting: tuple[str, Any]) -> Limbs:
    (key, widths), (type_key, type_name) = widths_setting, type_setting
    if widths is None:
        require(type_name is None, type_key, "it needs limbs too")
        return Limbs()
    require(
        type(widths) is list
        and all(type(width) is int and 0 < width <= 64 for width in widths)
        and sum(widths[:-1]) < 128
        and sum(widths) >= 127,
        key,
        "give the bits of each, at most 64, and together 127 or more: [26, 26, 25, 25, 25]",
    )
    narrowest = next(bits for bits in (8, 16, 32, 64) if bits >= max(widths))
    kind = _LIMB_TYPE.fullmatch(str(type_name or f"uint{narrowest}"))
    require(kind, type_key, "the types are int8 to int64 and uint8 to uint64")
    assert kind
    bits, signed = int(kind[2]), not kind[1]
    require(max(widths) <= bits - signed, type_key, f"it cannot hold {max(widths)} bits")
    return Limbs(tuple(widths), bits // 8, signed)


@cache
def _degree(operation: Operation) -> int | None:
    """The d for which scaling each element of the input by λ scales each of the output by λ^d."""
    if operation.layer is not Layer.FIELD or not all(p.holds_elements for p in operation.outputs):
        return None

    def scaled(parts: tuple[Part, ...], values: Sequence[bytes], factor: int) -> tuple[bytes, ...]:
        return tuple(
            elements(*(x * factor % Q for x in integers(value))) if part.holds_elements else value
            for part, value in zip(parts, values, strict=True)
        )

    inputs = operation.typical_inputs(Draw("degree", operation.name))
    before = operation.expect(*inputs).outputs
    # The factor is 9 because a square must stay a square.
    after = operation.expect(*scaled(operation.inputs, inputs, 9)).outputs
    return next(
        (d for d in _DEGREES if scaled(operation.outputs, before, pow(9, d, Q)) == after), None
    )
