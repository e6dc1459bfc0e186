"""Genus 3, in affine coordinates: Avanzi's Tables 5 and 6, repaired (docs/evidence/papers.md).

Each formula finds the quadratic s for which l = s·u1 + v1 passes through both points, and then
reduces twice: to a quartic u', and to the cubic u3. An addition fails if u1 and u2 share a root,
a doubling if u and v do, and either if the result has degree below 3. The tables' primes are
written p here.
"""

from ..field import Vector
from ..params import Element
from .formula import Outcome, WideField, affine_system, make_monic


def _invert_u1(F: WideField, u1: Vector, u2: Vector) -> tuple[Element, Vector]:
    """Table 5, steps 1 and 2: the resultant r, and r/u1 mod u2, from Bézout's matrix."""
    (u12, u11, u10), (u22, u21, u20) = u1, u2
    d2, d1, d0 = u22 - u12, u21 - u11, u20 - u10
    t12 = F.reduce(u12 * u21 - u11 * u22) + d0
    t34 = F.reduce(u11 * u20 - u10 * u21)
    t56 = F.reduce(u12 * u20 - u10 * u22)
    t79 = F.reduce(d0**2 - d2 * t34)
    t8, t10, t11 = F.reduce(d1**2), F.reduce(d2 * t56), F.reduce(d1 * d0)
    r = F.reduce(t12 * t79 + t56 * (t10 - 2 * t11) + t8 * t34)
    i2 = F.reduce(t12 * d2) - t8
    i1 = F.reduce(i2 * u22) - t10 + t11
    i0 = F.reduce(i2 * u21 - u22 * (t10 - t11)) - t79
    return r, (i2, i1, i0)


def _invert_2v(F: WideField, u: Vector, v: Vector) -> tuple[Element, Vector]:
    """Table 6, steps 1 and 2: r and r/2v mod u, by Cramer's rule on v, a = x·v and b = x²·v."""
    (u2, u1, u0), (v2, v1, v0) = u, v
    a2, a1, a0 = v1 - F.reduce(v2 * u2), v0 - F.reduce(v2 * u1), -F.reduce(v2 * u0)
    b2, b1, b0 = a1 - F.reduce(a2 * u2), a0 - F.reduce(a2 * u1), -F.reduce(a2 * u0)
    i2 = F.reduce(v1 * a2 - v2 * a1)
    i1 = F.reduce(b1 * v2 - b2 * v1)
    i0 = F.reduce(a1 * b2 - a2 * b1)
    return 2 * F.reduce(i2 * b0 + i1 * a0 + i0 * v0), (i2, i1, i0)


def _cofactor_mod_u(F: WideField, u: Vector, v: Vector) -> Vector:
    """Table 6, step 3: (f - v²)/u mod u."""
    (u2, u1, u0), (v2, v1, _) = u, v
    u2u2 = F.reduce(u2**2)
    k2 = F.f[5] - u1 + u2u2
    z2 = k2 - u1 + 2 * u2u2
    z1 = F.f[4] - 2 * u0 + F.reduce(u2 * (3 * u1 - k2) - v2**2)
    z0 = F.f[3] + F.reduce(u2 * (2 * u0 - z1) + u1 * (2 * u2u2 - k2) - 2 * v2 * v1)
    return z2, z1, z0


def _product_mod_u(F: WideField, w: Vector, inverse: Vector, u: Vector) -> Vector:
    """Table 5, step 3, and Table 6, step 4: w times an almost inverse, modulo u, by Karatsuba."""
    (w2, w1, w0), (i2, i1, i0), (u2, u1, u0) = w, inverse, u
    t13, t15, t17 = w1 * i1, w0 * i0, w2 * i2
    r1 = (i0 + i1) * (w0 + w1) - t13 - t15
    r2 = (i0 + i2) * (w0 + w2) + t13 - t15 - t17
    r3 = (i1 + i2) * (w1 + w2) - t13 - t17
    r4 = F.reduce(t17)
    t18 = F.reduce(u2 * r4 - r3)
    u1r4, u0t18 = u1 * r4, u0 * t18
    s1 = r1 - (u1 + u0) * (r4 - t18) + u1r4 - u0t18
    return F.reduce(r2 - u1r4 + u2 * t18), F.reduce(s1), F.reduce(t15 + u0t18)


