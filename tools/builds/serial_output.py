"""What a simulated board prints after a reset."""

import os
import select

from pymukummer.targets.sim.serve import serve_flash
from pymukummer.targets.toolchain.boards import BOARDS


def lines_from(served, count):
    # Not by pyserial, which throws away what came before it opened the port.
    port, text = os.open(served.port, os.O_RDONLY | os.O_NOCTTY), b""
    try:
        while text.count(b"\n") < count:
            assert select.select([port], [], [], 120)[0], f"it printed only {text}"
            text += os.read(port, 100)
    finally:
        os.close(port)
    return text.decode().splitlines()


def printed(board, flash, count=1, reset_address=0):
    with serve_flash(BOARDS[board], flash, reset_address) as served:
        return lines_from(served, count)
