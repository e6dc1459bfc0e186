"""Verdicts: on the model with planted mistakes."""

import re
from dataclasses import replace

from devices.harness.rig import Model
from judge.wrong_devices import ACCEPT, CLOBBER, CRASH, run

from pymukummer.errors import Exit
from pymukummer.kat import FailureKind, Placement, cases
from pymukummer.operations import OPERATIONS, Layer, Result
from pymukummer.targets.device import Branch, Conclusion, Reply
from pymukummer.targets.judge import Plan, validate
from pymukummer.targets.reports.terminal import as_text

DECLINE = Reply(None, declined=True)


def flipped(reply):
    first, *rest = reply.outputs
    return replace(reply, outputs=(bytes([first[0] ^ 1]) + first[1:], *rest))


def test_the_lowest_failing_layer_is_named():
    def alter(operation, inputs, placement, reply):
        return operation.name != "field_mul" and flipped(reply)

    result = run(["keygen", "scalar_reduce", "field_mul"], alter)
    assert [tally.verdict for tally in result.tallies] == ["passed", "failed", "failed"]
    assert result.lowest_failing_layer is Layer.SCALAR and result.exit_code == Exit.WRONG


def test_lax_checks_are_told_from_wrong_arithmetic():
    def lax(operation, inputs, placement, reply):
        return reply.outputs is None and Reply((bytes(48),))

    assert FailureKind.ACCEPTS in run(["dh_exchange"], lax).failure_kinds


def test_a_problem_fails_a_right_answer():
    result = run(["field_add"], lambda *call: replace(call[-1], problems=(CLOBBER,)))
    assert result.passed == 0
    assert result.failure_kinds.keys() == {FailureKind.MISBEHAVES} and "preserve r4" in as_text(
        result
    )


def test_crashes_of_one_kind_hide_no_other_fault():
    def alter(operation, inputs, placement, reply):
        return CRASH if not any(inputs[0]) else inputs[0][5] == 0xFF and flipped(reply)

    ids = [finding.id for finding in run(["field_add"], alter).findings]
    assert ids == ["field_add-wrong", "field_add-crashes"]


def test_crashes_that_take_long_give_up_their_own_kind_alone(monkeypatch):
    monkeypatch.setattr("pymukummer.targets.judge.session._SILENT_SECONDS", 0)

    def alter(operation, inputs, placement, reply):
        return CRASH if reply.outputs is None else inputs[0][0] == 1 and flipped(reply)

    result = run(["decompress"], alter)
    (tally,) = result.tallies
    assert {finding.id for finding in result.findings} >= {"decompress-crashes"}
    assert tally.skipped and "given up" in tally.gap
    accepted = [c for c in cases(tally.operation) if c.expected.result is not Result.INVALID]
    assert tally.judged - tally.failure_kinds[FailureKind.CRASHES] == len(accepted)


def test_a_device_too_slow_for_any_case_is_soon_given_up(monkeypatch):
    monkeypatch.setattr("pymukummer.targets.judge.session._SILENT_SECONDS", 0)
    asked = []
    result = run(["field_add"], lambda *call: asked.append(call) or Reply(None, undecided="slow"))
    assert len(asked) == 3 and result.exit_code == Exit.INCOMPLETE


def test_operations_that_the_device_lacks_are_not_counted_as_skipped():
    result = validate(Model(["field_neg"]), Plan())
    assert result.ok and not result.skipped and "field_mul" not in as_text(result)


def test_inputs_that_the_user_declared_out_of_range_are_declined():
    result = run(["bigint_sqr"], lambda _, inputs, *rest: inputs[0][15] > 127 and DECLINE)
    assert result.ok and result.declined
    assert run(["bigint_sqr"], lambda *_: DECLINE).exit_code == Exit.INCOMPLETE


def test_what_a_device_concludes_reaches_the_verdict():
    device = Model(["field_neg"])
    branch = Branch("fe_neg", "neg.c:7", "never taken")
    device.conclude = lambda: Conclusion(doubts=("It exited with 3.",), untaken=(branch,))
    result = validate(device, Plan())
    assert result.exit_code == Exit.INCOMPLETE and "It exited with 3." in as_text(result)
    assert "fe_neg: neg.c:7 (never taken)" in as_text(result)


