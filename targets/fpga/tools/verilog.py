"""The designs as plain Verilog. Only this module imports those that need Amaranth."""

import pkgutil
from importlib import metadata
from pathlib import Path

import pymukummer

from ... import tools
from ..hardware.tiling import FAMILIES
from ..microcode import dataflow
from .headers import ABOUT_PINS, verilog_header

_PACKAGE = Path(pymukummer.__file__).parent
_HERE = Path(__file__).parents[1]


def core(family: str) -> str:
    return _with_tile(_converted("core", f"{family} tiles", "core:Core", FAMILIES[family]), "core")


def cluster(cores: int) -> str:
    """This Verilog needs that of `core` beside it."""
    return _converted("cluster", _instances(cores), "cluster:Cluster", cores)


def device(family: str, divisor: int, clock_hz: int | None) -> str:
    """A device without a clock frequency tells the host that it is simulated."""
    clock = f"a clock of {clock_hz} Hz" if clock_hz else "simulated"
    settings = f"{family} tiles, {divisor} cycles a UART bit, {clock}"
    text = _converted("device", settings, "top:Device", FAMILIES[family], divisor, clock_hz)
    return _with_tile(text, "device")


def axi(cores: int) -> str:
    """This Verilog needs that of `core` beside it."""
    return _converted("axi", _instances(cores), "axi:Axi", cores)


def _with_tile(text: str, stem: str) -> str:
    """A file that uses the ECP5's tile has its own copy, under its own name."""
    if "mukummer_tile" in text:
        text += "\n" + (_HERE / "tools" / "boards" / "ecp5_tile.v").read_text("utf-8")
    return text.replace("mukummer_tile", f"mukummer_{stem}_tile")


def _instances(cores: int) -> str:
    return f"{cores} instances of mukummer_core" if cores > 1 else "one instance of mukummer_core"


def _converted(stem: str, settings: str, circuit: str, *arguments: object) -> str:
    """`circuit` names a class in hardware/, which can be imported only if Amaranth is installed."""
    tools.optional_module("amaranth", "fpga")
    header = verilog_header(stem, settings)

    def make(work: Path) -> None:
        from ..hardware.printer import print_module

        design = pkgutil.resolve_name(f"pymukummer.targets.fpga.hardware.{circuit}")(*arguments)
        if stem in ("core", "device"):
            dataflow.check_programs()
        text = print_module(design, f"mukummer_{stem}", ABOUT_PINS)
        (work / "design.v").write_text(header + text, "utf-8")

    link = _HERE.parent / "devices" / "harness"
    sources = [
        *_PACKAGE.glob("*.py"),
        *_PACKAGE.glob("operations/*.py"),
        *_PACKAGE.glob("schemes/**/*.py"),
        *_HERE.rglob("*.py"),
        link / "commands.py",
        link / "frames.py",
    ]
    folder = tools.cached("verilog", [header, metadata.version("amaranth"), *sorted(sources)], make)
    return (folder / "design.v").read_text("utf-8")
