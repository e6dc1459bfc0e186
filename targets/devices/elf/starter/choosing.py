"""Which of the guesses go in the map."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pymukummer.operations import OPERATIONS, Layer
from pymukummer.params import Q

from ...maps.bounds import are_below
from .arrangements import usual_arguments
from .naming import is_for_integers
from .storage import STORAGE_KEYS
from .trials import Guess


class Choice(NamedTuple):
    kept: list[Guess]  # in the order of the operations, and for each the best first
    left_out: dict[Guess, str]  # those that a user might look for, and why each is left out
    doubtful: list[Guess]  # those of them that the user must rule out
    untried: int  # how many functions there was no time for


class _Exclusion(NamedTuple):
    reason: str
    is_doubtful: bool = False


def choose(guesses: Sequence[Guess], untried: int) -> Choice:
    guesses = [_as_declared(guess) for guess in guesses]
    confirmed = sorted((g for g in guesses if g.is_confirmed), key=lambda g: g.instructions)
    excluded = {guess: why for guess in guesses if (why := _exclusion(guess, confirmed))}
    remaining = [guess for guess in guesses if guess not in excluded]
    kept = [guess for name in OPERATIONS for guess in _kept_for(name, remaining)]
    mapped = {guess.operation.name for guess in kept}
    notable = {
        guess: why.reason
        for guess, why in excluded.items()
        if guess.symbol.is_global or guess.operation.name not in mapped
    }
    return Choice(
        kept, notable, [guess for guess in notable if excluded[guess].is_doubtful], untried
    )


def _exclusion(guess: Guess, confirmed: Sequence[Guess]) -> _Exclusion | None:
    """Why a function is not mapped, although its name or some of its answers fit an operation."""
    name, is_public = guess.operation.name, guess.operation.layer is Layer.PROTOCOL
    rivals = [other for other in confirmed if other.operation.name == name and other is not guess]
    if guess.is_confirmed:
        return _as_a_helper(guess, rivals)
    is_meant = _is_surely_meant(guess, confirmed)
    if not (is_meant and is_public) and (caller := _vouching_caller(guess, confirmed)):
        return _Exclusion(f"{caller.symbol.name} calls it, and is right")
    if not guess.naming:
        return _Exclusion(guess.failure, not is_for_integers(guess.symbol.name))
    if guess.fits or is_meant:
        return None
    return _Exclusion("it does not take this operation's arguments", is_public and not rivals)


def _as_a_helper(guess: Guess, rivals: Sequence[Guess]) -> _Exclusion | None:
    """A field may have, beside a full routine, one that reduces less or takes less."""
    if guess.operation.layer is not Layer.FIELD or not rivals:
        return None
    wrong = [answer for answer in guess.answers if not answer.is_right]
    if not wrong or not any(all(a.is_right for a in rival.answers) for rival in rivals):
        return None
    if all(answer.is_right_modulo_q for answer in wrong):
        return _Exclusion("it reduces less fully than another function", bool(guess.naming))
    is_narrow = all(
        case.placement.alias is not None or not are_below(Q, guess.operation, case.inputs)
        for case, _, _ in wrong
    )
    return (
        _Exclusion("it takes less than another function")
        if is_narrow and not guess.naming
        else None
    )


def _as_declared(guess: Guess) -> Guess:
    """A `bool verify` must be true for a valid signature, whatever it was seen to return."""
    declared = guess.candidate.declared
    is_verifier = guess.naming and not guess.operation.outputs
    if is_verifier and declared and declared.returns_bool and guess.table.get("ok") == 0:
        failure = "it returns a bool, which is true for a forgery"
        return replace(guess, table={**guess.table, "ok": 1}, failure=failure)
    return guess


def _vouching_caller(guess: Guess, confirmed: Sequence[Guess]) -> Guess | None:
    """A right function that depends on this one shows that it only has an unknown convention.

    Nothing vouches for a field routine that takes the usual arguments, since a caller may pass it
    only easy values. Only a verifier vouches for a verifier, since others never pass a forgery.
    """
    operation = guess.operation
    if guess.naming and guess.fits and (operation.layer is Layer.FIELD or guess.instructions):
        return None
    callers = (g for g in confirmed if operation.outputs or not g.operation.outputs)
    return next((caller for caller in callers if guess.symbol.name in caller.callees), None)


def _is_surely_meant(guess: Guess, confirmed: Sequence[Guess]) -> bool:
    """Whether a function that does nothing like its operation is still one that should."""
    named, declared = guess.naming, guess.candidate.declared
    if not (named and guess.symbol.is_global):
        return False
    usual = sorted(" " in text for text in usual_arguments(guess.operation))
    has_usual_prototype = declared and sorted(map(bool, declared.kinds)) == usual
    prefixes = {other.naming.prefix for other in confirmed if other.naming}
    is_public = guess.operation.layer is Layer.PROTOCOL
    return named.is_telling or named.prefix in prefixes or bool(has_usual_prototype and is_public)


def _kept_for(name: str, guesses: Sequence[Guess]) -> Iterator[Guess]:
    """The best function, and every other that users could call and that would go unchecked."""
    rivals = sorted((g for g in guesses if g.operation.name == name), key=_merit, reverse=True)
    confirmed = [guess for guess in guesses if guess.is_confirmed]
    for place, guess in enumerate(rivals):
        # A helper need be right only for its callers. The protocol's functions take so long that
        # each is checked through the outermost function that calls it.
        is_public = guess.operation.layer is Layer.PROTOCOL
        callers = confirmed if not guess.naming else rivals[:place] if is_public else []
        is_exported = guess.symbol.is_global and bool(guess.naming or guess.symbol.size)
        if place == 0 or (is_exported and not _is_covered(guess, callers)):
            yield guess


def _is_covered(guess: Guess, callers: Sequence[Guess]) -> bool:
    longer = (g for g in callers if g.is_confirmed and g.instructions > guess.instructions)
    return guess.is_confirmed and any(guess.symbol.name in caller.callees for caller in longer)


def _merit(guess: Guess) -> tuple[int, ...]:
    is_public = guess.operation.layer is Layer.PROTOCOL
    return (
        bool(guess.naming),
        guess.symbol.is_global,
        guess.is_confirmed,
        "ok" in guess.table or is_public,
        -len(guess.table.keys() & set(STORAGE_KEYS)),
        # Users call the protocol's outermost function. Below it, the innermost does the work.
        guess.instructions * (1 if is_public else -1),
        -len(guess.symbol.name),
    )
