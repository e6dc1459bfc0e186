"""Good and faulty firmware, by every route."""

import json
import subprocess
import sys

import pytest
from devices.harness.probe.benches import ROUTES, bench

from pymukummer.errors import Exit, LinkError
from pymukummer.operations import OPERATIONS
from pymukummer.targets import tools
from pymukummer.targets.judge import Plan, validate
from pymukummer.targets.toolchain.build import build

from support import cli, need

SIX_SEVENS = (6).to_bytes(16, "little"), (7).to_bytes(16, "little")


def multiplies(device):
    return device.run(OPERATIONS["field_mul"], SIX_SEVENS).outputs == ((42).to_bytes(16, "little"),)


def crash(device, name):
    reply = device.run(OPERATIONS[name], (bytes(16),))
    assert reply.crashed and multiplies(device)
    return reply.problems[0].text


@pytest.mark.slow
def test_our_firmware_passes_on_qemu():
    need("arm-none-eabi-gcc", "qemu-system-arm")
    ops = "shake128,ladder,sign,dh_exchange"  # the longest requests and replies, and refusals
    done = cli("validate", "m0", "--mailbox", "--simulator", "qemu", "--ops", ops)
    assert done.returncode == 0 and "PASSED in simulation (QEMU)" in done.stdout


@pytest.mark.slow
def test_the_manuals_way_to_try_openocd(tmp_path):
    need("arm-none-eabi-gcc", "openocd")
    command = [sys.executable, "-m", "pymukummer", "simulate", "m0", "--mailbox"]
    with tools.started(command, stdout=subprocess.PIPE, text=True) as simulator:
        config, elf = (simulator.stdout.readline().strip() for _ in range(2))
        route = "--openocd", config, "--elf", elf
        done = cli("validate", *route, "--case", "sign:1")
        assert done.returncode == 0 and "PASSED in simulation (Unicorn)" in done.stdout
        assert cli("bench", *route, "--ops", "sign", "--json", tmp_path / "probe").returncode == 0
        simulator.terminate()
        simulator.wait(10)

    cli("bench", "m0", "--simulator", "unicorn", "--ops", "sign", "--json", tmp_path / "uart")
    probe, uart = (json.loads((tmp_path / name).read_text()) for name in ("probe", "uart"))
    assert probe["simulated"] and probe["operations"]["sign"]["cycles"] > 1_000_000
    assert probe["operations"] == uart["operations"]


@pytest.mark.parametrize("route", ["mem_ap", "qemu"])
def test_a_planted_fault_exits_1(project, route, tmp_path):
    with bench(route, project()) as board:
        done = cli("validate", *board.arguments, "--ops", "field_sqr", "--json", tmp_path / "r")
    report = json.loads((tmp_path / "r").read_text())
    assert (
        done.returncode == 1 and report["passed"] and list(report["faults"]) == ["wrong arithmetic"]
    )
    assert report["device"]["simulated"]
    assert board.option in report["failures"][0]["replay"]


@pytest.mark.slow
@pytest.mark.parametrize("route", ROUTES)
def test_a_hang_and_a_hard_fault_are_located(project, route):
    with bench(route, project()) as board, board.device(timeout=0.6) as device:
        assert device.identity.simulator == ("QEMU" if route == "qemu" else "Unicorn")
        hang, fault = crash(device, "field_invert"), crash(device, "field_neg")
    assert "no answer within 0.6 s" in hang and "no answer within 0.6 s" in fault
    if route != "mem_ap":  # which has no registers
        assert "at op_field_invert+" in hang and "at hard_fault_handler+" in fault


@pytest.mark.parametrize("route", ROUTES)
def test_a_fault_that_resets_is_reported_with_its_case(project, route):
    with bench(route, project(resets=True)) as board, board.device() as device:
        validation = validate(device, Plan(["field_neg"], tc_id=1))
    (failure,) = (finding.example for finding in validation.findings)
    assert validation.exit_code == Exit.WRONG and validation.failed == 1
    assert (failure.case.tc_id, failure.kind) == (1, "crashes or hangs")
    assert "the device restarted" in failure.notes[0]


@pytest.mark.parametrize("route", ["cortex_m", "openocd's gdb server"])
def test_a_debugger_that_catches_hard_faults_as_pyocd_does(project, route):
    catch = "halt; cortex_m vector_catch hard_err; resume"
    with bench(route, project(resets=True), after_init=catch) as board, board.device() as device:
        assert "halted, at hard_fault_handler+0x0" in crash(device, "field_neg")


@pytest.mark.parametrize("route", ["cortex_m", "openocd's gdb server"])
@pytest.mark.parametrize("state", ["reset halt", "halt; reg pc 0x30000000"])
def test_a_board_as_a_flash_tool_leaves_it(project, route, state):
    with bench(route, project(), after_init=state) as board, board.device() as device:
        assert multiplies(device)


@pytest.mark.parametrize("route", ["cortex_m", "qemu"])
def test_a_board_that_answers_is_not_reset(project, route):
    calls = []
    with bench(route, project()) as board:
        for _ in range(2):
            with board.device() as device:
                calls.append(device.run(OPERATIONS["field_reduce"], (bytes(16),)).outputs[0][0])
    assert calls == [1, 2]


def test_firmware_that_never_opens_its_mailbox(project, monkeypatch):
    monkeypatch.setattr("pymukummer.targets.devices.harness.commands._START_SECONDS", 0.3)
    with (
        bench("qemu", project(never_starts=True)) as board,
        pytest.raises(LinkError, match=r"at reset_handler\+.*does not serve its mailbox"),
        board.device(),
    ):
        pass


@pytest.mark.parametrize("route", ["mem_ap", "qemu"])
def test_an_elf_that_is_not_the_one_running(project, route):
    with bench(route, project()) as board:
        done = cli("validate", board.option, board.value, "--elf", project(resets=True).elf)
    assert done.returncode == 3 and "does not hold" in " ".join(done.stdout.split())


@pytest.mark.parametrize("route", ["cortex_m", "qemu"])
def test_an_elf_for_another_chip(project, route, tmp_path):
    with bench(route, project()) as board:
        board.elf = tmp_path / "moved.elf"
        move = "--change-section-lma", ".text+0x70000000"
        tools.run(["arm-none-eabi-objcopy", *move, project().elf, board.elf], 30)
        with pytest.raises(LinkError, match=r"0x70000000 .* for another chip"), board.device():
            pass


def test_files_and_options_that_cannot_work(project, tmp_path):
    elf, stripped = project().elf, tmp_path / "stripped.elf"
    tools.run(["arm-none-eabi-strip", elf, "-o", stripped], 30)
    for arguments, cause in [
        (("--gdb", ":1", "--elf", build("m0").elf), "has no mailbox"),
        (("--openocd", "x.cfg", "--elf", stripped), "no symbols"),
        (("--gdb", "3333", "--elf", elf), "not HOST:PORT"),
        (("--gdb", ":1"), "--elf"),
        (("avr", "--mailbox"), "needs m0"),
    ]:
        done = cli("validate", *arguments)
        assert done.returncode == 2 and cause in done.stderr
