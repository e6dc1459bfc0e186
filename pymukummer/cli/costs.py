"""`pymukummer costs`."""

import csv
import io
import json
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import click

from ..analysis import counts, predict, published
from ..generic.counting import tables as generic_rows
from ..plumbing.tables import Table
from ._shared import FILE, json_option, write_json

_Entries: TypeAlias = dict[str, dict[str, Any]]
_Section: TypeAlias = tuple[str, Table, list[str]]  # a title, a table, and notes on it


def _entries(bits: int, prices: Mapping[str, predict.Prices]) -> tuple[_Entries, _Entries]:
    """μKummer's rows and Avanzi's, as the JSON holds them."""
    ours = {
        row.name: row.counts
        | {
            "paper": row.paper,
            "predicted_cycles": {x: predict.cycles(row.calls, prices[x]) for x in prices},
            "paper_cycles": row.paper_cycles,
            "note": row.note,
        }
        for row in counts.rows(bits)
    }
    generic = {
        row.name: row.counted | {"paper": row.printed, "note": row.explanation}
        for row in generic_rows()
    }
    return ours, generic


def _sum(counts: Mapping[str, Any]) -> str:
    terms = ((n, f"({x})" if "+" in x else x) for x, n in counts.items() if isinstance(n, int))
    return " + ".join(f"{n}{symbol}" for n, symbol in terms if n)


def _counts_table(title: str, entries: _Entries) -> _Section:
    rows, noted = [], dict[str, list[str]]()
    for name, entry in entries.items():
        counted, paper = _sum(entry), _sum(entry["paper"] or {})
        rows.append([name, counted, "the same" if paper == counted else paper or "-"])
        if entry["note"]:
            noted.setdefault(entry["note"], []).append(name)
    notes = [f"{', '.join(names)}: {note}" for note, names in noted.items()]
    return title, Table(("operation", "counted", "paper"), rows, numbers=()), notes


def _cycles_table(entries: _Entries, platforms: list[str]) -> _Section:
    columns = [
        (f"{platform} {label}", key, platform)
        for platform in dict.fromkeys([*platforms, *published.PAPER_CPUS])
        for label, key, known in (
            ("predicted", "predicted_cycles", platforms),
            ("published", "paper_cycles", published.PAPER_CPUS),
        )
        if platform in known
    ]
    table = Table(
        ["operation", *(heading for heading, _, _ in columns)],
        [[name, *(e[key].get(x, "-") for _, key, x in columns)] for name, e in entries.items()],
    )
    note = (
        "Predicted cycles are modelled, not measured: each count times the cycles of one call. "
        "They leave out swaps, copies, scalar arithmetic and, unless it is priced, the hash."
    )
    if platforms == list(published.PAPER_CPUS):
        note += (
            " The prices are the paper's Table 2. They include call overhead that its larger "
            "routines avoid, so on the AVR they predict about a third too much."
        )
    return "Cycles", table, [note]


def _text(title: str, table: Table, notes: list[str]) -> str:
    wrapped = (textwrap.fill(note, 100, subsequent_indent="  ") for note in notes)
    return "\n".join([title, "", table.text(), "", *wrapped])


def _markdown(title: str, table: Table, notes: list[str]) -> str:
    return "\n".join([f"## {title}", "", table.markdown(), "", *(f"- {note}" for note in notes)])


def _csv(ours: _Entries, generic: _Entries) -> str:
    """The CSV, with a column for each figure of the JSON.

    Avanzi's columns have a prefix, because his s is a square and μKummer's is a subtraction.
    """
    records = []
    for prefix, entries in (("", ours), ("generic_", generic)):
        for name, entry in entries.items():
            record = {"version": 1, "operation": name}
            for key, value in entry.items():
                if isinstance(value, dict):
                    record |= {f"{prefix}{key}_{inner}": x for inner, x in value.items()}
                elif value is not None:
                    record[key if key == "note" else prefix + key] = value
            records.append(record)
    columns = dict.fromkeys(key for record in records for key in record)
    writer = csv.DictWriter(output := io.StringIO(), columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return output.getvalue().rstrip("\n")


@click.command()
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "json", "csv", "markdown"], case_sensitive=False),
    default="table",
    show_default=True,
)
@click.option(
    "--bits",
    type=click.IntRange(1, counts.MAX_BITS),
    default=published.PAPER_BITS,
    show_default=True,
    help="The scalar's length in ladder and jacobian_scalarmult.",
)
@click.option(
    "--cycles",
    "cycles_path",
    type=FILE,
    metavar="FILE",
    help='Predict from your own cycles: JSON such as {"M": 1740, "S": 1258, "mc": 357, "a": 188, '
    '"s": 189}. The default is the paper\'s Table 2.',
)
@json_option
def costs_command(style: str, bits: int, cycles_path: Path | None, json_path: Path | None) -> None:
    """Count field operations by recording the model, and predict cycles from the counts."""
    prices = {"own": predict.read_prices(cycles_path)} if cycles_path else predict.paper_prices()
    ours, generic = _entries(bits, prices)
    content = {"version": 1, **ours, **generic}
    write_json(json_path, content)
    if style == "json":
        click.echo(json.dumps(content, indent=1))
    elif style == "csv":
        click.echo(_csv(ours, generic))
    else:
        render = _text if style == "table" else _markdown
        sections = [
            _counts_table(f"Field operations in μKummer, with a ladder of {bits} bits", ours),
            _cycles_table(ours, list(prices)),
            _counts_table(
                "Avanzi's Tables 2 and 4: unreduced products m and squares s, and reductions R",
                generic,
            ),
        ]
        click.echo("\n\n".join(render(*section) for section in sections))
