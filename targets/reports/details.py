"""A finding as every report tells it: what is wrong, the simplest case, and what to run next."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pymukummer.kat import DEFAULT_COUNT, DEFAULT_SEED, Case, Flag, iterated
from pymukummer.operations import OPERATIONS, Part, Result
from pymukummer.plumbing.text import counted, listed, one_line

from ..device import ProblemKind, Reply
from ..diagnosis.failure import Failure
from ..diagnosis.findings import Finding, find
from ..diagnosis.tally import Tally
from ..judge.grading import Judge
from ..judge.plan import Plan

_SHOWN_BYTES = 128  # A longer message is cut short.
_NAMED = 5  # This many operations that fail as a consequence are named.

Row = tuple[str, str]


def title(case: Case) -> str:
    return f"{case.operation.name} case {case.tc_id} ({one_line(case.comment)})"


def heading(finding: Finding) -> str:
    accepted = ", accepted" if finding.accepted else ""
    return f"{finding.severity.upper()} {finding.id} ({counted(finding.cases, 'case')}{accepted})"


def statement(finding: Finding) -> str:
    return f"{finding.summary}. {finding.effect}"


def rows(finding: Finding, plan: Plan, command: Sequence[str], *, values: bool = True) -> str:
    """The rows that describe a finding.

    `command` is the command that chose the device, the seed and the count, if there was one.
    """
    example = finding.example
    file, line = example.reply.source or ("", 0)
    labelled = [
        ("cause", finding.cause),
        ("also fail", listed(finding.dependents, _NAMED)),
        ("may follow", finding.may_follow),
        ("simplest", title(example.case)),
        ("needs", needs(finding)),
        ("file", one_line(f"{file}:{line}") if file else ""),
        *(("seen", one_line(text)) for text in finding.seen),
        *(_values(example) if values else ()),
        ("replay", replay_of(finding, plan, command)),
        ("trace", trace(example, plan)),
    ]
    return _aligned(labelled)


def needs(finding: Finding) -> str:
    """What a finding's example needs, besides its own inputs, in order to fail."""
    if finding.replayed is None:
        return "earlier calls: alone it may pass, so the replay is the whole run"
    if not (earlier := finding.replayed[:-1]):
        return ""
    numbers = f"cases {earlier[0]} to {earlier[-1]}" if len(earlier) > 1 else f"case {earlier[0]}"
    if finding.needs_earlier_calls:
        return f"earlier calls: it fails after {numbers}"
    return f"perhaps earlier calls: it follows {numbers}, with nearly the same inputs"


def explain(case: Case, reply: Reply, judge: Judge | None = None) -> str:
    """What is wrong with one reply taken alone, or "" if nothing is."""
    if not (failure := (judge or Judge(lazy=False))(case, reply)):
        return ""
    tally = Tally(case.operation, offered=True)
    tally.add(case, reply, failure)
    findings = find([tally])
    labelled = [("cause", finding.cause) for finding in findings]
    labelled += [("needs", needs(findings[0]))]
    labelled += [("seen", one_line(problem.text)) for problem in failure.reply.problems]
    labelled += [*_values(failure), ("trace", _trace_of_inputs(case))]
    summaries = (f"{finding.summary} ({finding.severity})" for finding in findings)
    return "\n".join([f"{title(case)}: {failure.kind}", *summaries, _aligned(labelled)])


def replay(command: Sequence[str], case: Case, first: int | None = None) -> str:
    """The command that runs this case, after those from number `first` on."""
    is_usual = first in (None, case.tc_id - case.follows) and not case.follows
    numbers = str(case.tc_id) if is_usual else f"{first or case.tc_id - case.follows}-{case.tc_id}"
    return _command(command, "--case", f"{case.operation.name}:{numbers}")


def replay_of(finding: Finding, plan: Plan, command: Sequence[str]) -> str:
    case = finding.example.case
    if finding.replayed is not None:
        return replay(command, case, finding.replayed.start)
    if plan.tc_id is not None:
        return replay(command, replace(case, tc_id=plan.tc_id), plan.first_tc_id)
    options = ["--ops", ",".join(plan.names)] if plan.names else []
    options += [f"--skip={name}:{tc_id}" for name, tc_id in sorted(plan.skipped)]
    return _command(command, *options, *(["--full"] if plan.full else []))


def _command(command: Sequence[str], *options: str) -> str:
    return one_line(shlex.join([*command, *options])) if command else ""


def trace(failure: Failure, plan: Plan) -> str:
    """The command that shows the model's intermediate values for this case, if there is one."""
    case = failure.case
    if failure.reply.source or case.operation is iterated.ITERATED:
        return _trace_of_inputs(case)  # A file may hold cases of any seed, or of another release.
    words = ["pymukummer", "trace", case.operation.name, "--case", str(case.tc_id)]
    if Flag.RANDOM in case.flags and plan.seed != DEFAULT_SEED:
        words.append(f"--seed={plan.seed}")
    if plan.count != DEFAULT_COUNT:
        words.append(f"--count={plan.count}")
    return shlex.join(words)


def _trace_of_inputs(case: Case) -> str:
    operation = iterated.ROUND if case.operation is iterated.ITERATED else case.operation
    if OPERATIONS.get(operation.name) != operation:
        return ""  # The case is on another curve.
    inputs = (
        f"{part.name}={value.hex() if len(value) <= 4 * _SHOWN_BYTES else 'HEX'}"
        for part, value in zip(operation.inputs, case.inputs, strict=False)
    )
    return " ".join(["pymukummer trace", operation.name, *inputs])


def _aligned(rows: Sequence[Row]) -> str:
    width = max(len(label) for label, text in rows if text)
    return "\n".join(f"{label:<{width}}  {text}" for label, text in rows if text)


def _values(failure: Failure) -> Iterator[Row]:
    """The case, with expected and actual values one above the other."""
    case, reply = failure.case, failure.reply
    operation = case.operation
    if case.placement.alias is not None:
        yield "buffers", f"output on top of {operation.inputs[case.placement.alias].name}"
    if case.placement.misaligned:
        yield "buffers", "at odd addresses"
    yield from _parts("input", operation.inputs, case.inputs)
    refusal = case.expected.result is Result.INVALID
    yield from _parts("expected", operation.outputs, None if refusal else case.expected.outputs)
    if reply.crashed or reply.has(ProblemKind.UNDEFINED):
        yield "actual", "no answer"
    else:
        yield from _parts("actual", operation.outputs, reply.outputs)


def _parts(role: str, parts: Sequence[Part], values: Sequence[bytes] | None) -> Iterator[Row]:
    if not values:
        yield role, "a refusal" if values is None else "acceptance"
    for part, value in zip(parts, values or (), strict=False):
        more = f" ... ({len(value):,} bytes)" if len(value) > _SHOWN_BYTES else ""
        yield f"{role} {part.name}", value[:_SHOWN_BYTES].hex(" ", -16) + more or "(empty)"
