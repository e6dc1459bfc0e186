"""What each field routine of our assembly costs on each CPU, for `formulas.predict`."""

import json
from pathlib import Path

from pymukummer.analysis.predict import OUR_PRICES
from pymukummer.targets.bench.run import Plan, bench_library
from pymukummer.targets.cpus import cpu_named
from pymukummer.targets.toolchain import boards
from pymukummer.targets.toolchain.build import Build

from ..checkout import ROOT

ROUTINES = "field_mul", "field_sqr", "field_mul_small", "field_add", "field_sub", "field_neg"
CPUS = tuple(name for name in boards.CPUS if cpu_named(name).emulator.cycles)


def measured(cpu: str) -> dict[str, int | None]:
    (run,) = bench_library(Build(cpu, profile="small"), Plan(ROUTINES))
    return {name: run.benchmark.figures.cost(name).cycles for name in ROUTINES}


def files() -> dict[Path, str]:
    prices = {cpu: measured(cpu) for cpu in CPUS}
    return {ROOT / "pymukummer/analysis" / OUR_PRICES.name: json.dumps(prices, indent=1) + "\n"}
