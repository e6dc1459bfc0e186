"""Claims on the two schemes, and on `side`, which picks the order to blind a scalar with.

The expected bytes are worked out afresh here, from the specification's words and the published
generator, with Cantor's algorithm and Python's own SHAKE128. Were any of that taken from the model,
a change to it would change both sides alike.
"""

import hashlib
import random
from collections.abc import Iterator

from .. import dh, jacobian, kummer, recover, sig
from ..encoding import elements, integer, le
from ..field import FQ, PrimeField, all_nonzero
from ..oracle import flynn
from ..oracle.curve import group
from ..params import N, Q
from ..schemes.qdsa import formulas as qdsa_formulas
from ..schemes.qdsa import protocol as qdsa_protocol
from .algebra import Algebra, require
from .claim import exhaustive, sampled, symbolic
from .lanes import TOY, Lanes
from .parameters import PUBLISHED_GENERATOR
from .settings import point_of_our_curve
from .toy import require_answer, toy_group

_SAMPLES = 4
_P = jacobian.to_divisor(FQ, PUBLISHED_GENERATOR)
# On FQ the generator's multiples come from a table, and on any other field from the ladder.
_FIELDS = FQ, PrimeField(Q)


def _hash(data: bytes) -> bytes:
    return hashlib.shake_128(data).digest(64)


def _encoded_multiple(m: int) -> bytes:
    u1, u0, v1, v0 = jacobian.to_mumford(FQ, group(Q).multiply(m % N, _P))
    w = 4 * ((u1 * v0 - u0 * v1) * v1 - v0**2) % Q
    return elements(u1 + (w % 2 << 127), u0 + (v1 % 2 << 127))


def _secrets_and_messages() -> Iterator[tuple[bytes, bytes]]:
    draw = random.Random(0)
    return ((draw.randbytes(32), draw.randbytes(length)) for length in range(_SAMPLES))


@symbolic(excludes="nothing", modulus=N)
def response_solves_verification_equation(A: Algebra) -> None:
    """For s = response(r, h, d'), s + h·16d' = r modulo N. So [s]P + [h]Q = R for Q = [16d']P
    and R = [r]P."""
    r, h, d = A.variables(3)
    A.require_equal([sig.response(r, h, d) + h * 16 * d], [r], "the verification equation")


@sampled(excludes=f"all but {_SAMPLES} keys and messages")
def signatures_agree_with_cantor() -> None:
    """On the real curve, keygen and sign give every byte that the specification defines: for
    H(secret) = d'' ‖ d', Q = [16d']P, r = H(d'' ‖ M), h from H([r]P ‖ Q ‖ M), s = r - 16·h·d'."""
    for secret, message in _secrets_and_messages():
        prefix, d = _hash(secret)[:32], integer(_hash(secret)[32:])
        public, r = _encoded_multiple(16 * d), integer(_hash(prefix + message))
        h = _hash(_encoded_multiple(r) + public + message)[:16]
        s = (r - 16 * integer(h) * d) % N
        for F in _FIELDS:
            key = sig.keygen(secret, F)
            require(key.public == public, "a public key is wrong")
            require(sig.sign(key, message, F) == le(s, 32) + h, "a signature is wrong")


@sampled(excludes=f"all but {_SAMPLES} keys and messages")
def honest_signature_verifies() -> None:
    """verify accepts what sign gives. It refuses it for another message or the negated key, with a
    bit of s or h changed, and with N added to s."""
    for secret, message in _secrets_and_messages():
        key = sig.keygen(secret)
        signature = sig.sign(key, message)
        for F in _FIELDS:
            require(sig.verify(key.public, message, signature, F), "a valid signature is refused")
        number, negated = integer(signature), le(integer(key.public) ^ 1 << 255, 32)
        altered = (le(x, 48) for x in (number ^ 1, number ^ 1 << 383, number + N))
        for forgery in (
            (key.public, message + b"!", signature),
            (negated, message, signature),
            *((key.public, message, other) for other in altered),
        ):
            require(not sig.verify(*forgery), "a forgery is accepted")


@sampled(excludes=f"all but {_SAMPLES} secrets")
def key_exchange_agrees_with_cantor() -> None:
    """On the real curve and from the published generator, dh_exchange gives the wrapped multiple
    that Cantor's algorithm gives."""
    J, P, point = group(Q), _P, dh.BASE_POINT
    for secret, _ in _secrets_and_messages():
        point, P = dh.dh_exchange(secret, point), J.multiply(integer(secret), P)
        x, *others = flynn.to_surface(J, P)
        expected = elements(*(x * pow(c, -1, Q) % Q for c in others))
        require(point == expected, "a shared point is wrong")


