"""The boards that the firmware runs on. Each has its C in firmware/boards/<target>/<name>.c."""

from dataclasses import dataclass, replace

from pymukummer.errors import InputError

from .. import cpus
from .executable import Executable


@dataclass(frozen=True)
class Region:
    start: int
    size: int

    @property
    def end(self) -> int:
        return self.start + self.size

    def holds(self, start: int, size: int) -> bool:
        return self.start <= start <= self.end - size


@dataclass(frozen=True)
class Board:
    name: str
    title: str
    target: str
    simulators: tuple[str, ...]  # the first is the default
    chip: str = ""
    clock_hz: int = 0
    flash: Region = Region(0, 0)
    ram: Region = Region(0, 0)
    programmer: tuple[str, ...] = ()  # the program that flashes it, and how it names the board

    @property
    def cpu(self) -> cpus.Cpu | None:
        """The board's CPU, or None for this computer."""
        return cpus.CPUS.get(self.target)


# The STM32F407 and STM32F415 differ from this chip only in peripherals that we do not use.
_NETDUINO = Board(
    "netduinoplus2",
    "Netduino Plus 2",
    "m4",
    ("unicorn", "qemu"),
    chip="stm32f405",
    clock_hz=16_000_000,
    flash=Region(0x0800_0000, 1024 * 1024),
    ram=Region(0x2000_0000, 128 * 1024),
    programmer=("openocd", "-f", "interface/stlink.cfg", "-f", "target/stm32f4x.cfg"),
)

# The first board of each target is its default.
_BOARDS = (
    Board("host", "this computer", "host", ("host",)),
    Board(
        "mega2560",
        "Arduino Mega 2560",
        "avr",
        ("simavr",),
        chip="atmega2560",
        clock_hz=16_000_000,
        flash=Region(0, 248 * 1024),  # the bootloader has the last 8 KB
        ram=Region(0x200, 8 * 1024),
        programmer=("avrdude", "-p", "m2560", "-c", "wiring", "-D"),
    ),
    Board(
        "microbit",
        "BBC micro:bit v1",
        "m0",
        ("unicorn", "qemu"),
        chip="nrf51822",
        clock_hz=16_000_000,
        flash=Region(0, 256 * 1024),
        ram=Region(0x2000_0000, 16 * 1024),
        programmer=("openocd", "-f", "interface/cmsis-dap.cfg", "-f", "target/nrf51.cfg"),
    ),
    Board(
        "stm32f051",
        "STM32F051 Discovery",
        "m0",
        ("unicorn",),
        chip="stm32f051",
        clock_hz=24_000_000,  # the most that its flash allows with no wait state
        flash=Region(0x0800_0000, 64 * 1024),
        ram=Region(0x2000_0000, 8 * 1024),
        programmer=("openocd", "-f", "board/stm32f0discovery.cfg"),
    ),
    _NETDUINO,
    replace(
        _NETDUINO,
        name="stm32f4discovery",
        title="STM32F4 Discovery",
        simulators=("unicorn",),
        programmer=("openocd", "-f", "board/stm32f4discovery.cfg"),
    ),
    replace(
        _NETDUINO, name="chipwhisperer", title="ChipWhisperer STM32F4", simulators=("unicorn",)
    ),
    Board(
        "rv32imc",
        "bare RV32IMC core",
        "rv32",
        ("unicorn",),
        chip="rv32imc",
        flash=Region(0x2000_0000, 256 * 1024),
        ram=Region(0x8000_0000, 16 * 1024),
    ),
)

BOARDS = {board.name: board for board in _BOARDS}
TARGETS = tuple(dict.fromkeys(board.target for board in _BOARDS))
CPUS = tuple(dict.fromkeys(board.target for board in _BOARDS if board.cpu))  # all but the host

# The porting kit's firmware runs on this one. Ours is too large for it.
_UNO = Board(
    "uno",
    "Arduino Uno",
    "avr",
    ("simavr",),
    chip="atmega328p",
    clock_hz=16_000_000,
    flash=Region(0, 32 * 1024),
    ram=Region(0x100, 2 * 1024),
)
SIMULATED_BOARDS = BOARDS | {_UNO.name: _UNO}


def board_for(firmware: Executable, name: str | None = None) -> Board:
    """The simulated board that a user's firmware was built for, or the named one if that fits."""
    cpu = firmware.cpu
    boards = [board for board in SIMULATED_BOARDS.values() if name in (None, board.name)]
    fitting = [
        board
        for board in boards
        # A Cortex-M also runs a smaller core's code, but we try that only for a named board.
        if board.cpu and (board.cpu.elf.machine == cpu.elf.machine if name else board.cpu is cpu)
        if firmware.chip in ("", board.chip) and _holds(board, firmware)
    ]
    if len({board.chip for board in fitting}) == 1:  # Boards with one chip are simulated alike.
        return fitting[0]
    if fitting:
        raise InputError(
            f"it fits {' and '.join(b.name for b in fitting)}: choose one with --board"
        )
    start = min((section.stored_at for section in firmware.sections if section.data), default=0)
    offered = (f"{b.name} ({b.chip}, flash at {b.flash.start:#x})" for b in boards if b.cpu)
    raise InputError(
        f"firmware for {firmware.chip or cpu.title} with {firmware.flash_bytes:,} bytes at"
        f" {start:#x} and {firmware.ram_bytes:,} of variables does not fit"
        f" {', '.join(offered) or name}. `validate --elf` can call its functions with no board"
    )


def _holds(board: Board, firmware: Executable) -> bool:
    stored = [(s.stored_at, s.size) for s in firmware.sections if s.data]
    offset = firmware.cpu.elf.data_offset
    variables = [(s.address - offset, s.size) for s in firmware.sections if s.writable]
    return (
        board.flash.start in dict(stored)  # where it starts after a reset
        and all(board.flash.holds(*span) for span in stored)
        and all(board.ram.holds(*span) or board.flash.holds(*span) for span in variables)
    )


def find_board(target: str, name: str | None = None) -> Board:
    """The named board, or the target's default."""
    choices = {board.name: board for board in _BOARDS if board.target == target}
    if not choices:
        raise InputError(f"no firmware target is named {target!r}; there are {', '.join(TARGETS)}")
    if name is not None and name not in choices:
        raise InputError(f"{target} has no board {name!r}; it has {', '.join(choices)}")
    return choices[name or next(iter(choices))]
