"""The group of our curve for Cantor's algorithm, and its points found by solving equations."""

from collections.abc import Iterator
from functools import cache

from gmpy2 import powmod

from ..params import THETA, Theta, derive_curve
from .cantor import Divisor, Jacobian


@cache
def _group_and_twist(q: int, theta: Theta) -> tuple[Jacobian, Jacobian]:
    C = derive_curve(q, theta)
    return Jacobian(q, (0, C.f1, C.f2, C.f3, C.f4, 1)), Jacobian(
        q, (0, C.f1, -C.f2, C.f3, -C.f4, 1)
    )


def group(q: int, theta: Theta = THETA) -> Jacobian:
    """The oracle for the curve Y² = f(X) that has these constants modulo q."""
    return _group_and_twist(q, theta)[0]


def twist(q: int, theta: Theta = THETA) -> Jacobian:
    """The same for its quadratic twist, Y² = -f(-X)."""
    return _group_and_twist(q, theta)[1]


def square_roots(q: int, x: int) -> set[int]:
    root = int(powmod(x, (q + 1) // 4, q))
    return {root, -root % q} if (root**2 - x) % q == 0 else set()


def points_above(J: Jacobian, u1: int, u0: int) -> list[Divisor]:
    """Every point with u = X² + u1·X + u0, found without the formulas."""
    q = J.ring.p
    u = (u0, u1, 1)
    r0, r1 = (*J.ring.mod(J.f, u), 0, 0)[:2]

    def solutions() -> Iterator[tuple[int, int]]:
        # v² ≡ r (mod u) means 2·v1·v0 - u1·v1² = r1 and v0² - u0·v1² = r0.
        yield from ((v0, 0) for v0 in square_roots(q, r0))
        a, b, c = (u1**2 - 4 * u0) % q, (2 * u1 * r1 - 4 * r0) % q, r1**2
        if a:
            roots = square_roots(q, b**2 - 4 * a * c)
            v1_squares = [(root - b) * pow(2 * a, -1, q) for root in roots]
        else:
            v1_squares = [-c * pow(b, -1, q)] if b else []
        for square in v1_squares:
            for v1 in square_roots(q, square) - {0}:
                yield (r1 + u1 * square) * pow(2 * v1, -1, q), v1

    return sorted(D for v in solutions() if (D := Divisor(u, J.ring.of(v))) in J)
