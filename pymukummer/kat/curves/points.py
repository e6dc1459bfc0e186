"""Points of any curve, in the positions that its formulas treat specially."""

from collections.abc import Iterator

from ...generic.curve import draw_divisor
from ...operations import Draw
from ...oracle.cantor import IDENTITY, Divisor, Jacobian, Polynomial


def general(J: Jacobian, draw: Draw) -> Divisor:
    """A random point of full degree."""
    while (D := draw_divisor(J, draw.below, 2 * J.genus - 1)).degree < J.genus:
        pass
    return D


def _power(J: Jacobian, a: Polynomial, exponent: int, modulus: Polynomial) -> Polynomial:
    R, result = J.ring, J.ring.of((1,))
    for bit in f"{exponent:b}":
        result = R.mod(R.mul(R.mul(result, result), a if bit == "1" else (1,)), modulus)
    return result


def _order_two(J: Jacobian, draw: Draw) -> Divisor | None:
    """A point (x, 0), if f has a root. Random gcds split off the linear factor."""
    R, x = J.ring, (0, 1)
    u = R.xgcd(J.f, R.sub(_power(J, x, R.p, J.f), x))[0]
    while len(u) > 2:
        signs = _power(J, (draw.below(R.p), 1), R.p // 2, u)
        if len(factor := R.xgcd(u, R.sub(signs, (1,)))[0]) > 1:
            u = factor
    return Divisor(R.monic(u), ()) if len(u) == 2 else None


def singles(J: Jacobian, draw: Draw) -> Iterator[tuple[str, Divisor]]:
    """Special points, each with a description of what makes it special."""
    yield "degree 0: it is the identity", IDENTITY
    for degree in range(1, J.genus):
        yield f"degree {degree}", draw_divisor(J, draw.below, degree)
    if J.genus > 1:
        yield "a repeated point of the curve", J.multiply(J.genus, draw_divisor(J, draw.below, 1))
    if T := _order_two(J, draw):
        yield "order 2", T
        if J.genus > 1:
            yield "a point with y = 0 in it", J.add(T, draw_divisor(J, draw.below, J.genus - 1))


def pairs(J: Jacobian, draw: Draw) -> Iterator[tuple[str, Divisor, Divisor]]:
    P = general(J, draw)
    yield "P = Q", P, P
    yield "P = -Q", P, J.negate(P)
    if J.genus > 1:
        x, A, B = (draw_divisor(J, draw.below, n) for n in (1, J.genus - 1, J.genus - 1))
        yield "P and Q share a point of the curve", J.add(x, A), J.add(x, B)
        yield "P and -Q share a point of the curve", J.add(x, A), J.add(J.negate(x), B)
        yield "P and Q have the same u, but P is not Q or -Q", J.add(x, A), J.add(J.negate(x), A)
    for feature, D in singles(J, draw):
        yield f"P has {feature}", D, P
        yield f"Q has {feature}", P, D
        if D.degree:
            yield f"P + Q has {feature}", P, J.add(D, J.negate(P))
