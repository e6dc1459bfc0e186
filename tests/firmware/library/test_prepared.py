"""A prepared key gives mk_verify's verdict, in the model and in C, whole and in pieces."""

import ctypes
from functools import cache

import pytest

from pymukummer import RefusedError, comb, kat, sig
from pymukummer.analysis.published import PREPARED
from pymukummer.comb import prepared
from pymukummer.encoding import integer, le
from pymukummer.field import FQ
from pymukummer.jacobian import compress, decompress, to_divisor
from pymukummer.operations import OPERATIONS, Result
from pymukummer.oracle.cantor import Divisor
from pymukummer.oracle.curve import group
from pymukummer.params import GENERATOR, N, Q
from pymukummer.targets.bench.prepared import PreparedKey
from tools.builds import host_library
from tools.builds.limits import LIMITS
from tools.builds.simulated import MESSAGE, image

from support import ROOT

SIZES = list(prepared.TEETH)
D = 0x1234_5678_9ABC_DEF0**3
table_of = cache(prepared.table)


def signed(d, r, message, public=None):
    """By a signer who picks both the scalar d of the key and the nonce r."""
    public = public or sig.encoded_multiple(d)
    h = sig.H(sig.encoded_multiple(r), public, message)[:16]
    return public, message, le((r - integer(h) * d) % N, 32) + h


def combs_succeed(size, public, _, signature):
    s, h = integer(signature[:32]), integer(signature[32:])
    return bool(prepared.combine(FQ, table_of(public, size), s, h)[1])


@cache
def exceptional(size):
    """Valid signatures, each on a message that was sought so that an addition fails."""

    def sought(d, r):
        tries = (signed(d, r, le(i, 2)) for i in range(400))
        return next(case for case in tries if not combs_succeed(size, *case))

    remainder = 2**prepared.DIGITS
    return {
        "the last addition is a doubling": sought(D, 2 * remainder * D),
        "the sum before the last is the identity": sought(D, remainder * D),
    }


def model_verdict(table, message, signature):
    try:
        T = prepared.commitment(table, signature)
    except RefusedError:
        return False
    return sig.H(T, table[:32], message)[:16] == signature[32:]


