"""The core behind its UART and its TAP: validation, planted bugs, and both protocols."""

import json
import re
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import serial

from pymukummer.errors import Exit, LinkError
from pymukummer.operations import OPERATIONS
from pymukummer.targets.devices.harness import frames
from pymukummer.targets.devices.harness.commands import Status
from pymukummer.targets.fpga.host import connect, slots
from pymukummer.targets.fpga.host import jtag as fpga_jtag
from pymukummer.targets.fpga.interface import IDCODE, SECOND_SLOT
from pymukummer.targets.judge import Plan, validate
from pymukummer.targets.toolchain import openocd

from support import cli, need

MUL = OPERATIONS["field_mul"]
TWO_THREE = (2).to_bytes(16, "little") + (3).to_bytes(16, "little")
ACK = bytes.fromhex("03650102eb00")

REDUCE, SQUARE, LADDER = Plan(["field_reduce"]), Plan(["field_sqr"]), Plan(["scalarmult"], tc_id=5)
# What a register takes in place of {right}, and cases that show it.
PLANTED = {
    "slot 0 is wrong": ("core_files_products0_bank1", "{right} | 32'h100", REDUCE),
    "slot 1 is wrong": ("core_files_products1_bank1", "{right} | 32'h100", REDUCE),
    "slot 1 takes only scalars that slot 0 takes": (
        "core_scalars_slot1_load0",
        "core_write == 2'd3 & {right}",
        LADDER,
    ),
    "q is not reduced": ("core_release_all_ones", "4'd0", REDUCE),
    "a rare carry is lost": ("core_product_passes", "{right} & 8'hef", SQUARE),
    "the comparator has one bit": (
        "core_release_differs",
        "{{3'd0, core_a[0] ^ core_b[0]}}",
        REDUCE,
    ),
    "the comparator lacks one bit": (
        "core_release_differs",
        "{{3'd0, |((core_a ^ core_b) & ~(127'd1 << 77))}}",
        REDUCE,
    ),
    "the comparator is never asked": ("core_release_is_checked", "1'd0", LADDER),
}


@pytest.fixture(scope="module")
def design():
    need("verilator", "g++", "make")
    return connect.device_verilog()


@pytest.fixture(scope="module")
def faulty(design):
    """One build with every planted bug, of which the environment chooses one."""

    text = design
    for number, (name, wrong, _) in enumerate(PLANTED.values()):
        [match] = re.finditer(rf"\b{name}(?:\[\w+\])? <=\s([^;]*);", text)
        faulty = f"planted == {number} ? ({wrong.format(right=f'({match[1]})')}) : ({match[1]})"
        text = text[: match.start(1)] + faulty + text[match.end(1) :]
    choice = r'integer planted = $c32("atoi(getenv(\"PLANTED\"))");'
    return text.replace("\n);\n", f"\n);\n{choice}\n", 1)


@pytest.mark.parametrize(
    "route",
    [
        ["--ops", "field_sqr"],
        pytest.param(
            ["--ops", "field_mul,hadamard,field_invert,scalarmult"], marks=pytest.mark.slow
        ),
        pytest.param(["--jtag", "--ops", "field_mul_small,scalarmult"], marks=pytest.mark.slow),
    ],
)
def test_validate_passes(design, tmp_path, route):
    need("openocd")
    done = cli("validate", "fpga", *route, "--json", tmp_path / "report.json")
    assert done.returncode == 0 and "Verilator" in done.stdout, done.stdout + done.stderr
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["passed"] > 100 and report["failed"] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "jtag"),
    [*((fault, False) for fault in PLANTED), *((fault, True) for fault in list(PLANTED)[:6])],
)
def test_a_planted_fault_fails_validation(faulty, monkeypatch, fault, jtag):
    need("openocd")
    monkeypatch.setenv("PLANTED", str(list(PLANTED).index(fault)))
    with connect.simulated(faulty, jtag, timeout=60) as device:
        assert validate(device, PLANTED[fault][-1]).exit_code == Exit.WRONG


@pytest.mark.slow
def test_the_faulty_build_passes_with_no_fault_chosen(faulty, monkeypatch):
    monkeypatch.setenv("PLANTED", "99")
    with connect.simulated(faulty, False, timeout=60) as device:
        for plan in (REDUCE, SQUARE, LADDER):
            assert validate(device, plan).exit_code == Exit.PASSED


def test_a_core_that_cannot_check_a_pair_is_refused(design, monkeypatch):
    monkeypatch.setattr(slots, "SECOND_SLOT_CHECKED", 0x0D)  # This UART has no such command.
    with (
        connect.simulated(design, False, timeout=60) as device,
        pytest.raises(LinkError, match="no command 0d"),
    ):
        device.run(MUL, (TWO_THREE[:16], TWO_THREE[16:]))


@pytest.mark.slow
def test_a_port_that_the_user_names_gets_both_slots_checked(faulty, monkeypatch):
    monkeypatch.setenv(
        "PLANTED", str(list(PLANTED).index("slot 1 takes only scalars that slot 0 takes"))
    )
    with connect.serve(faulty) as served:
        done = cli("validate", "fpga", "--port", served.port, "--case", "scalarmult:5")
    assert done.returncode == 1 and "slot 1 wrongly" in " ".join(done.stdout.split())
    assert "simulator" in done.stdout.lower()


@pytest.fixture
def line(design):
    """Sends bytes, and gives the frames that come back, up to an ack."""
    with connect.serve(design) as served, serial.Serial(served.port, timeout=60) as port:

        def send(data):
            port.write(data)
            heard = [port.read_until(b"\0")]
            return heard if heard[0][1:2] == b"e" else [*heard, port.read_until(b"\0")]

        yield send


