"""Running the model's own functions on unknown bytes, along each of their paths.

The model takes its field as an argument, so that needs only a stand-in. Its bytes and integers get
stand-ins here too, and a few of its functions are replaced while it runs: `_replacements` lists
them all.
"""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial, partialmethod, reduce
from itertools import accumulate
from operator import add, mul, sub
from typing import Any, NoReturn
from unittest.mock import patch

from pymukummer import encoding, jacobian, kummer, sig
from pymukummer import field as chains
from pymukummer.errors import InputError, RefusedError
from pymukummer.operations import Operation
from pymukummer.oracle.curve import group
from pymukummer.params import N, Q
from pymukummer.schemes.qdsa import formulas as qdsa

from ..algebra.expressions import Element
from ..algebra.logic import Vector, constant, padded, trimmed
from ..verdicts import UndecidedError
from .keccak import ROUNDS, shake128
from .meanings import Meanings

# A checked build also refuses in these cases, which no glitch-free run is known to reach.
OFF_CURVE = "the model's own point is off the curve"
OFF_SURFACE = "the model's own point is off the surface, has a zero coordinate or has order 1 or 2"
RECODED_KEY = "the decoded key has another encoding"
SAME_U1 = "[h]Q has the u1 of Q"
SAME_LANE = "Keccak's last lane comes back unchanged"


@dataclass
class Outcomes:
    """What the model does, as conditions on the inputs. Where none holds, it has no answer."""

    answers: dict[tuple[Vector, ...], int] = field(default_factory=dict)  # For each, its condition.
    refuses: int = 0
    limits: set[str] = field(default_factory=set)  # These say where it has no answer.
    # For each reason that code may give for refusing where the model answers, its condition.
    excuses: dict[str, int] = field(default_factory=dict)


def outcomes(meanings: Meanings, operation: Operation, inputs: Sequence[Vector]) -> Outcomes:
    """The model is run again for each way in which its `if` statements can go."""
    assert operation.model_on
    logic, found, waiting = meanings.logic, Outcomes(), [dict[int, bool]()]
    while waiting:
        run = _Run(meanings, waiting.pop(), waiting)
        try:
            with _replaced(_replacements(run)):
                outputs = operation.model_on(run, *(_Bytes(run, bits) for bits in inputs)).outputs
        except RefusedError:
            found.refuses = logic.either(found.refuses, run.condition())
        except InputError as error:
            found.limits.add(str(error))
        else:
            answer = tuple(map(_bits_of_bytes, outputs))
            found.answers[answer] = logic.either(found.answers.get(answer, 0), run.condition())
            for reason, bit in run.excuses:
                found.excuses[reason] = logic.either(found.excuses.get(reason, 0), bit)
    return found


def _replacements(run: "_Run") -> dict[Any, Callable[..., Any]]:
    return {
        # These convert between bytes and integers.
        encoding.integer: lambda data: _Integer(run, _bits_of_bytes(data)),
        encoding.le: run.le,
        encoding.elements: lambda *values: reduce(add, map(run.le, values)),
        sig.ExpandedKey: lambda data: _Key(run, _bits_of_bytes(data)),
        # The ladder's loop is the function that the proof of mk_ladder_steps is about.
        kummer.ladder: partial(run.ladder, kummer.ladder),
        # The model turns to Cantor's algorithm where its formulas fail. Code must refuse there.
        group: _refuse,
        # These only note an excuse, and otherwise do what they always do.
        jacobian.pack: partial(run.pack, jacobian.pack),
        qdsa.pack: partial(run.pack_qdsa, qdsa.pack),
        jacobian.decompress_general: partial(run.decompress, jacobian.decompress_general),
        jacobian.add_general: partial(run.add, jacobian.add_general),
    }


def _replaced(replacements: dict[Any, Callable[..., Any]]) -> ExitStack:
    """Replace these functions in each module of formulas that has imported them."""
    stack = ExitStack()
    for module in list(sys.modules.values()):
        names = vars(module)
        if module is encoding or names.get("HOLDS_FORMULAS"):
            for original, replacement in replacements.items():
                if names.get(name := original.__name__) is original:
                    stack.enter_context(patch.object(module, name, replacement))
    return stack


def _refuse(*_: object) -> NoReturn:
    raise RefusedError("the general formulas do not cover these inputs")


