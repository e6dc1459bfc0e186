"""The invariants of the loops in our assembly: what is held where, and within which bounds.

They stand at labels, so they survive edits that leave the frame alone. `loops` proves them, so a
mistake here gives "undecided", and never a false proof.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.params import Q

from ..algebra.words import Word

_HALF = pow(2, -1, Q)


@dataclass(frozen=True)
class Place:
    """Some bytes, counted from the stack pointer, from the first argument, or from register 0."""

    base: Literal["stack", "argument", "registers"]
    offset: int
    size: int = ELEMENT_SIZE
    least: int = 0  # An element there is at least this, and below the next.
    below: int = 2**128


@dataclass(frozen=True)
class Ladder:
    """The state at the two labels around a step. The first point is the one last doubled."""

    points: tuple[Place, ...]  # These are the eight coordinates.
    decode: Callable[[Sequence[Word]], Sequence[Word]]  # Four of those give a point, up to scale.
    wrapped: tuple[Place, ...]  # These hold minus the wrapped point, unless the argument is used.
    left: Place  # This holds the number of bits after the present one.
    bit: Place  # This holds the present bit, as a mask.
    swap: Place  # This holds whether that bit differs from the one before, as a mask.
    echo: Place  # This says whether, or where, the swaps are echoed.
    # For each point, a place that holds a multiple of its coordinates' sum plus a constant, mod q.
    sums: tuple[tuple[Place, int, int], ...] = ()


@dataclass(frozen=True)
class Squares:
    """At mk_square_again, `x` is still to be squared `left` times, and may have either sign."""

    x: Place
    left: Place
    done_on_entry: int = 0  # So many squares come before the label is first reached.


def _elements(
    base: Literal["stack", "argument"], offset: int, count: int, below: int = 2**128
) -> tuple[Place, ...]:
    return tuple(Place(base, offset + n * ELEMENT_SIZE, below=below) for n in range(count))


def _negate_x(point: Sequence[Word]) -> Sequence[Word]:
    return [point[0] * -1, *point[1:]]


def _reflect(point: Sequence[Word]) -> Sequence[Word]:
    return _negate_x([x * 2 - sum(point) for x in point])


_M0_TIGHT = 2**127 + 2**125

# Both tables are keyed by the folder in firmware/library/backend.
LADDERS = {
    "avr": Ladder(
        points=_elements("argument", 0, 8),
        decode=_reflect,
        wrapped=(),
        left=Place("stack", 2, 2),
        bit=Place("stack", 1, 1),
        swap=Place("stack", 0, 1),
        echo=Place("stack", 8, 1),
    ),
    "m0": Ladder(
        points=_elements("stack", 0, 4, _M0_TIGHT) + _elements("stack", 80, 4, _M0_TIGHT),
        decode=_negate_x,
        wrapped=_elements("argument", 0, 3),
        left=Place("argument", 52, 4),
        bit=Place("argument", 56, 4),
        swap=Place("stack", 160, 4),
        echo=Place("stack", 164, 4),
        sums=tuple((Place("stack", at, least=2**127), _HALF, 2**127) for at in (64, 144)),
    ),
    "m4": Ladder(
        points=(*_elements("stack", 32, 7), Place("registers", 0)),
        decode=_negate_x,
        wrapped=_elements("stack", 160, 3),
        left=Place("stack", 224, 4),
        bit=Place("stack", 208, 4),
        swap=Place("stack", 212, 4),
        echo=Place("stack", 260, 4),
        sums=(
            (Place("stack", 0, below=2**127), -_HALF, 0),
            (Place("registers", 16, below=2**127), -_HALF, 0),
        ),
    ),
}
SQUARES = {
    "avr": Squares(x=Place("argument", 0), left=Place("registers", 29, 1), done_on_entry=1),
    "m0": Squares(x=Place("registers", 0), left=Place("stack", 4, 4)),
    "m4": Squares(x=Place("registers", 16), left=Place("registers", 40, 4)),
}
