"""Claims on the constants, the two primes and the exponent chains."""

from collections.abc import Callable
from itertools import count, product
from math import isqrt, prod

from sympy import multiplicity, primefactors

from .. import field, jacobian, kummer, params
from ..field import FQ, Field
from ..oracle import flynn
from ..oracle.cantor import IDENTITY, Divisor, Jacobian
from ..oracle.curve import group, points_above
from ..params import COFACTOR, N_TWIST, Element, N, Q
from .algebra import Algebra, require
from .claim import exhaustive, symbolic
from .univariate import Poly

# These are the constants as μKummer §3.2 prints them.
_PUBLISHED = {
    "lam": 0x15555555555555555555555555555552,
    "mu": 0x73E334FBB315130E05A505C31919A746,
    "nu": 0x552AB1B63BF799716B5806482D2D21F3,
    "f1": 0x1EDD6EE48E0C2F16F537CD791E4A8D6E,
    "f2": 0x73E799E36D9FCC210C9CD1B164C39A35,
    "f3": 0x4B9E333F48B6069CC47DC236188DF6E8,
    "f4": 0x219CC3F8BB9DFE2B39AD9E9F6463E172,
}
PUBLISHED_GENERATOR = (
    0x7D5D9C3307E959BF27B8C76211D35E8A,
    0x2703150F9C594E0CA7E8302F93079CE8,
    0x444569AF177A9C1C721736D8F288C942,
    0x7F26CFB225F42417316836CFF8AEFB11,
)

# The prime factors of p - 1 that are slow to find, for p = N, N' and these factors themselves.
_LARGE_FACTORS = (
    3835502975021,
    7019781458117,
    13858074805643,
    119438026968941,
    158485044896839,
    238876053937883,
    602445408031340927,
    324994345552546138411,
    521649044578625669916323,
    34054078119800929053878827,
    319730733834930025463795857,
    3624099184780259216793233921711570782655943235749880470353,
)


def is_proved_prime(p: int) -> bool:
    """Lucas's test: p is prime if some element has order p - 1. The factors of p - 1 that it
    needs are proved prime in the same way, which makes a Pratt certificate."""
    if p < 2**20:
        return p > 1 and all(p % d for d in range(2, isqrt(p) + 1))
    known = [r for r in _LARGE_FACTORS if (p - 1) % r == 0]
    factors = {*known, *primefactors((p - 1) // prod(known))}
    is_whole = prod(r ** multiplicity(r, p - 1) for r in factors) == p - 1
    has_generator = any(
        pow(g, p - 1, p) == 1 and all(pow(g, (p - 1) // r, p) != 1 for r in factors)
        for g in range(2, 200)
    )
    return is_whole and has_generator and all(map(is_proved_prime, factors))


@exhaustive(excludes="nothing")
def constants_follow_from_thetas() -> None:
    """The dual and inverse theta constants follow from (a : b : c : d), which lies on the quartic.
    The derived λ, μ, ν and f equal the published ones, and f = X(X - 1)(X - λ)(X - μ)(X - ν)."""
    C = FQ.curve
    require(kummer.hadamard(params.THETA) == params.DUAL_THETA, "(A : B : C : D) is wrong")
    for V, inverse, derived in (
        (params.THETA, params.INVERSE_THETA, C.inverse_theta),
        (params.DUAL_THETA, params.INVERSE_DUAL_THETA, C.inverse_dual_theta),
    ):
        require(inverse == derived, f"the formulas use {derived}, not {inverse}")
        products = {x * y for x, y in zip(V, inverse, strict=True)}
        require(len(products) == 1 and 0 not in products, f"{inverse} does not invert {V}")
    require(kummer.is_on_surface(FQ, params.THETA), "the identity is off the quartic")
    for name, value in _PUBLISHED.items():
        require(getattr(C, name) == value, f"{name} differs from the published value")
    roots = {0, 1, C.lam, C.mu, C.nu}
    f = prod((Poly(1, -root) for root in roots), start=Poly(1))
    expected = [1, C.f4, C.f3, C.f2, C.f1, 0]
    require([c % Q for c in f.coefficients] == expected, "f does not have these five roots")


@exhaustive(excludes="nothing")
def moduli_are_prime() -> None:
    """q, N and N' are prime, by Pratt certificates and not by a probable-prime test."""
    for name, p in (("q", Q), ("N", N), ("N'", N_TWIST)):
        require(is_proved_prime(p), f"{name} is not proved prime")


def _require_order(J: Jacobian, P: Divisor, order: int) -> None:
    require(P in J and P != IDENTITY, "the point is not a nonzero point of the group")
    require(J.multiply(order, P) == IDENTITY, "the point has another order")
    # The 16 points of order 1 or 2 are rational, so 16·order divides the size of the group.
    require(COFACTOR == 16, "the cofactor is wrong")
    require((isqrt(Q) + 2) ** 4 < 2 * COFACTOR * order, "Weil's bound allows a larger group")


@exhaustive(excludes="nothing")
def generator_has_order_n() -> None:
    """P is the published point, is on the Jacobian, and has order N by Cantor's algorithm. With
    Weil's bound, the group is (Z/2)⁴ × Z/N."""
    require(params.GENERATOR == PUBLISHED_GENERATOR, "P differs from the published point")
    _require_order(group(Q), jacobian.to_divisor(FQ, params.GENERATOR), N)


@exhaustive(excludes="nothing")
def twist_has_order_16n() -> None:
    """The quadratic twist has a point of order N', and so has 16N' points."""
    J = flynn.twist(Q)
    P = next(D for u0 in count(1) for D in points_above(J, 1, u0))
    _require_order(J, J.multiply(COFACTOR, P), N_TWIST)


def _require_power(A: Algebra, chain: Callable[[Field, Element], Element], exponent: int) -> None:
    (x,) = A.variables(1)
    # `require_equal` will not do, since the difference of two unequal powers is too large to
    # expand.
    ratio = chain(A, x) / x**exponent
    require(ratio.scalar == 1 and not ratio.factors, "the exponent is wrong")


@symbolic(excludes="nothing")
def invert_reaches_its_exponent(A: Algebra) -> None:
    """invert(x) is the monomial x^(q - 2)."""
    _require_power(A, field.invert, Q - 2)


@symbolic(excludes="nothing")
def powminhalf_reaches_its_exponent(A: Algebra) -> None:
    """powminhalf(x) is the monomial x^((3q - 5)/4)."""
    _require_power(A, field.powminhalf, (3 * Q - 5) // 4)


@symbolic(excludes="y = 0, and an x that is zero or no square")
def sqrtinv_gives_root_and_inverse(A: Algebra) -> None:
    """sqrtinv(x, y, b) is the square root of x with lowest bit b, and 1/y, whichever sign
    powminhalf takes."""
    root, y = A.variables(2)
    A.odd = [root]
    for sign, b in product((1, -1), (0, 1)):
        A.square_roots = [sign * root * y]
        expected = root if b else -root, A.inv(y)
        A.require_equal(field.sqrtinv(A, root**2, y, b), expected, "the root or the inverse")
