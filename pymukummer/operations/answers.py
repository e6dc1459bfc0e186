"""The model of each row of the table of operations, from bytes to bytes.

A function raises RefusedError where a device must refuse, and InputError where the operation
has no defined answer. Its docstring is the row's description on the protocol page. It computes on
the field F, which is the model's own, or a recorder when the operation is traced.
"""

from typing import NamedTuple

from .. import comb, dh, field, jacobian, kummer, sig
from .. import recover as recovery
from ..encoding import decode, encode, integer, integers, is_canonical, le
from ..errors import InputError, RefusedError
from ..field import FQ, Bit, ConcreteField, Vector
from ..oracle import flynn
from ..oracle.cantor import Divisor
from ..oracle.curve import group
from ..params import GENERATOR, Element, N, Q
from ..schemes import MUKUMMER


class Answer(NamedTuple):
    outputs: tuple[bytes, ...]
    may_refuse: bool = False


def _element(F: ConcreteField, data: bytes) -> Element:
    return F.element(integer(data))


def _elements(F: ConcreteField, *vectors: Vector) -> Answer:
    return Answer(tuple(encode(F, V) for V in vectors))


def projective(F: ConcreteField, *vectors: Vector) -> Answer:
    if not all(any(map(F.value, V)) for V in vectors):
        raise InputError("the formula gives no projective point for this input")
    return _elements(F, *vectors)


def _divisor(data: bytes) -> Divisor:
    D = jacobian.to_divisor(FQ, integers(data))
    if D not in group(Q):
        raise InputError("the point is not on the Jacobian")
    return D


def _point(D: Divisor, is_general: Bit) -> Answer:
    """Devices have only the general formulas, so they may refuse what those miss."""
    return Answer((encode(FQ, jacobian.to_mumford(FQ, D)),), may_refuse=not is_general)


def bigint_mul(F: ConcreteField, a: bytes, b: bytes) -> Answer:
    """a·b as integers, with no reduction."""
    return Answer((le(integer(a) * integer(b), 32),))


def bigint_sqr(F: ConcreteField, a: bytes) -> Answer:
    """a² as an integer, with no reduction."""
    return bigint_mul(F, a, a)


def bigint_red(F: ConcreteField, wide: bytes) -> Answer:
    """wide mod q. It may refuse what is too large to be a product of two reduced elements."""
    outputs, _ = _elements(F, (_element(F, wide),))
    return Answer(outputs, may_refuse=integer(wide) > (Q - 1) ** 2)


def field_reduce(F: ConcreteField, a: bytes) -> Answer:
    """a, fully reduced to [0, q)."""
    return _elements(F, decode(F, a))


def field_add(F: ConcreteField, a: bytes, b: bytes) -> Answer:
    """a + b."""
    return _elements(F, (_element(F, a) + _element(F, b),))


def field_sub(F: ConcreteField, a: bytes, b: bytes) -> Answer:
    """a - b."""
    return _elements(F, (_element(F, a) - _element(F, b),))


def field_neg(F: ConcreteField, a: bytes) -> Answer:
    """-a."""
    return _elements(F, (-_element(F, a),))


def field_mul(F: ConcreteField, a: bytes, b: bytes) -> Answer:
    """a·b."""
    return _elements(F, (_element(F, a) * _element(F, b),))


def field_sqr(F: ConcreteField, a: bytes) -> Answer:
    """a²."""
    return _elements(F, (_element(F, a) ** 2,))


def field_mul_small(F: ConcreteField, a: bytes, c: bytes) -> Answer:
    """a·c, for an unsigned 16-bit c."""
    return _elements(F, (_element(F, a) * _element(F, c),))


def hadamard(F: ConcreteField, v: bytes) -> Answer:
    """(x + y + z + t, x + y - z - t, x - y + z - t, x - y - z + t), not up to scale."""
    return _elements(F, kummer.hadamard(decode(F, v)))


def field_mul_sums(F: ConcreteField, v: bytes) -> Answer:
    """((x + y)(z + t), (x - y)(z - t), (x + y)², (z - t)²), with each sum used as it comes."""
    x, y, z, t = decode(F, v)
    return _elements(F, ((x + y) * (z + t), (x - y) * (z - t), (x + y) ** 2, (z - t) ** 2))


def hadamard_mul(F: ConcreteField, u: bytes, v: bytes) -> Answer:
    """H(u)·H(v) and H(u)², by coordinate, with each transform used as it comes."""
    U, V = kummer.hadamard(decode(F, u)), kummer.hadamard(decode(F, v))
    return _elements(F, tuple(x * y for x, y in zip(U, V, strict=True)), tuple(x**2 for x in U))


