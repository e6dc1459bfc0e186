"""Calling functions as a device that has been running would, one after another.

The variables last from call to call, and each call finds other bytes in the stack, its outputs
and the idle registers. A call that does something new is also repeated in other surroundings, and
must answer alike in all of them.
"""

from dataclasses import replace
from typing import NamedTuple

from pymukummer import kat
from pymukummer.kat import Case, Placement
from pymukummer.operations import Operation, Result

from ...device import Problem, ProblemKind, Reply
from ...sim.coverage import Coverage
from ...sim.machine import Call, Variables
from .calling import Culprits, Invocation, cycle_limit, outputs_of
from .frame import Frame
from .interference import Interference
from .mapfile import Function, Map
from .surroundings import PARTS, Surroundings, unfriendly

_PATIENCE = 4  # A repeat may take this many times the cycles of the call that it repeats.
_LEAST_LIMIT = 100_000
_KIND_OF_PART = {
    "margins": ProblemKind.STRAY_READ,
    "inset": ProblemKind.BROKEN_RULE,
    "skew": ProblemKind.BROKEN_RULE,
    "shares_inputs": ProblemKind.BROKEN_RULE,
    "interrupted": ProblemKind.BROKEN_RULE,
}


class _Result(NamedTuple):
    """What must not depend on the surroundings."""

    has_returned: bool
    outputs: tuple[bytes, ...] | None = None
    are_extras_right: bool = True


class _Previous(NamedTuple):
    inputs: tuple[bytes, ...]
    inset: int
    stack: bytes  # as the call left it


class RunningMachine:
    def __init__(self, map_: Map, timeout: float) -> None:
        self.machine, self.coverage, self._timeout = map_.machine, Coverage(), timeout
        self._is_hedged = map_.hedged
        self._interference = Interference(map_, timeout)
        self._culprits: Culprits = {}
        # For each function whose answers depend on the surroundings, the problem to report.
        self._dependence: dict[int, Problem] = {}
        self._initial: Variables = self.machine.variables()
        self.restart()

    def restart(self) -> None:
        self.variables = self._initial
        self._count = 0
        self._operation = ""
        self._previous: dict[int, _Previous] = {}
        self._situations: set[tuple[object, ...]] = set()

    def call(
        self,
        function: Function,
        inputs: tuple[bytes, ...],
        stored: tuple[bytes, ...],
        placement: Placement,
    ) -> tuple[Reply, Call]:
        machine, entry, before = self.machine, function.entry.address, self.variables
        if self._operation != function.operation.name:
            self._operation = function.operation.name
            self.coverage.begin_epoch()
        usual, *others = self._surroundings(entry, inputs)
        limit = cycle_limit(function, stored, self._timeout)
        invocation = Invocation(machine, function, stored, limit, placement, surroundings=usual)
        frame, call = invocation.run_quickly(coverage=self.coverage)
        result, is_new = _result(function, frame, call), call.new_ways > 0
        self._remember(entry, inputs, usual, call)
        reply = invocation.reply(frame, call, self._culprits)

        # A loop that runs no times takes no new way, so an empty input is a situation of its own.
        situation = (
            entry,
            result.has_returned,
            result.outputs is None,
            all(inputs),
            placement.misaligned,
        )
        is_new_situation = situation not in self._situations
        self._situations.add(situation)
        if (is_new or is_new_situation or entry in self._dependence) and call.cycles < limit:
            if not call.crash:
                invocation = replace(invocation, limit=_PATIENCE * call.cycles + _LEAST_LIMIT)
            reply = self._compared(invocation, inputs, others, result, reply)
        if is_new_situation and not call.crash and self.variables != before:
            problem = self._interference.problem(function, before, self.variables)
            reply = replace(reply, problems=(*reply.problems, problem)) if problem else reply
        return reply, call

    def _surroundings(self, entry: int, inputs: tuple[bytes, ...]) -> list[Surroundings]:
        self._count += 1
        entropy = self._count.to_bytes(8, "little")
        usual, *others = (
            replace(each, variables=self.variables, entropy=entropy)
            for each in unfriendly(self.machine, inputs)
        )
        # What a similar call left on the stack is the likeliest junk to be taken for a result.
        previous = self._previous.get(entry)
        if previous and any(x and x == y for x, y in zip(inputs, previous.inputs, strict=True)):
            inset = previous.inset if any(each.inset for each in others) else 0
            return [replace(usual, stack=previous.stack, inset=inset), usual, *others]
        return [usual, *others]

    def _remember(
        self, entry: int, inputs: tuple[bytes, ...], surroundings: Surroundings, call: Call
    ) -> None:
        if call.crash:  # A real device would be reset.
            self.variables = self._initial
            self._previous.clear()
            return
        self.variables = self.machine.variables()
        scratch = self.machine.scratch
        used = max(scratch.end - call.stack_pointer + call.stack, len(surroundings.stack))
        size = min(used + -used % 8, scratch.size)
        stack = self.machine.read(scratch.end - size, size)
        self._previous[entry] = _Previous(inputs, surroundings.inset, stack)

    def _compared(
        self,
        invocation: Invocation,
        inputs: tuple[bytes, ...],
        others: list[Surroundings],
        first: _Result,
        reply: Reply,
    ) -> Reply:
        """The reply, with a problem added if other surroundings give another result."""
        function = invocation.function
        results = {first: invocation.surroundings}
        for surroundings in others:
            results.setdefault(_result_in(invocation, surroundings), surroundings)
        if len(results) == 1:
            return reply
        shown = _most_telling(function.operation, inputs, list(results), self._is_hedged)
        if invocation.placement.misaligned and shown != first:
            skewed = replace(invocation.surroundings, skew=results[shown].skew)
            if _result_in(invocation, skewed) == shown:
                return reply  # It fails as the case placed it, and the judge will blame that.
        if function.entry.address not in self._dependence:
            other = list(results.values())[1]
            self._dependence[function.entry.address] = _dependence(invocation, first, other)
        problem = self._dependence[function.entry.address]
        if shown != first:
            invocation = replace(invocation, surroundings=results[shown])
            reply = invocation.reply(*invocation.run_quickly(), self._culprits)
        if reply.has(problem.kind):
            return reply
        return replace(reply, problems=(problem, *reply.problems))


