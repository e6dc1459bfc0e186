"""One operation's failures are filed under another's only on evidence."""

from dataclasses import replace

import pytest
from devices.harness.rig import Model
from judge.wrong_devices import each, garbage, run, spoiling, summary

from pymukummer.encoding import integer, le
from pymukummer.kat import matches, rules
from pymukummer.operations import OPERATIONS, Layer
from pymukummer.operations.substitution import answer_with
from pymukummer.params import N, Q
from pymukummer.targets.device import InnerCall
from pymukummer.targets.judge import Plan, validate

TOP = le(2**128 - 1)


def built_on(name, faulty):
    """A device whose every operation really calls this faulty one."""
    callee = OPERATIONS[name]

    def alter(operation, inputs, placement, reply):
        outputs = answer_with(callee, lambda given: faulty(*given), operation, inputs)
        return replace(reply, outputs=outputs)

    return alter


def lossy_product(a, b):
    product = integer(a) * integer(b) % Q
    return (le((product - 2**64 * (product % 3 == 0)) % Q),)


def negation(r, a):
    return a == TOP and le(5)


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_model_is_unchanged_by_a_substitute_that_is_right(name):
    operation = OPERATIONS[name]
    inputs = rules.original(operation).inputs
    through_the_field = ["bigint_red"] if operation.layer < Layer.JACOBIAN else []
    for callee in map(OPERATIONS.get, [*operation.calls[:3], *through_the_field]):
        outputs = answer_with(callee, lambda x, o=callee: o.expect(*x).outputs, operation, inputs)
        expected = operation.expect(*inputs).outputs
        assert all(
            matches(*x, lazy=False) for x in zip(operation.outputs, expected, outputs, strict=False)
        )


@pytest.mark.parametrize("accepted", [(), ("field_mul-wrong",)])
def test_callers_are_listed_under_the_fault_that_gives_their_wrong_answers(accepted):
    names = ["field_mul", "field_invert", "unwrap", "xadd"]
    result = run(names, built_on("field_mul", lossy_product), Plan(names, accepted=accepted))
    (finding,) = result.findings
    assert (finding.id, finding.dependents) == ("field_mul-wrong", tuple(names[1:]))
    assert result.ok == bool(accepted)


def test_accepting_a_fault_does_not_cover_a_caller_that_is_wrong_by_itself():
    def half(signature, *_):
        return signature[0] & 1 and signature[:32] + le(integer(signature[32:]) ^ 2, 32)

    plan = Plan(["field_neg", "qdsa_sign"], accepted=frozenset({"unreduced-input"}))
    result = run(plan.names, spoiling(field_neg=negation, qdsa_sign=half), plan, lazy=True)
    assert summary(result) == [("qdsa_sign-wrong", "high"), ("unreduced-input", "low")]
    assert not result.ok


def test_accepting_a_fault_needs_evidence_for_every_failure_under_it():
    honest, names = built_on("field_mul", lossy_product), ["field_mul", "xadd"]
    odd_one = Plan().suite(OPERATIONS["xadd"]).case(9).inputs

    def alter(operation, inputs, placement, reply):
        if inputs == odd_one:
            return replace(reply, outputs=(garbage(*reply.outputs),))
        return honest(operation, inputs, placement, reply)

    assert not run(names, alter, Plan(names, accepted=frozenset({"field_mul-wrong"}))).ok


def test_a_likeness_between_two_operations_is_no_reason_to_accept_both():
    def lossy(output, a, b):
        return a[4:8] == b"\xff" * 4 and each(lambda x: (x - 2**64) % Q)(output)

    plan = Plan(["field_add", "field_sub"], accepted=frozenset({"field_add-wrong"}))
    result = run(plan.names, spoiling(field_add=lossy, field_sub=lossy), plan)
    assert [finding.id for finding in result.findings if not finding.accepted] == [
        "field_sub-wrong"
    ]


def test_a_shared_secret_from_an_unreduced_scalar_is_not_blamed_on_the_field():
    reducing = built_on("scalar_reduce", lambda wide: (le(integer(wide) % (2 * N), 32),))
    negating = spoiling(field_neg=negation)

    def alter(operation, *call):
        return negating(operation, *call) or (call[-1].outputs and reducing(operation, *call))

    result = run(["field_neg", "scalar_reduce", "dh_exchange"], alter, lazy=True)
    assert summary(result) == [("unreduced-scalar", "high"), ("unreduced-input", "low")]
    assert result.findings[0].dependents == ("dh_exchange",)
    alone = run(["field_neg", "dh_exchange"], alter, lazy=True)
    assert summary(alone) == [("dh_exchange-wrong", "high"), ("unreduced-input", "low")]
    assert "the secret is not fully reduced" in alone.findings[0].cause


@pytest.mark.parametrize(("seen", "count"), [(le(5), 1), (le(Q - 1), 2)])
def test_an_inner_call_that_went_wrong_is_evidence(seen, count):
    device = Model(["field_neg", "project"], spoiling(field_neg=negation, project=garbage))
    device.inner_calls = lambda *_: [InnerCall((TOP,), (seen,))]
    findings = validate(device, Plan()).findings
    assert len(findings) == count and findings[0].severity == "high"
    assert "The protocol sends none" not in findings[0].effect
