"""Every table of cycles, stack and flash in the manual and the README.

A table stands between `<!-- make generate: NAME -->` and `<!-- end -->`, where NAME is a key of
BLOCKS. Each build is compiled and run once, however many tables it serves.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from pymukummer.analysis.published import PREPARED, PUBLISHED, QDSA, SCHEME, VERIFY_IMAGE, Figures
from pymukummer.plumbing.tables import Cell, Table
from pymukummer.targets.bench.run import Plan, Run, bench_library, published_beside
from pymukummer.targets.bench.tables import cost_tables
from pymukummer.targets.cpus import cpu_named
from pymukummer.targets.sim.machine import Call, Machine, Sized
from pymukummer.targets.toolchain.boards import CPUS
from pymukummer.targets.toolchain.build import PROFILES, Build

from ..builds.images import image_costs
from ..builds.user_builds import AVR, M0, M4
from ..checkout import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?<=<!-- make generate: )([\w-]+) -->\n(.*?)(?=<!-- end -->)", re.S)

_ELEMENTS, _TABLE = object(), object()  # they stand for a buffer, and for an address in flash
_ROUTINES: dict[str, tuple[object, ...]] = {
    **dict.fromkeys(("`mk_fe_mul`", "`mk_fe_add`", "`mk_fe_sub`"), (_ELEMENTS,) * 3),
    **dict.fromkeys(("`mk_fe_sqr`", "`mk_fe_neg`", "`mk_fe_freeze`"), (_ELEMENTS,) * 2),
    "`mk_fe_mul_small`": (_ELEMENTS, _ELEMENTS, 2499),
    "`mk_hadamard`": (_ELEMENTS, _ELEMENTS),
    "`mk_fe_sqr_times`, 40 times": (_ELEMENTS, _ELEMENTS, 40),
    "`mk_comb_add`": (_ELEMENTS,),
    "`mk_ladder_steps`, 250 bits": (_ELEMENTS, _ELEMENTS, _ELEMENTS, 250),
    "`mk_keccak_permute`, 24 rounds": (_ELEMENTS, 0, 24),
    "`mk_keccak_permute`, 12 rounds": (_ELEMENTS, 12, 12),
    "`mk_lookup`, 32 entries": (_ELEMENTS, _TABLE, 32, 0),
    "`mk_lookup`, 16 entries": (_ELEMENTS, _TABLE, 16, 0),
}
_PARTS_OF_SIGNING = {
    "The comb's additions": "`mk_comb_add`",
    "Lookups of whole tables": "`mk_lookup`, 32 entries",
    "Keccak": "`mk_keccak_permute`, 24 rounds",
}
_FORMULAS_OF_SIGNING = *["comb_double", "compress"] * 2, "comb_finish", "is_on_curve"


@cache
def _run(cpu: str, profile: str, *, unchecked: bool = False) -> Run:
    names = (*SCHEME, VERIFY_IMAGE, *QDSA, *([PREPARED] if profile == "fast" else []))
    (run,) = bench_library(Build(cpu, profile=profile, unchecked=unchecked), Plan(names))
    return run


def _changes_without_checks(cpu: str, profile: str) -> Figures:
    """The unchecked build's figures, less those that the default build has too."""
    default, unchecked = (_run(cpu, profile, unchecked=b).benchmark.figures for b in (False, True))
    costs = {name: c for name, c in unchecked.operations.items() if c != default.cost(name)}
    return replace(unchecked, label=f"{profile}, unchecked", operations=costs)


def _operations(cpu: str) -> str:
    runs = [_run(cpu, profile) for profile in PROFILES]
    rows = [
        row
        for run, profile in zip(runs, PROFILES, strict=True)
        for row in (run.benchmark.figures, _changes_without_checks(cpu, profile))
    ]
    tables = cost_tables([*rows, *published_beside(runs)], runs[0].unit)
    return "\n\n".join([built_with(cpu), *map(Table.markdown, tables)])


def built_with(cpu: str) -> str:
    return f"Built with {Build(cpu, profile='fast').compile().compiler}."