def status(line, sequence, code, body=b""):
    reply, ack = line(frames.request(sequence, code, 0, body))
    assert ack == ACK
    return frames.parse(reply[:-1]).answer[0]


def test_the_uart_refuses_bad_commands(line):
    assert status(line, 1, MUL.opcode, TWO_THREE) == Status.RESTARTED
    assert status(line, 1, 0x01) == Status.DONE
    assert status(line, 2, OPERATIONS["sign"].opcode, bytes(32)) == Status.UNKNOWN
    assert status(line, 3, MUL.opcode, bytes(31)) == Status.WRONG_LENGTH
    assert status(line, 4, MUL.opcode, bytes(128)) == Status.WRONG_LENGTH
    assert status(line, 5, SECOND_SLOT, bytes(16)) == Status.DONE
    assert status(line, 6, MUL.opcode, TWO_THREE) == Status.WRONG_LENGTH
    assert status(line, 7, MUL.opcode, TWO_THREE) == Status.DONE


def test_the_uart_keeps_its_reply_through_damage_and_never_computes_twice(line):
    line(bytes.fromhex("00 00 0201080501aa7c88933500"))
    request = frames.request(7, MUL.opcode, 0, TWO_THREE)
    reply = line(request)
    assert frames.parse(reply[0][:-1]).answer[7:] == (6).to_bytes(16, "little")

    def error(data):
        [ack] = line(data)
        return frames.parse(ack[:-1]).error

    frame = frames.unstuff(request[:-1])
    bad_check = frame[:4] + b"\x09" + frame[5:-1]
    assert error(frames.stuff(bad_check + bytes([frames.crc8(bad_check)])) + b"\0") == 2
    assert error(frames.stuff(frame[:-1] + b"\x01") + b"\0") == 2
    for broken in (request[:20], request[:-1] + b"\x01", b"\x01", b"boot text " * 60):
        assert error(broken + b"\0") == 4
    assert line(frames.request(7, MUL.opcode, 0, bytes(32))) == reply


@contextmanager
def tap(design, seconds=60):
    need("openocd")
    chain = ("jtag", "newtap", "mukummer", "tap", "-irlen", 4)
    with (
        connect.serve_jtag(design) as served,
        openocd.started([Path(served.port), chain], seconds) as ocd,
    ):
        yield ocd


def test_the_tap_follows_the_standard(design):
    with tap(design) as ocd:
        # OpenOCD has read the IDCODE after a reset, and checked what the IR captures.
        assert f"tap/device found: {IDCODE:#010x}" in ocd.log and "Error" not in ocd.log
        for bypass in (0b1111, 0b0111):
            ocd.call("irscan", "mukummer.tap", bypass)
            assert int(ocd.call("drscan", "mukummer.tap", 8, 0x5B), 16) == 0x5B << 1
        ocd.call("irscan", "mukummer.tap", 0b0001, "-endstate", "IRPAUSE")
        ocd.call("drscan", "mukummer.tap", 16, 0, "-endstate", "DRPAUSE")
        assert int(ocd.call("drscan", "mukummer.tap", 16, 0), 16) == IDCODE >> 16


@pytest.mark.parametrize(
    ("direction", "bit", "complaint"),
    [("in", 3, "came back changed"), ("out", 150, "two readings"), ("out", 0, "came back changed")],
)
def test_a_bit_flipped_on_the_jtag_cable_is_a_link_error(design, direction, bit, complaint):
    with tap(design) as ocd:
        core, batch = fpga_jtag.JtagCore(ocd, 60, None), ocd.batch
        assert core.run(MUL, (TWO_THREE[:16], TWO_THREE[16:])).outputs[0][0] == 6

        def damaged(commands):
            if direction == "in":
                *scan, value = commands[0]
                return batch([(*scan, hex(int(value, 16) ^ 1 << bit)), *commands[1:]])
            results = batch(commands)
            return [*results[:2], f"{int(results[2], 16) ^ 1 << bit:x}", *results[3:]]

        ocd.batch = damaged
        with pytest.raises(LinkError, match=complaint):
            core.run(MUL, (TWO_THREE[:16], TWO_THREE[16:]))


def test_an_adapter_configuration_reaches_the_core(design, tmp_path):
    need("openocd")
    config = tmp_path / "my [exit] {adapter} $x.cfg"
    with connect.serve_jtag(design) as served:
        config.write_text(Path(served.port).read_text(), newline="\r\n")
        done = cli("validate", "fpga", "--openocd", config, "--case", "field_mul:1")
    assert done.returncode == 0, done.stdout + done.stderr
    config.write_text("adapter driver dummy\n")
    done = cli("validate", "fpga", "--openocd", config)
    assert done.returncode == 3 and "IDCODE" in done.stdout


def test_openocd_takes_words_as_text_and_has_a_deadline(design):
    with tap(design, seconds=5) as ocd:
        for text in ('[exit] $x "{ \\', "a\nb;μ", "", "-1"):
            assert ocd.call("set", "x", text) == text
        with pytest.raises(LinkError, match="invalid command name"):
            ocd.call("no such command")
        start = time.monotonic()
        with pytest.raises(LinkError, match="no answer within 5 s"):
            ocd.call("sleep", 600_000)
        assert time.monotonic() - start < 60


def test_openocd_explains_a_bad_configuration(tmp_path):
    need("openocd")
    with (
        pytest.raises(LinkError, match=r"missing\.cfg"),
        openocd.started([tmp_path / "missing.cfg"], 5),
    ):
        pass
