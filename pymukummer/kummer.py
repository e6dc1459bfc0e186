"""The fast Kummer surface: Algorithms 3 to 8 of the μKummer paper.

A point is (x, y, z, t) up to scale. A wrapped point is (x/y, x/z, x/t).
"""

from collections.abc import Sequence

from .field import Bit, Field, Jacobian, Kummer, Vector, Wrapped, all_nonzero
from .inlining import inlined

HOLDS_FORMULAS = True  # Traces show the statements of this module's functions.


def hadamard(V: Vector) -> Vector:
    """The Hadamard transform, the paper's H: (x+y+z+t, x+y-z-t, x-y+z-t, x-y-z+t)."""
    x, y, z, t = V
    x, y, z, t = x + y, x - y, z + t, z - t
    return x + z, x - z, y + t, y - t


def multiply(V1: Vector, V2: Vector) -> Vector:
    """The paper's M: the product, coordinate by coordinate."""
    return V1[0] * V2[0], V1[1] * V2[1], V1[2] * V2[2], V1[3] * V2[3]


def square(V: Vector) -> Vector:
    """The paper's S: the square of each coordinate."""
    return V[0] ** 2, V[1] ** 2, V[2] ** 2, V[3] ** 2


def reduced(F: Field, V: Vector) -> Vector:
    return tuple(map(F.reduce, V))


def project(F: Field, P: Jacobian) -> Kummer:
    """Algorithm 3: ±P for P = (u1, u0, v1, v0). It gives four zeros if u0 = 0."""
    u1, u0, _, v0 = P
    C = F.curve
    T1, T2, T3, T4 = C.mu - u0, C.lam_nu - u0, C.nu - u0, C.lam_mu - u0
    T5 = C.lam + u1
    T7 = u0 * ((T5 + C.mu) * T3)
    T5 = u0 * ((T5 + C.nu) * T1)
    T6 = u0 * ((C.mu + u1) * T2 + T2)
    T8 = u0 * ((C.nu + u1) * T4 + T4)
    T1 = v0**2
    return reduced(F, multiply((T5 - T1, T6 - T1, T7 - T1, T8 - T1), C.theta))


def xadd(F: Field, P: Kummer, Q: Kummer, difference: Kummer) -> Kummer:
    """Algorithm 4: ±(P + Q), given a ±(P - Q) that has no zero coordinate."""
    x, y, z, t = difference
    V1, V2 = hadamard(P), hadamard(Q)
    V1 = multiply(V1, V2)
    V1 = multiply(V1, F.curve.inverse_dual_theta)
    V1 = hadamard(V1)
    V1 = square(V1)
    C1, C2 = z * t, x * y
    V2 = multiply((C1, C1, C2, C2), (y, x, t, z))
    return reduced(F, multiply(V1, V2))


def xdbl(F: Field, P: Kummer) -> Kummer:
    """±2P: the doubling half of Algorithm 6."""
    V = multiply(square(hadamard(P)), F.curve.inverse_dual_theta)
    return reduced(F, multiply(square(hadamard(V)), F.curve.inverse_theta))


def wrap(F: Field, P: Kummer) -> Wrapped:
    """Algorithm 5: (x/y, x/z, x/t), with one inversion. It gives zeros if a coordinate is zero."""
    x, y, z, t = P
    V1 = y * z
    V2 = x * F.inv(F.reduce(V1 * t))
    V3 = V2 * t
    return reduced(F, (V3 * z, V3 * y, V1 * V2))


def unwrap(F: Field, wrapped: Wrapped) -> Kummer:
    """Algorithm 8: the point that `wrap` was given, up to scale."""
    u, v, w = wrapped
    T1, T2, T3 = v * w, u * w, u * v
    return reduced(F, (T3 * w, T1, T2, T3))


@inlined(4, 4, 3)
def xdbladd(F: Field, P: Kummer, Q: Kummer, wrapped: Wrapped) -> tuple[Kummer, Kummer]:
    """Algorithm 6, corrected: ±2P and ±(P + Q), given ±(P - Q) wrapped."""
    dual = F.curve.inverse_dual_theta
    V1, V2 = hadamard(P), hadamard(Q)
    V1, V2 = square(V1), multiply(V1, V2)
    V1, V2 = multiply(V1, dual), multiply(V2, dual)
    V1, V2 = hadamard(V1), hadamard(V2)
    V1, V2 = square(V1), square(V2)
    V1 = multiply(V1, F.curve.inverse_theta)
    V2 = V2[0], V2[1] * wrapped[0], V2[2] * wrapped[1], V2[3] * wrapped[2]
    return reduced(F, V1), reduced(F, V2)


def scalar_bits(m: int, beta: int) -> list[int]:
    """Bits beta - 1 down to 0 of m, in the order that the ladder takes them."""
    return [m >> i & 1 for i in reversed(range(beta))]


def ladder(F: Field, bits: Sequence[Bit], wrapped: Wrapped) -> tuple[Kummer, Kummer]:
    """Algorithm 7: ±[m]P and ±[m + 1]P, from the bits of m, highest first."""
    V1 = tuple(map(F.constant, F.curve.theta))
    V2 = unwrap(F, wrapped)
    for bit in bits:
        V1, V2 = F.cswap(bit, V1, V2)
        V1, V2 = xdbladd(F, V1, V2, wrapped)
        V1, V2 = F.cswap(bit, V1, V2)
    return V1, V2


def quartic(F: Field, P: Kummer) -> Vector:
    """Both sides of the surface's equation (§3.4)."""
    x, y, z, t = P
    C = F.curve
    xy, zt = x * y, z * t
    squares = x**2 + y**2 + z**2 + t**2
    root = squares - C.F * (x * t + y * z) - C.G * (x * z + y * t) - C.H * (xy + zt)
    return C.E * xy * zt, root**2


def is_on_surface(F: Field, P: Kummer) -> Bit:
    """Whether P is the image of a point of the Jacobian or of its twist."""
    left, right = quartic(F, P)
    return F.is_zero(left - right)


def has_small_order(F: Field, P: Kummer) -> Bit:
    """Whether this point of the surface has order 1 or 2."""
    x, y, z, t = multiply(xdbl(F, P), F.curve.inverse_theta)
    return F.is_zero(x - y) & F.is_zero(x - z) & F.is_zero(x - t)


def is_wrappable(F: Field, P: Kummer | Wrapped) -> Bit:
    """Whether no coordinate is zero."""
    return all_nonzero(F, *P)
