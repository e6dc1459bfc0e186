"""Running a function in the emulator. Only such a run can refute a claim."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, compress, count, cycle, islice
from operator import ne

from pymukummer import kat
from pymukummer.encoding import ELEMENT_SIZE, elements, le
from pymukummer.errors import InputError
from pymukummer.operations import OPERATIONS, Layer, Operation, Part
from pymukummer.operations.draw import Inputs
from pymukummer.params import Q

from ...device import ProblemKind, Reply
from ...devices.elf.calling import answer
from ...devices.maps.bounds import largest
from ...sim.machine import Call
from ..algebra.marks import ALIGNMENT
from ..algebra.samples import edgy
from ..verdicts import Aspect, UndecidedError
from .arrangements import Arrangement, sharings
from .routine import Routine
from .survey import typical_inputs

SECONDS = 30  # One call may take this much simulated time.

_FIRST_SAMPLES, _MORE_SAMPLES = 32, 2000
_LONG_VECTORS = 100  # A long operation is tried on at most this many of its vectors.
_PAGE = 256
_MISCONDUCT = ProblemKind.CLOBBER, ProblemKind.STRAY_WRITE, ProblemKind.WRITES_INPUT


@cache
def vector_inputs(operation: Operation) -> list[Inputs]:
    """The inputs of an operation's default vectors."""
    is_listed = OPERATIONS.get(operation.name) is operation
    return [case.inputs for case in kat.cases(operation)] if is_listed else []


@dataclass(frozen=True)
class Trial:
    inputs: Inputs
    arrangement: Arrangement
    inset: int = 0  # The buffers are moved up by so many bytes, and the stack down.

    def __str__(self) -> str:
        moved = f", with the buffers and the stack moved by {self.inset} bytes"
        return f"{self.arrangement}{moved if self.inset else ''}"


@dataclass(frozen=True)
class Failure:
    text: str
    trial: Trial


