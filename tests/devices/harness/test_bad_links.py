"""Each fault of a link, through a cable that injects it. None may become a wrong answer."""

import errno
import json
import os
import signal
import subprocess
import sys
import termios
import threading
import time

import pytest
import serial
from devices.harness.rig import ByFrame, Cable, Noisy

from pymukummer.errors import Exit, LinkError
from pymukummer.operations import OPERATIONS
from pymukummer.targets import ports
from pymukummer.targets.devices.harness import commands, uart
from pymukummer.targets.devices.harness.probe import probe
from pymukummer.targets.judge import Plan, validate

from support import ROOT, cli

SHORT = Plan(["field_mul", "shake128"])


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(commands, "_START_SECONDS", 0.7)


def through(cable, port, plan=SHORT, timeout=6, **options):
    with cable.plugged(port, **options) as name, uart.connect(name, timeout=timeout) as device:
        return validate(device, plan)


class Dead(Cable):
    def to_host(self, data):
        return b""


class Unplugged(ByFrame):
    def frame(self, frame, is_reply):
        if self.replies > 30:
            raise EOFError
        return frame


class WrongBaud(Cable):
    """The device runs at 38,400 baud, and at any other rate each end hears noise."""

    def to_host(self, data):
        return data if self.baud_is(termios.B38400) else bytes(b & 0x78 | 0x80 for b in data)


@pytest.mark.slow
def test_a_good_device_passes_with_one_byte_in_2000_damaged(good):
    cable = Noisy(2000)
    result = through(cable, good, Plan(["field_mul", "shake128", "xadd"], count=150))
    assert result.exit_code == Exit.PASSED
    assert cable.damaged > 20 and result.retries >= cable.damaged // 2


def test_a_wrong_answer_is_not_retried_into_a_pass(faulty):
    class DamagesEveryFirstReply(ByFrame):
        def frame(self, frame, is_reply):
            return frame[:5] + frame[6:] if is_reply and self.replies % 2 else frame

    square = OPERATIONS["field_sqr"]
    with DamagesEveryFirstReply().plugged(faulty) as port, uart.connect(port) as device:
        # This device is wrong in its first call, right in its second, and so on.
        squares = [device.run(square, (bytes(16),)).outputs[0][0] for _ in range(4)]
        assert squares == [1, 0, 1, 0] and device.retries >= 4


def test_a_board_that_reboots_for_three_seconds_and_prints_a_banner(good):
    class Rebooting(Cable):
        opened = None
        banner = b"\xf8\0Bootloader v1.2\r\nready\r\n"

        def to_device(self, data):
            self.opened = self.opened or time.monotonic()
            return data if time.monotonic() > self.opened + 3 else b""

        def to_host(self, data):
            data, self.banner = self.banner + data, b""
            return data

    result = through(Rebooting(), good)
    assert (result.exit_code, result.retries) == (Exit.PASSED, 0)


def test_a_port_with_modem_lines_is_left_quiet_while_its_bootloader_runs(good, monkeypatch):
    waits = []
    monkeypatch.setattr(ports.time, "sleep", waits.append)
    with ports.opened(good, 115_200):
        assert not waits
    monkeypatch.setattr(serial.Serial, "dsr", False)
    with ports.opened(good, 115_200):
        assert waits == [3]


def test_a_late_reply_does_not_answer_the_next_request(good):
    class Late(ByFrame):
        kept = b""

        def frame(self, frame, is_reply):
            if self.replies == 6:
                self.kept += frame
                return b""
            # The lost reply turns up again and again, ahead of later ones.
            return self.kept * (is_reply and self.replies < 200) + frame

    result = through(Late(), good, timeout=3)
    assert result.exit_code == Exit.PASSED and result.retries >= 1


@pytest.mark.parametrize("pause", [0.1, 0.7])
def test_bytes_that_come_late_in_mid_frame(good, pause):
    class Stalling(ByFrame):
        def frame(self, frame, is_reply):
            if self.replies == 6 and is_reply:
                os.write(self.host, frame[:9])
                time.sleep(pause)
                return frame[9:]
            return frame

    assert through(Stalling(), good).exit_code == Exit.PASSED


def test_a_lost_end_of_frame_in_either_direction(good):
    class LosesZeros(ByFrame):
        requests = 0

        def to_device(self, data):
            self.requests += 1
            return data[:-1] if self.requests == 9 else data

        def frame(self, frame, is_reply):
            return frame[:-1] if (self.replies, is_reply) in [(4, True), (6, False)] else frame

    result = through(LosesZeros(), good, timeout=3)
    assert result.exit_code == Exit.PASSED and result.retries >= 2


@pytest.mark.parametrize("always", [False, True])
def test_long_replies_cut_short(good, always):
    class Cutting(ByFrame):
        cuts = 0

        def frame(self, frame, is_reply):
            if len(frame) > 64 and (always or self.cuts < 3):
                self.cuts += 1
                return frame[:64]
            return frame

    result = through(Cutting(), good, timeout=2)
    assert result.exit_code == (Exit.LINK if always else Exit.PASSED)
    assert result.passed and result.retries and not result.failed


