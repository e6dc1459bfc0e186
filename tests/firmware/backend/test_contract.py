"""backend.h's contract, for each CPU and compiler. `--effort 1000` is a long differential run."""

import itertools
import operator

import pytest
from Crypto.Hash import SHAKE128, TurboSHAKE128
from firmware.backend.calls import Backend, pack, unpack
from firmware.backend.operands import (
    DIRECTED,
    EXTREMES,
    STRIPES,
    operand,
    operands,
    over,
    step_inputs,
)

from pymukummer.comb import add_mixed
from pymukummer.field import FQ
from pymukummer.kummer import hadamard, scalar_bits, xdbladd
from pymukummer.params import Q
from pymukummer.targets.sim.machine import Sized
from pymukummer.targets.toolchain.build import build
from tools.builds.simulated import COMPILERS
from tools.generate.formulas import COMB_ADD

from support import need

# Each is a CPU, a compiler and any further flags.
BUILDS = ["avr gcc", "m0 gcc", "m4 gcc", "rv32 gcc"]
MORE_BUILDS = [
    *("m0 clang", "m0 zig", "m4 clang", "rv32 clang"),
    # These two run the C that an ESP32 and an ESP8266 get.
    "rv32 gcc -DMK_CARRIES_BY_LOGIC",
    "rv32 gcc -DMK_CARRIES_BY_LOGIC -DMK_MULTIPLIER_BITS=16",
]
BINARY = {"mk_fe_add": operator.add, "mk_fe_sub": operator.sub, "mk_fe_mul": operator.mul}
UNARY = {"mk_fe_neg": operator.neg, "mk_fe_sqr": lambda a: a * a}


@pytest.fixture(
    scope="module",
    params=[*BUILDS, *(pytest.param(each, marks=pytest.mark.slow) for each in MORE_BUILDS)],
    ids=lambda each: each.replace(" ", "-"),
)
def image(request):
    cpu, compiler, *flags = request.param.split()
    need(
        *{"gcc": [COMPILERS[cpu]], "clang": [COMPILERS[cpu], "clang", "ld.lld"], "zig": []}[
            compiler
        ]
    )
    return build(cpu, profile="fast", compiler=compiler, flags=flags)


@pytest.fixture(scope="module")
def backend(image):
    return Backend(image.elf)


@pytest.fixture
def effort(request):
    return request.config.getoption("--effort")


def cases(directed, draw, count):
    return itertools.chain(directed, (draw() for _ in range(count)))


def hexes(*values):
    return " ".join(f"{int(x):#x}" for x in values)


@pytest.mark.parametrize("routine", BINARY)
def test_binary_operation(backend, routine, rng, effort):
    pairs = list(itertools.product(DIRECTED, EXTREMES + STRIPES))
    pairs += [(b, a) for a, b in pairs]
    for a, b in cases(pairs, lambda: operands(rng, 2), 2000 * effort):
        (r,) = backend.field(routine, [a], [b], output=rng.choice((None, 0, 1)))
        assert r % Q == BINARY[routine](a, b) % Q, hexes(a, b)


def test_products_that_reduce_to_directed_values(backend, rng, effort):
    for _ in range(1000 * effort):
        a, product = operands(rng, 2)
        b = over(product, a)
        (r,) = backend.field("mk_fe_mul", [a], [b])
        assert r % Q == a * b % Q, hexes(a, b)


@pytest.mark.parametrize("routine", BINARY)
def test_all_three_arguments_may_be_one_object(backend, routine):
    for a in DIRECTED:
        (r,) = unpack(backend.call(routine, {"a": pack(a)}, ["a", "a", "a"]))
        assert r % Q == BINARY[routine](a, a) % Q, hexes(a)


@pytest.mark.parametrize("routine", UNARY)
def test_unary_operation(backend, routine, rng, effort):
    for a in cases(DIRECTED, lambda: operand(rng), 4000 * effort):
        (r,) = backend.field(routine, [a], output=rng.choice((None, 0)))
        assert r % Q == UNARY[routine](a) % Q, hexes(a)