class Trials:
    def __init__(self, routine: Routine) -> None:
        self._routine, self._machine = routine, routine.machine
        self._function, self._operation = routine.function, routine.operation
        # A multiplication by a scalar takes a thousand times as long as a formula.
        self._is_long = not routine.method or self._operation.layer is Layer.PROTOCOL

    @cached_property
    def _arrangements(self) -> list[Arrangement]:
        """The arrangements that the map promises, and that the code or the chip tells apart."""
        found = sharings(self._machine, self._function)
        if not self._routine.scope and len(self._routine.survey.arrangements) < 200:
            found += [each for each in self._routine.survey.arrangements if each.offsets]
        for offset in (1,) if self._is_long else range(1, ALIGNMENT):
            found += [found[0].at([offset] * len(found[0].movable))] if found[0].movable else []
        return [a for a in found if a.alias is None or self._function.promises_aliasing]

    @property
    def _insets(self) -> range:
        """A pointer that spans two registers has a carry of its own, which depends on where the
        buffers and the stack lie. A proof is for one address, so the others are tested."""
        machine = self._machine
        is_split = machine.cpu.convention.register_bytes < machine.word
        has_room = machine.core.scratch.size >= 8 * _PAGE
        return range(_PAGE if is_split and has_room and not self._is_long else 1)

    # --- Sets of trials ---

    def ordinary(self) -> Iterator[Trial]:
        """An ordinary input, in each arrangement."""
        return self.everywhere([typical_inputs(self._function)])

    def first(self) -> Iterator[Trial]:
        """The trials that come before a proof: the vectors, a few samples and other addresses."""
        yield from self.ordinary()
        if not self._is_long:
            yield from self._in_turn(
                chain(self.vectors(), islice(self._samples(0), _FIRST_SAMPLES))
            )
            yield from map(Trial, self._samples(2, (0,)), cycle(self._arrangements), self._insets)

    def further(self) -> Iterator[Trial]:
        """The trials that follow a proof that has failed."""
        if self._is_long:
            vectors = list(self.vectors())
            return self._in_turn(vectors[:: len(vectors) // _LONG_VECTORS + 1])
        return self._in_turn(islice(self._samples(1), _MORE_SAMPLES))

    def everywhere(self, inputs: Iterable[Inputs], *, is_moved: bool = False) -> Iterator[Trial]:
        for one in inputs:
            for inset in self._insets if is_moved else [0]:
                yield from (Trial(one, each, inset) for each in self._arrangements)

    def vectors(self) -> Iterable[Inputs]:
        return self._routine.vectors() if self._routine.vectors else vector_inputs(self._operation)

    def _in_turn(self, inputs: Iterable[Inputs]) -> Iterator[Trial]:
        """Each input with separate buffers for its inputs, and also in the next arrangement."""
        for one, arrangement in zip(inputs, cycle(self._arrangements), strict=False):
            if arrangement.has_twins:
                yield Trial(one, self._arrangements[0])
            yield Trial(one, arrangement)

    def _samples(
        self, seed: int, shares: Sequence[float] = (0, 0, 0.5, 0.8, 0.95)
    ) -> Iterator[Inputs]:
        draw, below = random.Random(seed), self._function.elements_below
        simple = [
            x for x in (0, 1, 1, 1, 2, Q - 1, Q, Q + 1, 2**64, 2**126, 2**128 - 1) if x < below
        ]

        def value(part: Part, share: float) -> bytes:
            """Simple elements let the edges of the others through a formula's products."""
            size = part.size or 0
            if not part.holds_elements:
                most = largest(below, self._operation, part) or 256**size - 1
                return le(edgy(draw, self._routine.largest.get(part.name, most)), size)
            return elements(
                *(
                    draw.choice(simple) if draw.random() < share else edgy(draw, below - 1)
                    for _ in range(size // ELEMENT_SIZE)
                )
            )

        while True:
            share = draw.choice(shares)
            yield tuple(value(part, share) for part in self._operation.inputs)

    # --- Running them ---

    def failure(self, aspect: Aspect, trials: Iterable[Trial]) -> Failure | None:
        """The first that goes wrong, in the plainest arrangement in which its inputs do."""
        for trial in trials:
            trial = replace(trial, inputs=trial.arrangement.shared(trial.inputs))
            if self._fault(aspect, trial):
                separate, aligned = self._arrangements[0], trial.arrangement.at(())
                arrangements = separate, aligned, separate.at([1] * len(separate.movable))
                plainer = (Trial(trial.inputs, a) for a in (*arrangements, trial.arrangement))
                for each in (*plainer, replace(trial, arrangement=separate), trial):
                    if text := self._fault(aspect, each):
                        return Failure(text, each)
        return None

    def _fault(self, aspect: Aspect, trial: Trial) -> str | None:
        try:
            expected = self._operation.expect(*trial.inputs)
        except InputError:  # The operation has no answer for these inputs.
            return None
        if self._function.encode(trial.inputs) is None:
            return None
        reply, _ = self._run(trial)
        for problem in reply.problems:
            if (problem.kind in _MISCONDUCT) == (aspect is Aspect.CONDUCT):
                return problem.text
        case = kat.Case(self._operation, 1, "", (), trial.inputs, expected)
        rules = self._routine.device.map.lazy, self._routine.device.map.hedged
        if aspect is Aspect.CONDUCT or not kat.grade(case, reply.outputs, *rules):
            return None
        wanted = b"".join(expected.outputs).hex() or f"the result {expected.result}"
        given = "a refusal" if reply.outputs is None else b"".join(reply.outputs).hex() or "success"
        return f"the model gives {wanted}, and the emulator {given}"

    def _stored(self, inputs: Inputs) -> tuple[bytes, ...]:
        self._operation.check_sizes(inputs)
        if (stored := self._function.encode(inputs)) is None:
            name = self._function.entry.name
            raise InputError(f"the map has no way to pass these inputs to {name}")
        return stored

    def require_runnable(self, inputs: Inputs) -> None:
        """A sample that cannot be run is passed over, but a user's own inputs must not be."""
        self._stored(inputs)
        self._operation.expect(*inputs)

    def _run(self, trial: Trial) -> tuple[Reply, Call]:
        machine, arrangement = self._machine, trial.arrangement
        machine.inset = trial.inset
        try:
            reply, call = answer(
                machine,
                arrangement.function,
                self._stored(trial.inputs),
                SECONDS,
                kat.Placement(arrangement.alias),
                offsets=arrangement.buffer_offsets,
            )
        finally:
            machine.inset = 0
        if lack := self._routine.device.unless_lacking(reply, call).undecided:
            raise UndecidedError(lack)
        if reply.has(ProblemKind.CYCLE_LIMIT):
            raise UndecidedError(reply.problems[0].text)
        return reply, call

    def parting(self, first: Trial, second: Trial) -> int | None:
        """The branch at which two runs part, unless they never do or a public status differs."""
        (one, call), (other, other_call) = self._run(first), self._run(second)
        is_shown = self._function.public_status and (one.outputs is None or other.outputs is None)
        if call.digest == other_call.digest or is_shown:
            return None
        a, b = self._trace(first, call), self._trace(second, other_call)
        return a[next(compress(count(), map(ne, a, b)), min(len(a), len(b))) - 1]

    def _trace(self, trial: Trial, call: Call) -> Sequence[int]:
        frame = trial.arrangement.frame(self._machine, self._stored(trial.inputs))
        return frame.call(call.cycles, trace=True).trace or ()
