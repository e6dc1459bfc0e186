"""Directed cases for keygen, sign and verify."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, cycle, product
from typing import NamedTuple

from ... import jacobian, recover, sig
from ...encoding import integer, le
from ...field import FQ, Vector
from ...kummer import scalar_bits
from ...operations.draw import Draw, J
from ...oracle.cantor import Divisor
from ...params import COFACTOR, N, Q
from ...schemes import MUKUMMER
from ..case import Flag, Placement, Question, Questions, WrongBit, ask, in_sequence, slow
from . import points
from .additions import added_to
from .jacobian import bad_encodings, encoding
from .scalars import RATE

_SECRET = bytes(range(32))
_MESSAGE = b"abc"
_KEY = sig.keygen(_SECRET)


class RareHash(NamedTuple):
    """A rare property of a hash's output, and the first counter that gives it."""

    comment: str
    holds: Callable[[bytes], bool]
    counter: int


def _public(secret: bytes) -> bytes:
    return sig.keygen(secret).public


def _signature(message: bytes) -> bytes:
    return sig.sign(_KEY, message)


# The secret is the counter in 32 bytes.
RARE_SECRETS = (
    RareHash("the scalar has 16 leading zeros", lambda d: MUKUMMER.key_scalar(d) < 2**234, 119436),
    RareHash("the scalar ends in 16 zeros", lambda d: MUKUMMER.key_scalar(d) % 2**16 == 0, 20958),
    RareHash("the top 16 bits of d' are ones", lambda d: sig.H(d)[62:] == b"\xff\xff", 55797),
    RareHash(
        "the key's u1 has 10 leading zeros", lambda d: integer(_public(d)[14:16]) & 0x7FE0 == 0, 316
    ),
    RareHash(
        "the key's u0 has 10 leading zeros", lambda d: integer(_public(d)[30:]) & 0x7FE0 == 0, 624
    ),
)
# The message is the counter in 4 bytes.
RARE_MESSAGES = (
    RareHash("h has a zero top byte", lambda m: _signature(m)[47] == 0, 330),
    RareHash("h has a zero low byte", lambda m: _signature(m)[32] == 0, 21),
    RareHash("h has a full top byte", lambda m: _signature(m)[47] == 0xFF, 112),
    RareHash("s has two zero top bytes", lambda m: _signature(m)[30:32] == b"\0\0", 353),
    RareHash("s has 10 leading ones", lambda m: _signature(m)[30:32] == b"\xff\x03", 23),
    RareHash(
        "the nonce has 16 leading zeros", lambda m: MUKUMMER.nonce(_SECRET, m) < 2**234, 39912
    ),
    RareHash(
        "the nonce has 16 leading ones",
        lambda m: MUKUMMER.nonce(_SECRET, m) >> 234 == 0xFFFF,
        27059,
    ),
)

# Signatures that the μKummer authors' software accepts, though no secret made them.
_PUBLISHED_FORGERIES = (
    ("00" * 32, 5, "5bac1218dfd243ae7c8c294a2f737a22", b"a"),
    (
        "acaaaaaaaaaaaaaaaaaaaaaaaaaaaa6a52555555555555555555555555555515",
        3,
        "5ee686c51e6021d793a924aaf3c650ab",
        b"abc",
    ),
)


def _sign_bit_secrets() -> Iterator[tuple[str, bytes]]:
    by_bits: dict[tuple[int, int], bytes] = {}
    for secret in (le(i, 32) for i in count(1)):
        public = _public(secret)
        by_bits.setdefault((public[15] >> 7, public[31] >> 7), secret)
        if len(by_bits) == 4:
            break
    for (w, v1), secret in sorted(by_bits.items()):
        yield f"the key has lsb(w) = {w} and lsb(v1) = {v1}", secret


def keygen(draw: Draw) -> Questions:
    yield ask("the secret is all zeros", Flag.BOUNDARY, bytes(32))
    yield slow(ask("the secret is all ones", Flag.BOUNDARY, b"\xff" * 32))
    for comment, secret in _sign_bit_secrets():
        yield slow(ask(comment, Flag.BOUNDARY, secret))
    for i, rare in enumerate(RARE_SECRETS):
        yield slow(ask(rare.comment, Flag.BOUNDARY, le(rare.counter, 32)), i > 0)


