"""Our two loops, for every count: each stretch of code between two labels is proved on its own.

A stretch starts from any state that the invariant allows, and must end in one that it allows. The
invariant is what `invariants` states, and the loop's fixtures: the pointers, the return addresses
and the caller's registers, which lie in the same places on every pass. Those are guessed from a
trial run, and then proved like the rest.
"""

from collections.abc import Sequence
from itertools import product
from operator import xor
from typing import Any, TypeAlias

from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.operations import OPERATIONS
from pymukummer.params import Q

from ...sim.machine import Machine
from ..algebra.expressions import Element, Expression, Expressions
from ..algebra.marks import SECRET, Mark
from ..algebra.words import Word, bits, bitwise, split
from ..isa import RETURNED, Cell, Core, cells_of, join
from ..verdicts import UndecidedError
from .invariants import Ladder, Place, Squares
from .proof import Proof
from .specification import specify
from .walker import Walker, entry_mark

# Each says whether it is a register, then its index or address, and then what it holds.
_Fixtures: TypeAlias = set[tuple[bool, int, Any]]

MOST_BITS, MOST_SQUARES = 2**16 - 1, 2**8 - 1
_ARGUMENT_BYTES = 19 * ELEMENT_SIZE  # All the buffers lie within so many bytes.
_ECHO = Place("argument", 8 * ELEMENT_SIZE)


class _Loop:
    def __init__(self, machine: Machine, result: range, count_size: int) -> None:
        """The result is the first argument, and the count is the last."""
        self._machine, self._first_argument, self._result = machine, result.start, result
        self._count_size = max(count_size, machine.cpu.convention.narrowest_argument)
        self._fixtures: dict[int, _Fixtures] = {}  # They are listed by label.
        self._saved: dict[Word, Word] = {}  # For each mark of a register, its value in this proof.
        self._expected_at_return: dict[int, Word] = {}

    def _label(self, name: str) -> int:
        if name not in self._machine.executable.symbols:
            raise UndecidedError(f"the code has no label {name}, at which to state an invariant")
        return self._machine.symbol(name).address

    def _call(self, core: Core, function: str, *arguments: Word) -> None:
        pointers = [cells_of(x, self._machine.word) for x in arguments[:-1]]
        core.stack_floor = self._first_argument + _ARGUMENT_BYTES
        core.call(self._label(function), [*pointers, cells_of(arguments[-1], self._count_size)])

    def _trial(self, function: str, *arguments: Word) -> Walker:
        core = (trial := Walker(self._machine)).core
        self._call(core, function, *arguments)
        self._expected_at_return = {
            core.SP: core.r[core.SP] + core.link_size,
            **{n: core.r[n] for n in map(core.index, self._machine.cpu.convention.saved)},
        }
        return trial

    def _new_proof(self) -> Proof:
        core = (proof := Proof(self._machine)).core
        core.stack_floor = self._first_argument + _ARGUMENT_BYTES
        self._saved = {entry_mark(n, core.WIDTH): core.r[n] for n in self._expected_at_return}
        return proof

    def _fixed(self, content: Cell | Word) -> Word:
        """What a fixture holds in the present proof."""
        if isinstance(content, tuple):
            return bits(self._saved[content[0]], 8 * content[1], 8)
        return self._saved.get(content, content)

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
                proof.in_field(x)  # The bound needs the lemmas that this finds.
                proof.require_between("an element in the loop", x, place.least, place.below)
        return elements

    def _find_fixtures(self, trial: Walker, labels: Sequence[int], stated: Sequence[Place]) -> None:
        core = trial.core
        for _ in range(2 * len(labels)):
            if (label := trial.run(labels)) == RETURNED:
                break
            varying = {location for place in stated for location in self._locations(core, place)}
            found = {
                (is_register, at, x)
                for is_register, values in ((True, enumerate(core.r)), (False, core.memory.items()))
                for at, x in values
                if _is_fixed(x) and (is_register, at) not in varying
                if is_register
                or core.known(core.r[core.SP]) <= at < self._machine.scratch.end
                or self._machine.scratch.start <= at < self._first_argument + 8 * ELEMENT_SIZE
            }
            self._fixtures[label] = self._fixtures.get(label, found) & found

    def _start_at(self, label: int) -> Proof:
        if label not in self._fixtures:
            raise UndecidedError("a trial run does not reach the loop's labels")
        core = (proof := self._new_proof()).core
        core.pc = label
        for is_register, at, x in self._fixtures[label]:
            if is_register:
                core.r[at] = self._fixed(x)
            else:
                core.memory[at] = (self._saved[x[0]], x[1]) if isinstance(x, tuple) else x  # type: ignore[assignment]
        return proof

    def _run_to(self, proof: Proof, label: int, *also_written: range) -> None:
        core = proof.core
        core.step()
        if proof.run_straight(*self._fixtures) != label:
            raise core.stop("the loop does not end when its count says")
        core.require_no_variables()
        if core.lapses:
            raise core.lapses[0]
        core.require_writes_within([self._result, *also_written])
        at_return = {(True, n, x) for n, x in self._expected_at_return.items()}
        for is_register, at, x in at_return if label == RETURNED else self._fixtures[label]:
            found = core.r[at] if is_register else join([core.cell(at)])
            proof.require_same("a pointer or a saved register", found, self._fixed(x))


