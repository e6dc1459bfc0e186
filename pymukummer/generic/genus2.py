"""Genus 2: Avanzi's Table 3, and Lange's doubling and her two inversion-free systems.

Each formula finds the line s for which the cubic l = s·u2 + v2 passes through both points, then
u3 = (l² - f)/(u1·u2) and v3 = -l mod u3. An addition fails if u1 and u2 share a root, a doubling
if u and v do, and either if the result has degree below 2.
"""

from typing import NamedTuple

from ..field import Vector
from ..params import Element
from .formula import (
    AFFINE,
    Outcome,
    System,
    WideField,
    affine_system,
    make_monic,
    padded,
    projective_from_affine,
    projective_to_affine,
    squared,
    stored,
    times,
)


class _Chord(NamedTuple):
    """Steps 1 to 3 of Table 3. Unless both points are affine, each value has some scale."""

    r: Element  # the resultant
    s: Vector  # r times the line
    z1: Element
    z2: Element
    z3: Element


def _product_mod_u(
    F: WideField, w: Vector, inverse: Vector, u: Vector, Z: Element = AFFINE
) -> Vector:
    """Step 3: w times an almost inverse, modulo u/Z, by Karatsuba."""
    (w1, w0), (i1, i0), (u1, u0) = w, inverse, u
    w2, w3 = i0 * w0, F.reduce(i1 * w1)
    s1 = (i0 + times(F, i1, Z)) * (w0 + w1) - w2 - w3 * (stored(F, Z)[0] + u1)
    return F.reduce(s1), F.reduce(w2 - u0 * w3)


def _chord(F: WideField, P: Vector, Q: Vector, own: Vector, Z1: Element) -> _Chord:
    """The chord through P and Q, which must have the same denominators.

    `own`/Z1 is P's u as it was given.
    """
    (u11, u10, v11, v10), (u21, u20, v21, v20) = P, Q
    z1, z2 = u11 - u21, u20 - u10
    z3 = F.reduce(own[0] * z1) + times(F, z2, Z1)
    r = F.reduce(z2 * z3 + F.reduce(z1**2) * own[1])
    return _Chord(r, _product_mod_u(F, (v11 - v21, v10 - v20), (z1, z3), own, Z1), z1, z2, z3)


def _tangent(
    F: WideField, P: Vector, Z: Element, v_scale: Element, f_scale: Element
) -> tuple[Element, Vector]:
    """The resultant of u and 2v, and that times the line s = k/2v mod u, for k = (f - v²)/u.

    u has the denominator Z. The two scales bring the terms of k to one denominator.
    """
    U1, U0, V1, V0 = P
    V1V1, U1U1, U0Z, ZZ = F.reduce(V1**2), F.reduce(U1**2), times(F, U0, Z), squared(F, Z)
    i0 = times(F, V0, Z) - F.reduce(U1 * V1)
    r = 2 * F.reduce(V1V1 * U0 + V0 * i0)
    w = times(F, F.f[3], ZZ) + U1U1
    k1 = times(F, 2 * (U1U1 - U0Z) + w, f_scale)
    k0 = F.reduce(U1 * (4 * U0Z - w)) + times(F, times(F, F.f[2], ZZ), Z)
    k0 = times(F, k0, f_scale) - times(F, V1V1, v_scale)
    return r, _product_mod_u(F, (k1, k0), (-V1, i0), (U1, U0Z))


def _affine_result(
    F: WideField, Q: Vector, u3: Vector, s0: Element, L1: Element, w3: Element
) -> Vector:
    """Steps 5 and 7. L1 is the wide u21·s0."""
    (u21, u20, v21, v20), (u31, u30) = Q, u3
    w1 = u21 + s0 - u31
    v31 = F.reduce((F.reduce(u31 * w1 - L1) + u30 - u20) * w3) - v21
    v30 = F.reduce(F.reduce(u30 * w1 - u20 * s0) * w3) - v20
    return u31, u30, v31, v30


