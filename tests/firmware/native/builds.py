"""The extension in each configuration, with the harness's operations beside its own."""

import ctypes
import importlib.util
import sysconfig
from functools import cache
from pathlib import Path

import pytest

from pymukummer.targets import tools
from tools.builds.host_library import GLUE, LIBRARY

import support

HERE = Path(__file__).parent
EXTENSION = support.ROOT / "extension"
EMULATED = ("-include", str(HERE / "emulated_ifma.h"), "-Wno-psabi")
SANITIZED = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
BUILDS = {
    "gcc": ("gcc", "-O3"),
    "clang": ("clang", "-O3"),
    "plain": ("gcc", "-O3", "-DMK_PLAIN_C"),
    "emulated": ("gcc", "-O2", *EMULATED),
    "sanitized": ("gcc", *SANITIZED, *EMULATED),
    "sanitized plain": ("gcc", *SANITIZED, "-DMK_PLAIN_C"),
}
_COMMON = [
    *("-std=c99", "-Wall", "-Wextra", "-Werror", "-fPIC", "-fno-semantic-interposition"),
    *(f"-include{EXTENSION / 'switches.h'}", f"-I{LIBRARY}", f"-I{GLUE.parent}", f"-I{EXTENSION}"),
    "-DPy_LIMITED_API=0x030B0000",
    f"-I{sysconfig.get_path('include')}",
]


@cache
def built(name):
    """The folder that holds `_native.so` and `secrets`."""
    compiler, *flags = BUILDS[name]
    support.need(compiler, "valgrind")
    if "-include" in flags and "avx2" not in module("gcc").paths():
        pytest.skip("the emulation of IFMA needs AVX2")
    sanitizers = [flag for flag in flags if "sanitize" in flag]

    def make(work):
        def run(*arguments):
            tools.run([compiler, *_COMMON, *arguments], 300, cwd=work)

        run(*flags, "-pedantic", "-c", EXTENSION / "engine.c")
        # The harness also verifies images, which the extension leaves to Python.
        others = EXTENSION / "module.c", GLUE, LIBRARY / "image.c"
        run(*sanitizers, "-shared", "engine.o", *others, "-o", "_native.so")
        if not sanitizers:
            run("-O1", "engine.o", HERE / "secrets.c", "-o", "secrets")

    folders = LIBRARY, GLUE.parent, EXTENSION, HERE
    sources = sorted(path for folder in folders for path in folder.rglob("*.[ch]"))
    return tools.cached("native-test", [Path(__file__), *_COMMON, name, *sources], make)


def load(file):
    spec = importlib.util.spec_from_file_location("under_test._native", file)
    return importlib.util.module_from_spec(spec)


@cache
def module(name):
    return load(built(name) / "_native.so")


def each_path(native):
    """Put each path in use in turn. The last is the one that was in use before."""
    for path in native.paths():
        native.use_path(path)
        yield path


def operations(native):
    return ctypes.CDLL(native.__file__)
