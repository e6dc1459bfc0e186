import pytest
from hypothesis import given
from hypothesis import strategies as st

from pymukummer.errors import InputError
from pymukummer.generic import MontgomeryField
from pymukummer.generic.montgomery import Reduced, Wide

# Primes that fill their words, and primes that barely enter the last one.
PRIMES = [3, 2**32 - 5, 2**32 + 15, 2**48 - 59, 2**127 - 1, 2**128 - 159, 2**256 - 189]
near_the_ends = st.integers(-3, 3) | st.integers(0, 2**520)


@pytest.mark.parametrize("p", PRIMES)
@given(st.sampled_from([8, 16, 32, 64]), st.lists(near_the_ends, min_size=4, max_size=4))
def test_the_words_compute_what_the_integers_do(p, word_bits, numbers):
    F = MontgomeryField(p, word_bits)
    a, b, c, d = stored = [Reduced(F, n % p) for n in numbers]
    A, B, C, D = map(F.value, stored)
    assert F.element(A).raw == a.raw == A * 2**F.width % p
    assert (a * b).raw == a.raw * b.raw
    assert F.value(F.reduce(a * b + 3 * c**2 - d * d) - -a) == (A * B + 3 * C * C - D * D + A) % p
    assert F.value(F.inv(a)) == pow(A, p - 2, p)
    wide = Wide(F, numbers[0] % (p << F.width))
    assert F.reduce(wide).raw == wide.raw * pow(2, -F.width, p) % p


def test_a_sum_of_products_takes_one_reduction():
    F = MontgomeryField(2**32 - 5)
    x = Reduced(F, F.p - 1)
    total = x * x + x * x + x**2
    assert 3 * x.raw**2 > 2**64 > F.p << 32 > total.raw
    F.reduce(total)
    assert F.counts == {"m": 2, "s": 1, "a": 4, "R": 1}


def test_wide_and_reduced_values_do_not_mix():
    F = MontgomeryField(2**61 - 1)
    x, stranger = F.element(5), MontgomeryField(7).element(5)
    for attempt in (
        lambda: x * x + x,
        lambda: x - x * x,
        lambda: x * x * x,
        lambda: x * (x * x),
        lambda: (x * x) ** 2,
        lambda: F.reduce(x),
        lambda: F.inv(x * x),
        lambda: F.value(x * x),
        lambda: x + stranger,
        lambda: x + 1,
        lambda: bool(x),
    ):
        with pytest.raises(TypeError):
            attempt()


def test_bounds_are_checked():
    F = MontgomeryField(251, 8)
    for attempt in (
        lambda: Reduced(F, 251),
        lambda: Reduced(F, -1),
        lambda: Wide(F, 251 * 256),
        lambda: MontgomeryField(255),
        lambda: MontgomeryField(251, 0),
    ):
        with pytest.raises(InputError):
            attempt()
