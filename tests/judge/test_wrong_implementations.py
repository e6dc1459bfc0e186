"""Implementations that are wrong in a way that no single case was written for."""

import hashlib
import random
from functools import cache, partial
from itertools import count

import pytest
from devices.harness.rig import Model
from judge.wrong_devices import ACCEPT, REFUSE

from pymukummer import kat, sig, testing
from pymukummer.encoding import integer, le
from pymukummer.errors import RefusedError
from pymukummer.field import FQ
from pymukummer.kat import Flag
from pymukummer.kat.case import WrongBit, remembered_answer
from pymukummer.operations import OPERATIONS, Result, Role, operation_of
from pymukummer.params import N
from pymukummer.schemes import SCHEMES
from pymukummer.targets.judge import Plan, validate
from pymukummer.targets.reports import details, terminal

CHANCE, COUNTER = random.Random(1), count()
ERASED = b"\xff"
schemes = pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)


def model(operation, *inputs):
    """The right answer, as a Python function gives it."""
    if any(
        part.size not in (None, len(x)) for part, x in zip(operation.inputs, inputs, strict=False)
    ):
        return None
    expected = remembered_answer(operation, inputs)
    return None if expected.result is Result.INVALID else expected.outputs or True


def is_caught(operation, function):
    """Whether the cases that even a hurried run has catch it, in their order."""
    right = partial(model, operation)
    cases = kat.cases(operation, full=False, longest=1025)
    return any(function(*case.inputs) != right(*case.inputs) for case in cases)


def without_pages(message, size, fill=ERASED):
    pages = (message[i : i + size] for i in range(0, len(message), size))
    return b"".join(page for page in pages if page != fill * size)


TIDYING = {
    **{f"{side.__name__} {x!r}": partial(lambda f, x, m: f(m, x), side, x)
       for side in (bytes.lstrip, bytes.rstrip) for x in (b"\0", ERASED, b" ", None)},
    **{f"pages of {n}": partial(without_pages, size=n) for n in (16, 64, 128, 256, 512)},
    "pages of zeros": partial(without_pages, size=64, fill=b"\0"),
    "a newline": lambda m: m.removesuffix(b"\n"),
    "CRLF": lambda m: m.replace(b"\r\n", b"\n"),
    "a C string": lambda m: m.partition(b"\0")[0],
    "XMODEM": lambda m: m.rstrip(b"\x1a"),
    "lower case": bytes.lower,
    "seven bits": lambda m: bytes(x & 127 for x in m),
    "a byte-order mark": lambda m: m.removeprefix(b"\xef\xbb\xbf"),
}  # fmt: skip


@schemes
def test_a_verifier_that_also_tries_a_tidied_message_is_caught(scheme):
    verify = operation_of(scheme, Role.VERIFY)
    cases = [c for c in kat.cases(verify, full=False, longest=1025) if Flag.PADDING in c.flags]
    refused = [case.inputs for case in cases if case.expected.result is Result.INVALID]
    for name, tidy in TIDYING.items():
        assert any(tidy(m) != m and model(verify, p, s, tidy(m)) for p, s, m in refused), name


@schemes
@pytest.mark.parametrize("key", ["public", "signature", "message"])
@pytest.mark.parametrize("fill", [b"\0", ERASED, b""])
def test_a_verifier_that_lets_a_blank_input_through_is_caught(scheme, key, fill):
    verify = operation_of(scheme, Role.VERIFY)
    index = [part.name for part in verify.inputs].index(key)

    def lenient(*inputs):
        return set(inputs[index]) == set(fill) or model(verify, *inputs)

    assert is_caught(verify, lenient) or (not fill and key != "message")


KEYS = {
    "nothing": lambda x: b"",
    "its start": lambda x: x[:8],
    "all but its last byte": lambda x: x[:-1],
    "its end": lambda x: x[-8:],
    "its ends": lambda x: (x[:4], x[-4:]),
    "its sum": sum,
    "its length": len,
}
PUBLIC_OPERATIONS = [o for o in OPERATIONS.values() if o.role] + [OPERATIONS["scalarmult"]]


