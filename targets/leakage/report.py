"""Running what `bench --leakage` asks for, and saying what the traces showed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from pymukummer import __version__
from pymukummer.errors import Exit
from pymukummer.plumbing.tables import Cell, Table
from pymukummer.plumbing.text import listed, one_line

from ..bench.choose import emulated
from ..bench.report import JSON_VERSION, Summary, setting
from ..bench.run import Plan
from ..reports import page
from ..routes import Route
from .leaks import Leak
from .run import USUAL, Findings, Progress, Settings, examine, operations
from .templates import LEAKS, READS, Reading
from .ttest import NOISE

_FUNCTIONS_SHOWN = 12
_LINES_SHOWN = 2
_WIDTH, _HEIGHT, _LEFT, _MARGIN = 840, 150, 44, 10
_LIMITS = (
    "These traces are simulated, and are not a measurement. Each sample counts the bits that one"
    f" instruction sets or changes, with noise of σ = {NOISE:g} bit. The t-test is of the first"
    " order."
)
_CLASSES = {Exit.PASSED: "passed", Exit.WRONG: "failed", Exit.INCOMPLETE: "incomplete"}


def summary(route: Route, plan: Plan, settings: Settings, progress: Progress) -> Summary:
    found: dict[str, Findings] = {}
    for device, image, names in emulated(route, plan.names, USUAL, "--leakage"):
        facts = setting(device.identity, image, plan)
        for name in operations(device, names):
            title = f"{name} ({image.profile})" if image else name
            stem = f"{image.stem}-{name}" if image else name
            found[title] = examine(device, name, stem, settings, progress)
    exit_code, verdict = _verdict(found)
    remarks = [text for title, each in found.items() for text in _remarks(title, each)]
    if any(each.failures and each.is_randomised for each in found.values()):
        remarks.append(
            "Loading a key and writing a result always leak. If a function does no more than that,"
            " let it pass with --accept FUNCTION."
        )
    if settings.export:
        remarks.append(one_line(f"The exported traces are in {settings.export.folder}."))
    remarks.append(_LIMITS)
    overview = [_overview(found), *_single_traces(found)]
    places = {title: list(_places(title, each)) for title, each in found.items()}
    document = page.document(
        "μKummer: simulated power",
        page.banner(_CLASSES[exit_code], verdict, *remarks),
        page.facts(facts),
        page.section("Overview", "", "".join(map(Table.html, overview))),
        *(
            page.section(
                escape(title),
                "The largest t in each stretch of time. Point at a bar for its function.",
                _plot(each) + "".join(map(Table.html, places[title])),
            )
            for title, each in found.items()
        ),
    )
    report = {
        "version": JSON_VERSION,
        "pymukummer": __version__,
        "seed": plan.seed,
        "device": device.identity.name,
        "firmware": facts.get("Firmware"),
        "cpu": device.identity.cpu,
        "simulated": True,
        "noise": NOISE,
        "leakage": {title: _as_json(each) for title, each in found.items()},
    }
    tables = [*overview, *(table for each in places.values() for table in each)]
    facts["Simulated"] = "yes: the power comes from a model of the registers and the bus"
    return Summary(facts, [*tables, "", verdict, *remarks], report, document, exit_code)


def _verdict(found: dict[str, Findings]) -> tuple[Exit, str]:
    if leaky := [title for title, each in found.items() if each.exit_code is Exit.WRONG]:
        return Exit.WRONG, f"FAILED: simulated traces show a leak in {', '.join(leaky)}."
    if any(each.exit_code is Exit.INCOMPLETE for each in found.values()):
        return Exit.INCOMPLETE, "INCOMPLETE: the simulated traces could not be tested in full."
    has_accepted = any(each.leaks for each in found.values())
    traces = min(each.traces for each in found.values())
    return Exit.PASSED, (
        f"PASSED: no leak seen in {traces:,} simulated traces"
        f"{', outside the accepted functions' if has_accepted else ''}."
    )


def _remarks(title: str, found: Findings) -> Iterator[str]:
    if found.branch:
        yield one_line(
            f"{title}: the secret chooses which instructions run after {found.branch}, so nothing"
            " after that was tested. `bench --timing` shows what it does to the time."
        )
    if found.templates and found.templates.leaks:
        where = f", most clearly at {found.telltale}" if found.telltale else ""
        yield one_line(f"{title}: a single trace shows the ladder's bits{where}.")
    elif found.templates and (noise := found.templates.quadratic.noise):
        yield (
            f"{title}: a quadratic template still reads the ladder's bits from one trace, up to"
            f" σ = {noise}. That attack is of the second order, and does not fail this test."
        )
    if found.lacks_templates:
        yield f"{title}: too few of the ladder's steps were found to try a template on one trace."
    if found.control > found.threshold:
        yield f"{title}: the control failed, so try another --seed."
    if found.varies_public_key and not found.branch:
        yield (
            f"{title} refuses a public key that is not its own, so each secret came with its own."
            " Whatever handles that public key shows as a leak too."
        )
    if found.failures and not found.is_randomised:
        yield f"{title} drew no random bytes, so nothing in it is masked."


def _overview(found: dict[str, Findings]) -> Table:
    head = "Operation", "traces", "samples", "leak", "largest t", "threshold", "control"
    rows: list[Sequence[Cell]] = [
        (
            title,
            each.traces,
            each.samples,
            sum(leak.samples for leak in each.failures),
            f"{max(leak.t for leak in each.failures):,.1f}" if each.failures else None,
            f"{each.threshold:.1f}",
            f"{each.control:.1f}",
        )
        for title, each in found.items()
    ]
    return Table(head, rows, verdicts=[_CLASSES[each.exit_code] for each in found.values()])


def _single_traces(found: dict[str, Findings]) -> Iterator[Table]:
    def cells(reading: Reading) -> tuple[Cell, Cell]:
        return f"{reading.right:.1%}", f"σ = {reading.noise}" if reading.noise else "none"

    attacked = {title: each.templates for title, each in found.items() if each.templates}
    rows = [
        (title, kind, *cells(reading))
        for title, each in attacked.items()
        for kind, reading in (("linear", each.linear), ("quadratic", each.quadratic))
    ]
    if rows:
        head = "Ladder's bits, one trace", "template", f"right at σ = {NOISE:g}"
        yield Table((*head, f"{READS:.0%} right up to"), rows, numbers=(2, 3))


def _places(title: str, found: Findings) -> Iterator[Table]:
    if failures := found.failures:
        shown = sorted(failures, key=lambda leak: -leak.samples)[:_FUNCTIONS_SHOWN]
        rows: list[Sequence[Cell]] = [
            (
                one_line(" > ".join(leak.chain[1:] or leak.chain)),
                *_figures([leak]),
                _lines(leak, found),
            )
            for leak in sorted(shown, key=lambda leak: leak.first)
        ]
        if rest := [leak for leak in failures if leak not in shown]:
            rows.append((f"{len(rest)} more: see --json", *_figures(rest), ""))
        yield Table((f"Leaks in {title}", "samples", "t", "source"), rows, numbers=(1, 2))
    accepted = [
        (
            one_line(name),
            *_figures([x for x in found.leaks if x.accepted == name]),
            found.reasons[name],
        )
        for name in dict.fromkeys(leak.accepted for leak in found.leaks if leak.accepted)
    ]
    if accepted:
        yield Table((f"Accepted in {title}", "samples", "t", "why"), accepted, numbers=(1, 2))


def _figures(leaks: Sequence[Leak]) -> tuple[Cell, Cell]:
    return sum(leak.samples for leak in leaks), round(max(leak.t for leak in leaks))


def _lines(leak: Leak, found: Findings) -> str:
    """Those with the most samples first."""
    lines: Counter[str] = Counter()
    for address, count in leak.addresses.items():
        lines[found.lines.at(address) or f"{address:#x}"] += count
    return one_line(listed([line for line, _ in lines.most_common()], _LINES_SHOWN))


def _plot(found: Findings) -> str:
    """The scale is that of a square root, so that the threshold shows beside a large t."""
    top = max(2 * found.threshold, *(t for t, _ in found.plot))
    accepted = {leak.chain for leak in found.leaks if leak.accepted}
    step, floor = (_WIDTH - _LEFT) / len(found.plot), _MARGIN + _HEIGHT

    def height(t: float) -> float:
        return float(_HEIGHT * (t / top) ** 0.5)

    shapes = []
    for n, (t, chain) in enumerate(found.plot):
        colour = "theirs" if t <= found.threshold else "unsure" if chain in accepted else "bad"
        shapes.append(
            f'<rect x="{_LEFT + n * step:.1f}" y="{floor - height(t):.1f}" width="{step:.2f}"'
            f' height="{height(t):.1f}" style="fill:var(--{colour})">'
            f"<title>t = {t:.1f} in {escape(' > '.join(chain))}</title></rect>"
        )
    for level in (0, found.threshold, top):
        y = floor - height(level)
        shapes.append(
            f'<line x1="{_LEFT}" x2="{_WIDTH}" y1="{y:.1f}" y2="{y:.1f}"/>'
            f'<text x="{_LEFT - 6}" y="{y + 4:.1f}">{level:.{int(0 < level < 10)}f}</text>'
        )
    shapes.append(f'<text x="{_WIDTH}" y="{floor + 16}">{found.samples:,} instructions</text>')
    return (
        f'<figure><svg viewBox="0 0 {_WIDTH} {floor + 22}" role="img" aria-label="t against time">'
        f"{''.join(shapes)}</svg></figure>"
    )


def _as_json(found: Findings) -> dict[str, Any]:
    templates = found.templates
    return {
        "operation": found.operation,
        "leak_seen": found.exit_code is Exit.WRONG,
        "traces": found.traces,
        "samples": found.samples,
        "randomised": found.is_randomised,
        "threshold": round(found.threshold, 2),
        "control": round(found.control, 2),
        "secret_branch": found.branch,
        "one_trace": templates
        and {
            "linear": templates.linear._asdict(),
            "quadratic": templates.quadratic._asdict(),
            "limit": LEAKS,
            "place": found.telltale,
        },
        "leaks": [
            {
                "calls": leak.chain,
                "accepted": leak.accepted,
                "first_sample": leak.first,
                "samples": leak.samples,
                "t": round(leak.t, 1),
                "places": [
                    {"address": address, "source": found.lines.at(address), "samples": count}
                    for address, count in leak.addresses.items()
                ],
            }
            for leak in found.leaks
        ],
    }
