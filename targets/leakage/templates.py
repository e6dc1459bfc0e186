"""How much noise it takes to stop one trace from giving away the bits of our ladder's scalar.

A blinded scalar passes the t-test even if one trace shows its every bit. So this attack is labelled
with the bits that the ladder was really given. It learns from some steps, and is tried on others.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice, pairwise
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .known import LADDER, LADDER_BITS, LADDER_SCALAR, MASKED_LADDER, SHARE_SIZE
from .lanes import MODELS, Batch
from .subject import Subject
from .ttest import NOISE

READS = 0.99  # A template reads the scalar if it gets this share of its bits right.
LEAKS = 0.6  # A linear one that does this well at the usual noise is far better than chance.
NOISES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)

_EXAMPLES = 4096  # of single steps, for each of choosing the points, learning and trying
_FIRST_STEP = 8  # The steps before it hold the identity, or bits that never vary.
_POINTS = 128  # the most that are chosen for each reason
_SIGNIFICANT = 4.5
# A step may show its own bit, or the swap before it, or the swap after it.
_LABELS, _SWAP = 3, 1
_PAIRED_EXAMPLES = 1024  # of the first examples, in which pairs of samples are compared
_REACH = 256  # Pairs are found if they are at most this many instructions apart.

_Floats = NDArray[np.floating[Any]]


class Reading(NamedTuple):
    right: float  # the share of bits that are right at the usual noise
    noise: int | None  # the largest of NOISES at which it still reads the scalar


@dataclass(frozen=True)
class Templates:
    linear: Reading
    quadratic: Reading
    index: int | None  # in the path, of the instruction whose mean shows the bit best

    @property
    def leaks(self) -> bool:
        return self.linear.right > LEAKS


class _Step(NamedTuple):
    span: range  # in the path
    labels: NDArray[np.bool_]  # by label and lane


def attack(subject: Subject, progress: Callable[[int, int], object]) -> Templates | None:
    """None if the operation does not run our ladder, or too few of its steps are found."""
    share = _EXAMPLES // subject.program.lanes
    steps = _steps(subject)[: 3 * share]
    if len(steps) < 3 * share:
        return None
    batch = _batch(subject)

    def samples(chosen: range) -> Iterator[_Floats]:
        for n in chosen:
            progress(n, len(steps))
            yield subject.samples(batch, steps[n].span).astype(np.float32)

    labels = np.concatenate([step.labels for step in steps], axis=1)
    learning = samples(range(share))
    early = [*islice(learning, _PAIRED_EXAMPLES // subject.program.lanes)]
    means, variances, sizes = _moments(chain(early, learning), steps)
    paired = _covarying(np.concatenate(early, axis=2), labels[_SWAP, :_PAIRED_EXAMPLES])
    shift = _t(means, variances + NOISE**2, sizes)
    spread = _t(variances, 2 * (variances + NOISE**2) ** 2, sizes)
    choices = {}
    for label in range(_LABELS):
        for model in range(len(MODELS)):
            first = _strongest(shift[label, :, model])
            both = np.concatenate([first, _strongest(spread[label, :, model]), paired[model]])
            choices[label, model] = first, np.unique(both)
    kept = np.unique(np.concatenate([points for _, points in choices.values()]))
    data = np.concatenate([each[kept] for each in samples(range(share, 3 * share))], axis=2)

    linear, quadratic = [], []
    for (label, model), (first, both) in choices.items():
        bits = labels[label, _EXAMPLES:]
        linear.append(_reading(data[np.searchsorted(kept, first), model].T, bits, False))
        quadratic.append(_reading(data[np.searchsorted(kept, both), model].T, bits, True))
    best = shift.max(axis=(0, 2))
    index = steps[0].span[int(best.argmax())] if best.max() > _SIGNIFICANT else None
    return Templates(_best(linear), _best(quadratic + linear), index)


def runs_our_ladder(subject: Subject) -> bool:
    return any(map(subject.path.calls_of, (MASKED_LADDER, LADDER)))


def _batch(subject: Subject) -> Batch:
    """The same random secrets each time."""
    return subject.traces("templates", is_fixed=False).batch


def _scalar_bits(batch: Batch, count: int, is_masked: bool) -> NDArray[np.uint8]:
    """The bits that a ladder has just been given, by lane, from the lowest."""
    address = batch.argument(LADDER_SCALAR)
    given = batch.read(address, (count + 7) // 8)
    if not is_masked:
        return np.unpackbits(given, axis=1, count=count, bitorder="little")
    swaps = given ^ batch.read(address + SHARE_SIZE, (count + 7) // 8)
    return np.bitwise_xor.accumulate(np.unpackbits(swaps, 1, count, bitorder="little"), axis=1)


def _steps(subject: Subject) -> list[_Step]:
    """The ladder's steps that have the usual length. It may be called once for each bit."""
    path, batch, starts, rows = subject.path, _batch(subject), [], []
    masked = path.calls_of(MASKED_LADDER)
    for call in masked or path.calls_of(LADDER):
        subject.advance(batch, call.start)
        count = batch.argument(LADDER_BITS) % 2**16
        rows += list(_scalar_bits(batch, count, bool(masked)).T[::-1])
        # A step starts at the first instruction that runs once for each bit.
        inside = path.addresses[call.start : call.stop]
        _, firsts, counts = np.unique(inside, return_index=True, return_counts=True)
        if not (counts == count).any():
            return []
        marker = inside[firsts[counts == count].min()]
        starts += (call.start + np.flatnonzero(inside == marker)).tolist()
    spans, bits = [range(*pair) for pair in pairwise(starts)], np.array(rows, bool)
    usual = mode(map(len, spans)) if spans else 0
    if 2 * sum(len(span) == usual for span in spans) < len(spans):
        spans = _common_ends(path.addresses, spans)
        usual = len(spans[0])
    return [
        _Step(span, np.array([bits[n], bits[n] ^ bits[n - 1], bits[n] ^ bits[n + 1]]))
        for n, span in enumerate(spans)
        if n >= _FIRST_STEP and len(span) == usual
    ]


