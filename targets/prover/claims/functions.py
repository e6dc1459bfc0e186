"""Proving that a mapped function computes its operation, for every input that the map allows."""

from collections.abc import Iterator, Sequence

from pymukummer.kat import Placement
from pymukummer.operations import OPERATIONS, Form, Layer, Operation, Part
from pymukummer.operations.draw import Inputs
from pymukummer.params import Q

from ...devices.elf.arguments import Buffer
from ...devices.elf.frame import Frame
from ...devices.elf.mapfile import Function
from ...devices.maps.representation import Limbs
from ...sim.machine import Machine
from ..algebra.expressions import Expression
from ..algebra.rewriting import UnexplainedError
from ..algebra.search import search
from ..algebra.words import Word, bits, signed
from ..isa import Cell, join
from .calls import Call
from .proof import Proof
from .specification import is_polynomial, specify

# Two integers of 256 bits are equal if they are congruent modulo this prime.
_LARGE_PRIME = 2**521 - 1
# What an output may be shown to be below, from the loosest bound to the tightest.
_RANGES = {
    2**128: "2^128",
    **{2**127 + 2**n: f"2^127 + 2^{n}" for n in (125, 122, 64, 32, 8)},
    2**127: "2^127",
    Q: "q",
}


def _is_integer_product(operation: Operation) -> bool:
    return operation.layer is Layer.FIELD and operation.outputs[0].form is Form.INTEGER


def is_provable(operation: Operation) -> bool:
    """The field's operations, and the formulas that are polynomials in elements."""
    parts = (*operation.inputs, *operation.outputs)
    is_formula = bool(operation.outputs) and all(part.holds_elements for part in parts)
    return operation.layer is Layer.FIELD or (is_formula and is_polynomial(operation))


def _zeros(function: Function) -> tuple[bytes, ...]:
    return tuple(bytes(part.size or 0) for part in function.representation.stored.inputs)


def placements(machine: Machine, function: Function) -> list[Placement]:
    """Apart, with the output on each input that allows it, and misaligned if it may be."""
    inputs, size = function.operation.inputs, function.operation.outputs[0].size
    aliases = [None, *(n for n, part in enumerate(inputs) if part.size == size)]
    asked = (Placement(alias, is_odd) for alias in aliases for is_odd in (False, True))
    return list(
        dict.fromkeys(Frame(machine, function, _zeros(function), way).placement for way in asked)
    )


def prove_function(machine: Machine, function: Function, lazy: bool) -> str:
    """The range of the output. Each way of placing the buffers is proved by itself."""
    ways = placements(machine, function)
    first, *others = [_Placed(machine, function, lazy, placement) for placement in ways]
    aliases = sorted({placement.alias for placement in ways if placement.alias is not None})
    if len(aliases) == 2:
        others.append(_Placed(machine, function, lazy, Placement(aliases[0]), twin=aliases[1]))
    below = first.prove(Q)
    for call in others:
        below = call.prove(below)
    inputs = f"for all inputs below {_RANGES[function.elements_below]}"
    if not any(part.holds_elements for part in function.operation.inputs):
        inputs = "for all inputs"
    elif any(len(how.limbs.widths) > 1 for how in function.representation.elements.values()):
        inputs += " whose limbs are within their widths"
    result = f"; the output is below {_RANGES[below]}" if below else ""
    return f"{inputs}{', apart and in place' if aliases else ''}{result}"


class _Placed:
    """One placement's proof. A twin is a second input in the buffer that the output lies on."""

    def __init__(
        self,
        machine: Machine,
        function: Function,
        lazy: bool,
        placement: Placement,
        twin: int | None = None,
    ) -> None:
        self._machine, self._function, self._lazy = machine, function, lazy
        self._placement, self._twin = placement, twin

    def prove(self, tightest: int) -> int:
        """A bound on the output's elements, no tighter than the one given. 0 stands for none."""
        function, operation = self._function, self._function.operation
        modulus = _LARGE_PRIME if _is_integer_product(operation) else Q
        self._proof = proof = Proof(self._machine, modulus)
        self._fields: dict[str, list[Cell]] = {}
        given = [self._any_value(part) for part in operation.inputs]
        moved = {}
        if self._twin is not None and self._placement.alias is not None:
            given[self._twin] = given[self._placement.alias]
            twin, original = (operation.inputs[n].name for n in (self._twin, self._placement.alias))
            self._fields[twin] = self._fields[original]
            moved = {self._buffer(twin): self._buffer(original)}
        inputs = [x for part in given for x in part]
        if _is_integer_product(operation):
            wanted = specify(OPERATIONS["field_mul"], proof.field, [inputs[0], inputs[-1]])
        else:
            wanted = specify(operation, proof.field, inputs)

        stored = _zeros(function)
        frame = Frame(self._machine, function, stored, self._placement)
        call = Call(proof.core, function, frame, stored, self._fields, moved)
        proof.run()
        call.require_good_conduct()
        try:
            outputs = call.outputs()
            results = [
                x
                for part in operation.outputs
                for x in self._check(part, outputs[part.name], wanted)
            ]
        except UnexplainedError as error:
            error.suspects = self._suspects(error)
            raise
        return self._bound(results, tightest) if results and tightest else 0

    def _buffer(self, name: str) -> Buffer:
        return next(
            a for a in self._function.arguments if isinstance(a, Buffer) and name in a.fields
        )

    def _any_value(self, part: Part) -> list[Expression]:
        """Put any value that the map allows in this field, and give what it stands for."""
        proof, representation, size = self._proof, self._function.representation, part.size or 0
        self._fields[part.name] = cells = []
        if not part.holds_elements:
            offset = representation.offsets.get(part.name, 0)
            cells += proof.cells(x := proof.number(256**size), size)
            return proof.in_field(x - offset)
        how, values = representation.elements[part.name], {}
        limbs, top = how.limbs, how.limbs.shifts[-1]
        below = min(self._function.elements_below, 2 ** (top + 8 * limbs.size - limbs.signed))
        for n, factor in zip(how.order, how.factors, strict=True):
            x = proof.number(below, shifts=limbs.shifts if top else ())
            for start, stop in zip(limbs.shifts, (*limbs.shifts[1:], 128), strict=True):
                cells += proof.cells(bits(x, start, stop - start), limbs.size)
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
        stored = [_element(how.limbs, cells[n : n + size]) for n in range(0, len(cells), size)]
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


def _element(limbs: Limbs, cells: Sequence[Cell]) -> Word:
    values = [join(cells[n : n + limbs.size]) for n in range(0, len(cells), limbs.size)]
    if limbs.signed:
        values = [signed(x, 8 * limbs.size) for x in values]
    return sum(x * 2**shift for x, shift in zip(values, limbs.shifts, strict=True))
