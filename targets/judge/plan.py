"""What a validation is asked to do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pymukummer import kat
from pymukummer.errors import InputError
from pymukummer.kat import Case
from pymukummer.kat.iterated import ITERATED
from pymukummer.kat.suite import suite, suite_size
from pymukummer.operations import Operation


@dataclass(frozen=True)
class Plan:
    """Which cases to run, and which findings to let pass."""

    names: Sequence[str] | None = None  # None for whatever the device has
    seed: str = kat.DEFAULT_SEED
    count: int = kat.DEFAULT_COUNT
    full: bool = False
    tc_id: int | None = None  # this case alone, of the one operation named
    # Without field operations, only the slow cases can steer rare values into the arithmetic.
    no_field: bool = False
    longest: int = kat.LONGEST_MESSAGE  # of the messages that are there to test a length
    skipped: frozenset[tuple[str, int]] = frozenset()  # cases to leave out, by operation and number
    accepted: frozenset[str] = frozenset()  # the ids of known findings

    def size(self, operation: Operation) -> int:
        if self.tc_id is not None:
            return 1
        return suite_size(operation, self.count, self.longest, self._is_full(operation))

    def cases(self, operation: Operation) -> Iterable[Case]:
        if self.tc_id is not None:
            return [suite(operation, self.seed, self.count).case(self.tc_id)]
        return kat.cases(operation, self.seed, self.count, self._is_full(operation), self.longest)

    def _is_full(self, operation: Operation) -> bool:
        return self.full or (self.no_field and operation is not ITERATED)

    def check(self) -> None:
        """Refuse a plan that cannot be run, before any device is opened."""
        if not (chosen := kat.select(self.names)):
            raise InputError("no operation was named")
        first = suite(chosen[0], self.seed, self.count)  # which refuses a bad seed or count
        if self.tc_id is not None:
            first.question(self.tc_id)
        for name, tc_id in self.skipped:
            suite(kat.select([name])[0], self.seed, self.count).question(tc_id)