def block_messages(draw: Draw, quick_sizes: tuple[int, ...]) -> Questions:
    """Messages that end at or near a block boundary of either of signing's hashes."""
    yield ask("the empty message", Flag.HASH_BLOCK, b"")
    for hash_name, before in (("nonce", 32), ("challenge", 64)):
        for blocks in (1, 2):
            for extra in (-1, 0, 1):
                size = blocks * RATE + extra - before
                comment = f"the {hash_name} hash takes {blocks} × {RATE} {extra:+} bytes"
                yield slow(ask(comment, Flag.HASH_BLOCK, draw.bytes(size)), size not in quick_sizes)
    comment = "a message at an odd address, with a whole block of each hash inside it"
    question = ask(comment, (Flag.HASH_BLOCK, Flag.PLACEMENT), draw.bytes(2 * RATE))
    yield replace(question, placement=Placement(misaligned=True))


def _messages(draw: Draw, quick_sizes: tuple[int, ...]) -> Questions:
    yield from block_messages(draw, quick_sizes)
    for i, rare in enumerate(RARE_MESSAGES):
        yield slow(ask(rare.comment, Flag.BOUNDARY, le(rare.counter, 4)), i > 0)


def sign(draw: Draw) -> Questions:
    for question in _messages(draw, quick_sizes=(103, 136)):
        yield replace(question, inputs=(_SECRET, *question.inputs))


def _challenge(T: bytes, public: bytes, message: bytes = _MESSAGE) -> int:
    return integer(sig.H(T, public, message)[: sig.CHALLENGE_SIZE])


def _verify(comment: str, flags: tuple[Flag, ...], public: bytes, s: int, h: int) -> Question:
    return ask(comment, flags, public, le(s, 32) + le(h), _MESSAGE)


def _signed_as(draw: Draw, public: bytes, parity: int) -> tuple[int, int]:
    """(s, h) from our secret, but with this key in the hash and h of this parity."""
    while True:
        r = draw.below(N)
        h = _challenge(sig.encoded_multiple(r), public)
        if h % 2 == parity:
            return sig.response(r, h, _KEY.d), h


def _forgeries(draw: Draw) -> Questions:
    flags, public = (Flag.FORGERY,), _KEY.public
    signature = _signature(_MESSAGE)
    s, h = integer(signature[:32]), integer(signature[32:])
    yield ask("another message", flags, public, signature, b"abd")
    yield ask("a zero byte added to the message", flags, public, signature, _MESSAGE + b"\0")
    yield _verify("another key", flags, _public(bytes(32)), s, h)
    yield _verify("one bit of s changed", flags, public, s ^ 1, h)
    yield _verify("-s in place of s", flags, public, N - s, h)
    yield ask("h before s", flags, public, signature[32:] + signature[:32], _MESSAGE)
    # With the secret, T can be kept right while h is wrong, so only the comparison objects.
    r = draw.below(N)
    right = _challenge(sig.encoded_multiple(r), public)
    for byte in range(sig.CHALLENGE_SIZE):
        place = 8 * byte + byte % 8
        wrong = right ^ 1 << place
        comment = f"T is right, and h differs from its hash in byte {byte} alone"
        question = _verify(comment, flags, public, sig.response(r, wrong, _KEY.d), wrong)
        yield replace(question, wrong_bit=WrongBit(place, wrong >> place & 1))
    for name, bit in (("w", 127), ("v1", 255)):
        other = le(integer(public) ^ 1 << bit, 32)
        comment = f"signed for this key, but by the owner of the one with the other lsb({name})"
        yield _verify(comment, flags, other, *_signed_as(draw, other, 1))


def _scalar_refusals(draw: Draw) -> Questions:
    flags, public = (Flag.BOUNDARY, Flag.POLICY), _KEY.public
    s, h = _signed_as(draw, public, 1)
    for multiple in (1, 2, 63):
        yield _verify(f"s + {multiple}N in place of s", flags, public, s + multiple * N, h)
    for bit in range(250, 256):
        yield _verify(f"bit {bit} of s is set", flags, public, s | 1 << bit, h)
    yield _verify("s = N", flags, public, N, h)

    flags = (Flag.EXCEPTIONAL, Flag.POLICY)
    hQ = COFACTOR * h * _KEY.d % N
    exceptions = {"s = 0": (0, h), "s = 1": (1, h), "s = N - 1": (N - 1, h)}
    exceptions |= {"h = 0": (s, 0), "h = 1": (s, 1), "s = h = 0": (0, 0)}
    exceptions |= {"[s]P = [h]Q": (hQ, h), "[s]P = -[h]Q": (N - hQ, h)}
    for comment, pair in exceptions.items():
        yield _verify(comment, flags, public, *pair)
    zero_h = _challenge(bytes(32), public)
    comment = "T is the identity, and h is the hash for a T of all zeros"
    s_for_zero = sig.response(0, zero_h, _KEY.d)
    yield _verify(comment, (*flags, Flag.OWNER_ONLY), public, s_for_zero, zero_h)
    remainder = J.add(points.curve_point(draw), recover.multiply(FQ, N - s, points.P))
    key = encoding(recover.multiply(FQ, pow(h, -1, 2 * N), remainder))
    yield _verify("T has degree 1", flags, key, s, h)


