"""Which of the guesses go in the map."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pymukummer.operations import OPERATIONS, Layer

from .arrangements import usual_arguments
from .storage import STORAGE_KEYS
from .trials import Guess


class Choice(NamedTuple):
    kept: list[Guess]  # in the order of the operations, and for each the best first
    left_out: dict[Guess, str]  # those that only their names suggested, and why each is left out
    doubtful: list[Guess]  # those of them that the user must rule out
    untried: int  # how many functions there was no time for


def choose(guesses: Sequence[Guess], untried: int) -> Choice:
    guesses = [_as_declared(guess) for guess in guesses]
    confirmed = sorted((g for g in guesses if g.is_confirmed), key=lambda g: g.instructions)
    left_out, doubtful = {}, []
    for guess in guesses:
        if guess.is_confirmed or not guess.naming:
            continue
        if caller := _vouching_caller(guess, confirmed):
            left_out[guess] = f"{caller.symbol.name} calls it, and is right"
        elif not (guess.fits or _is_surely_meant(guess, confirmed)):
            left_out[guess] = "it does not take this operation's arguments"
            is_alone = all(other.operation.name != guess.operation.name for other in confirmed)
            if is_alone and guess.operation.layer is Layer.PROTOCOL:
                doubtful.append(guess)
    remaining = [guess for guess in guesses if guess not in left_out]
    kept = [guess for name in OPERATIONS for guess in _kept_for(name, remaining)]
    mapped = {guess.operation.name for guess in kept}
    notable = {
        g: why
        for g, why in left_out.items()
        if g.symbol.is_global or g.operation.name not in mapped
    }
    return Choice(kept, notable, doubtful, untried)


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
    if guess.fits and (operation.layer is Layer.FIELD or guess.instructions):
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
        if place == 0 and (guess.is_confirmed or guess.naming):
            yield guess
        elif guess.naming and not guess.is_confirmed:
            if guess.symbol.is_global:
                yield guess
        elif place == 0 or (guess.symbol.is_global and (guess.naming or guess.symbol.size)):
            # A helper need be right only for its callers. The protocol's functions take so long
            # that each is checked through the outermost function that calls it.
            is_helper, is_public = not guess.naming, guess.operation.layer is Layer.PROTOCOL
            callers = confirmed if is_helper else rivals[:place] if is_public else []
            callers = [g for g in callers if g.is_confirmed and g.instructions > guess.instructions]
            if not any(guess.symbol.name in caller.callees for caller in callers):
                yield guess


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
