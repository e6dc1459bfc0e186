"""Whether one function leaves the variables so that another function then goes wrong.

A run asks for one operation after another, so it would never show a verifier spoiling a signer.
"""

from functools import cached_property

from pymukummer import kat
from pymukummer.kat import Case

from ...device import Problem, ProblemKind, typical_inputs
from ...sim.machine import Variables
from .calling import Invocation, cycle_limit, outputs_of
from .mapfile import Function, Map
from .surroundings import Surroundings


class Interference:
    def __init__(self, map_: Map, timeout: float) -> None:
        self._map, self._timeout = map_, timeout

    def problem(self, caller: Function, before: Variables, after: Variables) -> Problem | None:
        """`before` and `after` are the variables on each side of one call of `caller`."""
        for function, case in self._samples:
            if function is caller or self._is_right(function, case, after):
                continue
            if self._is_right(function, case, before):
                text = f"{caller.entry.name} left variables that make {function.entry.name} wrong"
                return Problem(ProblemKind.BROKEN_RULE, text)
        return None

    @cached_property
    def _samples(self) -> list[tuple[Function, Case]]:
        samples = []
        for name, first in self._map.functions.items():
            inputs = typical_inputs(first.operation, self._map.max_message)
            case = Case(first.operation, 0, "", (), inputs, first.operation.expect(*inputs))
            samples += [(function, case) for function in self._map.all_functions(name)]
        return samples

    def _is_right(self, function: Function, case: Case, variables: Variables) -> bool:
        if (stored := function.encode(case.inputs)) is None:
            return True
        limit, state = cycle_limit(function, stored, self._timeout), Surroundings(variables)
        invocation = Invocation(self._map.machine, function, stored, limit, surroundings=state)
        frame, call = invocation.run(quick=True)
        outputs = None if call.crash else outputs_of(function, frame, call)
        return not (call.crash or kat.grade(case, outputs, True, self._map.hedged))
