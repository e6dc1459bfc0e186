"""Our two loops, for every count: each stretch of code between two labels is proved on its own.

A stretch starts from any state that the invariant allows, and must end in one that it allows. The
invariant is what `invariants` states, and the loop's fixtures: the pointers and return addresses
that are the same on every pass. Those are guessed from a trial run, and then proved like the rest.
"""

from collections.abc import Sequence
from itertools import product
from typing import TypeAlias

from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.operations import OPERATIONS

from ...sim.machine import Machine
from ..algebra.expressions import Expression
from ..algebra.words import Word, bits
from ..isa import RETURNED, Core, cells_of, join
from ..verdicts import UndecidedError
from .invariants import Ladder, Place, Squares
from .proof import Proof
from .secrecy import SECRET, Taint
from .specification import specify

_Fixtures: TypeAlias = set[tuple[bool, int, int]]  # is it a register, its number or address, value

_MOST_BITS, _MOST_SQUARES = 2**16 - 1, 2**8 - 1
_ARGUMENT_BYTES = 19 * ELEMENT_SIZE  # all the buffers lie within so many


class _Loop:
    def __init__(self, machine: Machine, function: str, result: range) -> None:
        """The result is the first argument."""
        self._machine, self._entry = machine, machine.symbol(function).address
        self._first_argument, self._result = result.start, result
        self._fixtures: dict[int, _Fixtures] = {}  # by label

    def _label(self, name: str) -> int:
        if name not in self._machine.executable.symbols:
            raise UndecidedError(f"the code has no label {name}, at which to state an invariant")
        return self._machine.symbol(name).address

    def _call(self, core: Core, *arguments: Word) -> None:
        core.call(self._entry, [cells_of(x, self._machine.word) for x in arguments])

    def _locations(self, core: Core, place: Place) -> list[tuple[bool, int]]:
        if place.base == "registers":
            step = core.WIDTH // 8
            return [(True, n // step) for n in range(place.offset, place.offset + place.size, step)]
        base = core.known(core.r[core.SP]) if place.base == "stack" else self._first_argument
        return [(False, base + place.offset + n) for n in range(place.size)]

    def _read(self, core: Core, place: Place) -> Word:
        locations = self._locations(core, place)
        if place.base == "registers":
            return sum(core.r[at] * 2 ** (core.WIDTH * n) for n, (_, at) in enumerate(locations))
        return core.load(locations[0][1], place.size)

    def _write(self, proof: Proof, place: Place, x: Word) -> None:
        core = proof.core
        locations = self._locations(core, place)
        if place.base == "registers":
            for n, (_, at) in enumerate(locations):
                core.r[at] = bits(x, core.WIDTH * n, core.WIDTH)
        else:
            core.memory.update(enumerate(proof.cells(x, place.size), locations[0][1]))

    def _fill(self, proof: Proof, places: Sequence[Place]) -> list[Word]:
        """Any elements that these places may hold."""
        elements = [proof.number(place.below, place.least) for place in places]
        for place, x in zip(places, elements, strict=True):
            self._write(proof, place, x)
        return elements

    def _take(self, proof: Proof, places: Sequence[Place]) -> list[Word]:
        """The elements in these places, which must be within their bounds."""
        elements = [self._read(proof.core, place) for place in places]
        for place, x in zip(places, elements, strict=True):
            if (place.least, place.below) != (0, 2**128):
                proof.in_field(x)  # for the lemmas that this finds
                proof.require_between("an element in the loop", x, place.least, place.below)
        return elements

    def _find_fixtures(self, trial: Taint, labels: Sequence[int], stated: Sequence[Place]) -> None:
        core = trial.core
        for _ in range(2 * len(labels)):
            if (label := trial.run(labels)) == RETURNED:
                break
            varying = {location for place in stated for location in self._locations(core, place)}
            found = {
                (is_register, at, x)
                for is_register, values in ((True, enumerate(core.r)), (False, core.memory.items()))
                for at, x in values
                if isinstance(x, int) and (is_register, at) not in varying
                if is_register
                or core.known(core.r[core.SP]) <= at < self._machine.scratch.end
                or self._machine.scratch.start <= at < self._first_argument + 8 * ELEMENT_SIZE
            }
            self._fixtures[label] = self._fixtures.get(label, found) & found

    def _start_at(self, label: int) -> Proof:
        if label not in self._fixtures:
            raise UndecidedError("a trial run does not reach the loop's labels")
        proof = Proof(self._machine)
        proof.core.pc = label
        for is_register, at, x in self._fixtures[label]:
            (proof.core.r if is_register else proof.core.memory)[at] = x
        return proof

    def _run_to(self, proof: Proof, label: int) -> None:
        core = proof.core
        core.step()
        if proof.run(*self._fixtures) != label:
            raise core.stop("the loop does not end when its count says")
        if not all(map(core.is_scratch, core.written)):
            raise UndecidedError("it writes a variable, of which the invariant says nothing")
        core.require_writes_within([self._result], self._first_argument + _ARGUMENT_BYTES)
        for is_register, at, x in sorted(self._fixtures.get(label, ())):
            proof.require_same(
                "a pointer in the loop", core.r[at] if is_register else join([core.cell(at)]), x
            )


def _exchanged(points: Sequence[Word], bit: int) -> list[Word]:
    return [*points[4:], *points[:4]] if bit else list(points)


class LadderProof(_Loop):
    """mk_ladder_steps is the loop of `kummer.ladder`, for 1 to 65,535 bits.

    The model exchanges its points by each bit, takes a step, and exchanges them back. The code
    leaves them exchanged, so before a step it exchanges them if the bit has changed.
    """

    def __init__(self, machine: Machine, invariant: Ladder) -> None:
        # The buffers lie across a multiple of 256, so that pointers carry. The scalar is too long
        # for any chip, so it lies outside RAM, where only the byte that a step needs can be read.
        self._V = machine.scratch.start + -machine.scratch.start % 256 + 200
        self._wrapped, self._scalar = self._V + 256, machine.scratch.end + 0x10F3
        super().__init__(machine, "mk_ladder_steps", range(self._V, self._V + 8 * ELEMENT_SIZE))
        self._is = invariant
        self._begin, self._end = map(self._label, ("mk_ladder_step_begin", "mk_ladder_step_end"))
        self._arguments = [Place("argument", ELEMENT_SIZE * n) for n in (*range(8), 16, 17, 18)]
        self._wrapped_places = invariant.wrapped or self._arguments[8:]
        self._sign = -1 if invariant.wrapped else 1

    def prove(self) -> None:
        stated = [self._is.left, self._is.bit, self._is.swap]
        for count in (_MOST_BITS, 2):
            trial = Taint(self._machine)
            trial.core.memory.update({self._scalar + n: (SECRET, 0) for n in range(2**13)})
            self._call(trial.core, self._V, self._wrapped, self._scalar, count)
            self._find_fixtures(trial, (self._begin, self._end), stated)
        for swap in (0, 1):
            self._prove_step(swap)
        for last in (0, 1):
            self._prove_exit(last)
        for position, bit in product(range(8), (0, 1)):
            self._prove_entry(position, bit)
            for last in (0, 1):
                self._prove_next_bit(position, bit, last)

    def _mask(self, bit: int) -> int:
        return bit * ((1 << 8 * self._is.bit.size) - 1)

    def _decoded(self, held: Sequence[Word]) -> list[Word]:
        return [*self._is.decode(held[:4]), *self._is.decode(held[4:])]

    def _assume(self, label: int) -> tuple[Proof, list[Word], list[Word]]:
        """Any state that the invariant allows, with its two points and the wrapped one."""
        proof = self._start_at(label)
        held, wrapped = self._fill(proof, self._is.points), self._fill(proof, self._wrapped_places)
        for n, (place, factor, constant) in enumerate(self._is.sums):
            proof.assume_zero(
                self._fill(proof, [place])[0] - sum(held[4 * n : 4 * n + 4]) * factor - constant
            )
        return proof, self._decoded(held), [x * self._sign for x in wrapped]

    def _require(self, proof: Proof, points: list[Expression], wrapped: list[Expression]) -> None:
        held = self._take(proof, self._is.points)
        _require_points(proof, self._decoded(held), points)
        kept = [x * self._sign for x in self._take(proof, self._wrapped_places)]
        proof.require_equal("the wrapped point", kept, wrapped)
        for n, (place, factor, constant) in enumerate(self._is.sums):
            error = self._take(proof, [place])[0] - sum(held[4 * n : 4 * n + 4]) * factor - constant
            proof.require_equal("the sum of a point's coordinates", [error], [{}])

    def _any_bit(self, proof: Proof, position: int, bit: int) -> Word:
        """The index of any bit of the scalar that has this value, and this position in its byte."""
        byte = proof.input((_MOST_BITS - 1 - position) // 8)
        value = sum((bit if n == position else proof.unknown(1)) * 2**n for n in range(8))
        proof.core.indexed = self._scalar + byte, value
        return byte * 8 + position

    def _require_bit(self, proof: Proof, left: Word, bit: int, last: int) -> None:
        proof.require_same("the count of bits", self._read(proof.core, self._is.left), left)
        for place, value in ((self._is.bit, bit), (self._is.swap, bit ^ last)):
            proof.require_same("the scalar's bit", self._read(proof.core, place), self._mask(value))

    def _prove_entry(self, position: int, bit: int) -> None:
        proof = Proof(self._machine)
        given, index = (
            proof.in_field(*self._fill(proof, self._arguments)),
            self._any_bit(proof, position, bit),
        )
        self._call(proof.core, self._V, self._wrapped, self._scalar, index + 1)
        self._run_to(proof, self._begin)
        self._require(proof, given[:8], given[8:])
        self._require_bit(proof, index, bit, last=0)

    def _prove_step(self, swap: int) -> None:
        proof, points, wrapped = self._assume(self._begin)
        self._write(proof, self._is.swap, self._mask(swap))
        kept = {place: proof.unknown(8 * place.size) for place in (self._is.left, self._is.bit)}
        for place, x in kept.items():
            self._write(proof, place, x)
        given = proof.in_field(*_exchanged(points, swap), *wrapped)
        wanted = specify(OPERATIONS["xdbladd"], proof.field, given)
        self._run_to(proof, self._end)
        self._require(proof, wanted, given[8:])
        for place, x in kept.items():
            proof.require_same("the count or the bit", self._read(proof.core, place), x)

    def _prove_next_bit(self, position: int, bit: int, last: int) -> None:
        proof, points, wrapped = self._assume(self._end)
        given, index = proof.in_field(*points, *wrapped), self._any_bit(proof, position, bit)
        self._write(proof, self._is.left, index + 1)
        self._write(proof, self._is.bit, self._mask(last))
        self._run_to(proof, self._begin)
        self._require(proof, given[:8], given[8:])
        self._require_bit(proof, index, bit, last)

    def _prove_exit(self, last: int) -> None:
        proof, points, _ = self._assume(self._end)
        wanted = proof.in_field(*_exchanged(points, last))
        self._write(proof, self._is.left, 0)
        self._write(proof, self._is.bit, self._mask(last))
        self._run_to(proof, RETURNED)
        _require_points(proof, self._take(proof, self._arguments[:8]), wanted)


def _require_points(proof: Proof, found: Sequence[Word], wanted: Sequence[Expression]) -> None:
    for point in (slice(0, 4), slice(4, 8)):
        proof.require_equal("a point", found[point], wanted[point], up_to_scale=True)


class SquaresProof(_Loop):
    """mk_fe_sqr_times squares its argument 1 to 255 times."""

    def __init__(self, machine: Machine, invariant: Squares, is_aliased: bool) -> None:
        self._r = machine.scratch.start + -machine.scratch.start % 256 + 248
        super().__init__(machine, "mk_fe_sqr_times", range(self._r, self._r + ELEMENT_SIZE))
        self._a = Place("argument", 0 if is_aliased else 2 * ELEMENT_SIZE)
        self._is, self._again = invariant, self._label("mk_square_again")

    def prove(self) -> None:
        for count in (_MOST_SQUARES, 3):
            trial = Taint(self._machine)
            self._call(trial.core, self._r, self._r + self._a.offset, count)
            self._find_fixtures(trial, [self._again], [self._is.left])
        for is_last in (True, False):
            proof = Proof(self._machine)
            times = 1 if is_last else proof.input(_MOST_SQUARES, least=2)
            (a,) = self._fill(proof, [self._a])
            self._call(proof.core, self._r, self._r + self._a.offset, times)
            self._require_squared(proof, a, times, self._is.done_on_entry)

            proof = self._start_at(self._again)
            left = 1 if is_last else proof.input(_MOST_SQUARES, least=2)
            self._write(proof, self._is.left, left)
            self._require_squared(proof, self._fill(proof, [self._is.x])[0], left, 1)

    def _require_squared(self, proof: Proof, x: Word, left: Word, squares: int) -> None:
        wanted = proof.in_field(x)
        if squares:
            wanted = specify(OPERATIONS["field_sqr"], proof.field, wanted)
        if left - squares == 0:
            self._run_to(proof, RETURNED)
            proof.require_equal("the result", self._take(proof, [Place("argument", 0)]), wanted)
            return
        self._run_to(proof, self._again)
        proof.require_same("the count", self._read(proof.core, self._is.left), left - squares)
        (found,), field = proof.in_field(*self._take(proof, [self._is.x])), proof.field
        if not any(field.is_zero(field.combine((1, found), (sign, wanted[0]))) for sign in (1, -1)):
            raise UndecidedError("a square is not shown to be what the model computes")
