"""Resets an emulated micro:bit, and shows the first line that it prints.

    python3 run_microbit.py BOOTLOADER.hex SIGNED.hex LEAST-VERSION.bin

The last file keeps the bootloader's two pages of flash between runs. Delete it for a new chip.
"""

import select
import subprocess
import sys
from pathlib import Path

PAGES, SIZE = 0x5800, 2048
SECONDS = 20
TO_MONITOR = "\x01c"

bootloader, signed, pages = sys.argv[1:]
loaded = [bootloader, signed]
if Path(pages).exists():
    loaded.append(f"{pages},addr={PAGES},force-raw=on")
command = ["qemu-system-arm", "-M", "microbit", "-display", "none", "-serial", "mon:stdio"]
command += [word for file in loaded for word in ("-device", f"loader,file={file}")]

with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as qemu:
    assert qemu.stdout
    try:
        line = b""
        while not line.endswith(b"\n") and select.select([qemu.stdout], [], [], SECONDS)[0]:
            byte = qemu.stdout.read(1)
            if not byte:
                sys.exit("QEMU stopped")
            line += byte
        qemu.communicate(f'{TO_MONITOR}memsave {PAGES} {SIZE} "{pages}"\nquit\n'.encode(), SECONDS)
    finally:
        qemu.kill()
print(line.decode("ascii", "replace").strip() or f"(nothing within {SECONDS} seconds)")
