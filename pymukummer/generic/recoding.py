"""The three recodings of a scalar in Avanzi's §2.4."""

from operator import index

from ..errors import InputError

RECODINGS = ("binary", "naf", "wnaf")
MAX_WINDOW = 8


def recode(k: int, recoding: str, window: int) -> list[int]:
    """The digits of k ≥ 0, the highest first, each 0 or odd.

    As in the paper, the wNAF has digits below 2^window in size, so window 1 gives the NAF.
    """
    if recoding not in RECODINGS:
        raise InputError(f"no recoding is named {recoding!r}; there are {', '.join(RECODINGS)}")
    if not 1 <= index(window) <= MAX_WINDOW:
        raise InputError(f"the window must be from 1 to {MAX_WINDOW}, not {window}")
    if recoding == "binary":
        return [k >> i & 1 for i in reversed(range(k.bit_length()))]
    half = 2 if recoding == "naf" else 1 << window
    digits = []
    while k:
        digit = (k + half) % (2 * half) - half if k & 1 else 0
        digits.append(digit)
        k = (k - digit) >> 1
    return digits[::-1]
