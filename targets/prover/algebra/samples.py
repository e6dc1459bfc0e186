"""Values biased to the edges, where carries are rare. They suggest and refute, but never prove."""

import random
from array import array
from collections.abc import Sequence
from operator import add, mul

from .circuit import Circuit, Kind, form_of
from .polynomials import Polynomial

COUNT = 128


def edgy(draw: random.Random, most: int, width: int = 0) -> int:
    """A number up to `most`: at random, near a power of two, or made of words like 0 and -1."""
    size, style = most.bit_length(), draw.random()
    if style < 0.15:
        x = draw.getrandbits(size)
    elif style < 0.3:
        x = draw.choice([0, 1 << size - 1, 1 << size // 2, most]) + draw.randint(-3, 3)
    else:
        width = width or draw.choice([8, 16, 32, 64])
        ones, x = 2**width - 1, 0
        usual, share = draw.choice([ones, ones, 0]), draw.choice([0.3, 0.6, 0.9])
        for _ in range(0, size, width):
            others = [
                0,
                1,
                ones,
                ones - 1,
                ones // 2,
                ones // 2 + 1,
                *[draw.getrandbits(width)] * 3,
            ]
            x = x << width | (usual if draw.random() < share else draw.choice(others))
    return x % 2**size if x % 2**size <= most else x % (most + 1)


class Samples:
    """The value of each variable on COUNT inputs. They are computed when first asked for."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._values: list[Sequence[int]] = [()]
        self._draw = random.Random(0)
        # How often each input's words are all ones, and how often they are 0: so runs appear.
        shares = [
            (0.0, 0.0),
            (0.4, 0.2),
            (0.7, 0.1),
            (0.9, 0.0),
            (0.1, 0.7),
            (0.45, 0.45),
            (0.0, 0.9),
        ]
        self._shares = [self._draw.choice(shares) for _ in range(COUNT)]

    def __getitem__(self, v: int) -> Sequence[int]:
        while len(self._values) <= v:
            self._values.append(self._compute(len(self._values)))
        return self._values[v]

    def of(self, p: Polynomial) -> list[int]:
        total = [p.get((), 0)] * COUNT
        for monomial, c in p.items():
            if monomial:
                term = self[monomial[0]]
                for v in monomial[1:]:
                    term = list(map(mul, term, self[v]))
                total = list(map(add, total, term if c == 1 else [c * x for x in term]))
        return total

    def _compute(self, v: int) -> Sequence[int]:
        definition, low, high = (
            self._circuit.definitions[v],
            self._circuit.low[v],
            self._circuit.high[v],
        )
        if definition.kind is Kind.INPUT:
            values = [low + self._input(high - low, *shares) for shares in self._shares]
        elif definition.function:
            operands = (self.of(form_of(x)) for x in definition.operands)
            values = list(map(definition.function, *operands))
        else:
            values, k, mask = (
                self.of(definition.polynomial),
                definition.shift,
                2**definition.shift - 1,
            )
            if definition.kind is not Kind.SUM:
                values = (
                    [x >> k for x in values]
                    if definition.kind is Kind.HIGH
                    else [x & mask for x in values]
                )
        return array("q", values) if low >= -(2**63) and high < 2**63 else values

    def _input(self, most: int, ones: float, zeros: float) -> int:
        draw, chance = self._draw, self._draw.random()
        if most > 2**32:
            return edgy(draw, most)
        if chance < ones + zeros:
            return most if chance < ones else 0
        if draw.random() < 0.5:
            return draw.randint(0, most)
        return draw.choice([1, most - 1, most // 2, most // 2 + 1])
