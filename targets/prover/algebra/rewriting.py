"""From a result of the code to the expression in the field that it equals, modulo q.

The result is rewritten backwards, by low = polynomial - 2^k·high. A carry that the code passes on
cancels, and so does one that it folds round with 2^127 = 1. What is left beside the inputs are the
carries that it dropped, and each of those needs a lemma.
"""

from ..verdicts import UndecidedError
from .circuit import Kind
from .element_products import product_with
from .expressions import Expression, Expressions
from .facts import DEPTHS, Facts
from .polynomials import (
    Key,
    Polynomial,
    Worklist,
    add,
    collect,
    key,
    multiply,
    scaled,
    substitute,
    variables,
)

_MOST_TERMS = 3000
_MOST_TANGLED = 4  # With more carries than this inside products, another kind of run is quicker.


class UnexplainedError(UndecidedError):
    """Some variables, for the most part dropped carries, are left in a result."""

    def __init__(self, reason: str, place: int | None, left: Polynomial) -> None:
        super().__init__(reason, place)
        self.left = left


class Rewriter:
    def __init__(self, facts: Facts, q: int, gives_up_early: bool) -> None:
        self._gives_up_early = gives_up_early
        self._facts, self._circuit, self._q = facts, facts.circuit, q
        self.field = Expressions(q)
        self._congruences: dict[int, Polynomial] = {}  # These are lemmas that hold only modulo q.
        self._done: dict[Key, Expression] = {}

    def assume_zero(self, p: Polynomial) -> None:
        """Take it that the linear form p is 0 modulo q, and rewrite its newest variable by that."""
        (v,) = max(p)
        self._congruences[v] = collect(
            add({(v,): 1}, p, -pow(p[(v,)], -1, self._q)).items(), self._q
        )

    def in_field(self, p: Polynomial) -> Expression:
        if not (p := collect(p.items(), self._q)):
            return {}
        scale = p[max(p)]
        p = collect(scaled(p, pow(scale, -1, self._q)).items(), self._q)
        if key(p) not in self._done:
            self._done[key(p)] = self._in_field(p)
        return self.field.combine((scale, self._done[key(p)]))

    def remainder(self, p: Polynomial) -> Polynomial:
        """What is left of p once it is rewritten, before any carry in it is explained."""
        return self._rewrite(p)[0]

    def _in_field(self, p: Polynomial) -> Expression:
        left, products = self._rewrite(p)
        if equation := self._facts.explain_division(self._circuit.derived(left)):
            self.assume_zero(equation)
            return self._in_field(p)
        terms = [
            (1, self.field.multiply(self.in_field(x), self.in_field(y)))
            for x, y in reversed(products)
        ]
        return self.field.combine(*terms, (1, self.field.of(self._explained(left))))

    def _rewrite(self, p: Polynomial) -> tuple[Polynomial, list[tuple[Polynomial, Polynomial]]]:
        """p as what cannot be rewritten, plus products of two linear forms."""
        work, products, bits = Worklist(self._q), [], self._circuit.bits
        work.add(p.items())
        while v := work.newest():
            self._facts.check_time()
            if product := product_with(self._circuit, v, work, self._q):
                work.add(scaled(multiply(*product, bits), -1).items())
                products.append((_unmarked(product[0]), _unmarked(product[1])))
            if len(group := work.take(v)) > _MOST_TERMS:
                place = self._circuit.definitions[v].place
                raise UndecidedError(
                    "the products here do not make up a product of elements", place
                )
            terms = substitute(group, v, self._value(v, group), bits)
            work.add(self._circuit.with_bit_products(terms))
        left = self._circuit.with_bit_products(_unmarked(work.terms()).items())
        return collect(left, self._q), products

    def _value(self, v: int, group: Polynomial) -> Polynomial:
        """What v is rewritten to. If there is nothing, it is marked, by its sign, and set aside."""
        definition = self._circuit.definitions[v]
        multiplies = any(len(m) > 1 and m[-1] not in self._circuit.bits for m in group)
        if definition.kind is Kind.HIGH and multiplies:
            self._facts.explain(v, [], DEPTHS[:1])
        for known in (self._facts.lemmas, self._congruences):
            if v in known:
                return known[v]
        if definition.kind is Kind.LOW:
            return add(definition.polynomial, {(v - 1,): -(2**definition.shift)})
        if definition.shift == 1 and v + 1 not in self._facts.read and v not in self._circuit.bits:
            # A halving: here it is the lowest bit that was dropped, and needs explaining.
            return scaled(add(definition.polynomial, {(-v - 1,): -1}), pow(2, -1, self._q))
        return definition.polynomial if definition.kind is Kind.SUM else {(-v,): 1}

    def _explained(self, left: Polynomial) -> Polynomial:
        """The same, in the inputs alone. Each carry gets a quick try before any long one."""
        circuit = self._circuit
        tangled = circuit.derived(
            {m: c for m, c in left.items() if not circuit.bits.issuperset(m) and len(m) > 1}
        )
        if self._gives_up_early and len(tangled) > _MOST_TANGLED:
            place = circuit.definitions[tangled[0]].place
            raise UnexplainedError("a carry in a product could not be explained", place, left)
        for depths in (DEPTHS[:1], DEPTHS[:2], DEPTHS):
            # A product of carries gets a variable, since it may be 0 where neither of them is.
            left = collect((circuit.with_one_bit(m), c) for m, c in left.items())
            older: list[int] = []
            for v in circuit.derived(left):
                present = variables(left)
                older = [u for u in older if u in present]
                if v in present and self._facts.explain(v, older, depths):
                    left = self._with(left, v, self._facts.lemmas[v])
                else:
                    older.append(v)
            for v in circuit.derived(left):
                if circuit.definitions[v].kind is Kind.SUM:
                    left = self._with(left, v, circuit.definitions[v].polynomial)
        if carries := circuit.derived(left):
            first = circuit.definitions[carries[0]]
            what = "a carry" if first.kind is Kind.HIGH else "the effect of an instruction"
            raise UnexplainedError(f"{what} could not be explained", first.place, left)
        return left

    def _with(self, p: Polynomial, v: int, value: Polynomial) -> Polynomial:
        terms = substitute(p, v, value, self._circuit.bits)
        return collect(self._circuit.with_bit_products(terms), self._q)


def _unmarked(p: Polynomial) -> Polynomial:
    return collect(((tuple(sorted(map(abs, m), reverse=True)), c) for m, c in p.items()))
