"""What a function does with its arguments, seen by calling it with pointers to watched buffers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, count
from typing import NamedTuple

from pymukummer.encoding import integer, le
from pymukummer.operations import OPERATIONS, Draw, Operation, Role, operation_of
from pymukummer.params import N
from pymukummer.schemes import MUKUMMER, SCHEMES

from ....sim.machine import PAINT, Call, Machine, Sized, Touch
from ....toolchain.executable import Symbol
from ....toolchain.prototypes import Prototype
from ..arguments import IntegerType

POINTER = None
# Each argument's integer type, or POINTER.
Kinds = tuple[str | None, ...]

# The value of every integer. As a count of bits it spans a scalar, and as a length it is more than
# any fixed field, even once a signature is taken from it.
NUMBER = 251
LONGEST_FIELD = 160
LIMIT = 40_000_000  # cycles; a slower function is found only by its name

_SMALL_KEYS = 167, 4  # Few secrets have a public key below N, so these known ones go first.
_ARGUMENTS = 6
_BUFFER, _GUARD = 384, 32
_GLANCE = 50_000  # cycles within which a function must touch an argument, or return
_HELPER_LIMIT = 1_000_000  # for a static function whose name says nothing
# Divided by the square of the word size, this is more instructions than a square root takes.
_LADDER = 3_200_000
_MASKS = {touch: bytes(flags & touch.value for flags in range(256)) for touch in Touch}


class Use(NamedTuple):
    """How far into a buffer a call went."""

    read: int  # This counts only the bytes that it read before it wrote them.
    written: int
    content: bytes  # at the return


@dataclass(frozen=True)
class Footprint:
    kinds: Kinds
    uses: tuple[Use, ...]  # an integer's is empty
    call: Call

    @property
    def untouched(self) -> list[int]:
        return [i for i, use in enumerate(self.uses) if not (use.read or use.written)]


def observe(
    machine: Machine,
    symbol: Symbol,
    kinds: Kinds,
    values: Sequence[bytes | int],
    limit: int = LIMIT,
) -> Footprint:
    """Call the function with these integers, and with pointers to these contents."""
    machine.reset()
    arguments: list[int | Sized] = []
    for kind, value in zip(kinds, values, strict=True):
        if isinstance(value, int):
            size = IntegerType.named(str(kind), machine.word).size
            arguments.append(Sized(value % 256**size, size))
        else:
            machine.allocate(_GUARD)
            arguments.append(machine.allocate(value.ljust(_BUFFER, bytes([PAINT]))))
    start = machine.scratch.start
    touches = bytearray([Touch.FORBIDDEN]) * (machine.allocate(_GUARD) + _GUARD - start)
    spans = [
        slice(0) if isinstance(a, Sized) else slice(a - start, a - start + _BUFFER)
        for a in arguments
    ]
    for span in spans:
        touches[span] = bytes(len(touches[span]))

    call = machine.call(symbol.address, *arguments, limit=limit, touches=touches, quick=True)

    def extent(span: slice, touch: Touch) -> int:
        return len(touches[span].translate(_MASKS[touch]).rstrip(b"\0"))

    memory = machine.read(start, len(touches))
    uses = (Use(extent(s, Touch.READ_FIRST), extent(s, Touch.WRITTEN), memory[s]) for s in spans)
    return Footprint(kinds, tuple(uses), call)


def footprints(
    machine: Machine,
    symbol: Symbol,
    declared: Prototype | None,
    contents: Sequence[bytes],
    *,
    is_likely: bool,
) -> Iterator[Footprint]:
    """The footprints of the calls that returned, the likeliest first. Each one costs a run."""
    patience = LIMIT if is_likely else _HELPER_LIMIT

    def probe(kinds: Kinds, filling: bytes, limit: int = patience) -> Footprint:
        return observe(machine, symbol, kinds, [NUMBER if k else filling for k in kinds], limit)

    first = declared.kinds if declared else (POINTER,) * _ARGUMENTS
    glance = probe(first, contents[0], _GLANCE)
    if glance.call.cycles >= _GLANCE and len(glance.untouched) == len(first):
        return
    is_over = glance.call.cycles < _GLANCE
    for filling in contents:
        plain, longest = glance if is_over and filling is contents[0] else probe(first, filling), 0
        others = () if declared else _with_integers(plain, machine.word, patience)
        for footprint in (
            plain if kinds is first else probe(kinds, filling) for kinds in (first, *others)
        ):
            longest = max(longest, footprint.call.instructions)
            if not footprint.call.crash:
                yield footprint
        if longest > _LADDER // machine.word**2:  # it did not refuse this filling
            return


def _with_integers(plain: Footprint, word: int, limit: int) -> Iterator[Kinds]:
    """An argument that was not used as a pointer may be an integer."""
    # If it got as far as a result, or is still counting down a pointer, there was no message.
    has_result = not plain.call.crash and any(use.written for use in plain.uses)
    is_done = has_result or plain.call.cycles >= limit
    types = ["size_t", "uint64", "uint32"] if word < 4 else ["size_t", "uint64"]
    for place in plain.untouched[:1] if is_done else plain.untouched:
        for kind in types[:1] if is_done else types:
            yield tuple(kind if i == place else POINTER for i in range(_ARGUMENTS))
    for kind in () if is_done else types:
        yield POINTER, kind, POINTER, kind, POINTER  # two buffers, each with its length


def fillings(operations: Sequence[Operation]) -> list[bytes]:
    """Contents for all of a call's buffers at once, that some protocol function will not refuse."""
    # A key that carries a check is refused unless the check is right.
    keys = [
        b"".join(derive(bytes(32)) for _, derive in operation.derived)
        for operation in operations
        if operation.role is Role.SIGN and operation is not OPERATIONS[operation.name]
    ]
    draw = Draw("starter", "fillings")
    tail = b"".join(draw.bytes(15) + b"\1" for _ in range(_BUFFER // 16))  # reduced elements
    return [start + tail[len(start) :] for start in (*_valid_starts(), *keys)]


@cache
def _valid_starts() -> list[bytes]:
    """A valid point, and for each scheme a public key that goes on as a valid signature would."""
    draw = Draw("starter", "starts")
    _, point = operation_of(MUKUMMER, Role.DH_EXCHANGE).typical_inputs(draw)
    starts = [point]
    for scheme in SCHEMES:
        signed = (scheme.signed(le(n, 32), b"") for n in chain(_SMALL_KEYS, count()))
        # The key's bytes may also be read as s, which must be below N.
        public, signature, _ = next(inputs for inputs in signed if integer(inputs[0]) < N)
        starts.append(public + signature[len(public) : -1] + b"\0")
    return starts
