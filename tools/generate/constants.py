"""The names that constants go by in the generated C."""

from pymukummer import comb
from pymukummer.dh import WRAPPED_GENERATOR
from pymukummer.field import FQ
from pymukummer.params import GENERATOR, THETA


def _named(prefix: str, parts: str, values: tuple[int, ...]) -> dict[int, str]:
    return {x % FQ.q: prefix + part for part, x in zip(parts.split(), values, strict=True)}


# The curve's own constants bring their names with them. These are the others, by value.
NAMES = {
    **_named("generator_", "u1 u0 v1 v0", GENERATOR),
    **_named("generator_x_over_", "y z t", WRAPPED_GENERATOR),
    **_named("theta_", "a b c d", THETA),
    **_named("shift_", "h f3 f2", comb.shift_constants(FQ)),
    **_named("", "zero one", (0, 1)),
}
