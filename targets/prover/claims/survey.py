"""A run of a mapped function on marks, for every input and every arrangement of its buffers.

It shows what the function's time depends on, whether it keeps the calling convention, which
variables it uses, and which arrangements it can tell apart.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product

from pymukummer.operations.draw import Draw, Inputs

from ...devices.elf.arguments import Buffer
from ...devices.elf.mapfile import Function
from ...sim.machine import Machine
from ..algebra.marks import PUBLIC, SECRET
from ..algebra.words import Word
from ..isa import cells_of
from ..verdicts import UndecidedError
from .arrangements import WORD, Arrangement, overlap, sharings, with_word_buffers
from .calls import Call
from .walker import Leak, Walker


@dataclass
class Survey:
    fixed: list[str]  # These public inputs had one ordinary value, since the run needed that.
    # The function runs alike in each arrangement that the map allows, and in one of these.
    arrangements: list[Arrangement] = field(default_factory=list)
    leaks: list[tuple[Leak, Arrangement]] = field(default_factory=list)
    has_public_timing: bool = False
    lapse: UndecidedError | None = None  # This is the first fault of conduct.
    stop: UndecidedError | None = None  # This is why a run did not reach the return.
    variables_read: dict[int, int] = field(default_factory=dict)
    variables_written: set[int] = field(default_factory=set)


def typical_inputs(function: Function, seed: str = "") -> Inputs:
    return function.operation.typical_inputs(Draw(f"prove{seed}", function.operation.name))


def secret_inputs(function: Function) -> list[str]:
    """An inner operation that names no secret may be given secrets in any of its inputs."""
    operation = function.operation
    is_inner = not operation.secrets and operation.role is None
    return [part.name for part in operation.inputs if is_inner or part.name in operation.secrets]


def survey(machine: Machine, function: Function, *, may_fix: bool = True) -> Survey:
    """The public inputs are unknown too or, if the run then cannot go on, have one value each."""
    found = _survey(machine, function, [])
    public = [p.name for p in function.operation.inputs if p.name not in secret_inputs(function)]
    is_stuck = found.stop and not found.leaks
    return _survey(machine, function, public) if may_fix and public and is_stuck else found


def _survey(machine: Machine, function: Function, fixed: list[str]) -> Survey:
    found = Survey(fixed)
    stored = function.encode(typical_inputs(function))
    if stored is None:
        raise UndecidedError("the map has no way to pass ordinary inputs")
    every, names = sharings(machine, function), [part.name for part in function.operation.inputs]
    for sharing in every:
        pairs = [(name, names[source]) for name, source in zip(names, sharing.sources, strict=True)]
        if any((a in fixed) != (b in fixed) for a, b in pairs):
            found.arrangements.append(sharing)  # An input with one value cannot be any secret too.
            continue
        walker = Walker(machine)
        try:
            _walk(walker, sharing, stored, found, walker.pointer_to)
        except UndecidedError as error:
            found.stop = found.stop or error
        classes = walker.distinct_offsets()
        if found.stop or fixed:  # Nothing is known of the paths that were not run.
            classes = list(product(range(8), repeat=len(sharing.movable)))
        elif sharing.has_twins and not (function.misaligned or found.lapse):
            separate = next(each for each in every if each.alias == sharing.alias)
            classes = [] if _ignores_twins(machine, separate, sharing, stored) else classes
        found.arrangements += map(sharing.at, classes)
        found.leaks += [(leak, sharing.at(leak.offsets)) for leak in walker.leaks.values()]
        if not found.leaks:
            _survey_word_alignments(machine, sharing, stored, found)
        found.has_public_timing |= walker.has_public_timing
        found.variables_read |= walker.core.variables_read
        found.variables_written |= {a for a in walker.core.written if not walker.core.is_scratch(a)}
    return found


def _survey_word_alignments(
    machine: Machine, sharing: Arrangement, stored: tuple[bytes, ...], found: Survey
) -> None:
    """Add what the function does when a buffer of words lies 4 bytes past a multiple of 8."""
    moved = with_word_buffers(machine, sharing)
    if moved.movable == sharing.movable:
        return
    walker, rigid = Walker(machine), moved.movable[len(sharing.movable) :]
    steps = [1] * len(sharing.movable) + [WORD] * len(rigid)
    each_step = iter(steps)
    try:
        _walk(walker, moved, stored, found, lambda at: walker.pointer_to(at, step=next(each_step)))
        classes = walker.distinct_offsets()
    except UndecidedError as error:
        found.stop = found.stop or error
        classes = list(product(*(range(0, 8, step) for step in steps)))
    found.arrangements += [moved.at(each) for each in classes if any(each[len(sharing.movable) :])]
    found.leaks += [(leak, moved.at(leak.offsets)) for leak in walker.leaks.values()]


def _ignores_twins(
    machine: Machine, separate: Arrangement, twinned: Arrangement, stored: tuple[bytes, ...]
) -> bool:
    """Whether one buffer for two inputs is only the special case of two that hold the same.

    It is, if the function does not write that buffer, and nothing depends on where it lies.
    """
    frame, walker = separate.frame(machine, stored), Walker(machine)
    pairs = zip(separate.function.arguments, twinned.function.arguments, strict=True)
    moves = {
        a: frame.places[b]
        for a, b in pairs
        if isinstance(a, Buffer) and isinstance(b, Buffer) and a is not b
    }
    if any(overlap(place, written) for place in moves.values() for written in frame.writable()):
        return False
    targets = {frame.places[buffer]: place.start for buffer, place in moves.items()}
    moved = replace(separate, movable=tuple(frozenset([buffer]) for buffer in moves))
    try:
        _walk(walker, moved, stored, Survey([]), lambda at: walker.pointer_to(at, targets[at]))
    except UndecidedError:
        return False
    return len(walker.distinct_offsets()) == 1


def _walk(
    walker: Walker,
    sharing: Arrangement,
    stored: tuple[bytes, ...],
    found: Survey,
    pointer_to: Callable[[range], Word],
) -> None:
    function, operation = sharing.function, sharing.function.operation
    names = [part.name for part in operation.inputs]
    # Bytes that are also passed as a public input are no secret.
    public = {
        sharing.sources[n] for n, name in enumerate(names) if name not in secret_inputs(function)
    }
    unknown = {part.name: cells_of(SECRET, part.size or 0) for part, _ in operation.derived}
    for name, value, source in zip(names, stored, sharing.sources, strict=True):
        if name not in found.fixed:
            unknown[name] = cells_of(PUBLIC if source in public else SECRET, len(value))
    call = Call(walker.core, sharing, sharing.shared(stored), unknown, pointer_to)
    walker.public_functions = {symbol.address for symbol in function.public_results}
    walker.public_status = call.status if function.public_status else None
    walker.run()
    walker.observe(call.status())
    for cell in (cell for cells in call.results().values() for cell in cells):
        walker.observe(cell if isinstance(cell, int) else cell[0])
    try:
        call.require_good_conduct()
    except UndecidedError as error:
        found.lapse = found.lapse or error
