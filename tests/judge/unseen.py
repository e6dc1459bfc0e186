"""Wrong implementations that the checker ought to fail, written without sight of the checker.

Each function returns a fresh implementation and a witness: inputs that, sent in order, get a wrong
answer to the last. `WRONG` maps the function's name to its operation and the function. `HARD` names
those that their author expected to be the hardest to catch.
"""

import hashlib
import zlib
from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from itertools import count
from math import isqrt
from operator import or_, xor
from typing import Any, TypeAlias

from pymukummer import dh, jacobian, kummer, sig
from pymukummer.encoding import decode, elements, encode, integer, integers, le
from pymukummer.errors import RefusedError
from pymukummer.field import FQ, Vector
from pymukummer.operations.operation import Result
from pymukummer.operations.table import OPERATIONS
from pymukummer.params import GENERATOR, THETA, N, Q
from pymukummer.schemes.qdsa import formulas

Inputs: TypeAlias = tuple[bytes, ...]
Implementation: TypeAlias = Callable[..., Any]
Built: TypeAlias = tuple[Implementation, list[Inputs]]
Builder: TypeAlias = Callable[[], Built]

WRONG: dict[str, tuple[str, Builder]] = {}
HARD: list[str] = []

RATE = 168  # SHAKE128 absorbs this many bytes at a time.
WORD = 2**32 - 1
TEXT = b"open valve 7"
OTHER_TEXT = b"shut valve 9"
BASE = dh.BASE_POINT
# These two witnesses are kept, because finding each takes about a thousand signatures.
SHORT_S_LABEL, LOST_BORROW_LABEL = 932, 71


def wrong(operation: str, hard: bool = False) -> Callable[[Builder], Builder]:
    def register(build: Builder) -> Builder:
        WRONG[build.__name__] = operation, build
        if hard:
            HARD.append(build.__name__)
        return build

    return register


# The model's answers.


@cache
def memoised(function: Callable[..., Any], *arguments: Any) -> Any:
    """What a function of the model returns, or None if it refuses."""
    try:
        return function(*arguments)
    except RefusedError:
        return None


def _answer(operation: str, *inputs: bytes) -> Any:
    expected = OPERATIONS[operation].expect(*inputs)
    is_refused = expected.result is Result.INVALID
    if not OPERATIONS[operation].outputs:
        return not is_refused
    if is_refused:
        return None
    return expected.outputs[0] if len(expected.outputs) == 1 else expected.outputs


def right(operation: str, *inputs: bytes) -> Any:
    """The model's answer, in the shape that `pymukummer.testing.functions` takes."""
    return memoised(_answer, operation, *inputs)


# Pieces of the schemes, from which the wrong ones are put together.


def H(data: bytes, size: int = 64) -> bytes:
    return hashlib.shake_128(data).digest(size)


def noise(label: object, size: int = 32) -> bytes:
    return H(str(label).encode(), size)


def noises(size: int = 32) -> Iterator[bytes]:
    return (noise(i, size) for i in count())


def scalar(value: int) -> bytes:
    return le(value, 32)


def flipped(data: bytes, *bits: int) -> bytes:
    return le(integer(data) ^ sum(1 << bit for bit in bits), len(data))


def xored(a: bytes, b: bytes) -> bytes:
    return le(integer(a) ^ integer(b), len(a))


def c_string(data: bytes) -> bytes:
    return data.partition(b"\0")[0]


ALICE, BOB = noise("alice"), noise("bob")


def private(secret: bytes) -> int:
    return integer(H(secret)[32:])


def nonce(secret: bytes, message: bytes) -> int:
    return integer(H(H(secret)[:32] + message)) % N


def commit(r: int) -> Any:
    return memoised(sig.encoded_multiple, r % N)


def signature_from(
    secret: bytes, message: bytes, r: int | None = None, public: bytes | None = None
) -> bytes:
    r = nonce(secret, message) if r is None else r
    h = H(commit(r) + (public or right("keygen", secret)) + message, 16)
    return scalar(sig.response(r, integer(h), private(secret))) + h


def signed(message: bytes = TEXT, secret: bytes = ALICE, prefix: str = "") -> Inputs:
    return right(prefix + "keygen", secret), right(prefix + "sign", secret, message), message


def spoiled(inputs: Inputs) -> Inputs:
    """The same key and signature with another message."""
    return *inputs[:2], inputs[2] + b"!"


def with_challenge(
    wanted: Callable[[bytes], object], change: Callable[[bytes], bytes] = bytes
) -> Inputs:
    """Alice's answer to `change(h)`, for a message whose true challenge h is as wanted."""
    public, r = right("keygen", ALICE), integer(BOB) % N
    start = commit(r) + public
    message = next(m for m in noises(8) if wanted(H(start + m, 16)))
    h = change(H(start + message, 16))
    return public, scalar(sig.response(r, integer(h), private(ALICE))) + h, message


def near_miss(*bits: int) -> Inputs:
    """A signature whose h differs from the recomputed one in these bits alone."""
    return with_challenge(any, lambda h: flipped(h, *bits))


def comparing(same: Callable[[bytes, bytes], object]) -> Implementation:
    """A verifier that compares the recomputed h with the given one in its own way."""

    def verify(public: bytes, signature: bytes, message: bytes) -> bool:
        T = memoised(sig.commitment, public, signature)
        return T is not None and bool(same(H(T + public + message, 16), signature[32:]))

    return verify


def qdsa_challenge(R: bytes, public: bytes, message: bytes) -> int:
    h = integer(H(R + public + message)) % N
    return N - h if h % 2 else h


def qdsa_signature_from(
    secret: bytes, message: bytes, r: int, R: bytes | None = None, public: bytes | None = None
) -> bytes:
    R = R or right("qdsa_dh_keygen", scalar(r))
    h = qdsa_challenge(R, public or right("qdsa_keygen", secret), message)
    return R + scalar((r - h * private(secret)) % N)


def qdsa_signed(message: bytes = TEXT, secret: bytes = ALICE) -> Inputs:
    return signed(message, secret, "qdsa_")


def _times(m: int, wrapped: bytes) -> Vector:
    return kummer.ladder(FQ, kummer.scalar_bits(m, m.bit_length()), decode(FQ, wrapped))[0]


def times(m: int, wrapped: bytes) -> Any:
    """±[m]P for a wrapped P, with no check and no reduction of m."""
    return memoised(_times, m, wrapped)


def wrapped(point: Vector) -> bytes:
    return encode(FQ, kummer.wrap(FQ, point))


def packed(point: Vector) -> bytes:
    return formulas.pack(FQ, point)


def unpacked(encoded: bytes) -> Any:
    return memoised(formulas.unpack, FQ, encoded)


def is_small(point: Vector) -> bool:
    return bool(kummer.has_small_order(FQ, point))


def is_identity(point: Vector) -> bool:
    return packed(point) == bytes(32)


def qdsa_holds(public: bytes, s: int, h: int, R: Vector) -> bool:
    """Whether qDSA's equation holds, with no check on the key but that it decompresses."""
    key = unpacked(public)
    return key is not None and bool(formulas.check(FQ, times(s, BASE), times(h, wrapped(key)), R))


# Points for the witnesses.


def peer() -> Any:
    return right("dh_keygen", BOB)


def qdsa_peer() -> Any:
    return right("qdsa_dh_keygen", BOB)


def off_surface() -> bytes:
    return flipped(peer(), 300)


def surface_points() -> Iterator[Vector]:
    return filter(None, (unpacked(scalar(integer(x) | 1 << 127)) for x in noises()))


@cache
def twist_point() -> Vector:
    return next(X for X in surface_points() if not is_small(times(N, wrapped(X))))


@cache
def point_of_order_2n() -> Vector:
    multiples = ((X, times(N, wrapped(X))) for X in surface_points())
    return next(X for X, T in multiples if is_small(T) and not is_identity(T))


def point_of_order_2() -> Vector:
    """The identity with its coordinates exchanged in pairs, so that none is zero."""
    a, b, c, d = THETA
    return b, a, d, c