def _compressed_multiple(m: int) -> bytes:
    """A multiple by Cantor's algorithm, compressed by the model, which other claims cover."""
    J = group(Q)
    return qdsa_formulas.pack(FQ, flynn.to_surface(J, J.multiply(m % N, _P)))


@sampled(excludes=f"all but {_SAMPLES} keys and messages")
def qdsa_signatures_agree_with_cantor() -> None:
    """On the real curve, qDSA's keygen and sign give Q = ±[d']P, R = ±[r]P for r = H(d'' ‖ M), and
    s = r - h·d' for the even h = ±H(R ‖ Q ‖ M)."""
    for secret, message in _secrets_and_messages():
        prefix, d = _hash(secret)[:32], integer(_hash(secret)[32:])
        public, r = _compressed_multiple(d), integer(_hash(prefix + message))
        R = _compressed_multiple(r)
        h = integer(_hash(R + public + message))
        (even,) = (x for x in (h % N, -h % N) if x % 2 == 0)
        signature = R + le((r - even * d) % N, 32)
        for F in _FIELDS:
            key = qdsa_protocol.keygen(secret, F)
            require(key.public == public, "a public key is wrong")
            require(qdsa_protocol.sign(key, message, F) == signature, "a signature is wrong")


@sampled(excludes=f"all but {_SAMPLES} keys and messages")
def qdsa_honest_signature_verifies() -> None:
    """qDSA's verify accepts what its sign gives. It refuses it for another message or key, with
    another R, with a bit of s changed, and with N added to s."""
    for secret, message in _secrets_and_messages():
        key, other = qdsa_protocol.keygen(secret), _compressed_multiple(integer(secret))
        signature = qdsa_protocol.sign(key, message)
        for F in _FIELDS:
            is_valid = qdsa_protocol.verify(key.public, message, signature, F)
            require(is_valid, "a valid signature is refused")
        R, s = signature[:32], integer(signature[32:])
        altered = other + le(s, 32), R + le(s ^ 1, 32), R + le(s + N, 32)
        for forgery in (
            (key.public, message + b"!", signature),
            (other, message, signature),
            *((key.public, message, x) for x in altered),
        ):
            require(not qdsa_protocol.verify(*forgery), "a forgery is accepted")


@sampled(excludes=f"all but {_SAMPLES} secrets")
def qdsa_key_exchange_agrees_with_cantor() -> None:
    """On the real curve, qDSA's dh_keygen and dh_exchange give the compressed multiples that
    Cantor's algorithm gives."""
    for secret, _ in _secrets_and_messages():
        ours, theirs = integer(secret), integer(secret[::-1])
        public = _compressed_multiple(ours)
        for F in _FIELDS:
            require(qdsa_protocol.dh_keygen(secret, F) == public, "a public key is wrong")
        shared = qdsa_protocol.dh_exchange(secret, _compressed_multiple(theirs))
        require(shared == _compressed_multiple(ours * theirs), "a shared point is wrong")


@symbolic(excludes="points of degree below 2, u0·v1 = 0, and the twist", modulus=Q)
def side_finds_the_jacobian(A: Algebra) -> None:
    """For P on the Jacobian, at any scale, side tests the square of k1²·v1, and so says that ±P is
    on the Jacobian and not on the twist."""
    P, (scale,) = point_of_our_curve(A), A.variables(1)
    X = tuple(scale * x for x in kummer.project(A, P))
    A.square_roots = [recover.fast2gen_full(A, X)[0] ** 2 * P[2]]
    _, on_curve, on_twist = recover.side(A, X)
    require(on_curve and not on_twist, "the side is wrong")


@exhaustive(excludes="other fields, and all but one scale for each point")
def toy_side() -> None:
    """Modulo 43, side gives xdbl(±P), and never names the wrong group. It names the right one
    exactly when P has degree 2 and v1 ≠ 0, on the Jacobian and on its twist."""
    for is_twist in (False, True):
        G = toy_group(is_twist)
        scales = Lanes(1 + n % (TOY.q - 1) for n in range(len(G.points)))
        X = tuple(scales * x for x in G.surface)
        doubled, on_curve, on_twist = recover.side(G.field, X)
        right, wrong = (on_twist, on_curve) if is_twist else (on_curve, on_twist)
        is_covered = G.is_full & all_nonzero(G.field, G.mumford[2])
        require_answer(((), right), (), is_covered, 1)
        require_answer((doubled, wrong ^ 1), kummer.xdbl(G.field, X), 1, 1)
