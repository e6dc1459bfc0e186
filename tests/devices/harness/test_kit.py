"""The porting kit, by its own guide, and the ChipWhisperer client against our firmware."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from pymukummer import testing
from pymukummer.encoding import le
from pymukummer.errors import Exit, ToolError
from pymukummer.operations import OPERATIONS, Layer
from pymukummer.targets import tools
from pymukummer.targets.device import typical_inputs
from pymukummer.targets.devices.harness import commands, uart
from pymukummer.targets.toolchain.executable import read_executable

from support import ROOT, cli, manual, need

CHIPWHISPERER = os.environ.get("CHIPWHISPERER_PYTHON", str(ROOT / ".venv-chipwhisperer/bin/python"))


@pytest.fixture
def kit(tmp_path):
    folder = tmp_path / "my port"
    assert cli("harness", folder).returncode == 0
    return folder


def add_the_guides_example(kit):
    example = re.search(r"```c\n(.*?)```", (kit / "README.md").read_text(), re.S)[1]
    with (kit / "operations.c").open("a") as file:
        file.write(example)


def make(kit, target, *settings):
    assert f"\nmake {target}\n" in (kit / "README.md").read_text()
    assert "warning" not in tools.run(["make", target, *settings], 120, cwd=kit)


@contextmanager
def port_of(kit, target, *settings):
    make(kit, target, *settings)
    if target == "host":
        with tools.started([kit / "firmware"], stdout=subprocess.PIPE) as firmware:
            yield firmware.stdout.readline().decode().strip()
    else:
        simulate = [sys.executable, "-m", "pymukummer", "simulate", "--elf", kit / "firmware.elf"]
        with tools.started(simulate, stdout=subprocess.PIPE) as board:
            yield board.stdout.readline().decode().strip()


def validate_on_host(kit, *options):
    with port_of(kit, "host") as port:
        return cli("validate", "--port", port, *options)


def test_the_guide_on_this_computer(kit):
    need("make", "cc")
    empty = validate_on_host(kit)
    assert empty.returncode == 4 and "Nothing was checked" in empty.stdout

    add_the_guides_example(kit)
    done = validate_on_host(kit, "--json", kit / "r.json")
    assert done.returncode == 0 and "PASSED in simulation" in done.stdout
    report = json.loads((kit / "r.json").read_text())
    assert report["passed"] == report["operations"]["field_mul"]["passed"]
    assert report["operations"]["sign"]["verdict"] == "skipped"


def test_the_guide_on_an_atmega328p(kit):
    need("make", "avr-gcc")
    add_the_guides_example(kit)
    make(kit, "avr")
    executable = read_executable(kit / "firmware.elf")
    assert executable.flash_bytes < 8 * 1024 and executable.ram_bytes < 1150
    assert not re.search("malloc|printf", tools.run(["avr-nm", kit / "firmware.elf"], 30))


def test_the_uno_counts_cycles_as_the_emulator_does(kit):
    need("make", "avr-gcc")
    with (kit / "operations.c").open("a") as file:
        file.write(SPINS)
    negation = OPERATIONS["field_neg"]
    with port_of(kit, "avr") as port, uart.connect(port) as device:
        replies = [device.run(negation, (le(turns),)) for turns in (1, 2, 1001, 100_001)]
    one, two, short, long = (reply.cycles for reply in replies)
    assert short - one == 1000 * (two - one) and replies[0].stack
    assert 0 <= long - one - 100_000 * (two - one) < long / 2**18 * 60  # Timer0's interrupts


@pytest.mark.parametrize(
    "target", ["host", *(pytest.param(t, marks=pytest.mark.slow) for t in ("avr", "microbit"))]
)
def test_our_library_needs_no_wrappers(kit, target):
    need("make", BOARD_TOOLS[target])
    assert cli("library", kit.parent / "mukummer").returncode == 0
    with port_of(kit, target, "LIBRARY=../mukummer") as port, uart.connect(port) as device:
        public = [
            operation for operation in OPERATIONS.values() if operation.layer is Layer.PROTOCOL
        ]
        for operation in public:
            inputs = typical_inputs(operation, device.identity.max_message)
            assert device.run(operation, inputs).outputs == operation.expect(*inputs).outputs
    assert len(public) >= 14


def test_a_board_can_declare_that_it_hedges(kit):
    need("make", "cc")
    with port_of(kit, "host", "SETTINGS=-DHARNESS_HEDGED=1") as port, uart.connect(port) as device:
        assert device.identity.hedged


SPINS = """
int op_field_neg(uint8_t *r, const uint8_t *a)
{
    for (volatile uint32_t turns = *(const uint32_t *)a; turns; turns--)
        r[0] = 0;
    return 0;
}
"""
BOARD_TOOLS = {"host": "cc", "avr": "avr-gcc", "microbit": "arm-none-eabi-gcc"}

# It hangs on one input. field_mul comes after it in a run.
HANGS = """
int op_field_reduce(uint8_t *r, const uint8_t *a)
{
    static const uint8_t one[16] = {1};
    volatile uint8_t others = 0;
    for (int i = 0; i < 16; i++)
        others |= a[i] ^ one[i];
    while (!others) {
    }
    uint8_t copy[16];
    for (int i = 0; i < 16; i++)
        copy[i] = a[i];
    return op_field_mul(r, copy, one);
}
"""


@pytest.mark.slow
@pytest.mark.parametrize("target", BOARD_TOOLS)
def test_the_watchdog_lets_a_run_go_on_after_a_hang(kit, target, monkeypatch):
    need("make", BOARD_TOOLS[target])
    monkeypatch.setattr(commands, "_GRACE_SECONDS", 1.0)
    monkeypatch.setattr(commands, "_WATCHDOG_SLACK_SECONDS", 60.0)  # simulators share the CPU
    add_the_guides_example(kit)
    with (kit / "operations.c").open("a") as file:
        file.write(HANGS)
    with port_of(kit, target) as port:
        report = testing.validate(testing.port(port, timeout=2))
    assert report.exit_code == Exit.WRONG and report.failed == 1, report
    assert report.findings[0].operations == ["field_reduce"] and "in simulation" in str(report)
    assert report.passed > len(testing.cases("field_mul"))


@pytest.mark.slow
@pytest.mark.parametrize("target", BOARD_TOOLS)
def test_operations_in_cpp(kit, target):
    need("make", BOARD_TOOLS[target], "g++")
    add_the_guides_example(kit)
    headers = "".join(f'#include "{path.name}"\n' for path in (kit / "harness").glob("*.h"))
    (kit / "mine.cpp").write_text(headers + (kit / "operations.c").read_text())
    with port_of(kit, target, "SOURCES=mine.cpp", "SETTINGS=-fno-exceptions") as port:
        assert testing.validate(testing.port(port)).ok


@pytest.mark.slow
def test_a_baud_rate_that_the_clock_cannot_give_stops_the_build(kit):
    need("make", "avr-gcc", "arm-none-eabi-gcc")
    with pytest.raises(ToolError, match="Try BAUD=38400"):
        make(kit, "avr", "F_CPU=4000000UL")
    for target, clock in ("avr", "F_CPU=4000000UL"), ("microbit", "MCU="):
        images = set()
        for baud in 9600, 38400:
            make(kit, target, clock, f"BAUD={baud}")
            images.add((kit / "firmware.hex").read_text())
        assert len(images) == 2


def test_the_kit_never_replaces_a_users_file(kit):
    assert cli("harness", kit).returncode == 0
    (kit / "operations.c").write_text("mine")
    (kit / "Makefile").unlink()
    done = cli("harness", kit)
    assert done.returncode == 2 and "operations.c" in done.stderr
    assert (kit / "operations.c").read_text() == "mine" and not (kit / "Makefile").exists()


def test_the_chipwhisperer_client_multiplies(good):
    need(CHIPWHISPERER)
    page = manual("reference/protocol.md", "From a ChipWhisperer script")
    script = re.search(r"```python\n(.*?)```", page, re.S)[1].replace("/dev/ttyACM0", good)
    assert tools.run([CHIPWHISPERER, "-c", script], 120).splitlines()[-1] == "42"
