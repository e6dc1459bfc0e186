"""Which answers count as right."""

from pymukummer.encoding import elements, integers, le
from pymukummer.kat import Case, FailureKind, Flag, grade, rules
from pymukummer.kat.suite import suite
from pymukummer.operations import OPERATIONS
from pymukummer.params import Q


def everyday_case(name):
    return suite(OPERATIONS[name]).case_with(rules.original(OPERATIONS[name]).inputs)


def case_of(name, *inputs, flags=()):
    return Case(OPERATIONS[name], 1, "", flags, inputs, OPERATIONS[name].expect(*inputs))


def each(change):
    return lambda data, *_: elements(*map(change, integers(data)))


def test_lazy_reduction_excuses_inner_values_but_never_the_wire():
    for name, is_excused in (("field_mul", True), ("field_reduce", False), ("dh_exchange", False)):
        case = everyday_case(name)
        unreduced = (each(lambda x: x + Q)(*case.expected.outputs),)
        assert (grade(case, unreduced, lazy=True) is None) == is_excused


def test_only_projective_results_compare_up_to_scale():
    for name, is_projective in (("xadd", True), ("hadamard", False)):
        case = everyday_case(name)
        scaled = (each(lambda x: 5 * x % Q)(*case.expected.outputs),)
        assert (grade(case, scaled) is None) == is_projective
        assert grade(case, (bytes(64),), lazy=True)
        assert grade(case, (le(Q) * 4,), lazy=True)


def test_refusals_are_told_from_arithmetic():
    assert grade(everyday_case("verify"), None) is FailureKind.REFUSES
    off_surface = case_of("dh_exchange", le(5, 32), le(1) + le(2) + le(3), flags=(Flag.POLICY,))
    assert grade(off_surface, None) is None
    assert grade(off_surface, (bytes(48),)) is FailureKind.ACCEPTS


def test_an_acceptable_case_may_be_refused_but_not_answered_wrongly():
    case = case_of("field_add", le(Q), le(1))
    assert grade(case, None) is None
    assert grade(case, (le(1),)) is None
    assert grade(case, (le(2),))
