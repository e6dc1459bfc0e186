"""The model of the rows that firmware builds on the scheme: signed images and derived keys."""

from functools import partial

from .. import dh, sig
from .. import manifest as manifests
from ..field import ConcreteField
from ..manifest import Manifest, Policy
from .answers import Answer
from .draw import Draw, Inputs, wrapped_point

DERIVED_SIZE = 32


def dh_secret(F: ConcreteField, entropy: bytes) -> Answer:
    """An exchange secret: the entropy mod N, rounded down to an even number. Refuses 0."""
    return Answer((dh.secret_from_entropy(entropy),))


def dh_derive_key(
    F: ConcreteField, secret: bytes, own: bytes, point: bytes, message: bytes
) -> Answer:
    """HKDF-SHA256 of dh_exchange's point, with the salt "pymukummer exchange v1". HKDF's info is
    our own point and the peer's, in ascending byte order, and then the message."""
    exchange = partial(dh.dh_exchange, F=F)
    return Answer((dh.derive_key(exchange, secret, own, point, message, DERIVED_SIZE),))


def derivation(draw: Draw, info: bytes) -> Inputs:
    """Inputs that dh_derive_key accepts. It is not a row."""
    secret = draw.bytes(32)
    return secret, dh.dh_exchange(secret, dh.BASE_POINT), wrapped_point(draw.point()), info


def verify_image(
    F: ConcreteField, public: bytes, policy: bytes, manifest: bytes, message: bytes
) -> Answer:
    """Succeeds if a bootloader may start the image in the message. The policy is four 32-bit
    integers: its slot's address and size, its product, and the least version."""
    verify = partial(sig.verify, F=F)
    manifests.check(
        Manifest.from_bytes(manifest), message, public, Policy.from_bytes(policy), verify
    )
    return Answer(())


def signed_image(draw: Draw, image: bytes) -> Inputs:
    """Inputs that verify_image accepts, unless the image is empty. It is not a row."""
    key = sig.keygen(draw.bytes(32))
    address, product, version = (draw.below(2**31) for _ in range(3))
    policy = Policy(address, len(image) + draw.below(2**16), product, draw.below(version + 1))
    described = manifests.describe(
        image, key.public, address=address, version=version, product=product
    )
    return (
        key.public,
        bytes(policy),
        bytes(manifests.signed(described, partial(sig.sign, key))),
        image,
    )
