"""Using what is proved of a function in place of its code, at a call from another."""

from collections.abc import Callable, Sequence
from itertools import combinations

from ...devices.elf.arguments import Argument, Buffer, Integer, Slice
from ..algebra.words import split
from ..isa import Cell, Core, cells_of
from ..verdicts import UndecidedError
from .arrangements import blank_inputs, overlap, sharings
from .routine import Routine, Theorem


class Contract:
    """A proved function whose arguments are each one whole input, or its one output.

    Making one raises UndecidedError unless the function's results and conduct are both proved.
    """

    def __init__(self, routine: Routine) -> None:
        self._function = function = routine.function
        self._kept = theorem_for_callers(routine).kept_registers
        self._names = [_field_of(argument) for argument in function.arguments]
        parts = (*function.operation.inputs, *function.operation.outputs)
        self._sizes = {part.name: part.size or 0 for part in parts}
        has_extras = function.returns or function.representation.offsets
        if sorted(self._names) != sorted(self._sizes) or has_extras:
            raise UndecidedError(f"the arguments of {function.entry.name} are not plain")
        # These are the sets of pairs of arguments that may be the same pointer.
        self._sharings = []
        for sharing in sharings(routine.machine, function):
            places = sharing.frame(routine.machine, blank_inputs(function)).places
            arguments = enumerate(sharing.function.arguments)
            starts = {n: places[a].start for n, a in arguments if isinstance(a, Buffer)}
            self._sharings.append(
                {(m, n) for m, n in combinations(starts, 2) if starts[m] == starts[n]}
            )

    def apply(self, core: Core, meaning: Callable[..., Sequence[Cell]]) -> None:
        """Return from the function's first instruction, with the output that `meaning` gives.

        That takes the addresses of the buffers, and then the bytes of each input.
        """
        arguments, word = self._function.arguments, core.machine.word
        narrowest = core.machine.cpu.convention.narrowest_argument
        sizes = [word if isinstance(a, Buffer) else max(a.type.size, narrowest) for a in arguments]
        values = core.arguments(sizes)
        places = {
            n: range(start := core.known(values[n], "an address"), start + self._sizes[name])
            for n, name in enumerate(self._names)
            if isinstance(arguments[n], Buffer)
        }
        self._require_allowed(core, places)
        inputs: list[Sequence[Cell]] = []
        for part in self._function.operation.inputs:
            n, size = self._names.index(part.name), part.size or 0
            if n not in places and split(values[n], 8 * size)[0] != 0:
                raise core.stop(f"it may pass too large a number to {self._function.entry.name}")
            inputs.append(core.read(values[n], size) if n in places else cells_of(values[n], size))
        core.write(
            values[self._names.index(self._function.operation.outputs[0].name)],
            meaning([place.start for place in places.values()], *inputs),
        )
        core.skip_function(self._kept)

    def _require_allowed(self, core: Core, places: dict[int, range]) -> None:
        """The buffers lie in one of the ways for which the function is proved."""
        function = self._function
        touching = {(m, n) for m, n in combinations(places, 2) if overlap(places[m], places[n])}
        is_shared = touching in self._sharings and all(places[m] == places[n] for m, n in touching)
        rigid = [n for n in places if function.arguments[n] not in function.misaligned]
        if not is_shared or any(places[n].start % (core.WIDTH // 8) for n in rigid):
            raise core.stop(f"it places the buffers of {function.entry.name} as no proof does")


def theorem_for_callers(routine: Routine) -> Theorem:
    """What is proved of this function's results, if a caller can also rely on its conduct."""
    try:
        theorem = routine.theorem()
        routine.require_good_conduct()
        survey = None if routine.scope else routine.survey
        if survey and (survey.fixed or survey.variables_read or survey.variables_written):
            raise UndecidedError("it uses variables, or its conduct is not known for all inputs")
    except UndecidedError as error:
        reason = f"it calls {routine.function.entry.name}, which is not proved: {error}"
        raise UndecidedError(reason, error.place) from None
    return theorem


def _field_of(argument: Argument) -> str:
    """The name of the one field that an argument passes as it is, or else an empty string."""
    if isinstance(argument, Integer):
        return "" if argument.offset else argument.name or ""
    piece, *others = argument.pieces
    return (
        piece.name if isinstance(piece, Slice) and not others and not argument.overwritten else ""
    )
