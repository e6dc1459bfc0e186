"""Proving that a mapped function computes its operation, for every input that the map allows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from pymukummer.operations import Form, Layer, Operation, Part
from pymukummer.operations.draw import Inputs
from pymukummer.params import Q

from ...devices.elf.mapfile import Function
from ...devices.maps.bounds import largest
from ...devices.maps.representation import Limbs
from ..algebra.expressions import Expression
from ..algebra.rewriting import UnexplainedError
from ..algebra.search import search
from ..algebra.words import Word, bits, signed
from ..isa import Cell, join
from ..verdicts import UndecidedError
from .arrangements import Arrangement, blank_inputs
from .calls import Call
from .careful_proof import CarefulProof
from .contracts import Contract
from .proof import Proof
from .routine import Routine, Theorem
from .specification import is_polynomial, specify

# Two integers of 256 bits are equal if they are congruent modulo this prime.
LARGE_PRIME = 2**521 - 1
_MOST_ARRANGEMENTS = 200
# What an output may be shown to be below, from the loosest bound to the tightest.
_RANGES = {
    2**128: "2^128",
    **{2**127 + 2**n: f"2^127 + 2^{n}" for n in (125, 122, 64, 32, 8)},
    2**127: "2^127",
    Q: "q",
}


def is_integer_product(operation: Operation) -> bool:
    return operation.layer is Layer.FIELD and operation.outputs[0].form is Form.INTEGER


def is_provable(operation: Operation) -> bool:
    """The field's operations, and the formulas that are polynomials in elements."""
    parts = (*operation.inputs, *operation.outputs)
    is_formula = bool(operation.outputs) and all(part.holds_elements for part in parts)
    return operation.layer is Layer.FIELD or (is_formula and is_polynomial(operation))


def prove_function(routine: Routine) -> Theorem:
    """Each arrangement of the buffers that the function can tell apart is proved by itself."""
    function, arrangements = routine.function, routine.survey.arrangements
    if len(arrangements) > _MOST_ARRANGEMENTS:
        raise routine.survey.stop or UndecidedError("it tells too many alignments apart")
    below, proofs = Q, list[_Placed]()
    kind: type[Proof] = Proof  # Once the quick kind of run has failed, the careful one serves.
    for arrangement in arrangements:
        try:
            try:
                below = (placed := _Placed(routine, arrangement, kind)).prove(below)
            except UnexplainedError:
                if kind is CarefulProof:
                    raise
                kind = CarefulProof
                below = (placed := _Placed(routine, arrangement, kind)).prove(below)
        except UndecidedError as error:
            error.args = (f"{error}{arrangement}",)
            raise
        proofs.append(placed)
    statement = _allowed_inputs(function)
    statement += ", apart and in place" if any(a.alias is not None for a in arrangements) else ""
    statement += ", at every alignment" if function.misaligned else ""
    statement += f"; the output is below {_RANGES[below]}" if below else ""
    if spare := [bits for placed in proofs for bits in placed.spare_bits()]:
        statement += f"; the output's limbs are within their widths and {max(spare)} spare bits"
    kept = frozenset.intersection(*(placed.call.kept_registers() for placed in proofs))
    return Theorem(statement, kept, all(placed.is_repeatable() for placed in proofs))


def _allowed_inputs(function: Function) -> str:
    if function.spare_bits is not None:
        return f"for all limbs within their widths and {function.spare_bits} spare bits"
    if not any(part.holds_elements for part in function.operation.inputs):
        is_bounded = function.elements_below < 2**128
        return (
            f"for all inputs from elements below {_RANGES[function.elements_below]}"
            if is_bounded
            else "for all inputs"
        )
    inputs = f"for all inputs below {_RANGES[function.elements_below]}"
    has_limbs = any(len(how.limbs.widths) > 1 for how in function.representation.elements.values())
    return f"{inputs} whose limbs are within their widths" if has_limbs else inputs


