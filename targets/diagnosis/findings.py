"""Failures grouped by cause across operations, the worst first."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pymukummer.encoding import integers
from pymukummer.operations import Result
from pymukummer.plumbing.text import listed

from .blame import accepts_anything, culprit, with_true_symptom
from .catalogue import Severity
from .clusters import Cluster, clusters
from .failure import Failure
from .symptoms import Circumstance, Kind, Symptom
from .tally import KEPT, Tally

_NAMED = 3  # operations in a summary
_LONGER_THAN_MOST = 100  # bytes: if no shorter message fails, that is no accident


@dataclass(frozen=True)
class Finding:
    """One fault of a device, with every case that shows it."""

    id: str  # the same in every run and release: it is what --accept takes
    severity: Severity
    summary: str  # what is wrong
    effect: str  # what that lets happen
    cause: str  # "" unless one explains every case in which it shows directly
    operations: tuple[str, ...]  # all that fail by it, starting with those that have the fault
    dependents: tuple[str, ...]  # of those, the ones that are only listed under the others
    cases: int
    accepted: bool
    example: Failure = field(repr=False)  # the simplest
    direct: tuple[Failure, ...] = field(repr=False)  # those that `cause` is about, as far as kept


def find(tallies: Sequence[Tally], lazy: bool, accepted: frozenset[str]) -> list[Finding]:
    everything = [cluster for tally in tallies for cluster in clusters(tally)]
    everything = [with_true_symptom(cluster, everything) for cluster in everything]
    culprits = {cluster: culprit(cluster, everything, tallies, lazy) for cluster in everything}

    def root(cluster: Cluster) -> Cluster:
        above = culprits[cluster]
        return root(above) if above else cluster

    ids = _ids([cluster for cluster in everything if not culprits[cluster]])
    members = defaultdict(list)
    for cluster in everything:
        members[ids[root(cluster)]].append(cluster)

    ranked = []
    for id_, found in members.items():
        roots = sorted((cluster for cluster in found if cluster in ids), key=_rank)
        finding = _finding(id_, roots, found, id_ in accepted)
        ranked.append(((finding.severity.rank, roots[0].symptom.kind.value), finding))
    return [finding for _, finding in sorted(ranked, key=lambda pair: pair[0])]


def _ids(roots: Sequence[Cluster]) -> dict[Cluster, str]:
    """One cause in several operations, such as a byte order or a shared carry, has one id."""
    shared = {cluster: cluster.cause.shared if cluster.cause else "" for cluster in roots}
    by_cause: dict[str, str] = {}
    for cluster in roots:
        if shared[cluster] and cluster.symptom == Symptom(Kind.WRONG):
            by_cause.setdefault(shared[cluster], cluster.wording.id)
    return {cluster: by_cause.get(shared[cluster], cluster.wording.id) for cluster in roots}


def _rank(cluster: Cluster) -> tuple[int, int]:
    return cluster.wording.severity.rank, cluster.symptom.kind.value


def _finding(id_: str, roots: list[Cluster], members: list[Cluster], accepted: bool) -> Finding:
    """`roots` have the fault, the worst first. The other members follow from them."""
    words = roots[0].wording
    alike = [cluster for cluster in roots if cluster.wording.summary == words.summary]
    faulty, everyone = _names(roots), _names([*roots, *members])
    return Finding(
        id_,
        min((cluster.wording.severity for cluster in members), key=lambda s: s.rank),
        f"{listed(_names(alike), _NAMED)}: {words.summary}",
        words.effect,
        _cause(roots),
        everyone,
        tuple(name for name in everyone if name not in faulty),
        sum(cluster.count for cluster in members),
        accepted,
        min((failure for cluster in alike for failure in cluster.failures), key=_complexity),
        tuple(failure for cluster in roots for failure in cluster.failures),
    )


def _names(found: Sequence[Cluster]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(cluster.operation.name for cluster in found))


def _complexity(failure: Failure) -> tuple[int, ...]:
    """The lowest layer, then an input that must be answered, a short one, and one easily read."""
    case, data = failure.case, b"".join(failure.case.inputs)
    return (
        case.operation.layer,
        case.expected.result is Result.ACCEPTABLE,
        len(data),
        len(set(data)),
    )


def _cause(roots: Sequence[Cluster]) -> str:
    texts = {cluster.cause.text if cluster.cause else "" for cluster in roots}
    if len(texts) > 1:
        texts = {cluster.cause.shared if cluster.cause else "" for cluster in roots}
    causes = [texts.pop() if len(texts) == 1 else "", _condition(roots)]
    return "; ".join(filter(None, causes))


def _condition(roots: Sequence[Cluster]) -> str:
    """What the failing inputs have in common, where that narrows the search."""
    first = roots[0]
    if first.symptom == Symptom(Kind.FORGERY) and accepts_anything(first.tally):
        if first.tally.right_cases or Symptom(Kind.REFUSES) not in first.tally.groups:
            return "it refused no signature at all"
        return "every verdict is the opposite of the right one: check which result means success"
    if any(cluster.count > KEPT for cluster in roots):
        return ""
    cases = [failure.case for cluster in roots for failure in cluster.failures]
    if first.symptom.circumstance is Circumstance.UNREDUCED_INPUT:
        is_top = all(2**128 - 1 in integers(b"".join(case.inputs)) for case in cases)
        return "each failing case has an input of 2^128 - 1" if is_top else ""
    shortest = min(case.message_size for case in cases)
    is_about_length = first.symptom.circumstance is Circumstance.LONG_MESSAGE or (
        shortest >= _LONGER_THAN_MOST and len(cases) > 2 and first.symptom.circumstance is None
    )
    return f"the shortest message that fails has {shortest:,} bytes" if is_about_length else ""
