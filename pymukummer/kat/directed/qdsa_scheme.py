"""Directed cases for qDSA's signatures and key exchange."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from ...encoding import integer, le
from ...errors import RefusedError
from ...field import FQ
from ...kummer import hadamard
from ...operations.draw import Draw, J, compressed
from ...oracle import flynn
from ...oracle.flynn import Coordinates
from ...params import N, Q
from ...schemes.qdsa import protocol as scheme
from ...schemes.qdsa.formulas import pack, unpack
from ...sig import H
from ..case import Flag, Question, Questions, WrongBit, ask, in_sequence, slow
from . import points
from .additions import added_to
from .both_schemes import RARE_SECRET
from .qdsa_points import bad_encodings, branches
from .signatures import block_messages
from .values import PADDING_BYTES

_SECRET = bytes(range(32, 64))
_MESSAGE = b"abc"
_KEY = scheme.keygen(_SECRET)


def _multiple(m: int) -> bytes:
    return scheme.dh_keygen(le(m, 32))


def _degenerate(draw: Draw) -> Iterator[tuple[str, Flag, bytes]]:
    """Points that decompress, but are no key."""
    for i, T in enumerate(points.TORSION):
        yield f"point {i} of the 16 of order 1 or 2", Flag.SMALL_ORDER, compressed(T)
    for place, name in enumerate("xyzt"):
        point = points.with_zero_coordinate(draw, place)
        yield f"a point with {name} = 0", Flag.EXCEPTIONAL, pack(FQ, point)


def qdsa_dh_keygen(draw: Draw) -> Questions:
    yield ask("all ones, reduced mod N", Flag.BOUNDARY, le(2**256 - 1, 32))
    for name, m in (("N", N), ("0", 0)):
        yield ask(f"{name} gives the identity", (Flag.SMALL_ORDER, Flag.POLICY), le(m, 32))
    for name, m in (("1", 1), ("2", 2), ("N - 1", N - 1), ("N + 1", N + 1), ("2^250", 2**250)):
        yield slow(ask(f"the secret {name}", Flag.BOUNDARY, le(m, 32)))


def qdsa_dh_exchange(draw: Draw) -> Questions:
    base, twist, secret = compressed(points.P), flynn.twist(Q), le(draw.below(N - 1) | 1, 32)
    comment = "a peer on the twist, where reducing the secret mod N changes the result"
    yield ask(comment, Flag.TWIST, le(2**256 - 1, 32), compressed(draw.point(twist), twist))
    for parity in (0, 1):
        comment = f"a peer of order 2N, and a secret of parity {parity}"
        peer = compressed(J.add(points.P, points.TORSION[-1]))
        yield slow(ask(comment, Flag.SMALL_ORDER, le(integer(secret) - 1 + parity, 32), peer))
    for comment, flag, encoded in list(branches(draw))[2::2]:
        yield slow(ask(f"the peer has {comment}", flag, secret, encoded))
        peer = pack(FQ, points.divided(tuple(map(FQ.value, unpack(FQ, encoded))), integer(secret)))
        yield slow(ask(f"the result has {comment}", flag, secret, peer))
    peer = pack(FQ, points.divided(points.with_zero_coordinate(draw, 1), integer(secret)))
    yield ask("the result has y = 0, and yet can be compressed", Flag.EXCEPTIONAL, secret, peer)
    yield ask("the secret N gives the identity", (Flag.SMALL_ORDER, Flag.POLICY), le(N, 32), base)
    for name, flag, peer in _degenerate(draw):
        yield ask(f"the peer is {name}", (flag, Flag.POLICY), secret, peer)
    for comment, peer in bad_encodings(draw):
        flags = Flag.EXCEPTIONAL, Flag.POLICY
        yield ask(f"a peer that does not decode ({comment})", flags, secret, peer)


def qdsa_keygen(draw: Draw) -> Questions:
    yield ask("the secret is all zeros", Flag.BOUNDARY, bytes(32))
    yield slow(ask("the secret is all ones", Flag.BOUNDARY, b"\xff" * 32))
    for sigma in (0, 1):
        while scheme.keygen(secret := draw.bytes(32)).public[31] >> 7 != sigma:
            pass
        yield slow(ask(f"the key has σ = {sigma}", Flag.BOUNDARY, secret))


def _messages(draw: Draw) -> Questions:
    yield from block_messages(draw, quick_sizes=())
    for parity, outcome in enumerate(("even, and is h", "odd, so h is N less it")):
        while True:
            message = draw.bytes(4)
            R = scheme.sign(_KEY, message)[:32]
            if integer(H(R, _KEY.public, message)) % N % 2 == parity:
                break
        yield ask(f"the challenge hash is {outcome}", Flag.BOUNDARY, message)


def qdsa_sign(draw: Draw) -> Questions:
    for question in _messages(draw):
        yield replace(question, inputs=(_SECRET, *question.inputs))


def _verify(comment: str, flags: tuple[Flag, ...], public: bytes, R: bytes, s: int) -> Question:
    return ask(comment, flags, public, R + le(s, 32), _MESSAGE)


def _signed_as(draw: Draw, public: bytes, d: int = _KEY.d) -> tuple[bytes, int]:
    """(R, s) from the scalar d, whatever key is in the hash."""
    r = draw.below(N)
    return _multiple(r), (r - scheme.challenge(_multiple(r), public, _MESSAGE) * d) % N


def _altered(draw: Draw) -> Questions:
    public, forged = _KEY.public, (Flag.FORGERY,)
    R, s = _signed_as(draw, public)
    yield _verify("N - s in place of s, which is as valid", (Flag.BOUNDARY,), public, R, N - s)
    yield ask("another message", forged, public, R + le(s, 32), b"abd")
    comment = "the message goes on after a zero byte, where a string would end"
    yield ask(comment, forged, public, R + le(s, 32), _MESSAGE + b"\0d")
    yield _verify("another key", forged, scheme.keygen(bytes(32)).public, R, s)
    yield _verify("one bit of s changed", forged, public, R, s ^ 1)
    yield _verify("R has the other σ", forged, public, le(integer(R) ^ 1 << 255, 32), s)
    yield _verify("R is the identity", forged, public, bytes(32), s)
    yield ask("s before R", forged, public, le(s, 32) + R, _MESSAGE)
    for name, small in (("0", 0), ("1", 1), ("N - 1", N - 1)):
        yield _verify(f"s = {name}", forged, public, R, small)
    flags = Flag.BOUNDARY, Flag.POLICY
    for multiple in (1, 2, 63):
        yield _verify(f"s + {multiple}N in place of s", flags, public, R, s + multiple * N)
    for bit in range(250, 256):
        yield _verify(f"bit {bit} of s is set", flags, public, R, s | 1 << bit)


def _unusual_signers(draw: Draw) -> Questions:
    """Signatures that only the key's owner can make."""
    public = _KEY.public
    # With r = 0, R is the identity, which decodes like any other point.
    for name, R in (
        ("", bytes(32)),
        (", but has σ = 1", le(2**255, 32)),
        (", held as q", le(Q, 32)),
    ):
        flags = (Flag.EXCEPTIONAL, Flag.POLICY, Flag.OWNER_ONLY) if name else (Flag.EXCEPTIONAL,)
        s = -scheme.challenge(R, public, _MESSAGE) * _KEY.d % N
        yield _verify(f"the nonce is 0, so R is the identity{name}", flags, public, R, s)
    mixed = compressed(J.add(J.multiply(3, points.P), points.TORSION[-1]))
    comment = "a key of order 2N; h is even, so the equation holds"
    yield _verify(comment, (Flag.SMALL_ORDER,), mixed, *_signed_as(draw, mixed, 3))


