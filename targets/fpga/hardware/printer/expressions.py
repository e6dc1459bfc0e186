"""Amaranth's values as Verilog expressions.

Amaranth widens a result until it cannot overflow, and Verilog sizes it by its surroundings. So
every expression here is unsigned, and has exactly the width that its place calls for.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from amaranth.hdl import Const, Signal, Value
from amaranth.hdl._ast import Concat, Operator, Slice, SwitchValue

Patterns = Sequence[str] | None  # of 0, 1 and -, highest bit first; None matches anything

_REDUCTIONS = {"b": "|", "r|": "|", "r&": "&", "r^": "^"}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def constant(value: int, width: int) -> str:
    value %= 1 << width
    return f"{width}'d{value}" if value < 10 else f"{width}'h{value:x}"


def bare(expression: str) -> str:
    """The expression without its outer parentheses. If it starts with one, that encloses it all."""
    return expression[1:-1] if expression.startswith("(") else expression


def _joined(pieces: Sequence[str]) -> str:
    """The pieces side by side, given lowest first."""
    runs = [(piece, len(list(run))) for piece, run in groupby(reversed(pieces))]
    parts = [piece if count == 1 else f"{{{count}{{{piece}}}}}" for piece, count in runs]
    return parts[0] if len(parts) == 1 else f"{{{', '.join(parts)}}}"


class Expressions:
    def __init__(self, names: Any) -> None:
        self._names = names  # by signal
        self.states: dict[str, str] = {}  # the named states that were met, and their numbers

    def bits(self, value: Any, start: int = 0, stop: int | None = None) -> str:
        """Bits `start` to `stop` - 1 of the value, which is extended as far as that needs."""
        stop = len(value) if stop is None else stop
        match value:
            case Const():
                return constant(value.value >> start, stop - start)
            case SwitchValue():
                return self._choice(value, start, stop)
            case Operator(operator="+" | "-" | "*") if start:
                raise ValueError(f"Verilog cannot slice this sum until it has a name: {value!r}")
            case Operator(operator="+" | "-" | "*" | "&" | "|" | "^", operands=[a, b]):
                left = self.bits(a, start, stop)
                if getattr(a, "operator", None) == value.operator:
                    left = bare(left)
                return f"({left} {value.operator} {self.bits(b, start, stop)})"
        width = len(value)
        if stop <= width:
            return self._own_bits(value, start, stop)
        extra = stop - max(start, width)
        if value.shape().signed:
            padding = [self._own_bits(value, width - 1, width)] * extra
        else:
            padding = [constant(0, extra)]
        return _joined(
            [self._own_bits(value, start, width), *padding] if start < width else padding
        )

    def _own_bits(self, value: Any, start: int, stop: int) -> str:
        match value:
            case Signal() if stop - start == len(value):
                return str(self._names[value])
            case Signal():
                span = start if stop - start == 1 else f"{stop - 1}:{start}"
                return f"{self._names[value]}[{span}]"
            case Slice():
                return self.bits(value.value, value.start + start, value.start + stop)
            case Concat():
                pieces = []
                for part in value.parts:
                    if max(start, 0) < min(stop, len(part)):
                        pieces.append(self.bits(part, max(start, 0), min(stop, len(part))))
                    start, stop = start - len(part), stop - len(part)
                return _joined(pieces)
            case Operator(operator="u" | "s", operands=[a]):
                return self.bits(a, start, stop)
            case Operator(operator="~", operands=[a]):
                inner = self.bits(a, start, stop)
                return inner[1:] if inner.startswith("~") else f"~{inner}"
            case Operator(operands=[a]) if value.operator in _REDUCTIONS:
                inner = self.bits(a)
                operand = f"({inner})" if inner.startswith("~") else inner
                return inner if len(a) == 1 else f"({_REDUCTIONS[value.operator]}{operand})"
            case Operator(operands=[a, b]) if value.operator in _COMPARISONS:
                if not (a.shape().signed or b.shape().signed):
                    width = max(len(a), len(b))
                    return f"({self.bits(a, 0, width)} {value.operator} {self.like(a, b, width)})"
        raise ValueError(f"no Verilog is known for {value!r}")

    def like(self, other: Any, value: Any, width: int) -> str:
        """A value that `other` is compared with or set to. A machine's state goes by its name."""
        if not (isinstance(value, Const) and isinstance(other, Signal) and other.decoder):
            return self.bits(value, 0, width)
        state = other.decoder(value.value).partition("/")[0].replace(" ", "_")
        name = f"{self._names[other]}_{state}".upper()
        self.states[name] = constant(value.value, width)
        return name

    def matches(self, test: Value, patterns: Sequence[str]) -> str:
        """The condition that `test` matches one of the patterns."""
        ways = []
        for pattern in patterns:
            if "-" in pattern or len(pattern) == 1:
                fixed = [(i, bit) for i, bit in enumerate(reversed(pattern)) if bit != "-"]
                terms = [self.bits(test[i] if bit == "1" else ~test[i]) for i, bit in fixed]
                ways.append(terms[0] if len(terms) == 1 else f"({' & '.join(terms)})")
            else:
                ways.append(self.bits(test == int(pattern, 2)))
        return ways[0] if len(ways) == 1 else f"({' | '.join(ways)})"

    def _choice(self, value: Any, start: int, stop: int) -> str:
        cases = [(patterns, self.bits(result, start, stop)) for patterns, result in value.cases]
        if [patterns for patterns, _ in cases] == [("0" * len(value.test),), None]:  # a Mux
            return f"({self.bits(value.test.any())} ? {cases[1][1]} : {cases[0][1]})"
        if [result for _, result in cases] == [constant(1, 1), constant(0, 1)]:
            return self.matches(value.test, cases[0][0])
        text = constant(0, stop - start)
        for patterns, result in reversed(cases):
            is_default = patterns is None
            text = (
                result
                if is_default
                else f"({self.matches(value.test, patterns)} ? {result} : {bare(text)})"
            )
        return text
