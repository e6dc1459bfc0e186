"""The table of operations: all that is known about each. `Operation` explains the columns.

Vectors, benchmarks, the device protocol and its C dispatch all come from this table. Opcodes
and layouts are part of the protocol: add to them, never change them.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeAlias, TypeVar

from .. import jacobian, manifest, sig
from ..encoding import ELEMENT_SIZE, le
from ..errors import InputError
from ..field import FQ
from ..oracle.cantor import Divisor
from ..params import N, Q
from ..schemes import MUKUMMER, QDSA, Scheme
from . import answers as model
from . import draw
from . import firmware_answers as firmware
from . import qdsa_answers as qdsa
from .operation import Form, Layer, Operation, Part, Role

_T = TypeVar("_T")
_Model: TypeAlias = Callable[..., model.Answer]


def _elements(name: str, count: int = 1, form: Form = Form.ELEMENTS) -> Part:
    return Part(name, count * ELEMENT_SIZE, form)


def _kummer(name: str, count: int = 4) -> Part:
    return _elements(name, count, Form.PROJECTIVE)


def _mumford(name: str) -> Part:
    return _elements(name, 4)


def _integer(name: str, size: int) -> Part:
    return Part(name, size, Form.INTEGER)


def _encoded(name: str, scheme: Scheme) -> Part:
    return Part(name, 32, Form.BYTES, scheme.sign_bits)


_A, _B, _R = _elements("a"), _elements("b"), _elements("r")
_WRAPPED = _elements("wrapped", 3)
_SCALAR = _integer("scalar", 32)
_SECRET = Part("secret", 32, Form.BYTES)
_MESSAGE = Part("message", None, Form.BYTES)
_POINT, _SHARED = _elements("point", 3, Form.WIRE), _elements("shared", 3, Form.WIRE)
_ARITHMETIC = "field_add", "field_sub", "field_neg", "field_mul", "field_sqr", "field_mul_small"
# How the names of functions on integers and on field elements begin in C.
_BIGINT = r"(?:big_?int|bn|mp)_?"
_FE = r"(?:^|(?:fe|gfe?|fp|fq|field)\d*_?)"


def _row(
    opcode: int,
    answer: _Model,
    inputs: list[Part],
    outputs: list[Part],
    **columns: Any,
) -> Operation:
    """A row, named and described by the model's function. The opcode's high digit is its layer."""
    name, layer, summary = answer.__name__, Layer(opcode >> 4), answer.__doc__ or ""
    parts, on_fq = (tuple(inputs), tuple(outputs)), partial(answer, FQ)
    return Operation(name, opcode, layer, *parts, on_fq, summary, model_on=answer, **columns)


def _typical_message(d: draw.Draw, inputs: draw.Inputs) -> draw.Inputs:
    return *inputs[:-1], d.bytes(draw.TYPICAL_MESSAGE_SIZE)


def _scheme_row(
    opcode: int,
    answer: _Model,
    scheme: Scheme,
    role: Role,
    parts: tuple[list[Part], list[Part]],
    **columns: Any,
) -> Operation:
    symbol = scheme.c_prefix + role
    return _row(opcode, answer, *parts, scheme=scheme, role=role, symbol=symbol, **columns)


def _from_secret(scheme: Scheme) -> tuple[tuple[Part, Callable[[bytes], bytes]], ...]:
    expanded = Part("expanded_secret", 64, Form.BYTES)
    public = _encoded("public", scheme)
    return (expanded, sig.H), (public, lambda secret: scheme.test_key(secret).public)


def _signature(scheme: Scheme) -> Part:
    return Part("signature", scheme.signature_size, Form.BYTES)


def _exchange(
    opcode: int,
    answer: _Model,
    scheme: Scheme,
    point: Part,
    shared: Part,
    encode: Callable[[Divisor], bytes],
    **columns: Any,
) -> Operation:
    return _scheme_row(
        opcode, answer, scheme, Role.DH_EXCHANGE, ([_integer("secret", 32), point], [shared]),
        random=lambda d: (d.bytes(32), encode(d.point())),
        secrets=("secret",), is_timed=True, has_status=True, **columns,
    )  # fmt: skip


def _exchange_keygen(
    opcode: int, answer: _Model, scheme: Scheme, point: Part, **columns: Any
) -> Operation:
    return _scheme_row(
        opcode, answer, scheme, Role.DH_KEYGEN, ([_integer("secret", 32)], [point]),
        random=lambda d: (d.bytes(32),),
        secrets=("secret",), is_timed=True, has_status=True, **columns,
    )  # fmt: skip


def _keygen(opcode: int, answer: _Model, scheme: Scheme, **columns: Any) -> Operation:
    return _scheme_row(
        opcode, answer, scheme, Role.KEYGEN, ([_SECRET], [_encoded("public", scheme)]),
        random=lambda d: (d.bytes(32),),
        secrets=("secret",), is_timed=True, derived=_from_secret(scheme),
        hashed_scalar=scheme.key_scalar, **columns,
    )  # fmt: skip


def _sign(opcode: int, answer: _Model, scheme: Scheme, **columns: Any) -> Operation:
    return _scheme_row(
        opcode, answer, scheme, Role.SIGN, ([_SECRET, _MESSAGE], [_signature(scheme)]),
        random=lambda d: (d.bytes(32), draw.message(d)), typical=_typical_message,
        with_message=lambda d, message: (d.bytes(32), message),
        secrets=("secret",), derived=_from_secret(scheme), hashed_scalar=scheme.nonce, **columns,
    )  # fmt: skip


def _verify(opcode: int, answer: _Model, scheme: Scheme, **columns: Any) -> Operation:
    return _scheme_row(
        opcode, answer, scheme, Role.VERIFY,
        ([_encoded("public", scheme), _signature(scheme), _MESSAGE], []),
        random=lambda d: scheme.signed(d.bytes(32), draw.message(d)),
        typical=lambda d, _: scheme.signed(d.bytes(32), d.bytes(draw.TYPICAL_MESSAGE_SIZE)),
        with_message=lambda d, message: scheme.signed(d.bytes(32), message),
        has_status=True, prototype=("public", "message", "size_t length", "signature"), **columns,
    )  # fmt: skip


_ROWS = (
    _row(0x1B, model.bigint_mul, [_integer("a", 16), _integer("b", 16)], [_integer("r", 32)],
        random=lambda d: (d.bytes(16), d.bytes(16)), takes_any_bytes=True,
        known_as=_BIGINT + "mul(?:_?128)?|mul_?128"),
    _row(0x1C, model.bigint_sqr, [_integer("a", 16)], [_integer("r", 32)],
        random=lambda d: (d.bytes(16),), takes_any_bytes=True,
        known_as=_BIGINT + "(?:sqr|square)(?:_?128)?|sqr_?128"),
    _row(0x1D, model.bigint_red, [_integer("wide", 32)], [_R],
        random=lambda d: (le(d.element() * d.element(), 32),),
        known_as=_BIGINT + "red(?:uce)?"),
    _row(0x10, model.field_reduce, [_A], [_elements("r", 1, Form.WIRE)],
        random=lambda d: (d.bytes(16),), takes_any_bytes=True, secrets=("a",),
        symbol="mk_fe_freeze",
        known_as=_FE + "(?:freeze|reduce|canonical|canonicali[sz]e|normali[sz]e)"),
    _row(0x11, model.field_add, [_A, _B], [_R],
        random=lambda d: draw.field_inputs(d, 2), takes_any_bytes=True, secrets=("a", "b"),
        symbol="mk_fe_add", known_as=_FE + "add"),
    _row(0x12, model.field_sub, [_A, _B], [_R],
        random=lambda d: draw.field_inputs(d, 2), takes_any_bytes=True, secrets=("a", "b"),
        symbol="mk_fe_sub", known_as=_FE + "(?:sub|subtract)"),
    _row(0x13, model.field_neg, [_A], [_R],
        random=lambda d: draw.field_inputs(d, 1), takes_any_bytes=True, secrets=("a",),
        symbol="mk_fe_neg", known_as=_FE + "(?:neg|negate)"),
    _row(0x14, model.field_mul, [_A, _B], [_R],
        random=lambda d: draw.field_inputs(d, 2), takes_any_bytes=True, secrets=("a", "b"),
        calls=("bigint_mul", "bigint_red"), symbol="mk_fe_mul",
        known_as=_FE + "(?:mul|mult|multiply)"),
    _row(0x15, model.field_sqr, [_A], [_R],
        random=lambda d: draw.field_inputs(d, 1), takes_any_bytes=True, secrets=("a",),
        calls=("bigint_sqr", "bigint_red"), symbol="mk_fe_sqr",
        known_as=_FE + "(?:sq|sqr|square)"),
    _row(0x16, model.field_mul_small, [_A, _integer("c", 2)], [_R],
        random=lambda d: (le(d.element()), d.bytes(2)), takes_any_bytes=True, secrets=("a",),
        symbol="mk_fe_mul_small", known_as=_FE + "mul_?(?:small|const|constant|c|16|word)"),
    _row(0x17, model.hadamard, [_elements("v", 4)], [_elements("r", 4)],
        random=lambda d: (b"".join(draw.field_inputs(d, 4)),), takes_any_bytes=True,
        calls=("field_add", "field_sub"), secrets=("v",), symbol="mk_hadamard", known_as="hdmrd"),
    _row(0x1E, model.field_mul_sums, [_elements("v", 4)], [_elements("r", 4)],
        random=lambda d: (b"".join(draw.field_inputs(d, 4)),), takes_any_bytes=True,
        calls=("field_add", "field_sub", "field_mul", "field_sqr")),
    _row(0x1F, model.hadamard_mul,
        [_elements("u", 4), _elements("v", 4)], [_elements("product", 4), _elements("square", 4)],
        random=lambda d: tuple(b"".join(draw.field_inputs(d, 4)) for _ in "uv"),
        takes_any_bytes=True, calls=("hadamard", "field_mul_sums")),
    _row(0x18, model.field_invert, [_A], [_R],
        random=lambda d: draw.field_inputs(d, 1), calls=("field_mul", "field_sqr"), secrets=("a",),
        known_as=_FE + "(?:inv|invert|inverse)"),
    _row(0x19, model.field_powminhalf, [_A], [_R],
        random=lambda d: draw.field_inputs(d, 1), calls=("field_mul", "field_sqr"), secrets=("a",),
        known_as="pow_?min_?half"),
    _row(0x1A, model.field_sqrtinv,
        [_A, _B, _integer("sign", 1)], [_elements("root"), _elements("inverse")],
        random=lambda d: (le(d.element() ** 2 % Q), le(d.element()), le(d.below(2), 1)),
        calls=("field_powminhalf", "field_neg", "field_reduce"), secrets=("a", "b"),
        constrained=("a", "b", "sign"), known_as="sqrt_?inv"),

    _row(0x20, model.shake128, [_MESSAGE], [Part("digest", 64, Form.BYTES)],
        random=lambda d: (draw.message(d),), typical=_typical_message,
        known_as="shake_128|shake|hash"),

    _row(0x30, model.scalar_reduce, [_integer("wide", 64)], [_integer("r", 32)],
        random=lambda d: (d.bytes(64),), takes_any_bytes=True,
        known_as=r"(?:sc|scalar)\d*_(?:reduce_wide|reduce_?64|reduce_?512)"),
    _row(0x31, model.scalar_response,
        [_integer("r", 32), _integer("h", 16), _integer("d", 32)], [_integer("s", 32)],
        random=lambda d: (le(d.below(N), 32), d.bytes(16), d.bytes(32)), calls=("scalar_reduce",)),

    _row(0x40, model.unwrap, [_WRAPPED], [_kummer("r")],
        random=lambda d: (draw.wrapped_point(d.point()),), calls=("field_mul",)),
    _row(0x41, model.wrap, [_kummer("p")], [_WRAPPED],
        random=lambda d: (draw.kummer(d, d.point()),), calls=("field_invert", "field_mul")),
    _row(0x42, model.project, [_mumford("p")], [_kummer("r")],
        random=lambda d: (draw.mumford(d.point()),), calls=_ARITHMETIC),
    _row(0x43, model.xadd, [_kummer("p"), _kummer("q"), _kummer("difference")], [_kummer("sum")],
        random=lambda d: draw.xadd_inputs(d, d.point(), d.point()),
        calls=("hadamard", *_ARITHMETIC), known_as="x_add"),
    _row(0x44, model.xdbladd,
        [_kummer("p"), _kummer("q"), _WRAPPED], [_kummer("doubled"), _kummer("sum")],
        random=lambda d: draw.xdbladd_inputs(d, d.point(), d.point()),
        calls=("hadamard", *_ARITHMETIC), known_as="x_?dbl_?add|ladder_?step"),
    _row(0x45, model.ladder,
        [_SCALAR, _WRAPPED, _integer("bits", 1)], [_kummer("multiple"), _kummer("next")],
        random=lambda d: (d.bytes(32), draw.wrapped_point(d.point()), le(1 + d.below(251), 1)),
        typical=lambda _, inputs: (*inputs[:-1], le(251, 1)),
        calls=("unwrap", "xdbladd"), secrets=("scalar",), constrained=("bits",)),
    _row(0x46, qdsa.qdsa_compress, [_kummer("p")], [_encoded("encoded", QDSA)],
        random=lambda d: (draw.kummer(d, d.point()),), scheme=QDSA,
        calls=("hadamard", "field_invert", "field_reduce", *_ARITHMETIC)),
    _row(0x47, qdsa.qdsa_decompress, [_encoded("encoded", QDSA)], [_kummer("p")],
        random=lambda d: (draw.compressed(d.point()),), scheme=QDSA,
        calls=("hadamard", "field_powminhalf", "field_reduce", *_ARITHMETIC), has_status=True),
    _row(0x48, qdsa.qdsa_check, [_kummer("p"), _kummer("q"), _kummer("s")], [],
        random=lambda d: draw.check_inputs(d, d.point(), d.point()), scheme=QDSA,
        calls=("hadamard", "field_reduce", *_ARITHMETIC), has_status=True),

    _row(0x50, model.jacobian_add, [_mumford("p"), _mumford("q")], [_mumford("sum")],
        random=lambda d: (draw.mumford(d.point()), draw.mumford(d.point())),
        calls=("field_invert", *_ARITHMETIC), known_as="jac_add"),
    _row(0x51, model.compress, [_mumford("p")], [_encoded("encoded", MUKUMMER)],
        random=lambda d: (draw.mumford(d.point()),), calls=("field_reduce", *_ARITHMETIC)),
    _row(0x52, model.decompress, [_encoded("encoded", MUKUMMER)], [_mumford("p")],
        random=lambda d: (jacobian.compress(FQ, d.point()),),
        calls=("field_sqrtinv", "field_powminhalf", *_ARITHMETIC), has_status=True),
    _row(0x53, model.fast2gen_partial, [_kummer("p")], [_kummer("r", 3)],
        random=lambda d: (draw.kummer(d, d.point()),), calls=_ARITHMETIC),
    _row(0x54, model.fast2gen_full, [_kummer("p")], [_kummer("r")],
        random=lambda d: (draw.kummer(d, d.point()),), calls=("fast2gen_partial",)),
    _row(0x55, model.recover_general,
        [_mumford("p"), _kummer("gp", 3), _kummer("gq"), _kummer("gs", 3), _kummer("gd", 3)],
        [_mumford("q")],
        random=lambda d: draw.recover_general_inputs(d, d.point(), d.point()),
        calls=("field_invert", *_ARITHMETIC)),
    _row(0x56, model.recover,
        [_mumford("p"), _kummer("xp"), _kummer("xq"), _kummer("xs")], [_mumford("q")],
        random=lambda d: draw.recover_inputs(d, d.point(), d.point()),
        calls=("xadd", "fast2gen_partial", "fast2gen_full", "recover_general")),
    _row(0x57, model.jacobian_scalarmult, [_SCALAR, _mumford("p"), _WRAPPED], [_mumford("r")],
        random=draw.multiple_inputs, calls=("project", "ladder", "recover"), secrets=("scalar",)),
    _row(0x59, model.comb_add, [_elements("weighted", 10), _mumford("p")], [_elements("r", 8)],
        random=lambda d: tuple(b"".join(draw.field_inputs(d, count)) for count in (10, 4)),
        calls=_ARITHMETIC),
    _row(0x58, model.base_scalarmult, [_SCALAR], [_mumford("r")],
        random=lambda d: (le(d.below(N), 32),), calls=("jacobian_scalarmult", "comb_add"),
        secrets=("scalar",), is_timed=True, known_as="scalar_?mult_base"),

    _row(0x60, model.scalarmult, [_SCALAR, _POINT], [_SHARED],
        random=lambda d: (d.bytes(32), draw.wrapped_point(d.point())),
        calls=("ladder", "wrap", "field_reduce"), secrets=("scalar",), is_timed=True,
        with_scalar=model.multiple, symbol="mk_scalarmult", known_as="scalar_mult|smult"),
    _exchange(0x61, model.dh_exchange, MUKUMMER, _POINT, _SHARED, draw.wrapped_point,
        with_scalar=model.multiple,
        calls=("scalar_reduce", "scalarmult"), known_as="dh|exchange|shared_secret"),
    _exchange_keygen(0x65, model.dh_keygen, MUKUMMER, _POINT, with_scalar=model.multiple,
        calls=("base_scalarmult", "project", "dh_exchange"), known_as="dh_key_?(?:gen|pair)"),
    _keygen(0x62, model.keygen, MUKUMMER,
        calls=("shake128", "scalar_reduce", "base_scalarmult", "compress"),
        known_as="key_?pair|key_gen"),
    _sign(0x63, model.sign, MUKUMMER,
        calls=("keygen", "scalar_response"), known_as="sign_detached"),
    _verify(0x64, model.verify, MUKUMMER,
        calls=("shake128", "decompress", "base_scalarmult", "jacobian_add", "compress"),
        known_as="verify_detached|sign_open"),

    _row(0x6E, firmware.dh_secret, [_integer("entropy", 64)], [_integer("secret", 32)],
        random=lambda d: (d.bytes(64),), calls=("scalar_reduce",), secrets=("entropy",),
        is_timed=True, has_status=True, symbol="mk_dh_secret"),
    _row(0x6C, firmware.dh_derive_key,
        [_integer("secret", 32), Part("own", 48, Form.BYTES), _POINT, _MESSAGE],
        [Part("key", firmware.DERIVED_SIZE, Form.BYTES)],
        random=lambda d: firmware.derivation(d, draw.message(d)), typical=_typical_message,
        with_message=firmware.derivation, calls=("dh_exchange",), secrets=("secret",),
        has_status=True, symbol="mk_dh_derive_key",
        prototype=("key", "size_t 32", "secret", "own", "point", "message", "size_t length")),
    _row(0x6D, firmware.verify_image,
        [_encoded("public", MUKUMMER), Part("policy", manifest.POLICY_SIZE, Form.BYTES),
            Part("manifest", manifest.SIZE, Form.BYTES), _MESSAGE], [],
        random=lambda d: firmware.signed_image(d, draw.message(d)),
        typical=lambda d, _: firmware.signed_image(d, d.bytes(draw.TYPICAL_MESSAGE_SIZE)),
        with_message=firmware.signed_image, calls=("verify",), has_status=True,
        symbol="mk_image_verify"),

    _exchange(0x69, qdsa.qdsa_dh_exchange, QDSA,
        _encoded("point", QDSA), _encoded("shared", QDSA), draw.compressed,
        with_scalar=qdsa.multiple,
        calls=("scalar_reduce", "qdsa_decompress", "wrap", "ladder", "qdsa_compress")),
    _exchange_keygen(0x6A, qdsa.qdsa_dh_keygen, QDSA, _encoded("point", QDSA),
        with_scalar=qdsa.multiple,
        calls=("base_scalarmult", "project", "qdsa_dh_exchange")),
    _keygen(0x66, qdsa.qdsa_keygen, QDSA,
        calls=("shake128", "scalar_reduce", "base_scalarmult", "ladder", "qdsa_compress")),
    _sign(0x67, qdsa.qdsa_sign, QDSA, calls=("qdsa_keygen",)),
    _verify(0x68, qdsa.qdsa_verify, QDSA,
        calls=("shake128", "scalar_reduce", "qdsa_decompress", "wrap", "ladder",
            "base_scalarmult", "qdsa_check")),
)  # fmt: skip

OPERATIONS = {operation.name: operation for operation in _ROWS}


def operation_of(scheme: Scheme, role: Role) -> Operation:
    return OPERATIONS[scheme.operation_prefix + role]


def pick(table: dict[str, _T], names: Iterable[str] | None) -> list[_T]:
    """The named rows, or all of them for None, in the table's order."""
    wanted = set(table if names is None else names)
    if unknown := sorted(wanted - table.keys()):
        raise InputError(f"no operation is named {unknown[0][:40]!r}; there are {', '.join(table)}")
    return [row for name, row in table.items() if name in wanted]


def select(names: Iterable[str] | None) -> list[Operation]:
    """The named operations, or all of them for None, from the lowest layer up."""
    return pick(OPERATIONS, names)
