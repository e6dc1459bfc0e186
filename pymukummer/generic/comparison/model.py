"""The cost of a scalar multiplication, as counted operations times word costs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from Crypto.Hash import SHAKE128

from ... import kummer
from ...analysis.published import GROUP_BITS, avanzi_times
from ...analysis.tape import Tape
from ...errors import InputError
from .. import counting
from ..formula import System
from ..group import SYSTEMS
from ..recoding import RECODINGS, recode
from .word_costs import TABLE_1, WordCosts

JSON_VERSION = 1
KUMMER_BITS = 256
SCALARS = 200  # Each count is a mean over this many scalars.
_WINDOWS = range(2, 7)


@dataclass(frozen=True)
class Entry:
    genus: int
    system: str
    recoding: str
    window: int | None  # Only the wNAF has a window, and this is its best one.
    group_bits: int
    counts: dict[str, float]
    modelled: float
    published: int | None  # in µs, from the comparison's `times_table`

    @property
    def field_bits(self) -> int:
        return -(-self.group_bits // self.genus)

    @property
    def label(self) -> str:
        return f"genus {self.genus} {self.system}"


@dataclass(frozen=True)
class Comparison:
    word_costs: WordCosts
    lazy: bool  # whether a sum of products shares one reduction
    times_table: int  # the paper's table that is nearest to these costs: 7, 8 or 9
    entries: list[Entry]
    kummer: list[Entry]

    @property
    def is_comparable(self) -> bool:
        """Whether that table was measured with the library that the costs describe."""
        return self.word_costs.library == ("gmp" if self.times_table == 8 else "nuMONGO")

    def at_kummer_size(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.group_bits == KUMMER_BITS] + self.kummer

    def as_json(self) -> dict[str, Any]:
        return {
            "version": JSON_VERSION,
            "unit": self.word_costs.unit,
            "word_costs": {"source": self.word_costs.source, "bits": self.word_costs.by_bits},
            "lazy_reduction": self.lazy,
            "published_table": self.times_table,
            "entries": [vars(entry) for entry in self.entries],
            "kummer": [vars(entry) for entry in self.kummer],
        }


def steps(digits: Sequence[int]) -> Counter[str]:
    """How often `Group.multiply` calls each formula on these digits."""
    table_adds = max(map(abs, digits)) // 2
    return Counter(
        table_double=min(table_adds, 1),
        table_add=table_adds,
        from_affine=1,
        double=len(digits) - 1,
        mixed_add=len(digits) - 1 - digits.count(0),
        to_affine=1,
    )


@cache
def _formula_counts(system: System, lazy: bool) -> dict[str, Counter[str]]:
    affine = counting.count(SYSTEMS[system.genus][0], lazy)
    table = {"table_double": affine["double"], "table_add": affine["add"]}
    return counting.count(system, lazy) | table


def field_operations(
    system: System, calls: Mapping[str, float], lazy: bool = True
) -> dict[str, float]:
    counts = _formula_counts(system, lazy)
    return {
        symbol: round(sum(n * counts[name][symbol] for name, n in calls.items()), 3)
        for symbol in (*counting.SYMBOLS, "a")
    }


@cache
def _mean_steps(bits: int, recoding: str, window: int) -> dict[str, float]:
    stream, total = SHAKE128.new(b"comparison"), Counter[str]()
    for _ in range(SCALARS):
        k = int.from_bytes(stream.read(bits // 8), "little") | 1 << bits - 1
        total.update(steps(recode(k, recoding, window)))
    return {name: n / SCALARS for name, n in total.items()}


def calls_in(entry: Entry) -> dict[str, float]:
    """The mean calls of each formula in an entry's multiplication."""
    return dict(_mean_steps(entry.group_bits, entry.recoding, entry.window or 1))


def _entries(
    word_costs: WordCosts, lazy: bool, table: int, system: System, recoding: str
) -> Iterator[Entry]:
    g = system.genus
    published = avanzi_times(table, g, system.name).get(recoding, {})
    for bits in GROUP_BITS:
        options = []
        for window in _WINDOWS if recoding == "wnaf" else [None]:
            counts = field_operations(system, _mean_steps(bits, recoding, window or 1), lazy)
            if (cost := word_costs.price(counts, -(-bits // g))) is not None:
                options.append(
                    Entry(g, system.name, recoding, window, bits, counts, cost, published.get(bits))
                )
        if options:
            yield min(options, key=lambda entry: entry.modelled)


def _kummer_entries(word_costs: WordCosts) -> Iterator[Entry]:
    """The ladder from a wrapped point to a wrapped point, with every product reduced."""
    tape = Tape()
    multiple, _ = kummer.ladder(tape, [0] * KUMMER_BITS, tape.vector("P", 3))
    kummer.wrap(tape, multiple)
    n = tape.tally()
    for constants, full in ("small", 0), ("full-size", n["mul_small"]):
        counts: dict[str, float] = {
            "I": n["inv"],
            "m": n["mul"] + full,
            "s": n["sqr"],
            "R": n["mul"] + n["sqr"] + full,
            "a": n["add"] + n["sub"],
            "mc": n["mul_small"] - full,
        }
        cost = word_costs.price(counts, KUMMER_BITS // 2)
        if cost is None:
            raise InputError(f"{word_costs.source}: give costs for a field of 128 bits or more")
        system = f"Kummer, {constants} constants"
        yield Entry(2, system, "ladder", None, KUMMER_BITS, counts, cost, None)


def compare(word_costs: WordCosts = TABLE_1["nuMONGO"], lazy: bool = True) -> Comparison:
    table = 8 if word_costs.library in ("gmp", "gmp-simplified") else 7 if lazy else 9
    ladders = list(_kummer_entries(word_costs))
    entries = [
        entry
        for systems in SYSTEMS.values()
        for system in systems
        for recoding in RECODINGS
        for entry in _entries(word_costs, lazy, table, system, recoding)
    ]
    return Comparison(word_costs, lazy, table, entries, ladders)


class Gain(NamedTuple):
    """By what fraction a multiplication by the binary method is slower without lazy reduction."""

    label: str
    modelled: dict[int, float]  # by the bits of the group
    published: dict[int, float]  # Table 9 over Table 7


def lazy_gains(eager: Comparison) -> Iterator[Gain]:
    pairs = zip(eager.entries, compare(eager.word_costs).entries, strict=True)
    binary = (pair for pair in pairs if pair[0].recoding == "binary")
    for (genus, system), group in groupby(binary, lambda pair: (pair[0].genus, pair[0].system)):
        without, with_lazy = (avanzi_times(n, genus, system)["binary"] for n in (9, 7))
        yield Gain(
            f"genus {genus} {system}",
            {slow.group_bits: slow.modelled / fast.modelled - 1 for slow, fast in group},
            {bits: time / with_lazy[bits] - 1 for bits, time in without.items()},
        )
