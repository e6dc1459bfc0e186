"""The stack that Zephyr's Kconfig states, from the deepest call of the most demanding builds."""

import re
from pathlib import Path

from pymukummer import sig
from pymukummer.comb import prepared
from pymukummer.operations import Draw
from pymukummer.operations.firmware_answers import signed_image

from ..builds.host_library import FIRMWARE
from ..builds.simulated import MESSAGE, PEER, QDSA_FUNCTIONS, SECRET_FUNCTIONS, SECRETS, Chip
from ..builds.user_builds import M0, RV32, built

KCONFIG = FIRMWARE / "package/zephyr/Kconfig"

# The first condition that holds gives the figure, and each is measured with these flags.
_LEVELS = {
    " if NO_OPTIMIZATIONS || STACK_CANARIES": "-O0",
    "": "-O2",  # A build for size takes less.
}
_BUILDS = (
    f"{M0} -DMK_COUNTERMEASURES -DMK_RANDOMISE_STEPS",
    f"{RV32} -DMK_COUNTERMEASURES -DMK_FAST",
)
# This covers the wider margins of the portable C and of other CPUs, and other compilers' frames.
_SPARE = 256
_ROUNDING = 256


def deepest_call(command: str) -> int:
    chip, secret = Chip(built(command)), SECRETS[-1]
    functions = *SECRET_FUNCTIONS, *QDSA_FUNCTIONS, "verify", "qdsa_verify"
    calls = [chip.run(function, secret) for function in functions]

    key, machine = sig.keygen(secret), chip.machine
    others = {
        "mk_key_upgrade": (bytes(128), key),
        "mk_dh_derive_key": (bytes(32), 32, secret, PEER, PEER, MESSAGE, len(MESSAGE)),
        "mk_image_verify": (*signed_image(Draw("0", "stack"), MESSAGE), len(MESSAGE)),
    }
    if "mk_prepare" in machine.executable.symbols:
        table = prepared.table(key.public, "small")
        others["mk_prepare"] = table, len(table), key.public
        others["mk_verify_prepared"] = table, MESSAGE, len(MESSAGE), sig.sign(key, MESSAGE)
    for function, given in others.items():
        machine.reset()
        arguments = (x if isinstance(x, int) else machine.allocate(bytes(x)) for x in given)
        calls.append(machine.call(function, *arguments).check())
        assert calls[-1].value == 0, function
    return max(call.stack for call in calls)


def files() -> dict[Path, str]:
    lines = []
    for condition, flags in _LEVELS.items():
        most = max(deepest_call(f"{build} {flags}") for build in _BUILDS) + _SPARE
        lines.append(f"\tdefault {most + -most % _ROUNDING}{condition}\n")
    block = re.compile(r"(?<=do not edit\.\n)(\tdefault .*\n)*")
    return {KCONFIG: block.sub("".join(lines), KCONFIG.read_text())}
