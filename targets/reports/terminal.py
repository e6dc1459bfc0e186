"""The report that a run prints."""

import io
import textwrap
from collections.abc import Sequence

from rich.console import Console

from pymukummer.errors import Exit

from ..judge.result import Validation
from . import details, phrases

# With more findings than this, each one's values are left to its replay, so that all fit a screen.
_FINDINGS_WITH_VALUES = 2
# With more than this, one that may only follow from another gets a single line.
_FINDINGS_IN_FULL = 4


def show_facts(console: Console, facts: dict[str, str]) -> None:
    width = max(map(len, facts))
    for name, value in facts.items():
        console.out(f"{name:<{width}}  {value}")


def show(console: Console, validation: Validation, command: Sequence[str]) -> None:
    """Findings take the place of the table of operations, in which one fault fills many rows."""
    findings = validation.findings
    if validation.identity:
        show_facts(console, phrases.facts(validation))
        if validation.ok or not findings:
            phrases.table(validation).show(console, ruled=True)
    # One fault in the field can make every other operation fail, and those would bury it.
    ids = {f.id for f in findings if not (f.may_follow or f.accepted)}
    brief = [f for f in findings if f.may_follow in ids and len(findings) > _FINDINGS_IN_FULL]
    whole = [finding for finding in findings if finding not in brief]
    for finding in whole:
        values = len(whole) <= _FINDINGS_WITH_VALUES and not finding.accepted
        rows = details.rows(finding, validation.plan, command, values=values)
        style = "bold yellow" if finding.accepted else "bold red"
        console.out(f"\n{details.heading(finding)}", style=style)
        console.out(textwrap.indent(f"{details.statement(finding)}\n{rows}", "  "))
        if followers := [details.heading(f) for f in brief if f.may_follow == finding.id]:
            console.out("  These findings may follow from it, so mend it first:")
            console.out(textwrap.indent("\n".join(followers), "    "))
    verdict, *remarks = phrases.conclusion(validation, command)
    colour = {Exit.PASSED: "green", Exit.WRONG: "red"}.get(validation.exit_code, "yellow")
    console.out(f"\n{verdict}" if findings else verdict, style=f"bold {colour}")
    for line in remarks:
        console.out(line)


def as_text(validation: Validation, command: Sequence[str] = ()) -> str:
    text = io.StringIO()
    show(Console(file=text, markup=False, highlight=False, color_system=None), validation, command)
    return text.getvalue()
