"""Which sets of vectors catch which planted bugs.

`make generate-faults` rewrites the table in docs/evidence/faults.md.
"""

import ctypes
import faulthandler
import multiprocessing
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from pymukummer import kat
from pymukummer.kat.suite import Suite, suite
from pymukummer.operations import Layer
from pymukummer.plumbing.files import write
from pymukummer.targets import tools
from pymukummer.targets.device import Reply, ask
from pymukummer.targets.judge import Plan
from tools.builds.host_library import GLUE, LIBRARY, SOURCES, answer
from tools.checkout import ROOT
from tools.planted.catalogue import FAULTS, KINDS

PAGE = ROOT / "docs/evidence/faults.md"
TABLE_START = "| Planted bug |"
LIMBS = {8: ["-DMK_LIMB8"], 32: [], 64: ["-DMK_LIMB64", "-DMK_PORTABLE"]}


@cache
def vector_sets():
    operations = kat.select(None)
    default = [case for operation in operations for case in kat.cases(operation)]
    plain = {"takes_any_bytes": False, "has_status": False}  # No extreme limbs, and no twins.
    uniform = [(replace(o, **plain), len(suite(o))) for o in operations]
    random = [case for o, count in uniform for case in Suite(o, (), "0", count, longest=0).cases()]
    return {
        "Default vectors": default,
        "Without the slow ones": [case for o in operations for case in Plan(hurried=True).cases(o)],
        "Random vectors": random,
        "Protocol level": [case for case in default if case.operation.layer is Layer.PROTOCOL],
    }


def compile_unit(source, output, switches):
    options = [
        "-O2",
        "-fPIC",
        f"-I{LIBRARY}",
        f"-I{LIBRARY / 'qdsa'}",
        f"-I{GLUE.parent}",
        *switches,
    ]
    tools.run(["gcc", "-c", *options, source, "-o", output], 120)


@cache
def sound_objects(switches):
    units = [*SOURCES, GLUE]

    def make(work):
        for unit in units:
            compile_unit(unit, work / f"{unit.stem}.o", switches)

    key = [*switches, *units, *sorted(LIBRARY.rglob("*.h")), *sorted(GLUE.parent.glob("*.h"))]
    return sorted(tools.cached("faults", key, make).glob("*.o"))


def build(folder, fault, limb_bits):
    """The library is unchecked, since the checks would turn many wrong answers into refusals."""
    profile = ["-DMK_FAST"] if not fault or fault.needs_comb else []
    switches = *LIMBS[limb_bits], *profile, "-DMK_UNCHECKED"
    objects = sound_objects(switches)
    if fault:
        source = folder / Path(fault.file).name
        source.write_text(fault.apply((LIBRARY / fault.file).read_text()))
        compile_unit(source, source.with_suffix(".o"), switches)
        objects = [source.with_suffix(".o") if o.stem == source.stem else o for o in objects]
    tools.run(["gcc", "-shared", "-Wl,-z,defs", *objects, "-o", folder / "faulty.so"], 120)
    return folder / "faulty.so"


class Library:
    """As much of a device as `ask` needs."""

    def __init__(self, path):
        self.library = ctypes.CDLL(path)

    def run(self, operation, inputs, *placement):
        return Reply(answer(self.library, operation, inputs, *placement))


def first_catch(path, cases):
    """The operation that first shows the fault, or "". It may crash, so it runs in a child."""
    context = multiprocessing.get_context("fork")
    reached = context.RawValue("i", -1)

    def work():
        faulthandler.disable()
        device = Library(path)
        for reached.value, case in enumerate(cases):
            if kat.grade(case, ask(device, case).outputs, lazy=True):
                return
        reached.value = len(cases)

    child = context.Process(target=work, daemon=True)
    child.start()
    child.join(300)
    assert not child.is_alive()
    assert child.exitcode <= 0, "an error in Python is no catch"
    return cases[reached.value].operation.name if reached.value < len(cases) else ""


def catches(fault, limb_bits=None, columns=None):
    with tempfile.TemporaryDirectory() as folder:
        path = build(Path(folder), fault, limb_bits or fault.limb_bits)
        return {name: first_catch(path, vector_sets()[name]) for name in columns or vector_sets()}


def line(fault, row):
    cells = (f"`{name}`" if name else "missed" for name in row.values())
    return f"| {fault.name} | {' | '.join(cells)} |"


def sizes():
    return f"| *Cases* | {' | '.join(f'{len(cases):,}' for cases in vector_sets().values())} |"


def table(rows):
    sets = vector_sets()
    lines = [
        f"{TABLE_START} {' | '.join(sets)} |",
        "|---" * (1 + len(sets)) + "|",
        sizes(),
        f"| **Caught, of {len(rows)}** | "
        + " | ".join(f"**{sum(bool(row[name]) for row in rows.values())}**" for name in sets)
        + " |",
    ]
    for kind, title in KINDS.items():
        lines.append(f"| **{title}** |" + " |" * len(sets))
        lines += [line(fault, row) for fault, row in rows.items() if fault.kind == kind]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    text = table({fault: catches(fault) for fault in FAULTS})
    write(PAGE, PAGE.read_text().partition(TABLE_START)[0] + text)
    sys.stdout.write(text)
