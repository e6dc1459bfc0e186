"""The table of the generator's multiples, against the ladder that it stands in for."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pymukummer import sig
from pymukummer.encoding import le
from pymukummer.errors import RefusedError
from pymukummer.field import FQ, PrimeField
from pymukummer.jacobian import to_divisor
from pymukummer.multiples import from_table
from pymukummer.operations.draw import J
from pymukummer.params import GENERATOR, N, Q
from pymukummer.schemes.qdsa import protocol as qdsa

# This field has the same values, but it is not FQ, so the schemes run the ladder on it.
BY_LADDER = PrimeField(Q)
EDGES = 0, 1, 2, 3, 255, 256, 257, 2**248, 2**249 - 1, N // 2, N // 2 + 1, N - 3, N - 2, N - 1
scalars = st.integers(2, N - 2)


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except RefusedError as error:
        return str(error)


@settings(max_examples=6)
@given(scalars)
@example(2**249 - 1)
def test_a_multiple_is_cantors(m):
    assert to_divisor(FQ, from_table(FQ, m)) == J.multiply(m, to_divisor(FQ, GENERATOR))


def test_another_field_gets_no_table():
    assert from_table(FQ, 5) and from_table(BY_LADDER, 5) is None


@pytest.mark.parametrize("m", EDGES)
def test_the_schemes_answer_and_refuse_as_they_do_by_the_ladder(m):
    public, signature = sig.keygen(bytes(32)).public, le(m, 32) + le(12345)
    for function, *arguments in (
        (sig.encoded_multiple, m),
        (sig.commitment, public, signature),
        (qdsa.dh_keygen, le(m, 32)),
    ):
        assert outcome(function, *arguments, FQ) == outcome(function, *arguments, BY_LADDER)
