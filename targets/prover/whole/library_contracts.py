"""What each proved routine of our library does to the values of a whole function's run."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial, reduce
from operator import add, mul, neg, sub

from pymukummer.encoding import ELEMENT_SIZE

from ..algebra.expressions import Element
from ..algebra.logic import Vector, constant
from ..claims.arrangements import overlap
from ..claims.contracts import Contract, theorem_for_callers
from ..claims.loops import MOST_BITS, MOST_SQUARES
from ..claims.routine import Routine
from ..claims.scalars import SCALAR_FUNCTIONS, ScalarFunction
from ..isa import Cell
from .bit_run import BitRun, bits_of_cells
from .keccak import PERMUTE, PERMUTE_AND_REPEAT, ROUNDS, STATE_SIZE, prove_rounds
from .meanings import Meanings

_FIELD: dict[str, Callable[..., Element]] = {
    "mk_fe_add": add,
    "mk_fe_sub": sub,
    "mk_fe_neg": neg,
    "mk_fe_mul": mul,
    "mk_fe_mul_small": mul,
    "mk_fe_sqr": lambda x: x**2,
}


class LibraryContracts:
    """It sets the contracts of a run. A routine's own proof is made when it is first called."""

    def __init__(self, run: BitRun, meanings: Meanings, routines: Mapping[str, Routine]) -> None:
        self._run, self._core, self._meanings = run, run.core, meanings
        self._contract = cache(lambda name: Contract(routines[name]))
        self._theorem = cache(lambda name: theorem_for_callers(routines[name]))
        self._results: dict[tuple[object, ...], list[Cell]] = {}
        self._permuter = routines[PERMUTE].machine
        plain: dict[str, Callable[..., list[Cell]]]
        plain = {name: partial(self._in_field, name, meaning) for name, meaning in _FIELD.items()}
        plain |= {name: partial(self._on_scalars, row) for name, row in SCALAR_FUNCTIONS.items()}
        plain["mk_fe_freeze"] = self._freeze
        contracts: dict[str, Callable[[], None]] = {
            **{name: partial(self._apply, name, meaning) for name, meaning in plain.items()},
            "mk_fe_sqr_times": self._square_times,
            "mk_ladder_steps": partial(self._ladder, "mk_ladder_steps", is_echoed=False),
            "mk_ladder_echoed": partial(self._ladder, "mk_ladder_echoed", is_echoed=True),
            PERMUTE: partial(self._permute, repeats=False),
            PERMUTE_AND_REPEAT: partial(self._permute, repeats=True),
        }
        repeater = {PERMUTE_AND_REPEAT} & run.core.machine.executable.symbols.keys()
        for name in contracts.keys() & routines.keys() | repeater:
            run.contracts[run.core.machine.symbol(name).address] = contracts[name]

    # --- Routines whose arguments are their inputs and one output ---

    def _apply(self, name: str, meaning: Callable[..., Sequence[Cell]]) -> None:
        self._contract(name).apply(self._core, meaning)

    def _element(self, cells: Sequence[Cell]) -> Element:
        return self._meanings.field.of(bits_of_cells(cells))

    def _stored(self, x: Element) -> list[Cell]:
        return self._run.cells(self._meanings.field.any_bits(x))

    def _in_field(
        self,
        name: str,
        meaning: Callable[..., Element],
        addresses: Sequence[int],
        *inputs: Sequence[Cell],
    ) -> list[Cell]:
        """A repeated call gives the same bytes, since code may compare two runs of a formula."""
        numbers = list(map(bits_of_cells, inputs))
        key = name, *addresses, *numbers
        if key not in self._results or not self._theorem(name).is_repeatable:
            self._results[key] = self._stored(meaning(*map(self._meanings.field.of, numbers)))
        return self._results[key]

    def _freeze(self, addresses: Sequence[int], a: Sequence[Cell]) -> list[Cell]:
        return self._run.cells(self._meanings.field.canonical(self._element(a)), ELEMENT_SIZE)

    def _on_scalars(
        self, row: ScalarFunction, addresses: Sequence[int], *inputs: Sequence[Cell]
    ) -> list[Cell]:
        logic, scalars = self._meanings.logic, self._meanings.scalars
        numbers = list(map(bits_of_cells, inputs))
        for bits, below in zip(numbers, row.inputs.values(), strict=True):
            if logic.is_possible(self._run.condition, logic.less(bits, constant(below)) ^ 1):
                raise self._core.stop("it passes a scalar that may be too large")
        return self._run.cells(scalars.canonical(row.meaning(*map(scalars.of, numbers))), 32)

    # --- The loops and the permutation ---

    def _arguments(self, pointers: int, *count_sizes: int) -> list[int]:
        """Some pointers, and then some counts."""
        core, convention = self._core, self._core.machine.cpu.convention
        sizes = [convention.word] * pointers
        sizes += [max(size, convention.narrowest_argument) for size in count_sizes]
        return [core.known(x, "an argument") for x in core.arguments(sizes)]

    def _require(self, name: str, is_allowed: bool, *aligned: int) -> None:
        self._theorem(name)
        if not is_allowed or any(address % (self._core.WIDTH // 8) for address in aligned):
            raise self._core.stop(f"it calls {name} in a way that no proof covers")

    def _elements(self, place: range) -> list[Element]:
        return [self._element(self._core.read(at, ELEMENT_SIZE)) for at in place[::ELEMENT_SIZE]]

    def _square_times(self) -> None:
        r, a, times = self._arguments(2, 1)
        is_placed = r == a or abs(r - a) >= ELEMENT_SIZE
        self._require("mk_fe_sqr_times", is_placed and 1 <= times <= MOST_SQUARES, r, a)

        def squared(x: Element, count: Element) -> Element:
            return reduce(lambda y, _: y**2, range(times), x)

        inputs = self._core.read(a, ELEMENT_SIZE), [times]
        self._core.write(r, self._in_field("mk_fe_sqr_times", squared, (r, a), *inputs))
        self._core.skip_function()

    def _ladder(self, name: str, *, is_echoed: bool) -> None:
        core, field = self._core, self._meanings.field
        V, wrapped, scalar, count = self._arguments(3, 2)
        points, difference = (
            range(V, V + 8 * ELEMENT_SIZE),
            range(wrapped, wrapped + 3 * ELEMENT_SIZE),
        )
        written = range(V, points.stop + ELEMENT_SIZE * is_echoed)
        digits = range(scalar, scalar + (count + 7) // 8)
        is_apart = not overlap(written, difference) and not overlap(written, digits)
        self._require(name, is_apart and 1 <= count <= MOST_BITS, V, wrapped)

        bits = bits_of_cells(core.read(scalar, len(digits)))[:count]
        results = self._meanings.ladder(bits, self._elements(points) + self._elements(difference))
        scales = [field.variable(is_nonzero=True) for _ in range(2)]
        for n, x in enumerate(results):
            core.write(V + n * ELEMENT_SIZE, self._stored(x * scales[n // 4]))
        if is_echoed:
            echo = bits_of_cells(core.read(points.stop, ELEMENT_SIZE))
            core.write(points.stop, self._run.cells(self._echoed(echo, bits)))
        core.skip_function()

    def _echoed(self, echo: Vector, scalar: Vector) -> Vector:
        """The points are swapped wherever a bit differs from the one before, and at both ends."""
        differ = self._meanings.logic.differ
        for swap in reversed(list(map(differ, (0, *scalar), (*scalar, 0)))):
            echo = differ(echo[-1], swap), *echo[:-1]
        return echo

    def _permute(self, *, repeats: bool) -> None:
        core, convention = self._core, self._core.machine.cpu.convention
        sizes = [
            convention.word,
            *[convention.narrowest_argument] * 2,
            *[convention.word] * repeats,
        ]
        at, first, count, *twin = (core.known(x, "an argument") for x in core.arguments(sizes))
        is_placed = all(abs(other - at) >= STATE_SIZE for other in twin)
        is_placed &= not any(address % (core.WIDTH // 8) for address in (at, *twin))
        if not (0 <= first < first + count <= ROUNDS and is_placed):
            raise core.stop("it calls Keccak's permutation in a way that no proof covers")
        prove_rounds(self._permuter, rounds := range(first, first + count), repeats)
        state = reduce(
            self._meanings.keccak_round, rounds, bits_of_cells(core.read(at, STATE_SIZE))
        )
        for address in (at, *twin):
            core.write(address, self._run.cells(state))
        core.skip_function()
        (register,) = core.result_registers(1)
        core.r[register] = count + repeats
