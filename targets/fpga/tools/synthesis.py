"""Resources on a Xilinx 7-series part, as Yosys maps the exported Verilog."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from ... import tools
from . import verilog

_SECONDS = 3600
# The LUTs that each primitive takes, beyond LUT1 to LUT6.
_LUTS = {
    "INV": 1,
    "SRL16E": 1,
    "SRLC32E": 1,
    "RAM32M": 4,
    "RAM64M": 4,
    "RAM32X1D": 2,
    "RAM64X1D": 2,
}


@dataclass(frozen=True)
class Resources:
    dsp: int
    luts: int
    registers: int
    block_rams: float  # of 36 kbit


def yosys_version() -> str:
    return tools.run([tools.find("yosys", "yosys"), "-V"], _SECONDS).partition("(")[0].strip()


def yosys(script: str, folder: Path) -> None:
    tools.run([tools.find("yosys", "yosys"), "-q", "-p", script], _SECONDS, cwd=folder)


def xilinx(cores: int) -> tuple[Resources, Resources]:
    """The resources of one core, and those of a cluster."""
    design = verilog.cluster(cores) + verilog.core("xc7")
    script = (
        "read_verilog design.v; setattr -mod -set keep_hierarchy 1 mukummer_core;"
        " synth_xilinx -family xc7 -flatten -noiopad -noclkbuf -top mukummer_cluster;"
        " tee -q -o statistics.json stat -json"
    )

    def make(work: Path) -> None:
        (work / "design.v").write_text(design, "utf-8")
        yosys(script, work)

    folder = tools.cached("synthesis", [yosys_version(), script, design], make)
    statistics = json.loads((folder / "statistics.json").read_text("utf-8"))
    core, cluster = statistics["modules"]["\\mukummer_core"], statistics["design"]
    return _resources(core["num_cells_by_type"]), _resources(cluster["num_cells_by_type"])


def _resources(cells: dict[str, int]) -> Resources:
    def count(pattern: str) -> int:
        return sum(number for name, number in cells.items() if re.fullmatch(pattern, name))

    return Resources(
        dsp=count("DSP48E1"),
        luts=count(r"LUT\d") + sum(size * count(name) for name, size in _LUTS.items()),
        registers=count("FD[RSCP]E"),
        block_rams=count("RAMB36E1") + count("RAMB18E1") / 2,
    )
