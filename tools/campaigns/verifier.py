"""The flash, stack and cycles of builds that only verify, as docs/guide/firmware.md gives them."""

from pymukummer.plumbing.tables import Table
from tools.builds.bootloader import verifier_costs
from tools.builds.user_builds import AVR, M0, M4

CPUS = {"ATmega2560": f"{AVR} -mrelax", "Cortex-M0": M0, "Cortex-M4": M4}
SWITCHES = ("", "-DMK_TINY", "-DMK_TINY -DMK_PORTABLE")

if __name__ == "__main__":
    head = "CPU", "Switches", "Flash", "Stack", "Cycles", "Cycles for each KB"
    rows = [
        (cpu, f"`{switches}`" if switches else "", *verifier_costs(f"{command} -Os {switches}"))
        for cpu, command in CPUS.items()
        for switches in (SWITCHES if command == M0 else SWITCHES[:2])
    ]
    print(Table(head, rows).markdown())
