"""Adding directed cases to an operation that has been released, with no change to any number."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeAlias

from ...operations import Draw
from ..case import Questions

Maker: TypeAlias = Callable[[Draw], Questions]

_ADDED: dict[str, list[tuple[int, Maker]]] = defaultdict(list)


def added_to(*operations: str, release: int) -> Callable[[Maker], Maker]:
    """Mark a maker of cases that these operations gained in the given release."""

    def register(maker: Maker) -> Maker:
        for name in operations:
            _ADDED[name].append((release, maker))
        return maker

    return register


def additions(name: str) -> Questions:
    """The cases that an operation has gained, the oldest first."""
    for release, maker in sorted(_ADDED[name], key=lambda added: added[0]):
        yield from maker(Draw("later" if release == 2 else maker.__name__, name))
