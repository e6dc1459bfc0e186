"""The Jacobian: ADD, and Algorithms 1 and 2 of the μKummer paper.

The formulas, named `*_general`, take a point as (u1, u0, v1, v0) and cover general points only,
as a device does. `add`, `compress` and `decompress` take Cantor's divisors and are complete.
"""

from .encoding import integer, le
from .errors import NoEncodingError, RefusedError
from .field import Bit, ConcreteField, Field, Jacobian, Vector, all_nonzero, double, sqrtinv
from .kummer import reduced
from .oracle.cantor import Divisor, Polynomials
from .oracle.curve import group, points_above
from .params import Element

HOLDS_FORMULAS = True  # Traces show the statements of this module's functions.

ENCODED_SIZE = 32
_COORDINATE_MASK = 2**127 - 1


def add_general(F: Field, P: Jacobian, Q: Jacobian) -> tuple[Jacobian, Bit]:
    """ADD, by Lange's affine formula, which allows f4 ≠ 0.

    It fails if the two u have a common root, or if the sum has degree below 2.
    """
    u11, u10, v11, v10 = P
    u21, u20, v21, v20 = Q
    # The resultant r, and r/u2 mod u1 = z1·X + z3.
    z1, z2 = u11 - u21, u20 - u10
    z3 = u11 * z1 + z2
    r = F.reduce(z2 * z3 + z1**2 * u10)
    # r·s = s1·X + s0, where s = (v1 - v2)/u2 mod u1.
    w0, w1 = v10 - v20, v11 - v21
    w2, w3 = z3 * w0, z1 * w1
    s1 = F.reduce((z3 + z1) * (w0 + w1) - w2 - w3 - w3 * u11)
    s0 = F.reduce(w2 - u10 * w3)
    # Make s monic. Its leading coefficient is `lead`.
    denominator = F.reduce(r * s1)
    w1 = F.inv(denominator)
    w2 = r * w1
    lead, inverse_lead = F.reduce(s1**2 * w1), F.reduce(r * w2)
    w5, s0 = inverse_lead**2, F.reduce(s0 * w2)
    # l = s·u2 = X³ + l2·X² + l1·X + l0
    l2, l1, l0 = u21 + s0, u21 * s0 + u20, u20 * s0
    w0 = s0 - z1
    u0 = (s0 - u11) * w0 - u10 + l1 + double(v21 * inverse_lead) + (u11 + u21 - F.curve.f4) * w5
    u1 = s0 + w0 - w5
    w1 = l2 - u1
    v1 = (u1 * w1 + u0 - l1) * lead - v21
    v0 = (u0 * w1 - l0) * lead - v20
    return reduced(F, (u1, u0, v1, v0)), all_nonzero(F, denominator)


def is_on_curve(F: Field, P: Jacobian) -> Bit:
    """Whether u divides f - v², by Horner's rule on the remainder a·X + b. It needs f0 = 0."""
    C, (u1, u0, v1, v0) = F.curve, P
    a, b = C.f4 - u1, C.f3 - u0
    for coefficient in (C.f2 - v1**2, C.f1 - double(v1 * v0), -(v0**2)):
        a, b = F.reduce(b - a * u1), F.reduce(coefficient - a * u0)
    return F.is_zero(a) & F.is_zero(b)


def compress_general(F: Field, P: Jacobian) -> tuple[Bit, Bit]:
    """Algorithm 1: the bits lsb(w) and lsb(v1), which go with u1 and u0."""
    u1, u0, v1, v0 = P
    w = double(double((u1 * v0 - u0 * v1) * v1 - v0**2))
    return F.lsb(w), F.lsb(v1)


