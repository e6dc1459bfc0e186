"""The complete functions, on a toy curve, where the general formulas fail."""

from collections import defaultdict
from itertools import product

import pytest

from pymukummer import jacobian, recover
from pymukummer.errors import NoEncodingError, RefusedError
from pymukummer.proofs.lanes import TOY
from pymukummer.proofs.toy import toy_group


def test_the_toy_group_has_every_point():
    q, J = TOY.q, toy_group().J
    # Counted from the points of the curve over F_q and F_q², as (N1² + N2)/2 - q.
    squares = defaultdict(int)
    for a, b in product(range(q), repeat=2):
        squares[(a * a - b * b) % q, 2 * a * b % q] += 1

    def f(a, b):
        x, y = 0, 0
        for c in reversed(J.f):
            x, y = (x * a - y * b + c) % q, (x * b + y * a) % q
        return x, y

    N1 = 1 + sum(y * y % q == f(x, 0)[0] for x, y in product(range(q), repeat=2))
    N2 = 1 + sum(squares[f(a, b)] for a, b in product(range(q), repeat=2))
    assert len(set(toy_group().points)) == (N1**2 + N2) // 2 - q == 1552


def test_add_on_every_point_with_each_kind_of_exceptional_partner():
    G = toy_group()
    small = next(i for i, D in enumerate(G.points) if D.degree == 1 and D.v)
    for i, P in enumerate(G.points):
        shares_a_root = G.is_coprime(i).values.find(0, len(G.points) // 2) % len(G.points)
        gives_degree_1 = G.sums[small][G.negative[i]]
        for j in (0, small, i, G.negative[i], shares_a_root, gives_degree_1):
            assert jacobian.add(TOY, P, G.points[j]) == G.points[G.sums[i][j]]


def test_every_encoding_gives_its_one_point_or_a_named_error():
    owners = defaultdict(list)
    for D in toy_group().points:
        if D.degree == 2:
            owners[jacobian.pack(TOY, jacobian.to_mumford(TOY, D))].append(D)
        else:
            with pytest.raises(NoEncodingError):
                jacobian.compress(TOY, D)
    for u1, u0, w, v1 in product(range(TOY.q + 1), range(TOY.q + 1), (0, 1), (0, 1)):
        encoded = (u1 | w << 127 | u0 << 128 | v1 << 255).to_bytes(32, "little")
        if len(points := owners[encoded]) == 1:
            assert jacobian.compress(TOY, points[0]) == encoded
            assert jacobian.decompress(TOY, encoded) == points[0]
            continue
        with pytest.raises(NoEncodingError if points else RefusedError):
            jacobian.decompress(TOY, encoded)
        for D in points:
            with pytest.raises(NoEncodingError):
                jacobian.compress(TOY, D)


def test_multiply_on_every_point_and_on_every_scalar():
    G = toy_group()
    for i, P in enumerate(G.points):
        m = i % 200 - 3
        assert recover.multiply(TOY, m, P) == G.J.multiply(m, P)
    P, total = G.points[-1], 0
    for m in range(200):
        assert recover.multiply(TOY, m, P) == G.points[total]
        total = G.sums[total][-1]