@pytest.mark.parametrize("times", [1, 2, 3, 255])
def test_sqr_times(backend, times, rng, effort):
    for a in cases(DIRECTED, lambda: operand(rng), 300 * effort // times):
        buffers = {"r": pack(a), "a": pack(a)}
        arguments = ["r", rng.choice("ra"), Sized(times, 1)]
        (r,) = unpack(backend.call("mk_fe_sqr_times", buffers, arguments, public=times))
        assert r % Q == pow(a, 2**times, Q), hexes(a)


def test_comb_add(backend, rng, effort):
    """The formula is a polynomial, so its inputs need not be points."""
    scratch = [0] * (COMB_ADD.program().slots - 14)
    directed = [rng.choices(EXTREMES, k=14) for _ in range(200)]
    for V in cases(directed, lambda: operands(rng, 14), 200 * effort):
        result = unpack(backend.call("mk_comb_add", {"slot": pack(*V, *scratch)}, ["slot"]))
        assert tuple(x % Q for x in result[:10]) == add_mixed(FQ, V[:10], V[10:]), hexes(*V)


def test_freeze(backend, rng, effort):
    for a in cases(DIRECTED, lambda: operand(rng), 500 * effort):
        assert backend.field("mk_fe_freeze", [a], output=rng.choice((None, 0))) == (a % Q,), hex(a)


def test_mul_small(backend, rng, effort):
    directed = itertools.product(DIRECTED, (0, 1, 2, 255, 256, 2499, 0x8000, 0xFF00, 0xFFFF))
    for a, c in cases(directed, lambda: (operand(rng), operand(rng) & 0xFFFF), 1000 * effort):
        output = rng.choice((None, 0))
        (r,) = backend.field("mk_fe_mul_small", [a], output=output, extra=[Sized(c, 2)])
        assert r % Q == a * c % Q, hexes(a, c)


def test_hadamard(backend, rng, effort):
    directed = itertools.product((0, 1, Q, Q + 1, 2**128 - 1), repeat=4)
    for V in cases(directed, lambda: operands(rng, 4), 1000 * effort):
        result = backend.field("mk_hadamard", V, output=rng.choice((None, 0)))
        assert [x % Q for x in result] == [x % Q for x in hadamard(V)], hexes(*V)


def same_point(V1, V2):
    minors = (V1[i] * V2[j] - V1[j] * V2[i] for i, j in itertools.combinations(range(4), 2))
    return [x % Q == 0 for x in V1] == [x % Q == 0 for x in V2] and not any(m % Q for m in minors)


def check_ladder(backend, V1, V2, wrapped, scalar, bits):
    """`scalar` is bytes, and its bits from `bits` up must not matter."""
    inputs = hexes(*V1, *V2, *wrapped)
    buffers = {"V": pack(*V1, *V2), "wrapped": pack(*wrapped), "scalar": scalar}
    V = unpack(backend.call("mk_ladder_steps", buffers, [*buffers, Sized(bits, 2)], public=bits))
    for bit in scalar_bits(int.from_bytes(scalar, "little"), bits):
        V1, V2 = FQ.cswap(bit, *xdbladd(FQ, *FQ.cswap(bit, V1, V2), wrapped))
    assert same_point(V[:4], V1) and same_point(V[4:], V2), f"{inputs} by {scalar.hex()}"


def test_one_step_at_the_extremes(backend, rng):
    for V in itertools.product((0, 2**128 - 1), repeat=8):
        check_ladder(backend, V[:4], V[4:], rng.choices(EXTREMES, k=3), rng.randbytes(1), 1)


def test_one_step_with_directed_values_inside(backend, rng, effort):
    for _ in range(1500 * effort):
        V1, V2, wrapped = step_inputs(rng)
        scalar = rng.randbytes(1)
        check_ladder(backend, *FQ.cswap(scalar[0] & 1, V1, V2), wrapped, scalar, 1)


@pytest.mark.parametrize("bits", [2, 7, 8, 9, 250, 256, 257, 320])
def test_many_steps(backend, bits, rng, effort):
    size = (bits + 7) // 8
    for scalar in cases([bytes(size), b"\xff" * size], lambda: rng.randbytes(size), effort):
        V = [rng.getrandbits(128) for _ in range(11)]
        check_ladder(backend, V[:4], V[4:8], V[8:], scalar, bits)


@pytest.mark.parametrize(
    ("stretches", "sponge"),
    [([(0, 24)], SHAKE128), ([(12, 12)], TurboSHAKE128), ([(0, 2), (2, 20), (22, 2)], SHAKE128)],
    ids=["24", "12", "in parts"],
)
def test_keccak(backend, rng, effort, stretches, sponge):
    """Each later block of a sponge's output depends on all 200 bytes of the state before it."""
    rate = 168
    messages = [b"", b"\xff" * (rate - 1)]
    for message in cases(messages, lambda: rng.randbytes(rng.randrange(rate)), 3 * effort):
        state = bytearray((message + b"\x1f").ljust(200, b"\0"))
        state[rate - 1] ^= 0x80
        shake = sponge.new(data=message)
        for _ in range(3):
            for first, count in stretches:
                arguments = ["state", Sized(first, 1), Sized(count, 1)]
                buffers = {"state": bytes(state)}
                state = backend.call("mk_keccak_permute", buffers, arguments, (first, count))
                assert backend.last_call.values[1] == count
            assert state[:rate] == shake.read(rate), message.hex()


@pytest.mark.parametrize("count", [16, 32])
def test_lookup(image, backend, count):
    """Any flash will do as a table, so this takes the program's own bytes."""
    offset = 256
    address, table = image.board.flash.start + offset, image.flash_image()[offset:]
    for index in range(count):
        arguments = ["r", Sized(address, 4), Sized(count, 1), Sized(index, 1)]
        result = backend.call("mk_lookup", {"r": b"\x5a" * 64}, arguments, public=count)
        assert result == table[64 * index : 64 * index + 64], index
