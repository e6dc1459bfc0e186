"""Whether one cluster of failures comes from another, in itself or in an operation that it calls.

We cannot see inside a device, so this is an inference. It leans towards keeping two findings
apart: a rare slip in multiplication does not explain a function that is always wrong.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from pymukummer import kat
from pymukummer.operations import OPERATIONS, Operation

from .clusters import Cluster
from .symptoms import FORGERIES, PLACEMENTS, Circumstance, Kind, Symptom
from .tally import Tally

# Bad arithmetic can bring any of these about in its callers.
_CONSEQUENCES = Kind.WRONG, Kind.REFUSES, Kind.UNCHECKED
_OF_MESSAGES = Circumstance.EMPTY_MESSAGE, Circumstance.LONG_MESSAGE
_MISSING_CHECKS = Symptom(Kind.UNCHECKED), Symptom(Kind.WRONG, Circumstance.EXCEPTIONAL)
# A fault is not so rare as its own cases suggest if this share of its callers fail, or this many
# that do not call each other.
_WIDESPREAD = 2 / 3
_NO_COINCIDENCE = 4


@cache
def _callees(name: str) -> frozenset[str]:
    (operation,) = kat.select([name])
    return frozenset(operation.calls).union(*map(_callees, operation.calls))


def _calls(caller: Operation, callee: Operation) -> bool:
    is_ours = caller.name in OPERATIONS or caller is kat.iterated.ITERATED  # not another curve's
    return is_ours and callee.name in _callees(caller.name)


def culprit(
    cluster: Cluster, others: Sequence[Cluster], tallies: Sequence[Tally], lazy: bool
) -> Cluster | None:
    """The cluster to list this one under. `others` are in the order of the table of operations."""
    others = [other for other in others if other is not cluster]
    if forgery := next((other for other in others if _is_part_of(cluster, other)), None):
        return forgery
    suspects = [other for other in others if _could_explain(other, cluster, lazy)]
    likely = [other for other in suspects if _spreads(other)]
    likely += [other for other in suspects if _rarity_fits(other, cluster, tallies)]
    return next(iter(likely), None)


def with_true_symptom(cluster: Cluster, others: Sequence[Cluster]) -> Cluster:
    """q in place of 0 is a fault of the reduction. If that is sound, this never called it."""
    kind, circumstance = cluster.symptom
    if circumstance is not Circumstance.ZERO or not cluster.operation.calls:
        return cluster
    below = (other.symptom for other in others if _calls(cluster.operation, other.operation))
    return cluster if cluster.symptom in below else replace(cluster, symptom=Symptom(kind))


def accepts_anything(tally: Tally) -> bool:
    return not tally.refused and Symptom(Kind.FORGERY) in tally.groups


def _is_part_of(cluster: Cluster, forgery: Cluster) -> bool:
    """A forgery is the worst that its cause lets happen, so it takes in the cause's other signs."""
    kind, circumstance = forgery.symptom
    if kind not in FORGERIES:
        return False
    is_same_verifier = cluster.tally is forgery.tally
    if forgery.symptom == Symptom(Kind.FORGERY):
        lax = *FORGERIES, Kind.UNCHECKED, Kind.REFUSES
        return is_same_verifier and accepts_anything(forgery.tally) and cluster.symptom.kind in lax
    if circumstance:
        return (
            cluster.symptom.circumstance is circumstance and cluster.symptom.kind not in FORGERIES
        )
    is_relied_on = is_same_verifier or _calls(forgery.operation, cluster.operation)
    return kind is Kind.NO_SECRET and is_relied_on and cluster.symptom in _MISSING_CHECKS


def _could_explain(suspect: Cluster, cluster: Cluster, lazy: bool) -> bool:
    """Whether the one kind of fault can cause the other at all."""
    kind, circumstance = cluster.symptom
    if circumstance in PLACEMENTS:
        return False
    if suspect.tally is cluster.tally:
        if suspect.symptom == Symptom(Kind.UNCHECKED):
            return cluster.symptom in _MISSING_CHECKS
        if suspect.symptom == Symptom(Kind.UNREDUCED):  # the extra bit spoils an encoding
            return circumstance is Circumstance.UNREDUCED_INPUT
        is_consequence = kind is Kind.REFUSES or (kind is Kind.UNCHECKED and suspect.is_frequent)
        return suspect.symptom == Symptom(Kind.WRONG) and is_consequence
    if not _calls(cluster.operation, suspect.operation):
        return False
    if circumstance in _OF_MESSAGES and not suspect.operation.takes_message:
        return False
    match suspect.symptom:
        case symptom if symptom in _MISSING_CHECKS:
            return cluster.symptom in _MISSING_CHECKS
        case Symptom(Kind.WRONG | Kind.UNREDUCED | Kind.UNREDUCED_SCALAR, None):
            is_missing_check = cluster.symptom in _MISSING_CHECKS
            return kind in _CONSEQUENCES and (suspect.is_frequent or not is_missing_check)
        case Symptom(Kind.CRASH | Kind.REFUSES as same, None):
            return kind is same
        case Symptom(Kind.WRONG, Circumstance.ALIASED):
            return kind in _CONSEQUENCES
        case Symptom(Kind.WRONG, Circumstance.UNREDUCED_INPUT):
            return lazy and cluster.symptom in (Symptom(Kind.WRONG), Symptom(Kind.REFUSES))
        case Symptom(_, Circumstance.ZERO):  # its tests for zero miss
            return cluster.symptom == Symptom(Kind.REFUSES)
    return False


def _spreads(suspect: Cluster) -> bool:
    """Whether every caller has to fail too, however often it does."""
    is_about_zero = suspect.symptom.circumstance is Circumstance.ZERO
    return suspect.is_frequent or is_about_zero or suspect.symptom in _MISSING_CHECKS


def _rarity_fits(suspect: Cluster, cluster: Cluster, tallies: Sequence[Tally]) -> bool:
    if suspect.tally is cluster.tally:
        return True
    if cluster.cause and cluster.cause.is_law:
        return False
    if not cluster.is_common and suspect.symptom.circumstance not in PLACEMENTS:
        return True
    callers = [t for t in tallies if t.judged and _calls(t.operation, suspect.operation)]
    wrong = [t.operation for t in callers if any(kind in _CONSEQUENCES for kind, _ in t.groups)]
    unrelated = [a for a in wrong if not any(_calls(a, b) for b in wrong)]
    return len(wrong) >= _WIDESPREAD * len(callers) or len(unrelated) >= _NO_COINCIDENCE
