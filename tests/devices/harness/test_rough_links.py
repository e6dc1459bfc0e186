"""Links and devices that are odd but sound. Each must pass, or at least never exit 1."""

import os
import time

import pytest
from devices.harness.rig import ByFrame, Cable, Model

from pymukummer.errors import Exit
from pymukummer.targets.device import Reply
from pymukummer.targets.devices.harness import commands, frames, uart
from pymukummer.targets.judge import Plan, validate
from pymukummer.targets.reports import terminal

PLAN = Plan(["field_neg", "xadd"], count=0)


def told(result):
    return " ".join(terminal.as_text(result).split())


def through(cable, port, plan=PLAN, timeout=6):
    with cable.plugged(port) as name, uart.connect(name, timeout=timeout) as device:
        return validate(device, plan)


@pytest.mark.parametrize(
    "line",
    [b"working\r\n", b"\x1b[32m[ 0.250] <inf> " + b"long " * 80 + b"\n", b"with its zero\n\0"],
    ids=["short", "long and coloured", "terminated"],
)
def test_a_log_line_before_each_reply(good, line):
    class Logging(ByFrame):
        def frame(self, frame, is_reply):
            return line + frame

    result = through(Logging(), good)
    assert (result.exit_code, result.retries) == (Exit.PASSED, 0)
    assert "prints text" in told(result) and "\x1b" not in told(result)


def test_a_log_line_and_then_a_long_computation(good):
    class Announcing(ByFrame):
        def frame(self, frame, is_reply):
            if is_reply and self.replies == 4:
                os.write(self.host, b"this will take a while\n")
                time.sleep(0.7)
            return frame

    result = through(Announcing(), good, timeout=30)
    assert (result.exit_code, result.retries) == (Exit.PASSED, 0)


def test_text_cannot_pass_for_a_frame():
    ack = bytes.fromhex("03650102eb")
    assert frames.find(b"hello" + ack) == (b"hello", frames.Ack(0))
    assert frames.find(b"ready, error\r\n" * 30)[1] is None


def test_a_bridge_that_drops_what_exceeds_its_buffer(good):
    class Bridge(Cable):
        """128 bytes, drained at 115,200 baud."""

        level, then, dropped = 0.0, 0.0, 0

        def to_device(self, data):
            now = time.monotonic()
            self.level, self.then = max(self.level - 11_520 * (now - self.then), 0), now
            kept = data[: int(128 - self.level)]
            self.level += len(kept)
            self.dropped += len(data) - len(kept)
            return kept

        def to_host(self, data):
            self.level = 0  # the device has read it all
            return data

    cable = Bridge()
    result = through(cable, good)
    assert result.exit_code == Exit.PASSED and cable.dropped
    assert "paced" in told(result) and result.retries < 10


def test_an_rs485_echo_causes_no_repeat(good):
    class Echoing(Cable):
        def to_device(self, data):
            os.write(self.host, data)
            return data

        def to_host(self, data):
            time.sleep(0.06 if data[1:2] == b"r" else 0)  # longer than the wait after damage
            return data

    result = through(Echoing(), good, Plan(["xadd"], count=0))
    assert (result.exit_code, result.retries) == (Exit.PASSED, 0)
    assert "echoes" in told(result)


def test_one_late_reply_starts_no_chain_of_repeats(good):
    class Unbuffered(ByFrame):
        """One reply is late. The device loses the start of what comes while it has more to send."""

        owed = 0

        def to_device(self, data):
            is_busy, self.owed = self.owed > 0, self.owed + data.endswith(b"\0")
            return data[5:] if is_busy and self.replies > 6 else data

        def frame(self, frame, is_reply):
            if is_reply:
                time.sleep(1.2 if self.replies == 5 else 0.005)
                os.write(self.host, frame)
                return b""
            self.owed -= 1
            return frame

    result = through(Unbuffered(), good, Plan(["field_neg"], count=20), timeout=10)
    assert result.exit_code == Exit.PASSED and 1 <= result.retries <= 3


def test_a_slow_device_is_not_said_to_hang(good):
    class Slow(ByFrame):
        def frame(self, frame, is_reply):
            if is_reply and self.replies == 5:
                time.sleep(2.4)
            return frame

    result = through(Slow(), good, Plan(["field_neg"], count=0), timeout=1)
    assert (result.exit_code, result.failed) == (Exit.INCOMPLETE, 0)
    assert "raise --timeout" in told(result)


@pytest.mark.parametrize(("always", "code"), [(False, Exit.WRONG), (True, Exit.INCOMPLETE)])
def test_a_silence_is_a_hang_only_beside_a_quick_answer(always, code):
    def silent(operation, inputs, placement, reply):
        if always or inputs == (bytes(16),):
            return Reply.crash("no answer", waited=6.0)
        return None

    assert validate(Model(["field_neg"], silent), Plan(count=0)).exit_code == code


def test_the_watchdog_is_asked_for_longer_than_the_timeout():
    class WithWatchdog:
        description, retries, remarks, armed = "a script", 0, (), None

        def exchange(self, code, options, body, seconds):
            if code == commands.Code.WATCHDOG:
                self.armed = int.from_bytes(body, "little")
                return b"\0"
            return bytes.fromhex("00 01 00 4000 00000000 22") + bytes(15)

    transport = WithWatchdog()
    commands.HarnessDevice(transport, timeout=60)
    assert 60 < transport.armed < 70
