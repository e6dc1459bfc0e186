"""What a function must compute: the model's own function, run on the recorder."""

from collections.abc import Sequence
from itertools import chain

from pymukummer.analysis.tape import ChainTape
from pymukummer.encoding import integer, integers
from pymukummer.errors import Error
from pymukummer.operations import Draw, Operation, Part
from pymukummer.params import Q

from ..algebra.expressions import Expression, Expressions
from ..verdicts import UndecidedError


def numbers(part: Part, data: bytes) -> tuple[int, ...]:
    return integers(data) if part.holds_elements else (integer(data),)


def is_polynomial(operation: Operation) -> bool:
    count = sum(len(numbers(part, bytes(part.size or 0))) for part in operation.inputs)
    try:
        specify(operation, Expressions(Q), [{}] * count)
    except (UndecidedError, Error):
        return False
    return True


def specify(
    operation: Operation, field: Expressions, inputs: Sequence[Expression]
) -> list[Expression]:
    """The elements of all outputs, from the numbers in all inputs.

    The model takes and gives bytes. So it runs on random ones, and each input and output is
    recognised on the tape by its value.
    """
    assert operation.model_on
    draw, tape = Draw("", operation.name), ChainTape()
    sample = [draw.bytes(part.size or 0) for part in operation.inputs]
    outputs = operation.model_on(tape, *sample).outputs
    values = chain(*map(numbers, operation.inputs, sample))
    given = {value % Q: x for value, x in zip(values, inputs, strict=True)}
    steps: list[Expression] = []
    for step in tape.steps:
        operands = [steps[operand.index] for operand in step.operands]
        match step.kind:
            case "input" if step.result in given:
                x = given[step.result]
            case "constant":
                x = field.of({(): step.result})
            case "add" | "sub":
                x = field.combine((1, operands[0]), (1 if step.kind == "add" else -1, operands[1]))
            case "neg" | "mul_small":
                x = field.combine((-1 if step.kind == "neg" else step.factor, operands[0]))
            case "mul" | "sqr":
                x = field.multiply(operands[0], operands[-1])
            case _:
                raise UndecidedError("the model's function is not a polynomial in its inputs")
        steps.append(x)
    by_value = {step.result: x for step, x in zip(tape.steps, steps, strict=True)}
    return [by_value[value] for value in integers(b"".join(outputs))]
