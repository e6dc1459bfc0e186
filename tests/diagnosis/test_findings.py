"""Failures become one finding for each cause, with a severity that is true."""

from dataclasses import replace

import pytest
from judge.wrong_devices import (
    ACCEPT,
    CLOBBER,
    CRASH,
    REFUSE,
    each,
    garbage,
    run,
    spoiling,
    summary,
)

from pymukummer import sig
from pymukummer.encoding import elements, integer, integers, le
from pymukummer.errors import Exit
from pymukummer.kat.case import remembered_answer
from pymukummer.operations import OPERATIONS, Result
from pymukummer.params import N, Q
from pymukummer.targets.device import Reply
from pymukummer.targets.judge import Plan
from pymukummer.targets.reports.terminal import as_text

TOP = 2**128 - 1


def on_other_inputs(change):
    """It computes rightly, but on inputs that it has misread."""

    def alter(operation, inputs, placement, reply):
        expected = remembered_answer(operation, change(*inputs))
        return REFUSE if expected.result is Result.INVALID else Reply(expected.outputs)

    return alter


def plus_q(output, *_):
    return output[0] % 2 and each(lambda x: x + Q)(output)


def no_checks(operation, inputs, placement, reply):
    return inputs[0] == bytes(32) and ACCEPT


def when_aliased(operation, inputs, placement, reply):
    return placement.alias is not None and replace(reply, outputs=(garbage(*reply.outputs),))


def at_the_top(output, a, *_):
    return TOP in integers(a) and each(lambda x: (x - 2) % Q)(output)


def clobbering(operation, inputs, placement, reply):
    return replace(reply, problems=(CLOBBER,))


def on_odd_blocks(operation, inputs, placement, reply):
    return placement.misaligned and len(inputs[-1]) >= 168 and replace(CRASH, placement=placement)


# The nine that published firmware has had: what shows each, the fault, and its one finding.
KNOWN = [
    ("scalarmult dh_exchange", spoiling(scalarmult=plus_q, dh_exchange=plus_q),
        "unreduced-output", "high"),
    ("field_reduce scalar_reduce", spoiling(
        field_reduce=lambda r, a: a == le(Q) and a,
        scalar_reduce=lambda r, wide: integer(wide) == N and wide[:32]),
        "modulus-not-reduced", "low"),
    ("shake128 sign verify", lambda _, inputs, *rest: not inputs[-1] and CRASH,
        "empty-message", "high"),
    ("verify", on_other_inputs(lambda key, s, m: (key, le(integer(s[:32]) % N, 32) + s[32:], m)),
        "verify-malleable", "critical"),
    ("verify", no_checks, "verify-degenerate-key", "critical"),
    ("field_sub field_mul xadd", when_aliased, "aliased-buffers", "medium"),
    ("field_neg field_mul_small hadamard",
        spoiling(field_neg=at_the_top, field_mul_small=at_the_top, hadamard=at_the_top),
        "unreduced-input", "low"),
    ("field_add field_mul keygen", clobbering, "clobbered-registers", "medium"),
    ("shake128 sign verify", on_odd_blocks, "misaligned-buffers", "high"),
]  # fmt: skip


@pytest.mark.parametrize(("names", "fault", "id_", "severity"), KNOWN, ids=[k[2] for k in KNOWN])
def test_a_known_fault_is_one_finding(names, fault, id_, severity):
    result = run(names.split(), fault, Plan(names.split(), count=4))
    assert summary(result) == [(id_, severity)]
    assert sorted(result.findings[0].operations) == sorted(names.split())
    assert result.findings[0].cases == result.failed


def test_a_length_that_wraps_is_a_forgery():
    def wrapped(*inputs):
        return *inputs[:-1], inputs[-1][: len(inputs[-1]) & 0x3FF]

    result = run(["shake128", "sign", "verify"], on_other_inputs(wrapped), max_message=1100)
    assert summary(result) == [("verify-long-message", "critical"), ("long-message", "high")]
    assert result.findings[1].operations == ("shake128", "sign")


def test_a_verifier_that_accepts_anything_is_one_finding_even_if_it_also_clobbers():
    result = run(["verify"], lambda *_: replace(ACCEPT, problems=(CLOBBER,)))
    assert summary(result) == [("verify-forgery", "critical"), ("clobbered-registers", "medium")]
    assert result.findings[0].cause == "it refused no signature at all"


def test_accepting_any_qdsa_signature_whose_r_is_zero_is_critical():
    def alter(operation, inputs, *rest):
        return inputs[1][:32] == bytes(32) and integer(inputs[1][32:]) > 1 and ACCEPT

    assert ("qdsa_verify-forgery", "critical") in summary(run(["qdsa_verify"], alter))


def test_accepting_the_signature_of_all_zeros_is_critical():
    result = run(["verify"], lambda _, inputs, *rest: inputs[1] == bytes(48) and ACCEPT)
    assert summary(result) == [("verify-forgery", "critical")]


def test_an_inverted_status_is_recognised():
    result = run(["verify"], lambda *call: ACCEPT if call[-1].outputs is None else REFUSE)
    (finding,) = result.findings
    assert "every verdict is the opposite" in finding.cause


