"""Making the suites of many operations on several cores.

The other processes only compute. Whatever reads or writes a file stays in this one.
"""

import os
from dataclasses import replace
from functools import partial

from ..operations import Operation
from ..plumbing.workers import spread
from .case import Question
from .suite import DEFAULT_COUNT, Answers, Suite, select, suite

# The iterated test is a quarter of the work and cannot be divided, so more workers gain nothing.
_MOST_WORKERS = 4


def suites(operations: list[Operation], seed: str, count: int, longest: int) -> list[Suite]:
    """What `suite` gives for each operation, with all but the further random cases answered."""
    empty = [Suite(operation, (), seed, count, longest=longest) for operation in operations]
    work = partial(_work_out, seed=seed, count=min(count, DEFAULT_COUNT), longest=longest)
    workers = min(os.cpu_count() or 1, _MOST_WORKERS, len(operations))
    results = spread(work, [operation.name for operation in operations], workers)
    return [
        replace(each, fixed=fixed, answers=answers)
        for each, (fixed, answers) in zip(empty, results, strict=True)
    ]


def _work_out(
    name: str, seed: str, count: int, longest: int
) -> tuple[tuple[Question, ...], Answers]:
    made = suite(select([name])[0], seed, count, longest)
    return made.fixed, {case.inputs: case.expected for case in made.cases()}
