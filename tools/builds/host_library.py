"""The C library as a host shared object, whose operations Python calls directly."""

import ctypes
from functools import cache

from pymukummer.kat import Placement, grade
from pymukummer.targets import tools
from tools import checkout

FIRMWARE = checkout.ROOT / "targets" / "firmware"
LIBRARY = FIRMWARE / "library"
SOURCES = [
    path
    for folder in (".", "qdsa", "backend/portable")
    for path in sorted((LIBRARY / folder).glob("*.c"))
]
GLUE = FIRMWARE / "harness" / "library_ops.c"
STRICT = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic"]


def compiled(sources, *flags, compiler="gcc"):
    checkout.need(compiler)
    command = [compiler, *STRICT, *flags, f"-I{LIBRARY}", f"-I{GLUE.parent}"]
    headers = sorted([*LIBRARY.rglob("*.h"), *GLUE.parent.glob("*.h")])
    folder = tools.cached(
        "library-test",
        [*command, *sources, *headers],
        lambda work: tools.run([*command, *sources, "-o", work / "out"], 300),
    )
    return folder / "out"


@cache
def load(*switches):
    return ctypes.CDLL(compiled([*SOURCES, GLUE], "-O2", "-shared", "-fPIC", *switches))


def answer(library, operation, inputs, placement=Placement()):  # noqa: B008
    """The outputs, or None for a refusal."""

    def buffer(data):
        padded = bytes(placement.misaligned) + data
        whole = ctypes.create_string_buffer(padded, len(padded))
        return (ctypes.c_char * len(data)).from_buffer(whole, placement.misaligned)

    given = [buffer(data) for data in inputs]
    outputs = [buffer(b"\xaa" * part.size) for part in operation.outputs]
    if placement.alias is not None:
        outputs[0] = given[placement.alias]
    length = [ctypes.c_size_t(len(inputs[-1]))] * (operation.inputs[-1].size is None)
    refused = getattr(library, f"op_{operation.name}")(*outputs, *given, *length)
    return None if refused else tuple(output.raw for output in outputs)


def mistakes(library, cases):
    def is_wrong(case):
        outputs = answer(library, case.operation, case.inputs, case.placement)
        return grade(case, outputs, lazy=True, hedged=hasattr(library, "mk_next_swap"))

    return [(case.operation.name, case.tc_id, case.comment) for case in cases if is_wrong(case)]
