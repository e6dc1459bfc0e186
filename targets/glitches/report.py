"""Running the campaigns that `bench --faults` asks for, and saying what got out, and where."""

import html
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from pymukummer import __version__
from pymukummer.errors import Exit
from pymukummer.plumbing.tables import Table
from pymukummer.plumbing.text import counted, listed, one_line

from ..bench.choose import emulated
from ..bench.report import JSON_VERSION, Summary, setting
from ..bench.run import Plan
from ..reports import page
from ..routes import Route
from .campaign import Campaign, Escape, Outcome
from .subjects import USUAL, profiles_for, subjects

_FUNCTIONS_SHOWN = 12
_ADDRESSES_SHOWN = 3
_LIMITS = (
    "Each run skips one instruction, in a simulator. This says nothing of two faults, of changed"
    " data, or of power."
)


def summary(
    route: Route, plan: Plan, sample: int, progress: Callable[[str, int, int], object]
) -> Summary:
    campaigns: dict[str, Campaign] = {}
    profiles = profiles_for(plan.names or USUAL)
    for device, image, names in emulated(route, plan.names, USUAL, "--faults", profiles):
        facts = setting(device.identity, image, plan)
        for subject in subjects(device, names, image):
            title = f"{subject.name} ({image.profile})" if image else subject.name
            campaigns[title] = Campaign(subject, sample, plan.seed, progress=progress).run()
    leaky = {title: each for title, each in campaigns.items() if each.let_something_out}
    total = counted(sum(campaign.skips for campaign in campaigns.values()), "skip")
    verdict = (
        f"FAILED: something got out of {', '.join(leaky)}."
        if leaky
        else f"PASSED: nothing got out in {total}."
    )
    remarks = [*(r for title, each in leaky.items() for r in _remarks(title, each)), _LIMITS]
    counts = _counts(campaigns)
    places = [_places(title, campaign) for title, campaign in leaky.items() if campaign.escapes]
    document = page.document(
        "μKummer: skipped instructions",
        page.banner("failed" if leaky else "passed", verdict, *remarks),
        page.facts(facts),
        page.section(
            "Outcomes",
            "",
            "".join(map(_outcome_bar, campaigns, campaigns.values())) + counts.html(),
        ),
        *(
            page.section(
                f"Where it got out of {html.escape(title)}",
                "By the function in which the skip fell.",
                _chart(each) + _places(title, each).html(),
            )
            for title, each in leaky.items()
            if each.escapes
        ),
    )
    report = {
        "version": JSON_VERSION,
        "pymukummer": __version__,
        "seed": plan.seed,
        "device": device.identity.name,
        "cpu": device.identity.cpu,
        "simulated": True,
        "simulator": device.identity.simulator,
        "faults": {title: _as_json(campaign) for title, campaign in campaigns.items()},
    }
    body: list[Table | str] = [counts, *places, "", verdict, *remarks]
    return Summary(facts, body, report, document, Exit.WRONG if leaky else Exit.PASSED)


def _counts(campaigns: dict[str, Campaign]) -> Table:
    head = "Operation", "skips", "harmless", "refused", "crashed", "got out", "reveal the key"
    rows = [
        (
            title,
            each.skips,
            *(each.outcomes[outcome] for outcome in Outcome),
            each.keys_revealed if each.is_of_signing else None,
        )
        for title, each in campaigns.items()
    ]
    verdicts = ["failed" if each.let_something_out else "" for each in campaigns.values()]
    return Table(head, rows, verdicts=verdicts)


def _remarks(title: str, campaign: Campaign) -> Iterator[str]:
    for comment in campaign.accepted_anyway:
        yield f"{title} accepts a bad signature with no skip at all: {comment}."
    if campaign.keys_revealed:
        yield (
            f"{title}: {campaign.keys_revealed:,} of the wrong signatures give the key away, to"
            " anyone who also has the right one."
        )
    if overwritten := sum(escape.overwrote_key for escape in campaign.escapes):
        yield f"{title} overwrote the stored key in {counted(overwritten, 'run')}."
    if not campaign.subject.operation.outputs:
        for comment, n in Counter(escape.attempt for escape in campaign.escapes).items():
            yield f"{title} accepted a bad signature in {counted(n, 'run')}: {comment}."


def _by_function(campaign: Campaign) -> dict[str, list[Escape]]:
    """The one with the most escapes first."""
    found = defaultdict(list)
    for escape in campaign.escapes:
        found[one_line(escape.place.partition(" (")[0].partition("+0x")[0])].append(escape)
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def _places(title: str, campaign: Campaign) -> Table:
    functions = list(_by_function(campaign).items())
    shown, rest = functions[:_FUNCTIONS_SHOWN], functions[_FUNCTIONS_SHOWN:]
    if rest:
        shown.append((f"{len(rest)} more: see --json", [e for _, found in rest for e in found]))
    rows = [
        (
            name,
            len(found),
            listed([f"{a:#x}" for a in sorted({e.address for e in found})], _ADDRESSES_SHOWN),
        )
        for name, found in shown
    ]
    return Table((f"Got out of {title}", "runs", "addresses"), rows, numbers=(1,))


def _outcome_bar(title: str, campaign: Campaign) -> str:
    parts = "".join(
        f'<div class="bar {outcome}" style="flex:{n}" title="{outcome}: {n:,}">'
        f"{outcome if n > campaign.skips / 10 else ''}</div>"
        for outcome in Outcome
        if (n := campaign.outcomes[outcome])
    )
    return f"<div>{html.escape(title)}</div><div class=shares>{parts}</div>"


def _chart(campaign: Campaign) -> str:
    counts = {name: len(found) for name, found in _by_function(campaign).items()}
    rows = (
        f"<tr><td>{html.escape(name)}</td><td class=number>{n:,}</td><td class=track>"
        f'<div class="bar escaped" style="width:{100 * n / max(counts.values()):.1f}%"></div>'
        for name, n in counts.items()
    )
    return f"<table class=bars>{''.join(rows)}</table>"


def _as_json(campaign: Campaign) -> dict[str, Any]:
    return {
        "operation": campaign.subject.name,
        "skips": campaign.skips,
        **{outcome: campaign.outcomes[outcome] for outcome in Outcome},
        "keys_revealed": campaign.keys_revealed,
        "accepted_with_no_skip": campaign.accepted_anyway,
        "addresses": {"reached": len(campaign.reached), "tried": len(campaign.tried)},
        "escapes": [
            {**found._asdict(), "outputs": [value.hex() for value in found.outputs[:1]]}
            for found in campaign.escapes
        ],
    }
