"""Welch's test of a fixed secret against random ones, at every instruction of an operation.

The traces fall into two independent halves. An instruction leaks if both halves pass the threshold
there, with one sign. As a control, each half's random traces are also tested against each other.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from .lanes import MODELS, DivergedError, UntraceableError
from .subject import WINDOW, Subject

NOISE = 1.0  # The standard deviation that is assumed of each sample's noise, in bits.

_FALSE_ALARMS = 1e-5  # The chance that one half passes the threshold anywhere, with no leak.
# The groups of each half: whether the secret is fixed, and the group's share of the traces.
_HALF = (True, 2), (False, 1), (False, 1)
_SHARES = 2 * sum(share for _, share in _HALF)

_Sums = NDArray[np.float64]


@dataclass(frozen=True)
class TTest:
    traces: int
    threshold: float
    t: NDArray[np.float32]  # At each instruction, the lesser half's |t|, in the worse model.
    control: float  # The largest such figure for random against random.
    branch: int | None  # If the secret chose the way, the index of the instruction that did.


def t_test(subject: Subject, traces: int, progress: Callable[[int, int], object]) -> TTest:
    """The number of traces is rounded up, to fill whole batches."""
    path, lanes = subject.path, subject.program.lanes
    unit = math.ceil(traces / (_SHARES * lanes))
    groups, sizes = [], []
    for number, (is_fixed, share) in enumerate(_HALF * 2):
        sizes.append(share * unit * lanes)
        # With no randomness, the fixed secret's traces are all alike, so one batch stands for all.
        count = 1 if is_fixed and not subject.is_randomised else share * unit
        groups.append([subject.traces(f"{number} {n}", is_fixed).batch for n in range(count)])

    t, control, branch = np.zeros(len(path), np.float32), 0.0, None
    for start in range(0, len(path), WINDOW):
        progress(start, len(path))
        window = path.addresses[start : start + WINDOW]
        sums = np.zeros((len(groups), len(window), len(MODELS), 2))
        for (is_fixed, _), group, size, its_sums in zip(
            _HALF * 2, groups, sizes, sums, strict=True
        ):
            for batch in group:
                try:
                    batch.run(window, sums=its_sums)
                except DivergedError as error:
                    if is_fixed:
                        raise subject.unaligned(path.addresses[error.index]) from None
                    branch = min(error.index, len(path) if branch is None else branch)
            its_sums *= size / (len(group) * lanes)
        end = len(window) if branch is None else max(branch - start, 0)
        halves = sums[:3, :end], sums[3:, :end]
        t[start : start + end] = _agreed(*(_welch(f, a + b, sizes[0]) for f, a, b in halves))
        unrelated = _agreed(*(_welch(a, b, sizes[1]) for _, a, b in halves))
        control = max(control, float(unrelated.max(initial=0)))
        if branch is not None:
            break
    else:
        if subject.outputs(groups[1][0], 0) is None:
            raise UntraceableError(
                f"{subject.operation.name} refuses random secrets, so nothing can be compared"
            )
    threshold = max(4.5, -NormalDist().inv_cdf(_FALSE_ALARMS / (2 * len(path) * len(MODELS))))
    return TTest(sum(sizes), threshold, t, control, branch)


def _welch(first: _Sums, second: _Sums, size: int) -> _Sums:
    """For two groups of one size. The noise enters as variance, so a constant gives no 0/0."""
    a, b = first[..., 0] / size, second[..., 0] / size
    variances = (first[..., 1] + second[..., 1]) / size - a * a - b * b + 2 * NOISE**2
    t: _Sums = (a - b) / np.sqrt(variances / size)
    return t


def _agreed(first: _Sums, second: _Sums) -> _Sums:
    agreed = np.minimum(abs(first), abs(second)) * (first * second > 0)
    worst: _Sums = reduce(np.maximum, agreed.T)  # This is far quicker than max(axis=1).
    return worst
