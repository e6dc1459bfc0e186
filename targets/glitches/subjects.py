"""What a campaign can be run on: a mapped function, or a sequence of our library's calls."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from pymukummer.analysis.published import PREPARED
from pymukummer.comb import prepared
from pymukummer.errors import InputError
from pymukummer.operations import OPERATIONS, Operation, Role, pick

from ..bench.prepared import PreparedKey
from ..device import ORDINARY
from ..devices.elf.emulated import ElfDevice, outputs_of
from ..devices.elf.frame import Frame
from ..sim.machine import Call, Machine, Sized
from ..toolchain.build import Image

Values = tuple[bytes, ...]

USUAL = Role.SIGN, Role.VERIFY
_QDSA_IN_PIECES = "qdsa_verify_in_pieces"
_STATE_BYTES = 320  # enough for either scheme's verifier


class Staged(NamedTuple):
    """Calls whose buffers are in place in the machine."""

    machine: Machine
    calls: Sequence[tuple[str | int, Sequence[int | Sized]]]  # each function, and its arguments
    outputs: Callable[[Call], Values | None]  # after the last call; None for a refusal


@dataclass(frozen=True)
class Subject:
    name: str
    operation: Operation
    stage: Callable[[Values], Staged]
    takes_any_key: bool = True  # and not only one that has been prepared


def subjects(device: ElfDevice, names: Sequence[str] | None, image: Image | None) -> list[Subject]:
    """The named ones, or else signing and verifying. With an image, the device is our library."""
    found = {
        name: Subject(name, function.operation, partial(_mapped, device, name))
        for name, function in device.map.functions.items()
        if function.operation.role in (Role.KEYGEN, *USUAL)
    }
    if image and "qdsa_verify" in found:
        stage = partial(_in_pieces, device.machine, prefix="mk_qdsa")
        found[_QDSA_IN_PIECES] = Subject(_QDSA_IN_PIECES, OPERATIONS["qdsa_verify"], stage)
    elif image:
        found |= {subject.name: subject for subject in _other_ways_to_verify(device.machine, image)}
    usual = [name for name in found if name in OPERATIONS and OPERATIONS[name].role in USUAL]
    if not (chosen := pick(found, usual if names is None else names)):
        raise InputError("--faults needs sign or verify in the map, or an operation in --ops")
    return chosen


def _other_ways_to_verify(machine: Machine, image: Image) -> Iterator[Subject]:
    @cache
    def key(public: bytes) -> PreparedKey:
        return PreparedKey(image, prepared.table(public))

    def prepared_in_pieces(inputs: Values) -> Staged:
        return _in_pieces(key(inputs[0]).machine, inputs, key(inputs[0]))

    verify = OPERATIONS["verify"]
    yield Subject("verify_in_pieces", verify, partial(_in_pieces, machine))
    if image.profile == "fast":
        yield Subject(PREPARED, verify, lambda x: _prepared(key(x[0]), x), takes_any_key=False)
        yield Subject(f"{PREPARED}_in_pieces", verify, prepared_in_pieces, takes_any_key=False)


def _mapped(device: ElfDevice, name: str, inputs: Values) -> Staged:
    function = device.map.functions[name]
    if len(inputs[-1]) > device.identity.max_message and function.operation.takes_message:
        raise InputError(f"--faults needs a max_message of at least {len(inputs[-1])}")
    frame = Frame(device.machine, function, function.encode(inputs) or inputs, ORDINARY)

    def outputs(call: Call) -> Values | None:
        """With what is wrong in the other results, such as the secret half of a key."""
        given = outputs_of(function, frame, call)
        return given and (*given, *map(str.encode, frame.wrong_extras()))

    return Staged(device.machine, [(function.entry.address, frame.arguments)], outputs)


def _verdict(call: Call) -> Values | None:
    return () if call.value == 0 else None


def _prepared(key: PreparedKey, inputs: Values) -> Staged:
    (_, signature, message), put = inputs, key.machine.allocate
    key.machine.reset()
    arguments = Sized(key.address, 4), put(message), len(message), put(signature)
    return Staged(key.machine, [("mk_verify_prepared", arguments)], _verdict)


def _in_pieces(
    machine: Machine, inputs: Values, key: PreparedKey | None = None, prefix: str = "mk"
) -> Staged:
    """In two halves. Only the last call's result is looked at, as the header allows."""
    (public, signature, message), put = inputs, machine.allocate
    machine.reset()
    state, half = put(_STATE_BYTES), len(message) // 2
    first = (
        ("mk_verify_prepared_init", (state, Sized(key.address, 4), put(signature)))
        if key
        else (f"{prefix}_verify_init", (state, put(public), put(signature)))
    )
    updates = [
        (f"{prefix}_verify_update", (state, put(x), len(x)))
        for x in (message[:half], message[half:])
    ]
    return Staged(machine, [first, *updates, (f"{prefix}_verify_final", (state,))], _verdict)