def test_a_link_that_swallows_some_requests_is_not_a_hang(good):
    class Swallowing(Cable):
        held = b""

        def to_device(self, data):
            *whole, self.held = (self.held + data).split(b"\0")
            return b"".join(frame + b"\0" for frame in whole if len(frame) < 100)

    result = through(Swallowing(), good, Plan(["xadd"]), timeout=1)
    assert result.exit_code == Exit.LINK and "yet it answers other requests" in result.stop.reason


def test_a_cable_cut_in_mid_run_keeps_the_wrong_answers_seen(faulty):
    result = through(Unplugged(), faulty, Plan(["field_reduce", "field_add"], count=40))
    assert result.exit_code == Exit.WRONG and result.stop.exit_code == Exit.LINK


def test_an_unplugged_board_leaves_a_partial_report(good, tmp_path):
    with Unplugged().plugged(good) as port:
        done = cli("validate", "--port", port, "--count", 40, "--json", tmp_path / "r.json")
    report = json.loads((tmp_path / "r.json").read_text())
    assert done.returncode == 3 and "LINK FAILURE" in done.stdout
    assert report["passed"] > 20 and report["failed"] == 0
    assert report["stopped"]["operation"] == next(iter(OPERATIONS))
    assert report["operations"]["verify"]["note"] == "not reached"


def test_ctrl_c_leaves_a_partial_report(good, tmp_path):
    under_way = threading.Event()

    class Watching(ByFrame):
        def frame(self, frame, is_reply):
            if self.replies <= 30:
                return frame
            under_way.set()
            return b""

    with Watching().plugged(good) as port:
        command = [sys.executable, "-m", "pymukummer", "validate", "--port", port, "--json", "r"]
        with subprocess.Popen(
            command,
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            # A shell starts background jobs with this signal ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            assert under_way.wait(60)
            process.send_signal(signal.SIGINT)
            assert b"INCOMPLETE" in process.communicate(timeout=30)[0]
    report = json.loads((tmp_path / "r").read_text())
    assert process.returncode == 4 and report["passed"] > 20
    assert report["stopped"]["reason"] == "interrupted"


def test_a_silent_port_exits_3_within_15_seconds(good, tmp_path):
    (tmp_path / "r.json").write_bytes(
        (ROOT / "tests/data/version-2/validate-report.json").read_bytes()
    )
    with Dead().plugged(good) as port:
        done = cli("validate", "--port", port, "--json", tmp_path / "r.json", seconds=15)
    assert done.returncode == 3 and "silence" in done.stdout
    assert json.loads((tmp_path / "r.json").read_text())["passed"] == 0


def test_a_pyserial_url(good):
    result = through(Cable(), good, tcp=True)
    assert result.exit_code == Exit.PASSED and result.identity.link.startswith("socket://")


def test_probe_describes_a_good_link(good):
    done = cli("probe", "--port", good)
    assert done.returncode == 0 and "field_mul" in done.stdout and "Simulated" in done.stdout


def test_probe_counts_retries(good):
    with Noisy(1000).plugged(good) as port:
        assert probe(port, 115_200).retries > 0


def test_probe_finds_the_baud_rate(good, impatient):
    with WrongBaud().plugged(good) as port:
        with pytest.raises(LinkError, match=r"(?s)garbage.*Received: [89a-f].*use --baud 38400"):
            probe(port, 115_200)
        assert probe(port, 38_400).identity.operations


@pytest.mark.parametrize(
    ("heard", "finding"),
    [
        (b"", "silence"),
        (b"\x1b[2Jlogin: please wait\r\n", r"(?s)text, not frames.*'\\x1b\[2Jlogin"),
        (bytes.fromhex("0565010171") + b"\0", "garbage"),
        (bytes.fromhex("03650102eb00"), "SimpleSerial frames"),
        (b"\xfe" * 3000, "garbage"),
    ],
    ids=["silence", "text", "bad CRC", "other firmware", "endless frame"],
)
def test_a_failed_handshake_says_what_came(good, impatient, heard, finding):
    class Other(Cable):
        def to_host(self, data):
            return heard

    with pytest.raises(LinkError, match=finding):
        through(Other(), good)


def test_an_echo_is_recognised(impatient):
    with pytest.raises(LinkError, match="echoed"):
        probe("loop://", 115_200)


def test_ports_that_cannot_be_opened(good, tmp_path, monkeypatch):
    def refusal(port):
        with pytest.raises(LinkError) as error, uart.connect(str(port)):
            pass
        return str(error.value)

    assert "no such port" in refusal(tmp_path / "ttyUSB0")
    (tmp_path / "file").write_text("mine")
    assert "not a serial port" in refusal(tmp_path / "file")
    assert (tmp_path / "file").read_text() == "mine"
    with uart.connect(good):
        assert "another program" in refusal(good)

    def forbidden(*_):  # file modes do not stop root, which often runs the tests
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", forbidden)
        assert "dialout" in refusal(good)
