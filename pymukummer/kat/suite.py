"""The cases of each operation: directed ones, those made by rules, random ones and long ones."""

import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from ..errors import InputError
from ..generic import Curve
from ..operations import OPERATIONS, Draw, Expected, Operation, pick
from . import curves, rules
from .case import Case, Flag, Question, flag_unreduced, remembered_answer
from .directed import directed
from .directed.values import patterned_inputs
from .iterated import ITERATED
from .lengths import LONGEST_MESSAGE, LengthCase, length_cases

DEFAULT_SEED = "0"
DEFAULT_COUNT = 2
MAX_COUNT = 10_000_000

Answers: TypeAlias = Mapping[tuple[bytes, ...], Expected]


def fresh_seed() -> str:
    """A seed that no implementation can have seen."""
    return secrets.token_hex(4)


def select(names: Iterable[str] | None) -> list[Operation]:
    """The named operations, or all for None, from the lowest layer up to the iterated test."""
    return pick(OPERATIONS | {ITERATED.name: ITERATED}, names)


@dataclass(frozen=True)
class Suite:
    """The vectors of one operation, made as they are read. Each can be made without the others."""

    operation: Operation
    fixed: tuple[Question, ...]  # These come first, and are the same for every seed.
    seed: str
    count: int
    curve: str | None = None  # This is set for an operation on a curve that the user named.
    longest: int = LONGEST_MESSAGE  # The cases of message length are left out above this.
    set_names: tuple[str, ...] = ()  # The files of these operations are written with its own.
    watch: Callable[[range], Iterable[int]] = iter  # It sees the cases go by, to show progress.
    answers: Answers = field(default_factory=dict)  # The model has given these already.

    def __post_init__(self) -> None:
        # The seed is written into C comments, Verilog comments and shell commands.
        if not re.fullmatch(r"[\w.+-]{1,64}", self.seed, re.ASCII):
            raise InputError("a seed is 1 to 64 letters, digits or any of _ . + -")
        if not 0 <= self.count <= MAX_COUNT:
            raise InputError(f"the count of random cases must be from 0 to {MAX_COUNT:,}")

    @cached_property
    def _cases_per_draw(self) -> int:
        """An operation that can refuse gets an altered twin after each of its random cases."""
        operation = self.operation
        return (
            0
            if not operation.random
            else 2
            if operation.has_status and operation.free_inputs
            else 1
        )

    @cached_property
    def _lengths(self) -> list[LengthCase]:
        return [case for case in length_cases(self.operation) if case.size <= self.longest]

    @cached_property
    def flags(self) -> set[Flag]:
        """The flags that its cases can have."""
        flags = {flag for question in self.fixed for flag in question.flags} | {Flag.RANDOM}
        return flags | ({Flag.LENGTH, Flag.SLOW} if self._lengths else set())

    def __len__(self) -> int:
        return len(self.fixed) + self.count * self._cases_per_draw + len(self._lengths)

    def question(self, tc_id: int) -> Question:
        if not 1 <= tc_id <= len(self):
            raise InputError(f"{self.operation.name} has no case {tc_id} with --count {self.count}")
        index, random_cases = tc_id - 1 - len(self.fixed), self.count * self._cases_per_draw
        if index < 0:
            return self.fixed[index]
        if index >= random_cases:
            return self._lengths[index - random_cases].question()
        return self._random(*divmod(index, self._cases_per_draw))

    def _random(self, index: int, is_twin: int) -> Question:
        operation = self.operation
        assert operation.random
        draw = Draw(self.seed, f"{operation.name} {index}")
        if operation.takes_any_bytes and index % 2 == 0:
            inputs = patterned_inputs(operation, draw)
            question = Question("random extreme limbs", (Flag.RANDOM, Flag.CARRY), inputs)
            return flag_unreduced(operation, question)
        question = Question("random", (Flag.RANDOM,), operation.random(draw))
        return rules.random_twin(operation, question, index, draw) if is_twin else question

    def case(self, tc_id: int) -> Case:
        return self._answered(tc_id, self.question(tc_id))

    def _answered(self, tc_id: int, question: Question) -> Case:
        operation, inputs = self.operation, question.inputs
        is_made_before = tc_id <= len(self.fixed) or question.follows
        expected = self.answers.get(inputs) or (
            remembered_answer(operation, inputs) if is_made_before else operation.expect(*inputs)
        )
        return question.answered(operation, tc_id, expected)

    def cases(self, full: bool = True) -> Iterator[Case]:
        """The cases in order. Without `full`, those that are flagged Slow are left out."""
        for tc_id in self.watch(range(1, len(self) + 1)):
            question = self.question(tc_id)
            if full or Flag.SLOW not in question.flags:
                yield self._answered(tc_id, question)

    def size(self, full: bool = True) -> int:
        """How many cases `cases` gives."""
        slow = sum(Flag.SLOW in question.flags for question in self.fixed)
        return len(self) - (0 if full else slow + sum(case.is_slow for case in self._lengths))

    def case_with(self, inputs: tuple[bytes, ...]) -> Case | None:
        """The first of the fixed cases that has these inputs."""
        numbers = (n for n, question in enumerate(self.fixed, 1) if question.inputs == inputs)
        return next(map(self.case, numbers), None)


def suite(
    operation: Operation,
    seed: str = DEFAULT_SEED,
    count: int = DEFAULT_COUNT,
    longest: int = LONGEST_MESSAGE,
) -> Suite:
    fixed = directed(operation) + rules.by_rules(operation)
    return Suite(operation, fixed, seed, count, longest=longest)


def curve_suites(name_or_path: str, names: list[str] | None, seed: str, count: int) -> list[Suite]:
    """The named operations, or all for None, on a curve that the user names."""
    curve = curves.load(name_or_path)
    line = curves.to_line(curve)
    return [
        Suite(row.operation, row.questions(), seed, count, line) for row in curve_rows(curve, names)
    ]


def curve_rows(curve: Curve, names: list[str] | None) -> list[curves.Row]:
    return pick({row.operation.name: row for row in curves.rows(curve)}, names)


def cases(
    operation: Operation,
    seed: str = DEFAULT_SEED,
    count: int = DEFAULT_COUNT,
    full: bool = True,
    longest: int = LONGEST_MESSAGE,
) -> Iterator[Case]:
    return suite(operation, seed, count, longest).cases(full)
