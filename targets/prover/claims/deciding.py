"""The three claims about a function, and the way from each to its verdict."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, combinations
from typing import ClassVar

from pymukummer.errors import InputError
from pymukummer.operations.draw import Inputs
from pymukummer.plumbing.files import read_bytes

from ...toolchain.executable import MAX_BYTES
from ...toolchain.source_lines import SourceLines
from ..verdicts import Aspect, Outcome, UndecidedError, Verdict
from .arrangements import Arrangement
from .routine import Routine
from .survey import secret_inputs, typical_inputs
from .trials import Trial, Trials

_SECRETS_TRIED = 8
_ARRANGEMENTS_TRIED = 4


def verdicts(routine: Routine) -> Iterator[Verdict]:
    """Results that are not claimed still get a verdict if they are seen to be wrong."""
    arithmetic = Arithmetic(routine)
    if routine.method:
        yield arithmetic.decide()
    else:
        with suppress(UndecidedError):
            yield from filter(None, [arithmetic.test()])
    yield Conduct(routine).decide()
    if secret_inputs(routine.function):
        yield ConstantTime(routine).decide()


def refutations(routine: Routine, inputs: Sequence[Inputs]) -> list[Verdict]:
    """The refutations that the emulator gives on these inputs."""
    claims: list[Claim] = [Arithmetic(routine), Conduct(routine), ConstantTime(routine)]
    for one in inputs:
        claims[0].trials.require_runnable(one)
    found = [verdict for claim in claims if (verdict := claim.replay(inputs))]
    if not found and not routine.method and len(inputs) < 2:
        raise InputError("a difference in time needs two sets of inputs: give --replay twice")
    return found


class Claim(ABC):
    ASPECT: ClassVar[Aspect]

    def __init__(self, routine: Routine) -> None:
        self.routine = routine

    @cached_property
    def trials(self) -> Trials:
        return Trials(self.routine)

    @abstractmethod
    def prove(self) -> str:
        """What is proved, or else UndecidedError."""

    @abstractmethod
    def test(self) -> Verdict | None:
        """The refutation, if the trials that come before a proof give one."""

    def search(self, error: UndecidedError) -> Verdict | None:
        """The refutation, if one can be found now that the proof has failed in this way."""
        suspects = self.trials.everywhere(error.suspects)
        return self.refute(chain(self.trials.further(), suspects), error.place)

    def decide(self) -> Verdict:
        try:
            return self.test() or self._verdict(Outcome.PROVED, self.prove())
        except UndecidedError as error:
            with suppress(UndecidedError):
                if refuted := self.search(error):
                    return refuted
            return self._verdict(Outcome.UNDECIDED, str(error), place=error.place)

    def replay(self, inputs: Sequence[Inputs]) -> Verdict | None:
        return self.refute(self.trials.everywhere(inputs, is_moved=True))

    def refute(self, trials: Iterable[Trial], place: int | None = None) -> Verdict | None:
        if failure := self.trials.failure(self.ASPECT, trials):
            detail = f"{failure.text}{failure.trial}"
            return self._verdict(Outcome.REFUTED, detail, failure.trial.inputs, place=place)
        return None

    def _scope(self) -> str:
        """The inputs that a run on marks has covered."""
        routine, survey = self.routine, self.routine.survey
        scope = "all inputs"
        if survey.fixed:
            scope = f"every secret, with one ordinary {' and '.join(survey.fixed)}"
        if routine.operation.takes_message:
            scope += f", with a message of {len(typical_inputs(routine.function)[-1])} bytes"
        if routine.function.misaligned:
            scope += ", at every alignment"
        return scope + routine.proviso()

    def _verdict(
        self, outcome: Outcome, detail: str, *inputs: Inputs, place: int | None = None
    ) -> Verdict:
        routine, instruction, source = self.routine, None, None
        if place is not None:
            instruction = routine.machine.executable.locate(place)
            source = SourceLines(read_bytes(routine.device.map.program.elf, MAX_BYTES)).at(place)
        names = [part.name for part in routine.operation.inputs]
        shown = tuple(dict(zip(names, map(bytes.hex, one), strict=True)) for one in inputs)
        subject = routine.operation.name, self.ASPECT, routine.function.entry.name
        return Verdict(*subject, outcome, detail, instruction, source, shown)


class Arithmetic(Claim):
    """The function gives the model's answer."""

    ASPECT = Aspect.ARITHMETIC

    def test(self) -> Verdict | None:
        return self.refute(self.trials.first())

    def prove(self) -> str:
        return self.routine.theorem().statement + self.routine.proviso()


