"""Calling a mapped function once, and naming whatever it did wrong."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pymukummer.errors import InputError
from pymukummer.kat import Placement
from pymukummer.operations import Layer

from ...device import ORDINARY, Problem, ProblemKind, Reply
from ...sim.machine import Call, Machine, Stray
from ...toolchain.executable import Symbol
from .arguments import Buffer
from .frame import Frame
from .mapfile import Function
from .surroundings import CLEAN, Surroundings

# The timeout is simulated time, so that a verdict does not depend on the host's speed.
CYCLES_PER_SECOND = 16_000_000
_SHORT_OPERATIONS = 20  # The limit is divided by this for operations below the Kummer layer.
_CYCLES_PER_BYTE = 4000  # Each byte of a message adds this, a few times what a slow hash takes.

# Finding the instruction behind a problem takes a slow run, so each one is remembered.
Culprits = dict[tuple[object, ...], int]


def cycle_limit(function: Function, stored: tuple[bytes, ...], timeout: float) -> int:
    limit = int(timeout * CYCLES_PER_SECOND)
    if function.operation.layer < Layer.KUMMER:
        limit //= _SHORT_OPERATIONS
    return limit + (_CYCLES_PER_BYTE * len(stored[-1]) if function.operation.takes_message else 0)


@dataclass(frozen=True)
class Invocation:
    """All that decides what one call does, so that the call can be made again."""

    machine: Machine
    function: Function
    stored: tuple[bytes, ...]  # from `Function.encode`
    limit: int
    placement: Placement = ORDINARY
    offsets: Mapping[Buffer, int] = field(default_factory=dict)
    surroundings: Surroundings = CLEAN

    def run(self, *, watched: bool = False, **options: Any) -> tuple[Frame, Call]:
        """If it is `watched`, each access to the buffers is checked. See `Machine.call`."""
        try:
            frame = Frame(
                self.machine,
                self.function,
                self.stored,
                self.placement,
                self.offsets,
                self.surroundings,
            )
        except InputError as error:
            raise InputError(f"{error}; lower max_message or scratch in the map") from None
        touches = frame.touches() if watched else None
        return frame, frame.call(self.limit, touches=touches, **options)

    def run_quickly(self, **options: Any) -> tuple[Frame, Call]:
        """A watched run, which is made again exactly if a quick one cannot explain what it saw.

        A quick one knows only the block that stopped, and may miss a frame of variable size.
        """
        frame, call = self.run(watched=True, quick=True, **options)
        has_stopped = call.crash and call.cycles < self.limit
        if has_stopped or (not call.stray_write and frame.stray_write(call) is not None):
            frame, exact = self.run(watched=True)
            call = replace(exact, new_ways=call.new_ways)
        return frame, call

    def reply(self, frame: Frame, call: Call, culprits: Culprits) -> Reply:
        """What a call that was just made answered and did. To explain it, this may run it again."""
        function, name = self.function, self.function.entry.name
        outputs = None if call.crash else outputs_of(function, frame, call)
        extras = [] if outputs is None else list(frame.wrong_extras())
        changed = frame.stray_write(call)
        problems = [
            *self._stop_or_clobbers(call, culprits),
            *(Problem(ProblemKind.BROKEN_RULE, f"{name} {wrong}") for wrong in extras),
            *self._strays(frame, call, changed, culprits),
        ]
        return Reply(
            outputs,
            problems=tuple(problems),
            cycles=call.cycles if self.machine.cpu.emulator.cycles else None,
            stack=call.stack,
            placement=frame.placement,
            promised=function.promises_aliasing or frame.placement.alias is None,
        )

    def _stop_or_clobbers(self, call: Call, culprits: Culprits) -> Iterator[Problem]:
        entry, names = self.function.entry, self.machine.cpu.convention.registers
        if call.crash:
            yield from stop_problems(entry, call, self.limit)
            return
        overwrites = []
        for register in [name for name in call.clobbered if name in names]:
            if (key := (entry, register)) not in culprits:
                culprits[key] = self.run(watch_register=names.index(register))[1].last_intact
            overwrites.append(f"{register} at {self.machine.executable.locate(culprits[key])}")
        if call.clobbered:
            where = f": it overwrote {', '.join(overwrites)}" if overwrites else ""
            yield Problem(ProblemKind.CLOBBER, f"{entry.name} {call.problems[0]}{where}")

    def _strays(
        self, frame: Frame, call: Call, changed: int | None, culprits: Culprits
    ) -> Iterator[Problem]:
        """`changed` is an address that a comparison of memory found written."""
        name, locate = self.function.entry.name, self.machine.executable.locate

        def exactly(stray: Stray, is_write: bool) -> int:
            if (key := (stray.instruction, is_write)) not in culprits:
                again = self.run(watched=True)[1]
                culprits[key] = ((again.stray_write if is_write else again.stray_read) or stray)[1]
            return culprits[key]

        if write := call.stray_write:
            write = write._replace(instruction=exactly(write, True))
        elif changed is not None:
            write = Stray(changed, self.run(watch=changed)[1].last_instruction)
        if write:
            is_input = any(write.address in place for place in frame.places.values())
            kind = ProblemKind.WRITES_INPUT if is_input else ProblemKind.STRAY_WRITE
            place = frame.describe(write.address)
            yield Problem(kind, f"{name} wrote {place}, at {locate(write.instruction)}")
        # Code that changes a byte often reads it first, and that is not a second problem.
        if (read := call.stray_read) and not (write and write.address == read.address):
            place = frame.describe(read.address, "from")
            text = f"{name} read {place}, at {locate(exactly(read, False))}"
            yield Problem(ProblemKind.STRAY_READ, text)


def answer(
    machine: Machine,
    function: Function,
    stored: tuple[bytes, ...],
    timeout: float,
    placement: Placement = ORDINARY,
    *,
    offsets: Mapping[Buffer, int] = {},
    profile: bool = False,
) -> tuple[Reply, Call]:
    """Call the function from a clean state, on inputs from `Function.encode`."""
    limit = cycle_limit(function, stored, timeout)
    invocation = Invocation(machine, function, stored, limit, placement, offsets)
    frame, call = invocation.run(profile=profile)
    return invocation.reply(frame, call, {}), call


def stop_problems(entry: Symbol, call: Call, limit: int) -> list[Problem]:
    """What to say of a call that did not return."""
    texts = [f"{entry.name} stopped: {call.crash}"]
    if call.cycles < limit:
        return [Problem(ProblemKind.CRASH, *texts)]
    texts.append(f"the limit was {limit:,} cycles; raise --timeout if it is only slow")
    return [Problem(ProblemKind.CYCLE_LIMIT, text) for text in texts]


def outputs_of(function: Function, frame: Frame, call: Call) -> tuple[bytes, ...] | None:
    """What a call that has returned gave, or None if it refused."""
    kind = function.returns
    status = kind.narrowed(call.values[kind.size]) if kind else frame.status()
    is_ok = status is None or function.is_ok(status)
    return function.representation.decode(frame.outputs()) if is_ok else None
