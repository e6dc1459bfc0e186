"""What has been proved about a circuit's variables. Samples guess, and `bounds` or Z3 proves."""

import time
from collections.abc import Sequence

from flint import fmpz_mat

from ..verdicts import UndecidedError
from .bounds import is_never_positive
from .circuit import Circuit, Kind, form_of, span_of
from .polynomials import Polynomial, add, collect, scaled, variables
from .samples import Samples
from .solver import EFFORT, Slice
from .words import Word

DEPTHS = (2, 5, 10, 20, 40)  # Z3 is asked about slices of these depths, in turn.

# One proof may take this much CPU time. All other limits count steps, so this is a last resort.
MOST_SECONDS = 300

_NEIGHBOURS = 12
_DIVISION_BYTES = 11  # So many borrows in a row suggest a division.
_DIVISION_VARIABLES = 77  # It spans 16 borrows, 16 carries, their low parts and a few more.


class Facts:
    def __init__(self, circuit: Circuit) -> None:
        self.circuit, self.samples = circuit, Samples(circuit)
        self.lemmas: dict[int, Polynomial] = {}  # Each equals a linear form in older variables.
        self.read: set[int] = set()  # Some definition or result uses each of these variables.
        self._settled = 0
        self._failures: set[tuple[int, ...]] = set()
        self._start = time.process_time()

    def check_time(self) -> None:
        if time.process_time() - self._start > MOST_SECONDS:
            raise UndecidedError(f"the proof was given up after {MOST_SECONDS} seconds")

    def _is_bounded_to_zero(self, p: Polynomial, is_deep: bool = False) -> bool:
        return all(
            is_never_positive(self.circuit, self.lemmas, scaled(p, sign), is_deep=is_deep)
            for sign in (1, -1)
        )

    def is_bounded(self, x: Word, most: int) -> bool:
        """True if x ≤ most for all inputs. Unlike `is_at_most`, this multiplies products out."""
        p = form_of(x - most)
        if span_of(x)[1] <= most or is_never_positive(self.circuit, self.lemmas, p, is_deep=True):
            return True
        return self.is_at_most(x, most, is_quick=True) or self._ask_at_most(p, DEPTHS[2:3])

    def is_at_most(self, x: Word, most: int, is_quick: bool = False) -> bool:
        """True if x ≤ most for all inputs. False says nothing."""
        if span_of(x)[1] <= most:
            return True
        self.check_time()
        p = form_of(x - most)
        if max(self.samples.of(p)) > 0:
            return False
        if is_never_positive(self.circuit, self.lemmas, p):
            return True
        return self._ask_at_most(p, DEPTHS[:2] if is_quick else DEPTHS)

    def _ask_at_most(self, p: Polynomial, depths: Sequence[int]) -> bool:
        for depth in depths:
            outcome = Slice(self.circuit, self.lemmas, variables(p), depth).ask(p, ">").outcome
            if outcome != "sat":
                break
        return outcome == "unsat"

    def constant(self, x: Word, is_quick: bool = False) -> int | None:
        """The value of x, if it is shown to be the same for all inputs."""
        value, *others = set(self.samples.of(form_of(x)))
        is_fixed = not others and all(self.is_at_most(x * s, value * s, is_quick) for s in (1, -1))
        return value if is_fixed else None

    def settle_dropped_carries(self, results: Sequence[Polynomial]) -> None:
        """Most carries that nothing reads are constant. Show that first, and in program order."""
        definitions = self.circuit.definitions
        fresh, self._settled = range(self._settled, len(definitions)), len(definitions)
        self.read.update(*map(variables, [*results, *(definitions[v].polynomial for v in fresh)]))
        for v in fresh:
            if definitions[v].kind is Kind.HIGH and v not in self.read and v + 1 in self.read:
                value, *others = set(self.samples[v])
                if not others and self._is_bounded_to_zero(add({(v,): 1}, {(): -value})):
                    self.lemmas[v] = collect([((), value)])

    def explain(self, v: int, older: Sequence[int], depths: Sequence[int]) -> bool:
        """Try to prove that v is a linear form in the last few of these older variables."""
        definition = self.circuit.definitions[v]
        if definition.kind is Kind.SUM:  # A product of bits may well equal one of them.
            older = [*older, *sorted(variables(definition.polynomial) - set(older))]
        older = older[-_NEIGHBOURS:]
        attempt = (v, len(depths), *older)
        if v not in self.lemmas and attempt not in self._failures:
            self._failures.add(attempt)
            self._learn(v, older, depths)
        return v in self.lemmas

    def _learn(self, v: int, older: Sequence[int], depths: Sequence[int]) -> None:
        self.check_time()
        rows = self._rows([*older, v])
        if (guess := _relation(older, rows)) is None:
            return
        for depth in depths:
            if depth in (2, 10) and self._is_bounded_to_zero(add(guess, {(v,): -1}), depth > 2):
                self.lemmas[v] = guess
                return
            near = Slice(self.circuit, self.lemmas, [v], depth + 2).inside | variables(guess)
            candidates = [u for u in older if u in near or v - u < 40]
            part = Slice(self.circuit, self.lemmas, [*candidates, v], depth)
            outcome = self._learn_in(part, v, candidates)
            if outcome != "sat" or (not part.edge and depth >= 10):
                return

    def explain_division(self, carries: Sequence[int]) -> Polynomial | None:
        """A proved equation, if the carries end in the borrows of an exact division, as by 255.

        That makes each byte from the one before. Its borrows cancel only once the last byte is
        known to follow from the sum that made the division exact.
        """
        circuit, present = self.circuit, set(carries)
        ends = [v for v in carries if present.issuperset(range(v - 2 * _DIVISION_BYTES, v, 2))]
        if not ends or circuit.definitions[ends[-1]].kind is not Kind.HIGH:
            return None
        if (last := ends[-1] + 1) in self.lemmas:
            return None
        oldest, definition = max(last - _DIVISION_VARIABLES, 1), circuit.definitions[last]
        byte = 2**definition.shift
        older = [v for v in range(oldest, last) if circuit.high[v] - circuit.low[v] < byte - 1]
        part = Slice(circuit, self.lemmas, [*older, last], _DIVISION_VARIABLES, oldest)
        if self._learn_in(part, last, older, 60 * EFFORT) != "unsat":
            return None
        return add(add(self.lemmas[last], {(last - 1,): byte}), definition.polynomial, -1)

    def explain_in_runs(self, left: Polynomial, modulus: int) -> None:
        """Learn which runs of consecutive carries cancel among themselves in this linear form.

        In a long division, one step's borrow is made good only by some later step. A run ends with
        a carry that the code drops.
        """
        run, oldest = Polynomial(), 0
        for v in self.circuit.derived(left):
            run[(v,)] = left.get((v,), 0)
            if not run[(v,)]:
                return
            # With the last carry's coefficient at 1, those of the others are small.
            scale, half = pow(run[(v,)], -1, modulus), modulus // 2
            form = {m: (c * scale + half) % modulus - half for m, c in run.items()}
            value, *others = set(self.samples.of(form))
            if not others and v not in self.read:
                self.check_time()
                form = add(form, {(): -value})
                # A long run holds whatever number it starts from, so that is left unexplained.
                if len(run) > 2:
                    self._explain_wraps(oldest := sorted(run)[1][0], v)
                part = Slice(self.circuit, self.lemmas, variables(form), DEPTHS[-1], oldest)
                if part.ask(form, "distinct", effort=5 * EFFORT).outcome == "unsat":
                    self.lemmas[v] = add({(v,): 1}, form, -1)
                    run, oldest = {}, v + 2
                elif len(run) > _NEIGHBOURS:
                    return

    def relate(self, v: int, older: Sequence[int], depth: int, oldest: int = 0) -> bool:
        """Try to prove that v is a linear form in just these older variables."""
        part = Slice(self.circuit, self.lemmas, [*older, v], depth, oldest)
        return self._learn_in(part, v, older, 5 * EFFORT) == "unsat"

    def _explain_wraps(self, oldest: int, stop: int) -> None:
        """Tie each digit that wraps, between these variables, to the digits just before it.

        These lemmas let the solver take a long run one step at a time.
        """
        circuit, digits = self.circuit, list[int]()
        for v in range(oldest, stop):
            if circuit.definitions[v].kind is Kind.HIGH and circuit.high[v + 1] < 2**32:
                if v not in self.read and v not in self.lemmas:
                    self.relate(v, digits[-2:], DEPTHS[-1], oldest)
                digits.append(v + 1)

    def _rows(self, vs: Sequence[int]) -> list[tuple[int, ...]]:
        return sorted(set(zip(*(self.samples[v] for v in vs), strict=True)))

    def _learn_in(self, part: Slice, v: int, older: Sequence[int], effort: int = EFFORT) -> str:
        """Guess and ask, until a guess is proved or none is left. Each model is one more sample."""
        rows = self._rows([*older, v])
        while (guess := _relation(older, rows)) is not None:
            answer = part.ask(add(guess, {(v,): -1}), "distinct", [*older, v], effort)
            if answer.outcome == "unsat":
                self.lemmas[v] = guess
            if answer.outcome != "sat":
                return answer.outcome
            rows.append(answer.model)
        return "sat"


def _relation(vs: Sequence[int], rows: Sequence[Sequence[int]]) -> Polynomial | None:
    """The last column as an integer linear form in the others, which are vs. Newer ones first."""
    monomials = [(), *((v,) for v in reversed(vs))]
    last = len(monomials)
    reduced, scale, rank = fmpz_mat([[1, *row[-2::-1], row[-1]] for row in rows]).rref()
    terms = []
    for i in range(rank):
        pivot = next(j for j in range(last + 1) if reduced[i, j])
        if pivot == last or reduced[i, last] % scale:
            return None
        terms.append((monomials[pivot], int(reduced[i, last] // scale)))
    return collect(terms)
