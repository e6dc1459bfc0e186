"""`bench`: its figures, its refusals, and the leaks that it must find."""

import itertools
import json

import pytest

from pymukummer.errors import Error
from pymukummer.operations import OPERATIONS
from pymukummer.targets.bench import Library, Plan, bench_device, bench_library, report
from pymukummer.targets.device import Identity, Reply
from pymukummer.targets.devices.harness.uart import connect_simulated
from pymukummer.targets.sim import serve
from pymukummer.targets.toolchain.build import Build, build

from support import cli, need

COMPILERS = {"avr": "avr-gcc", "m0": "arm-none-eabi-gcc"}
EXCHANGE = "    uint8_t ok = exchange(shared, secret, peer);\n"


def over_a_link(image, plan):
    with connect_simulated(lambda: serve(image)) as device:
        return bench_device(device, plan, image)


class Model:
    """A device that is always right, and takes as long as `cycles(inputs)` says."""

    retries = 0

    def __init__(self, cycles, operations=OPERATIONS, name="model"):
        self.identity = Identity(name, "none", frozenset(operations), max_message=64)
        self.cycles = cycles

    def run(self, operation, inputs, placement=None):
        return Reply(operation.expect(*inputs).outputs, cycles=self.cycles(inputs))


def test_the_command_shows_both_profiles_beside_the_records(tmp_path):
    files = "--json", tmp_path / "out.json", "--html", tmp_path / "out.html"
    done = cli("bench", "m0", "--functions", *files)
    assert done.returncode == 0, done.stderr
    result = json.loads((tmp_path / "out.json").read_text())
    small, fast = result["profiles"]["small"], result["profiles"]["fast"]
    assert small.items() <= result.items()
    assert (result["version"], result["simulated"], result["basis"]) == (1, True, "modelled")
    assert small["flash"] < fast["flash"]
    assert small["operations"]["sign"]["cycles"] > fast["operations"]["sign"]["cycles"]
    for name, cost in result["operations"].items():
        assert cost["cycles"] == sum(
            share["cycles"] for share in result["functions"][name].values()
        )
    for text in (done.stdout, (tmp_path / "out.html").read_text()):
        for figure in (fast["operations"]["sign"]["cycles"], small["flash"], 2_865_351, 1_972_000):
            assert f"{figure:,}" in text
        assert result["compiler"] in text
        assert "limit" not in done.stdout and "against the paper" not in text


def test_a_field_routine_is_measured_even_if_the_profile_never_calls_it():
    need("arm-none-eabi-gcc")
    (run,) = bench_library(Build("m4", profile="fast"), Plan(["field_mul"]))
    assert run.benchmark.figures.cost("field_mul").cycles > 16


def test_rv32_is_counted_in_instructions(tmp_path):
    need("riscv64-unknown-elf-gcc")
    options = "--profile", "fast", "--ops", "dh_exchange", "--json", tmp_path / "out.json"
    done = cli("bench", "rv32", *options)
    result = json.loads((tmp_path / "out.json").read_text())
    assert done.returncode == 0 and "These are instructions, not cycles" in done.stdout
    assert result["operations"]["dh_exchange"].keys() == {"instructions", "stack"}
    assert (result["unit"], result["published"]) == ("instructions", [])


@pytest.mark.parametrize("cpu", COMPILERS)
def test_on_chip_timers_agree_with_the_emulator(cpu):
    need(COMPILERS[cpu])
    plan = Plan(["dh_exchange", "sign"])
    (direct,) = bench_library(Build(cpu, profile="fast"), plan)
    linked = over_a_link(direct.firmware, plan)
    ours, theirs = (run.benchmark.figures.operations for run in (direct, linked))
    # The difference is the harness's dispatch and, for sign, a copy of the public key.
    assert 0 <= theirs["dh_exchange"].cycles - ours["dh_exchange"].cycles < 100
    assert abs(theirs["dh_exchange"].stack - ours["dh_exchange"].stack) < 40
    assert abs(theirs["sign"].cycles - ours["sign"].cycles) < 2000
    assert linked.cpu == cpu


def test_a_planted_leak_is_found_and_its_branch_named(firmware):
    leak = (
        "static MK_NOINLINE void leaky(const uint8_t *secret)\n"
        "{ for (volatile uint8_t i = 31; i && !secret[i]; i--) {} }\n"
    )
    image = build(
        "m0",
        sources=firmware(
            ("library/dh.c", "int mk_dh_exchange(", leak + "int mk_dh_exchange("),
            ("library/dh.c", EXCHANGE, "leaky(secret);\n" + EXCHANGE),
        ),
    )
    plan = Plan(["field_mul", "dh_exchange"], timing=True)
    sound, leaking = bench_device(Library(image), plan).timings
    assert (sound.leaks, sound.traced, leaking.leaks) == (False, True, True)
    assert leaking.branch.startswith("leaky")

    sound, leaking = over_a_link(image, plan).timings
    assert (sound.leaks, leaking.leaks, leaking.traced, leaking.noise) == (False, True, False, 0)


