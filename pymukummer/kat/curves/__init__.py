"""Operations and cases for a curve of the user's choice, from its field up to its multiples."""

from ...errors import InputError
from ...generic import Curve
from ...generic.text import from_line, load, to_line
from ..case import Row
from . import field, formulas, group

__all__ = ["Row", "from_line", "load", "rows", "to_line"]

MIN_PRIME = 257  # A smaller curve may lack the points that the directed cases need.


def rows(curve: Curve) -> list[Row]:
    if curve.p < MIN_PRIME:
        raise InputError(f"vectors need a prime of at least {MIN_PRIME}, not {curve.p}")
    return [*field.rows(curve.p), *formulas.rows(curve), *group.rows(curve)]