def _headline() -> str:
    names = "dh_exchange", "sign", "verify"

    def row(cpu: str, label: str, figures: Figures) -> Sequence[Cell]:
        costs = (figures.cost(name).cycles for name in names)
        return cpu_named(cpu).title, label, *costs, figures.flash

    rows = []
    for cpu in CPUS:
        for profile in PROFILES:
            run = _run(cpu, profile)
            figures = run.benchmark.figures
            rows.append(row(cpu, f"`{profile}`: {run.unit}, {figures.basis}", figures))
        rows += [row(cpu, rival.title, rival) for rival in _most_complete_rival(cpu)]
    return Table(("CPU", "Build", *names, "Flash, bytes"), rows, numbers=(2, 3, 4, 5)).markdown()


def _most_complete_rival(cpu: str) -> list[Figures]:
    return [row for row in PUBLISHED.get(cpu, ()) if row.operations.keys() >= set(SCHEME)][:1]


@cache
def _routine_calls(cpu: str) -> dict[str, Call]:
    image = Build(cpu, profile="fast").compile()
    machine, calls = Machine(image.elf), {}

    def passed(argument: object) -> int | Sized:
        if isinstance(argument, int):
            return argument
        return Sized(image.board.flash.start, 4) if argument is _TABLE else machine.allocate(256)

    for label, arguments in _ROUTINES.items():
        machine.reset()
        calls[label] = machine.call(label.split("`")[1], *map(passed, arguments)).check()
    return calls


def _routines() -> str:
    calls = [_routine_calls(cpu) for cpu in CPUS]
    rows = [
        (label, *(f"{each[label].cycles:,} ({each[label].stack})" for each in calls))
        for label in _ROUTINES
    ]
    return _by_cpu("Routine", rows)


def _formula_cycles(cpu: str, name: str) -> int:
    machine = Machine(Build(cpu, profile="fast").compile().elf)
    program = Sized(machine.symbol(f"mk_formula_{name}").address, 4)
    return machine.call("mk_interpret", machine.allocate(256), program, 0).check().cycles


def _signing() -> str:
    def parts(cpu: str) -> list[int]:
        (run,) = bench_library(Build(cpu, profile="fast"), Plan(["sign"], functions=True))
        profile, calls = run.benchmark.functions["sign"], _routine_calls(cpu)
        total = sum(share.cycles for share in profile.values())
        known = [
            profile[calls[label].function].calls * calls[label].cycles
            for label in _PARTS_OF_SIGNING.values()
        ]
        known.append(sum(_formula_cycles(cpu, name) for name in _FORMULAS_OF_SIGNING))
        return [*known, total - sum(known)]

    labels = (
        *_PARTS_OF_SIGNING,
        "The doublings, the inversion, the encodings and the curve's equation",
        "Scalars, the record of the steps, the key's check, copies and wipes",
    )
    return _by_cpu("Part of `sign`", list(zip(labels, *map(parts, CPUS), strict=True)))


def _images() -> str:
    cpus = {"ATmega2560": f"{AVR} -mrelax", "Cortex-M0": M0, "Cortex-M4": M4}
    rows = [
        (title, switch and f"`{switch}`", *image_costs(f"{cpu} -Os -ffreestanding {switch}"))
        for title, cpu in cpus.items()
        for switch in ("", "-DMK_UNCHECKED", "-DMK_TINY")
    ]
    return Table(("CPU", "Switch", "Flash", "Stack", "Cycles"), rows).markdown()


def _by_cpu(heading: str, rows: Sequence[Sequence[Cell]]) -> str:
    titles = [cpu_named(cpu).title for cpu in CPUS]
    return Table((heading, *titles), rows, numbers=tuple(range(1, len(CPUS) + 1))).markdown()


BLOCKS: dict[str, Callable[[], str]] = {
    **{cpu: partial(_operations, cpu) for cpu in CPUS},
    "headline": _headline,
    "routines": _routines,
    "signing": _signing,
    "images": _images,
}


def files() -> dict[Path, str]:
    def rewritten(block: re.Match[str]) -> str:
        name = block[1]
        return f"{name} -->\n{BLOCKS[name]()}\n" if name in BLOCKS else block[0]

    texts = {page: page.read_text("utf-8") for page in PAGES}
    return {page: BLOCK.sub(rewritten, text) for page, text in texts.items() if BLOCK.search(text)}
