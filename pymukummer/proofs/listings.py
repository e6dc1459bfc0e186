"""The published listings that have misprints, kept so that they can be refuted.

Each follows the paper line by line and takes the name of one misprint to leave in. With none
left in, it must be right: that shows that the misprint, and no slip of ours, is at fault.
"""

from collections.abc import Sequence

from ..field import Bit, Field, Vector, sqrtinv
from ..kummer import hadamard, unwrap, xdbladd
from ..params import INVERSE_DUAL_THETA, INVERSE_THETA, THETA, Element


def _times(V1: Vector, V2: Vector) -> Vector:
    return tuple(x * y for x, y in zip(V1, V2, strict=True))


def algorithm_2(
    misprint: str, F: Field, U1: Element, U0: Element, b128: Bit, b0: Bit
) -> tuple[Vector, Bit]:
    f1, f2, f3, f4 = F.curve.f1, F.curve.f2, F.curve.f3, F.curve.f4
    b1 = 1  # This is the lowest bit of u0, for an odd u0.
    T1 = U1**2
    T2 = U0 - T1
    T3 = U0 + T2
    T4 = U0 * (T3 * f4 + (U1 * f3 - 2 * f2))
    T3 = -T3
    T1 = T3 - U0
    T4 = 2 * (T4 + (T1 * U0 + f1) * U1)
    T1 = 2 * (T1 - U0)
    T5 = ((U0 - (f3 + U1 * (U1 - f4))) * U0 + f1) ** 2
    T5 = T4**2 - 2 * T5 * T1
    T5, T6 = sqrtinv(F, T5, T1, b1 if misprint == "line13_bit" else b128)
    if misprint == "line13_order":
        T6, T5 = T5, T6
    T4 = (T5 - T4) * T6
    T5 = -f4 * T2 - (T3 - f3 if misprint == "line15" else T3 + f3) * U1 + f2 + T4
    T6 = F.powminhalf(4 * (T6 if misprint == "line16" else T5))
    V1 = 2 * T5 * T6
    if b0 != F.lsb(V1):
        V1, T6 = -V1, -T6
    T5 = (U1 * f4 + (T2 - f3)) * U0
    V0 = (U1 * T4 + T5 + f1) * T6
    return (U1, U0, V1, V0), 1


def algorithm_6(
    misprint: str, F: Field, V1: Vector, V2: Vector, wrapped: Vector
) -> tuple[Vector, Vector]:
    x_y, x_z, x_t = wrapped
    if misprint == "line1":
        V1, V2 = _times(V1, V1), _times(V2, V2)
    V1, V2 = hadamard(V1), hadamard(V2)
    V1, V2 = _times(V1, V1), _times(V1, V2)
    V1, V2 = _times(V1, INVERSE_DUAL_THETA), _times(V2, INVERSE_DUAL_THETA)
    V1, V2 = hadamard(V1), hadamard(V2)
    if misprint != "line1":
        V1, V2 = _times(V1, V1), _times(V2, V2)
    third = x_y if misprint == "line6" else x_z
    return _times(V1, INVERSE_THETA), _times(V2, (1, x_y, third, x_t))


def algorithm_10(misprint: str, F: Field, P: Vector) -> Vector:
    L = F.curve.L
    return tuple(
        sum((L[i][j] if misprint == "indices" else L[j][i]) * P[j] for j in range(4))
        for i in range(4)
    )


def algorithm_11(misprint: str, F: Field, P: Vector) -> Vector:
    return algorithm_10(misprint, F, P)[:3]


def algorithm_12(
    misprint: str, F: Field, P: Vector, gP: Vector, gQ: Vector, gS: Vector, gD: Vector
) -> tuple[Vector, Bit]:
    f1, f2, f3, f4 = F.curve.f1, F.curve.f2, F.curve.f3, F.curve.f4
    (_, _, v1, v0), (xP, yP, zP), (xQ, yQ, zQ, tQ) = P, gP, gQ
    (xS, yS, zS), (xD, yD, zD) = (gS, gD) if misprint == "sign" else (gD, gS)
    Z1 = yP * xQ - (xQ * yP if misprint == "line1" else xP * yQ)
    Z2 = xP * zQ - zP * xQ
    T1 = Z1 * zP
    mZ3 = Z2 * yP + T1
    D = Z2**2 * xP + mZ3 * Z1
    T2 = Z1 * Z2
    T3 = xP * xQ
    E = (T3 * (f2 * Z2**2 - f1 * T2) + tQ * D) * (1 if misprint == "line7" else T3)
    E = E + mZ3 * xQ**2 * (f3 * Z2 * xP + f4 * mZ3)
    E = E + mZ3 * xQ * (mZ3 * yQ - Z2 * xP * zQ)
    X1 = xP * (Z2 * v1 - Z1 * v0)
    T4 = Z1 * yP + Z2 * xP
    X2 = T1 * v1 + T4 * v0
    C5 = Z1**2 - T4 * xQ
    C6 = T1 * xQ + T2
    T5 = zS * xD - xS * zD
    X3 = X1 * T5 - X2 * (xS * yD - yS * xD)
    X5, X6 = X3 * C5, X3 * C6
    X4 = T3 * (X1 * (zS * yD - yS * zD) + T5 * X2)
    Z4 = 0  # The printed listing never assigns Z4.
    X7, X8 = X5 + Z1 * X4, X6 + Z2 * (Z4 if misprint == "line19" else X4)
    T6 = xS * xD
    E = -T6 * T3 * (E * xP**2 + (X1 * T3) ** 2)
    X9, X10 = E * X7, E * X8
    G = X2 * (xS * yD + yS * xD) + X1 * (zS * xD + xS * zD)
    G = X1 * G + 2 * (X2**2 * T6)
    G = -2 * (G * D * T6 * T3 * T3**2 * xP)
    U1, U0 = -G * yQ, G * zQ
    Gi = F.inv(G * xQ)
    return (Gi * U1, Gi * U0, Gi * X9, Gi * X10), 1


def fpga_algorithm_4(misprint: str, F: Field, bits: Sequence[int], wrapped: Vector) -> Vector:
    """The FPGA paper's ladder. Its lines 8 to 13 are our xdbladd."""
    V5, V6, previous = tuple(map(F.constant, THETA)), unwrap(F, wrapped), 0
    for bit in bits:
        V5, V6 = xdbladd(F, *F.cswap(bit ^ previous, V5, V6), wrapped)
        previous = bit
    V1, V2 = F.cswap(previous, V5, V6)
    return V2 if misprint == "line16" else V1
