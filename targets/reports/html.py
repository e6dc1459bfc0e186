"""A validation as one self-contained HTML page."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from statistics import median_low

from pymukummer.analysis.published import PUBLISHED, Cost, Figures
from pymukummer.operations import Role

from ..device import Identity
from ..diagnosis.findings import Finding
from ..diagnosis.tally import Tally
from ..diagnosis.timing import Timing
from ..judge.plan import Plan
from ..judge.result import Validation
from . import charts, details, page, phrases

_CPUS = {"avr": "ATmega", "m0": "Cortex-M0"}


def validation_page(validation: Validation, command: Sequence[str]) -> str:
    findings = (_finding(finding, validation.plan, command) for finding in validation.findings)
    # The cycles of an operation that failed are not shown, since they mean nothing.
    timed = [tally for tally in validation.tallies if tally.samples and not tally.failed]
    return page.document(
        "μKummer validation",
        page.banner(
            phrases.VERDICTS[validation.exit_code], *phrases.conclusion(validation, command)
        ),
        page.section("Findings", "The worst first.", "".join(findings)),
        page.section("The run", "", page.facts(phrases.facts(validation))),
        _medians(validation.identity, timed) if validation.identity else "",
        charts.timing_section(
            [_spread(t) for t in timed if t.operation.is_timed and len(t.samples) > 1],
            "Public inputs vary here too, so judge a difference with pymukummer bench --timing.",
        ),
        page.section("Operations", "", phrases.table(validation).html()),
    )


def _finding(finding: Finding, plan: Plan, command: Sequence[str]) -> str:
    kind = "accepted" if finding.accepted else finding.severity
    return (
        f'<article class="{kind}"><h3>{escape(details.heading(finding))}</h3>'
        f"<div>{escape(details.statement(finding))}</div>"
        f"<pre>{escape(details.rows(finding, plan, command))}</pre></article>\n"
    )


def _medians(identity: Identity, tallies: Sequence[Tally]) -> str:
    """A chart of the median cycles beside the paper's, for this CPU or else for both of its own."""
    costs = {t.operation.name: Cost(median_low(s.cycles for s in t.samples)) for t in tallies}
    ours = Figures(
        "this simulation" if identity.simulator else "this device", identity.basis, costs
    )
    paper = [
        replace(PUBLISHED[cpu][0], label=f"paper's {title}")
        for cpu, title in _CPUS.items()
        if identity.cpu == cpu or identity.cpu not in _CPUS
    ]
    remark = "The median over the valid cases of each operation that passed."
    if any(tally.operation.role is Role.SIGN for tally in tallies):
        remark += " Over a link, sign includes making the key, which the paper leaves out."
    return page.section("Cycles against the paper", remark, charts.cycles_chart([ours, *paper]))


def _spread(tally: Tally) -> str:
    timing = Timing(tally.operation.name, tuple(tally.samples))
    if timing.spread:
        return charts.timing_chart(timing, f"varies by {timing.spread:,} cycles", "incomplete")
    return charts.timing_chart(timing, "the same cycles", "passed")
