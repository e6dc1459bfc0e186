"""One run of some code on symbols, and what may be required of its results."""

from collections.abc import Sequence
from itertools import pairwise

from pymukummer.params import Q

from ...sim.machine import Machine
from ..algebra.circuit import Circuit, Linear, form_of, span_of
from ..algebra.expressions import Expression
from ..algebra.facts import Facts
from ..algebra.polynomials import Polynomial, variables
from ..algebra.rewriting import Rewriter, UnexplainedError
from ..algebra.words import Unknown, Word, bits, split
from ..isa import Cell, cells_of, core_for
from ..verdicts import UndecidedError

MOST_INSTRUCTIONS = 400_000


class Proof(Circuit):
    """Its methods that begin with `require` return only if they have proved what they are asked."""

    def __init__(self, machine: Machine, modulus: int = Q) -> None:
        super().__init__()
        self.facts = Facts(self)
        self._rewriter = Rewriter(self.facts, modulus)
        self.field = self._rewriter.field
        self.core = core_for(machine, self)

    def unknown(self, width: int) -> Word:
        return self.input(2**width - 1)

    def decide(self, x: Unknown) -> int | None:
        return self.facts.constant(x)

    def simplified(self, x: Word) -> Word:
        """C can make a mask by adding two borrows, which are never both set."""
        vs = variables(form_of(x))
        if len(vs) < 2 or not vs <= self.bits or span_of(x)[1] - span_of(x)[0] < 255:
            return x
        samples = self.facts.samples
        match sorted(set(zip(samples[max(vs)], samples.of(form_of(x)), strict=True))):
            case [(0, if_zero), (1, if_one)] if abs(if_one - if_zero) >= 255:
                mask = self.word({(max(vs),): 1}) * (if_one - if_zero) + if_zero
                return mask if self.facts.constant(x - mask, is_quick=True) == 0 else x
        return x

    def number(self, below: int, least: int = 0, shifts: Sequence[int] = ()) -> Word:
        """Any number in this range. Where the range allows it, its parts are separate inputs.

        They start at these bits, or else they are as wide as a register.
        """
        *lower, top = shifts or range(0, (below - 1).bit_length(), self.core.WIDTH)
        if below % 2**top or least % 2**top:
            return self.input(below - 1, least)
        parts = [self.unknown(stop - start) * 2**start for start, stop in pairwise([*lower, top])]
        return sum(parts) + self.input((below >> top) - 1, least >> top) * (1 << top)

    def cells(self, x: Word, size: int) -> list[Cell]:
        """The bytes of x. It is cut into registers now, and not in the middle of the code."""
        step = self.core.WIDTH // 8
        words = (bits(x, 8 * n, 8 * step) for n in range(0, size, step))
        return [cell for word in words for cell in cells_of(word, step)][:size]

    def run(self, *stops: int) -> int:
        return self.core.run(MOST_INSTRUCTIONS, stops)

    def assume_zero(self, x: Word) -> None:
        """Modulo q. x is linear in inputs, and its newest one must be in no other assumption."""
        self._rewriter.assume_zero(form_of(x))

    def in_field(self, *results: Word) -> list[Expression]:
        forms = [form_of(x) for x in results]
        self.facts.settle_dropped_carries(forms)
        return [self._rewriter.in_field(p) for p in forms]

    def require_equal(
        self,
        what: str,
        results: Sequence[Word],
        wanted: Sequence[Expression],
        up_to_scale: bool = False,
    ) -> None:
        """In the field. A scale is one constant for all the results, and is not zero."""
        if not self.field.are_equal(self.in_field(*results), wanted, up_to_scale):
            raise UndecidedError(f"{what} is not shown to be what the model computes")

    def require_same(self, what: str, x: Word, y: Word) -> None:
        if self.core.value(x - y) != 0:
            raise UndecidedError(f"{what} is not shown to be right")

    def require_between(self, what: str, x: Word, least: int, below: int) -> None:
        if not self.facts.is_at_most(x * -1, -least):
            raise UndecidedError(f"{what} is not shown to be at least {least:#x}")
        if not self.is_below(x, below):
            is_too_large: Polynomial = form_of(split(x - below, span_of(x)[1].bit_length())[0] + 1)
            raise UnexplainedError(
                f"{what} is not shown to be below {below:#x}", None, is_too_large
            )

    def is_below(self, x: Word, below: int, *, is_quick: bool = False) -> bool:
        """True if x < below for all inputs. The top word is tried first, as it often suffices."""
        shift = max(span_of(x)[1].bit_length() - 1, 0) // self.core.WIDTH * self.core.WIDTH
        if isinstance(x, Linear) and self.facts.is_at_most(
            split(x, shift)[0], (below >> shift) - 1, is_quick
        ):
            return True
        return self.facts.is_at_most(x, below - 1, is_quick)
