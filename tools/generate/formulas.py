"""The formulas that the C library runs, each recorded from the model's own function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pymukummer import comb, field, jacobian, kummer, recover
from pymukummer.analysis.tape import ChainTape
from pymukummer.dh import WRAPPED_GENERATOR
from pymukummer.field import Bit, Field, Vector
from pymukummer.params import GENERATOR, THETA, Element
from pymukummer.schemes.qdsa import formulas as qdsa_formulas

from .chaining import ChainedProgram
from .slots import Program

BIT = 0  # This stands in place of a number of elements for an argument that is a bit.


def flatten(values: Any) -> Iterator[Any]:
    if isinstance(values, tuple | list):
        for value in values:
            yield from flatten(value)
    else:
        yield values


@dataclass(frozen=True)
class Formula:
    """A function of the model, with the number of elements in each of its arguments."""

    name: str
    function: Callable[..., Any]
    arguments: dict[str, int]
    results: str
    kind: type[Program] = Program

    def program(self) -> Program:
        F = ChainTape()
        arguments = [
            F.vector(name, size) if size > 1 else (F.bit if size == BIT else F.element)(name=name)
            for name, size in self.arguments.items()
        ]
        return self.kind([*flatten(arguments)], [*flatten(self.function(F, *arguments))])

    @property
    def signature(self) -> str:
        shapes = {BIT: "bit {}", 1: "{}"}
        names = [shapes.get(n, "{}[{}]").format(name, n) for name, n in self.arguments.items()]
        return f"{', '.join(names) or 'nothing'} -> {self.results}"


def _generator(F: Field) -> tuple[Vector, Vector]:
    return tuple(map(F.constant, GENERATOR)), tuple(map(F.constant, WRAPPED_GENERATOR))


def _ladder_start(F: Field, wrapped: Vector) -> tuple[Vector, Vector, Vector]:
    return wrapped, tuple(map(F.constant, THETA)), kummer.unwrap(F, wrapped)


def _check_peer(F: Field, wrapped: Vector) -> tuple[Vector, Bit]:
    is_on_surface = kummer.is_on_surface(F, kummer.unwrap(F, wrapped))
    return wrapped, is_on_surface & kummer.is_wrappable(F, wrapped)


def _check_shared(F: Field, P: Vector) -> tuple[Vector, Bit]:
    return P, kummer.is_wrappable(F, P) & (kummer.has_small_order(F, P) ^ 1)


def _recover_wrapped(
    F: Field, P: Vector, wrapped: Vector, xQ: Vector, xS: Vector
) -> tuple[Vector, Bit]:
    return recover.recover(F, P, kummer.unwrap(F, wrapped), xQ, xS)


def _recover_projective(
    F: Field, P: Vector, wrapped: Vector, xQ: Vector, xS: Vector
) -> tuple[Vector, Element]:
    coordinates = recover.general_coordinates(F, kummer.unwrap(F, wrapped), xQ, xS)
    return recover.recover_projective(F, P, *coordinates)


def _compress(F: Field, P: Vector) -> tuple[Vector, tuple[Bit, Bit]]:
    return P[:2], jacobian.compress_general(F, P)


def _is_on_curve(F: Field, P: Vector) -> tuple[Vector, Bit]:
    return P, jacobian.is_on_curve(F, P)


def _is_on_surface(F: Field, P: Vector) -> tuple[Vector, Bit]:
    """A point of zeros fits the surface's equation, so the first coordinate may not be zero."""
    return P, kummer.is_on_surface(F, P) & field.all_nonzero(F, P[0])


def _comb_shift(F: Field, P: Vector) -> Vector:
    return comb.shift(F, P, comb.shift_constants(F).h)


def _comb_double(F: Field, total: Vector) -> Vector:
    return comb.double_weighted(F, total, comb.shift_constants(F))


def _comb_finish(F: Field, total: Vector) -> tuple[Vector, Bit]:
    P, ok = comb.to_affine(F, total)
    return comb.shift(F, P, -comb.shift_constants(F).h), ok


def _comb_finish_projective(F: Field, Q: Vector, d: Element, total: Vector) -> tuple[Vector, Bit]:
    shifted = comb.shift_projective(F, Q, d, comb.shift_constants(F).h)
    return _comb_finish(F, comb.add_projective(F, total, shifted, d))


def _has_large_order(F: Field, P: Vector) -> tuple[Vector, Bit]:
    return P, kummer.has_small_order(F, P) ^ 1


