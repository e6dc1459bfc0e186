"""The circuit's simplifications, and the bounds that are proved from it, against plain numbers."""

import random
from operator import and_, or_, xor

import pytest

from pymukummer.targets.prover.algebra.bounds import is_never_positive
from pymukummer.targets.prover.algebra.circuit import Circuit, form_of, span_of
from pymukummer.targets.prover.algebra.facts import Facts
from pymukummer.targets.prover.algebra.samples import COUNT
from pymukummer.targets.prover.algebra.words import bits, bitwise, is_zero, select, signed, split


def instructions(width):
    """Each makes some words from three words and a position. It runs on numbers and on symbols."""
    ones = 2**width - 1

    def cut(x):
        high, low = split(x, width)
        return bits(high, 0, width), low

    return [
        lambda x, y, z, k: cut(x + y + bits(z, 0)),
        lambda x, y, z, k: cut(x - y - bits(z, width - 1)),
        lambda x, y, z, k: cut(x * y + z),
        lambda x, y, z, k: cut(x * x),
        lambda x, y, z, k: cut(signed(x, width) * signed(y, width)),
        lambda x, y, z, k: cut(x * 2**k),
        lambda x, y, z, k: cut(x + ones - k),
        lambda x, y, z, k: cut(bits(x, k) * -1),
        lambda x, y, z, k: (*split(x, k), ones - y),
        lambda x, y, z, k: (is_zero(x - y), select(bits(z, k), x, y)),
        lambda x, y, z, k: [bitwise(operator, x, y) for operator in (and_, or_, xor)],
        lambda x, y, z, k: [bitwise(operator, x, ones >> k ^ 5) for operator in (and_, or_, xor)],
        lambda x, y, z, k: [bitwise(xor, x, bitwise(and_, bitwise(xor, x, y), bits(z, k) * ones))],
    ]


def random_run(seed):
    """The facts of a random program, and each word that it makes with its values on the samples."""
    draw, facts = random.Random(seed), Facts(Circuit())
    width = draw.choice([4, 8, 32])
    inputs = [facts.circuit.input(2**width - 1) for _ in range(3)]
    words = [(x, facts.samples.of(form_of(x))) for x in inputs]
    for _ in range(14):
        instruction, k = draw.choice(instructions(width)), draw.randrange(width)
        symbols, numbers = zip(*draw.choices(words[-7:], k=3), strict=True)
        results = zip(*map(instruction, *numbers, [k] * COUNT), strict=True)
        words += zip(instruction(*symbols, k), map(list, results), strict=True)
    return facts, words


def first_error(seeds):
    for seed in seeds:
        facts, words = random_run(seed)
        circuit = facts.circuit
        for v in range(1, len(circuit.definitions)):
            if (
                not circuit.low[v]
                <= min(facts.samples[v])
                <= max(facts.samples[v])
                <= circuit.high[v]
            ):
                return f"{seed}: a variable leaves its interval"
        for x, values in words:
            if facts.samples.of(form_of(x)) != values:
                return f"{seed}: a word is wrong"
            if not span_of(x)[0] <= min(values) <= max(values) <= span_of(x)[1]:
                return f"{seed}: a word leaves its interval"
            for too_strong in (x - max(values) + 1, min(values) + 1 - x):
                if is_never_positive(circuit, {}, form_of(too_strong), is_deep=seed % 2 == 1):
                    return f"{seed}: a false bound is proved"
    return None


def test_random_programs_mean_the_same_on_symbols_as_on_numbers():
    assert first_error(range(60)) is None


@pytest.mark.parametrize(
    ("rule", "wrong"),
    [
        ("_most_low_part", lambda self, p, k: 2**k - 2),
        ("_undone_xor", lambda self, x, y: y),
    ],
)
def test_a_wrong_rule_would_show(monkeypatch, rule, wrong):
    monkeypatch.setattr(Circuit, rule, wrong)
    assert first_error(range(60))


def test_samples_alone_prove_nothing():
    facts = Facts(Circuit())
    is_rare = is_zero(facts.circuit.input(2**32 - 1) - 0x5EC2E7A1)
    assert set(facts.samples.of(form_of(is_rare))) == {0}
    assert facts.constant(is_rare) is None
