"""The notation for one argument of a function, such as `uint64 length` or `a -> r`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from hashlib import shake_128

from pymukummer.errors import InputError
from pymukummer.operations import Operation

from ...sim.machine import PAINT, Machine

LENGTH, STATUS = "length", "status"
ENTROPY = "(entropy)"  # This value seeds what `random[N]` holds. No field can have such a name.

_NUMBER = r"0x[0-9a-fA-F]{1,16}|0|[1-9][0-9]{0,19}"
_TYPE = r"u?int(?:8|16|32|64)(?:_t)?|int|size_t"

Values = Mapping[str, bytes]


def field_sizes(operation: Operation) -> dict[str, int | None]:
    """Every field that a map may name: the operation's own, and those derived from a secret."""
    parts = (*operation.outputs, *operation.inputs, *(part for part, _ in operation.derived))
    return {part.name: part.size for part in parts}


@lru_cache(maxsize=64)
def _derived(derive: Callable[[bytes], bytes], secret: bytes) -> bytes:
    """The model takes as long to derive a key as the emulator does to sign with it."""
    return derive(secret)


def field_values(operation: Operation, inputs: tuple[bytes, ...]) -> Values:
    """What each name stands for before a call. The outputs hold the machine's paint."""
    values = {part.name: value for part, value in zip(operation.inputs, inputs, strict=True)}
    values |= {part.name: _derived(derive, values["secret"]) for part, derive in operation.derived}
    values |= {part.name: bytes([PAINT]) * (part.size or 0) for part in operation.outputs}
    return values | {LENGTH: len(values.get("message", b"")).to_bytes(8, "little")}


