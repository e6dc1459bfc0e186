"""What qDSA adds to the Kummer surface: points in 32 bytes, and a check of sums.

Numbers are those of Renes and Smith's paper. Unlike the other formulas, these hold only for Gaudry
and Schost's theta constants, though over any field.
"""

from functools import reduce
from operator import and_

from ...encoding import integers, le
from ...errors import RefusedError
from ...field import Bit, ConcreteField, Field, Kummer, Vector, all_nonzero, double
from ...kummer import hadamard, multiply, reduced, square
from ...params import DUAL_THETA, INVERSE_DUAL_THETA, INVERSE_THETA, THETA, Element

HOLDS_FORMULAS = True  # Traces show the statements of this module's functions.

ENCODED_SIZE = 32

q0, q1, q2, q3, q4, q5, q6, q7 = 3575, 9625, 4625, 12259, 11275, 7475, 6009, 43991
KAPPA_HAT = (-961, 128, 569, 1097)
# The paper's 2C at the scale of `residuals`, as the product of two 16-bit constants.
C1, C2 = 40128, 2499


def _mix(k: tuple[int, ...], X: Vector) -> Vector:
    """Entry i is four times the sum over j of k[i xor j]·X[j]. The transforms save 12 products."""
    return hadamard(multiply(hadamard(X), hadamard(k)))


def _times_bit(F: Field, x: Element, bit: Bit) -> Element:
    return F.select(bit, F.constant(0), x)


def k2_and_k3(F: Field, a: Element, b: Element, tau: Bit) -> Vector:
    """Equations 22 and 23. The point (a : b : τ : d) is on the surface if K2·d² + K4 = 2·K3·d."""
    aa, bb, ab = a**2, b**2, a * b
    linear = a * q0 - b * q1
    K2 = (bb * q3 - double(ab * q2 + _times_bit(F, linear, tau))) * q3 + aa * q5 * q5
    K2 = K2 + _times_bit(F, F.constant(1) * q4 * q4, tau)
    K3 = (b * q0 - a * q1 + (aa + bb) * q2) * q3 - ab * q6 * q7
    K3 = ab * linear * q3 + _times_bit(F, K3, tau)
    return reduced(F, (K2, K3))


def k4(F: Field, a: Element, b: Element, tau: Bit) -> Element:
    """Equation 24."""
    ab = a * b
    K4 = (a**2 * q3 - double(ab * (b * q0 - a * q1) + ab * q2)) * q3 + b**2 * q5 * q5
    return F.reduce(_times_bit(F, K4, tau) + ab**2 * q4 * q4)


def _before_division(F: Field, P: Kummer) -> tuple[Vector, Element, Bit]:
    """Algorithm 4 up to its inversion: the vector L, its divisor, and τ."""
    L = _mix(KAPPA_HAT[::-1], P)
    tau = all_nonzero(F, L[2])
    return L, F.reduce(F.select(tau, F.select(F.is_zero(L[1]), L[1], L[0]), L[2])), tau


def fits(F: Field, P: Kummer, a: Element, b: Element, tau: Bit) -> Bit:
    """Whether `compress` would give this a, b and τ. It takes no inversion."""
    L, divisor, own_tau = _before_division(F, P)
    return F.is_zero(a * divisor - L[0]) & F.is_zero(b * divisor - L[1]) & (own_tau ^ tau ^ 1)


def compress(F: Field, P: Kummer) -> tuple[Element, Element, Bit, Bit]:
    """Algorithm 4: (a, b, τ, σ). The identity has no divisor, and 1/0 = 0 makes it all zeros."""
    L, divisor, tau = _before_division(F, P)
    inverse = F.inv(divisor)
    a, b, d = reduced(F, (L[0] * inverse, L[1] * inverse, L[3] * inverse))
    K2, K3 = k2_and_k3(F, a, b, tau)
    sigma = F.lsb(K2 * d - K3)
    return a, b, tau, sigma


