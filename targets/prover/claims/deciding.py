"""From a mapped function to a verdict: try it in the emulator, prove it, or find where it fails."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, cycle, islice, product
from typing import ClassVar, TypeAlias

from pymukummer import kat
from pymukummer.encoding import ELEMENT_SIZE, elements, le
from pymukummer.errors import InputError
from pymukummer.operations import OPERATIONS, Draw, Operation, Part
from pymukummer.operations.draw import Inputs
from pymukummer.params import Q
from pymukummer.plumbing.files import read_bytes

from ...device import ORDINARY, ProblemKind
from ...devices.elf.emulated import ElfDevice
from ...devices.elf.frame import Frame
from ...devices.elf.mapfile import Function
from ...sim.machine import Machine
from ...toolchain.executable import MAX_BYTES
from ...toolchain.source_lines import SourceLines
from ..algebra.samples import edgy
from ..verdicts import Outcome, UndecidedError, Verdict
from .calls import Call
from .functions import placements, prove_function
from .secrecy import SECRET, Taint

_FIRST_SAMPLES, _MORE_SAMPLES = 32, 2000
_SECRETS_TRIED = 8
_PAGE = 256

_Try: TypeAlias = tuple[Inputs, kat.Placement, int]  # and the machine's inset


@cache
def vector_inputs(operation: Operation) -> list[Inputs]:
    """Those of the default vectors."""
    is_listed = OPERATIONS.get(operation.name) is operation
    return [case.inputs for case in kat.cases(operation)] if is_listed else []


@dataclass(frozen=True)
class Claim(ABC):
    KIND: ClassVar[str]

    device: ElfDevice
    function: Function

    @property
    def machine(self) -> Machine:
        return self.device.machine

    @abstractmethod
    def decide(self) -> Verdict: ...

    @abstractmethod
    def replay(self, inputs: Sequence[Inputs]) -> Verdict | None:
        """The refutation, if the emulator shows a fault on these inputs."""

    def _stored(self, inputs: Inputs) -> tuple[bytes, ...]:
        self.function.operation.check_sizes(inputs)
        if (stored := self.function.encode(inputs)) is None:
            raise InputError(
                f"the map has no way to pass these inputs to {self.function.entry.name}"
            )
        return stored

    def _verdict(
        self, outcome: Outcome, detail: str, *inputs: Inputs, place: int | None = None
    ) -> Verdict:
        operation = self.function.operation
        return Verdict(
            operation.name,
            self.KIND,
            self.function.entry.name,
            outcome,
            detail,
            None if place is None else self.machine.executable.locate(place),
            None
            if place is None
            else SourceLines(read_bytes(self.device.map.program.elf, MAX_BYTES)).at(place),
            tuple(
                {p.name: x.hex() for p, x in zip(operation.inputs, one, strict=True)}
                for one in inputs
            ),
        )


@dataclass(frozen=True)
class Arithmetic(Claim):
    """The function computes its operation."""

    KIND = "arithmetic"

    proof: Callable[[Machine], str] | None = None  # in place of a proof of one straight run
    vectors: Callable[[], Iterable[Inputs]] | None = None  # in place of the operation's own
    most: Mapping[str, int] = field(default_factory=dict)  # for samples of these numbers

    @cached_property
    def _placements(self) -> list[kat.Placement]:
        return placements(self.machine, self.function)

    @cached_property
    def _insets(self) -> range:
        """A pointer that spans two registers has a carry of its own, which depends on where the
        buffers and the stack lie. A proof is for one address, so the others are tested."""
        is_split = self.machine.cpu.convention.register_bytes < self.machine.word
        return range(_PAGE if is_split and self.machine.core.scratch.size >= 8 * _PAGE else 1)

    def decide(self) -> Verdict:
        try:
            return self.test() or self._verdict(Outcome.PROVED, self.prove())
        except UndecidedError as error:
            suspects = ((x, way, 0) for x in error.suspects for way in self._placements)
            with suppress(UndecidedError):
                if refuted := self.sample(error.place) or self._refute(suspects, error.place):
                    return refuted
            return self._verdict(Outcome.UNDECIDED, str(error), place=error.place)

    def test(self) -> Verdict | None:
        """The refutation, if the default vectors, a few samples or another address give one."""
        inputs = chain(self.vector_inputs(), islice(self._samples(0), _FIRST_SAMPLES))
        moved = zip(self._samples(2, (0,)), cycle(self._placements), self._insets, strict=False)
        return self._refute(chain(self._in_turn(inputs), moved))

    def sample(self, place: int | None = None) -> Verdict | None:
        """The refutation, if many more samples give one."""
        return self._refute(self._in_turn(islice(self._samples(1), _MORE_SAMPLES)), place)

    def vector_inputs(self) -> Iterable[Inputs]:
        return self.vectors() if self.vectors else vector_inputs(self.function.operation)

    def prove(self) -> str:
        """What is proved. No test has a part in this. It may raise UndecidedError."""
        self.machine.reset()
        if self.proof:
            return self.proof(self.machine)
        return prove_function(self.machine, self.function, self.device.map.lazy)

    def replay(self, inputs: Sequence[Inputs]) -> Verdict | None:
        for one in inputs:  # a sample that cannot be run is passed over, but these must not be
            self._stored(one)
            self.function.operation.expect(*one)
        return self._refute(
            (x, way, n) for n, x, way in product(self._insets, inputs, self._placements)
        )

    def _in_turn(self, inputs: Iterable[Inputs]) -> Iterator[_Try]:
        return ((x, way, 0) for x, way in zip(inputs, cycle(self._placements), strict=False))

    def _refute(self, tries: Iterable[_Try], place: int | None = None) -> Verdict | None:
        try:
            for inputs, placement, self.machine.inset in tries:
                if fault := self._fault(inputs, placement):
                    return self._verdict(Outcome.REFUTED, fault, inputs, place=place)
        finally:
            self.machine.inset = 0
        return None

    def _fault(self, inputs: Inputs, placement: kat.Placement) -> str | None:
        """What goes wrong in the emulator on these inputs, if anything."""
        operation, inset = self.function.operation, self.machine.inset
        try:
            expected = operation.expect(*inputs)
        except InputError:  # the operation has no answer here
            return None
        if self.function.encode(inputs) is None:
            return None
        reply = self.device.run_clean(operation, inputs, placement)
        if reply.undecided:
            raise UndecidedError(reply.undecided)
        if reply.has(ProblemKind.CYCLE_LIMIT):
            raise UndecidedError(reply.problems[0].text)
        how = (
            ""
            if placement.alias is None
            else f", with the output on {operation.inputs[placement.alias].name}"
        )
        how += ", at odd addresses" if placement.misaligned else ""
        how += f", with the buffers and the stack moved by {inset} bytes" if inset else ""
        if reply.problems:
            return reply.problems[0].text + how
        case = kat.Case(operation, 1, "", (), inputs, expected)
        if not kat.grade(case, reply.outputs, self.device.map.lazy):
            return None
        given = "a refusal" if reply.outputs is None else b"".join(reply.outputs).hex()
        return f"the model gives {b''.join(expected.outputs).hex()}, and the emulator {given}{how}"

    def _samples(
        self, seed: int, shares: Sequence[float] = (0, 0, 0.5, 0.8, 0.95)
    ) -> Iterator[Inputs]:
        draw, below = random.Random(seed), self.function.elements_below
        simple = [
            x for x in (0, 1, 1, 1, 2, Q - 1, Q, Q + 1, 2**64, 2**126, 2**128 - 1) if x < below
        ]

        def value(part: Part, share: float) -> bytes:
            """Simple elements let the edges of the others through a formula's products."""
            size = part.size or 0
            if not part.holds_elements:
                return le(edgy(draw, self.most.get(part.name, 256**size - 1)), size)
            count = size // ELEMENT_SIZE
            return elements(
                *(
                    draw.choice(simple) if draw.random() < share else edgy(draw, below - 1)
                    for _ in range(count)
                )
            )

        while True:
            share = draw.choice(shares)
            yield tuple(value(part, share) for part in self.function.operation.inputs)


