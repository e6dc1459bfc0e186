"""Recognising, among many products of words, the product of two elements.

The rewriter subtracts whatever is proposed here, so a bad proposal cannot make a proof false.
"""

from .circuit import Circuit
from .polynomials import Polynomial, Worklist, add, collect, scaled

_ELEMENT_BITS = 126  # A factor this wide is taken for a whole element.


def product_with(
    circuit: Circuit, v: int, work: Worklist, q: int
) -> tuple[Polynomial, Polynomial] | None:
    """x and y, if the newest variable v is a word of an element x, and all of x·y is there."""
    if v in circuit.bits or len(work.groups[v]) < 2:
        return None
    y = _derivative(work.groups[v], v)
    if not _is_whole(circuit, y, q):
        return None
    words = [m[0] for m in y if m and m[0] not in circuit.bits]

    def multiplies_y(w: int, c: int) -> bool:
        found = (work.coefficient((max(w, u), min(w, u))) * (2 if u == w else 1) for u in words)
        return all((d - c * y[(u,)]) % q == 0 for u, d in zip(words, found, strict=True))

    u = v if v in words else max(words)
    column = scaled(_derivative(work.terms(), u), pow(y[(u,)], -1, q))
    x = collect(((m, c) for m, c in column.items() if not m or multiplies_y(m[0], c)), q)
    # The derivative of a square has its terms twice.
    return (x, add(y, x, -work.coefficient((v, v)))) if _is_whole(circuit, x, q) else None


def _derivative(p: Polynomial, v: int) -> Polynomial:
    """The derivative in v of the terms of p whose degree is at most 2."""
    terms = ((m, c) for m, c in p.items() if v in m and len(m) < 3)
    return {m[1:] if m[0] == v else m[:1]: c * m.count(v) for m, c in terms}


def _is_whole(circuit: Circuit, p: Polynomial, q: int) -> bool:
    widths: dict[int, int] = {}  # Words that share a coefficient do not add to the width.
    for m, c in p.items():
        if m and m[0] > 0 and m[0] not in circuit.bits:
            size, width = min(c % q, -c % q), (circuit.high[m[0]] - circuit.low[m[0]]).bit_length()
            widths[size] = max(widths.get(size, 0), width)
    return sum(widths.values()) >= _ELEMENT_BITS
