"""The mailbox's bytes, written by hand as the protocol's page describes them."""

import re
import struct
import zlib

import pytest
from devices.harness.probe.benches import bench

from pymukummer.errors import LinkError
from pymukummer.targets.devices.harness.mailbox import Firmware, attach

from support import manual

REQUEST, REPLY = 4, 148
COUNT_CALLS = b"\x10\x00" + bytes(16)


class Wires:
    def __init__(self, probe, firmware):
        self.probe, self.firmware = probe, firmware

    def put(self, offset, data):
        self.probe.write(self.firmware.mailbox + offset, data + bytes(-len(data) % 4))

    def send(self, sequence, command, damage=0):
        contents = bytes([len(command)]) + command
        check = zlib.crc32(contents, sequence) ^ damage
        self.put(REQUEST, struct.pack("<II", sequence, check) + contents)
        return self.reply()

    def reply(self):
        self.probe.run(0, 0.3)
        return self.probe.read(self.firmware.mailbox + REPLY, 144)


@pytest.fixture
def wires(project):
    firmware = Firmware.read(project().elf)
    with bench("qemu", project()) as board, board.probe() as probe:
        attach(probe, firmware, 10, False)
        yield Wires(probe, firmware)


def test_the_example_on_the_protocols_page(wires):
    page = manual("reference/protocol.md").partition("## The mailbox")[2]
    request, reply = (
        bytes.fromhex(re.search(rf"^{name} +([0-9a-f ]+)$", page, re.M)[1])
        for name in ("request", "reply")
    )
    wires.put(REQUEST, request)
    assert wires.reply().startswith(reply)
    assert wires.probe.read(wires.firmware.mailbox, 4) == b"MKM\x01"


def test_a_request_is_computed_at_most_once(wires):
    first = wires.send(7, COUNT_CALLS)
    assert first[16] == 1
    assert wires.send(7, COUNT_CALLS) == first
    wires.put(REPLY, b"lost")
    assert wires.send(7, COUNT_CALLS)[4:] == first[4:]
    assert wires.send(8, COUNT_CALLS)[16] == 2


def test_a_damaged_request_is_not_computed(wires):
    before = wires.reply()
    assert wires.send(7, COUNT_CALLS, damage=1 << 31) == before
    assert wires.send(8, COUNT_CALLS + bytes(113)) == before
    assert wires.send(9, b"\x10") == before
    assert wires.send(10, COUNT_CALLS)[16] == 1


def test_another_version_is_refused(wires):
    wires.put(0, b"MKM\x02")
    with pytest.raises(LinkError, match="version 2 of the mailbox"):
        attach(wires.probe, wires.firmware, 10, False)
