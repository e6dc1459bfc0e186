"""What a host must know to reach the core. It needs no Amaranth."""

from enum import IntEnum, IntFlag

NAME = "pymukummer FPGA core"

# The core's pins and their widths: its inputs, and then its outputs. In this order, from the
# lowest bit, they are also the data register of IR_CORE.
COMMAND = {"data": 128, "opcode": 8, "address": 3, "write": 2, "slot": 1, "check": 1, "start": 1}
STATUS = {"result": 128, "cycles": 14, "valid": 1, "busy": 1}
READ_CYCLES = 3  # from `slot` and `address` to `result`
RESET_CYCLES = 16

# The core adds two commands to the device protocol. The body of each is an input for slot 1, which
# the next operation uses beside its own. After the second, the slots must still agree.
SECOND_SLOT, SECOND_SLOT_CHECKED = 0x0F, 0x0E
FIGURES_SIZE = 6  # bytes of cycle count and stack use, before the outputs of an answer

IDCODE = 0x14B4D001  # the TAP's identity; its manufacturer field is empty
IR_BITS = 4
IR_IDCODE, IR_CORE = 0b0001, 0b0010

BUS_ID = 0x4D4B0001  # "MK", and the version of the register map
WINDOW_SIZE = 0x400  # bytes of the bus's addresses for each core
MAX_CORES = 16


class Register(IntEnum):
    """Offsets in a core's window. docs/reference/fpga.md describes them."""

    ID = 0x000
    CORES = 0x004
    CONTROL = 0x008
    STATUS = 0x00C
    INTERRUPT_ENABLE = 0x010
    CYCLES = 0x014
    INPUT0 = 0x080
    INPUT1 = 0x100
    INPUT_BOTH = 0x180
    OUTPUT0 = 0x200
    OUTPUT1 = 0x280


class Control(IntFlag):
    CHECK = 0x100  # the opcode is in the bits below it


class Status(IntFlag):
    BUSY = 1
    VALID = 2
    DONE = 4


def address_bits(cores: int) -> int:
    return (cores * WINDOW_SIZE - 1).bit_length()
