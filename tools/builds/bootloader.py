"""The example bootloader, built by its own Makefile in a copy of the library."""

import ctypes
import os
import random
import sys
from pathlib import Path

from pymukummer import read_intel_hex, sig
from pymukummer.api.keyfile import c_array
from pymukummer.targets import tools
from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.toolchain.package import write_library
from tools.builds.host_library import LIBRARY, compiled
from tools.builds.user_builds import built
from tools.checkout import need

SIZE = 100 * 1024
VERIFIER_SIZE = 232
SECRET = bytes(range(32))
KEY = sig.keygen(SECRET)
EXAMPLE = LIBRARY.parent / "package/examples/bootloader"


def make(folder, chip, application=None):
    """The bootloader and the signed application, each as an address and bytes."""
    need("make", "avr-gcc", "arm-none-eabi-gcc")
    write_library(folder)
    example = folder / "examples/bootloader"
    (example / "mukummer.key").write_text(SECRET.hex())
    if application:
        (example / "application.c").write_text(application)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    log = tools.run(["make", f"CHIP={chip}"], 600, cwd=example, env=os.environ | {"PATH": path})
    assert "warning" not in log
    images = []
    for name in ("bootloader.hex", "signed.hex"):
        with (example / chip / name).open("rb") as file:
            images.append(read_intel_hex(file))
    return images


def accepted_flips(folder, bits):
    """Those bits of a signed slot, its signature included, whose flip the check lets through."""
    (folder / "key.h").write_text(c_array("mk_signing_public_key", KEY.public))
    sources = [Path(__file__).with_name("bootloader_on_host.c"), *LIBRARY.glob("*.c")]
    sources += [*LIBRARY.glob("backend/portable/*.c"), *LIBRARY.glob("backend/host64/*.c")]
    slot = "-DAPPLICATION_START=0", f"-DAPPLICATION_SIZE={SIZE}", f"-I{EXAMPLE}", f"-I{folder}"
    library = ctypes.CDLL(compiled(sources, "-O2", "-shared", "-fPIC", "-DMK_LIMB64", *slot))
    application = random.Random(0).randbytes(SIZE)
    flash = (ctypes.c_uint8 * (SIZE + 48)).in_dll(library, "flash")
    flash[:] = application + sig.sign(KEY, application)
    assert library.accepts()
    accepted = []
    for bit in bits:
        flash[bit // 8] ^= 1 << bit % 8
        if library.accepts():
            accepted.append(bit)
        flash[bit // 8] ^= 1 << bit % 8
    return accepted


def verifier_costs(command):
    """Flash, stack and cycles of verifying in pieces, and the cycles for each KB of the message."""
    steps = ["mk_verify_init", "mk_verify_update", "mk_verify_final"]
    machine, kilobytes = Machine(built(command, keep=steps).library), 4
    message = bytes(1024 * kilobytes)
    state, piece = machine.allocate(VERIFIER_SIZE), machine.allocate(message)
    inputs = map(machine.allocate, (KEY.public, sig.sign(KEY, message)))
    arguments = inputs, (piece, len(message)), ()
    calls = [machine.call(f, state, *a).check() for f, a in zip(steps, arguments, strict=True)]
    assert [call.value for call in calls] == [0, 0, 0]
    init, update, final = (call.cycles for call in calls)
    stack = max(call.stack for call in calls)
    return machine.executable.flash_bytes, stack, init + final, update // kilobytes
