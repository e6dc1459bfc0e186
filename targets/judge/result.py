"""What a validation found, and its verdict."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from pymukummer.errors import Exit
from pymukummer.kat import Case, Fault
from pymukummer.operations import Layer

from ..device import Branch, Identity
from ..diagnosis.findings import Finding, find
from ..diagnosis.tally import Tally
from .plan import Plan


@dataclass(frozen=True)
class Stop:
    """Why a run ended early."""

    reason: str
    exit_code: Exit
    case: Case | None = None  # the one in progress


@dataclass
class Validation:
    identity: Identity | None  # None if the device was never reached
    plan: Plan
    tallies: list[Tally] = field(default_factory=list)
    stop: Stop | None = None
    retries: int = 0
    firmware: str | None = None  # how it was built, if we built it
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0.0
    from_files: bool = False  # which chose their own cases
    remarks: list[str] = field(default_factory=list)  # sentences that belong beside the verdict
    doubts: list[str] = field(default_factory=list)  # and those that rule out a pass
    untaken: list[Branch] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """Whether everything was checked, and nothing was found but what the plan accepts."""
        return self.exit_code is Exit.PASSED

    @cached_property
    def findings(self) -> list[Finding]:
        """The worst first. Ask only once the run is over."""
        return find(self.tallies, bool(self.identity and self.identity.lazy), self.plan.accepted)

    @property
    def passed(self) -> int:
        return sum(tally.passed for tally in self.tallies)

    @property
    def failed(self) -> int:
        return sum(tally.failed for tally in self.tallies)

    @property
    def declined(self) -> int:
        return sum(tally.declined for tally in self.tallies)

    @property
    def skipped(self) -> int:
        return sum(tally.skipped for tally in self.tallies)

    @property
    def faults(self) -> Counter[Fault]:
        return sum((tally.faults for tally in self.tallies), Counter())

    @property
    def lowest_failing_layer(self) -> Layer | None:
        return min((tally.operation.layer for tally in self.tallies if tally.failed), default=None)

    @property
    def unchecked(self) -> dict[str, str]:
        """The operations that were offered or asked for by name, and why each is not checked."""
        named = self.plan.names is not None
        return {t.operation.name: t.gap for t in self.tallies if (t.offered or named) and t.gap}

    @property
    def complete(self) -> bool:
        return not (self.stop or self.unchecked or self.doubts) and self.passed + self.failed > 0

    @property
    def exit_code(self) -> Exit:
        if not all(finding.accepted for finding in self.findings):
            return Exit.WRONG
        if self.stop:
            return self.stop.exit_code
        return Exit.PASSED if self.complete else Exit.INCOMPLETE
