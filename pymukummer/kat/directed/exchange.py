"""Directed cases for the raw ladder and the key exchange.

A device may expose nothing lower, so these also steer rare values into the ladder and its output.
"""

from collections.abc import Callable
from functools import partial
from itertools import product

from ... import dh, kummer
from ...comb import covering_scalars
from ...encoding import elements, encode, integer, integers, le
from ...field import FQ
from ...operations.draw import Draw, J, wrapped, wrapped_point
from ...oracle import flynn
from ...oracle.cantor import IDENTITY
from ...oracle.flynn import Coordinates
from ...params import N_TWIST, N, Q
from .. import iterated
from ..case import Flag, Questions, ask, slow
from . import points
from .additions import added_to
from .values import PADDING_BYTES, SATURATED_RADIXES, ending_in_zeros, extreme_limbs

# Properties that survive scaling, so every implementation meets the same rare value.
_RARE_STATES: dict[str, Callable[[int, int], Coordinates]] = {
    "x = 0": lambda k, x: (0, 1, k, x),
    "x = y, so a difference is 0": lambda k, x: (1, 1, k, x),
    "z = -t, so a sum is q": lambda k, x: (k, x, 1, -1),
    "x + y + z + t = 0": lambda k, x: (1, k, x, -1 - k - x),
    "x - y - z + t = 0": lambda k, x: (1, k, x, k + x - 1),
}


def _odd_scalar(draw: Draw) -> int:
    return draw.below(N - 1) | 1


def _ratio_shape(value: int, place: int, k: int, x: int) -> Coordinates:
    others = k, x
    return value, *others[:place], 1, *others[place:]


def with_ratio(draw: Draw, value: int, place: int) -> Coordinates:
    """A point of the surface whose wrapped coordinate `place` is `value`."""
    return points.on_surface(draw, partial(_ratio_shape, value, place))


def _steered(draw: Draw, quick: int) -> Questions:
    """Honest inputs that lead to rare values. All but the first `quick` of each sort are slow."""
    outputs = {"1": 1, "q - 1": Q - 1, "2": 2, "2^126": 2**126, "2^64 - 1": 2**64 - 1}
    outputs |= {f"a multiple of 2^{k}": ending_in_zeros(draw, k) for k in range(16, 127, 16)}
    for i, (name, value) in enumerate(outputs.items()):
        m = _odd_scalar(draw)
        start = wrapped(points.divided(with_ratio(draw, value, i % 3), m))
        yield slow(ask(f"output {i % 3} is {name}", Flag.CARRY, le(m, 32), start), i >= quick)
    for i, (name, shape) in enumerate(_RARE_STATES.items()):
        prefix = draw.below(2**120) | 1
        start = wrapped(points.divided(points.on_surface(draw, shape), prefix))
        m = prefix << 125 | draw.below(2**125)
        yield slow(ask(f"halfway up the ladder, {name}", Flag.CARRY, le(m, 32), start), i >= quick)
    for i, radix in enumerate(SATURATED_RADIXES):
        value = extreme_limbs(draw, radix, 126) | 2**126
        start = wrapped(with_ratio(draw, value % Q or 1, i % 3))
        comment = f"every step multiplies by extreme {radix}-bit limbs"
        yield slow(ask(comment, Flag.CARRY, le(_odd_scalar(draw), 32), start))


