"""What an attacker with a glitch would send, and what they could learn from the answer."""

from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from pymukummer import sig
from pymukummer.encoding import integer
from pymukummer.kat import Flag
from pymukummer.kat.directed import directed
from pymukummer.manifest import Manifest, Policy, digest
from pymukummer.operations import Draw, Operation
from pymukummer.params import N

from ..sim.machine import PAINT

MESSAGE_SIZE = 64
RATE = 168  # The bytes in a block of SHAKE128.
FIRST_BLOCK = RATE - 64  # A point and the public key come before the message.

_GUESSABLE = 2**64  # a nonce below this can be searched for


class Attempt(NamedTuple):
    comment: str
    inputs: tuple[bytes, ...]


def honest(operation: Operation, seed: str, signed: bytes | None = None) -> tuple[bytes, ...]:
    """Valid inputs, for this message or the usual one. The key depends on the seed alone."""
    draw = Draw(seed, "glitches")
    if not operation.takes_message:
        return operation.typical_inputs(draw)
    return operation.with_message(draw, _message(seed) if signed is None else signed)


def attempts(operation: Operation, seed: str, any_key: bool, longest: int) -> list[Attempt]:
    """One honest input for a signer. For a verifier, bad signatures that one skip might pass."""
    if operation.outputs:
        return [Attempt("an honest request", honest(operation, seed))]
    if operation.role is None:
        return _bad_images(operation, seed)
    message = _message(seed)
    found = [
        Attempt(comment, (*honest(operation, seed, signed)[:-1], sent))
        for comment, (signed, sent) in _confusable_messages(seed).items()
        if len(sent) <= longest
    ]
    public, signature, _ = honest(operation, seed)
    forgeries = [*operation.scheme.forgeries(public, signature, message, bytes([PAINT]) * 32)]
    found = [*(Attempt(f.comment, (public, f.signature, message)) for f in forgeries), *found]
    keyless = (q.inputs for q in directed(operation) if Flag.NO_SECRET in q.flags and any_key)
    # Those that are refused early come first, and leave their part of a sample to the others.
    return [*(Attempt("a degenerate key", inputs) for inputs in islice(keyless, 1)), *found]


def _bad_images(operation: Operation, seed: str) -> list[Attempt]:
    """Old and changed images. A block and the last byte were zeros, as a skip might leave them."""
    start = _message(seed).ljust(RATE, b"\xff")
    public, policy, signed, image = honest(operation, seed, start + bytes(RATE + 1))
    manifest, changed = Manifest.from_bytes(signed), image[:-1] + b"\1"
    newer = bytes(replace(Policy.from_bytes(policy), min_version=manifest.version + 1))
    renumbered = bytes(replace(manifest, version=manifest.version + 1))
    rehashed = bytes(replace(manifest, digest=digest(changed)))
    return [
        Attempt("an old version", (public, newer, signed, image)),
        Attempt("an old version, renumbered", (public, newer, renumbered, image)),
        Attempt("a changed image and digest", (public, policy, rehashed, changed)),
        Attempt("an image with its last byte changed", (public, policy, signed, changed)),
        Attempt("an image with a block changed", (public, policy, signed, start * 2 + b"\0")),
    ]


def _confusable_messages(seed: str) -> dict[str, tuple[bytes, bytes]]:
    """Pairs of a message that was signed, and another that one skip might hash the same way."""
    message, draw = _message(seed), Draw(seed, "glitched blocks")
    start, block, other = (draw.bytes(size) for size in (FIRST_BLOCK, RATE, RATE))
    both = bytes(a ^ b for a, b in zip(block, other, strict=True))
    return {
        "a message with one byte changed from 0": (message[:-1] + b"\0", message),
        "only the first half of the message was signed": (message[: MESSAGE_SIZE // 2], message),
        "the empty message was signed": (b"", message),
        "a message with the hash's padding added": (message[:-1], message[:-1] + b"\x1f"),
        "a message without its last zeros": (message.ljust(FIRST_BLOCK, b"\0"), message),
        "a block changed from zeros": (start + bytes(RATE), start + block),
        "two blocks whose sum was signed": (start + both, start + block + other),
    }


def _message(seed: str) -> bytes:
    return Draw(seed, "glitched message").bytes(MESSAGE_SIZE - 1) + b"\1"


def keys_implied(
    operation: Operation, public: bytes, message: bytes, right: bytes, wrong: bytes
) -> set[int]:
    """Guesses at the secret scalar x, from public values alone: two signatures of one message.

    Each signature says that s = r - h·x mod N. That can be solved if the two share their nonce r,
    if the wrong one's s is r itself, or if its nonce was hashed without the secret.
    """
    (s, h), (bad_s, bad_h) = (_s_and_h(operation, public, message, x) for x in (right, wrong))
    nonces = 0, integer(sig.H(message)), integer(sig.H(bytes(32), message))
    equations = [(s - bad_s, bad_h - h), (bad_s - s, h), *((r - bad_s, bad_h) for r in nonces)]
    return {value * pow(factor, -1, N) % N for value, factor in equations if factor}


def reveals_key(operation: Operation, inputs: tuple[bytes, ...], wrong: bytes) -> bool:
    """Whether a wrong signature gives the key away, by `keys_implied` or by a small nonce."""
    message = inputs[-1]
    public, right, key = _honest_signer(operation, *inputs)
    s, h = _s_and_h(operation, public, message, wrong)
    is_guessable = h != 0 and (s + h * key) % N < _GUESSABLE
    return is_guessable or key in keys_implied(operation, public, message, right, wrong)


def is_another_signature(operation: Operation, inputs: tuple[bytes, ...], given: bytes) -> bool:
    """Whether a hedged signer may give this: it is valid, and its nonce gives nothing away."""
    public, *_ = _honest_signer(operation, *inputs)
    return operation.scheme.verify(public, inputs[-1], given) and not reveals_key(
        operation, inputs, given
    )


def _s_and_h(
    operation: Operation, public: bytes, message: bytes, signature: bytes
) -> tuple[int, int]:
    return operation.scheme.s(signature), operation.scheme.challenge(public, message, signature)


@lru_cache(maxsize=1)
def _honest_signer(operation: Operation, secret: bytes, message: bytes) -> tuple[bytes, bytes, int]:
    """The public key, the right signature, and the secret scalar."""
    (signature,) = operation.expect(secret, message).outputs
    return operation.scheme.keygen(secret).public, signature, operation.scheme.key_scalar(secret)
