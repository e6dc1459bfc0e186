"""What one field operation costs, for each size of field."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ...analysis.published import AVANZI_FIELD_BITS, AVANZI_WORD_COSTS
from ...errors import InputError
from ...plumbing.text import printable
from ..text import read_toml

FILE_VERSION = 1
_REQUIRED, _OPTIONAL = {"m", "R", "I"}, {"s", "a", "mc"}


@dataclass(frozen=True)
class WordCosts:
    source: str
    unit: str
    by_bits: dict[int, dict[str, float]]
    # Only the paper's costs name the library that they were measured with.
    library: str | None = None

    def price(self, counts: Mapping[str, float], field_bits: int) -> float | None:
        """The cost at the smallest size that holds the field, or None if there is none."""
        size = min((bits for bits in self.by_bits if bits >= field_bits), default=None)
        if size is None:
            return None
        return sum(cost * counts.get(symbol, 0) for symbol, cost in self.by_bits[size].items())


def _completed(bits: int, costs: Mapping[str, float]) -> dict[str, float]:
    """The costs, with defaults for those that the user left out.

    A product by a one-word constant costs one row of a product and one row of a reduction.
    """
    words = -(-bits // 32)
    return {"s": costs["m"], "a": 0, "mc": (costs["m"] + costs["R"]) / words, **costs}


TABLE_1 = {
    library: WordCosts(
        f"Avanzi's Table 1 ({library} on a 1 GHz Athlon)",
        "µs",
        {
            bits: _completed(bits, {symbol: row[i] for symbol, row in rows.items()})
            for i, bits in enumerate(AVANZI_FIELD_BITS)
        },
        library,
    )
    for library, rows in AVANZI_WORD_COSTS.items()
}


def read(path: Path) -> WordCosts:
    content = read_toml(path, FILE_VERSION, "unit", "bits")
    unit, sizes = content["unit"], content["bits"]
    if not (isinstance(unit, str) and unit.isprintable() and 0 < len(unit) <= 20):
        raise InputError(f'{path}: the unit must be a short name, such as "cycles"')
    if not isinstance(sizes, dict):
        raise InputError(f"{path}: give the costs in tables such as [bits.128]")
    for bits, costs in sizes.items():
        where = f"{path}: [bits.{bits}]"
        if not (bits.isdecimal() and len(bits) <= 4 and int(bits)):
            raise InputError(f"{where} does not name a size from 1 to 9999 bits")
        if not (isinstance(costs, dict) and _REQUIRED <= costs.keys() <= _REQUIRED | _OPTIONAL):
            raise InputError(f"{where} must have m, R and I, and may have s, a and mc")
        if not all(type(cost) in (int, float) and 0 <= cost <= 1e12 for cost in costs.values()):
            raise InputError(f"{where}: each cost must be a number from 0 to 10^12")
        if not costs["m"]:
            raise InputError(f"{where}: m must be above 0")
    by_bits = {int(bits): _completed(int(bits), costs) for bits, costs in sizes.items()}
    return WordCosts(printable(path.name), unit, by_bits)
