"""Running one call many times, each time with one instruction skipped, as a glitch might.

A clean run leads, and each try starts from a snapshot of it, so only the rest of the call is run.
native/skip.h has the emulators' side.
"""

import ctypes
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum

from pymukummer.errors import ToolError

from .cores import Account
from .machine import Call, Machine, Sized

UNSKIPPABLE = 1  # A trace adds this to the address of an instruction inside an IT block.

_STACK_MARGIN = 1024  # bytes that are restored below the clean run's stack

_Snapshot = list[tuple[memoryview, bytes]]


class Ending(IntEnum):
    """`enum outcome` of native/skip.h."""

    RETURNED = 0
    STOPPED = 1  # it crashed, or ran past the limit
    REJOINED = 2  # its whole state became that of the clean run


class Skipper:
    """A skipper starts from the machine's present memory, and leaves it as the clean call does."""

    def __init__(
        self, machine: Machine, function: str | int, arguments: Sequence[int | Sized]
    ) -> None:
        self._machine, self._target = machine, (function, arguments)
        self._library, self._handle = machine.core.library, machine.core.handle
        self._library.skip_advance.restype = ctypes.c_uint64
        self._start = machine.snapshot(machine.scratch.size)
        self.clean = machine.call(function, *arguments)
        if self.clean.crash:
            self.clean.check()
        self._stack = self.clean.stack + _STACK_MARGIN
        self._end = machine.snapshot(self._stack)

        self._begin()
        self.trace = array("I", bytes(4 * self.clean.instructions))  # the addresses, in order
        length = self._advance(len(self.trace), self.trace)
        del self.trace[length:]

    def tries(self, steps: Iterable[int], limit: int) -> Iterator[tuple[int, Ending, Call]]:
        """Skip each of these steps of the trace in turn, and run on for at most `limit` more.

        At each yield the memory is as that try left it. The Call has that try's return value,
        and its other fields are the clean call's.
        """
        self._begin()
        position, convention = 0, self._machine.cpu.convention
        for step in sorted(steps):
            position += self._advance(step - position)
            memory, account = self._machine.snapshot(self._stack), Account(cycle_limit=limit)
            ending = Ending(self._library.skip_try(self._handle, ctypes.byref(account)))
            registers = account.registers[:]
            values = {size: convention.result(registers, size) for size in self.clean.values}
            yield step, ending, replace(self.clean, value=values[convention.word], values=values)
            _restore(memory)
        self._advance(len(self.trace) - position)
        if any(place != content for place, content in self._end):
            raise ToolError("the emulator's fast path disagrees with its exact one")

    def _begin(self) -> None:
        _restore(self._start)
        function, arguments = self._target
        self._machine.call(function, *arguments, limit=0)  # This only sets the registers.
        self._library.skip_begin(self._handle, self._machine.core.end)

    def _advance(self, count: int, trace: "array[int] | None" = None) -> int:
        addresses = ctypes.c_void_p(trace.buffer_info()[0]) if trace else None
        return int(self._library.skip_advance(self._handle, ctypes.c_uint64(count), addresses))


def _restore(snapshot: _Snapshot) -> None:
    for place, content in snapshot:
        place[:] = content
