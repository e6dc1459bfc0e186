"""One run of some code on symbols, and what may be required of its results."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from pymukummer.params import Q

from ...sim.machine import Machine
from ..algebra.circuit import Circuit, Linear, form_of, span_of
from ..algebra.expressions import Expression
from ..algebra.facts import Facts
from ..algebra.polynomials import Polynomial, variables
from ..algebra.rewriting import Rewriter, UnexplainedError
from ..algebra.words import Unknown, Word, bits, split
from ..isa import RETURNED, Brancher, BranchError, Cell, World, cells_of, core_for
from ..verdicts import UndecidedError

MOST_INSTRUCTIONS = 400_000


class Proof(Circuit, World):
    """Its methods that begin with `require` return only if they have proved what they are asked."""

    gives_up_early = True  # Whether it leaves carries inside products to a `CarefulProof`.

    def __init__(self, machine: Machine, modulus: int = Q) -> None:
        super().__init__()
        self.facts, self._modulus = Facts(self), modulus
        self._rewriter = Rewriter(self.facts, modulus, self.gives_up_early)
        self.field = self._rewriter.field
        self._leftovers: set[int] = set()  # These stand for what registers and memory held before.
        self.core = core_for(machine, self)
        # Each of these stands in for the function at its address, and returns from it.
        self.contracts: dict[int, Callable[[], None]] = {}
        self._has_variable_time = False
        self._brancher, self._instructions = Brancher(self.core), 0

    def unknown(self, width: int) -> Word:
        self._leftovers.add(len(self.definitions))
        return self.input(2**width - 1)

    def is_repeatable(self, *results: Word) -> bool:
        """Whether these depend on nothing that earlier code has left behind."""
        return self._leftovers.isdisjoint(
            self.cone(v for x in results for v in variables(form_of(x)))
        )

    def decide(self, x: Unknown) -> int | None:
        return self.facts.constant(x)

    def note_timing(self, what: str, *operands: Word) -> None:
        self._has_variable_time |= not all(isinstance(x, int) for x in operands)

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
        parts = [self.input(2 ** (b - a) - 1) * 2**a for a, b in pairwise([*lower, top])]
        return sum(parts) + self.input((below >> top) - 1, least >> top) * (1 << top)

    def tightened(self, x: Word, most: int) -> Word:
        """The same word. If it can be proved to be at most this, later steps need not prove it."""
        if span_of(x)[1] <= most or not self.facts.is_at_most(x, most, is_quick=True):
            return x
        if list(form_of(x).values()) == [1]:
            self.high[max(form_of(x))[0]] = most
        return self.narrowed(x, span_of(x)[0], most)

    def cells(self, x: Word, size: int) -> list[Cell]:
        """The bytes of x. It is cut into registers now, and not in the middle of the code."""
        step = self.core.WIDTH // 8
        words = (bits(x, 8 * n, 8 * step) for n in range(0, size, step))
        return [cell for word in words for cell in cells_of(word, step)][:size]

    def run(self) -> None:
        """Run until the function returns, on both sides of any branch that depends on the data."""
        while self.core.pc != RETURNED:
            self._advance()

    def run_straight(self, *stops: int) -> int:
        """Run to the return or to a stop, in a time that is the same for all inputs."""
        stop = self.core.run(MOST_INSTRUCTIONS, stops)
        if self._has_variable_time:
            raise UndecidedError("the time of an instruction depends on the data")
        return stop

    def _advance(self, _side: int = 0) -> None:
        self._instructions += 1
        if self._instructions > MOST_INSTRUCTIONS:
            raise self.core.stop(f"it has not returned after {MOST_INSTRUCTIONS:,} instructions")
        try:
            self.contracts.get(self.core.pc, self.core.step)()
            return
        except BranchError as error:
            branch = error
        self.facts.check_time()
        self._brancher.follow(branch, self._advance)

    def assume_zero(self, x: Word) -> None:
        """Take it that x is 0 in the field. It is linear in inputs, and its newest one must be in
        no other assumption."""
        self._rewriter.assume_zero(form_of(x))

    def in_field(self, *results: Word) -> list[Expression]:
        forms = [form_of(x) for x in results]
        self.facts.settle_dropped_carries(forms)
        return [self._rewriter.in_field(p) for p in forms]

    def explain_in_runs(self, result: Word) -> None:
        self.facts.settle_dropped_carries([form_of(result)])
        self.facts.explain_in_runs(self._rewriter.remainder(form_of(result)), self._modulus)

    def require_equal(
        self,
        what: str,
        results: Sequence[Word],
        wanted: Sequence[Expression],
        up_to_scale: bool = False,
    ) -> None:
        """The results equal these in the field. A scale is one nonzero constant for them all."""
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