@dataclass(frozen=True)
class IntegerType:
    size: int
    signed: bool

    @classmethod
    def named(cls, name: str, word: int) -> "IntegerType":
        if not re.fullmatch(_TYPE, name):
            raise InputError("the types are int, size_t, int8 to int64 and uint8 to uint64")
        bits = re.sub(r"\D", "", name)
        return cls(int(bits) // 8 if bits else word, name.startswith("int"))

    @property
    def most(self) -> int:
        return (1 << 8 * self.size - self.signed) - 1

    def holds(self, value: int) -> bool:
        return (-self.most - 1 if self.signed else 0) <= value <= self.most

    def decode(self, data: bytes) -> int:
        return int.from_bytes(data, "little", signed=self.signed)

    def narrowed(self, value: int) -> int:
        """The value as C would convert it to this type."""
        return self.decode((value % 256**self.size).to_bytes(self.size, "little"))


@dataclass(frozen=True)
class Slice:
    """Some or all of the bytes of an input or output."""

    name: str
    span: slice
    is_output: bool

    def content(self, values: Values) -> bytes:
        return values[self.name][self.span]


@dataclass(frozen=True)
class Integer:
    type: IntegerType
    name: str | None  # LENGTH or a short field, to which `offset` is added
    offset: int

    def value(self, values: Values) -> int:
        return self.offset + (int.from_bytes(values[self.name], "little") if self.name else 0)

    def content(self, values: Values) -> bytes:
        return self.value(values).to_bytes(self.type.size, "little", signed=self.type.signed)


@dataclass(frozen=True)
class Status:
    type: IntegerType

    def content(self, values: Values) -> bytes:
        return bytes([PAINT]) * self.type.size


@dataclass(frozen=True)
class Scratch:
    size: Integer

    def content(self, values: Values) -> bytes:
        return bytes([PAINT]) * self.size.value(values)


@dataclass(frozen=True)
class Constant:
    data: bytes

    def content(self, values: Values) -> bytes:
        return self.data


@dataclass(frozen=True)
class Random(Constant):
    """Fresh random bytes. `data` has their length, and is what a call from a clean state gets."""

    def content(self, values: Values) -> bytes:
        if ENTROPY not in values:
            return self.data
        return shake_128(values[ENTROPY] + self.data).digest(len(self.data))


Piece = Slice | Integer | Status | Scratch | Constant


def is_written(piece: Piece) -> bool:
    """Whether the function decides what the piece holds."""
    return piece.is_output if isinstance(piece, Slice) else isinstance(piece, Status | Scratch)


@dataclass(frozen=True, eq=False)
class Buffer:
    """An argument that is a pointer."""

    text: str
    before: tuple[Piece, ...]  # what it holds at the call
    after: tuple[Piece, ...]  # what it holds at the return
    overwritten: bool  # all of it may be written, and not just the pieces that are results

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return self.before + self.after if self.overwritten else self.after

    @property
    def grows(self) -> bool:
        """Whether its size depends on the message's."""
        sizes = (piece.size.name for piece in self.pieces if isinstance(piece, Scratch))
        return "message" in self.fields or LENGTH in sizes

    @property
    def fields(self) -> set[str]:
        return {piece.name for piece in self.pieces if isinstance(piece, Slice)}


Argument = Integer | Buffer


def parse(text: str, operation: Operation, machine: Machine) -> Argument:
    text = " ".join(text.split())
    if text.startswith("&"):
        return _address(text[1:].strip(), machine)

    def pieces(side: str) -> tuple[Piece, ...]:
        words = side.split("||") if side.strip() else []
        return tuple(_piece(word.strip(), operation, machine.word) for word in words)

    left, arrow, right = text.partition("->")
    before, after = pieces(left), pieces(right)
    if not before + after:
        raise InputError("it is empty; for a null pointer, write size_t 0")
    if arrow:
        if any(is_written(piece) and not isinstance(piece, Scratch) for piece in before):
            raise InputError("a result belongs on the right of ->")
        return Buffer(text, before, after, overwritten=True)
    if len(before) == 1 and isinstance(before[0], Integer):
        return before[0]
    return Buffer(text, before, before, overwritten=False)


def _address(name: str, machine: Machine) -> Integer:
    symbol = machine.symbol(name)
    to_pointer = machine.cpu.convention.function_pointer if symbol.is_function else int
    pointer = to_pointer(symbol.address)
    kind = IntegerType(machine.word, signed=False)
    if not kind.holds(pointer):
        raise InputError(f"it lies at {symbol.address:#x}, out of a pointer's reach")
    return Integer(kind, None, pointer)


def _piece(text: str, operation: Operation, word: int) -> Piece:
    if match := re.fullmatch(r"hex ((?:[0-9a-fA-F]{2} ?)+)", text):
        return Constant(bytes.fromhex(match[1]))
    if match := re.fullmatch(r"random ?\[ ?([1-9][0-9]{0,3}) ?\]", text):
        return Random(shake_128(text.encode()).digest(int(match[1])))
    if match := re.fullmatch(r"scratch ?\[(.*)\]", text):
        size = _integer(match[1].strip(), IntegerType(2, signed=False), operation)
        if size.name not in (None, LENGTH):
            raise InputError("the size of scratch is a number, or length plus a number")
        return Scratch(size)
    if match := re.fullmatch(r"(\w+)(?: ?\[ ?([0-9]{1,5}) ?: ?([0-9]{1,5}) ?\])?", text):
        span = slice(int(match[2]), int(match[3])) if match[2] else None
        return _field(match[1], span, operation)
    if match := re.fullmatch(r"(\w+) (.+)", text):
        kind = IntegerType.named(match[1], word)
        return Status(kind) if match[2] == STATUS else _integer(match[2], kind, operation)
    raise InputError("expected fields, integers, scratch[N], random[N] or hex, joined by || or ->")


def _field(name: str, span: slice | None, operation: Operation) -> Slice:
    sizes = field_sizes(operation)
    if name in (LENGTH, STATUS) or re.fullmatch(_NUMBER, name):
        raise InputError(f"give its type too, as in uint32 {name}")
    if name not in sizes:
        raise InputError(f"{operation.name} has no such field; it has {', '.join(sizes)}")
    size = sizes[name]
    if span and size is None:
        raise InputError("a message cannot be cut")
    if span and not span.start < span.stop <= size:
        raise InputError(f"give a range of bytes within {name}[0:{size}]")
    return Slice(name, span or slice(0, size), any(name == p.name for p in operation.outputs))


def _integer(text: str, kind: IntegerType, operation: Operation) -> Integer:
    largest = {p.name: 256**p.size - 1 for p in operation.inputs if p.size and p.size <= 8}
    if operation.takes_message:
        largest[LENGTH] = 0  # a message that is too long for the type is skipped
    if re.fullmatch(rf"-?(?:{_NUMBER})", text):
        integer, needed = Integer(kind, None, int(text, 0)), int(text, 0)
    elif (match := re.fullmatch(rf"(\w+)( ?[+-] ?(?:{_NUMBER}))?", text)) and match[1] in largest:
        integer = Integer(kind, match[1], int((match[2] or "0").replace(" ", ""), 0))
        needed = largest[match[1]] + integer.offset
        if match[1] == LENGTH and needed < 0:
            raise InputError("nothing can be taken from the length, since a message may be empty")
    else:
        choices = "".join(f", or {name}, or {name} ± a number" for name in largest)
        raise InputError(f"an integer in {operation.name} is a number{choices}")
    if not kind.holds(needed):
        sign = "signed" if kind.signed else "unsigned"
        raise InputError(f"{needed:,} does not fit {8 * kind.size} {sign} bits")
    return integer
