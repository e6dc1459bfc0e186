"""The whole test of one operation, and the choice of what to test."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from pymukummer.errors import Exit, InputError
from pymukummer.operations import Role, pick
from pymukummer.plumbing.files import read_bytes

from ..devices.elf import ElfDevice
from ..toolchain.executable import MAX_BYTES
from ..toolchain.source_lines import SourceLines
from .export import Export
from .known import MASKED_LADDER, RANDOM_FUNCTIONS, UNAVOIDABLE
from .leaks import Leak, leaks_in
from .path import Chain, source_name
from .subject import Subject
from .templates import Templates, attack, runs_our_ladder
from .ttest import t_test

USUAL = Role.DH_EXCHANGE, Role.SIGN

_COLUMNS = 600  # of the plot

Progress = Callable[[str, int, int], object]


@dataclass(frozen=True)
class Settings:
    traces: int
    seed: str
    accepted: Sequence[str] = ()  # functions that may leak
    random: str | None = None  # the function that gives random bytes
    export: Export | None = None


@dataclass(frozen=True)
class Findings:
    """What the traces of one operation showed."""

    operation: str
    traces: int
    samples: int  # in each trace
    is_randomised: bool
    varies_public_key: bool
    threshold: float
    control: float
    leaks: Sequence[Leak]
    branch: str | None  # the place where the secret chose which instructions run
    templates: Templates | None
    lacks_templates: bool  # Our ladder ran, and yet no template could be tried on it.
    telltale: str | None  # the place that shows the ladder's bit best
    plot: Sequence[tuple[float, Chain]]  # for each stretch of time, the largest t and its place
    reasons: dict[str, str]  # for each function that may leak
    lines: SourceLines

    @property
    def failures(self) -> list[Leak]:
        return [leak for leak in self.leaks if not leak.accepted]

    @property
    def exit_code(self) -> Exit:
        is_control_sound = self.control <= self.threshold
        if self.branch or (self.templates and self.templates.leaks):
            return Exit.WRONG
        if self.failures and is_control_sound:
            return Exit.WRONG
        return Exit.PASSED if is_control_sound and not self.lacks_templates else Exit.INCOMPLETE


def operations(device: ElfDevice, names: Sequence[str] | None) -> list[str]:
    """The named ones. By default, exchange and signing, or failing those all that take a secret."""
    able = {n: f.operation for n, f in device.map.functions.items() if f.operation.secrets}
    for name in names or ():
        if name in device.map.functions.keys() - able.keys():
            raise InputError(f"{name} takes no secret, so it has none to leak")
    usual = [name for name, operation in able.items() if operation.role in USUAL] or None
    if not (chosen := pick(able, usual if names is None else names)):
        raise InputError("--leakage needs an operation that takes a secret")
    return [operation.name for operation in chosen]


def examine(
    device: ElfDevice, name: str, stem: str, settings: Settings, progress: Progress
) -> Findings:
    """`stem` starts the names of any files that are exported."""
    executable = device.machine.executable
    if settings.export:
        settings.export.paths(stem)  # A name that is taken is refused before the work is done.
    is_defended = MASKED_LADDER in executable.symbols
    reasons = UNAVOIDABLE if is_defended else {}
    reasons = reasons | dict.fromkeys(_functions(device, settings.accepted), "as you asked")
    usual = [name for name in RANDOM_FUNCTIONS if name in executable.symbols]
    source = settings.random or next(iter(usual), None)
    random = device.machine.symbol(source).address if source else None
    subject = Subject(device, name, settings.seed, random)
    path, lines = subject.path, SourceLines(read_bytes(device.map.program.elf, MAX_BYTES))

    def place(index: int | None) -> str | None:
        if index is None:
            return None
        address = int(path.addresses[index])
        return ", ".join(filter(None, (executable.locate(address), lines.at(address))))

    test, templates = t_test(subject, settings.traces, partial(progress, name)), None
    if test.branch is None:
        templates = attack(subject, partial(progress, f"{name}: one trace"))
        if settings.export:
            settings.export.write(subject, stem, partial(progress, f"{name}: export"))
    edges = np.linspace(0, len(path), min(_COLUMNS, len(path)) + 1).astype(int).tolist()
    peaks = [a + int(test.t[a:b].argmax()) for a, b in pairwise(edges)]
    return Findings(
        name,
        test.traces,
        len(path),
        subject.is_randomised,
        subject.varies_public_key,
        test.threshold,
        test.control,
        leaks_in(path, test, reasons),
        place(test.branch),
        templates,
        not templates and test.branch is None and runs_our_ladder(subject),
        place(templates.index if templates else None),
        [(float(test.t[index]), path.chain_at(index)) for index in peaks],
        reasons,
        lines,
    )


def _functions(device: ElfDevice, names: Sequence[str]) -> Iterator[str]:
    """As reports name them. A misspelt name is refused."""
    known = {source_name(function.name) for function in device.machine.executable.functions}
    for name in names:
        yield name if name in known else source_name(device.machine.symbol(name).name)