def _qdsa_check(F: Field, S: Vector, P: Vector, Q: Vector) -> Bit:
    return qdsa_formulas.check(F, P, Q, S)


_POINT_OK = "R[4], bit ok"
_AFTER_LADDER = {"P": 4, "wrapped": 3, "xQ": 4, "xS": 4}

LIBRARY = (
    Formula("generator", _generator, {}, "P[4], wrapped[3]"),
    Formula("project", kummer.project, {"P": 4}, "xP[4]"),
    Formula("wrap", kummer.wrap, {"xP": 4}, "wrapped[3]"),
    Formula("ladder_start", _ladder_start, {"wrapped": 3}, "wrapped[3], identity[4], xP[4]"),
    Formula("check_peer", _check_peer, {"wrapped": 3}, "wrapped[3], bit ok"),
    Formula("check_shared", _check_shared, {"xP": 4}, "xP[4], bit ok"),
    Formula("recover_wrapped", _recover_wrapped, _AFTER_LADDER, _POINT_OK),
    Formula("add", jacobian.add_general, {"P": 4, "Q": 4}, _POINT_OK),
    Formula("compress", _compress, {"P": 4}, "u1, u0, bit w, bit v1"),
    Formula(
        "decompress",
        jacobian.decompress_general,
        {"u1": 1, "u0": 1, "w": BIT, "v1": BIT},
        _POINT_OK,
    ),
    Formula("is_on_curve", _is_on_curve, {"P": 4}, "P[4], bit ok"),
)

FAST = (
    Formula("comb_shift", _comb_shift, {"P": 4}, "P[4]"),
    Formula("comb_double", _comb_double, {"sum": 10}, "sum[10]"),
    Formula("comb_finish", _comb_finish, {"sum": 10}, _POINT_OK),
    Formula("recover_projective", _recover_projective, _AFTER_LADDER, "R[4], d"),
    Formula(
        "comb_finish_projective", _comb_finish_projective, {"Q": 4, "d": 1, "sum": 10}, _POINT_OK
    ),
)

LANES = (Formula("comb_join", comb.join, {"sum": 10, "other": 10}, "sum[10]"),)

COMB_ADD = Formula("comb_add", comb.add_mixed, {"sum": 10, "P": 4}, "sum[10]", ChainedProgram)

COUNTERMEASURES = (Formula("side", recover.side, {"xP": 4}, "x2P[4], bit on_curve, bit on_twist"),)

QDSA = (
    Formula("qdsa_compress", qdsa_formulas.compress, {"xP": 4}, "a, b, bit tau, bit sigma"),
    Formula(
        "qdsa_decompress",
        qdsa_formulas.decompress,
        {"a": 1, "b": 1, "tau": BIT, "sigma": BIT},
        "xP[4], bit ok",
    ),
    Formula("qdsa_check", _qdsa_check, {"xS": 4, "xP": 4, "xQ": 4}, "bit ok"),
    Formula("qdsa_has_large_order", _has_large_order, {"xP": 4}, "xP[4], bit ok"),
    Formula("qdsa_fits", qdsa_formulas.fits, {"xP": 4, "a": 1, "b": 1, "tau": BIT}, "bit ok"),
    Formula("qdsa_is_on_surface", _is_on_surface, {"xP": 4}, "xP[4], bit ok"),
)

# The library has these only inside longer formulas. The harness serves them on their own.
HARNESS = (
    Formula("invert", field.invert, {"a": 1}, "r"),
    Formula("powminhalf", field.powminhalf, {"a": 1}, "r"),
    Formula("sqrtinv", field.sqrtinv, {"a": 1, "b": 1, "sign": BIT}, "root, inverse"),
    Formula("unwrap", kummer.unwrap, {"wrapped": 3}, "xP[4]"),
    Formula("xadd", kummer.xadd, {"xP": 4, "xQ": 4, "difference": 4}, "sum[4]"),
    Formula("fast2gen_partial", recover.fast2gen_partial, {"xP": 4}, "gP[3]"),
    Formula("fast2gen_full", recover.fast2gen_full, {"xP": 4}, "gP[4]"),
    Formula(
        "recover_general",
        recover.recover_general,
        {"P": 4, "gP": 3, "gQ": 4, "gS": 3, "gD": 3},
        _POINT_OK,
    ),
    Formula("recover", recover.recover, {"P": 4, "xP": 4, "xQ": 4, "xS": 4}, _POINT_OK),
)
