"""Proving that a public function gives the model's outputs, and refuses when the model does."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pymukummer.encoding import integer
from pymukummer.operations import Role
from pymukummer.schemes import SCHEMES

from ..algebra.bit_words import bits_of
from ..algebra.logic import Vector, constant
from ..algebra.words import is_zero
from ..claims.arrangements import Arrangement, blank_inputs, sharings
from ..claims.calls import Call
from ..claims.routine import Routine, Theorem
from ..verdicts import UndecidedError
from .bit_run import BitRun, bits_of_cells
from .library_contracts import LibraryContracts
from .meanings import Meanings
from .model import Outcomes, outcomes

# After a hash's other inputs, 104 bytes fill a block exactly, and 200 reach into the next one.
MESSAGE_LENGTHS = 0, 32, 104, 200
_MISALIGNED_LENGTH = 32
_LABELLED = "the secret is labelled for another use"


@dataclass(frozen=True)
class _Path:
    condition: int
    succeeds: int
    results: dict[str, Vector]


def prove_whole(routine: Routine, key_maker: Routine | None = None) -> Theorem:
    """A function that takes a key is proved for the keys that `key_maker` makes."""
    proof = _WholeProof(routine)
    if key_maker:
        proof.make_key(key_maker)
    for arrangement, length in _cases(routine):
        proof.compare(arrangement, length)
    text = "the model's outputs for all inputs" if routine.operation.outputs else "for all inputs"
    text += f", with any key that {key_maker.function.entry.name} has made" if key_maker else ""
    if routine.operation.takes_message:
        text += f", and messages of {', '.join(map(str, MESSAGE_LENGTHS))} bytes"
    text += ". It refuses exactly when the model or its general formulas do"
    if proof.excuses:
        text += f", but that it may also refuse if {', or if '.join(proof.excuses)}"
    return Theorem(text + "".join(f". But {limit}" for limit in proof.limits()))


def _cases(routine: Routine) -> Iterator[tuple[Arrangement, int]]:
    """Aligned buffers at each length, then odd addresses, then the output on each input."""
    separate, *shared = sharings(routine.machine, routine.function)
    has_message = routine.operation.takes_message
    yield from ((separate, length) for length in (MESSAGE_LENGTHS if has_message else [0]))
    in_place = [each for each in shared if not each.has_twins]
    for arrangement in (separate.at([1] * len(separate.movable)), *in_place):
        yield arrangement, _MISALIGNED_LENGTH * has_message


class _WholeProof:
    def __init__(self, routine: Routine) -> None:
        self._routine, self._meanings = routine, Meanings()
        self._logic = logic = self._meanings.logic
        self._inputs = {
            part.name: logic.inputs(8 * (part.size or max(MESSAGE_LENGTHS)))
            for part in routine.operation.inputs
        }
        self._key: dict[str, Vector] = {}
        self._has_key = 1
        self._outcomes: dict[int, Outcomes] = {}  # They are listed by the message's length.
        self.excuses: list[str] = []  # These are the reasons for refusing that the proof needed.

    def _paths(
        self, routine: Routine, arrangement: Arrangement, fields: Mapping[str, Vector]
    ) -> Iterator[_Path]:
        run = BitRun(routine.machine, self._logic, self._has_key)
        LibraryContracts(run, self._meanings, routine.callees)
        stored = blank_inputs(routine.function)
        if routine.operation.takes_message:
            stored = *stored[:-1], bytes(len(fields["message"]) // 8)
        call = Call(
            run.core, arrangement, stored, {n: run.cells(bits) for n, bits in fields.items()}
        )
        for condition in run.paths():
            call.require_good_conduct()
            run.core.require_no_variables()
            results = {name: bits_of_cells(cells) for name, cells in call.results().items()}
            # Our functions return 0 or 1, and any other status is a fault.
            succeeds, refuses = (bits_of(is_zero(call.status() - n), 1)[0] for n in (0, 1))
            self._require_never(
                "it may return another status", condition, succeeds ^ 1, refuses ^ 1
            )
            yield _Path(condition, succeeds, results)

    def make_key(self, key_maker: Routine) -> None:
        """Run it on the same secret, and from now on take it to have succeeded."""
        logic, separate = self._logic, sharings(key_maker.machine, key_maker.function)[0]
        paths = list(self._paths(key_maker, separate, {"secret": self._inputs["secret"]}))
        paths = [path for path in paths if logic.is_possible(path.condition, path.succeeds)]
        if len(paths) != 1:
            raise UndecidedError(f"{key_maker.function.entry.name} has not just one way to succeed")
        self._has_key, self._key = (
            logic.both(paths[0].condition, paths[0].succeeds),
            paths[0].results,
        )
        for mask in reversed(list(logic.masks.values())):
            if not logic.is_possible(self._has_key, mask ^ 1):
                self._key = {name: logic.given(bits, mask, 1) for name, bits in self._key.items()}

    def compare(self, arrangement: Arrangement, length: int) -> None:
        logic, operation = self._logic, self._routine.operation
        inputs = {p.name: self._inputs[p.name][: 8 * (p.size or length)] for p in operation.inputs}
        if length not in self._outcomes:
            self._outcomes[length] = outcomes(self._meanings, operation, list(inputs.values()))
        model, where = self._outcomes[length], str(arrangement)
        where += f", with a message of {length} bytes" if operation.takes_message else ""
        ever_succeeds = 0
        needless = 0  # This is 1 where the code refuses and the model answers.
        for path in self._paths(self._routine, arrangement, inputs | self._key):
            succeeds = logic.both(path.condition, path.succeeds)
            refuses = logic.both(path.condition, path.succeeds ^ 1)
            ever_succeeds = logic.either(ever_succeeds, succeeds)
            outputs = [path.results[part.name] for part in operation.outputs]
            self._require_never(
                f"it may succeed where the model refuses{where}", succeeds, model.refuses
            )
            for answer, condition in model.answers.items():
                is_right = logic.all(map(logic.equal, outputs, answer))
                self._require_never(
                    f"its output may not be the model's{where}", succeeds, condition, is_right ^ 1
                )
                needless = logic.either(needless, logic.both(refuses, condition))
            is_left = logic.any(bit for bits in path.results.values() for bit in bits)
            self._require_never(
                f"its output may not be zeros after a refusal{where}", refuses, is_left
            )
        self._meanings.field.explain_tested_bits()
        if not logic.is_possible(ever_succeeds):  # Facts that contradict each other prove anything.
            raise UndecidedError(f"it never succeeds{where}")
        self._require_excuse(needless, {**model.excuses, _LABELLED: self._is_labelled()}, where)

    def limits(self) -> list[str]:
        """The model's own words for the inputs on which it has no answer, so nothing is proved."""
        return sorted({limit for model in self._outcomes.values() for limit in model.limits})

    def _require_never(self, what: str, *bits: int) -> None:
        if self._logic.is_possible(*bits):
            raise UndecidedError(what)

    def _require_excuse(self, needless: int, excuses: dict[str, int], where: str) -> None:
        """Each needless refusal has one of these reasons. Those that are not needed are dropped."""

        def suffice(reasons: list[str]) -> bool:
            return not self._logic.is_possible(
                needless, *(excuses[reason] ^ 1 for reason in reasons)
            )

        if suffice([reason for reason in excuses if reason in self.excuses]):
            return
        needed = list(excuses)
        if not suffice(needed):
            raise UndecidedError(f"it may refuse where the model answers{where}")
        for reason in excuses:
            if reason not in self.excuses and suffice(others := [r for r in needed if r != reason]):
                needed = others
        self.excuses += [reason for reason in needed if reason not in self.excuses]

    def _is_labelled(self) -> int:
        """The library refuses a signing secret of another scheme, and any in a key exchange."""
        operation = self._routine.operation
        if operation.role is None or "secret" not in self._inputs:
            return 0
        signs = operation.role in (Role.KEYGEN, Role.SIGN)
        labels = [s.secret_label for s in SCHEMES if not (signs and s is operation.scheme)]
        secret = self._inputs["secret"]
        return self._logic.any(
            self._logic.equal(secret[: 8 * len(label)], constant(integer(label)))
            for label in labels
        )