@dataclass(frozen=True)
class ConstantTime(Claim):
    """No branch and no address depends on the operation's secret inputs."""

    KIND = "constant time"

    def decide(self) -> Verdict:
        operation = self.function.operation
        inputs = operation.typical_inputs(Draw("constant time", operation.name))
        public = [part.name for part in operation.inputs if part.name not in operation.secrets]
        length = f", with a message of {len(inputs[-1])} bytes" if operation.takes_message else ""
        # Code may well check its public inputs. Only if it does not can they be unknown too.
        for fixed in ([], public) if public else ([],):
            try:
                self._follow(inputs, fixed)
            except UndecidedError as error:
                stop = error
            else:
                scope = (
                    f"every secret, with one ordinary {' and '.join(fixed)}"
                    if fixed
                    else "all inputs"
                )
                return self._verdict(
                    Outcome.PROVED, f"the same branches and addresses for {scope}{length}"
                )
        refutations = (
            self._refute([inputs, other], stop.place) for other in self._other_secrets(inputs)
        )
        undecided = self._verdict(Outcome.UNDECIDED, str(stop), place=stop.place)
        with suppress(InputError):  # it calls something that the file lacks
            return next(filter(None, refutations), undecided)
        return undecided

    def replay(self, inputs: Sequence[Inputs]) -> Verdict | None:
        if len(inputs) < 2:
            raise InputError("a difference in time needs two sets of inputs: give --replay twice")
        for one in inputs:
            self._stored(one)
        return self._refute(inputs)

    def _refute(self, inputs: Sequence[Inputs], place: int | None = None) -> Verdict | None:
        operation = self.function.operation
        runs = (self.device.watch(operation, x, profile=False, trace=False)[1] for x in inputs)
        if len({call.digest for call in runs}) == 1:
            return None
        detail = "the emulator takes different branches for two secrets"
        return self._verdict(Outcome.REFUTED, detail, *inputs, place=place)

    def _follow(self, inputs: Inputs, fixed: list[str]) -> None:
        function, stored = self.function, self._stored(inputs)
        sizes = {
            part.name: len(x) for part, x in zip(function.operation.inputs, stored, strict=True)
        }
        sizes |= {part.name: part.size or 0 for part, _ in function.operation.derived}
        unknown = {name: [(SECRET, 0)] * size for name, size in sizes.items() if name not in fixed}
        frame, taint = Frame(self.machine, function, stored, ORDINARY), Taint(self.machine)
        Call(taint.core, function, frame, stored, unknown)
        taint.run()

    def _other_secrets(self, inputs: Inputs) -> Iterator[Inputs]:
        operation = self.function.operation
        for n in range(_SECRETS_TRIED):
            drawn = operation.typical_inputs(Draw(str(n), operation.name))
            triples = zip(operation.inputs, inputs, drawn, strict=True)
            yield tuple(
                new if part.name in operation.secrets else old for part, old, new in triples
            )
