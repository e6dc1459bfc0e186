"""What a row of the table of operations holds."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum

from ..encoding import is_canonical
from ..errors import InputError, RefusedError
from ..schemes import MUKUMMER, Scheme
from .answers import Answer
from .draw import Draw, Inputs


class Layer(IntEnum):
    """A fault in one layer shows in those above it, so checks run from the lowest up."""

    FIELD = 1
    HASH = 2
    SCALAR = 3
    KUMMER = 4
    JACOBIAN = 5
    PROTOCOL = 6


class Form(Enum):
    """What a part holds, and so how an answer is compared."""

    BYTES = "bytes"  # These are compared exactly.
    INTEGER = "integer"  # It is little-endian, and is compared exactly.
    WIRE = "canonical elements"  # These are compared exactly, even if the device reduces lazily.
    ELEMENTS = "elements"  # These are compared modulo q if the device declares lazy reduction.
    PROJECTIVE = "projective point"  # It is compared as ELEMENTS are, and up to a nonzero scale.


class Role(StrEnum):
    """What an operation is to its scheme. Its name is the scheme's prefix and then this value."""

    DH_EXCHANGE = "dh_exchange"
    DH_KEYGEN = "dh_keygen"
    KEYGEN = "keygen"
    SIGN = "sign"
    VERIFY = "verify"


class Result(StrEnum):
    VALID = "valid"  # The device must give the outputs.
    INVALID = "invalid"  # The device must refuse.
    ACCEPTABLE = "acceptable"  # The device may refuse, but any answer must be the outputs.


@dataclass(frozen=True)
class Part:
    name: str
    size: int | None  # The size is None for a message, which always comes last.
    form: Form
    # For a point in 32 bytes: the names of bits 127 and 255, which lie above its two elements.
    sign_bits: tuple[str, ...] = ()

    @property
    def holds_elements(self) -> bool:
        return self.form in (Form.WIRE, Form.ELEMENTS, Form.PROJECTIVE)


@dataclass(frozen=True)
class Expected:
    result: Result
    outputs: tuple[bytes, ...]


@dataclass(frozen=True)
class Operation:
    name: str
    opcode: int
    layer: Layer
    inputs: tuple[Part, ...]
    outputs: tuple[Part, ...]
    model: Callable[..., Answer]
    summary: str
    random: Callable[[Draw], Inputs] | None = None
    # This is the model with a field as its first argument, so that it can run on a recorder.
    model_on: Callable[..., Answer] | None = None
    # This turns random inputs into those that a benchmark times, at the paper's sizes.
    typical: Callable[[Draw, Inputs], Inputs] = lambda _, inputs: inputs
    # If it takes a message, this gives valid inputs that end with the message that it is given.
    with_message: Callable[[Draw, bytes], Inputs] = lambda _, message: (message,)
    # It computes directly on whatever bytes it is given, so a case can aim at its carries.
    takes_any_bytes: bool = False
    # These inputs have a condition that the model does not check, so no rule may alter them.
    constrained: tuple[str, ...] = ()
    # If its first input is a scalar, this gives the outputs for any integer in that input's place.
    with_scalar: Callable[..., Inputs] | None = None
    calls: tuple[str, ...] = ()  # It is usually built from these operations.
    secrets: tuple[str, ...] = ()  # Its time must not depend on these inputs.
    # If it hashes its secret first, this gives the scalar that the inputs lead to.
    hashed_scalar: Callable[..., int] | None = None
    # What a C function may take that follows from the secret, and how to derive it.
    derived: tuple[tuple[Part, Callable[[bytes], bytes]], ...] = ()
    # The five public operations of a scheme have a role in it, and all others have None.
    role: Role | None = None
    scheme: Scheme = MUKUMMER
    is_timed: bool = False  # Every valid case should take the same time, whatever is public.
    symbol: str | None = None  # This names its function in our C library.
    known_as: str | None = None  # This regular expression matches the end of others' names for it.
    prototype: tuple[str, ...] = ()  # Its usual C arguments, if they are not outputs, then inputs.
    # Its C function usually returns a status, which is 0 unless it refuses.
    has_status: bool = False

    def __hash__(self) -> int:
        return hash(self.name)

    def check_sizes(self, inputs: tuple[bytes, ...]) -> None:
        for part, value in zip(self.inputs, inputs, strict=True):
            if part.size not in (None, len(value)):
                raise InputError(
                    f"{self.name}: {part.name} must have {part.size} bytes, not {len(value)}"
                )

    def expect(self, *inputs: bytes) -> Expected:
        """The model's answer."""
        self.check_sizes(inputs)
        try:
            outputs, may_refuse = self.model(*inputs)
        except RefusedError:
            return Expected(Result.INVALID, ())
        # A device need not take field elements outside [0, q), but must not get them wrong.
        may_refuse |= any(
            part.holds_elements and not is_canonical(value)
            for part, value in zip(self.inputs, inputs, strict=True)
        )
        return Expected(Result.ACCEPTABLE if may_refuse else Result.VALID, outputs)

    def typical_inputs(self, draw: Draw) -> Inputs:
        return self.typical(draw, self.random(draw) if self.random else ())

    def split_outputs(self, data: bytes) -> tuple[bytes, ...]:
        """Cut `output_size` bytes into the outputs."""
        parts, start = [], 0
        for part in self.outputs:
            parts.append(data[start : start + (part.size or 0)])
            start += len(parts[-1])
        return tuple(parts)

    @property
    def takes_message(self) -> bool:
        return self.inputs[-1].size is None

    @property
    def is_verifier(self) -> bool:
        return self.takes_message and not self.outputs

    @property
    def is_reduction(self) -> bool:
        """Whether reducing is its whole job, so that an input of q or more is no oddity."""
        return self.layer is Layer.FIELD and any(part.form is Form.WIRE for part in self.outputs)

    @property
    def free_inputs(self) -> list[int]:
        """The inputs that may hold any bytes. The inner formulas need points that fit together."""
        takes_points = self.layer in (Layer.KUMMER, Layer.JACOBIAN)
        return [
            i
            for i, part in enumerate(self.inputs)
            if part.name not in self.constrained and not (takes_points and part.holds_elements)
        ]

    @property
    def input_size(self) -> int:
        """The size of the inputs other than a message."""
        return sum(part.size or 0 for part in self.inputs)

    @property
    def output_size(self) -> int:
        return sum(part.size or 0 for part in self.outputs)
