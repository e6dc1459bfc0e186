"""Flip every bit of a signed 100 KB application in turn: does the example bootloader accept one?"""

import sys
import tempfile
from pathlib import Path

from tools.builds.bootloader import SIZE, accepted_flips

if __name__ == "__main__":
    bits = range(8 * (SIZE + 48))
    with tempfile.TemporaryDirectory() as folder:
        accepted = accepted_flips(Path(folder), bits)
    print(f"{len(accepted)} of {len(bits):,} flips were accepted", *accepted[:10])
    sys.exit(bool(accepted))
