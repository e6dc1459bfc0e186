"""Reading a user's TOML file. This is apart from `files`, so that signing loads no parser."""

import re
import tomllib
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import read_text

# The parser's memory grows with the square of a dotted key's length.
_MAX_KEY_PARTS = 32
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_LONG_KEY = rf"(?:\.[ \t]*+(?:{_KEY_PART})[ \t]*+){{{_MAX_KEY_PARTS}}}"


def read_table(path: Path, limit: int) -> dict[str, Any]:
    text = read_text(path, limit)
    if long_key := re.search(_LONG_KEY, text):
        line = text.count("\n", 0, long_key.start()) + 1
        raise InputError(f"{path}:{line}: a dotted key may have at most {_MAX_KEY_PARTS} parts")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
