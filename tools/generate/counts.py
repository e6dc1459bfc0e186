"""How many directed cases each operation has, and how many of those are slow."""

import json
from pathlib import Path

from pymukummer import kat
from pymukummer.kat.directed import directed
from pymukummer.kat.suite import DIRECTED_COUNTS

from ..checkout import ROOT


def files() -> dict[Path, str]:
    counts = {
        operation.name: {"all": len(cases), "slow": sum(kat.Flag.SLOW in c.flags for c in cases)}
        for operation in kat.select(None)
        for cases in [directed(operation)]
    }
    return {ROOT / "pymukummer/kat" / DIRECTED_COUNTS.name: json.dumps(counts, indent=1) + "\n"}