class Conduct(Claim):
    """The function keeps the calling convention, and writes only where it may."""

    ASPECT = Aspect.CONDUCT

    def test(self) -> Verdict | None:
        return self.refute(self.trials.ordinary() if self.routine.scope else [])

    def prove(self) -> str:
        self.routine.require_good_conduct()
        return f"no stray write and no lost register for {self.routine.scope or self._scope()}"

    def search(self, error: UndecidedError) -> Verdict | None:
        return self.refute(chain(self.trials.first(), self.trials.further()), error.place)


class ConstantTime(Claim):
    """No branch, no address and no instruction's time depends on a secret."""

    ASPECT = Aspect.TIME

    def test(self) -> Verdict | None:
        return None

    def prove(self) -> str:
        routine = self.routine
        if routine.scope:
            routine.theorem()
            return f"the same branches and addresses for {routine.scope}"
        survey = routine.survey
        for leak, arrangement in survey.leaks:
            raise UndecidedError(f"{leak.reason}{arrangement}", leak.place)
        if survey.stop:
            raise survey.stop
        # A run that fails early, or whose map is wrong, may never have used the secret.
        if failure := self.trials.failure(Aspect.ARITHMETIC, self.trials.ordinary()):
            reason = "its answer to an ordinary input is wrong, so the run may not use the secret"
            raise UndecidedError(f"{reason}{failure.trial}")
        if not survey.has_public_timing:
            return f"the same branches and addresses for {self._scope()}"
        names = [part.name for part in routine.operation.inputs]
        public = [name for name in names if name not in secret_inputs(routine.function)]
        public += ["status"] if routine.function.public_status else []
        public += [f"result of {symbol.name}" for symbol in routine.function.public_results]
        return f"only the {' and the '.join(public)} can affect its time, for {self._scope()}"

    def search(self, error: UndecidedError) -> Verdict | None:
        function = self.routine.function
        secrets, ordinary = secret_inputs(function), typical_inputs(function)
        for arrangement in self._leaky_arrangements():
            for n in range(_SECRETS_TRIED):
                drawn = zip(
                    function.operation.inputs,
                    ordinary,
                    typical_inputs(function, str(n)),
                    strict=True,
                )
                other = tuple(new if part.name in secrets else old for part, old, new in drawn)
                if refuted := self._compare(ordinary, other, arrangement):
                    return refuted
        return None

    def replay(self, inputs: Sequence[Inputs]) -> Verdict | None:
        pairs = list(combinations(inputs, 2)) if secret_inputs(self.routine.function) else []
        arrangements = self._leaky_arrangements() if pairs else []
        found = (self._compare(*pair, each) for each in arrangements for pair in pairs)
        return next(filter(None, found), None)

    def _leaky_arrangements(self) -> list[Arrangement]:
        found = {str(each): each for _, each in self.routine.survey.leaks}
        return list(found.values())[:_ARRANGEMENTS_TRIED]

    def _compare(self, first: Inputs, second: Inputs, arrangement: Arrangement) -> Verdict | None:
        """The refutation, if two inputs that differ only in their secrets take different paths."""
        function, pair = (
            self.routine.function,
            (arrangement.shared(first), arrangement.shared(second)),
        )
        changed = {
            p.name for p, a, b in zip(function.operation.inputs, *pair, strict=True) if a != b
        }
        if not changed <= set(secret_inputs(function)):
            return None
        place = self.trials.parting(*(Trial(one, arrangement) for one in pair))
        # The runs may rightly part at a branch on a value that the map calls public.
        if place not in {leak.place for leak, _ in self.routine.survey.leaks} and (
            place is None or function.public_results
        ):
            return None
        detail = f"the emulator takes different branches for two secrets{arrangement}"
        return self._verdict(Outcome.REFUTED, detail, *pair, place=place)