def decompress_general(
    F: Field, U1: Element, U0: Element, w_bit: Bit, v1_bit: Bit
) -> tuple[Jacobian, Bit]:
    """Algorithm 2, corrected. It fails if there is no such point, or w·v1·(u1² - 4u0) = 0."""
    C, one = F.curve, F.constant(1)
    T1 = U1**2
    T2 = U0 - T1
    T3 = U0 + T2
    T4 = U0 * (T3 * C.f4 + (U1 * C.f3 - double(C.f2)))
    T1 = -(T3 + U0)
    T4 = double(T4 + (T1 * U0 + C.f1) * U1)
    T1 = double(T1 - U0)
    T5 = ((U0 - (C.f3 + U1 * (U1 - C.f4))) * U0 + C.f1) ** 2
    T5 = T4**2 - double(T5 * T1)
    T5, T6 = sqrtinv(F, T5, T1, w_bit)
    has_w = F.is_zero(T6 * T1 - one)
    T4 = (T5 - T4) * T6
    T5 = (T3 - C.f3) * U1 - C.f4 * T2 + C.f2 + T4  # the paper's T3 is -T3 here
    T5 = double(T5)
    T6 = F.powminhalf(F.reduce(double(T5)))
    V1 = T5 * T6
    has_v1 = F.is_zero(double(V1 * T6) - one)
    wrong_sign = F.lsb(V1) ^ v1_bit
    V1, T6 = F.select(wrong_sign, V1, -V1), F.select(wrong_sign, T6, -T6)
    T5 = (U1 * C.f4 + (T2 - C.f3)) * U0
    V0 = (U1 * T4 + T5 + C.f1) * T6
    return reduced(F, (U1, U0, V1, V0)), has_w & has_v1


def pack(F: ConcreteField, P: Jacobian) -> bytes:
    """The 32 bytes of a point of degree 2."""
    w_bit, v1_bit = compress_general(F, P)
    u1, u0, w_bit, v1_bit = map(F.value, (P[0], P[1], w_bit, v1_bit))
    return le(u1 | w_bit << 127 | u0 << 128 | v1_bit << 255, ENCODED_SIZE)


def unpack(F: ConcreteField, encoded: bytes) -> tuple[Element, Element, Bit, Bit]:
    """The arguments of `decompress_general` that these 32 bytes hold."""
    if len(encoded) != ENCODED_SIZE:
        raise RefusedError(f"an encoded point has {ENCODED_SIZE} bytes, not {len(encoded)}")
    bits = integer(encoded)
    u1, u0 = bits & _COORDINATE_MASK, bits >> 128 & _COORDINATE_MASK
    if max(u1, u0) >= F.q:
        raise RefusedError("u1 or u0 is not below q")
    return F.element(u1), F.element(u0), bits >> 127 & 1, bits >> 255


def to_divisor(F: ConcreteField, P: Jacobian) -> Divisor:
    """The same point as the polynomials that Cantor's algorithm takes."""
    u1, u0, v1, v0 = map(F.value, P)
    return Divisor((u0, u1, 1), Polynomials(F.q).of((v0, v1)))


def to_mumford(F: ConcreteField, D: Divisor) -> Vector:
    """The same point as the coordinates that the formulas take."""
    if D.degree != 2:
        raise NoEncodingError(f"a point of degree {D.degree} has no coordinates u1 and u0")
    v0, v1 = (*D.v, 0, 0)[:2]
    return tuple(map(F.element, (D.u[1], D.u[0], v1, v0)))


def add(F: ConcreteField, P: Divisor, Q: Divisor) -> Divisor:
    """P + Q, by the formula where it holds and by Cantor's algorithm elsewhere."""
    if P.degree == Q.degree == 2:
        R, ok = add_general(F, to_mumford(F, P), to_mumford(F, Q))
        if F.value(ok):
            return to_divisor(F, R)
    return group(F.q, F.curve.theta).add(P, Q)


def compress(F: ConcreteField, P: Divisor) -> bytes:
    """The encoding of P, or NoEncodingError if there is none that decodes to P alone."""
    encoded = pack(F, to_mumford(F, P))
    if len(P.v) < 2:  # with v1 = 0, P and -P may share the encoding, and then this raises
        decompress(F, encoded)
    return encoded


def decompress(F: ConcreteField, encoded: bytes) -> Divisor:
    """The one point with this encoding, or a RefusedError."""
    u1, u0, w_bit, v1_bit = unpack(F, encoded)
    P, ok = decompress_general(F, u1, u0, w_bit, v1_bit)
    if F.value(ok):
        return to_divisor(F, P)
    candidates = points_above(group(F.q, F.curve.theta), F.value(u1), F.value(u0))
    matches = [D for D in candidates if pack(F, to_mumford(F, D)) == encoded]
    if not matches:
        raise RefusedError("no point has this encoding")
    if len(matches) > 1:
        raise NoEncodingError("v1 = 0, so the encoding does not tell P from -P")
    return matches[0]
