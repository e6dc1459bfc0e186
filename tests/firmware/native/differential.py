"""The extension against the model, on random inputs. Its argument is how many."""

import random
import sys

from pymukummer import RefusedError
from pymukummer.api.engine import MODEL

# The model's functions, by their names in the extension.
MODELLED = MODEL._asdict() | {
    scheme.operation_prefix + name: function
    for scheme, functions in MODEL.schemes.items()
    for name, function in functions._asdict().items()
}


def questions(count):
    """(operation, arguments, the model's answer or None), several for each of `count` secrets."""
    draw = random.Random(count)
    asked = []

    def ask(name, *arguments):
        try:
            answer = MODELLED[name](*arguments)
        except RefusedError:
            answer = None
        asked.append((name, arguments, {True: b"", False: None}.get(answer, answer)))
        return answer

    def flipped(data):
        bit = 1 << draw.randrange(8 * len(data))
        return (int.from_bytes(data) ^ bit).to_bytes(len(data))

    for _ in range(count):
        secret, nonce, message = map(draw.randbytes, (32, 64, draw.randrange(600)))
        key = ask("expand", secret)
        signature = ask("sign", key, message)
        ask("verify", key[-32:], message, signature)
        ask("verify", key[-32:], message, flipped(signature))
        ask("commitment", flipped(key[-32:]), signature)
        ask("commit", nonce)
        ask("respond", key, nonce, draw.randbytes(16))
        peer = ask("dh_public", ask("dh_secret", nonce))
        ask("dh_exchange", secret, peer)
        ask("dh_exchange", secret, flipped(peer))
        for point in peer, flipped(peer):
            ask("dh_derive_key", secret, nonce[:48], point, message, draw.randrange(1, 100))
        ask("scalarmult", secret, flipped(peer))
        key = ask("qdsa_expand", secret)
        signature = ask("qdsa_sign", key, message)
        ask("qdsa_verify", key[-32:], message, flipped(signature))
        peer = ask("qdsa_dh_public", nonce[:32])
        ask("qdsa_dh_exchange", secret, flipped(peer))
        # The two points differ only at the end, where they must still be put in order.
        own = peer[:-1] + draw.randbytes(1)
        for point in peer, flipped(peer):
            ask("qdsa_dh_derive_key", secret, own, point, message, draw.randrange(1, 100))
        ask("image_digest", message)
    return asked


def disagreements(native, asked):
    return [
        (name, arguments)
        for name, arguments, expected in asked
        if getattr(native, name)(*arguments) != expected
    ]


if __name__ == "__main__":
    from pymukummer import _native

    asked = questions(int(sys.argv[1]))
    for path in _native.paths():
        _native.use_path(path)
        if wrong := disagreements(_native, asked):
            sys.exit(f"{path}: {len(wrong)} answers differ from the model's, first {wrong[0]}")
        print(f"{path}: all {len(asked):,} answers agree with the model")
