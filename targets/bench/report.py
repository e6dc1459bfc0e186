"""Everything that `bench` says about its runs: in words, tables, JSON and HTML."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from pymukummer import __version__
from pymukummer.errors import Exit
from pymukummer.plumbing.tables import Table
from pymukummer.plumbing.text import one_line

from ..device import Identity
from ..reports.phrases import device_facts
from ..toolchain.build import SWITCHES, Image
from .page import bench_page
from .run import Plan, Run, published_beside, side_by_side
from .tables import cost_tables, profile_table, timing_table

JSON_VERSION = 1


class Summary(NamedTuple):
    """A finished benchmark of any kind, ready to print and to save."""

    facts: dict[str, str]
    body: Sequence[Table | str]
    json: dict[str, Any]
    html: str
    exit_code: Exit = Exit.PASSED


def summary(runs: Sequence[Run], plan: Plan) -> Summary:
    timings = [timing for run in runs for timing in run.timings]
    undecided = Exit.INCOMPLETE if any(timing.spread for timing in timings) else Exit.PASSED
    return Summary(
        facts(runs, plan),
        [*tables(runs), *(["", *notes(runs)] if notes(runs) else [])],
        as_json(runs, plan),
        as_html(runs, plan),
        Exit.WRONG if any(timing.leaks for timing in timings) else undecided,
    )


def facts(runs: Sequence[Run], plan: Plan) -> dict[str, str]:
    return setting(runs[0].benchmark.identity, runs[0].firmware, plan)


def setting(identity: Identity, firmware: Image | None, plan: Plan) -> dict[str, str]:
    found = device_facts(identity)
    del found["Reduction"]
    if firmware:
        found["Firmware"] = firmware.settings
    return found | {"Seed": one_line(plan.seed)}


def tables(runs: Sequence[Run]) -> list[Table]:
    timed = (run for run in runs if run.timings)
    timings = [timing_table(f"Timing ({r.benchmark.figures.label})", r.timings) for r in timed]
    return [*cost_tables(side_by_side(runs), runs[0].unit), *_profiles(runs), *timings]


def _profiles(runs: Sequence[Run]) -> list[Table]:
    return [
        profile_table(f"{operation} ({run.benchmark.figures.label})", shares, run.unit)
        for run in runs
        for operation, shares in run.benchmark.functions.items()
    ]


def notes(runs: Sequence[Run]) -> list[str]:
    lines = list(dict.fromkeys(note for run in runs for note in run.benchmark.notes))
    if runs[0].benchmark.figures.basis == "modelled":
        lines.append("Modelled cycles come from a simulator's table of timings, not from silicon.")
    return lines


def as_json(runs: Sequence[Run], plan: Plan) -> dict[str, Any]:
    """The top level describes the first run. Our library's are all under "profiles"."""
    return {
        "version": JSON_VERSION,
        "pymukummer": __version__,
        "seed": plan.seed,
        **_run_json(runs[0]),
        "profiles": {run.firmware.profile: _run_json(run) for run in runs if run.firmware},
        "published": [asdict(row) for row in published_beside(runs)],
    }


def as_html(runs: Sequence[Run], plan: Plan) -> str:
    timings = [
        replace(timing, operation=f"{timing.operation} ({run.benchmark.figures.label})")
        for run in runs
        for timing in run.timings
    ]
    remarks = {"Notes": " ".join(notes(runs))} if notes(runs) else {}
    rows = side_by_side(runs)
    return bench_page(facts(runs, plan) | remarks, rows, timings, _profiles(runs), runs[0].unit)


def _run_json(run: Run) -> dict[str, Any]:
    benchmark, firmware = run.benchmark, run.firmware
    identity = benchmark.identity

    def as_dict(record: Any) -> dict[str, Any]:
        """The figures for the JSON, in which a count of instructions is not called cycles."""
        return asdict(
            record,
            dict_factory=lambda pairs: {run.unit if k == "cycles" else k: v for k, v in pairs},
        )

    return {
        "device": identity.name,
        "link": identity.link,
        "cpu": run.cpu,
        "simulated": identity.simulator is not None,
        "simulator": identity.simulator,
        "profile": firmware and firmware.profile,
        "compiler": firmware and firmware.compiler,
        "assembly": firmware and not firmware.build.portable,
        **{name: firmware and getattr(firmware.build, name) for name in SWITCHES},
        "unit": run.unit,
        **as_dict(benchmark.figures),
        "notes": benchmark.notes,
        "functions": {
            operation: {name: as_dict(share) for name, share in shares.items()}
            for operation, shares in benchmark.functions.items()
        },
        "timing": [{**as_dict(timing), "leaks": timing.leaks} for timing in run.timings],
    }
