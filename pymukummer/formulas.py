"""Count a formula of your own, predict its cycles, and prove that it does what one of ours does.

A formula is a straight-line function `f(F, *arguments)`, written as ours are: see
docs/reference/mathematics.md. `like` is the one of ours whose arguments and results it has.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from .analysis import counts
from .analysis import predict as prediction
from .errors import InputError
from .jacobian import add_general
from .kummer import hadamard, project, unwrap, wrap, xadd, xdbl, xdbladd
from .points import GAUDRY_SCHOST, Surface
from .proofs.equivalence import CONTRACTS, Contract, Counterexample, Proof, decide
from .recover import fast2gen_full, fast2gen_partial, recover_general

__all__ = [
    "Counterexample",
    "Counts",
    "Proof",
    "add_general",
    "count",
    "fast2gen_full",
    "fast2gen_partial",
    "hadamard",
    "predict",
    "project",
    "prove",
    "recover_general",
    "unwrap",
    "wrap",
    "xadd",
    "xdbl",
    "xdbladd",
]

_Formula: TypeAlias = Callable[..., Any]
_Like: TypeAlias = _Formula | Sequence[int] | None


class Counts(dict[str, int]):
    """Field operations by the paper's symbols: M, S, mc, a, s, neg and I. It prints as a sum."""

    def __str__(self) -> str:
        return " + ".join(f"{n}{symbol}" for symbol, n in self.items() if n) or "0"


def _contract(like: _Formula) -> Contract:
    if like not in CONTRACTS:
        names = ", ".join(formula.__name__ for formula in CONTRACTS)
        raise InputError(f"`like` must be one of these, from pymukummer.formulas: {names}")
    return CONTRACTS[like]


def _record(
    formula: _Formula, like: _Like, surface: Surface
) -> tuple[dict[str, int], Counter[str]]:
    sizes = like if isinstance(like, Sequence) else _contract(like or formula).sizes
    return counts.count(
        lambda F: formula(F, *(F.element() if n == 1 else F.vector("", n) for n in sizes)),
        surface.field,
    )


def count(formula: _Formula, like: _Like = None, *, surface: Surface = GAUDRY_SCHOST) -> Counts:
    """The field operations that the formula takes.

    `like` may also list how many elements each argument has, as (4, 4, 3) does for `xdbladd`.
    """
    return Counts(_record(formula, like, surface)[0])


def predict(
    formula: _Formula,
    like: _Like = None,
    *,
    surface: Surface = GAUDRY_SCHOST,
    cycles: Mapping[str, float] | None = None,
) -> dict[str, int]:
    """Modelled cycles on each CPU: each count, times what one call of our assembly takes there.

    With the `cycles` of your own routines, such as {"M": 1740, "S": 1258, "mc": 357, "a": 188,
    "s": 189}, there is one prediction, named "own". Ours are for the field of 2^127 - 1 elements.
    """
    calls = _record(formula, like, surface)[1]
    prices = prediction.our_prices() if cycles is None else {"own": prediction.own_prices(cycles)}
    return {cpu: prediction.cycles(calls, price) for cpu, price in prices.items()}


def prove(
    formula: _Formula, like: _Formula, *, surface: Surface = GAUDRY_SCHOST, seconds: float = 60
) -> Proof:
    """Whether the formula gives what `like` gives, for general points and up to a point's scale.

    The result is true only if that is proved. If the formula is wrong, it has a counterexample.
    It gives up after about `seconds` of CPU time.
    """
    _record(formula, like, surface)  # the recorder refuses a formula that branches on a value
    return decide(formula, like, _contract(like), surface, seconds)
