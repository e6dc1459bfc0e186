"""What is proved of anyone's ELF: each function of its map of which something can be claimed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pymukummer.errors import InputError
from pymukummer.operations import pick

from ...devices.elf.emulated import ElfDevice
from ..verdicts import Verdict
from .deciding import verdicts
from .functions import is_integer_product, is_provable, prove_function
from .routine import Routine
from .trials import SECONDS


@dataclass(frozen=True)
class Subject:
    title: str
    options: tuple[str, ...]  # These name it on the command line.
    routines: list[Routine]
    notes: tuple[str, ...] = ()  # These say what is left out.
    doubts: tuple[
        str, ...
    ] = ()  # These are questions about the map, which leave a proof incomplete.
    data_checks: tuple[Callable[[], Verdict], ...] = ()

    def verdicts(self) -> Iterator[Verdict]:
        for routine in self.routines:
            yield from verdicts(routine)
        for check in self.data_checks:
            yield check()


def subject_of(elf: Path, map_file: Path, names: Sequence[str] | None = None) -> Subject:
    """The named operations of a map, or all those that something can be proved of."""
    device = ElfDevice(elf, map_file, SECONDS, skip_absent=bool(names), needed=names or ())
    routines = mapped_routines(device)
    if not routines:
        raise InputError(
            f"{map_file} has nothing to prove: no field operation, and none with a secret"
        )
    others = [name for name in device.map.functions if name not in routines and names is None]
    return Subject(
        f"{elf.name}, for the {device.machine.cpu.title}",
        ("--elf", str(elf), "--map", str(map_file)),
        [routine for each in pick(routines, names) for routine in each],
        (*device.remarks(), *([f"Nothing is claimed of {', '.join(others)}."] if others else [])),
        tuple(device.map.doubts(names)),
    )


def mapped_routines(device: ElfDevice) -> dict[str, list[Routine]]:
    """The routines of each operation. Any of them may use an integer product as a contract."""
    functions = [f for name in device.map.functions for f in device.map.all_functions(name)]
    products = {
        function.entry.name: Routine(device, function, prove_function)
        for function in functions
        if is_integer_product(function.operation)
    }
    routines: dict[str, list[Routine]] = {}
    for function in functions:
        operation, product = function.operation, products.get(function.entry.name)
        if product and product.function is function:
            routine = product
        elif is_provable(operation):
            routine = Routine(device, function, prove_function, callees=products)
        elif operation.secrets:
            routine = Routine(device, function)
        else:
            continue
        routines.setdefault(operation.name, []).append(routine)
    return routines
