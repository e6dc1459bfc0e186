"""The moduli that are accepted, and square roots modulo them."""

from itertools import count
from operator import index

from gmpy2 import is_prime, legendre

from ..errors import InputError

MAX_BITS = 521


def checked_prime(p: int) -> int:
    p = int(index(p))
    if p.bit_length() > MAX_BITS:
        raise InputError(f"the modulus has {p.bit_length()} bits; the limit is {MAX_BITS}")
    if p < 3:
        raise InputError(f"the modulus must be an odd prime, not {p}")
    if not is_prime(p):
        raise InputError(f"the modulus {p} is composite; it must be an odd prime")
    return p


def square_root(x: int, p: int) -> int | None:
    """The smaller root, by Cipolla's method, or None if x is not a square."""
    if legendre(x, p) < 1:
        return None if x % p else 0
    t = next(t for t in count() if legendre(t * t - x, p) < 0)
    d = (t * t - x) % p
    a, b = 1, 0  # a + b·√d, which ends as (t + √d)^((p + 1)/2)
    for bit in f"{(p + 1) // 2:b}":
        a, b = (a * a + b * b * d) % p, 2 * a * b % p
        if bit == "1":
            a, b = (a * t + b * d) % p, (a + b * t) % p
    return min(a, p - a)
