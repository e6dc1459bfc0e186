"""The portable C against the model, at each limb width and in each configuration."""

import ctypes
import os
import pickle
import sys
from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pymukummer import comb, dh, kat, sig
from pymukummer.encoding import le
from pymukummer.operations import OPERATIONS, Result
from pymukummer.params import N, Q
from pymukummer.targets import tools
from tools.builds.host_library import GLUE, SOURCES, answer, compiled, load, mistakes

import support

WIDTHS = {
    "8": ("-DMK_LIMB8", "-DMK_FAST"),
    "32": (),
    "64": ("-DMK_LIMB64", "-DMK_PORTABLE", "-DMK_FAST"),
}
BUILDS = WIDTHS | {
    "countermeasures": ("-DMK_LIMB64", "-DMK_PORTABLE", "-DMK_COUNTERMEASURES"),
    "fast countermeasures": ("-DMK_FAST", "-DMK_COUNTERMEASURES"),
}
each_width = pytest.mark.parametrize("width", WIDTHS)
each_build = pytest.mark.parametrize("build", BUILDS)


@cache
def all_cases():
    return [*support.interop_cases(), *(c for op in OPERATIONS.values() for c in kat.cases(op))]


def runs(size):
    """Long runs of equal bytes, which make carries travel."""
    run = st.tuples(st.sampled_from([0, 1, 0x7F, 0x80, 0xFE, 0xFF]), st.integers(1, size))
    joined = st.lists(run, min_size=1).map(lambda rs: b"".join(bytes([x]) * n for x, n in rs))
    return st.binary(min_size=size, max_size=size) | joined.map(lambda b: (b * size)[:size])


def check(build, name, *inputs, placement=kat.Placement()):  # noqa: B008
    """The library takes unreduced elements, so here it may refuse only where the model does."""
    operation = OPERATIONS[name]
    case = kat.Case(operation, 1, "", (), inputs, operation.expect(*inputs))
    outputs = answer(load(*BUILDS[build]), operation, inputs, placement)
    assert (outputs is None) == (case.expected.result is Result.INVALID), (name, inputs)
    assert kat.grade(case, outputs, lazy=True) is None, (name, inputs)


@each_build
def test_vectors(build):
    # Bytes are slow on a host, and the formulas are the same at every width.
    cases = [c for c in all_cases() if build != "8" or c.operation.layer < 4 or c.tc_id % 8 == 1]
    assert mistakes(load(*BUILDS[build]), cases) == []


def test_a_wrong_answer_would_show():
    library = ctypes.CDLL(load()._name)
    library.op_field_add = library.op_field_sub
    assert mistakes(library, kat.cases(OPERATIONS["field_add"]))


@each_width
def test_field_at_its_limits(width):
    limits = [le(x) for x in (0, 1, 2, Q - 1, Q, Q + 1, Q + 2, 2 * Q - 1, 2 * Q, 2 * Q + 1)]
    for a in limits:
        for name in ("field_reduce", "field_neg", "field_sqr"):
            check(width, name, a)
        check(width, "field_mul_small", a, b"\xff\xff")
    for name, a, b in product(("field_add", "field_sub", "field_mul"), limits, limits):
        check(width, name, a, b)


@settings(max_examples=150)
@given(runs(16), runs(16), runs(2), st.sampled_from([None, 0]))
def test_field(a, b, c, alias):
    for width in WIDTHS:
        for name, *inputs in [
            *((name, a) for name in ("field_reduce", "field_neg", "field_sqr")),
            *((name, a, b) for name in ("field_add", "field_sub", "field_mul")),
            ("field_mul_small", a, c),
            ("hadamard", a + b + b[::-1] + a[::-1]),
        ]:
            check(width, name, *inputs, placement=kat.Placement(alias))


@settings(max_examples=150)
@given(runs(64), runs(16), runs(32), st.integers(-2, 2))
def test_scalars(wide, h, d, offset):
    value = int.from_bytes(wide, "little")
    near_multiple = min(max(value - value % N + offset, 0), 2**512 - 1)
    for width in WIDTHS:
        check(width, "scalar_reduce", wide)
        check(width, "scalar_reduce", le(near_multiple, 64))
        check(width, "scalar_response", le(value % N, 32), h, d)
        check(width, "scalar_response", le(offset % N, 32), h, d)