def _is_fixed(content: Cell | Word | None) -> bool:
    """Whether this is a number, or a part of what one of the caller's registers held."""
    word = content[0] if isinstance(content, tuple) else content
    return isinstance(word, int) or (isinstance(word, Mark) and word.width is not None)


def _exchanged(points: Sequence[Word], bit: int) -> list[Word]:
    return [*points[4:], *points[:4]] if bit else list(points)


class LadderProof(_Loop):
    """mk_ladder_steps is the loop of `kummer.ladder`, for 1 to 65,535 bits.

    The model exchanges its points by each bit, takes a step, and exchanges them back. The code
    leaves them exchanged, so before a step it exchanges them if the bit has changed.

    mk_ladder_echoed enters the same loop. After each exchange, or none, it rotates the 128 bits
    that follow the points to the left, and adds to the lowest whether there was one.
    """

    def __init__(self, machine: Machine, invariant: Ladder, has_echo: bool) -> None:
        # The buffers lie across a multiple of 256, so that pointers carry. The scalar is too long
        # for any chip, so it lies outside RAM, where only the byte that a step needs can be read.
        self._V = machine.scratch.start + -machine.scratch.start % 256 + 200
        self._wrapped, self._scalar = self._V + 256, machine.scratch.end + 0x10F3
        super().__init__(machine, range(self._V, self._V + 8 * ELEMENT_SIZE), count_size=2)
        self._entries = ["mk_ladder_steps", *(["mk_ladder_echoed"] if has_echo else [])]
        self._switches: dict[str, Word] = {}  # For each entry, what it leaves at `invariant.echo`.
        self._is = invariant
        self._begin, self._end = map(self._label, ("mk_ladder_step_begin", "mk_ladder_step_end"))
        self._arguments = [Place("argument", ELEMENT_SIZE * n) for n in (*range(8), 16, 17, 18)]
        self._wrapped_places = invariant.wrapped or self._arguments[8:]
        self._sign = -1 if invariant.wrapped else 1

    def prove(self) -> None:
        stated = [self._is.left, self._is.bit, self._is.swap, self._is.echo]
        for entry, count in product(self._entries, (MOST_BITS, 2)):
            trial = self._trial(entry, self._V, self._wrapped, self._scalar, count)
            trial.core.memory.update({self._scalar + n: (SECRET, 0) for n in range(2**13)})
            trial.run([self._begin])
            self._switches[entry] = trial.core.known(self._read(trial.core, self._is.echo))
            self._find_fixtures(trial, (self._begin, self._end), stated)
        _require_homogeneous_step()
        for swap in (0, 1):
            self._prove_step(swap)
        for entry, last in product(self._entries, (0, 1)):
            self._prove_exit(entry, last)
        for entry, position, bit in product(self._entries, range(8), (0, 1)):
            self._prove_entry(entry, position, bit)
            for last in (0, 1):
                self._prove_next_bit(entry, position, bit, last)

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
        byte = proof.input((MOST_BITS - 1 - position) // 8)
        value = sum((bit if n == position else proof.unknown(1)) * 2**n for n in range(8))
        proof.core.indexed = self._scalar + byte, value
        return byte * 8 + position

    def _require_bit(self, proof: Proof, entry: str, left: Word, bit: int, last: int) -> None:
        proof.require_same("the echo", self._read(proof.core, self._is.echo), self._switches[entry])
        proof.require_same("the count of bits", self._read(proof.core, self._is.left), left)
        for place, value in ((self._is.bit, bit), (self._is.swap, bit ^ last)):
            proof.require_same("the scalar's bit", self._read(proof.core, place), self._mask(value))

    def _prove_entry(self, entry: str, position: int, bit: int) -> None:
        proof = self._new_proof()
        given = proof.in_field(*self._fill(proof, self._arguments))
        index = self._any_bit(proof, position, bit)
        self._call(proof.core, entry, self._V, self._wrapped, self._scalar, index + 1)
        self._run_to(proof, self._begin)
        self._require(proof, given[:8], given[8:])
        self._require_bit(proof, entry, index, bit, last=0)

    def _prove_step(self, swap: int) -> None:
        proof, points, wrapped = self._assume(self._begin)
        kept = {p: proof.unknown(8 * p.size) for p in (self._is.left, self._is.bit, self._is.echo)}
        kept[self._is.swap] = self._mask(swap)
        for place, x in kept.items():
            self._write(proof, place, x)
        given = proof.in_field(*_exchanged(points, swap), *wrapped)
        wanted = specify(OPERATIONS["xdbladd"], proof.field, given)
        self._run_to(proof, self._end)
        self._require(proof, wanted, given[8:])
        for place, x in kept.items():
            proof.require_same("the count or a bit", self._read(proof.core, place), x)

    def _prove_next_bit(self, entry: str, position: int, bit: int, last: int) -> None:
        proof, points, wrapped = self._assume(self._end)
        given, index = proof.in_field(*points, *wrapped), self._any_bit(proof, position, bit)
        self._run_after_step(proof, entry, index + 1, last, self._begin)
        self._require(proof, given[:8], given[8:])
        self._require_bit(proof, entry, index, bit, last)

    def _prove_exit(self, entry: str, last: int) -> None:
        proof, points, _ = self._assume(self._end)
        wanted = proof.in_field(*_exchanged(points, last))
        self._run_after_step(proof, entry, 0, last, RETURNED)
        _require_points(proof, self._take(proof, self._arguments[:8]), wanted)

    def _run_after_step(self, proof: Proof, entry: str, left: Word, last: int, label: int) -> None:
        """The step that has just ended may have exchanged the points, and the exit may do so."""
        swap = proof.input(1)
        self._write(proof, self._is.left, left)
        self._write(proof, self._is.bit, self._mask(last))
        self._write(proof, self._is.swap, swap * self._mask(1))
        self._write(proof, self._is.echo, self._switches[entry])
        if entry == self._entries[0]:
            self._run_to(proof, label)
            return
        # The bits that the rotations bring round are separate inputs.
        echo = proof.number(2**128, shifts=[*range(0, 126, proof.core.WIDTH), 126, 127])
        self._write(proof, _ECHO, echo)
        self._run_to(proof, label, range(self._result.stop, self._result.stop + _ECHO.size))
        for echoed in (swap, last) if label == RETURNED else (swap,):
            top, rest = split(echo, 127)
            echo = rest * 2 + bitwise(xor, top, echoed)
        proof.require_same("the echo", self._read(proof.core, _ECHO), echo)


def _require_homogeneous_step() -> None:
    """A scale on either point must only scale each result of the model's step."""
    field = Expressions(Q)
    field.units |= {1, 2}
    scales, coordinates = [1] * 4 + [2] * 4, range(3, 14)
    plain = [field.of({(v,): 1}) for v in coordinates]
    scaled = [field.of({(v, scale): 1}) for v, scale in zip(coordinates, scales, strict=False)]
    first = specify(OPERATIONS["xdbladd"], field, plain)
    second = specify(OPERATIONS["xdbladd"], field, scaled + plain[8:])
    for point in (slice(0, 4), slice(4, 8)):
        unscaled = [Element(field, x).unscaled().terms for x in second[point]]
        is_one_scale = len(set(map(field.scale_of, second[point]))) == 1
        if not (is_one_scale and field.are_equal(unscaled, first[point], up_to_scale=False)):
            raise UndecidedError("the model's step is not homogeneous")


def _require_points(proof: Proof, found: Sequence[Word], wanted: Sequence[Expression]) -> None:
    for point in (slice(0, 4), slice(4, 8)):
        proof.require_equal("a point", found[point], wanted[point], up_to_scale=True)


class SquaresProof(_Loop):
    """mk_fe_sqr_times squares its argument 1 to 255 times."""

    def __init__(self, machine: Machine, invariant: Squares, is_aliased: bool) -> None:
        self._r = machine.scratch.start + -machine.scratch.start % 256 + 248
        super().__init__(machine, range(self._r, self._r + ELEMENT_SIZE), count_size=1)
        self._a = Place("argument", 0 if is_aliased else 2 * ELEMENT_SIZE)
        self._is, self._again = invariant, self._label("mk_square_again")

    def prove(self) -> None:
        for count in (MOST_SQUARES, 3):
            trial = self._trial("mk_fe_sqr_times", self._r, self._r + self._a.offset, count)
            self._find_fixtures(trial, [self._again], [self._is.left])
        for is_last in (True, False):
            proof = self._new_proof()
            times = 1 if is_last else proof.input(MOST_SQUARES, least=2)
            (a,) = self._fill(proof, [self._a])
            self._call(proof.core, "mk_fe_sqr_times", self._r, self._r + self._a.offset, times)
            self._require_squared(proof, a, times, self._is.done_on_entry)

            proof = self._start_at(self._again)
            left = 1 if is_last else proof.input(MOST_SQUARES, least=2)
            self._write(proof, self._is.left, left)
            self._require_squared(proof, self._fill(proof, [self._is.x])[0], left, 1)

    def _repeatable(self, proof: Proof, place: Place) -> Word:
        (x,) = self._take(proof, [place])
        if not proof.is_repeatable(x):
            raise UndecidedError("a square depends on what earlier code has left behind")
        return x

    def _require_squared(self, proof: Proof, x: Word, left: Word, squares: int) -> None:
        wanted = proof.in_field(x)
        if squares:
            wanted = specify(OPERATIONS["field_sqr"], proof.field, wanted)
        if left - squares == 0:
            self._run_to(proof, RETURNED)
            proof.require_equal(
                "the result", [self._repeatable(proof, Place("argument", 0))], wanted
            )
            return
        self._run_to(proof, self._again)
        proof.require_same("the count", self._read(proof.core, self._is.left), left - squares)
        (found,), field = proof.in_field(self._repeatable(proof, self._is.x)), proof.field
        if not any(field.is_zero(field.combine((1, found), (sign, wanted[0]))) for sign in (1, -1)):
            raise UndecidedError("a square is not shown to be what the model computes")
