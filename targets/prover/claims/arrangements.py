"""The ways in which a map lets a caller place a function's buffers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeVar

from pymukummer.kat import Placement
from pymukummer.operations import Layer

from ...devices.elf.arguments import Buffer, Slice
from ...devices.elf.frame import Frame
from ...devices.elf.mapfile import Function
from ...sim.machine import Machine
from ..verdicts import UndecidedError

_T = TypeVar("_T")
_MOST_MOVABLE = 5
WORD = 4  # On a 32-bit CPU, a buffer that must be aligned lies at a multiple of this.


@dataclass(frozen=True)
class Arrangement:
    """Which buffers are one and the same, and how each is aligned. Inputs go by their index."""

    function: Function  # Where two inputs are one, it has the same buffer for both arguments.
    sources: tuple[int, ...]  # Each input is passed in the buffer of this input.
    alias: int | None  # The first output lies on this input.
    movable: tuple[frozenset[Buffer], ...]  # Each set is at one address, which may be misaligned.
    offsets: tuple[int, ...] = ()  # These sets lie so far past a multiple of 8.

    @property
    def has_twins(self) -> bool:
        return len(set(self.sources)) < len(self.sources)

    @property
    def buffer_offsets(self) -> dict[Buffer, int]:
        pairs = zip(self.movable, self.offsets, strict=False)
        return {buffer: offset for buffers, offset in pairs for buffer in buffers}

    def at(self, offsets: Sequence[int]) -> "Arrangement":
        return replace(self, offsets=tuple(offsets) if any(offsets) else ())

    def shared(self, inputs: Sequence[_T]) -> tuple[_T, ...]:
        """The inputs that the function then sees."""
        return tuple(inputs[source] for source in self.sources)

    def frame(self, machine: Machine, stored: tuple[bytes, ...]) -> Frame:
        placement = Placement(self.alias)
        return Frame(machine, self.function, stored, placement, offsets=self.buffer_offsets)

    def __str__(self) -> str:
        """Words to end a sentence with. They are empty for separate, aligned buffers."""
        names = [part.name for part in self.function.operation.inputs]
        words = [
            f"with one buffer for {names[source]} and {name}"
            for name, source in zip(names, self.sources, strict=True)
            if names[source] != name
        ]
        words += [] if self.alias is None else [f"with the output on {names[self.alias]}"]
        words += [
            f'with "{min(buffer.text for buffer in buffers)}" at an address of {offset} modulo 8'
            for buffers, offset in zip(self.movable, self.offsets, strict=False)
            if offset
        ]
        return "".join(f", {text}" for text in words)


def overlap(a: range, b: range) -> bool:
    return a.start < b.stop and b.start < a.stop


def blank_inputs(function: Function) -> tuple[bytes, ...]:
    return tuple(bytes(part.size or 0) for part in function.representation.stored.inputs)


def sharings(machine: Machine, function: Function) -> list[Arrangement]:
    """Each way for buffers to coincide, all aligned. In the first, they are all separate."""
    inputs, outputs = function.operation.inputs, function.operation.outputs
    found = []
    for sources in _twinnings(function):
        moves = {
            _own_buffer(function, n): _own_buffer(function, source)
            for n, source in enumerate(sources)
            if n != source
        }
        arguments = tuple(
            moves.get(a) or a if isinstance(a, Buffer) else a for a in function.arguments
        )
        rigid = {moves[copy] for copy in moves if copy not in function.misaligned}
        changed = replace(function, arguments=arguments, misaligned=function.misaligned - rigid)
        barred = {sources[n] for n, part in enumerate(inputs) if part.name not in function.aliased}
        fitting = [
            n for n in set(sources) - barred if outputs and inputs[n].size == outputs[0].size
        ]
        for alias in (None, *sorted(fitting)):
            frame = Frame(machine, changed, blank_inputs(function), Placement(alias))
            if frame.placement.alias == alias:
                found.append(Arrangement(changed, sources, alias, _movable(changed, frame)))
    return found


def with_word_buffers(machine: Machine, sharing: Arrangement) -> Arrangement:
    """The same with its aligned buffers movable too, after the others, if they need only 4 bytes.

    A function with a role in a scheme, or on a scalar, is left as it is: its runs take too long.
    """
    function, operation = sharing.function, sharing.function.operation
    is_short = operation.layer is Layer.FIELD or all(p.holds_elements for p in operation.inputs)
    if not is_short or function.needs_eight or machine.word < WORD:
        return sharing
    frame = sharing.frame(machine, blank_inputs(function))
    rigid = (buffers for buffers in _sets_of_buffers(frame) if buffers not in sharing.movable)
    return replace(sharing, movable=(*sharing.movable, *rigid))


def _sets_of_buffers(frame: Frame) -> list[frozenset[Buffer]]:
    """The buffers that lie at each address."""
    starts = sorted({place.start for place in frame.places.values()})
    return [frozenset(b for b, at in frame.places.items() if at.start == start) for start in starts]


def _movable(function: Function, frame: Frame) -> tuple[frozenset[Buffer], ...]:
    movable = tuple(each for each in _sets_of_buffers(frame) if each <= function.misaligned)
    if len(movable) > _MOST_MOVABLE:
        raise UndecidedError(f"more than {_MOST_MOVABLE} of its buffers may be misaligned")
    return movable


def _twinnings(function: Function) -> Iterator[tuple[int, ...]]:
    """Each way to pass one buffer for several inputs, as `Arrangement.sources`."""
    count = len(function.operation.inputs)
    choices = [
        [n, *(m for m in range(count) if _can_read_from(function, n, m))] for n in range(count)
    ]
    return (each for each in product(*choices) if all(each[source] == source for source in each))


def _can_read_from(function: Function, n: int, source: int) -> bool:
    """Whether a caller may pass the buffer of input `source` for input n too."""
    own, other = _own_buffer(function, n), _own_buffer(function, source)
    parts = function.operation.inputs[n], function.operation.inputs[source]
    if not own or not other or own.overwritten or n == source:
        return False
    first, second = (function.representation.elements.get(part.name) for part in parts)
    is_alike = parts[0].size == parts[1].size and first == second
    return is_alike and (parts[0].name in function.aliased if other.overwritten else source < n)


def _own_buffer(function: Function, n: int) -> Buffer | None:
    """The argument that holds all of input n at the call, and nothing else."""
    part = function.representation.stored.inputs[n]
    whole = (Slice(part.name, slice(0, part.size), is_output=False),)
    return next(
        (a for a in function.arguments if isinstance(a, Buffer) and a.before == whole), None
    )
