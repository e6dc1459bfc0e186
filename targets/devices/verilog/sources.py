"""The modules that some Verilog files define. A simulator does all the real reading."""

import re
from collections.abc import Sequence
from pathlib import Path

from pymukummer.errors import InputError
from pymukummer.plumbing.files import read_bytes

_MAX_BYTES = 64 << 20
_COMMENT_OR_STRING = re.compile(r'//.*|/\*[\s\S]*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"')
_MODULE = re.compile(r"\bmodule\s+([A-Za-z_]\w*)([\s\S]*?)(?:\bendmodule\b|\Z)", re.ASCII)


def modules(sources: Sequence[Path]) -> dict[str, str]:
    """The text of each, without its comments, by its name."""
    texts = (read_bytes(source, _MAX_BYTES).decode("utf-8-sig", "replace") for source in sources)
    found = dict(_MODULE.findall("\n".join(_COMMENT_OR_STRING.sub(" ", text) for text in texts)))
    if not found:
        raise InputError(f"no Verilog module is defined in {', '.join(map(str, sources))}")
    return found
