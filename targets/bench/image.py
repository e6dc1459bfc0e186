"""What it costs to check a firmware image that is larger than RAM, manifest included."""

from collections import Counter
from dataclasses import replace

from pymukummer.analysis.published import VERIFY_IMAGE, Cost
from pymukummer.operations import Draw
from pymukummer.operations.firmware_answers import signed_image

from ..sim.machine import Call, Machine, Share
from ..toolchain.build import Image
from .measure import Benchmark, WrongAnswerError

IMAGE_SIZE = 100 * 1024

_PIECE_SIZE = 24 * 168  # The hash is fastest on whole blocks.
_STATE_SIZE = 256


def check_in_pieces(
    machine: Machine,
    public: bytes,
    policy: bytes,
    manifest: bytes,
    image: bytes,
    profile: bool = False,
) -> list[Call]:
    """Every call that a bootloader makes. The last one's value is the verdict."""
    machine.reset()
    state, buffer = machine.allocate(_STATE_SIZE), machine.allocate(_PIECE_SIZE)

    def call(step: str, *arguments: int) -> Call:
        return machine.call(f"mk_image_{step}", state, *arguments, profile=profile).check()

    calls = [call("init", *map(machine.allocate, (public, policy, manifest)))]
    for start in range(0, len(image), _PIECE_SIZE):
        piece = image[start : start + _PIECE_SIZE]
        machine.write(buffer, piece)
        calls.append(call("update", buffer, len(piece)))
    return [*calls, call("final")]


def with_image(benchmark: Benchmark, firmware: Image, seed: str, *, profile: bool) -> Benchmark:
    machine, draw = Machine(firmware.whole_library), Draw(seed, VERIFY_IMAGE)
    public, policy, manifest, image = signed_image(draw, draw.bytes(IMAGE_SIZE))
    calls = check_in_pieces(machine, public, policy, manifest, image, profile)
    public, policy, manifest, _ = signed_image(draw, b"signed")
    changed = check_in_pieces(machine, public, policy, manifest, b"Signed")
    if calls[-1].value != 0 or changed[-1].value == 0:
        raise WrongAnswerError(f"{VERIFY_IMAGE} gives a wrong verdict")

    cost = Cost(sum(call.cycles for call in calls), max(call.stack for call in calls))
    note = (
        f"{VERIFY_IMAGE} checks a manifest, and then {IMAGE_SIZE:,} bytes in pieces of"
        f" {_PIECE_SIZE:,}. Its code is not in the figure for flash."
    )
    operations = benchmark.figures.operations | {VERIFY_IMAGE: cost}
    return replace(
        benchmark,
        figures=replace(benchmark.figures, operations=operations),
        notes=(*benchmark.notes, note),
        functions=benchmark.functions | ({VERIFY_IMAGE: _shares(calls)} if profile else {}),
    )


def _shares(calls: list[Call]) -> dict[str, Share]:
    cycles, counts = Counter[str](), Counter[str]()
    for name, share in (item for call in calls for item in call.profile.items()):
        cycles[name] += share.cycles
        counts[name] += share.calls
    return {name: Share(total, counts[name]) for name, total in cycles.most_common()}
