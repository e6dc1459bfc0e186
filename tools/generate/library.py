"""The C library's generated files: its formulas, their constants, and the comb's tables."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pymukummer import comb
from pymukummer.params import N_TWIST, N
from pymukummer.targets.fpga.tools.headers import c_header

from ..checkout import ROOT
from . import NOTICE
from .accumulator import accumulate
from .formulas import COMB_ADD, COUNTERMEASURES, FAST, HARNESS, LANES, LIBRARY, QDSA, Formula
from .slots import Step

_FIRMWARE = ROOT / "targets/firmware"
_HOW_TO_READ = """
 *
 * A step is (operation, r, a, b), on the slots that interpreter.h describes. The comment beside it
 * says the same in terms of values, or names the value that it loads or moves. Values have the
 * names of the model's variables, in the function last named after "in". Points are in the
 * papers' order: (u1, u0, v1, v0) on the Jacobian, and (x, y, z, t) on the Kummer surface.
 *"""


def _element(value: int) -> str:
    words = (f"0x{value >> shift & 0xFFFFFFFF:08x}" for shift in (96, 64, 32, 0))
    return f"MK_FE({', '.join(words)})"


def _enum(comment: str, names: Iterable[str]) -> str:
    return f"/* {comment} */\nenum {{\n" + "".join(f"    {name},\n" for name in names) + "};"


def _explained(code: str, step: Step) -> str:
    return f"{code:43} /* {step.formula} */"


def _file(summary: str, blocks: Iterable[str]) -> str:
    return f"/* {summary}\n * {NOTICE} */\n" + "\n\n".join(blocks) + "\n"


def _header(summary: str, guard: str, blocks: Iterable[str]) -> str:
    return _file(summary, [f"#ifndef {guard}\n#define {guard}", *blocks, "#endif"])


class _Item(NamedTuple):
    """An array in flash."""

    comment: str
    name: str  # The name includes the array's type.
    lines: Sequence[str]
    macros: str = ""  # These macros go with the array's declaration.

    def declared(self) -> str:
        return f"/* {self.comment} */\n{self.macros}extern {self.name};"

    def defined(self, prefix: str = "") -> str:
        body = "".join(f"    {line}\n" for line in self.lines)
        return f"/* {self.comment} */\n{prefix}{self.name} MK_FLASH = {{\n{body}}};"


class _Tables:
    """Programs as C, and the constants that they share, each with its name in C."""

    def __init__(self) -> None:
        self.constants: dict[int, str] = {}

    def _step(self, step: Step) -> str:
        op, r, a, b, formula = step
        first = self.constants.setdefault(a, f"MK_K_{formula.upper()}") if op == "load" else a
        operands = f"MK_FACTOR({b})" if op == "mul_small" else f"{first}, {b}"
        return _explained(f"MK_STEP(MK_{op.upper()}, {r}, {operands}),", step)

    def formula(self, formula: Formula) -> _Item:
        program, name = formula.program(), f"const uint8_t mk_formula_{formula.name}[]"
        steps = [*map(self._step, program.steps)]
        return _Item(formula.signature, name, steps, _slots(formula, program.slots))


def _slots(formula: Formula, slots: int) -> str:
    return f"#define MK_{formula.name.upper()}_SLOTS {slots}\n"


def _comb_add() -> str:
    """The comb's addition as the macros of backend.h, since it runs too often to be interpreted."""
    *steps, end = COMB_ADD.program().steps
    lines = [
        _explained(" ".join(f"{x.name}({', '.join(map(str, x.slots))})" for x in parts), step)
        for step, parts in groupby(accumulate(steps, COMB_ADD.arguments["sum"]), lambda x: x.step)
    ]
    return "\n".join([f"/* {COMB_ADD.signature} */", *lines, f"/* {end.formula} */"])


def _scalar(name: str, meaning: str, value: int) -> _Item:
    data = value.to_bytes(32, "little")
    rows = [" ".join(f"0x{byte:02x}," for byte in half) for half in (data[:16], data[16:])]
    declared = f"const uint8_t {name}[32] MK_ALIGNED_AS(mk_limb)"  # It is copied by limbs.
    return _Item(f"{meaning}, lowest byte first.", declared, rows)


