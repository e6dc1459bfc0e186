"""Verdicts: on the model with planted mistakes."""

import re
from dataclasses import replace

from devices.harness.rig import Model
from judge.wrong_devices import ACCEPT, CLOBBER, CRASH, run

from pymukummer.errors import Exit
from pymukummer.kat import Fault, Placement, cases
from pymukummer.operations import OPERATIONS, Layer, Result
from pymukummer.targets.device import Reply
from pymukummer.targets.judge import Plan, validate
from pymukummer.targets.reports.terminal import as_text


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

    assert Fault.ACCEPTS in run(["dh_exchange"], lax).faults


def test_a_problem_fails_a_right_answer():
    result = run(["field_add"], lambda *call: replace(call[-1], problems=(CLOBBER,)))
    assert result.passed == 0
    assert result.faults.keys() == {Fault.MISBEHAVES} and "preserve r4" in as_text(result)


def test_an_operation_that_keeps_crashing_is_given_up():
    def alter(operation, inputs, placement, reply):
        return operation.name == "field_add" and CRASH

    add, sub = run(["field_add", "field_sub"], alter).tallies
    assert add.faults == {Fault.CRASHES: 3}
    assert add.skipped and "given up" in add.gap and sub.verdict == "passed"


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
    result = run(["verify"], lambda *_: ACCEPT, max_message=0)
    assert result.passed and result.exit_code == Exit.INCOMPLETE
    assert "verify (it was not tried on an input that it must refuse)" in as_text(result)


def test_a_skipped_case_is_never_sent_and_is_named():
    plan = Plan(["shake128"], skipped=frozenset({("shake128", 1)}))
    result = run(plan.names, lambda _, inputs, *rest: not inputs[0] and CRASH, plan)
    assert result.ok and result.skipped == 1 and "--skip: shake128:1." in as_text(result)


def test_a_device_that_may_be_only_slow_is_neither_failed_nor_passed():
    slow = Reply(None, undecided="it needs a longer --timeout", remarks=("It printed a log.",))
    result = run(["shake128"], lambda _, inputs, *rest: not inputs[0] and slow)
    assert result.exit_code == Exit.INCOMPLETE and result.passed and not result.findings
    assert "longer --timeout" in as_text(result) and "It printed a log." in as_text(result)