def in_memory(table):
    return (ctypes.c_uint64 * (len(table) // 8)).from_buffer_copy(table)


def c_verdict(table, message, signature):
    """Whole and in pieces, which must agree."""
    library, table = host_library.load("-DMK_FAST"), in_memory(table)
    whole = library.mk_verify_prepared(table, message, ctypes.c_size_t(len(message)), signature)
    state = (ctypes.c_uint64 * 64)()
    library.mk_verify_prepared_init(state, table, signature)
    for piece in message[:1], message[1:]:
        library.mk_verify_update(state, piece, ctypes.c_size_t(len(piece)))
    assert library.mk_verify_final(state) == whole
    return whole == 0


def c_table(public, size, *switches):
    table = in_memory(b"\xaa" * size)
    library = host_library.load("-DMK_FAST", *switches)
    return library.mk_prepare(table, ctypes.c_size_t(size), public), bytes(table)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("h", [2, 3, 2**126, 2**127 - 1, 2**127, 2**128 - 2, 2**128 - 1, 3**80])
def test_the_combs_agree_with_cantor(size, h):
    J, s = group(Q), 5**107
    T, ok = prepared.combine(FQ, table_of(sig.encoded_multiple(D), size), s, h)
    assert ok and to_divisor(FQ, T) == J.multiply((s + h * D) % N, to_divisor(FQ, GENERATOR))


@pytest.mark.parametrize("size", SIZES)
def test_c_finds_the_models_sum_without_the_ladder(size, rng):
    """The table names another key, so falling back on the ordinary way would give another T."""
    public = sig.encoded_multiple(D)
    table = in_memory(sig.encoded_multiple(D + 1) + table_of(public, size)[32:])
    library = host_library.load("-DMK_FAST")
    for h in [2, 3, 2**127, 2**128 - 1, *(rng.getrandbits(128) for _ in range(40))]:
        s, state = rng.randrange(N), (ctypes.c_uint64 * 32)()
        assert library.mk_verify_prepared_init(state, table, le(s, 32) + le(h)) == 0
        assert bytes(state)[:32] == sig.encoded_multiple(s + h * D), (s, h)  # T is absorbed first


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("verdict", [model_verdict, c_verdict])
def test_a_signature_built_to_break_the_combs_is_still_valid(size, verdict):
    for name, (public, message, signature) in exceptional(size).items():
        assert sig.verify(public, message, signature), name
        assert verdict(table_of(public, size), message, signature), name
        assert not verdict(table_of(public, size), message + b"!", signature), name


@pytest.mark.parametrize("verdict", [model_verdict, c_verdict])
def test_a_released_table_still_verifies(verdict):
    data = ROOT / "tests" / "data"
    table = (data / "version-2/signing.prepared").read_bytes()
    message = (data / "version-1/abc").read_bytes()
    signature = bytes.fromhex((data / "version-1/abc.mksig").read_text().split()[-1])
    assert verdict(table, message, signature) and not verdict(table, message + b"!", signature)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("target", ["avr", "m0", "m4"])
def test_on_each_cpu(target, size):
    public, *usual = signed(D, 99, MESSAGE)
    key = PreparedKey(image(target, profile="fast"), table_of(public, size))
    limit = LIMITS[target, "fast"].cost(PREPARED)
    assert size == "small" or key.verify(*usual).cycles <= limit.cycles
    for message, signature in [usual, *(case[1:] for case in exceptional(size).values())]:
        call = key.verify(message, signature)
        assert call.value == 0 and call.stack <= limit.stack
        assert key.verify(message + b"!", signature).value == 1


@pytest.mark.parametrize("verdict", [model_verdict, c_verdict])
def test_a_key_whose_entries_meet_the_running_sum(verdict):
    """The key is chosen so that its first entry equals the sum of the generator's first round."""
    s, h = 7**88, 3**80
    of_s = sum(digit << i - 2 for i, digit in enumerate(comb.recode(s)) if i % 3 == 2)
    entry = sum((2 * (h >> i + 1 & 1) - 1) << i - 2 for i in range(2, 9, 3))
    for sign in 1, -1:
        d = sign * of_s * pow(entry, -1, N)
        public, signature = sig.encoded_multiple(d), le(s, 32) + le(h)
        assert not combs_succeed("small", public, b"", signature)
        table = table_of(public, "small")
        assert prepared.commitment(table, signature) == sig.encoded_multiple(s + h * d)
        assert not verdict(table, b"", signature)


@pytest.mark.parametrize("verdict", [model_verdict, c_verdict])
def test_a_key_with_a_part_of_order_two(verdict):
    """Its signatures are valid just when h is even, which reducing h modulo N would get wrong."""
    J = group(Q)
    order_two = Divisor((0, Q - 1, 1), ())
    public = compress(FQ, J.add(decompress(FQ, sig.encoded_multiple(D)), order_two))
    cases = [signed(D, 99, bytes([i]), public) for i in range(8)]
    expected = [sig.verify(*case) for case in cases]
    assert set(expected) == {False, True}
    assert [verdict(table_of(public, "small"), *case[1:]) for case in cases] == expected


def test_the_verdict_on_every_vector_of_verify():
    """A key that gets no table is one whose every signature is refused."""
    verdicts = set()
    for case in kat.cases(OPERATIONS["verify"]):
        public, signature, message = case.inputs
        refused, table = c_table(public, 3904)
        is_valid = not refused and c_verdict(table, message, signature)
        assert is_valid == (case.expected.result is Result.VALID), case.comment
        verdicts.add((bool(refused), is_valid))
    assert verdicts == {(True, False), (False, False), (False, True)}


@pytest.mark.parametrize(("size", "length"), [("large", 24_896), ("small", 3904)])
@pytest.mark.parametrize("switches", [(), ("-DMK_LIMB64", "-DMK_PORTABLE")])
def test_c_makes_the_models_table(size, length, switches):
    public = sig.encoded_multiple(D)
    assert c_table(public, length, *switches) == (0, table_of(public, size))


def test_a_degenerate_key_or_another_size_gets_no_table():
    assert c_table(sig.encoded_multiple(D), 4096) == (1, bytes(4096))
    assert c_table(b"\xff" * 32, 3904) == (1, bytes(3904))
    with pytest.raises(RefusedError):
        prepared.table(bytes(32))


@pytest.mark.parametrize("value", [0, 2, 0xFF])
@pytest.mark.parametrize("place", [32, 33])
def test_a_table_of_another_version_or_shape_refuses(place, value):
    public, message, signature = signed(D, 99, b"")
    table = bytearray(table_of(public, "small"))
    assert c_verdict(table, message, signature)
    table[place] = value
    assert not c_verdict(table, message, signature)
