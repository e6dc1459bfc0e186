"""The table of the comb's shapes in docs/evidence/benchmarks.md.

    python -m tools.campaigns.comb_shapes

Each shape is built into the fast profile, in a copy of the firmware. Its signature and its verdict
are checked against the model, as in any benchmark.
"""

import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

from pymukummer import comb
from pymukummer.params import GENERATOR, SCALAR_BITS
from pymukummer.plumbing.tables import Table
from pymukummer.targets.bench.library import Library
from pymukummer.targets.bench.measure import measure
from pymukummer.targets.cpus import cpu_named
from pymukummer.targets.toolchain.build import FIRMWARE, Build

from ..generate import library

CPUS = "avr", "m0", "m4"
OPERATIONS = "sign", "verify"
# Each is a number of teeth and a number of rounds. An array on AVR holds less than 32 KB.
SHAPES = (5, 3), (5, 2), (4, 3)

# With two rounds, a table's digits are every second bit, and not every third.
_FOR_TWO_ROUNDS = {
    "MK_COMB_ROUNDS != 3": "0",
    "bits & 0x9249": "bits & 0x555",
    "(six | six >> 2) & 0x30c3": "(six | six >> 1) & 0x333",
    "(six | six >> 4 | six >> 8) & 0x3f": "((six | six >> 2) & 15) | (six >> 4 & 0x30)",
}


def write_firmware(folder: Path, teeth: int, rounds: int) -> int:
    """Returns the size of the tables, in bytes."""
    count, entries = -(-SCALAR_BITS // (teeth * rounds)), 2 ** (teeth - 1)
    shutil.copytree(FIRMWARE, folder, dirs_exist_ok=True)
    with patch.multiple(comb, TEETH=teeth, ROUNDS=rounds, TABLES=count, ENTRIES=entries):
        tables = comb.tables_of(GENERATOR, teeth, teeth * rounds * count)
        with patch.object(comb, "tables", lambda: tables):
            for path, text in library.files().items():
                (folder / path.relative_to(FIRMWARE)).write_text(text)
    header = folder / "library/comb.h"
    for old, new in _FOR_TWO_ROUNDS.items() if rounds == 2 else ():
        header.write_text(header.read_text().replace(old, new))
    return count * entries * 64


def measured(teeth: int, rounds: int) -> tuple[int, list[int]]:
    """The size of the tables, and the cycles of each operation on each CPU."""
    with tempfile.TemporaryDirectory() as name:
        size, cycles = write_firmware(Path(name), teeth, rounds), []
        for cpu in CPUS:
            image = Build(cpu, profile="fast").compile(Path(name))
            figures = measure(Library(image), OPERATIONS).figures
            cycles += [figures.cost(operation).cycles for operation in OPERATIONS]
    return size, cycles


def row(shape: tuple[int, int], ours: list[int]) -> list[int | str]:
    size, cycles = measured(*shape)
    changes = (f"{new / old - 1:+.1%}" for new, old in zip(cycles, ours, strict=True))
    return [*shape, size, *(change.replace("-", "−") for change in changes)]


if __name__ == "__main__":
    _, ours = measured(comb.TEETH, comb.ROUNDS)
    columns = [f"{cpu_named(cpu).title}: {name}" for cpu in CPUS for name in OPERATIONS]
    headings, rows = ("Teeth", "Rounds", "Tables, bytes", *columns), [row(s, ours) for s in SHAPES]
    print(Table(headings, rows, numbers=tuple(range(len(headings)))).markdown())
