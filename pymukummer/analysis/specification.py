"""Runs the listings of the specification, so that a trace has that page's names and values.

The page is written to be read, and the model to be cheap, so the two compute different values on
the way to each answer. `make generate` copies the page's listings into the package.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import RefusedError
from ..field import FQ
from ..params import Q
from .follow import Follower

LISTINGS = Path(__file__).with_suffix(".txt")


def _operator(apply: Callable[[int, int], int]) -> Callable[["Element", Any], "Element"]:
    def method(x: "Element", y: Any) -> "Element":
        return Element(x.follower, apply(x.result, int(y)))

    return method


class Element:
    """The specification's F(n). Unlike a formula's values, it can be divided and compared."""

    def __init__(self, follower: Follower, n: int) -> None:
        self.follower, self.result = follower, int(n % Q)
        follower.look()

    __add__ = __radd__ = _operator(int.__add__)
    __mul__ = __rmul__ = _operator(int.__mul__)
    __sub__, __rsub__ = _operator(int.__sub__), _operator(int.__rsub__)
    __pow__ = _operator(lambda x, y: pow(x, y, Q))
    __truediv__ = _operator(lambda x, y: x * FQ.inv(y))
    __rtruediv__ = _operator(lambda x, y: y * FQ.inv(x))

    def __neg__(self) -> "Element":
        return 0 - self

    def __int__(self) -> int:
        return self.result

    def __eq__(self, other: Any) -> bool:
        return self.result == int(other) % Q


def operations(follower: Follower) -> dict[str, Callable[..., object]]:
    """The operations that the specification defines, as functions of bytes that can be traced."""

    def H(data: bytes) -> bytes:
        follower.look()
        return FQ.hash(data)

    def require(condition: bool) -> None:
        if not condition:
            follower.stop()
            raise RefusedError

    names: dict[str, Any] = {
        "F": lambda n: Element(follower, n),
        "H": H,
        "require": require,
        "Refused": RefusedError,
        "HOLDS_FORMULAS": True,
    }
    exec(compile(LISTINGS.read_text("utf-8"), LISTINGS, "exec"), names)
    return dict(names["OPERATIONS"])
