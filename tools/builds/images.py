"""What it costs to link and run only the check of a firmware image."""

from typing import NamedTuple

from pymukummer.operations import Draw
from pymukummer.operations.firmware_answers import signed_image
from pymukummer.targets.bench.image import IMAGE_SIZE, check_in_pieces
from pymukummer.targets.sim.machine import Machine
from tools.builds.user_builds import built

STEPS = ["mk_image_init", "mk_image_update", "mk_image_final"]


class Costs(NamedTuple):
    flash: int
    stack: int
    cycles: int


def image_costs(command, size=IMAGE_SIZE):
    machine = Machine(built(command, keep=STEPS).library)
    calls = check_in_pieces(machine, *signed_image(Draw("0", "costs"), bytes(size)))
    assert calls[-1].value == 0
    stack, cycles = max(call.stack for call in calls), sum(call.cycles for call in calls)
    return Costs(machine.executable.flash_bytes, stack, cycles)
