"""Finding the function for each operation: by what it does, and failing that by its name."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from pymukummer.errors import InputError
from pymukummer.operations import OPERATIONS, Layer, Operation

from ....sim.machine import Machine
from ....toolchain.executable import Symbol
from ....toolchain.names import words
from ....toolchain.prototypes import Prototype, read_prototypes
from .arrangements import arrangements, usual_arguments
from .footprints import footprints
from .trials import Guess, complete, confirm, variations

# An output that is part of a longer one must not claim the longer one's function.
_LONGEST_FIRST = sorted(OPERATIONS.values(), key=lambda operation: -operation.output_size)


def search(
    elf: Path, progress: Callable[[int, int], object] = lambda done, total: None
) -> list[Guess]:
    """The best guess for each operation that has one, in the order of the table."""
    machine, prototypes = Machine(elf), read_prototypes(elf)
    functions, guesses = machine.executable.functions, []
    for done, symbol in enumerate(functions):
        progress(done, len(functions))
        declared = prototypes.get(symbol.address)
        if guess := next(_by_trial(machine, symbol, declared), None):
            guesses.append(guess)
        elif operation := named_operation(symbol.name):
            table = {"arguments": usual_arguments(operation)}
            confirmed = confirm(machine, symbol, operation, table, declared)
            status = {"returns": "int", "ok": 0} if operation.has_status else {}
            guesses.append(confirmed or Guess(operation, symbol, table | status))
    best = {guess.operation.name: guess for guess in sorted(guesses, key=_merit)}
    return [best[name] for name in OPERATIONS if name in best]


def _by_trial(machine: Machine, symbol: Symbol, declared: Prototype | None) -> Iterator[Guess]:
    tried, is_likely = set(), symbol.is_global or bool(named_operation(symbol.name))
    for footprint in footprints(machine, symbol, declared, is_likely=is_likely):
        fitting = [
            (variation, operation, arrangement)
            for operation in _LONGEST_FIRST
            for arrangement in arrangements(operation, footprint)
            for variation in enumerate(variations(operation))
        ]
        for (rank, variation), operation, arrangement in sorted(fitting, key=lambda f: f[0][0]):
            if (key := (operation.name, footprint.kinds, repr(arrangement), rank)) in tried:
                continue
            tried.add(key)
            table = complete(machine, symbol, operation, footprint.kinds, arrangement, variation)
            # With no prototype, an unused argument means that an integer's width is wrong.
            if table and (declared or all(table["arguments"])):
                table = {**table, "arguments": [text or "size_t 0" for text in table["arguments"]]}
                with suppress(InputError):  # a table that no map may have, such as `uint8 c`
                    if guess := confirm(machine, symbol, operation, table, declared):
                        yield guess


def _merit(guess: Guess) -> tuple[int, ...]:
    """A faulty function that is named for the job is the one to check, not a sound helper."""
    named = named_operation(guess.symbol.name)
    return (
        guess.is_confirmed,
        bool(named and f"_{guess.operation.name}".endswith(f"_{named.name}")),  # qDSA's `sign` too
        not guess.misbehaves,
        guess.symbol.is_global,
        "ok" in guess.table,
        -guess.failures,
        -len(guess.table.keys() & {"coordinates", "montgomery"}),
        # Of the protocol, the outermost function, which users call. Below it, the innermost.
        guess.instructions * (1 if guess.operation.layer is Layer.PROTOCOL else -1),
        -len(guess.symbol.name),
    )


def named_operation(name: str) -> Operation | None:
    """The operation whose name, or usual name, makes up the most of this one's ending."""
    # A name such as f.isra.0 is a compiler's copy, with arguments of its own choosing.
    text = "" if re.search(r"\.(isra|constprop|part)\b", name) else words(name[:500])

    def fit(operation: Operation) -> int:
        endings = f"{operation.name}|{operation.known_as or operation.name}"
        match = re.search(rf"(?<![a-z0-9])(?:{endings})$", text)
        return len(match[0]) if match else 0

    best = max(OPERATIONS.values(), key=fit)
    return best if fit(best) else None