@pytest.mark.parametrize("operation", PUBLIC_OPERATIONS, ids=lambda operation: operation.name)
def test_a_cache_of_the_last_call_that_overlooks_part_of_an_input_is_caught(operation):
    for index in range(len(operation.inputs)):
        for name, shorten in KEYS.items():
            last = {}

            def cached(*inputs, index=index, shorten=shorten, last=last):
                key = *inputs[:index], shorten(inputs[index]), *inputs[index + 1 :]
                answer = last[key] if key in last else model(operation, *inputs)
                last.clear()
                return last.setdefault(key, answer)

            assert is_caught(operation, cached), (operation.inputs[index].name, name)


def test_every_bit_of_the_comparison_is_wrong_in_each_direction():
    seen = set()
    for case in kat.cases(OPERATIONS["verify"], full=False, longest=0):
        if case.wrong_bit:
            public, signature, message = case.inputs
            right = sig.H(sig.commitment(public, signature), public, message)[:16]
            h = integer(signature[32:])
            assert h ^ integer(right) == 1 << case.wrong_bit.place
            seen.add((case.wrong_bit.place, h >> case.wrong_bit.place & 1))
    assert len(seen) == 256
    bits = {case.wrong_bit for case in kat.cases(OPERATIONS["qdsa_verify"], full=False, longest=0)}
    # Every honest R has τ = 1, so that bit can be wrong in one direction only.
    assert {WrongBit(i, x) for i in range(256) for x in (0, 1)} - bits == {WrongBit(127, 1)}


@cache
def commitment(public, signature):
    try:
        return sig.commitment(public, signature)
    except RefusedError:
        return None


@pytest.mark.parametrize(
    ("is_same", "cause"),
    [
        (lambda a, b: integer(a) & ~integer(b) == 0, "works one way: a wrong 1"),
        (lambda a, b: a[:7] + a[8:] == b[:7] + b[8:], "ignores bits 56 to 63"),
    ],
)
def test_a_careless_comparison_is_named(is_same, cause):
    def verify(public, signature, message):
        T = commitment(public, signature)
        return bool(T) and is_same(sig.H(T, public, message)[:16], signature[32:])

    (finding,) = testing.validate(testing.functions(verify=verify), seed="0").findings
    assert finding.id == "verify-forgery" and cause in finding.cause


@pytest.mark.parametrize("name", ["field_mul", "qdsa_verify"])
def test_a_table_of_the_published_answers_fails_and_the_report_has_the_seed(name):
    operation = OPERATIONS[name]
    table = {case.inputs: model(operation, *case.inputs) for case in kat.cases(operation)}
    device = testing.functions(**{name: lambda *x: table.get(x, not operation.outputs or None)})
    first, second = testing.validate(device), testing.validate(device)
    assert not first.ok and first.seed != second.seed and first.seed in str(first)


class Forgetful(Model):
    """A device with a memory, which `remember` uses, and which a restart clears."""

    def __init__(self, names, remember):
        self.memory = {}
        super().__init__(names, lambda *call: remember(self.memory, *call))

    def restart(self):
        self.memory.clear()


def sticky(memory, operation, inputs, placement, reply):
    if reply.outputs is not None:
        memory["good"] = True
    return memory and ACCEPT


def test_a_failure_that_needs_earlier_calls_says_so_and_its_replay_makes_them():
    result = validate(Forgetful(["verify"], sticky), Plan())
    finding = result.findings[0]
    assert finding.needs_earlier_calls and "earlier calls: it fails" in terminal.as_text(result)
    first, last = finding.replayed[0], finding.replayed[-1]
    assert details.replay_of(finding, result.plan, ["x"]) == f"x --case verify:{first}-{last}"
    for start, is_ok in (first, False), (last, True):
        plan = Plan(["verify"], tc_id=last, first_tc_id=start)
        assert validate(Forgetful(["verify"], sticky), plan).ok == is_ok


def test_a_device_that_cannot_restart_is_still_seen_to_remember():
    result = validate(Model(["verify"], partial(sticky, {})), Plan())
    assert result.findings[0].needs_earlier_calls and "earlier calls" in terminal.as_text(result)


