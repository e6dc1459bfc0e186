"""Following both sides of a branch, and joining them again.

Each side runs on the same unknowns, with nothing assumed. Once both stand at one instruction, each
register and byte becomes a choice between its two values. That is exact wherever the sides meet,
so the rule for where they meet affects only how long a proof takes.
"""

from collections.abc import Callable
from functools import partial

from ..algebra.words import Word, select
from ..verdicts import UndecidedError
from .core import BranchError, Cell, Core, Flag, State, cells_of, force, join

_MOST_NESTED = 12


class Brancher:
    def __init__(self, core: Core) -> None:
        self._core, self._nested = core, 0

    def follow(
        self, branch: BranchError, advance: Callable[[int], None], depth: int | None = None
    ) -> None:
        """Run both sides until they meet, and leave the core in their joint state.

        `advance` runs a little further on side 0 or 1. With a depth, the sides do not meet before
        they have returned so far that only this many calls are under way.
        """
        if self._nested == _MOST_NESTED:
            raise UndecidedError("the length of a loop depends on the data", branch.place)
        self._nested += 1
        core, sides = self._core, []
        start = core.save()
        for side in (0, 1):
            core.restore(start)
            if branch.is_condition:
                core.chosen = side
            advance(side)
            while depth is not None and len(core.returns) > depth:
                advance(side)
            sides.append(core.save())
        while _position(sides[0]) != _position(sides[1]):
            side = int(_position(sides[1]) > _position(sides[0]))
            core.restore(sides[side])
            while _position(core) > _position(sides[1 - side]):
                advance(side)
            sides[side] = core.save()
        self._join(branch.bit, *sides)
        self._nested -= 1

    def _join(self, bit: Word, first: State, second: State) -> None:
        def choose(x: Word, y: Word) -> Word:
            return x if x == y else select(bit, x, y)

        def choose_flag(x: Flag, y: Flag) -> Word:
            return choose(force(x), force(y))

        core, step = self._core, self._core.WIDTH // 8
        differing = {address for address, _ in first.memory.items() ^ second.memory.items()}
        # A word is joined whole where it can be, since its bytes would each need a variable.
        spans = {range(a - a % step, a - a % step + step) for a in differing}
        pieces = [
            piece
            for span in sorted(spans, key=min)
            for piece in (
                [span]
                if all(a in first.memory or a in second.memory for a in span)
                else [range(a, a + 1) for a in span if a in differing]
            )
        ]
        contents: list[list[list[Cell]]] = []
        for state in (first, second):
            core.restore(state)
            contents.append([[core.cell(a) for a in piece] for piece in pieces])
        for piece, x, y in zip(pieces, *contents, strict=True):
            chosen = cells_of(choose(join(x), join(y)), len(piece))
            core.memory.update(zip(piece, chosen, strict=True))
        core.r[:] = map(choose, first.registers, second.registers)
        for name, flag in first.flags.items():
            if flag is not second.flags[name]:
                core.flags[name] = partial(choose_flag, flag, second.flags[name])


def _position(run: Core | State) -> tuple[int, int, tuple[int, ...]]:
    """The side with the greater position is behind: it is deeper in calls, or earlier in code."""
    return len(run.returns), -run.pc, run.returns
