"""Every code path of the 64-bit back end: its answers, its memory and its secrets."""

import os
import pickle
import random
import sys
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
from firmware.native import builds, differential

from pymukummer import kat
from pymukummer.encoding import le
from pymukummer.errors import InputError, ToolError
from pymukummer.operations import OPERATIONS, Expected, Result
from pymukummer.params import Q
from pymukummer.targets import tools
from tools.builds.host_library import mistakes

import support

_OTHERS = [pytest.param(name, marks=pytest.mark.slow) for name in ("clang", "plain", "emulated")]
OPTIMISED = ["gcc", *_OTHERS]
LIMITS = [0, 1, 2, 2**64 - 1, 2**64, Q - 1, Q, Q + 1, Q + 2, 2**128 - 2**64, 2 * Q, 2 * Q + 1]


def extreme_cases():
    """Unreduced elements and full limbs, which the back end has to take."""
    draw, limits = random.Random(0), [le(x) for x in LIMITS]

    def elements(count):
        return b"".join(draw.choices(draw.sample(limits, 2), k=count))

    rows = [
        *product(("field_reduce", "field_neg", "field_sqr"), limits),
        *product(("field_add", "field_sub", "field_mul"), limits, limits),
        *product(["field_mul_small"], limits, [b"\xff\xff"]),
        *(("hadamard", elements(4)) for _ in range(100)),
        *(("xdbladd", elements(4), elements(4), elements(3)) for _ in range(300)),
        *(("ladder", draw.randbytes(32), elements(3), b"\x09") for _ in range(100)),
        *(("shake128", draw.randbytes(size)) for size in range(350)),
    ]
    for name, *inputs in rows:
        with suppress(InputError):  # the answer is all zeros, which is no point
            expected = Expected(Result.VALID, OPERATIONS[name].expect(*inputs).outputs)
            yield kat.Case(OPERATIONS[name], 0, b"".join(inputs).hex(), (), (*inputs,), expected)


@cache
def workload():
    vectors = [case for operation in OPERATIONS.values() for case in kat.cases(operation)]
    extremes = list(extreme_cases())
    assert sum(case.operation.name == "xdbladd" for case in extremes) > 100
    return [*support.interop_cases(), *vectors, *extremes], differential.questions(40)


def check(native, cases, asked):
    for path in builds.each_path(native):
        assert mistakes(builds.operations(native), cases) == [], path
        assert differential.disagreements(native, asked) == [], path


@pytest.mark.parametrize("build", OPTIMISED)
def test_vectors_and_random_inputs(build):
    check(builds.module(build), *workload())


def test_the_installed_extension():
    from pymukummer import _native

    for path in builds.each_path(_native):
        assert differential.disagreements(_native, workload()[1]) == [], path


def test_a_wrong_answer_would_show():
    native = builds.module("gcc")
    wrong = SimpleNamespace(**vars(native) | {"dh_exchange": native.scalarmult})
    assert {name for name, _ in differential.disagreements(wrong, workload()[1])} == {"dh_exchange"}


def in_a_new_process(script, *arguments, **environment):
    environment |= {"PYTHONPATH": str(support.ROOT / "tests")}
    return tools.run([sys.executable, "-c", script, *arguments], 500, env=os.environ | environment)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("build", "paths"), [("sanitized", "scalar avx2 ifma"), ("sanitized plain", "scalar")]
)
def test_under_asan_and_ubsan(build, paths, tmp_path):
    file = builds.built(build) / "_native.so"
    (tmp_path / "workload").write_bytes(pickle.dumps(workload()))
    script = """
import pickle, sys
from firmware.native import builds, test_paths
native = builds.load(sys.argv[1])
test_paths.check(native, *pickle.load(open(sys.argv[2], "rb")))
print(*native.paths())
"""
    printed = in_a_new_process(
        script,
        file,
        tmp_path / "workload",
        LD_PRELOAD=tools.run(["gcc", "-print-file-name=libasan.so"], 60).strip(),
        ASAN_OPTIONS="detect_leaks=0",
        PYTHONMALLOC="malloc",
        PYCRYPTODOME_DISABLE_DEEPBIND="1",
    )
    assert printed.strip() == paths


@pytest.mark.skipif(not Path("/proc/cpuinfo").exists(), reason="it reads Linux's list of features")
def test_the_best_path_of_this_cpu_is_chosen():
    features = set(Path("/proc/cpuinfo").read_text().split())
    best = "ifma" if "avx512ifma" in features else "avx2" if "avx2" in features else "scalar"
    assert builds.module("gcc").paths()[-1] == builds.module("clang").paths()[-1] == best


@pytest.mark.slow
def test_ifma_is_chosen_only_if_it_agrees_with_the_scalar_ladder():
    assert builds.module("emulated").paths()[-1] == "ifma"
    script = "from firmware.native import builds; print(*builds.module('emulated').paths())"
    assert in_a_new_process(script, FAULTY_IFMA="1").split() == ["scalar", "avx2"]


@pytest.mark.parametrize("build", OPTIMISED)
def test_no_branch_or_address_depends_on_a_secret(build):
    command = ["valgrind", "-q", "--error-exitcode=9", builds.built(build) / "secrets"]
    paths = set(builds.module(build).paths())
    # Valgrind hides AVX-512 from the program.
    assert int(tools.run(command, 300)) == len(paths if build == "emulated" else paths - {"ifma"})


@pytest.mark.parametrize("build", OPTIMISED[:-1])
def test_no_secret_stays_on_the_stack(build):
    assert int(tools.run([builds.built(build) / "secrets"], 60)) == len(
        builds.module(build).paths()
    )


def test_a_leak_would_show():
    leaky = [builds.built("gcc") / "secrets", "verify"]
    with pytest.raises(ToolError, match="status 1"):
        tools.run(leaky, 60)
    with pytest.raises(ToolError, match="status 9"):
        tools.run(["valgrind", "-q", "--error-exitcode=9", *leaky], 300)
