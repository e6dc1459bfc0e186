"""Signing and verifying a file of any size with μKummer, in constant memory."""

import hashlib
import hmac
import tempfile
from itertools import chain
from typing import IO

from .. import sig
from ..errors import InputError
from ..plumbing.files import can_reread, chunks
from ..schemes import MUKUMMER
from .engine import current

_CHUNK_SIZE = 2**16
# A smaller file is signed from memory, where it cannot change. That saves a third hash.
_MOST_IN_MEMORY = 2**23


def _hashes(file: IO[bytes], *prefixes: bytes) -> list[bytes]:
    """H(prefix ‖ the rest of the file) for each prefix, from one reading."""
    shakes = [hashlib.shake_128(prefix) for prefix in prefixes]
    for chunk in chunks(file, _CHUNK_SIZE):
        for shake in shakes:
            shake.update(chunk)
    return [shake.digest(64) for shake in shakes]


def _sign_in_two_readings(key: bytes, file: IO[bytes], start: int) -> bytes:
    engine, first_hashes = current(), dict[bytes, bytes]()

    def hash_message(prefix: bytes) -> bytes:
        # The second reading repeats the first hash. If the file changed in between, one nonce
        # could answer two challenges, which would give the secret away.
        file.seek(start)
        digest, *repeated = _hashes(file, prefix, *first_hashes)
        if not all(map(hmac.compare_digest, repeated, first_hashes.values())):
            raise InputError("the file changed while it was being signed, so no signature was made")
        first_hashes[prefix] = digest
        return digest

    return sig.sign_in_steps(sig.ExpandedKey(key), hash_message, engine.commit, engine.respond)


def sign(key: bytes, file: IO[bytes]) -> bytes:
    """The signature of the rest of the file, under an expanded key."""
    head, size = [], 0
    for chunk in chunks(file, _MOST_IN_MEMORY):
        head.append(chunk)
        if (size := size + len(chunk)) >= _MOST_IN_MEMORY:
            break
    else:
        return current().schemes[MUKUMMER].sign(key, b"".join(head))
    if can_reread(file):
        return _sign_in_two_readings(key, file, file.tell() - size)
    with tempfile.TemporaryFile() as copy:
        copy.writelines(chain(head, chunks(file, _CHUNK_SIZE)))
        return _sign_in_two_readings(key, copy, 0)


def verify(public: bytes, file: IO[bytes], signature: bytes) -> bool:
    T, h = current().commitment(public, signature), signature[32:]
    return T is not None and sig.challenge(T, public, lambda x: _hashes(file, x)[0]) == h
