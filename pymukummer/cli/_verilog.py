"""What `validate --verilog` does without `--map`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ..plumbing.files import write
from ..plumbing.text import counted
from ..targets.devices.verilog.starter import starter
from ._starter import NoMapError


def offer_verilog_starter(files: Sequence[Path], simulator: str | None) -> NoReturn:
    text, operations = starter(files, simulator)
    path = Path(f"{files[0].stem}.map.toml")
    try:
        write(path, text, replace=False)
        outcome = f"Wrote {path}, with guesses for {counted(operations, 'operation')}"
    except FileExistsError:
        outcome = f"{path} exists already, and is unchanged"
    option = shlex.join(["--map", str(path)])
    raise NoMapError(f"no map was given. {outcome}. Check it, then add {option} to this command")
