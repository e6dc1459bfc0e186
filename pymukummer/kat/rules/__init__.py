"""Cases that every operation gets, made from its row of the table. No seed changes them.

`padding` has what real memory and files hold. `sequences` has calls that try a device's memory.
"""

from functools import cache

from ...operations import Operation
from ..case import Question, flag_unreduced
from ..directed import directed
from .padding import blank, padded
from .scaling import normalised
from .sequences import first_again, original, random_twin, refusals, twins

__all__ = ["blank", "by_rules", "original", "random_twin"]


@cache
def by_rules(operation: Operation) -> tuple[Question, ...]:
    if not operation.random:
        return ()
    before = directed(operation)
    made = (
        *padded(operation, before),
        *normalised(operation),
        *twins(operation),
        *refusals(operation, before),
        *first_again(operation, before),
    )
    return tuple(flag_unreduced(operation, question) for question in made)
