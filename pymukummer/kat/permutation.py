"""Coordinates that are negated or out of order, as another implementation may hold a point."""

from collections.abc import Sequence
from typing import NamedTuple

from ..encoding import elements, integers
from ..operations import Form, Part
from ..params import Q


class SignedPermutation(NamedTuple):
    """Coordinate i becomes signs[i] times the old coordinate order[i]."""

    order: tuple[int, ...]
    signs: tuple[int, ...]

    def of(self, value: bytes) -> bytes:
        old = integers(value)
        return elements(*(sign * old[i] % Q for i, sign in zip(*self, strict=True)))

    @property
    def changes(self) -> int:
        return self.signs.count(-1) + sum(i != place for place, i in enumerate(self.order))

    def spelled(self, names: Sequence[str]) -> str:
        terms = (f"-{names[i]}" if sign < 0 else names[i] for i, sign in zip(*self, strict=True))
        return f"({', '.join(terms)}) in place of ({', '.join(names[: len(self.order)])})"


def permutation_between(part: Part, expected: bytes, actual: bytes) -> SignedPermutation | None:
    """The simplest signed permutation that takes one value of this part to the other, if any."""
    wanted, got = integers(expected), integers(actual)
    scales = [(1, 1)]
    if part.form is Form.PROJECTIVE:  # Any coordinate may be the one that comes first.
        scales = [(got[0], sign * x) for x in wanted for sign in (1, -1) if x and got[0] % Q]
    fits = []
    for a, b in scales:
        places = {sign * a * x % Q: (i, sign) for sign in (-1, 1) for i, x in enumerate(wanted)}
        sources = [places[b * y % Q] for y in got if b * y % Q in places]
        if len({i for i, _ in sources}) == len(got):
            fits.append(SignedPermutation(*zip(*sources, strict=True)))
    return min(fits, key=lambda fit: fit.changes, default=None)
