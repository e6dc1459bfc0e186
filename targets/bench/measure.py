"""What each operation costs on a device. A wrong answer is never given a cost."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from pymukummer.analysis.published import Cost, Figures
from pymukummer.errors import Error, Exit, InputError
from pymukummer.kat import DEFAULT_SEED, Case, grade
from pymukummer.operations import OPERATIONS, Draw, Operation, Role, select
from pymukummer.plumbing.text import one_line

from ..device import Device, Identity, ProblemKind, Reply, can_answer
from ..devices.harness.commands import KNOWN_STACK_BYTES, HarnessDevice
from ..sim.machine import Call, Machine, Share


class WrongAnswerError(Error):
    exit_code = Exit.WRONG


class UnmeasurableError(Error):
    exit_code = Exit.INCOMPLETE


@runtime_checkable
class Emulated(Protocol):
    """A device whose operations are functions in an emulator, where each instruction is seen."""

    @property
    def machine(self) -> Machine: ...

    def watch(
        self, operation: Operation, inputs: tuple[bytes, ...], *, profile: bool, trace: bool
    ) -> tuple[Reply, Call]:
        """As `Device.run`, with the call that did the work."""

    def remarks(self) -> Iterable[str]:
        """What the user should know about the program and its map."""


@dataclass(frozen=True)
class Benchmark:
    identity: Identity
    figures: Figures
    notes: tuple[str, ...] = ()
    functions: dict[str, dict[str, Share]] = field(default_factory=dict)  # by operation


def measure(
    device: Device,
    names: Sequence[str] | None = None,
    *,
    seed: str = DEFAULT_SEED,
    profile: bool = False,
) -> Benchmark:
    """Run the named operations, or all that the device has, once each on inputs from the seed."""
    identity = device.identity
    if profile and not isinstance(device, Emulated):
        raise InputError("a profile by function needs an emulator, and this device is on a link")
    excess, notes = _calibrate_stack(device)
    costs, functions = {}, {}
    for operation in supported(device, names):
        case = typical_case(operation, seed)
        if not can_answer(device, case):
            notes.append(f"{operation.name} is left out: the device takes no message this long.")
            continue
        reply, call = run_checked(device, case, profile=profile)
        notes += [one_line(f"A fault, though its answer is right: {p}.") for p in reply.problems]
        stack = None if reply.stack is None or excess is None else max(reply.stack - excess, 0)
        costs[operation.name] = Cost(call.cycles if call else reply.cycles, stack)
        if call and profile:
            functions[operation.name] = call.profile
    if all(cost.cycles is None for cost in costs.values()):
        raise UnmeasurableError("nothing was measured: the device counts no cycles")

    if identity.unit != "cycles":
        notes.append("These are instructions, not cycles: we have no model of this CPU's timing.")
    if isinstance(device, Emulated):
        notes += map(one_line, device.remarks())
    if isinstance(device, HarnessDevice):
        notes.append("Each figure includes its op_ function's own work, such as copying arguments.")
    for name in costs:
        if OPERATIONS[name].role is Role.SIGN and not isinstance(device, Emulated):
            costs[name], note = _without_keygen(device, name, costs[name], seed)
            notes.append(note)
    return Benchmark(identity, _figures(device, costs), tuple(notes), functions)


def supported(device: Device, names: Sequence[str] | None) -> list[Operation]:
    """The named operations, which the device must have, or else all that it has."""
    operations = select(names)
    lacking = [o.name for o in operations if o.name not in device.identity.operations]
    if names is not None and lacking:
        offered = ", ".join(name for name in OPERATIONS if name in device.identity.operations)
        raise UnmeasurableError(f"cannot measure {lacking[0]} here, only {offered or 'nothing'}")
    return [operation for operation in operations if operation.name not in lacking]


def typical_case(operation: Operation, seed: str) -> Case:
    """Random inputs, at the sizes that the paper measures."""
    inputs = operation.typical_inputs(Draw(seed, f"bench {operation.name}"))
    return Case(operation, 1, "random", (), inputs, operation.expect(*inputs))


def run_checked(
    device: Device, case: Case, *, profile: bool = False, trace: bool = False
) -> tuple[Reply, Call | None]:
    operation, call = case.operation, None
    if isinstance(device, Emulated):
        reply, call = device.watch(operation, case.inputs, profile=profile, trace=trace)
    else:
        reply = device.run(operation, case.inputs)
    # A clobbered register changes no cost, and published code that does it must be measurable.
    problems = (problem for problem in reply.problems if problem.kind is not ProblemKind.CLOBBER)
    identity = device.identity
    if problem := next(problems, grade(case, reply.outputs, identity.lazy, identity.hedged)):
        raise WrongAnswerError(
            f"{operation.name} ({case.comment}): {problem}. Validate the device before measuring it"
        )
    return reply, call


def _calibrate_stack(device: Device) -> tuple[int | None, list[str]]:
    """How many bytes the device's stack figures are too high, or None if they mean nothing."""
    if not isinstance(device, HarnessDevice):
        return 0, []
    measured = device.known_stack()
    if measured is None:
        return None, ["The device cannot measure its stack."]
    finding = f"a function with {KNOWN_STACK_BYTES} bytes of variables measured {measured}"
    if abs(measured - KNOWN_STACK_BYTES) > KNOWN_STACK_BYTES // 4:
        return None, [f"Stack figures are left out: {finding}. Check board_stack_limit."]
    return measured - KNOWN_STACK_BYTES, [f"Stack figures are corrected, since {finding}."]


def _without_keygen(device: Device, sign: str, whole: Cost, seed: str) -> tuple[Cost, str]:
    """The cost of signing less that of making the key, and a note that says so.

    Over a link, `sign` is given a bare secret, and so must derive the key first.
    """
    name = sign.replace("sign", "keygen")
    if name in device.identity.operations and whole.cycles:
        keygen = run_checked(device, typical_case(OPERATIONS[name], seed))[0].cycles
        if keygen and keygen < whole.cycles:
            note = f"{sign} is net of {name}: it took {whole.cycles:,} cycles from a bare secret."
            return Cost(whole.cycles - keygen, whole.stack), note
    return whole, f"{sign} includes deriving the public key, which the paper's figure does not."


def _figures(device: Device, costs: dict[str, Cost]) -> Figures:
    identity = device.identity
    if isinstance(device, Emulated):
        return Figures("this ELF", identity.basis, costs, device.machine.executable.flash_bytes)
    return Figures(
        "this simulation" if identity.simulator else "this device", identity.basis, costs
    )
