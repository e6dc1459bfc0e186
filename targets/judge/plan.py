"""What a validation is asked to do, and so which cases it runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pymukummer import kat
from pymukummer.errors import InputError
from pymukummer.kat import Case
from pymukummer.kat.iterated import ITERATED
from pymukummer.kat.suite import Suite, suite
from pymukummer.operations import OPERATIONS, Layer, Operation, Role

from ..device import Identity

# A default run has time for the slow cases of this many operations of the protocol.
_OPERATIONS_THAT_FIT = len(Role) + 1


@dataclass(frozen=True)
class Plan:
    """Which cases to run, and which findings to let pass."""

    names: Sequence[str] | None = None  # None stands for whatever the device has.
    seed: str = kat.DEFAULT_SEED
    count: int = kat.DEFAULT_COUNT
    full: bool = False
    tc_id: int | None = None  # Only this case is replayed, of the one operation named.
    first_tc_id: int | None = None  # The replay starts at this earlier case.
    hurried: bool = False  # The cases that are flagged Slow are left out.
    longest: int = kat.LONGEST_MESSAGE  # The cases of message length are left out above this.
    skipped: frozenset[tuple[str, int]] = frozenset()  # These cases are left out.
    accepted: frozenset[str] = frozenset()  # These are the ids of known findings.

    def suited_to(self, identity: Identity) -> "Plan":
        """Without field operations, only the slow cases steer rare values into the arithmetic."""
        offered = [o for o in OPERATIONS.values() if o.name in identity.operations]
        chosen = [o for o in offered if self.names is None or o.name in self.names]
        is_long = sum(o.layer is Layer.PROTOCOL for o in chosen) > _OPERATIONS_THAT_FIT
        has_field = any(o.layer is Layer.FIELD for o in chosen)
        hurried = identity.is_slow and is_long and has_field and not self.full
        return replace(self, hurried=hurried, longest=identity.max_message)

    def suite(self, operation: Operation) -> Suite:
        longest = self.longest if self.tc_id is None else kat.LONGEST_MESSAGE
        return suite(operation, self.seed, self.count, longest)

    def size(self, operation: Operation) -> int:
        if self.tc_id is not None:
            return len(self._replayed(operation, self.tc_id))
        return self.suite(operation).size(self._has_slow_cases(operation))

    def cases(self, operation: Operation) -> Iterable[Case]:
        if self.tc_id is not None:
            return map(self.suite(operation).case, self._replayed(operation, self.tc_id))
        return self.suite(operation).cases(self._has_slow_cases(operation))

    def skips(self, case: Case) -> bool:
        """A case that hangs a board hangs it again as the repeat in a sequence, so those go too."""
        operation = case.operation
        named = (self.suite(operation).question(n) for o, n in self.skipped if o == operation.name)
        return any((q.inputs, q.placement) == (case.inputs, case.placement) for q in named)

    def _replayed(self, operation: Operation, last: int) -> range:
        """A case that belongs to a sequence brings the start of its sequence with it."""
        first = self.first_tc_id or last - self.suite(operation).question(last).follows
        return range(first, last + 1)

    def _has_slow_cases(self, operation: Operation) -> bool:
        return self.full or not (self.hurried or operation is ITERATED)

    def check(self) -> None:
        """Refuse a plan that cannot be run, before any device is opened."""
        if not (chosen := kat.select(self.names)):
            raise InputError("no operation was named")
        Suite(chosen[0], (), self.seed, self.count)  # This refuses a bad seed or count.
        if self.tc_id is not None:
            self.suite(chosen[0]).question(self.tc_id)
        for name, tc_id in self.skipped:
            self.suite(kat.select([name])[0]).question(tc_id)