def test_a_leak_on_a_port_exits_1(firmware, tmp_path):
    leak = "for (volatile uint8_t i = secret[0]; i; i--) {}\n"
    image = build("m0", sources=firmware(("library/dh.c", EXCHANGE, leak + EXCHANGE)))
    options = "--ops", "dh_exchange", "--timing", "--json", tmp_path / "out.json"
    with serve(image) as served:
        done = cli("bench", "--port", served.port, *options)
    result = json.loads((tmp_path / "out.json").read_text())
    assert done.returncode == 1 and "LEAK" in done.stdout
    assert (result["timing"][0]["leaks"], result["simulated"], result["flash"]) == (
        True,
        True,
        None,
    )


def test_a_branch_that_costs_no_time_is_still_found(firmware):
    balanced = (
        '__asm__ volatile(".syntax unified\\n lsrs r3, %0, #2\\n bcs 1f\\n nop\\n b 2f\\n'
        '1: nop\\n nop\\n 2:" : : "l"(secret[0]) : "r3", "cc");\n'
    )
    image = build("m0", sources=firmware(("library/dh.c", EXCHANGE, balanced + EXCHANGE)))
    run = bench_device(Library(image), Plan(["dh_exchange"], timing=True))
    (timing,) = run.timings
    assert (timing.spread, timing.leaks) == (0, True)
    assert "LEAK: the first branch that differs is at mk_dh_exchange+" in str(report.tables([run]))


def test_noise_is_not_called_a_leak_and_does_not_hide_a_large_one():
    def timing(cycles):
        return bench_device(Model(cycles), Plan(["dh_exchange"], timing=True)).timings[0]

    ticks = itertools.count()
    interrupted = timing(lambda _: 1000 + 50 * (next(ticks) % 7 == 3))
    assert (interrupted.leaks, interrupted.spread, interrupted.noise) == (False, 0, 50)
    assert timing(lambda inputs: next(ticks) % 5 + int.from_bytes(inputs[0]).bit_count()).leaks


def test_every_operation_with_a_secret_is_given_chosen_and_random_ones():
    run = bench_device(Model(lambda _: 1000), Plan(timing=True))
    assert run.benchmark.figures.operations.keys() == OPERATIONS.keys()
    counts = {timing.operation: len(timing.samples) for timing in run.timings}
    assert {"field_mul", "field_invert", "ladder", "dh_exchange", "keygen", "sign"} <= counts.keys()
    assert "verify" not in counts and min(counts.values()) >= 7


def test_a_wrong_answer_gets_no_figure():
    device = Model(lambda _: 1)
    device.run = lambda *_: Reply((bytes(16),), cycles=1)
    with pytest.raises(Error, match=r"field_mul .*wrong arithmetic") as caught:
        bench_device(device, Plan(["field_mul"]))
    assert caught.value.exit_code == 1


def test_an_unknown_device_stands_beside_both_cpus_and_its_name_stays_text():
    runs = [bench_device(Model(lambda _: 7, ["sign"], name="\x1b[2J<script>"), Plan())]
    rows = [row[0] for row in report.tables(runs)[0].rows]
    assert rows[1:] == ["μKummer paper on avr, published", "μKummer paper on m0, published"]
    assert "sign includes deriving the public key" in report.notes(runs)[0]
    assert "\x1b" not in "".join(report.facts(runs, Plan()).values())
    assert "<script>" not in report.as_html(runs, Plan())


def test_a_stack_that_fails_calibration_is_not_reported(firmware):
    edit = ("harness/commands.c", "KNOWN_STACK_BYTES 256", "KNOWN_STACK_BYTES 100")
    run = over_a_link(build("m0", sources=firmware(edit)), Plan(["field_mul"]))
    assert run.benchmark.figures.operations["field_mul"].stack is None
    assert "Stack figures are left out" in run.benchmark.notes[0]


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("m0 --simulator qemu --ops field_mul", 4, "counts no cycles"),
        ("m0 --ops recover", 4, "cannot measure recover here"),
        ("m0 --ops multiply", 2, "no operation is named"),
        ("m0 --simulator unicorn --functions", 2, "needs an emulator"),
    ],
)
def test_what_cannot_be_measured_is_refused(arguments, code, cause):
    need("qemu-system-arm")
    done = cli("bench", *arguments.split())
    assert done.returncode == code and cause in done.stderr
