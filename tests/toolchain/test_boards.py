"""Each board's support code on its simulator, without the library or the harness."""

import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import serial

from pymukummer.errors import InputError
from pymukummer.targets.sim import serve
from pymukummer.targets.toolchain.boards import BOARDS
from pymukummer.targets.toolchain.build import build

from support import need

TOOLS = {"host": ["cc"], "simavr": ["avr-gcc"], "unicorn": [], "qemu": ["qemu-system-arm"]}
EVERY_WAY = [(name, simulator) for name, board in BOARDS.items() for simulator in board.simulators]
UNWRITABLE = 0xFFFF_FFF1


class Client:
    def __init__(self, served, port):
        self.process, self.port = served.process, port

    def send(self, letter, word=0):
        self.port.write(letter.encode() + word.to_bytes(4, "little"))

    def ask(self, letter, word=0):
        self.send(letter, word)
        reply = self.port.read(4)
        assert len(reply) == 4
        return int.from_bytes(reply, "little")


@contextmanager
def running(sources, board, simulator=None):
    need(*TOOLS[simulator or BOARDS[board].simulators[0]])
    image = build(BOARDS[board].target, board=board, sources=sources)
    with serve(image, simulator) as served, serial.Serial(served.port, timeout=30) as port:
        if simulator == "qemu":
            wait_until_asleep(served.process)
        yield Client(served, port)
    assert served.process.poll() is not None


def wait_until_asleep(process):
    """Like the real one, QEMU's STM32 drops the bytes that arrive before its UART is on."""
    calm, deadline = 0, time.monotonic() + 30
    while calm < 10 and time.monotonic() < deadline:
        time.sleep(0.02)
        states = set()
        for thread in Path(f"/proc/{process.pid}/task").iterdir():
            with suppress(OSError):  # it may have ended
                states.add((thread / "stat").read_text().rpartition(")")[2].split()[0])
        calm = calm + 1 if states == {"S"} else 0


def cpu_ticks(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return int(user) + int(system)


@pytest.mark.parametrize(("board", "simulator"), EVERY_WAY)
def test_a_board_starts_echoes_every_byte_and_rests(bare_firmware, board, simulator):
    with running(bare_firmware(), board, simulator) as client:
        assert [client.ask(letter) for letter in "nds"] == [0, 0x01020304, 1]
        words = [bytes(range(start, start + 4)) for start in range(0, 256, 4)] * 4
        client.port.write(b"".join(b"e" + word for word in words))
        assert client.port.read(1024) == b"".join(words)
        before = cpu_ticks(client.process)
        time.sleep(0.3)
        assert cpu_ticks(client.process) - before < 5  # of 30, if it were spinning


@pytest.mark.slow
@pytest.mark.parametrize(("board", "simulator"), EVERY_WAY)
def test_a_board_resets_after_a_fault(bare_firmware, board, simulator):
    with running(bare_firmware(), board, simulator) as client:
        assert [client.ask("n"), client.ask("n")] == [0, 1]
        client.send("w", UNWRITABLE)
        client.port.timeout = 1
        for _ in range(20):  # bytes sent during the reset are lost, so any five must do
            client.port.write(b"nnnnn")
            if reply := client.port.read(4):
                break
        assert reply == bytes(4)


@pytest.mark.parametrize(
    ("board", "turn"), [("mega2560", 6), ("microbit", 4), ("stm32f051", 4), ("netduinoplus2", 5)]
)
def test_cycle_counts_are_exact_across_every_wrap(bare_firmware, board, turn):
    near_wraps = [2**bits // turn + d for bits in (10, 16, 17) for d in range(-12, 3)]
    with running(bare_firmware(), board) as client:
        overhead = client.ask("c", 1) - turn
        for turns in [*near_wraps, 2**24 // turn + 1]:
            assert client.ask("c", turns) - overhead == turn * turns


def test_the_avr_counts_past_its_coarse_timer(bare_firmware):
    turns = 2**26 // 6 + 100
    with running(bare_firmware(), "mega2560") as client:
        interrupt = client.ask("c", turns) - client.ask("c", 1) - 6 * (turns - 1)
    assert 0 < interrupt < 50


@pytest.mark.parametrize("board", ["microbit", "netduinoplus2"])
def test_qemu_does_not_pass_its_timer_off_as_cycles(bare_firmware, board):
    with running(bare_firmware(), board, "qemu") as client:
        assert client.ask("c", 100_000) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "line", "wrong", "complaint"),
    [
        ("mega2560", "UCSR0A = _BV(U2X0);", "", "58824 baud"),
        ("microbit", "TX_PIN = 24", "TX_PIN = 9", "not on the pins"),
        ("microbit", "UART_STARTTX = 1;", "", "not started"),
        ("stm32f051", "RCC_APB2ENR |= APB2ENR_USART1EN;", "", "not clocked"),
        ("stm32f051", "AF_USART1 = 1", "AF_USART1 = 7", "not given to USART1"),
        ("stm32f051", "PLL_INPUT_HZ - 2", "PLL_INPUT_HZ - 3", "96154 baud"),
        ("netduinoplus2", "GPIO_PORT = 'B'", "GPIO_PORT = 'A'", "not given to USART1"),
        ("stm32f4discovery", "USART_NUMBER 2", "USART_NUMBER 1", "not given to USART1"),
        ("stm32f4discovery", "RX_PIN = 3", "RX_PIN = 4", "not given to USART2"),
        ("chipwhisperer", "RX_PIN = 10", "RX_PIN = 7", "not given to USART1"),
        ("stm32f4discovery", "    ENABLE_USART();", "", "USART2 is not clocked"),
        ("netduinoplus2", "    ENABLE_USART();", "", "USART1 is not clocked"),
        ("netduinoplus2", "TX_PIN = 6", "TX_PIN = 5", "not given to USART1"),
    ],
)
def test_a_simulator_refuses_what_silicon_would(
    bare_firmware, capfd, board, line, wrong, complaint
):
    file = "stm32f4.h" if "ENABLE_USART" in line else f"{board}.c"
    sources = bare_firmware((f"boards/{BOARDS[board].target}/{file}", line, wrong))
    with running(sources, board) as client:
        client.send("e")
        said, deadline = "", time.monotonic() + 30
        while not said.endswith("\n") and time.monotonic() < deadline:
            time.sleep(0.01)
            said += capfd.readouterr().err
        assert client.port.in_waiting == 0
    assert complaint in said


def test_a_board_runs_only_on_its_own_simulators(bare_firmware):
    with pytest.raises(InputError, match="stm32f051 runs on unicorn, not qemu"):
        serve(build("m0", board="stm32f051", sources=bare_firmware()), "qemu")
