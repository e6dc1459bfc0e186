"""A whole benchmark: one device or several builds, and the figures to set beside them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pymukummer import schemes
from pymukummer.analysis.published import (
    PAPER_CPUS,
    PREPARED,
    PUBLISHED,
    QDSA,
    QDSA_PUBLISHED,
    VERIFY_IMAGE,
    Figures,
)
from pymukummer.kat import DEFAULT_SEED
from pymukummer.operations import select

from ..device import Device
from ..diagnosis.timing import Timing
from ..toolchain.build import Build, Image
from .image import with_image
from .library import Library, libraries
from .measure import Benchmark, UnmeasurableError, measure
from .prepared import with_prepared
from .timing import compare


@dataclass(frozen=True)
class Plan:
    # These name the operations. None means all that the device has.
    names: Sequence[str] | None = None
    seed: str = DEFAULT_SEED
    functions: bool = False
    timing: bool = False


@dataclass(frozen=True)
class Run:
    benchmark: Benchmark
    timings: Sequence[Timing]
    firmware: Image | None  # This is None unless the device runs a build that we made.

    @property
    def cpu(self) -> str | None:
        return self.benchmark.identity.cpu

    @property
    def unit(self) -> str:
        return self.benchmark.identity.unit


def bench_device(device: Device, plan: Plan, firmware: Image | None = None) -> Run:
    benchmark = measure(device, plan.names, seed=plan.seed, profile=plan.functions)
    timings = compare(device, plan.names, seed=plan.seed) if plan.timing else []
    return Run(benchmark, timings, firmware)


def _takes_a_secret(names: Sequence[str]) -> bool:
    return any(operation.secrets for operation in select(names))


def _both_schemes(image: Image, plan: Plan) -> Run:
    """One run of both schemes' operations, with the flash that each scheme takes alone."""
    plain, qdsa = Library(image), Library(image, schemes.QDSA)
    offered = [*plain.identity.operations, *qdsa.identity.operations]
    names, runs = offered if plan.names is None else plan.names, []
    for device, share in libraries(image, names):
        # It is a mistake to ask for timing only if neither scheme has a secret to vary.
        timing = plan.timing and (_takes_a_secret(share) or not _takes_a_secret(names))
        runs.append(bench_device(device, replace(plan, names=share, timing=timing), image))
    parts = [run.benchmark for run in runs]
    figures = replace(
        parts[0].figures,
        operations={name: c for part in parts for name, c in part.figures.operations.items()},
        flash=plain.machine.executable.flash_bytes,
        qdsa_flash=qdsa.machine.executable.flash_bytes,
    )
    functions = {name: shares for part in parts for name, shares in part.functions.items()}
    benchmark = replace(parts[0], figures=figures, functions=functions)
    return Run(benchmark, [timing for run in runs for timing in run.timings], image)


def bench_library(build: Build, plan: Plan) -> list[Run]:
    """Our library, in the build's profile or, if it names none, in each."""
    builds = build.in_each_profile()
    profiles = [each.profile for each in builds]
    has_prepared = plan.names is None or PREPARED in plan.names
    if plan.names and has_prepared:
        if "fast" not in profiles:
            raise UnmeasurableError(f"only the fast profile has {PREPARED}")
        # A prepared key's figure is always shown beside the verification that it replaces.
        plan = replace(plan, names=[*({*plan.names, "verify"} - {PREPARED})])
    has_image = plan.names is None or VERIFY_IMAGE in plan.names
    if plan.names and has_image:  # It is shown beside the check of its signature.
        plan = replace(plan, names=[*({*plan.names, "verify"} - {VERIFY_IMAGE})])
    runs = []
    for each in builds:
        image = each.compile()
        profile = image.profile
        run = _both_schemes(image, plan)
        benchmark = replace(run.benchmark, figures=replace(run.benchmark.figures, label=profile))
        if has_image:
            benchmark = with_image(benchmark, image, plan.seed, profile=plan.functions)
        if has_prepared and profile == "fast":
            benchmark = with_prepared(benchmark, image, plan.seed, profile=plan.functions)
        runs.append(replace(run, benchmark=benchmark))
    return runs


def published_beside(runs: Sequence[Run]) -> list[Figures]:
    """What is published for the runs' CPU or, if nothing is, the paper's rows."""
    if runs[0].unit != "cycles":  # Nobody publishes counts of instructions.
        return []
    cpu, has_qdsa = runs[0].cpu, runs[0].benchmark.figures.operations.keys() & QDSA
    if cpu in PUBLISHED:
        qdsa = [QDSA_PUBLISHED[cpu]] if has_qdsa and cpu in QDSA_PUBLISHED else []
        return [*PUBLISHED[cpu], *qdsa]
    papers = {cpu: PUBLISHED[cpu][0] for cpu in PAPER_CPUS}
    return [replace(row, label=f"{row.label} on {cpu}") for cpu, row in papers.items()]


def side_by_side(runs: Sequence[Run]) -> list[Figures]:
    return [*(run.benchmark.figures for run in runs), *published_beside(runs)]
