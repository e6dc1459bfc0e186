"""A slower run, for code such as Karatsuba's product, in which masks and carries go into products.

There a carry that is left unexplained multiplies whole words, and no later step can sort it out.
So this run settles each carry as soon as the code makes it. Samples suggest what it is, and that is
used only once it has been proved.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from operator import and_, or_, xor

from ...sim.machine import Machine
from ..algebra.circuit import Kind, Linear, form_of, span_of
from ..algebra.polynomials import Key, collect, key, variables
from ..algebra.words import Word, bitwise, select, split
from .proof import Proof

# A carry that logic computes is compared with the last few, among so many variables before it.
_CARRIES, _NEARBY, _LOGIC_DEPTH = 6, 60, 20


class CarefulProof(Proof):
    gives_up_early = False

    def __init__(self, machine: Machine, modulus: int) -> None:
        self._done: dict[tuple[Key, int], tuple[Word, Word]] = {}
        super().__init__(machine, modulus)

    def split(self, x: Linear, k: int) -> tuple[Word, Word]:
        narrowed = self._narrowed_carries(x)
        if not isinstance(narrowed, Linear) or narrowed.low >> k == narrowed.high >> k:
            high = span_of(narrowed)[0] >> k
            return high, narrowed - (high << k)
        if (name := (key(x.form), k)) not in self._done:
            parts = self._split_top_bit(narrowed, k) or self._split_constant(narrowed, k)
            self._done[name] = parts or super().split(narrowed, k)
        return self._done[name]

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
        """The parts of a sum whose carry is shown to be the same for all inputs."""
        high, *others = {value >> k for value in self.facts.samples.of(x.form)}
        low = x - (high << k)
        if others or not (
            self.facts.is_bounded(low * -1, 0) and self.facts.is_bounded(low, 2**k - 1)
        ):
            return None
        self._settle_earlier_carries(low, k)
        if x.high - x.low < 2**k // 4:
            return high, self.narrowed(low, 0, 2**k - 1)
        # A whole word keeps a variable of its own, so that bounds on products can stop at it.
        carry, low = self.split_afresh(x, k)
        (v,) = variables(form_of(carry))
        self.facts.lemmas[v] = form_of(self.word({(v,): 1}) - carry + high)
        return high, low

    def _settle_earlier_carries(self, x: Word, k: int) -> None:
        """x is not negative. If it stays below 2^k with an earlier carry put back, that was 0."""
        for v in variables(form_of(x)):
            is_low = self.definitions[v].kind is Kind.LOW and self.definitions[v].shift == k
            if is_low and v - 1 not in self.facts.lemmas and not any(self.facts.samples[v - 1]):
                carry = self.word({(v - 1,): 1})
                if self.facts.is_bounded(x + carry * 2**k, 2**k - 1):
                    self.facts.lemmas[v - 1] = {}

    def _split_top_bit(self, x: Linear, k: int) -> tuple[Word, Word] | None:
        """Code with no carry flag finds a sum's carry by logic on the top bits of its words."""
        if k != self.core.WIDTH - 1 or not self._logic(x):
            return None
        older = range(max(len(self.definitions) - _NEARBY, 1), len(self.definitions))
        carries = [v for v in older if v in self.bits and self.definitions[v].shift == k + 1]
        if isinstance(top := self._top_bit(x, k), Linear):
            v = self.sum(top.form, 0, 1)
            if self.facts.relate(v, carries[-_CARRIES:], _LOGIC_DEPTH, older.start):
                top = self.word(self.facts.lemmas[v], (0, 1))
        return top, self.narrowed(x - top * 2**k, 0, 2**k - 1)

    def _logic(self, x: Word) -> tuple[Callable[..., Word], Sequence[Word]] | None:
        """If x comes from logic or a choice on whole words: that function, and those words."""
        if not isinstance(x, Linear):
            return None
        definition = self.definitions[max(x.form)[0]]
        if list(x.form.values()) == [1] and definition.function in (and_, or_, xor):
            found = partial(bitwise, definition.function), definition.operands
        elif choice := self._choices.get(key(x.form)):
            found = partial(select, choice[0]), choice[1:]
        else:
            return None
        return (
            found
            if all(0 <= span_of(y)[0] <= span_of(y)[1] < 2**self.core.WIDTH for y in found[1])
            else None
        )

    def _top_bit(self, x: Word, k: int) -> Word:
        if logic := self._logic(x):
            return logic[0](*(self._top_bit(y, k) for y in logic[1]))
        return super().split(x, k)[0] if isinstance(x, Linear) else split(x, k)[0]
