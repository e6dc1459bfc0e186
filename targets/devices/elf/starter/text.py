"""The starter map as a file to read and edit."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator

from pymukummer.operations import OPERATIONS
from pymukummer.plumbing.text import one_line

from ....toolchain.executable import Executable
from ....toolchain.names import demangled
from ...maps.tables import VERSION, Table
from ..arguments import field_sizes
from .choosing import Choice
from .questions import Draft
from .trials import Guess

_HEAD = """\
# A confirmed function gave the model's answers on a few inputs, in an emulator. That shows how to
# call it, not that it is right: `validate` with this map does the rest.
#
# `unconfirmed` lists what is either a convention of your code or a bug. No check passes until you
# have mended the code and written a new map, or else deleted that key to say that it is meant.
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


def starter(executable: Executable, choice: Choice, draft: Draft) -> str:
    top = "".join(_lines({"version": VERSION, "cpu": executable.cpu.name, **draft.top}))
    counts = Counter(guess.operation.name for guess in choice.kept)
    tables = [
        _table(executable, guess, table, counts[guess.operation.name] > 1)
        for guess, table in draft.tables.items()
    ]
    left_out = [
        _comment(f"{demangled(guess.symbol.name)} is not mapped as {guess.operation.name}: {why}.")
        for guess, why in choice.left_out.items()
    ]
    others = [
        f"#   [{name}] {', '.join(field_sizes(operation))}\n"
        for name, operation in OPERATIONS.items()
        if name not in counts
    ]
    ending = "".join([*left_out, "# Not found, with their fields:\n", *others])
    return "\n".join([_HEAD, top, *tables, ending])


def _table(executable: Executable, guess: Guess, table: Table, has_rivals: bool) -> str:
    operation = guess.operation
    fields = (f"{name} ({size or 'any'})" for name, size in field_sizes(operation).items())
    heading = f"[[{operation.name}]]" if has_rivals else f"[{operation.name}]"
    state = "FAILS" if guess.failure else "UNCONFIRMED" if "unconfirmed" in table else "confirmed"
    advice = (
        f"This function will fail, because {guess.failure}. If it is called in another way or"
        " needs `setup`, mend this table. If it is meant to do something else, delete the table."
    )
    return "".join(
        [
            f"{heading}  # {state}\n",
            _comment(advice) if guess.failure else "",
            _comment(operation.summary),
            f"# Fields, with their bytes: {', '.join(fields)}\n",
            f"symbol = {_symbol(executable, guess)}\n",
            *_lines(table),
        ]
    )


def _lines(table: Table, prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        if type(value) is dict:
            yield from _lines(value, f"{key}.")
        elif key == "unconfirmed":
            texts = (json.dumps(one_line(text), ensure_ascii=False) for text in value)
            yield "".join([f"{key} = [\n", *(f"    {text},\n" for text in texts), "]\n"])
        else:
            yield f"{prefix}{key} = {json.dumps(value)}\n"


def _comment(text: str) -> str:
    return "".join(f"# {line}\n" for line in textwrap.wrap(one_line(" ".join(text.split())), 98))


def _symbol(executable: Executable, guess: Guess) -> str:
    """The most readable way to name the function that names no other."""
    symbol, name = guess.symbol, demangled(guess.symbol.name)
    if name.isascii() and name.isprintable():
        if sum(demangled(function.name) == name for function in executable.functions) == 1:
            return json.dumps(name)
        if symbol.is_global:
            return json.dumps(symbol.name)
    return f"{symbol.address:#x}"
