"""Choosing which instructions to skip, and what became of each try."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import cycle, islice
from typing import NamedTuple

from pymukummer.kat import DEFAULT_SEED

from ..bench.measure import WrongAnswerError
from ..sim.machine import Call
from ..sim.skips import UNSKIPPABLE, Ending, Skipper
from . import attacks
from .attacks import Attempt
from .subjects import Staged, Subject, Values

DEFAULT_SKIPS = 2000
# An instruction that runs at most this often in a call is skipped every time. A verifier's number
# is lower, because it is called for each of many forgeries.
FEW, FEW_IN_A_VERIFIER = 16, 4

_PATIENCE = 2  # a try that takes this many times as long as an honest request is a hang
_SPARSEST = 8  # the sample takes at most one in this many of a call's instructions


class Outcome(StrEnum):
    HARMLESS = "harmless"  # the right answer, which for a bad signature is a refusal
    REFUSED = "refused"  # though the request should have been answered
    CRASHED = "crashed"  # or hung
    ESCAPED = "escaped"  # a wrong result was given out or accepted, or the key overwritten


class Escape(NamedTuple):
    address: int  # of the instruction that was skipped
    place: str  # its function and offset
    attempt: str
    reveals_key: bool
    outputs: Values
    overwrote_key: bool = False


@dataclass
class Campaign:
    subject: Subject
    sample: int = DEFAULT_SKIPS  # how many skips to draw from loops
    seed: str = DEFAULT_SEED
    # The places where a rare instruction is always skipped. The others are sampled, as loops are.
    is_exhaustive: Callable[[str], bool] = lambda place: True
    progress: Callable[[str, int, int], object] = lambda *_: None

    outcomes: Counter[Outcome] = field(default_factory=Counter, init=False)
    escapes: list[Escape] = field(default_factory=list, init=False)
    accepted_anyway: list[str] = field(default_factory=list, init=False)  # with no skip at all
    reached: set[int] = field(default_factory=set, init=False)  # addresses that clean runs execute
    tried: set[int] = field(default_factory=set, init=False)

    @property
    def skips(self) -> int:
        return self.outcomes.total()

    @property
    def is_of_signing(self) -> bool:
        return self.subject.operation.takes_message and bool(self.subject.operation.outputs)

    @property
    def keys_revealed(self) -> int:
        return sum(escape.reveals_key for escape in self.escapes)

    @property
    def let_something_out(self) -> bool:
        return bool(self.escapes or self.accepted_anyway)

    def run(self) -> "Campaign":
        self._chance = random.Random(self.seed)
        self._limit = _PATIENCE * self._honest_length()
        subject = self.subject
        attempts = attacks.attempts(
            subject.operation, self.seed, subject.takes_any_key, subject.identity.max_message
        )
        left = self.sample
        for number, attempt in enumerate(attempts):
            task = f"{self.subject.name} {number + 1}/{len(attempts)}"
            left -= self._attack(attempt, math.ceil(left / (len(attempts) - number)), task)
        return self

    def _honest_length(self) -> int:
        operation = self.subject.operation
        inputs = attacks.honest(operation, self.seed)
        staged = self.subject.stage(inputs)
        calls = [staged.machine.call(function, *given) for function, given in staged.calls]
        outputs = None if any(call.crash for call in calls) else staged.outputs(calls[-1])
        if outputs != operation.expect(*inputs).outputs and not self._is_hedged(inputs, outputs):
            raise WrongAnswerError(f"{self.subject.name} is wrong with no skip: validate it first")
        return sum(call.cycles for call in calls)

    def _is_hedged(self, inputs: Values, outputs: Values | None) -> bool:
        """Whether this is a signature that a hedged signer may give, whatever its random bytes."""
        return (
            self.subject.identity.hedged
            and self.is_of_signing
            and outputs is not None
            and len(outputs) == 1
            and attacks.is_another_signature(self.subject.operation, inputs, outputs[0])
        )

    def _attack(self, attempt: Attempt, sample: int, task: str) -> int:
        """Skip in each of the attempt's calls. It returns how much of the sample it used."""
        staged = self.subject.stage(attempt.inputs)
        clean = staged.outputs(self._call_each(staged, 0)[-1])
        if clean == ():
            self.accepted_anyway.append(attempt.comment)
            return 0
        staged, used = self.subject.stage(attempt.inputs), 0
        locate, key = staged.machine.executable.locate, staged.key()
        for place, (function, arguments) in enumerate(staged.calls):
            skipper = Skipper(staged.machine, function, arguments)
            share = math.ceil((sample - used) / (len(staged.calls) - place))
            share = min(share, len(skipper.trace) // _SPARSEST)
            steps, used = self._choose(skipper.trace, share, locate), used + share
            sequels: dict[Values, tuple[Call, Values | None]] = {}
            for done, (step, ending, call) in enumerate(skipper.tries(steps, self._limit)):
                self.progress(task, done, len(steps))
                overwrote_key = ending is Ending.RETURNED and not place and staged.key() != key
                if ending is Ending.RETURNED and staged.calls[place + 1 :]:
                    call, outputs = self._finish(staged, place + 1, sequels)
                else:
                    outputs = clean if ending is Ending.REJOINED else staged.outputs(call)
                if ending is Ending.STOPPED or call.crash:
                    self.outcomes[Outcome.CRASHED] += 1
                    continue
                is_right = outputs == clean or self._is_hedged(attempt.inputs, outputs)
                if overwrote_key or not (is_right or outputs is None):
                    wrong = None if is_right else outputs
                    self._note_escape(skipper.trace[step], locate, attempt, wrong, overwrote_key)
                else:
                    self.outcomes[Outcome.HARMLESS if is_right else Outcome.REFUSED] += 1
        return used

    def _finish(
        self, staged: Staged, first: int, known: dict[Values, tuple[Call, Values | None]]
    ) -> tuple[Call, Values | None]:
        """The last of the calls that remain, and its outputs. They depend only on the variables and
        buffers, which most tries leave in one of a few ways."""
        staged.fetch_pieces()
        memory = tuple(content for _, content in staged.machine.snapshot(stack=0))
        if memory not in known:
            last = self._call_each(staged, first)[-1]
            known[memory] = last, staged.outputs(last)
        return known[memory]

    def _call_each(self, staged: Staged, first: int) -> list[Call]:
        """The calls from this one on, with no skip, until one crashes."""
        calls: list[Call] = []
        for function, arguments in staged.calls[first:]:
            if not (calls and calls[-1].crash):
                calls.append(staged.machine.call(function, *arguments, limit=self._limit))
        return calls

    def _note_escape(
        self,
        address: int,
        locate: Callable[[int], str],
        attempt: Attempt,
        wrong: Values | None,
        overwrote_key: bool,
    ) -> None:
        reveals = False
        if wrong and self.is_of_signing:
            reveals = attacks.reveals_key(self.subject.operation, attempt.inputs, wrong[0])
        self.escapes.append(
            Escape(address, locate(address), attempt.comment, reveals, wrong or (), overwrote_key)
        )
        self.outcomes[Outcome.ESCAPED] += 1

    def _some_runs(self, runs: int, count: int) -> set[int]:
        """Which of an instruction's runs to skip. The first and the last are each as likely as all
        the others together, since a loop is most often wrong at its ends."""
        drawn = self._chance.sample(range(runs), min(count, runs))
        if count < runs:
            ends = self._chance.sample([0, runs - 1, drawn[0]], 3)
            drawn = [*dict.fromkeys([*ends, *drawn])]
        return set(drawn[:count])

    def _choose(self, trace: Sequence[int], sample: int, locate: Callable[[int], str]) -> list[int]:
        """Every step at a rare address, and a sample that gives each other address an equal part.

        A uniform sample would be nearly all multiplication, where every skip has the same effect.
        """
        runs = {address: n for address, n in Counter(trace).items() if not address & UNSKIPPABLE}
        few = FEW_IN_A_VERIFIER if self.subject.operation.is_verifier else FEW
        rare = {a for a, n in runs.items() if n <= few and self.is_exhaustive(locate(a))}
        others = sorted(runs.keys() - rare)
        self._chance.shuffle(others)
        others.sort(key=self.tried.__contains__)  # those that no earlier attempt has tried first
        shares = Counter(islice(cycle(others), sample)) + Counter(dict.fromkeys(rare, few))
        wanted = {address: self._some_runs(runs[address], n) for address, n in shares.items()}
        self.reached |= runs.keys()
        self.tried |= wanted.keys()

        steps, seen = [], defaultdict[int, int](int)
        for step, address in enumerate(trace):
            if address in wanted:
                if seen[address] in wanted[address]:
                    steps.append(step)
                seen[address] += 1
        return steps
