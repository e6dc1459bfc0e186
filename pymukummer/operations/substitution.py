"""The model, with someone else's function in place of one of the operations that it is built on.

If that gives a device's wrong answer, the device's fault in the lower operation explains it.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from .. import dh
from ..encoding import integer, le
from ..errors import RefusedError
from ..field import FQ, Bit, PrimeField, invert, powminhalf
from ..kummer import scalar_bits
from ..params import COFACTOR, THETA, Element, Q
from .draw import Inputs
from .operation import Operation, Result
from .table import OPERATIONS

_Call: TypeAlias = Callable[..., Inputs]  # It takes an operation's name, and then its inputs.

_SMALL = 2**16  # field_mul_small takes the constants below this.
_IDENTITY = b"".join(le(x % Q) for x in THETA)


def answer_with(
    callee: Operation,
    substitute: Callable[[Inputs], Inputs | None],
    operation: Operation,
    inputs: Inputs,
) -> Inputs | None:
    """The operation's outputs if `substitute` does the callee's work. None stands for a refusal."""

    def call(name: str, *given: bytes) -> Inputs:
        row = OPERATIONS[name]
        if row is callee:
            if (outputs := substitute(given)) is None:
                raise RefusedError(f"{name} refused")
            return outputs
        recipe, steps = _RECIPES.get(name, (None, ()))
        if recipe and callee.name in steps:
            return recipe(call, *given)
        assert row.model_on
        is_primitive = name in _OF_THE_FIELD or not field_is_affected
        return row.model_on(FQ if is_primitive else field, *given).outputs

    field, field_is_affected = _CallingField(call), callee.name in (*_OF_THE_FIELD, *_BIGINT)
    try:
        return call(operation.name, *inputs)
    except RefusedError:
        return None


class _Element:
    """A field element whose arithmetic is done by calling the table's operations."""

    def __init__(self, call: _Call, data: bytes) -> None:
        self._call, self.data = call, data

    def _apply(self, name: str, *operands: Any) -> "_Element":
        given = (x.data if isinstance(x, _Element) else le(x % Q) for x in operands)
        return _Element(self._call, *self._call(name, *given))

    def __add__(self, other: Any) -> "_Element":
        return self._apply("field_add", self, other)

    def __sub__(self, other: Any) -> "_Element":
        return self._apply("field_sub", self, other)

    def __rsub__(self, other: Any) -> "_Element":
        return self._apply("field_sub", other, self)

    def __neg__(self) -> "_Element":
        return self._apply("field_neg", self)

    def __pow__(self, two: int) -> "_Element":
        return self._apply("field_sqr", self)

    def __mul__(self, other: Any) -> "_Element":
        if isinstance(other, _Element) or abs(other) >= _SMALL:
            return self._apply("field_mul", self, other)
        (product,) = self._call("field_mul_small", self.data, le(abs(other), 2))
        return -_Element(self._call, product) if other < 0 else _Element(self._call, product)

    __radd__, __rmul__ = __add__, __mul__


class _CallingField(PrimeField):
    def __init__(self, call: _Call) -> None:
        self.q, self.curve, self._call = Q, FQ.curve, call

    def element(self, value: int) -> Element:
        return _Element(self._call, le(value if 0 <= value < 2**128 else value % Q))

    constant = element

    def value(self, x: Element | Bit) -> int:
        if not isinstance(x, _Element):
            return FQ.value(x)
        return integer(*self._call("field_reduce", x.data))

    def reduce(self, x: Element) -> Element:
        return x

    def is_zero(self, x: Element) -> Bit:
        return int(self.value(x) == 0)

    def inv(self, x: Element) -> Element:
        return _Element(self._call, *self._call("field_invert", x.data))

    def powminhalf(self, x: Element) -> Element:
        return _Element(self._call, *self._call("field_powminhalf", x.data))

    def hash(self, *parts: bytes) -> bytes:
        return self._call("shake128", b"".join(parts))[0]


