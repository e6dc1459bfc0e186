"""A probe's faults are link failures, and never verdicts on arithmetic."""

import random
import socket

import pytest
from devices.harness.probe.benches import bench

from pymukummer.errors import Exit, LinkError
from pymukummer.targets.devices.harness.mailbox import Firmware, attach
from pymukummer.targets.judge import Plan, validate

from support import cli

GOOD = Plan(["field_mul"], "0", 0)


def link_failure(*arguments):
    done = cli("validate", *arguments, "--ops", "field_mul")
    assert done.returncode == 3, done.stdout
    return " ".join(done.stdout.split())


def test_an_absent_probe(project, tmp_path):
    elf, config = project().elf, tmp_path / "probe.cfg"
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # and does not listen
        port = ours.getsockname()[1]
        assert "no GDB server answers" in link_failure("--gdb", f":{port}", "--elf", elf)
        address = f"remote_bitbang host 127.0.0.1; remote_bitbang port {port}"
        config.write_text(f"adapter driver remote_bitbang; {address}")
        assert "OpenOCD could not start" in link_failure("--openocd", config, "--elf", elf)


@pytest.mark.parametrize("level", [b"0", b"1"])
def test_a_probe_with_no_board_on_it(project, level):
    def stuck(data, to_board):
        return data if to_board else level * len(data)

    with bench("mem_ap", project(), tamper=stuck) as board:
        assert "OpenOCD" in link_failure(*board.arguments)


@pytest.mark.parametrize("route", ["mem_ap", "qemu"])
def test_a_probe_that_dies_leaves_a_partial_report(project, route):
    with bench(route, project()) as board, board.device() as device:

        def unplug(tally):
            if tally.passed == 5:
                board.simulator.kill()
                board.simulator.wait()

        validation = validate(device, GOOD, unplug)
    assert (validation.exit_code, validation.passed, validation.stop.case.tc_id) == (3, 5, 6)


@pytest.mark.parametrize("towards_board", [False, True])
@pytest.mark.parametrize("route", ["mem_ap", "qemu"])
def test_noise_on_the_wires(project, route, towards_board, monkeypatch):
    monkeypatch.setattr("pymukummer.targets.devices.harness.gdb._SECONDS", 3)
    noise, rate = random.Random(1), 0

    def flip(data, to_board):
        """The lowest bit is TDI one way and TDO the other."""
        if to_board != towards_board or not rate:
            return data
        return bytes(c ^ (c in b"01234567" and noise.random() < rate) for c in data)

    with bench(route, project(), tamper=flip) as board, board.device(timeout=2) as device:
        rate = 0.002
        validation = validate(device, GOOD)
    assert (validation.exit_code, validation.failed) == (Exit.LINK, 0)


class Garbling:
    """A probe that damages what no checksum of the link's would show."""

    def __init__(self, probe, reads=0.0, writes=0.0, strays=0.0, seed=0):
        self._probe, self._random = probe, random.Random(seed)
        self.rates = reads, writes, strays
        self.active = False

    def __getattr__(self, name):
        return getattr(self._probe, name)

    def _happens(self, rate):
        return self.active and self._random.random() < rate

    def _flip(self, data, rate):
        bit = self._happens(rate) << self._random.randrange(8 * len(data))
        return (int.from_bytes(data, "little") ^ bit).to_bytes(len(data), "little")

    def read(self, address, size):
        return self._flip(self._probe.read(address, size), self.rates[0])

    def write(self, address, data):
        if self._happens(self.rates[2]):
            address ^= 4 << self._random.randrange(9)
        self._probe.write(address, self._flip(data, self.rates[1]))


@pytest.mark.parametrize("fault", ["reads", "writes", "strays"])
def test_garbling_never_becomes_a_wrong_answer(project, fault):
    firmware = Firmware.read(project().elf)
    with bench("qemu", project()) as board, board.probe() as probe:
        for seed in range(4):
            probe.reset()
            garbling = Garbling(probe, seed=seed, **{fault: 0.1})
            device = attach(garbling, firmware, 0.3, False)
            garbling.active = True
            validation = validate(device, GOOD)
            assert (validation.exit_code, validation.failed) == (Exit.LINK, 0)


def test_a_misread_reply_is_read_again_and_counted(project):
    class MisreadsReplies(Garbling):
        def read(self, address, size):
            return self._flip(self._probe.read(address, size), self.rates[0] * (size == 144))

    with bench("qemu", project()) as board, board.probe() as probe:
        garbling = MisreadsReplies(probe, reads=0.1)
        device = attach(garbling, Firmware.read(board.elf), 10, False)
        garbling.active = True
        validation = validate(device, GOOD)
        assert validation.exit_code == Exit.PASSED and validation.retries > 0


def test_garbling_is_not_taken_for_the_wrong_elf(project):
    with bench("qemu", project()) as board, board.probe() as probe:
        garbling = Garbling(probe, reads=1)
        garbling.active = True
        with pytest.raises(LinkError, match="two readings of flash differ"):
            attach(garbling, Firmware.read(board.elf), 10, False)
