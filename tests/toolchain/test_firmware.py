"""The whole firmware, built every way and reached over its serial port."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pymukummer.errors import InputError, ToolError
from pymukummer.kat import grade
from pymukummer.operations import Layer
from pymukummer.targets.device import ask, can_answer
from pymukummer.targets.devices.harness.uart import connect
from pymukummer.targets.sim import serve
from pymukummer.targets.sim.machine import Machine
from pymukummer.targets.toolchain.build import build
from pymukummer.targets.toolchain.executable import read_executable

from support import cli, interop_cases, need

CASES = interop_cases()
ONE_OF_EACH = list({case.operation.name: case for case in reversed(CASES)}.values())
ARM = "arm-none-eabi-gcc"


def check(port, cases):
    with connect(port, stack=False, timeout=120) as device:
        assert device.identity.simulator, "it must say that it is simulated, unasked"
        for case in cases:
            assert can_answer(device, case)
            reply = ask(device, case)
            assert not reply.problems
            assert (
                grade(case, reply.outputs, device.identity.lazy, device.identity.hedged) is None
            ), case


@pytest.mark.parametrize(
    ("target", "simulator", "tool"),
    [
        ("host", "host", "cc"),
        pytest.param("avr", "simavr", "avr-gcc", marks=pytest.mark.slow),
        ("m0", "unicorn", ARM),
        pytest.param("m0", "qemu", "qemu-system-arm", marks=pytest.mark.slow),
        ("rv32", "unicorn", "riscv64-unknown-elf-gcc"),
    ],
)
def test_every_interop_case_passes(target, simulator, tool):
    need(tool)
    image = build(target)
    assert image.warnings == ""
    with serve(image, simulator) as served:
        check(served.port, CASES)


@pytest.mark.slow
@pytest.mark.parametrize(("compiler", "tools"), [("gcc", [ARM]), ("clang", ["clang", "ld.lld"])])
def test_the_largest_firmware_runs_on_the_smallest_board(compiler, tools):
    need(*tools)
    image = build("m0", board="stm32f051", profile="fast", countermeasures=True, compiler=compiler)
    assert image.warnings == ""
    with serve(image) as served:
        check(served.port, [c for c in ONE_OF_EACH if c.operation.layer is Layer.PROTOCOL])


@pytest.mark.slow
def test_the_fast_profile_fits_the_smallest_board_with_every_operation():
    need(ARM)
    image = build("m0", board="stm32f051", profile="fast", compiler="gcc")
    assert "op_recover" in read_executable(image.elf).symbols


@pytest.mark.slow
def test_the_m0_needs_no_program_but_python(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    image = build("m0")
    assert (image.compiler.split()[0], image.warnings) == ("zig", "")
    with serve(image) as served:
        check(served.port, ONE_OF_EACH)
    with pytest.raises(ToolError, match="apt install gcc-avr"):
        build("avr")


@pytest.mark.parametrize(("target", "tool"), [("avr", "avr-gcc"), ("m0", ARM)])
def test_the_harness_takes_a_byte_before_the_next_arrives(target, tool):
    need(tool)
    image = build(target)
    machine = Machine(image.elf)
    slowest = max(machine.call("harness_receive", 1 + n % 255).check().cycles for n in range(300))
    assert slowest < image.board.clock_hz / (115_200 / 10) / 2


@pytest.mark.parametrize(
    ("target", "board", "binutils"),
    [("avr", "mega2560", "avr"), ("m0", "stm32f051", "arm-none-eabi")],
)
def test_build_writes_what_binutils_would(tmp_path, target, board, binutils):
    need(f"{binutils}-gcc")
    done = cli("build", target, "--board", board, "--out", tmp_path / "new folder")
    assert (done.returncode, done.stderr) == (0, "")
    elf = tmp_path / "new folder" / f"mukummer-{board}-small.elf"

    def as_records(path, *options):
        subprocess.run(
            [f"{binutils}-objcopy", *options, "-Osrec", path, tmp_path / "s"], check=True
        )
        lines = (tmp_path / "s").read_text().split()[1:-1]
        digits = 2 + 2 * int(lines[0][1])  # of the address
        return int(lines[0][4 : 4 + digits], 16), "".join(line[4 + digits : -2] for line in lines)

    assert as_records(elf.with_suffix(".hex"), "-Iihex") == as_records(elf)
    size = subprocess.run([f"{binutils}-size", elf], capture_output=True, check=True).stdout
    text, data, bss = map(int, size.splitlines()[1].split()[:3])
    assert f"with the harness {text + data:,} {data + bss:,}" in " ".join(done.stdout.split())


def test_the_library_alone_has_every_entry_point_and_no_harness():
    library = read_executable(build("m0").library)
    entry_points = {"keygen", "sign", "verify", "dh_keygen", "dh_exchange", "scalarmult"}
    assert {f"mk_{name}" for name in entry_points} <= library.symbols.keys()
    assert not [name for name in library.symbols if name.startswith(("op_", "harness_", "board_"))]
    assert library.ram_bytes == 0


def test_the_cache_goes_by_content(bare_firmware):
    first = build("m0", sources=bare_firmware())
    assert build("m0", sources=bare_firmware()).elf == first.elf
    edit = ("boards/m0/cortex_m0.h", "0x53494D55u", "0x53494D56u")
    assert build("m0", sources=bare_firmware(edit)).hex() != first.hex()
    with pytest.raises(ToolError, match="vod mk_spin"):
        build("m0", sources=bare_firmware(("library/spin.c", "void", "vod")))


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        ("z80", {}, "no firmware target"),
        ("avr", {"board": "microbit"}, "it has mega2560"),
        ("avr", {"compiler": "zig"}, "cannot build for avr"),
        ("m0", {"profile": "tiny"}, "there are small, fast"),
    ],
)
def test_an_impossible_build_is_refused(target, options, cause):
    with pytest.raises(InputError, match=cause):
        build(target, **options)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_simulate_serves_clients_in_turn_and_leaves_nothing_behind(ending, tmp_path):
    command = [sys.executable, "-m", "pymukummer", "simulate", "m0"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        env=environment,
        # A background job inherits SIGINT as ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            port = process.stdout.readline().strip()
            for _ in range(2):
                check(port, ONE_OF_EACH[:1])
            child = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().strip()
        finally:
            process.send_signal(ending)
        assert process.wait(30) == (-ending if ending == signal.SIGKILL else 0)
    deadline = time.monotonic() + 10
    while Path(f"/proc/{child}/exe").exists():
        assert time.monotonic() < deadline, "the simulator outlived its parent"
        time.sleep(0.01)
    assert ending == signal.SIGKILL or not list(tmp_path.iterdir())