def _without_a_secret(draw: Draw) -> Questions:
    """Signatures that anyone can make. The authors' software accepts them if the key decodes."""
    R, s = _multiple(5), 5
    for name, flag, key in _degenerate(draw):
        flags = flag, Flag.POLICY, Flag.NO_SECRET
        yield _verify(f"the key is {name}, and R = [s]P", flags, key, R, s)
    flags = Flag.EXCEPTIONAL, Flag.POLICY, Flag.NO_SECRET
    key = pack(FQ, points.with_zero_coordinate(draw, 3))
    comment = "the key has t = 0, so the ladder gives zeros, which pass the check with any R"
    yield _verify(comment, flags, key, _multiple(7), s)
    for comment, bad in bad_encodings(draw):
        yield _verify(f"a key that does not decode ({comment})", flags, bad, R, s)
        yield _verify(f"an R that does not decode ({comment})", flags[:2], _KEY.public, bad, s)


def qdsa_verify(draw: Draw) -> Questions:
    for question in _messages(draw):
        (message,) = question.inputs
        yield replace(question, inputs=(_KEY.public, scheme.sign(_KEY, message), message))
    yield from _altered(draw)
    yield from _unusual_signers(draw)
    yield from _without_a_secret(draw)


_NONCES = 16  # With this many, nearly every bit has an R that suits it.


def _decodes(encoded: bytes) -> bool:
    try:
        unpack(FQ, encoded)
    except RefusedError:
        return False
    return True