def _common_ends(addresses: NDArray[np.uint32], spans: list[range]) -> list[range]:
    """The last instructions of each step, which all run alike.

    On AVR a step begins with a shift that takes longer for some bits of a byte than for others.
    """
    length = min(map(len, spans))
    first = addresses[spans[0].stop - length : spans[0].stop]
    for span in spans:
        differences = np.flatnonzero(addresses[span.stop - length : span.stop] != first[-length:])
        length -= int(differences[-1]) + 1 if len(differences) else 0
    return [range(span.stop - length, span.stop) for span in spans]


def _moments(samples: Iterator[_Floats], steps: list[_Step]) -> tuple[_Floats, _Floats, _Floats]:
    """The means, variances and sizes, each by label, value of the bit, instruction and model."""
    length = len(steps[0].span)
    sums, sizes = np.zeros((2, length * len(MODELS), 2 * _LABELS)), np.zeros(2 * _LABELS)
    for x, step in zip(samples, steps, strict=False):
        classes = np.stack([~step.labels, step.labels], axis=1).reshape(2 * _LABELS, -1)
        x, members = x.reshape(-1, x.shape[-1]), classes.T.astype(np.float32)
        sums[0] += x @ members
        sums[1] += (x * x) @ members
        sizes += members.sum(0)
    sizes = np.maximum(sizes, 1)
    means, squares = (sums / sizes).transpose(0, 2, 1).reshape(2, _LABELS, 2, length, -1)
    return means, squares - means**2, sizes.reshape(_LABELS, 2, 1, 1)


def _covarying(x: _Floats, swaps: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    """For each model, the samples whose covariance with a neighbour depends most on the swap.

    A swap that is made by two masks shows in no one sample, but in whether two rise together.
    """
    x = (x - x.mean(2, keepdims=True)) / np.sqrt(x.var(2, keepdims=True) + NOISE**2)
    signs = np.where(swaps, 1, -1).astype(np.float32)
    found = []
    for rows in x.transpose(1, 0, 2):
        scores = np.zeros(len(rows))
        for start in range(0, len(rows), _REACH):
            near = rows[max(start - _REACH, 0) : start + 2 * _REACH]
            products = (rows[start : start + _REACH] * signs) @ near.T
            scores[start : start + _REACH] = abs(products).max(1) / np.sqrt(len(signs))
        found.append(_strongest(scores))
    return found


def _t(means: _Floats, variances: _Floats, sizes: _Floats) -> _Floats:
    t: _Floats = abs(means[:, 0] - means[:, 1]) / np.sqrt((variances / sizes).sum(1))
    return t


def _strongest(t: _Floats) -> NDArray[np.intp]:
    points = np.argsort(-t)[:_POINTS]
    return points[t[points] > _SIGNIFICANT]


def _reading(x: _Floats, bits: NDArray[np.bool_], is_quadratic: bool) -> Reading:
    """Fit a Gaussian to each value of the bit on the first half, and try them on the second."""
    known, answers = bits[:_EXAMPLES], bits[_EXAMPLES:]
    if not x.shape[1] or known.all() or not known.any():
        return Reading(0.5, None)
    classes = [x[:_EXAMPLES][known == bit] for bit in (False, True)]
    covariances = [np.atleast_2d(np.cov(each, rowvar=False)) for each in classes]
    if not is_quadratic:
        covariances = [(covariances[0] + covariances[1]) / 2] * 2
    noise = np.random.default_rng(0).standard_normal(x[_EXAMPLES:].shape)
    # Along the axes of a covariance, noise only adds to each variance.
    fits = [
        (variances, (x[_EXAMPLES:] - each.mean(0)) @ axes, noise @ axes)
        for each, (variances, axes) in zip(classes, map(np.linalg.eigh, covariances), strict=True)
    ]

    @cache
    def right(sigma: float) -> float:
        zero, one = (
            (signal + sigma * jitter) ** 2 @ (1 / (v + sigma**2)) + np.log(v + sigma**2).sum()
            for v, signal, jitter in fits
        )
        return float(((one < zero) == answers).mean())

    readable = bisect_left(NOISES, True, key=lambda sigma: right(sigma) < READS)
    return Reading(right(NOISE), NOISES[readable - 1] if readable else None)


def _best(readings: list[Reading]) -> Reading:
    noises = [reading.noise for reading in readings if reading.noise]
    return Reading(max(reading.right for reading in readings), max(noises, default=None))
