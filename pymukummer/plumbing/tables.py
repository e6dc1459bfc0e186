"""One table, and every form that we print it in."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from html import escape
from itertools import zip_longest

import rich.box
import rich.table
from rich.console import Console
from rich.segment import Segments

# A number is printed with commas between its thousands, and None as a blank.
Cell = str | float | None

_ALL_BUT_THE_FIRST = range(1, 1000)
_LEAST_WIDTH = 80
_STYLES = {"failed": "red", "skipped": "dim"}


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    numbers: Container[int] = _ALL_BUT_THE_FIRST  # These columns are aligned to the right.
    verdicts: Sequence[str] = ()  # A row's verdict, such as "failed", sets its colour.

    def text(self) -> str:
        """The table as plain text in aligned columns, however wide they are."""
        lines = [self.head, *(cells for cells, _ in self._body())]
        widths = [max(map(len, column)) for column in zip_longest(*lines, fillvalue="")]
        pads = [str.rjust if i in self.numbers else str.ljust for i in range(len(widths))]
        return "\n".join(
            "  ".join(pads[i](cell, widths[i]) for i, cell in enumerate(line)).rstrip()
            for line in lines
        )

    def markdown(self) -> str:
        rule = ["--:" if i in self.numbers else "---" for i in range(len(self.head))]
        body = ([cell.replace("|", r"\|") for cell in cells] for cells, _ in self._body())
        return "\n".join(f"| {' | '.join(line)} |" for line in (self.head, rule, *body))

    def html(self) -> str:
        """The table as HTML, or an empty string if it has no rows."""
        body = "".join(
            f'<tr class="{verdict}">{self._tags("td", cells)}</tr>\n'
            for cells, verdict in self._body()
        )
        return body and f"<table class=grid><tr>{self._tags('th', self.head)}</tr>\n{body}</table>"

    def show(self, console: Console, *, ruled: bool = False) -> None:
        """Print the table within the terminal's width, but never cut a name or a number."""
        table = rich.table.Table(
            box=rich.box.SIMPLE_HEAD if ruled else None, pad_edge=False, collapse_padding=ruled
        )
        for i, name in enumerate(self.head):
            table.add_column(
                name,
                justify="right" if i in self.numbers else "left",
                overflow="fold",
                no_wrap=ruled and i < len(self.head) - 1,
            )
        for cells, verdict in self._body():
            table.add_row(*cells, style=_STYLES.get(verdict))
        options = console.options.update_width(max(console.width, _LEAST_WIDTH))
        console.print(Segments(console.render(table, options)), crop=False)

    def _body(self) -> list[tuple[Sequence[str], str]]:
        """Each row's cells as text, and its verdict."""
        cells = [[_in_words(cell) for cell in row] for row in self.rows]
        return list(zip_longest(cells, self.verdicts, fillvalue=""))

    def _tags(self, tag: str, cells: Sequence[str]) -> str:
        return "".join(
            f"<{tag}{' class=number' if i in self.numbers else ''}>{escape(cell)}</{tag}>"
            for i, cell in enumerate(cells)
        )


def _in_words(cell: Cell) -> str:
    return "" if cell is None else cell if isinstance(cell, str) else f"{cell:,.15g}"
