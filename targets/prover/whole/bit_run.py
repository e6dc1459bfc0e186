"""A run of machine code on words that are known bit by bit, along each of its paths."""

from collections.abc import Callable, Iterator, Sequence

from ...sim.machine import Machine
from ..algebra.bit_words import bits_of, word_of
from ..algebra.logic import Logic, Vector, constant, padded
from ..algebra.words import Word
from ..isa import RETURNED, BranchError, Cell, World, cells_of, core_for

_MOST_INSTRUCTIONS = 1_500_000  # This many may run on all paths together.
_MOST_PATHS = 100


def bits_of_cells(cells: Sequence[Cell]) -> Vector:
    bits: list[int] = []
    for cell in cells:
        if isinstance(cell, int):
            bits += constant(cell, 8)
        else:
            bits += padded(bits_of(cell[0])[8 * cell[1] : 8 * cell[1] + 8], 8)
    return tuple(bits)


class BitRun(World):
    def __init__(self, machine: Machine, logic: Logic, condition: int = 1) -> None:
        self.logic = logic
        self.condition = condition  # The inputs lead to the present path exactly when this is 1.
        self.core = core_for(machine, self)
        # Each of these stands in for the function at its address, and returns from it.
        self.contracts: dict[int, Callable[[], None]] = {}

    def unknown(self, width: int) -> Word:
        return word_of(self.logic, self.logic.inputs(width))

    def cells(self, bits: Sequence[int], size: int = 0) -> list[Cell]:
        """The bytes of a number, of which there are as many as its bits fill, or else `size`."""
        width, size = self.core.WIDTH, size or len(bits) // 8
        words = (word_of(self.logic, bits[n : n + width]) for n in range(0, 8 * size, width))
        return [cell for word in words for cell in cells_of(word, width // 8)][:size]

    def paths(self) -> Iterator[int]:
        """The condition of each path that some input may take, with the core at its return."""
        core, logic = self.core, self.logic
        waiting, paths = [(core.save(), self.condition)], 0
        budget = iter(range(_MOST_INSTRUCTIONS))
        while waiting:
            state, self.condition = waiting.pop()
            core.restore(state)
            try:
                while core.pc != RETURNED:
                    if next(budget, None) is None:
                        raise core.stop(
                            f"it has not returned after {_MOST_INSTRUCTIONS:,} instructions"
                        )
                    self.contracts.get(core.pc, core.step)()
            except BranchError as branch:
                (bit,) = bits_of(branch.bit, 1)
                for core.chosen in (0, 1):
                    if logic.is_possible(
                        condition := logic.both(self.condition, bit ^ core.chosen ^ 1)
                    ):
                        waiting.append((core.save(), condition))
                if paths + len(waiting) > _MOST_PATHS:
                    raise core.stop(f"it has more than {_MOST_PATHS} paths") from None
            else:
                paths += 1
                yield self.condition
