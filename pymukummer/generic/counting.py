"""The cost of every formula, counted on the word-level field, beside Avanzi's Tables 2 and 4."""

from collections import Counter
from dataclasses import dataclass

from ..analysis.published import AVANZI_COUNTS
from .formula import AFFINE, System
from .group import SYSTEMS
from .montgomery import MontgomeryCurveField, Reduced, Wide

SYMBOLS = ("I", "m", "s", "R")

_LAZIER = "R: the paper prints no formula; ours keeps l and other sums of products wide."
_EXPLANATIONS = {
    "genus2_affine_double": "R: the paper prints no formula; ours saves the seven reductions "
    "that its addition saves, in the same steps.",
    "genus2_projective_double": "m: ours is the 34m + 7s doubling of N adapted to one denominator, "
    f"and needs one product fewer than the paper states. {_LAZIER}",
    "genus2_projective_add": _LAZIER,
    "genus2_projective_mixed_add": "m, s: ours is the 45m + 5s addition less seven products by "
    f"Z = 1, and less m + s by reusing z3 in U0. {_LAZIER}",
    "genus2_new_double": _LAZIER,
    "genus2_new_add": _LAZIER,
    "genus2_new_mixed_add": _LAZIER,
    "genus3_affine_double": "R: the paper claims at least 14 savings and does not list them; "
    "the repaired formula has 25.",
    "genus3_affine_add": "R: the paper claims at least 21 savings and does not list them; "
    "the repaired formula has 32.",
}


@dataclass(frozen=True)
class Row:
    name: str  # The formula's claim in `prove` has the same name.
    counted: dict[str, int]
    printed: dict[str, int]  # "m+s" stands for "m" and "s" where the paper gives only their sum
    explanation: str  # The explanation is empty if our count agrees with the paper's.


class _EagerField(MontgomeryCurveField):
    """A field without lazy reduction: each product is reduced at once, so no sum is wide."""

    _WIDE_ADDITION = 1

    def reduce(self, x: Wide) -> Reduced:
        self.counts["R"] = self.counts["m"] + self.counts["s"]
        return self._redc(x)


def count(system: System, lazy: bool = True) -> dict[str, Counter[str]]:
    """The field operations of each formula, which do not depend on the values that it is given."""
    F = (MontgomeryCurveField if lazy else _EagerField)(251, [1] * (2 * system.genus + 2))
    affine = (F.one,) * (2 * system.genus)
    P = system.from_affine(F, affine, *[F.one] * system.scales)
    counts = {}
    for name, (formula, *arguments) in {
        "double": (system.double, P),
        "add": (system.add, P, P),
        "mixed_add": (system.add, affine, P),
        "from_affine": (system.from_affine, affine, *[AFFINE] * system.scales),
        "to_affine": (system.to_affine, P),
    }.items():
        F.counts = counts[name] = Counter[str]()
        formula(F, *arguments)
    return counts


def _row(
    system: System, operation: str, counts: Counter[str], printed: tuple[int | None, ...]
) -> Row:
    name = f"genus{system.genus}_{system.name}_{operation}"
    symbols = ("I", "m+s", "s", "R") if None in printed else SYMBOLS
    return Row(
        name,
        {symbol: counts[symbol] for symbol in SYMBOLS},
        {symbol: n for symbol, n in zip(symbols, printed, strict=True) if n is not None},
        _EXPLANATIONS.get(name, ""),
    )


def tables() -> list[Row]:
    """Table 2 (genus 1) and Table 4 (genus 2 and 3)."""
    return [
        _row(system, operation, counts, printed)
        for genus, systems in SYSTEMS.items()
        for system in systems
        for (operation, counts), printed in zip(
            count(system).items(), AVANZI_COUNTS[genus, system.symbol], strict=False
        )
    ]
