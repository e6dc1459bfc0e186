"""`pymukummer prove`."""

import textwrap
from collections import Counter
from pathlib import Path

import click

from ..errors import Exit
from ..proofs import claims
from ..proofs.claim import Claim, Verdict
from ._shared import json_option, write_json


def _describe(claim: Claim, outcome: str, *notes: str) -> None:
    click.echo(f"{outcome}{claim.name} ({claim.method})")
    for text in (claim.statement, f"Excludes: {claim.excludes}.", *notes):
        click.echo(textwrap.indent(textwrap.fill(text, 92), " " * 7))


def _entry(verdict: Verdict) -> dict[str, object]:
    claim = verdict.claim
    return {
        "name": claim.name,
        "method": claim.method,
        "holds": verdict.holds,
        "statement": claim.statement,
        "excludes": claim.excludes,
        "reason": verdict.reason,
        "seconds": round(verdict.seconds, 3),
    }


@click.command()
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option("--list", "only_list", is_flag=True, help="State the claims without deciding them.")
@json_option
def prove_command(words: tuple[str, ...], only_list: bool, json_path: Path | None) -> None:
    """Prove the model's formulas and refute the published misprints.

    With WORDs, only the claims whose name contains one of them. Exits 1 if any is false.
    """
    if only_list:
        if json_path:
            raise click.UsageError("--list decides nothing, so there is nothing for --json")
        for claim in claims(words):
            _describe(claim, "")
        return
    verdicts = []
    for claim in claims(words):
        verdicts.append(verdict := claim.decide())
        if verdict.holds:
            _describe(claim, click.style("holds  ", fg="green"))
        else:
            _describe(claim, click.style("FALSE  ", fg="red"), f"Refuted: {verdict.reason}.")
    write_json(json_path, {"version": 1, "claims": list(map(_entry, verdicts))})
    held = Counter(verdict.claim.method for verdict in verdicts if verdict.holds)
    methods = "".join(f", {count} {method}" for method, count in held.items())
    seconds = sum(verdict.seconds for verdict in verdicts)
    click.echo(
        f"\n{held.total()} of {len(verdicts)} claims hold{methods} ({seconds:.1f} s of CPU)."
    )
    if false := [verdict.claim.name for verdict in verdicts if not verdict.holds]:
        click.echo(f"False: {', '.join(false)}")
        raise click.exceptions.Exit(Exit.WRONG)
