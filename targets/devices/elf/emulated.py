"""A device whose operations are the functions of an ELF."""

from dataclasses import replace
from pathlib import Path

from pymukummer.errors import InputError
from pymukummer.kat import Placement
from pymukummer.operations import Layer, Operation, Result

from ...device import ORDINARY, Identity, Problem, ProblemKind, Reply
from ...sim.machine import Call, Machine, MisbehavedError
from ...toolchain.executable import Symbol
from .frame import Frame
from .mapfile import Function, read_map

OUR_MAP = Path(__file__).with_name("mukummer.toml")

# The timeout is simulated time, so that a verdict does not depend on the host's speed.
_CYCLES_PER_SECOND = 16_000_000
_SHORT_OPERATIONS = 20  # those below the Kummer layer get this fraction of it
_TABLE = 1 << 16  # how far into a missing table a function may read
_CYCLES_PER_BYTE = 4000  # and a message adds this: a few times what a slow hash takes


class ElfDevice:
    retries = 0

    def __init__(
        self, elf: Path, map_file: Path, timeout: float, *, skip_absent: bool = False
    ) -> None:
        self.map = read_map(map_file, elf, skip_absent=skip_absent)
        self.machine = machine = self.map.machine
        self._timeout = timeout
        missing = ", ".join(self.map.program.missing)
        self._remarks = (f"{elf.name} was linked without {missing}.",) if missing else ()
        self.identity = Identity(
            name=f"{elf.name}, on an emulated {machine.chip}",
            link=f"none: each function is called directly, as {map_file.name} says",
            operations=frozenset(self.map.functions),
            max_message=self.map.max_message,
            simulator=machine.cpu.emulator.name,
            lazy=self.map.lazy,
            cpu=machine.cpu.name,
            unit="cycles" if machine.cpu.emulator.cycles else "instructions",
            longer_messages="raise max_message in the map",
        )
        limit = int(timeout * _CYCLES_PER_SECOND)
        for entry in self.map.setup:
            if problems := _conduct(entry, machine.call(entry.address, limit=limit), limit):
                raise MisbehavedError(f"in the simulated setup, {'; '.join(map(str, problems))}")
        machine.keep_variables()

    def run(
        self, operation: Operation, inputs: tuple[bytes, ...], placement: Placement = ORDINARY
    ) -> Reply:
        function = self.map.functions[operation.name]
        if (stored := function.encode(inputs)) is not None:
            reply, call = answer(self.machine, function, stored, self._timeout, placement)
            if lack := self._lack(call):
                reply = Reply(None, undecided=lack)
            return replace(reply, remarks=self._remarks)
        if operation.expect(*inputs).result is Result.ACCEPTABLE:
            return Reply(None)
        return Reply(None, undecided="the map has no way to pass these inputs")

    def watch(
        self, operation: Operation, inputs: tuple[bytes, ...], *, profile: bool, trace: bool
    ) -> tuple[Reply, Call]:
        function = self.map.functions[operation.name]
        if (stored := function.encode(inputs)) is None:
            raise InputError(f"the map has no way to pass everyday inputs to {operation.name}")
        reply, call = answer(self.machine, function, stored, self._timeout, profile=profile)
        if lack := self._lack(call):
            raise InputError(lack)
        if trace:  # which reserves memory for every cycle up to the limit
            arguments = Frame(self.machine, function, stored, ORDINARY).arguments
            call = self.machine.call(
                function.entry.address, *arguments, limit=call.cycles, profile=profile, trace=True
            )
        return reply, call

    def _lack(self, call: Call) -> str | None:
        """What an object file or archive lacks, if that may be why the call stopped."""
        missing, nowhere = self.map.program.missing, self.machine.cpu.elf.nowhere
        if missing and call.bad_address is not None and 0 <= call.bad_address - nowhere < _TABLE:
            place = self.machine.executable.locate(call.last_instruction)
            return f"{place} uses something that the file does not define: {', '.join(missing)}"
        return None


def answer(
    machine: Machine,
    function: Function,
    stored: tuple[bytes, ...],
    timeout: float,
    placement: Placement = ORDINARY,
    *,
    profile: bool = False,
) -> tuple[Reply, Call]:
    """Call the function on inputs from `Function.encode`, and see what it answered and did."""
    entry, operation = function.entry, function.operation
    limit = int(timeout * _CYCLES_PER_SECOND)
    if operation.layer < Layer.KUMMER:
        limit //= _SHORT_OPERATIONS
    if operation.takes_message:
        limit += _CYCLES_PER_BYTE * len(stored[-1])
    try:
        frame = Frame(machine, function, stored, placement)
    except InputError as error:
        raise InputError(f"{error}; lower max_message or scratch in the map") from None
    call = machine.call(entry.address, *frame.arguments, limit=limit, profile=profile)
    problems, outputs = _conduct(entry, call, limit), None
    if not call.crash and (outputs := outputs_of(function, frame, call)) is not None:
        texts = (f"{entry.name} {wrong}" for wrong in frame.wrong_extras())
        problems += [Problem(ProblemKind.BROKEN_RULE, text) for text in texts]
    if (address := frame.stray_write(call)) is not None:
        arguments = Frame(machine, function, stored, placement).arguments
        again = machine.call(entry.address, *arguments, limit=limit, watch=address)
        culprit = machine.executable.locate(again.last_instruction)
        is_input = any(address in place for place in frame.places.values())
        kind = ProblemKind.WRITES_INPUT if is_input else ProblemKind.STRAY_WRITE
        problems.append(
            Problem(kind, f"{entry.name} wrote {frame.describe(address)}, at {culprit}")
        )
    reply = Reply(
        outputs,
        problems=tuple(problems),
        cycles=call.cycles if machine.cpu.emulator.cycles else None,
        stack=call.stack,
        placement=frame.placement,
        promised=function.promises_aliasing or frame.placement.alias is None,
    )
    return reply, call


def _conduct(entry: Symbol, call: Call, limit: int) -> list[Problem]:
    if not call.crash:
        return [Problem(ProblemKind.CLOBBER, f"{entry.name} {text}") for text in call.problems]
    texts = [f"{entry.name} stopped: {call.crash}"]
    if call.cycles < limit:
        return [Problem(ProblemKind.CRASH, *texts)]
    texts.append(f"the limit was {limit:,} cycles; raise --timeout if it is only slow")
    return [Problem(ProblemKind.CYCLE_LIMIT, text) for text in texts]


def outputs_of(function: Function, frame: Frame, call: Call) -> tuple[bytes, ...] | None:
    """What a call that has returned gave, or None if it refused."""
    status = frame.status()
    if kind := function.returns:
        status = kind.decode(call.values[kind.size].to_bytes(kind.size, "little"))
    is_ok = status is None or function.is_ok(status)
    return function.representation.decode(frame.outputs()) if is_ok else None
