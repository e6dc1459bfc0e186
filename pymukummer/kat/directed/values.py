"""Field elements and integers at which carries turn, for the makers of directed cases."""

from ...encoding import elements, le
from ...operations import Draw, Operation
from ...params import Q

TOP = 2**128 - 1

EDGES = {
    "0": 0,
    "1": 1,
    "2": 2,
    "2^126": 2**126,
    "q - 1": Q - 1,
    "q": Q,
    "2^127": 2**127,
    "2q": 2 * Q,
    "2^128 - 1": TOP,
}

# Files and flash are padded with these, so careless code strips them from either end of a value.
PADDING_BYTES = b"\x00\xff \n"

ORDERS = {"below": -1, "equal to": 0, "above": 1}

SATURATED_RADIXES = (8, 16, 32, 64)
# Limb sizes of vector and floating-point code, of 13-bit code, and of FPGA multiplier tiles.
UNSATURATED_RADIXES = (13, 17, 24, 26, 28, 29, 43, 44, 51, 52)
# Mixed radixes 2^(127/n), whose limb i starts at bit ceil(127·i/n).
_LIMB_COUNTS = (3, 5, 6)

BOUNDARIES = sorted(
    {k for radix in SATURATED_RADIXES + UNSATURATED_RADIXES for k in range(radix, 127, radix)}
    | {-(-127 * i // n) for n in _LIMB_COUNTS for i in range(1, n)}
)


def extreme_limbs(draw: Draw, radix: int, bits: int) -> int:
    """A value whose limbs are each at or next to zero, half or full, where carries turn."""
    full = 2**radix - 1
    choices = 0, 1, full // 2, full // 2 + 1, full - 1, full, full, full
    value = sum(choices[draw.below(len(choices))] << i for i in range(0, bits, radix))
    return value & (1 << bits) - 1


def extreme_elements(draw: Draw, radix: int, count: int, bits: int = 128) -> bytes:
    values = (extreme_limbs(draw, radix, bits) for _ in range(count))
    return elements(*(value if value % Q else 1 for value in values))


def ending_in_zeros(draw: Draw, k: int) -> int:
    """An element whose lowest set bit is k. A final carry that produces it has run k places."""
    return (draw.below(Q >> k) | 1) << k


def patterned_inputs(operation: Operation, draw: Draw) -> tuple[bytes, ...]:
    """Random inputs with extreme limbs, because uniform ones almost never carry far."""
    radix = SATURATED_RADIXES[draw.below(len(SATURATED_RADIXES))]

    def value(bits: int) -> bytes:
        # Half the time, one limb is random.
        noise = draw.below(2) * draw.below(2**radix) << radix * draw.below(-(-bits // radix))
        return le((extreme_limbs(draw, radix, bits) ^ noise) % 2**bits, bits // 8)

    return tuple(value(8 * part.size) for part in operation.inputs if part.size)


def with_halves(draw: Draw, split: int, order: int) -> int:
    """An element in which every low block of `split` bits compares so with the block above."""
    value = 0
    for start in range(0, 128, 2 * split):
        small, large = sorted(draw.below(2 ** (split - 1)) for _ in range(2))
        low, high = ((small, small), (large + 1, small), (small, large))[order]
        value |= (low | high << split) << start
    return value
