"""Cases built to catch particular faults. They are the same for every seed.

An operation's first cases come from the function of the same name in one of these modules. Those
that a later release added stand beside it, marked with `added_to`.
"""

from functools import cache
from inspect import getmembers, isfunction

from ...operations import Draw, Operation
from ..case import Flag, Placement, Question, Questions, flag_unreduced
from . import (
    bigint,
    both_schemes,
    comb,
    derived_keys,
    exchange,
    field,
    images,
    jacobian,
    last_fold,
    qdsa_points,
    qdsa_scheme,
    scalars,
    signatures,
    step,
    sums,
    surface,
)
from .additions import Maker, additions

_ARITHMETIC = bigint, field, sums, scalars, surface, step, jacobian, comb, qdsa_points, last_fold
_FIRMWARE = derived_keys, images
_MAKERS: dict[str, Maker] = {
    name: function
    for module in (*_ARITHMETIC, exchange, signatures, qdsa_scheme, both_schemes, *_FIRMWARE)
    for name, function in getmembers(module, isfunction)
    if function.__module__ == module.__name__
}


def _placements(operation: Operation, draw: Draw) -> Questions:
    if not operation.random:
        return
    make, flags = operation.random, (Flag.PLACEMENT,)
    for i, part in enumerate(operation.inputs):
        if operation.outputs and part.size == operation.outputs[0].size:
            comment = f"{operation.outputs[0].name} is written over {part.name}"
            yield Question(comment, flags, make(draw), Placement(alias=i))
    yield Question("every buffer at an odd address", flags, make(draw), Placement(misaligned=True))


@cache
def first_release(operation: Operation) -> tuple[Question, ...]:
    """The cases that the operation was released with. They never change, nor do their numbers."""
    draw = Draw("directed", operation.name)
    questions = *_MAKERS[operation.name](draw), *_placements(operation, draw)
    return tuple(flag_unreduced(operation, question) for question in questions)


@cache
def directed(operation: Operation) -> tuple[Question, ...]:
    first = first_release(operation)
    covered = {question.wrong_bit for question in first} - {None}
    added = (
        question for question in additions(operation.name) if question.wrong_bit not in covered
    )
    return *first, *(flag_unreduced(operation, question) for question in added)
