"""The GDB client against a scripted server, for what QEMU's and OpenOCD's never do."""

import socket

import pytest

from pymukummer.errors import LinkError
from pymukummer.targets.devices.harness import gdb
from pymukummer.targets.devices.harness.gdb_probe import GdbProbe


@pytest.fixture
def ends(monkeypatch):
    monkeypatch.setattr(gdb, "_SECONDS", 0.1)
    ours, server = socket.socketpair()
    with ours, server:
        yield ours, server


def attached(ends, *replies, greeting=("PacketSize=40", "S05", "")):
    ours, server = ends
    server.sendall(b"".join(b"+" + gdb.frame(reply) for reply in (*greeting, *replies)))
    return GdbProbe(gdb.Gdb(ours, "it"), replied=0x100)


def test_packets_as_the_gdb_manual_has_them():
    assert gdb.frame("g") == b"$g#67"
    assert gdb.expand("0* ") == "0000"
    assert gdb.expand('a0*"00b') == "a00000000b"
    assert gdb.expand("f*~* 1**") == "f" * 101 + "1" * 14


def test_short_compressed_reads_among_console_text(ends):
    probe = attached(ends, "T02thread:01;", "O6869", "0* ", "E0AB", "0*,")
    assert probe.read(0x20, 12) == bytes(2) + b"\xe0\xab" + bytes(8)
    assert ends[1].recv(999).endswith(b"$m20,c#5e+++$m22,a#5e+$m24,8#37+")


def test_no_packet_is_longer_than_the_server_takes(ends):
    attached(ends, *["OK"] * 7).write(0x2000_0000, bytes(range(140)))
    packets = [b"$" + packet.rstrip(b"+") for packet in ends[1].recv(9999).split(b"$")[4:]]
    assert max(map(len, packets)) <= 0x40
    assert b"".join(p.partition(b":")[2][:-3] for p in packets).decode() == bytes(range(140)).hex()


def test_acknowledgements_stop_when_the_server_offers_that(ends):
    probe = attached(ends, greeting=("QStartNoAckMode+", "OK", "S05", ""))
    assert ends[1].recv(999).endswith(b"$QStartNoAckMode#b0+$?#3f" + gdb.frame("qqemu.sstepbits"))
    assert probe.simulator is None


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (b"", "gave no answer"),
        (b"-", "received a damaged packet"),
        (b"+$00000000#81", "sent a damaged packet"),
        (gdb.frame("E14"), "could not read address 0x0"),
        (gdb.frame("0000000000"), "could not read"),
        (gdb.frame("\x1b[2J"), r"it said '\\x1b"),
        (b"x" * 70_000, "does not speak"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply(ends, sent, cause):
    probe = attached(ends)
    ends[1].sendall(sent)
    with pytest.raises(LinkError, match=cause):
        probe.read(0, 4)


def test_a_server_with_no_breakpoint_left(ends):
    with pytest.raises(LinkError, match="could not set a hardware breakpoint"):
        attached(ends, "0" * 128, "E01").run(0, 1)
