"""Misunderstandings that change every answer in a way that can be predicted.

These laws are only proposals. causes.py accepts one if it gives all of a device's answers, right
and wrong.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from Crypto.Hash import SHAKE256

from pymukummer.encoding import ELEMENT_SIZE, integer, integers, le
from pymukummer.errors import Error
from pymukummer.field import FQ, PrimeField
from pymukummer.kat import Case, matches
from pymukummer.operations import OPERATIONS, Form, Layer, Operation, Role
from pymukummer.params import COFACTOR, N, Q
from pymukummer.schemes import Scheme

from . import arrangements

Outputs = tuple[bytes, ...]

# A wrong v flips a sign bit half the time, so it takes this many cases to rule chance out.
_CASES_FOR_ONE_BIT = 12

_SCALAR_CONVENTIONS: dict[str, Callable[[bytes], int]] = {
    "reduced mod N, as dh_exchange does": lambda m: integer(m) % N,
    "bits 0 to 250 unreduced, as scalarmult does": lambda m: integer(m) % 2**251,
    "only bits 0 to 249": lambda m: integer(m) % 2**250,
    "all 256 bits, unreduced": integer,
    "read as big-endian": lambda m: integer(m[::-1]) % 2**251,
    "read as big-endian, and reduced mod N": lambda m: integer(m[::-1]) % N,
    "clamped as in X25519": lambda m: _clamped(m),
    "multiplied by the cofactor 16": lambda m: COFACTOR * integer(m) % N,
    "one too large: the ladder's second output": lambda m: integer(m) % 2**251 + 1,
    "hashed first, as a signing secret is": lambda m: integer(FQ.hash(m)[32:]) % N,
}


@dataclass(frozen=True)
class Cause:
    text: str
    explains: Callable[[Case, Outputs], bool]
    is_law: bool = False  # It predicts every answer, so it is no rare slip.
    cases_needed: int = 1  # A law must fit this many cases with random-looking values.
    # If operations whose causes have this much in common have one fault, these words say what.
    shared: str = ""


def _law(text: str, answer: Callable[[Case], Outputs], cases_needed: int = 1) -> Cause:
    """`answer` gives what a device with this misunderstanding would."""

    def explains(case: Case, outputs: Outputs) -> bool:
        try:
            predicted = answer(case)
        except Error:
            return False
        if is_misshapen(case, predicted) or is_misshapen(case, outputs):
            return False
        return all(map(partial(matches, lazy=True), case.operation.outputs, predicted, outputs))

    return Cause(text, explains, is_law=True, cases_needed=cases_needed, shared=text)


def is_misshapen(case: Case, outputs: Outputs) -> bool:
    return [len(value) for value in outputs] != [part.size for part in case.operation.outputs]


def laws(case: Case, outputs: Outputs) -> Iterator[Cause]:
    """The laws to try on a device that gave these outputs, the simplest first."""
    operation, scheme = case.operation, case.operation.scheme
    yield from _constant_factor(case, outputs)
    yield _law("the two outputs are exchanged", lambda case: case.expected.outputs[::-1])
    for text, answer in arrangements.proposals(case, outputs):
        yield _law(text, answer)
    if operation.role is Role.SIGN:
        yield _on_outputs("halves exchanged: s is at the wrong end", lambda s: s[32:] + s[:32])
        yield _on_outputs("s is negated", lambda old: scheme.with_s(old, -scheme.s(old) % N))
        yield _law("s is r + h·d in place of r - h·d", _with_challenge_added)
    for text, reorder in _reorderings():
        yield _on_outputs(text, reorder)
    if all(part.size for part in operation.inputs):
        for text, reorder in _reorderings():
            yield _law(f"{text}, in inputs and outputs", partial(_reordered, reorder))
    if operation.with_scalar:
        for text, read in _SCALAR_CONVENTIONS.items():
            yield _law(f"wrong scalar convention: {text}", partial(_with_scalar, read))
    for other in OPERATIONS.values():
        if other is not operation and _layout(other) == _layout(operation):
            yield _law(f"it gives the answers of {other.name}", partial(_answer_of, other))
    if operation.role in (Role.KEYGEN, Role.SIGN):
        for text, expand in _key_conventions(scheme).items():
            yield _law(text, partial(_with_key, expand))
    if operation.layer is Layer.HASH or operation.role in (Role.KEYGEN, Role.SIGN):
        yield _law("SHAKE256 in place of SHAKE128", _with_shake256)
    if bits := sign_bits(operation):
        for name, bit in bits.items():
            remark = ", so this is -P" if name == scheme.negation_bit else ""
            yield _flips(f"the bit for {name} is always wrong{remark}", bit)
        yield _flips("both sign bits are always wrong", sum(bits.values()))


def sign_bits(operation: Operation) -> dict[str, int]:
    """The mask of each sign bit by its name, if the operation gives an encoded point alone."""
    names = operation.outputs[0].sign_bits if len(operation.outputs) == 1 else ()
    return dict(zip(names, (1 << 127, 1 << 255), strict=False))


def _with_challenge_added(case: Case) -> Outputs:
    (secret, message), (signature,) = case.inputs, case.expected.outputs
    scheme = case.operation.scheme
    h = scheme.challenge(scheme.test_key(secret).public, message, signature)
    s = scheme.nonce(secret, message) + h * scheme.key_scalar(secret)
    return (scheme.with_s(signature, s % N),)


def adds_challenge(case: Case, outputs: Outputs) -> bool:
    return outputs == _with_challenge_added(case)


def _layout(operation: Operation) -> list[list[int | None]]:
    return [[part.size for part in parts] for parts in (operation.inputs, operation.outputs)]


def _answer_of(operation: Operation, case: Case) -> Outputs:
    return operation.expect(*case.inputs).outputs


def _on_outputs(text: str, change: Callable[[bytes], bytes], cases_needed: int = 1) -> Cause:
    return _law(text, lambda case: tuple(map(change, case.expected.outputs)), cases_needed)


def _flips(text: str, bits: int) -> Cause:
    return _on_outputs(text, lambda point: le(integer(point) ^ bits, 32), _CASES_FOR_ONE_BIT)


def _constant_factor(case: Case, outputs: Outputs) -> Iterator[Cause]:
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
    """The factor written as, say, "-2" or "1/2^8", or "" if it is no such number."""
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


def _exchange(data: bytes) -> bytes:
    return data[len(data) // 2 :] + data[: len(data) // 2]


def _reorderings() -> Iterator[tuple[str, Callable[[bytes], bytes]]]:
    for within in (ELEMENT_SIZE, 32, None):
        scope = f" within each {within} bytes" if within else ""
        for word in (1, 2, 4, 8):
            unit = f"{8 * word}-bit words" if word > 1 else "bytes"
            yield f"{unit} reversed{scope}", partial(_reverse, word=word, within=within)
    yield "halves exchanged", _exchange
    for word in (2, 4, 8):
        yield (
            f"bytes reversed within each {8 * word}-bit word",
            partial(_reverse, word=1, within=word),
        )


def _reordered(reorder: Callable[[bytes], bytes], case: Case) -> Outputs:
    return tuple(map(reorder, case.operation.expect(*map(reorder, case.inputs)).outputs))


def _clamped(scalar: bytes) -> int:
    return integer(scalar) % 2**254 & ~7 | 2**254


def _with_scalar(read: Callable[[bytes], int], case: Case) -> Outputs:
    scalar, *others = case.inputs
    assert case.operation.with_scalar
    return case.operation.with_scalar(read(scalar), *others)


class _FieldWithHash(PrimeField):
    """The model's field, with another function in place of H."""

    def __init__(self, hash_function: Callable[[bytes], bytes]) -> None:
        vars(self).update(vars(FQ))
        self._hash = hash_function

    def hash(self, *parts: bytes) -> bytes:
        return self._hash(b"".join(parts))


