import pytest

from support import interop_cases


@pytest.mark.parametrize("case", interop_cases(), ids=lambda c: f"{c.operation.name}-{c.tc_id}")
def test_model_gives_the_recorded_answer(case):
    assert case.operation.expect(*case.inputs) == case.expected
