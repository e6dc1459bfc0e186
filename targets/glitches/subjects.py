"""What a campaign can be run on: a mapped function, or a sequence of our library's calls."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple, cast

from pymukummer.analysis.published import PREPARED
from pymukummer.comb import prepared
from pymukummer.errors import InputError
from pymukummer.operations import Operation, Role, pick
from pymukummer.schemes import MUKUMMER

from ..bench.prepared import PreparedKey
from ..device import ORDINARY, Identity
from ..devices.elf.calling import outputs_of
from ..devices.elf.emulated import ElfDevice
from ..devices.elf.frame import Frame
from ..sim.machine import Call, Machine, Sized
from ..toolchain.build import PROFILES, Image

Values = tuple[bytes, ...]
_Calls = Sequence[tuple[str | int, Sequence[int | Sized]]]  # each function, and its arguments

USUAL = Role.SIGN, Role.VERIFY
_STATE_BYTES = 1152  # This is enough for a signer, and for either scheme's verifier.
_KEY_FIELDS = {"secret", "expanded_secret"}


class Staged(NamedTuple):
    """Calls whose buffers are in place in the machine."""

    machine: Machine
    calls: _Calls
    outputs: Callable[[Call], Values | None]  # after the last call; None for a refusal
    key_places: Sequence[range] = ()  # The first call is given a key here, and may not change it.
    # A caller fetches each piece of a message anew, so no earlier call can have changed it.
    fetch_pieces: Callable[[], object] = lambda: None

    def key(self) -> list[bytes]:
        return [self.machine.read(place.start, len(place)) for place in self.key_places]


@dataclass(frozen=True)
class Subject:
    name: str
    operation: Operation
    stage: Callable[[Values], Staged]
    identity: Identity
    takes_any_key: bool = True  # A verifier with a prepared key takes only that one.


def profiles_for(names: Sequence[str]) -> Sequence[str]:
    """The profiles of our library that have all of these."""
    return ["fast"] if any(name.startswith(PREPARED) for name in names) else PROFILES


def subjects(device: ElfDevice, names: Sequence[str] | None, image: Image | None) -> list[Subject]:
    """The named ones, or else signing and verifying. With an image, the device is our library."""
    found = {
        name: Subject(name, function.operation, partial(_mapped, device, name), device.identity)
        for name, function in device.map.functions.items()
        if function.operation.role in (Role.KEYGEN, *USUAL) or function.operation.is_verifier
    }
    usual = [name for name, subject in found.items() if subject.operation.role in USUAL]
    if image:
        found |= {other.name: other for name in usual for other in _other_ways(found[name], image)}
    if not (chosen := pick(found, usual if names is None else names)):
        raise InputError("--faults needs sign or verify in the map, or an operation in --ops")
    return chosen


def _other_ways(whole: Subject, image: Image) -> Iterator[Subject]:
    """Our library's calls for an operation in pieces, and with a prepared key, if it has them."""
    operation, symbol = whole.operation, whole.operation.symbol
    assert symbol, "our library has a function for each of these operations"
    machine = Machine(image.library_of(operation.scheme))

    @cache
    def key(public: bytes) -> PreparedKey:
        return PreparedKey(image, prepared.table(public))

    def prepared_in_pieces(inputs: Values) -> Staged:
        return _verify_in_pieces(key(inputs[0]).machine, symbol, inputs, key(inputs[0]))

    if f"{symbol}_init" in machine.executable.symbols:
        in_pieces = _sign_in_pieces if operation.outputs else _verify_in_pieces
        stage = partial(in_pieces, machine, symbol)
        yield replace(whole, name=f"{whole.name}_in_pieces", stage=stage)
    if f"{symbol}_prepared" in machine.executable.symbols:
        whole = replace(whole, takes_any_key=False)
        yield replace(whole, name=PREPARED, stage=lambda inputs: _prepared(key(inputs[0]), inputs))
        yield replace(whole, name=f"{PREPARED}_in_pieces", stage=prepared_in_pieces)


def _mapped(device: ElfDevice, name: str, inputs: Values) -> Staged:
    function = device.map.functions[name]
    if len(inputs[-1]) > device.identity.max_message and function.operation.takes_message:
        raise InputError(f"--faults needs a max_message of at least {len(inputs[-1])}")
    frame = Frame(device.machine, function, function.encode(inputs) or inputs, ORDINARY)

    def outputs(call: Call) -> Values | None:
        """The outputs, and then what is wrong in the other results, such as a key's secret half."""
        given = outputs_of(function, frame, call)
        return given and (*given, *map(str.encode, frame.wrong_extras()))

    keys = [
        place
        for buffer, place in frame.places.items()
        if function.operation.role is Role.SIGN
        and buffer.fields & _KEY_FIELDS
        and not buffer.overwritten
    ]
    return Staged(device.machine, [(function.entry.address, frame.arguments)], outputs, keys)


def _verdict(call: Call) -> Values | None:
    return () if call.value == 0 else None


def _prepared(key: PreparedKey, inputs: Values) -> Staged:
    (_, signature, message), put = inputs, key.machine.allocate
    key.machine.reset()
    arguments = Sized(key.address, 4), put(message), len(message), put(signature)
    return Staged(key.machine, [("mk_verify_prepared", arguments)], _verdict)


def _halves(message: bytes) -> Values:
    return message[: len(message) // 2], message[len(message) // 2 :]


def _reading(machine: Machine, symbol: str, state: int, message: bytes) -> _Calls:
    """The calls that give a message in two halves."""
    halves = _halves(message)
    return [(f"{symbol}_update", (state, machine.allocate(half), len(half))) for half in halves]


def _verify_in_pieces(
    machine: Machine, symbol: str, inputs: Values, key: PreparedKey | None = None
) -> Staged:
    """Only the last call's result is looked at, as the header allows."""
    (public, signature, message), put = inputs, machine.allocate
    machine.reset()
    state = put(_STATE_BYTES)
    first = (
        (f"{symbol}_prepared_init", (state, Sized(key.address, 4), put(signature)))
        if key
        else (f"{symbol}_init", (state, put(public), put(signature)))
    )
    calls = [first, *_reading(machine, symbol, state, message), (f"{symbol}_final", (state,))]
    return Staged(machine, calls, _verdict)


def _sign_in_pieces(machine: Machine, symbol: str, inputs: Values) -> Staged:
    (secret, message), put = inputs, machine.allocate
    machine.reset()
    stored = MUKUMMER.stored_key(secret)
    key, state, signature = put(stored), put(_STATE_BYTES), put(MUKUMMER.signature_size)
    reading = _reading(machine, symbol, state, message)
    calls = [
        (f"{symbol}_init", (state, key)),
        *reading,
        (f"{symbol}_rewind", (state,)),
        *reading,
        (f"{symbol}_final", (state, signature)),
    ]

    def outputs(call: Call) -> Values | None:
        return None if call.value else (machine.read(signature, MUKUMMER.signature_size),)

    def fetch_pieces() -> None:
        for (_, (_, address, _)), half in zip(reading, _halves(message), strict=True):
            machine.write(cast(int, address), half)

    return Staged(machine, calls, outputs, [range(key, key + len(stored))], fetch_pieces)
