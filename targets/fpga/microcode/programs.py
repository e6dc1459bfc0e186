"""The core's programs: one for each operation that it answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from pymukummer import kummer
from pymukummer.encoding import ELEMENT_SIZE
from pymukummer.operations import OPERATIONS
from pymukummer.params import INVERSE_DUAL_THETA, INVERSE_THETA, THETA

from .assembler import Assembler
from .isa import INPUTS, ONE, OUTPUTS, TEMPORARIES, File, Instruction, Program, Register

# The Hadamard unit exchanges the middle coordinates: fed in the straight order x, y, z, t, it
# answers in the crossed order x, z, y, t. Fed in the crossed order, it answers in the straight one.
_STRAIGHT, _CROSSED = (0, 1, 2, 3), (0, 2, 1, 3)
_P, _Q = 0, 4  # the first register of each point
_ONES = (ONE,) * 4
_IN, _TEMPORARY, _OUT = (
    [Register(File.PRODUCT, i) for i in numbers] for numbers in (INPUTS, TEMPORARIES, OUTPUTS)
)


def _point(base: int, order: Sequence[int] = _STRAIGHT, file: File = File.POINT) -> list[Register]:
    return [Register(file, base + i) for i in order]


def _transform(
    base: int,
    a: Sequence[Register],
    b: Sequence[Register] = _ONES,
    factors: Sequence[int | None] = (1, 1, 1, 1),
    order: Sequence[int] = _CROSSED,
    label: str = "",
) -> list[Instruction]:
    """The point at `base` ← H(a·b·factors). Its coordinates are fed in this `order`."""
    return [
        Instruction(target, a[i], b[i], factors[i], label=f"{label} {'xyzt'[i]}")
        for target, i in zip(_point(base), order, strict=True)
    ]


def _ladder_step(code: Assembler, wrapped: Sequence[Register]) -> None:
    """xdbladd, from H(P) and H(Q) to H(2P) and H(P + Q), with no idle cycle.

    H(P)·H(Q) is symmetric, so the conditional swap only chooses which point is squared.
    """
    HP, HQ, chosen = _point(_P), _point(_Q), _point(_P, file=File.SWAPPED)
    mixed = _transform(_Q, HP, HQ, INVERSE_DUAL_THETA, _STRAIGHT, "H(P)·H(Q)")
    squared = _transform(_P, chosen, chosen, INVERSE_DUAL_THETA, _STRAIGHT, "H(P)²")
    squared[-1] = replace(squared[-1], shift=True)
    code.issue(mixed + squared)

    # The y, z and t of the sum are squared, and then multiplied by the wrapped difference. Its x
    # is only squared, which the transform can do.
    V1, (x, *others) = _point(_P, _CROSSED), _point(_Q, _CROSSED)
    squares = [
        Instruction(target, v, v, label=f"V2² {name}")
        for target, v, name in zip(_TEMPORARY, others, "yzt", strict=False)
    ]
    doubled = _transform(_P, V1, V1, INVERSE_THETA, label="2P")
    added = _transform(_Q, [x, *_TEMPORARY], [x, *wrapped], label="P+Q")
    code.issue(squares + doubled + added)


def _both_multiples(code: Assembler) -> range:
    """Algorithm 7. It leaves 4·[m]P and 4·[m + 1]P as the points, each in the crossed order."""
    u, v, w = wrapped = _IN[2:]
    uv = _TEMPORARY[0]
    code.issue([Instruction(uv, u, v)])
    code.issue(_transform(_P, _ONES, factors=THETA))
    code.issue(_transform(_Q, [uv, v, u, u], [w, w, w, v]))  # unwrap
    loop = code.loop(lambda: _ladder_step(code, wrapped))
    # Undo the last swap, and the transform: H(H(P)) is 4P.
    first, second = (_transform(x, _point(x, file=File.SWAPPED), order=_STRAIGHT) for x in (_P, _Q))
    code.issue(first + second)
    return loop


def _ladder(code: Assembler) -> range:
    loop = _both_multiples(code)
    code.copy_out(_point(_P, _CROSSED) + _point(_Q, _CROSSED))
    return loop


def _scalarmult(code: Assembler) -> range:
    loop = _both_multiples(code)
    code.formula(kummer.wrap, _point(_P, _CROSSED))
    return loop


def _linear(factors: Sequence[int | None], *outputs: int) -> Callable[[Assembler], None]:
    """Some coordinates of H(inputs·factors)."""

    def assemble(code: Assembler) -> None:
        terms = [ONE if factor == 0 else x for x, factor in zip(_IN, factors, strict=False)]
        code.issue(_transform(_P, terms, factors=factors))
        code.copy_out(_point(_P, outputs))

    return assemble


_RECIPES: dict[str, Callable[[Assembler], range | None]] = {
    "field_reduce": lambda code: code.copy_out(_IN[:1]),
    "field_add": _linear((1, 1, 0, 0), 0),
    "field_sub": _linear((1, 1, 0, 0), 2),
    "field_neg": _linear((-1, 0, 0, 0), 0),
    "field_mul": lambda code: code.issue([Instruction(_OUT[0], _IN[0], _IN[1])]),
    "field_sqr": lambda code: code.issue([Instruction(_OUT[0], _IN[0], _IN[0])]),
    "field_mul_small": _linear((None, 0, 0, 0), 0),
    "hadamard": _linear((1, 1, 1, 1), 0, 1, 2, 3),
    "field_invert": lambda code: code.formula(lambda F, V: (F.inv(*V),), _IN[:1]),
    "ladder": _ladder,
    "scalarmult": _scalarmult,
}
# The core's ladder always takes 251 bits, so it is not the protocol's operation of that name.
PROTOCOL_OPERATIONS = tuple(name for name in _RECIPES if name != "ladder")


@cache
def programs() -> dict[str, Program]:
    """Each operation's program, by the operation's name."""
    assembled = {}
    for name, recipe in _RECIPES.items():
        code = Assembler()
        outputs = OPERATIONS[name].output_size // ELEMENT_SIZE
        for unused in _OUT[outputs:]:  # or it would still show an older result
            code.issue([Instruction(unused)])
        loop = recipe(code) or range(0)
        code.compare(_OUT[:outputs])
        assembled[name] = Program(tuple(code.instructions), loop)
    return assembled
