"""A cause is named only if it explains every case."""

import random
from itertools import permutations, product

import pytest
from judge.wrong_devices import each, garbage, run, spoiling

from pymukummer import dh, kat, sig
from pymukummer.encoding import elements, integer, integers, le
from pymukummer.operations import OPERATIONS
from pymukummer.params import N, Q
from pymukummer.targets.device import Reply
from pymukummer.targets.diagnosis.causes import diagnose
from pymukummer.targets.judge import Plan
from pymukummer.targets.reports.details import explain

HALF = pow(2, -1, Q)


def causes(name, spoil, **plan):
    findings = run([name], spoiling(**{name: spoil}), Plan([name], **plan)).findings
    assert findings
    return [finding.cause for finding in findings]


def arranged(data, order, signs):
    old = integers(data)
    return elements(*(sign * old[i] % Q for i, sign in zip(order, signs, strict=True)))


def hadamard(v):
    return OPERATIONS["hadamard"].expect(v).outputs[0]


def words_reversed(data, *_):
    return b"".join(data[i : i + 4] for i in range(12, -1, -4))


def swapped_key(_, secret):
    return sig.encoded_multiple(16 * integer(sig.H(secret)[:32]))


def qdsa_multiple(m):
    return OPERATIONS["qdsa_dh_keygen"].with_scalar(m % N)[0]


def sometimes(change):
    return lambda output, *inputs: output[3] % 4 == 1 and change(output)


SAME, PLUS, FIRST_NEGATED = (0, 1, 2, 3), (1, 1, 1, 1), (-1, 1, 1, 1)


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("field_mul", each(lambda x: x * HALF % Q), "a constant, 1/2, as in Montgomery"),
        ("field_sqr", each(lambda x: x * 12345 % Q), "a constant, 0x3039"),
        ("scalar_reduce", lambda r, _: le(integer(r) * pow(2, -256, N) % N, 32), "1/2^256"),
        ("field_sub", each(lambda x: -x % Q), "negated"),
        ("hadamard", lambda r, _: arranged(r, SAME, FIRST_NEGATED), "gives r as (-x, y, z, t)"),
        ("hadamard", lambda r, _: arranged(r, (0, 2, 1, 3), PLUS), "gives r as (x, z, y, t)"),
        ("hadamard", lambda _, v: hadamard(arranged(v, SAME, FIRST_NEGATED)), "reads v as (-x, y"),
        ("xadd", lambda r, *_: arranged(r, SAME, (-3, 3, 3, 3)), "gives sum as (-x, y, z, t)"),
        ("jacobian_add", lambda p, *_: arranged(p, SAME, (1, 1, -1, -1)), "this is -P"),
        ("compress", lambda p, _: p[:31] + bytes([p[31] ^ 0x80]), "this is -P"),
        ("field_mul", lambda r, *_: r[::-1], "bytes reversed"),
        ("dh_exchange", each(lambda x: integer(le(x)[::-1])), "bytes reversed within each 16"),
        ("field_mul", words_reversed, "32-bit words reversed"),
        ("shake128", lambda h, _: h[32:] + h[:32], "halves exchanged"),
        ("sign", lambda s, *_: s[32:] + s[:32], "halves exchanged"),
        ("sign", lambda s, *_: garbage(s[:32]) + s[32:], "only s is wrong"),
        ("qdsa_sign", lambda s, *_: s[:32] + garbage(s[32:]), "only s is wrong"),
        ("qdsa_sign", lambda s, *_: s[:32] + le(N - integer(s[32:]), 32), "s is negated"),
        ("qdsa_keygen", lambda _, secret: sig.keygen(secret).public, "the answers of keygen"),
        ("field_sub", lambda _, a, b: le((integer(a) + integer(b)) % Q), "answers of field_add"),
        (
            "qdsa_keygen",
            lambda _, d: qdsa_multiple(16 * integer(sig.H(d)[32:])),
            "a cofactor of 16",
        ),
        ("qdsa_keygen", lambda _, d: qdsa_multiple(integer(sig.H(d)[:32])), "halves exchanged: d'"),
        ("qdsa_dh_keygen", lambda _, m: qdsa_multiple(integer(m[::-1])), "read as big-endian"),
        ("keygen", swapped_key, "halves exchanged: d'"),
        ("field_mul", sometimes(each(lambda x: (x - 2**64) % Q)), "single carry, lost at bit 64"),
        ("field_add", sometimes(each(lambda x: (x - 2**128) % Q)), "lost at bit 1 (or 128)"),
        ("scalar_response", sometimes(lambda s: le(integer(s) + 2**96, 32)), "added at bit 96"),
        ("dh_exchange", lambda _, k, p: dh.scalarmult(k, p), "scalar convention: bits 0 to 250"),
        ("hadamard", lambda r, _: bytes(64), "all zeros"),
        ("field_mul", lambda *_: b"\xa5" * 16, "never written"),
        ("field_mul", lambda r, *_: r[:8], "wrong size"),
    ],
)
def test_the_cause_is_recognised(name, spoil, cause):
    (found,) = causes(name, spoil)
    assert cause in found


