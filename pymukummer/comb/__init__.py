"""[m]P for the generator P, by a signed comb on the Jacobian: the firmware's `fast` profile.

The scalar is written with digits ±1. A table holds every signed sum of six of the points [2^i]P,
the "teeth" of the comb, so one lookup and one addition take in six digits.

The formulas work on the curve shifted to X' = X + f4/5, which has no X⁴ term. There a point
(q, r, s, t) stands for u = X² + q·X + r and v = s·X + t. The running sum is kept in Hisil and
Costello's weighted coordinates, as the ten elements

    (Q, R, S, T, z, zz, y, yz, U, t) = (Q, R, S, T, Z², Z⁴, Z³W, Z⁵W, W², t),

which stand for (Q/z, R/zz, S/y, T/yz - t). Subtracting t from T would cost a product with yz. So
an addition keeps it apart, and the next one scales it together with its own point's t.

A step that the formulas do not cover sets y to zero, and y then stays zero. So `to_affine` reports
every failure, and no wrong point comes out.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial, reduce
from typing import NamedTuple, TypeAlias

from ..field import FQ, Bit, ConcreteField, Field, Jacobian, Vector, all_nonzero, double
from ..jacobian import add, to_divisor, to_mumford
from ..kummer import reduced
from ..oracle.curve import group
from ..params import GENERATOR, Element, N, Q

HOLDS_FORMULAS = True  # Traces show the statements of this module's functions.

TEETH = 6
ROUNDS = 3
TABLES = 14
DIGITS = TEETH * ROUNDS * TABLES
ENTRIES = 2 ** (TEETH - 1)

Tables: TypeAlias = Sequence[Sequence[Vector]]  # by table, and by entry


class Shift(NamedTuple):
    """h = f4/5, and two coefficients of f(X - h)."""

    h: Element
    f3: Element
    f2: Element


def shift_constants(F: Field) -> Shift:
    C = FQ.curve
    h = C.f4 * FQ.inv(5)
    values = h, C.f3 - 10 * h**2, C.f2 - 3 * C.f3 * h + 20 * h**3
    return Shift(*(F.constant(FQ.value(x)) for x in values))


def shift(F: Field, P: Vector, h: Element) -> Vector:
    """P on the curve of X + h. The same with -h undoes it."""
    u1, u0, v1, v0 = P
    w = u1 - h
    return reduced(F, (w - h, u0 - w * h, v1, v0 - v1 * h))


def shift_projective(F: Field, P: Vector, d: Element, h: Element) -> Vector:
    """`shift` on the point P/d, with the same denominator."""
    u1, u0, v1, v0 = P
    hd = h * d
    w = u1 - hd
    return reduced(F, (w - hd, u0 - w * h, v1, v0 - v1 * h))


def _scaled(P: Vector, scale: Vector) -> Vector:
    return tuple(x * denominator for x, denominator in zip(P, scale[: len(P)], strict=True))


def _settled(weighted: Vector) -> Vector:
    """Q, R, S and T, as they would be with t = 0."""
    Q, R, S, T, *_, yz, _, t = weighted
    return Q, R, S, T - t * yz


def _denominators(z: Element, y: Element) -> Vector:
    return z, z**2, y, y * z


def to_weighted(F: Field, P: Vector, Z: Element, W: Element) -> Vector:
    """An affine point as a running sum, for any nonzero Z and W."""
    z = Z**2
    scale = _denominators(z, z * Z * W)
    return reduced(F, (*_scaled(P, scale), *scale, W**2, F.constant(0)))


def to_affine(F: Field, weighted: Vector) -> tuple[Jacobian, Bit]:
    Q, R, S, T, z, _, y, yz, _, t = weighted
    ok = all_nonzero(F, yz)
    over_yz = F.inv(yz)
    over_z = y * over_yz
    return reduced(F, (Q * over_z, R * over_z**2, S * (z * over_yz), T * over_yz - t)), ok


def _slope(F: Field, Q: Element, R: Element, divisor: Vector, dividend: Vector) -> Vector:
    """(A, B, C) with dividend/divisor = (C·X + A)/B modulo X² + Q·X + R, for two linear forms."""
    (dQ, dR), (dS, dT) = divisor, dividend
    e, m = Q * dQ - dR, R * dQ
    # The cross product of (dT, dR, m) and (dS, dQ, e), in five products.
    left, right, p = dT - dR, dQ + e, dT * e
    shared = left * right - p
    return reduced(F, (p - m * dS, dQ * (left - m) - shared, shared + dR * (right - dS)))


def _third_point(P: Vector, a: Element, U: Element, dQ: Element, sum_S: Element) -> Vector:
    """The coordinates of P + P'. The caller must still subtract P's T from the last one.

    P holds only Q, R and S. The slope from `_slope` has the root -a, dQ is Q - Q', and sum_S is
    S + S'. All are already multiplied up to the result's denominators.
    """
    Q1, R1, S1 = P
    a_dQ = a + dQ
    Q3 = a + a_dQ - U
    R3 = a * a_dQ + U * (double(Q1) - dQ) - sum_S
    alpha, beta = Q1 - Q3, R1 - R3
    return Q3, R3, beta + alpha * (a - Q3) - S1, beta * a - alpha * R3


def add_mixed(F: Field, weighted: Vector, P: Vector) -> Vector:
    """The sum with an affine point. It fails exactly where `jacobian.add_general` does."""
    Q2, R2, S2, T2, z, _, y, _, U, t = weighted
    Q1, R1, S1, T1 = _scaled((*P[:3], P[3] + t), weighted[4:])
    dQ, sum_S = Q1 - Q2, S1 + S2
    A, B, C = _slope(F, Q2, R2, (dQ, R1 - R2), (S1 - S2, T1 - T2))
    CC = C**2
    BCCC = B * C * CC
    scale, U = reduced(F, _denominators(z * CC, y * BCCC)), U * B**2
    total = _third_point(_scaled(P[:3], scale), A * C, U, dQ * CC, sum_S * BCCC)
    return reduced(F, (*total, *scale, U, P[3]))


def add_projective(F: Field, weighted: Vector, P: Vector, d: Element) -> Vector:
    """The sum with the point P/d, with no inversion. It fails where `add_mixed` does, or if d = 0.

    With the denominators z = d and y = d², P/d looks affine on a rescaled curve, and `add_mixed`
    does not depend on the curve's coefficients.
    """
    dd, zero = d**2, F.constant(0)
    scale = d, dd, dd, dd * d
    lifted = *_scaled(_settled(weighted), scale), *weighted[4:8], weighted[8] * d, zero
    total = add_mixed(F, reduced(F, lifted), (P[0], *_scaled(P[1:], (d, d, dd))))
    return reduced(F, (*_settled(total), *_scaled(total[4:8], scale), total[8], zero))


def add_weighted(F: Field, weighted: Vector, other: Vector) -> Vector:
    """The sum with another running sum. It fails where `add_mixed` does, or if that one has.

    As in `add_projective`, the other point looks affine on the curve that its denominators rescale.
    """
    scale, zero = other[4:8], F.constant(0)
    lifted = *_scaled(_settled(weighted), scale), *weighted[4:8], weighted[8] * other[8], zero
    total = add_mixed(F, reduced(F, lifted), reduced(F, _settled(other)))
    return reduced(F, (*_settled(total), *_scaled(total[4:8], scale), total[8], zero))


def double_weighted(F: Field, weighted: Vector, curve: Shift) -> Vector:
    """Twice the point. It fails if u and v have a common root, or the result has degree below 2."""
    (Q, R, S, T), (z, zz, y, _, U) = _settled(weighted), weighted[4:9]
    # (v² - f)/u mod u = K1·X + K0
    QQ, RR = Q**2, double(R)
    w = curve.f3 * zz + QQ - RR
    K1 = -(U * (w + double(QQ)))
    K0 = S**2 + U * (Q * (w - RR) - curve.f2 * (z * zz))
    A, B, C = _slope(F, Q, R, (double(S), double(T)), (K1, K0))
    CC = C**2
    BCCC = B * C * CC
    P, U = _scaled((Q, R, S, T), _denominators(CC, BCCC)), U * B**2
    zero = F.constant(0)
    *total, T = _third_point(P[:3], A * C, U, zero, double(P[2]))
    return reduced(F, (*total, T - P[3], *_denominators(z * CC, y * BCCC), U, zero))


def _teeth(table: int, round_: int, teeth: int = TEETH) -> range:
    """The digits that choose an entry of this table in this round."""
    first = table * teeth * ROUNDS + round_
    return range(first, first + teeth * ROUNDS, ROUNDS)


# (table, round) of each lookup, in order. The sum is doubled between rounds.
STEPS = tuple((table, round_) for round_ in reversed(range(ROUNDS)) for table in range(TABLES))


def signed_digits(k: int) -> list[int]:
    """The digits ±1 of an odd k, lowest first."""
    return [2 * ((k + 2**DIGITS) >> (i + 1) & 1) - 1 for i in range(DIGITS)]


def recode(m: int) -> list[int]:
    """The digits of whichever of m and m - N is odd. See `collisions` for why not m + N."""
    return signed_digits(m if m & 1 else m - N)


def tables_of(P: Jacobian, teeth: int, digits: int) -> Tables:
    """Shifted points. Bit i of an entry's index is 1 where tooth i is +1; the top tooth is +1."""
    J, h = group(Q), shift_constants(FQ).h
    powers = [to_divisor(FQ, P)]
    while len(powers) < digits:
        powers.append(J.add(powers[-1], powers[-1]))

    def entries(table: int) -> tuple[Vector, ...]:
        *lower, top = (powers[i] for i in _teeth(table, 0, teeth))
        sums = [top]
        for D in lower:
            sums = [add(FQ, total, term) for term in (J.negate(D), D) for total in sums]
        return tuple(shift(FQ, to_mumford(FQ, total), h) for total in sums)

    return tuple(map(entries, range(digits // (teeth * ROUNDS))))


@cache
def tables() -> Tables:
    """The generator's."""
    return tables_of(GENERATOR, TEETH, DIGITS)


def lookups(F: Field, tables: Tables, digits: Sequence[int]) -> list[list[Vector]]:
    """The points that the digits choose, round by round."""

    def entry(table: int, round_: int) -> Vector:
        entries = tables[table]
        *lower, sign = (digits[i] for i in _teeth(table, round_, len(entries).bit_length()))
        q, r, s, t = entries[sum((tooth == sign) << i for i, tooth in enumerate(lower))]
        return tuple(F.constant(FQ.value(x)) for x in (q, r, sign * s, sign * t))

    return [[entry(t, round_) for t in range(len(tables))] for round_ in reversed(range(ROUNDS))]


def add_up(F: Field, rounds: Sequence[Sequence[Vector]]) -> tuple[Jacobian, Bit]:
    """The sum of these shifted points, which is doubled before each round but the first."""
    curve, one = shift_constants(F), F.constant(1)
    (first, *others), *later = rounds
    total = reduce(partial(add_mixed, F), others, to_weighted(F, first, one, one))
    for points in later:
        total = reduce(partial(add_mixed, F), points, double_weighted(F, total, curve))
    P, ok = to_affine(F, total)
    return shift(F, P, -curve.h), ok


def multiply_digits(F: ConcreteField, digits: Sequence[int]) -> tuple[Jacobian, Bit]:
    """[Σ digits[i]·2^i]P."""
    return add_up(F, lookups(F, tables(), digits))


def multiply(F: ConcreteField, m: int) -> tuple[Jacobian, Bit]:
    """[m]P for m in [0, N). It fails for 0, and for no other scalar that anyone can find."""
    return multiply_digits(F, recode(m))


def join(F: Field, total: Vector, other: Vector) -> Vector:
    """Twice the first running sum, plus the other."""
    return add_weighted(F, double_weighted(F, total, shift_constants(F)), other)


def multiply_in_lanes(F: ConcreteField, digits: Sequence[int]) -> tuple[Jacobian, Bit]:
    """`multiply_digits` for a CPU with vectors: the rounds are summed apart, and then joined."""
    one = F.constant(1)
    sums = (
        reduce(partial(add_mixed, F), others, to_weighted(F, first, one, one))
        for first, *others in lookups(F, tables(), digits)
    )
    P, ok = to_affine(F, reduce(partial(join, F), sums))
    return shift(F, P, -shift_constants(F).h), ok


def _collisions(used: Sequence[int], added: Sequence[int], round_: int) -> Iterator[int]:
    """The sums of the digits `used` for which those `added` come to plus or minus the others."""
    places = sum(1 << i for i in used)
    for j in range(-(places // N), places // N + 1):
        plus, odd = divmod((j * N << round_) + places, 2)
        if not odd and plus & places == plus:
            yield j * N << round_
            yield (j * N << round_) - 2 * sum((2 * (plus >> i & 1) - 1) << i for i in added)


def collisions() -> Iterator[tuple[int, int]]:
    """Every way for a step to add a point to itself or its negative, which the formula cannot.

    Each is (step, k), where k is the sum of the digits taken in so far. At such a step, sum ∓ entry
    is a multiple of N that has a digit ±1 in each place used so far. A number can be written so in
    at most one way, so it is enough to try each multiple. Only the last step has collisions. Of
    them only k = -N, for m = 0, is in the range [-N, N) that `recode` uses.
    """
    used: list[int] = []
    for step, (table, round_) in enumerate(STEPS):
        used += _teeth(table, round_)
        yield from ((step, k) for k in _collisions(used, _teeth(table, round_), round_))


def lane_collisions() -> Iterator[int]:
    """Each such k for `multiply_in_lanes`. Here too, only m = 0 meets one."""
    for round_ in range(ROUNDS):
        lane = range(round_, DIGITS, ROUNDS)
        for end in range(2 * TEETH, len(lane) + 1, TEETH):
            yield from _collisions(lane[:end], lane[end - TEETH : end], round_)
        yield from _collisions([i for i in range(DIGITS) if i % ROUNDS >= round_], lane, round_)


def close_scalars() -> dict[int, str]:
    """The scalars that come closest to an exceptional step, and those that stretch the lookup."""
    found = {
        k % N: "the last comb step would meet its own entry under another recoding"
        for _, k in collisions()
        if k % N
    }
    for m in (2, 3, N - 3, N - 2):
        found[m] = "the last comb step nearly cancels the sum"
    # The highest digits keep k inside the range of `recode`.
    top = 2 ** (DIGITS - TEETH * ROUNDS)
    first_entries = sum(1 << (_teeth(*step)[-1] + 1) for step in STEPS) % top + 1
    for k, entries in ((top - 1, "last"), (first_entries, "first")):
        found[k] = f"the comb takes the {entries} entry of all its lower tables"
        found[N - k] = f"the comb takes the negated {entries} entry of all its lower tables"
    return found


def covering_scalars() -> Iterator[int]:
    """Scalars that between them read every entry of every table."""
    for first in range(0, ENTRIES, ROUNDS):
        k = 0
        for table, round_ in STEPS:
            # The highest digit is +1 and the next two are -1, which keeps k between 0 and N.
            sign = 1 if round_ == ROUNDS - 1 else -1
            teeth = (first + round_ + table) % ENTRIES + ENTRIES
            places = enumerate(_teeth(table, round_))
            k += sign * sum((2 * (teeth >> i & 1) - 1) << place for i, place in places)
        yield k
