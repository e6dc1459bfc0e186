"""Misunderstandings that change every answer in a way that can be predicted.

These are only proposals. causes.py accepts one if it gives all of a device's answers, right and
wrong.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from Crypto.Hash import SHAKE256

from pymukummer import kummer, sig
from pymukummer.encoding import ELEMENT_SIZE, encode, integer, integers, le
from pymukummer.field import FQ
from pymukummer.kat import Case
from pymukummer.operations import OPERATIONS, Form, Layer, Operation, Role
from pymukummer.params import COFACTOR, N, Q
from pymukummer.schemes import Scheme

from . import arrangements

Outputs = tuple[bytes, ...]
W_BIT, V1_BIT = 1 << 127, 1 << 255  # the sign bits of an encoded point

# A wrong v flips a sign bit half the time, so it takes this many cases to rule chance out.
_CASES_FOR_ONE_BIT = 12

_SCALAR_CONVENTIONS: dict[str, Callable[[bytes], int]] = {
    "reduced mod N, as dh_exchange does": lambda m: integer(m) % N,
    "bits 0 to 250 unreduced, as scalarmult does": lambda m: integer(m) % 2**251,
    "only bits 0 to 249": lambda m: integer(m) % 2**250,
    "all 256 bits, unreduced": integer,
    "read as big-endian": lambda m: integer(m[::-1]) % 2**251,
    "read as big-endian, and reduced mod N": lambda m: integer(m[::-1]) % N,
    "clamped as in X25519": lambda m: integer(m) % 2**254 & ~7 | 2**254,
    "multiplied by the cofactor 16": lambda m: COFACTOR * integer(m) % N,
    "one too large: the ladder's second output": lambda m: integer(m) % 2**251 + 1,
}
# From the two halves of H(d) to the nonce's prefix and d'.
_KeyConvention = Callable[[bytes, bytes], tuple[bytes, int]]
_KEY_CONVENTIONS: dict[str, _KeyConvention] = {
    "halves exchanged: d' is the second half of H(d)": lambda low, high: (high, integer(low)),
    "wrong scalar convention: no cofactor 16":
        lambda low, high: (low, integer(high) * pow(COFACTOR, -1, N)),
    "wrong scalar convention: d' read as big-endian": lambda low, high: (low, integer(high[::-1])),
}  # fmt: skip


@dataclass(frozen=True)
class Law:
    text: str
    answer: Callable[[Case], Outputs]  # what a device with this misunderstanding gives
    cases_needed: int = 1  # with random-looking values, before a match is no coincidence


def proposals(case: Case, outputs: Outputs) -> Iterator[Law]:
    """The laws to try on a device that gave these outputs, the simplest first."""
    operation = case.operation
    yield from _constant_factor(case, outputs)
    yield Law("the two outputs are exchanged", lambda case: case.expected.outputs[::-1])
    for text, answer in arrangements.proposals(case, outputs):
        yield Law(text, answer)
    if operation.role is Role.SIGN:
        yield _on_outputs("halves exchanged: s is at the wrong end", lambda s: s[32:] + s[:32])
        yield _on_outputs("s is negated", partial(with_s, operation.scheme, lambda s: -s % N))
    for text, reorder in _reorderings():
        yield _on_outputs(text, reorder)
    if all(part.size for part in operation.inputs):
        for text, reorder in _reorderings():
            yield Law(f"{text}, in inputs and outputs", partial(_reordered, reorder))
    if operation.name in ("scalarmult", "dh_exchange"):
        for text, read in _SCALAR_CONVENTIONS.items():
            yield Law(f"wrong scalar convention: {text}", partial(_ladder, read))
    if operation.name in ("keygen", "sign"):
        for text, convention in _KEY_CONVENTIONS.items():
            yield Law(text, partial(_with_key, convention))
    if operation.name == "shake128":
        yield Law("SHAKE256 in place of SHAKE128", lambda c: (SHAKE256.new(*c.inputs).read(64),))
    if gives_encoding(operation):
        yield _flips("negated: the bit for v1 is always wrong, so this is -P", V1_BIT)
        yield _flips("the bit for w is always wrong", W_BIT)
        yield _flips("both sign bits are always wrong", W_BIT | V1_BIT)
    for other in OPERATIONS.values():
        if other is not operation and _layout(other) == _layout(operation):
            yield Law(f"it gives the answers of {other.name}", partial(_answer_of, other))


def with_s(scheme: Scheme, change: Callable[[int], int], signature: bytes) -> bytes:
    return scheme.with_s(signature, change(scheme.s(signature)))


def _layout(operation: Operation) -> list[list[int | None]]:
    return [[part.size for part in parts] for parts in (operation.inputs, operation.outputs)]


def _answer_of(operation: Operation, case: Case) -> Outputs:
    return operation.expect(*case.inputs).outputs


def gives_encoding(operation: Operation) -> bool:
    return operation.name in ("compress", "keygen")


def _on_outputs(text: str, change: Callable[[bytes], bytes], cases_needed: int = 1) -> Law:
    return Law(text, lambda case: tuple(map(change, case.expected.outputs)), cases_needed)


def _flips(text: str, bits: int) -> Law:
    return _on_outputs(text, lambda point: le(integer(point) ^ bits, 32), _CASES_FOR_ONE_BIT)


def _constant_factor(case: Case, outputs: Outputs) -> Iterator[Law]:
    operation = case.operation
    if operation.layer is Layer.SCALAR:
        modulus, size = N, len(outputs[0])
    elif all(part.form in (Form.WIRE, Form.ELEMENTS) for part in operation.outputs):
        modulus, size = Q, ELEMENT_SIZE
    else:
        return
    wanted, got = integer(case.expected.outputs[0][:size]), integer(outputs[0][:size])
    if not (wanted % modulus and got % modulus):
        return
    factor = got * pow(wanted, -1, modulus) % modulus

    def scaled(value: bytes) -> bytes:
        return b"".join(le(x * factor % modulus, size) for x in integers(value, size))

    name = _as_power_of_two(factor, modulus)
    text = f"every result is the right one times a constant, {name or hex(factor)}"
    if name.startswith("1/"):
        text += ", as in Montgomery multiplication"
    # Any one value is some multiple of another, so an unremarkable factor has to recur.
    yield _on_outputs("negated" if factor == modulus - 1 else text, scaled, 1 if name else 2)


def _as_power_of_two(factor: int, modulus: int) -> str:
    """Such as "-2" or "1/2^8", or "" if it is no such number."""
    for k in range(2 * modulus.bit_length() + 16):
        power = f"2^{k}" if k > 4 else str(2**k)
        for sign, x in ("", factor), ("-", modulus - factor):
            if x == pow(2, k, modulus):
                return sign + power
            if (x << k) % modulus == 1:
                return f"{sign}1/{power}"
    return ""


def _pieces(data: bytes, size: int) -> list[bytes]:
    return [data[i : i + size] for i in range(0, len(data), size)]


def _reverse(data: bytes, word: int, within: int | None) -> bytes:
    """The order of the words reversed, within each block of this size or within the whole."""
    blocks = _pieces(data, within or len(data))
    return b"".join(b"".join(reversed(_pieces(block, word))) for block in blocks)


def _reorderings() -> Iterator[tuple[str, Callable[[bytes], bytes]]]:
    for within in (ELEMENT_SIZE, 32, None):
        scope = f" within each {within} bytes" if within else ""
        for word in (1, 2, 4, 8):
            unit = f"{8 * word}-bit words" if word > 1 else "bytes"
            yield f"{unit} reversed{scope}", partial(_reverse, word=word, within=within)
    yield "halves exchanged", lambda data: data[len(data) // 2 :] + data[: len(data) // 2]
    for word in (2, 4, 8):
        yield (
            f"bytes reversed within each {8 * word}-bit word",
            partial(_reverse, word=1, within=word),
        )


def _reordered(reorder: Callable[[bytes], bytes], case: Case) -> Outputs:
    return tuple(map(reorder, case.operation.expect(*map(reorder, case.inputs)).outputs))


def _ladder(read: Callable[[bytes], int], case: Case) -> Outputs:
    scalar, point = case.inputs
    m = read(scalar)
    V1, _ = kummer.ladder(FQ, kummer.scalar_bits(m, m.bit_length() or 1), integers(point))
    return (encode(FQ, kummer.wrap(FQ, V1)),)


def _with_key(convention: _KeyConvention, case: Case) -> Outputs:
    secret, *message = case.inputs
    digest = sig.H(secret)
    prefix, d = convention(digest[:32], digest[32:])
    key = sig.ExpandedKey(prefix + le(d % N, 32) + sig.encoded_multiple(COFACTOR * d))
    return (sig.sign(key, message[0]) if message else key.public,)
