"""A device whose operations are the functions of an ELF."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from pymukummer import kat
from pymukummer.errors import InputError
from pymukummer.kat import Case, Placement
from pymukummer.operations import OPERATIONS, Operation, Result

from ...device import ORDINARY, Conclusion, Identity, InnerCall, Reply
from ...sim.machine import Call, MisbehavedError
from ...toolchain.executable import Executable
from ..maps.bounds import are_below
from . import conclusion
from .calling import CYCLES_PER_SECOND, Invocation, answer, cycle_limit, stop_problems
from .idle_keys import idle_keys
from .inner_calls import inner_calls
from .mapfile import Function, read_map
from .running import RunningMachine
from .surroundings import Surroundings

OUR_MAP = Path(__file__).with_name("mukummer.toml")

_TABLE = 1 << 16  # how far into a missing table a function may read


class ElfDevice:
    """`run` calls it as a device that has been running. `run_clean` and `watch` start afresh."""

    retries = 0

    def __init__(
        self,
        elf: Path,
        map_file: Path,
        timeout: float,
        *,
        skip_absent: bool = False,
        needed: Collection[str] = (),
        code: Executable | None = None,
    ) -> None:
        """With `skip_absent`, an operation that is not `needed` is left out if the ELF lacks it."""
        self.map = read_map(map_file, elf, needed if skip_absent else OPERATIONS, code)
        self.machine = machine = self.map.machine
        self._elf, self._map_file, self._timeout = elf, map_file, timeout
        self.identity = Identity(
            name=f"{elf.name}, on an emulated {machine.chip}",
            link=f"none: each function is called directly, as {map_file.name} says",
            operations=frozenset(self.map.functions),
            max_message=self.map.max_message,
            simulator=machine.cpu.emulator.name,
            lazy=self.map.lazy,
            hedged=self.map.hedged,
            cpu=machine.cpu.name,
            unit="cycles" if machine.cpu.emulator.cycles else "instructions",
            longer_messages=self._way_to_longer_messages(),
        )
        limit = int(timeout * CYCLES_PER_SECOND)
        for entry in self.map.setup:
            call = machine.call(entry.address, limit=limit)
            if call.problems:
                stop = "; ".join(map(str, stop_problems(entry, call, limit)))
                text = stop if call.crash else f"{entry.name} {call.problems[0]}"
                raise MisbehavedError(f"in the simulated setup, {text}")
        machine.keep_variables()
        self._running = RunningMachine(self.map, timeout)
        self._called: set[str] = set()

    def with_code(self, code: Executable) -> "ElfDevice":
        """A new device that runs a changed copy of this one's code, such as a mutant."""
        return ElfDevice(self._elf, self._map_file, self._timeout, skip_absent=True, code=code)

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ORDINARY
    ) -> Reply:
        self._called.add(operation.name)
        functions = self.map.all_functions(operation.name)
        replies = [self._run(function, inputs, placement) for function in functions]
        if len({(reply.outputs, reply.problems, reply.undecided) for reply in replies}) == 1:
            return next((reply for reply in replies if not reply.declined), replies[0])
        return self._worst(operation, inputs, list(zip(functions, replies, strict=True)))

    def restart(self) -> None:
        self._running.restart()

    def inner_calls(
        self, operation: Operation, inputs: tuple[bytes, ...], callee: Operation
    ) -> Iterator[InnerCall]:
        if not {operation.name, callee.name} <= self.map.functions.keys():
            return
        outer = self.map.functions[operation.name]
        if (stored := outer.encode(inputs)) is not None:
            limit = cycle_limit(outer, stored, self._timeout)
            now = Surroundings(self._running.variables)
            invocation = Invocation(self.machine, outer, stored, limit, surroundings=now)
            for function in self.map.all_functions(callee.name):
                yield from inner_calls(invocation, function)

    def conclude(self) -> Conclusion:
        names = [name for name in self.map.functions if name in self._called]
        functions = [function for name in names for function in self.map.all_functions(name)]
        return Conclusion(
            doubts=(*self.map.doubts(names), *conclusion.narrow_lengths(self.map, functions)),
            remarks=tuple(self.remarks()),
            untaken=tuple(dict.fromkeys(conclusion.untaken(self.map, self._running.coverage))),
        )

    def remarks(self) -> Iterator[str]:
        """What the user should know about the file and its map, whatever is done with them."""
        program = self.map.program
        if program.missing:
            yield f"{self._elf.name} was linked without {', '.join(program.missing)}."
        if program.was_compiled:
            yield (
                f"{self._elf.name} was built with -flto and holds no machine code, so it was"
                " compiled here. Your own link will give other code: check that ELF too."
            )
        for stop in self.machine.stopped_constructors:
            yield f"A constructor did not finish, so what it sets up may be missing: {stop}."
        yield from idle_keys(self.map)

    def run_clean(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ORDINARY
    ) -> Reply:
        """As `run`, but with the initial variables, and the same paint in all other memory."""
        function = self.map.functions[operation.name]
        if (stored := function.encode(inputs)) is None:
            return _not_passed(function, inputs)
        return self.unless_lacking(
            *answer(self.machine, function, stored, self._timeout, placement)
        )

    def watch(
        self, operation: Operation, inputs: tuple[bytes, ...], *, profile: bool, trace: bool
    ) -> tuple[Reply, Call]:
        """As `run_clean`, with the call that did the work."""
        function = self.map.functions[operation.name]
        if (stored := function.encode(inputs)) is None:
            raise InputError(f"the map has no way to pass everyday inputs to {operation.name}")
        reply, call = answer(self.machine, function, stored, self._timeout, profile=profile)
        if lack := self.unless_lacking(reply, call).undecided:
            raise InputError(lack)
        if trace:  # A trace reserves memory for every cycle up to the limit, so the limit is exact.
            again = Invocation(self.machine, function, stored, call.cycles)
            call = again.run(profile=profile, trace=True)[1]
        return reply, call

    def _run(self, function: Function, inputs: tuple[bytes, ...], placement: Placement) -> Reply:
        if (stored := function.encode(inputs)) is None:
            return _not_passed(function, inputs)
        return self.unless_lacking(*self._running.call(function, inputs, stored, placement))

    def _worst(
        self, operation: Operation, inputs: tuple[bytes, ...], replies: list[tuple[Function, Reply]]
    ) -> Reply:
        """Of the replies of several functions for one operation, the one to be judged."""
        case = Case(operation, 0, "", (), inputs, operation.expect(*inputs))

        def is_wrong(reply: Reply) -> bool:
            is_answered = not (reply.declined or reply.undecided)
            return is_answered and bool(
                kat.grade(case, reply.outputs, self.map.lazy, self.map.hedged)
            )

        def badness(pair: tuple[Function, Reply]) -> tuple[bool, ...]:
            reply = pair[1]
            flaws = is_wrong(reply), bool(reply.problems), bool(reply.undecided)
            return *flaws, reply.outputs is not None

        function, reply = max(replies, key=badness)
        if not is_wrong(reply):
            return reply
        remark = f"Of the functions for {operation.name}, {function.entry.name} fails."
        return replace(reply, remarks=(remark,))

    def unless_lacking(self, reply: Reply, call: Call) -> Reply:
        """A call that stopped for want of something that an object file lacks is undecided."""
        missing, nowhere = self.map.program.missing, self.machine.cpu.elf.nowhere
        if missing and call.bad_address is not None and 0 <= call.bad_address - nowhere < _TABLE:
            place = self.machine.executable.locate(call.last_instruction)
            lack = f"{place} uses something that the file does not define: {', '.join(missing)}"
            return Reply(None, undecided=lack)
        return reply

    def _way_to_longer_messages(self) -> str:
        longest, functions = self.map.max_message, self.map.functions.values()
        if self.map.table.get("max_message") == longest:
            return "raise max_message in the map"
        if any(function.longest_length == longest for function in functions):
            return "give its length a wider type"
        return "no more fits in the chip's RAM"


def _not_passed(function: Function, inputs: tuple[bytes, ...]) -> Reply:
    """The reply for inputs that the map keeps from the function."""
    is_optional = function.operation.expect(*inputs).result is Result.ACCEPTABLE
    if is_optional or not are_below(function.elements_below, function.operation, inputs):
        return Reply(None, declined=True)
    return Reply(None, undecided="the map has no way to pass these inputs")
