"""The Gaudry-Schost curve (μKummer §2.1 and §3.2), and how a curve follows from theta constants.

The schemes and the firmware use the names in capitals. Formulas ask their field for `F.curve`, so
that they run on any other surface too.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from math import lcm
from typing import Any, TypeAlias

from gmpy2 import is_prime

from .errors import InputError

# An element is anything with + - * and **: an mpz, a recorded value or a polynomial.
Element: TypeAlias = Any
Theta: TypeAlias = tuple[int, ...]

Q = 2**127 - 1
N = 2**250 - 0x334D69820C75294D2C27FC9F9A154FF47730B4B840C05BD
N_TWIST = 2**250 + 0x334D69820C75294AD3D8036065EAB00B88CF4B47BF3FA43
COFACTOR = 16
SCALAR_BITS = N.bit_length()

THETA = (-11, 22, 19, 3)  # (a : b : c : d), the identity on the Kummer surface
DUAL_THETA = (33, -11, -17, -49)  # (A : B : C : D)
INVERSE_THETA = (114, -57, -66, -418)  # (1/a : 1/b : 1/c : 1/d)
INVERSE_DUAL_THETA = (-833, 2499, 1617, 561)  # (1/A : 1/B : 1/C : 1/D)

# The generator P, as (u1, u0, v1, v0).
GENERATOR = (
    0x7D5D9C3307E959BF27B8C76211D35E8A,
    0x2703150F9C594E0CA7E8302F93079CE8,
    0x444569AF177A9C1C721736D8F288C942,
    0x7F26CFB225F42417316836CFF8AEFB11,
)


@dataclass(frozen=True)
class Curve:
    """All the constants that a formula may use."""

    # The theta constants are plain integers, since they are usually small: see THETA above.
    theta: Theta
    inverse_theta: Theta
    inverse_dual_theta: Theta
    # Y² = X(X - 1)(X - lam)(X - mu)(X - nu) = X⁵ + f4 X⁴ + f3 X³ + f2 X² + f1 X
    lam: Element
    mu: Element
    nu: Element
    lam_mu: Element
    lam_nu: Element
    f1: Element
    f2: Element
    f3: Element
    f4: Element
    # The quartic equation of the fast Kummer surface (§3.4).
    E: Element
    F: Element
    G: Element
    H: Element
    # The map to the general Kummer surface (§4.2), scaled so that L[0][0] is 1.
    L: tuple[tuple[Element, ...], ...]

    def lift(self, convert: Callable[[str, Element], Element]) -> "Curve":
        """The same constants in another ring: each element becomes `convert(name, value)`."""
        names = [field.name for field in fields(self) if field.type is Element]
        L = tuple(
            tuple(convert(f"L{i}{j}", entry) for j, entry in enumerate(row, 1))
            for i, row in enumerate(self.L, 1)
        )
        return replace(self, L=L, **{name: convert(name, getattr(self, name)) for name in names})


def _inverted(V: Theta, q: int) -> Theta:
    """(1/x : 1/y : 1/z : 1/t) in the smallest integers, with the signs that the paper has."""
    inverses = (-lcm(*V) // x for x in V)
    return tuple(x if abs(x) < max(q, 2**16) else x % q for x in inverses)


def derive_curve(q: int, theta: Theta = THETA) -> Curve:
    """The curve whose fast Kummer surface modulo q has the identity `theta`.

    If there is none, InputError names the condition that fails.
    """

    def require(condition: object, failure: str) -> None:
        if not condition:
            raise InputError(f"no Kummer surface modulo {q} has the constants {theta}: {failure}")

    def over(numerator: int, denominator: int) -> int:
        return numerator * pow(denominator, -1, q) % q

    require(q > 0 and is_prime(q), "the modulus is not prime")
    require(q % 4 == 3, "the square roots need a prime that is 3 modulo 4")
    require(len(theta) == 4, "there must be four, (a, b, c, d)")
    a, b, c, d = theta
    A, B, C, D = dual = a + b + c + d, a + b - c - d, a - b + c - d, a - b - c + d
    ad_bc, ac_bd, ab_cd = a * d - b * c, a * c - b * d, a * b - c * d
    for name, value in {
        "a": a, "b": b, "c": c, "d": d,
        "A = a + b + c + d": A, "B = a + b - c - d": B,
        "C = a - b + c - d": C, "D = a - b - c + d": D,
        "ad - bc": ad_bc, "ac - bd": ac_bd, "ab - cd": ab_cd,
    }.items():  # fmt: skip
        require(value % q, f"{name} is zero")
    alpha = pow(over(C * D, A * B), (q + 1) // 4, q)
    require(
        alpha**2 % q == over(C * D, A * B),
        "CD/AB is not a square, so the curve's roots μ and ν lie outside the field",
    )
    if alpha & 1:
        alpha = q - alpha
    e, f = 1 + alpha, 1 - alpha
    lam, mu, nu = over(a * c, b * d), over(c * e, d * f), over(a * e, b * f)

    k = mu * nu - lam
    rows = (
        (nu - lam, k, lam * nu * (mu - 1), lam * nu * k),
        (mu - 1, k, mu * (nu - lam), mu * k),
        (lam - mu, -k, lam * mu * (1 - nu), -lam * mu * k),
        (1 - nu, -k, nu * (lam - mu), -nu * k),
    )
    return Curve(
        theta=theta,
        inverse_theta=_inverted(theta, q),
        inverse_dual_theta=_inverted(dual, q),
        lam=lam,
        mu=mu,
        nu=nu,
        lam_mu=lam * mu % q,
        lam_nu=lam * nu % q,
        f1=lam * mu * nu % q,
        f2=-(lam * mu * nu + lam * mu + lam * nu + mu * nu) % q,
        f3=(lam * mu + lam * nu + mu * nu + lam + mu + nu) % q,
        f4=-(1 + lam + mu + nu) % q,
        E=4 * a * b * c * d * over(A * B * C * D, ad_bc * ac_bd * ab_cd) ** 2 % q,
        F=over(a**2 - b**2 - c**2 + d**2, ad_bc),
        G=over(a**2 - b**2 + c**2 - d**2, ac_bd),
        H=over(a**2 + b**2 - c**2 - d**2, ab_cd),
        L=tuple(
            tuple(over(entry * a, scale * (nu - lam)) for entry in row)
            for scale, row in zip(theta, rows, strict=True)
        ),
    )