def field_invert(F: ConcreteField, a: bytes) -> Answer:
    """1/a, with 1/0 = 0."""
    return _elements(F, (field.invert(F, *decode(F, a)),))


def field_powminhalf(F: ConcreteField, a: bytes) -> Answer:
    """a to the power (3q - 5)/4."""
    return _elements(F, (field.powminhalf(F, *decode(F, a)),))


def field_sqrtinv(F: ConcreteField, a: bytes, b: bytes, sign: bytes) -> Answer:
    """The square root of a whose lowest bit is that of sign, and 1/b, for a square a."""
    root, inverse = field.sqrtinv(F, decode(F, a)[0], decode(F, b)[0], sign[0] & 1)
    return _elements(F, (root,), (inverse,))


def shake128(F: ConcreteField, message: bytes) -> Answer:
    """The first 64 bytes of SHAKE128."""
    return Answer((F.hash(message),))


def scalar_reduce(F: ConcreteField, wide: bytes) -> Answer:
    """wide mod N."""
    return Answer((le(integer(wide) % N, 32),))


def scalar_response(F: ConcreteField, r: bytes, h: bytes, d: bytes) -> Answer:
    """(r - 16·h·d) mod N, for r below N and any h and d."""
    if integer(r) >= N:
        raise InputError("r is not below N")
    return Answer((le(sig.response(integer(r), integer(h), integer(d)), 32),))


def unwrap(F: ConcreteField, wrapped: bytes) -> Answer:
    """Algorithm 8."""
    return projective(F, kummer.unwrap(F, decode(F, wrapped)))


def wrap(F: ConcreteField, p: bytes) -> Answer:
    """Algorithm 5, with 1/0 = 0."""
    return _elements(F, kummer.wrap(F, decode(F, p)))


def project(F: ConcreteField, p: bytes) -> Answer:
    """Algorithm 3, for p = (u1, u0, v1, v0) with u0 ≠ 0."""
    return projective(F, kummer.project(F, decode(F, p)))


def xadd(F: ConcreteField, p: bytes, q: bytes, difference: bytes) -> Answer:
    """Algorithm 4."""
    return projective(F, kummer.xadd(F, decode(F, p), decode(F, q), decode(F, difference)))


def xdbladd(F: ConcreteField, p: bytes, q: bytes, wrapped: bytes) -> Answer:
    """Algorithm 6: one ladder step."""
    return projective(F, *kummer.xdbladd(F, decode(F, p), decode(F, q), decode(F, wrapped)))


def ladder(F: ConcreteField, scalar: bytes, wrapped: bytes, bits: bytes) -> Answer:
    """Algorithm 7 on the lowest `bits` bits of the scalar, at least one."""
    if not bits[0]:
        raise InputError("the ladder takes at least one bit")
    steps = kummer.scalar_bits(integer(scalar), bits[0])
    return projective(F, *kummer.ladder(F, steps, decode(F, wrapped)))


def jacobian_add(F: ConcreteField, p: bytes, q: bytes) -> Answer:
    """ADD. Refuses a sum of degree below 2."""
    _, is_general = jacobian.add_general(F, decode(F, p), decode(F, q))
    return _point(jacobian.add(FQ, _divisor(p), _divisor(q)), F.value(is_general))


def compress(F: ConcreteField, p: bytes) -> Answer:
    """Algorithm 1."""
    return Answer((jacobian.pack(F, decode(F, p)),))


def decompress(F: ConcreteField, encoded: bytes) -> Answer:
    """Algorithm 2. Refuses bytes that are not the encoding of exactly one point."""
    _, is_general = jacobian.decompress_general(F, *jacobian.unpack(F, encoded))
    return _point(jacobian.decompress(FQ, encoded), F.value(is_general))


def fast2gen_partial(F: ConcreteField, p: bytes) -> Answer:
    """Algorithm 11."""
    return projective(F, recovery.fast2gen_partial(F, decode(F, p)))


def fast2gen_full(F: ConcreteField, p: bytes) -> Answer:
    """Algorithm 10."""
    return projective(F, recovery.fast2gen_full(F, decode(F, p)))


