"""Follows a page of the manual from top to bottom, as a reader would.

- A block whose lead-in ends with "as `NAME`:" is saved as that file.
- A `python` block runs, in one namespace for the whole page.
- An `sh` block runs, and must succeed.
- In a `console` block each command must print the lines under it, in order. A line of `...` stands
  for lines left out, and one that ends with `...` for the rest of that line. A command must succeed
  unless `echo $?` follows it.
"""

import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path

PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
BLOCK = re.compile(r"(?:as\s`([\w./-]+)`:\n\n)?^```(\w*)\n(.*?)^```", re.S | re.M)


def blocks(text, language):
    return [body for _, kind, body in BLOCK.findall(text) if kind == language]


def shell(script, folder):
    return subprocess.run(
        ["sh", "-ec", script],
        cwd=folder,
        env=os.environ | {"PATH": PATH},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=500,
    )


def assert_shows(shown, printed):
    """White space is ignored, since it depends on the width of the terminal."""
    rest = " ".join(printed.split())
    for line in shown.splitlines():
        wanted = " ".join(line.removesuffix("...").split())
        assert wanted in rest, f"{line!r} is not in, or is out of order in:\n{printed}"
        rest = rest[rest.index(wanted) + len(wanted) :]


def follow_transcript(transcript, folder):
    step = r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)(?:\$ echo \$\?\n(\d+)\n)?"
    steps = re.findall(step, transcript, re.M)
    assert steps
    for command, shown, code in steps:
        done = shell(command, folder)
        assert done.returncode == int(code or 0), f"{command}\n{done.stdout}"
        assert_shows(shown, done.stdout)


def walk(text, folder):
    namespace = {}
    for name, language, body in BLOCK.findall(text):
        if name:
            (folder / name).write_text(body)
        elif language == "python":
            with contextlib.chdir(folder):
                exec(body, namespace)
        elif language == "sh":
            done = shell(body, folder)
            assert done.returncode == 0, f"{body}\n{done.stdout}"
        elif language == "console":
            follow_transcript(body, folder)
