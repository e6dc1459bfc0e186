"""The tables of docs/evidence/benchmarks.md, from a run of `bench`."""

import re
from pathlib import Path

from pymukummer.analysis.published import PREPARED, QDSA, SCHEME, VERIFY_IMAGE
from pymukummer.plumbing.tables import Table
from pymukummer.targets.bench.run import Plan, bench_library, side_by_side
from pymukummer.targets.bench.tables import cost_tables
from pymukummer.targets.toolchain.build import Build, build

from ..checkout import ROOT

PAGE = ROOT / "docs/evidence/benchmarks.md"


def section(cpu: str) -> str:
    runs = bench_library(Build(cpu), Plan((*SCHEME, PREPARED, VERIFY_IMAGE, *QDSA)))
    tables = cost_tables(side_by_side(runs))
    return "\n\n".join([f"Built with {build(cpu).compiler}.", *map(Table.markdown, tables)]) + "\n"


def files() -> dict[Path, str]:
    block = re.compile(r"(<!-- make generate: (\w+) -->\n).*?(<!-- end -->)", re.S)
    return {PAGE: block.sub(lambda m: m[1] + section(m[2]) + m[3], PAGE.read_text("utf-8"))}
