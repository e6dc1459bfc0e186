"""A finding as every report tells it: what is wrong, the simplest case, and what to run next."""

import shlex
from collections.abc import Iterator, Sequence

from pymukummer.kat import Case, iterated
from pymukummer.operations import OPERATIONS, Part, Result
from pymukummer.plumbing.text import counted, listed, one_line

from ..device import ProblemKind, Reply
from ..diagnosis.failure import Failure
from ..diagnosis.findings import Finding, find
from ..diagnosis.tally import Tally
from ..judge.grading import judge
from ..judge.plan import Plan

_SHOWN_BYTES = 128  # of a message
_NAMED = 5  # operations that fail as a consequence

Row = tuple[str, str]


def title(case: Case) -> str:
    return f"{case.operation.name} case {case.tc_id} ({one_line(case.comment)})"


def heading(finding: Finding) -> str:
    accepted = ", accepted" if finding.accepted else ""
    return f"{finding.severity.upper()} {finding.id} ({counted(finding.cases, 'case')}{accepted})"


def statement(finding: Finding) -> str:
    return f"{finding.summary}. {finding.effect}"


def details(finding: Finding, plan: Plan, command: Sequence[str], *, values: bool = True) -> str:
    """`command` is the one that chose the device, the seed and the count, if there was one."""
    example = finding.example
    rows = [
        ("cause", finding.cause),
        ("also fail", listed(finding.dependents, _NAMED)),
        ("simplest", title(example.case)),
        ("file", one_line(str(example.source or ""))),
        *(("seen", one_line(problem.text)) for problem in example.reply.problems),
        *(_values(example) if values else ()),
        ("replay", replay(command, example.case)),
        ("trace", trace(example, plan)),
    ]
    return _aligned(rows)


def explain(case: Case, reply: Reply, lazy: bool = False) -> str:
    """What is wrong with one reply taken alone, or "" if nothing is."""
    if not (failure := judge(case, reply, lazy)):
        return ""
    tally = Tally(case.operation, offered=True)
    tally.add(case, reply, failure)
    findings = find([tally], lazy, frozenset())
    rows = [("cause", finding.cause) for finding in findings]
    rows += [("seen", one_line(problem.text)) for problem in reply.problems]
    rows += [*_values(failure), ("trace", _trace_of_inputs(case))]
    summaries = (f"{finding.summary} ({finding.severity})" for finding in findings)
    return "\n".join([f"{title(case)}: {failure.fault}", *summaries, _aligned(rows)])


def replay(command: Sequence[str], case: Case) -> str:
    words = [*command, "--case", f"{case.operation.name}:{case.tc_id}"]
    return one_line(shlex.join(words)) if command else ""


def trace(failure: Failure, plan: Plan) -> str:
    """The command that shows the model's intermediate values for this case, if there is one."""
    case = failure.case
    if failure.source or case.operation is iterated.ITERATED:
        return _trace_of_inputs(case)  # a file may hold cases of any seed, or of another release
    words = ["pymukummer", "trace", case.operation.name, "--case", str(case.tc_id)]
    usual = Plan()
    if (plan.seed, plan.count) != (usual.seed, usual.count):
        words += [f"--seed={plan.seed}", f"--count={plan.count}"]
    return shlex.join(words)


def _trace_of_inputs(case: Case) -> str:
    operation = iterated.ROUND if case.operation is iterated.ITERATED else case.operation
    if OPERATIONS.get(operation.name) != operation:
        return ""  # it is on another curve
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
