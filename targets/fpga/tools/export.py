"""The files that a user takes into an FPGA project."""

from pathlib import Path

from pymukummer.plumbing.files import write, write_all

from ...devices.harness.uart import DEFAULT_BAUD
from . import verilog
from .headers import c_header
from .testbench import testbench

CLUSTER_CORES = 4
ULX3S_HZ = 25_000_000 * 23 // 6  # boards/ulx3s.v makes this clock

_BOARDS = Path(__file__).parent / "boards"
_XILINX_HZ = 100_000_000


def _device(family: str, clock_hz: int) -> str:
    return verilog.device(family, round(clock_hz / DEFAULT_BAUD), clock_hz)


def _board_files(pattern: str) -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in sorted(_BOARDS.glob(pattern))}


def ulx3s_files() -> dict[str, str]:
    return {"mukummer_device.v": _device("ecp5", ULX3S_HZ), **_board_files("ulx3s.*")}


def save(files: dict[str, str], out: Path) -> list[Path]:
    """Users edit the files of a board, such as its pins, so those never replace other text."""
    editable = {name for name in files if (_BOARDS / Path(name).name).exists()}
    write_all({out / name: files[name].encode() for name in editable})
    for name in files.keys() - editable:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        write(out / name, files[name])
    return [out / name for name in files]


def all_files(cores: int | None = None) -> dict[str, str]:
    """For Xilinx 7-series parts and, in a folder of their own, for the ECP5.

    Unless `cores` is given, the bus has one core and the cluster has CLUSTER_CORES.
    """
    ecp5 = {"mukummer_core.v": verilog.core("ecp5"), **ulx3s_files()}
    return {
        "mukummer_core.v": verilog.core("xc7"),
        "mukummer_axi.v": verilog.axi(cores or 1),
        "mukummer_axi.h": c_header(),
        "mukummer_tb.v": testbench(cores or 1),
        "mukummer_cluster.v": verilog.cluster(cores or CLUSTER_CORES),
        "mukummer_device.v": _device("xc7", _XILINX_HZ),
        **_board_files("zynq7020.*"),
        **{f"ecp5/{name}": text for name, text in ecp5.items()},
    }