def _unchecked_forgery(comment: str, public: bytes, s: int) -> Question:
    """What passes if every formula runs on past its failure, with 1/0 = 0, so that [h]Q is 0."""
    zeros: Vector = (0, 0, 0, 0)
    sP, _ = recover.multiply_general(FQ, scalar_bits(s, 8), jacobian.to_mumford(FQ, points.P))
    h = _challenge(jacobian.pack(FQ, jacobian.add_general(FQ, sP, zeros)[0]), public)
    flags = Flag.EXCEPTIONAL, Flag.POLICY, Flag.NO_SECRET
    return _verify(
        f"{comment}, signed with no secret for formulas that never fail", flags, public, s, h
    )


def _order_two_forgery(T: Divisor) -> Question:
    """With an even h the equation truly holds, so only the policy refuses it."""
    public = encoding(T)
    challenges = ((s, _challenge(sig.encoded_multiple(s), public)) for s in count(2))
    s, h = next(pair for pair in challenges if pair[1] % 2 == 0)
    flags = Flag.SMALL_ORDER, Flag.POLICY, Flag.NO_SECRET
    return _verify("a key of order 2, signed with no secret", flags, public, s, h)


def _key_refusals(draw: Draw) -> Questions:
    flags = Flag.EXCEPTIONAL, Flag.POLICY, Flag.NO_SECRET
    for public, s, h, message in _PUBLISHED_FORGERIES:
        inputs = bytes.fromhex(public), le(s, 32) + bytes.fromhex(h), message
        yield ask(
            "a degenerate key, signed with no secret for the authors' software", flags, *inputs
        )
    yield from (_order_two_forgery(T) for T in points.TORSION if T.degree == 2)
    for name, D in points.exceptional(draw).items():
        yield _unchecked_forgery(f"the key has {name}", encoding(D), 5)
    yield _unchecked_forgery("s = 0 and the key has order 2", encoding(points.TORSION[-1]), 0)
    for comment, encoded in bad_encodings(draw):
        yield _unchecked_forgery(f"a key that does not decode ({comment})", encoded, 5)


def verify(draw: Draw) -> Questions:
    for question in _messages(draw, quick_sizes=(104,)):
        (message,) = question.inputs
        yield replace(question, inputs=(_KEY.public, _signature(message), message))
    for comment, secret in _sign_bit_secrets():
        yield slow(ask(comment, Flag.BOUNDARY, *MUKUMMER.signed(secret, _MESSAGE)))
    mixed = encoding(J.add(jacobian.decompress(FQ, _KEY.public), points.TORSION[-1]))
    for parity, outcome in enumerate(("even, so the equation holds", "odd, so it fails")):
        comment = f"a key of order 2N; h is {outcome}"
        yield _verify(comment, (Flag.SMALL_ORDER,), mixed, *_signed_as(draw, mixed, parity))
    yield from _forgeries(draw)
    yield from _scalar_refusals(draw)
    yield from _key_refusals(draw)


def _moved(h: bytes, changes: dict[int, int]) -> bytes:
    return bytes((byte + changes.get(i, 0)) % 256 for i, byte in enumerate(h))


# From the right h to one that a careless comparison takes for it.
_NEAR_MISSES: dict[str, Callable[[bytes], bytes]] = {
    "is larger in byte 5": lambda h: _moved(h, {5: 1}),
    "is smaller in byte 10": lambda h: _moved(h, {10: -1}),
    "has the top bit of each half flipped, which cancels in an xor or a sum": lambda h: _moved(
        h, {7: 128, 15: 128}
    ),
    "is 1 more in one half and 1 less in the other": lambda h: _moved(h, {1: 1, 9: -1}),
    "has its halves exchanged": lambda h: h[8:] + h[:8],
    "agrees only in a first byte of 0, where a string would end": lambda h: b"\0" + h[:0:-1],
}


def _with_wrong_h(comment: str, key: sig.ExpandedKey, r: int, h: bytes, message: bytes) -> Question:
    """With the secret, T can be kept right while h is wrong, so only the comparison objects."""
    signature = le(sig.response(r, integer(h), key.d), 32) + h
    return ask(f"T is right, and h {comment}", Flag.FORGERY, key.public, signature, message)


def _right_h(R: bytes, key: sig.ExpandedKey, message: bytes) -> bytes:
    return le(_challenge(R, key.public, message))


