"""Groups of failures gathered across operations into findings, the worst first."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from pymukummer.encoding import integers
from pymukummer.kat import Flag
from pymukummer.operations import Operation, Result
from pymukummer.plumbing.text import listed

from .catalogue import Circumstance, Severity, Symptom
from .evidence import Inquiry
from .failure import Failure
from .filing import calls, file_groups, likely_cause
from .groups import Group, merged
from .symptoms import SYMPTOM_OF_PROBLEM
from .tally import Tally

_NAMED = 3  # A summary names this many operations.
_LONGER_THAN_MOST = 100  # If no message of fewer bytes than this fails, that is no accident.
_MOST_BITS = 120  # A comparison that ignores more bits than this is hardly one.
# A device that has given an element above this keeps all 128 bits, and may give any such value.
_FULL_RANGE = 2**127 + 2**126


@dataclass(frozen=True)
class Finding:
    """One fault of a device, with every case that shows it."""

    id: str  # This is the same in every run and release, and is what --accept takes.
    severity: Severity
    summary: str  # It says what is wrong.
    effect: str  # It says what that lets happen.
    cause: str  # This is "" unless one cause explains every case in which it shows directly.
    operations: tuple[str, ...]  # All that fail by it, starting with those that have the fault.
    dependents: tuple[str, ...]  # These fail only because they call the others.
    cases: int
    accepted: bool
    may_follow: str  # The id of a finding that may be its cause, though nothing has shown that.
    example: Failure = field(repr=False)  # This is the simplest failure.
    seen: tuple[str, ...] = field(repr=False)  # The example's problems that bear on this finding.
    direct: tuple[Failure, ...] = field(repr=False)  # The kept failures that `cause` is about.
    needs_earlier_calls: bool = False
    # The numbers of the cases that bring the example about, or None if that takes the whole run.
    replayed: range | None = None


def find(
    tallies: Sequence[Tally], accepted: Collection[str] = (), inquiry: Inquiry | None = None
) -> list[Finding]:
    """With no inquiry, there is no evidence to file one operation's failures under another's."""
    largest = max((tally.largest for tally in tallies), default=0)
    largest = 2**128 if largest > _FULL_RANGE else largest
    by_operation = {tally.operation: tally for tally in tallies}
    groups = [g for t in tallies for g in merged(t.groups.values(), t.longest_right, largest)]
    roots = file_groups(groups, by_operation, inquiry, accepted)

    members = defaultdict(list)
    for group in groups:
        members[roots[group].wording.id].append(group)
    ranked = []
    for id_, found in members.items():
        faulty = sorted((group for group in found if _has_fault(group, roots[group])), key=_rank)
        suspects = [likely_cause(group, groups, by_operation) for group in faulty]
        first = suspects[0] and roots[suspects[0]].wording.id
        may_follow = first if first and all(suspects) and first != id_ else ""
        finding = _finding(id_, faulty, found, by_operation, id_ in accepted, may_follow)
        ranked.append(((finding.severity.rank, _rank(faulty[0])[1]), finding))
    return [finding for _, finding in sorted(ranked, key=lambda pair: pair[0])]


def _has_fault(group: Group, root: Group) -> bool:
    """Whether the group has the root's fault itself, and does not merely follow from it."""
    if not (group.cause and root.cause) or group is root or calls(group.operation, root.operation):
        return group is root
    return bool(group.cause.shared) and group.cause.shared == root.cause.shared


def _rank(group: Group) -> tuple[int, int]:
    return group.wording.severity.rank, list(Symptom).index(group.symptom)