def _recovered(
    F: ConcreteField, p: bytes, gQ: Vector, gS: Vector, formula: tuple[Vector, Bit]
) -> Answer:
    """The formula's Q or, where it fails, whichever of ±Q gives the stated sum."""
    if F.value(formula[1]):
        return _elements(F, formula[0])
    J, D = flynn.from_general(Q, [F.value(x) for x in gQ])
    P, stated = _divisor(p), [F.value(x) for x in gS]

    def gives_sum(candidate: Divisor) -> bool:
        total = flynn.general_coordinates(J, J.add(P, candidate))[:3]
        return flynn.same_point(Q, total, stated) or not any((*total, *stated))

    matches = list(filter(gives_sum, {D, J.negate(D)}))
    if len(matches) != 1:
        raise RefusedError("the inputs do not determine Q")
    return _point(matches[0], is_general=0)


def recover_general(
    F: ConcreteField, p: bytes, gp: bytes, gq: bytes, gs: bytes, gd: bytes
) -> Answer:
    """Algorithm 12: Q, with gs = ±(P + Q) and gd = ±(P - Q). Refuses a Q of degree below 2."""
    formula = recovery.recover_general(F, *(decode(F, x) for x in (p, gp, gq, gs, gd)))
    return _recovered(F, p, decode(F, gq), decode(F, gs), formula)


def recover(F: ConcreteField, p: bytes, xp: bytes, xq: bytes, xs: bytes) -> Answer:
    """Algorithm 9: Q, with xs = ±(P + Q). Refuses a Q of degree below 2."""
    formula = recovery.recover(F, *(decode(F, x) for x in (p, xp, xq, xs)))
    gQ, gS = (recovery.fast2gen_full(FQ, decode(FQ, x)) for x in (xq, xs))
    return _recovered(F, p, gQ, gS[:3], formula)


def jacobian_scalarmult(F: ConcreteField, scalar: bytes, p: bytes, wrapped: bytes) -> Answer:
    """Algorithm 13 on bits 0 to 250 of the scalar. Refuses a result of degree below 2."""
    m = integer(scalar) % 2**dh.RAW_SCALAR_BITS
    bits = kummer.scalar_bits(m, dh.RAW_SCALAR_BITS)
    R, is_general = recovery.jacobian_scalarmult(F, bits, decode(F, p), decode(F, wrapped))
    if F.value(is_general):
        return _elements(F, R)
    return _point(group(Q).multiply(m, _divisor(p)), is_general=0)


def base_scalarmult(F: ConcreteField, scalar: bytes) -> Answer:
    """[scalar]P for the generator P and a scalar below N, by any method. Refuses 0."""
    if integer(scalar) >= N:
        raise InputError("the scalar is not below N")
    return jacobian_scalarmult(F, scalar, encode(FQ, GENERATOR), dh.BASE_POINT)


def comb_add(F: ConcreteField, weighted: bytes, p: bytes) -> Answer:
    """The comb's addition of p to its running sum: the first 8 of the result's 10 elements."""
    return _elements(F, comb.add_mixed(F, decode(F, weighted), decode(F, p))[:8])


def multiple(m: int, point: bytes = dh.BASE_POINT) -> tuple[bytes]:
    """The ladder's result for a scalar of any size, with no checks. It is not a row."""
    V1, _ = kummer.ladder(FQ, kummer.scalar_bits(m, m.bit_length()), decode(FQ, point))
    return (encode(FQ, kummer.wrap(FQ, V1)),)


def scalarmult(F: ConcreteField, scalar: bytes, point: bytes) -> Answer:
    """The raw ladder on bits 0 to 250 of the scalar, for a canonical point, with no checks."""
    if not is_canonical(point):
        raise InputError("scalarmult is defined for canonical points only")
    return Answer((dh.scalarmult(scalar, point, F),))


def dh_exchange(F: ConcreteField, secret: bytes, point: bytes) -> Answer:
    """The key exchange, with the secret reduced mod N and every check on the point."""
    return Answer((dh.dh_exchange(secret, point, F),))


def dh_keygen(F: ConcreteField, secret: bytes) -> Answer:
    """The point to send to the peer: dh_exchange of the base point, by any method."""
    return dh_exchange(F, secret, dh.BASE_POINT)


def keygen(F: ConcreteField, secret: bytes) -> Answer:
    """The public key of a signing secret."""
    return Answer((MUKUMMER.test_key(secret, F).public,))


def sign(F: ConcreteField, secret: bytes, message: bytes) -> Answer:
    """The signature: s, then h."""
    return Answer((sig.sign(MUKUMMER.test_key(secret, F), message, F),))


def verify(F: ConcreteField, public: bytes, signature: bytes, message: bytes) -> Answer:
    """Succeeds on a valid signature, and refuses any other."""
    sig.check(public, message, signature, F)
    return Answer(())