def scalarmult(draw: Draw) -> Questions:
    base, one = dh.BASE_POINT, le(1, 32)
    yield ask("all ones: bits 0 to 250 count", Flag.BOUNDARY, le(2**256 - 1, 32), base)
    yield ask("0 gives the identity", Flag.EXCEPTIONAL, le(0, 32), base)
    yield ask(
        "1 gives the input, off the surface: small outputs", Flag.BOUNDARY, one, elements(1, 2, 3)
    )
    scalars = {"1": 1, "2": 2, "N - 1": N - 1, "N": N, "N + 1": N + 1}
    scalars |= {"2^250 - 1": 2**250 - 1, "2^250": 2**250, "2^251": 2**251}
    for name, m in scalars.items():
        yield slow(ask(f"the scalar {name}", Flag.BOUNDARY, le(m, 32), base))

    twist = flynn.twist(Q)
    on_twist = wrapped_point(draw.point(twist), twist)
    yield ask("N is not reduced away on the twist", Flag.TWIST, le(N, 32), on_twist)
    yield slow(ask("N' on the twist", (Flag.TWIST, Flag.SMALL_ORDER), le(N_TWIST, 32), on_twist))
    mixed = wrapped_point(J.add(points.P, points.TORSION[-1]))
    yield slow(ask("N times a point of order 2N", Flag.SMALL_ORDER, le(N, 32), mixed))
    for T in points.TORSION:
        if all(point := flynn.to_surface(J, T)):
            yield slow(ask("a point of order 1 or 2", Flag.SMALL_ORDER, le(37, 32), wrapped(point)))
    m = _odd_scalar(draw)
    start = wrapped(points.divided(points.with_zero_coordinate(draw, 2), m))
    yield ask("the result has z = 0, so the output is all 0", Flag.EXCEPTIONAL, le(m, 32), start)
    for name, point_bytes in (("all 0", bytes(48)), ("x/y = 0", bytes(16) + base[16:])):
        yield slow(ask(f"{name}, off the surface", Flag.EXCEPTIONAL, draw.bytes(32), point_bytes))

    yield from _steered(draw, quick=0)
    # No check applies, so the inputs of the very first products can be chosen outright.
    for radix, _ in product(SATURATED_RADIXES, range(2)):
        values = (extreme_limbs(draw, radix, 127) % Q or 1 for _ in range(3))
        comment = f"extreme {radix}-bit limbs, off the surface"
        yield slow(ask(comment, Flag.CARRY, draw.bytes(32), elements(*values)))
    for k in range(16, 127, 16):
        u = 1 + draw.below(Q - 1)
        v, w = (ending_in_zeros(draw, k) * pow(u, -1, Q) % Q for _ in range(2))
        comment = f"unwrapping gives products that end in {k} zeros, off the surface"
        yield slow(ask(comment, Flag.CARRY, draw.bytes(32), elements(u, v, w)))


def _refusals(draw: Draw) -> Questions:
    base, secret = dh.BASE_POINT, le(_odd_scalar(draw), 32)
    check, small = (Flag.EXCEPTIONAL, Flag.POLICY), (Flag.SMALL_ORDER, Flag.POLICY)

    def altered(point: bytes, place: int, change: Callable[[int], int]) -> bytes:
        values = integers(point)
        return elements(*(change(x) if i == place else x for i, x in enumerate(values)))

    yield ask("the peer is all 0", check, secret, bytes(48))
    for place in range(3):
        for name, change in (
            ("0", lambda _: 0),
            ("q", lambda _: Q),
            ("the right value plus q", lambda x: x + Q),
            ("off the surface by 1", lambda x: x + 1),
        ):
            yield ask(
                f"peer coordinate {place} is {name}", check, secret, altered(base, place, change)
            )
    yield ask(
        "a random peer, off the surface", check, secret, elements(*(draw.element() for _ in "xyz"))
    )
    for i, T in enumerate(points.TORSION):
        peer = encode(FQ, kummer.wrap(FQ, flynn.to_surface(J, T)))
        note = "" if any(peer) else ", whose zero coordinate makes it wrap to all 0"
        yield ask(f"the peer is point {i} of the 16 of order 1 or 2{note}", small, secret, peer)
    yield ask("the secret N gives the identity", small, le(N, 32), base)
    for name, m in (("0", 0), ("64N", 64 * N)):
        yield ask(f"the secret {name} gives the identity", small, le(m, 32), base)
    for place, name in enumerate("xyzt"):
        m = _odd_scalar(draw)
        peer = wrapped(points.divided(points.with_zero_coordinate(draw, place), m))
        yield ask(f"the result has {name} = 0", check, le(m, 32), peer)