def test_any_signed_permutation_of_inputs_and_outputs_is_recognised():
    chance = random.Random(1)
    choices = list(product(permutations(range(4)), product((1, -1), repeat=4)))
    cases = list(kat.cases(OPERATIONS["hadamard"]))[-8:]
    for before, after in zip(chance.sample(choices, 10), chance.sample(choices, 10), strict=True):
        wrong = [(c, (arranged(hadamard(arranged(*c.inputs, *before)), *after),)) for c in cases]
        assert "in place of (x, y, z, t)" in diagnose(wrong, []).text


def test_garbage_has_no_cause():
    assert causes("field_mul", garbage) == [""]


def test_garbage_in_v_is_not_called_a_negation():
    chance = random.Random(1)

    def spoil(point, _):
        return le(integer(point) ^ chance.getrandbits(1) << 255, 32)

    (cause,) = causes("compress", spoil)
    assert "only the sign bits differ" in cause and "-P" not in cause


def test_right_answers_refute_a_law():
    assert causes("field_mul", sometimes(each(lambda x: x * HALF % Q))) == [""]


def test_a_cause_must_hold_for_the_failures_that_were_not_kept():
    halved = each(lambda x: x * HALF % Q)
    *_, last = kat.cases(OPERATIONS["field_neg"], count=700)
    assert "1/2" in causes("field_neg", halved, count=700)[0]

    def but_for_the_last(r, a):
        return garbage(r) if (a,) == last.inputs else halved(r)

    assert causes("field_neg", but_for_the_last, count=700) == [""]


def test_one_case_alone_gets_no_false_cause():
    """As under pytest, where each case is a test of its own."""
    for case in kat.cases(OPERATIONS["field_mul"]):
        montgomery = Reply((each(lambda x: x * HALF % Q)(*case.expected.outputs),))
        assert "carry," not in explain(case, montgomery).partition("cause")[2]
    assert "as in Montgomery" in explain(case, montgomery)
    assert explain(case, Reply(case.expected.outputs)) == ""


@pytest.mark.parametrize(
    ("name", "spoil", "id_"),
    [
        ("field_mul", each(lambda x: x + Q), "undeclared-lazy-reduction"),
        ("xadd", each(lambda x: 3 * x % Q + Q), "undeclared-lazy-reduction"),
        ("field_reduce", each(lambda x: x + Q), "unreduced-output"),
        ("scalar_reduce", lambda r, _: le(integer(r) + N, 32), "unreduced-scalar"),
        ("sign", lambda s, *_: le(integer(s[:32]) + N, 32) + s[32:], "unreduced-scalar"),
        ("qdsa_sign", lambda s, *_: s[:32] + le(integer(s[32:]) + N, 32), "unreduced-scalar"),
    ],
)
def test_an_answer_that_is_right_but_unreduced_is_told_apart(name, spoil, id_):
    assert [finding.id for finding in run([name], spoiling(**{name: spoil})).findings] == [id_]
