"""Every group-level answer in the committed vectors, worked out again by the oracle alone."""

import json

import pytest

from pymukummer import dh, sig
from pymukummer.encoding import elements, integer, integers, le
from pymukummer.errors import RefusedError
from pymukummer.field import FQ
from pymukummer.kat.directed.points import P
from pymukummer.operations import OPERATIONS, Layer
from pymukummer.operations.draw import J, compressed, wrapped
from pymukummer.oracle import flynn
from pymukummer.oracle.cantor import Divisor
from pymukummer.oracle.curve import points_above
from pymukummer.params import N, Q
from pymukummer.schemes.qdsa.formulas import unpack

from support import ROOT


def divisor(data):
    u1, u0, v1, v0 = integers(data)
    return Divisor((u0 % Q, u1 % Q, 1), J.ring.of((v0, v1)))


def mumford(D):
    return elements(D.u[1], D.u[0], *(*D.v, 0, 0)[1::-1]) if D.degree == 2 else None


def encode(D):
    u1, u0, v1, v0 = integers(mumford(D))
    w = 4 * ((u1 * v0 - u0 * v1) * v1 - v0**2) % Q
    return elements(u1 | w % 2 << 127, u0 | v1 % 2 << 127)


def decode(encoded):
    u1, u0 = (x % 2**127 % Q for x in integers(encoded))
    matches = [D for D in points_above(J, u1, u0) if encode(D) == encoded]
    return matches[0] if len(matches) == 1 else None


def lift(point):
    return flynn.from_surface(Q, integers(point))


def lift_wrapped(point):
    if not all(x % Q for x in integers(point)):
        raise RefusedError("a zero coordinate")
    return flynn.from_surface(Q, (1, *(pow(x, -1, Q) for x in integers(point))))


def is_image(G, D, point):
    return flynn.same_point(Q, flynn.to_surface(G, D), integers(point))


def signed_sum(p, q, difference):
    """The group, P, and P + Q for whichever sign of Q has this difference."""
    (G, A), (G2, B), (G3, C) = lift(p), lift(q), difference
    assert G is G2 is G3 is J
    (total, *_) = (
        G.add(A, R) for R in (B, G.negate(B)) if G.add(A, G.negate(R)) in (C, G.negate(C))
    )
    return A, total


def xadd(t):
    return is_image(J, signed_sum(t["p"], t["q"], lift(t["difference"]))[1], t["sum"])


def xdbladd(t):
    A, total = signed_sum(t["p"], t["q"], lift_wrapped(t["wrapped"]))
    return is_image(J, J.add(A, A), t["doubled"]) and is_image(J, total, t["sum"])


def ladder(t):
    G, D = lift_wrapped(t["wrapped"])
    R = G.multiply(integer(t["scalar"]) % 2 ** t["bits"][0], D)
    return is_image(G, R, t["multiple"]) and is_image(G, G.add(R, D), t["next"])


def recover(t):
    if not t["q"]:
        return lift(t["xq"])[1].degree < 2 or divisor(t["p"]).v == ()
    R = divisor(t["q"])
    return is_image(J, R, t["xq"]) and is_image(J, J.add(divisor(t["p"]), R), t["xs"])


def recover_general(t):
    if not t["q"]:
        return integers(t["gq"])[0] == 0 or divisor(t["p"]).v == ()
    R = divisor(t["q"])
    total = flynn.general_coordinates(J, J.add(divisor(t["p"]), R))[:3]
    return flynn.same_point(Q, flynn.general_coordinates(J, R), integers(t["gq"])) and (
        flynn.same_point(Q, total, integers(t["gs"])) or not any(total) + any(t["gs"])
    )


def scalarmult(t):
    try:
        G, D = lift_wrapped(t["point"])
    except RefusedError:  # Only a rule, by changing bytes, can have moved it off the surface.
        return bool({"Padding", "Sequence"} & set(t["flags"]))
    point = flynn.to_surface(G, G.multiply(integer(t["scalar"]) % 2**251, D))
    return t["shared"] == (wrapped(point) if all(point) else bytes(48))


def dh_exchange(t):
    try:
        G, D = lift_wrapped(t["point"])
    except RefusedError:
        return not t["shared"]
    R = G.multiply(integer(t["secret"]) % N, D)
    point = flynn.to_surface(G, R)
    is_good = max(integers(t["point"])) < Q and all(point) and R != G.negate(R)
    return t["shared"] == (wrapped(point) if is_good else b"")


def public_key(secret):
    return encode(J.multiply(16 * integer(sig.H(secret)[32:]) % N, P))


