"""The porting kit: the harness, with examples of the files that a user supplies."""

from pathlib import Path

from pymukummer.plumbing.files import write_all

from .build import FIRMWARE

_HARNESS = FIRMWARE / "harness"
_SHARED = (
    "board.h commands.c commands.h dispatch.c dispatch.h framing.c framing.h"
    " mailbox.c mailbox.h main.c operations.h"
)
_MICROBIT = "cortex_m0.h microbit.c runtime.c sections.ld startup.c"


def write_kit(folder: Path) -> list[Path]:
    """Write the kit, or nothing at all if that would replace a file with a different one."""
    kit = _HARNESS / "kit"
    sources = {folder / "harness" / name: _HARNESS / name for name in _SHARED.split()}
    board = FIRMWARE / "boards" / "m0"
    sources |= {folder / "microbit" / name: board / name for name in _MICROBIT.split()}
    sources[folder / "avr" / "board.c"] = FIRMWARE / "boards" / "avr" / "mega2560.c"
    sources[folder / "library_operations.c"] = _HARNESS / "public_ops.h"
    sources |= {folder / path.relative_to(kit): path for path in kit.rglob("*") if path.is_file()}
    files = {path: sources[path].read_bytes() for path in sorted(sources)}
    write_all(files)
    return list(files)
