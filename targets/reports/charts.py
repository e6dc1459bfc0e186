"""Charts for the HTML page, as tables and inline SVG that need no script."""

from collections.abc import Sequence
from html import escape

from pymukummer.analysis.published import SCHEME, Figures

from ..diagnosis.timing import Timing
from . import page

_WIDTH, _RISE, _LEFT, _MARGIN = 440, 90, 84, 14


def cycles_chart(figures: Sequence[Figures]) -> str:
    """Bars on one scale, for the operations of the scheme that the first row has timed."""
    groups = {
        name: [(row, cycles) for row in figures if (cycles := row.cost(name).cycles)]
        for name in SCHEME
        if figures[0].cost(name).cycles
    }
    if not groups:
        return ""
    longest = max(cycles for bars in groups.values() for _, cycles in bars)
    rows = []
    for name, bars in groups.items():
        rows.append(f'<tbody><tr><th rowspan="{len(bars) + 1}">{escape(name)}</th></tr>')
        rows += [
            f"<tr><td>{escape(row.title)}</td><td class=number>{cycles:,}</td>"
            f'<td class=track><div class="bar{"" if row.basis == "published" else " ours"}"'
            f' style="width:{100 * cycles / longest:.1f}%"></div></td></tr>'
            for row, cycles in bars
        ]
    return f"<table class=bars>{''.join(rows)}</table>"


def timing_chart(timing: Timing, finding: str, verdict: str) -> str:
    """A chart with a dot for each secret, in which constant time shows as a level row."""
    cycles = [sample.cycles for sample in timing.samples]
    low, high = min(cycles), max(cycles)
    height = 2 * _MARGIN + (_RISE if high > low else 0)

    def y(value: int) -> float:
        return height - _MARGIN - _RISE * (value - low) / (high - low or 1)

    shapes = [
        f'<line x1="{_LEFT}" x2="{_WIDTH}" y1="{y(level):.1f}" y2="{y(level):.1f}"/>'
        f'<text x="{_LEFT - 8}" y="{y(level) + 4:.1f}">{level:,}</text>'
        for level in sorted({low, high})
    ]
    step = (_WIDTH - _LEFT) / len(cycles)
    shapes += [
        f'<circle cx="{_LEFT + (i + 0.5) * step:.1f}" cy="{y(sample.cycles):.1f}" r="3.5">'
        f"<title>{escape(sample.secret)}: {sample.cycles:,} {timing.unit}</title></circle>"
        for i, sample in enumerate(timing.samples)
    ]
    return (
        f'<figure class="{verdict}">'
        f"<figcaption><b>{escape(timing.operation)}</b>: {escape(finding)}</figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{escape(finding)}">'
        f"{''.join(shapes)}</svg></figure>"
    )


def timing_section(figures: Sequence[str], caveat: str) -> str:
    return page.section(
        "Timing across secrets",
        f"Each dot is one secret's time: point at it for its name. Constant time is a level row."
        f" {caveat}",
        f"<div class=figures>{''.join(figures)}</div>" if figures else "",
    )
