"""Looking for an input on which an unexplained carry does something rare.

Z3 gets all that the carry depends on, as bit vectors. Nothing rests on its answer: an input counts
only once the emulator has gone wrong on it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import and_, mul, or_, xor

import z3

from .circuit import Kind, form_of
from .facts import Facts
from .polynomials import Polynomial, variables
from .solver import MILLISECONDS
from .words import Word

_EFFORT = 20_000_000
_MOST_VARIABLES = 2500
_RARE_CARRIES = 2  # So many carries that no sample has changed are asked about alone.


def search(
    facts: Facts, left: Polynomial, operands: Sequence[Sequence[Word]]
) -> Iterator[Callable[[Word], int]]:
    """Each answer gives the value of any word of the operands."""
    carries = facts.circuit.derived(left)
    rare = [v for v in carries if len(set(facts.samples[v])) == 1]
    for group in dict.fromkeys([*((v,) for v in rare[:_RARE_CARRIES]), tuple(carries)]):
        yield from _unusual(facts, group, operands)


def _unusual(
    facts: Facts, carries: Sequence[int], operands: Sequence[Sequence[Word]]
) -> Iterator[Callable[[Word], int]]:
    circuit = facts.circuit
    inputs = [circuit.cone({v for x in words for v in variables(form_of(x))}) for words in operands]
    cone = circuit.cone(set(carries))
    if len(cone) > _MOST_VARIABLES:
        return
    # A product is far easier to steer with one operand fixed: at all ones, and then at random.
    choices: list[dict[int, int]] = [{}]
    if len(inputs) == 2 and not all(map(circuit.is_linear, cone)):
        words = [v for v in inputs[1] if circuit.definitions[v].kind is Kind.INPUT]
        choices[:0] = [
            {v: circuit.high[v] for v in words},
            {v: 0x9E3779B9 * v % (circuit.high[v] + 1) for v in words},
        ]
    for fixed in choices:
        vectors = _Vectors(facts, sorted(set(cone).union(*inputs)), fixed)
        # The carries have usual combinations of values. Ask for any other.
        usual = Counter(zip(*(facts.samples[v] for v in carries), strict=True))
        for row in usual:
            vectors.solver.add(
                z3.Or([vectors.of[v] != x for v, x in zip(carries, row, strict=True)])
            )
        if vectors.solver.check() == z3.sat:
            yield vectors.value


class _Vectors:
    """Each variable as a signed vector that is wide enough for it."""

    def __init__(self, facts: Facts, vs: Sequence[int], fixed: dict[int, int]) -> None:
        circuit, self._context = facts.circuit, z3.Context()
        self.solver = z3.SolverFor("QF_BV", ctx=self._context)
        self.solver.set(rlimit=_EFFORT, timeout=MILLISECONDS)
        self.of: dict[int, z3.BitVecRef] = {}
        for v in vs:
            definition, low, high = circuit.definitions[v], circuit.low[v], circuit.high[v]
            width, shift = max(-low, high).bit_length() + 1, definition.shift
            if v in fixed:
                x = z3.BitVecVal(fixed[v], width, self._context)
            elif definition.function in (and_, or_, xor):
                x = definition.function(
                    *(self._vector(form_of(y), width) for y in definition.operands)
                )
            elif definition.kind in (Kind.INPUT, Kind.OPAQUE):
                x = z3.BitVec(f"x{v}", width, self._context)
                self.solver.add(low <= x, x <= high)
            elif definition.kind is Kind.LOW:
                x = z3.ZeroExt(1, self._vector(definition.polynomial, shift))
            else:
                x = z3.Extract(
                    shift + width - 1, shift, self._vector(definition.polynomial, shift + width)
                )
            # Saying that a sign bit is zero spares Z3 from finding out.
            self.of[v] = z3.ZeroExt(1, z3.Extract(x.size() - 2, 0, x)) if low >= 0 else x

    def _vector(self, p: Polynomial, width: int) -> z3.BitVecRef:
        def resized(x: z3.BitVecRef) -> z3.BitVecRef:
            return (
                z3.SignExt(width - x.size(), x) if width > x.size() else z3.Extract(width - 1, 0, x)
            )

        zero = z3.BitVecVal(0, width, self._context)
        return sum(
            (reduce(mul, (resized(self.of[v]) for v in m), zero + c) for m, c in p.items()), zero
        )

    def value(self, x: Word) -> int:
        value: int = self.solver.model().eval(self._vector(form_of(x), 257), True).as_long()
        return value
