"""What a claim is. A decorator makes one from a function whose docstring is its statement."""

import inspect
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from .algebra import Algebra, RefutedError


class Method(StrEnum):
    SYMBOLIC = "symbolic"  # an identity of polynomials
    EXHAUSTIVE = "exhaustive"  # a finite statement, checked exactly and in full
    SAMPLED = "sampled"  # evidence, not proof


@dataclass(frozen=True)
class Claim:
    name: str
    method: Method
    statement: str
    excludes: str
    check: Callable[[], None]  # raises RefutedError if the claim is false

    def decide(self) -> "Verdict":
        start, reason = time.process_time(), None
        try:
            self.check()
        except RefutedError as error:
            reason = str(error)
        return Verdict(self, reason, time.process_time() - start)


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    reason: str | None  # why the claim is false
    seconds: float

    @property
    def holds(self) -> bool:
        return self.reason is None


def _statement(function: Callable[..., None]) -> str:
    return " ".join((inspect.getdoc(function) or "").split())


def prove_identity(identity: Callable[[Algebra], None], modulus: int = 0) -> None:
    """Check an identity on numbers and then on symbols, since a false one can expand for hours."""
    sample = Algebra(modulus)
    identity(sample)
    identity(Algebra(modulus, sample.variable_count))


def symbolic(excludes: str, modulus: int = 0) -> Callable[[Callable[[Algebra], None]], Claim]:
    """An identity modulo a prime or, by default, over the integers and so for every field."""
    return lambda identity: Claim(
        identity.__name__,
        Method.SYMBOLIC,
        _statement(identity),
        excludes,
        lambda: prove_identity(identity, modulus),
    )


def exhaustive(excludes: str) -> Callable[[Callable[[], None]], Claim]:
    return lambda f: Claim(f.__name__, Method.EXHAUSTIVE, _statement(f), excludes, f)


def sampled(excludes: str) -> Callable[[Callable[[], None]], Claim]:
    return lambda f: Claim(f.__name__, Method.SAMPLED, _statement(f), excludes, f)
