"""The model with planted mistakes, as the tests of verdicts need it."""

from dataclasses import replace

from devices.harness.rig import Model

from pymukummer.encoding import elements, integers
from pymukummer.params import Q
from pymukummer.targets.device import Problem, ProblemKind, Reply
from pymukummer.targets.judge import Plan, validate

ACCEPT, REFUSE = Reply(()), Reply(None)
CRASH = Reply.crash("a hard fault")
CLOBBER = Problem(ProblemKind.CLOBBER, "f did not preserve r4")


def run(names, alter=None, plan=None, **identity):
    return validate(Model(names, alter, **identity), plan or Plan(names))


def spoiling(**changes):
    """For each operation, a function from its first output and its inputs to a wrong output."""

    def alter(operation, inputs, placement, reply):
        if not (reply.outputs and operation.name in changes):
            return None
        first, *rest = reply.outputs
        return replace(reply, outputs=(changes[operation.name](first, *inputs) or first, *rest))

    return alter


def each(change):
    return lambda output, *_: elements(*map(change, integers(output)))


def garbage(output, *_):
    return each(lambda x: (x**3 + 12345) % Q)(output)


def summary(validation):
    return [(finding.id, finding.severity) for finding in validation.findings]
