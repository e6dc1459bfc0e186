"""The reports that programs read: JSON, and JUnit XML for CI."""

import platform
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from xml.etree import ElementTree as xml

from pymukummer import __version__
from pymukummer.operations import Part

from ..diagnosis.failure import Failure
from ..diagnosis.findings import Finding
from ..diagnosis.tally import Tally
from ..judge.result import Validation
from . import details, phrases

VERSION = 1


def as_json(validation: Validation, command: Sequence[str]) -> dict[str, object]:
    identity, plan, stop = validation.identity, validation.plan, validation.stop
    layer = validation.lowest_failing_layer
    return {
        "version": VERSION,
        "verdict": phrases.VERDICTS[validation.exit_code],
        "passed": validation.passed,
        "failed": validation.failed,
        "declined": validation.declined,
        "skipped": validation.skipped,
        "findings": [_finding(finding, validation, command) for finding in validation.findings],
        "unchecked": validation.unchecked,
        "remarks": [*validation.doubts, *phrases.untested_lengths(validation), *validation.remarks],
        "untaken_branches": [asdict(branch) for branch in validation.untaken],
        "faults": validation.failure_kinds,
        "lowest_failing_layer": layer and layer.name.lower(),
        "stopped": stop and {
            "reason": stop.reason,
            "operation": stop.case and stop.case.operation.name,
            "tcId": stop.case and stop.case.tc_id,
        },
        "device": identity and {
            **asdict(identity),
            "operations": sorted(identity.operations),
            "simulated": identity.simulator is not None,
            "firmware": validation.firmware,
        },
        "seed": None if validation.from_files else plan.seed,
        "count": None if validation.from_files else plan.count,
        "full": plan.full or validation.from_files,
        "retries": validation.retries,
        "started": validation.started.isoformat(timespec="seconds"),
        "seconds": round(validation.seconds, 3),
        "versions": {"pymukummer": __version__, "python": platform.python_version()},
        "operations": {tally.operation.name: _tally(tally) for tally in validation.tallies},
        "failures": list(_failures(validation, command)),
    }  # fmt: skip


def _finding(finding: Finding, validation: Validation, command: Sequence[str]) -> dict[str, object]:
    return {
        "id": finding.id,
        "severity": finding.severity,
        "summary": finding.summary,
        "effect": finding.effect,
        "cause": finding.cause,
        "operations": finding.operations,
        "dependents": finding.dependents,
        "cases": finding.cases,
        "accepted": finding.accepted,
        "example": _failure(finding.example, finding.cause, command),
        "may_follow": finding.may_follow or None,
        "needs_earlier_calls": finding.needs_earlier_calls,
        "replay": details.replay_of(finding, validation.plan, command) or None,
        "trace": details.trace(finding.example, validation.plan) or None,
    }


def _failures(validation: Validation, command: Sequence[str]) -> Iterator[dict[str, object]]:
    causes = {
        id(f): found.cause for found in validation.findings if found.cause for f in found.direct
    }
    for tally in validation.tallies:
        yield from (_failure(f, causes.get(id(f), ""), command) for f in tally.failures)
        for tc_id, kind, file in tally.later_failures:
            yield {"file": str(file), "tcId": tc_id, "fault": kind, "cause": ""}


def _tally(tally: Tally) -> dict[str, object]:
    cycles = [sample.cycles for sample in tally.samples]
    return {
        "verdict": tally.verdict,
        "passed": tally.passed,
        "failed": tally.failed,
        "skipped": tally.skipped,
        "declined": tally.declined,
        "aliased": tally.aliased,
        "misaligned": tally.misaligned,
        "note": tally.gap or tally.note,
        "longest_message": tally.longest if tally.operation.takes_message else None,
        "cycles": {"min": min(cycles), "max": max(cycles)} if cycles else None,
    }


def _failure(failure: Failure, cause: str, command: Sequence[str]) -> dict[str, object]:
    case, outputs, source = failure.case, failure.reply.outputs, failure.reply.source
    operation = case.operation
    return {
        "operation": operation.name,
        "tcId": case.tc_id,
        "comment": case.comment,
        "flags": case.flags,
        "file": source and str(source[0]),
        "line": source and source[1],
        "fault": failure.kind,
        "cause": cause,
        "notes": [cause, *failure.notes] if cause else failure.notes,
        "placement": asdict(case.placement),
        "inputs": _named(operation.inputs, case.inputs),
        "result": case.expected.result,
        "expected": _named(operation.outputs, case.expected.outputs),
        "actual": None if outputs is None else _named(operation.outputs, outputs),
        "replay": details.replay(command, case) or None,
    }


def _named(parts: Sequence[Part], values: Sequence[bytes]) -> dict[str, str]:
    return {part.name: value.hex() for part, value in zip(parts, values, strict=False)}


def as_junit(validation: Validation, command: Sequence[str]) -> bytes:
    """A test for each finding and each operation, and one that is an error if there are gaps."""
    suite = xml.Element("testsuite", name="pymukummer validate", time=f"{validation.seconds:.3f}")
    properties = xml.SubElement(suite, "properties")
    for name, value in {"Report version": str(VERSION), **phrases.facts(validation)}.items():
        xml.SubElement(properties, "property", name=name, value=value)

    for finding in validation.findings:
        test = xml.SubElement(suite, "testcase", classname="pymukummer.findings", name=finding.id)
        message = f"{details.heading(finding)}: {details.statement(finding)}"
        outcome = xml.SubElement(
            test, "skipped" if finding.accepted else "failure", message=message
        )
        outcome.text = details.rows(finding, validation.plan, command)

    for tally in validation.tallies:
        name, layer = tally.operation.name, tally.operation.layer.name.lower()
        test = xml.SubElement(suite, "testcase", classname=f"pymukummer.{layer}", name=name)
        counts = f"{tally.passed} passed, {tally.failed} failed, {tally.declined} declined"
        message = f"{counts}, {tally.skipped} skipped. {phrases.note(tally)}"
        if found := [f for f in validation.findings if name in f.operations and not f.accepted]:
            xml.SubElement(test, "failure", message=message).text = "\n".join(
                f"{details.heading(f)}: {details.replay_of(f, validation.plan, command)}"
                for f in found
            )
        elif tally.gap:
            xml.SubElement(test, "skipped", message=phrases.note(tally))
        elif tally.passed != tally.cases:
            xml.SubElement(test, "system-out").text = message

    test = xml.SubElement(suite, "testcase", classname="pymukummer", name="the run is complete")
    conclusion = phrases.conclusion(validation, command)
    if validation.complete:
        xml.SubElement(test, "system-out").text = "\n".join(conclusion)
    else:
        xml.SubElement(test, "error", message=conclusion[0]).text = "\n".join(conclusion[1:])

    totals = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, tag in totals.items():
        suite.set(attribute, str(len(suite.findall(f".//{tag}"))))
    root = xml.Element("testsuites")
    root.append(suite)
    xml.indent(root)
    document: bytes = xml.tostring(root, "utf-8", xml_declaration=True)
    return document + b"\n"
