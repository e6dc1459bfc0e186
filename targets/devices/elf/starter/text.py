"""The starter map as a file to read and edit."""

import json
import textwrap
from collections.abc import Sequence

from pymukummer.operations import OPERATIONS

from ....toolchain.executable import Executable
from ....toolchain.names import demangled
from ...maps.tables import VERSION
from ..arguments import field_sizes
from .trials import Guess

_HEAD = """\
# A confirmed function gave the model's answers on a few inputs, in an emulator. That shows how to
# call it, not that it is right: `validate` with this map does the rest.
#
# An argument is one of:
#   "a"                      a pointer to a field of the operation
#   "uint64 length"          an integer by value; also "uint16 c", "int bits - 1", or "int 251"
#   "signature || message"   a pointer to fields that lie one after another
#   "a -> r"                 a pointer to a buffer that holds a before the call, and r after it
#   "scratch[64]"            a pointer to working space
#
# A table may also have:
#   returns = "int"          the type of a status that the function returns, and with it
#   ok = 0                   the status that means success
#   aliased = true           if the output may be the same buffer as an input
#   misaligned = false       if even byte strings must be aligned
#   elements_below = "q"     if field elements must be fully reduced on the way in
#   coordinates.r = [1, 2, 3, -4]    if a field's elements are in another order, or negated
#   montgomery = "2^128"             if x is stored as x·R
#   limbs = [26, 26, 25, 25, 25]     if an element is not 16 little-endian bytes
"""


def starter(executable: Executable, guesses: Sequence[Guess]) -> str:
    top = (
        f'version = {VERSION}\ncpu = "{executable.cpu.name}"\n'
        f"lazy = {json.dumps(any(guess.is_lazy for guess in guesses))}"
        "  # whether inner field elements may come out as q or more\n"
    )
    others = [
        f"#   [{name}] {', '.join(field_sizes(operation))}\n"
        for name, operation in OPERATIONS.items()
        if all(guess.operation is not operation for guess in guesses)
    ]
    tables = (_table(executable, guess) for guess in guesses)
    return "\n".join([_HEAD, top, *tables, "".join(["# Not found, with their fields:\n", *others])])


def _table(executable: Executable, guess: Guess) -> str:
    operation = guess.operation
    fields = (f"{name} ({size or 'any'})" for name, size in field_sizes(operation).items())
    lines = [
        f"[{operation.name}]  # "
        + ("confirmed" if guess.is_confirmed else "NOT confirmed: only its name fits"),
        *(f"# {line}" for line in textwrap.wrap(operation.summary, 94)),
        f"# Fields, with their bytes: {', '.join(fields)}",
        f"symbol = {_symbol(executable, guess)}",
    ]
    for key, value in guess.table.items():
        pairs = (
            [(f"{key}.{k}", v) for k, v in value.items()] if type(value) is dict else [(key, value)]
        )
        lines += [f"{name} = {json.dumps(setting)}" for name, setting in pairs]
    return "".join(f"{'' if guess.is_confirmed else '# '}{line}\n" for line in lines)


def _symbol(executable: Executable, guess: Guess) -> str:
    """The most readable way to name the function that names no other."""
    symbol, name = guess.symbol, demangled(guess.symbol.name)
    if name.isascii() and name.isprintable():
        if sum(demangled(function.name) == name for function in executable.functions) == 1:
            return json.dumps(name)
        if symbol.is_global:
            return json.dumps(symbol.name)
    return f"{symbol.address:#x}"
