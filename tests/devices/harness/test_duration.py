"""How long a default run would take on a real ATmega, by its bytes and its cycles."""

from dataclasses import replace

import pytest
from devices.harness.rig import Cable, Model

from pymukummer.analysis.published import PUBLISHED
from pymukummer.kat.suite import suite
from pymukummer.operations import OPERATIONS, Role, operation_of
from pymukummer.schemes import MUKUMMER
from pymukummer.targets.devices.harness import uart
from pymukummer.targets.judge import Plan, validate
from pymukummer.targets.sim import serve
from pymukummer.targets.toolchain.build import build

from support import need

CLOCK_HZ, BYTES_PER_SECOND, TEN_MINUTES = 16e6, 115_200 / 10, 600
# Framing, checksums and copying on the device, beyond the operation itself: generous for an AVR.
HARNESS_CYCLES_PER_BYTE = 500


class Meter(Cable):
    total = 0

    def to_device(self, data):
        self.total += len(data)
        return data

    to_host = to_device


class Stopwatch:
    def __init__(self, device):
        self.device, self.identity, self.retries, self.cycles = device, device.identity, 0, 0

    def run(self, *arguments):
        reply = self.device.run(*arguments)
        self.cycles += reply.cycles or 0
        return reply


@pytest.mark.slow
def test_our_firmware_is_validated_for_one_scheme_within_ten_minutes():
    need("avr-gcc")
    meter, names = Meter(), [operation_of(MUKUMMER, role).name for role in Role]
    with (
        serve(build("avr")) as board,
        meter.plugged(board.port) as port,
        uart.connect(port, stack=False) as device,
    ):
        result = validate(timed := Stopwatch(device), Plan(names))
    assert result.exit_code == 0 and not result.skipped
    assert meter.total > 100_000 and timed.cycles > 100e6
    cycles = timed.cycles + HARNESS_CYCLES_PER_BYTE * meter.total
    print(f"{result.passed:,} cases, {meter.total:,} bytes, {timed.cycles:,} cycles")
    assert meter.total / BYTES_PER_SECOND + cycles / CLOCK_HZ < TEN_MINUTES


def test_a_device_as_slow_as_the_papers_gets_the_slow_cases_of_its_first_operation_alone():
    paper = {name: cost.cycles for name, cost in PUBLISHED["avr"][0].operations.items()}
    paper |= {"sign": paper["keygen"] + paper["sign"]}
    device = Model(
        paper,
        lambda op, inputs, placement, reply: replace(reply, cycles=paper[op.name]),
        clock_hz=int(CLOCK_HZ),
    )
    result = validate(timed := Stopwatch(device), Plan())
    assert result.exit_code == 0
    run = {tally.operation.name: tally.passed for tally in result.tallies}
    sizes = {name: suite(OPERATIONS[name], longest=512).size for name in paper}
    assert run["dh_exchange"] == sizes["dh_exchange"](full=True)
    assert run["verify"] == sizes["verify"](full=False) < sizes["verify"](full=True)
    assert timed.cycles / CLOCK_HZ < 1.25 * TEN_MINUTES  # Here even a refusal takes the full time.
