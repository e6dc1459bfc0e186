"""What every form of report says, as plain text in which a device's own words are harmless."""

import platform
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pymukummer import __version__
from pymukummer.errors import Exit
from pymukummer.kat import LONGEST_MESSAGE
from pymukummer.plumbing.tables import Table
from pymukummer.plumbing.text import counted, listed, one_line, printable

from ..device import Identity
from ..diagnosis.tally import Tally
from ..judge.result import Validation
from .details import replay, title

VERDICTS = {
    Exit.PASSED: "passed",
    Exit.WRONG: "failed",
    Exit.LINK: "link failure",
    Exit.INCOMPLETE: "incomplete",
}
_COLUMNS = ("Operation", "Layer", "Passed", "Failed", "Declined", "Skipped", "Note")
_NAMED = 8  # One line of a conclusion names this many operations.
_FUNCTIONS_SHOWN = 20  # This many functions with a branch that no case took are named.
_FEW_FINDINGS = 2


def device_facts(identity: Identity) -> dict[str, str]:
    clock = f", {identity.clock_hz / 1e6:g} MHz" if identity.clock_hz else ""
    simulated = f"yes ({identity.simulator})" if identity.simulator else "not that we know of"
    return {
        "Device": one_line(identity.name) + clock,
        "Link": one_line(identity.link),
        "Simulated": one_line(simulated),
        "Reduction": "lazy: inner values count modulo q" if identity.lazy else "full",
        "Checked by": f"pymukummer {__version__}, Python {platform.python_version()}",
    }


def facts(validation: Validation) -> dict[str, str]:
    if validation.from_files and validation.identity:
        about = device_facts(validation.identity)
        return {"Answers": about["Device"]} | {k: about[k] for k in ("Reduction", "Checked by")}
    plan = validation.plan
    left_out = "the slow ones" if plan.hurried else "the long iterated test"
    scope = "all fixed cases" if plan.full else f"all fixed cases but {left_out}"
    cases = f"{scope}, and {plan.count} random for each operation"
    aliased = sum(tally.aliased for tally in validation.tallies)
    misaligned = sum(tally.misaligned for tally in validation.tallies)
    return {
        **(device_facts(validation.identity) if validation.identity else {"Device": "not reached"}),
        **({"Firmware": one_line(validation.firmware)} if validation.firmware else {}),
        "Seed": one_line(plan.seed),
        "Cases": cases if plan.tc_id is None else f"a replay of number {plan.tc_id}",
        "Buffers": f"aliased in {counted(aliased, 'case')}, misaligned in {misaligned:,}",
        "Run": f"{validation.started:%Y-%m-%d %H:%M} UTC, {validation.seconds:.1f} s",
        "Link retries": f"{validation.retries:,}",
    }


def table(validation: Validation) -> Table:
    named = validation.plan.names is not None
    tallies = [tally for tally in validation.tallies if tally.offered or named]
    return Table(_COLUMNS, [_row(t) for t in tallies], range(2, 6), [t.verdict for t in tallies])


def _row(tally: Tally) -> tuple[str, ...]:
    counts = tally.passed, tally.failed, tally.declined, tally.skipped
    name, layer = tally.operation.name, tally.operation.layer.name.lower()
    return name, layer, *(f"{n:,}" if n else "" for n in counts), note(tally)


def note(tally: Tally) -> str:
    notes = dict.fromkeys([*tally.failure_kinds, tally.gap, tally.note])
    return one_line("; ".join(filter(None, notes)))


def conclusion(validation: Validation, command: Sequence[str]) -> list[str]:
    """The verdict in one line, then whatever qualifies it."""
    return [
        _verdict(validation),
        *_on_findings(validation),
        *_on_gaps(validation, command),
        *map(one_line, [*validation.doubts, *untested_lengths(validation), *validation.remarks]),
        *_on_branches(validation),
    ]