def test_callers_that_fail_for_no_known_reason_keep_findings_of_their_own():
    names = ["field_add", "field_mul", "unwrap", "wrap", "project", "xadd"]
    result = run(names, spoiling(**dict.fromkeys(names[1:], garbage)))
    first, *others = result.findings
    assert (first.id, first.dependents) == ("field_mul-wrong", ())
    assert [(f.id, f.may_follow) for f in others] == [(f"{n}-wrong", first.id) for n in names[2:]]
    assert as_text(result).count("simplest") == 1 and "HIGH xadd-wrong" in as_text(result)


def rarely(output, a, *_):
    return a[4:8] == b"\xff" * 4 and each(lambda x: (x - 2**64) % Q)(output)


def test_a_rare_fault_does_not_hide_an_unrelated_one_above_it():
    names = ["field_mul", "unwrap", "wrap", "project", "xadd"]
    result = run(names, spoiling(field_mul=rarely, project=garbage))
    assert summary(result) == [("field_mul-wrong", "high"), ("project-wrong", "high")]


def test_a_forgery_is_never_listed_under_a_lesser_finding():
    wrong = spoiling(shake128=garbage)
    plan = Plan(["shake128", "verify"], accepted=frozenset({"shake128-wrong"}))
    result = run(plan.names, lambda *call: wrong(*call) or ACCEPT, plan)
    assert summary(result)[0] == ("verify-forgery", "critical") and not result.ok


def test_one_misunderstanding_in_many_operations_is_one_finding():
    names = ["field_add", "field_neg", "field_mul"]

    def big_endian(operation, inputs, placement, reply):
        return Reply((operation.expect(*(x[::-1] for x in inputs)).outputs[0][::-1],))

    (finding,) = run(names, big_endian).findings
    assert finding.operations == tuple(names) and "in inputs and outputs" in finding.cause


def test_a_carry_that_operations_share_is_one_finding():
    result = run(["field_add", "field_sub"], spoiling(field_add=rarely, field_sub=rarely))
    assert [finding.operations for finding in result.findings] == [("field_add", "field_sub")]


def test_q_for_0_is_low_whatever_else_is_offered():
    zero_as_q = each(lambda x: x or Q)
    for names, faulty in (
        (["scalarmult"], 0),
        (["field_reduce", "scalarmult"], 0),
        (["field_reduce", "scalarmult"], 1),
    ):
        fault = spoiling(**dict.fromkeys(names[faulty:], zero_as_q))
        assert summary(run(names, fault)) == [("modulus-not-reduced", "low")]


def test_a_carry_lost_in_a_fused_step_is_high_though_only_unreduced_inputs_show_it():
    def loses_a_carry(output, p, *_):
        return integers(p) == (Q, Q + 1, Q, 1) and garbage(output)

    result = run(["xdbladd"], spoiling(xdbladd=loses_a_carry), lazy=True)
    assert summary(result) == [("xdbladd-wrong", "high")]


@pytest.mark.parametrize(("spare", "id_"), [(0, "unreduced-input"), (Q, "field_neg-wrong")])
def test_an_unreduced_input_matters_if_the_device_itself_gives_such_values(spare, id_):
    def negation(r, a):
        return le(5) if integer(a) >> 126 == 3 and integer(a) < 2 * Q else le(integer(r) + spare)

    assert [f.id for f in run(["field_neg"], spoiling(field_neg=negation), lazy=True).findings] == [
        id_
    ]


def test_a_note_on_a_register_is_not_shown_as_the_evidence_for_a_forgery():
    result = run(["qdsa_verify"], lambda *_: replace(ACCEPT, problems=(CLOBBER,)))
    assert [finding.seen for finding in result.findings] == [(), (CLOBBER.text,)]


def test_a_missing_check_is_medium():
    result = run(["dh_exchange"], lambda *call: call[-1].outputs is None and Reply((bytes(48),)))
    assert summary(result) == [("dh_exchange-missing-check", "medium")]


def test_aliasing_that_was_never_promised_is_low():
    result = run(
        ["field_mul"], lambda *call: replace(when_aliased(*call) or call[-1], promised=False)
    )
    assert summary(result) == [("aliased-buffers", "low")]


def test_accepting_a_crash_does_not_excuse_the_cases_that_never_ran():
    plan = Plan(["field_add"], accepted=frozenset({"field_add-crashes"}))
    assert run(plan.names, lambda *_: CRASH, plan).exit_code == Exit.INCOMPLETE


def test_a_hash_that_is_wrong_from_its_second_block_says_so():
    result = run(["shake128"], spoiling(shake128=lambda h, m: len(m) >= 168 and sig.H(m[1:])))
    assert result.findings[0].cause == "the shortest message that fails has 168 bytes"


def test_the_simplest_case_is_shown():
    (finding,) = run(["field_neg"], spoiling(field_neg=garbage)).findings
    assert finding.example.case.inputs == (elements(0),)
    assert finding.example.case.operation is OPERATIONS["field_neg"]