def _bits_of_bytes(data: "_Bytes | bytes") -> Vector:
    if isinstance(data, _Bytes):
        return data.bits
    return constant(int.from_bytes(data, "little"), 8 * len(data))


def _bits_of_integer(x: "_Integer | int") -> Vector:
    return x.bits if isinstance(x, _Integer) else constant(int(x))


class _Run:
    """One path through the model. It is also the `ConcreteField` that the model computes on."""

    q = Q
    inv, powminhalf = chains.invert, chains.powminhalf

    def __init__(
        self, meanings: Meanings, choices: dict[int, bool], waiting: list[dict[int, bool]]
    ) -> None:
        self.meanings, self.logic, self._field = meanings, meanings.logic, meanings.field
        self._choices, self._waiting = choices, waiting
        self.excuses: list[tuple[str, int]] = []
        self._decoded: Sequence[Element] = ()
        self.curve = chains.FQ.curve.lift(lambda _, value: self.constant(value))

    def holds(self, bit: int) -> bool:
        """The path takes a new condition to be true, and leaves the other case for a later run."""
        if bit > 1 and bit not in self._choices:
            self._waiting.append(self._choices | {bit: False})
            self._choices[bit] = True
        return self._choices.get(bit, bit == 1)

    def condition(self) -> int:
        return self.logic.all(bit ^ (not is_true) for bit, is_true in self._choices.items())

    # --- The field ---

    def constant(self, value: int) -> Element:
        return self._field.constant(value)

    def element(self, value: "_Integer | int") -> Element:
        return self._field.of(_bits_of_integer(value))

    def value(self, x: "Element | _Integer | int") -> "_Integer | int":
        return _Integer(self, self._field.canonical(x)) if isinstance(x, Element) else x

    def reduce(self, x: Element) -> Element:
        return x

    def lsb(self, x: Element) -> "_Integer":
        return _Integer(self, self._field.canonical(x)[:1])

    def is_zero(self, x: Element) -> "_Integer":
        return _Integer(self, (self.logic.any(self._field.canonical(x)) ^ 1,))

    def select(self, bit: "_Integer | int", if_zero: Element, if_one: Element) -> Element:
        return self._field.select(_bit(bit), if_zero, if_one)

    def hash(self, *parts: "_Bytes | bytes") -> "_Bytes":
        def permuted(state: Vector) -> Vector:
            _, *later = accumulate(range(ROUNDS), self.meanings.keccak_round, initial=state)
            repeats = (self.logic.equal(state[-64:], after[-64:]) for after in later[-3:])
            self.excuses.append((SAME_LANE, self.logic.any(repeats)))
            return later[-1]

        message = tuple(bit for part in parts for bit in _bits_of_bytes(part))
        return _Bytes(self, shake128(message, self.logic.differ, permuted))

    # --- The replaced functions ---

    def le(self, value: "_Integer | int", size: int = encoding.ELEMENT_SIZE) -> "_Bytes":
        if len(bits := trimmed(_bits_of_integer(value))) > 8 * size:
            raise UndecidedError("a number of the model may not fit its bytes")
        return _Bytes(self, padded(bits, 8 * size))

    def ladder(self, real: Callable[..., Any], F: "_Run", bits: Sequence[Any], wrapped: Any) -> Any:
        first, second = real(F, [], wrapped)  # With no bits, it gives the points that it starts on.
        points = self.meanings.ladder(list(map(_bit, reversed(bits))), [*first, *second, *wrapped])
        return tuple(points[:4]), tuple(points[4:])

    def pack(self, real: Callable[..., Any], F: "_Run", P: Any) -> Any:
        self.excuses.append((OFF_CURVE, _bit(jacobian.is_on_curve(F, P)) ^ 1))  # type: ignore[arg-type]
        return real(F, P)

    def pack_qdsa(self, real: Callable[..., Any], F: Any, P: Any) -> Any:
        is_sound = kummer.is_on_surface(F, P) & kummer.is_wrappable(F, P)
        is_sound &= kummer.has_small_order(F, P) ^ 1
        self.excuses.append((OFF_SURFACE, _bit(is_sound) ^ 1))
        return real(F, P)

    def decompress(self, real: Callable[..., Any], F: "_Run", u1: Any, u0: Any, *signs: Any) -> Any:
        self._decoded, ok = real(F, u1, u0, *signs)
        again = jacobian.compress_general(F, self._decoded)  # type: ignore[arg-type]
        is_same = self.logic.equal(list(map(_bit, again)), list(map(_bit, signs)))
        self.excuses.append((RECODED_KEY, is_same ^ 1))
        return self._decoded, ok

    def add(self, real: Callable[..., Any], F: "_Run", hQ: Any, sP: Any) -> Any:
        first, second = (self._field.canonical(P[0]) for P in (hQ, self._decoded))
        self.excuses.append((SAME_U1, self.logic.equal(first, second)))
        return real(F, hQ, sP)