def _times_u(F: WideField, s1: Element, s0: Element, u: Vector) -> Vector:
    """Table 5, step 5, and Table 6, step 6: the monic s·u, with its lowest coefficient wide."""
    u2, u1, u0 = u
    z3 = F.reduce(s1 * u2) + s0 + u1
    z2 = F.reduce(s0 * u2 + s1 * u1) + u0
    return u2 + s1, z3, z2, F.reduce(s1 * u0 + s0 * u1), s0 * u0


def _reduce_again(F: WideField, z: Vector, v1: Vector, w3: Element, up: Vector) -> Vector:
    """The last three steps of both tables."""
    (z4, z3, z2, z1, Z0), (v12, v11, v10), (up3, up2, up1, up0) = z, v1, up
    # v' = w3·z + v1 mod u', which is minus the v that goes with u'.
    t1 = up3 - z4
    vp3 = F.reduce(w3 * (F.reduce(up3 * t1) - up2 + z3))
    vp2 = F.reduce(w3 * (F.reduce(up2 * t1) - up1 + z2)) + v12
    vp1 = F.reduce(w3 * (F.reduce(up1 * t1) - up0 + z1)) + v11
    VP0 = w3 * F.reduce(up0 * t1 + Z0)  # wide, and without v10
    # u3 = (f - v'²)/u'
    u32 = -up3 - F.reduce(vp3**2)
    u31 = F.f[5] - up2 - F.reduce(u32 * up3 + 2 * vp2 * vp3)
    u30 = F.f[4] - up1 - F.reduce(u32 * up2 + u31 * up3 + 2 * vp1 * vp3 + vp2**2)
    # v3 = v' mod u3
    v32, v31 = vp2 - F.reduce(vp3 * u32), vp1 - F.reduce(vp3 * u31)
    return u32, u31, u30, v32, v31, F.reduce(VP0 - vp3 * u30) + v10


def affine_add(F: WideField, P: Vector, Q: Vector) -> Outcome:
    """Table 5."""
    u12, _, _, v12, v11, v10 = P
    u22, u21, u20, v22, v21, v20 = Q
    r, inverse = _invert_u1(F, P[:3], Q[:3])
    s = _product_mod_u(F, (v22 - v12, v21 - v11, v20 - v10), inverse, Q[:3])
    (s1, s0), w3, w4, w5, ok = make_monic(F, r, s)
    z4, z3, z2, z1, _ = z = _times_u(F, s1, s0, P[:3])
    # u' = (s·(z + 2·w4·v1) - w5·(f - v1²)/u1)/u2
    up3 = z4 + s1 - u22
    up2 = z3 + s0 - u21 + F.reduce(s1 * z4 - u22 * up3)
    up1 = z2 - w5 - u20 + F.reduce(2 * w4 * v12 + s1 * z3 + s0 * z4 - u22 * up2 - u21 * up3)
    up0 = 2 * w4 * (v11 + F.reduce(s1 * v12)) + s1 * z2 + s0 * z3 + w5 * u12
    up0 = z1 + F.reduce(up0 - u22 * up1 - u21 * up2 - u20 * up3)
    return _reduce_again(F, z, P[3:], w3, (up3, up2, up1, up0)), ok


def affine_double(F: WideField, P: Vector) -> Outcome:
    """Table 6."""
    (u2, _, _), (v2, v1, _) = u, v = P[:3], P[3:]
    r, inverse = _invert_2v(F, u, v)
    s = _product_mod_u(F, _cofactor_mod_u(F, u, v), inverse, u)
    (s1, s0), w3, w4, w5, ok = make_monic(F, r, s)
    # u' = ((s·u + w4·v)² - w5·f)/u²
    up2 = F.reduce(s1**2) + 2 * s0
    up1 = 2 * F.reduce(s0 * s1 + w4 * v2) - w5
    up0 = F.reduce(s0**2 + 2 * (w4 * (v1 + F.reduce(v2 * (s1 - u2))) + w5 * u2))
    return _reduce_again(F, _times_u(F, s1, s0, u), v, w3, (2 * s1, up2, up1, up0)), ok


SYSTEMS = (affine_system(3, affine_double, affine_add),)