def _with_wrong_r(comment: str, r: int, R: bytes) -> Question:
    """With the secret, [s]P + [h]Q can be kept at [r]P whatever R is, so only the check objects."""
    s = (r - scheme.challenge(R, _KEY.public, _MESSAGE) * _KEY.d) % N
    return _verify(f"[s]P + [h]Q is right, and R {comment}", (Flag.FORGERY,), _KEY.public, R, s)


@added_to("qdsa_verify", release=3)
def _careless_comparisons(draw: Draw) -> Questions:
    """A verifier may compute the point and compare its bytes with R, or check the equations."""
    nonces = [(r, _multiple(r)) for r in (draw.below(N) for _ in range(_NONCES))]
    for place, given in product(range(256), (0, 1)):
        # An R that does not decode costs a sound verifier little, so few are chosen to decode.
        should_decode = (place % 8, given) == (place // 8 % 8, place // 8 % 2)
        flipped = [(r, le(integer(R) ^ 1 << place, 32)) for r, R in nonces]
        # The list is empty for τ = 1, which every R of an honest signer has already.
        if fitting := [(r, R) for r, R in flipped if integer(R) >> place & 1 == given]:
            best = next((x for x in fitting if _decodes(x[1]) == should_decode), fitting[0])
            question = _with_wrong_r(f"differs from it only by a {given} in bit {place}", *best)
            yield replace(question, wrong_bit=WrongBit(place, given))
    for place in range(4):
        r, point = next((r, point) for r, R in nonces if (point := _neighbour(R, place)))
        comment = f"fails only the three equations for coordinate {place}"
        yield _with_wrong_r(comment, r, pack(FQ, point))


def _neighbour(encoded: bytes, place: int) -> Coordinates | None:
    """Another point of the surface whose Hadamard transform differs in this coordinate alone."""
    S = [FQ.value(x) for x in hadamard(unpack(FQ, encoded))]

    def shape(x: int) -> Coordinates:
        return tuple(c % Q for c in hadamard((*S[:place], x, *S[place + 1 :])))

    x = points.root(points.RING.div(points.surface_equation(shape), (-S[place] % Q, 1)))
    return None if x is None else shape(x)


@added_to("qdsa_dh_exchange", release=3)
def _peers_that_seem_padded(draw: Draw) -> Questions:
    for fill in PADDING_BYTES:
        while not _decodes(peer := bytes([fill]) + draw.bytes(30) + bytes([fill])):
            pass
        comment = f"the peer begins and ends with the byte 0x{fill:02x}"
        yield slow(ask(comment, Flag.PADDING, draw.bytes(32), peer))


@added_to("qdsa_verify", release=3)
def _related_signatures(draw: Draw) -> Questions:
    public, r = _KEY.public, draw.below(N)
    R = _multiple(r)
    s = (r - scheme.challenge(R, public, _MESSAGE) * _KEY.d) % N
    stale = _with_wrong_r("does not decode, after a call whose R was that point", r, b"\xff" * 32)
    twin = _verify("the same R with N - s, which is as valid", (), public, R, N - s)
    yield from in_sequence([_verify("a good signature", (), public, R, s), twin, stale])
    mixed = compressed(J.add(J.multiply(3, points.P), points.TORSION[-1]))
    for parity in 0, 1:
        R, s = _signed_as(draw, mixed, 3)
        while integer(H(R, mixed, _MESSAGE)) % N % 2 != parity:
            R, s = _signed_as(draw, mixed, 3)
        comment = f"a key of order 2N, and a challenge hash of parity {parity}"
        yield _verify(comment, (Flag.SMALL_ORDER,), mixed, R, s)


@added_to("qdsa_dh_exchange", release=3)
def _bad_peers_with_plain_secrets(draw: Draw) -> Questions:
    """A shortcut for such a secret may come before the checks."""
    peers = {"does not decode": next(bad_encodings(draw))[1]}
    peers["has order 2"] = compressed(points.TORSION[-1])
    for (name, m), (flaw, peer) in product({"1": 1, "N - 1": N - 1}.items(), peers.items()):
        flags = Flag.EXCEPTIONAL, Flag.POLICY
        yield ask(f"the secret {name}, and a peer that {flaw}", flags, le(m, 32), peer)


# With each of these messages, the hash is odd, and a borrow passes through this byte of N - h.
BORROWS = {1: 594, 2: 24689, 4: 913, 8: 214}


@added_to("qdsa_sign", release=3)
def _borrows(draw: Draw) -> Questions:
    for byte, counter in BORROWS.items():
        comment = f"making the challenge even borrows through its byte {byte}"
        yield slow(ask(comment, Flag.CARRY, RARE_SECRET, le(counter, 4)))
