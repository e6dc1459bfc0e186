"""Keccak-f[1600] and SHAKE128 as FIPS 202 defines them, and the proof of mk_keccak_permute."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import and_, xor

from ...sim.machine import Machine
from ..algebra.bit_words import bits_of, word_of
from ..algebra.logic import Logic, Vector, constant, padded
from ..algebra.words import Word, bitwise, split
from ..claims.calls import Entry
from ..claims.routine import Routine, Theorem
from ..isa import cells_of
from ..verdicts import UndecidedError
from .bit_run import BitRun, bits_of_cells

PERMUTE, PERMUTE_AND_REPEAT = "mk_keccak_permute", "mk_keccak_permute_and_repeat"
ROUNDS, STATE_SIZE = 24, 200
_RATE, _DIGEST = 8 * 168, 8 * 64  # These are in bits.
_ONES = 2**64 - 1
_LONGEST_SUM = 100  # Sums grow past this only once the code has parted from the definition.
_MOST_INSTRUCTIONS = 1_000_000


def shake128(
    message: Vector, differ: Callable[[int, int], int], permuted: Callable[[Vector], Vector]
) -> Vector:
    """The first 64 bytes of the output, given the XOR of two bits and the permutation."""
    bits = (*message, 1, 1, 1, 1, 1)
    bits = (*bits, *(0,) * (-(len(bits) + 1) % _RATE), 1)
    state = constant(0, 8 * STATE_SIZE)
    for start in range(0, len(bits), _RATE):
        state = permuted(tuple(map(differ, state, padded(bits[start : start + _RATE], len(state)))))
    return state[:_DIGEST]


def permutation(
    lanes: Sequence[Word],
    rounds: range = range(ROUNDS),
    after_chi: Callable[[Word], Word] = lambda x: x,
) -> list[Word]:
    """Section 3.2, on 25 lanes of numbers or of unknown words. Lane (x, y) has the index x + 5y."""
    A = list(lanes)
    for round_constant in list(_round_constants())[rounds.start : rounds.stop]:
        C = [_xor(*A[x::5]) for x in range(5)]
        D = [_xor(C[x - 1], _rotated(C[(x + 1) % 5], 1)) for x in range(5)]
        B = {(0, 0): _xor(A[0], D[0])}
        x, y = 1, 0
        for t in range(24):
            lane = _rotated(_xor(A[x + 5 * y], D[x]), (t + 1) * (t + 2) // 2 % 64)
            x, y = y, (2 * x + 3 * y) % 5
            B[x, y] = lane
        A = [
            after_chi(
                _xor(B[x, y], bitwise(and_, _xor(B[(x + 1) % 5, y], _ONES), B[(x + 2) % 5, y]))
            )
            for y in range(5)
            for x in range(5)
        ]
        A[0] = _xor(A[0], round_constant)
    return A


def _xor(*words: Word) -> Word:
    return reduce(lambda x, y: bitwise(xor, x, y), words)


def _rotated(lane: Word, n: int) -> Word:
    high, low = split(lane, 64 - n)
    return low * (1 << n) + high


def _round_constants() -> Iterator[int]:
    register = 1
    for _ in range(ROUNDS):
        value = 0
        for j in range(7):
            value |= (register & 1) << 2**j - 1
            register = (register << 1 ^ (register >> 7) * 0x171) & 0xFF
        yield value


def prove_permutation(routine: Routine) -> Theorem:
    prove_rounds(routine.machine, range(ROUNDS), False)
    return Theorem(f"for every state, over {ROUNDS} rounds")


@lru_cache(maxsize=16)
def prove_rounds(machine: Machine, rounds: range, repeats: bool) -> None:
    """mk_keccak_permute runs these rounds, returns their number, and changes nothing else.

    mk_keccak_permute_and_repeat runs the last one again, into a second state, and counts that too.
    The definition runs first, and names each round's bits. The code must come to the same names.
    """
    logic = Logic(_LONGEST_SUM)
    state = logic.inputs(8 * STATE_SIZE)
    lanes = [word_of(logic, state[n : n + 64]) for n in range(0, len(state), 64)]
    wanted = permutation(
        lanes, rounds, lambda x: word_of(logic, list(map(logic.named, bits_of(x))))
    )

    core = (run := BitRun(machine, logic)).core
    at, narrowest = machine.core.scratch.start + 7 & ~7, machine.cpu.convention.narrowest_argument
    places = [range(at + 256 * n, at + 256 * n + STATE_SIZE) for n in range(1 + repeats)]
    core.memory.update(enumerate(run.cells(state), at))
    first, *twin = (cells_of(place.start, machine.word) for place in places)
    counts = cells_of(rounds.start, narrowest), cells_of(len(rounds), narrowest)
    name = PERMUTE_AND_REPEAT if repeats else PERMUTE
    core.call(machine.symbol(name).address, [first, *counts, *twin])
    entry = Entry(core)
    core.run(_MOST_INSTRUCTIONS)
    entry.require_good_conduct(places)
    core.require_no_variables()
    result = tuple(bit for lane in wanted for bit in bits_of(lane, 64))
    if any(bits_of_cells(core.read(place.start, STATE_SIZE)) != result for place in places):
        raise UndecidedError(f"the result of {name} is not shown to be that of FIPS 202")
    if core.result(narrowest) != len(rounds) + repeats:
        raise UndecidedError(f"{name} is not shown to return the number of its rounds")