def _result(function: Function, frame: Frame, call: Call) -> _Result:
    if call.crash:
        return _Result(False)
    outputs = outputs_of(function, frame, call)
    return _Result(True, outputs, outputs is None or not any(frame.wrong_extras()))


def _result_in(invocation: Invocation, surroundings: Surroundings) -> _Result:
    frame, call = replace(invocation, surroundings=surroundings).run(quick=True)
    return _result(invocation.function, frame, call)


def _dependence(invocation: Invocation, first: _Result, other: Surroundings) -> Problem:
    """Change the surroundings into the other ones part by part, until the result changes."""
    surroundings = invocation.surroundings
    for part in PARTS:
        surroundings = replace(surroundings, **{part: getattr(other, part)})
        if _result_in(invocation, surroundings) != first:
            break
    return Problem(
        _KIND_OF_PART.get(part, ProblemKind.UNINITIALISED),
        f"the answer of {invocation.function.entry.name} depends on {PARTS[part]}",
    )


def _most_telling(
    operation: Operation, inputs: tuple[bytes, ...], results: list[_Result], is_hedged: bool
) -> _Result:
    """Accepting what must be refused is the worst that can come of it, so that is shown.

    Otherwise a right answer is shown, so that the one cause is not reported as two findings.
    """
    case = Case(operation, 0, "", (), inputs, operation.expect(*inputs))
    returned = [result for result in results if result.has_returned]
    if case.expected.result is Result.INVALID:
        return max(returned, key=lambda result: result.outputs is not None)
    return min(
        returned,
        key=lambda r: (bool(kat.grade(case, r.outputs, True, is_hedged)), not r.are_extras_right),
    )
