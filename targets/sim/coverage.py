"""Which way each conditional branch has gone, over many calls."""

from collections.abc import Iterator
from ctypes import c_uint32

_SLOTS, _FIELDS = 1 << 14, 3  # BRANCH_SLOTS of `struct branch`, in native/call.h


class Coverage:
    def __init__(self) -> None:
        self.table = (c_uint32 * (_SLOTS * _FIELDS))()
        self.epoch = 1

    def begin_epoch(self) -> None:
        """Let every way count as new again in `Call.new_ways`. `one_way` forgets nothing."""
        self.epoch += 1

    def one_way(self) -> Iterator[tuple[int, bool]]:
        """The address of each branch that has only ever gone one way, and whether it was taken."""
        words = self.table[:]
        slots = zip(*(words[field::_FIELDS] for field in range(_FIELDS)), strict=True)
        for address, fell_through, taken in sorted(slot for slot in slots if any(slot)):
            if not (fell_through and taken):
                yield address, bool(taken)
