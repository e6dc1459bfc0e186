"""`pymukummer prove`."""

import textwrap
from collections import Counter
from pathlib import Path
from typing import Any

import click

from ..errors import Exit
from ..proofs import claims
from ..proofs.claim import Claim, Verdict
from ..targets.toolchain.boards import CPUS
from ._builds import build_of, build_options
from ._help import HeadedCommand
from ._shared import FILE, json_option, ops_option, refuse_options, write_json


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


@click.command(cls=HeadedCommand)
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option("--list", "only_list", is_flag=True, help="State the claims without deciding them.")
@click.option("--target", type=click.Choice(CPUS), help="Prove our firmware for this CPU.")
@build_options
@click.option("--elf", type=FILE, metavar="FILE", help="Prove the functions of this program.")
@click.option("--map", "map_file", type=FILE, metavar="TOML", help="The map that validate takes.")
@ops_option
@click.option(
    "--replay",
    "replayed",
    multiple=True,
    metavar="'NAME=HEX ...'",
    help="Only run these inputs of one operation in the emulator.",
)
@json_option
def prove_command(
    words: tuple[str, ...],
    only_list: bool,
    target: str | None,
    elf: Path | None,
    map_file: Path | None,
    ops: list[str] | None,
    replayed: tuple[str, ...],
    json_path: Path | None,
    **options: Any,
) -> None:
    """Prove the model's formulas or, with --target or --elf, machine code.

    With WORDs, only the claims on the model whose name contains one of them. Exits 1 if anything
    is refuted, and 4 if anything is undecided.
    """
    if not target:
        refuse_options("chooses a build of --target", *options)
    if bool(elf) != bool(map_file):
        raise click.UsageError("Give --elf and --map together. `validate --elf FILE` starts a map.")
    if not (target or elf):
        refuse_options("needs --target or --elf", "ops", "replayed")
        _prove_model(words, only_list, json_path)
        return
    if (target and elf) or words or only_list:
        raise click.UsageError("Give only one of --target, --elf, and WORDs or --list.")
    # The prover is imported only here, since its solvers come with an extra.
    from ..targets.prover.claims.subjects import subject_of
    from ..targets.prover.firmware import firmware_subjects
    from ._prove_code import prove_code, replay

    subjects = (
        [subject_of(elf, map_file, ops)]
        if elf and map_file
        else firmware_subjects(build_of(str(target), options), ops)
    )
    if replayed:
        refuse_options("has nothing to record with --replay", "json_path")
    raise click.exceptions.Exit(
        replay(subjects, replayed) if replayed else prove_code(subjects, json_path)
    )


def _prove_model(words: tuple[str, ...], only_list: bool, json_path: Path | None) -> None:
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
