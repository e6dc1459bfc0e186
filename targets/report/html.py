"""One self-contained HTML page, for a validation or a benchmark."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from statistics import median_low

from ..records import PUBLISHED
from ..results import Cost, Figures, Timing
from ..validate import Validation
from . import charts, words

_CPUS = {"avr": "ATmega", "m0": "Cortex-M0"}
# These take a secret and no message, whose length would rightly change the time.
_TIMED = ("base_scalarmult", "scalarmult", "dh_exchange", "keygen")


def validation_page(validation: Validation, command: Sequence[str], cpu: str | None = None) -> str:
    """The paper's figures are those for `cpu`, or for both of its CPUs if this is neither."""
    verdict, *details = words.conclusion(validation, command)
    lines = "".join(f"<div>{escape(line)}</div>" for line in details)
    banner = (
        f'<div class="verdict {words.VERDICTS[validation.exit_code]}">'
        f"<strong>{escape(verdict)}</strong>{lines}</div>"
    )
    failures = "".join(
        f"<details{' open' * (i == 0)}><summary>{escape(f'{words.title(f.case)}: {f.fault}')}"
        f"</summary><pre>{escape(words.evidence(f, command))}</pre></details>"
        for i, f in enumerate(validation.examples)
    )
    rows = [(tally.verdict, words.row(tally)) for tally in validation.tallies]
    timings = [
        Timing(tally.operation.name, tuple(tally.samples))
        for tally in validation.tallies
        if tally.operation.name in _TIMED and len(tally.samples) > 1
    ]
    paper = [
        replace(PUBLISHED[name][0], label=f"paper's {title}")
        for name, title in _CPUS.items()
        if cpu == name or cpu not in _CPUS
    ]
    return _page(
        "μKummer validation",
        banner,
        _facts(words.facts(validation)),
        _section("Failures", "The first of each kind in each operation.", failures),
        _section(
            "Cycles against the paper",
            "The median over the valid cases, by the device's own counter. Here sign includes"
            " making the key from the secret, which the paper leaves out.",
            charts.cycles_chart([_medians(validation, cpu), *paper]),
        ),
        _timings(timings, "Public inputs vary too, so confirm a difference with pymukummer bench."),
        _section("Operations", "", _table(words.COLUMNS, rows, numbers=range(2, 5))),
    )


def bench_page(facts: dict[str, str], figures: Sequence[Figures], timings: Sequence[Timing]) -> str:
    """The first of `figures` is the device's. Published ones are there to compare it with."""
    ours = [row for row in figures if row.basis != "published"]
    rows = [
        ("", (name, row.label, *("" if n is None else f"{n:,}" for n in (cost.cycles, cost.stack))))
        for row in ours
        for name, cost in row.operations.items()
    ]
    flash = "; ".join(f"{row.label}, {row.flash:,}" for row in figures if row.flash)
    return _page(
        "μKummer benchmark",
        _facts(facts),
        _section("Cycles against the paper", "", charts.cycles_chart(figures)),
        _timings(timings, ""),
        _section(
            f"Costs, {figures[0].basis}",
            flash and f"Flash in bytes: {flash}.",
            _table(("Operation", "Of", "Cycles", "Stack bytes"), rows, numbers=range(2, 4)),
        ),
    )


def figures_page(
    facts: dict[str, str], tables: Iterable[tuple[Sequence[str], Sequence[Sequence[str]]]]
) -> str:
    """Each table is its head and its rows. All columns but the first hold numbers."""
    grids = (_table(head, [("", r) for r in rows], range(1, len(head))) for head, rows in tables)
    return _page("μKummer benchmark", _facts(facts), *(f"<section>{g}</section>" for g in grids))


def _medians(validation: Validation, cpu: str | None) -> Figures:
    costs = {
        tally.operation.name: Cost(median_low(sample.cycles for sample in tally.samples))
        for tally in validation.tallies
        if tally.samples
    }
    if validation.identity and validation.identity.simulator:
        return Figures("this simulation", "measured" if cpu == "avr" else "modelled", costs)
    return Figures("this device", "measured", costs)


def _timings(timings: Sequence[Timing], caveat: str) -> str:
    figures = "".join(charts.timing_chart(timing) for timing in timings if timing.samples)
    return _section(
        "Timing across secrets",
        f"Each dot is one run: point at it for its secret. Constant time is a level row. {caveat}",
        figures and f"<div class=figures>{figures}</div>",
    )


def _facts(facts: dict[str, str]) -> str:
    items = (f"<dt>{escape(name)}</dt><dd>{escape(value)}</dd>" for name, value in facts.items())
    return f"<dl>{''.join(items)}</dl>"


def _table(head: Sequence[str], rows: Sequence[tuple[str, Sequence[str]]], numbers: range) -> str:
    """Each row is its class and its cells. `numbers` are the columns to align to the right."""

    def cells(tag: str, texts: Iterable[str]) -> str:
        return "".join(
            f"<{tag}{' class=number' * (i in numbers)}>{escape(text)}</{tag}>"
            for i, text in enumerate(texts)
        )

    body = "".join(f'<tr class="{kind}">{cells("td", texts)}</tr>\n' for kind, texts in rows)
    return body and f"<table class=grid><tr>{cells('th', head)}</tr>\n{body}</table>"


def _section(heading: str, remark: str, content: str) -> str:
    return content and f"<section><h2>{heading}</h2><p>{escape(remark)}</p>\n{content}</section>"


def _page(title: str, *parts: str) -> str:
    head = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\';'
        " style-src 'unsafe-inline'\">",
        f"<title>{title}</title>",
        f"<style>\n{Path(__file__).with_name('page.css').read_text()}</style>",
        f"<h1>{title}</h1>",
    ]
    return "\n".join([*head, *filter(None, parts), "</html>\n"])
