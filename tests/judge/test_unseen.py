"""The default check against wrong implementations that were written without sight of its cases."""

import pytest
from judge.unseen import WRONG

from pymukummer.targets.devices.software.functions import Functions
from pymukummer.targets.judge import Plan, validate

# The protocol only ever passes a sign of 0 or 1, and sound code may rely on that.
TOLERATED = {"sign_byte_read_as_boolean"}


class CaughtError(BaseException):
    """This ends a run at its first failure."""


def stop_at_a_failure(tally):
    if tally.failed:
        raise CaughtError


@pytest.mark.slow
@pytest.mark.parametrize("name", WRONG)
def test_it_fails(name):
    operation, build = WRONG[name]
    device = Functions({operation: build()[0]}, lazy=False, hedged=False)
    try:
        is_caught = validate(device, Plan(), stop_at_a_failure).failed > 0
    except CaughtError:
        is_caught = True
    assert is_caught == (name not in TOLERATED)
