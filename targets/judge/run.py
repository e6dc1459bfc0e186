"""A validation from start to finish: opening the device is part of what can go wrong."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from pymukummer.errors import Error, Exit

from ..device import Device
from ..diagnosis.tally import Tally
from .grading import validate
from .plan import Plan
from .result import Stop, Validation


def open_and_validate(
    opening: AbstractContextManager[Device],
    plan: Plan,
    progress: Callable[[Tally], object] = lambda tally: None,
) -> Validation:
    """A device that cannot be reached gives a result that says so. A usage error is raised."""
    plan.check()
    try:
        with opening as device:
            return validate(device, plan, progress)
    except Error as error:
        if error.exit_code not in (Exit.LINK, Exit.INCOMPLETE):
            raise
        return Validation(None, plan, stop=Stop(str(error), error.exit_code))
    except KeyboardInterrupt:
        return Validation(None, plan, stop=Stop("interrupted", Exit.INCOMPLETE))
