"""Times every public function and command. With no pattern, it rewrites the manual's tables.

python -m tools.speed [PATTERN]
"""

import platform
import re
import sys
import tempfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import nacl

from pymukummer import _native
from pymukummer.plumbing.files import write
from pymukummer.plumbing.tables import Table
from pymukummer.targets import tools

from ..checkout import ROOT
from . import commands, keys, models
from .timing import Subject, cell

PAGE = ROOT / "docs/evidence/benchmarks.md"
_BLOCK = r"(<!-- python -m tools.speed -->\n).*?(<!-- end -->)"


def table(heading: str, subjects: Iterable[Subject], pattern: str) -> str:
    rows = []
    for subject in subjects:
        if re.search(pattern, subject.name):
            subject.small.ours()  # The first call may compile a firmware, which is then cached.
            rows.append(
                [f"`{subject.name}`", cell(subject.small), cell(subject.large), subject.peer]
            )
            print(*rows[-1], sep=" | ", flush=True)
    return Table((heading, "Small input", "Large input", "Peer"), rows, numbers=()).markdown()


def machine() -> str:
    facts = dict(
        re.findall(r"^(\w[\w ]*?)\s*: (.*)", Path("/proc/cpuinfo").read_text("utf-8"), re.M)
    )
    cpu = facts.get("model name", platform.machine())
    if "cpu family" in facts:
        cpu += f" (family {facts['cpu family']}, model {facts['model']})"
    openssl = " ".join(tools.run(["openssl", "version"], 60).split()[:2])
    return (
        f"Measured on {cpu}, on the `{_native.paths()[-1]}` code path, with Python"
        f" {platform.python_version()}, PyNaCl {nacl.__version__} and {openssl}."
    )


def main(pattern: str = "") -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = (
            machine(),
            table("In Python", chain(keys.subjects(folder), models.subjects()), pattern),
            table("Command", commands.subjects(folder), pattern),
        )
    if not pattern:
        body, page = "\n\n".join(parts) + "\n", PAGE.read_text("utf-8")
        write(PAGE, re.sub(_BLOCK, lambda m: m[1] + body + m[2], page, flags=re.S))


if __name__ == "__main__":
    main(*sys.argv[1:])