@added_to("verify", release=2)
def _near_misses(draw: Draw) -> Questions:
    key, r = sig.keygen(draw.bytes(32)), draw.below(N)
    R = sig.encoded_multiple(r)
    message = next(m for i in count() if _right_h(R, key, m := le(i, 4))[0] == 0)
    for comment, spoil in _NEAR_MISSES.items():
        yield _with_wrong_h(comment, key, r, spoil(_right_h(R, key, message)), message)


# Each of these needs the right h to have the property that comes with it.
_LOOKALIKES: dict[str, tuple[Callable[[bytes], bytes], Callable[[bytes], object]]] = {
    "is all ones": (lambda h: b"\xff" * 16, bool),
    "has a byte of 0xff, as if erased": (lambda h: h[:6] + b"\xff" + h[7:], bool),
    "has zeros for its second half": (lambda h: h[:8] + bytes(8), bool),
    "has its bytes reversed": (lambda h: h[::-1], bool),
    "has two neighbouring bytes exchanged": (lambda h: h[:4] + h[5:3:-1] + h[6:], bool),
    "has the same bit flipped in two neighbouring bytes": (
        lambda h: le(integer(h) ^ 0x0101 << 32), bool),
    "has the same bit flipped in two neighbouring words": (
        lambda h: le(integer(h) ^ (2**32 + 1) << 71), bool),
    "is the same modulo q": (lambda h: le(integer(h) + Q), lambda h: h[-1] < 128),
    "has its letters in the other case": (bytes.swapcase, lambda h: h.swapcase() != h),
    "agrees only up to a byte of 0 in its middle": (
        lambda h: h[:9] + h[:8:-1], lambda h: h[8] == 0),
}  # fmt: skip


@added_to("verify", release=3)
def _careless_comparisons(draw: Draw) -> Questions:
    key, r = sig.keygen(draw.bytes(32)), draw.below(N)
    R = sig.encoded_multiple(r)
    for comment, (spoil, fits) in _LOOKALIKES.items():
        while not fits(h := _right_h(R, key, message := draw.bytes(4))):
            pass
        yield _with_wrong_h(comment, key, r, spoil(h), message)
    # The messages grow as they go, so that a forgery of nearly every short length is tried too.
    bits = product(range(8 * sig.CHALLENGE_SIZE), (0, 1))
    for size, (place, given) in zip(cycle(range(1, 256)), bits):
        while (
            right := _challenge(R, key.public, message := draw.bytes(size))
        ) >> place & 1 == given:
            pass
        comment = f"differs from its hash only by a {given} in bit {place}"
        question = _with_wrong_h(comment, key, r, le(right ^ 1 << place), message)
        yield replace(question, wrong_bit=WrongBit(place, given))


@added_to("verify", release=3)
def _wrong_words(draw: Draw) -> Questions:
    """A branch-free test for zero often fails only when the top bit of a difference is set."""
    key, r = sig.keygen(draw.bytes(32)), draw.below(N)
    right = integer(_right_h(sig.encoded_multiple(r), key, _MESSAGE))
    for size, start in (1, 3), (2, 6), (4, 0), (4, 4), (4, 12), (8, 0), (8, 8):
        h = le(right ^ 256**size - 1 << 8 * start)
        comment = f"has every bit wrong in bytes {start} to {start + size - 1}"
        yield _with_wrong_h(comment, key, r, h, _MESSAGE)


@added_to("verify", release=3)
def _after_a_failed_step(draw: Draw) -> Questions:
    """A verifier that goes on after a step fails may use the identity, or an earlier result."""
    sP, flags = sig.encoded_multiple(5), (Flag.EXCEPTIONAL, Flag.POLICY, Flag.NO_SECRET)
    bad_keys = dict(bad_encodings(draw))
    for comment, public in bad_keys.items():
        comment = f"a key that does not decode ({comment}), signed as if it were the identity"
        yield _verify(comment, flags, public, 5, _challenge(sP, public))
    good = ask("a good signature", (), _KEY.public, _signature(_MESSAGE), _MESSAGE)
    T, other = sig.commitment(_KEY.public, good.inputs[1]), b"abd"
    failing = {"s = 0": (_KEY.public, 0), "s = N": (_KEY.public, N)}
    for name, (public, s) in (
        failing | {"a bad key": (bad_keys["no point has this u"], 5)}
    ).items():
        signature = le(s, 32) + le(_challenge(T, public, other))
        comment = f"{name}, and h is the hash for the T of the call before"
        yield from in_sequence([good, ask(comment, Flag.FORGERY, public, signature, other)])
