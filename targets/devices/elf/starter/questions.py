"""The keys that depend on all the functions together, and the questions that a map must ask.

Each convention that the starter finds explains away an answer that would otherwise be wrong. It
stands unasked only if it is usual, or if independent functions agree on it.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pymukummer import kat
from pymukummer.encoding import integers
from pymukummer.operations import Form, Layer

from ...maps.bounds import BOUNDS, are_below
from ...maps.representation import read_representation
from ..arguments import LENGTH, Buffer, Integer, IntegerType, Scratch, Slice
from .choosing import Choice
from .storage import STORAGE_KEYS
from .trials import Answer, Guess

_COMMON = 1 / 4  # A function that fails this share of its large inputs was not made for them.
_NACL = "crypto_"  # Functions whose names start so return 0 for success.


class Draft(NamedTuple):
    top: dict[str, Any]
    tables: dict[Guess, dict[str, Any]]


def draft(choice: Choice) -> Draft:
    """Every key of the map, with its open questions under `unconfirmed`."""
    right = [guess for guess in choice.kept if guess.is_confirmed]
    lazy = [guess for guess in right if any(map(_is_lazy, guess.answers))]
    top: dict[str, Any] = {"lazy": bool(lazy)}
    if any(guess.is_hedged for guess in right):
        top["hedged"] = True
    tables = {guess: dict(guess.table) for guess in choice.kept}
    bounds = {guess: bound for guess in right if (bound := _bound(guess, right))}
    for guess in right:
        others = [other for other in right if other.operation.name != guess.operation.name]
        table = tables[guess]
        questions = [*_on_status(guess, others), *_on_arguments(guess), *_on_storage(guess, others)]
        questions += _on_buffers(guess) if guess.operation.layer is not Layer.FIELD else ()
        if in_place := [a for a in guess.answers if a.case.placement.alias is not None]:
            table["aliased"] = all(answer.is_right for answer in in_place)
            declared = guess.candidate.declared
            if not (table["aliased"] or (declared and declared.is_restricted)):
                questions.append("It is wrong when its output is also an input.")
        if questions and _is_understood(guess, others):
            questions = []
        # A field routine that writes too much may well leave its callers right, by luck.
        questions += _on_buffers(guess) if guess.operation.layer is Layer.FIELD else ()
        if bound := bounds.get(guess):
            table["elements_below"] = bound
            if not (_is_closed(bound, right) and bounds.keys() & others):
                questions.append(f"It is wrong on some elements that are not below {bound}.")
        if lazy == [guess] and _is_oddly_lazy(others):
            questions.append("It leaves results unreduced, and the other functions do not.")
        if guess.is_hedged:
            questions.append("Its signatures are valid, but their nonces are not the scheme's.")
        if questions:
            table["unconfirmed"] = questions
    if questions := list(_on_the_whole(choice)):
        top["unconfirmed"] = questions
    return Draft(top, tables)


def _is_understood(guess: Guess, others: Sequence[Guess]) -> bool:
    """Whether a function with no odd convention calls this inner one, and still comes out right."""
    plain = (other for other in others if other.table.keys().isdisjoint(STORAGE_KEYS))
    return guess.operation.layer is not Layer.PROTOCOL and any(
        guess.symbol.name in other.callees
        for other in sorted(plain, key=lambda other: other.instructions)
        if other.instructions > guess.instructions and not any(_on_arguments(other))
    )


def _on_the_whole(choice: Choice) -> Iterator[str]:
    for guess in choice.doubtful:
        why = choice.left_out[guess]
        yield f"{guess.symbol.name} is not mapped as {guess.operation.name}: {why}."
    if choice.untried:
        yield f"Time ran out with {choice.untried:,} functions untried, and they are left out."


def _on_status(guess: Guess, others: Sequence[Guess]) -> Iterator[str]:
    ok, refusal, declared = guess.table.get("ok"), guess.refusal, guess.candidate.declared
    if refusal is None:
        return
    says = f"It returns {ok} for success, and {refusal - 256 * (refusal > 127)} for a refusal."
    # Inner functions often have a convention of their own, which says nothing of the public ones.
    is_public = guess.operation.layer is Layer.PROTOCOL
    conventions = {
        (other.table["ok"], other.refusal)
        for other in others
        if other.refusal is not None and (other.operation.layer is Layer.PROTOCOL) == is_public
    }
    successes = {success for success, _ in conventions}
    is_bool = bool(declared and declared.returns_bool)
    if ok == 0 and refusal == 1:  # That is a status if it is an int, and inverted if it is a bool.
        is_int = declared and str(declared.returns).startswith("int") and declared.returns != "int8"
        is_usual = bool(is_int) or (not is_bool and successes == {0})
    elif ok == 1 and refusal == 0:
        is_usual = is_bool or not (0 in successes or guess.symbol.name.startswith(_NACL))
    else:
        is_usual = ok == 0 or conventions == {(ok, refusal)}
    if not is_usual:
        yield f"{says} A caller that expects otherwise takes a refusal for success."


def _on_arguments(guess: Guess) -> Iterator[str]:
    operation, arguments = guess.operation, guess.function.arguments
    buffers = [argument for argument in arguments if isinstance(argument, Buffer)]
    places = {part.name: place for place, part in enumerate(operation.inputs)}
    sizes = {part.name: part.size for part in operation.inputs}
    order = [p.name for b in buffers for p in b.before if isinstance(p, Slice) and p.name in places]
    for first, second in pairwise(order) if operation.layer is Layer.FIELD else ():
        if places[first] > places[second] and sizes[first] == sizes[second]:
            yield f"It takes its operands the other way round, as {first} and then {second}."

    for argument in arguments:
        if isinstance(argument, Integer) and argument.name in places and argument.offset:
            yield f"It is right only if {argument.name} is off by {abs(argument.offset)}."
    declared, word = guess.candidate.declared, guess.candidate.machine.word
    for place, kind in enumerate(declared.kinds if declared else ()):
        given = arguments[place] if place < len(arguments) else None
        if kind is None and not isinstance(given, Buffer):
            yield f"It ignores its argument {place + 1}."
        name = given.name if isinstance(given, Integer) else None
        if kind and name and IntegerType.named(kind, word).size < (sizes.get(name) or 0):
            yield f"It declares {name} as {kind}, which cannot hold every value."


def _on_buffers(guess: Guess) -> Iterator[str]:
    operation = guess.operation
    for buffer in (a for a in guess.function.arguments if isinstance(a, Buffer)):
        after = buffer.after
        has_scratch = any(isinstance(piece, Scratch) for piece in after)
        lengths = {p.offset for p in after if isinstance(p, Integer) and p.name == LENGTH}
        if buffer.overwritten and buffer.before and all(piece in buffer.before for piece in after):
            yield f"It writes to its input in `{buffer.text}`."
        elif has_scratch and (buffer.fields or operation.layer is Layer.PROTOCOL):
            yield f"What it writes to the scratch in `{buffer.text}` is no result of the model's."
        if lengths - {operation.output_size}:
            yield f"It gives an unusual length in `{buffer.text}`."


def _on_storage(guess: Guess, others: Sequence[Guess]) -> Iterator[str]:
    def independent() -> list[Guess]:
        """A function that calls another inherits its bug, so the two do not agree by choice."""
        name = guess.symbol.name
        return [o for o in others if name not in o.callees and o.symbol.name not in guess.callees]

    if R := guess.table.get("montgomery"):
        is_denied = any("montgomery" not in o.table and _shows_montgomery(o) for o in others)
        is_shared = "mont" in guess.symbol.name.lower() or any(
            other.table.get("montgomery") == R for other in independent()
        )
        if is_denied or not is_shared:
            yield f"It is right only in Montgomery form, with R = {R}."
    if orders := _orders(guess):
        shared = {order for other in independent() for order in _orders(other)}
        if not orders <= shared:
            yield "It is right only with its coordinates reordered or negated."


def _orders(guess: Guess) -> set[tuple[int, ...]]:
    return set(map(tuple, guess.table.get("coordinates", {}).values()))


def _shows_montgomery(guess: Guess) -> bool:
    """Whether Montgomery form would change its answers. A sum is the same in any form."""
    stored = read_representation(guess.operation, {}, {"montgomery": 3}).elements
    has_elements = all(part.holds_elements for part in guess.operation.outputs)
    return (
        guess.operation.layer is Layer.FIELD
        and has_elements
        and any(part.holds_elements for part in guess.operation.inputs)
        and any(set(each.factors) != {1} for each in stored.values())
    )


def _is_lazy(answer: Answer) -> bool:
    return answer.is_right and bool(kat.grade(answer.case, answer.outputs))


def _is_oddly_lazy(others: Sequence[Guess]) -> bool:
    """Code that is lazy by design has a function to finish the reduction."""
    forms = {part.form for other in others if other.answers for part in other.operation.outputs}
    return Form.ELEMENTS in forms and Form.WIRE not in forms


def _bound(guess: Guess, right: Sequence[Guess]) -> str | None:
    """The bound on its inputs that accounts for all its wrong answers, unless that hides a bug.

    A rare failure on elements that the functions themselves give is a lost carry.
    """
    operation = guess.operation
    answers = [answer for answer in guess.answers if answer.case.placement.alias is None]
    wrong = [answer.case.inputs for answer in answers if not answer.is_right]
    if not wrong or any(part.form is Form.WIRE for part in operation.outputs):
        return None
    for name, bound in reversed(BOUNDS.items()):
        if not any(are_below(bound, operation, inputs) for inputs in wrong):
            beyond = sum(not are_below(bound, operation, a.case.inputs) for a in answers)
            return name if _is_closed(name, right) or len(wrong) >= _COMMON * beyond else None
    return None


def _is_closed(bound: str, right: Sequence[Guess]) -> bool:
    """Whether the functions give only elements below the bound, when they are given only such."""
    return all(
        max(integers(value)) < BOUNDS[bound]
        for guess in right
        for answer in guess.answers
        if answer.outputs and are_below(BOUNDS[bound], guess.operation, answer.case.inputs)
        for part, value in zip(guess.operation.outputs, answer.outputs, strict=True)
        if part.holds_elements
    )