def _bit(x: "_Integer | int") -> int:
    (bit,) = trimmed(_bits_of_integer(x)) or (0,)
    return bit


class _Integer:
    """An integer of the model. After a product or a difference it is known only modulo N."""

    def __init__(self, run: _Run, value: Vector | Element) -> None:
        self._run, self._value = run, value

    @property
    def bits(self) -> Vector:
        if isinstance(self._value, Element):
            raise UndecidedError("the model uses the bits of a scalar that it has not reduced")
        return self._value

    def _scalar(self, x: "_Integer | int") -> Element:
        if isinstance(x, _Integer) and isinstance(x._value, Element):
            return x._value
        return self._run.meanings.scalars.of(_bits_of_integer(x))

    def _arithmetic(self, operator: Callable[..., Element], other: "_Integer | int") -> "_Integer":
        return _Integer(self._run, operator(self._scalar(self), self._scalar(other)))

    def _logic(self, gate: str, other: "_Integer | int") -> "_Integer":
        x, y = self.bits, _bits_of_integer(other)
        pairs = padded(x, len(y)), padded(y, len(x))
        return _Integer(self._run, tuple(map(getattr(self._run.logic, gate), *pairs)))

    __sub__ = partialmethod(_arithmetic, sub)
    __mul__ = __rmul__ = partialmethod(_arithmetic, mul)
    __and__ = __rand__ = partialmethod(_logic, "both")
    __or__ = __ror__ = partialmethod(_logic, "either")
    __xor__ = __rxor__ = partialmethod(_logic, "differ")

    def __mod__(self, modulus: int) -> "_Integer":
        if modulus != N:
            raise UndecidedError("the model reduces a number by another modulus than N")
        return _Integer(self._run, self._run.meanings.scalars.canonical(self._scalar(self)))

    def __divmod__(self, power_of_two: int) -> tuple["_Integer", "_Integer"]:
        if power_of_two.bit_count() != 1:
            raise UndecidedError("the model divides by a number that is no power of two")
        return self >> power_of_two.bit_length() - 1, self & power_of_two - 1

    def __lshift__(self, k: int) -> "_Integer":
        return _Integer(self._run, (0,) * k + self.bits)

    def __rshift__(self, k: int) -> "_Integer":
        return _Integer(self._run, self.bits[k:])

    def __bool__(self) -> bool:
        return self._run.holds(self._run.logic.any(self.bits))

    def __lt__(self, other: "_Integer | int") -> bool:
        return self._run.holds(self._run.logic.less(self.bits, _bits_of_integer(other)))

    def __ge__(self, other: "_Integer | int") -> bool:
        return not self < other

    def __eq__(self, other: Any) -> bool:
        return self._run.holds(self._run.logic.equal(self.bits, _bits_of_integer(other)))


class _Bytes:
    def __init__(self, run: _Run, bits: Vector) -> None:
        self._run, self.bits = run, bits

    def __len__(self) -> int:
        return len(self.bits) // 8

    def __getitem__(self, span: slice) -> "_Bytes":
        indices = range(len(self))[span]
        return _Bytes(
            self._run, tuple(bit for n in indices for bit in self.bits[8 * n : 8 * n + 8])
        )

    def __add__(self, other: "_Bytes | bytes") -> "_Bytes":
        return _Bytes(self._run, self.bits + _bits_of_bytes(other))

    def __eq__(self, other: Any) -> bool:
        is_equal = self._run.logic.equal(self.bits, _bits_of_bytes(other))
        return len(self) == len(other) and self._run.holds(is_equal)


class _Key(_Bytes):
    prefix, d, public = (vars(sig.ExpandedKey)[name] for name in ("prefix", "d", "public"))
