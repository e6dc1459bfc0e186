"""The model of qDSA's rows, in the manner of `answers`."""

from ..dh import WRAPPED_GENERATOR
from ..encoding import decode, encode
from ..errors import RefusedError
from ..field import FQ, ConcreteField
from ..kummer import ladder, scalar_bits, wrap
from ..schemes import QDSA
from ..schemes.qdsa import formulas
from ..schemes.qdsa import protocol as scheme
from .answers import Answer


def qdsa_compress(F: ConcreteField, p: bytes) -> Answer:
    """qDSA's Algorithm 4: a Kummer point in 32 bytes."""
    return Answer((formulas.pack(F, decode(F, p)),))


def qdsa_decompress(F: ConcreteField, encoded: bytes) -> Answer:
    """qDSA's Algorithm 5. Refuses bytes that are not exactly the compression of a point."""
    return Answer((encode(F, formulas.unpack(F, encoded)),))


def qdsa_check(F: ConcreteField, p: bytes, q: bytes, s: bytes) -> Answer:
    """qDSA's Algorithm 3. Succeeds if s is ±(P + Q) or ±(P - Q), and refuses otherwise."""
    if not F.value(formulas.check(F, decode(F, p), decode(F, q), decode(F, s))):
        raise RefusedError("s is neither the sum nor the difference")
    return Answer(())


def multiple(m: int, point: bytes | None = None) -> tuple[bytes]:
    """A multiple of the point, or of the generator, for a scalar of any size. It is not a row."""
    wrapped = wrap(FQ, formulas.unpack(FQ, point)) if point else WRAPPED_GENERATOR
    return (formulas.pack(FQ, ladder(FQ, scalar_bits(m, m.bit_length()), wrapped)[0]),)


def qdsa_dh_exchange(F: ConcreteField, secret: bytes, point: bytes) -> Answer:
    """qDSA's key exchange, with the secret reduced mod N and every check on the point."""
    return Answer((scheme.dh_exchange(secret, point, F),))


def qdsa_dh_keygen(F: ConcreteField, secret: bytes) -> Answer:
    """The compressed point to send to the peer. Refuses a multiple of N."""
    return Answer((scheme.dh_keygen(secret, F),))


def qdsa_keygen(F: ConcreteField, secret: bytes) -> Answer:
    """The public key of a qDSA signing secret."""
    return Answer((QDSA.test_key(secret, F).public,))


def qdsa_sign(F: ConcreteField, secret: bytes, message: bytes) -> Answer:
    """The qDSA signature: R, then s."""
    return Answer((scheme.sign(QDSA.test_key(secret, F), message, F),))


def qdsa_verify(F: ConcreteField, public: bytes, signature: bytes, message: bytes) -> Answer:
    """Succeeds on a valid qDSA signature, and refuses any other."""
    scheme.check_signature(public, message, signature, F)
    return Answer(())
