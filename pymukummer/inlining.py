"""Running a formula on the model's field with no inner calls, which halves the time of a ladder.

The formula runs once on names in place of values, and each step is written down as a line of
Python. So it is still written once, and any other field runs it as it stands.
"""

from collections.abc import Callable
from functools import partialmethod, wraps
from inspect import signature
from typing import Any, TypeVar, cast

from .field import FQ, Vector

_Formula = TypeVar("_Formula", bound=Callable[..., tuple[Vector, ...]])


class _Listing:
    """The lines so far. It also stands in for the field, of which it has the constants alone."""

    curve = FQ.curve

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.constants: dict[str, Any] = {}

    def step(self, left: Any, operator: str, right: Any) -> "_Name":
        result = _Name(self, f"t{len(self.lines)}")
        self.lines.append(f"{result} = {self._operand(left)} {operator} {self._operand(right)}")
        return result

    def reduce(self, x: "_Name") -> "_Name":
        return self.step(x, "%", FQ.element(FQ.q))

    def _operand(self, x: Any) -> str:
        if isinstance(x, _Name):
            return str(x)
        self.constants[name := f"c{len(self.constants)}"] = x
        return name


class _Name:
    def __init__(self, listing: _Listing, text: str) -> None:
        self._listing, self._text = listing, text

    def __repr__(self) -> str:
        return self._text

    def _apply(self, operator: str, other: Any) -> "_Name":
        return self._listing.step(self, operator, other)

    __add__, __sub__ = partialmethod(_apply, "+"), partialmethod(_apply, "-")
    __mul__ = partialmethod(_apply, "*")

    def __pow__(self, two: int) -> "_Name":
        return self._apply("*", self)


def inlined(*sizes: int) -> Callable[[_Formula], _Formula]:
    """Mark a formula that takes a field and then vectors of these sizes, and gives vectors."""

    def decorate(formula: _Formula) -> _Formula:
        listing = _Listing()
        parameters = list(signature(formula).parameters)[1:]
        pairs = zip(parameters, sizes, strict=True)
        vectors = [tuple(_Name(listing, f"{p}_{i}") for i in range(size)) for p, size in pairs]
        results, arguments = formula(listing, *vectors), ", ".join(parameters)
        body = [
            f"if F is not FQ: return formula(F, {arguments})",
            f"{tuple(vectors)} = {arguments}",
            *listing.lines,
            f"return {results}",
        ]
        names = {**listing.constants, "FQ": FQ, "formula": formula}
        exec("\n    ".join([f"def fast(F, {arguments}):", *body]), names)
        return cast(_Formula, wraps(formula)(names["fast"]))

    return decorate