def _finding(
    id_: str,
    faulty: list[Group],
    members: list[Group],
    tallies: Mapping[Operation, Tally],
    accepted: bool,
    may_follow: str,
) -> Finding:
    """`faulty` are the groups that have the fault, the worst first. The others follow from them."""
    first, words = faulty[0], faulty[0].wording
    alike = [group for group in faulty if group.wording.summary == words.summary]
    worst, effect = min(members, key=_rank), words.effect
    if words.severity is Severity.LOW and worst.wording.severity is not Severity.LOW:
        effect = f"The device's own arithmetic meets such values, so {worst.operation.name} fails."
    # The first operation in the table is the innermost, whose code is the likeliest to be at fault.
    example = min(alike[0].failures, key=_complexity)
    problems = example.reply.problems
    return Finding(
        id_,
        worst.wording.severity,
        f"{listed(_names(alike), _NAMED)}: {words.summary}",
        effect,
        _cause(faulty, tallies[first.operation]),
        operations=_names([*faulty, *members]),
        dependents=tuple(name for name in _names(members) if name not in _names(faulty)),
        cases=sum(group.count for group in members),
        accepted=accepted,
        may_follow=may_follow,
        example=example,
        seen=tuple(p.text for p in problems if SYMPTOM_OF_PROBLEM[p.kind] is first.symptom),
        direct=tuple(failure for group in faulty for failure in group.failures),
        needs_earlier_calls=_has_memory(first, tallies[first.operation]),
        replayed=range(example.case.tc_id - example.case.follows, example.case.tc_id + 1),
    )


def _names(groups: Sequence[Group]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(group.operation.name for group in groups))


def _complexity(failure: Failure) -> tuple[int, ...]:
    """An input that must be answered comes first, then a short one, and then one easily read."""
    data = b"".join(failure.case.inputs)
    return failure.case.expected.result is Result.ACCEPTABLE, len(data), len(set(data))


def _has_memory(group: Group, tally: Tally) -> bool:
    """Whether the run itself has shown that earlier calls change the device's answers."""
    earlier = {outputs for outputs in tally.right_answers.values() if outputs}

    def is_stale(failure: Failure) -> bool:
        flags = failure.case.flags
        is_twin = Flag.SEQUENCE in flags and Flag.PADDING not in flags
        return is_twin and failure.outputs in earlier and any(b"".join(failure.outputs))

    if group.symptom is Symptom.WEAK_NONCE:
        return True
    is_all_stale = group.symptom is Symptom.WRONG and all(map(is_stale, group.failures))
    return is_all_stale or any(tally.has_passed(f.case.inputs) for f in group.failures)


def _cause(faulty: Sequence[Group], tally: Tally) -> str:
    texts = {group.cause.text if group.cause else "" for group in faulty}
    if len(texts) > 1:
        texts = {group.cause.shared if group.cause else "" for group in faulty}
    causes = [texts.pop() if len(texts) == 1 else "", _condition(faulty, tally)]
    return "; ".join(filter(None, causes))


def _condition(faulty: Sequence[Group], tally: Tally) -> str:
    """What the failing inputs have in common, where that narrows the search."""
    first = faulty[0]
    if first.shown == (Symptom.FORGERY, None):
        if tally.refused:
            return _unseen_bits(first)
        if tally.right_cases or (Symptom.REFUSES, None) not in tally.groups:
            return "it refused no signature at all"
        return "every verdict is the opposite of the right one: check which result means success"
    if any(group.later_causes for group in faulty):
        return ""
    cases = [failure.case for group in faulty for failure in group.failures]
    if first.circumstance is Circumstance.UNREDUCED_INPUT:
        is_top = all(2**128 - 1 in integers(b"".join(case.inputs)) for case in cases)
        return "each failing case has an input of 2^128 - 1" if is_top else ""
    shortest = min(case.message_size for case in cases)
    is_about_length = first.circumstance is Circumstance.LONG_MESSAGE or (
        shortest >= _LONGER_THAN_MOST
        and len({case.message_size for case in cases if not case.follows}) > 2
        and first.circumstance is None
    )
    return f"the shortest message that fails has {shortest:,} bytes" if is_about_length else ""


def _unseen_bits(group: Group) -> str:
    """What a verifier's comparison overlooks, if it overlooks one of the patterns that code has."""
    missed = {failure.case.wrong_bit for failure in group.failures if failure.case.wrong_bit}
    places, values = sorted({bit.place for bit in missed}), {bit.given for bit in missed}
    if len(values) == 1 and len(places) > _MOST_BITS:
        return f"its comparison works one way: a wrong {values.pop()} in the signature passes"
    if len(missed) < 2 * len(places) or not 0 < len(places) <= _MOST_BITS:
        return ""
    if len(places) == 1:
        return f"its comparison ignores bit {places[0]}"
    is_run = places[-1] - places[0] + 1 == len(places)
    return f"its comparison ignores bits {places[0]} to {places[-1]}" if is_run else ""
