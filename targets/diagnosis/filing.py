"""Which group of failures is filed under which.

A group goes under one of another operation only on evidence. Whatever is merely likely holds only
while nobody accepts the finding, so that --accept never covers a failure by inference.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache

from pymukummer import kat
from pymukummer.kat import Flag, iterated
from pymukummer.operations import OPERATIONS, Operation

from .catalogue import FORGERIES, PLACEMENTS, Circumstance, Symptom
from .evidence import Inquiry
from .groups import Group
from .tally import Tally

# Bad arithmetic can bring any of these about in its callers.
_CONSEQUENCES = Symptom.WRONG, Symptom.REFUSES, Symptom.UNCHECKED
_CAUSES = *_CONSEQUENCES, Symptom.UNREDUCED, Symptom.UNREDUCED_SCALAR, Symptom.LAZY
_MISSING_CHECKS = (Symptom.UNCHECKED, None), (Symptom.WRONG, Circumstance.EXCEPTIONAL)
_WRONG, _FORGERY = (Symptom.WRONG, None), (Symptom.FORGERY, None)


def file_groups(
    groups: Sequence[Group],
    tallies: Mapping[Operation, Tally],
    inquiry: Inquiry | None,
    accepted: Collection[str],
) -> dict[Group, Group]:
    """For each group, the one whose finding it joins. `groups` are in the order of the table."""
    roots: dict[Group, Group] = {}

    def root(group: Group) -> Group:
        if group not in roots:
            roots[group] = group  # This ends the search if it comes back to this group.
            roots[group] = next(
                (root(other) for other in groups if other is not group and joins(group, other)),
                group,
            )
        return roots[group]

    def is_open(group: Group) -> bool:
        return root(group).wording.id not in accepted

    def joins(group: Group, other: Group) -> bool:
        if other.operation is group.operation:
            return _is_sign_of(group, other, tallies[group.operation]) and is_open(other)
        is_law = bool(group.cause and group.cause.is_law)  # A law gives each wrong answer exactly.
        if _has_same_cause(group, other, groups) and (is_law or is_open(other)):
            return True
        if not (inquiry and _could_cause(other, group)) or other.wording.id == group.wording.id:
            return False
        failures = group.failures
        if is_open(other):  # A sample is enough to group a report.
            failures = failures[:: max(len(failures) - 1, 1)]
        elif group.count > len(failures):
            return False
        return all(inquiry.shows(failure, other) for failure in failures)

    return {group: root(group) for group in groups}


def likely_cause(
    group: Group, groups: Sequence[Group], tallies: Mapping[Operation, Tally]
) -> Group | None:
    """A group to mend first, though nothing has shown that it is the cause."""
    # A rare slip is no suspect for an operation that is mostly wrong.
    is_rare = not _is_frequent(group, tallies[group.operation])
    for other in groups:
        both_crash = other.symptom is group.symptom is Symptom.CRASH
        if _could_cause(other, group) or (both_crash and calls(group.operation, other.operation)):
            is_ordinary = other.circumstance in (None, Circumstance.ALIASED)
            if is_ordinary and (is_rare or _is_frequent(other, tallies[other.operation])):
                return other
    return None


@cache
def _callees(name: str) -> frozenset[str]:
    (operation,) = kat.select([name])
    return frozenset(operation.calls).union(*map(_callees, operation.calls))


def calls(caller: Operation, callee: Operation) -> bool:
    is_ours = caller.name in OPERATIONS or caller is iterated.ITERATED  # It is on no other curve.
    return is_ours and callee.name in _callees(caller.name)


def _could_cause(suspect: Group, group: Group) -> bool:
    return (
        calls(group.operation, suspect.operation)
        and suspect.symptom in _CAUSES
        and group.symptom in _CONSEQUENCES
        and group.circumstance not in PLACEMENTS
    )


def _has_same_cause(group: Group, other: Group, groups: Sequence[Group]) -> bool:
    """Whether an earlier operation has the same fault, such as a byte order or a lost carry."""
    if not (group.cause and group.cause.shared and other.cause and other.shown == _WRONG):
        return False
    is_earlier = groups.index(other) < groups.index(group) or group.shown != _WRONG
    return is_earlier and group.cause.shared == other.cause.shared


def _is_frequent(group: Group, tally: Tally) -> bool:
    """Whether ordinary values bring it about, so that everything built on it fails too."""
    is_common = group.count > 1 and 2 * group.count > tally.judged - tally.refused
    return is_common or any(failure.case.flags == (Flag.RANDOM,) for failure in group.failures)


def _is_sign_of(group: Group, other: Group, tally: Tally) -> bool:
    """Whether one symptom of an operation is likely to be another sign of a worse one."""
    if group.circumstance in PLACEMENTS:
        return False
    if other.shown == _FORGERY:
        lax = *FORGERIES, Symptom.UNCHECKED, Symptom.REFUSES
        # A verifier that alters a message refuses some good signatures, and accepts some bad ones.
        is_padding = all(Flag.PADDING in failure.case.flags for failure in group.failures)
        is_altering = group.symptom is Symptom.REFUSES and is_padding
        return is_altering or (other.count > 10 * tally.refused and group.symptom in lax)
    if other.symptom is Symptom.FORGERY:
        return group.circumstance is other.circumstance and group.symptom not in FORGERIES
    if other.symptom is Symptom.NO_SECRET:
        keys = {failure.case.inputs[0] for failure in other.failures}
        has_same_keys = all(failure.case.inputs[0] in keys for failure in group.failures)
        return group.shown in _MISSING_CHECKS or (group.symptom in FORGERIES and has_same_keys)
    if other.shown == (Symptom.UNCHECKED, None):
        return group.shown in _MISSING_CHECKS
    if other.shown == (Symptom.UNREDUCED, None):  # The extra bit spoils an encoding.
        return group.circumstance is Circumstance.UNREDUCED_INPUT
    is_swamped = group.symptom is Symptom.UNCHECKED and _is_frequent(other, tally)
    return other.shown == _WRONG and (group.symptom is Symptom.REFUSES or is_swamped)
