"""Points that random draws never meet, built to order."""

from collections.abc import Callable
from functools import cache, partial, reduce

from gmpy2 import mpz

from ... import jacobian, kummer
from ...field import FQ
from ...operations.draw import Draw, J
from ...oracle import flynn
from ...oracle.cantor import Divisor, Polynomial
from ...oracle.curve import points_above, square_roots
from ...oracle.flynn import Coordinates
from ...params import GENERATOR, N_TWIST, Element, N, Q

P = jacobian.to_divisor(FQ, GENERATOR)
TORSION = flynn.two_torsion(Q)
RING = J.ring


def curve_point(draw: Draw) -> Divisor:
    """A point of degree 1."""
    while True:
        u = (draw.element(), 1)
        if roots := square_roots(Q, sum(RING.mod(J.f, u))):
            return Divisor(u, (min(roots),))


def _x_to_the_q(f: Polynomial) -> Polynomial:
    """X^q modulo f. A polynomial is held in one integer, which makes this ten times as fast."""
    degree, lane = len(f) - 1, 400  # A lane has room for a sum of products of three coefficients.

    def packed(coefficients: Polynomial) -> Element:
        return sum(mpz(c) << lane * i for i, c in enumerate(coefficients))

    high = [(lane * k, packed(RING.mod((0,) * k + (1,), f))) for k in range(degree, 2 * degree)]
    one_lane, low_lanes = mpz(2**lane - 1), mpz(2 ** (lane * degree) - 1)
    below, above = packed((Q,) * degree), packed((2 ** (lane - 127) - 1,) * degree)
    power = mpz(1)
    for _ in range(127):  # Every bit of q is 1, so each step squares, and multiplies by X.
        wide = power * power << lane
        power = wide & low_lanes
        for start, remainder in high:
            power += (wide >> start & one_lane) * remainder
        for _ in range(3):
            power = (power & below) + (power >> 127 & above)
    return RING.of(int(power >> lane * i & one_lane) for i in range(degree))


def root(f: Polynomial) -> int | None:
    """A root of f in the field, if it has one or two."""
    if len(f) <= 2:
        return -f[0] * pow(f[1], -1, Q) % Q if len(f) == 2 else None
    common = RING.monic(RING.xgcd(f, RING.sub(_x_to_the_q(f), (0, 1)))[0])
    if len(common) == 3:
        c, b, _ = common
        return (min(square_roots(Q, b * b - 4 * c)) - b) * pow(2, -1, Q) % Q
    return -common[0] % Q if len(common) == 2 else None


@cache
def _lagrange(i: int, count: int) -> Polynomial:
    factors = (RING.div(RING.of((-j, 1)), RING.of([i - j])) for j in range(count) if j != i)
    return reduce(RING.mul, factors, (1,))


def interpolate(values: list[int]) -> Polynomial:
    """The polynomial that takes these values at 0, 1, 2, ..."""
    terms = (RING.mul(_lagrange(i, len(values)), (y,)) for i, y in enumerate(values))
    return reduce(RING.add, terms)


def surface_equation(line: Callable[[int], Coordinates]) -> Polynomial:
    """The polynomial whose roots x put `line(x)` on the surface."""
    sides = (kummer.quartic(FQ, line(x)) for x in range(5))
    return interpolate([FQ.value(left - right) for left, right in sides])


def on_surface(
    draw: Draw, shape: Callable[[int, int], Coordinates], twist: bool = False
) -> Coordinates:
    """A point `shape(k, x)` of the surface. `shape` is linear in x, and k is free to retry with."""
    while True:
        k = draw.element()
        x = root(surface_equation(partial(shape, k)))
        if x is not None:
            point = tuple(c % Q for c in shape(k, x))
            if (flynn.from_surface(Q, point)[0] is not J) == twist:
                return point


def with_zero_coordinate(draw: Draw, place: int) -> Coordinates:
    def shape(k: int, x: int) -> Coordinates:
        others = 1, k, x
        return *others[:place], 0, *others[place:]

    return on_surface(draw, shape)


def zero_coordinate_divisor(draw: Draw, place: int) -> Divisor:
    return flynn.from_surface(Q, with_zero_coordinate(draw, place))[1]


def divided(point: Coordinates, m: int) -> Coordinates:
    """±D/m, for a point ±D and an odd m: the input whose ladder ends on `point`."""
    group, D = flynn.from_surface(Q, point)
    # The ladder is much faster than the oracle, but needs a start with no zero coordinate.
    thrice = kummer.wrap(FQ, flynn.to_surface(group, group.multiply(3, D)))
    inverse = pow(3 * m, -1, 2 * (N if group is J else N_TWIST))
    V1, _ = kummer.ladder(FQ, kummer.scalar_bits(inverse, inverse.bit_length()), thrice)
    return tuple(map(FQ.value, V1))


def with_u(draw: Draw, u1: int | None = None, u0: int | None = None) -> Divisor:
    """A point with one of these coefficients given."""
    while True:
        u = (draw.element() if c is None else c for c in (u1, u0))
        if points := points_above(J, *u):
            return points[0]


def with_constant_v(draw: Draw) -> Divisor:
    """A point with v1 = 0 and v0 ≠ 0: two points of the curve at the same height."""
    while True:
        A = curve_point(draw)
        other = root(RING.div(RING.sub(J.f, RING.mul(A.v, A.v)), A.u))
        if other is not None:
            return J.add(A, Divisor((-other % Q, 1), A.v))


def exceptional(draw: Draw) -> dict[str, Divisor]:
    """One point of degree 2 of each kind that some general formula misses."""
    A = curve_point(draw)
    at_zero, at_one = TORSION[1:3]
    return {
        "u0 = 0": J.add(A, at_zero),
        "w = 0": J.add(A, at_one),
        "u1² = 4u0": J.add(A, A),
        "v1 = 0": with_constant_v(draw),
        **{f"{name} = 0": zero_coordinate_divisor(draw, i) for i, name in enumerate("xyzt")},
    }