def _verdict(validation: Validation) -> str:
    simulator = validation.identity and validation.identity.simulator
    where = f" in simulation ({one_line(simulator)})" if simulator else ""
    accepted = [finding.id for finding in validation.findings if finding.accepted]
    counts = [
        f"{validation.passed:,} passed",
        f"{validation.failed:,} failed",
        f"{validation.skipped:,} {'unanswered' if validation.from_files else 'skipped'}",
    ]
    if validation.declined:
        counts.append(f"{validation.declined:,} declined")
    verdict = f"{VERDICTS[validation.exit_code].upper()}{where}: {', '.join(counts)}."
    return f"{verdict} Accepted: {', '.join(accepted)}." if accepted else verdict


def _on_findings(validation: Validation) -> Iterator[str]:
    findings = validation.findings
    if layer := validation.lowest_failing_layer:
        severities = Counter(finding.severity for finding in findings)
        shares = ", ".join(f"{n} {severity}" for severity, n in severities.items())
        failing = [t.operation for t in validation.tallies if t.failed]
        lowest = listed([operation.name for operation in failing if operation.layer is layer], 3)
        yield (
            f"{counted(len(findings), 'finding')}: {shares}."
            f" The lowest failing layer is {layer.name.lower()}: {lowest}."
        )
    if unused := sorted(validation.plan.accepted - {finding.id for finding in findings}):
        yield f"Accepted, but not found: {one_line(', '.join(unused))}."


def _on_gaps(validation: Validation, command: Sequence[str]) -> Iterator[str]:
    if skipped := [f"{name}:{tc_id}" for name, tc_id in sorted(validation.plan.skipped)]:
        yield f"Left out by --skip: {', '.join(skipped)}."
    if stop := validation.stop:
        during = f" at {title(stop.case)}" if stop.case else ""
        ends_open = "\n" not in stop.reason and not stop.reason.endswith(".")
        yield f"Stopped{during}: {printable(stop.reason)}{'.' if ends_open else ''}"
        if stop.case and command:
            yield f"Replay: {replay(command, stop.case)}"
            yield f"To run the rest, add --skip {stop.case.operation.name}:{stop.case.tc_id}."
    else:
        by_reason = defaultdict(list)
        for name, reason in validation.unchecked.items():
            by_reason[reason].append(name)
        for reason, names in by_reason.items():
            yield f"Not checked: {listed(names, _NAMED)} ({one_line(reason)})."
    plan = validation.plan
    if validation.ok and plan.tc_id and not (plan.first_tc_id or validation.from_files):
        (name,) = plan.names or ()
        yield f"If it failed in a run, try it after earlier calls: --case {name}:1-{plan.tc_id}."
    if not validation.passed + validation.failed:
        yield "Nothing was checked."


def _on_branches(validation: Validation) -> Iterator[str]:
    if len(validation.findings) > _FEW_FINDINGS:  # The findings matter more, and fill the screen.
        return
    places = defaultdict(list)
    for branch in validation.untaken:
        places[branch.function].append(f"{branch.place} ({branch.direction})")
    if places:
        yield "These branches went only one way, so some code is untested:"
    for function in list(places)[:_FUNCTIONS_SHOWN]:
        yield one_line(f"  {function}: {listed(places[function], _NAMED)}")
    if (more := len(places) - _FUNCTIONS_SHOWN) > 0:
        yield f"  --json lists those of {counted(more, 'more function')}."


def untested_lengths(validation: Validation) -> Iterator[str]:
    if validation.plan.tc_id is not None:
        return
    by_length = defaultdict(list)
    for tally in validation.tallies:
        if tally.operation.takes_message and tally.judged:
            by_length[tally.longest].append(tally.operation.name)
    identity = validation.identity
    for longest, names in by_length.items():
        line = f"Untested: messages of over {longest:,} bytes, in {', '.join(names)}."
        if longest >= LONGEST_MESSAGE or validation.stop:
            yield line
        elif validation.from_files:
            yield f"{line} For longer ones, use vectors generate --max-message."
        elif identity and identity.max_message < LONGEST_MESSAGE:
            advice = f": {identity.longer_messages}" if identity.longer_messages else ""
            yield f"{line} The device takes {identity.max_message:,}{advice}."
        else:
            yield line