class _Placed:
    """The proof for one arrangement of the buffers."""

    def __init__(self, routine: Routine, arrangement: Arrangement, kind: type[Proof]) -> None:
        self._function, self._lazy = routine.function, routine.device.map.lazy
        operation = routine.operation
        modulus = LARGE_PRIME if is_integer_product(operation) else Q
        self._proof = proof = kind(routine.machine, modulus)
        self._known_variables = routine.survey.variables_read.keys()
        self._output_limbs: list[tuple[Limbs, int, Word]] = []  # Each has its index in its element.
        self._fields: dict[str, list[Cell]] = {}
        given = arrangement.shared([self._any_value(part) for part in operation.inputs])
        cells = arrangement.shared(list(self._fields.values()))
        self._fields = dict(zip(self._fields, cells, strict=True))
        inputs = [x for part in given for x in part]
        if is_integer_product(operation):
            self._wanted = [proof.field.multiply(inputs[0], inputs[-1])]
        else:
            self._wanted = specify(operation, proof.field, inputs)
        # A contract resets the machine when it is made, so that comes before the call is set up.
        for callee in routine.callees.values():
            with suppress(UndecidedError):
                multiply = partial(self._multiply, Contract(callee), callee.function.elements_below)
                proof.contracts[callee.function.entry.address] = multiply
        self.call = Call(proof.core, arrangement, blank_inputs(self._function), self._fields)

    def _multiply(self, contract: Contract, below: int) -> None:
        """At a call of an integer product: use its contract or, failing that, run its code."""

        def product(addresses: Sequence[int], *factors: Sequence[Cell]) -> Sequence[Cell]:
            x, y = join(factors[0]), join(factors[-1])
            if not (self._proof.is_below(x, below) and self._proof.is_below(y, below)):
                raise UndecidedError("a factor may be too large")
            return self._proof.cells(x * y, 2 * len(factors[0]))

        try:
            contract.apply(self._proof.core, product)
        except UndecidedError:
            self._proof.core.step()

    def prove(self, tightest: int) -> int:
        """A bound on the output's elements, no tighter than the one given. 0 stands for none."""
        self._proof.run()
        self.call.require_success()
        for address, place in self._proof.core.variables_read.items():
            if address not in self._known_variables:
                raise UndecidedError("it relies on a variable that other code may change", place)
        try:
            outputs = self.call.results()
            results = [
                x
                for part in self._function.operation.outputs
                for x in self._check(part, outputs[part.name], self._wanted)
            ]
        except UnexplainedError as error:
            error.suspects = self._suspects(error)
            raise
        return self._bound(results, tightest) if results and tightest else 0

    def spare_bits(self) -> Iterator[int]:
        """For each limb of the outputs, a proved bound on the bits that it has past its width."""
        facts = self._proof.facts
        for limbs, n, x in self._output_limbs:
            for spare in range(8 * limbs.size):
                least, most = _limb_range(limbs, n, spare)
                if facts.is_at_most(x, most, is_quick=True) and facts.is_at_most(
                    x * -1, -least, is_quick=True
                ):
                    break
            yield spare

    def is_repeatable(self) -> bool:
        return self._proof.is_repeatable(*map(join, self.call.results().values()))

    def _any_value(self, part: Part) -> list[Expression]:
        """Put any value that the map allows in this field, and give what it stands for."""
        proof, representation, size = self._proof, self._function.representation, part.size or 0
        self._fields[part.name] = cells = []
        if not part.holds_elements:
            offset = representation.offsets.get(part.name, 0)
            most = largest(self._function.elements_below, self._function.operation, part)
            cells += proof.cells(x := proof.number((most or 256**size - 1) + 1), size)
            return proof.in_field(x - offset)
        how, values = representation.elements[part.name], {}
        limbs, top = how.limbs, how.limbs.shifts[-1]
        below = min(self._function.elements_below, 2 ** (top + 8 * limbs.size - limbs.signed))
        for n, factor in zip(how.order, how.factors, strict=True):
            if top and (spare := self._function.spare_bits) is not None:
                ranges = (_limb_range(limbs, i, spare) for i in range(len(limbs.widths)))
                x = _element(limbs, parts := [proof.input(most, least) for least, most in ranges])
            else:
                x = proof.number(below, shifts=limbs.shifts if top else ())
                parts = [
                    bits(x, start, stop - start) for start, stop in pairwise([*limbs.shifts, 128])
                ]
            cells += (cell for limb in parts for cell in proof.cells(limb, limbs.size))
            (values[n],) = proof.in_field(x * pow(factor, -1, Q))
        return [values[n] for n in sorted(values)]

    def _check(self, part: Part, cells: Sequence[Cell], wanted: list[Expression]) -> list[Word]:
        """Prove one output, and take its share off `wanted`. Give its elements as stored."""
        proof, what = self._proof, f"the output {part.name}"
        if not part.holds_elements:
            proof.require_equal(what, [join(cells)], [wanted.pop(0)])
            return []
        how = self._function.representation.elements[part.name]
        size = how.limbs.element_size
        limbs = [_limbs(how.limbs, cells[n : n + size]) for n in range(0, len(cells), size)]
        stored = [_element(how.limbs, values) for values in limbs]
        if len(how.limbs.widths) > 1:
            self._output_limbs += ((how.limbs, n, x) for xs in limbs for n, x in enumerate(xs))
        found = [x * pow(factor, -1, Q) for x, factor in zip(stored, how.factors, strict=True)]
        share = [wanted.pop(0) for _ in stored]
        proof.require_equal(
            what, found, [share[n] for n in how.order], part.form is Form.PROJECTIVE
        )
        if part.form is Form.WIRE or not self._lazy:
            for x in stored:
                proof.require_between(what, x, 0, Q)
        return stored

    def _bound(self, results: list[Word], tightest: int) -> int:
        proof, proved = self._proof, 0
        if not self._lazy or all(
            part.form is Form.WIRE for part in self._function.operation.outputs
        ):
            return Q
        if all(proof.facts.is_at_most(x * -1, 0, is_quick=True) for x in results):
            for below in _RANGES:
                if below < tightest or not all(
                    proof.is_below(x, below, is_quick=True) for x in results
                ):
                    break
                proved = below
        return proved

    def _suspects(self, error: UnexplainedError) -> Iterator[Inputs]:
        """Inputs on which what could not be explained takes an unusual value."""
        representation = self._function.representation
        fields = [self._fields[part.name] for part in representation.operation.inputs]
        for value_of in search(
            self._proof.facts,
            error.left,
            [[c[0] for c in cells if not isinstance(c, int)] for cells in fields],
        ):
            stored = [
                bytes(c if isinstance(c, int) else value_of(c[0]) >> 8 * c[1] & 255 for c in cells)
                for cells in fields
            ]
            yield tuple(
                representation.elements[part.name].decode(data) if part.holds_elements else data
                for part, data in zip(representation.operation.inputs, stored, strict=True)
            )


def _limbs(limbs: Limbs, cells: Sequence[Cell]) -> list[Word]:
    values = [join(cells[n : n + limbs.size]) for n in range(0, len(cells), limbs.size)]
    return [signed(x, 8 * limbs.size) for x in values] if limbs.signed else values


def _element(limbs: Limbs, values: Sequence[Word]) -> Word:
    return sum(x * 2**shift for x, shift in zip(values, limbs.shifts, strict=True))


def _limb_range(limbs: Limbs, n: int, spare_bits: int) -> tuple[int, int]:
    """The least and the most that limb n may be. The last one holds at least all of 128 bits."""
    width = (
        limbs.widths[n]
        if n + 1 < len(limbs.widths)
        else max(limbs.widths[n], 128 - limbs.shifts[n])
    )
    width = min(width + spare_bits, 8 * limbs.size - limbs.signed)
    return -(limbs.signed << width), (1 << width) - 1
