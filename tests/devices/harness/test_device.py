"""The commands, on the real harness and on transports that break the protocol."""

import pytest

from pymukummer import kat
from pymukummer.errors import LinkError
from pymukummer.kat import Placement
from pymukummer.operations import OPERATIONS
from pymukummer.targets.devices.harness import commands, uart
from pymukummer.targets.devices.harness.commands import KNOWN_STACK_BYTES, HarnessDevice
from pymukummer.targets.sim import serve
from pymukummer.targets.toolchain.build import build

from support import need

SHAKE, NEG = OPERATIONS["shake128"], OPERATIONS["field_neg"]
IDENTITY = bytes.fromhex("00 01 00 4000 0024f400 02000800") + bytes(12) + b"\xffboard"


def test_the_handshake_fills_the_identity(good):
    with uart.connect(good) as device:
        identity = device.identity
    assert identity.operations == set(OPERATIONS) and identity.max_message >= 512
    assert identity.lazy and identity.simulator and good in identity.link


def test_messages_of_every_length_around_the_chunks(good):
    with uart.connect(good) as device:
        for length in (0, 1, 127, 128, 129, 256, 257, 511, 512):
            message = bytes(i % 251 for i in range(length))
            for placement in (Placement(), Placement(misaligned=True)):
                reply = device.run(SHAKE, (message,), placement)
                assert reply.outputs == SHAKE.expect(message).outputs


def test_placement_reaches_the_operation(faulty):
    one = (b"\1" + bytes(15),)
    with uart.connect(faulty) as device:
        plain, aliased, odd = (
            device.run(NEG, one, placement).outputs[0][0]
            for placement in (Placement(), Placement(alias=0), Placement(misaligned=True))
        )
    assert (aliased ^ plain, odd ^ plain) == (1, 2)


@pytest.mark.parametrize(
    ("message", "problem"), [(b"", "no answer"), (b"reset", "restarted"), (b"exit", "went away")]
)
def test_a_device_that_stops_on_one_input_has_crashed(faulty_image, message, problem, monkeypatch):
    monkeypatch.setattr(commands, "_GRACE_SECONDS", 0.5)
    with uart.connect_simulated(lambda: serve(faulty_image), timeout=1) as device:
        reply = device.run(SHAKE, (message,))
        assert reply.crashed and problem in reply.problems[0].text
        assert device.run(SHAKE, (b"next",)).outputs == SHAKE.expect(b"next").outputs


@pytest.mark.parametrize("target", ["avr", "m0"])
def test_replies_carry_cycles_and_stack(target):
    need({"avr": "avr-gcc", "m0": "arm-none-eabi-gcc"}[target])
    with uart.connect_simulated(lambda: serve(build(target))) as device:
        small, large = (
            device.run(OPERATIONS[n], (bytes(16),)) for n in ("field_neg", "field_invert")
        )
        assert 0 < device.overhead_cycles < 300
        assert KNOWN_STACK_BYTES - 8 <= device.known_stack() <= KNOWN_STACK_BYTES + 24
    assert 10 < small.cycles < 5000 and large.cycles > 20_000
    assert 0 < small.stack < large.stack


class Scripted:
    description, retries, remarks = "a script", 0, ()

    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    def exchange(self, code, options, body, seconds):
        self.requests.append((code, options, body))
        return self.answers.pop(0)


def test_a_minimal_device_gets_no_option_that_it_did_not_allow():
    transport = Scripted(IDENTITY, bytes(23))
    device = HarnessDevice(transport, stack=False)
    reply = device.run(NEG, (bytes(16),), Placement(0, True))
    assert transport.requests[1] == (0x13, 0, bytes(16))
    assert (reply.cycles, reply.stack) == (None, None) and reply.placement == Placement()
    identity = device.identity
    assert (identity.name, identity.operations) == (r"\xffboard", {"field_neg"})
    assert (identity.clock_hz, identity.max_message, identity.simulator) == (16_000_000, 64, None)


@pytest.mark.parametrize(
    ("answers", "error"),
    [
        ([b"\0\2"], "version 2"),
        ([IDENTITY[:20]], "breaks the protocol"),
        ([b"\x11"], "breaks the protocol"),
        ([IDENTITY, bytes(22)], "breaks the protocol"),
        ([IDENTITY, b"\x12"], "status 12"),
        ([IDENTITY, b"\x13", IDENTITY, bytes(23)], "restarted, but not on the same input again"),
        ([IDENTITY, b"\x13", IDENTITY + b"2"], "a different device"),
    ],
)
def test_what_is_neither_right_nor_wrong_is_a_link_error(answers, error):
    with pytest.raises(LinkError, match=error):
        HarnessDevice(Scripted(*answers)).run(NEG, (bytes(16),))


def test_a_harness_with_room_takes_messages_past_64_kb(good):
    with uart.connect(good) as device:
        assert device.identity.max_message == kat.LONGEST_MESSAGE
        message = bytes(i % 251 for i in range(kat.LONGEST_MESSAGE))
        assert device.run(SHAKE, (message,)).outputs == SHAKE.expect(message).outputs


@pytest.mark.parametrize(
    ("target", "board", "longest"),
    [("avr", "mega2560", 4097), ("m0", "stm32f051", 4097), ("m4", "stm32f4discovery", 65537)],
)
def test_our_firmware_signs_as_long_a_message_as_its_ram_allows(target, board, longest):
    need("avr-gcc", "arm-none-eabi-gcc")
    sign, inputs = OPERATIONS["sign"], (bytes(range(32)), bytes(i % 251 for i in range(longest)))
    with uart.connect_simulated(lambda: serve(build(target, board=board))) as device:
        assert device.identity.max_message == longest and not device.identity.hedged
        reply = device.run(sign, inputs)
    assert reply.outputs == sign.expect(*inputs).outputs
    assert reply.stack  # There is none if the stack has reached the variables.
