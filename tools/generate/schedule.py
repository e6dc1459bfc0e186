"""A picture of the FPGA core's schedule for one ladder step, drawn from its program."""

from itertools import groupby

from pymukummer.targets.fpga.microcode.isa import (
    HADAMARD_DELAY,
    LATENCY,
    SCALER_DELAY,
    File,
    Instruction,
)
from pymukummer.targets.fpga.microcode.programs import programs

_CELL, _ROW, _LEFT = 19, 24, 150
_COLOURS = ("#1f5fa8", "#b4530a")


def _text(cycle: float, row: float, words: str, anchor: str = "middle", fill: str = "#222") -> str:
    x, y = _LEFT + cycle * _CELL, row * _ROW + 15
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" fill="{fill}">{words}</text>'


def _box(cycle: int, row: float, cycles: int, slot: int, opacity: float = 1) -> str:
    return (
        f'<rect x="{_LEFT + cycle * _CELL + 1}" y="{row * _ROW:g}" width="{cycles * _CELL - 1}"'
        f' height="{_ROW - 3}" rx="2" fill="{_COLOURS[slot]}" opacity="{opacity:g}"/>'
    )


def _cell(cycle: int, row: float, x: Instruction, opacity: float = 1) -> str:
    return _box(cycle, row, 1, x.slot, opacity) + _text(cycle + 0.5, row, x.label[-1], fill="#fff")


def svg() -> str:
    program = programs()["scalarmult"]
    cycles = enumerate(program.instructions[i] for i in program.loop)
    step = [(cycle, x) for cycle, x in cycles if x != Instruction()]
    period, span = len(program.loop), len(program.loop) + LATENCY[File.POINT]
    shapes = [
        _text(0, 0.2, f"One ladder step for both slots: {period} cycles", "start"),
        *(_text(cycle + 0.5, 1.3, str(cycle), fill="#666") for cycle in range(0, span, 2)),
    ]

    row = 2.3
    for unit, delay, users in (
        ("multiplier", 0, step),
        ("constant multiplier", SCALER_DELAY, [s for s in step if s[1].factor != 1]),
        ("Hadamard unit", HADAMARD_DELAY, [s for s in step if s[1].target.file is File.POINT]),
    ):
        shapes += [
            _text(-0.5, row, unit, "end"),
            *(_cell((cycle + delay) % period, row, x) for cycle, x in users),
            _text(period + 0.5, row, f"busy in {len(users)} of {period}", "start"),
        ]
        row += 1

    for slot in (0, 1):
        row += 0.6
        entries = [(cycle, x) for cycle, x in step if x.slot == slot]
        for name, group in groupby(entries, key=lambda entry: entry[1].label[:-2]):
            block = list(group)
            (first, _), (last, x) = block[0], block[-1]
            shapes += [
                _text(-0.5, row, f"slot {slot}: {name}", "end"),
                _box(last + 1, row, LATENCY[x.target.file] - 1, slot, opacity=0.18),
                *(_cell(cycle, row, x) for cycle, x in block),
            ]
            if first + period + len(block) <= span:
                shapes += [_cell(cycle + period, row, x, opacity=0.55) for cycle, x in block]
            row += 1

    legend = (
        "Solid: a product issues. Pale: the last one is in flight. Right of the line: next step."
    )
    edge, width, height = (
        _LEFT + period * _CELL,
        _LEFT + (span + 1) * _CELL,
        int((row + 1.5) * _ROW),
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            *shapes,
            _text(0, row + 0.3, legend, "start", "#666"),
            f'<path d="M{edge}.5 {2 * _ROW}V{row * _ROW:g}" stroke="#222"/>',
            "</svg>\n",
        ]
    )
