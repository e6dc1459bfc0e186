"""All that a function finds when it is called, apart from its inputs."""

from dataclasses import dataclass, replace
from hashlib import shake_128

from ...sim.machine import INTERRUPTS_ON, PAINT, Machine, Variables

_PAINT = bytes([PAINT])
_RANDOM_SIZE = 509  # A prime, so that no two words of a stack frame are likely to be equal.
_ALL_FLAGS = 0x7F
# Code that copies by words goes one way if its buffers are misaligned alike, and another if not.
_MISALIGNMENTS = (1, 1, 1, 1), (2, 2, 2, 2), (1, 2, 3, 0), (7, 0, 1, 6)
_PAGE = 256  # An 8-bit CPU must carry into a pointer's high byte at each multiple of this.
_ROOMY = 5 << 10  # With less free memory than this, nothing is spared for moving the buffers.


@dataclass(frozen=True)
class Surroundings:
    """Each string of bytes is a pattern, which is repeated to fill its place."""

    variables: Variables | None = None  # None for their initial values
    stack: bytes = _PAINT
    outputs: bytes = _PAINT  # what outputs and scratch hold before the call
    margins: bytes = _PAINT  # what lies between the buffers
    registers: bytes = b""  # for those that hold no argument; empty for the machine's own junk
    flags: int = 0
    inset: int = 0  # how far the buffers are moved up, and the stack down
    skew: int = 0  # From 0 to 3, this chooses how each buffer is aligned. See `offset`.
    shares_inputs: bool = False  # Inputs that are equal lie in one buffer, as in mul(r, x, x).
    interrupted: bool = False
    entropy: bytes = b""  # the seed of `random[N]`

    def fill(self, machine: Machine, buffers_end: int) -> None:
        """Fill a machine that has just been reset, and whose buffers are placed but still empty."""
        if self.variables is not None:
            machine.set_variables(self.variables)
        start, end = machine.scratch.start, machine.scratch.end
        if self.margins != _PAINT:
            machine.write(start, tiled(self.margins, buffers_end - start))
        if self.stack != _PAINT:
            machine.write(buffers_end, tiled(self.stack, end - buffers_end))
            machine.write(end, tiled(self.stack, machine.core.scratch.end - end))

    def offset(self, place: int, *, is_misaligned: bool, needs_eight: bool) -> int:
        """How far past a multiple of 8 the buffer at this place among the arguments starts."""
        if is_misaligned:
            return _MISALIGNMENTS[self.skew][place % 4]
        return 0 if needs_eight else 4 * (self.skew >> place % 2 & 1)

    def idle_registers(self, machine: Machine) -> dict[int, int]:
        if not self.registers:
            return {}
        convention = machine.cpu.convention
        size = convention.register_bytes
        content = memoryview(tiled(self.registers, size * len(convention.registers)))
        return dict(enumerate(content.cast("I") if size > 1 else content))


CLEAN = Surroundings()

# How to name each part in a finding. Only a dependence on the first four is a value left unset.
PARTS = {
    "stack": "what the stack held before the call",
    "outputs": "what its outputs or scratch held before the call",
    "registers": "a register that holds no argument",
    "flags": "the CPU's flags at the call",
    "margins": "the bytes beside its buffers",
    "inset": "the addresses of its buffers or its stack",
    "skew": "the alignment of its buffers (misaligned = false keeps them at multiples of 8)",
    "shares_inputs": "whether two equal inputs are the same buffer",
    "interrupted": "memory below the stack pointer, which an interrupt overwrites",
}


def tiled(pattern: bytes, size: int) -> bytes:
    """The pattern over and over, so that a copy of it ends at the last byte."""
    whole, rest = divmod(size, len(pattern))
    return pattern[len(pattern) - rest :] + pattern * whole


def unfriendly(machine: Machine, inputs: tuple[bytes, ...]) -> list[Surroundings]:
    """Surroundings that differ from each other in every part. The first is for everyday use.

    They depend on the inputs alone, so that a replay meets the same ones.
    """
    stream = shake_128(b"".join(inputs)).digest(3 + 2 * _RANDOM_SIZE)
    (choice, flags, inset), random = stream[:3], stream[3 : 3 + _RANDOM_SIZE]
    one = (1).to_bytes(machine.cpu.convention.register_bytes, "little")  # A flag may be true.
    patterns = [random, b"\0", b"\xff", one]
    free = machine.core.scratch.size + machine.spare - 2 * max(map(len, inputs))
    is_roomy = free >= _ROOMY

    def filled(pattern: bytes, flags: int, inset: int) -> Surroundings:
        return Surroundings(
            stack=pattern,
            outputs=pattern,
            margins=pattern,
            registers=pattern,
            flags=flags & _ALL_FLAGS | INTERRUPTS_ON,
            shares_inputs=bool(flags & 1),
            inset=inset % _PAGE & -8 if is_roomy else 0,
        )

    # The first has random registers whatever its memory holds, so that any clobber shows.
    first = filled(patterns.pop(choice % len(patterns)), flags, inset)
    others = (
        replace(filled(p, flags ^ _ALL_FLAGS * (i % 2), inset + 72 * i), skew=i)
        for i, p in enumerate(patterns, 1)
    )
    *calm, last = others
    return [
        replace(first, registers=stream[-_RANDOM_SIZE:]),
        *calm,
        replace(last, interrupted=True),
    ]
