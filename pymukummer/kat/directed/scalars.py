"""Directed cases for the hash and for arithmetic modulo N."""

from dataclasses import replace
from itertools import product

from ...encoding import le
from ...operations import Draw
from ...params import COFACTOR, N
from ..case import Flag, Placement, Questions, ask
from .values import SATURATED_RADIXES, extreme_limbs

RATE = 168


def shake128(draw: Draw) -> Questions:
    yield ask("the empty message", Flag.HASH_BLOCK, b"")
    for size in (1, 7, 8, 9, 135, 136, 137, 255, 256, 257):
        comment = f"{size} bytes: at the edge of a lane, of SHAKE256's block or of a byte counter"
        yield ask(comment, Flag.BOUNDARY, draw.bytes(size))
    for blocks, extra in product((1, 2, 3), (-2, -1, 0, 1)):
        comment = f"{blocks} × {RATE} {extra:+} bytes"
        yield ask(comment, Flag.HASH_BLOCK, draw.bytes(blocks * RATE + extra))
    for fill in (0x00, 0x1F, 0x80, 0xFF):
        comment = f"a block of 0x{fill:02x}, which must not pass for padding or an end mark"
        yield ask(comment, Flag.HASH_BLOCK, bytes([fill]) * RATE)
    for size in (RATE, 2 * RATE + 5):
        flags = Flag.HASH_BLOCK, Flag.PLACEMENT
        question = ask(f"{size} bytes at an odd address", flags, draw.bytes(size))
        yield replace(question, placement=Placement(misaligned=True))


def scalar_reduce(draw: Draw) -> Questions:
    last_multiple = (2**512 - 1) // N * N
    centres = {"N": N, "2N": 2 * N, "16N": 16 * N, "64N": 64 * N, "N²": N * N}
    centres |= {f"2^{k}": 2**k for k in (127, 128, 250, 251, 256, 384, 500, 511)}
    centres["the last multiple of N"] = last_multiple
    for (name, centre), offset in product(centres.items(), (-1, 0, 1)):
        yield ask(f"{name} {offset:+}", Flag.BOUNDARY, le(centre + offset, 64))
    for name, wide in (("0", 0), ("1", 1), ("2^512 - 1", 2**512 - 1)):
        yield ask(name, Flag.BOUNDARY, le(wide, 64))
    for k in range(8, 250, 8):
        multiple = draw.below(last_multiple) // N * N
        yield ask(f"the remainder is 2^{k}", Flag.CARRY, le(multiple + 2**k, 64))
        yield ask(f"the remainder is 2^{k} - 1", Flag.CARRY, le(multiple + 2**k - 1, 64))
        yield ask(f"below N by 2^{k}", Flag.CARRY, le(N - 2**k, 64))
    for radix, _ in product(SATURATED_RADIXES, range(4)):
        wide = extreme_limbs(draw, radix, 512)
        yield ask(f"extreme {radix}-bit limbs", Flag.CARRY, le(wide, 64))


def scalar_response(draw: Draw) -> Questions:
    def inputs(r: int, h: int, d: int) -> tuple[bytes, ...]:
        return le(r % N, 32), le(h), le(d, 32)

    rs = {"0": 0, "N - 1": N - 1}
    hs = {"0": 0, "1": 1, "2^128 - 1": 2**128 - 1}
    ds = {"0": 0, "1": 1, "N": N, "2^256 - 1": 2**256 - 1}
    for r, h, d in product(rs, hs, ds):
        yield ask(f"r = {r}, h = {h}, d = {d}", Flag.BOUNDARY, *inputs(rs[r], hs[h], ds[d]))
    results = {"0": 0, "1": 1, "N - 1": N - 1} | {f"2^{k}": 2**k for k in range(16, 250, 16)}
    for name, s in results.items():
        wide_h, wide_d = draw.below(2**128), draw.below(2**256)
        yield ask(
            f"s = {name}", Flag.CARRY, *inputs(s + COFACTOR * wide_h * wide_d, wide_h, wide_d)
        )
    for radix, _ in product(SATURATED_RADIXES, range(4)):
        values = (extreme_limbs(draw, radix, bits) for bits in (249, 128, 256))
        yield ask(f"extreme {radix}-bit limbs", Flag.CARRY, *inputs(*values))
