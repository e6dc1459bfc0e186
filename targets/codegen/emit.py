"""The text of the generated C files."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pymukummer.params import N

from .formulas import HARNESS, LIBRARY, Formula
from .slots import Step

FIRMWARE = Path(__file__).parent.parent / "firmware"
_NOTICE = "Generated from the model by `python -m pymukummer.targets.codegen`: do not edit."


def _element(value: int) -> str:
    words = (f"0x{value >> shift & 0xFFFFFFFF:08x}" for shift in (96, 64, 32, 0))
    return f"MK_FE({', '.join(words)})"


def _array(declaration: str, items: Sequence[str], per_line: int) -> str:
    lines = (", ".join(items[i : i + per_line]) for i in range(0, len(items), per_line))
    return f"{declaration} MK_FLASH = {{\n" + "".join(f"    {line},\n" for line in lines) + "};"


def _file(summary: str, blocks: Iterable[str]) -> str:
    return f"/* {summary}\n * {_NOTICE} */\n" + "\n\n".join(blocks) + "\n"


def _header(summary: str, guard: str, blocks: Iterable[str]) -> str:
    return _file(summary, [f"#ifndef {guard}\n#define {guard}", *blocks, "#endif"])


class Tables:
    """Programs as C, and the constants and factors that they share."""

    def __init__(self) -> None:
        self._constants: dict[int, int] = {}
        self._factors: dict[int, int] = {}

    def _step(self, step: Step) -> str:
        op, r, a, b = step
        if op == "load":
            a = self._constants.setdefault(a, len(self._constants))
        elif op == "mul_small":
            b = self._factors.setdefault(b, len(self._factors))
        return f"{{MK_{op.upper()}, {r}, {a}, {b}}}"

    def program(self, declaration: str, steps: Iterable[Step]) -> str:
        return _array(declaration, [*map(self._step, steps)], 4)

    def shared(self) -> list[str]:
        """To be written once every program has been."""
        return [
            _array("const mk_fe mk_constants[]", [*map(_element, self._constants)], 1),
            _array("const uint16_t mk_factors[]", [*map(str, self._factors)], 12),
        ]


def _formula(tables: Tables, formula: Formula) -> tuple[str, str, str]:
    """What it takes, its array's declaration, and that array."""
    program = formula.program()
    summary = f"/* {formula.signature} */\n#define MK_{formula.name.upper()}_SLOTS {program.slots}"
    declaration = f"const mk_step mk_formula_{formula.name}[]"
    return summary, declaration, tables.program(declaration, program.steps)


def files() -> dict[Path, str]:
    tables = Tables()
    library = [_formula(tables, formula) for formula in LIBRARY]
    harness = [_formula(tables, formula) for formula in HARNESS]
    order = [f"0x{byte:02x}" for byte in N.to_bytes(32, "little")]
    return {
        FIRMWARE / "library/formulas.h": _header(
            "Programs for mk_run: what each takes and gives, and the slots that it needs.",
            "MK_FORMULAS_H",
            [
                '#include "interpreter.h"',
                "/* N, lowest byte first. */\nextern const uint8_t mk_order[32] MK_FLASH;",
                *(f"{summary}\nextern {name} MK_FLASH;" for summary, name, _ in library),
            ],
        ),
        FIRMWARE / "library/formulas.c": _file(
            "The programs of formulas.h.",
            [
                '#include "formulas.h"',
                _array("const uint8_t mk_order[32]", order, 16),
                *tables.shared(),
                *(array for _, _, array in library),
            ],
        ),
        FIRMWARE / "harness/library_formulas.h": _header(
            "Programs that the library has only inside longer ones, for library_ops.c.",
            "MK_LIBRARY_FORMULAS_H",
            [
                '#include "interpreter.h"',
                *(f"{summary}\nstatic {array}" for summary, _, array in harness),
            ],
        ),
    }
