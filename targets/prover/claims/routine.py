"""A mapped function under proof, and what has been shown about it so far."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from pymukummer.operations import Operation
from pymukummer.operations.draw import Inputs

from ...devices.elf.emulated import ElfDevice
from ...devices.elf.mapfile import Function
from ...sim.machine import Machine
from ..verdicts import UndecidedError
from .survey import Survey, survey


@dataclass(frozen=True)
class Theorem:
    """What a proof of a function's results has shown."""

    statement: str
    kept_registers: frozenset[int] = frozenset()  # It changes none of those with these indices.
    is_repeatable: bool = False  # Whether the same inputs always give the very same bytes.


@dataclass(frozen=True, eq=False)
class Routine:
    device: ElfDevice
    function: Function
    # This proves the function's results, or raises UndecidedError. Without it none are claimed.
    method: Callable[["Routine"], Theorem] | None = None
    # If this is given, the method also proves its conduct and its time, for these inputs.
    scope: str | None = None
    # A proof may take what is proved of these, by their symbols, in place of running their code.
    callees: Mapping[str, "Routine"] = field(default_factory=dict)
    vectors: Callable[[], Iterable[Inputs]] | None = None  # These replace the operation's own.
    largest: Mapping[str, int] = field(default_factory=dict)  # Samples keep these inputs so small.

    @property
    def machine(self) -> Machine:
        return self.device.machine

    @property
    def operation(self) -> Operation:
        return self.function.operation

    @cached_property
    def survey(self) -> Survey:
        return survey(self.machine, self.function)

    def theorem(self) -> Theorem:
        """The proof of its results, which is made once. No test has a part in it."""
        if isinstance(self._theorem, UndecidedError):
            raise self._theorem
        return self._theorem

    @cached_property
    def _theorem(self) -> Theorem | UndecidedError:
        assert self.method
        try:
            self.machine.reset()
            return self.method(self)
        except UndecidedError as error:
            return error

    def require_good_conduct(self) -> None:
        if self.scope:
            self.theorem()
        elif problem := self.survey.stop or self.survey.lapse:
            raise problem

    def proviso(self) -> str:
        """The words that a claim must add if the function relies on the value of a variable.

        It raises UndecidedError if there is reason to think that such a variable changes.
        """
        names: dict[str, None] = {}
        for address, place in ({} if self.scope else self.survey.variables_read).items():
            name, extent = _variable_at(self.machine, address)
            names[name] = None
            if writer := _writers(self.device).get(address):
                raise UndecidedError(f"it relies on {name}, which {writer} changes", place)
            self.machine.reset()
            if not any(self.machine.read(extent.start, len(extent))):
                reason = f"it relies on {name} being zero, though other code may change it"
                raise UndecidedError(reason, place)
        return f", provided that no other code changes {', '.join(names)}" if names else ""


@lru_cache(maxsize=1)
def _writers(device: ElfDevice) -> dict[int, str]:
    """For each byte of a variable, a function of the map that is seen to write it."""
    functions = (f for name in device.map.functions for f in device.map.all_functions(name))
    return {
        address: function.entry.name
        for function in functions
        for address in survey(device.machine, function, may_fix=False).variables_written
    }


def _variable_at(machine: Machine, address: int) -> tuple[str, range]:
    for symbol in machine.executable.symbols.values():
        if not symbol.is_function and 0 <= address - symbol.address < symbol.size:
            return f"the variable {symbol.name}", range(
                symbol.address, symbol.address + symbol.size
            )
    offset = machine.cpu.elf.data_offset
    extents = (
        range(s.address - offset, s.address - offset + s.size) for s in machine.executable.sections
    )
    return "its unnamed data", next(extent for extent in extents if address in extent)
