"""`prove --target` and `prove --elf`: proofs of machine code."""

import shlex
import textwrap
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from ..analysis.trace import parse_inputs
from ..errors import Exit
from ..plumbing.text import one_line
from ..targets.prover.claims.deciding import refutations
from ..targets.prover.claims.subjects import Subject
from ..targets.prover.verdicts import Aspect, Outcome, UndecidedError, Verdict, exit_code
from ._shared import write_json

_LABELS = {
    Outcome.PROVED: click.style("proved     ", fg="green"),
    Outcome.REFUTED: click.style("REFUTED    ", fg="red"),
    Outcome.UNDECIDED: click.style("UNDECIDED  ", fg="yellow"),
}
_INDENT = " " * 11


def prove_code(subjects: Sequence[Subject], json_path: Path | None) -> Exit:
    start, verdicts, entries = time.process_time(), [], []
    for subject in subjects:
        click.echo(f"{one_line(subject.title)}\n")
        for verdict in subject.verdicts():
            verdicts.append(verdict)
            replay = _replay_command(subject, verdict)
            entries.append({"subject": subject.title, **asdict(verdict), "replay": replay})
            _show(verdict, replay)
        notes = map(one_line, (*subject.notes, *subject.doubts))
        click.echo("".join(f"{textwrap.fill(note, 99)}\n" for note in notes))
    write_json(json_path, {"version": 1, "verdicts": entries})
    counts = Counter(verdict.outcome for verdict in verdicts)
    summary = ", ".join(f"{counts[outcome]} {outcome}" for outcome in Outcome)
    click.echo(f"{summary} ({time.process_time() - start:.1f} s of CPU).")
    return exit_code(verdicts, has_doubts=any(subject.doubts for subject in subjects))


def replay(subjects: Sequence[Subject], assignments: Sequence[str]) -> Exit:
    """Run one operation's inputs in the emulator, and prove nothing."""
    chosen = [subject.routines for subject in subjects if subject.routines]
    if len(chosen) != 1 or len({routine.operation.name for routine in chosen[0]}) != 1:
        raise click.UsageError("--replay needs one operation in --ops and, for a target, --profile")
    inputs = [parse_inputs(chosen[0][0].operation, text.split()) for text in assignments]
    try:
        verdicts = [verdict for routine in chosen[0] for verdict in refutations(routine, inputs)]
    except UndecidedError as error:
        click.echo(one_line(f"Undecided: {error}."))
        return Exit.INCOMPLETE
    for verdict in verdicts:
        _show(verdict, None)
    if verdicts:
        return Exit.WRONG
    click.echo("The emulator shows no fault on these inputs.")
    return Exit.PASSED


def _replay_command(subject: Subject, verdict: Verdict) -> str | None:
    words = ["pymukummer", "prove", *subject.options, "--ops", verdict.operation]
    for inputs in verdict.inputs:
        words += ["--replay", " ".join(f"{name}={value}" for name, value in inputs.items())]
    return shlex.join(words) if verdict.inputs else None


def _show(verdict: Verdict, replay: str | None) -> None:
    lines = textwrap.wrap(one_line(verdict.detail), 88, break_long_words=False)
    if place := ", ".join(filter(None, (verdict.instruction, verdict.source))):
        is_leak = verdict.claim is Aspect.TIME and verdict.outcome is Outcome.REFUTED
        lines.append(f"{'the two runs part' if is_leak else 'the proof stopped'} at {place}")
    if replay:
        lines.append(f"replay: {replay}")
    title = f"{verdict.operation}: the {verdict.claim} of {verdict.function}"
    click.echo(_LABELS[verdict.outcome] + one_line(title))
    for line in lines:
        click.echo(_INDENT + one_line(line))