def dh_exchange(draw: Draw) -> Questions:
    base = dh.BASE_POINT
    yield ask("all ones, reduced mod N", Flag.BOUNDARY, le(2**256 - 1, 32), base)
    secrets = {"1": 1, "2": 2, "N - 1": N - 1, "N + 1": N + 1, "2^249": 2**249, "2^250": 2**250}
    for name, m in secrets.items():
        yield slow(ask(f"the secret {name}", Flag.BOUNDARY, le(m, 32), base))
    twist = flynn.twist(Q)
    on_twist = wrapped_point(draw.point(twist), twist)
    comment = "a peer on the twist, where reducing the secret mod N changes the result"
    yield ask(comment, Flag.TWIST, le(N + draw.below(2**250 - N), 32), on_twist)
    for i, T in enumerate(points.TORSION[1:]):
        peer = wrapped_point(J.add(points.P, T))
        secret = le(N + draw.below(N // 2) * 2 + i % 2, 32)
        comment = f"a peer of order 2N, and a reduced secret of parity {i % 2}"
        yield slow(ask(comment, Flag.SMALL_ORDER, secret, peer), i > 0)
    yield from _steered(draw, quick=2)
    yield from _refusals(draw)


def dh_keygen(draw: Draw) -> Questions:
    refusal = Flag.SMALL_ORDER, Flag.POLICY
    yield ask("all ones, reduced mod N", Flag.BOUNDARY, le(2**256 - 1, 32))
    yield ask("1 gives the base point", Flag.EXCEPTIONAL, le(1, 32))
    yield ask("N gives the identity", refusal, le(N, 32))
    for name, m in (("0", 0), ("64N", 64 * N)):
        yield ask(f"{name} gives the identity", refusal, le(m, 32))
    for name, m in (("2", 2), ("N - 1", N - 1), ("N + 1", N + 1), ("2^250", 2**250)):
        yield slow(ask(f"the secret {name}", Flag.BOUNDARY, le(m, 32)))
    for m in covering_scalars():
        comment = "one of the secrets that read every entry of the comb"
        yield ask(comment, Flag.BOUNDARY, le(m, 32))


def scalarmult_iterated(draw: Draw) -> Questions:
    return map(iterated.question, (1, 1000))


def _seeming_zeros(draw: Draw) -> dict[str, int]:
    """Elements that a careless test takes for 0."""
    half = draw.below(2**62) | 1
    return {
        "is zero in its low half": half << 64,
        "is zero in its high half": half,
        "has equal halves": half << 64 | half,
        "has bytes and words that add up to zero": 2**95 + 2**31,
    }


@added_to("dh_exchange", release=2)
def _careless_zero_tests(draw: Draw) -> Questions:
    secret = le(draw.below(N), 32)
    for i, (name, value) in enumerate(_seeming_zeros(draw).items()):
        peer = wrapped(with_ratio(draw, value, i % 3))
        yield ask(f"peer coordinate {i % 3} {name}", Flag.BOUNDARY, secret, peer)
        w = None
        while w is None:
            u, v = draw.element(), draw.element()
            sides = (kummer.quartic(FQ, kummer.unwrap(FQ, (u, v, x))) for x in range(5))
            w = points.root(points.interpolate([FQ.value(a - b - value) for a, b in sides]))
        comment = f"the peer is off the surface by a value that {name}"
        yield ask(comment, (Flag.EXCEPTIONAL, Flag.POLICY), secret, elements(u, v, w))


@added_to("dh_exchange", release=3)
def _peers_that_seem_padded(draw: Draw) -> Questions:
    """A careless reader strips such a byte. No canonical point ends in 0xFF."""
    for fill in PADDING_BYTES:
        middle = draw.below(2**112) << 8
        for end, place, value in ("begins", 0, middle | fill), ("ends", 2, middle | fill << 120):
            if value < Q:
                peer = wrapped(with_ratio(draw, value, place))
                comment = f"the peer {end} with the byte 0x{fill:02x}"
                yield slow(ask(comment, Flag.PADDING, le(draw.below(N), 32), peer))


@added_to("dh_exchange", release=3)
def _large_secret_on_the_twist(draw: Draw) -> Questions:
    twist = flynn.twist(Q)
    comment = "all ones, and a peer on the twist, where any multiple of N that is left over shows"
    yield ask(comment, Flag.TWIST, le(2**256 - 1, 32), wrapped_point(draw.point(twist), twist))


@added_to("dh_exchange", release=3)
def _more_bad_peers(draw: Draw) -> Questions:
    flags, base = (Flag.EXCEPTIONAL, Flag.POLICY), integer(dh.BASE_POINT)
    for place in range(3):
        comment = f"peer coordinate {place} is right but for bit 127, which a reader may mask off"
        yield ask(comment, flags, draw.bytes(32), le(base | 1 << 128 * place + 127, 48))
    # A shortcut for such a secret may come before the checks.
    peers = {"is off the surface": le(base + 1, 48), "is the identity": wrapped_point(IDENTITY)}
    for (name, m), (flaw, peer) in product({"1": 1, "N - 1": N - 1}.items(), peers.items()):
        yield ask(f"the secret {name}, and a peer that {flaw}", flags, le(m, 32), peer)
