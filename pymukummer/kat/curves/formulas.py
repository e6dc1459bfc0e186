"""Vectors for each explicit formula of a curve's genus."""

from collections.abc import Callable, Iterable, Iterator

from ...errors import InputError
from ...field import Vector
from ...generic import Curve
from ...generic.curve import ShortModel
from ...generic.formula import System
from ...generic.group import SYSTEMS, from_coordinates, to_coordinates
from ...operations import Answer, Draw, Form, Layer, Operation, Part
from ...oracle.cantor import Divisor, Jacobian
from ..case import Flag, Question, Row
from . import points
from ._codec import Codec

_EXCEPTIONAL = (Flag.EXCEPTIONAL,)


def _special(J: Jacobian, count: int, draw: Draw) -> Iterator[tuple[str, list[Divisor]]]:
    if count == 1:
        return ((f"P has {feature}", [D]) for feature, D in points.singles(J, draw))
    return ((comment, operands) for comment, *operands in points.pairs(J, draw))


def _row(short: ShortModel, name: str, system: System, *held: System) -> Row:
    """The operation of one formula. A device may refuse the inputs that the formula misses.

    `held` gives the coordinate system of each operand.
    """
    J, F, codec = short.jacobian, short.field, Codec(short.jacobian)
    formula: Callable[..., tuple[Vector, int]] = system.add if held[1:] else system.double

    def encode(S: System, D: Divisor, scales: Iterable[int]) -> bytes:
        return codec.pack(S.from_affine(F, to_coordinates(J, D), *scales))

    def decode(S: System, data: bytes) -> Divisor:
        P = codec.unpack(data)
        D = from_coordinates(J, [F.value(x) for x in S.to_affine(F, P)], J.genus)
        scales = P[2 * J.genus :][: S.scales]
        if D not in J or not all(scales) or encode(S, D, scales) != data:
            raise InputError(f"this is no point of the curve in {S.name} coordinates")
        return D

    def model(*inputs: bytes) -> Answer:
        divisors = list(map(decode, held, inputs))
        _, ok = formula(F, *map(codec.unpack, inputs))
        return Answer(codec.encode(J.add(divisors[0], divisors[-1])), may_refuse=not ok)

    def scaled(draw: Draw, divisors: Iterable[Divisor]) -> tuple[bytes, ...]:
        return tuple(
            encode(S, D, [1 + draw.below(J.ring.p - 1) for _ in range(S.scales)])
            for S, D in zip(held, divisors, strict=True)
        )

    def directed(draw: Draw) -> Iterator[Question]:
        for comment, divisors in _special(J, len(held), draw):
            if all(D.degree == J.genus for D in divisors):
                yield Question(comment, _EXCEPTIONAL, scaled(draw, divisors))
        for label, Z in {"1": 1, "p - 1": J.ring.p - 1}.items() if system.scales else ():
            inputs = (encode(S, points.general(J, draw), [Z] * S.scales) for S in held)
            yield Question(f"every Z is {label}", (Flag.BOUNDARY,), tuple(inputs))

    def random(draw: Draw) -> tuple[bytes, ...]:
        return scaled(draw, [points.general(J, draw) for _ in held])

    operands = list(zip("pq", held, strict=False))
    sizes = [len(S.from_affine(F, (1,) * 2 * J.genus, *[1] * S.scales)) for S in held]
    inputs = tuple(Part(x, n * codec.size, Form.BYTES) for x, n in zip("pq", sizes, strict=False))
    summary = (
        f"{'p + q' if held[1:] else '2p'} made affine, on the curve with no term in "
        f"x^{2 * J.genus}; {', '.join(f'{x} is in {S.name} coordinates' for x, S in operands)}."
    )
    name = f"genus{J.genus}_{system.name}_{name}"
    return Row(
        Operation(name, 0, Layer.JACOBIAN, inputs, codec.parts("r"), model, summary, random),
        directed,
    )


def rows(curve: Curve) -> Iterator[Row]:
    short, affine = ShortModel(Jacobian(curve.p, curve.f)), SYSTEMS[curve.genus][0]
    for system in SYSTEMS[curve.genus]:
        yield _row(short, "double", system, system)
        yield _row(short, "add", system, system, system)
        if system is not affine:
            yield _row(short, "mixed_add", system, affine, system)
