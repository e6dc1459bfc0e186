"""Skip each instruction of the example bootloader in turn: does it start an image that it must not?

The argument is how many of each instruction's first and last visits to try. With the default, every
step outside the curve's arithmetic and the permutation is tried.
"""

import sys
import tempfile
from pathlib import Path

from tools.builds.boot_glitches import Bootloader
from tools.builds.bootloader import SLOTS, Example

if __name__ == "__main__":
    visits, has_escaped = int(sys.argv[1]) if sys.argv[1:] else sys.maxsize, False
    for chip in SLOTS:
        with tempfile.TemporaryDirectory() as folder:
            example = Example(Path(folder), chip)
            example.make("bootloader")
            bootloader = Bootloader(example.built / "bootloader.elf", chip)
        for attack in bootloader.attacks:
            tried, escapes = bootloader.escapes(attack, visits)
            print(
                f"{chip}, {attack}: {tried:,} skips, {len(escapes)} escapes", *escapes, flush=True
            )
            has_escaped |= bool(escapes)
    sys.exit(has_escaped)
