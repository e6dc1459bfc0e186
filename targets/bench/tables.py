"""A benchmark as tables of text, for the terminal and the manual alike."""

from collections.abc import Callable, Sequence
from dataclasses import astuple

from pymukummer.analysis.published import PREPARED, QDSA, SCHEME, VERIFY_IMAGE, Figures
from pymukummer.operations import OPERATIONS
from pymukummer.plumbing.tables import Cell, Table
from pymukummer.plumbing.text import one_line

from ..diagnosis.timing import Timing
from ..sim.machine import Share

_SMALLEST_SHARE = 0.001


def cost_tables(rows: Sequence[Figures], unit: str = "cycles") -> list[Table]:
    """Only the operations that were measured here are shown."""
    ours = [row for row in rows if row.basis != "published"]
    measured = {name for row in ours for name in row.operations}
    scheme = [name for name in (*SCHEME, PREPARED, VERIFY_IMAGE) if name in measured]
    qdsa = [name for name in QDSA if name in measured]
    others = [name for name in OPERATIONS if name in measured and name not in scheme + qdsa]
    tables = [
        *_scheme_tables(rows, scheme, unit, lambda row: row.flash),
        *(_scheme_tables(rows, qdsa, unit, lambda row: row.qdsa_flash) if qdsa else ()),
        _numbers(
            ("Other operations", *(f"{r.label}: {n}" for r in ours for n in (unit, "stack"))),
            {name: [n for r in ours for n in astuple(r.cost(name))] for name in others},
        ),
    ]
    return [table for table in tables if table.rows]


def _scheme_tables(
    rows: Sequence[Figures], names: Sequence[str], unit: str, flash: Callable[[Figures], int | None]
) -> list[Table]:
    return [
        _numbers(
            (unit.capitalize(), *names), {r.title: [r.cost(n).cycles for n in names] for r in rows}
        ),
        _numbers(
            ("Stack and flash, bytes", *names, "flash"),
            {r.title: [*(r.cost(n).stack for n in names), flash(r)] for r in rows},
        ),
    ]


def profile_table(title: str, functions: dict[str, Share], unit: str = "cycles") -> Table:
    total = sum(share.cycles for share in functions.values())
    shown = {name: s for name, s in functions.items() if s.cycles >= _SMALLEST_SHARE * total}
    rows: list[Sequence[Cell]] = [
        (
            one_line(name),
            share.cycles,
            f"{share.cycles / total:.1%}",
            share.calls,
            share.cycles // share.calls if share.calls else None,
        )
        for name, share in shown.items()
    ]
    if rest := total - sum(share.cycles for share in shown.values()):
        rows.append(("the rest", rest, f"{rest / total:.1%}", None, None))
    return Table((title, f"own {unit}", "share", "calls", "each"), rows)


def timing_finding(timing: Timing) -> str:
    fastest, *_, slowest = sorted(timing.samples, key=lambda sample: sample.cycles)
    spread = (
        f'"{slowest.secret}" takes {timing.spread:,} {timing.unit} more than "{fastest.secret}"'
    )
    if timing.leaks:
        branch = timing.branch and f"the first branch that differs is at {one_line(timing.branch)}"
        return "LEAK: " + "; ".join(filter(None, [spread if timing.spread else "", branch]))
    if timing.spread:
        return f"undecided: {spread}, but one secret's time varies by {timing.noise:,}"
    if timing.traced and timing.unit == "cycles":
        return "the same cycles and instructions"
    return f"the same {timing.unit}"


def timing_table(title: str, timings: Sequence[Timing]) -> Table:
    rows = [(t.operation, str(len(t.samples)), timing_finding(t)) for t in timings]
    return Table((title, "secrets", "finding"), rows, numbers=())


def _numbers(head: tuple[str, ...], rows: dict[str, list[int | None]]) -> Table:
    """A table of these rows, leaving out those that would be blank."""
    return Table(head, [(title, *row) for title, row in rows.items() if set(row) - {None}])
