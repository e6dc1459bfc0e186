"""Reaching firmware through a debug probe, real or simulated."""

from contextlib import AbstractContextManager
from pathlib import Path

from pymukummer.errors import ToolError

from .build import Image
from .device import Device


def over_openocd(
    config: Path, elf: Path, timeout: float, stack: bool
) -> AbstractContextManager[Device]:
    raise ToolError("debug probes are not supported yet")


def over_gdb(server: str, elf: Path, timeout: float, stack: bool) -> AbstractContextManager[Device]:
    raise ToolError("debug probes are not supported yet")


def simulated(
    image: Image, simulator: str | None, timeout: float, stack: bool
) -> AbstractContextManager[Device]:
    raise ToolError("debug probes are not supported yet")
