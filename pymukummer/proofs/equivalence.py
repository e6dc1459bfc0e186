"""Whether a user's formula does what one of ours does.

It runs on real points first, so that a wrong formula gets a counterexample. Then it runs on
polynomials, which covers every general input at once.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from random import Random
from typing import Any, Literal, NamedTuple, TypeAlias

from .. import jacobian, kummer, recover
from ..errors import InputError, RefusedError
from ..field import Vector
from ..oracle.flynn import same_point, two_torsion
from ..points import JacobianPoint, Surface
from .algebra import Algebra, Fraction, RefutedError
from .mumford import check_recovery, require_point
from .settings import quintic, two_points
from .univariate import Poly

_Formula: TypeAlias = Callable[..., Any]
_Values: TypeAlias = tuple[tuple[int, ...], ...]
_Kind: TypeAlias = Literal["jacobian", "kummer", "wrapped", "general", "partial"]

_RANDOM_PAIRS = 40
_SECONDS_PER_TERM = 2e-6  # sympy takes roughly this long to multiply two terms.


@dataclass(frozen=True)
class Counterexample:
    """Real points at which a formula's results differ from ours."""

    points: tuple[JacobianPoint, JacobianPoint]  # the P and Q that the inputs come from
    inputs: _Values  # the formula's arguments after F
    expected: _Values  # our results, with a bit as a vector of one
    given: _Values


@dataclass(frozen=True)
class Proof:
    """The result of a proof. It is true only if the verdict is "proved"."""

    verdict: Literal["proved", "refuted", "undecided"]
    reason: str
    counterexample: Counterexample | None = None

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __str__(self) -> str:
        return f"{self.verdict}: {self.reason}"


class Contract(NamedTuple):
    """What one of our formulas takes and gives."""

    # For each argument, its kind and (i, j): it is the point i·P + j·Q.
    arguments: tuple[tuple[_Kind, int, int], ...]
    is_projective: bool = True  # whether the scale of its results is free
    # A formula has its own claim where comparing polynomials in free variables would not do.
    claim: Callable[[Algebra, _Formula], None] | None = None

    @property
    def sizes(self) -> list[int]:
        return [3 if kind in ("wrapped", "partial") else 4 for kind, _, _ in self.arguments]


def _check_add(A: Algebra, add: _Formula) -> None:
    pair = two_points(A, vanishing=0)
    require_point(A, add(A, pair.P, pair.Q), pair.sum, "P + Q")


CONTRACTS: dict[_Formula, Contract] = {
    kummer.project: Contract((("jacobian", 1, 0),)),
    kummer.wrap: Contract((("kummer", 1, 0),), is_projective=False),
    kummer.unwrap: Contract((("wrapped", 1, 0),)),
    kummer.xdbl: Contract((("kummer", 1, 0),)),
    kummer.xadd: Contract((("kummer", 1, 0), ("kummer", 0, 1), ("kummer", 1, -1))),
    kummer.xdbladd: Contract((("kummer", 1, 0), ("kummer", 0, 1), ("wrapped", 1, -1))),
    recover.fast2gen_full: Contract((("kummer", 1, 0),)),
    recover.fast2gen_partial: Contract((("kummer", 1, 0),)),
    jacobian.add_general: Contract((("jacobian", 1, 0), ("jacobian", 0, 1)), False, _check_add),
    recover.recover_general: Contract(
        (
            ("jacobian", 1, 0),
            ("partial", 1, 0), ("general", 0, 1), ("partial", 1, 1), ("partial", 1, -1),
        ),
        False,
        check_recovery,
    ),
}  # fmt: skip


def _vectors(result: Any) -> list[Vector]:
    """A formula's results, each as a vector."""
    if not isinstance(result, tuple | list):
        return [(result,)]
    if any(isinstance(x, tuple | list) for x in result):
        return [V for x in result for V in _vectors(x)]
    return [tuple(result)]


def _argument(kind: _Kind, point: JacobianPoint, rng: Random) -> tuple[int, ...]:
    """A point in the form that a formula takes, or RefusedError if it has no such form."""
    if kind == "jacobian":
        return point.coordinates
    F, X = point.surface.field, point.project()
    if kind == "wrapped":
        return X.wrapped
    V = X.coordinates if kind == "kummer" else recover.fast2gen_full(F, X.coordinates)
    scale = rng.randrange(1, F.q)
    return tuple(F.value(scale * x) for x in V)[: 3 if kind == "partial" else 4]


