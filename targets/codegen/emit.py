"""The text of the generated C files."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pymukummer import comb
from pymukummer.params import N_TWIST, N

from .accumulator import accumulate
from .formulas import COMB_ADD, COUNTERMEASURES, FAST, HARNESS, LIBRARY, Formula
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


class _Item(NamedTuple):
    comment: str
    declaration: str
    definition: str


def _summary(formula: Formula, slots: int) -> str:
    return f"/* {formula.signature} */\n#define MK_{formula.name.upper()}_SLOTS {slots}"


def _formula(tables: Tables, formula: Formula) -> _Item:
    program = formula.program()
    name = f"const mk_step mk_formula_{formula.name}[]"
    summary = _summary(formula, program.slots)
    return _Item(summary, f"extern {name} MK_FLASH;", tables.program(name, program.steps))


def _comb_add() -> _Item:
    """It runs too often to be interpreted. A line of its body ends with each store."""
    program = COMB_ADD.program()
    body = "".join(
        f"{name}({', '.join(map(str, slots))})" + ("\n" if name == "PUT" else " ")
        for name, slots in accumulate(program.steps[:-1], COMB_ADD.arguments["sum"])
    )
    note = "/* This one is mk_comb_add, of backend.h. */"
    return _Item(_summary(COMB_ADD, program.slots), note, body.rstrip())


def _scalar(name: str, symbol: str, value: int) -> _Item:
    name = f"const uint8_t {name}[32]"
    array = _array(name, [f"0x{byte:02x}" for byte in value.to_bytes(32, "little")], 16)
    return _Item(f"/* {symbol}, lowest byte first. */", f"extern {name} MK_FLASH;", array)


def _only_with(switch: str, items: Sequence[_Item]) -> list[str]:
    return [f"#ifdef {switch}", *(item.definition for item in items), "#endif"]


def _comb_tables() -> _Item:
    def entry(P: Sequence[int]) -> str:
        return "{" + ",\n      ".join(map(_element, P)) + "}"

    sizes = ("TEETH", "ROUNDS", "TABLES", "ENTRIES")
    name = "const mk_fe mk_comb_tables[MK_COMB_TABLES][MK_COMB_ENTRIES][4]"
    return _Item(
        "/* The shape of the comb, and its points. */\n"
        + "\n".join(f"#define MK_COMB_{size} {getattr(comb, size)}" for size in sizes),
        f"extern {name} MK_FLASH;",
        _array(name, ["{" + ",\n     ".join(map(entry, t)) + "}" for t in comb.tables()], 1),
    )


def files() -> dict[Path, str]:
    tables = Tables()
    always, fast, countermeasures, harness = (
        [_formula(tables, formula) for formula in formulas]
        for formulas in (LIBRARY, FAST, COUNTERMEASURES, HARNESS)
    )
    always.append(_scalar("mk_order", "N", N))
    countermeasures.append(_scalar("mk_twist_order", "N'", N_TWIST))
    addition, points = _comb_add(), _comb_tables()
    declared = (*always, *fast, addition, points, *countermeasures)
    return {
        FIRMWARE / "library/formulas.h": _header(
            "Programs for mk_run: what each takes and gives, and the slots that it needs.",
            "MK_FORMULAS_H",
            ['#include "interpreter.h"', *(f"{x.comment}\n{x.declaration}" for x in declared)],
        ),
        FIRMWARE / "library/formulas.c": _file(
            "The programs of formulas.h.",
            [
                '#include "formulas.h"',
                *tables.shared(),
                *(item.definition for item in always),
                *_only_with("MK_FAST", fast),
                *_only_with("MK_COUNTERMEASURES", countermeasures),
            ],
        ),
        FIRMWARE / "library/comb_add.h": _file(
            "The body of mk_comb_add, in C or assembly: see backend.h.", [addition.definition]
        ),
        FIRMWARE / "library/comb_tables.c": _file(
            "Multiples of the generator, for base_comb.c.",
            ['#include "formulas.h"', *_only_with("MK_FAST", [points])],
        ),
        FIRMWARE / "harness/library_formulas.h": _header(
            "Programs that the library has only inside longer ones, for library_ops.c.",
            "MK_LIBRARY_FORMULAS_H",
            ['#include "interpreter.h"', *(f"{x.comment}\nstatic {x.definition}" for x in harness)],
        ),
    }
