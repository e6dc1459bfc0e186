"""A slower run, for code such as Karatsuba's product, in which masks and carries go into products.

There a carry that is left unexplained multiplies whole words, and no later step can sort it out.
So this run settles each carry as soon as the code makes it. Samples suggest what it is, and that is
used only once it has been proved.
"""

from itertools import product
from operator import and_, or_, xor

from ..algebra.circuit import Kind, Linear, form_of, span_of
from ..algebra.facts import DEPTHS
from ..algebra.polynomials import collect, variables
from ..algebra.words import Word, bitwise, split
from .proof import Proof

_NEARBY = 60  # A carry that logic computes is looked for among so many variables before it.


class CarefulProof(Proof):
    gives_up_early = False

    def split(self, x: Linear, k: int) -> tuple[Word, Word]:
        if isinstance(narrowed := self._narrowed_carries(x), int):
            return split(narrowed, k)
        assert isinstance(narrowed, Linear)
        return (
            self._split_top_bit(narrowed, k)
            or self._split_constant(narrowed, k)
            or super().split(narrowed, k)
        )

    def _narrowed_carries(self, x: Linear) -> Word:
        """Two carries that are never both set add up to one bit."""
        if len(vs := variables(x.form)) < 2 or not vs <= self.bits:
            return x
        values = self.facts.samples.of(x.form)
        least, most = min(values), max(values)
        low = least if self.facts.is_at_most(x * -1, -least, is_quick=True) else x.low
        high = most if self.facts.is_at_most(x, most, is_quick=True) else x.high
        if len(vs) == 2:
            v, u = sorted(vs, reverse=True)
            for a, b in product((0, 1), repeat=2):
                if not low <= x.form.get((), 0) + a * x.form[v,] + b * x.form[u,] <= high:
                    # They are never a and b, so (v + a - 1)·(u + b - 1) is 0.
                    terms = [((v,), 1 - b), ((u,), 1 - a), ((), -(1 - a) * (1 - b))]
                    self.bit_products[v, u] = collect(terms)
        return self.narrowed(x, low, high)

    def _split_constant(self, x: Linear, k: int) -> tuple[Word, Word] | None:
        """A sum that is shown never to carry needs no variable."""
        if x.low >> k == x.high >> k:
            return None
        high, *others = {value >> k for value in self.facts.samples.of(x.form)}
        low = x - (high << k)
        if others or not (
            self.facts.is_bounded(low * -1, 0) and self.facts.is_bounded(low, 2**k - 1)
        ):
            return None
        return high, self.narrowed(low, 0, 2**k - 1)

    def _split_top_bit(self, x: Linear, k: int) -> tuple[Word, Word] | None:
        """Code with no carry flag finds a sum's carry by logic on the top bits of its words."""
        if k != self.core.WIDTH - 1 or not self._logic_operands(x):
            return None
        older = range(max(len(self.definitions) - _NEARBY, 1), len(self.definitions))
        carries = [v for v in older if v in self.bits and self.definitions[v].shift == k + 1]
        if isinstance(top := self._top_bit(x, k), Linear):
            v = self.sum(top.form, 0, 1)
            if self.facts.explain(v, carries, DEPTHS[1:3]):
                top = self.word(self.facts.lemmas[v], (0, 1))
        return top, self.narrowed(x - top * 2**k, 0, 2**k - 1)

    def _logic_operands(self, x: Word) -> tuple[Word, ...]:
        if list(form_of(x).values()) != [1] or isinstance(x, int):
            return ()
        definition = self.definitions[max(form_of(x))[0]]
        is_logic = definition.kind is Kind.OPAQUE and definition.function in (and_, or_, xor)
        return definition.operands if is_logic else ()

    def _top_bit(self, x: Word, k: int) -> Word:
        if operands := self._logic_operands(x):
            function = self.definitions[max(form_of(x))[0]].function
            assert function
            if all(span_of(y)[1] < 2 ** (k + 1) for y in operands):
                return bitwise(function, *(self._top_bit(y, k) for y in operands))
        return super().split(x, k)[0] if isinstance(x, Linear) else split(x, k)[0]
