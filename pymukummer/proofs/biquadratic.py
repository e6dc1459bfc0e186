"""Flynn's biquadratic forms, which tie the Kummer surface's formulas to the group law.

With k the general Kummer coordinates, k_i(P + Q)·k_j(P - Q) + k_j(P + Q)·k_i(P - Q) is, up to one
scale, a form B_ij in k(P), k(Q) and f. `make generate` finds the forms by interpolation and writes
them down. Nothing rests on how: two claims prove them.
"""

import json
from itertools import combinations_with_replacement
from math import prod
from pathlib import Path
from typing import TypeAlias

from ..field import Vector
from ..params import Element
from .algebra import Algebra
from .settings import flynn_coordinates, two_points
from .univariate import Poly

CERTIFICATE = Path(__file__).with_suffix(".json")
ENTRIES = list(combinations_with_replacement(range(4), 2))

_PRIME = 2**30 - 35  # This prime is far above every coefficient of the forms.

# Which two coordinates of k(P), which two of k(Q), and which coefficients of f.
_Monomial: TypeAlias = tuple[tuple[int, int], tuple[int, int], tuple[int, ...]]


def symmetric_product(S: Vector, D: Vector) -> Vector:
    return tuple(S[i] * D[j] + S[j] * D[i] for i, j in ENTRIES)


def _monomials(i: int, j: int) -> list[_Monomial]:
    """The monomials that can occur in a form, by their degree and weight.

    X has weight 1, k_n has weight n, and f_n has weight 5 - n.
    """
    return [
        (a, b, c)
        for a, b in combinations_with_replacement(ENTRIES, 2)
        if (degree := 2 + (i, j).count(3) - (a + b).count(3)) >= 0
        for c in combinations_with_replacement(range(6), degree)
        if sum(a + b) + sum(5 - n for n in c) == i + j + 6
    ]


def _terms(monomials: list[_Monomial], f: Vector, k: Vector, l: Vector) -> list[Element]:
    kk, ll = ({(i, j): V[i] * V[j] for i, j in ENTRIES} for V in (k, l))
    return [(kk[a] * ll[b] + kk[b] * ll[a]) * prod(f[n] for n in c) for a, b, c in monomials]


def _solve(rows: list[list[int]]) -> list[int]:
    """The small integers that solve a square system modulo the prime, by Gaussian elimination."""
    if not rows:
        return []
    rows.sort(key=lambda row: row[0] == 0)
    scale = pow(rows[0][0], -1, _PRIME)
    pivot = [x * scale % _PRIME for x in rows[0][1:]]
    rest = _solve(
        [[(x - r[0] * y) % _PRIME for x, y in zip(r[1:], pivot, strict=True)] for r in rows[1:]]
    )
    first = pivot[-1] - sum(x * y for x, y in zip(pivot, rest, strict=False))
    return [(first + _PRIME // 2) % _PRIME - _PRIME // 2, *rest]


def _sample(A: Algebra) -> list[Vector]:
    """f, k(P), k(Q) and the ten forms' values, at a random pair of points."""
    f, *points = two_points(A)
    k, l, S, D = (flynn_coordinates(f, P) for P in points)
    # This B_00 fixes the scale.
    scale = (k[0] * l[3] - k[3] * l[0] - k[1] * l[2] + k[2] * l[1]) ** 2
    vectors = f.coefficients[::-1], k, l, [scale * x for x in symmetric_product(S, D)]
    return [tuple(A.constant(x).scalar for x in V) for V in vectors]


def interpolate() -> str:
    """The certificate. Each line is i, j, a monomial of B_ij and its coefficient."""
    A, unknowns = Algebra(_PRIME), [_monomials(i, j) for i, j in ENTRIES]
    samples = [_sample(A) for _ in max(unknowns, key=len)]
    lines = []
    for n, monomials in enumerate(unknowns):
        rows = [[*_terms(monomials, f, k, l), B[n]] for f, k, l, B in samples[: len(monomials)]]
        solution = zip(monomials, _solve(rows), strict=True)
        lines += [json.dumps([ENTRIES[n], *m, c], separators=(",", ":")) for m, c in solution if c]
    return "[\n" + ",\n".join(lines) + "\n]\n"


def _horner(terms: list[tuple[list[int], int]], values: Vector) -> Element:
    """The sum of terms (indices of values, coefficient), taking out the last value first."""
    last = max((max(indices) for indices, _ in terms if indices), default=None)
    if last is None:
        return sum(c for _, c in terms)
    multiples = [(indices[:-1], c) for indices, c in terms if last in indices]
    others = [(indices, c) for indices, c in terms if last not in indices]
    return values[last] * _horner(multiples, values) + _horner(others, values)


def forms(f: Poly, k: Vector, l: Vector) -> Vector:
    """B_ij(k, l), in the order of ENTRIES."""
    values = (*k[:3], *l[:3], *f.coefficients[::-1], k[3], l[3])
    k_at, l_at, f_at = (0, 1, 2, 12), (3, 4, 5, 13), range(6, 12)
    terms: dict[tuple[int, ...], list[tuple[list[int], int]]] = {entry: [] for entry in ENTRIES}
    for entry, a, b, c, coefficient in json.loads(CERTIFICATE.read_text()):
        for in_k, in_l in ((a, b), (b, a)):
            indices = [k_at[n] for n in in_k] + [l_at[n] for n in in_l] + [f_at[n] for n in c]
            terms[tuple(entry)].append((sorted(indices), coefficient))
    return tuple(_horner(form, values) for form in terms.values())
