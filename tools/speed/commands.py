"""The commands, each in a process of its own. Those on keys stand beside OpenSSL's."""

import os
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pymukummer.targets import tools

from ..checkout import ROOT
from .timing import Subject, Trial

# These commands have no time of their own, or need hardware or minutes of another program.
NOT_TIMED = "flash", "probe", "route", "simulate"

_PROGRAM = sys.executable, "-m", "pymukummer"
_SIZES = {"small": 1_000, "large": 100 * 10**6, "image": 2 * 10**6}
_PREPARATIONS = (
    "keygen --no-encrypt",
    "keygen --no-encrypt --dh -s dh.key",
    "sign small",
    "sign large",
    "image sign small --version 1 -o small.bin",
    "image sign image --version 1 -o image.bin",
    "vectors generate --out one --ops field_mul",
)
_PEER_PREPARATIONS = (
    "genpkey -algorithm ed25519 -out ed.pem",
    "genpkey -algorithm x25519 -out x.pem",
    "pkey -in x.pem -pubout -out x.pub",
    "pkeyutl -sign -inkey ed.pem -rawin -in small -out small.sig",
    "pkeyutl -sign -inkey ed.pem -rawin -in large -out large.sig",
)
_SIGN, _VERIFY = (f"pkeyutl -{verb} -inkey ed.pem -rawin -in" for verb in ("sign", "verify"))

# For each command, this has its trials: the input in words, the arguments, and OpenSSL's arguments.
# NEW stands for a name that does not exist yet.
TRIALS = {
    "--help": [("", "")],
    "keygen": [("", "--no-encrypt -s NEW", "genpkey -algorithm ed25519 -out NEW")],
    "pubkey": [("", "", "pkey -in ed.pem -pubout"), ("prepared", "--prepared")],
    "sign": [("1 KB", "small", f"{_SIGN} small"), ("100 MB", "large", f"{_SIGN} large")],
    "verify": [
        ("1 KB", "small", f"{_VERIFY} small -sigfile small.sig"),
        ("100 MB", "large", f"{_VERIFY} large -sigfile large.sig"),
    ],
    "dh": [("", "-s dh.key -p dh.pub", "pkeyutl -derive -inkey x.pem -peerkey x.pub")],
    "image sign": [
        ("1 KB", "small --version 1 -o NEW.bin"),
        ("2 MB", "image --version 1 -o NEW.bin"),
    ],
    "image verify": [("1 KB", "small.bin"), ("2 MB", "image.bin")],
    "image info": [("1 KB", "small.bin"), ("2 MB", "image.bin")],
    "vectors generate": [("field_mul", "--out NEW --ops field_mul"), ("all", "--out NEW")],
    "vectors check": [
        ("field_mul", "one"),
        ("verify, qdsa_verify", "ROOT/vectors --ops verify,qdsa_verify"),
    ],
    "costs": [("", ""), ("1,024 bits", "--bits 1024")],
    "trace": [("xdbladd", "xdbladd --case 1"), ("verify", "verify --case 1")],
    "compare": [("", "")],
    "prove": [("the list", "--list"), ("all formulas", "")],
    "build": [("m0, cached", "m0 --out NEW")],
    "validate": [("m4, field_mul", "m4 --ops field_mul"), ("m4, all", "m4")],
    "bench": [("m4, sign", "m4 --ops sign"), ("m4, all", "m4")],
    "harness": [("", "NEW")],
    "library": [("", "NEW")],
}


def subjects(folder: Path) -> Iterator[Subject]:
    openssl = (tools.find("openssl", "openssl"),)
    # An installed program has its bytecode, whatever this shell says about saving it.
    cached = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}

    def run(program: tuple[str, ...], line: str) -> None:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            words = [w.replace("NEW", f"{scratch}/new") for w in shlex.split(line)]
            words = [w.replace("ROOT", str(ROOT)) for w in words]
            tools.run([*program, *words], 900, line, cwd=folder, env=os.environ | cached)

    def trial(command: str, size: str, arguments: str, peers: str = "") -> Trial:
        peer = (lambda: run(openssl, peers)) if peers else None
        return Trial(size, lambda: run(_PROGRAM, f"{command} {arguments}"), peer)

    for name, size in _SIZES.items():
        (folder / name).write_bytes(os.urandom(size))
    for program, lines in (_PROGRAM, _PREPARATIONS), (openssl, _PEER_PREPARATIONS):
        for line in lines:
            run(program, line)
    for command, rows in TRIALS.items():
        trials = [trial(command, *row) for row in rows]
        yield Subject(command, *trials, peer="openssl" if trials[0].peers else "")