def _key_conventions(scheme: Scheme) -> dict[str, Callable[[bytes], bytes]]:
    """Each gives the nonce's prefix and then d', from the secret, in place of H(secret)."""

    def with_d(change: Callable[[bytes], int]) -> Callable[[bytes], bytes]:
        return lambda secret: FQ.hash(secret)[:32] + le(change(FQ.hash(secret)[32:]) % N, 32)

    if scheme.cofactor == 1:
        cofactor, factor = "a cofactor of 16, which this scheme lacks", COFACTOR
    else:
        cofactor, factor = f"no cofactor {scheme.cofactor}", pow(scheme.cofactor, -1, N)
    return {
        "halves exchanged: d' is the second half of H(d)": lambda d: _exchange(FQ.hash(d)),
        f"wrong scalar convention: {cofactor}": with_d(lambda d: integer(d) * factor),
        "wrong scalar convention: d' read as big-endian": with_d(lambda d: integer(d[::-1])),
        "wrong scalar convention: d' clamped as in Ed25519": with_d(_clamped),
        "wrong scalar convention: the secret is not hashed": lambda d: FQ.hash(d)[:32] + d,
    }


def _with_key(expand: Callable[[bytes], bytes], case: Case) -> Outputs:
    (secret, *message), scheme = case.inputs, case.operation.scheme
    key = scheme.keygen(secret, _FieldWithHash(expand))
    return (scheme.sign(key, *message) if message else key.public,)


def _with_shake256(case: Case) -> Outputs:
    assert case.operation.model_on
    field = _FieldWithHash(lambda data: SHAKE256.new(data).read(64))
    return case.operation.model_on(field, *case.inputs).outputs