class _Comparison:
    def __init__(
        self, theirs: _Formula, ours: _Formula, contract: Contract, surface: Surface
    ) -> None:
        self._theirs, self._ours, self._contract, self._surface = theirs, ours, contract, surface
        self._rng = Random(0)

    def _random(self) -> JacobianPoint:
        return JacobianPoint.random(self._surface, self._rng)

    def _pairs(self) -> Iterator[tuple[JacobianPoint, JacobianPoint]]:
        """Random points, and then the identity and the points of order 2, which a ladder meets."""
        surface = self._surface
        for _ in range(_RANDOM_PAIRS):
            yield self._random(), self._random()
        for D in two_torsion(surface.q, surface.theta):
            yield JacobianPoint(*D, surface), self._random()
            yield self._random(), JacobianPoint(*D, surface)

    def _difference(self, inputs: _Values) -> tuple[_Values, _Values] | None:
        """Our results and theirs, if they differ where ours hold."""
        F = self._surface.field
        arguments = [tuple(map(F.element, V)) for V in inputs]
        expected, given = (
            tuple(tuple(map(F.value, V)) for V in _vectors(formula(F, *arguments)))
            for formula in (self._ours, self._theirs)
        )
        if (sizes := list(map(len, given))) != (wanted := list(map(len, expected))):
            raise InputError(f"the formula's results have {sizes} elements, and ours have {wanted}")
        if self._contract.is_projective:
            agree = all(same_point(F.q, X, Y) for X, Y in zip(expected, given, strict=True))
        else:
            agree = expected == given
        return None if agree or not all(map(any, expected)) else (expected, given)

    def counterexample(self) -> Counterexample | None:
        for P, Q in self._pairs():
            with suppress(RefusedError):
                points = [(kind, i * P + j * Q) for kind, i, j in self._contract.arguments]
                inputs = tuple(_argument(kind, point, self._rng) for kind, point in points)
                # Differential addition is defined only if the difference has no zero coordinate.
                is_defined = self._ours is not kummer.xadd or all(inputs[-1])
                if is_defined and (difference := self._difference(inputs)):
                    return Counterexample((P, Q), inputs, *difference)
        return None

    def agrees_off_the_surface(self) -> bool:
        sizes, below = self._contract.sizes, self._rng.randrange
        trials = (
            tuple(tuple(below(self._surface.q) for _ in range(size)) for size in sizes)
            for _ in range(_RANDOM_PAIRS)
        )
        return not any(map(self._difference, trials))

    def check(self, A: Algebra, on_surface: bool) -> None:
        """Raise RefutedError unless the two are equal as rational functions."""
        if self._contract.claim:
            return self._contract.claim(A, self._theirs)
        arguments = [A.variables(size) for size in self._contract.sizes]
        if on_surface:
            kinds = (kind for kind, _, _ in self._contract.arguments)
            A.assume_zero(*chain(*map(partial(_equations, A), kinds, arguments)))
        require = A.require_proportional if self._contract.is_projective else A.require_equal
        results = (_vectors(formula(A, *arguments)) for formula in (self._ours, self._theirs))
        for X, Y in zip(*results, strict=True):
            require(X, tuple(map(A.constant, Y)), "a result")
        return None


def _equations(A: Algebra, kind: _Kind, V: Vector) -> list[Fraction]:
    """The polynomials that vanish at every point of this kind."""
    if kind == "jacobian":
        u, v = Poly(1, *V[:2]), Poly(*V[2:])
        return list(((v * v - quintic(A.curve)) % u).coefficients)
    left, right = kummer.quartic(A, kummer.unwrap(A, V) if kind == "wrapped" else V)
    return [left - right]


class _TimedAlgebra(Algebra):
    """An algebra with a deadline.

    A product cannot be interrupted, so this starts none that would end after the deadline.
    """

    deadline = 0.0

    def expanded(self, scalar: int, powers: Sequence[tuple[Any, int]]) -> Any:
        total = self.ring(scalar)
        for p in sorted((p for p, e in powers for _ in range(e)), key=len):
            if time.process_time() + len(total) * len(p) * _SECONDS_PER_TERM > self.deadline:
                raise TimeoutError
            total *= p
        return total


def decide(
    theirs: _Formula, ours: _Formula, contract: Contract, surface: Surface, seconds: float
) -> Proof:
    comparison, name = _Comparison(theirs, ours, contract, surface), ours.__name__
    if found := comparison.counterexample():
        return Proof("refuted", f"it differs from {name} on the inputs {found.inputs}", found)
    agreed = f"it agrees with {name} on every point that was tried, but"
    try:
        if contract.claim:  # these hold on any curve, and so over the integers
            contract.claim(sample := Algebra(0), theirs)
            A, on_surface = _TimedAlgebra(0, sample.variable_count), True
        else:
            A = _TimedAlgebra(surface.q, sum(contract.sizes), surface.field.curve)
            on_surface = not comparison.agrees_off_the_surface()
        A.deadline = time.process_time() + seconds
        comparison.check(A, on_surface)
    except RefutedError:
        return Proof("undecided", f"{agreed} is not the same rational function")
    except TimeoutError:
        return Proof("undecided", f"{agreed} the proof needs over {seconds:g} seconds")
    where = "general points" if on_surface else "general inputs, on the surface or off it"
    return Proof("proved", f"it gives what {name} gives for all {where}")
