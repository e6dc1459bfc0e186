"""Recognising our own reports, which are the only files that a new report may replace.

An earlier report is removed as a run starts. Otherwise a run that ends with no report of its own,
on an error or a signal, would leave the last one saying "passed".
"""

import os
import re
from collections.abc import Container, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from ..plumbing.files import is_same_file, is_stream

ARGUMENTS = "pymukummer.arguments"  # The context's `meta` has the command line under this key.
# These are known before any command loads, so not even a mistyped option leaves their reports.
VERDICT_OPTIONS = "--json", "--junit", "--html"

# Many JSON files begin with a version, so the key after it must also be that of one of our reports.
_SECOND_KEYS = "pymukummer|verdicts?|passed|claims|operation|unit|field_mul|mhz"
# Each kind of report has begun like this in every release.
_BEGINNINGS = (
    rf'\{{\n "version": \d+,\n "({_SECOND_KEYS})":',
    r'<\?xml [^>]*>\s*<testsuites[^>]*>\s*<testsuite name="pymukummer ',
    r'<!DOCTYPE html>\n.*"Content-Security-Policy".*<title>[^<]*(μKummer|pymukummer)',
    r"<svg [^>]*>\n<title>One scalar multiplication in ",
    r"\$(date|version)\b.*\$scope module pymukummer_bench ",
)


def is_report(path: Path) -> bool:
    """Whether this file is a report that pymukummer wrote."""
    with suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
        return bool(re.match("|".join(_BEGINNINGS), file.read(4096), re.S))
    return False


def remove_earlier_reports(arguments: Sequence[str], options: Container[str]) -> None:
    """Remove each report that one of these options names, unless another argument names it too."""
    words = [w for x in arguments for w in (x.split("=", 1) if x.startswith("--") else [x])]
    if "--help" in words or "-h" in words:
        return
    for path in (Path(name) for option, name in pairwise(words) if option in options):
        with suppress(OSError):  # If it cannot be removed, writing it will fail, and say why.
            is_named_once = sum(is_same_file(path, Path(word)) for word in words) == 1
            if is_named_once and not is_stream(path) and is_report(path):
                Path(os.path.realpath(path)).unlink()  # A link to it stays, and is written through.
