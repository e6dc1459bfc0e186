"""The costs of a program that only checks an image, as docs/reference/c-library.md gives them."""

from pymukummer.plumbing.tables import Table
from pymukummer.targets.bench.image import IMAGE_SIZE
from tools.builds.images import image_costs
from tools.builds.user_builds import AVR, M0, M4

CPUS = {"ATmega2560": f"{AVR} -mrelax", "Cortex-M0": M0, "Cortex-M4": M4}
SWITCHES = ("", "-DMK_UNCHECKED", "-DMK_TINY")

if __name__ == "__main__":
    rows = [
        (
            cpu,
            switch and f"`{switch}`",
            *image_costs(f"{c} -Os -ffreestanding {switch}", IMAGE_SIZE),
        )
        for cpu, c in CPUS.items()
        for switch in SWITCHES
    ]
    print(Table(("CPU", "Switch", "Flash", "Stack", "Cycles"), rows).markdown())
