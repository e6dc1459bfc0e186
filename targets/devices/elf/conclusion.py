"""What a run on an ELF leaves to be said: lengths that went untested, and code that never ran."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from pymukummer.kat import LONGEST_MESSAGE
from pymukummer.plumbing.files import read_bytes

from ...device import Branch
from ...sim.coverage import Coverage
from ...toolchain.executable import MAX_BYTES
from ...toolchain.names import demangled
from ...toolchain.prototypes import read_prototypes
from ...toolchain.source_lines import SourceLines
from .arguments import LENGTH, Integer, IntegerType
from .mapfile import Function, Map

# These come with the compiler, so their branches say nothing about the user's code.
_RUNTIME = re.compile(r"__(aeabi|gnu|riscv)_|__[a-z]+[qhsd]i[0-9]|mem(cpy|set|move|cmp)$")


def narrow_lengths(map_: Map, functions: Sequence[Function]) -> Iterator[str]:
    """A sentence for each function whose length is too narrow a type for some message.

    A map's `max_message` is the user's word that no longer message is ever passed.
    """
    word, functions = map_.machine.word, [f for f in functions if f.operation.takes_message]
    claimed = min(map_.table.get("max_message", LONGEST_MESSAGE), LONGEST_MESSAGE)
    prototypes = read_prototypes(map_.program.elf, [f.entry.address for f in functions])
    for function in functions:
        # On a 32-bit CPU the caller narrows an argument, so only the prototype shows its type.
        declared = prototypes.get(function.entry.address)
        types = [
            IntegerType.named(kind, word).most - argument.offset
            for argument, kind in zip(
                function.arguments, declared.kinds if declared else (), strict=False
            )
            if kind and isinstance(argument, Integer) and argument.name == LENGTH
        ]
        # No object is larger than half of the address space.
        most, possible = min([function.longest_length, *types]), 256**word // 2 - 256
        if most < min(claimed, possible):
            yield (
                f"{function.entry.name} takes a length of at most {most:,}, so a caller's longer"
                f" message is cut short. Widen its type, or if no message is ever longer, put"
                f" max_message = {most} in the map."
            )


def untaken(map_: Map, coverage: Coverage) -> Iterator[Branch]:
    executable = map_.machine.executable
    if not (branches := list(coverage.one_way())):
        return
    lines = SourceLines(read_bytes(map_.program.elf, MAX_BYTES))
    for address, is_taken in branches:
        index = bisect_right(executable.function_starts, address) - 1
        name = demangled(executable.functions[index].name) if index >= 0 else "(no symbol)"
        if not _RUNTIME.match(name):
            place = lines.at(address) or f"{address:#x}"
            yield Branch(name, place, "always taken" if is_taken else "never taken")
