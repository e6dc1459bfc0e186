"""A benchmark as one self-contained HTML page."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple

from pymukummer.analysis.published import Figures
from pymukummer.plumbing.tables import Table

from ..diagnosis.timing import Timing
from ..reports import charts, page
from .tables import timing_finding


def bench_page(
    facts: dict[str, str],
    figures: Sequence[Figures],
    timings: Sequence[Timing],
    profiles: Iterable[Table] = (),
    unit: str = "cycles",
) -> str:
    """The first of `figures` is the device's. Published ones are there for comparison."""
    ours = [row for row in figures if row.basis != "published"]
    costs = [
        (name, row.title, *astuple(cost))
        for name in dict.fromkeys(name for row in ours for name in row.operations)
        for row in figures
        if (cost := row.operations.get(name))
    ]
    flash = [(row.title, row.flash) for row in figures if row.flash]
    flash += [(f"{row.title}: qDSA", row.qdsa_flash) for row in figures if row.qdsa_flash]
    heading = unit.capitalize()
    beside = " beside published figures" if len(ours) < len(figures) else ""
    worst_first = sorted(timings, key=lambda timing: (not timing.leaks, not timing.spread))
    return page.document(
        "μKummer benchmark",
        _timing_banner(timings),
        page.facts(facts),
        page.section(heading + beside, "", charts.cycles_chart(figures)),
        charts.timing_section(
            [charts.timing_chart(t, timing_finding(t), _verdict(t)) for t in worst_first], ""
        ),
        page.section(
            f"{heading} and stack",
            "",
            Table(("Operation", "Of", heading, "Stack bytes"), costs, numbers=(2, 3)).html(),
        ),
        page.section("Flash", "", Table(("Of", "Bytes"), flash).html()),
        page.section(
            f"{heading} by function",
            "Each without the functions that it calls.",
            "".join(map(Table.html, profiles)),
        ),
    )


def _verdict(timing: Timing) -> str:
    return "failed" if timing.leaks else "incomplete" if timing.spread else "passed"


def _timing_banner(timings: Sequence[Timing]) -> str:
    for verdict, heading in ("failed", "TIMING LEAK"), ("incomplete", "TIMING UNDECIDED"):
        if names := [timing.operation for timing in timings if _verdict(timing) == verdict]:
            return page.banner(verdict, f"{heading}: {', '.join(names)}.")
    caveat = "Equal times on a few secrets do not prove constant time."
    return page.banner("passed", "No timing leak was found.", caveat) if timings else ""
