"""A simulated core or cluster, driven at its pins as docs/reference/fpga.md describes."""

import ctypes
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pymukummer.encoding import ELEMENT_SIZE, integers, le
from pymukummer.errors import ToolError
from pymukummer.operations import Operation

from ..interface import READ_CYCLES, RESET_CYCLES
from ..tools import verilator

_PATIENCE_CYCLES = 100_000


@dataclass(frozen=True)
class Variable:
    name: str
    address: int
    width: int  # of a word, in bits; 0 for a pin
    word_size: int
    words: int

    @property
    def bits(self) -> int:
        return self.width * self.words

    def flip(self, bit: int) -> None:
        word, bit = divmod(bit, self.width)
        byte = ctypes.c_uint8.from_address(self.address + word * self.word_size + bit // 8)
        byte.value ^= 1 << bit % 8


class Pins:
    def __init__(self, library: ctypes.CDLL, model: ctypes.c_void_p) -> None:
        self._library, self._model = library, model
        self._variables: dict[str, Variable] = {}
        address, shape = ctypes.c_void_p(), (ctypes.c_int * 3)()
        while name := library.describe(model, len(self._variables), ctypes.byref(address), shape):
            self._variables[name.decode()] = Variable(name.decode(), address.value or 0, *shape)

    @property
    def registers(self) -> list[Variable]:
        """Every flip-flop and writable memory, if they were exposed."""
        return [variable for variable in self._variables.values() if variable.width]

    def __getitem__(self, pin: str) -> int:
        variable = self._variables[pin]
        return int.from_bytes(ctypes.string_at(variable.address, variable.word_size), sys.byteorder)

    def set(self, **values: int) -> None:
        for pin, value in values.items():
            size = self._variables[pin].word_size
            ctypes.memmove(self._variables[pin].address, value.to_bytes(size, sys.byteorder), size)

    def tick(self, cycles: int = 1) -> None:
        self._library.tick(self._model, cycles, False)

    def reset(self, cycles: int = RESET_CYCLES) -> None:
        self.set(rst=1)
        self.tick(cycles)
        self.set(rst=0)

    def write(self, slots: int, inputs: bytes) -> None:
        for address, word in enumerate(integers(inputs)):
            self.set(write=slots, address=address, data=word)
            self.tick()
        self.set(write=0)

    def start(self, operation: Operation, check: bool) -> None:
        self.set(start=1, opcode=operation.opcode, check=check)
        self.tick()
        self.set(start=0)

    def wait(self) -> int:
        """The cycles until every core is idle."""
        cycles: int = self._library.tick(self._model, _PATIENCE_CYCLES, True)
        if self["busy"]:
            raise ToolError(f"the core is still busy after {cycles:,} cycles")
        return cycles

    def read(self, operation: Operation, slot: int) -> bytes:
        outputs = b""
        for address in range(operation.output_size // ELEMENT_SIZE):
            self.set(slot=slot, address=address)
            self.tick(READ_CYCLES)
            outputs += le(self["result"])
        return outputs

    def pair(self, operation: Operation, first: bytes, second: bytes) -> tuple[bytes, bytes, int]:
        """Both slots' outputs, and the cycles for which the core was busy."""
        self.write(0b01, first)
        self.write(0b10, second)
        self.start(operation, check=False)
        cycles = self.wait()
        return self.read(operation, 0), self.read(operation, 1), cycles


@contextmanager
def simulated(verilog: str, expose_registers: bool = False) -> Iterator[Pins]:
    header = verilog.partition("\n);")[0]
    ports = re.findall(r"^ +(?:input|output) \w+ (?:\S+\] )?(\w+)", header, re.MULTILINE)
    files = {
        "design.v": _exposed(verilog) if expose_registers else verilog,
        "pins.inc": "".join(f"PIN({port})\n" for port in ports),
    }
    library = ctypes.CDLL(str(verilator.library(files, "pins.cpp")))
    library.create.restype, library.describe.restype = ctypes.c_void_p, ctypes.c_char_p
    model = ctypes.c_void_p(library.create())
    try:
        yield Pins(library, model)
    finally:
        library.destroy(model)


def _exposed(verilog: str) -> str:
    """The design with its registers and writable memories open to the driver."""
    declaration = r"\breg (\[\S+\] )?(?!sequencer_rom\b)\w+( \[\S+\])?(?= =|;)"
    return re.sub(declaration, r"\g<0> /*verilator public_flat_rw*/", verilog)