def test_shake_at_every_length():
    for length in range(2 * 168 + 2):
        message = bytes(i * 7 % 251 for i in range(length))
        check("32", "shake128", message, placement=kat.Placement(misaligned=bool(length % 2)))


@each_build
def test_base_multiples_and_refusals_are_those_of_the_ladder(build):
    operation = OPERATIONS["base_scalarmult"]
    for m in (0, 1, N - 1, 4, 256, 257, N - 255, N - 256, *comb.close_scalars()):
        outputs = answer(load(*BUILDS[build]), operation, [le(m, 32)])
        assert (outputs is None) == (m in (0, 1, N - 1))
        if outputs:
            check(build, "base_scalarmult", le(m, 32))


@each_build
def test_dh_keygen(build):
    library, point = load(*BUILDS[build]), ctypes.create_string_buffer(48)
    for m in (1, 2, N - 1, N + 1, 2**256 - 1, 3**150):
        assert library.mk_dh_keygen(point, le(m, 32)) == 0
        assert point.raw == dh.dh_exchange(le(m, 32), dh.BASE_POINT)
    for m in (0, N, 63 * N):
        assert (library.mk_dh_keygen(point, le(m, 32)), point.raw) == (1, bytes(48))


@pytest.mark.parametrize("build", ["32", "fast countermeasures"])
def test_outputs_on_top_of_inputs(build):
    library, secret, message = load(*BUILDS[build]), bytes(range(32)), bytes(range(96))
    public, length = sig.keygen(secret).public, ctypes.c_size_t(96)
    key = ctypes.create_string_buffer(secret, 100)
    assert library.mk_keygen(key, key) == 0
    assert key.raw[-32:] == public
    shared = ctypes.create_string_buffer(message, 96)
    assert library.mk_sign(shared, key, shared, length) == 0
    assert library.mk_sign(key, key, message, length) == 0
    assert sig.verify(public, message, shared.raw[:48]) and sig.verify(
        public, message, key.raw[:48]
    )
    for function in ("dh_exchange", "scalarmult"):
        shared = ctypes.create_string_buffer(secret, 48)
        assert getattr(library, f"mk_{function}")(shared, shared, dh.BASE_POINT) == 0
        assert shared.raw == getattr(dh, function)(secret, dh.BASE_POINT)


def test_a_refusal_leaves_zeros():
    refusals = [
        ("mk_dh_exchange", *case.inputs)
        for case in all_cases()
        if case.operation.name == "dh_exchange" and case.expected.result is Result.INVALID
    ]
    assert refusals
    for function, secret, point in [*refusals, ("mk_scalarmult", le(5, 32), le(Q) + le(1) * 2)]:
        result = ctypes.create_string_buffer(b"\xaa" * 48, 48)
        assert (getattr(load(), function)(result, secret, point), result.raw) == (1, bytes(48))


@pytest.mark.parametrize(
    "switches", [(), ("-DMK_LIMB64", "-DMK_PORTABLE", "-DMK_FAST", "-DMK_COUNTERMEASURES")]
)
def test_sanitizers(switches, tmp_path):
    flags = ("-O1", "-shared", "-fPIC", "-fsanitize=address,undefined", "-fno-sanitize-recover")
    library = compiled([*SOURCES, GLUE], *flags, *switches)
    cases = [case for case in all_cases() if case.operation.layer < 4 or case.tc_id % 4 == 1]
    (tmp_path / "cases").write_bytes(pickle.dumps(cases))
    script = (
        "import ctypes, pickle, sys; from tools.builds.host_library import mistakes;"
        "print(mistakes(ctypes.CDLL(sys.argv[1]), pickle.load(open(sys.argv[2], 'rb'))))"
    )
    environment = os.environ | {
        "LD_PRELOAD": tools.run(["gcc", "-print-file-name=libasan.so"], 60).strip(),
        "ASAN_OPTIONS": "detect_leaks=0",
        "PYTHONMALLOC": "malloc",
        "PYCRYPTODOME_DISABLE_DEEPBIND": "1",
        "PYTHONPATH": str(support.ROOT / "tests"),
    }
    command = [sys.executable, "-c", script, library, tmp_path / "cases"]
    assert tools.run(command, 300, env=environment) == "[]\n"
