"""Our arithmetic modulo N, in two layers.

The two loops over digits are proved to be exact on whole numbers. The functions above them then
run with those as contracts, which leaves them only a few carries between whole numbers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from pymukummer.params import COFACTOR, N

from ...sim.machine import Machine
from ..algebra.circuit import Linear, form_of, span_of
from ..algebra.expressions import Element
from ..algebra.words import Word, split
from ..isa import Core, cells_of, join
from ..verdicts import UndecidedError
from .arrangements import Arrangement, blank_inputs, overlap
from .calls import Call, Entry
from .functions import LARGE_PRIME
from .proof import Proof
from .routine import Routine, Theorem

_SIZE = 32
_WHOLE = 256**_SIZE
_DIGIT_LOOPS = {"add_scaled": 1, "subtract_multiple": -1}  # Each gives x this multiple of t·y.


@dataclass(frozen=True)
class ScalarFunction:
    """A function of scalar.h. Its result is `meaning` of its inputs, reduced to [0, N)."""

    inputs: dict[str, int]  # Each is below this bound.
    meaning: Callable[..., Any]


SCALAR_FUNCTIONS = {
    "mk_scalar_reduce": ScalarFunction({"s": _WHOLE}, lambda s: s),
    "mk_scalar_reduce_wide": ScalarFunction({"wide": _WHOLE**2}, lambda wide: wide),
    "mk_scalar_times_cofactor": ScalarFunction({"d": _WHOLE}, lambda d: d * COFACTOR),
    "mk_scalar_response": ScalarFunction(
        {"r": N, "h": 2**128, "d": _WHOLE}, lambda r, h, d: r - h * d * COFACTOR
    ),
}


def prove_scalar_function(routine: Routine) -> Theorem:
    if routine.survey.stop:
        raise routine.survey.stop
    row = SCALAR_FUNCTIONS[routine.function.entry.name]
    loops = [_digit_loop(routine.machine, name) for name in _DIGIT_LOOPS]
    kept = [
        _ScalarProof(routine.machine, loops).prove(row, each)
        for each in routine.survey.arrangements
    ]
    limits = "".join(f", {name} below N" for name, below in row.inputs.items() if below == N)
    statement = f"for all inputs{limits}, at every alignment; the output is below N"
    return Theorem(statement, frozenset.intersection(*kept))


@dataclass(frozen=True)
class _DigitLoop:
    """What is proved of a function that takes x, y and a digit t, and returns x's carry."""

    address: int
    sign: int
    digit_size: int
    kept_registers: frozenset[int]