def affine_add(F: WideField, P: Vector, Q: Vector) -> Outcome:
    """Table 3, corrected in step 6."""
    u11, (u21, _, v21, _) = P[0], Q
    r, s, z1, z2, _ = _chord(F, P, Q, P[:2], AFFINE)
    (s0,), w3, w4, w5, ok = make_monic(F, r, s)
    L1 = u21 * s0
    u30 = F.reduce((s0 - u11) * (s0 - z1) + L1 + 2 * v21 * w4 + (2 * u21 + z1) * w5) + z2
    u31 = 2 * s0 - z1 - w5
    return _affine_result(F, Q, (u31, u30), s0, L1, w3), ok


def affine_double(F: WideField, P: Vector) -> Outcome:
    u1, _, v1, _ = P
    (s0,), w3, w4, w5, ok = make_monic(F, *_tangent(F, P, AFFINE, AFFINE, AFFINE))
    u3 = 2 * s0 - w5, F.reduce(s0**2 + 2 * (v1 * w4 + u1 * w5))
    return _affine_result(F, P, u3, s0, u1 * s0, w3), ok


# Without an inversion, a result comes out in the new coordinates that are defined below. Q's u has
# the denominator Z. Each system supplies `Z2`: the result's Z2, its square, and that over Z.


class _Line(NamedTuple):
    """Step 4 without an inversion. The monic line is x + S/z1, and also x + t0/t1."""

    Z1: Element
    z1: Element
    S: Element
    t1: Element  # z1/Z
    t0: Element


def _line(F: WideField, s1: Element, s0: Element, Z: Element) -> _Line:
    """The line x + s0/(s1·Z)."""
    Z1 = F.reduce(s1 * Z)
    return _Line(Z1, F.reduce(Z1**2), F.reduce(s0 * Z1), F.reduce(s1 * Z1), F.reduce(s0 * s1))


def _weighted_result(
    F: WideField, Q: Vector, r: Element, line: _Line, U: Vector, Z2: Vector
) -> Outcome:
    """Steps 5 and 7. U is the result's U1, and its U0 wide and less the term in v21."""
    (U21, U20, V21, V20), (Z1, z1, S, t1, t0) = Q, line
    R = F.reduce(r * Z1)
    L2, L0, RV21 = t1 * U21, t0 * U20, R * V21
    L1 = (t1 + t0) * (U21 + U20) - L2 - L0
    U1, U0 = U[0], F.reduce(U[1] + 2 * RV21)
    w = F.reduce(L2) + S - U1
    V1 = F.reduce(w * U1 - z1 * (F.reduce(L1 + RV21) - U0))
    V0 = F.reduce(w * U0 - z1 * F.reduce(L0 + R * V20))
    return (U1, U0, V1, V0, Z1, Z2[0], z1, Z2[1]), F.is_nonzero(R)


def _weighted_double(
    F: WideField, P: Vector, Z: Element, r: Element, s: Vector, Z2: Vector
) -> Outcome:
    s1, s0 = s
    line = _line(F, s1, s0, Z)
    return _weighted_result(F, P, r, line, (2 * line.S - Z2[1], s0**2 + 2 * P[0] * Z2[2]), Z2)


def _weighted_sum(
    F: WideField, Q: Vector, Z: Element, chord: _Chord, Z2: Vector, ZQ: Element
) -> Outcome:
    """The sum in the new coordinates.

    ZQ is the denominator that Q's u had before it was scaled. It is AFFINE if P is affine, since Q
    was then not scaled.
    """
    r, (s1, s0), z1, _, z3 = chord
    s0 = F.reduce(s0 * Z)
    line = _line(F, s1, s0, Z)
    z3 = line.t1 * z3 if ZQ is AFFINE else F.reduce(s1**2) * F.reduce(z3 * ZQ)
    U1 = 2 * line.S - F.reduce(z1 * line.t1) - Z2[1]
    U0 = s0**2 - 2 * z1 * line.t0 + z3 + (2 * Q[0] + z1) * Z2[2]
    return _weighted_result(F, Q, r, line, (U1, U0), Z2)


def _scaled(F: WideField, P: Vector, u_scale: Element, v_scale: Element) -> Vector:
    u, v = P[:2], P[2:4]
    return *(times(F, x, u_scale) for x in u), *(times(F, x, v_scale) for x in v)


# Projective: (U1, U0, V1, V0, Z) is (U1/Z, U0/Z, V1/Z, V0/Z).


