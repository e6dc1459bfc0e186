"""A prepared key: a comb for the public key Q, which runs in step with the generator's.

T = [s]P + [h]Q is then one running sum, with no decompression, ladder or recovery. Bits 1 to 126
of h give the comb's digits ±1. One more entry, a "remainder", makes up the difference to h.

The additions are not complete, and a signer can steer the sum into a case that they miss, since to
choose T is nearly to choose the last sum before it. Whenever that happens the ordinary verification
runs instead, so the verdict is the same.

A table is a heading of 64 bytes, then the four remainders, then the comb's entries. The heading has
the public key, VERSION, the number of teeth, and zeros. Each point is four canonical elements.
"""

from functools import lru_cache

from .. import comb, sig
from ..encoding import ELEMENT_SIZE, decode, encode, integer
from ..errors import InputError, RefusedError
from ..field import FQ, Bit, ConcreteField, Jacobian, Vector
from ..jacobian import decompress_general, pack, unpack
from ..kummer import scalar_bits
from ..params import N
from ..recover import multiply_general

HOLDS_FORMULAS = True  # Traces show the statements of this module's functions.

VERSION = 1
DIGITS = 126
TEETH = {"large": 7, "small": 3}  # each divides DIGITS / comb.ROUNDS

_POINT_SIZE = 4 * ELEMENT_SIZE
# h less the sum of its digits, by bits 0 and 127 of h.
_REMAINDERS = tuple(2**DIGITS - 1 + low + (high << DIGITS + 1) for high in (0, 1) for low in (0, 1))


def table(public: bytes, size: str = "large") -> bytes:
    """The table of a public key. RefusedError if no signature can be valid under that key."""
    if size not in TEETH:
        raise InputError(f"no table is named {size!r}; there are {', '.join(TEETH)}")
    Q, ok = decompress_general(FQ, *unpack(FQ, public))
    multiples = [multiply_general(FQ, scalar_bits(c, DIGITS + 2), Q) for c in _REMAINDERS]
    if not (ok and all(has_point for _, has_point in multiples)):
        raise RefusedError("the public key is not a general point of the Jacobian")
    points = [comb.shift(FQ, P, comb.shift_constants(FQ).h) for P, _ in multiples]
    points += [P for entries in comb.tables_of(Q, TEETH[size], DIGITS) for P in entries]
    heading = public + bytes([VERSION, TEETH[size]])
    return heading.ljust(_POINT_SIZE, b"\0") + b"".join(encode(FQ, P) for P in points)


@lru_cache(maxsize=1)
def _read(table: bytes) -> tuple[list[Vector], comb.Tables]:
    """The remainders, and the comb's tables."""
    starts = range(_POINT_SIZE, len(table), _POINT_SIZE)
    points = [decode(FQ, table[start : start + _POINT_SIZE]) for start in starts]
    entries, first = 2 ** (table[sig.PUBLIC_SIZE + 1] - 1), len(_REMAINDERS)
    return points[:first], [points[i : i + entries] for i in range(first, len(points), entries)]


def combine(F: ConcreteField, table: bytes, s: int, h: int) -> tuple[Jacobian, Bit]:
    """[s]P + [h]Q by the two combs, unless an addition meets a case that it misses."""
    remainders, tables = _read(table)
    of_s = comb.lookups(F, comb.tables(), comb.recode(s))
    of_h = comb.lookups(F, tables, [2 * (h >> i + 1 & 1) - 1 for i in range(DIGITS)])
    rounds = [first + second for first, second in zip(of_s, of_h, strict=True)]
    remainder = remainders[h & 1 | h >> DIGITS & 2]
    rounds[-1].append(tuple(F.constant(FQ.value(x)) for x in remainder))
    return comb.add_up(F, rounds)


def commitment(table: bytes, signature: bytes, F: ConcreteField = FQ) -> bytes:
    """As `sig.commitment`, for the key of this table."""
    s, h = integer(signature[:32]), integer(signature[32:])
    if len(signature) == sig.SIGNATURE_SIZE and 1 < s < N - 1 and h > 1:
        T, ok = combine(F, table, s, h)
        if F.value(ok):
            return pack(F, T)
    return sig.commitment(table[: sig.PUBLIC_SIZE], signature, F)
