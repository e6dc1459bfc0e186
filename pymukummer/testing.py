"""Checking an implementation from Python or pytest, with the judge of `pymukummer validate`.

`cases` gives one test for each case. `validate` runs them all on a device, and groups the failures
into findings. See docs/reference/devices.md.
"""

import os
import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from . import kat
from .errors import InputError
from .targets import routes
from .targets.devices.harness.commands import DEFAULT_TIMEOUT
from .targets.devices.software.functions import reply_from
from .targets.judge import Plan, Validation, open_and_validate
from .targets.judge.grading import Judge
from .targets.reports import details, terminal

__all__ = [
    "Case",
    "Device",
    "Finding",
    "Report",
    "cases",
    "elf",
    "functions",
    "port",
    "program",
    "simulated",
    "validate",
    "verilog",
]

_File: TypeAlias = str | os.PathLike[str]


class Case:
    """One input of one operation, from `cases`."""

    def __init__(self, case: kat.Case, judge: Judge) -> None:
        self._case, self._judge = case, judge

    @property
    def operation(self) -> str:
        return self._case.operation.name

    @property
    def number(self) -> int:
        """As in `validate --case`, and the tcId of the vector files."""
        return self._case.tc_id

    @property
    def comment(self) -> str:
        """What the input is there to catch."""
        return self._case.comment

    @property
    def inputs(self) -> dict[str, bytes]:
        """By the names of docs/reference/protocol.md, in its order."""
        names = (part.name for part in self._case.operation.inputs)
        return dict(zip(names, self._case.inputs, strict=True))

    def check(self, answer: object) -> bool:
        """Raise AssertionError, with a diagnosis, unless the answer is right.

        An answer is bytes, a tuple of them, or None for a refusal; a verifier's is a bool. The
        result is False if the case was declined: refusing it is allowed, and shows nothing.
        """
        __tracebackhide__ = True  # pytest then points at the caller
        try:
            reply = reply_from(self._case.operation, answer)
        except InputError as error:
            raise AssertionError(f"{self}: {error}") from None
        if diagnosis := details.explain(self._case, reply, self._judge):
            raise AssertionError(diagnosis)
        return reply.outputs is not None or not self._case.expected.outputs

    def __str__(self) -> str:
        return f"{self.operation}:{self.number}"

    def __repr__(self) -> str:
        return f"<Case {self}, {self.comment}>"


def cases(
    operation: str,
    *,
    lazy: bool = False,
    hedged: bool = False,
    seed: str = kat.DEFAULT_SEED,
    count: int = kat.DEFAULT_COUNT,
    full: bool = False,
) -> list[Case]:
    """Every case of an operation, with `count` random ones. Every process gets the same list.

    Run them in order and in one process, since some only catch what an earlier call left behind.
    With `lazy`, inner field values may be q or more. With `hedged`, any valid signature is right.
    `full` adds the long iterated test.
    """
    plan = Plan([operation], seed, count, full)
    plan.check()
    (row,) = kat.select([operation])
    judge = Judge(lazy, hedged)  # The cases share it, so that it sees a nonce repeat.
    return [Case(case, judge) for case in plan.cases(row)]


class Device:
    """A way to reach an implementation. Nothing is opened or started until `validate` runs."""

    def __init__(self, route: routes.Route) -> None:
        self._route = route


def functions(
    *, lazy: bool = False, hedged: bool = False, **operations: Callable[..., object]
) -> Device:
    """Python functions, each named for its operation. An exception counts as a crash.

    With `hedged`, a signer mixes randomness into its nonce, so its bytes are not the model's.
    """
    return Device(routes.Functions(operations, lazy, hedged))


def port(name: _File, baud: int | None = None, *, timeout: float = DEFAULT_TIMEOUT) -> Device:
    """A board on a serial port or a pyserial URL."""
    return Device(routes.choose(None, port=os.fspath(name), baud=baud, timeout=timeout))


def elf(file: _File, map: _File, *, timeout: float = DEFAULT_TIMEOUT) -> Device:
    """The functions of an ELF, in an emulator, called as the map says."""
    return Device(routes.Elf(Path(file), Path(map), timeout=timeout))


def program(
    command: str | Sequence[_File],
    *,
    lazy: bool = False,
    hedged: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
) -> Device:
    """A program that reads a line for each case, and writes a line."""
    text = command if isinstance(command, str) else shlex.join(map(str, command))
    return Device(routes.Program(text, lazy, hedged, timeout=timeout))


def verilog(
    files: _File | Iterable[_File],
    map: _File,
    *,
    simulator: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Device:
    """Verilog modules, driven as the map says. The simulator is "verilator" or "icarus"."""
    names = [files] if isinstance(files, str | os.PathLike) else files
    sources = tuple(Path(name) for name in names)
    return Device(routes.Verilog(sources, Path(map), simulator, timeout=timeout))


def simulated(target: str, profile: str | None = None, *, simulator: str | None = None) -> Device:
    """Our own firmware or FPGA core for a target, such as "m0", in its simulator."""
    return Device(routes.choose(target, profile=profile, simulator=simulator))


@dataclass(frozen=True)
class Finding:
    """One fault, with the fields that it has in the JSON report."""

    id: str
    severity: str  # "critical", "high", "medium" or "low"
    summary: str
    operations: list[str]
    cases: int  # how many show it
    effect: str  # what it lets happen
    cause: str  # empty unless one explains every case


class Report:
    """What `validate` found. `str` gives it in words."""

    def __init__(self, validation: Validation) -> None:
        self._validation = validation

    @property
    def ok(self) -> bool:
        """False after a wrong answer, and also if the check was not complete."""
        return self._validation.ok

    @property
    def exit_code(self) -> int:
        """What `pymukummer validate` would exit with."""
        return int(self._validation.exit_code)

    @property
    def findings(self) -> list[Finding]:
        """The worst first."""
        return [
            Finding(
                f.id, str(f.severity), f.summary, list(f.operations), f.cases, f.effect, f.cause
            )
            for f in self._validation.findings
        ]

    @property
    def seed(self) -> str:
        """Give this to `validate` to get the same random cases again."""
        return self._validation.plan.seed

    @property
    def passed(self) -> int:
        return self._validation.passed

    @property
    def failed(self) -> int:
        return self._validation.failed

    @property
    def declined(self) -> int:
        return self._validation.declined

    @property
    def skipped(self) -> int:
        return self._validation.skipped

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return terminal.as_text(self._validation)


def validate(
    device: Device,
    ops: Iterable[str] | None = None,
    *,
    seed: str | None = None,
    count: int = kat.DEFAULT_COUNT,
    full: bool = False,
    accept: Iterable[str] = (),
) -> Report:
    """Check the named operations, or all that the device has. The options are the command's."""
    if not isinstance(device, Device):
        raise TypeError("give a device, such as testing.functions(field_mul=...)")
    names, seed = None if ops is None else _names(ops), kat.fresh_seed() if seed is None else seed
    plan = Plan(names, seed, count, full, accepted=frozenset(_names(accept)))
    validation = open_and_validate(device._route.open(names=plan.names), plan)
    return Report(validation)


def _names(names: Iterable[str]) -> list[str]:
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)
