"""What a validation found, and its verdict."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pymukummer.errors import Exit
from pymukummer.kat import Case, FailureKind
from pymukummer.operations import Layer

from ..device import Branch, Identity
from ..diagnosis.findings import Finding
from ..diagnosis.tally import Tally
from .plan import Plan


@dataclass(frozen=True)
class Stop:
    """Why a run ended early."""

    reason: str
    exit_code: Exit
    case: Case | None = None  # The case that the device was working on.


@dataclass
class Validation:
    identity: Identity | None  # This is None if the device was never reached.
    plan: Plan
    tallies: list[Tally] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # The worst comes first.
    stop: Stop | None = None
    retries: int = 0
    firmware: str | None = None  # It says how the firmware was built, if we built it.
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0.0
    from_files: bool = False  # The answers were recorded, so the plan chose no cases.
    remarks: list[str] = field(default_factory=list)  # These sentences stand under the verdict.
    doubts: list[str] = field(default_factory=list)  # These sentences also rule out a pass.
    untaken: list[Branch] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """Whether everything was checked, and nothing was found but what the plan accepts."""
        return self.exit_code is Exit.PASSED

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
    def failure_kinds(self) -> Counter[FailureKind]:
        return sum((tally.failure_kinds for tally in self.tallies), Counter())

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