class _ScalarProof(Proof):
    """A run of one function, for one arrangement of its buffers."""

    RECENT = 100_000  # A product's lowest digits are cut off long before they are used.

    def __init__(self, machine: Machine, loops: Sequence[_DigitLoop]) -> None:
        super().__init__(machine, N)
        self.contracts = {loop.address: partial(self._apply, loop) for loop in loops}
        self._numbers: list[Word] = []  # These are the inputs, and the results of the loops.

    def prove(self, row: ScalarFunction, arrangement: Arrangement) -> frozenset[int]:
        """Prove the result, and give the registers that the function keeps."""
        function, operation = arrangement.function, arrangement.function.operation
        # Two inputs that share a buffer are below both their bounds.
        pairs = list(zip(arrangement.sources, row.inputs.values(), strict=True))
        bounds = [min(below for other, below in pairs if other == source) for source, _ in pairs]
        self._numbers += (inputs := arrangement.shared([self.input(below - 1) for below in bounds]))
        fields = {
            p.name: self.cells(x, p.size or 0)
            for p, x in zip(operation.inputs, inputs, strict=True)
        }
        call = Call(self.core, arrangement, blank_inputs(function), fields)
        self.run()
        result = self._recognised(join(call.results()[operation.outputs[0].name]))
        self.explain_in_runs(result)
        wanted = row.meaning(*(Element(self.field, x) for x in self.in_field(*inputs)))
        self.require_equal("the result", [result], [wanted.terms])
        if not self.facts.is_at_most(result, N - 1):
            raise UndecidedError("the result is not shown to be below N")
        return call.kept_registers()

    def _recognised(self, x: Word) -> Word:
        """A number that was copied in pieces is put together again, if that can be proved."""
        values = self.facts.samples.of(form_of(x))
        alike = (y for y in reversed(self._numbers) if self.facts.samples.of(form_of(y)) == values)
        for y in alike:
            if self.facts.constant(x - y, is_quick=True) == 0:
                return y
        # Otherwise many pieces get one variable, which keeps the solver's questions short.
        return self.word({(self.sum(form_of(x), *span_of(x)),): 1}) if len(form_of(x)) > 2 else x

    def _apply(self, loop: _DigitLoop) -> None:
        core = self.core
        passed = _passed_size(core, loop.digit_size)
        *pointers, t = core.arguments([core.machine.word, core.machine.word, passed])
        places = [range(at, at + _SIZE) for at in (core.known(p, "an address") for p in pointers)]
        is_aligned = not any(place.start % loop.digit_size for place in places)
        is_placed = is_aligned and (places[0] == places[1] or not overlap(*places))
        if not (is_placed and self.facts.is_at_most(t, 256**loop.digit_size - 1)):
            raise core.stop("it calls a loop over digits in a way that no proof covers")
        x, y = (self._recognised(core.load(place.start, _SIZE)) for place in places)
        total = x + t * y * loop.sign
        # The result gets a variable of its own, which the code's later cuts then refer to.
        cut = self.split_afresh if isinstance(total, Linear) else split
        carry, low = cut(total, 8 * _SIZE)  # type: ignore[arg-type]
        self._numbers.append(low := self.tightened(low, N - 1))
        core.store(places[0].start, low, _SIZE)
        core.skip_function(loop.kept_registers)
        (register,) = core.result_registers(passed)
        core.r[register] = carry * loop.sign


def _passed_size(core: Core, digit_size: int) -> int:
    return max(digit_size, core.machine.cpu.convention.narrowest_argument)


@lru_cache(maxsize=8)
def _digit_loop(machine: Machine, name: str) -> _DigitLoop:
    if name not in machine.executable.symbols:
        raise UndecidedError(f"the compiler has not kept {name} as a function")
    address, sign = machine.symbol(name).address, _DIGIT_LOOPS[name]
    # A digit is as wide as the widest t that works for one pair of numbers.
    for size in (4, 2, 1):
        if size <= machine.cpu.convention.register_bytes:
            try:
                _prove_loop(
                    machine, address, sign, size, lambda proof, below: below - 1 - below // 7
                )
            except UndecidedError:
                continue
            apart = _prove_loop(machine, address, sign, size, Proof.number)
            in_place = _prove_loop(machine, address, sign, size, Proof.number, is_in_place=True)
            return _DigitLoop(address, sign, size, apart & in_place)
    raise UndecidedError(f"{name} gives a wrong answer")


def _prove_loop(
    machine: Machine,
    address: int,
    sign: int,
    digit_size: int,
    number: Callable[[Proof, int], Word],
    *,
    is_in_place: bool = False,
) -> frozenset[int]:
    machine.reset()
    proof = Proof(machine, LARGE_PRIME)
    core, passed = proof.core, _passed_size(proof.core, digit_size)
    x, t = number(proof, _WHOLE), number(proof, 256**digit_size)
    y = x if is_in_place else number(proof, _WHOLE)
    at_x = machine.scratch.start + -machine.scratch.start % 256 + 240  # A pointer carries there.
    at_y = at_x if is_in_place else at_x + 256
    for at, value in ((at_x, x), (at_y, y)):
        core.memory.update(enumerate(proof.cells(value, _SIZE), at))
    core.call(address, [*(cells_of(at, machine.word) for at in (at_x, at_y)), cells_of(t, passed)])
    entry = Entry(core)
    proof.run()
    entry.require_good_conduct([range(at_x, at_x + _SIZE)])
    core.require_no_variables()
    total = core.load(at_x, _SIZE) + core.result(passed) * (sign * _WHOLE)
    proof.require_equal("a loop over digits", [total - x - t * y * sign], [{}])
    return entry.kept_registers()
