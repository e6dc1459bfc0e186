"""The arithmetic modulo q = 2^127 - 1. Every unit takes new operands in every cycle.

An element in a register has 127 bits, so q itself is a second form of 0, and ~x is -x.

A carry through 127 bits would take most of a cycle. So between units an element is a list of
limbs: each stands for a short run of the 127 bits, and has a few more bits for what it would
have carried into the next. Only `normalise` carries all the way round.
"""

from collections.abc import Sequence
from itertools import groupby, zip_longest

from amaranth import Cat, ClockSignal, Const, Instance, Module, Mux, Signal, Value

from ..microcode.isa import WIDTH
from . import tiling
from .blocks import copies, cut, register, section, wire
from .tiling import Dsp

Limbs = list[Value]

# A scaled limb is a sum of 3 rows, and a transform subtracts two such limbs. With 8q added, no
# limb is negative, and none is more than 4·3 + 8 times as large as its run of bits allows.
_BIAS, _TRANSFORM_GROWTH = 8, 5


def limb_count(dsp: Dsp) -> int:
    """The fewest limbs that let each one, with an extra bit, enter one DSP block."""
    return -(-WIDTH // (dsp.long - 1))


def split(word: Value, count: int) -> Limbs:
    """A 128-bit word as limbs. The highest takes the extra bit."""
    *lower, highest = cut(WIDTH, count)
    return [*(word[run] for run in lower), word[highest.start :]]


def _rows(m: Module, terms: Sequence[tuple[int, Value]], name: str) -> list[Value]:
    """127-bit rows with the same sum as the terms value·2^weight: bit 127 + i joins bit i."""
    # For each weight, the terms with a bit there, and how far that bit's index is from it.
    columns: list[list[tuple[int, int]]] = [[] for _ in range(WIDTH)]
    for i, (lowest, value) in enumerate(terms):
        for bit in range(len(value)):
            weight = (lowest + bit) % WIDTH
            columns[weight].append((i, bit - weight))

    def row(cells: Sequence[tuple[int, int] | None]) -> Value:
        pieces = []
        for cell, run in groupby(range(WIDTH), key=cells.__getitem__):
            weights = list(run)
            bits = terms[cell[0]][1][weights[0] + cell[1] :] if cell else Const(0, WIDTH)
            pieces.append(bits[: len(weights)])
        return Cat(pieces)

    return [wire(m, row(cells), f"{name}{i}") for i, cells in enumerate(zip_longest(*columns))]


def _total(terms: Sequence[Value]) -> Value:
    half = len(terms) // 2
    return _total(terms[:half]) + _total(terms[half:]) if half else terms[0]


def _overlaps(m: Module, limbs: Limbs) -> list[list[Value]]:
    """For each run of bits, what lies in it: its own limb, and the extra bits of those below."""
    runs = cut(WIDTH, len(limbs))
    rows = _rows(m, [(run.start, limb) for run, limb in zip(runs, limbs, strict=True)], "limbs_row")
    return [[row[run] for row in rows] for run in runs]


def _passed_on(m: Module, limbs: Limbs) -> Limbs:
    """The same element, with each limb's extra bits added into the limbs above it."""
    return [_total(terms) for terms in _overlaps(m, limbs)]


def _tile(m: Module, x: Value, y: Value, dsp: Dsp, name: str) -> Value:
    """x·y, one cycle later."""
    x, y = sorted((x, y), key=len)
    if len(x) == 1 or not dsp.module:
        return register(m, Mux(x, y, 0) if len(x) == 1 else y * x, name)
    a, b = Cat(y, Const(0, dsp.long - len(y))), Cat(x, Const(0, dsp.short - len(x)))
    p = Signal(dsp.long + dsp.short)
    m.submodules[name] = Instance(dsp.module, i_clk=ClockSignal(), i_a=a, i_b=b, o_p=p)
    return p[: len(x) + len(y)]


def _added(m: Module, terms: Sequence[Value], count: int, name: str) -> list[Value]:
    """One cycle later, `count` terms with the same sum."""
    groups = cut(len(terms), count)
    return [register(m, _total(terms[group]), f"{name}{i}") for i, group in enumerate(groups)]


def multiply(m: Module, a: Value, b: Value, dsp: Dsp) -> Limbs:
    """a·b, four cycles later. Each limb has one extra bit."""
    m = section(m, "multiplier", "a times b, in tiles of one DSP block, added up limb by limb.")
    tiles = tiling.square(WIDTH, dsp)
    tiling.check(tiles, WIDTH, WIDTH, dsp)
    terms = [
        (x.start + y.start, _tile(m, a[x.start : x.stop], b[y.start : y.stop], dsp, f"tile{i}"))
        for i, (x, y) in enumerate(tiles)
    ]
    rows, totals = _rows(m, terms, "row"), []
    for i, run in enumerate(cut(WIDTH, limb_count(dsp))):
        # The blocks lie far apart, so the cycle that gathers their rows has time for just one sum.
        pairs = _added(m, [row[run] for row in rows], -(-len(rows) // 2), f"limb{i}_pair")
        totals.append(wire(m, _total(_added(m, pairs, 2, f"limb{i}_half")), f"limb{i}_total"))
    return [register(m, limb, f"limb{i}") for i, limb in enumerate(_passed_on(m, totals))]


def scale(m: Module, limbs: Limbs, factor: Value, dsp: Dsp) -> Limbs:
    """The element times a small factor, two cycles later. The factor comes one cycle early."""
    m = section(m, "scaler", "The product times a constant, with one DSP block for each limb.")
    factors = copies(m, factor, "factor", len(limbs))
    tiles = [_tile(m, limb, factors[i], dsp, f"tile{i}") for i, limb in enumerate(limbs)]
    return [register(m, limb, f"limb{i}") for i, limb in enumerate(_passed_on(m, tiles))]


def _butterfly(
    m: Module, stream: Value, held: Value, subtract: Value, gap: int, name: str
) -> Value:
    """For u and v, `gap` cycles apart: u + v and u - v, each gap + 1 cycles later.

    `held` is the stream as it was `gap` cycles ago.
    """
    older = register(m, held, f"{name}_older", gap)
    u, v = Mux(subtract, older, stream), held ^ subtract.replicate(len(held))
    # One adder does both: the extra low bit carries in the 1 of -v = ~v + 1.
    total = wire(m, (Cat(subtract, u) + Cat(subtract, v))[: len(u) + 1], f"{name}_total")
    return register(m, total[1:], name)


def hadamard(m: Module, limbs: Limbs, lane: Value) -> Limbs:
    """The transform of the lanes 0 to 3, one a cycle. Each result is five cycles after its lane."""
    m = section(m, "hadamard", "Two butterflies for each limb, over four coordinates in a row.")
    first = copies(m, lane[0], "pairs_subtract", len(limbs))
    is_upper = register(m, lane[1], "upper_lane")
    biased = copies(m, ~is_upper, "is_biased", len(limbs))
    second = copies(m, register(m, is_upper, "upper_pair", 2), "quads_subtract", len(limbs))
    results = []
    for i, run in enumerate(cut(WIDTH, len(limbs))):
        size = run.stop - run.start
        width = size + _TRANSFORM_GROWTH  # the arithmetic wraps around, but the result fits
        stream = Cat(limbs[i], Const(0, width - len(limbs[i])))
        held = register(m, stream, f"limb{i}_held")
        pairs = _butterfly(m, stream, held, first[i], 1, f"limb{i}_pairs")
        # Each result adds one of the first two pairs. They take the bias while they wait.
        bias = Mux(biased[i], _BIAS * (2**size - 1), 0)
        held = register(m, (pairs + bias)[:width], f"limb{i}_pairs_held", 2)
        results.append(_butterfly(m, pairs, held, second[i], 2, f"limb{i}_quads"))
    return results


def normalise(m: Module, name: str, limbs: Limbs, clear: Value) -> Value:
    """The element in 127 bits, one cycle later; or zero, two cycles after `clear`."""
    m = section(m, name, "From limbs to 127 bits. The highest limb carries into the lowest.")
    sums, full = [], []
    clears = copies(m, clear, "clear", len(limbs))
    for i, (own, carried) in enumerate(_overlaps(m, limbs)):
        sums.append(register(m, Mux(clears[i], 0, own + carried), f"limb{i}"))
        full.append((own ^ carried).all())  # the sum is all ones, known without waiting for it
    # Each limb now carries 1 at most, and a limb of all ones passes a carry on. Each round doubles
    # the number of limbs, below each one, whose carries are accounted for.
    carries, passes = Cat(limb[-1] for limb in sums), register(m, Cat(full), "passes")
    for i in range((len(limbs) - 1).bit_length()):
        if i:
            passes = wire(m, passes & passes.rotate_left(2 ** (i - 1)), f"passes{i}")
        carries = wire(m, carries | passes & carries.rotate_left(2**i), f"carries{i}")
    bits = [limb[:-1] for limb in sums]
    return wire(
        m, Cat(Mux(carries[i - 1], (x + 1)[: len(x)], x) for i, x in enumerate(bits)), "value"
    )
