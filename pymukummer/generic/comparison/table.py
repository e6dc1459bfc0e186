"""The comparison as text."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from ...analysis.published import AVANZI_BINARY_BITS, AVANZI_GAPS, GROUP_BITS, avanzi_times
from ...plumbing.tables import Table
from .gap import gaps
from .model import KUMMER_BITS, Comparison, lazy_gains
from .word_costs import TABLE_1, WordCosts

NAMES = {"binary": "binary", "naf": "NAF", "wnaf": "wNAF", "ladder": "ladder"}
_MEANINGS = {
    "I": "inversion",
    "m": "product",
    "s": "square",
    "R": "reduction",
    "mc": "small constant",
    "a": "addition",
}


def figure(cost: float | None) -> str:
    return "" if cost is None else f"{cost:,.0f}" if cost >= 100 else f"{cost:.3g}"


def _aligned(rows: Iterator[list[str]]) -> str:
    """The lines of a table whose rows have two columns of labels before their figures."""
    return Table(head := next(rows), list(rows), numbers=range(2, len(head))).text()


def _prices(costs: WordCosts) -> Iterator[list[str]]:
    sizes = sorted(costs.by_bits)
    yield ["Bits of the field", "", *map(str, sizes)]
    for symbol, meaning in _MEANINGS.items():
        yield [meaning, symbol, *(figure(costs.by_bits[bits][symbol]) for bits in sizes)]


def _by_size(comparison: Comparison) -> Iterator[list[str]]:
    yield ["Bits of the group", "", *map(str, GROUP_BITS)]
    for (label, recoding), group in groupby(comparison.entries, lambda e: (e.label, e.recoding)):
        row = list(group)
        times = avanzi_times(comparison.times_table, row[0].genus, row[0].system)
        lines: dict[str, Mapping[int, float | None]] = {
            NAMES[recoding]: {entry.group_bits: entry.modelled for entry in row},
            " paper": times.get(recoding, {}),
            " best w": {entry.group_bits: entry.window for entry in row},
        }
        for name, values in lines.items():
            if any(values.values()):
                cells = (figure(values.get(bits)) for bits in GROUP_BITS)
                yield [label if name == "binary" else "", name, *cells]


def _percentages(fractions: Mapping[int, float], sizes: Iterable[int]) -> list[str]:
    return [f"{fractions[bits]:.0%}" if bits in fractions else "" for bits in sizes]


def _gaps(comparison: Comparison) -> Iterator[list[str]]:
    yield ["Bits of the group", "", *map(str, AVANZI_GAPS)]
    for basis, by_bits in gaps(comparison):
        yield [basis, "", *_percentages(by_bits, AVANZI_GAPS)]
    quoted = (f"{n}%" for n in AVANZI_GAPS.values())
    yield ["published: the text, as a share of genus 2's time", "", *quoted]


def _gains(comparison: Comparison) -> Iterator[list[str]]:
    yield ["Bits of the group", "", *map(str, AVANZI_BINARY_BITS)]
    for label, modelled, published in lazy_gains(comparison):
        yield [label, "modelled", *_percentages(modelled, AVANZI_BINARY_BITS)]
        yield ["", " paper", *_percentages(published, AVANZI_BINARY_BITS)]


def _beside_kummer(comparison: Comparison) -> Iterator[list[str]]:
    symbols, ladder = ("I", "m", "s", "R", "mc"), comparison.kummer[0]
    yield ["", "", *symbols, comparison.word_costs.unit, "ratio"]
    for label, group in groupby(comparison.at_kummer_size(), lambda entry: entry.label):
        best = min(group, key=lambda entry: entry.modelled)
        yield [
            label,
            NAMES[best.recoding],
            *(f"{best.counts.get(symbol, 0):.0f}" for symbol in symbols),
            figure(best.modelled),
            f"{best.modelled / ladder.modelled:.2f}",
        ]


def _sections(comparison: Comparison) -> Iterator[tuple[str, Iterator[list[str]]]]:
    costs, reduction = comparison.word_costs, "with" if comparison.lazy else "without"
    for shown in [costs] if costs.library else [costs, TABLE_1["nuMONGO"]]:
        yield f"Word costs in {shown.unit}, from {shown.source}.", _prices(shown)
    yield (
        f"One scalar multiplication in {costs.unit}, {reduction} lazy reduction.\n"
        f"It is modelled: counted operations, priced by {costs.source}.\n"
        f"Rows marked 'paper' are the times in µs that Table {comparison.times_table} publishes.",
        _by_size(comparison),
    )
    if not comparison.lazy:
        yield "How much slower the binary method is without lazy reduction.", _gains(comparison)
    yield "How much slower the best genus 2 is than the best genus 1.", _gaps(comparison)
    yield (
        f"At {KUMMER_BITS} bits: each system's best recoding, and its ratio to the Kummer ladder.",
        _beside_kummer(comparison),
    )


def text(comparison: Comparison) -> str:
    return "\n\n".join(f"{caption}\n\n{_aligned(rows)}" for caption, rows in _sections(comparison))
