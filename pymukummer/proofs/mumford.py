"""Claims on the formulas that give points of the Jacobian."""

from collections.abc import Callable
from itertools import product
from typing import TypeAlias

from .. import jacobian, recover
from ..field import Bit, Vector
from .algebra import Algebra, require
from .claim import symbolic
from .settings import flynn_coordinates, one_point, two_points

_Formula: TypeAlias = Callable[..., tuple[Vector, Bit]]


def require_point(A: Algebra, answer: tuple[Vector, Bit], expected: Vector, what: str) -> None:
    point, ok = answer
    require(ok, "the formula refuses general inputs")
    A.require_equal(point, expected, what)


@symbolic(excludes="P, Q or P + Q of degree below 2, and a common root of uP and uQ")
def add_equals_cantor(A: Algebra) -> None:
    """On any curve Y² = X⁵ + f4·X⁴ + ..., add_general(P, Q) is Cantor's P + Q."""
    pair = two_points(A)
    require_point(A, jacobian.add_general(A, pair.P, pair.Q), pair.sum, "P + Q")


def check_decompress(A: Algebra, decompress: _Formula) -> None:
    P = u1, u0, v1, v0 = one_point(A)
    w = 4 * ((u1 * v0 - u0 * v1) * v1 - v0**2)
    for signs in product((1, -1), repeat=4):
        A.odd = signs[0] * w, signs[1] * v1
        A.square_roots = signs[2] * w * 2 * (u1**2 - 4 * u0), signs[3] * 2 * v1
        require_point(A, decompress(A, u1, u0, *jacobian.compress_general(A, P)), P, "the point")


@symbolic(excludes="points of degree below 2, u0·v1·w·(u1² - 4u0) = 0, and the bytes")
def decompress_inverts_compress(A: Algebra) -> None:
    """On any curve with f0 = 0, decompress_general returns P from u1, u0 and compress_general(P),
    whatever the two bits are and whichever sign each square root takes."""
    check_decompress(A, jacobian.decompress_general)


def check_recovery(A: Algebra, recover_general: _Formula) -> None:
    f, *points = pair = two_points(A, vanishing=0)
    gP, gQ, gS, gD = (
        tuple(scale * x for x in flynn_coordinates(f, point))
        for scale, point in zip(A.variables(4), points, strict=True)
    )
    require_point(A, recover_general(A, pair.P, gP[:3], gQ, gS[:3], gD[:3]), pair.Q, "Q")


@symbolic(
    excludes="P, Q or P ± Q of degree below 2, a common root of uP and uQ, a point of the curve "
    "common to Q + P and Q - P, u0 = 0 in P or Q, and fields in which -1 is a square"
)
def recovery_returns_q(A: Algebra) -> None:
    """On any curve with f0 = 0, recover_general returns Q from P and from k(P), k(Q), k(P + Q)
    and k(P - Q), each at any scale."""
    check_recovery(A, recover.recover_general)
