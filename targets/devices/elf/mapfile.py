"""The map: a TOML file that says which function does each operation, and how to call it."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pymukummer.errors import InputError
from pymukummer.operations import OPERATIONS, Form, Layer, Operation

from ...cpus import cpu_named
from ...sim.machine import Machine, MissingSymbolError
from ...toolchain.executable import Executable, Symbol
from ...toolchain.linking import Linked, linked
from ...toolchain.names import demangled
from ..maps.bounds import are_below, read_bound
from ..maps.representation import SHARED_KEYS, TABLE_KEYS, Representation, read_representation
from ..maps.tables import Table, about, read_map_table, refuse_unknown, require
from .arguments import (
    LENGTH,
    STATUS,
    Argument,
    Buffer,
    Integer,
    IntegerType,
    Piece,
    Slice,
    Status,
    is_written,
    parse,
)
from .sealed import as_built, is_hedged

_MAX_ARGUMENTS = 32
_TOP_KEYS = (
    "version",
    "cpu",
    "lazy",
    "hedged",
    "max_message",
    "setup",
    "unconfirmed",
    *SHARED_KEYS,
)
_FUNCTION_KEYS = (
    *("symbol", "arguments", "returns", "ok", "aliased", "misaligned", "elements_below"),
    *("public", "spare_bits", "unconfirmed", *TABLE_KEYS),
)


@dataclass(frozen=True)
class Function:
    """One table of a map."""

    representation: Representation
    entry: Symbol
    arguments: tuple[Argument, ...]  # made of the fields as they are stored
    returns: IntegerType | None  # the type of a status in the return register
    is_ok: Callable[[int], bool]  # whether a status means success; with none, it never refuses
    aliased: frozenset[str]  # the inputs that are also tried in the output's buffer
    promises_aliasing: bool  # False if aliasing is tried only because callers tend to expect it
    misaligned: frozenset[Buffer]  # those that may lie at any address
    elements_below: int
    public_status: bool = False  # Its time may show its status.
    public_results: tuple[Symbol, ...] = ()  # Its time may show what these functions return.
    unconfirmed: tuple[str, ...] = ()  # The starter's questions, which the user has yet to answer.
    spare_bits: int | None = None  # For a proof, an input's limbs may exceed their widths by this.
    needs_eight: bool = False  # Its aligned buffers must lie at multiples of 8, and not just of 4.

    @property
    def operation(self) -> Operation:
        return self.representation.operation

    @property
    def longest_length(self) -> int:
        """The longest message whose length fits every integer that passes it."""
        pieces = _pieces(self.arguments)
        lengths = (p for p in pieces if isinstance(p, Integer) and p.name == LENGTH)
        return min((length.type.most - length.offset for length in lengths), default=sys.maxsize)

    def sharing(self, alias: int | None) -> list[Buffer]:
        """That input's buffer and then the output's, if the map lets them be the same buffer."""
        operation = self.operation
        if alias is None or operation.inputs[alias].name not in self.aliased:
            return []
        buffers = [argument for argument in self.arguments if isinstance(argument, Buffer)]
        source = next(b for b in buffers if operation.inputs[alias].name in b.fields)
        target = next(b for b in buffers if operation.outputs[0].name in b.fields)
        is_free = all(map(is_written, target.before)) and not source.overwritten
        return [source, target] if is_free and source is not target else []

    def encode(self, inputs: tuple[bytes, ...]) -> tuple[bytes, ...] | None:
        """The inputs as the function stores them, or None if it does not take them."""
        if not are_below(self.elements_below, self.operation, inputs):
            return None
        stored = self.representation.encode(inputs)
        values = dict(
            zip((part.name for part in self.operation.inputs), stored or (), strict=False)
        )
        numbers = (
            p for p in _pieces(self.arguments) if isinstance(p, Integer) and p.name in values
        )
        return stored if all(n.type.holds(n.value(values)) for n in numbers) else None


@dataclass(frozen=True)
class Map:
    program: Linked
    machine: Machine
    table: Table  # the file, as it was read
    functions: dict[str, Function]  # for each operation, the function of its first table
    further: dict[str, list[Function]]  # for each operation, the functions of any other tables
    lazy: bool
    hedged: bool
    max_message: int
    setup: tuple[Symbol, ...]
    unconfirmed: tuple[str, ...]

    def all_functions(self, name: str) -> list[Function]:
        return [self.functions[name], *self.further.get(name, ())]

    def doubts(self, names: Collection[str] | None = None) -> Iterator[str]:
        """A sentence for each question that is still open about these operations, or about all."""
        remedy = "If that is meant, delete `unconfirmed` from"
        for question in self.unconfirmed:
            yield f"The map is unconfirmed: {question} {remedy} its top."
        for name in self.functions:
            for function in self.all_functions(name) if names is None or name in names else ():
                if questions := " ".join(function.unconfirmed):
                    yield f"[{name}] is unconfirmed: {questions} {remedy} its table."


def read_map(
    path: Path, elf: Path, needed: Collection[str] = OPERATIONS, code: Executable | None = None
) -> Map:
    """A table whose symbol the ELF lacks is left out, unless its operation is `needed`.

    `code` is run in place of what the ELF holds.
    """
    table = read_map_table(path)
    with about(f"{path}: cpu"):
        cpu = cpu_named(str(table["cpu"])[:40]) if "cpu" in table else None
    program = linked(elf, cpu)
    machine = Machine(code or program.elf, cpu)
    with about(str(path)):
        return _map(table, program, machine, needed)


def tables_of(top: Table, name: str) -> list[Any]:
    """An operation has one table under [name], or one under each [[name]]."""
    given = top.get(name, [])
    return given if type(given) is list else [given]


def _map(table: Table, program: Linked, machine: Machine, needed: Collection[str]) -> Map:
    refuse_unknown(table, (*_TOP_KEYS, *OPERATIONS), _FUNCTION_KEYS)
    lazy, hedged = table.get("lazy", False), table.get("hedged", False)
    setup, longest = table.get("setup", []), table.get("max_message", sys.maxsize)
    require(type(lazy) is bool, "lazy", "give true or false")
    require(type(hedged) is bool, "hedged", "give true or false")
    require(type(longest) is int and longest >= 0, "max_message", "give a number of bytes")
    require(type(setup) is list, "setup", 'give a list of functions, such as ["init"]')
    with about("setup"):
        entries = tuple(entry_of(symbol, machine) for symbol in setup)
    found: dict[str, list[Function]] = {}
    for name, operation in OPERATIONS.items():
        require(table.get(name) != [], name, f"write it as a table, under the heading [{name}]")
        for each in tables_of(table, name):
            with suppress(*([] if name in needed else [MissingSymbolError])):
                built = as_built(operation, machine.executable.symbols)
                function = read_function(built, {**table, name: each}, machine)
                found.setdefault(name, []).append(function)
    fitting = (_longest_message(f, machine) for functions in found.values() for f in functions)
    return Map(
        program,
        machine,
        table,
        {name: functions[0] for name, functions in found.items()},
        {name: functions[1:] for name, functions in found.items()},
        lazy,
        hedged or is_hedged(machine.executable.symbols),
        min(longest, min(fitting, default=0)),
        entries,
        _strings(table, "unconfirmed", "unconfirmed"),
    )


def _longest_message(function: Function, machine: Machine) -> int:
    """The longest message that its lengths can hold, and that leaves room for the stack."""
    copies = sum(isinstance(a, Buffer) and a.grows for a in function.arguments)
    room = (machine.spare or machine.scratch.size // 2) // max(copies, 1)
    return min(room, function.longest_length)


def _strings(table: Table, key: str, title: str) -> tuple[str, ...]:
    given = table.get(key, [])
    is_list = type(given) is list and all(type(text) is str for text in given)
    require(is_list, title, "give a list of strings")
    return tuple(given)


def read_function(operation: Operation, top: Table, machine: Machine) -> Function:
    name, table = operation.name, top[operation.name]
    require(type(table) is dict, name, f"write it as a table, under the heading [{name}]")
    refuse_unknown(table, _FUNCTION_KEYS, _TOP_KEYS, name)
    representation = read_representation(operation, top, table)
    with about(f"{name}.symbol"):
        entry = entry_of(table.get("symbol"), machine)
    with about(f"{name}.arguments"):
        arguments = _arguments(table.get("arguments"), representation.stored, machine)
    with about(f"{name}.returns"):
        kind = table.get("returns", "void")
        returns = None if kind == "void" else IntegerType.named(str(kind), machine.word)
    with about(f"{name}.ok"):
        statuses = [piece.type for piece in _pieces(arguments) if isinstance(piece, Status)]
        is_ok = _meaning(table.get("ok"), [*statuses, returns] if returns else statuses, operation)

    buffers = [argument for argument in arguments if isinstance(argument, Buffer)]
    fields = {field for buffer in buffers for field in buffer.fields}
    with about(f"{name}.aliased"):
        choice = table.get("aliased", operation.layer is Layer.PROTOCOL)
        aliased = _chosen(choice, fields & {part.name for part in operation.inputs})
    with about(f"{name}.misaligned"):
        misaligned = _misaligned(table.get("misaligned"), buffers, fields, operation)
    public = _strings(table, "public", f"{name}.public")
    with about(f"{name}.public"):
        if STATUS in public and not (statuses or returns):
            raise InputError("this function has no status")
        public_results = tuple(entry_of(text, machine) for text in public if text != STATUS)
    spare_bits = table.get("spare_bits")
    has_limbs = any(len(how.limbs.widths) > 1 for how in representation.elements.values())
    is_usable = spare_bits is None or (
        type(spare_bits) is int and 0 <= spare_bits < 64 and has_limbs
    )
    require(is_usable, f"{name}.spare_bits", "it needs `limbs`, and a number of bits below 64")
    return Function(
        representation,
        entry,
        arguments,
        returns,
        is_ok,
        aliased,
        "aliased" in table,
        misaligned,
        read_bound(operation, table),
        STATUS in public,
        public_results,
        _strings(table, "unconfirmed", f"{name}.unconfirmed"),
        spare_bits,
        table.get("misaligned") is False
        or any(e.limbs.size == 8 for e in representation.elements.values()),
    )


def entry_of(symbol: Any, machine: Machine) -> Symbol:
    """The function that a user means by this name or address."""
    executable = machine.executable
    if type(symbol) is int:
        if not any(s.executable and 0 <= symbol - s.address < s.size for s in executable.sections):
            raise InputError("the ELF has no code at that address")
        return Symbol(f"the function at {symbol & ~1:#x}", symbol & ~1, 0, True, True)
    if type(symbol) is not str:
        raise InputError("give the function's name in quotes, or its address")
    if not executable.functions:
        raise InputError("the ELF is stripped; use an unstripped copy, or give an address")
    # Rust's mangled names change from build to build, so the author's own may be given.
    written = [f for f in executable.functions if demangled(f.name) == symbol]
    found = written[0] if written and symbol not in executable.symbols else machine.symbol(symbol)
    if not found.is_function:
        raise InputError(
            f"{symbol!r} is not marked as a function; if it is one, give {found.address:#x}"
        )
    namesakes = [f"{f.address:#x}" for f in written]
    if len(namesakes) > 1 and not (found.is_global and found.name == symbol):
        raise InputError(f"several functions are named {symbol!r}; give {' or '.join(namesakes)}")
    return found


def _arguments(texts: Any, operation: Operation, machine: Machine) -> tuple[Argument, ...]:
    if type(texts) is not list or not all(type(text) is str for text in texts):
        raise InputError('give a list of strings in the order of the prototype, such as ["r", "a"]')
    if len(texts) > _MAX_ARGUMENTS:
        raise InputError(f"give at most {_MAX_ARGUMENTS}")
    arguments = []
    for text in texts:
        with about(repr(text[:60])):
            arguments.append(parse(text, operation, machine))
    _require_every_field(arguments, operation)
    return tuple(arguments)


def _require_every_field(arguments: list[Argument], operation: Operation) -> None:
    entering = [p for a in arguments for p in (a.before if isinstance(a, Buffer) else [a])]
    given = {piece.name for piece in entering if isinstance(piece, Slice | Integer)}
    if "expanded_secret" in given:
        given.add("secret")
    needed = [part.name for part in operation.inputs]
    for name in [*needed, LENGTH] if "message" in needed else needed:
        if name not in given:
            raise InputError(f"no argument passes {name}; add one")
    leaving = [piece for a in arguments if isinstance(a, Buffer) for piece in a.after]
    for part in operation.outputs:
        whole = range(part.size or 0)
        spans = [p.span for p in leaving if isinstance(p, Slice) and p.name == part.name]
        if sorted(index for span in spans for index in whole[span]) != list(whole):
            raise InputError(f"they must receive the output {part.name}, and each byte of it once")


def _pieces(arguments: Collection[Argument]) -> list[Piece]:
    return [p for a in arguments for p in (a.pieces if isinstance(a, Buffer) else [a])]


def _meaning(ok: Any, statuses: list[IntegerType], operation: Operation) -> Callable[[int], bool]:
    if ok is None and not statuses and operation.outputs:
        return lambda status: True
    if len(statuses) != 1:
        raise InputError(
            'it needs one status: either returns = "int" or another type, '
            'or an argument such as "uint8 status"'
        )
    if type(ok) is int and statuses[0].holds(ok):
        return lambda status: status == ok
    if ok == "nonzero":
        return lambda status: status != 0
    if ok == "nonnegative" and statuses[0].signed:
        return lambda status: status >= 0
    raise InputError(
        "give the status that means success: a number that fits its type, such as 0 or 1, "
        '"nonzero", or for a signed type "nonnegative"'
    )


def _chosen(choice: Any, names: set[str]) -> frozenset[str]:
    if type(choice) is bool:
        return frozenset(names if choice else ())
    if type(choice) is list and all(type(name) is str and name in names for name in choice):
        return frozenset(choice)
    raise InputError(f"give true, false, or a list from {', '.join(sorted(names))}")


def _misaligned(
    choice: Any, buffers: list[Buffer], fields: set[str], operation: Operation
) -> frozenset[Buffer]:
    if choice is None:
        return frozenset(buffer for buffer in buffers if _is_byte_string(buffer, operation))
    chosen = _chosen(choice, fields)
    return frozenset(buffer for buffer in buffers if buffer.fields & chosen)


def _is_byte_string(buffer: Buffer, operation: Operation) -> bool:
    """Whether any address will do. Elements, inner scalars and structures may be word arrays."""
    if not all(isinstance(piece, Slice) for piece in buffer.pieces):
        return False
    if "message" in buffer.fields:
        return True
    forms = {p.form for p in (*operation.inputs, *operation.outputs) if p.name in buffer.fields}
    return len(buffer.fields) == 1 and (operation.layer is Layer.PROTOCOL or forms == {Form.BYTES})