def _by_chain(chain: Callable[..., Element]) -> Callable[[_Call, bytes], Inputs]:
    return lambda call, a: (chain(_CallingField(call), _Element(call, a)).data,)


def _ladder(call: _Call, scalar: bytes, wrapped: bytes, bits: bytes) -> Inputs:
    pair = _IDENTITY, *call("unwrap", wrapped)
    for bit in scalar_bits(integer(scalar), bits[0]):
        order = -1 if bit else 1
        pair = call("xdbladd", *pair[::order], wrapped)[::order]
    return pair


def _multiple(call: _Call, scalar: bytes, wrapped: bytes, bits: int) -> bytes:
    return call("ladder", scalar, wrapped, le(bits, 1))[0]


def _scalarmult(call: _Call, scalar: bytes, point: bytes, bits: int = dh.RAW_SCALAR_BITS) -> Inputs:
    return call("wrap", _multiple(call, scalar, point, bits))


def _reduced(call: _Call, scalar: int) -> tuple[bytes, int]:
    """The scalar as the callee reduces it, and a number of bits that holds all of it."""
    (reduced,) = call("scalar_reduce", le(scalar, 64))
    return reduced, min(max(integer(reduced).bit_length(), dh.RAW_SCALAR_BITS - 1), 255)


def _dh_exchange(call: _Call, secret: bytes, point: bytes = dh.BASE_POINT) -> Inputs:
    if OPERATIONS["dh_exchange"].expect(secret, point).result is Result.INVALID:
        raise RefusedError("the model refuses these inputs")
    scalar, bits = _reduced(call, integer(secret))
    if bits > dh.RAW_SCALAR_BITS:
        return _scalarmult(call, scalar, point, bits)
    return call("scalarmult", scalar, point)


def _qdsa_dh_exchange(call: _Call, secret: bytes, point: bytes) -> Inputs:
    scalar, bits = _reduced(call, integer(secret))
    (wrapped,) = call("wrap", *call("qdsa_decompress", point))
    return call("qdsa_compress", _multiple(call, scalar, wrapped, bits))


def _keygen(call: _Call, secret: bytes) -> Inputs:
    scalar, _ = _reduced(call, COFACTOR * integer(FQ.hash(secret)[32:]))
    return call("compress", *call("base_scalarmult", scalar))


# The model's formulas reach these operations through their field.
_ARITHMETIC = "field_add", "field_sub", "field_neg", "field_mul", "field_sqr", "field_mul_small"
_OF_THE_FIELD = *_ARITHMETIC, "field_reduce", "field_invert", "field_powminhalf", "shake128"
_BIGINT = "bigint_mul", "bigint_sqr", "bigint_red"
_PRODUCTS = "field_mul", "field_sqr", *_BIGINT
_OF_A_LADDER = "unwrap", "xdbladd", "ladder", "wrap"
_OF_AN_EXCHANGE = *_OF_A_LADDER, "scalar_reduce", "scalarmult"
# They reach the others directly. So for these callees, an operation is spelled out as calls.
_RECIPES: dict[str, tuple[Callable[..., Inputs] | None, tuple[str, ...]]] = {
    "field_mul": (lambda call, a, b: call("bigint_red", *call("bigint_mul", a, b)), _BIGINT),
    "field_sqr": (lambda call, a: call("bigint_red", *call("bigint_sqr", a)), _BIGINT),
    "field_invert": (_by_chain(invert), _PRODUCTS),
    "field_powminhalf": (_by_chain(powminhalf), _PRODUCTS),
    "ladder": (_ladder, _OF_A_LADDER),
    "scalarmult": (_scalarmult, _OF_A_LADDER),
    "dh_exchange": (_dh_exchange, _OF_AN_EXCHANGE),
    "dh_keygen": (_dh_exchange, _OF_AN_EXCHANGE),
    "qdsa_dh_exchange": (
        _qdsa_dh_exchange, (*_OF_A_LADDER, "scalar_reduce", "qdsa_compress", "qdsa_decompress")),
    "keygen": (_keygen, ("scalar_reduce", "base_scalarmult", "compress")),
}  # fmt: skip
