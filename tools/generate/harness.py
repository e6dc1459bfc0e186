"""What the table of operations decides: the harness's dispatch and the protocol's table."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path

from pymukummer.operations import OPERATIONS, Layer, Operation, Part

from ..checkout import ROOT
from . import NOTICE

_HEADER = """\
/* The operations that a device can offer. Define those that you have; the rest are skipped.
 * {notice}
 *
 * Each returns 0, or anything else to refuse its input. Sizes are in bytes. Integers are
 * little-endian, and a field element is a 16-byte integer modulo q = 2^127 - 1.
 */
#ifndef MK_OPERATIONS_H
#define MK_OPERATIONS_H

#include <stddef.h>
#include <stdint.h>

#ifndef HARNESS_OPTIONAL
#define HARNESS_OPTIONAL
#endif

#ifdef __cplusplus
extern "C" {{
#endif

/* Define this too: 1 if the field elements that inner operations return may be q or more. */
extern const uint8_t harness_lazy;

{declarations}
#ifdef __cplusplus
}}
#endif

#endif
"""

_DISPATCH = """\
/* From an opcode to its function.
 * {notice} */
#include "dispatch.h"

/* An operation that nobody defines has a null address. */
#define HARNESS_OPTIONAL __attribute__((weak))
#include "operations.h"

{calls}
#define OFFER(name, inputs, message, first, outputs) \\
    (op_##name ? describe(found, call_##name, inputs, message, first, outputs) : 0)
#define INNER(...) (HARNESS_PUBLIC_ONLY ? 0 : OFFER(__VA_ARGS__))

static int describe(harness_operation *found, harness_function *function, uint16_t input_size,
                    uint8_t takes_message, uint8_t first_size, uint8_t output_size)
{{
    found->function = function;
    found->input_size = input_size;
    found->takes_message = takes_message;
    found->first_size = first_size;
    found->output_size = output_size;
    return 1;
}}

int harness_find(uint8_t opcode, harness_operation *found)
{{
    switch (opcode) {{
{rows}
    default: return 0;
    }}
}}
"""


def layout(parts: Sequence[Part]) -> str:
    return ", ".join(f"{part.name} {part.size or '(any)'}" for part in parts) or "none"


def prototype(operation: Operation) -> str:
    parameters = [f"uint8_t *{_c_name(part)}" for part in operation.outputs]
    parameters += [f"const uint8_t *{_c_name(part)}" for part in operation.inputs]
    parameters += ["size_t length"] * _takes_message(operation)
    start = f"int op_{operation.name}("
    # Break lines between parameters only.
    text = start + ", ".join(p.replace(" ", "~") for p in parameters) + ")"
    return textwrap.fill(text, 99, subsequent_indent=" " * len(start)).replace("~", " ")


def _c_name(part: Part) -> str:
    return "public_key" if part.name == "public" else part.name  # which C++ reserves


def _takes_message(operation: Operation) -> bool:
    return operation.inputs[-1].size is None


def _summary(operation: Operation) -> str:
    return " ".join(operation.summary.split())


def _declaration(operation: Operation) -> str:
    summary = textwrap.fill(_summary(operation), 97, subsequent_indent=" * ")
    sizes = f"In: {layout(operation.inputs)}. Out: {layout(operation.outputs)}."
    return f"/* {summary}\n * {sizes} */\nHARNESS_OPTIONAL\n{prototype(operation)};\n"


def _addresses(buffer: str, parts: Sequence[Part]) -> list[str]:
    offsets = [sum(part.size or 0 for part in parts[:i]) for i in range(len(parts))]
    return [f"b->{buffer} + {offset}" if offset else f"b->{buffer}" for offset in offsets]


def _call(operation: Operation) -> str:
    arguments = ["b->first"] * bool(operation.outputs) + _addresses("out", operation.outputs)[1:]
    arguments += _addresses("in", operation.inputs)
    arguments += ["b->message_size"] * _takes_message(operation)
    return (
        f"static int call_{operation.name}(const harness_buffers *b)\n"
        f"{{\n    return op_{operation.name}({', '.join(arguments)});\n}}\n"
    )


def _offer(operation: Operation) -> str:
    first = operation.outputs[0].size if operation.outputs else 0
    macro = "OFFER" if operation.layer is Layer.PROTOCOL else "INNER"
    return (
        f"    case 0x{operation.opcode:02x}: return {macro}({operation.name},"
        f" {operation.input_size}, {_takes_message(operation):d}, {first},"
        f" {operation.output_size});"
    )


def _table_row(operation: Operation) -> str:
    summary = _summary(operation).replace("|", r"\|")
    return (
        f"| `{operation.opcode:02x}` | `{operation.name}` | {layout(operation.inputs)}"
        f" | {layout(operation.outputs)} | {summary} |\n"
    )


def files() -> dict[Path, str]:
    table = OPERATIONS.values()
    harness, page = ROOT / "targets/firmware/harness", ROOT / "docs/reference/protocol.md"
    rows = "".join(map(_table_row, table))
    return {
        harness / "operations.h": _HEADER.format(
            notice=NOTICE, declarations="\n".join(map(_declaration, table))
        ),
        harness / "dispatch.c": _DISPATCH.format(
            notice=NOTICE, calls="\n".join(map(_call, table)), rows="\n".join(map(_offer, table))
        ),
        page: re.sub(
            r"(\| Opcode \|.*\n.*\n)(\|.*\n)*", lambda m: m[1] + rows, page.read_text("utf-8")
        ),
    }
