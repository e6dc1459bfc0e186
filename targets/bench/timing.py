"""Whether an operation's time depends on its secret.

Equal times on a few secrets do not prove constant time, but unequal ones can disprove it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pymukummer.encoding import le
from pymukummer.kat import DEFAULT_SEED, Case
from pymukummer.operations import Draw, Operation, Result
from pymukummer.params import N, Q

from ..device import Device, can_answer
from ..diagnosis.timing import Sample, Timing
from .measure import Emulated, UnmeasurableError, run_checked, supported, typical_case

_RANDOM = ("random 1", "random 2", "random 3")  # the secrets that are drawn, not chosen
_REPEATS = 3
_CANDIDATES = 4096  # hashed secrets to choose extremes from

_SCALARS = {
    "the scalar 6": 6,
    "a scalar of 125 bits": 2**125 - 2,
    "a scalar with one bit set": 2**249,
    "a scalar with 248 bits set": 2**249 - 2,
    "a scalar of alternating bits": 2**251 // 6,
    "the scalar N - 3": N - 3,
}
_ELEMENTS = {"0": 0, "1": 1, "q - 1": Q - 1, "2^64 - 1": 2**64 - 1, "2^126": 2**126}
_EXTREMES: dict[str, Callable[[int], int]] = {
    "many leading zeros": lambda m: m,
    "many trailing zeros": lambda m: -(m & -m),
    "few bits set": lambda m: m.bit_count(),
    "many bits set": lambda m: -m.bit_count(),
}

_Secrets = Iterator[tuple[str, tuple[bytes, ...]]]


def compare(
    device: Device, names: Sequence[str] | None = None, *, seed: str = DEFAULT_SEED
) -> list[Timing]:
    """Compare the times of the named operations that take a secret, or of all that do."""
    timings = [
        _time(device, cases)
        for operation in supported(device, names)
        if (cases := [case for case in _cases(operation, seed) if can_answer(device, case)])
    ]
    if not timings:
        raise UnmeasurableError("no timing was compared: none of these operations takes a secret")
    return timings


def _time(device: Device, cases: list[Case]) -> Timing:
    name = cases[0].operation.name

    def run(case: Case) -> tuple[int, int | None]:
        reply, call = run_checked(device, case)
        if call:
            return call.cycles, call.digest
        if reply.cycles is None:
            raise UnmeasurableError(f"the device counts no cycles for {name}")
        return reply.cycles, None

    cycles, digests = zip(*map(run, cases), strict=True)
    noise, branch = 0, None
    if isinstance(device, Emulated):
        if len(set(digests)) > 1:
            other = next(
                c for c, digest in zip(cases, digests, strict=True) if digest != digests[0]
            )
            calls = (
                device.watch(case.operation, case.inputs, profile=False, trace=True)[1]
                for case in (cases[0], other)
            )
            branch = device.machine.divergence(*calls)
    elif len(set(cycles)) > 1:
        # An interrupt or a cache makes even one secret's time vary, and only ever adds to it.
        runs = [
            [first, *(run(case)[0] for _ in range(_REPEATS))]
            for case, first in zip(cases, cycles, strict=True)
        ]
        cycles, noise = tuple(map(min, runs)), max(max(times) - min(times) for times in runs)
    samples = tuple(Sample(case.comment, n) for case, n in zip(cases, cycles, strict=True))
    return Timing(name, samples, isinstance(device, Emulated), branch, noise, device.identity.unit)


def _cases(operation: Operation, seed: str) -> Iterator[Case]:
    """Inputs that differ in their secrets alone, and that no device may refuse."""
    draw, typical = Draw(seed, f"timing {operation.name}"), typical_case(operation, seed)
    if not operation.secrets:
        return
    if operation.hashed_scalar:
        secrets = _hashed(operation.hashed_scalar, typical.inputs[1:], draw)
    elif operation.inputs[0].holds_elements:
        secrets = _elements(operation, typical.inputs, draw)
    else:
        secrets = _scalars(typical.inputs, draw)
    for comment, inputs in secrets:
        expected = operation.expect(*inputs)
        if expected.result is Result.VALID:
            yield replace(typical, comment=comment, inputs=inputs, expected=expected)


def _elements(operation: Operation, typical: tuple[bytes, ...], draw: Draw) -> _Secrets:
    def filled(*values: int) -> tuple[bytes, ...]:
        """The inputs, with these values in turn in place of each element."""
        turns = iter(values * 4)
        return tuple(
            b"".join(le(next(turns)) for _ in range(len(given) // 16))
            if part.name in operation.secrets
            else given
            for part, given in zip(operation.inputs, typical, strict=True)
        )

    for name in _RANDOM:
        # The values are squares, since field_sqrtinv takes nothing else.
        yield name, filled(*(draw.element() ** 2 % Q for _ in range(4)))
    for name, value in _ELEMENTS.items():
        yield f"every element {name}", filled(value)
    yield "0 and then q - 1", filled(0, Q - 1)


def _scalars(typical: tuple[bytes, ...], draw: Draw) -> _Secrets:
    first, *public = typical
    for name, scalar in ({name: draw.below(N) for name in _RANDOM} | _SCALARS).items():
        yield name, (le(scalar, len(first)), *public)


def _hashed(scalar: Callable[..., int], message: tuple[bytes, ...], draw: Draw) -> _Secrets:
    """Cases whose secrets are chosen by search, since a scalar that is hashed cannot be set."""
    for name in _RANDOM:
        yield name, (draw.bytes(32), *message)
    secrets = {scalar(d, *message): d for d in (draw.bytes(32) for _ in range(_CANDIDATES))}
    for name, rank in _EXTREMES.items():
        role = "nonce" if message else "scalar"
        yield f"a {role} with {name}", (secrets[min(secrets, key=rank)], *message)
