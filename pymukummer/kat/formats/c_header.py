"""A C header, whose data stays in flash on AVR."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, starmap

from ...operations import Result
from ..case import Case, Flag
from ..suite import Suite
from .content import VERSION, description, facts, length_size, padded_outputs

# On AVR, pgm_read reaches only the first 64 KB. A part may pass this size by one sequence of cases.
_PART_SIZE = 54 * 1024
_OVERHEAD = 12  # A case takes this many bytes on AVR besides its inputs and outputs.

_COMMON = f"""
#include <stdint.h>

#ifndef MK_VECTORS_VERSION
#define MK_VECTORS_VERSION {VERSION}
#ifdef __AVR__
#include <avr/pgmspace.h>
#define MK_VECTORS_FLASH PROGMEM /* read with memcpy_P and pgm_read_ptr */
#else
#define MK_VECTORS_FLASH
#endif
enum {{ {", ".join(f"MK_RESULT_{result.name}" for result in Result)} }};
#endif

"""


def _braced(data: bytes) -> str:
    return "{" + (",".join(f"0x{byte:02x}" for byte in data) or "0") + "}"


def write(suite: Suite, cases: Iterable[Case]) -> Iterator[str]:
    operation = suite.operation
    parts, name = operation.inputs + operation.outputs, f"mk_{operation.name}"
    notes = *(f"{key}: {value}" for key, value in facts(suite).items()), *description(suite)
    yield "/*\n" + "".join(f" * {line}\n" for line in notes) + " */\n"
    yield f"#ifndef {name.upper()}_VECTORS_H\n#define {name.upper()}_VECTORS_H\n{_COMMON}"
    yield f"#define {name.upper()}_CASES {len(suite)}\n\ntypedef struct {{\n    uint32_t tc_id;\n"
    yield "    uint8_t result;\n    uint8_t policy; /* only an input check decides the case */\n"
    for part in parts:
        if part.size is None:
            yield f"    const uint8_t *{part.name};\n"
            yield f"    uint{8 * length_size(suite)}_t {part.name}_length;\n"
        else:
            yield f"    uint8_t {part.name}[{part.size}];\n"
    yield f"}} {name}_case;\n"
    # Each case is an object of its own, because avr-gcc allows no array over 32 KB.
    starts, size = [1], 0
    for case in cases:
        case_size = sum(map(len, case.inputs)) + operation.output_size + _OVERHEAD
        if size + case_size > _PART_SIZE and not case.follows:
            starts, size = [*starts, case.tc_id], 0
        size += case_size
        yield from _case(case, name)
    yield from _table(name, [*starts, len(suite) + 1])
    yield "\n#endif\n"


def _case(case: Case, name: str) -> Iterator[str]:
    yield f"\n/* {case.comment} */\n"
    values = [f"{case.tc_id}, MK_RESULT_{case.expected.result.name}"]
    values.append(str(int(Flag.POLICY in case.flags)))
    parts = case.operation.inputs + case.operation.outputs
    for part, value in zip(parts, case.inputs + padded_outputs(case), strict=True):
        if part.size is None:
            array = f"{name}_{part.name}_{case.tc_id}"
            yield f"static const uint8_t {array}[] MK_VECTORS_FLASH = {_braced(value)};\n"
            values.append(f"{array}, {len(value)}")
        else:
            values.append(f"\n    {_braced(value)}")
    members = ", ".join(values).replace(" \n", "\n")
    yield f"static const {name}_case {name}_{case.tc_id} MK_VECTORS_FLASH = {{{members}}};\n"


def _table(name: str, bounds: list[int]) -> Iterator[str]:
    """The pointers to the cases. An optimising compiler drops the cases of the other parts."""
    count, macro = len(bounds) - 1, name.upper()
    yield f"\n#define {macro}_PARTS {count}\n"
    if count > 1:
        yield "#if defined(__AVR__) && !defined(MK_VECTORS_PART)\n"
        yield f'#error "This exceeds 64 KB: define MK_VECTORS_PART as 1 to {count} in turn."\n'
        yield "#endif\n"
    yield f"static const {name}_case *const {name}_cases[] MK_VECTORS_FLASH = {{\n"
    for part, numbers in enumerate(starmap(range, pairwise(bounds)), 1):
        yield f"#if !defined(MK_VECTORS_PART) || MK_VECTORS_PART == {part}\n" if count > 1 else ""
        yield from (f"    &{name}_{tc_id},\n" for tc_id in numbers)
        yield "#endif\n" if count > 1 else ""
    yield "};\n"
    if count > 1:
        yield f"#ifdef MK_VECTORS_PART\n#undef {macro}_CASES\n#define {macro}_CASES"
        yield f" ((int)(sizeof {name}_cases / sizeof *{name}_cases))\n#endif\n"