def test_a_failure_that_needs_no_earlier_call_has_a_replay_of_one_case():
    wrong = Forgetful(["decompress"], lambda _, __, inputs, *rest: inputs[0][0] & 1 and REFUSE)
    (finding,) = validate(wrong, Plan()).findings
    assert len(finding.replayed) == 1 and not finding.needs_earlier_calls


def test_a_cache_that_starts_as_zeros_is_caught_by_the_first_call():
    def zeroed(memory, operation, inputs, placement, reply):
        is_first, memory["called"] = not memory, True
        return is_first and not any(b"".join(inputs)) and ACCEPT

    assert not validate(Forgetful(["qdsa_verify"], zeroed), Plan()).ok


def test_a_cache_that_two_operations_share_is_caught():
    def shared(memory, operation, inputs, placement, reply):
        answer = memory.get(inputs, reply)
        memory.clear()
        return memory.setdefault(inputs, answer)

    result = validate(Forgetful(["field_add", "field_sub"], shared), Plan())
    assert result.findings and all(finding.replayed is None for finding in result.findings)
    assert "the replay is the whole run" in terminal.as_text(result)


class NoncesFrom(type(FQ)):
    def __init__(self, nonce):
        vars(self).update(vars(FQ), nonces=[le(nonce % N, 64)])

    def hash(self, *parts):
        return self.nonces.pop() if self.nonces else super().hash(*parts)


def hedged_signer(scheme, nonce):
    key = cache(scheme.keygen)

    def sign(secret, message):
        return scheme.sign(key(secret), message, NoncesFrom(nonce(secret, message)))

    return {operation_of(scheme, Role.SIGN).name: sign}


@pytest.mark.slow
@schemes
def test_a_hedged_signer_passes_only_if_it_says_so(scheme):
    signer = hedged_signer(scheme, lambda *_: CHANCE.getrandbits(512))
    assert testing.validate(testing.functions(hedged=True, **signer)).ok
    (finding,) = testing.validate(testing.functions(**signer)).findings
    assert "declare it as hedged" in finding.cause


def digest(data):
    return integer(hashlib.sha512(data).digest())


@pytest.mark.parametrize(
    ("scheme", "nonce"),
    [
        (SCHEMES[0], lambda secret, message: digest(secret + message[:168])),
        (SCHEMES[1], lambda secret, message: digest(message)),
        (SCHEMES[1], lambda *_: digest(b"") + next(COUNTER)),
        (SCHEMES[0], lambda *_: CHANCE.getrandbits(224)),
    ],
    ids=["part of the message", "not the key", "a counter", "too short"],
)
@pytest.mark.slow
def test_a_weak_nonce_is_critical(scheme, nonce):
    report = testing.validate(testing.functions(hedged=True, **hedged_signer(scheme, nonce)))
    (finding,) = report.findings
    assert finding.id.endswith("sign-weak-nonce") and finding.severity == "critical"


def test_a_hedged_signer_that_is_deterministic_is_not_passed():
    signer = hedged_signer(SCHEMES[0], lambda secret, message: digest(secret + message))
    assert testing.validate(testing.functions(hedged=True, **signer)).exit_code == 4


def test_a_constant_nonce_fails_case_by_case_too():
    (sign,) = hedged_signer(SCHEMES[0], lambda *_: digest(b"")).values()
    first, second, *_ = testing.cases("sign", hedged=True)
    assert first.check(sign(**first.inputs))
    with pytest.raises(AssertionError, match="the same as that of sign case 1"):
        second.check(sign(**second.inputs))


def test_a_hedged_signature_must_verify():
    (case, *_) = testing.cases("sign", hedged=True)
    with pytest.raises(AssertionError):
        case.check(bytes(48))


@pytest.mark.parametrize("name", ["field_mul", "field_sqr", "bigint_red"])
def test_a_lazy_product_that_drops_the_carry_of_its_last_fold_is_caught(name):
    def product(*inputs):
        factors = [integer(x) for x in inputs]
        wide = factors[0] if name == "bigint_red" else factors[0] * factors[-1]
        high, low = divmod(wide % 2**128 + 2 * (wide >> 128), 2**128)
        return le((low + 2 * high) % 2**128)

    assert not testing.validate(testing.functions(lazy=True, **{name: product})).ok
