"""The modules that some Verilog files define. A simulator does all the real reading."""

import re
from collections.abc import Sequence
from pathlib import Path

from pymukummer.errors import InputError
from pymukummer.plumbing.files import read_bytes, refuse_utf16

_MAX_BYTES = 64 << 20
_COMMENT_OR_STRING = re.compile(r'//.*|/\*[\s\S]*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"')
_MODULE = re.compile(r"\bmodule\s+([A-Za-z_]\w*)([\s\S]*?)(?:\bendmodule\b|\Z)", re.ASCII)


def _text(source: Path) -> str:
    data = read_bytes(source, _MAX_BYTES)
    refuse_utf16(data, source)
    return data.decode("utf-8-sig", "replace")  # A comment may be in any other encoding.


def modules(sources: Sequence[Path]) -> dict[str, str]:
    """The text of each, without its comments, by its name."""
    texts = map(_text, sources)
    found = dict(_MODULE.findall("\n".join(_COMMENT_OR_STRING.sub(" ", text) for text in texts)))
    if not found:
        raise InputError(f"no Verilog module is defined in {', '.join(map(str, sources))}")
    return found