def _projective_Z2(F: WideField, r: Element, Z: Element) -> Vector:
    Z2 = F.reduce(r * Z)
    return Z2, F.reduce(Z2**2), F.reduce(r * Z2)


def _as_projective(F: WideField, outcome: Outcome) -> Outcome:
    (U1, U0, V1, V0, Z1, Z2, z1, _), ok = outcome
    Z1Z2 = F.reduce(Z1 * Z2)
    return (F.reduce(U1 * Z1Z2), F.reduce(U0 * Z1Z2), V1, V0, F.reduce(z1 * Z1Z2)), ok


def projective_add(F: WideField, P: Vector, Q: Vector) -> Outcome:
    ZP, ZQ = padded(P, 5)[4], Q[4]
    Z, Q = times(F, ZP, ZQ), _scaled(F, Q, ZP, ZP)
    chord = _chord(F, _scaled(F, P, ZQ, ZQ), Q, P[:2], ZP)
    Z2 = _projective_Z2(F, chord.r, Z)
    return _as_projective(F, _weighted_sum(F, Q, Z, chord, Z2, AFFINE if ZP is AFFINE else ZQ))


def projective_double(F: WideField, P: Vector) -> Outcome:
    P, Z = P[:4], P[4]
    r, s = _tangent(F, P, Z, Z, AFFINE)
    r = F.reduce(r * Z)
    return _as_projective(F, _weighted_double(F, P, Z, r, s, _projective_Z2(F, r, Z)))


# Lange's new coordinates: (U1, U0, V1, V0, Z1, Z2, z1, z2) is (U1/z1, U0/z1, V1/D, V0/D), where
# z1 = Z1², z2 = Z2² and D = Z1³·Z2.


def _new_Z2(F: WideField, h: Element, root_of_Z: Element) -> Vector:
    Z2 = F.reduce(h * root_of_Z)
    return Z2, F.reduce(Z2**2), F.reduce(h**2)


def new_add(F: WideField, P: Vector, Q: Vector) -> Outcome:
    (Z11, Z12, z11), (Z21, Z22, z21) = padded(P, 7)[4:7], Q[4:7]
    DP, DQ = times(F, times(F, Z11, Z12), z11), F.reduce(F.reduce(Z21 * Z22) * z21)
    root_of_Z = times(F, Z11, Z21)
    Z, ZQ = (z21, AFFINE) if Z11 is AFFINE else (F.reduce(root_of_Z**2), z21)
    Q = _scaled(F, Q, z11, DP)
    chord = _chord(F, _scaled(F, P, z21, DQ), Q, P[:2], z11)
    h = F.reduce(F.reduce(times(F, Z12, Z22) * Z) * chord.r)
    return _weighted_sum(F, Q, Z, chord, _new_Z2(F, h, root_of_Z), ZQ)


def new_double(F: WideField, P: Vector) -> Outcome:
    P, (Z1, Z2, z1, z2) = P[:4], P[4:]
    r, s = _tangent(F, P, z1, AFFINE, z2)
    return _weighted_double(F, P, z1, r, s, _new_Z2(F, F.reduce(F.reduce(r * Z2) * z1), Z1))


def _new_from_affine(F: WideField, P: Vector, Z1: Element, Z2: Element) -> Vector:
    z1 = squared(F, Z1)
    D = times(F, times(F, Z1, Z2), z1)
    return stored(F, *_scaled(F, P, z1, D), Z1, Z2, z1, squared(F, Z2))


def _new_to_affine(F: WideField, P: Vector) -> Vector:
    Z1, Z2, z1 = P[4:7]
    Z1Z2 = F.reduce(Z1 * Z2)
    over_D = F.inv(F.reduce(Z1Z2 * z1))
    return _scaled(F, P, F.reduce(Z1Z2 * over_D), over_D)


SYSTEMS = (
    affine_system(2, affine_double, affine_add),
    System(2, "projective", "P", projective_double, projective_add,
           projective_to_affine, projective_from_affine, scales=1),
    System(2, "new", "N", new_double, new_add, _new_to_affine, _new_from_affine, scales=2),
)  # fmt: skip
