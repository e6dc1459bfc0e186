"""The public functions and methods of the mathematics, and those that check devices."""

import random
from collections.abc import Iterator
from functools import partial

from pymukummer import formulas, testing
from pymukummer.generic import Curve, MontgomeryField
from pymukummer.params import Q
from pymukummer.points import GAUDRY_SCHOST, JacobianPoint, Surface
from pymukummer.targets import remote

from .timing import Subject, Trial

_SCALARS = {"32 bits": random.getrandbits(32) | 2**31, "250 bits": random.getrandbits(249) | 2**249}


def _multiples(name: str, multiply) -> Subject:
    return Subject(name, *(Trial(size, partial(multiply, k)) for size, k in _SCALARS.items()))


def _points() -> Iterator[Subject]:
    P, R = JacobianPoint.generator(), JacobianPoint.random()
    X, Y, total, difference = (each.project() for each in (P, R, P + R, P - R))
    yield _multiples("points.JacobianPoint.__mul__", R.__mul__)
    yield _multiples("points.KummerPoint.ladder", Y.ladder)
    for name, call in {
        "JacobianPoint.__add__": partial(P.__add__, R),
        "JacobianPoint.random": JacobianPoint.random,
        "JacobianPoint.from_bytes": partial(JacobianPoint.from_bytes, R.to_bytes()),
        "JacobianPoint.recover": partial(P.recover, Y, total),
        "KummerPoint.step": partial(X.step, Y, difference),
        "KummerPoint.lift": Y.lift,
        "Surface": partial(Surface, 2**89 - 1, (1, 2, 3, 5)),
    }.items():
        yield Subject(f"points.{name}", Trial("", call))


def _formulas() -> Iterator[Subject]:
    F = GAUDRY_SCHOST.field
    V, W = (tuple(F.element(random.randrange(Q)) for _ in range(size)) for size in (4, 3))
    yield Subject("formulas.hadamard", Trial("", partial(formulas.hadamard, V)))
    for name, arguments in {
        "add_general": (V, V[::-1]),
        "fast2gen_full": (V,),
        "fast2gen_partial": (V,),
        "project": (V,),
        "recover_general": (V, W, V, W, W),
        "unwrap": (W,),
        "wrap": (V,),
        "xadd": (V, V, V),
        "xdbl": (V,),
        "xdbladd": (V, V, W),
    }.items():
        yield Subject(
            f"formulas.{name}", Trial("", partial(getattr(formulas, name), F, *arguments))
        )
    for tool in formulas.count, formulas.predict, formulas.prove:
        yield Subject(
            f"formulas.{tool.__name__}",
            *(
                Trial(formula.__name__, partial(tool, formula, like=formula))
                for formula in (formulas.xdbl, formulas.xdbladd)
            ),
        )


def _curves() -> Iterator[Subject]:
    point, field = Curve.named("gaudry-schost").random_point(), MontgomeryField(Q)
    yield _multiples("generic.Point.multiply", point.multiply)
    yield Subject(
        "generic.Curve.random",
        *(
            Trial(f"genus {g}, {n} bits", partial(Curve.random, g, n))
            for g, n in ((1, 32), (3, 256))
        ),
    )
    yield Subject(
        "generic.Curve.order",
        *(
            Trial(f"genus 2, {n} bits", lambda n=n: Curve.random(2, n, random.Random(1)).order())
            for n in (5, 9)
        ),
    )
    yield Subject("generic.MontgomeryField.inv", Trial("", partial(field.inv, field.element(5))))


def _product(a: bytes, b: bytes) -> bytes:
    return (int.from_bytes(a, "little") * int.from_bytes(b, "little") % Q).to_bytes(16, "little")


def _call_simulated(operation: str, **inputs: bytes) -> object:
    with remote.simulated("m0") as device:
        return device.call(operation, **inputs)


def _devices() -> Iterator[Subject]:
    counts = {"field_mul": 2, "10,000 more": 10_000}
    yield Subject(
        "testing.cases",
        *(Trial(size, partial(testing.cases, "field_mul", count=n)) for size, n in counts.items()),
    )
    function = testing.functions(field_mul=_product)
    yield Subject(
        "testing.validate",
        *(Trial(size, partial(testing.validate, function, count=n)) for size, n in counts.items()),
    )
    yield Subject(
        "targets.remote.simulated",
        Trial("field_neg", partial(_call_simulated, "field_neg", a=bytes(16))),
        Trial("keygen", partial(_call_simulated, "keygen", secret=bytes(32))),
    )


def subjects() -> Iterator[Subject]:
    for group in _points, _formulas, _curves, _devices:
        yield from group()
