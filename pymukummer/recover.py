"""From the Kummer surface back to the Jacobian: Algorithms 9 to 13 of the μKummer paper.

The ladder gives ±Q = ±[m]P and ±(P + Q) on the fast surface. Together with P they fix the sign of
Q. The formula for that works on Flynn's general surface, which the matrix L maps to. As in the
paper, xP is ±P on the fast surface and gP on the general one; S is P + Q and D is P - Q.
"""

from collections.abc import Sequence

from .field import Bit, ConcreteField, Field, Jacobian, Kummer, Vector, Wrapped, all_nonzero, double
from .jacobian import to_divisor, to_mumford
from .kummer import ladder, project, reduced, scalar_bits, unwrap, wrap, xadd, xdbl
from .oracle.cantor import Divisor
from .oracle.curve import group
from .params import Element

HOLDS_FORMULAS = True  # Traces show the statements of this module's functions.


def _times_column(F: Field, P: Kummer, j: int) -> Element:
    x, y, z, t = P
    L = F.curve.L
    first = x * L[0][j] if j else x
    return F.reduce(first + y * L[1][j] + z * L[2][j] + t * L[3][j])


def fast2gen_partial(F: Field, P: Kummer) -> Vector:
    """Algorithm 11, corrected: the first three coordinates of the row vector P times L."""
    k1, k2, k3 = (_times_column(F, P, j) for j in range(3))
    return k1, k2, k3


def fast2gen_full(F: Field, P: Kummer) -> Vector:
    """Algorithm 10, corrected: ±P on the general Kummer surface."""
    k1, k2, k3 = fast2gen_partial(F, P)
    k4 = _times_column(F, P, 3)
    return k1, k2, k3, k4


def side(F: Field, P: Kummer) -> tuple[Kummer, Bit, Bit]:
    """±2P, and bits that say whether P is on the curve's Jacobian or on the twist's.

    For an exceptional P, the bits name neither group.
    """
    C, (k1, k2, k3, k4) = F.curve, fast2gen_full(F, P)
    # k1⁴·v1², where v1 is in the field for the curve and outside it for the twist.
    square = k1 * (k1 * (k1 * (k4 + C.f2 * k1 + C.f3 * k2) + k2 * (C.f4 * k2 - k3)) + k2**2 * k2)
    legendre, one = square * F.powminhalf(square) ** 2, F.constant(1)
    return xdbl(F, P), F.is_zero(legendre - one), F.is_zero(legendre + one)


def recover_projective(
    F: Field, P: Jacobian, gP: Vector, gQ: Vector, gS: Vector, gD: Vector
) -> tuple[Vector, Element]:
    """`recover_general` up to its inversion: Q times a denominator, which is zero on failure."""
    C = F.curve
    _, _, v1, v0 = P
    xP, yP, zP = gP
    xQ, yQ, zQ, tQ = gQ
    # The paper's listing returns -Q. Exchanging S and D in it gives Q.
    (xS, yS, zS), (xD, yD, zD) = gD, gS
    Z1, Z2 = reduced(F, (yP * xQ - xP * yQ, xP * zQ - zP * xQ))
    T1 = Z1 * zP
    mZ3 = F.reduce(Z2 * yP + T1)
    Z2_squared, Z2_xP = Z2**2, Z2 * xP
    D = Z2_squared * xP + mZ3 * Z1
    T2 = Z1 * Z2
    T3 = F.reduce(xP * xQ)
    E = T3 * (T3 * (C.f2 * Z2_squared - C.f1 * T2) + tQ * D)
    mZ3_xQ = mZ3 * xQ
    E = E + mZ3_xQ * (xQ * (C.f3 * Z2_xP + C.f4 * mZ3) + mZ3 * yQ - Z2_xP * zQ)
    X1 = F.reduce(xP * (Z2 * v1 - Z1 * v0))
    T4 = Z1 * yP + Z2_xP
    X2 = F.reduce(T1 * v1 + T4 * v0)
    C5 = Z1**2 - T4 * xQ
    C6 = T1 * xQ + T2
    zS_xD, xS_zD, xS_yD, yS_xD = zS * xD, xS * zD, xS * yD, yS * xD
    T5 = zS_xD - xS_zD
    X3 = X1 * T5 - X2 * (xS_yD - yS_xD)
    X4 = T3 * (X1 * (zS * yD - yS * zD) + T5 * X2)
    X7, X8 = X3 * C5 + Z1 * X4, X3 * C6 + Z2 * X4
    T6 = xS * xD
    # The paper multiplies both E and G by T6·T3, which cancels. We drop T3. We keep T6, which
    # makes the denominator zero, and so reports the failure, if P + Q or P - Q has degree below 2.
    E = F.reduce(-T6 * (E * xP**2 + (X1 * T3) ** 2))
    X9, X10 = E * X7, E * X8
    # The paper calls this value F, which here names the field.
    G = X2 * (xS_yD + yS_xD) + X1 * (zS_xD + xS_zD)
    G = X1 * G + double(X2**2 * T6)
    G = F.reduce(-double(G * D * T6 * T3**2 * xP))
    return reduced(F, (-(G * yQ), G * zQ, X9, X10)), F.reduce(G * xQ)


