"""Multiples of the generator from a table, which is five times as quick as the ladder.

Nearly half of the vectors' ladders would otherwise be for these. A multiple is a plain sum over the
scalar's bytes, which shares nothing with the comb, so it is no copy of what our firmware does.
"""

from functools import cache

from .encoding import le
from .field import FQ, Field, Jacobian
from .jacobian import add, add_general, to_divisor, to_mumford
from .params import GENERATOR, SCALAR_BITS, N


def _sum(P: Jacobian, Q: Jacobian) -> Jacobian:
    R, ok = add_general(FQ, P, Q)
    return R if ok else to_mumford(FQ, add(FQ, to_divisor(FQ, P), to_divisor(FQ, Q)))


@cache
def _powers() -> list[Jacobian]:
    """[2^i]P for each bit i. Each is P plus all those before it, since ADD cannot double."""
    P = tuple(map(FQ.element, GENERATOR))
    powers, total = [P], P
    while len(powers) < SCALAR_BITS:
        powers.append(_sum(total, P))
        total = _sum(total, powers[-1])
    return powers


@cache
def _entry(m: int) -> Jacobian:
    """[m]P, where all the bits of m lie in one byte. An entry is made when it is first needed."""
    top = m.bit_length() - 1
    return _sum(_powers()[top], _entry(rest)) if (rest := m ^ 1 << top) else _powers()[top]


def from_table(F: Field, m: int) -> Jacobian | None:
    """[m]P, or None if the caller must run the ladder.

    That is so for any field that records or replaces the steps, and for the scalars whose point
    the ladder's formulas cannot recover, so that the caller fails just where a device does.
    """
    if F is not FQ or not 1 < m < N - 1:
        return None
    total, *others = (_entry(byte << 8 * i) for i, byte in enumerate(le(m, 32)) if byte)
    for P in others:
        total, ok = add_general(FQ, total, P)
        if not ok:
            return None
    return total
