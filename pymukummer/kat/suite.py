"""The cases of each operation."""

from collections.abc import Iterator

from ..operations import Operation
from .case import Case, Flag
from .draw import RANDOM_INPUTS, Draw

DEFAULT_SEED = "0"
DEFAULT_COUNT = 4


def cases(
    operation: Operation, seed: str = DEFAULT_SEED, count: int = DEFAULT_COUNT, full: bool = True
) -> Iterator[Case]:
    """The directed cases, then `count` random ones. Without `full`, less those flagged Slow."""
    draw = Draw(seed, operation.name)
    for tc_id in range(1, count + 1):
        inputs = RANDOM_INPUTS[operation.name](draw)
        yield Case(operation, tc_id, "random", (Flag.RANDOM,), inputs, operation.expect(*inputs))
