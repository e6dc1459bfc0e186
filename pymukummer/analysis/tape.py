"""The recorder: a field that writes down every step of a formula as it runs.

Each value also carries its concrete result, so that a whole scheme can run on the recorder.
A formula cannot see that result, so its steps are the same for every input.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partialmethod
from typing import Literal, NoReturn, TypeAlias

from ..field import FQ, Bit, PrimeField, Vector, invert, powminhalf
from ..params import Element
from .follow import Follower, Place, flattened

Kind: TypeAlias = Literal[
    "input", "constant", "input_bit", "constant_bit",
    "add", "sub", "neg", "mul", "sqr", "mul_small", "inv", "powminhalf",
    "lsb", "is_zero", "and", "or", "xor", "select", "hash",
]  # fmt: skip

SMALL_LIMIT = 2**16

# The paper's symbols, in the order of its Table 3.
COST_SYMBOLS: dict[Kind, str] = {
    "mul": "M", "sqr": "S", "mul_small": "mc", "add": "a", "sub": "s", "neg": "neg", "inv": "I",
}  # fmt: skip


# A value never changes, but freezing the class would double the time that recording takes.
@dataclass(eq=False, slots=True)
class Value:
    """One step of the tape, and the element or bit that it gives."""

    tape: "Tape"
    index: int
    kind: Kind
    operands: tuple["Value", ...]
    result: int
    place: Place
    name: str = ""  # Only an input or a constant of the curve has a name.
    factor: int = 0  # The small constant of a mul_small, which may be negative.

    @property
    def is_bit(self) -> bool:
        return self.kind in ("input_bit", "constant_bit", "lsb", "is_zero", "and", "or", "xor")

    def __repr__(self) -> str:
        return f"<{self.index}: {self.kind} {self.name}{[x.index for x in self.operands]}>"

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula cannot branch on a value: use F.select, or return a bit")

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError("a formula cannot compare values: use F.is_zero")

    def _element(self, other: "Value | int") -> "Value":
        return other if isinstance(other, Value) else self.tape.constant(other)

    def __add__(self, other: "Value | int") -> "Value":
        other = self._element(other)
        return self.tape.record("add", (self, other), self.result + other.result)

    def __sub__(self, other: "Value | int") -> "Value":
        other = self._element(other)
        return self.tape.record("sub", (self, other), self.result - other.result)

    def __rsub__(self, other: int) -> "Value":
        return self._element(other) - self

    def __neg__(self) -> "Value":
        return self.tape.record("neg", (self,), -self.result)

    def __mul__(self, other: "Value | int") -> "Value":
        if not isinstance(other, Value) and abs(other) < SMALL_LIMIT:
            return self.tape.record("mul_small", (self,), self.result * other, factor=other)
        other = self._element(other)
        return self.tape.record("mul", (self, other), self.result * other.result)

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: int) -> "Value":
        if exponent != 2:
            raise ValueError("a formula may only square")
        return self.tape.record("sqr", (self,), self.result**2)

    def _logic(self, kind: Kind, apply: Callable[[int, int], int], other: Bit) -> "Value":
        bit = self.tape.as_bit(other)
        return self.tape.record(kind, (self, bit), apply(self.result, bit.result))

    __and__ = partialmethod(_logic, "and", int.__and__)
    __or__ = partialmethod(_logic, "or", int.__or__)
    __xor__ = partialmethod(_logic, "xor", int.__xor__)


class Tape:
    """A `ConcreteField` whose `steps` list all that was computed on it, in order.

    `inv` and `powminhalf` are single steps. Record `field.invert` or `field.powminhalf` to see
    inside them.
    """

    def __init__(self, field: PrimeField = FQ, follower: Follower | None = None) -> None:
        self._field = field
        self.q = field.q
        self.steps: list[Value] = []
        self.follower = follower or Follower()
        self.curve = field.curve.lift(lambda name, value: self.constant(value, name))

    def record(
        self, kind: Kind, operands: tuple[Value, ...], result: int, name: str = "", factor: int = 0
    ) -> Value:
        index, place = len(self.steps), self.follower.look()
        step = Value(self, index, kind, operands, int(result % self.q), place, name, factor)
        self.steps.append(step)
        return step

    def element(self, value: int = 0, name: str = "") -> Value:
        return self.record("input", (), value, name)

    def vector(self, name: str, size: int) -> Vector:
        """`size` inputs, for recording a formula whose values do not matter."""
        return tuple(self.element(0, f"{name}[{i}]") for i in range(size))

    def bit(self, value: int = 0, name: str = "") -> Value:
        return self.record("input_bit", (), value, name)

    def as_bit(self, bit: Bit) -> Value:
        return bit if isinstance(bit, Value) else self.record("constant_bit", (), bit)

    def constant(self, value: int, name: str = "") -> Value:
        return self.record("constant", (), value, name)

    def value(self, x: Value | int) -> int:
        return x.result if isinstance(x, Value) else self._field.value(x)

    def reduce(self, x: Element) -> Element:
        return x

    def inv(self, x: Value) -> Value:
        return self.record("inv", (x,), self._field.inv(x.result))

    def powminhalf(self, x: Value) -> Value:
        return self.record("powminhalf", (x,), self._field.powminhalf(x.result))

    def lsb(self, x: Value) -> Value:
        return self.record("lsb", (x,), x.result & 1)

    def is_zero(self, x: Value) -> Value:
        return self.record("is_zero", (x,), x.result == 0)

    def select(self, bit: Bit, if_zero: Value, if_one: Value) -> Value:
        bit = self.as_bit(bit)
        chosen = if_one if bit.result else if_zero
        return self.record("select", (bit, if_zero, if_one), chosen.result)

    def cswap(self, bit: Bit, V1: Vector, V2: Vector) -> tuple[Vector, Vector]:
        bit = self.as_bit(bit)
        pairs = list(zip(V1, V2, strict=True))
        return (
            tuple(self.select(bit, x, y) for x, y in pairs),
            tuple(self.select(bit, y, x) for x, y in pairs),
        )

    def hash(self, *parts: bytes) -> bytes:
        self.record("hash", (), 0)
        return self._field.hash(*parts)

    def names(self) -> dict[int, str]:
        """The first name that a formula gave to each step's value, such as T2 or V1[3]."""
        self.follower.look()
        return {
            x.index: name
            for line in reversed(self.follower.lines)
            for name, x in flattened(line.values)
            if isinstance(x, Value)
        }

    def tally(self) -> Counter[Kind]:
        return Counter(step.kind for step in self.steps)


class ChainTape(Tape):
    """A tape that also records the steps inside the exponent chains."""

    inv, powminhalf = invert, powminhalf
