"""Avanzi's headline: how much slower genus 2 is than an elliptic curve, and why we model less."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import mean
from typing import NamedTuple

from ...analysis.published import AVANZI_COUNTS, AVANZI_GAPS, avanzi_times
from ..group import SYSTEMS, find_system
from .model import Comparison, Entry, calls_in, field_operations
from .word_costs import WordCosts


class Gap(NamedTuple):
    """For each size of group, by what fraction the best genus 2 exceeds the best genus 1."""

    basis: str
    by_bits: dict[int, float]


def _gaps(basis: str, entries: Sequence[Entry], cost: Callable[[Entry], float]) -> Gap:
    def best(genus: int, bits: int) -> float:
        return min(
            (cost(e) for e in entries if (e.genus, e.group_bits) == (genus, bits)), default=0
        )

    return Gap(basis, {n: best(2, n) / best(1, n) - 1 for n in AVANZI_GAPS if best(1, n)})


def _published(bits: int) -> float:
    def best(genus: int) -> int:
        tables = (avanzi_times(7, genus, system.name) for system in SYSTEMS[genus])
        return min(row[bits] for rows in tables for row in rows.values())

    return best(2) / best(1) - 1


def _with_printed_counts(costs: WordCosts, entry: Entry) -> float:
    """An entry's cost with the paper's counts for the doubling and the mixed addition."""
    system, calls = find_system(entry.genus, entry.system), calls_in(entry)
    printed, counts = AVANZI_COUNTS[entry.genus, system.symbol], Counter[str]()
    for name, row in ("double", printed[0]), ("mixed_add", printed[-1]):
        n = calls.pop(name)
        counts.update({x: n * (k or 0) for x, k in zip("ImsR", row, strict=True)})
    counts.update(field_operations(system, calls))
    return costs.price(counts, entry.field_bits) or 0


def _addition_per_bit(entries: Sequence[Entry], bits: int) -> float:
    """What an addition must cost, for the elliptic curves' times to be those that were published.

    Affine coordinates are left out, because their inversions hide everything else.
    """
    return mean(
        (e.published - e.modelled) / e.counts["a"] / bits
        for e in entries
        if (e.genus, e.group_bits) == (1, bits) and e.system != "affine" and e.published
    )


def gaps(comparison: Comparison) -> list[Gap]:
    """Our gap and the paper's. On the paper's own costs, it also gives the steps between them."""
    entries, costs = comparison.entries, comparison.word_costs
    published = {bits: _published(bits) for bits in AVANZI_GAPS}

    def with_additions(e: Entry) -> float:
        addition = _addition_per_bit(entries, e.group_bits) * e.field_bits
        return _with_printed_counts(costs, e) + addition * e.counts["a"]

    rows = [_gaps("modelled", entries, lambda e: e.modelled)]
    if comparison.times_table == 7 and comparison.is_comparable:
        rows += [
            _gaps("  with the paper's counts", entries, lambda e: _with_printed_counts(costs, e)),
            _gaps("  and additions, priced to fit genus 1", entries, with_additions),
        ]
    return [*rows, Gap("published: Table 7", published)]
