"""Vectors for the complete group law of a curve, and for its multiples."""

from collections.abc import Iterator
from contextlib import suppress

from ...encoding import integer, le
from ...errors import InputError
from ...generic import Curve, Point
from ...operations import Answer, Draw, Form, Layer, Operation, Part
from ...oracle.cantor import Divisor, Jacobian
from ..case import Flag, Question, Row
from . import points
from ._codec import Codec

_EXCEPTIONAL = (Flag.EXCEPTIONAL,)


def _malformed(codec: Codec, draw: Draw) -> Iterator[tuple[str, tuple[bytes, bytes]]]:
    J = codec.J
    degree, data = codec.encode(points.general(J, draw))
    *others, last = codec.unpack(data)
    yield "is off the curve", (degree, codec.pack((*others, last + 1)))
    yield "has a degree above the genus", (le(J.genus + 1, 1), data)
    yield "is the identity with a coordinate of p", (le(0, 1), le(J.ring.p, len(data)))


def _scalars(curve: Curve, bits: int) -> dict[str, int]:
    ones = 2**bits - 1
    scalars = {str(k): k for k in range(4)}
    scalars |= {f"2^{bits - 1}": 2 ** (bits - 1), "all ones": ones, "0x55...": ones // 3}
    with suppress(InputError):  # Most curves have an unknown order.
        order = curve.order()
        scalars["the group's order"] = order
        scalars |= {f"the group's order {d:+}": order + d for d in (-2, -1, 1, 2)}
    return {label: k for label, k in scalars.items() if k <= ones}


def rows(curve: Curve) -> Iterator[Row]:
    J = Jacobian(curve.p, curve.f)
    codec = Codec(J)
    scalar_size = J.genus * codec.size

    def point(degree: bytes, data: bytes) -> Point:
        return Point(curve, *codec.decode(degree, data))

    def answer(P: Point) -> Answer:
        return Answer(codec.encode(Divisor(P.u, P.v)))

    def general(draw: Draw) -> tuple[bytes, ...]:
        return codec.encode(points.general(J, draw))

    def add(*inputs: bytes) -> Answer:
        return answer(point(*inputs[:2]) + point(*inputs[2:]))

    def additions(draw: Draw) -> Iterator[Question]:
        for comment, P, Q in points.pairs(J, draw):
            yield Question(comment, _EXCEPTIONAL, codec.encode(P, Q))
        for feature, D in points.singles(J, draw):
            yield Question(f"P = Q, and it has {feature}", _EXCEPTIONAL, codec.encode(D, D))
        for fault, bad in _malformed(codec, draw):
            yield Question(f"P {fault}", (Flag.POLICY,), bad + general(draw))
            yield Question(f"Q {fault}", (Flag.POLICY,), general(draw) + bad)

    def multiply(scalar: bytes, degree: bytes, data: bytes) -> Answer:
        return answer(integer(scalar) * point(degree, data))

    def multiples(draw: Draw) -> Iterator[Question]:
        for label, k in _scalars(curve, 8 * scalar_size).items():
            inputs = le(k, scalar_size), *general(draw)
            yield Question(f"the scalar is {label}", (Flag.BOUNDARY,), inputs)
        for feature, D in points.singles(J, draw):
            inputs = draw.bytes(scalar_size), *codec.encode(D)
            yield Question(f"P has {feature}", _EXCEPTIONAL, inputs)
        for fault, bad in _malformed(codec, draw):
            yield Question(f"P {fault}", (Flag.POLICY,), (draw.bytes(scalar_size), *bad))

    p, q, r = map(codec.parts, "pqr")
    scalar = Part("scalar", scalar_size, Form.INTEGER)
    yield Row(
        Operation("curve_add", 0, Layer.JACOBIAN, p + q, r, add, "p + q, for any two points.",
            random=lambda draw: general(draw) + general(draw)),
        additions,
    )  # fmt: skip
    yield Row(
        Operation("curve_multiply", 0, Layer.JACOBIAN, (scalar, *p), r, multiply, "[scalar]p.",
            random=lambda draw: (draw.bytes(scalar_size), *general(draw))),
        multiples,
    )  # fmt: skip