def decompress(F: Field, a: Element, b: Element, tau: Bit, sigma: Bit) -> tuple[Kummer, Bit]:
    """Algorithm 5. It fails unless `compress` gives exactly these four for some point."""
    one = F.constant(1)
    # Without τ, the last nonzero one of a and b was the divisor.
    divisor = F.select(F.is_zero(b), b, a)
    is_origin = F.is_zero(divisor)
    ok = is_origin | F.is_zero(divisor - one) | tau
    K2, K3 = k2_and_k3(F, a, b, tau)
    K4 = k4(F, a, b, tau)
    discriminant = F.reduce(K3**2 - K2 * K4)
    R = discriminant * F.powminhalf(discriminant)
    R = F.reduce(F.select(F.lsb(R) ^ sigma, R, -R))
    ok = ok & F.is_zero(R**2 - discriminant) & (F.lsb(R) ^ sigma ^ 1)
    # If K2 = 0 there is one d, for which R = K2·d - K3 is -K3. If K3 = 0 too, it is the identity.
    is_quadratic = all_nonzero(F, K2)
    ok = ok & (is_quadratic | F.is_zero(K3 + R) & (all_nonzero(F, K3) | is_origin))
    scale = F.select(is_quadratic, double(K3), K2)
    d = F.select(is_quadratic, F.select(is_origin, K4, one), K3 + R)
    L = scale * a, scale * b, _times_bit(F, scale, tau), d
    return reduced(F, _mix(THETA[::-1], L)), ok


def _weighted_squares(P: Vector) -> Vector:
    return hadamard(multiply(square(P), INVERSE_DUAL_THETA))


def residuals(F: Field, P: Kummer, Q: Kummer, S: Kummer) -> Vector:
    """Equations 16 to 20: for each i < j, a multiple of Bii·Sj² - 2·Bij·Si·Sj + Bjj·Si².

    Each is cleared of denominators, which leaves only small constants.
    """
    P, Q, S, m = hadamard(P), hadamard(Q), hadamard(S), DUAL_THETA
    B = multiply(_weighted_squares(P), _weighted_squares(Q))
    B = multiply(hadamard(multiply(B, INVERSE_THETA)), m)
    found = []
    for i, j, k, l in (0, 1, 2, 3), (0, 2, 1, 3), (0, 3, 1, 2):
        # The equations for (i, j) and for (k, l) share their products.
        Pij, Pkl, Qij, Qkl = P[i] * P[j], P[k] * P[l], Q[i] * Q[j], Q[k] * Q[l]
        cross, delta = (Pij - Pkl) * (Qij - Qkl), m[i] * m[j] - m[k] * m[l]
        Bij = (cross * (m[k] * m[l]) + Pkl * Qkl * delta) * (m[i] * m[j])
        Bkl = (Pij * Qij * delta - cross * (m[i] * m[j])) * (m[k] * m[l])
        found += [_residual(B, S, i, j, Bij, delta), _residual(B, S, k, l, Bkl, delta)]
    return reduced(F, tuple(found))


def _residual(B: Vector, S: Vector, i: int, j: int, Bij: Element, delta: int) -> Element:
    middle = Bij * C1 * C2 * S[i]
    return (B[i] * S[j] * delta - middle) * S[j] + B[j] * S[i] ** 2 * delta


def check(F: Field, P: Kummer, Q: Kummer, S: Kummer) -> Bit:
    """Algorithm 3: whether S is ±(P + Q) or ±(P - Q)."""
    return reduce(and_, map(F.is_zero, residuals(F, P, Q, S)))


def pack(F: ConcreteField, P: Kummer) -> bytes:
    """The 32 bytes of any point: a with τ in bit 127, then b with σ in bit 127."""
    a, b, tau, sigma = map(F.value, compress(F, P))
    return le(a | tau << 127) + le(b | sigma << 127)


def unpack(F: ConcreteField, encoded: bytes, name: str = "the encoding") -> Kummer:
    """The point that `pack` gives these bytes for, or RefusedError."""
    if len(encoded) != ENCODED_SIZE:
        raise RefusedError(f"{name} must have {ENCODED_SIZE} bytes, not {len(encoded)}")
    (tau, a), (sigma, b) = (divmod(x, 2**127) for x in integers(encoded))
    P, ok = decompress(F, F.element(a), F.element(b), tau, sigma)
    if max(a, b) >= F.q or not F.value(ok):
        raise RefusedError(f"{name} is not the compression of any point")
    return P