@cache
def point_with_zero() -> Vector:
    """A point (1 : y : z : 0) of order N. With t = 0, the quartic is the square of a conic."""
    C = FQ.curve
    for y in count(2):
        b, c = C.F * y + C.G, 1 + y * y - C.H * y
        root = pow(b * b - 4 * c, (Q + 1) // 4, Q)
        X = 1, y, (b + root) * pow(2, -1, Q) % Q, 0
        if kummer.is_on_surface(FQ, X):
            again = times((N + 1) // 2, wrapped(kummer.xdbl(FQ, X)))
            if packed(again) == packed(X):
                return X
    raise AssertionError("the search has no end")


def divisor_of_order_2() -> Vector:
    return -(1 + FQ.curve.lam) % Q, FQ.curve.lam, 0, 0


def undecodable(operation: str) -> bytes:
    return next(x for x in noises() if right(operation, x) is None)


# Mistakes that fit more than one operation.


def cached_by(operation: str, key: Callable[..., object]) -> Implementation:
    """It repeats its last answer for as long as the key of the inputs stays the same."""
    last: dict[object, Any] = {}

    def call(*inputs: bytes) -> Any:
        if key(*inputs) not in last:
            last.clear()
            last[key(*inputs)] = right(operation, *inputs)
        return last[key(*inputs)]

    return call


def on_last_input(operation: str, change: Callable[[bytes], bytes]) -> Implementation:
    """It changes its last input, and is right from there on."""
    return lambda *inputs: right(operation, *inputs[:-1], change(inputs[-1]))


def refusing(operation: str, refuses: Callable[..., object]) -> Implementation:
    refusal = None if OPERATIONS[operation].outputs else False
    return lambda *inputs: refusal if refuses(*inputs) else right(operation, *inputs)


def exchanging_with(change: Callable[[int], int]) -> Implementation:
    """An exchange with every check, whose ladder runs on `change(secret)`."""

    def dh_exchange(secret: bytes, point: bytes) -> bytes | None:
        if right("dh_exchange", secret, point) is None:
            return None
        return wrapped(times(change(integer(secret)), point))

    return dh_exchange


# verify: the final comparison.


@wrong("verify")
def compares_fifteen_bytes() -> Built:
    """The comparison's loop stops one byte short."""
    return comparing(lambda a, b: a[:15] == b[:15]), [near_miss(120)]


@wrong("verify")
def countdown_skips_byte_zero() -> Built:
    """The comparison counts down while i > 0, and so misses the first byte."""
    return comparing(lambda a, b: a[1:] == b[1:]), [near_miss(0)]


@wrong("verify")
def word_differences_cast_to_byte() -> Built:
    """The differences of 32-bit words are gathered in a uint8_t."""
    return comparing(lambda a, b: a[::4] == b[::4]), [near_miss(9)]


@wrong("verify")
def differences_gathered_with_xor() -> Built:
    """The differences of 64-bit halves are gathered with ^, so two equal ones cancel."""
    return comparing(lambda a, b: xored(a, b)[:8] == xored(a, b)[8:]), [near_miss(3, 67)]


@wrong("verify")
def differences_added_in_a_byte() -> Built:
    """The bytes' differences are added in a uint8_t, which wraps to zero."""
    return comparing(lambda a, b: sum(xored(a, b)) % 256 == 0), [near_miss(7, 47)]


@wrong("verify")
def compares_with_strncmp() -> Built:
    """The challenges are compared with strncmp, which stops at a zero byte that both have."""
    witness = with_challenge(lambda h: h[3] == 0, lambda h: flipped(h, 100))
    return comparing(lambda a, b: c_string(a) == c_string(b)), [witness]


@wrong("verify")
def compares_as_field_elements() -> Built:
    """The challenges are compared with the field's equality, so h + q passes for h."""
    witness = with_challenge(lambda h: h[15] < 128, lambda h: le(integer(h) + Q))
    return comparing(lambda a, b: (integer(a) - integer(b)) % Q == 0), [witness]


@wrong("verify")
def zero_test_misses_sign_bit() -> Built:
    """After one word has matched, the test (d - 1) >> 31 takes any d above 2^31 for zero."""

    def same(a: bytes, b: bytes) -> int:
        return (reduce(or_, integers(xored(a, b), 4)) - 1 & WORD) >> 31

    return comparing(lambda a, b: a[:4] == b[:4] and same(a, b)), [near_miss(63, 64)]


# verify: checks that are missing, or too strict.


@wrong("verify")
def masks_top_of_s() -> Built:
    """The top five bits of s are masked off before its range is checked."""

    def verify(public: bytes, signature: bytes, message: bytes) -> Any:
        s = integer(signature[:32]) % 2**251
        return right("verify", public, scalar(s) + signature[32:], message)

    public, signature, message = signed()
    return verify, [(public, flipped(signature, 253), message)]


@wrong("verify")
def range_of_s_checked_signed() -> Built:
    """The top word of s is compared as an int32_t, so a huge s passes and is then reduced."""

    def verify(public: bytes, signature: bytes, message: bytes) -> Any:
        s = integer(signature[:32])
        return right("verify", public, scalar(s % N if s >> 255 else s) + signature[32:], message)

    public, signature, message = signed()
    return verify, [(public, scalar(integer(signature[:32]) + 40 * N) + signature[32:], message)]


@wrong("verify")
def failure_leaves_zero_commitment() -> Built:
    """When the arithmetic fails, its status is dropped and a zeroed T is hashed."""

    def verify(public: bytes, signature: bytes, message: bytes) -> bool:
        T = memoised(sig.commitment, public, signature) or bytes(32)
        return integer(signature[:32]) < N and H(T + public + message, 16) == signature[32:]

    public = right("keygen", ALICE)
    return verify, [(public, bytes(32) + H(bytes(32) + public + TEXT, 16), TEXT)]


@wrong("verify", hard=True)
def failure_leaves_last_commitment() -> Built:
    """When the arithmetic fails, the T of the call before is hashed from its static buffer."""
    T = None

    def verify(public: bytes, signature: bytes, message: bytes) -> bool:
        nonlocal T
        T = memoised(sig.commitment, public, signature) or T
        return T is not None and H(T + public + message, 16) == signature[32:]

    public = right("keygen", ALICE)
    h = H(commit(nonce(ALICE, TEXT)) + public + OTHER_TEXT, 16)
    return verify, [signed(), (public, bytes(32) + h, OTHER_TEXT)]


@wrong("verify")
def undecodable_key_is_identity() -> Built:
    """A key that does not decode is left as the identity, so T is [s]P."""

    def verify(public: bytes, signature: bytes, message: bytes) -> Any:
        s = integer(signature[:32])
        if right("decompress", public) is None and 1 < s < N - 1:
            return H(commit(s) + public + message, 16) == signature[32:]
        return right("verify", public, signature, message)

    public = undecodable("decompress")
    return verify, [(public, scalar(77) + H(commit(77) + public + TEXT, 16), TEXT)]


@wrong("verify", hard=True)
def undecodable_key_keeps_last_point() -> Built:
    """A key that does not decode leaves the last key's point in place, and that one is used."""
    loaded = None

    def verify(public: bytes, signature: bytes, message: bytes) -> bool:
        nonlocal loaded
        loaded = public if right("decompress", public) else loaded
        T = loaded and memoised(sig.commitment, loaded, signature)
        return T is not None and H(T + public + message, 16) == signature[32:]

    public = undecodable("decompress")
    return verify, [signed(), (public, signature_from(ALICE, TEXT, public=public), TEXT)]


@wrong("verify")
def demands_key_of_prime_order() -> Built:
    """A subgroup check copied from another scheme refuses keys of order 2N."""

    def is_outside(public: bytes, *_: bytes) -> bool:
        point = right("decompress", public)
        return bool(point) and not is_identity(
            times(N, wrapped(kummer.project(FQ, decode(FQ, point))))
        )

    honest = decode(FQ, right("decompress", right("keygen", ALICE)))
    public = jacobian.pack(FQ, jacobian.add_general(FQ, honest, divisor_of_order_2())[0])
    tries = ((public, signature_from(ALICE, m, public=public), m) for m in noises(8))
    return refusing("verify", is_outside), [next(x for x in tries if right("verify", *x))]


@wrong("verify")
def tries_both_signs_of_key() -> Built:
    """After a mismatch it tries again with -Q, to suit a peer with another sign convention."""

    def verify(public: bytes, signature: bytes, message: bytes) -> bool:
        keys = public, flipped(public, 255)
        commitments = (memoised(sig.commitment, key, signature) for key in keys)
        return any(T and H(T + public + message, 16) == signature[32:] for T in commitments)

    public = flipped(right("keygen", ALICE), 255)
    return verify, [(public, signature_from(ALICE, TEXT, public=public), TEXT)]


@wrong("verify", hard=True)
def empty_limb_of_h_is_an_error() -> Built:
    """The test for h = 0 joins its 16-bit limbs with || where && was meant."""
    verify = refusing("verify", lambda _, signature, __: 0 in integers(signature[32:], 2))
    return verify, [with_challenge(lambda h: 0 in integers(h, 2))]


@wrong("verify")
def short_h_refused() -> Built:
    """An h whose top byte is zero is refused, because its bignum is not 16 bytes long."""
    verify = refusing("verify", lambda _, signature, __: signature[47] == 0)
    return verify, [with_challenge(lambda h: h[15] == 0)]


@wrong("verify", hard=True)
def erased_flash_test_reads_one_halfword() -> Built:
    """A signature whose h starts with ff ff is taken for erased flash and refused."""
    verify = refusing("verify", lambda _, signature, __: signature[32:34] == b"\xff\xff")
    return verify, [with_challenge(lambda h: h[:2] == b"\xff\xff")]


# verify: the message.


@wrong("verify")
def strips_line_ending() -> Built:
    """The line reader strips CR and LF from the end of the message."""
    return on_last_input("verify", lambda m: m.rstrip(b"\r\n")), [signed(TEXT + b"\n")]


@wrong("verify")
def falls_back_to_unpadded_message() -> Built:
    """After a mismatch it tries again without the flash padding of ff bytes."""

    def verify(public: bytes, signature: bytes, message: bytes) -> bool:
        messages = message, message.rstrip(b"\xff")
        return any(right("verify", public, signature, m) for m in messages)

    return verify, [(*signed()[:2], TEXT + b"\xff" * 4)]


@wrong("verify")
def length_in_bits_overflows() -> Built:
    """The hash takes the message's length in bits, in a uint16_t."""
    return on_last_input("verify", lambda m: m[: len(m) % 8192]), [signed(noise(0, 8200))]


@wrong("verify")
def last_full_page_dropped() -> Built:
    """The last page has length % 512 bytes, so a message that fills it loses that page."""
    verify = on_last_input("verify", lambda m: m if len(m) % 512 else m[:-512])
    return verify, [signed(noise(0, 1024))]


# verify: state.


@wrong("verify")
def verdict_cached_without_key() -> Built:
    """The last verdict is cached by signature and message, without the key."""
    witness = [signed(), (right("keygen", BOB), *signed()[1:])]
    return cached_by("verify", lambda _, signature, message: (signature, message)), witness


@wrong("verify", hard=True)
def verdict_cached_by_crc() -> Built:
    """The last verdict is cached by key, signature, and the message's length and CRC-32."""
    verify = cached_by("verify", lambda key, signature, m: (key, signature, len(m), zlib.crc32(m)))
    return verify, [signed(), (*signed()[:2], xored(TEXT, le(0x1DB710641)))]


@wrong("verify")
def key_cache_ignores_sign_bits() -> Built:
    """The decompressed key is cached by u1 and u0, without the two sign bits."""
    loaded = bytes(32)

    def verify(public: bytes, signature: bytes, message: bytes) -> bool:
        nonlocal loaded
        if any(half % 2**127 for half in integers(xored(public, loaded))):
            loaded = public
        T = memoised(sig.commitment, loaded, signature)
        return T is not None and H(T + public + message, 16) == signature[32:]

    public, *rest = signed()
    return verify, [signed(secret=BOB), (flipped(public, 255), *rest), signed()]


@wrong("verify")
def early_refusal_leaves_hash_dirty() -> Built:
    """The hash is reset only at the end, so a refusal of s leaves the message in the next hash."""
    left = b""

    def verify(public: bytes, signature: bytes, message: bytes) -> Any:
        nonlocal left
        if integer(signature[:32]) >= N:
            left += message
            return False
        message, left = left + message, b""
        return right("verify", public, signature, message)

    public, signature, message = signed()
    return verify, [(public, flipped(signature, 255), message), signed()]


@wrong("verify")
def locks_after_ten_failures() -> Built:
    """A guard against glitching refuses everything once ten calls in a row have failed."""
    failures = 0

    def verify(*inputs: bytes) -> bool:
        nonlocal failures
        is_valid = failures < 10 and bool(right("verify", *inputs))
        failures = 0 if is_valid else failures + 1
        return is_valid

    return verify, [spoiled(signed())] * 10 + [signed()]


@wrong("verify", hard=True)
def key_ring_evicts_point_but_not_tag() -> Built:
    """A ring of four decompressed keys writes a slot's tag only when the slot is first filled."""
    tags: list[bytes] = []
    points: dict[int, bytes] = {}
    turn = count()

    def verify(public: bytes, signature: bytes, message: bytes) -> bool:
        if public in tags:
            slot = tags.index(public)
        else:
            slot = next(turn) % 4
            points[slot] = public
            tags.extend([public][: 4 - len(tags)])
        T = memoised(sig.commitment, points[slot], signature)
        return T is not None and H(T + public + message, 16) == signature[32:]

    return verify, [signed(secret=noise(i)) for i in (0, 1, 2, 3, 4, 0)]


# sign


@wrong("sign")
def nonce_hashes_first_block_only() -> Built:
    """The nonce is hashed from one block, so long messages with a common start share it."""

    def sign(secret: bytes, message: bytes) -> bytes:
        return signature_from(secret, message, nonce(secret, message[: RATE - 32]))

    return sign, [(ALICE, noise(0, 200))]


@wrong("sign")
def nonce_hashes_a_c_string() -> Built:
    """The nonce's hash measures the message with strlen, though the challenge's does not."""

    def sign(secret: bytes, message: bytes) -> bytes:
        return signature_from(secret, message, nonce(secret, c_string(message)))

    return sign, [(ALICE, b"a\0b")]


@wrong("sign")
def empty_message_signs_last_one() -> Built:
    """A length of zero skips the copy, so the last message is signed again."""
    held = b""

    def sign(secret: bytes, message: bytes) -> Any:
        nonlocal held
        held = message or held
        return right("sign", secret, held)

    return sign, [(ALICE, TEXT), (ALICE, b"")]


@wrong("sign")
def public_key_cached_by_ends_of_secret() -> Built:
    """The public key is cached by the secret's first and last words, as a fingerprint."""
    keygen = cached_by("keygen", lambda secret: secret[:4] + secret[-4:])

    def sign(secret: bytes, message: bytes) -> bytes:
        return signature_from(secret, message, public=keygen(secret))

    return sign, [(ALICE, TEXT), (flipped(ALICE, 130), TEXT)]


@wrong("sign")
def nonce_cached_by_message() -> Built:
    """The nonce is kept for a retry of the same message, even when the key has changed."""
    last: dict[bytes, int] = {}

    def sign(secret: bytes, message: bytes) -> bytes:
        nonlocal last
        last = {message: last.get(message) or nonce(secret, message)}
        return signature_from(secret, message, last[message])

    return sign, [(ALICE, TEXT), (BOB, TEXT)]


@wrong("sign")
def repeated_nonce_is_stepped() -> Built:
    """A health test meant for random nonces adds one to a nonce that equals the last."""
    last = None

    def sign(secret: bytes, message: bytes) -> bytes:
        nonlocal last
        r = nonce(secret, message)
        last = r + (r == last)
        return signature_from(secret, message, last)

    return sign, [(ALICE, TEXT)] * 2


@wrong("sign")
def short_s_is_padded_at_wrong_end() -> Built:
    """The export drops a zero top 16-bit limb of s, and the padding goes at the wrong end."""

    def sign(secret: bytes, message: bytes) -> Any:
        signature = right("sign", secret, message)
        return signature if any(signature[30:32]) else bytes(2) + signature[:30] + signature[32:]

    return sign, [(ALICE, noise(SHORT_S_LABEL, 8))]


@wrong("sign")
def long_message_is_prehashed() -> Built:
    """A message that does not fit in the 4096-byte buffer is replaced by its hash."""
    return on_last_input("sign", lambda m: H(m) if len(m) > 4096 else m), [(ALICE, bytes(4097))]


@wrong("sign", hard=True)
def length_check_forgets_header() -> Built:
    """A message under 1000 bytes goes in one buffer of 1024, where R and Q crowd its end out."""

    def sign(secret: bytes, message: bytes) -> bytes:
        kept = message[: 1024 - 64] if len(message) < 1000 else message
        return signature_from(secret, kept, nonce(secret, message))

    return sign, [(ALICE, noise(0, 980))]


@wrong("sign")
def drops_byte_order_mark() -> Built:
    """The message passes through a text layer that drops a leading byte-order mark."""
    mark = b"\xef\xbb\xbf"
    return on_last_input("sign", lambda m: m.removeprefix(mark)), [(ALICE, mark + TEXT)]


@wrong("sign")
def translates_crlf() -> Built:
    """The message is read in text mode, which turns CR LF into LF."""
    return on_last_input("sign", lambda m: m.replace(b"\r\n", b"\n")), [(ALICE, b"a\r\nb")]


@wrong("sign")
def long_mode_flag_sticks() -> Built:
    """A message above 255 bytes sets the length's high byte, which a short one never clears."""
    high = 0

    def sign(secret: bytes, message: bytes) -> Any:
        nonlocal high
        high = len(message) >> 8 or high
        return right("sign", secret, message.ljust(high << 8 | len(message) & 255, b"\0"))

    return sign, [(ALICE, bytes(300)), (ALICE, TEXT)]


# keygen


@wrong("keygen")
def secret_copied_with_strncpy() -> Built:
    """The secret is copied with strncpy, which zeroes all that follows a zero byte."""
    keygen = on_last_input("keygen", lambda secret: c_string(secret).ljust(32, b"\0"))
    return keygen, [(ALICE[:9] + b"\0" + ALICE[10:],)]


@wrong("keygen")
def blank_secret_keeps_old_key() -> Built:
    """A secret of all ff is taken for an empty slot, and the last key is returned."""
    held = bytes(32)

    def keygen(secret: bytes) -> Any:
        nonlocal held
        held = held if secret == b"\xff" * 32 else secret
        return right("keygen", held)

    return keygen, [(ALICE,), (b"\xff" * 32,)]


@wrong("keygen", hard=True)
def key_cached_by_xor_of_words() -> Built:
    """The last key is cached by the exclusive or of the secret's words."""
    keygen = cached_by("keygen", lambda secret: reduce(xor, integers(secret, 4)))
    return keygen, [(ALICE,), (ALICE[16:] + ALICE[:16],)]


@wrong("keygen")
def hexadecimal_secret_is_decoded() -> Built:
    """A secret made only of hexadecimal digits is taken for text and decoded."""

    def guess(secret: bytes) -> bytes:
        is_text = not secret.strip(b"0123456789abcdefABCDEF")
        return bytes.fromhex(secret.decode()).ljust(32, b"\0") if is_text else secret

    return on_last_input("keygen", guess), [(ALICE[:16].hex().encode(),)]


@wrong("keygen", hard=True)
def comb_recoding_loses_carry() -> Built:
    """The comb's signed recoding of 16·d loses the carry out of a 16-bit limb of ones."""

    def lost(secret: bytes) -> int:
        limbs = integers(scalar(16 * private(secret) % N), 2)
        return sum(1 << 16 * (i + 1) for i in range(1, 15) if limbs[i] == 0xFFFF)

    def keygen(secret: bytes) -> Any:
        return commit(16 * private(secret) - lost(secret))

    return keygen, [(next(filter(lost, noises())),)]


# dh_keygen


@wrong("dh_keygen")
def zero_test_before_reduction() -> Built:
    """The secret is tested for zero before it is reduced, so a multiple of N gives the identity."""

    def dh_keygen(secret: bytes) -> Any:
        return (right("dh_keygen", secret) or wrapped(THETA)) if any(secret) else None

    return dh_keygen, [(scalar(3 * N),)]


@wrong("dh_keygen")
def zero_test_reads_low_half() -> Built:
    """The test for a zero secret reads 16 bytes, the size of a field element."""
    return refusing("dh_keygen", lambda secret: not any(secret[:16])), [(bytes(16) + ALICE[16:],)]


@wrong("dh_keygen")
def quotient_estimate_never_corrected() -> Built:
    """The secret is reduced by its top six bits alone, and the comb then reads 250 bits."""

    def dh_keygen(secret: bytes) -> Any:
        k = integer(secret)
        return right("dh_keygen", scalar((k - (k >> 250) * N) % 2**250))

    return dh_keygen, [(scalar(37 * 2**250 - 5),)]


@wrong("dh_keygen")
def small_secret_refused_as_weak() -> Built:
    """A secret whose top eight bytes are zero is refused as a sign of a broken generator."""
    return refusing("dh_keygen", lambda secret: not any(secret[24:])), [(scalar(2**150 + 6),)]


# dh_exchange


@wrong("dh_exchange")
def last_coordinate_not_range_checked() -> Built:
    """The loop that checks for canonical coordinates covers two of the three."""
    x, y, z = integers(peer())
    exchange = on_last_input("dh_exchange", lambda p: p[:32] + le(integer(p[32:]) % Q))
    return exchange, [(ALICE, elements(x, y, z + Q))]


@wrong("dh_exchange")
def middle_coordinate_masked() -> Built:
    """Bit 127 of the second coordinate is masked off on loading, before it is checked."""
    exchange = on_last_input("dh_exchange", lambda p: le(integer(p) & ~(1 << 255), 48))
    return exchange, [(ALICE, flipped(peer(), 255))]


@wrong("dh_exchange")
def shorter_of_k_and_minus_k() -> Built:
    """The ladder runs on the smaller of k and N - k, which is the same only at order N."""
    exchange = exchanging_with(lambda k: min(k % N, -k % N))
    return exchange, [(scalar(N - 12345), wrapped(twist_point()))]


@wrong("dh_exchange")
def reduction_stops_below_2_to_250() -> Built:
    """N is subtracted only until the secret fits in 250 bits, so it may stay above N."""

    def nearly_reduced(k: int) -> int:
        return k % N + N if k >= N and k % N + N < 2**250 else k % N

    return exchanging_with(nearly_reduced), [(scalar(N + 6), wrapped(point_of_order_2n()))]


@wrong("dh_exchange")
def secret_one_returns_peer_unchecked() -> Built:
    """A shortcut for a secret of 1 returns the peer's point before any check."""

    def dh_exchange(secret: bytes, point: bytes) -> Any:
        return point if integer(secret) % N == 1 else right("dh_exchange", secret, point)

    return dh_exchange, [(scalar(1), off_surface())]


@wrong("dh_exchange")
def base_point_known_by_first_coordinate() -> Built:
    """The fixed-base path is taken whenever the peer's first coordinate is the base point's."""
    exchange = on_last_input("dh_exchange", lambda p: BASE if p[:16] == BASE[:16] else p)
    return exchange, [(ALICE, flipped(BASE, 200))]


@wrong("dh_exchange")
def result_checked_for_identity_only() -> Built:
    """The result is compared with the identity, so one of order 2 is let out."""

    def dh_exchange(secret: bytes, point: bytes) -> bytes | None:
        if memoised(dh.checked_point, point) is None:
            return None
        shared = times(integer(secret) % N, point)
        return wrapped(shared) if all(shared) and not is_identity(shared) else None

    return dh_exchange, [(scalar(12345), wrapped(point_of_order_2()))]


@wrong("dh_exchange")
def zero_coordinate_of_result_unchecked() -> Built:
    """A result with a zero coordinate is wrapped to zeros and returned."""

    def dh_exchange(secret: bytes, point: bytes) -> bytes | None:
        if memoised(dh.checked_point, point) is None:
            return None
        shared = times(integer(secret) % N, point)
        return None if is_small(shared) else wrapped(shared)

    return dh_exchange, [(scalar((N + 1) // 2), wrapped(kummer.xdbl(FQ, point_with_zero())))]


@wrong("dh_exchange")
def peer_marked_checked_before_check() -> Built:
    """The peer is noted as checked before the check, so a refused one passes on a retry."""
    last = None

    def dh_exchange(secret: bytes, point: bytes) -> Any:
        nonlocal last
        is_known, last = point == last, point
        if is_known and memoised(dh.checked_point, point) is None:
            return wrapped(times(integer(secret) % N, point))
        return right("dh_exchange", secret, point)

    return dh_exchange, [(ALICE, off_surface())] * 2


@wrong("dh_exchange")
def checked_peers_known_by_prefix() -> Built:
    """Peers that passed the check are remembered by their first eight bytes, and not rechecked."""
    known = set()

    def dh_exchange(secret: bytes, point: bytes) -> Any:
        if memoised(dh.checked_point, point) is not None:
            known.add(point[:8])
        elif point[:8] in known:
            return wrapped(times(integer(secret) % N, point))
        return right("dh_exchange", secret, point)

    return dh_exchange, [(ALICE, peer()), (ALICE, off_surface())]


@wrong("dh_exchange")
def own_public_key_refused() -> Built:
    """A guard against reflection refuses a peer that equals the secret's own public key."""
    exchange = refusing("dh_exchange", lambda secret, point: point == right("dh_keygen", secret))
    return exchange, [(BOB, peer())]


@wrong("dh_exchange")
def refusal_wipes_cached_secret() -> Built:
    """A refusal wipes the cached scalar but not its tag, so that secret then counts as zero."""
    wiped = None

    def dh_exchange(secret: bytes, point: bytes) -> Any:
        nonlocal wiped
        shared = None if secret == wiped else right("dh_exchange", secret, point)
        wiped = secret if shared is None else None
        return shared

    return dh_exchange, [(ALICE, off_surface()), (ALICE, peer())]


# scalarmult


@wrong("scalarmult")
def raw_scalar_reduced_mod_n() -> Built:
    """The 251 bits are reduced mod N, as the key exchange reduces its secret."""

    def scalarmult(k: bytes, point: bytes) -> Any:
        return right("scalarmult", scalar(integer(k) % 2**251 % N), point)

    return scalarmult, [(scalar(N + 7), wrapped(twist_point()))]


@wrong("scalarmult")
def ladder_skips_zero_words() -> Built:
    """The skip over leading zero words also skips zero words further down."""

    def scalarmult(k: bytes, point: bytes) -> Any:
        words = [le(w, 4) for w in integers(scalar(integer(k) % 2**251), 4) if w]
        return right("scalarmult", b"".join(words).ljust(32, b"\0"), point)

    return scalarmult, [(ALICE[:12] + bytes(4) + ALICE[16:], peer())]


@wrong("scalarmult")
def zero_comes_out_as_q() -> Built:
    """The output is only weakly reduced, so a zero comes out as q."""

    def scalarmult(k: bytes, point: bytes) -> bytes:
        return elements(*(x or Q for x in integers(right("scalarmult", k, point))))

    return scalarmult, [(ALICE, bytes(16) + peer()[16:])]


@wrong("scalarmult")
def freeze_looks_at_top_word() -> Built:
    """The final reduction subtracts q from any coordinate whose top word equals q's."""

    def scalarmult(k: bytes, point: bytes) -> bytes:
        shared = integers(right("scalarmult", k, point))
        return elements(*((x - Q) % 2**128 if x >> 96 == Q >> 96 else x for x in shared))

    # The ladder on a scalar of 1 gives back its point, whether or not that is on the surface.
    return scalarmult, [(scalar(1), le(Q - 2**70) + peer()[16:])]


@wrong("scalarmult")
def swap_flag_survives_the_call() -> Built:
    """The ladder's last bit is static, so the call after an odd scalar starts swapped."""
    last_bit = 0

    def scalarmult(k: bytes, point: bytes) -> Any:
        nonlocal last_bit
        is_swapped, last_bit = last_bit, k[0] & 1
        # A swapped start makes the ladder compute 2^251 - k times the point.
        if is_swapped:
            return wrapped(times(2**251 - integer(k) % 2**251, point))
        return right("scalarmult", k, point)

    return scalarmult, [(scalar(5), peer()), (ALICE, peer())]


# qDSA's five.


@wrong("qdsa_verify")
def qdsa_accepts_s_plus_n() -> Built:
    """The range check on s asks only that it fit the ladder's 251 bits."""

    def verify(public: bytes, signature: bytes, message: bytes) -> Any:
        s = integer(signature[32:])
        return s < 2**251 and right("qdsa_verify", public, signature[:32] + scalar(s % N), message)

    public, signature, message = qdsa_signed()
    return verify, [(public, signature[:32] + scalar(integer(signature[32:]) + N), message)]


@wrong("qdsa_verify")
def qdsa_challenge_not_made_even() -> Built:
    """The challenge is not made even, which shows only under a key of order 2N."""

    def verify(public: bytes, signature: bytes, message: bytes) -> bool:
        key, R, s = unpacked(public), unpacked(signature[:32]), integer(signature[32:])
        if key is None or R is None or s >= N or is_small(key) or not all(key):
            return False
        return qdsa_holds(public, s, integer(H(signature[:32] + public + message)) % N, R)

    # Exchanging coordinates in pairs adds a point of order 2.
    x, y, z, t = unpacked(right("qdsa_keygen", ALICE))
    public = packed((y, x, t, z))
    tries = ((public, qdsa_signature_from(ALICE, m, 99, public=public), m) for m in noises(8))
    return verify, [next(x for x in tries if not verify(*x))]


@wrong("qdsa_verify")
def qdsa_only_identity_key_refused() -> Built:
    """The check for a key of small order compares it with the identity alone."""

    def verify(public: bytes, signature: bytes, message: bytes) -> bool:
        key, R, s = unpacked(public), unpacked(signature[:32]), integer(signature[32:])
        if key is None or R is None or s >= N or not any(public) or not all(key):
            return False
        return qdsa_holds(public, s, qdsa_challenge(signature[:32], public, message), R)

    forged = right("qdsa_dh_keygen", scalar(99)) + scalar(99)
    return verify, [(packed(point_of_order_2()), forged, TEXT)]


@wrong("qdsa_verify")
def qdsa_zero_check_skips_t() -> Built:
    """The check for a zero coordinate in the key covers x, y and z."""

    def verify(public: bytes, signature: bytes, message: bytes) -> Any:
        key = unpacked(public)
        if key and all(key[:3]) and not key[3]:
            return unpacked(signature[:32]) is not None and integer(signature[32:]) < N
        return right("qdsa_verify", public, signature, message)

    return verify, [(packed(point_with_zero()), *qdsa_signed()[1:])]


@wrong("qdsa_verify")
def qdsa_undecodable_r_is_zeros() -> Built:
    """An R that does not decompress is left as four zeros, which satisfy every equation."""

    def verify(public: bytes, signature: bytes, message: bytes) -> Any:
        if unpacked(signature[:32]) is None:
            return unpacked(public) is not None and integer(signature[32:]) < N
        return right("qdsa_verify", public, signature, message)

    return verify, [(right("qdsa_keygen", ALICE), undecodable("qdsa_decompress") + bytes(32), TEXT)]


@wrong("qdsa_verify")
def qdsa_identity_r_refused() -> Built:
    """An R of 32 zero bytes is taken for a missing signature, though it is the identity."""
    verify = refusing("qdsa_verify", lambda _, signature, __: not any(signature[:32]))
    signature = qdsa_signature_from(ALICE, TEXT, 0, R=bytes(32))
    return verify, [(right("qdsa_keygen", ALICE), signature, TEXT)]


@wrong("qdsa_verify", hard=True)
def qdsa_identity_r_with_any_sign() -> Built:
    """The sign bit of an R that is otherwise zero is ignored, and hashed as it came."""

    def verify(public: bytes, signature: bytes, message: bytes) -> Any:
        R, s = signature[:32], integer(signature[32:])
        if integer(R) == 1 << 255 and s < N and right("qdsa_dh_exchange", scalar(1), public):
            return qdsa_holds(public, s, qdsa_challenge(R, public, message), THETA)
        return right("qdsa_verify", public, signature, message)

    signature = qdsa_signature_from(ALICE, TEXT, 0, R=scalar(1 << 255))
    return verify, [(right("qdsa_keygen", ALICE), signature, TEXT)]


@wrong("qdsa_verify")
def qdsa_twin_refused_as_replay() -> Built:
    """A guard against malleability refuses a second s for the R that it last accepted."""
    last = bytes(64)

    def verify(public: bytes, signature: bytes, message: bytes) -> bool:
        nonlocal last
        is_twin = any(last) and signature[:32] == last[:32] and signature != last
        if is_twin or not right("qdsa_verify", public, signature, message):
            return False
        last = signature
        return True

    public, signature, message = qdsa_signed()
    twin = signature[:32] + scalar(N - integer(signature[32:]))
    return verify, [qdsa_signed(), (public, twin, message)]


@wrong("qdsa_verify")
def qdsa_verdict_cached_without_s() -> Built:
    """The last verdict is cached by what the challenge hashes, which leaves out s."""
    verify = cached_by("qdsa_verify", lambda key, signature, m: (key, signature[:32], m))
    public, signature, message = qdsa_signed()
    return verify, [qdsa_signed(), (public, flipped(signature, 300), message)]


@wrong("qdsa_verify")
def qdsa_verdict_cached_by_start_of_message() -> Built:
    """The last verdict is cached by key, signature, length and the message's first 64 bytes."""
    verify = cached_by("qdsa_verify", lambda key, signature, m: (key, signature, len(m), m[:64]))
    public, signature, message = qdsa_signed(noise(0, 100))
    return verify, [(public, signature, message), (public, signature, flipped(message, 700))]


@wrong("qdsa_verify")
def qdsa_negative_length_hashes_nothing() -> Built:
    """The length is an int16_t, so a message of 32 KiB or more is hashed as empty."""
    verify = on_last_input("qdsa_verify", lambda m: b"" if len(m) & 0x8000 else m)
    return verify, [(*qdsa_signed(b"")[:2], bytes(0x8000))]


@wrong("qdsa_sign")
def qdsa_message_padded_to_words() -> Built:
    """Above 256 bytes the message goes by DMA, which rounds its length up to whole words."""
    sign = on_last_input("qdsa_sign", lambda m: m + bytes(-len(m) % 4) if len(m) > 256 else m)
    return sign, [(ALICE, noise(0, 301))]


@wrong("qdsa_sign")
def qdsa_negation_of_h_drops_borrow() -> Built:
    """N - h loses the borrow that enters byte 1 when the two are equal there."""

    def sign(secret: bytes, message: bytes) -> Any:
        signature = right("qdsa_sign", secret, message)
        h = integer(H(signature[:32] + right("qdsa_keygen", secret) + message)) % N
        if h % 2 and (h ^ N) & 0xFF00 == 0 and h % 256 > N % 256:
            return signature[:32] + scalar((integer(signature[32:]) - (private(secret) << 16)) % N)
        return signature

    return sign, [(ALICE, noise(LOST_BORROW_LABEL, 8))]


@wrong("qdsa_sign", hard=True)
def qdsa_call_counter_overruns_prefix() -> Built:
    """A count of signatures outgrows its byte, and carries into the nonce prefix next to it."""
    calls = count()

    def sign(secret: bytes, message: bytes) -> bytes:
        prefix = scalar((integer(H(secret)[:32]) + (next(calls) >> 8)) % 2**256)
        return qdsa_signature_from(secret, message, integer(H(prefix + message)) % N)

    return sign, [(ALICE, TEXT)] * 257


@wrong("qdsa_sign")
def qdsa_stale_tail_in_nonce() -> Built:
    """Under one key the nonce hashes all of a buffer that only grows, with its stale tail."""
    owner, buffer = b"", b""

    def sign(secret: bytes, message: bytes) -> bytes:
        nonlocal owner, buffer
        owner, buffer = secret, message + (buffer[len(message) :] if secret == owner else b"")
        return qdsa_signature_from(secret, message, nonce(secret, buffer))

    return sign, [(ALICE, TEXT), (ALICE, TEXT[:4])]


@wrong("qdsa_keygen")
def qdsa_secret_is_trimmed() -> Built:
    """White space is trimmed from the end of the secret, as from a line of a file."""

    def keygen(secret: bytes) -> Any:
        return right("qdsa_dh_keygen", H(secret.rstrip())[32:])

    return keygen, [(ALICE[:31] + b"\n",)]


@wrong("qdsa_keygen")
def qdsa_cache_starts_valid() -> Built:
    """The cache starts zeroed and has no valid flag, so a first secret of zeros gets a zero key."""
    last = bytes(32), bytes(32)

    def keygen(secret: bytes) -> bytes:
        nonlocal last
        if secret != last[0]:
            last = secret, right("qdsa_keygen", secret)
        return last[1]

    return keygen, [(bytes(32),)]


@wrong("qdsa_dh_keygen")
def qdsa_refusal_returns_last_key() -> Built:
    """The status is set to success once and never cleared, so a refusal returns the last key."""
    last = None

    def dh_keygen(secret: bytes) -> Any:
        nonlocal last
        last = right("qdsa_dh_keygen", secret) or last
        return last

    return dh_keygen, [(ALICE,), (scalar(N),)]


@wrong("qdsa_dh_keygen")
def qdsa_minus_one_refused() -> Built:
    """The Jacobian's recovery is reused, and its failure at N - 1 is passed on as a refusal."""
    keygen = refusing("qdsa_dh_keygen", lambda secret: integer(secret) % N == N - 1)
    return keygen, [(scalar(N - 1),)]


@wrong("qdsa_dh_exchange")
def qdsa_twist_refused() -> Built:
    """A peer on the twist is refused."""

    def is_on_twist(_: bytes, point: bytes) -> bool:
        X = unpacked(point)
        return X is not None and not is_small(times(N, wrapped(X)))

    return refusing("qdsa_dh_exchange", is_on_twist), [(ALICE, packed(twist_point()))]


@wrong("qdsa_dh_exchange")
def qdsa_result_with_zero_refused() -> Built:
    """μKummer's refusal of a result with a zero coordinate is kept, though qDSA has none."""

    def has_zero(secret: bytes, point: bytes) -> bool:
        shared = right("qdsa_dh_exchange", secret, point)
        return shared is not None and not all(unpacked(shared))

    witness = scalar((N + 1) // 2), packed(kummer.xdbl(FQ, point_with_zero()))
    return refusing("qdsa_dh_exchange", has_zero), [witness]


@wrong("qdsa_dh_exchange")
def qdsa_range_check_reads_top_word() -> Built:
    """The check that b is below q compares only the top word, and refuses when that is equal."""
    exchange = refusing("qdsa_dh_exchange", lambda _, p: integer(p[28:]) % 2**31 == Q >> 96)
    points = (elements(5 | 1 << 127, Q - i) for i in count(2**40))
    return exchange, [(ALICE, next(filter(unpacked, points)))]


@wrong("qdsa_dh_exchange")
def qdsa_q_passes_for_zero() -> Built:
    """The range check is > where >= was meant, so an a of q passes for 0."""

    def loaded(point: bytes) -> bytes:
        return xored(point, le(Q)) if integer(point) % 2**127 == Q else point

    points = filter(unpacked, (elements(1 << 127, b) for b in count(2)))
    return on_last_input("qdsa_dh_exchange", loaded), [(ALICE, xored(next(points), le(Q)))]


@wrong("qdsa_dh_exchange")
def qdsa_peer_cache_ignores_sigma() -> Built:
    """The last shared point is cached by the secret and the peer without its sign bit."""
    exchange = cached_by("qdsa_dh_exchange", lambda secret, p: (secret, integer(p) % 2**255))
    return exchange, [(ALICE, qdsa_peer()), (ALICE, flipped(qdsa_peer(), 255))]


# Integers and the field.


@wrong("bigint_mul")
def carry_into_high_half_stops_early() -> Built:
    """The low half's carry is added to one word of the high half, and goes no further."""

    def bigint_mul(a: bytes, b: bytes) -> bytes:
        (a0, a1), (b0, b1) = integers(a, 8), integers(b, 8)
        low = a0 * b0 + ((a0 * b1 + a1 * b0) % 2**64 << 64)
        high = a1 * b1 + (a0 * b1 + a1 * b0 >> 64)
        return le(low % 2**128) + le(high & ~WORD | (high + (low >> 128)) & WORD)

    return bigint_mul, [(le(2**128 - 1), le(2**128 - 2**64 - 2**32 + 1))]


@wrong("bigint_sqr")
def word_of_ones_squared_as_minus_one() -> Built:
    """A word of all ones is taken for the signed -1, and its square for 1."""

    def bigint_sqr(a: bytes) -> bytes:
        lost = sum((WORD**2 - 1) << 64 * i for i, w in enumerate(integers(a, 4)) if w == WORD)
        return scalar(integer(a) ** 2 - lost)

    return bigint_sqr, [(le(WORD << 32 | 7),)]


@wrong("bigint_red")
def second_fold_reaches_one_word() -> Built:
    """The second fold adds its bit to the lowest word, and does not carry out of it."""

    def bigint_red(wide: bytes) -> bytes:
        x = (integer(wide) & Q) + (integer(wide) >> 127)
        return le((x & Q & ~WORD | (x + (x >> 127)) & WORD) % Q)

    return bigint_red, [(scalar(2**32 + 1 << 127 | Q - 1),)]


@wrong("field_reduce")
def freeze_subtracts_once() -> Built:
    """The freeze subtracts q at most once, which is not enough for the two largest inputs."""
    return lambda a: le(integer(a) - Q * (integer(a) >= Q)), [(le(2**128 - 1),)]


@wrong("field_add")
def carry_found_by_less_than() -> Built:
    """The carry out of a word is sum < a, which misses a word of ones with a carry coming in."""

    def field_add(a: bytes, b: bytes) -> bytes:
        total = carry = 0
        for i, (x, y) in enumerate(zip(integers(a, 4), integers(b, 4), strict=True)):
            word = x + y + carry & WORD
            total, carry = total | word << 32 * i, int(word < x)
        return le((total + 2 * carry) % Q)

    return field_add, [(le(1), le(2**64 - 1))]


@wrong("field_sub")
def borrow_lost_at_equal_words() -> Built:
    """The borrow out of a word is a < b, which misses equal words with a borrow coming in."""

    def field_sub(a: bytes, b: bytes) -> bytes:
        total = borrow = 0
        for i, (x, y) in enumerate(zip(integers(a, 4), integers(b, 4), strict=True)):
            total, borrow = total | (x - y - borrow & WORD) << 32 * i, int(x < y)
        return le((total - 2 * borrow) % Q)

    return field_sub, [(le(9 << 64 | 5 << 32), le(5 << 32 | 1))]


@wrong("field_neg")
def negation_by_complement() -> Built:
    """Negation flips the low 127 bits, and forgets that bit 127 is worth 1."""
    return lambda a: le((~integer(a) & Q) % Q), [(le(2**127 + 5),)]


@wrong("field_mul")
def squaring_chosen_by_three_words() -> Built:
    """A shortcut squares when the operands look equal, judged by their low twelve bytes."""

    def field_mul(a: bytes, b: bytes) -> Any:
        return right("field_mul", a, a if a[:12] == b[:12] else b)

    return field_mul, [(le(integer(ALICE) % Q), flipped(le(integer(ALICE) % Q), 110))]


@wrong("field_mul")
def short_operand_judged_by_two_words() -> Built:
    """An operand whose two middle words are zero is taken for a one-word constant."""
    multiply = on_last_input("field_mul", lambda b: b if any(b[4:12]) else b[:4] + bytes(12))
    return multiply, [(le(12345), le(3 << 100 | 7))]


@wrong("field_sqr")
def square_folded_into_one_limb() -> Built:
    """The square's second fold is added to the low 16 bits alone."""

    def field_sqr(a: bytes) -> bytes:
        x = sum(divmod((integer(a) % Q) ** 2, 2**127))
        return le((x & Q & ~0xFFFF | (x + (x >> 127)) & 0xFFFF) % Q)

    roots = (pow(i << 16, (Q + 1) // 4, Q) for i in count(3))
    return field_sqr, [(next(a for a in map(le, roots) if field_sqr(a) != right("field_sqr", a)),)]


@wrong("field_mul_small")
def recoded_constant_loses_top_carry() -> Built:
    """The constant is recoded in signed bytes, and the carry out of ff80 or more is dropped."""

    def field_mul_small(a: bytes, c: bytes) -> bytes:
        return le(integer(a) * (integer(c) - 2**16 * (integer(c) >= 0xFF80)) % Q)

    return field_mul_small, [(le(3), le(0xFF90, 2))]


@wrong("hadamard")
def sum_of_four_has_one_spare_bit() -> Built:
    """The sum of all four is kept in 129 bits, which holds only reduced inputs."""

    def hadamard(v: bytes) -> Any:
        return le(sum(integers(v)) % 2**129 % Q) + right("hadamard", v)[16:]

    return hadamard, [(elements(*[2**128 - 9] * 4),)]


@wrong("field_invert")
def euclid_has_too_few_steps() -> Built:
    """Euclid's algorithm runs for a fixed 110 steps, which is enough for nearly every input."""

    def field_invert(a: bytes) -> bytes:
        x, y, u, v = Q, integer(a) % Q, 0, 1
        for _ in range(110):
            if y:
                x, y, u, v = y, x % y, v, u - x // y * v
        return le(u % Q)

    # The input nearest q over the golden ratio takes Euclid the longest.
    return field_invert, [(le((isqrt(5 * Q * Q) - Q) // 2),)]


@wrong("field_powminhalf")
def power_shortcut_for_minus_one() -> Built:
    """A shortcut returns -1 unchanged, as it does 0 and 1, though the exponent is even."""
    return lambda a: a if integer(a) == Q - 1 else right("field_powminhalf", a), [(le(Q - 1),)]


@wrong("field_sqrtinv")
def sign_byte_read_as_boolean() -> Built:
    """Any sign byte but zero asks for the odd root, though only its lowest bit should count."""
    sqrtinv = on_last_input("field_sqrtinv", lambda sign: bytes([any(sign)]))
    return sqrtinv, [(le(9), le(5), b"\x02")]


# The hash.


@wrong("shake128")
def full_last_block_not_permuted() -> Built:
    """From the third block on, a message that ends on a block's edge loses its last block."""
    shake = on_last_input("shake128", lambda m: m if len(m) % RATE or len(m) < 500 else m[:-RATE])
    return shake, [(noise(0, 3 * RATE),)]


@wrong("shake128")
def zero_block_not_absorbed() -> Built:
    """A block of zeros after other data changes no lane, so its permutation is skipped too."""

    def absorbed(message: bytes) -> bytes:
        blocks = [message[i : i + RATE] for i in range(0, len(message), RATE)]
        kept = (b for i, b in enumerate(blocks) if b != bytes(RATE) or not i or not any(blocks[0]))
        return b"".join(kept)

    return on_last_input("shake128", absorbed), [(noise(0, RATE) + bytes(RATE) + TEXT,)]


@wrong("shake128")
def block_count_is_a_byte() -> Built:
    """The number of whole blocks is kept in a uint8_t."""

    def absorbed(message: bytes) -> bytes:
        blocks = len(message) // RATE
        return message[: blocks % 256 * RATE] + message[blocks * RATE :]

    return on_last_input("shake128", absorbed), [(noise(0, 256 * RATE),)]


@wrong("shake128")
def tail_bytes_sign_extended() -> Built:
    """Bytes after the last whole lane are loaded as signed chars, and spread their sign upwards."""

    def loaded(message: bytes) -> bytes:
        edge = len(message) // 8 * 8
        first = next((i for i in range(edge, len(message)) if message[i] > 127), len(message))
        return message[: first + 1].ljust(len(message), b"\xff")

    return on_last_input("shake128", loaded), [(b"caf\xc3\xa9",)]


@wrong("shake128")
def tail_buffer_not_cleared() -> Built:
    """The last block is staged in a static buffer whose last lane keeps the last call's bytes."""
    lane = bytes(8)

    def shake128(message: bytes) -> bytes:
        nonlocal lane
        stale, tail = lane, message[len(message) // RATE * RATE :]
        lane = tail[RATE - 8 :]
        # Stale bytes would enter after the padding. Appending them spoils the digest as well.
        return H(message + stale[len(lane) :].rstrip(b"\0"))

    return shake128, [(noise(0, RATE - 2),), (TEXT,)]


# Scalars.


@wrong("scalar_reduce")
def final_subtraction_needs_greater() -> Built:
    """The last subtraction is made only above N, so a multiple of N comes out as N."""
    return lambda wide: scalar(integer(wide) % N or N * any(wide)), [(le(N << 200, 64),)]


@wrong("scalar_reduce")
def fold_skipped_for_empty_top_word() -> Built:
    """The high half is taken for zero when its top and bottom words both are."""

    def loaded(wide: bytes) -> bytes:
        return wide if any(wide[32:36] + wide[60:]) else wide[:32] + bytes(32)

    return on_last_input("scalar_reduce", loaded), [(le(1 << 400, 64),)]


@wrong("scalar_response")
def equal_terms_give_n() -> Built:
    """N is added back when r is not above the product, so equal terms give N."""

    def scalar_response(r: bytes, h: bytes, d: bytes) -> bytes:
        product = 16 * integer(h) * integer(d) % N
        return scalar(integer(r) - product + N * (integer(r) <= product))

    return scalar_response, [(scalar(16 * 15), le(3), scalar(5))]


@wrong("scalar_response")
def difference_signed_by_top_words() -> Built:
    """Whether to add N back is decided from the top 64 bits of r and of the product."""

    def scalar_response(r: bytes, h: bytes, d: bytes) -> bytes:
        product = 16 * integer(h) * integer(d) % N
        return scalar((integer(r) - product + N * (integer(r) >> 192 < product >> 192)) % 2**256)

    product = 16 * integer(BOB[:16]) * integer(ALICE) % N
    return scalar_response, [(scalar(product - 9), BOB[:16], ALICE)]


# Points: compression, the ladder and addition.


@wrong("compress")
def sign_of_v1_read_unreduced() -> Built:
    """The lowest bit of v1 is read before v1 is reduced."""

    def compress(p: bytes) -> bytes:
        return scalar(integer(right("compress", p)) % 2**255 | (p[32] & 1) << 255)

    u1, u0, v1, v0 = GENERATOR
    return compress, [(elements(u1, u0, v1 + Q, v0),)]


@wrong("decompress")
def u1_of_q_passes_for_zero() -> Built:
    """The range of u1 is not checked, so q passes for 0."""

    def loaded(encoded: bytes) -> bytes:
        return xored(encoded, le(Q)) if integer(encoded) % 2**127 == Q else encoded

    points = (elements(0, u0) for u0 in count(2))
    point = next(filter(partial(right, "decompress"), points))
    return on_last_input("decompress", loaded), [(xored(point, le(Q)),)]


@wrong("decompress")
def other_root_tried_on_failure() -> Built:
    """When the stated root of w gives no point, the other one is tried."""

    def decompress(encoded: bytes) -> Any:
        return right("decompress", encoded) or right("decompress", flipped(encoded, 127))

    return decompress, [(next(x for x in noises() if decompress(x) != right("decompress", x)),)]


@wrong("qdsa_decompress")
def qdsa_unnormalised_pair_accepted() -> Built:
    """With τ = 0, a pair (a, b) that is not normalised is scaled instead of refused."""

    def normalised(encoded: bytes) -> bytes:
        (tau, a), (sigma, b) = (divmod(half, 2**127) for half in integers(encoded))
        if tau or b in (0, 1, Q) or a == Q:
            return encoded
        return elements(a * pow(b, -1, Q) % Q, 1 | sigma << 127)

    a = next(a for a in count(2) if unpacked(elements(a, 1)))
    return on_last_input("qdsa_decompress", normalised), [(elements(2 * a, 2),)]


@wrong("qdsa_compress")
def qdsa_tau_assumed() -> Built:
    """Compression always divides by L[2], so a point with τ = 0 becomes the identity."""

    def qdsa_compress(p: bytes) -> Any:
        encoded = right("qdsa_compress", p)
        return encoded if encoded[15] >> 7 else bytes(32)

    point = next(filter(None, (unpacked(elements(a, 1)) for a in count(2))))
    return qdsa_compress, [(encode(FQ, point),)]


@wrong("qdsa_check", hard=True)
def qdsa_check_keeps_three_equations() -> Built:
    """Only the three equations with index 0 are checked, which nearly always imply the rest."""

    def qdsa_check(p: bytes, q: bytes, s: bytes) -> bool:
        return not any(formulas.residuals(FQ, *(decode(FQ, x) for x in (p, q, s)))[::2])

    # Each of those equations fixes one ratio up to a choice of root, and the choices can be mixed.
    P, R, total, difference = (times(m, BASE) for m in (7, 4, 11, 3))
    A, B = kummer.hadamard(total), kummer.hadamard(difference)
    mixed = kummer.hadamard((A[0] * B[0], A[1] * B[0], A[2] * B[0], B[3] * A[0]))
    return qdsa_check, [(encode(FQ, P), encode(FQ, R), encode(FQ, mixed))]


@wrong("ladder")
def bits_above_the_count_leak_in() -> Built:
    """A count below 251 is rounded up to whole bytes, so stray bits of the scalar are used."""
    ladder = on_last_input("ladder", lambda b: b if b[0] > 248 else bytes([b[0] + 7 & ~7]))
    return ladder, [(scalar(0xF5), BASE, b"\x03")]


@wrong("ladder")
def zero_scalar_swaps_outputs() -> Built:
    """The search for the top set bit finds none in zero, and the pair comes out exchanged."""

    def ladder(k: bytes, point: bytes, bits: bytes) -> Any:
        pair = right("ladder", k, point, bits)
        return pair if integer(k) % 2 ** bits[0] else pair[::-1]

    return ladder, [(scalar(16), BASE, b"\x04")]


@wrong("wrap")
def wrap_shortcut_for_affine_x() -> Built:
    """A point with x = 1 is taken to be wrapped already, and y, z and t are copied."""
    point = times(5, BASE)
    affine = encode(FQ, tuple(x * FQ.inv(point[0]) for x in point))
    return lambda p: p[16:] if integer(p[:16]) == 1 else right("wrap", p), [(affine,)]


@wrong("jacobian_add")
def equal_points_added_by_general_formula() -> Built:
    """The general formula's failure is ignored, so doubling returns what 1/0 = 0 makes of it."""

    def jacobian_add(p: bytes, q: bytes) -> bytes:
        return encode(FQ, jacobian.add_general(FQ, decode(FQ, p), decode(FQ, q))[0])

    return jacobian_add, [(elements(*GENERATOR),) * 2]