def recover_general(
    F: Field, P: Jacobian, gP: Vector, gQ: Vector, gS: Vector, gD: Vector
) -> tuple[Jacobian, Bit]:
    """Algorithm 12, corrected: Q, from P and from ±P, ±Q, ±(P + Q) and ±(P - Q).

    It needs f0 = 0. It fails if Q or P ± Q has degree below 2, if the u of P and Q have a common
    root, or if Q + P and Q - P have a point of the curve in common, as they do if P has order 2.
    """
    numerators, denominator = recover_projective(F, P, gP, gQ, gS, gD)
    Gi = F.inv(denominator)
    return reduced(F, tuple(Gi * x for x in numerators)), all_nonzero(F, denominator)


def general_coordinates(F: Field, xP: Kummer, xQ: Kummer, xS: Kummer) -> tuple[Vector, ...]:
    """What Algorithm 9 gives to Algorithm 12: gP, gQ, gS and gD."""
    xD = xadd(F, xP, xQ, xS)
    gD = fast2gen_partial(F, xD)
    gS = fast2gen_partial(F, xS)
    gP = fast2gen_partial(F, xP)
    gQ = fast2gen_full(F, xQ)
    return gP, gQ, gS, gD


def recover(F: Field, P: Jacobian, xP: Kummer, xQ: Kummer, xS: Kummer) -> tuple[Jacobian, Bit]:
    """Algorithm 9: Q, from P and from ±P, ±Q and ±(P + Q).

    It fails where `recover_general` does, and if ±(P + Q) has a zero coordinate: xD is then all
    zeros, which `recover_general` reports.
    """
    return recover_general(F, P, *general_coordinates(F, xP, xQ, xS))


def jacobian_scalarmult(
    F: Field, bits: Sequence[Bit], P: Jacobian, wrapped: Wrapped
) -> tuple[Jacobian, Bit]:
    """Algorithm 13: [m]P, given ±P wrapped. It fails where `recover` does."""
    X0, X1 = ladder(F, bits, wrapped)
    xP = unwrap(F, wrapped)
    return recover(F, P, xP, X0, X1)


def multiply_general(F: Field, bits: Sequence[Bit], P: Jacobian) -> tuple[Jacobian, Bit]:
    """[m]P from P alone (Remark 3). It also fails if ±P cannot be wrapped."""
    return jacobian_scalarmult(F, bits, P, wrap(F, project(F, P)))


def multiply(F: ConcreteField, m: int, P: Divisor) -> Divisor:
    """[m]P, for every integer m and every point."""
    if P.degree == 2 and m > 0:
        R, ok = multiply_general(F, scalar_bits(m, m.bit_length()), to_mumford(F, P))
        if F.value(ok):
            return to_divisor(F, R)
    return group(F.q, F.curve.theta).multiply(m, P)