def _only_with(switch: str, items: Sequence[_Item]) -> list[str]:
    return [f"#ifdef {switch}", *(item.defined() for item in items), "#endif"]


def _comb_tables() -> _Item:
    tables = [["{" + ",\n      ".join(map(_element, P)) + "}" for P in t] for t in comb.tables()]
    return _Item(
        "The points of the comb, as pymukummer/comb/__init__.py lays them out.",
        "const mk_fe mk_comb_tables[MK_COMB_TABLES][MK_COMB_ENTRIES][4]",
        ["{" + ",\n     ".join(entries) + "}," for entries in tables],
        "".join(
            f"#define MK_COMB_{size} {getattr(comb, size)}\n"
            for size in ("TEETH", "ROUNDS", "TABLES", "ENTRIES")
        ),
    )


def files() -> dict[Path, str]:
    tables, points = _Tables(), _comb_tables()
    always = [*map(tables.formula, LIBRARY), _scalar("mk_order", "The group's order N", N)]
    fast = [*map(tables.formula, FAST)]
    lanes = [*map(tables.formula, LANES)]
    countermeasures = [
        *map(tables.formula, COUNTERMEASURES),
        _scalar("mk_twist_order", "The twist's order N'", N_TWIST),
    ]
    harness = [*map(tables.formula, HARNESS)]
    qdsa = [*map(tables.formula, QDSA)]
    constants = _Item(
        "What MK_LOAD loads. pymukummer/params.py derives the curve's, and comb.py the shift's.",
        "const mk_fe mk_constants[]",
        [f"[{name}] = {_element(x)}," for x, name in tables.constants.items()],
    )
    return {
        _FIRMWARE / "library/formulas.h": _header(
            "Programs for mk_run: what each takes and gives, and the slots that it needs.",
            "MK_FORMULAS_H",
            [
                '#include "interpreter.h"',
                _enum("The places in mk_constants.", tables.constants.values()),
                *(item.declared() for item in (*always, *fast, *lanes, points, *countermeasures)),
                f"/* mk_comb_add, of backend.h: {COMB_ADD.signature} */\n"
                + _slots(COMB_ADD, COMB_ADD.program().slots).rstrip(),
            ],
        ),
        _FIRMWARE / "library/formulas.c": _file(
            "The programs of formulas.h, recorded from the model's own functions." + _HOW_TO_READ,
            [
                '#include "formulas.h"',
                *(item.defined() for item in (constants, *always)),
                *_only_with("MK_FAST", fast),
                *_only_with("MK_COMB_IN_LANES", lanes),
                *_only_with("MK_COUNTERMEASURES", countermeasures),
            ],
        ),
        _FIRMWARE / "library/comb_add.h": _file(
            "The body of mk_comb_add, in C or assembly: see backend.h.", [_comb_add()]
        ),
        _FIRMWARE / "library/comb_tables.c": _file(
            "Multiples of the generator, for base_comb.c.",
            ['#include "formulas.h"', *_only_with("MK_FAST", [points])],
        ),
        _FIRMWARE / "library/mukummer_axi.h": c_header(),
        _FIRMWARE / "library/qdsa/qdsa_formulas.h": _header(
            "qDSA's programs for mk_run.",
            "MK_QDSA_FORMULAS_H",
            ['#include "../formulas.h"', *(item.declared() for item in qdsa)],
        ),
        _FIRMWARE / "library/qdsa/qdsa_formulas.c": _file(
            "The programs of qdsa_formulas.h, recorded from the model's functions." + _HOW_TO_READ,
            ['#include "qdsa_formulas.h"', *(item.defined() for item in qdsa)],
        ),
        _FIRMWARE / "harness/library_formulas.h": _header(
            "Programs that the library has only inside longer ones, for library_ops.c.",
            "MK_LIBRARY_FORMULAS_H",
            ['#include "formulas.h"', *(x.defined(f"{x.macros}static ") for x in harness)],
        ),
    }
