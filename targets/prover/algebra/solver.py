"""Asking Z3 about a slice of the circuit: the equations that lie near some variables.

The variables at the slice's edge are known only by their intervals. So a statement that holds in
a slice holds in the circuit, but a model of a slice need not be a real run.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import z3

from .circuit import Circuit, Kind
from .polynomials import Monomial, Polynomial, variables

# Z3 is limited in steps, so that its answer is the same on any machine.
# The clock is a last resort.
EFFORT = 1_500_000
MILLISECONDS = 300_000


@dataclass(frozen=True)
class Answer:
    outcome: Literal["sat", "unsat", "unknown"]
    model: tuple[int, ...] = ()


class Slice:
    def __init__(
        self,
        circuit: Circuit,
        lemmas: Mapping[int, Polynomial],
        start: Iterable[int],
        depth: int,
        oldest: int = 0,
    ) -> None:
        self._circuit, self._lemmas = circuit, lemmas
        self.inside: set[int] = set()
        self.edge = self._with_partners(start)
        for _ in range(depth):
            entering = {v for v in self.edge if v >= oldest}
            self.inside |= entering
            self.edge |= self._with_partners(u for v in entering for u in self._sources(v))
            self.edge -= self.inside
        if oldest:  # An older equation is kept if it only ties together what is here already.
            present = self.inside | self.edge
            self.inside |= {v for v in self.edge if self._sources(v) <= present}
            self.edge -= self.inside
        # Names count from 0, so that every use of one macro asks the same question.
        self._names = {v: f"x{n}" for n, v in enumerate(sorted(self.inside | self.edge))}

    def _with_partners(self, vs: Iterable[int]) -> set[int]:
        offsets = {Kind.HIGH: 1, Kind.LOW: -1}
        return {u for v in vs for u in (v, v + offsets.get(self._circuit.definitions[v].kind, 0))}

    def _sources(self, v: int) -> set[int]:
        defining = self._circuit.definitions[v].polynomial if self._circuit.is_linear(v) else {}
        return variables(defining) | variables(self._lemmas.get(v, {}))

    def ask(
        self,
        p: Polynomial,
        relation: Literal["distinct", ">"],
        watched: Sequence[int] = (),
        effort: int = EFFORT,
    ) -> Answer:
        """Can p stand in this relation to zero? If so, the model has the watched variables."""
        lines = [
            f"(declare-const {name} Int) (assert (<= {_number(self._circuit.low[v])} {name} "
            f"{_number(self._circuit.high[v])}))"
            for v, name in self._names.items()
        ]
        lines += [f"(assert (= {self._text(x)} {self._text(y)}))" for x, y in self._equations()]
        lines.append(f"(assert ({relation} {self._text(p)} 0))")
        return _check("\n".join(lines), tuple(self._names[v] for v in watched), effort)

    def _equations(self) -> Iterable[tuple[Polynomial, Polynomial]]:
        for v in self._names:
            definition = self._circuit.definitions[v]
            if v in self._lemmas and variables(self._lemmas[v]) <= self._names.keys():
                yield {(v,): 1}, self._lemmas[v]
            if v in self.inside and definition.kind is Kind.LOW:
                yield {(v - 1,): 2**definition.shift, (v,): 1}, definition.polynomial
            if v in self.inside and definition.kind is Kind.SUM and self._circuit.is_linear(v):
                yield {(v,): 1}, definition.polynomial

    def _text(self, p: Polynomial) -> str:
        terms = (f"(* {_number(c)} {self._product(m)})" for m, c in sorted(p.items()))
        return f"(+ 0 0 {' '.join(terms)})"

    def _product(self, monomial: Monomial) -> str:
        if len(monomial) < 2:
            return self._names[monomial[0]] if monomial else "1"
        bit = next(v for v in monomial if v in self._circuit.bits)
        rest = self._product(tuple(v for v in monomial if v != bit))
        return f"(ite (= {self._names[bit]} 1) {rest} 0)"


def _number(n: int) -> str:
    return str(n) if n >= 0 else f"(- {-n})"


@lru_cache(maxsize=4096)
def _check(text: str, watched: tuple[str, ...], effort: int) -> Answer:
    context = z3.Context()  # In a shared one, the answer could depend on earlier questions.
    solver = z3.SolverFor("QF_LIA", ctx=context)
    solver.set(rlimit=effort, timeout=MILLISECONDS)
    solver.from_string(text)
    outcome = solver.check()
    if outcome != z3.sat:
        return Answer("unsat" if outcome == z3.unsat else "unknown")
    model = solver.model()
    return Answer("sat", tuple(model.eval(z3.Int(x, context), True).as_long() for x in watched))
