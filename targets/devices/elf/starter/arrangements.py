"""The ways in which an operation's inputs and outputs could account for a footprint."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations, product
from typing import NamedTuple

from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.kat import matches
from pymukummer.kat.permutation import permutation_between
from pymukummer.operations import Form, Operation, Part

from ...maps.representation import Representation
from ..arguments import LENGTH, Values, field_sizes
from .footprints import LONGEST_FIELD, Footprint, Use

_SHORT = (1, 2)  # an input of this many bytes is usually passed as an integer
_WORD = 4  # Within a structure, a string of bytes starts at a multiple of this.
_KEYS = (
    ("secret",),
    ("expanded_secret", "public"),
    ("secret", "public"),
    ("expanded_secret",),
)


class Number(NamedTuple):
    name: str  # LENGTH or a short input, or "" for a constant
    offset: int = 0

    def __str__(self) -> str:
        if self.name and self.offset:
            return f"{self.name} {'+' if self.offset > 0 else '-'} {abs(self.offset)}"
        return self.name or str(self.offset)


# For each argument: the fields that its buffer holds at the call, or what the integer is.
Arrangement = tuple[list[str] | Number, ...]


def usual_arguments(operation: Operation) -> list[str]:
    """The outputs and then the inputs, unless the table of operations gives a prototype."""
    arguments = []
    for part in (*operation.outputs, *operation.inputs):
        if part.size is None:
            arguments += [part.name, f"size_t {LENGTH}"]
        else:
            arguments.append(f"uint16 {part.name}" if part.size in _SHORT else part.name)
    return list(operation.prototype) or arguments


def integer_argument(operation: Operation, kind: str, number: Number) -> str:
    is_short = kind == "size_t" and number.name in (part.name for part in operation.inputs)
    return f"{'uint16' if is_short else kind} {number}"


def likely_arguments(representation: Representation, footprint: Footprint) -> list[str] | None:
    """The arguments of a function whose answers are wrong, judged by its footprint alone.

    Each output is taken to be the next buffer that was written and not read.
    """
    operation = representation.stored
    for arrangement in arrangements(representation, footprint):
        waiting, arguments = list(operation.outputs), []
        for kind, held, use in zip(footprint.kinds, arrangement, footprint.uses, strict=True):
            if isinstance(held, Number):
                arguments.append(integer_argument(operation, str(kind), held))
            elif waiting and use.written == waiting[0].size:
                arguments.append(
                    " -> ".join(filter(None, [" || ".join(held), waiting.pop(0).name]))
                )
            else:
                arguments.append(
                    " || ".join(held) or (use.written and f"scratch[{use.written}]") or ""
                )
        while arguments and not arguments[-1]:
            arguments.pop()
        if not waiting and all(arguments):
            return arguments
    return None


def arrangements(representation: Representation, footprint: Footprint) -> Iterator[Arrangement]:
    """Each way to share the inputs among the arguments that accounts for the bytes read."""
    operation = representation.stored
    if sum(use.written for use in footprint.uses) < operation.output_size:
        return
    sizes = field_sizes(operation)
    read = {use.read for use in footprint.uses}
    short = [p.name for p in operation.inputs if p.size in _SHORT and p.size not in read]
    fields = [p.name for p in operation.inputs if p.name not in short]
    needed = {*short, LENGTH} if operation.takes_message else set(short)
    outputs = {part.name for part in operation.outputs}
    keys = [key for key in _KEYS if outputs.isdisjoint(key)] if operation.derived else [()]
    for key in keys:
        for order in permutations(
            [*key, *(name for name in fields if name != "secret" or not key)]
        ):
            if (buffers := _deal(order, sizes, footprint.uses)) is None:
                continue
            numbers = _numbers(operation, short, buffers)
            choices: Iterator[Sequence[list[str] | Number]] = (
                numbers if kind else [held]
                for kind, held in zip(footprint.kinds, buffers, strict=True)
            )
            for arrangement in product(*choices):
                if needed <= {a.name for a in arrangement if isinstance(a, Number)}:
                    yield arrangement


def _deal(
    order: Sequence[str], sizes: Mapping[str, int | None], uses: Sequence[Use]
) -> list[list[str]] | None:
    waiting, buffers = list(order), []
    for use in uses:
        held, left = [], use.read
        while left > 0 and waiting:
            held.append(name := waiting.pop(0))
            if sizes[name] is None and use.read <= LONGEST_FIELD:
                return None
            left -= sizes[name] or left
        # A function may leave the last few bytes of an input unread.
        if not (0 if use.read in _SHORT else 1 - ELEMENT_SIZE) <= left <= 0:
            return None
        buffers.append(held)
    return None if waiting else buffers


def _numbers(operation: Operation, short: list[str], buffers: list[list[str]]) -> list[Number]:
    """The values that an integer argument might have."""
    numbers = [Number(name, offset) for offset in (0, -1) for name in short]
    if operation.takes_message:
        sizes = field_sizes(operation)
        prefix = sum(sizes[name] or 0 for name in next(b for b in buffers if "message" in b))
        numbers += dict.fromkeys([Number(LENGTH), Number(LENGTH, prefix)])
        # The output's size comes first, since a longer output would also hold the right one.
        if operation.outputs:
            numbers.insert(0, Number("", operation.output_size))
    return numbers


class Found(NamedTuple):
    argument: int
    offset: int
    coordinates: list[int] | None = None  # as a map gives them, if they are not in order


def find_output(
    part: Part, expected: bytes, representation: Representation, uses: Sequence[Use]
) -> Found | None:
    """Where a call left this output."""
    stored = representation.elements.get(part.name)
    step = stored.limbs.element_size if stored else _WORD
    size = len(stored.order) * step if stored else len(expected)
    windows = [
        (Found(i, offset), stored.decode(data) if stored else data)
        for i, use in enumerate(uses)
        for offset in range(0, use.written - size + 1, step)
        for data in [use.content[offset : offset + size]]
    ]
    for found, data in windows:
        if matches(part, expected, data, True):
            return found
    is_point = part.form in (Form.ELEMENTS, Form.PROJECTIVE) and len(expected) > ELEMENT_SIZE
    for found, data in windows if is_point else ():
        if moved := permutation_between(part, expected, data):
            return found._replace(
                coordinates=[sign * (i + 1) for i, sign in zip(*moved, strict=True)]
            )
    return None


def written_pieces(
    use: Use, outputs: Mapping[int, str], values: Values, output_size: int
) -> list[str]:
    """What a buffer held at the return, in a map's words. `outputs` names those in it by offset."""
    length = len(values.get("message", b""))
    if use.written in (2, 4, 8) and length:
        beyond = int.from_bytes(use.content[: use.written], "little") - length
        if beyond + length == output_size:
            return [f"uint{8 * use.written} {output_size}"]
        if 0 <= beyond <= LONGEST_FIELD:
            return [f"uint{8 * use.written} {Number(LENGTH, beyond)}"]
    copies = [
        name for name in ("message", "expanded_secret", "secret", "public") if values.get(name)
    ]
    pieces, start = [], 0
    while start < use.written:
        rest = use.content[start : use.written]
        name = outputs.get(start) or next((n for n in copies if rest.startswith(values[n])), None)
        size = (
            len(values[name])
            if name
            else min((o for o in outputs if o > start), default=use.written) - start
        )
        is_long = length and size > LONGEST_FIELD
        pieces.append(
            name or f"scratch[{Number(LENGTH, max(size - length, 0)) if is_long else size}]"
        )
        start += size
    return pieces
