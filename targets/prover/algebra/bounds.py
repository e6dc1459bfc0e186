"""Upper bounds by exact back-substitution. This is quick, and settles most carries.

The polynomial is rewritten towards the inputs, so that terms can cancel. A variable that cannot be
rewritten is replaced by the worse end of its interval. Each step can only raise the value.
"""

from collections.abc import Iterable, Mapping
from math import prod

from .circuit import Circuit, Kind
from .polynomials import Monomial, Polynomial, Worklist, add, scaled, substitute, variables

_ONE = 2**640  # Coefficients are scaled by this, since they are divided by powers of two.
_STEPS = 3000
_MOST_TERMS = 50_000  # This limits all steps together, since products of products grow fast.


def is_never_positive(
    circuit: Circuit, lemmas: Mapping[int, Polynomial], p: Polynomial, *, is_deep: bool = False
) -> bool:
    """True if p ≤ 0 for all inputs. False says nothing.

    A deep search multiplies products out. A shallow one instead tries both values of a few masks.
    """
    return _Bound(circuit, lemmas, scaled(p, _ONE), {}).is_below_one(is_deep, 0 if is_deep else 3)


class _Bound(Worklist):
    def __init__(
        self,
        circuit: Circuit,
        lemmas: Mapping[int, Polynomial],
        p: Polynomial,
        assumed: dict[int, int],  # These bits are taken to have these values.
    ) -> None:
        super().__init__()
        self._circuit, self._lemmas, self._assumed = circuit, lemmas, assumed
        self._most: dict[int, int] = {}  # This has an upper bound for each group of terms.
        self._total = self._terms = 0
        self._include(p.items())

    def _worst(self, p: Polynomial) -> int:
        return sum(c * self._circuit.span(m)[c > 0] for m, c in p.items())

    def _include(self, terms: Iterable[tuple[Monomial, int]]) -> None:
        assumed = self._assumed
        if assumed:
            terms = (
                (tuple(v for v in m if v not in assumed), c * prod(assumed.get(v, 1) for v in m))
                for m, c in terms
            )
        self.add(terms := list(self._circuit.with_bit_products(terms)))
        self._terms += len(terms)
        for v in {m[0] if m else 0 for m, _ in terms}:
            self._update(v)

    def _update(self, v: int) -> None:
        self._total -= self._most.get(v, 0)
        self._most[v] = self._worst(self.groups[v])
        self._total += self._most[v]

    def _give_up_on(self, p: Polynomial) -> None:
        self._include([((), self._worst(p))])

    def is_below_one(self, is_deep: bool, splits: int) -> bool:
        circuit = self._circuit
        for _ in range(_STEPS):
            if self._total < _ONE:
                return True
            if self._terms > _MOST_TERMS or not (v := self.newest()):
                break
            definition = circuit.definitions[v]
            if splits and definition.kind is Kind.SUM and (bit := self._mask_in(v)):
                return all(
                    _Bound(circuit, self._lemmas, self.terms(), self._assumed | {bit: value})
                    .is_below_one(is_deep, splits - 1)
                    for value in (0, 1)
                )  # fmt: skip
            group = self.take(v)
            self._update(v)
            if v in self._lemmas:
                self._include(substitute(group, v, self._lemmas[v], circuit.bits))
            elif definition.kind is Kind.SUM and (is_deep or circuit.is_linear(v)):
                self._include(substitute(group, v, definition.polynomial, circuit.bits))
            elif definition.kind is Kind.LOW:
                self._rewrite_low(v, group)
            elif definition.kind is Kind.HIGH:
                factor = group.get((v,), 0) >> definition.shift
                self._include(scaled(definition.polynomial, factor).items())
                self._give_up_on(add(group, {(v,): 2**definition.shift, (v + 1,): 1}, -factor))
            else:
                self._give_up_on(group)
        return False

    def _rewrite_low(self, v: int, group: Polynomial) -> None:
        """Rewrite just so much of a low part as makes its high part cancel."""
        circuit, shift = self._circuit, self._circuit.definitions[v].shift
        value = add(circuit.definitions[v].polynomial, {(v - 1,): -(2**shift)})
        if v - 1 in self._lemmas or v - 1 in self._assumed:
            self._include(substitute(group, v, value, circuit.bits))
            return
        own = group.pop((v,), 0)
        self._include(substitute(group, v, value, circuit.bits))
        factor = self.coefficient((v - 1,)) >> shift
        self._give_up_on({(v,): own - factor})
        self._include(scaled(value, factor).items())

    def _mask_in(self, v: int) -> int | None:
        """A bit that chooses between two values in the sum v."""
        circuit = self._circuit
        products = {m: c for m, c in circuit.definitions[v].polynomial.items() if len(m) > 1}
        return max((variables(products) & circuit.bits) - self._assumed.keys(), default=None)
