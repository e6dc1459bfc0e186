"""What the rules share: inputs with one part changed, and what the model says of them."""

from functools import cache

from ...errors import InputError
from ...operations import Draw, Operation, Result
from ...operations.draw import Inputs
from ..case import Flag, Question, Questions, remembered_answer

_MESSAGE_SIZE = 200  # Its twins then share more than a block of the hash with it.


def _everyday_draw() -> Draw:
    return Draw("everyday", "inputs")


def everyday_secret() -> bytes:
    """The secret of the everyday inputs, which is the first thing that any operation draws."""
    return _everyday_draw().bytes(32)


@cache
def everyday_inputs(operation: Operation, message: bytes | None = None) -> Inputs:
    """Valid inputs. All operations draw the same bytes, so they share a secret and a message."""
    assert operation.random
    draw = _everyday_draw()
    if not operation.takes_message:
        return operation.random(draw)
    usual = Draw("everyday", "message").bytes(_MESSAGE_SIZE)
    return operation.with_message(draw, usual if message is None else message)


def with_input(inputs: Inputs, index: int, value: bytes) -> Inputs:
    changed = list(inputs)
    changed[index] = value
    return tuple(changed)


def result_of(operation: Operation, inputs: Inputs) -> Result | None:
    """None means that the operation has no defined answer, so that no case may ask for one."""
    try:
        return remembered_answer(operation, inputs).result
    except InputError:
        return None


def altered(operation: Operation, comment: str, inputs: Inputs, *flags: Flag) -> Questions:
    """The question with these inputs, if it has an answer. A refusal gets the flag for its kind."""
    if (result := result_of(operation, inputs)) is not None:
        refusal = Flag.FORGERY if operation.is_verifier else Flag.POLICY
        yield Question(comment, flags, inputs).flagged(refusal, result is Result.INVALID)