def sign(t):
    digest = sig.H(t["secret"])
    r = integer(sig.H(digest[:32], t["message"])) % N
    h = sig.H(encode(J.multiply(r, P)), public_key(t["secret"]), t["message"])[:16]
    return t["signature"] == le((r - 16 * integer(h) * integer(digest[32:])) % N, 32) + h


def verify(t):
    if "Policy" in t["flags"]:
        return t["result"] == "invalid"
    s, h, key = integer(t["signature"][:32]), t["signature"][32:], decode(t["public"])
    T = key and J.add(J.multiply(s, P), J.multiply(integer(h), key))
    holds = bool(T) and s < N and T.degree == 2
    holds = holds and sig.H(encode(T), t["public"], t["message"])[:16] == h
    return holds == (t["result"] == "valid")


def qdsa_lift(encoded):
    return flynn.from_surface(Q, [FQ.value(x) for x in unpack(FQ, encoded)])


def qdsa_key(encoded):
    """The group and the point, or RefusedError."""
    G, D = qdsa_lift(encoded)
    if D == G.negate(D) or not all(flynn.to_surface(G, D)):
        raise RefusedError("it is degenerate")
    return G, D


def qdsa_check(t):
    A, B, S = (lift(t[name])[1] for name in "pqs")
    sums = {J.add(X, Y) for X in (A, J.negate(A)) for Y in (B, J.negate(B))}
    return (S in sums) == (t["result"] == "valid")


def qdsa_dh_exchange(t):
    try:
        G, D = qdsa_key(t["point"])
    except RefusedError:
        return not t["shared"]
    R = G.multiply(integer(t["secret"]) % N, D)
    return t["shared"] == (compressed(R, G) if R != G.negate(R) else b"")


def qdsa_verify(t):
    R, s = t["signature"][:32], integer(t["signature"][32:])
    try:
        (G, key), _ = qdsa_key(t["public"]), qdsa_lift(R)
    except RefusedError:
        return t["result"] == "invalid"
    h = integer(sig.H(R, t["public"], t["message"])) % N
    hQ, sP = G.multiply(N - h if h % 2 else h, key), J.multiply(s, P)
    holds = s < N and R in (compressed(J.add(sP, D)) for D in (hQ, J.negate(hQ)))
    return holds == (t["result"] == "valid")


def general(size):
    def check(t):
        coordinates = flynn.general_coordinates(*lift(t["p"]))[:size]
        return flynn.same_point(Q, coordinates, integers(t["r"]))

    return check


ORACLES = {
    "project": lambda t: is_image(J, divisor(t["p"]), t["r"]),
    "xadd": xadd,
    "xdbladd": xdbladd,
    "ladder": ladder,
    "jacobian_add": lambda t: t["sum"] == (mumford(J.add(divisor(t["p"]), divisor(t["q"]))) or b""),
    "compress": lambda t: t["encoded"] == encode(divisor(t["p"])),
    "decompress": lambda t: t["p"] == (mumford(D) if (D := decode(t["encoded"])) else b""),
    "fast2gen_partial": general(3),
    "fast2gen_full": general(4),
    "recover_general": recover_general,
    "recover": recover,
    "jacobian_scalarmult": lambda t: (
        t["r"] == (mumford(J.multiply(integer(t["scalar"]) % 2**251, divisor(t["p"]))) or b"")
    ),
    "base_scalarmult": lambda t: t["r"] == (mumford(J.multiply(integer(t["scalar"]), P)) or b""),
    "scalarmult": scalarmult,
    "dh_exchange": dh_exchange,
    "dh_keygen": lambda t: dh_exchange(t | {"shared": t["point"], "point": dh.BASE_POINT}),
    "keygen": lambda t: t["public"] == public_key(t["secret"]),
    "sign": sign,
    "verify": verify,
    "qdsa_check": qdsa_check,
    "qdsa_dh_exchange": qdsa_dh_exchange,
    "qdsa_verify": qdsa_verify,
}


LONG = [name for name in ORACLES if OPERATIONS[name].layer is Layer.PROTOCOL or "mult" in name]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in LONG)) for name in ORACLES]
)
def test_the_oracle_confirms(name):
    operation = OPERATIONS[name]
    document = json.loads((ROOT / "vectors" / f"{name}.json").read_text())
    tests = [test for group in document["testGroups"] for test in group["tests"]]
    # The group has nothing to say about points that are not in it.
    tests = [t for t in tests if name == "dh_exchange" or "off the surface" not in t["comment"]]
    tests = [t for t in tests if "Length" not in t["flags"]]  # they differ only in the hash
    assert len(tests) > 10
    for test in tests:
        parts = operation.inputs + operation.outputs
        values = {part.name: bytes.fromhex(test[part.name]) for part in parts}
        assert ORACLES[name](test | values), test