def test_only_a_slow_device_with_nearly_everything_loses_the_slow_cases():
    def is_hurried(names=None, offered=OPERATIONS, **identity):
        return Plan(names).suited_to(Model(offered, **identity).identity).hurried

    protocol = [o.name for o in OPERATIONS.values() if o.layer is Layer.PROTOCOL]
    assert is_hurried() and not is_hurried(is_slow=False) and not is_hurried(offered=protocol)
    assert not is_hurried(["field_mul", "keygen", "sign", "verify"])


def test_a_fault_of_placement_fails_and_is_explained():
    result = run(["field_mul"], lambda _, __, place, reply: place != Placement() and flipped(reply))
    assert result.failed and result.passed
    assert "not with separate buffers" in as_text(result)
    (tally,) = result.tallies
    assert tally.aliased and tally.misaligned


def test_a_placement_that_was_not_arranged_is_not_blamed():
    result = run(["field_mul"], lambda *call: replace(flipped(call[-1]), placement=Placement()))
    (tally,) = result.tallies
    assert (tally.failed, tally.aliased, tally.misaligned) == (tally.cases, 0, 0)
    assert not re.search("buffer|on top", as_text(result))


def test_refusing_what_may_be_refused_checks_nothing():
    def strict(operation, inputs, placement, reply):
        return operation.expect(*inputs).result is Result.ACCEPTABLE and Reply(None)

    result = run(["field_add"], strict)
    assert result.ok and result.declined and not result.skipped
    assert result.passed == result.tallies[0].cases - result.declined
    assert f"{result.declined} declined" in as_text(result)

    copies = run(["field_reduce"], strict)
    assert copies.exit_code == Exit.INCOMPLETE and "an input of q or more" in as_text(copies)

    case = next(c for c in cases(OPERATIONS["field_add"]) if c.expected.result is Result.ACCEPTABLE)
    alone = validate(Model(alter=strict), Plan(["field_add"], tc_id=case.tc_id))
    assert (alone.exit_code, alone.passed, alone.declined) == (Exit.INCOMPLETE, 0, 1)


def test_a_device_that_refuses_everything_fails():
    assert run(["verify"], lambda *_: Reply(None)).exit_code == Exit.WRONG


def test_long_messages_are_skipped_and_said_to_be():
    result = run(["shake128"], max_message=100)
    (tally,) = result.tallies
    assert f"Untested: messages of over {tally.longest} bytes, in shake128." in as_text(result)
    assert tally.passed and tally.skipped and tally.note == "messages over 100 bytes"


def test_an_operation_asked_for_by_name_must_be_checked():
    result = validate(Model(["field_mul"]), Plan(["field_mul", "field_sqr"]))
    assert result.exit_code == Exit.INCOMPLETE and [*result.unchecked] == ["field_sqr"]


def test_a_verifier_is_not_checked_until_it_has_refused():
    empty = (case for case in cases(OPERATIONS["verify"], longest=0) if not case.message_size)
    skipped = frozenset(("verify", c.tc_id) for c in empty if c.expected.result is Result.INVALID)
    result = run(["verify"], lambda *_: ACCEPT, Plan(["verify"], skipped=skipped), max_message=0)
    assert result.passed and result.exit_code == Exit.INCOMPLETE
    assert "verify (it was not tried on an input that it must refuse)" in as_text(result)


def test_a_skipped_case_is_never_sent_and_is_named():
    plan = Plan(["shake128"], skipped=frozenset({("shake128", 1)}))
    result = run(plan.names, lambda _, inputs, *rest: not inputs[0] and CRASH, plan)
    assert result.ok and result.skipped and "--skip: shake128:1." in as_text(result)


def test_a_device_that_may_be_only_slow_is_neither_failed_nor_passed():
    slow = Reply(None, undecided="it needs a longer --timeout", remarks=("It printed a log.",))
    result = run(["shake128"], lambda _, inputs, *rest: not inputs[0] and slow)
    assert result.exit_code == Exit.INCOMPLETE and result.passed and not result.findings
    assert "longer --timeout" in as_text(result) and "It printed a log." in as_text(result)
